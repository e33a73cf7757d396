//! Special math: the correctly rounded reference, and a unit's result beside it.

use weftc_arith::float::{round, value};
use weftc_core::{
    OpDef,
    eval::{Computation, Scalar},
};
use weftc_elementary::{Function, Unit};
use weftc_sfu::Tier;

/// A transcendental function, correctly rounded. It is no op's meaning, so nothing folds with it.
#[derive(Clone, Copy)]
pub(crate) struct Reference {
    ty: Scalar,
    single: fn(f32, f32) -> f32,
    double: fn(f64, f64) -> f64,
}

impl Reference {
    /// By the function's name in C, for `double`.
    pub(crate) fn named(name: &str, ty: Scalar) -> Option<Self> {
        macro_rules! unary {
            // `pxfm` misrounds a dozen floats, and the sweep shows that this unit misrounds none.
            (swept $function:ident, $double:ident) => {{
                let single = |x: f32, _| {
                    f32::from_bits(Unit::Precise.evaluate(Function::$function, x.to_bits(), 0))
                };
                Self { ty, single, double: |x, _| pxfm::$double(x) }
            }};
            ($single:ident, $double:ident) => {
                Self { ty, single: |x, _| pxfm::$single(x), double: |x, _| pxfm::$double(x) }
            };
        }
        let reference = match name {
            "acos" => unary!(f_acosf, f_acos),
            "acosh" => unary!(f_acoshf, f_acosh),
            "asin" => unary!(f_asinf, f_asin),
            "asinh" => unary!(f_asinhf, f_asinh),
            "atan" => unary!(f_atanf, f_atan),
            "atanh" => unary!(f_atanhf, f_atanh),
            "cbrt" => unary!(f_cbrtf, f_cbrt),
            "cos" => unary!(swept Cos, f_cos),
            "cosh" => unary!(f_coshf, f_cosh),
            "erf" => unary!(f_erff, f_erf),
            "erfc" => unary!(f_erfcf, f_erfc),
            "exp" => unary!(swept Exp, f_exp),
            "exp10" => unary!(f_exp10f, f_exp10),
            "exp2" => unary!(swept Exp2, f_exp2),
            "expm1" => unary!(swept ExpM1, f_expm1),
            "log" => unary!(swept Log, f_log),
            "log10" => unary!(f_log10f, f_log10),
            "log1p" => unary!(f_log1pf, f_log1p),
            "log2" => unary!(swept Log2, f_log2),
            "rsqrt" => unary!(f_rsqrtf, f_rsqrt),
            "sin" => unary!(swept Sin, f_sin),
            "sinh" => unary!(f_sinhf, f_sinh),
            "tan" => unary!(f_tanf, f_tan),
            "tanh" => unary!(swept Tanh, f_tanh),
            "atan2" => Self { ty, single: pxfm::f_atan2f, double: pxfm::f_atan2 },
            "hypot" => Self { ty, single: pxfm::f_hypotf, double: pxfm::f_hypot },
            // `pxfm` loses the sign of `pow(-0, -1)`. Powers of zero are exact in any library.
            "pow" => Self {
                ty,
                single: |x, y| if x == 0.0 { x.powf(y) } else { pxfm::f_powf(x, y) },
                double: |x, y| if x == 0.0 { x.powf(y) } else { pxfm::f_pow(x, y) },
            },
            _ => return None,
        };
        matches!(ty, Scalar::F32 | Scalar::F64).then_some(reference)
    }

    /// For an op of `math` or an LLVM intrinsic.
    pub(crate) fn of(def: &OpDef, ty: Scalar) -> Option<Self> {
        match def.name.strip_prefix("math.").or(def.name.strip_prefix("llvm.intr."))? {
            "powf" => Self::named("pow", ty),
            name => Self::named(name, ty),
        }
    }

    pub(crate) fn eval(self, operands: [u64; 2]) -> u64 {
        let [a, b] = operands.map(|bits| value(self.ty, bits));
        let result = match self.ty {
            Scalar::F32 => (self.single)(a as f32, b as f32).into(),
            _ => (self.double)(a, b),
        };
        round(self.ty, result)
    }
}

/// An op of a special-math unit.
pub(crate) struct UnitOp {
    pub(crate) computation: Computation,
    pub(crate) tier: Tier,
    pub(crate) reference: Reference,
}

/// One evaluation of a special-math unit's op.
pub struct Evaluation<'a> {
    pub(crate) op: &'a UnitOp,
    pub(crate) operands: [u64; 2],
    pub(crate) result: u64,
}

impl Evaluation<'_> {
    pub fn op(&self) -> &'static OpDef {
        self.op.computation.def()
    }

    pub fn tier(&self) -> Tier {
        self.op.tier
    }

    pub fn operands(&self) -> &[u64] {
        &self.operands[..self.op().operands.len().min(2)]
    }

    /// The bits that the unit gives.
    pub fn result(&self) -> u64 {
        self.result
    }

    /// The bits of the correctly rounded result.
    pub fn reference(&self) -> u64 {
        self.op.reference.eval(self.operands)
    }

    /// The unit's error in ULP. That of an f64 is counted from the correctly rounded result.
    pub fn error(&self) -> f64 {
        let Reference { ty, double, .. } = self.op.reference;
        let [a, b] = self.operands.map(|bits| value(ty, bits));
        let exact = double(a, b);
        match ty {
            Scalar::F32 => weftc_elementary::ulps(self.result as u32, exact),
            _ => round(ty, value(ty, self.result)).abs_diff(round(ty, exact)) as f64,
        }
    }

    /// Whether the result is as accurate as the tier demands. All NaNs count as one.
    pub fn meets_tier(&self) -> bool {
        let ty = self.op.reference.ty;
        match self.tier() {
            // The error is measured independently, but only to the precision of an f64.
            Tier::CorrectlyRounded => {
                round(ty, value(ty, self.result)) == self.reference() && self.error() < 0.5 + 1e-8
            }
            tier => self.error() <= tier.ulps().into(),
        }
    }
}
