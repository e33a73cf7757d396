//! Comparison predicates and flag sets.

use weftc_core::{Attr, AttrDef, AttrKind, Ir, Op, inventory};

macro_rules! predicates {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum $name { $($variant),* }

        impl $name {
            /// Every predicate, in the order of its number.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// Their spellings, in the same order.
            pub const WORDS: &[&str] = &[$($word),*];

            pub fn from_attr(attr: Attr) -> Option<Self> {
                Self::ALL.get(usize::try_from(attr.as_int()?).ok()?).copied()
            }

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl From<$name> for Attr {
            fn from(predicate: $name) -> Attr {
                Attr::i64(predicate as i64)
            }
        }
    )*};
}

predicates! {
    /// How two integers are compared. `arith.cmpi` and `llvm.icmp` number these alike.
    IntPredicate {
        Eq = "eq", Ne = "ne", Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge",
        Ult = "ult", Ule = "ule", Ugt = "ugt", Uge = "uge"
    }
    /// How two floats are compared. With a NaN, the ordered ones fail and the unordered ones hold.
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole",
        One = "one", Ord = "ord", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult",
        Ule = "ule", Une = "une", Uno = "uno", True = "true"
    }
}

impl IntPredicate {
    /// The predicate that holds exactly when this one fails.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// The predicate that gives the same answer for exchanged operands.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }
}

bitflags::bitflags! {
    /// What a float op may assume, and how it may be rewritten.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct FastMath: u8 {
        const REASSOC = 1;
        const NNAN = 1 << 1;
        const NINF = 1 << 2;
        const NSZ = 1 << 3;
        const ARCP = 1 << 4;
        const CONTRACT = 1 << 5;
        const AFN = 1 << 6;
    }

    /// The kinds of wrapping that an integer op promises not to do.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Overflow: u8 {
        const NSW = 1;
        const NUW = 1 << 1;
    }
}

macro_rules! flag_sets {
    ($($name:ident: $attr:literal under $key:literal, $words:expr, all = $all:expr, separator = $separator:literal;)*) => {$(
        impl $name {
            pub(crate) const ATTR_NAME: &str = $attr;
            /// The key under which an op of `arith` or `math` holds these flags.
            pub const KEY: &str = $key;
            const WORDS: &[&str] = &$words;
            const WORD_FOR_ALL: Option<&str> = $all;

            fn from_word(word: &str) -> Option<Self> {
                match Self::WORDS.iter().position(|&own| own == word) {
                    Some(bit) => Self::from_bits(1 << bit),
                    None if word == "none" => Some(Self::empty()),
                    None => (Self::WORD_FOR_ALL == Some(word)).then(Self::all),
                }
            }

            /// Reads the flags by name, from the attribute of any dialect.
            pub fn from_attr(attr: Attr) -> Option<Self> {
                let AttrKind::Dialect { params, .. } = attr.kind() else { return None };
                if params.is_empty() || attr.words().count() != params.len() {
                    return None;
                }
                attr.words().map(Self::from_word).collect()
            }

            /// The flags of an op of `arith` or `math`.
            pub fn of(op: Op, ir: &Ir) -> Self {
                op.attr(ir, Self::KEY).and_then(Self::from_attr).unwrap_or_default()
            }

            /// The canonical spelling, which is never empty.
            pub fn words(self) -> Vec<&'static str> {
                match Self::WORD_FOR_ALL {
                    _ if self.is_empty() => vec!["none"],
                    Some(word) if self.is_all() => vec![word],
                    _ => self.iter().map(|flag| Self::WORDS[flag.bits().ilog2() as usize]).collect(),
                }
            }
        }

        impl From<$name> for Attr {
            fn from(flags: $name) -> Attr {
                Attr::keywords($attr, flags.words())
            }
        }

        inventory::submit!(&AttrDef {
            separator: $separator,
            canonical: Some(|attr| $name::from_attr(attr).map(Attr::from)),
            ..AttrDef::named($attr)
        });
    )*};
}

flag_sets! {
    FastMath: "arith.fastmath" under "fastmath",
        ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"], all = Some("fast"), separator = ",";
    Overflow: "arith.overflow" under "overflowFlags", ["nsw", "nuw"], all = None, separator = ", ";
}
