//! The enumerations that ops store as integers, and the words of those that they store by name.

use weftc_core::Attr;

/// An enumeration that is stored as an `i64`: each word's value is its index.
#[derive(Clone, Copy, Debug)]
pub struct Enumeration(pub(crate) &'static [&'static str]);

impl Enumeration {
    pub fn word(self, attr: Attr) -> Option<&'static str> {
        self.0.get(usize::try_from(attr.as_int()?).ok()?).copied().filter(|&word| word != UNUSED)
    }

    pub fn attr(self, word: &str) -> Option<Attr> {
        let index = self.0.iter().position(|&own| own == word && own != UNUSED)?;
        Some(Attr::i64(index as i64))
    }
}

const UNUSED: &str = "-";

pub const INT_PREDICATE: Enumeration = Enumeration(weftc_arith::IntPredicate::WORDS);
pub const FLOAT_PREDICATE: Enumeration = Enumeration(&[
    "_false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
    "une", "uno", "_true",
]);
pub const ORDERING: Enumeration = Enumeration(&[
    "not_atomic",
    "unordered",
    "monotonic",
    UNUSED,
    "acquire",
    "release",
    "acq_rel",
    "seq_cst",
]);
#[rustfmt::skip]
pub const ATOMIC_OPERATION: Enumeration = Enumeration(&[
    "xchg", "add", "sub", "_and", "nand", "_or", "_xor", "max", "min", "umax", "umin", "fadd", "fsub",
    "fmax", "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
]);
pub const COMDAT_KIND: Enumeration =
    Enumeration(&["any", "exactmatch", "largest", "nodeduplicate", "samesize"]);
pub const UNNAMED_ADDR: Enumeration = Enumeration(&["", "local_unnamed_addr", "unnamed_addr"]);
pub const VISIBILITY: Enumeration = Enumeration(&["", "hidden", "protected"]);
pub const ASM_DIALECT: Enumeration = Enumeration(&["att", "intel"]);
pub const MODULE_FLAG_BEHAVIOR: Enumeration = Enumeration(&[
    UNUSED,
    "error",
    "warning",
    "require",
    "override",
    "append",
    "append_unique",
    "max",
    "min",
]);

/// The words of `#llvm.linkage<...>`.
#[rustfmt::skip]
pub const LINKAGES: &[&str] = &[
    "external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending",
    "internal", "private", "extern_weak", "common",
];

/// The words of `#llvm.fastmath<...>`, beside `none` and `fast`.
pub const FAST_MATH_FLAGS: &[&str] = &["nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"];

/// Whether `word` can stand in `#llvm.cconv<...>`.
pub fn is_calling_convention(word: &str) -> bool {
    word.strip_prefix("cc_").map_or(word.ends_with("cc"), |number| number.parse::<u32>().is_ok())
}
