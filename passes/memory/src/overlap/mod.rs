//! The decision `overlap-test`: a test at launch that a region's inputs reach different memory.

mod emit;
mod expand;
mod flow;
mod form;
mod in_place;
mod limits;
mod preload;
mod term;

use weftc_analysis::{Access, Dependences, root_inputs};
use weftc_core::{Attr, Builder, Diagnostic, Ir, Map, Op, Position, Result, Set, Value, ValueMap};
use weftc_llvm::DataLayout;
use weftc_passes::{Edit, Offspring};
use weftc_raise::emit::Emit;
use weftc_structured::{SpatialRegion, scf};

pub(crate) use self::form::Bounds;
use self::{
    form::{AtMost, Form},
    limits::Limits,
    preload::Preloads,
    term::Term,
};
use crate::survey::Survey;

/// On fewer bytes than this, a call in place is no faster without order, and a wider graph takes
/// longer to fill.
const SHORTEST_IN_PLACE: i128 = 16;

/// Accesses whose bytes are tested as one range.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Group {
    /// The input that their addresses come from; `None` if they may come from elsewhere.
    input: Option<usize>,
    writes: bool,
}

/// The accesses that may meet through different inputs.
#[derive(Default)]
struct Hazards {
    groups: Map<Group, Set<Op>>,
    /// Indices of groups.
    pairs: Set<[usize; 2]>,
}

impl Hazards {
    fn of(ir: &Ir, region: SpatialRegion, dependences: &Dependences) -> Self {
        // An access whose pointer is chosen among inputs is in a group for each.
        let groups = |access| {
            let &Access { pointer, stored, .. } = access;
            let inputs = root_inputs(ir, region, pointer);
            let inputs = inputs.map_or(vec![None], |all| all.into_iter().map(Some).collect());
            inputs.into_iter().map(move |input| (access, Group { input, writes: stored.is_some() }))
        };
        let accesses: Vec<_> = dependences.accesses().flat_map(groups).collect();
        let inputs = region.body_block(ir).arguments(ir);
        let need_a_test = |(x, y): (usize, usize)| {
            x != y && dependences.may_share_an_object(ir, [inputs[x], inputs[y]])
        };
        let mut hazards = Self::default();
        for (index, first) in accesses.iter().enumerate() {
            for second in &accesses[index..] {
                let ((a, x), (b, y)) = (first, second);
                if (x.writes || y.writes)
                    && dependences.may_alias(a.op, b.op)
                    && x.input.zip(y.input).is_none_or(need_a_test)
                {
                    let mut pair = [first, second].map(|(access, group)| {
                        let entry = hazards.groups.entry(*group);
                        let index = entry.index();
                        entry.or_default().insert(access.op);
                        index
                    });
                    pair.sort_unstable();
                    hazards.pairs.insert(pair);
                }
            }
        }
        hazards
    }

    fn inputs(&self, pair: [usize; 2]) -> impl Iterator<Item = usize> {
        pair.into_iter().filter_map(|group| self.groups.get_index(group)?.0.input)
    }

    /// The inputs whose pairs can all be tested.
    fn testable(&self, can_test: impl Fn([usize; 2]) -> bool) -> Vec<usize> {
        let untested = self.pairs.iter().filter(|&&pair| !can_test(pair));
        let barred: Set<_> = untested.flat_map(|&pair| self.inputs(pair)).collect();
        let mut inputs: Vec<_> = self.groups.keys().filter_map(|group| group.input).collect();
        inputs.retain(|input| !barred.contains(input));
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }
}

pub(crate) fn decide(survey: &Survey, out: &mut Offspring) -> Result<()> {
    let (ir, region) = (survey.ir(), survey.site.region());
    if region.disjoint(ir).is_some() {
        return Ok(());
    }
    let (hazards, preloads) = (Hazards::of(ir, region, &survey.dependences), Preloads::of(survey));
    let inputs: Set<_> = hazards.groups.keys().filter_map(|group| group.input).collect();
    let may_meet = !hazards.pairs.is_empty() && inputs.len() + preloads.pointers(ir) > 1;
    let limits = || Limits::of(&mut Bounds::new(ir, &survey.layout, region), &survey.dependences);
    if !may_meet && limits().is_empty() {
        return Ok(());
    }
    let choice = survey.choice("overlap-test", region.loc(ir));
    if let Some(op) = survey.unseen_effect(*region) {
        let message =
            format!("no overlap test covers the memory that `{}` touches", op.def(ir).name);
        return survey.refuse(out, choice, Diagnostic::error(op.loc(ir), message));
    }
    survey.site.child(out, choice, |edit| {
        if !preloads.is_empty() {
            preloads.apply(edit);
        }
        add_test(edit, &survey.layout)
    })
}

fn add_test(edit: &mut Edit, layout: &DataLayout) -> Result<()> {
    let (ir, region) = (&edit.draft.program.ir, edit.region);
    let dependences = Dependences::of(ir, *region, layout);
    let hazards = Hazards::of(ir, region, &dependences);
    let mut bounds = Bounds::new(ir, layout, region);
    let limits = Limits::of(&mut bounds, &dependences);
    let (mut extents, mut unbounded) = (Vec::new(), None);
    for (group, accesses) in &hazards.groups {
        let mut ends = Vec::new();
        for &op in accesses {
            let access = Access::of(ir, op, layout).zip(group.input);
            let extent =
                access.map(|(access, input)| bounds.extent(&access, input)).unwrap_or_default();
            unbounded = unbounded.or(extent.contains(&None).then_some(op));
            ends.push(extent);
        }
        extents.push(bounds.hull(&ends));
    }

    // The ways in which a pair can be seen to be apart: an end that is not above a start.
    let gaps = |[a, b]: [usize; 2]| -> Vec<(&Form, &Form)> {
        let gap =
            |(low, high): (usize, usize)| extents[low][1].as_ref().zip(extents[high][0].as_ref());
        [(a, b), (b, a)].into_iter().filter_map(gap).collect()
    };
    // A test of one side fails for half of all placements, so it must not spoil a full one.
    let mut listed = hazards.testable(|pair| gaps(pair).len() == 2);
    if listed.is_empty() {
        listed = hazards.testable(|pair| !gaps(pair).is_empty());
    }
    if listed.is_empty() && limits.is_empty() {
        let loc = unbounded.map_or(region.loc(ir), |op| op.loc(ir));
        return Err(Diagnostic::error(loc, "the range of this access is not known at launch")
            .with_help("declare the pointers `restrict` if their arrays never overlap"));
    }
    let mut clauses: Set<_> = limits.tests().map(|test| vec![test]).collect();
    for &pair in &hazards.pairs {
        if hazards.inputs(pair).any(|input| listed.contains(&input)) {
            let gaps = gaps(pair);
            let needs = gaps.iter().flat_map(|(end, start)| end.needs.iter().chain(&start.needs));
            clauses.extend(needs.map(|need| vec![need.clone()]));
            let ways = gaps.iter().map(|(end, start)| AtMost(end.base.clone(), start.base.clone()));
            let mut ways: Vec<_> = ways.collect();
            ways.sort();
            let [a, b] = pair.map(|group| &hazards.groups[group]);
            let shift = [(a, b), (b, a)].into_iter().find_map(|(loads, stores)| {
                in_place::displacement(&mut bounds, &dependences, loads, stores)
            });
            let Some(shift) = shift else {
                clauses.insert(ways);
                continue;
            };
            clauses.extend(shift.needs.iter().map(|need| vec![need.clone()]));
            let is_long = match &extents[pair[0]] {
                [Some(start), Some(end)] => Some(AtMost(
                    Term::number(SHORTEST_IN_PLACE).plus(&start.base, 1),
                    end.base.clone(),
                )),
                _ => None,
            };
            let sides =
                [AtMost(shift.base.clone(), Term::default()), AtMost(Term::default(), shift.base)];
            for condition in sides.into_iter().chain(is_long) {
                clauses.insert([&ways[..], &[condition]].concat());
            }
        }
    }
    let atoms = bounds.atoms;
    let is_apart = emit::emit(Builder::before(edit.ir(), *region), region, &atoms, &clauses);
    branch(edit.ir(), region, is_apart, &listed);
    limits.impose(edit.ir(), &atoms);
    Ok(())
}

/// Runs the region with `listed` as its disjoint inputs where `is_apart`, and else a plain copy.
fn branch(ir: &mut Ir, region: SpatialRegion, is_apart: Value, listed: &[usize]) {
    let results = region.results(ir);
    let types: Vec<_> = results.iter().map(|result| result.ty(ir)).collect();
    let b = &mut Builder::before(ir, *region);
    let selection = b.insert(scf::If::build().operands([is_apart]).results(types));
    for (old, new) in results.into_iter().zip(selection.results(b.ir)) {
        old.replace_uses_with(b.ir, new);
    }
    let fallback = b.clone_op(*region, &mut ValueMap::default());
    fallback.set_attr(b.ir, "fallback", Attr::unit());
    region.set_attr(
        b.ir,
        "disjoint",
        Attr::int_array(64, listed.iter().map(|&input| input as i64)),
    );
    for (arm, op) in [*region, fallback].into_iter().enumerate() {
        b.position = Position::End(selection.region(b.ir, arm).add_block(b.ir, &[]));
        b.place(op);
        b.yields(op.results(b.ir));
    }
}
