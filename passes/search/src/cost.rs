//! What a candidate costs, when its trip counts are known only at run time.

use weftc_core::{Loc, Map, Name};
use weftc_mapper::{Estimator, Loop, Strides};

/// One guess at the sizes that a kernel will see.
struct Case {
    /// The trips of a loop that is innermost in the source, and of any other.
    inner: u64,
    outer: u64,
    strides: Strides,
    /// Its eighths of the mix. A case with none only stands against a small gain.
    weight: usize,
    name: &'static str,
}

/// No count is a multiple of a factor, so that remainders are paid for.
const CASES: [Case; 8] = {
    const fn case(trips: [u64; 2], strides: Strides, weight: usize, name: &'static str) -> Case {
        Case { inner: trips[0], outer: trips[1], strides, weight, name }
    }
    [
        case([1, 1], Strides::Odd, 0, "all loops run once"),
        case([1, 47], Strides::Odd, 0, "inner loops run once"),
        case([3, 3], Strides::Odd, 1, "all loops are short"),
        case([3, 47], Strides::Odd, 1, "inner loops are short"),
        case([251, 3], Strides::Odd, 1, "outer loops are short"),
        case([19, 19], Strides::Odd, 1, "loops are of middling length"),
        case([63, 31], Strides::Aligned, 2, "rows start in one bank"),
        case([1021, 47], Strides::Odd, 2, "loops are long"),
    ]
};

/// The tasks that weigh as much as all of a kernel's cycles, so that the smaller of two near equals wins.
const THRIFT: u64 = 2048;
/// A searched kernel must save one part in this many, as a smaller gain may be the model's error.
const LEAST_GAIN: u64 = 25;
/// It may lose this many cycles of a launch in any one case, and one part in [`LEAST_GAIN`].
const START_UP: u64 = 24;
/// But only if it saves one part in this many. A smaller gain may be in a loop that hardly runs.
const LARGE_GAIN: u64 = 5;

/// The loops of an unsearched candidate, by their place. Schedules move and copy loops, so this is
/// how all candidates get the same work to do.
#[derive(Default)]
pub(crate) struct SourceLoops(Map<Loc, Option<Loop>>);

impl SourceLoops {
    pub(crate) fn extend(&mut self, loops: impl Iterator<Item = Loop>) {
        for own in loops {
            let known = self.0.entry(own.loc).or_insert(Some(own));
            known.take_if(|it| (it.is_innermost, it.trips) != (own.is_innermost, own.trips));
        }
    }

    pub(crate) fn cycles(&self, estimator: &Estimator) -> Cycles {
        let trips = |own: Loop, case: &Case| {
            let source = self.0.get(&own.loc).copied().flatten();
            let is_outer = source.is_some_and(|source| !source.is_innermost);
            let assumed = if is_outer { case.outer } else { case.inner };
            own.trips.unwrap_or(own.hint.trips(source.and_then(|it| it.trips).unwrap_or(assumed)))
        };
        let cases = CASES
            .iter()
            .map(|case| (estimator.loops().map(|own| trips(own, case)).collect(), case.strides));
        Cycles(estimator.cycles(cases).try_into().expect("there is one for each case"))
    }
}

/// For each case.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cycles([u64; CASES.len()]);

impl Cycles {
    /// The weighted geometric mean.
    fn mix(&self) -> u64 {
        let each = self.0.iter().zip(&CASES);
        let mut values: Vec<_> = each.flat_map(|(&it, case)| vec![it; case.weight]).collect();
        while values.len() > 1 {
            let mean = |pair: &[u64]| (u128::from(pair[0]) * u128::from(pair[1])).isqrt() as u64;
            values = values.chunks(2).map(mean).collect();
        }
        values[0]
    }
}

/// The cycles and tasks of each kernel. Fallbacks have no part in it.
#[derive(Clone, Default)]
pub(crate) struct Cost(Map<Name, (Cycles, u64)>);

impl Cost {
    pub(crate) fn add(&mut self, kernel: Name, cycles: Cycles, tasks: usize) {
        let (sums, all_tasks) = self.0.entry(kernel).or_default();
        sums.0.iter_mut().zip(cycles.0).for_each(|(sum, more)| *sum = sum.saturating_add(more));
        *all_tasks += tasks as u64;
    }

    pub(crate) fn kernels(&self) -> impl Iterator<Item = Name> {
        self.0.keys().copied()
    }

    pub(crate) fn of_kernel(&self, kernel: Name) -> Self {
        Self(self.0.get(&kernel).map(|&cost| (kernel, cost)).into_iter().collect())
    }

    pub(crate) fn cycles(&self) -> u64 {
        self.0.values().map(|(cycles, _)| cycles.mix()).fold(0, u64::saturating_add)
    }

    pub(crate) fn tasks(&self) -> u64 {
        self.0.values().map(|&(_, tasks)| tasks).sum()
    }

    /// Lower is better.
    pub(crate) fn score(&self) -> u128 {
        let each = self.0.values();
        each.map(|(cycles, tasks)| u128::from(cycles.mix()) * u128::from(THRIFT + tasks)).sum()
    }

    /// Why the kernels for which `is_searched` holds are better left as `unsearched` has them, if so.
    pub(crate) fn objection(
        &self,
        unsearched: &Self,
        is_searched: impl Fn(Name) -> bool,
    ) -> Option<String> {
        self.kernels().filter(|&kernel| is_searched(kernel)).find_map(|kernel| {
            let (own, plain) = (self.0[&kernel].0.mix(), unsearched.0.get(&kernel)?.0.mix());
            let cost = self.of_kernel(kernel);
            let no_gain = || format!("{own} cycles, no clear gain on {plain} unsearched");
            let any_loss = || cost.first_loss(unsearched, |_, own, plain| own > plain);
            (cost.loss(unsearched))
                .or_else(|| (own + plain / LEAST_GAIN >= plain).then(no_gain))
                .or_else(|| (own + plain / LARGE_GAIN > plain).then(any_loss)?)
        })
    }

    /// Whether some kernel is clearly faster than in `other`, in some case.
    pub(crate) fn ever_gains_on(&self, other: &Self) -> bool {
        let pairs = self.0.iter().filter_map(|(kernel, own)| Some((own.0, other.0.get(kernel)?.0)));
        let mut cases = pairs.flat_map(|(own, other)| own.0.into_iter().zip(other.0));
        cases.any(|(own, other)| own + other / LEAST_GAIN + START_UP < other)
    }

    /// A case in which a kernel is clearly slower than `unsearched` has it.
    pub(crate) fn loss(&self, unsearched: &Self) -> Option<String> {
        self.first_loss(unsearched, |case, own, plain| {
            case.weight > 0 && own > plain + plain / LEAST_GAIN + START_UP
        })
    }

    fn first_loss(
        &self,
        unsearched: &Self,
        loses: impl Fn(&Case, u64, u64) -> bool,
    ) -> Option<String> {
        self.0.iter().find_map(|(kernel, (own, _))| {
            let mut cases = CASES.iter().zip(own.0).zip(unsearched.0.get(kernel)?.0.0);
            let ((case, own), plain) =
                cases.find(|&((case, own), plain)| loses(case, own, plain))?;
            Some(format!("{own} cycles against {plain} unsearched, if {}", case.name))
        })
    }
}
