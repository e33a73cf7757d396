//! Whether two accesses can touch one byte, given how their iterations relate.

use smallvec::SmallVec;

use crate::{
    expand::Residue,
    facts::Facts,
    footprint::Footprint,
    poly::{Poly, Var},
};

/// The sink's iteration number in one loop, less the source's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gap {
    Exactly(i128),
    AtLeast(i128),
    AtMost(i128),
}

/// Two accesses in the same iteration of some outer loops. Deeper variables have a copy for each.
pub(crate) struct Pair<'a> {
    source: &'a Footprint,
    sink: &'a Footprint,
    shared_depth: u32,
    gaps: SmallVec<[(Var, Gap); 2]>,
}

impl<'a> Pair<'a> {
    pub(crate) fn new(source: &'a Footprint, sink: &'a Footprint, shared_loops: usize) -> Self {
        Self { source, sink, shared_depth: shared_loops as u32, gaps: SmallVec::new() }
    }

    /// Relates their iterations of a common loop that is not shared, counted from the outermost.
    pub(crate) fn with_gap(mut self, a_loop: usize, gap: Gap) -> Self {
        self.gaps.push((self.source.loops[a_loop].1, gap));
        self
    }

    pub(crate) fn may_overlap(&self) -> bool {
        let addresses = self.source.address.as_ref().zip(self.sink.address.as_ref());
        let distance = addresses.and_then(|(source, sink)| self.distance(source, sink));
        if distance.as_ref().is_some_and(|distance| self.is_plainly_clear(distance)) {
            return false;
        }
        let facts = self.facts();
        let are_apart = |distance: Poly| {
            self.is_clear(&distance, &facts)
                || self.source.knowledge.wrapped.iter().any(|(&var, residue)| {
                    self.is_clear_if_it_overflows(&distance, (var, residue), &facts).is_some()
                })
                || self.residues(&distance).any(|(x, y)| {
                    self.is_clear_on_both_sides(&distance, x, y, &facts).is_some()
                        || self.indices_differ(&distance, x, y, &facts).is_some()
                })
        };
        !facts.is_contradictory() && !distance.is_some_and(are_apart)
    }

    fn at_sink(&self, var: Var) -> Var {
        Var { is_sink: var.depth > self.shared_depth, ..var }
    }

    fn facts(&self) -> Facts {
        let mut facts = self.source.knowledge.facts.clone();
        facts.merge(&self.sink.knowledge.facts, |var| self.at_sink(var));
        for &(iteration, gap) in &self.gaps {
            let own = Poly::var(iteration);
            let Some(ahead) = self.renamed_distance(&own, &own) else { continue };
            match gap {
                Gap::Exactly(gap) => {
                    facts.assume_at_least(&ahead, gap);
                    facts.assume_at_least(&ahead.negated(), -gap);
                }
                Gap::AtLeast(gap) => facts.assume_at_least(&ahead, gap),
                Gap::AtMost(gap) => facts.assume_at_least(&ahead.negated(), -gap),
            }
        }
        facts
    }

    fn renamed_distance(&self, source: &Poly, sink: &Poly) -> Option<Poly> {
        sink.renamed(|var| self.at_sink(var)).sub(source)
    }

    /// What the sink's polynomial exceeds the source's by.
    fn distance(&self, source: &Poly, sink: &Poly) -> Option<Poly> {
        self.gaps.iter().try_fold(self.renamed_distance(source, sink)?, |poly, &(var, gap)| {
            let Gap::Exactly(gap) = gap else { return Some(poly) };
            poly.substituted(self.at_sink(var), &Poly::var(var).offset(gap)?)
        })
    }

    fn bytes(&self) -> (i128, i128) {
        (self.source.access.bytes.into(), self.sink.access.bytes.into())
    }

    /// Whether `distance` keeps them apart, whatever its variables are.
    fn is_plainly_clear(&self, distance: &Poly) -> bool {
        let (source_bytes, sink_bytes) = self.bytes();
        match distance.as_constant() {
            Some(distance) => distance >= source_bytes || -distance >= sink_bytes,
            None => interleaved(distance, 0, source_bytes, sink_bytes),
        }
    }

    fn is_clear(&self, distance: &Poly, facts: &Facts) -> bool {
        let (source_bytes, sink_bytes) = self.bytes();
        self.is_plainly_clear(distance)
            || facts.proves_at_least(distance, source_bytes)
            || facts.proves_at_most(distance, -sink_bytes)
    }

    /// Tries a sum such as a row's length `w - k + 1` both as it is meant and as it overflows.
    fn is_clear_if_it_overflows(
        &self,
        distance: &Poly,
        (var, residue): Wrapped,
        facts: &Facts,
    ) -> Option<()> {
        let unwrapped = residue.unwrapped.as_ref().filter(|_| distance.mentions(var))?;
        for overflow in [0, 1 << residue.width] {
            let distance = distance.substituted(var, &unwrapped.offset(-overflow)?)?;
            self.is_clear(&distance, facts).then_some(())?;
        }
        Some(())
    }

    /// The pairs of a source's and a sink's variable in `distance` that are known modulo something.
    fn residues(&self, distance: &Poly) -> impl Iterator<Item = (Wrapped<'a>, Wrapped<'a>)> {
        let sources = self.source.knowledge.wrapped.iter().map(|(&var, it)| (var, it));
        let sinks = self.sink.knowledge.wrapped.iter().map(|(&var, it)| (self.at_sink(var), it));
        let is_used = |&(var, _): &Wrapped| distance.mentions(var);
        let pairs = sources
            .filter(is_used)
            .flat_map(move |x| sinks.clone().filter(is_used).map(move |y| (x, y)));
        pairs.filter(|(x, y)| x.0 != y.0)
    }

    /// Where `y` is `x` plus a constant, tries the case in which that sum wraps and the one in which
    /// it does not. This tells the halves of a double buffer apart.
    fn is_clear_on_both_sides(
        &self,
        distance: &Poly,
        (x, of_x): Wrapped,
        (y, of_y): Wrapped,
        facts: &Facts,
    ) -> Option<()> {
        ((of_x.width, of_x.least) == (of_y.width, of_y.least)).then_some(())?;
        let modulus = 1 << of_x.width;
        let gap = self.distance(&of_x.poly, &of_y.poly)?.wrapped(of_x.width).as_constant()?;
        for gap in [gap, gap - gap.signum() * modulus] {
            let distance = distance.substituted(y, &Poly::var(x).offset(gap)?)?;
            self.is_clear(&distance, facts).then_some(())?;
        }
        Some(())
    }

    /// Handles `a[x]` and `a[y]`, where `x` and `y` differ modulo their width.
    fn indices_differ(
        &self,
        distance: &Poly,
        (x, of_x): Wrapped,
        (y, of_y): Wrapped,
        facts: &Facts,
    ) -> Option<()> {
        let (source_bytes, sink_bytes) = self.bytes();
        let stride = distance.split(y).0.as_constant()?;
        let offset = distance.substituted(y, &Poly::var(x))?.as_constant()?;
        if stride.abs() + offset < source_bytes || stride.abs() - offset < sink_bytes {
            return None;
        }
        let width = of_x.width.min(of_y.width);
        let (gap, modulus) = (self.distance(&of_x.poly, &of_y.poly)?.wrapped(width), 1 << width);
        let is_no_multiple = |gap: &Poly| facts.proves_between(gap, 1, modulus - 1);
        (interleaved(&gap, modulus, 1, 1) || is_no_multiple(&gap) || is_no_multiple(&gap.negated()))
            .then_some(())
    }
}

type Wrapped<'a> = (Var, &'a Residue);

/// The GCD test: whether `distance`, plus any multiple of `modulus`, always clears both accesses.
fn interleaved(distance: &Poly, modulus: i128, source_bytes: i128, sink_bytes: i128) -> bool {
    let period = num_integer::gcd(distance.period(), modulus);
    let phase = distance.constant_term().checked_rem_euclid(period);
    phase.is_some_and(|phase| phase >= source_bytes && period - phase >= sink_bytes)
}
