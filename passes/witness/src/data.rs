//! What goes into a circuit and what comes out, as plain trees of numbers.

use std::fmt;

use num_bigint::BigInt;
use serde::{Serialize, Serializer};
use weftc_core::Name;

/// The contents of one argument or member.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Data {
    /// A felt from zero up to its prime, a signed integer, or an `i1` as 0 or 1.
    Number(BigInt),
    /// One dimension of an array.
    Array(Vec<Data>),
    /// A pod or a struct, in the order of its declaration.
    Record(Vec<(Name, Data)>),
}

/// The public members of the main struct, in the order of their declaration. It displays as JSON.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Witness {
    pub outputs: Vec<(Name, Data)>,
}

/// Where two trees first disagree.
#[derive(Debug)]
#[non_exhaustive]
pub struct Difference<'a> {
    /// Such as `rows[2].sum`.
    pub path: String,
    pub left: &'a Data,
    pub right: &'a Data,
}

impl Data {
    pub(crate) fn first_difference<'a>(&'a self, other: &'a Self) -> Option<Difference<'a>> {
        match (self, other) {
            (Self::Array(left), Self::Array(right)) if left.len() == right.len() => {
                left.iter().zip(right).enumerate().find_map(|(index, (left, right))| {
                    Some(left.first_difference(right)?.within(format_args!("[{index}]")))
                })
            }
            (Self::Record(left), Self::Record(right))
                if left.iter().map(|it| it.0).eq(right.iter().map(|it| it.0)) =>
            {
                first_of_records(left, right, ".")
            }
            _ => (self != other).then(|| Difference {
                path: String::new(),
                left: self,
                right: other,
            }),
        }
    }
}

impl Witness {
    /// Compares two witnesses of one circuit.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<Difference<'a>> {
        first_of_records(&self.outputs, &other.outputs, "")
    }
}

impl Difference<'_> {
    fn within(self, step: fmt::Arguments) -> Self {
        Self { path: format!("{step}{}", self.path), ..self }
    }
}

fn first_of_records<'a>(
    left: &'a [(Name, Data)],
    right: &'a [(Name, Data)],
    separator: &str,
) -> Option<Difference<'a>> {
    left.iter().zip(right).find_map(|((name, left), (_, right))| {
        Some(left.first_difference(right)?.within(format_args!("{separator}{name}")))
    })
}

/// Records as a JSON object. Its keys are sorted, as LLZK's own tools sort them.
struct Object<'a>(&'a [(Name, Data)]);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries: Vec<_> = self.0.iter().map(|(key, it)| (key.as_str(), Json(it))).collect();
        entries.sort_by_key(|entry| entry.0);
        serializer.collect_map(entries)
    }
}

struct Json<'a>(&'a Data);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Data::Number(number) => serializer.collect_str(number),
            Data::Array(items) => serializer.collect_seq(items.iter().map(Json)),
            Data::Record(records) => Object(records).serialize(serializer),
        }
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string_pretty(&Object(&self.outputs)).map_err(|_| fmt::Error)?)
    }
}

/// A number, or a few words on an aggregate's shape.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Array(items) => write!(f, "an array of length {}", items.len()),
            Self::Record(_) => f.write_str("a record"),
        }
    }
}
