//! Bit models of the Fabric's special-math units. `docs/elementary.md` describes how they compute.

mod binary;
mod number;
mod polynomial;
mod reconstruct;
#[rustfmt::skip]
mod tables;
mod unary;

/// A kind of special-math unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// Rounds the one-argument functions correctly.
    Precise,
    /// Is smaller and quicker, and less accurate.
    Fast,
}

/// A function on f32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Exp,
    Exp2,
    ExpM1,
    Log,
    Log2,
    Sin,
    Cos,
    Tanh,
    Atan2,
    Pow,
}

impl Function {
    pub const ALL: [Self; 10] = {
        use Function::*;
        [Exp, Exp2, ExpM1, Log, Log2, Sin, Cos, Tanh, Atan2, Pow]
    };

    /// Its name in C, without the `f`.
    pub const fn name(self) -> &'static str {
        ["exp", "exp2", "expm1", "log", "log2", "sin", "cos", "tanh", "atan2", "pow"][self as usize]
    }

    /// How many arguments it takes.
    pub const fn arity(self) -> usize {
        if matches!(self, Self::Atan2 | Self::Pow) { 2 } else { 1 }
    }
}

impl Unit {
    pub const ALL: [Self; 2] = [Self::Precise, Self::Fast];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Precise => "precise",
            Self::Fast => "fast",
        }
    }

    /// The bits of `function` on the f32 bits `a`, and `b` if it takes two: `atan2(a, b)`, `pow(a, b)`.
    ///
    /// Only the precise unit has hardware for `atan2` and `pow`, so both units give its bits for them.
    pub fn evaluate(self, function: Function, a: u32, b: u32) -> u32 {
        self.evaluate_with_residue(function, a, b).bits
    }

    /// For the sweep, which looks for results near a rounding boundary.
    #[doc(hidden)]
    #[inline(always)]
    pub fn evaluate_with_residue(self, function: Function, a: u32, b: u32) -> reconstruct::Rounded {
        match (self, function) {
            (_, Function::Atan2) => binary::atan2(a, b),
            (_, Function::Pow) => binary::pow(a, b),
            (Self::Precise, _) => unary::evaluate(&tables::PRECISE, function, a),
            (Self::Fast, _) => unary::evaluate(&tables::FAST, function, a),
        }
    }

    /// The bound on the error in ULP, where 0 means correctly rounded, or `None` if the unit does not serve `function`.
    pub const fn guarantee(self, function: Function) -> Option<u32> {
        match (self, function.arity()) {
            (Self::Precise, 1) => Some(0),
            (Self::Precise, _) => Some(1),
            (Self::Fast, 1) => Some(2),
            (Self::Fast, _) => None,
        }
    }

    /// The latency and the interval, in cycles, that its core is built for.
    pub const fn timing(self, function: Function) -> (u32, u32) {
        match (self, function.arity()) {
            (Self::Precise, 1) => (15, 4),
            (Self::Precise, _) => (20, 6),
            (Self::Fast, _) => (10, 1),
        }
    }
}

/// The error of the f32 `result` in units of the last place of `exact`.
///
/// An infinite result stands for every number from 2^128 on. A NaN is infinitely far from all but a NaN.
pub fn ulps(result: u32, exact: f64) -> f64 {
    const OVERFLOW: f64 = (1u128 << 127) as f64 * 2.0;
    let result = f64::from(f32::from_bits(result));
    if result.is_nan() || exact.is_nan() {
        return if result.is_nan() == exact.is_nan() { 0.0 } else { f64::INFINITY };
    }
    let (result, exact) = (result.clamp(-OVERFLOW, OVERFLOW), exact.clamp(-OVERFLOW, OVERFLOW));
    let exponent = ((exact.to_bits() >> 52 & 0x7ff) as i64 - 1023).clamp(-126, 127);
    (result - exact).abs() * f64::from_bits(((1023 + 23 - exponent) as u64) << 52)
}
