//! The results against which the units are measured.

use weftc_arith::float::{round, value};
use weftc_core::{OpDef, eval::Scalar};
use weftc_elementary::{Function, Unit};

/// A transcendental function, correctly rounded.
#[derive(Clone, Copy)]
pub struct Reference {
    ty: Scalar,
    single: fn(f32, f32) -> f32,
    double: fn(f64, f64) -> f64,
}

impl Reference {
    /// By the function's name in C, for `double`.
    pub fn named(name: &str, ty: Scalar) -> Option<Self> {
        macro_rules! unary {
            (swept $function:ident, $double:ident) => {
                Self {
                    ty,
                    single: |x, _| swept(Function::$function, x),
                    double: |x, _| pxfm::$double(x),
                }
            };
            ($single:ident, $double:ident) => {
                Self { ty, single: |x, _| pxfm::$single(x), double: |x, _| pxfm::$double(x) }
            };
        }
        macro_rules! power {
            ($x:ident, $y:ident, $general:ident, $exp2:expr) => {
                match ($x, $y) {
                    // `pxfm` loses the sign of `pow(-0, -1)`. Powers of zero are exact in any library.
                    (0.0, _) => $x.powf($y),
                    // Kernels compute these in other ways, and must get the same bits.
                    (_, 2.0) => $x * $x,
                    (_, -1.0) => 1.0 / $x,
                    (0.0.., 0.5) => $x.sqrt(),
                    (2.0, _) => $exp2,
                    _ => pxfm::$general($x, $y),
                }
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
            // Kernels compute it so. A test shows that no float suffers from the earlier roundings.
            "rsqrt" => Self {
                ty,
                single: |x, _| f64::from(x).sqrt().recip() as f32,
                double: |x, _| pxfm::f_rsqrt(x),
            },
            "sin" => unary!(swept Sin, f_sin),
            "sinh" => unary!(f_sinhf, f_sinh),
            "tan" => unary!(f_tanf, f_tan),
            "tanh" => unary!(swept Tanh, f_tanh),
            "atan2" => Self { ty, single: pxfm::f_atan2f, double: pxfm::f_atan2 },
            "hypot" => Self { ty, single: pxfm::f_hypotf, double: pxfm::f_hypot },
            "pow" => Self {
                ty,
                single: |x, y| power!(x, y, f_powf, swept(Function::Exp2, y)),
                double: |x, y| power!(x, y, f_pow, pxfm::f_exp2(y)),
            },
            _ => return None,
        };
        matches!(ty, Scalar::F32 | Scalar::F64).then_some(reference)
    }

    /// For an op of `math` or an LLVM intrinsic.
    pub fn of(def: &OpDef, ty: Scalar) -> Option<Self> {
        match def.name.strip_prefix("math.").or(def.name.strip_prefix("llvm.intr."))? {
            "powf" => Self::named("pow", ty),
            name => Self::named(name, ty),
        }
    }

    pub fn ty(self) -> Scalar {
        self.ty
    }

    /// The result before it is rounded to the function's type.
    pub fn in_double(self, operands: [u64; 2]) -> f64 {
        let [a, b] = operands.map(|bits| value(self.ty, bits));
        (self.double)(a, b)
    }

    /// On bits. A function of one argument ignores the second.
    pub fn eval(self, operands: [u64; 2]) -> u64 {
        let [a, b] = operands.map(|bits| value(self.ty, bits));
        let result = match self.ty {
            Scalar::F32 => (self.single)(a as f32, b as f32).into(),
            _ => (self.double)(a, b),
        };
        round(self.ty, result)
    }
}

/// `pxfm` misrounds a dozen floats, and the sweep shows that this unit misrounds none.
fn swept(function: Function, x: f32) -> f32 {
    f32::from_bits(Unit::Precise.evaluate(function, x.to_bits(), 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Any other float is one of these times a power of 4, which changes no rounding.
    #[test]
    fn the_reciprocal_root_of_every_float_from_1_to_4_is_correctly_rounded() {
        let rsqrt = Reference::named("rsqrt", Scalar::F32).unwrap().single;
        let stride = if std::env::var_os("WEFT_TEST_FULL").is_some() { 1 } else { 31 };
        // In units of 2^-26, which also counts the midpoints between these floats.
        let whole = |bits: u32| (f64::from(f32::from_bits(bits)) * f64::from(1 << 26)) as u128;
        for x in (1f32.to_bits()..4f32.to_bits()).step_by(stride) {
            let root = rsqrt(f32::from_bits(x), 0.0).to_bits();
            let [below, above] = [root - 1, root + 1].map(|it| (whole(root) + whole(it)) / 2);
            let [least, most] = [below, above].map(|midpoint| whole(x) * midpoint * midpoint);
            assert!((least..most).contains(&(1 << 78)), "{x:#x}");
        }
    }
}
