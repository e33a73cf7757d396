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
/// It may lose this many cycles of a launch in any one case, and one part in [`MOST_LOSS`].
const START_UP: u64 = 24;
const MOST_LOSS: u64 = 50;
/// But only if it saves one part in this many where loops are long, which is the last case. A
/// smaller gain may be in a loop that hardly runs.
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

    pub(crate) fn figures(&self, estimator: &Estimator, tasks: usize) -> Figures {
        let trips = |own: Loop, case: &Case| {
            let source = self.0.get(&own.loc).copied().flatten();
            let is_outer = source.is_some_and(|source| !source.is_innermost);
            let assumed = if is_outer { case.outer } else { case.inner };
            own.trips.unwrap_or(own.hint.trips(source.and_then(|it| it.trips).unwrap_or(assumed)))
        };
        let cases = CASES
            .iter()
            .map(|case| (estimator.loops().map(|own| trips(own, case)).collect(), case.strides));
        let launches = estimator.launches(cases);
        Figures {
            cycles: std::array::from_fn(|case| launches[case].cycles),
            in_loops: std::array::from_fn(|case| launches[case].in_loops),
            tasks: tasks as u64,
        }
    }
}

/// What one graph or kernel costs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Figures {
    cycles: [u64; CASES.len()],
    /// See [`weftc_mapper::Launch::in_loops`].
    in_loops: [u64; CASES.len()],
    tasks: u64,
}

impl Figures {
    /// The weighted geometric mean of the cycles.
    fn mix(&self) -> u64 {
        let each = self.cycles.iter().zip(&CASES);
        let mut values: Vec<_> = each.flat_map(|(&it, case)| vec![it; case.weight]).collect();
        while values.len() > 1 {
            let mean = |pair: &[u64]| (u128::from(pair[0]) * u128::from(pair[1])).isqrt() as u64;
            values = values.chunks(2).map(mean).collect();
        }
        values[0]
    }

    /// The first case in which it `loses` to the unsearched kernel, in words.
    fn first_loss(&self, plain: &Self, loses: impl Fn(&Case, u64, u64) -> bool) -> Option<String> {
        let mut cases = CASES.iter().zip(self.cycles).zip(plain.cycles);
        let ((case, own), plain) = cases.find(|&((case, own), plain)| loses(case, own, plain))?;
        Some(format!("{own} cycles against {plain} unsearched, if {}", case.name))
    }

    fn clear_loss(&self, plain: &Self) -> Option<String> {
        self.first_loss(plain, |case, own, plain| {
            case.weight > 0 && own > plain + plain / MOST_LOSS + START_UP
        })
    }

    fn objection(&self, plain: &Self) -> Option<String> {
        let (own_mix, plain_mix) = (self.mix(), plain.mix());
        let no_gain = || format!("{own_mix} cycles, no clear gain on {plain_mix} unsearched");
        let ([.., own_long], [.., plain_long]) = (self.cycles, plain.cycles);
        let any_loss = || self.first_loss(plain, |_, own, plain| own > plain);
        (self.clear_loss(plain))
            .or_else(|| (own_mix + plain_mix / LEAST_GAIN >= plain_mix).then(no_gain))
            .or_else(|| (own_long + plain_long / LARGE_GAIN > plain_long).then(any_loss)?)
    }
}

/// The figures of each kernel. Fallbacks have no part in them.
#[derive(Clone, Default)]
pub(crate) struct Cost(Map<Name, Figures>);

impl Cost {
    pub(crate) fn add(&mut self, kernel: Name, graph: Figures) {
        let sums = self.0.entry(kernel).or_default();
        let pairs = sums.cycles.iter_mut().zip(graph.cycles);
        for (sum, more) in pairs.chain(sums.in_loops.iter_mut().zip(graph.in_loops)) {
            *sum = sum.saturating_add(more);
        }
        sums.tasks += graph.tasks;
    }

    pub(crate) fn kernels(&self) -> impl Iterator<Item = Name> {
        self.0.keys().copied()
    }

    pub(crate) fn of_kernel(&self, kernel: Name) -> Self {
        Self(self.0.get(&kernel).map(|&cost| (kernel, cost)).into_iter().collect())
    }

    /// What to steer a search by. Of two loops that run at once, speeding up the first saves no
    /// cycles until the second follows, so the time in each loop counts a little too.
    pub(crate) fn outlook(mut self) -> Self {
        for own in self.0.values_mut() {
            own.cycles = std::array::from_fn(|case| own.cycles[case] + own.in_loops[case] / 2);
        }
        self
    }

    pub(crate) fn cycles(&self) -> u64 {
        self.0.values().map(Figures::mix).fold(0, u64::saturating_add)
    }

    pub(crate) fn tasks(&self) -> u64 {
        self.0.values().map(|own| own.tasks).sum()
    }

    /// Lower is better.
    pub(crate) fn score(&self) -> u128 {
        self.0.values().map(|own| u128::from(own.mix()) * u128::from(THRIFT + own.tasks)).sum()
    }

    /// Why the kernels for which `is_searched` holds are better left as `unsearched` has them, if so.
    pub(crate) fn objection(
        &self,
        unsearched: &Self,
        is_searched: impl Fn(Name) -> bool,
    ) -> Option<String> {
        let mut searched = self.beside(unsearched).filter(|&(kernel, ..)| is_searched(kernel));
        searched.find_map(|(_, own, plain)| own.objection(plain))
    }

    /// Whether some kernel is clearly faster than in `other`, in some case.
    pub(crate) fn ever_gains_on(&self, other: &Self) -> bool {
        let mut cases =
            self.beside(other).flat_map(|(_, own, other)| own.cycles.into_iter().zip(other.cycles));
        cases.any(|(own, other)| own + other / LEAST_GAIN < other)
    }

    /// Whether some kernel is clearly slower than in `other`, in some case.
    pub(crate) fn ever_loses_to(&self, other: &Self) -> bool {
        self.beside(other).any(|(_, own, other)| own.clear_loss(other).is_some())
    }

    /// The kernels that both have.
    fn beside<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (Name, &'a Figures, &'a Figures)> {
        self.0.iter().filter_map(|(&kernel, own)| Some((kernel, own, other.0.get(&kernel)?)))
    }
}
