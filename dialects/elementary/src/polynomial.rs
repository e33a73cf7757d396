//! Piecewise polynomials, as `weft_polynomial.sv` evaluates them.

use crate::tables::{CURVES, Curve};

pub(crate) struct Evaluator<const TERMS: usize> {
    /// Of positions, coefficients and values.
    pub(crate) fraction_bits: u32,
    /// How much of the offset enters the step that adds each coefficient.
    pub(crate) offset_bits: &'static [u32],
    /// For each curve, its first row and how many bits of a position choose the segment.
    pub(crate) places: [(u8, u8); CURVES],
    /// The coefficients of each segment, from the constant one up.
    pub(crate) rows: &'static [[i64; TERMS]],
}

impl<const TERMS: usize> Evaluator<TERMS> {
    /// The value of `curve` at a position in `[0, 1)`.
    #[inline(always)]
    pub(crate) fn value(&self, curve: Curve, position: u64) -> u64 {
        let (first, segment_bits) = self.places[curve as usize];
        let segment = position >> (self.fraction_bits - u32::from(segment_bits));
        let row = &self.rows[usize::from(first) + segment as usize];
        let offset = position << (64 - self.fraction_bits) << segment_bits;
        let mut sum = row[TERMS - 1];
        for power in (0..TERMS - 1).rev() {
            let bits = self.offset_bits[power];
            let product = i128::from(sum) * i128::from((offset >> (64 - bits)) as i64);
            // The last sum is unsigned, and may reach 2.
            sum = row[power].wrapping_add((product >> bits) as i64);
        }
        sum as u64
    }
}
