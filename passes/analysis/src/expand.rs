//! Writes integers and pointers as polynomials.

use weftc_arith as arith;
use weftc_core::{Attr, Definition, Effect, Ir, Map, Op, OpView, Set, Value, eval::Scalar};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_structured::{memref, scf};

use crate::{
    assume::extremum_sign,
    facts::Facts,
    is_disjoint_or, is_loop,
    poly::{Poly, Var},
    without_poison_flags,
};

/// Deeper expressions are opaque, which bounds the recursion.
const MAX_DEPTH: u32 = 48;

/// How the bits of a narrow integer are read as a number. A word is always read as signed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    /// How a loop reads its bounds and its counter.
    pub(crate) fn of_counter(ir: &Ir, counted: scf::For) -> Self {
        if counted.is_unsigned(ir) { Self::Unsigned } else { Self::Signed }
    }

    /// The least and the greatest number of this width.
    pub(crate) fn extent(self, width: u32) -> (i128, i128) {
        match self {
            Self::Signed => (-1 << (width - 1), (1 << (width - 1)) - 1),
            Self::Unsigned => (0, (1 << width) - 1),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
enum Symbol {
    Value(Value, Sign),
    /// How many iterations of a loop came before this one.
    Iteration(Op),
    Size(Value, usize),
}

/// The variables of one analysis.
pub(crate) struct Symbols {
    scope: Op,
    numbered: Set<Symbol>,
    depths: Map<Value, u32>,
}

impl Symbols {
    pub(crate) fn new(scope: Op) -> Self {
        Self { scope, numbered: Set::default(), depths: Map::default() }
    }

    fn var(&mut self, symbol: Symbol, depth: u32) -> Var {
        Var { depth, symbol: self.numbered.insert_full(symbol).0 as u32, is_sink: false }
    }

    /// How many loops inside the scope are `op` or round it.
    fn loop_depth(&self, ir: &Ir, op: Op) -> u32 {
        let inside = std::iter::once(op).chain(op.ancestors(ir)).take_while(|&op| op != self.scope);
        inside.filter(|&op| is_loop(ir, op)).count() as u32
    }

    /// The depth of the innermost loop in which `value` may vary.
    fn depth(&mut self, ir: &Ir, value: Value, budget: u32) -> u32 {
        if let Some(&depth) = self.depths.get(&value) {
            return depth;
        }
        let is_pure = |op: &Op| matches!(op.def(ir).effect, Effect::Pure | Effect::MayTrap);
        let owner = value.block(ir).and_then(|block| block.parent_op(ir));
        let depth = match (value.defining_op().filter(is_pure), owner) {
            (_, Some(owner))
                if owner != self.scope && !owner.ancestors(ir).any(|op| op == self.scope) =>
            {
                0
            }
            (Some(op), _) if budget > 0 => op
                .operands(ir)
                .into_iter()
                .map(|operand| self.depth(ir, operand, budget - 1))
                .max()
                .unwrap_or(0),
            (_, owner) => owner.map_or(0, |owner| self.loop_depth(ir, owner)),
        };
        self.depths.insert(value, depth);
        depth
    }
}

/// What a variable that stands for a narrow or masked value equals, modulo 2^`width`.
#[derive(Clone, Debug)]
pub(crate) struct Residue {
    pub(crate) poly: Poly,
    pub(crate) width: u32,
    /// The variable is one of the 2^`width` numbers from here up.
    pub(crate) least: i128,
    /// The variable is this, or this less 2^`width`: a sum that can overflow once at most.
    pub(crate) unwrapped: Option<Poly>,
}

/// What is known about the variables at one point of the program.
#[derive(Clone, Default)]
pub(crate) struct Knowledge {
    pub(crate) facts: Facts,
    pub(crate) wrapped: Map<Var, Residue>,
    /// The conditions of the selections round the point that vary in no loop.
    outcomes: Vec<(Value, bool)>,
}

/// A polynomial that equals some value modulo its width.
struct Congruent {
    poly: Poly,
    /// It is the very number, too.
    is_exact: bool,
}

/// How an op that may wrap reads an operand that may have wrapped.
#[derive(Clone, Copy, PartialEq)]
enum Operands {
    /// As the polynomial that it is congruent to.
    Cancelling,
    /// As its own variable, which guards may bound.
    Bounded,
}

/// Expands values under what is known at one point of the program.
pub(crate) struct Expander<'a> {
    pub(crate) ir: &'a Ir,
    layout: &'a DataLayout,
    symbols: &'a mut Symbols,
    pub(crate) knowledge: Knowledge,
    known: Map<(Value, Sign), Poly>,
    depth: u32,
}

impl<'a> Expander<'a> {
    pub(crate) fn new(
        ir: &'a Ir,
        layout: &'a DataLayout,
        symbols: &'a mut Symbols,
        knowledge: Knowledge,
    ) -> Self {
        Self { ir, layout, symbols, knowledge, known: Map::default(), depth: 0 }
    }

    /// Records `least <= poly`, which may let values expand further than they have.
    pub(crate) fn assume_at_least(&mut self, poly: &Poly, least: i128) {
        self.knowledge.facts.assume_at_least(poly, least);
        // In the midst of an expansion, what is known keeps the work linear.
        if self.depth == 0 {
            self.known.clear();
        }
    }

    pub(crate) fn assume_outcome(&mut self, condition: Value, holds: bool) {
        if self.symbols.depth(self.ir, condition, MAX_DEPTH) == 0 {
            self.knowledge.outcomes.push((condition, holds));
            self.known.clear();
        }
    }

    pub(crate) fn iteration(&mut self, op: Op) -> Var {
        let var = self.symbols.var(Symbol::Iteration(op), self.symbols.loop_depth(self.ir, op));
        self.knowledge.facts.assume_at_least(&Poly::var(var), 0);
        var
    }

    pub(crate) fn size(&mut self, memref: Value, dimension: usize) -> Poly {
        if let Some(&Some(size)) =
            memref.ty(self.ir).memref_shape().unwrap_or_default().get(dimension)
        {
            return Poly::constant(size.into());
        }
        let depth = self.symbols.depth(self.ir, memref, MAX_DEPTH);
        let var = self.symbols.var(Symbol::Size(memref, dimension), depth);
        self.knowledge.facts.confine(var, 0, i64::MAX.into());
        Poly::var(var)
    }

    /// The number that `value` stands for.
    pub(crate) fn expand(&mut self, value: Value, sign: Sign) -> Poly {
        let width = self.width(value);
        let sign = if width == 64 { Sign::Signed } else { sign };
        if let Some(poly) = self.known.get(&(value, sign)) {
            return poly.clone();
        }
        self.depth += 1;
        let poly = self.expand_afresh(value, sign, width);
        self.depth -= 1;
        self.known.insert((value, sign), poly.clone());
        poly
    }

    fn expand_afresh(&mut self, value: Value, sign: Sign, width: u32) -> Poly {
        let (least, most) = sign.extent(width);
        let mut residue: Option<Residue> = None;
        for operands in [Operands::Cancelling, Operands::Bounded] {
            let form = (self.depth < MAX_DEPTH).then(|| self.congruent(value, sign, operands));
            let Some(Congruent { poly, is_exact }) = form.flatten() else { break };
            if is_exact && width < 64 {
                return poly;
            }
            let (poly, facts) = (poly.wrapped(width), &self.knowledge.facts);
            if residue.as_ref().is_some_and(|residue| residue.poly == poly) {
                break;
            }
            let is_above = width < 64 && facts.proves_at_least(&poly, least);
            if width == 64 || (is_above && facts.proves_at_most(&poly, most)) {
                return poly;
            }
            let wraps_once = is_above && facts.proves_at_most(&poly, most + (1 << width));
            let unwrapped = wraps_once.then(|| poly.clone());
            let residue = residue.get_or_insert(Residue { poly, width, least, unwrapped: None });
            residue.unwrapped = unwrapped.or(residue.unwrapped.take());
        }
        // Both readings of a non-negative value must be one variable.
        if sign == Sign::Unsigned {
            let signed = self.expand(value, Sign::Signed);
            if self.knowledge.facts.proves_at_least(&signed, 0) {
                return signed;
            }
        }

        Poly::var(self.opaque(value, sign, residue))
    }

    /// The variable for a value that is no polynomial, with all that bounds it.
    fn opaque(&mut self, value: Value, sign: Sign, residue: Option<Residue>) -> Var {
        let (ir, (least, most)) = (self.ir, sign.extent(self.width(value)));
        let op = value.defining_op().filter(|_| self.depth < MAX_DEPTH);
        let residue = residue.or_else(|| self.low_bits(op?, sign));
        // The operands' variables come first, so that they can bound this one.
        if let Some((op, own)) = op.and_then(|op| Some((op, extremum_sign(op.def(ir))?))) {
            op.operands(ir).into_iter().for_each(|operand| drop(self.expand(operand, own)));
        }
        let depth = self.symbols.depth(ir, value, MAX_DEPTH);
        let var = self.symbols.var(Symbol::Value(value, sign), depth);
        let ceiling = self.ceiling(value).filter(|&ceiling| ceiling <= most);
        match ceiling.map(|ceiling| (0, ceiling)).or_else(|| lane_extent(ir, value)) {
            Some((least, most)) => self.knowledge.facts.confine(var, least, most),
            None if value.ty(ir).int_width().is_some() || value.ty(ir).is_index() => {
                self.knowledge.facts.confine(var, least, most);
            }
            None => {}
        }
        self.knowledge.wrapped.extend(residue.map(|residue| (var, residue)));
        op.and_then(|op| self.assume_extremum(op, var, sign));
        var
    }

    pub(crate) fn width(&self, value: Value) -> u32 {
        value.ty(self.ir).scalar().map_or(64, Scalar::width)
    }

    /// What `op` is congruent to, if it keeps only the low bits of its operand.
    fn low_bits(&mut self, op: Op, sign: Sign) -> Option<Residue> {
        let ir = self.ir;
        (op.is::<arith::AndI>(ir) || op.is::<arith::RemUI>(ir)).then_some(())?;
        let mask = u128::try_from(self.ceiling(op.result(ir, 0))?).ok()?;
        let width = mask.checked_ilog2()? + 1;
        (width < self.width(op.result(ir, 0))).then_some(())?;
        let poly = self.modular(op.operand(ir, 0), sign);
        // A mask may leave out bits that are always clear, as in `(i << 4) & 16`.
        let clear = (poly.period() | poly.constant_term()).trailing_zeros().min(width);
        let clear = if op.is::<arith::AndI>(ir) { (1 << clear) - 1 } else { 0 };
        let is_whole = (mask | clear).trailing_ones() == width;
        is_whole.then_some(Residue { poly, width, least: 0, unwrapped: None })
    }

    /// The greatest unsigned value of a mask, a remainder or a right shift.
    fn ceiling(&self, value: Value) -> Option<i128> {
        let (ir, op) = (self.ir, value.defining_op()?);
        let def = without_poison_flags(op.def(ir));
        let bits = i128::from(op.operands(ir).get(1)?.constant(ir)?.as_bits()?);
        if def == arith::AndI::DEF {
            Some(bits)
        } else if def == arith::RemUI::DEF {
            Some(bits - 1)
        } else {
            (def == arith::ShRUI::DEF && bits < 64).then(|| ((1 << self.width(value)) - 1) >> bits)
        }
    }

    /// An operand of an op that may wrap, in the form that cancels best.
    fn modular(&mut self, value: Value, sign: Sign) -> Poly {
        let poly = self.expand(value, sign);
        let residue = poly
            .last_var()
            .filter(|&var| poly == Poly::var(var))
            .and_then(|var| self.knowledge.wrapped.get(&var));
        residue
            .filter(|residue| residue.width >= self.width(value))
            .map_or(poly, |residue| residue.poly.clone())
    }

    fn congruent(&mut self, value: Value, sign: Sign, form: Operands) -> Option<Congruent> {
        let ir = self.ir;
        let exact = |poly| Some(Congruent { poly, is_exact: true });
        if let Some(constant) = value.constant(ir) {
            let (bits, ty) = (constant.as_bits()?, value.ty(ir).scalar()?);
            return exact(Poly::constant(if sign == Sign::Signed {
                ty.sign_extend(bits).into()
            } else {
                bits.into()
            }));
        }
        let op = match value.definition(ir) {
            Definition::Result(op, _) => op,
            Definition::Argument(block, index) => {
                return self.induction(block.parent_op(ir)?, value, index, sign);
            }
        };
        let def = without_poison_flags(op.def(ir));
        let operands = op.operands(ir);
        let is_exact = keeps_value(ir, op, sign);
        let mut operand = |index: usize| {
            if is_exact || form == Operands::Bounded {
                self.expand(operands[index], sign)
            } else {
                self.modular(operands[index], sign)
            }
        };
        let poly = if def == arith::AddI::DEF || is_disjoint_or(ir, op) {
            operand(0).add(&operand(1))?
        } else if def == arith::SubI::DEF {
            operand(0).sub(&operand(1))?
        } else if def == arith::MulI::DEF {
            operand(0).mul(&operand(1))?
        } else if def == arith::ShLI::DEF {
            operand(0).scaled(
                1 << operands[1].constant_int(ir).filter(|shift| (0..63).contains(shift))?,
            )?
        } else if def == arith::XOrI::DEF {
            // Flipping every bit that can be set subtracts from the mask.
            let (flipped, mask) = (operand(0), operands[1].constant_int(ir)?);
            let is_covered = mask == -1
                || (mask & (mask + 1) == 0
                    && self.ceiling(operands[0]).is_some_and(|it| it <= mask));
            flipped.negated().offset(mask).filter(|_| is_covered)?
        } else if let Some(reads) = cast_sign(def) {
            let source = operands[0];
            if self.width(source) >= self.width(value) {
                return Some(Congruent { poly: self.modular(source, sign), is_exact: false });
            }
            let reads = if op.attr(ir, "nonNeg").is_some() { Sign::Signed } else { reads };
            let poly = self.expand(source, reads);
            return Some(Congruent {
                poly,
                is_exact: reads == sign || cast_sign(def) == Some(Sign::Unsigned),
            });
        } else if let Some(gep) = op.cast::<llvm::Gep>(ir) {
            return exact(self.gep_offset(gep)?.add(&self.expand(operands[0], Sign::Signed))?);
        } else if def == arith::Select::DEF {
            let &(_, holds) = self.knowledge.outcomes.iter().find(|it| it.0 == operands[0])?;
            return exact(self.expand(operands[if holds { 1 } else { 2 }], sign));
        } else if op.is::<memref::Dim>(ir) {
            return exact(self.size(operands[0], operands[1].constant_int(ir)?.try_into().ok()?));
        } else {
            return None;
        };
        Some(Congruent { poly, is_exact })
    }

    fn gep_offset(&mut self, gep: llvm::Gep) -> Option<Poly> {
        let (constant, steps) = gep.offsets(self.ir, self.layout).ok()?;
        steps.into_iter().try_fold(Poly::constant(constant.into()), |sum, (index, bytes)| {
            sum.add(&self.expand(index, Sign::Signed).scaled(bytes.into())?)
        })
    }

    /// A loop's counter, or a carried value that gains the same amount in each iteration.
    fn induction(&mut self, op: Op, value: Value, index: usize, sign: Sign) -> Option<Congruent> {
        let ir = self.ir;
        if !op.ancestors(ir).any(|ancestor| ancestor == self.symbols.scope) {
            return None;
        }
        let (initial, step, is_exact) = match op.cast::<scf::For>(ir) {
            Some(counted) if index == 0 => {
                let own = Sign::of_counter(ir, counted);
                (
                    self.expand(op.operand(ir, 0), own),
                    self.expand(op.operand(ir, 2), own),
                    own == sign,
                )
            }
            Some(counted) => {
                let next = counted.body_block(ir).terminator(ir)?.operand(ir, index - 1);
                self.recurrence(op.operand(ir, index + 2), value, next, sign)?
            }
            None => {
                let tested = op.cast::<scf::While>(ir)?;
                let passed = |index: usize| tested.condition_op(ir).operand(ir, index + 1);
                if value.block(ir) == Some(tested.after_block(ir)) {
                    return Some(Congruent {
                        poly: self.expand(passed(index), sign),
                        is_exact: true,
                    });
                }
                let through = |value: Value| match value.definition(ir) {
                    Definition::Argument(block, index) if block == tested.after_block(ir) => {
                        passed(index)
                    }
                    _ => value,
                };
                let next = through(tested.after_block(ir).terminator(ir)?.operand(ir, index));
                self.recurrence(op.operand(ir, index), value, next, sign)?
            }
        };
        let iteration = self.iteration(op);
        if step.last_var().is_some_and(|var| var.depth >= iteration.depth) {
            return None;
        }
        Some(Congruent { poly: initial.add(&step.mul(&Poly::var(iteration))?)?, is_exact })
    }

    /// The first value and the step of `current`, and whether the step never wraps.
    fn recurrence(
        &mut self,
        initial: Value,
        current: Value,
        next: Value,
        sign: Sign,
    ) -> Option<(Poly, Poly, bool)> {
        let (ir, op) = (self.ir, next.defining_op()?);
        let (def, operands) = (without_poison_flags(op.def(ir)), op.operands(ir));
        let others: Vec<_> =
            operands.iter().copied().filter(|&operand| operand != current).collect();
        // A step that varies would lead back here.
        let depth = self.symbols.depth(ir, current, MAX_DEPTH);
        if others.len() + 1 != operands.len()
            || others.iter().any(|&other| self.symbols.depth(ir, other, MAX_DEPTH) >= depth)
        {
            return None;
        }
        let step = match op.cast::<llvm::Gep>(ir) {
            Some(gep) if operands[0] == current => self.gep_offset(gep)?,
            _ if def == arith::AddI::DEF => self.expand(others[0], sign),
            _ if def == arith::SubI::DEF && operands[0] == current => {
                self.expand(others[0], sign).negated()
            }
            _ => return None,
        };
        // The flag speaks only if the sum is used, which the next iteration's use of `current` is.
        Some((self.expand(initial, sign), step, keeps_value(ir, op, sign)))
    }
}

/// The least and greatest value of a counter of an `scf.forall` with constant bounds.
fn lane_extent(ir: &Ir, value: Value) -> Option<(i128, i128)> {
    let Definition::Argument(block, index) = value.definition(ir) else { return None };
    let forall = block.parent_op(ir)?.cast::<scf::Forall>(ir)?;
    let bound = |list: Attr| list.as_int_array()?.get(index).copied().filter(|&it| it != i64::MIN);
    let (start, limit) =
        (bound(forall.static_lower_bounds(ir))?, bound(forall.static_upper_bounds(ir))?);
    Some((start.into(), i128::from(limit) - 1))
}

/// Whether the flags of `op` rule out wrapping.
pub(crate) fn keeps_value(ir: &Ir, op: Op, sign: Sign) -> bool {
    let flag = if sign == Sign::Signed { arith::Overflow::NSW } else { arith::Overflow::NUW };
    arith::Overflow::of(op, ir).contains(flag) || is_disjoint_or(ir, op)
}

/// How an integer cast reads its operand when it widens.
fn cast_sign(def: &weftc_core::OpDef) -> Option<Sign> {
    if [arith::ExtSI::DEF, arith::IndexCast::DEF, arith::TruncI::DEF].contains(&def) {
        Some(Sign::Signed)
    } else {
        [arith::ExtUI::DEF, arith::IndexCastUI::DEF].contains(&def).then_some(Sign::Unsigned)
    }
}
