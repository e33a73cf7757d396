//! The values of a running circuit.

use std::{cell::RefCell, rc::Rc};

use num_bigint::BigInt;
use weftc_core::{Diagnostic, Loc, Map, Name, Result, Type};
use weftc_llzk::Constant;

#[derive(Clone, Default)]
pub(crate) enum Value {
    /// A member that was never written, or the zero of a type whose size is not known.
    #[default]
    Unset,
    Scalar(Constant),
    /// An array, a pod or a struct. Clones of the handle are aliases.
    Aggregate(Rc<Aggregate>),
}

pub(crate) struct Aggregate {
    pub layout: Rc<Layout>,
    /// Copies share these until one of them is written.
    pub items: RefCell<Rc<Vec<Value>>>,
}

pub(crate) struct Layout {
    /// The type, with all that is known of its parameters filled in.
    pub ty: Type,
    /// An array's dimensions; its items are in row-major order. Empty for a pod or a struct.
    pub sizes: Vec<usize>,
    /// The records of a pod, or the members of a struct.
    pub records: Map<Name, Record>,
}

#[derive(Clone, Copy)]
pub(crate) struct Record {
    /// For a member, this is as its struct declares it.
    pub ty: Type,
    pub is_public: bool,
}

/// A failure of the running op, which supplies the place.
pub(crate) fn fault(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Loc::Unknown, message)
}

impl Value {
    pub(crate) fn new_aggregate(layout: Rc<Layout>, items: Vec<Self>) -> Self {
        Self::Aggregate(Rc::new(Aggregate { layout, items: RefCell::new(Rc::new(items)) }))
    }

    /// The same contents, which no later write to `self` changes.
    pub(crate) fn copy(&self) -> Self {
        match self {
            Self::Aggregate(it) => Self::Aggregate(Rc::new(Aggregate {
                layout: it.layout.clone(),
                items: it.items.clone(),
            })),
            scalar => scalar.clone(),
        }
    }

    #[inline]
    pub(crate) fn scalar(&self) -> Result<&Constant> {
        match self {
            Self::Scalar(constant) => Ok(constant),
            _ => Err(self.is_not("a felt or an integer")),
        }
    }

    #[inline]
    pub(crate) fn bits(&self) -> Result<u64> {
        match self {
            Self::Scalar(Constant::Int { bits, .. }) => Ok(*bits),
            _ => Err(self.is_not("an integer")),
        }
    }

    pub(crate) fn number(&self) -> Result<BigInt> {
        self.scalar().map(Constant::to_bigint)
    }

    /// The type that the value really has, whichever it has been cast to.
    pub(crate) fn ty(&self) -> Option<Type> {
        match self {
            Self::Unset => None,
            Self::Scalar(constant) => Some(constant.ty()),
            Self::Aggregate(aggregate) => Some(aggregate.layout.ty),
        }
    }

    pub(crate) fn aggregate(&self) -> Result<&Aggregate> {
        match self {
            Self::Aggregate(aggregate) => Ok(aggregate),
            _ => Err(self.is_not("an array, a pod or a struct")),
        }
    }

    /// Type variables let a verified program use a value as what it is not.
    fn is_not(&self, expected: &str) -> Diagnostic {
        fault(match self.ty() {
            Some(ty) => format!("this needs {expected}, but is given a value of type {ty}"),
            None => format!("this needs {expected}, but is given a value whose size is not known"),
        })
    }
}
