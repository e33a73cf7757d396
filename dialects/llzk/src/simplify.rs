//! Affine maps in the form that MLIR gives them. Maps are compared as part of a rolled type, so
//! `2 * i` and `i * 2` must be one map, as they are for LLZK's own tools.

use std::{convert::Infallible, fmt, iter::successors, rc::Rc};

use num_integer::Integer;
use weftc_core::{Affine, Attr, AttrKind};

use crate::{AffineMap, AffineOp, AffineOp::*, AffineTerm};

/// A longer expression stays as it is written, which bounds the recursion here.
const MAX_LENGTH: usize = 1000;

/// `attr`, simplified if it is an affine map with one result.
pub(crate) fn simplify(attr: Attr) -> Attr {
    // A nested sum prints flat, and can then simplify further. Text that is read again must not.
    let rounds = successors(Some(attr), |&last| Some(once(last)).filter(|&next| next != last));
    rounds.take(MAX_LENGTH).last().unwrap_or(attr)
}

fn once(attr: Attr) -> Attr {
    let AttrKind::AffineMap(written) = attr.kind() else { return attr };
    let Some(map) = AffineMap::of(attr).filter(|_| written.exprs[0].len() <= MAX_LENGTH) else {
        return attr;
    };
    let Ok(expr) = map.reduce(|term| {
        Ok::<_, Infallible>(match term {
            AffineTerm::Number(number) => Number(number),
            AffineTerm::Input(position) if position < map.dimensions => Dimension(position),
            AffineTerm::Input(position) => Symbol(position - map.dimensions),
            AffineTerm::Binary(op, a, b) => build(op, a, b),
        })
    });
    Attr::new(AttrKind::AffineMap(Affine { exprs: vec![expr.to_string()], ..*written }))
}

use Expr::*;

/// A difference is a sum with a product by -1.
#[derive(Clone, PartialEq)]
enum Expr {
    Number(i64),
    Dimension(usize),
    Symbol(usize),
    Binary(AffineOp, Rc<Expr>, Rc<Expr>),
}

impl Expr {
    fn number(&self) -> Option<i64> {
        if let Number(number) = *self { Some(number) } else { None }
    }

    /// The operands, if this is `op` with a number on its right.
    fn with_number(&self, op: AffineOp) -> Option<(Self, i64)> {
        match self {
            Binary(own, left, right) if *own == op => Some((Self::clone(left), right.number()?)),
            _ => None,
        }
    }

    fn uses_dimension(&self) -> bool {
        match self {
            Binary(_, left, right) => left.uses_dimension() || right.uses_dimension(),
            leaf => matches!(leaf, Dimension(_)),
        }
    }

    fn is_multiple_of(&self, divisor: i64) -> bool {
        match self {
            Number(number) => number.is_multiple_of(&divisor),
            Binary(Add, a, b) => a.is_multiple_of(divisor) && b.is_multiple_of(divisor),
            Binary(Mul, a, b) => a.is_multiple_of(divisor) || b.is_multiple_of(divisor),
            _ => divisor == 1,
        }
    }
}

fn build(op: AffineOp, a: Expr, b: Expr) -> Expr {
    let simpler = match (op, a.number(), b.number()) {
        (Sub, ..) => Some(build(Add, a.clone(), build(Mul, b.clone(), Number(-1)))),
        (_, Some(a), Some(b)) => fold(op, a, b),
        (Add | Mul, ..) => commutative(op, &a, &b),
        (_, _, Some(divisor @ 1..)) => divided(op, &a, divisor),
        _ => None,
    };
    simpler.unwrap_or_else(|| Binary(op, a.into(), b.into()))
}

/// Poison stays unfolded, and so does the one number that cannot be read back.
fn fold(op: AffineOp, a: i64, b: i64) -> Option<Expr> {
    op.apply(a, b).ok().filter(|&number| number != i64::MIN).map(Number)
}

/// Moves symbols and then numbers to the right, and joins the numbers.
fn commutative(op: AffineOp, a: &Expr, b: &Expr) -> Option<Expr> {
    if a.number().is_some() || !a.uses_dimension() && b.uses_dimension() {
        return Some(build(op, b.clone(), a.clone()));
    }
    let scaled = |expr: &Expr| expr.with_number(Mul).unwrap_or((expr.clone(), 1));
    let ((left, left_scale), (right, right_scale)) = (scaled(a), scaled(b));
    Some(match (op, a.with_number(op), b.number()) {
        (Add, _, Some(0)) | (Mul, _, Some(1)) => a.clone(),
        (Mul, _, Some(0)) => Number(0),
        (_, Some((rest, first)), Some(second)) => build(op, rest, fold(op, first, second)?),
        (Add, ..) if left == right => build(Mul, left, fold(Add, left_scale, right_scale)?),
        (_, Some((rest, number)), None) => build(op, build(op, rest, b.clone()), Number(number)),
        _ => return None,
    })
}

/// Takes the multiples of a positive divisor out of a quotient or a remainder.
fn divided(op: AffineOp, a: &Expr, divisor: i64) -> Option<Expr> {
    let part = |expr: &Expr| build(op, expr.clone(), Number(divisor));
    let is_multiple = |number: &(Expr, i64)| number.1 % divisor == 0;
    match (op, a) {
        (Mod, _) if a.is_multiple_of(divisor) => Some(Number(0)),
        _ if divisor == 1 => Some(a.clone()),
        (Mod | FloorDiv, Binary(Add, left, right))
            if left.is_multiple_of(divisor) || right.is_multiple_of(divisor) =>
        {
            Some(build(Add, part(left), part(right)))
        }
        (Mod, _) => a
            .with_number(Mod)
            .filter(|inner| inner.1 > 0)
            .filter(is_multiple)
            .map(|inner| part(&inner.0)),
        _ => {
            let (rest, factor) = a.with_number(Mul).filter(is_multiple)?;
            Some(build(Mul, rest, Number(factor / divisor)))
        }
    }
}

/// An operand of a tighter operator.
struct Tight<'a>(&'a Expr);

impl fmt::Display for Tight<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Binary(..) = self.0 { write!(f, "({})", self.0) } else { self.0.fmt(f) }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number(number) => write!(f, "{number}"),
            Dimension(position) => write!(f, "d{position}"),
            Symbol(position) => write!(f, "s{position}"),
            Binary(Add | Sub, a, b) => match (b.with_number(Mul), b.number()) {
                (Some((sum @ Binary(Add, ..), -1)), _) => write!(f, "{a} - ({sum})"),
                (Some((rest, -1)), _) => write!(f, "{a} - {rest}"),
                (Some((rest, scale @ ..0)), _) => write!(f, "{a} - {} * {}", Tight(&rest), -scale),
                (_, Some(number @ ..0)) => write!(f, "{a} - {}", -number),
                _ => write!(f, "{a} + {b}"),
            },
            Binary(Mul, a, b) if b.number() == Some(-1) => write!(f, "-{}", Tight(a)),
            Binary(Mul, a, b) => write!(f, "{} * {}", Tight(a), Tight(b)),
            Binary(FloorDiv, a, b) => write!(f, "{} floordiv {}", Tight(a), Tight(b)),
            Binary(CeilDiv, a, b) => write!(f, "{} ceildiv {}", Tight(a), Tight(b)),
            Binary(Mod, a, b) => write!(f, "{} mod {}", Tight(a), Tight(b)),
        }
    }
}
