//! Checks a mapping against its netlist and Fabric alone, so that the mapper's search may change freely.
//!
//! A mapping is right if:
//! - each task has a unit of its own that can run it;
//! - each hop joins a source and a sink of one switch, and no sink is fed twice;
//! - each route is a tree from one output of a task, with no branch that ends short of an input;
//! - each routed operand is fed by its own producer, and no other input is fed;
//! - no token crosses more than [`MAX_SWITCHES`] switches in a cycle;
//! - only tokens that are all 0 or 1 travel as single bits.
//!
//! Trees have no cycle and every input is a register, so no configured path is a combinational loop.

use weftc_core::{Diagnostic, Map, Result, Set};
use weftc_dataflow::{ActorId, Netlist, Output};
use weftc_fabric_model::{
    Fabric, MAX_SWITCHES, Mapping, Route, Sink, Source, TileId, UnitId, one_bit_outputs, tasks,
};

/// A failure is a fault of Weft, so it is an internal error.
pub fn check(fabric: &Fabric, netlist: &Netlist, mapping: &Mapping) -> Result<()> {
    let wrong = |loc, why: &str| Diagnostic::internal(loc, format!("the mapping is wrong: {why}"));
    let tasks = tasks(netlist);
    if mapping.units.len() != tasks.len() {
        return Err(wrong(netlist.loc, "it does not place each task once"));
    }
    let mut occupants = Map::<UnitId, usize>::default();
    for (index, (task, &unit)) in tasks.iter().zip(&mapping.units).enumerate() {
        let kind = fabric.units().get(unit.index()).map(|unit| fabric.kind(unit.kind));
        if kind.and_then(|kind| kind.serve(&task.function)).is_none() {
            return Err(wrong(task.loc, &format!("unit {} cannot run its task", unit.0)));
        }
        if occupants.insert(unit, index).is_some() {
            return Err(wrong(task.loc, &format!("unit {} has two tasks", unit.0)));
        }
    }

    let narrow = one_bit_outputs(netlist);
    let mut feeds = Map::<Sink, Output>::default();
    let mut routed = Set::default();
    for route in &mapping.routes {
        let origin = route.hops.first().and_then(|hop| {
            let Source::Output(unit, port) = hop.from else { return None };
            let task = *occupants.get(&unit)?;
            let exists = usize::from(port) < tasks[task].function.output_count();
            exists.then_some(Output { actor: ActorId(task as u32), port })
        });
        let origin = origin.ok_or_else(|| wrong(netlist.loc, "a route starts at no task"))?;
        let loc = tasks[origin.actor.index()].loc;
        if !routed.insert(origin) {
            return Err(wrong(loc, "an output has two routes"));
        }
        if route.one_bit && !narrow[origin.actor.index()][usize::from(origin.port)] {
            return Err(wrong(loc, "wide tokens travel as single bits"));
        }
        check_tree(fabric, route).map_err(|why| wrong(loc, why))?;
        if route.hops.iter().any(|hop| feeds.insert(hop.to, origin).is_some()) {
            return Err(wrong(loc, "a sink is fed twice"));
        }
    }

    for (task, &unit) in tasks.iter().zip(&mapping.units) {
        for (port, operand) in (0..).zip(&task.operands) {
            if feeds.swap_remove(&Sink::Input(unit, port)) != operand.producer() {
                return Err(wrong(task.loc, &format!("operand {port} is not fed by its producer")));
            }
        }
    }
    if feeds.keys().any(|sink| matches!(sink, Sink::Input(..))) {
        return Err(wrong(netlist.loc, "an unused input is fed"));
    }
    Ok(())
}

/// Where a route's tokens enter a switch.
struct Reached {
    tile: TileId,
    /// The switches crossed in this cycle, with this one.
    crossed: u32,
    continues: bool,
}

fn check_tree(fabric: &Fabric, route: &Route) -> Result<(), &'static str> {
    const MISSING: &str = "a hop uses what the Fabric does not have";
    let mut reached = Map::<Source, Reached>::default();
    if let root @ Source::Output(unit, _) = route.hops[0].from {
        reached
            .insert(root, Reached { tile: fabric.unit(unit).tile, crossed: 1, continues: false });
    }
    for hop in &route.hops {
        let from = reached.get_mut(&hop.from).ok_or("a hop starts where its route has not been")?;
        from.continues = true;
        let (near, far, crossed) = match hop.to {
            Sink::Input(unit, _) => {
                let tile = fabric.units().get(unit.index()).ok_or(MISSING)?.tile;
                (tile, tile, 1)
            }
            Sink::Fifo(fifo) => {
                let tile = fabric.fifos().get(fifo.index()).ok_or(MISSING)?.tile;
                (tile, tile, 1)
            }
            Sink::Track(track) => {
                let track = fabric.tracks().get(track.index()).ok_or(MISSING)?;
                if track.one_bit && !route.one_bit {
                    return Err("words travel on a one-bit track");
                }
                let link = fabric.link(track.link);
                (link.from, link.to, if hop.registered { 1 } else { from.crossed + 1 })
            }
        };
        if near != from.tile {
            return Err("a hop joins two different switches");
        }
        if crossed > MAX_SWITCHES {
            return Err("a token crosses too many switches in one cycle");
        }
        if hop.registered && !matches!(hop.to, Sink::Track(_)) {
            return Err("only a track has a register to choose");
        }
        reached.extend(
            hop.to.far_end().map(|end| (end, Reached { tile: far, crossed, continues: false })),
        );
    }
    if reached.values().all(|point| point.continues) {
        Ok(())
    } else {
        Err("a branch ends at no input")
    }
}
