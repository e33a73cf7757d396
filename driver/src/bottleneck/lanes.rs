//! How a loop of a graph stands to its loop in the source, which a schedule may have widened or copied.

use weftc_mapper::Pace;

use super::names::Names;

#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    /// The header of the first of its copies.
    pub original: usize,
    /// Itself included.
    pub copies: u64,
    /// The source's iterations that one of its own stands for.
    pub width: u64,
}

impl Lanes {
    pub(super) fn of(names: &Names, loops: &[Pace], header: usize) -> Self {
        let actors = &names.netlist.actors;
        let share = |header: usize| u64::from(actors[header].trips.share);
        if actors[header].loc.source().is_none() {
            return Self { original: header, copies: 1, width: share(header) };
        }
        let nest = |header| [header].into_iter().chain(names.loops_around(header));
        let places = |header| nest(header).map(|it| actors[it].loc);
        let mut copies =
            loops.iter().map(|it| it.header).filter(|&it| places(it).eq(places(header)));
        let original = copies.next().expect("it is one of the loops");
        let copies = 1 + copies.count() as u64;

        // A tiled loop is two with one place, and the inner one takes the outer's group apart again.
        let is_untiled = |&(depth, own): &(usize, usize)| {
            !places(header).take(depth).any(|it| it == actors[own].loc)
        };
        let shares = nest(header).enumerate().filter(is_untiled).map(|(_, own)| share(own));
        let all = shares.fold(1, u64::saturating_mul);
        // Inlining makes copies too, which share no work.
        Self { original, copies, width: if all % copies == 0 { all / copies } else { all } }
    }
}
