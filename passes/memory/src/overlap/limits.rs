//! The sizes and strides within which the accesses of one array stay apart.
//!
//! LLVM IR does not promise that the subscripts of `a[i][j]` stay in their rows, nor that `a[i * k]`
//! moves. Once the test has seen that a number is within its limit, the region takes the lesser or
//! the greater of the two, from which the dependence analysis learns it.

use std::collections::BTreeMap;

use weftc_analysis::{Access, Dependences, root_inputs};
use weftc_arith as arith;
use weftc_core::{Builder, Definition, Ir, Map, NewOp, Op, OpView, Position, Value};
use weftc_llvm as llvm;
use weftc_raise::emit::Emit;
use weftc_structured::scf;

use super::{
    expand::Reading,
    form::{AtMost, Bounds, FUEL, Form, Side, View},
    term::{Atom, Atoms, Range, Term},
};

/// clang also spells a small stride, as in `p[2 * i + k]`, with an array type.
const MIN_ROW: i64 = 8;

/// The least or the greatest value of each atom, which is a value of the region.
#[derive(Default)]
pub(super) struct Limits(Map<(usize, Side), i128>);

impl Limits {
    /// For the arrays that the region writes.
    pub(super) fn of(bounds: &mut Bounds, dependences: &Dependences) -> Self {
        let (ir, region) = (bounds.ir, bounds.region);
        let roots = |access: &Access| root_inputs(ir, region, access.pointer);
        let stores = dependences.accesses().filter(|access| access.stored.is_some());
        let written: Vec<_> = stores.filter_map(roots).collect();
        let mut limits = Self::default();
        for access in dependences.accesses() {
            if roots(access).is_some_and(|roots| written.contains(&roots)) {
                limits.cap_sizes(bounds, access);
            }
            if access.stored.is_some() {
                limits.floor_stride(bounds, access);
            }
        }
        limits
    }

    /// Has the stride with which a store's innermost loop moves be positive.
    fn floor_stride(&mut self, bounds: &mut Bounds, store: &Access) -> Option<()> {
        (bounds.view, bounds.fuel) = (View::default(), FUEL);
        bounds.enter(store.op);
        let (_, stride) = bounds.read(store.pointer, Reading::Modular).factors.pop_last()?;
        let (atom, [lowest, _]) = sole_integer(bounds, &stride)?;
        let lowest = bounds.view.floors.get(&atom).map_or(lowest, |&floor| floor.max(lowest));
        let Atom::Value { value, .. } = bounds.atoms.get(atom).0 else { return None };
        let is_given = stride.constant == 0 && value.defining_op().is_none();
        self.0.extend((is_given && lowest < 1).then_some(((atom, Side::Lower), 1)));
        Some(())
    }

    fn cap_sizes(&mut self, bounds: &mut Bounds, access: &Access) -> Option<()> {
        let (ir, region) = (bounds.ir, *bounds.region);
        // An access that some iterations skip may not reach its bounds, and would cap too low.
        let owners = || access.op.ancestors(ir).take_while(|&op| op != region);
        let is_steady =
            |op: Op| op.is::<scf::If>(ir) && bounds.invariants.contains(&op.operand(ir, 0));
        let mut guards = owners().take_while(|op| !op.is::<scf::For>(ir));
        (guards.all(is_steady) && !owners().any(|op| op.is::<scf::While>(ir))).then_some(())?;
        let (mut pointer, mut first) = (access.pointer, 0);
        let mut subscripts = BTreeMap::<i64, Vec<Value>>::new();
        while let Some(gep) = pointer.defining_op().and_then(|op| op.cast::<llvm::Gep>(ir)) {
            let (bytes, steps) = gep.offsets(ir, bounds.layout).ok()?;
            for (index, stride) in steps.into_iter().filter(|&(_, stride)| stride > 0) {
                subscripts.entry(stride).or_default().push(index);
            }
            (pointer, first) = (gep.operand(ir, 0), first + i128::from(bytes));
        }
        for ((&stride, indices), &row) in subscripts.iter().zip(subscripts.keys().skip(1)) {
            bounds.fuel = FUEL;
            let [least, most] = bounds.seen_from(View::default(), |bounds| {
                bounds.enter(access.op);
                let forms = indices.iter().map(|&index| bounds.read(index, Reading::Signed));
                Some(forms.fold(Form::default(), |sum, form| sum.plus(&form, 1)))
            });
            let (least, most, length) = (least?.base.as_number()?, most?.base, row / stride);
            first += least * i128::from(stride);
            let room = i128::from(length) - 1 - first.rem_euclid(row.into()) / i128::from(stride);
            if let Some((atom, [_, highest])) = sole_integer(bounds, &most)
                && length >= MIN_ROW
            {
                let cap = (room + least - most.constant).div_euclid(most.parts[&atom]);
                if (1..highest).contains(&cap) {
                    let own = self.0.entry((atom, Side::Upper)).or_insert(cap);
                    *own = cap.min(*own);
                }
            }
        }
        Some(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn tests(&self) -> impl Iterator<Item = AtMost> {
        self.0.iter().map(|(&(atom, side), &limit)| match side {
            Side::Lower => AtMost(Term::number(limit), Term::atom(atom)),
            Side::Upper => AtMost(Term::atom(atom), Term::number(limit)),
        })
    }

    /// Changes no value on the launches that pass the tests.
    pub(super) fn impose(&self, ir: &mut Ir, atoms: &Atoms) {
        for (&(atom, side), &limit) in &self.0 {
            let (&Atom::Value { value, is_signed }, _) = atoms.get(atom) else { continue };
            let position = match value.definition(ir) {
                Definition::Result(op, _) => Position::After(op),
                Definition::Argument(block, _) => Position::Start(block),
            };
            let (ty, loc, uses) = (value.ty(ir), value.loc(ir), value.uses(ir));
            let b = &mut Builder::new(ir, position, loc);
            let limit = b.int(limit, ty);
            let nearer = match (side, is_signed) {
                (Side::Lower, true) => arith::MaxSI::DEF,
                (Side::Lower, false) => arith::MaxUI::DEF,
                (Side::Upper, true) => arith::MinSI::DEF,
                (Side::Upper, false) => arith::MinUI::DEF,
            };
            let limited = b.value(NewOp::new(nearer).operands([value, limit]).result(ty));
            uses.iter().for_each(|used| used.op.set_operand(ir, used.index, limited));
        }
    }
}

/// The one atom of `term` with its range, if that is an integer of the region and its factor is positive.
fn sole_integer(bounds: &Bounds, term: &Term) -> Option<(usize, Range)> {
    let [(&atom, 1..)] = term.parts.iter().collect::<Vec<_>>()[..] else { return None };
    let (Atom::Value { value, .. }, range) = bounds.atoms.get(atom) else { return None };
    value.ty(bounds.ir).int_width().map(|_| (atom, range))
}
