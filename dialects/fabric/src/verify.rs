//! The rules that the declarations cannot state.

use std::cmp::Ordering;

use weftc_core::{Attr, Diagnostic, Ir, Loc, Map, Op, OpDef, OpView, Result, Set, Value, fail};

use crate::{
    Array, Link, Ops, RESULT, Tile, Unit, VERSION, is_memory_op,
    limits::{self, Limit},
};

pub(crate) fn version(stated: Option<Attr>, loc: Loc) -> Result<()> {
    let stated = stated.and_then(Attr::as_int).unwrap_or(0);
    let message = format!(
        "this Fabric has version {stated} of the format, and this Weft reads only version {VERSION}"
    );
    match stated.cmp(&VERSION.into()) {
        Ordering::Equal => Ok(()),
        Ordering::Less => Err(Diagnostic::error(loc, message)),
        Ordering::Greater => Err(Diagnostic::error(loc, message).with_help("use a newer Weft")),
    }
}

pub(crate) fn array(op: Op, ir: &Ir) -> Result<()> {
    let array = Array::wrap(op);
    version(Some(array.version(ir)), op.loc(ir))?;
    limits::banks(array.banks(ir).as_int().unwrap_or(0))
        .map_err(|message| Diagnostic::error(op.loc(ir), message))?;

    let parts = contents(op, ir)?;
    let (mut kinds, mut tiles) = (Set::default(), 0);
    // For each switch, the links that leave it and those that enter it.
    let mut degrees = Map::<Value, [usize; 2]>::default();
    for &part in &parts {
        if part.is::<Unit>(ir) {
            kinds.extend(part.symbol_name(ir));
        } else if part.is::<Tile>(ir) {
            tiles += 1;
        } else if part.is::<Link>(ir) {
            for (end, switch) in part.operands(ir).into_iter().take(2).enumerate() {
                let degree = &mut degrees.entry(switch).or_default()[end];
                *degree += 1;
                count(part, ir, "links to or from one tile", *degree, limits::LINKS_PER_TILE)?;
            }
        } else {
            fail!(part.loc(ir), "`{}` cannot be part of a Fabric", part.def(ir).name);
        }
    }
    count(op, ir, "kinds of unit", kinds.len(), limits::UNIT_KINDS)?;
    count(op, ir, "tiles", tiles, limits::TILES)?;
    for tile in parts.into_iter().filter(|part| part.is::<Tile>(ir)) {
        let mut names = items(tile.attr(ir, "units")).iter().filter_map(|unit| unit.as_symbol());
        if let Some(name) = names.find(|name| !kinds.contains(name)) {
            fail!(tile.loc(ir), "no `fabric.unit` is named @{name}");
        }
    }
    Ok(())
}

pub(crate) fn unit(op: Op, ir: &Ir) -> Result<()> {
    let unit = Unit::wrap(op);
    number(op, ir, "the depth", unit.depth(ir), limits::DEPTH)?;
    let mut names = Vec::new();
    for row in contents(op, ir)? {
        if !row.is::<Ops>(ir) {
            fail!(row.loc(ir), "a unit holds only `fabric.ops`, not `{}`", row.def(ir).name);
        }
        names.extend(items(row.attr(ir, "names")).iter().filter_map(|name| name.as_str()));
    }
    count(op, ir, "ops in a unit", names.len(), limits::OPS_PER_UNIT)?;
    match (unit.queue(ir), names.into_iter().any(is_memory_op)) {
        (Some(queue), true) => number(op, ir, "the queue", queue, limits::DEPTH).map(drop),
        (None, true) => fail!(op.loc(ir), "a unit that loads or stores needs a `queue`"),
        (Some(_), false) => fail!(op.loc(ir), "only a unit that loads or stores has a `queue`"),
        (None, false) => Ok(()),
    }
}

pub(crate) fn ops(op: Op, ir: &Ir) -> Result<()> {
    let row = Ops::wrap(op);
    number(op, ir, "the latency", row.latency(ir), limits::CYCLES)?;
    number(op, ir, "the interval", row.interval(ir), limits::CYCLES)?;
    let types = items(Some(row.types(ir)));
    if types.is_empty()
        || !types.iter().all(|ty| ty.as_type().is_some_and(|ty| ty.scalar().is_some()))
    {
        fail!(op.loc(ir), "`types` must list integers of up to 64 bits, f16, f32 or f64");
    }
    for name in items(Some(row.names(ir))) {
        let Some(name) = name.as_str() else {
            fail!(op.loc(ir), "`names` must list strings, such as \"arith.addi\"");
        };
        if is_memory_op(name) {
            number(op, ir, "the latency of memory", row.latency(ir), limits::MEMORY_LATENCY)?;
        } else if name != RESULT {
            let Some(def) = OpDef::lookup(name) else {
                let error = Diagnostic::error(op.loc(ir), format!("no op is named `{name}`"));
                return Err(error.with_suggestion(OpDef::did_you_mean(name)));
            };
            if def.meaning.is_none() && !name.starts_with("dataflow.") {
                fail!(
                    op.loc(ir),
                    "no unit can run `{name}`: it is neither arithmetic nor an actor"
                );
            }
        }
    }
    Ok(())
}

pub(crate) fn tile(op: Op, ir: &Ir) -> Result<()> {
    let tile = Tile::wrap(op);
    let (units, fifos) = (items(Some(tile.units(ir))), items(Some(tile.fifos(ir))));
    count(op, ir, "units in a tile", units.len(), limits::UNITS_PER_TILE)?;
    count(op, ir, "FIFOs in a tile", fifos.len(), limits::FIFOS_PER_TILE)?;
    if units.iter().any(|unit| unit.as_symbol().is_none()) {
        fail!(op.loc(ir), "`units` must list symbols, such as @alu");
    }
    for &depth in fifos {
        number(op, ir, "the depth of a FIFO", depth, limits::DEPTH)?;
    }
    match tile.at(ir).and_then(Attr::as_array) {
        None => Ok(()),
        Some(at @ [_, _]) => at
            .iter()
            .try_for_each(|&at| number(op, ir, "a coordinate", at, limits::COORDINATE).map(drop)),
        Some(_) => fail!(op.loc(ir), "`at` must be a column and a row"),
    }
}

pub(crate) fn link(op: Op, ir: &Ir) -> Result<()> {
    let link = Link::wrap(op);
    let words = number(op, ir, "`words`", link.words(ir), limits::TRACKS_PER_LINK)?;
    let bits = number(op, ir, "`bits`", link.bits(ir), limits::TRACKS_PER_LINK)?;
    if words + bits == 0 {
        fail!(op.loc(ir), "a link needs at least one track");
    }
    if link.from(ir) == link.to(ir) {
        fail!(op.loc(ir), "a link must join two different tiles");
    }
    Ok(())
}

/// The ops in the one block of `op`.
fn contents(op: Op, ir: &Ir) -> Result<Vec<Op>> {
    match op.region(ir, 0).blocks(ir).collect::<Vec<_>>()[..] {
        [] => Ok(Vec::new()),
        [block] if block.arguments(ir).is_empty() => Ok(block.op_list(ir)),
        _ => fail!(op.loc(ir), "`{}` has one block, without arguments", op.def(ir).name),
    }
}

/// The items of an array. A nested op may not be verified yet, so anything else has none.
fn items(attr: Option<Attr>) -> &'static [Attr] {
    attr.and_then(Attr::as_array).unwrap_or_default()
}

fn number(op: Op, ir: &Ir, what: &str, attr: Attr, limit: Limit) -> Result<u32> {
    let Some(value) = attr.as_int() else { fail!(op.loc(ir), "{what} must be an integer") };
    limits::within(what, value, limit).map_err(|message| Diagnostic::error(op.loc(ir), message))
}

fn count(op: Op, ir: &Ir, what: &str, count: usize, limit: Limit) -> Result<()> {
    let checked = limits::within(&format!("the number of {what}"), count as i128, limit);
    checked.map(drop).map_err(|message| Diagnostic::error(op.loc(ir), message))
}
