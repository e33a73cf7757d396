//! The sizes up to which the subscripts of `a[i][j]` stay in their rows.
//!
//! LLVM IR does not promise that they do. Once the test has seen that a size is within its cap, the
//! region takes the lesser of the two, from which the dependence analysis learns it.

use std::collections::BTreeMap;

use weftc_analysis::{Access, Dependences, root_inputs};
use weftc_arith as arith;
use weftc_core::{Builder, Definition, Ir, Map, NewOp, Op, OpView, Position, Value};
use weftc_llvm as llvm;
use weftc_raise::emit::Emit;
use weftc_structured::scf;

use super::{
    expand::Reading,
    form::{AtMost, Bounds, FUEL, Form, View},
    term::{Atom, Atoms, Term},
};

/// clang also spells a small stride, as in `p[2 * i + k]`, with an array type.
const MIN_ROW: i64 = 8;

/// The greatest value of each atom, which is a value of the region.
#[derive(Default)]
pub(super) struct Caps(Map<usize, i128>);

impl Caps {
    /// For the arrays that the region writes.
    pub(super) fn of(bounds: &mut Bounds, dependences: &Dependences) -> Self {
        let (ir, region) = (bounds.ir, bounds.region);
        let roots = |access: &Access| root_inputs(ir, region, access.pointer);
        let stores = dependences.accesses().filter(|access| access.stored.is_some());
        let written: Vec<_> = stores.filter_map(roots).collect();
        let mut caps = Self::default();
        for access in dependences.accesses() {
            if roots(access).is_some_and(|roots| written.contains(&roots)) {
                caps.add(bounds, access);
            }
        }
        caps
    }

    fn add(&mut self, bounds: &mut Bounds, access: &Access) -> Option<()> {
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
            if let [(&atom, &scale @ 1..)] = most.parts.iter().collect::<Vec<_>>()[..]
                && let (Atom::Value { value, .. }, [_, highest]) = bounds.atoms.get(atom)
                && value.ty(ir).int_width().is_some()
                && length >= MIN_ROW
            {
                let cap = (room + least - most.constant).div_euclid(scale);
                if (1..highest).contains(&cap) {
                    self.0.entry(atom).and_modify(|own| *own = cap.min(*own)).or_insert(cap);
                }
            }
        }
        Some(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn tests(&self) -> impl Iterator<Item = AtMost> {
        self.0.iter().map(|(&atom, &cap)| AtMost(Term::atom(atom), Term::number(cap)))
    }

    /// Changes no value on the launches that pass the tests.
    pub(super) fn impose(&self, ir: &mut Ir, atoms: &Atoms) {
        for (&atom, &cap) in &self.0 {
            let (&Atom::Value { value, is_signed }, _) = atoms.get(atom) else { continue };
            let position = match value.definition(ir) {
                Definition::Result(op, _) => Position::After(op),
                Definition::Argument(block, _) => Position::Start(block),
            };
            let (ty, loc, uses) = (value.ty(ir), value.loc(ir), value.uses(ir));
            let b = &mut Builder::new(ir, position, loc);
            let cap = b.int(cap, ty);
            let least = if is_signed { arith::MinSI::DEF } else { arith::MinUI::DEF };
            let capped = b.value(NewOp::new(least).operands([value, cap]).result(ty));
            uses.iter().for_each(|used| used.op.set_operand(ir, used.index, capped));
        }
    }
}
