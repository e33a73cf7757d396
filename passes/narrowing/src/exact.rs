//! Proves that no operation of an f32 expression rounds.

use weftc_arith as arith;
use weftc_core::{FloatKind, Ir, Map, Op, Value};
use weftc_llvm as llvm;
use weftc_math as math;

use crate::{
    Bound, Facts,
    flow::{choices, spells},
    ranges::Ranges,
};

/// How many floats one query may visit, counting a shared one each time, and how far down.
const MAX_VISITS: u32 = 2048;
const MAX_DEPTH: u32 = 256;
/// How often the bound of a loop's value may grow before it must hold.
const MAX_ROUNDS: u32 = 6;

/// The bound of `value`, if every operation that computes it is exact in f32.
pub fn exact(ir: &Ir, facts: &Facts, value: Value) -> Option<Bound> {
    Prover::new(ir, facts).prove(value).ok().map(|proof| proof.bound)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Proof {
    pub(crate) bound: Bound,
    /// Fusing the last operation into a narrowing may give a zero the wrong sign.
    pub(crate) risks_zero_sign: bool,
}

impl Proof {
    fn of(bound: Bound) -> Self {
        Self { bound, risks_zero_sign: false }
    }

    fn or(self, other: Self) -> Self {
        let risks_zero_sign = self.risks_zero_sign || other.risks_zero_sign;
        Self { bound: self.bound.or(other.bound), risks_zero_sign }
    }
}

/// Why there is no proof.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gap {
    Unproved,
    /// It needs a loop's value, of which the first round knows nothing yet.
    Pending,
}

type Outcome = Result<Proof, Gap>;

/// What one round takes a chosen value to be.
struct Assumption {
    outcome: Outcome,
    is_used: bool,
}

/// One query, with its budget.
pub(crate) struct Prover<'a> {
    ir: &'a Ir,
    facts: &'a Facts,
    ranges: Ranges<'a>,
    assumptions: Map<Value, Assumption>,
    visits: u32,
    depth: u32,
}

impl<'a> Prover<'a> {
    pub(crate) fn new(ir: &'a Ir, facts: &'a Facts) -> Self {
        let (ranges, assumptions) = (Ranges::new(ir), Map::default());
        Self { ir, facts, ranges, assumptions, visits: 0, depth: 0 }
    }

    pub(crate) fn prove(&mut self, value: Value) -> Outcome {
        let is_single = value.ty(self.ir).float_kind() == Some(FloatKind::F32);
        if !is_single || self.visits == MAX_VISITS || self.depth == MAX_DEPTH {
            return Err(Gap::Unproved);
        }
        self.visits += 1;
        self.depth += 1;
        let outcome = if let Some(bound) = self.leaf(value) {
            Ok(Proof::of(bound))
        } else if let Some(choices) = choices(self.ir, value) {
            self.chosen(value, &choices)
        } else {
            value.defining_op().map_or(Err(Gap::Unproved), |op| self.operation(op))
        };
        self.depth -= 1;
        outcome
    }

    fn leaf(&mut self, value: Value) -> Option<Bound> {
        let ir = self.ir;
        let uncast = |it: &Value| {
            it.defining_op()
                .filter(|&op| spells::<arith::Bitcast>(ir, op))
                .map(|op| op.operand(ir, 0))
        };
        let source = std::iter::successors(Some(value), uncast).take(MAX_DEPTH as usize).last()?;
        if self.facts.is_opaque(source) {
            return Some(Bound::SINGLE);
        }
        if let Some(constant) = source.constant(ir) {
            // The attribute of an `llvm` float constant may have another type than its result.
            let is_as_typed = constant.value_type() == Some(source.ty(ir));
            let bits = constant.as_bits().filter(|_| is_as_typed);
            return Some(
                bits.map_or(Bound::SINGLE, |it| Bound::of_constant(f32::from_bits(it as u32))),
            );
        }
        let op = value.defining_op()?;
        let is_signed = spells::<arith::SIToFP>(ir, op);
        if is_signed || spells::<arith::UIToFP>(ir, op) {
            let [least, most] = self.ranges.of(op.operand(ir, 0))?.read(is_signed);
            Bound::of_integers(least, most)
        } else if spells::<arith::ExtF>(ir, op) {
            (op.operand(ir, 0).ty(ir).float_kind() == Some(FloatKind::F16)).then_some(Bound::HALF)
        } else {
            op.is::<llvm::Zero>(ir).then(|| Bound::of_constant(0.0))
        }
    }

    /// A select, a branch's result or a loop's value. The last holds by induction over the trips.
    fn chosen(&mut self, value: Value, choices: &[Value]) -> Outcome {
        if let Some(assumption) = self.assumptions.get_mut(&value) {
            assumption.is_used = true;
            return assumption.outcome;
        }
        let mut assumed = Err(Gap::Pending);
        for _ in 0..MAX_ROUNDS {
            self.assumptions.insert(value, Assumption { outcome: assumed, is_used: false });
            let mut found = assumed;
            for &choice in choices {
                match self.prove(choice) {
                    Ok(proof) => found = Ok(found.map_or(proof, |other| proof.or(other))),
                    Err(Gap::Pending) => {}
                    Err(Gap::Unproved) => {
                        self.assumptions.pop();
                        return Err(Gap::Unproved);
                    }
                }
            }
            let is_cyclic = self.assumptions.pop().is_some_and(|(_, it)| it.is_used);
            if !is_cyclic || found == assumed {
                return found;
            }
            assumed = found;
        }
        Err(Gap::Unproved)
    }

    fn operation(&mut self, op: Op) -> Outcome {
        let ir = self.ir;
        let mut operand = |index| self.prove(op.operand(ir, index));
        let proof = if spells::<arith::NegF>(ir, op) {
            let bound = operand(0)?.bound.negated();
            bound.map(|bound| Proof { bound, risks_zero_sign: !bound.nonzero })
        } else if spells::<arith::MulF>(ir, op) {
            product(operand(0)?, operand(1)?)
        } else if spells::<arith::AddF>(ir, op) {
            sum(operand(0)?, operand(1)?)
        } else if spells::<arith::SubF>(ir, op) {
            let (left, right) = (operand(0)?, operand(1)?);
            // Taken from -0, a term is negated, which matters if there is arithmetic in it to fuse.
            let risks_zero_sign = !right.bound.nonzero && self.leaf(op.operand(ir, 1)).is_none();
            right.bound.negated().and_then(|bound| sum(left, Proof { bound, risks_zero_sign }))
        } else if spells::<math::Fma>(ir, op) || op.is::<llvm::FMulAdd>(ir) {
            let (a, b, addend) = (operand(0)?, operand(1)?, operand(2)?);
            product(a, b).and_then(|product| sum(product, addend))
        } else {
            None
        };
        proof.ok_or(Gap::Unproved)
    }
}

fn product(a: Proof, b: Proof) -> Option<Proof> {
    let bound = a.bound.times(b.bound)?;
    Some(Proof { bound, risks_zero_sign: !bound.nonzero && !bound.nonneg })
}

fn sum(a: Proof, b: Proof) -> Option<Proof> {
    // An optimizer drops the addition of -0, which bares the other term to the narrowing.
    let bares = |zero: Proof, term: Proof| {
        zero.bound.is_zero() && !zero.bound.nonneg && term.risks_zero_sign
    };
    Some(Proof { bound: a.bound.plus(b.bound)?, risks_zero_sign: bares(a, b) || bares(b, a) })
}
