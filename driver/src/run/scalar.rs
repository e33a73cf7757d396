//! Numbers on the command line and on stdout.

use anyhow::{Context, Result, ensure};
use rustc_apfloat::{
    Float, Round,
    ieee::{Double, Half, Single},
};
use weftc_core::eval::Scalar;

/// The bits of `text` as a `scalar`. An integer may be given as signed or as unsigned.
pub(super) fn parse(text: &str, scalar: Scalar) -> Result<u64> {
    let bits = match scalar {
        Scalar::Int(width) => {
            let value = integer(text).with_context(|| format!("`{text}` is not an integer"))?;
            let range = -(1 << (width - 1))..1 << width;
            ensure!(range.contains(&value), "`{text}` does not fit {width} bits");
            return Ok(scalar.truncate(value as u64));
        }
        Scalar::F16 => float::<Half>(text),
        Scalar::F32 => float::<Single>(text),
        _ => float::<Double>(text),
    };
    bits.with_context(|| format!("`{text}` is not a number"))
}

/// Whether `text` is spelled as a complex number, well or badly.
pub(super) fn is_complex(text: &str) -> bool {
    text.starts_with('(') || text.ends_with(['i', 'j', 'J'])
}

/// The parts of `(1.5,2)` as in Fortran, of `1.5+2j`, `(1.5+2j)` or `2j` as in Python, or of a real.
pub(super) fn parse_complex(text: &str, part: Scalar) -> Result<[u64; 2]> {
    let compact = text.replace(' ', "").to_lowercase();
    let bare = compact.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(&compact);
    let both = |(real, imaginary): (&str, &str)| {
        Some([parse(real, part).ok()?, parse(imaginary, part).ok()?])
    };
    let parts = match bare.strip_suffix(['i', 'j']) {
        // A sign may also belong to an exponent, so each is tried.
        Some(sum) => {
            let mut splits = sum.match_indices(['+', '-']).map(|(at, _)| sum.split_at(at));
            splits.find_map(both).or_else(|| both(("0", sum)))
        }
        None => both(bare.split_once(',').unwrap_or((bare, "0"))),
    };
    parts.with_context(|| format!("`{text}` is not a complex number such as `1.5+2j` or `(1.5,2)`"))
}

/// Integers are signed, and a float has the fewest digits that read back as it.
pub(super) fn print(bits: u64, scalar: Scalar) -> String {
    match scalar {
        Scalar::BOOL => (bits != 0).to_string(),
        Scalar::Int(_) => scalar.sign_extend(bits).to_string(),
        Scalar::F16 => Half::from_bits(bits.into()).to_string(),
        Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        _ => format!("{:?}", f64::from_bits(bits)),
    }
}

fn integer(text: &str) -> Option<i128> {
    match text.split_once("0x") {
        Some((sign @ ("" | "-" | "+"), digits)) => {
            i128::from_str_radix(&format!("{sign}{digits}"), 16).ok()
        }
        _ => text.parse().ok().or_else(|| text.parse::<bool>().ok().map(i128::from)),
    }
}

/// Decimal or C's hexadecimal notation, rounded once.
fn float<F: Float>(text: &str) -> Option<u64> {
    let text = text.to_lowercase().replace("infinity", "inf");
    Some(F::from_str_r(&text, Round::NearestTiesToEven).ok()?.value.to_bits() as u64)
}
