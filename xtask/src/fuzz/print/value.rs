//! C expressions with their types and ranges. An operation is written plainly where the ranges show
//! that it is defined, so that LLVM's flags appear, and is otherwise guarded or made to wrap.

use std::fmt;

use crate::fuzz::ast::{Binary, Float, INT, Integer, LONG, Scalar, Unary};

/// Both ends are included.
pub(super) type Range = (i128, i128);

/// An expression with no side effect, whose text needs no parentheses as an operand.
#[derive(Clone)]
pub(super) struct Value {
    text: String,
    pub ty: Scalar,
    /// It means nothing for a float.
    pub range: Range,
}

impl Integer {
    fn range(self) -> Range {
        let count = 1 << self.bits;
        if self.is_signed { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    fn promoted(self) -> Self {
        if self.bits < INT.bits { INT } else { self }
    }

    fn unsigned(self) -> Self {
        Self { is_signed: false, ..self }
    }

    /// C's usual arithmetic conversions.
    fn common(self, other: Self) -> Self {
        let rank = |ty: &Self| (ty.bits, !ty.is_signed);
        std::cmp::max_by_key(self.promoted(), other.promoted(), rank)
    }
}

impl From<Integer> for Scalar {
    fn from(ty: Integer) -> Self {
        Self::Integer(ty)
    }
}

pub(super) fn is_within((low, high): Range, (least, most): Range) -> bool {
    least <= low && high <= most
}

fn hull(a: Range, b: Range) -> Range {
    (a.0.min(b.0), a.1.max(b.1))
}

/// The range of a function that is monotonic in each operand.
fn corners(a: Range, b: Range, function: impl Fn(i128, i128) -> i128) -> Range {
    let all = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(a, b)| function(a, b));
    all.into_iter().fold((all[0], all[0]), |range, corner| hull(range, (corner, corner)))
}

impl Value {
    /// Any value of its type.
    pub(super) fn new(text: impl Into<String>, ty: impl Into<Scalar>) -> Self {
        let ty = ty.into();
        let range = if let Scalar::Integer(ty) = ty { ty.range() } else { (0, 0) };
        Self { text: text.into(), ty, range }
    }

    pub(super) fn constant(value: i128) -> Self {
        let (ty, suffix) = if value.abs() <= INT.range().1 { (INT, "") } else { (LONG, "L") };
        let value = value.max(-LONG.range().1);
        let text =
            if value < 0 { format!("({value}{suffix})") } else { format!("{value}{suffix}") };
        Self::new(text, ty).narrowed((value, value))
    }

    /// Takes on the range of an exact result, unless that may have wrapped.
    pub(super) fn narrowed(self, exact: Range) -> Self {
        Self { range: if is_within(exact, self.range) { exact } else { self.range }, ..self }
    }

    /// The text as a whole expression.
    pub(super) fn bare(&self) -> &str {
        let Some(inner) = self.text.strip_prefix('(').and_then(|it| it.strip_suffix(')')) else {
            return &self.text;
        };
        let mut depth = 0;
        let is_one_group = inner.bytes().all(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth >= 0
        });
        if is_one_group { inner } else { &self.text }
    }

    pub(super) fn cast(&self, ty: impl Into<Scalar>) -> Self {
        match (self.ty, ty.into()) {
            (from, to) if from == to => self.clone(),
            // With excess precision, the test and the conversion could see different values.
            (Scalar::Float(Float::Half), to @ Scalar::Integer(_)) => {
                self.cast(Scalar::Float(Float::Single)).cast(to)
            }
            (Scalar::Float(_), Scalar::Integer(to)) => {
                let limit = to.bits - 1;
                let least = if to.is_signed { format!("-0x1p{limit}f") } else { "0".into() };
                let fits = format!("{self} >= {least} && {self} < 0x1p{limit}f");
                Self::new(format!("({to})({fits} ? ({to}){self} : 1)"), to)
            }
            (_, to) => Self::new(format!("({to}){self}"), to).narrowed(self.range),
        }
    }

    /// As an integer, with its promoted type.
    pub(super) fn integral(&self) -> (Self, Integer) {
        match self.ty {
            Scalar::Integer(ty) => (self.clone(), ty.promoted()),
            Scalar::Float(_) => (self.cast(INT), INT),
        }
    }

    /// As an integer within `range`, if need be by keeping only the bits of `mask`.
    pub(super) fn confined(&self, range: Range, mask: i128) -> Self {
        let (own, _) = self.integral();
        if is_within(own.range, range) {
            own
        } else {
            own.binary(Binary::And, &Self::constant(mask))
        }
    }

    /// The type in which C combines the two, and their ranges in it.
    fn balanced(&self, other: &Self) -> (Scalar, Range, Range) {
        let ty = match (self.ty, other.ty) {
            (Scalar::Integer(a), Scalar::Integer(b)) => Scalar::Integer(a.common(b)),
            (Scalar::Float(a), Scalar::Float(b)) => Scalar::Float(a.max(b)),
            (float @ Scalar::Float(_), _) | (_, float) => float,
        };
        (ty, self.cast(ty).range, other.cast(ty).range)
    }

    pub(super) fn select(&self, then: &Self, otherwise: &Self) -> Self {
        let (ty, a, b) = then.balanced(otherwise);
        Self::new(format!("({self} ? {then} : {otherwise})"), ty).narrowed(hull(a, b))
    }

    /// Calls a function of the C library, on `double` if an argument is one, or else on `float`.
    pub(super) fn math(name: &str, arguments: &[Self]) -> Self {
        let is_double = arguments.iter().any(|it| it.ty == Scalar::Float(Float::Double));
        let (suffix, ty) = if is_double { ("", Float::Double) } else { ("f", Float::Single) };
        let arguments: Vec<_> = arguments.iter().map(Self::bare).collect();
        Self::new(format!("__builtin_{name}{suffix}({})", arguments.join(", ")), Scalar::Float(ty))
    }

    pub(super) fn unary(&self, op: Unary) -> Self {
        let is_float = matches!(self.ty, Scalar::Float(_));
        let (own, ty) = self.integral();
        let (word, long) = (own.cast(ty.unsigned()), if ty.bits == 64 { "l" } else { "" });
        let zero = &Self::constant(0);
        match op {
            Unary::Negate if is_float => Self::new(format!("(-{self})"), self.ty),
            Unary::Negate => zero.binary(Binary::Subtract, self),
            Unary::Not => Self::new(format!("!{self}"), INT).narrowed((0, 1)),
            Unary::Complement => Self::new(format!("~{own}"), ty),
            Unary::Absolute if is_float => Self::math("fabs", std::slice::from_ref(self)),
            Unary::Absolute => {
                self.binary(Binary::Truth("<"), zero).select(&self.unary(Unary::Negate), self)
            }
            Unary::Math(name) => Self::math(name, std::slice::from_ref(self)),
            Unary::CountOnes => {
                Self::new(format!("__builtin_popcount{long}({word})"), INT).narrowed((0, 64))
            }
            Unary::LeadingZeros => {
                let count = Self::new(format!("__builtin_clz{long}({word})"), INT);
                word.select(&count.narrowed((0, 63)), &Self::constant(ty.bits.into()))
            }
            Unary::SwapBytes => {
                Self::new(format!("__builtin_bswap{}({word})", ty.bits), ty.unsigned())
            }
        }
    }

    pub(super) fn binary(&self, op: Binary, other: &Self) -> Self {
        let (ty, a, b) = self.balanced(other);
        let infix = |symbol| Self::new(format!("({self} {symbol} {other})"), ty);
        let extreme = |symbol, pick: fn(i128, i128) -> i128| {
            let chosen = self.binary(Binary::Truth(symbol), other).select(self, other);
            chosen.narrowed(corners(a, b, pick))
        };
        let arithmetic = |symbol, exact: fn(i128, i128) -> i128| match (ty, corners(a, b, exact)) {
            (Scalar::Integer(ty), exact) if ty.is_signed && !is_within(exact, ty.range()) => {
                self.cast(ty.unsigned()).binary(op, other).cast(ty)
            }
            (_, exact) => infix(symbol).narrowed(exact),
        };
        let is_natural = a.0 >= 0 && b.0 >= 0;
        let all_bits = (0, (a.1.max(b.1).unsigned_abs() + 1).next_power_of_two() as i128 - 1);
        match (op, ty) {
            (Binary::Truth(symbol), _) => Self { ty: INT.into(), range: (0, 1), ..infix(symbol) },
            (Binary::Add, _) => arithmetic("+", i128::saturating_add),
            (Binary::Subtract, _) => arithmetic("-", i128::saturating_sub),
            (Binary::Multiply, _) => arithmetic("*", i128::saturating_mul),
            (Binary::Least, _) => extreme("<", i128::min),
            (Binary::Greatest, _) => extreme(">", i128::max),
            (Binary::Divide, Scalar::Float(_)) => infix("/"),
            (_, Scalar::Float(_)) => self.integral().0.binary(op, &other.integral().0),
            (Binary::Divide | Binary::Remainder, Scalar::Integer(ty)) => {
                let plain = infix(if op == Binary::Divide { "/" } else { "%" });
                if b.0 > 0 {
                    return plain.narrowed(match op {
                        Binary::Divide => corners(a, b, |a, b| a / b),
                        _ => (if a.0 < 0 { 1 - b.1 } else { 0 }, b.1 - 1),
                    });
                }
                let guard = match ty.is_signed && a.0 == ty.range().0 && is_within((-1, -1), b) {
                    true => Self::new(format!("({other} != 0 && {other} != -1)"), INT),
                    false => other.clone(),
                };
                if b.1 < -1 { plain } else { guard.select(&plain, self) }
            }
            (Binary::And, _) => match [a, b].iter().filter(|it| it.0 >= 0).map(|it| it.1).min() {
                Some(most) => infix("&").narrowed((0, most)),
                None => infix("&"),
            },
            (Binary::Or | Binary::Xor, _) => {
                let plain = infix(if op == Binary::Or { "|" } else { "^" });
                if is_natural { plain.narrowed(all_bits) } else { plain }
            }
            (Binary::ShiftLeft | Binary::ShiftRight | Binary::Rotate, _) => self.shift(op, other),
        }
    }

    fn shift(&self, op: Binary, count: &Self) -> Self {
        let (own, ty) = self.integral();
        let last = i128::from(ty.bits) - 1;
        let count = count.confined((0, last), last);
        let word = own.cast(ty.unsigned());
        if op == Binary::Rotate {
            return Self::new(format!("__builtin_rotateleft{}({word}, {count})", ty.bits), word.ty);
        }
        if op == Binary::ShiftRight {
            let exact = corners(own.range, count.range, |a, b| a >> b);
            return Self::new(format!("({own} >> {count})"), ty).narrowed(exact);
        }
        let exact = corners(own.range, count.range, |a, b| a << b);
        match is_within(exact, (0, ty.range().1)) {
            true => Self::new(format!("({own} << {count})"), ty).narrowed(exact),
            false => Self::new(format!("({word} << {count})"), word.ty).cast(ty),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The harness declares these names.
impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(ty) => ty.fmt(f),
            Self::Float(Float::Half) => f.write_str("_Float16"),
            Self::Float(Float::Single) => f.write_str("float"),
            Self::Float(Float::Double) => f.write_str("double"),
        }
    }
}
