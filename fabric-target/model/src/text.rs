//! Converts between the model and the `fabric` dialect.

use weftc_core::{Attr, Builder, Ir, Loc, Map, Name, Op, Position, Program, Result, Type, fail};
use weftc_fabric::{Array, Link, Ops, Tile, Unit, VERSION, switch_type};

use crate::{Capability, Fabric, KindId, Timing, UnitKind};

impl Fabric {
    /// The one `fabric.array` of a verified program.
    pub fn from_program(program: &Program) -> Result<Self> {
        let ir = &program.ir;
        let mut arrays = program.body().ops(ir).filter_map(|op| op.cast::<Array>(ir));
        let Some(array) = arrays.next() else {
            fail!(program.module.loc(ir), "this file has no `fabric.array`");
        };
        if let Some(second) = arrays.next() {
            fail!(second.loc(ir), "a Fabric file has only one `fabric.array`");
        }
        let parts = contents(*array, ir);
        let kinds: Vec<_> =
            parts.iter().filter_map(|op| op.cast(ir)).map(|unit| read_kind(unit, ir)).collect();
        let kind_ids: Map<_, _> =
            kinds.iter().map(|kind| kind.name).zip((0..).map(KindId)).collect();
        let mut fabric = Self::start(name_of(*array, ir), number(array.banks(ir)), kinds);

        let mut tiles = Map::default();
        for tile in parts.iter().filter_map(|op| op.cast::<Tile>(ir)) {
            let at = tile
                .at(ir)
                .and_then(|at| items(at).map(number).collect::<Vec<_>>().try_into().ok());
            let units =
                items(tile.units(ir)).filter_map(Attr::as_symbol).map(|name| kind_ids[&name]);
            let id = fabric.add_tile(at, units, items(tile.fifos(ir)).map(number));
            tiles.insert(tile.switch(ir), id);
        }
        for link in parts.iter().filter_map(|op| op.cast::<Link>(ir)) {
            let (from, to) = (tiles[&link.from(ir)], tiles[&link.to(ir)]);
            fabric.add_link(from, to, number(link.words(ir)), number(link.bits(ir)));
        }
        Ok(fabric.seal())
    }

    pub fn to_program(&self) -> Program {
        let mut program = Program::empty(Loc::Unknown);
        let top = Position::End(program.body());
        let mut builder = Builder::new(&mut program.ir, top, Loc::Unknown);
        let array = Array::build().attr("sym_name", Attr::string(&*self.name()));
        let array = array.attr("version", integer(VERSION)).attr("banks", integer(self.banks()));
        let array = builder.insert(array);
        let mut builder = fill(builder.ir, array);
        for kind in self.kinds() {
            write_kind(&mut builder, kind);
        }
        let mut switches = Vec::new();
        for tile in self.tiles() {
            let units = tile.units().map(|unit| Attr::symbol(self.kind_of(unit).name));
            let fifos = tile.fifos().map(|fifo| integer(self.fifo(fifo).depth));
            let op =
                Tile::build().attr("units", Attr::array(units)).attr("fifos", Attr::array(fifos));
            let at = tile.at.map(|at| ("at".into(), Attr::array(at.map(integer))));
            switches.push(builder.value(op.attrs(at).result(switch_type())));
        }
        for link in self.links() {
            let op = Link::build().operands([link.from, link.to].map(|end| switches[end.index()]));
            builder.insert(op.attr("words", integer(link.words)).attr("bits", integer(link.bits)));
        }
        program
    }
}

fn read_kind(unit: Unit, ir: &Ir) -> UnitKind {
    let rows = contents(*unit, ir).into_iter().filter_map(|op| op.cast::<Ops>(ir));
    let capabilities = rows.map(|row| Capability {
        ops: items(row.names(ir)).filter_map(Attr::as_str).map(Name::new).collect(),
        types: items(row.types(ir)).filter_map(|ty| ty.as_type()?.scalar()).collect(),
        timing: Timing { latency: number(row.latency(ir)), interval: number(row.interval(ir)) },
    });
    UnitKind {
        name: name_of(*unit, ir),
        depth: number(unit.depth(ir)),
        queue: unit.queue(ir).map(number),
        capabilities: capabilities.collect(),
    }
}

fn write_kind(builder: &mut Builder, kind: &UnitKind) {
    let unit = Unit::build().attr("sym_name", Attr::string(&*kind.name));
    let queue = kind.queue.map(|queue| ("queue".into(), integer(queue)));
    let unit = builder.insert(unit.attr("depth", integer(kind.depth)).attrs(queue));
    let mut builder = fill(builder.ir, unit);
    for Capability { ops, types, timing } in &kind.capabilities {
        let types = types.iter().copied().map(Type::from);
        let row = Ops::build()
            .attr("names", Attr::array(ops.iter().map(|op| Attr::string(&**op))))
            .attr("types", Attr::array(types.map(Attr::ty)))
            .attr("latency", integer(timing.latency))
            .attr("interval", integer(timing.interval));
        builder.insert(row);
    }
}

/// Gives `op` its block, and inserts there.
fn fill(ir: &mut Ir, op: Op) -> Builder<'_> {
    let block = op.region(ir, 0).add_block(ir, &[]);
    Builder::new(ir, Position::End(block), Loc::Unknown)
}

fn contents(op: Op, ir: &Ir) -> Vec<Op> {
    op.region(ir, 0).entry(ir).map(|block| block.op_list(ir)).unwrap_or_default()
}

fn name_of(op: Op, ir: &Ir) -> Name {
    op.symbol_name(ir).expect("the verifier requires a name")
}

fn items(attr: Attr) -> impl Iterator<Item = Attr> {
    attr.as_array().unwrap_or_default().iter().copied()
}

fn number(attr: Attr) -> u32 {
    attr.as_u64().expect("the verifier bounds every number") as u32
}

fn integer(value: u32) -> Attr {
    Attr::i64(value.into())
}
