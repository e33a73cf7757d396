//! Whether two nests can run in lock step, and how.

use weftc_analysis::{Access, Dependences, Direction, Link, Nest, Pairing, Sweeps, is_loop};
use weftc_core::{Diagnostic, Effect, Ir, Op, Result, fail};
use weftc_llvm::DataLayout;

use crate::buffer::Buffer;

/// The driver keeps its loops and guards, and the follower's ops move into them.
pub(super) struct Plan {
    pub(super) driver: Vec<Link>,
    pub(super) follower: Vec<Link>,
    pub(super) producer_drives: bool,
    /// For each loop of the follower, how many of the driver's it stands for.
    pub(super) groups: Vec<usize>,
    /// The ops between the ends that go before both, and those that go after.
    pub(super) early: Vec<Op>,
    pub(super) late: Vec<Op>,
    /// The accesses to the buffer that then share a cell in each iteration.
    pub(super) accesses: Vec<Op>,
}

impl Plan {
    /// `joined` holds accesses that are known to share a cell with the first end.
    pub(super) fn of(
        ir: &Ir,
        layout: &DataLayout,
        buffer: Buffer,
        ends: [&Access; 2],
        joined: &[Op],
    ) -> Result<Self> {
        let mut sweeps = Sweeps::new(ir, *buffer.region, layout);
        let [first, second] = ends.map(|end| sweeps.lineage(end.op));
        let shared = first.iter().zip(&second).take_while(|(a, b)| a == b).count();
        let (roots, loc) = ([first[shared], second[shared]], ends[1].op.loc(ir));
        if roots[0].block(ir) != roots[1].block(ir) {
            fail!(loc, "the buffer's writer does not run before this access");
        }
        let mut nest = |end: usize| {
            let nest = sweeps.carrier(ends[end]).and_then(|it| sweeps.nest(roots[end], it));
            let why = "this access does not sweep the buffer in counted loops of fixed trips";
            nest.ok_or_else(|| Diagnostic::error(ends[end].op.loc(ir), why))
        };
        let mut nests = [nest(0)?, nest(1)?];
        share_guards(ir, &mut nests);

        let mut accesses = Vec::new();
        for access in buffer.uses(ir, layout).0 {
            let Some(end) = nests.iter().position(|it| holds(ir, it, access.op)) else { continue };
            if !joined.contains(&access.op) && !sweeps.coincide(ends[end], &access) {
                fail!(access.op.loc(ir), "one iteration touches several cells of the buffer");
            }
            accesses.push(access.op);
        }
        let paired = [0, 1].into_iter().find_map(|driver| {
            let pairing = sweeps.pair(&nests[driver], &nests[1 - driver])?;
            can_drive(ir, &nests[driver], &pairing).then_some((driver, pairing))
        });
        let Some((driver, pairing)) = paired else {
            fail!(loc, "this loop is not known to make as many trips as the buffer's writer");
        };
        // A reader that runs alone reads a buffer that nothing has written, which is undefined.
        let is_harmless = || match driver {
            0 => pairing.is_invariant && buffer.is_fresh(ir),
            _ => !roots[0].is_used(ir) && only_fills(ir, layout, roots[0], &accesses),
        };
        if pairing.may_run_alone && !is_harmless() {
            fail!(loc, "if two trip counts are negative, only the flat loop runs");
        }
        let mut in_step = |pair: [&Access; 2]| {
            (0..2).all(|end| holds(ir, &nests[end], pair[end].op))
                && sweeps.meet_in_step(&nests[driver], &pairing, [pair[driver], pair[1 - driver]])
        };
        if !in_step(ends) {
            fail!(loc, "this is not known to visit each cell once, in the writer's order");
        }

        let dependences = Dependences::of(ir, *buffer.region, layout);
        let loops = first[..shared].iter().filter(|&&op| is_loop(ir, op));
        let order = Order { ir, dependences, same: loops.map(|_| Direction::Same).collect() };
        if uses_results(ir, roots[1], roots[0]) {
            fail!(loc, "this loop needs a result of the loop that writes the buffer");
        }
        for (a, b) in order.conflicts(roots[0], roots[1]) {
            let [from, to] = [(0, a), (1, b)].map(|(end, it)| phase(ir, &nests[end], it.op));
            let is_channel = accesses.contains(&a.op) && accesses.contains(&b.op);
            if !(from < to || is_channel || in_step([a, b])) {
                let why = "this access must wait until the buffer's writer has finished";
                return Err(Diagnostic::error(b.op.loc(ir), why)
                    .with_note(a.op.loc(ir), "it may touch the same memory as this"));
            }
        }
        let (early, late) = order.part(layout, roots)?;
        let [driver_path, follower] = [driver, 1 - driver].map(|end| nests[end].path.clone());
        let (producer_drives, groups) = (driver == 0, pairing.groups);
        Ok(Self { driver: driver_path, follower, producer_drives, groups, early, late, accesses })
    }
}

/// Whether `op` is in the innermost loop of `nest`.
fn holds(ir: &Ir, nest: &Nest, op: Op) -> bool {
    nest.path.last().is_some_and(|innermost| op.is_inside(ir, innermost.op))
}

/// Whether `op` runs before the outermost loop of `nest` (0), in it (1), or after it (2).
fn phase(ir: &Ir, nest: &Nest, op: Op) -> u8 {
    for link in &nest.path {
        if !op.is_inside(ir, link.op) {
            let mut later = std::iter::successors(link.op.next(ir), |it| it.next(ir));
            let is_in = |outer: Op| outer == op || op.is_inside(ir, outer);
            let is_earlier =
                std::iter::successors(link.op.previous(ir), |it| it.previous(ir)).any(is_in);
            return if is_earlier { 0 } else { 1 + u8::from(later.any(is_in)) };
        } else if is_loop(ir, link.op) {
            break;
        }
    }
    1
}

/// A guard that both nests have outside their loops holds whenever either makes a trip.
fn share_guards(ir: &Ir, nests: &mut [Nest; 2]) {
    let test = |link: &Link| {
        let is_then = link.op.region(ir, 0).entry(ir) == Some(link.block);
        (!is_loop(ir, link.op)).then(|| (link.op.operand(ir, 0), is_then))
    };
    let tests = nests.each_ref().map(|it| it.path.iter().map_while(test).collect::<Vec<_>>());
    for (end, nest) in nests.iter_mut().enumerate() {
        for (link, test) in nest.path.iter_mut().zip(&tests[end]) {
            link.implied_by = tests[1 - end].contains(test).then_some(0).or(link.implied_by);
        }
    }
}

/// Whether no guard of `nest` can skip an iteration that its partner makes.
fn can_drive(ir: &Ir, nest: &Nest, pairing: &Pairing) -> bool {
    let mut passed = 0;
    nest.path.iter().all(|link| {
        if is_loop(ir, link.op) {
            passed += 1;
            return true;
        }
        let mut end = 0;
        let ends = pairing.groups.iter().map(|size| {
            end += size;
            end
        });
        let group_end = ends.into_iter().find(|&end| end > passed);
        link.implied_by.zip(group_end).is_some_and(|(by, end)| by < end)
    })
}

fn only_fills(ir: &Ir, layout: &DataLayout, root: Op, accesses: &[Op]) -> bool {
    let all = root.descendants(ir).into_iter().filter_map(|op| Access::of(ir, op, layout));
    all.filter(|access| access.stored.is_some()).all(|store| accesses.contains(&store.op))
}

fn uses_results(ir: &Ir, user: Op, op: Op) -> bool {
    let mut uses = op.results(ir).into_iter().flat_map(|result| result.uses(ir));
    uses.any(|site| site.op == user || site.op.is_inside(ir, user))
}

/// The dependences among the ops of one block, in one run of it.
struct Order<'a> {
    ir: &'a Ir,
    dependences: Dependences,
    same: Vec<Direction>,
}

impl Order<'_> {
    fn conflicts(&self, first: Op, second: Op) -> impl Iterator<Item = (&Access, &Access)> {
        let within = move |op| {
            let accesses = self.dependences.accesses();
            accesses.filter(move |it| it.op == op || it.op.is_inside(self.ir, op))
        };
        let pairs = within(first).flat_map(move |a| within(second).map(move |b| (a, b)));
        pairs.filter(|(a, b)| self.dependences.can_conflict(a.op, b.op, &self.same))
    }

    fn binds(&self, first: Op, second: Op) -> bool {
        uses_results(self.ir, second, first) || self.conflicts(first, second).next().is_some()
    }

    /// The ops between two ends: those that can go before both, and those that must follow.
    fn part(&self, layout: &DataLayout, [first, second]: [Op; 2]) -> Result<(Vec<Op>, Vec<Op>)> {
        let ir = self.ir;
        let between = std::iter::successors(first.next(ir), |op| op.next(ir));
        let between: Vec<_> = between.take_while(|&op| op != second).collect();
        let is_known = |op: &Op| {
            matches!(op.def(ir).effect, Effect::Pure | Effect::MayTrap | Effect::Regions)
                || Access::of(ir, *op, layout).is_some_and(|access| access.is_plain)
        };
        let moved = between.iter().chain([&first, &second]);
        let mut moved = moved.flat_map(|&op| op.descendants(ir).into_iter().chain([op]));
        if let Some(op) = moved.find(|op| !is_known(op)) {
            fail!(op.loc(ir), "`{}` must keep its place", op.def(ir).name);
        }
        let (mut early, mut late) = (Vec::new(), Vec::new());
        for &op in &between {
            if !late.iter().chain([&first]).any(|&earlier| self.binds(earlier, op)) {
                early.push(op);
            } else if self.binds(op, second) {
                fail!(op.loc(ir), "this must run after the buffer's writer and before its reader");
            } else {
                late.push(op);
            }
        }
        Ok((early, late))
    }
}
