//! Turns `@compute` into a plan, with every call inlined.
//!
//! Some things are learned too late: how large an open array gets, and what loops do with their
//! aggregates. So a translation starts from hopeful [`Assumptions`], and is made again if they fail.

mod aggregate;
mod aliases;
mod branch;
mod call;
mod check;
mod clones;
mod constant;
mod felt;
mod integer;
mod lengths;
mod loops;
mod place;
mod types;

use std::rc::Rc;

use weftc_core::{Block, Diagnostic, Ir, Loc, Map, Name, Op, Result, Set, Value, fail};
use weftc_llzk::{Fields, Symbols};

use crate::{
    failure::Failure,
    plan::{Draft, Plan, Storage, Word},
    shape::Shape,
};
use aliases::Aliases;
use check::Status;
use clones::Clones;
use place::Object;

/// The most ops that inlining and unrolling may visit, and the most steps and buffers that they make.
const MAX_WORK: usize = 2_000_000;

pub(crate) struct Translated {
    pub plan: Plan,
    pub inputs: Vec<Rc<Shape>>,
    pub output: Rc<Shape>,
    pub failures: Vec<Failure>,
}

pub(crate) fn translate(ir: &Ir, module: Op, unnamed_field: Option<Name>) -> Result<Translated> {
    let mut fields = Fields::new(ir, module)?;
    if let Some(name) = unnamed_field {
        fields.assume(&name)?;
    }
    let symbols = &Symbols::new(ir, module);
    let clones = &Clones::of(ir, module);
    let mut assumed = Assumptions::default();
    loop {
        let mut d = Draft::new(module.loc(ir));
        let translator = Translator {
            status: Status::new(&mut d),
            learned: assumed.clone(),
            assumed: &assumed,
            ir,
            symbols,
            fields: &fields,
            unnamed_field,
            clones,
            d,
            values: Map::default(),
            shapes: Map::default(),
            globals: Map::default(),
            sums: Map::default(),
            calls: Vec::new(),
            aliases: Aliases::default(),
            work: 0,
        };
        match translator.run(module) {
            (translated, learned) if learned == assumed => return translated,
            (_, learned) => assumed = learned,
        }
    }
}

#[derive(Clone, Default, PartialEq)]
struct Assumptions {
    /// The room in each array whose type does not give its size.
    open_size: u64,
    /// Each loop and position at which an iteration hands on another aggregate than it got.
    replaced: Set<(Op, usize)>,
    /// The loops whose aggregates have aliases that would notice a copy.
    unrolled: Set<Op>,
}

/// What stands for an SSA value of the circuit.
#[derive(Clone, PartialEq)]
enum Item {
    Scalar(Word),
    /// The one of these objects whose flag holds.
    Aggregate(Vec<(Word, Object)>),
}

impl From<Object> for Item {
    fn from(object: Object) -> Self {
        Self::Aggregate(vec![(Word::flag(true), object)])
    }
}

struct Translator<'a> {
    ir: &'a Ir,
    symbols: &'a Symbols,
    fields: &'a Fields,
    unnamed_field: Option<Name>,
    clones: &'a Clones,
    assumed: &'a Assumptions,
    learned: Assumptions,
    d: Draft,
    status: Status,
    /// Those of the call under way.
    values: Map<Value, Item>,
    /// For each `struct.def`; `None` while its members are being laid out.
    shapes: Map<Op, Option<Rc<Shape>>>,
    /// The globals that are written.
    globals: Map<Op, Object>,
    /// Each `felt.add` that extends a loop's unreduced sum, with that sum.
    sums: Map<Op, Value>,
    calls: Vec<(Loc, Name)>,
    aliases: Aliases,
    work: usize,
}

impl Translator<'_> {
    fn run(mut self, module: Op) -> (Result<Translated>, Assumptions) {
        let interface = self.main(module).map_err(|error| error.or_at(self.d.loc));
        // Aliases are known only once all else is.
        if self.learned == *self.assumed {
            self.learned.unrolled.extend(self.aliases.noticed_copies());
        }
        let (results, failures) = self.status.finish(&mut self.d);
        let plan = self.d.finish(results);
        (
            interface.map(|(inputs, output)| Translated { plan, inputs, output, failures }),
            self.learned,
        )
    }

    /// Gives the shapes of the inputs and of the public outputs.
    fn main(&mut self, module: Op) -> Result<(Vec<Rc<Shape>>, Rc<Shape>)> {
        let compute = self.main_method(module)?;
        self.d.loc = compute.loc(self.ir);
        self.initialize_globals(module)?;
        let (mut inputs, mut arguments) = (Vec::new(), Vec::new());
        for parameter in self.body(compute, 0)?.arguments(self.ir) {
            let shape = self.shape(compute, parameter.ty(self.ir))?;
            if shape.is_open() {
                fail!(parameter.loc(self.ir), "an input that is lowered must have a known size");
            }
            let object = self.passed(&shape);
            arguments.push(if shape.is_scalar() {
                self.read(&object.place)
            } else {
                object.into()
            });
            inputs.push(shape);
        }
        let results = self.inline(compute, &arguments)?;
        self.d.loc = compute.loc(self.ir);
        let (Some(main), Some(definition)) = (results.first(), compute.parent_op(self.ir)) else {
            fail!(self.d.loc, "this must return its struct");
        };
        let output = self.struct_shape(definition)?.public()?;
        let object = self.passed(&output);
        self.write(&object.place, main)?;
        Ok((inputs, output))
    }

    fn passed(&mut self, shape: &Rc<Shape>) -> Object {
        let object = self.allocate(shape);
        object.place.buffers.iter().for_each(|id| self.d.buffers[id.0].storage = Storage::Passed);
        object
    }

    fn body(&self, op: Op, region: usize) -> Result<Block> {
        match op.region(self.ir, region).blocks(self.ir).collect::<Vec<_>>()[..] {
            [block] => Ok(block),
            _ => Err(Diagnostic::error(op.loc(self.ir), "only a body of one block can be lowered")),
        }
    }

    /// Translates a block, and gives the operands of its terminator.
    fn block(&mut self, block: Block, arguments: &[Item]) -> Result<Vec<Item>> {
        let (ir, outer) = (self.ir, self.d.loc);
        self.values.extend(block.arguments(ir).into_iter().zip(arguments.iter().cloned()));
        for op in block.ops(ir) {
            self.count_work().map_err(|error| error.or_at(op.loc(ir)))?;
            let operands = op.operands(ir).into_iter().map(|value| self.values[&value].clone());
            let operands: Vec<_> = operands.collect();
            if Some(op) == block.terminator(ir) {
                self.d.loc = outer;
                return Ok(operands);
            }
            self.d.loc = op.loc(ir);
            let results = self.op(op, &operands).map_err(|error| error.or_at(op.loc(ir)))?;
            if results.len() != op.result_count(ir) {
                fail!(op.loc(ir), "this is given the wrong number of results");
            }
            self.values.extend(op.results(ir).into_iter().zip(results));
        }
        Ok(Vec::new())
    }

    fn count_work(&mut self) -> Result<()> {
        self.work += 1;
        if self.work.max(self.d.size()) > MAX_WORK {
            fail!(Loc::Unknown, "with its calls inlined, the circuit has over {MAX_WORK} ops");
        }
        Ok(())
    }

    fn op(&mut self, op: Op, operands: &[Item]) -> Result<Vec<Item>> {
        let (ir, def) = (self.ir, op.def(self.ir));
        match (def.dialect(), def.name) {
            (_, "scf.if") => self.if_else(op, operands[0].word()?),
            (_, "scf.index_switch") => self.switch(op, operands[0].word()?),
            (_, "scf.execute_region") => self.block(self.body(op, 0)?, &[]),
            (_, "scf.for") => self.for_loop(op, operands),
            (_, "scf.while") => self.while_loop(op, operands),
            (_, "arith.select") => self.select(operands),
            (_, "function.call") => self.call(op, operands),
            (_, "poly.unifiable_cast") => Ok(operands.to_vec()),
            (_, "llzk.nondet") => Ok(vec![self.zero(op, op.result(ir, 0).ty(ir))?]),
            (_, "felt.const" | "arith.constant") | ("global", _) => self.constant_op(op, operands),
            (_, "bool.assert" | "cf.assert") => {
                self.assert(op, operands[0].word()?);
                Ok(Vec::new())
            }
            // Only `@product` holds these beside its computation.
            ("constrain", _) => Ok(Vec::new()),
            ("array" | "pod" | "struct", _) => self.aggregate_op(op, operands),
            ("felt" | "cast", _) | (_, "bool.cmp") => {
                Ok(vec![Item::Scalar(self.felt_op(op, &words(operands)?)?)])
            }
            _ => Ok(vec![Item::Scalar(self.integer_op(op, &words(operands)?)?)]),
        }
    }

    fn unsupported(&self, op: Op) -> Diagnostic {
        let name = op.def(self.ir).name;
        let error = Diagnostic::error(op.loc(self.ir), format!("`{name}` cannot be lowered"));
        match name {
            "poly.read_const" => error.with_help("run `llzk-monomorphize-templates` first"),
            _ => error,
        }
    }
}

impl Item {
    fn word(&self) -> Result<Word> {
        match self {
            Self::Scalar(word) => Ok(*word),
            Self::Aggregate(_) => Err(mismatch()),
        }
    }

    fn objects(&self) -> &[(Word, Object)] {
        match self {
            Self::Scalar(_) => &[],
            Self::Aggregate(objects) => objects,
        }
    }
}

fn words(items: &[Item]) -> Result<Vec<Word>> {
    items.iter().map(Item::word).collect()
}

/// Wildcards and casts let a verified program use a value as what it is not.
fn mismatch() -> Diagnostic {
    Diagnostic::error(
        Loc::Unknown,
        "this is given a value that does not have the type that it needs",
    )
}
