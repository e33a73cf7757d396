//! The decision `register`: a cell that a loop uses at a fixed address becomes a carried value.

mod hoist;
mod promote;

use weftc_analysis::{Access, Direction, is_loop, loops_of};
use weftc_core::{Diagnostic, Ir, Op, Result, Set, fail};
use weftc_passes::Offspring;
use weftc_raise::{emit::is_control, hoist::is_hoistable};
use weftc_structured::scf;

use self::hoist::{Guard, address, are_alike};
pub(crate) use self::promote::guard;
use crate::{buffer::clean, overlap::Bounds, survey::Survey};

/// An access that runs if and only if some conditions hold, which are known before its loop.
#[derive(Clone)]
struct Witness {
    access: Op,
    guards: Vec<Guard>,
}

/// The accesses of one loop to one address.
struct Cell {
    loads: Vec<Op>,
    stores: Vec<Op>,
    /// It runs if any load does, so the cell may be read before the loop.
    touched: Option<Witness>,
    /// A store that runs if any does, so no flag need say whether the cell was written.
    written: Option<Witness>,
}

pub(crate) fn decide(survey: &Survey, out: &mut Offspring) -> Result<()> {
    let (ir, region) = (survey.ir(), survey.site.region());
    let mut finder = Finder { survey, bounds: None };
    // The accesses that the decision on an outer loop takes.
    let mut taken = Set::<Op>::default();
    for (number, a_loop) in (1..).zip(loops_of(ir, *region)) {
        let choice = || survey.choice("register", a_loop.loc(ir)).with("loop", number);
        let mut inside: Vec<_> = survey.dependences.accesses().collect();
        inside.retain(|access| access.op.is_inside(ir, a_loop));
        let (mut cells, mut refusal) = (Vec::new(), None);
        for (number, members) in (1..).zip(finder.groups(a_loop, &inside)) {
            if members.iter().all(|member| taken.contains(&member.op)) {
                continue;
            }
            match finder.cell(a_loop, &members, &inside) {
                Ok(cell) => {
                    taken.extend(members.iter().map(|member| member.op));
                    cells.push(cell);
                }
                Err(why) => _ = refusal.get_or_insert((number, why)),
            }
        }
        if !cells.is_empty() {
            survey.site.child(out, choice(), |edit| {
                cells.iter().for_each(|cell| promote::promote(edit, a_loop, cell));
                clean(&mut edit.draft.program.ir, edit.region);
                Ok(())
            })?;
        }
        if let Some((number, why)) = refusal {
            survey.refuse(out, choice().with("cell", number), why)?;
        }
    }
    Ok(())
}

struct Finder<'a> {
    survey: &'a Survey<'a>,
    bounds: Option<Bounds<'a>>,
}

impl<'a> Finder<'a> {
    /// The accesses whose address is fixed in a loop, cell by cell.
    fn groups(&self, a_loop: Op, inside: &[&'a Access]) -> Vec<Vec<&'a Access>> {
        let (ir, dependences) = (self.survey.ir(), &self.survey.dependences);
        let mut groups: Vec<Vec<&Access>> = Vec::new();
        for &access in inside {
            if !dependences.is_fixed_in(access.op, a_loop)
                || !address(ir, access.op).iter().all(|&part| is_hoistable(ir, part, a_loop))
            {
                continue;
            }
            let is_own = |first: &Access| {
                first.ty == access.ty && dependences.is_same_cell(first.op, access.op)
            };
            match groups.iter_mut().find(|group| is_own(group[0])) {
                Some(group) => group.push(access),
                None => groups.push(vec![access]),
            }
        }
        groups
    }

    fn cell(&mut self, a_loop: Op, members: &[&Access], inside: &[&Access]) -> Result<Cell> {
        let ir = self.survey.ir();
        self.check_private(a_loop, members, inside)?;
        let paths: Vec<_> =
            members.iter().map(|member| self.path(a_loop, member.op)).collect::<Result<_>>()?;
        let of_kind = |writes: bool| {
            members.iter().zip(&paths).filter(move |(member, _)| member.stored.is_some() == writes)
        };
        let witness = |(member, path): (&&Access, &Vec<Guard>), writes: bool| {
            let is_implied = |guard: &Guard| of_kind(writes).all(|(_, path)| path.contains(guard));
            let is_witness =
                path.iter().all(|guard| guard.is_known_before(ir, a_loop) && is_implied(guard));
            is_witness.then(|| Witness { access: member.op, guards: path.clone() })
        };
        let [loads, stores] = [false, true]
            .map(|writes| Vec::from_iter(of_kind(writes).map(|(member, _)| member.op)));
        let touched = members.iter().zip(&paths).find_map(|member| witness(member, false));
        let written = of_kind(true).find_map(|member| witness(member, true));
        if stores.is_empty() && touched.is_none() {
            fail!(loads[0].loc(ir), "this load may never run, so it cannot move before its loop");
        }
        // Two addresses may be equal only under their own guards.
        let is_alike = |&other: &Op| {
            address(ir, stores[0])
                .into_iter()
                .zip(address(ir, other))
                .all(|(a, b)| are_alike(ir, a, b))
        };
        if written.is_none() && !stores.iter().all(is_alike) {
            fail!(
                stores[0].loc(ir),
                "the guarded stores to this cell compute its address in different ways"
            );
        }
        Ok(Cell { loads, stores, touched, written })
    }

    /// Checks that nothing else in the loop can see or change the cell.
    fn check_private(&self, a_loop: Op, members: &[&Access], inside: &[&Access]) -> Result<()> {
        let (ir, dependences) = (self.survey.ir(), &self.survey.dependences);
        if let Some(op) = self.survey.unseen_effect(a_loop) {
            fail!(op.loc(ir), "`{}` may touch the cell", op.def(ir).name);
        }
        if let Some(access) = inside.iter().find(|access| !access.is_plain) {
            fail!(access.op.loc(ir), "no access moves past a volatile or atomic one");
        }
        let region = *self.survey.site.region();
        let outer =
            a_loop.ancestors(ir).take_while(|&op| op != region).filter(|&op| is_loop(ir, op));
        let directions: Vec<_> = outer.map(|_| Direction::Same).collect();
        for other in
            inside.iter().filter(|other| members.iter().all(|member| member.op != other.op))
        {
            let meets =
                |member: &&&Access| dependences.can_conflict(member.op, other.op, &directions);
            if let Some(member) = members.iter().find(meets) {
                return Err(Diagnostic::error(
                    member.op.loc(ir),
                    "another access of the loop may touch this cell",
                )
                .with_note(other.op.loc(ir), "this is the other access"));
            }
        }
        Ok(())
    }

    /// What decides whether `access` runs, once `a_loop` is reached.
    fn path(&mut self, a_loop: Op, access: Op) -> Result<Vec<Guard>> {
        let (survey, ir) = (self.survey, self.survey.ir());
        let mut guards = Vec::new();
        for (inner, owner) in
            [access].into_iter().chain(access.ancestors(ir)).zip(access.ancestors(ir))
        {
            if !is_control(ir, owner) {
                fail!(owner.loc(ir), "a register cannot pass through `{}`", owner.def(ir).name);
            }
            let is_first = is_in_first_region(ir, inner, owner);
            if let Some(counted) = owner.cast::<scf::For>(ir) {
                let bounds = self
                    .bounds
                    .get_or_insert_with(|| Bounds::new(ir, &survey.layout, survey.site.region()));
                guards.extend((!bounds.always_runs(counted)).then_some(Guard::Runs(counted)));
            } else if owner.is::<scf::If>(ir) {
                guards.push(Guard::Arm { selection: owner, is_then: is_first });
            } else if !(owner.is::<scf::While>(ir) && is_first) {
                guards.push(Guard::Unknown);
            }
            if owner == a_loop {
                break;
            }
        }
        guards.reverse();
        Ok(guards)
    }
}

fn is_in_first_region(ir: &Ir, inner: Op, owner: Op) -> bool {
    inner.block(ir).and_then(|block| block.region(ir)) == Some(owner.region(ir, 0))
}
