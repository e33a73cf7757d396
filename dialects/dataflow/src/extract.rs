//! Flattens a graph op into a [`Netlist`].

use weftc_core::{Attr, Ir, Map, Name, Op, Result, Traits, Value, fail};

use crate::{
    Actor, ActorId, Graph, Hold, Netlist, Operand, Output, Return, TripHint, actor_ops::actor_kind,
};

impl Netlist {
    /// Constants, holds and casts that keep their operand's bits fold into their users.
    pub fn of(ir: &Ir, graph: Graph) -> Result<Self> {
        let loc = graph.loc(ir);
        let block = graph.body(ir).entry(ir);
        let exit = block.and_then(|block| block.last_op(ir)?.cast::<Return>(ir));
        let (Some(block), Some(exit)) = (block, exit) else {
            fail!(loc, "a graph ends with `dataflow.return`");
        };

        let mut sources = Sources { ir, known: Map::default() };
        let mut arguments = Vec::new();
        for (index, argument) in block.arguments(ir).into_iter().enumerate() {
            let (Some(scalar), Ok(index)) = (argument.ty(ir).scalar(), u16::try_from(index)) else {
                fail!(
                    loc,
                    "a graph takes at most 65,536 scalars; argument {index} is {}",
                    argument.ty(ir)
                );
            };
            arguments.push(scalar);
            sources.known.insert(argument, Operand::Argument(index));
        }

        let mut actors = Vec::new();
        let mut back_edges = Vec::new();
        for op in block.ops(ir).filter(|&op| op != *exit) {
            if let Some(source) = sources.folded(op)? {
                sources.known.insert(op.result(ir, 0), source);
                continue;
            }
            let Some(kind) = actor_kind(op, ir) else {
                fail!(op.loc(ir), "`{}` is no dataflow actor at these types", op.def(ir).name);
            };
            let id = ActorId(actors.len() as u32);
            let inputs = 0..kind.back_edge().unwrap_or(kind.input_count());
            let operands = inputs.map(|input| sources.of(op, input)).collect::<Result<_>>()?;
            back_edges.extend(kind.back_edge().map(|input| (id, op, input)));
            actors.push(Actor {
                kind,
                operands,
                loc: op.loc(ir).or(loc),
                trips: TripHint::of(ir, op),
            });
            for (port, result) in (0..).zip(op.results(ir)) {
                sources.known.insert(result, Operand::Tokens(Output { actor: id, port }));
            }
        }
        // A back edge is always the last input.
        for (id, op, input) in back_edges {
            actors[id.index()].operands.push(sources.of(op, input)?);
        }

        let results = (1..exit.operand_count(ir)).map(|input| sources.of(*exit, input));
        Ok(Self {
            name: Name::new(
                graph.kernel(ir).unwrap_or(graph.name(ir)).as_str().unwrap_or_default(),
            ),
            loc,
            arguments,
            actors,
            results: results.collect::<Result<_>>()?,
            done: sources.of(*exit, 0)?,
        })
    }
}

struct Sources<'ir> {
    ir: &'ir Ir,
    known: Map<Value, Operand>,
}

impl Sources<'_> {
    fn of(&self, op: Op, input: usize) -> Result<Operand> {
        match self.known.get(&op.operand(self.ir, input)) {
            Some(&source) => Ok(source),
            None => fail!(
                op.loc(self.ir),
                "operand {input} of `{}` is defined later, which only a back edge may be",
                op.def(self.ir).name
            ),
        }
    }

    /// What the users of `op` see, if it needs no actor.
    fn folded(&self, op: Op) -> Result<Option<Operand>> {
        let ir = self.ir;
        let def = op.def(ir);
        if def.has(Traits::CONSTANT) {
            return Ok(op.attr(ir, "value").and_then(Attr::as_bits).map(Operand::Constant));
        }
        if op.is::<Hold>(ir) {
            let source = self.of(op, 0)?;
            return Ok(Some(source.producer().map_or(source, Operand::Held)));
        }
        if def.has(Traits::KEEPS_BITS) && op.computation(ir).is_some() {
            return self.of(op, 0).map(Some);
        }
        Ok(None)
    }
}
