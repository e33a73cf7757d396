//! Fits an address to a memory port, which adds `base + (index << shift) + offset` for free.

use weftc_arith as arith;
use weftc_core::{Map, eval::Scalar};

use crate::graph::{Graph, Wire};

/// How many additions and scalings one address is traced through.
const TRACE_STEPS: u32 = 64;

pub(crate) struct PortAddress {
    pub(crate) base: Wire,
    pub(crate) index: Wire,
    pub(crate) shift: u32,
    pub(crate) offset: i32,
}

/// A sum of scaled words and a constant, modulo 2^64.
#[derive(Default)]
struct Sum {
    terms: Map<Wire, i64>,
    constant: i64,
    steps: u32,
}

impl Graph {
    pub(crate) fn port_address(&mut self, address: Wire) -> PortAddress {
        let mut sum = Sum::default();
        self.trace(address, 1, &mut sum);
        let offset = i32::try_from(sum.constant).unwrap_or_else(|_| {
            *sum.terms.entry(self.constant(sum.constant as u64, Scalar::WORD)).or_default() += 1;
            0
        });
        let mut terms: Vec<_> = sum.terms.into_iter().filter(|&(_, scale)| scale != 0).collect();
        terms.sort_by_key(|&(wire, _)| self.level(wire));

        // The pointer stays apart from the index, so that arrays which are indexed alike share one sum.
        let pointer =
            terms.iter().position(|&(_, scale)| scale == 1).map(|index| terms.remove(index));
        let deepest = terms.last().map(|&(wire, _)| self.level(wire));
        let varying = terms.iter().filter(|&&(wire, _)| Some(self.level(wire)) == deepest);
        let shift = varying.map(|(_, scale)| scale.trailing_zeros()).min().unwrap_or(0);
        let (mut index, mut base): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|(_, scale)| scale.trailing_zeros() >= shift);
        base.splice(0..0, pointer);
        index.iter_mut().for_each(|(_, scale)| *scale >>= shift);

        let (base, index) = (self.sum_of(base), self.sum_of(index));
        let index = self.inputs_of::<arith::ExtSI, 1>(index).map_or(index, |[narrow]| narrow);
        PortAddress { base, index, shift, offset }
    }

    fn trace(&mut self, wire: Wire, scale: i64, sum: &mut Sum) {
        if let Some(constant) = self.as_signed(wire) {
            sum.constant = sum.constant.wrapping_add(constant.wrapping_mul(scale));
            return;
        }
        sum.steps += 1;
        match self.linear_parts(wire).filter(|_| sum.steps < TRACE_STEPS) {
            Some(parts) => parts
                .into_iter()
                .for_each(|(part, by)| self.trace(part, scale.wrapping_mul(by), sum)),
            None => {
                let total = sum.terms.entry(wire).or_default();
                *total = total.wrapping_add(scale);
            }
        }
    }

    /// The scaled words that `wire` is the sum of.
    fn linear_parts(&mut self, wire: Wire) -> Option<Vec<(Wire, i64)>> {
        if let Some([a, b]) = self.inputs_of::<arith::AddI, 2>(wire) {
            Some(vec![(a, 1), (b, 1)])
        } else if let Some([a, b]) = self.inputs_of::<arith::SubI, 2>(wire) {
            Some(vec![(a, 1), (b, -1)])
        } else if let Some([a, b]) = self.inputs_of::<arith::MulI, 2>(wire) {
            Some(vec![(a, self.as_signed(b)?)])
        } else if let Some([a, b]) = self.inputs_of::<arith::ShLI, 2>(wire) {
            Some(vec![(a, 1 << self.as_constant(b).filter(|&shift| shift < 64)?)])
        } else {
            let signed = self[wire.node].is::<arith::ExtSI>();
            let [narrow] = self
                .inputs_of::<arith::ExtSI, 1>(wire)
                .or(self.inputs_of::<arith::ExtUI, 1>(wire))?;
            let [a, b] = self.inputs_of::<arith::AddI, 2>(narrow)?;
            let flag = if signed { "nsw" } else { "nuw" };
            let is_exact = self.attr_of(narrow, "overflowFlags")?.words().any(|word| word == flag);
            (is_exact && self.as_constant(b).is_some())
                .then(|| [a, b].map(|part| (self.resize(part, Scalar::WORD, signed), 1)).to_vec())
        }
    }

    /// Adds outer terms first, so that each partial sum is computed as far out as it can be.
    fn sum_of(&mut self, mut terms: Vec<(Wire, i64)>) -> Wire {
        terms.sort_by_key(|&(wire, scale)| (self.level(wire), scale < 0, wire));
        let mut total = self.constant(0, Scalar::WORD);
        for (wire, scale) in terms {
            let term = self.with_constant::<arith::MulI>(wire, scale.unsigned_abs());
            total = if scale < 0 {
                self.binary::<arith::SubI>(total, term)
            } else {
                self.binary::<arith::AddI>(total, term)
            };
        }
        total
    }
}
