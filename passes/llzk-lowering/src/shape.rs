//! How a value lies in memory. Each of its scalar fields has a buffer of its own, over all the arrays
//! round that field, so a member that nothing reads costs nothing.

use std::{ops::Range, rc::Rc};

use weftc_core::{Diagnostic, Loc, Name, Result, Type};

/// The most elements of one buffer, and the most buffers of one value.
const MAX_ELEMENTS: u64 = 1 << 26;
const MAX_LEAVES: usize = 1 << 16;

#[derive(PartialEq, Eq)]
pub(crate) struct Shape {
    pub kind: Kind,
    /// What each buffer holds for one such value.
    pub leaves: Vec<Leaf>,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Kind {
    Scalar {
        is_felt: bool,
    },
    /// One dimension. An open array keeps its length in its first leaf, and has room for `size`.
    Array {
        size: u64,
        is_open: bool,
        element: Rc<Shape>,
    },
    Record(Vec<Member>),
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Member {
    pub name: Name,
    pub is_public: bool,
    pub shape: Rc<Shape>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Leaf {
    pub ty: Type,
    pub high: u64,
    pub count: u64,
}

impl Shape {
    pub(crate) fn scalar(ty: Type, high: u64, is_felt: bool) -> Rc<Self> {
        Rc::new(Self { kind: Kind::Scalar { is_felt }, leaves: vec![Leaf { ty, high, count: 1 }] })
    }

    pub(crate) fn array(size: u64, is_open: bool, element: Rc<Self>) -> Result<Rc<Self>> {
        let mut leaves = Vec::new();
        leaves.extend(is_open.then(|| Leaf { ty: Type::index(), high: size, count: 1 }));
        for leaf in &element.leaves {
            let count = leaf.count.saturating_mul(stride(size));
            if count > MAX_ELEMENTS {
                return Err(too_large(format!("{MAX_ELEMENTS} elements")));
            }
            leaves.push(Leaf { count, ..*leaf });
        }
        Ok(Rc::new(Self { kind: Kind::Array { size, is_open, element }, leaves }))
    }

    pub(crate) fn record(members: Vec<Member>) -> Result<Rc<Self>> {
        if members.iter().map(|member| member.shape.leaves.len()).sum::<usize>() > MAX_LEAVES {
            return Err(too_large(format!("{MAX_LEAVES} members, with those of its members")));
        }
        let leaves = members.iter().flat_map(|member| &member.shape.leaves).copied().collect();
        Ok(Rc::new(Self { kind: Kind::Record(members), leaves }))
    }

    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self.kind, Kind::Scalar { .. })
    }

    /// Whether some array in it is open.
    pub(crate) fn is_open(&self) -> bool {
        match &self.kind {
            Kind::Scalar { .. } => false,
            Kind::Array { is_open, element, .. } => *is_open || element.is_open(),
            Kind::Record(members) => members.iter().any(|member| member.shape.is_open()),
        }
    }

    /// Each member of a record, with the positions of its leaves.
    pub(crate) fn members(&self) -> impl Iterator<Item = (&Member, Range<usize>)> {
        let members = if let Kind::Record(members) = &self.kind { &members[..] } else { &[] };
        members.iter().scan(0, |next, member| {
            let first = std::mem::replace(next, *next + member.shape.leaves.len());
            Some((member, first..*next))
        })
    }

    /// The shape without its private members, at any depth.
    pub(crate) fn public(self: &Rc<Self>) -> Result<Rc<Self>> {
        match &self.kind {
            Kind::Scalar { .. } => Ok(self.clone()),
            Kind::Array { size, is_open, element } => {
                Self::array(*size, *is_open, element.public()?)
            }
            Kind::Record(members) => {
                let public = |it: &Member| Ok(Member { shape: it.shape.public()?, ..it.clone() });
                let members = members.iter().filter(|member| member.is_public);
                Self::record(members.map(public).collect::<Result<_>>()?)
            }
        }
    }

    /// A shape that holds either of two specializations of one struct.
    pub(crate) fn join(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        match (&self.kind, &other.kind) {
            _ if self == other => Ok(self.clone()),
            (
                Kind::Array { size, is_open, element },
                Kind::Array { size: other_size, is_open: is_other_open, element: other_element },
            ) => {
                let is_open = *is_open || *is_other_open || size != other_size;
                Self::array(*size.max(other_size), is_open, element.join(other_element)?)
            }
            (Kind::Record(own), Kind::Record(others)) if own.len() == others.len() => {
                let join = |(own, other): (&Member, &Member)| {
                    Ok(Member { shape: own.shape.join(&other.shape)?, ..own.clone() })
                };
                Self::record(own.iter().zip(others).map(join).collect::<Result<_>>()?)
            }
            _ => Err(Diagnostic::error(
                Loc::Unknown,
                "the structs of this family differ in the types of their members",
            )),
        }
    }
}

/// An empty array has room for one element, which an access falls back on once it has failed.
pub(crate) fn stride(size: u64) -> u64 {
    size.max(1)
}

fn too_large(limit: String) -> Diagnostic {
    Diagnostic::error(
        Loc::Unknown,
        format!("this is too large to lower: a value has at most {limit}"),
    )
}
