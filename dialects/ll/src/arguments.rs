//! The arguments of the attributes that are keywords, such as `allocsize(0, 1)`.
//!
//! In `passthrough` they are one string. For most, that is the number into which LLVM packs them.

use crate::spelling::{MEMORY_PLACES, quoted};

/// The words of `allockind`, by bit.
const ALLOCATION_KINDS: &[&str] =
    &["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];
const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];
const CAPTURES: &[&str] =
    &["ret", "none", "address", "address_is_null", "provenance", "read_provenance"];
#[rustfmt::skip]
const FLOAT_CLASSES: &[&str] = &[
    "all", "nan", "snan", "qnan", "inf", "ninf", "pinf", "norm", "nnorm", "pnorm", "sub", "nsub",
    "psub", "zero", "nzero", "pzero",
];

/// The string in `passthrough` for the `text` between the brackets of a function attribute.
pub(crate) fn pack(keyword: &str, text: &str) -> Option<String> {
    let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
    let packed = match (keyword, text.split_once(',')) {
        ("allocsize" | "vscale_range", Some((first, second))) => {
            number(first)? << 32 | number(second)?
        }
        ("allocsize", None) => number(text)? << 32 | u64::from(u32::MAX),
        ("vscale_range", None) => number(text)? << 32 | number(text)?,
        ("allockind", _) => text.trim_matches('"').split(',').try_fold(0, |bits, kind| {
            Some(bits | 1 << ALLOCATION_KINDS.iter().position(|&own| own == kind)?)
        })?,
        _ => return Some(text.to_owned()),
    };
    Some(packed.to_string())
}

/// LLVM's text for a function attribute, or `None` if it does not take what is `packed`.
pub(crate) fn unpack(keyword: &str, packed: Option<&str>) -> Option<String> {
    let Some(text) = packed else {
        let needs_arguments =
            matches!(keyword, "alignstack" | "allockind" | "allocsize" | "memory" | "vscale_range");
        return (!needs_arguments).then(|| keyword.to_owned());
    };
    let arguments = match (keyword, text.parse::<u64>()) {
        ("allocsize", Ok(bits)) if bits as u32 == u32::MAX => (bits >> 32).to_string(),
        ("allocsize" | "vscale_range", Ok(bits)) => format!("{}, {}", bits >> 32, bits as u32),
        ("allockind", Ok(bits @ 1..)) if bits >> ALLOCATION_KINDS.len() == 0 => {
            let kinds = ALLOCATION_KINDS.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
            quoted(Vec::from_iter(kinds.map(|(_, kind)| *kind)).join(","))
        }
        ("alignstack", Ok(bytes @ ..=256)) if bytes.is_power_of_two() => bytes.to_string(),
        ("memory", _) => memory_accesses(text).map(|_| text.to_owned())?,
        ("uwtable", _) if matches!(text, "sync" | "1") => "sync".to_owned(),
        ("uwtable", _) if matches!(text, "async" | "2") => return Some(keyword.to_owned()),
        _ => return None,
    };
    Some(format!("{keyword}({arguments})"))
}

/// What the `text` of `memory(...)` allows in each of [`MEMORY_PLACES`].
pub(crate) fn memory_accesses(text: &str) -> Option<[&'static str; MEMORY_PLACES.len()]> {
    let mut accesses = ["none"; MEMORY_PLACES.len()];
    for entry in text.split(',') {
        let (place, access) = entry.split_once(':').unwrap_or(("", entry));
        let access = ACCESSES.into_iter().find(|&own| own == access.trim())?;
        match MEMORY_PLACES.iter().position(|&(own, _)| own == place.trim())? {
            0 => accesses.fill(access),
            index => accesses[index] = access,
        }
    }
    Some(accesses)
}

/// Whether each word of `text` can stand between the brackets of a parameter attribute.
pub(crate) fn suits_parameter(keyword: &str, text: &str) -> bool {
    let is_known = |word: &str| match keyword {
        "captures" => CAPTURES.contains(&word),
        "nofpclass" => FLOAT_CLASSES.contains(&word) || matches!(word.parse(), Ok(1..1024)),
        _ => word.parse::<i64>().is_ok(),
    };
    let words = text.split([' ', ',', ':', '(', ')']).filter(|word| !word.is_empty());
    words.clone().next().is_some() && words.clone().all(is_known)
}
