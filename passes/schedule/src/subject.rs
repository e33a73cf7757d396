//! The loop that a decision is about, and the questions that several kinds ask of it.

use weftc_analysis::{Access, Carried, Dependences, Direction, is_loop};
use weftc_core::{Diagnostic, Effect, Ir, Op, Result, Set};
use weftc_fabric_model::Fabric;
use weftc_llvm::DataLayout;
use weftc_passes::{Candidate, Edit, Offspring, Site};
use weftc_raise::{emit::body, tidy::remove_dead};
use weftc_structured::scf::TripHint;

use crate::{
    choice::{Kind, LoopChoice},
    counter::Counter,
};

/// What is known of one site, for all of its loops.
pub(crate) struct Survey<'a> {
    pub(crate) parent: &'a Candidate,
    pub(crate) site: &'a Site,
    pub(crate) layout: DataLayout,
    pub(crate) dependences: Dependences,
    pub(crate) fabric: Option<&'a Fabric>,
    pub(crate) factors: &'a [u64],
}

pub(crate) struct Subject<'a> {
    pub(crate) survey: &'a Survey<'a>,
    pub(crate) ir: &'a Ir,
    pub(crate) counter: Counter,
    pub(crate) carried: Vec<Carried>,
    /// Those inside the loop, in program order.
    pub(crate) accesses: Vec<&'a Access>,
    /// The plain loads whose cells no op of the loop can write.
    pub(crate) steady_loads: Set<Op>,
    number: u64,
    /// How many of the region's loops are round this one.
    depth: usize,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>, number: u64, counter: Counter) -> Self {
        let (ir, op, region) = (&survey.site.program().ir, *counter.op, *survey.site.region());
        let outer = op.ancestors(ir).take_while(|&outer| outer != region);
        let is_inside = |access: &&Access| access.op.is_inside(ir, op);
        let mut subject = Self {
            survey,
            ir,
            counter,
            carried: Carried::all(ir, counter.op, &survey.layout),
            accesses: survey.dependences.accesses().filter(is_inside).collect(),
            steady_loads: Set::default(),
            number,
            depth: outer.filter(|&outer| is_loop(ir, outer)).count(),
        };
        if subject.check_effects().is_ok() {
            let all = || subject.accesses.iter();
            let is_written = |load| all().any(|other| subject.can_conflict(other.op, load, &[]));
            let loads = all().filter(|access| access.stored.is_none()).map(|access| access.op);
            subject.steady_loads = loads.filter(|&load| !is_written(load)).collect();
        }
        subject
    }

    /// The factors to try. One above a known trip count becomes that count.
    pub(crate) fn factors(&self) -> Set<u32> {
        let hint = TripHint::of(self.ir, *self.counter.op);
        let most = self.counter.constant_trips().or(hint.at_most.map(u64::from));
        let factors = self.survey.factors.iter().map(|&it| it.min(most.unwrap_or(it)) as u32);
        factors.filter(|&factor| factor > 1 && hint.share == 1).collect()
    }

    /// Whether two accesses can conflict in one run of the loop. `directions` starts at the loop.
    pub(crate) fn can_conflict(&self, source: Op, sink: Op, directions: &[Direction]) -> bool {
        let directions = [&vec![Direction::Same; self.depth], directions].concat();
        self.survey.dependences.can_conflict(source, sink, &directions)
    }

    /// Refuses a new order of iterations, if it `breaks` the order of a source and a later sink.
    pub(crate) fn check_order(&self, breaks: impl Fn(Op, Op) -> bool) -> Result<()> {
        self.check_effects()?;
        let all = || self.accesses.iter();
        let mut pairs = all().flat_map(|source| all().map(move |sink| (source, sink)));
        let Some((source, sink)) = pairs.find(|(source, sink)| breaks(source.op, sink.op)) else {
            return Ok(());
        };
        let noun = |access: &Access| if access.stored.is_some() { "store" } else { "load" };
        let message = format!(
            "this {} may touch the cell of an earlier iteration's {}, and would overtake it",
            noun(sink),
            noun(source)
        );
        Err(Diagnostic::error(sink.op.loc(self.ir), message)
            .with_note(source.op.loc(self.ir), format!("the earlier {}", noun(source))))
    }

    /// Refuses a loop with an effect that the dependence analysis does not describe.
    fn check_effects(&self) -> Result<()> {
        let ir = self.ir;
        let is_described = |&op: &Op| {
            matches!(op.def(ir).effect, Effect::Pure | Effect::MayTrap | Effect::Regions)
                || self.accesses.iter().any(|access| access.op == op && access.is_plain)
        };
        match self.counter.op.descendants(ir).into_iter().find(|op| !is_described(op)) {
            None => Ok(()),
            Some(op) => Err(Diagnostic::error(
                op.loc(ir),
                format!("this `{}` has effects that must keep their order", op.def(ir).name),
            )),
        }
    }

    /// An error at the op that computes the next value of a carried one.
    pub(crate) fn carried_error(&self, index: usize, message: &str) -> Diagnostic {
        let next = self.counter.yielded(self.ir)[index];
        Diagnostic::error(next.loc(self.ir).or(self.counter.op.loc(self.ir)), message)
    }

    pub(crate) fn choice(&self, kind: Kind, factor: Option<u32>) -> LoopChoice {
        let (kernel, loc) = (self.survey.site.kernel(), self.counter.op.loc(self.ir));
        LoopChoice { kind, kernel, loc, number: self.number, factor, changes_rounding: false }
    }

    /// Records why no decision of this kind is legal.
    pub(crate) fn refuse(&self, kind: Kind, cause: Diagnostic, out: &mut Offspring) -> Result<()> {
        out.child(self.survey.parent, self.choice(kind, None), || Err(cause))
    }

    /// Publishes what `change` makes of the loop's copy, without the code that it leaves dead.
    pub(crate) fn child(
        &self,
        choice: LoopChoice,
        out: &mut Offspring,
        change: impl FnOnce(&mut Edit, Counter),
    ) -> Result<()> {
        self.survey.site.child(out, choice, |edit| {
            let (op, region) = (edit.op(*self.counter.op), *edit.region);
            let counter = Counter::of(edit.ir(), op).expect("the copy is alike");
            change(edit, counter);
            let block = body(edit.ir(), region, 0);
            remove_dead(edit.ir(), block);
            Ok(())
        })
    }
}
