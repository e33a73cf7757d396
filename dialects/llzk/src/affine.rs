//! Affine maps, compiled once and evaluated often.

use num_integer::Integer;
use smallvec::SmallVec;
use weftc_core::{Attr, AttrKind};

/// An affine map with one result, which is the only kind that LLZK uses.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct AffineMap {
    pub dimensions: usize,
    pub symbols: usize,
    /// The expression in postfix order.
    steps: Vec<Step>,
}

/// Why an affine map has no value at some inputs.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Poison {
    #[error("the affine map divides by zero")]
    DivisionByZero,
    #[error("the affine map has a negative modulus")]
    NegativeModulus,
    #[error("the affine map overflows 64 bits")]
    Overflow,
    #[error("the affine map does not have one value for each of its inputs")]
    InputCount,
}

/// A binary operator of an affine expression.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AffineOp {
    Add,
    Sub,
    Mul,
    FloorDiv,
    CeilDiv,
    Mod,
}

/// An operand of an affine expression, or an operator with the values of its operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AffineTerm<T> {
    Number(i64),
    /// The position among the dimensions, and then the symbols.
    Input(usize),
    Binary(AffineOp, T, T),
}

type Step = AffineTerm<()>;

impl AffineMap {
    /// `None` unless `attr` is an affine map with one result.
    pub fn of(attr: Attr) -> Option<Self> {
        let AttrKind::AffineMap(map) = attr.kind() else { return None };
        let [text] = &map.exprs[..] else { return None };
        let mut reader = Reader { rest: text, dimensions: map.dims, steps: Vec::new() };
        reader.sum()?;
        Some(Self { dimensions: map.dims, symbols: map.symbols, steps: reader.steps })
    }

    /// The result at the dimensions and then the symbols in `inputs`.
    pub fn evaluate(&self, inputs: &[i64]) -> Result<i64, Poison> {
        if inputs.len() != self.dimensions + self.symbols {
            return Err(Poison::InputCount);
        }
        self.reduce(|term| match term {
            AffineTerm::Number(number) => Ok(number),
            AffineTerm::Input(position) => inputs.get(position).copied().ok_or(Poison::InputCount),
            AffineTerm::Binary(op, a, b) => op.apply(a, b),
        })
    }

    /// Gives each term a value, from the leaves up.
    pub fn reduce<T, E>(
        &self,
        mut value_of: impl FnMut(AffineTerm<T>) -> Result<T, E>,
    ) -> Result<T, E> {
        const BALANCED: &str = "the steps are a whole expression";
        let mut stack = SmallVec::<[T; 8]>::new();
        for &step in &self.steps {
            let term = match step {
                Step::Number(number) => AffineTerm::Number(number),
                Step::Input(position) => AffineTerm::Input(position),
                Step::Binary(op, (), ()) => {
                    let (b, a) = stack.pop().zip(stack.pop()).expect(BALANCED);
                    AffineTerm::Binary(op, a, b)
                }
            };
            stack.push(value_of(term)?);
        }
        Ok(stack.pop().expect(BALANCED))
    }
}

impl AffineOp {
    pub(crate) fn apply(self, a: i64, b: i64) -> Result<i64, Poison> {
        let result = match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            _ if b == 0 => return Err(Poison::DivisionByZero),
            Self::Mod if b < 0 => return Err(Poison::NegativeModulus),
            Self::Mod => Some(a.rem_euclid(b)),
            Self::FloorDiv => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
            Self::CeilDiv => a.checked_div(b).map(|_| Integer::div_ceil(&a, &b)),
        };
        result.ok_or(Poison::Overflow)
    }
}

/// Reads the canonical spelling that an attribute holds.
struct Reader<'a> {
    rest: &'a str,
    dimensions: usize,
    steps: Vec<Step>,
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        text[..text.len() - self.rest.len()].parse().ok()
    }

    fn chain(
        &mut self,
        operators: &[(&str, AffineOp)],
        operand: fn(&mut Self) -> Option<()>,
    ) -> Option<()> {
        operand(self)?;
        while let Some(&(_, op)) = operators.iter().find(|(token, _)| self.eat(token)) {
            operand(self)?;
            self.steps.push(Step::Binary(op, (), ()));
        }
        Some(())
    }

    fn sum(&mut self) -> Option<()> {
        use AffineOp::*;
        self.chain(&[("+", Add), ("-", Sub)], |reader| {
            let operators =
                [("*", Mul), ("floordiv", FloorDiv), ("ceildiv", CeilDiv), ("mod", Mod)];
            reader.chain(&operators, Self::factor)
        })
    }

    fn factor(&mut self) -> Option<()> {
        let step = if self.eat("(") {
            self.sum()?;
            return self.eat(")").then_some(());
        } else if self.eat("-") {
            self.steps.push(Step::Number(0));
            self.factor()?;
            Step::Binary(AffineOp::Sub, (), ())
        } else if self.eat("d") {
            Step::Input(self.number()?)
        } else if self.eat("s") {
            Step::Input(self.dimensions + self.number::<usize>()?)
        } else {
            Step::Number(self.number()?)
        };
        self.steps.push(step);
        Some(())
    }
}
