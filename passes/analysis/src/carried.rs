//! What an `scf.for` does to each value that it carries.

use weftc_arith::{self as arith, FastMath, Overflow};
use weftc_core::{Block, Ir, Op, OpDef, OpView, Set, Value, Values};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_math as math;
use weftc_structured::scf;

use crate::{loops::is_selection, without_poison_flags};

#[derive(Clone, Debug)]
pub enum Carried {
    Induction(Induction),
    Reduction(Reduction),
    Other,
}

/// An integer or a pointer that gains the same amount in each iteration. A pointer's is in bytes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Induction {
    pub constant: i64,
    /// The rest of the amount: values from outside the loop, read as signed, and their scales.
    pub terms: Vec<(Value, i64)>,
    /// The wrapping that the one op which adds a constant amount rules out.
    pub flags: Overflow,
}

/// A value that the loop only combines with others, by one op whose order the program leaves open.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reduction {
    /// The op that joins two partial results.
    pub join: &'static OpDef,
    /// Each op that combines the value with another, and which of its operands the value is.
    pub updates: Vec<(Op, usize)>,
    /// Every iteration runs each update once, one after another, with no selection or loop between.
    pub is_straight: bool,
}

impl Carried {
    /// One for each value that `counted` carries.
    pub fn all(ir: &Ir, counted: scf::For, layout: &DataLayout) -> Vec<Self> {
        let Some(end) = counted.body_block(ir).terminator(ir) else { return Vec::new() };
        let classify = |(index, current)| {
            let next = end.operand(ir, index);
            induction(ir, counted, current, next, layout)
                .map(Self::Induction)
                .or_else(|| reduction(ir, counted, index).map(Self::Reduction))
                .unwrap_or(Self::Other)
        };
        counted.carried(ir).into_iter().enumerate().map(classify).collect()
    }
}

fn induction(
    ir: &Ir,
    counted: scf::For,
    current: Value,
    mut next: Value,
    layout: &DataLayout,
) -> Option<Induction> {
    current.ty(ir).scalar().filter(|ty| !ty.is_float())?;
    let is_fixed =
        |value: Value| !value.is_defined_in(ir, *counted) || value.constant_int(ir).is_some();
    let (mut constant, mut terms, mut flags) = (0i64, Vec::new(), Vec::new());
    while next != current {
        let op = next.defining_op().filter(|_| !is_fixed(next))?;
        let operands = op.operands(ir);
        let (from, parts) = if let Some(gep) = op.cast::<llvm::Gep>(ir) {
            let (bytes, parts) = gep.offsets(ir, layout).ok()?;
            constant = constant.wrapping_add(bytes);
            (operands[0], parts)
        } else if op.is::<arith::AddI>(ir) {
            let amount = usize::from(is_fixed(operands[1]));
            (operands[1 - amount], vec![(operands[amount], 1)])
        } else if op.is::<arith::SubI>(ir) {
            (operands[0], vec![(operands[1], -1)])
        } else {
            return None;
        };
        for (part, scale) in parts {
            match part.constant_int(ir) {
                Some(number) => constant = constant.wrapping_add(scale.wrapping_mul(number as i64)),
                None if is_fixed(part) => terms.push((part, scale)),
                None => return None,
            }
        }
        flags.push(op.is::<arith::AddI>(ir).then(|| Overflow::of(op, ir)));
        next = from;
    }
    let flags = match flags[..] {
        [Some(flags)] if terms.is_empty() => flags,
        _ => Overflow::empty(),
    };
    Some(Induction { constant, terms, flags })
}

fn reduction(ir: &Ir, counted: scf::For, index: usize) -> Option<Reduction> {
    let end = counted.body_block(ir).terminator(ir)?;
    let mut partials = Set::from_iter([counted.carried(ir)[index]]);
    let (mut join, mut updates, mut is_straight) = (None, Vec::new(), true);
    let mut visited = 0;
    while let Some(&partial) = partials.get_index(visited) {
        visited += 1;
        is_straight &= partial.use_count(ir) == 1;
        for used in partial.uses(ir) {
            if used.op == end {
                (used.index == index).then_some(())?;
            } else if let Some(own) = join_of(ir, used.op, used.index) {
                (*join.get_or_insert(own) == own).then_some(())?;
                updates.push((used.op, used.index));
                partials.insert(used.op.result(ir, 0));
            } else {
                is_straight = false;
                partials.extend(receivers(ir, used.op, used.index)?);
            }
        }
    }
    // Every way into a partial result must bring one, and an update must not bring two.
    let is_sound = |op: Op| {
        op.operands(ir).iter().enumerate().all(|(index, operand)| {
            let targets = if op == end { None } else { receivers(ir, op, index) };
            partials.contains(operand) || !targets.iter().flatten().any(|it| partials.contains(it))
        })
    };
    let updated: Set<Op> = updates.iter().map(|&(op, _)| op).collect();
    let is_reduction = partials.contains(&end.operand(ir, index))
        && updated.len() == updates.len()
        && counted.descendants(ir).into_iter().all(is_sound);
    is_reduction.then_some(Reduction { join: join?, updates, is_straight })
}

/// The op that joins partial results, if `op` may update one as that operand.
fn join_of(ir: &Ir, op: Op, operand: usize) -> Option<&'static OpDef> {
    use arith::{AddF, AddI, AndI, MaxSI, MaxUI, MinSI, MinUI, MulF, MulI, OrI, SubF, SubI, XOrI};
    const COMMUTING: &[&OpDef] = &[
        AddI::DEF,
        MulI::DEF,
        AndI::DEF,
        OrI::DEF,
        XOrI::DEF,
        MinSI::DEF,
        MaxSI::DEF,
        MinUI::DEF,
        MaxUI::DEF,
        AddF::DEF,
        MulF::DEF,
    ];
    let def = without_poison_flags(op.def(ir));
    let join = match operand {
        0 if def == SubI::DEF => AddI::DEF,
        0 if def == SubF::DEF => AddF::DEF,
        2 if def == math::Fma::DEF => AddF::DEF,
        _ => *COMMUTING.iter().find(|&&own| own == def)?,
    };
    let is_float = op.result(ir, 0).ty(ir).scalar()?.is_float();
    (!is_float || FastMath::of(op, ir).contains(FastMath::REASSOC)).then_some(join)
}

/// The values that an operand can become unchanged, if `op` only passes it on.
fn receivers(ir: &Ir, op: Op, operand: usize) -> Option<Values> {
    let both = |owner: Op, block: Block, result: usize, argument: usize| {
        Values::from_iter([owner.result(ir, result), block.argument(ir, argument)])
    };
    let parent = op.parent_op(ir)?;
    let is_yield = op.is::<scf::Yield>(ir);
    // A loop takes its initial values and those of its `scf.yield` into the same places.
    let (owner, skipped) = if is_yield { (parent, 0) } else { (op, 3) };
    if without_poison_flags(op.def(ir)) == arith::Select::DEF {
        (operand > 0).then(|| op.results(ir))
    } else if let Some(inner) = owner.cast::<scf::For>(ir) {
        let index = operand.checked_sub(skipped)?;
        Some(both(owner, inner.body_block(ir), index, index + 1))
    } else if let Some(inner) = owner.cast::<scf::While>(ir) {
        Some(Values::from_elem(inner.before_block(ir).argument(ir, operand), 1))
    } else if op.is::<scf::Condition>(ir) {
        let index = operand.checked_sub(1)?;
        Some(both(parent, scf::While::wrap(parent).after_block(ir), index, index))
    } else {
        (is_yield && is_selection(ir, parent))
            .then(|| Values::from_elem(parent.result(ir, operand), 1))
    }
}
