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
