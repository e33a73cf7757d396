//! Cuts curves into segments, and fits a polynomial to each.

use std::f64::consts::PI;

use crate::real::Real;

/// A function of a position in `[0, 1)`, with values in `[1/2, 2]`.
pub(crate) struct Curve {
    pub(crate) name: &'static str,
    /// How many quarters of the positions occur.
    pub(crate) quarters: i64,
    pub(crate) value: fn(Real) -> Real,
}

/// The parameters of one polynomial evaluator.
pub(crate) struct Evaluator {
    pub(crate) name: &'static str,
    /// Of positions, coefficients and values.
    pub(crate) fraction_bits: u32,
    pub(crate) degree: usize,
    /// How many steps of Horner's rule share a multiplier. It divides the degree.
    pub(crate) group: usize,
    /// Before its coefficients are rounded, a polynomial's relative error is below `2^-accuracy`.
    pub(crate) accuracy: u32,
    pub(crate) curves: &'static [&'static str],
}

pub(crate) struct Table {
    pub(crate) evaluator: &'static Evaluator,
    /// For each curve that it has, the first row and the logarithm of the number of segments.
    pub(crate) places: Vec<Option<(usize, u32)>>,
    /// The coefficients of each segment, from the constant one up.
    pub(crate) rows: Vec<Vec<i64>>,
}

impl Table {
    pub(crate) fn new(evaluator: &'static Evaluator, curves: &[Curve]) -> Self {
        let mut rows = Vec::new();
        let place = |curve: &Curve| {
            evaluator.curves.contains(&curve.name).then(|| {
                let (bits, segments) = evaluator.fewest_segments(curve);
                let first = rows.len();
                rows.extend(segments);
                (first, bits)
            })
        };
        let places = curves.iter().map(place).collect();
        Self { evaluator, places, rows }
    }

    /// The signed width of the partial sum that starts at the coefficient of `power`.
    pub(crate) fn sum_bits(&self, power: usize) -> u32 {
        let bound = |row: &Vec<i64>| row[power..].iter().map(|c| i128::from(*c).abs() + 1).sum();
        self.rows.iter().map(bound).max().map_or(0, i128::ilog2) + 2
    }

    /// The bits of the offset in the step that adds the coefficient of `power`.
    pub(crate) fn offset_bits(&self, power: usize) -> u32 {
        let widest = power - power % self.evaluator.group + 1;
        self.sum_bits(widest).min(self.evaluator.fraction_bits)
    }
}

impl Evaluator {
    fn fewest_segments(&self, curve: &Curve) -> (u32, Vec<Vec<i64>>) {
        let cut = |bits: u32| {
            let segment = |index| self.fit(|offset| (curve.value)((offset + index) / (1 << bits)));
            Some((bits, (0..curve.quarters << (bits - 2)).map(segment).collect::<Option<_>>()?))
        };
        (2..8).find_map(cut).expect("the degree suffices for the accuracy")
    }

    /// The coefficients for `function` on `[0, 1]`, unless they miss the accuracy.
    fn fit(&self, function: impl Fn(Real) -> Real) -> Option<Vec<i64>> {
        let nodes: Vec<_> = (0..=self.degree).map(|index| self.node(index as f64)).collect();
        let exact = interpolate(&nodes, nodes.iter().cloned().map(&function).collect());
        // The error peaks about midway between two nodes.
        let is_close = |index: usize| {
            let offset = self.node(index as f64 + 0.5);
            let value = exact.iter().rfold(Real::from(0), |sum, c| sum * &offset + c);
            (value / function(offset) - 1).abs() < Real::dyadic(1, self.accuracy)
        };
        let round = |(power, coefficient): (usize, &Real)| {
            // A second half unit makes up for the product that is rounded down beside it.
            let halves = if power == 0 || power == self.degree { 1 } else { 2 };
            let biased = coefficient + Real::dyadic(halves, self.fraction_bits + 1);
            i64::try_from(biased.floor(self.fraction_bits)).expect("it is below 2")
        };
        (0..self.degree).all(is_close).then(|| exact.iter().enumerate().map(round).collect())
    }

    /// Chebyshev's nodes, stretched to take in both ends, so that a segment starts on its curve.
    fn node(&self, index: f64) -> Real {
        let cosine = |index: f64| (PI * (index + 0.5) / (self.degree + 1) as f64).cos();
        Real::dyadic((512.0 * (1.0 - cosine(index) / cosine(0.0))).round() as i64, 10)
    }
}

/// The coefficients of the polynomial with these values at the nodes, by divided differences.
fn interpolate(nodes: &[Real], mut terms: Vec<Real>) -> Vec<Real> {
    let count = nodes.len();
    for order in 1..count {
        for i in (order..count).rev() {
            terms[i] = (&terms[i] - &terms[i - 1]) / (&nodes[i] - &nodes[i - order]);
        }
    }
    for order in (0..count - 1).rev() {
        for i in order..count - 1 {
            terms[i] = &terms[i] - &terms[i + 1] * &nodes[order];
        }
    }
    terms
}
