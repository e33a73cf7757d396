//! How far a result may be from the exact one.

use std::fmt;

use weftc_core::{Attr, Ir, Op, declare::AttrConstraint};

/// A bound on the error of a special-math op. Tighter tiers sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Tier {
    CorrectlyRounded,
    Ulp1,
    Ulp2,
    Ulp4,
}

pub const TIER: AttrConstraint =
    AttrConstraint::new(r#"one of "correctly-rounded", "1ulp", "2ulp" and "4ulp""#, |attr| {
        Tier::from_attr(attr).is_some()
    });

impl Tier {
    /// From the tightest.
    pub const ALL: [Self; 4] = [Self::CorrectlyRounded, Self::Ulp1, Self::Ulp2, Self::Ulp4];
    /// The attribute that holds an op's tier.
    pub const KEY: &str = "weft.tier";

    /// The tier that allows this many units in the last place. 0 is correctly rounded.
    pub const fn from_ulps(ulps: u32) -> Option<Self> {
        match ulps {
            0 => Some(Self::CorrectlyRounded),
            1 => Some(Self::Ulp1),
            2 => Some(Self::Ulp2),
            4 => Some(Self::Ulp4),
            _ => None,
        }
    }

    /// The inverse of [`Self::from_ulps`].
    pub const fn ulps(self) -> u32 {
        [0, 1, 2, 4][self as usize]
    }

    /// Its spelling in an attribute and in a decision.
    pub const fn word(self) -> &'static str {
        ["correctly-rounded", "1ulp", "2ulp", "4ulp"][self as usize]
    }

    pub fn from_attr(attr: Attr) -> Option<Self> {
        Self::ALL.into_iter().find(|tier| attr.as_str() == Some(tier.word()))
    }

    pub fn of(op: Op, ir: &Ir) -> Option<Self> {
        Self::from_attr(op.attr(ir, Self::KEY)?)
    }
}

impl From<Tier> for Attr {
    fn from(tier: Tier) -> Attr {
        Attr::string(tier.word())
    }
}

/// Completes "the result is ...".
impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ulps() {
            0 => f.write_str("correctly rounded"),
            ulps => write!(f, "within {ulps} ULP"),
        }
    }
}
