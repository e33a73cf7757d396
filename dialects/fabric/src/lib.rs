//! The dialect that describes a Fabric. `docs/fabric.md` has the format.
//!
//! The verifiers check that:
//! - the format version is known, and every number lies within [`limits`];
//! - an array holds only units, tiles and links, and a unit only `fabric.ops`;
//! - every op that a unit lists is one that a unit can run, on scalar types;
//! - a unit has a `queue` exactly if it loads or stores, and then takes at least two cycles;
//! - a tile names only declared units, and a link joins two different tiles.

pub mod limits;
mod verify;

use weftc_core::{
    Effect, Result, Type, TypeDef, TypeKind,
    declare::{
        Syntax, TypeConstraint,
        constraints::{ARRAY_ATTR, I64_ATTR, SYMBOL_NAME_ATTR},
    },
    inventory, op,
    text::{OpParser, OpState},
};

/// The version of the format that this dialect reads and writes.
pub const VERSION: u32 = 1;

/// What a unit lists if it can hand a result of a launch to the host.
pub const RESULT: &str = "fabric.result";

/// Whether a unit that lists this op is a memory port.
pub fn is_memory_op(name: &str) -> bool {
    matches!(name, "dataflow.load" | "dataflow.store")
}

static SWITCH_TYPE: TypeDef = TypeDef::named("fabric.switch");
inventory::submit!(&SWITCH_TYPE);

/// `!fabric.switch`, the type of a tile.
pub fn switch_type() -> Type {
    Type::new(TypeKind::Dialect { def: &SWITCH_TYPE, params: Vec::new() })
}

const SWITCH: TypeConstraint =
    TypeConstraint::new("a tile's switch", |ty| ty == switch_type()).only(switch_type);

const ARRAY_FORMAT: &str =
    "$sym_name `version` $version `banks` $banks attr-dict-with-keyword $body";

/// What follows the version may have a syntax that only a later release knows.
fn parse_array<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    let (head, rest) = ARRAY_FORMAT.split_at(ARRAY_FORMAT.find("`banks`").expect("it is there"));
    p.format(op, head)?;
    verify::version(op.get("version"), op.loc())?;
    p.format(op, rest)
}

op! {
    /// One Fabric: its kinds of unit, its tiles and their links, over `banks` memory banks.
    pub Array = "fabric.array" {
        attrs {
            name = "sym_name": One(SYMBOL_NAME_ATTR),
            version = "version": One(I64_ATTR),
            banks = "banks": One(I64_ATTR),
        }
        regions { body }
        traits: ISOLATED | GRAPH_REGIONS | NO_TERMINATOR | SYMBOL | SYMBOL_TABLE,
        syntax: Syntax::Custom { parse: parse_array, print: |p, op| _ = p.format(op, ARRAY_FORMAT) },
        verify: verify::array,
    }

    /// A kind of unit. Each input has a FIFO of `depth` words, and a memory port keeps up to `queue`
    /// accesses under way.
    pub Unit = "fabric.unit" {
        attrs {
            name = "sym_name": One(SYMBOL_NAME_ATTR),
            depth = "depth": One(I64_ATTR),
            queue = "queue": Optional(I64_ATTR),
        }
        regions { body }
        traits: ISOLATED | GRAPH_REGIONS | NO_TERMINATOR | SYMBOL,
        syntax: Syntax::Format("$sym_name `depth` $depth (`queue` $queue^)? attr-dict-with-keyword $body"),
        verify: verify::unit,
        parents: &["fabric.array"],
    }

    /// Ops that a unit runs on `types`, with their timing. An integer type covers the narrower ones.
    pub Ops = "fabric.ops" {
        attrs {
            names = "names": One(ARRAY_ATTR),
            types = "types": One(ARRAY_ATTR),
            latency = "latency": One(I64_ATTR),
            interval = "interval": One(I64_ATTR),
        }
        syntax: Syntax::Format("`latency` $latency `interval` $interval `types` $types `names` $names attr-dict"),
        verify: verify::ops,
        parents: &["fabric.unit"],
    }

    /// A switch with the units and FIFOs around it. `at` is only a place to draw it.
    pub Tile = "fabric.tile" {
        results { switch: One(SWITCH) }
        attrs {
            units = "units": One(ARRAY_ATTR),
            fifos = "fifos": One(ARRAY_ATTR),
            at = "at": Optional(ARRAY_ATTR),
        }
        effect: Effect::Allocate,
        syntax: Syntax::Format("`units` $units `fifos` $fifos (`at` $at^)? attr-dict"),
        verify: verify::tile,
        parents: &["fabric.array"],
    }

    /// Tracks from one switch to another: `words` of 64 bits, and `bits` of one.
    pub Link = "fabric.link" {
        operands { from: One(SWITCH), to: One(SWITCH) }
        attrs { words = "words": One(I64_ATTR), bits = "bits": One(I64_ATTR) }
        syntax: Syntax::Format("$from `to` $to `words` $words `bits` $bits attr-dict"),
        verify: verify::link,
        parents: &["fabric.array"],
    }
}
