//! Graphs and their launches.
//!
//! - A graph has one block, whose arguments and return match its function type.
//! - That block holds only constants, actors and holds, and makes a [`Netlist`].
//! - A launch names a graph, and its operands and results are held in the same machine scalars.

use weftc_core::{
    Ir, Map, Name, Op, OpView, Result, Type,
    declare::{
        Syntax,
        constraints::{FUNCTION_TYPE_ATTR, I1, STRING_ATTR, SYMBOL_ATTR, SYMBOL_NAME_ATTR},
    },
    fail, op,
    text::FUNCTION_SYNTAX,
};

use crate::{
    Netlist,
    actor_ops::{IN_GRAPH, SCALAR},
};

op! {
    /// A dataflow graph. Its arguments and constants are static: firing never uses them up.
    /// `kernel` is the source name of what it computes.
    pub Graph = "dataflow.graph" {
        attrs {
            name = "sym_name": One(SYMBOL_NAME_ATTR),
            function_type = "function_type": One(FUNCTION_TYPE_ATTR),
            visibility = "sym_visibility": Optional(STRING_ATTR),
            kernel = "kernel": Optional(STRING_ATTR),
        }
        regions { body }
        traits: SYMBOL | ISOLATED | GRAPH_REGIONS,
        syntax: FUNCTION_SYNTAX,
        verify: verify_graph,
    }

    /// Ends a launch once `done` and each of the values has its token.
    pub Return = "dataflow.return" {
        operands { done: One(I1), values: Many(SCALAR) }
        traits: TERMINATOR,
        syntax: Syntax::Format("($values^ `:` type($values))? `after` $done attr-dict"),
        verify: verify_return,
        parents: IN_GRAPH,
    }

    /// Runs a graph to its end. A pointer or an `index` is an `i64` to the graph.
    pub Launch = "dataflow.launch" {
        operands { arguments: Many(SCALAR) }
        results { values: Many(SCALAR) }
        attrs { graph = "graph": One(SYMBOL_ATTR) }
        syntax: Syntax::Format("$graph `(` $arguments `)` attr-dict `:` functional-type($arguments, $values)"),
        verify_symbols: verify_launch,
    }
}

impl Graph {
    fn signature(self, ir: &Ir) -> Option<(&'static [Type], &'static [Type])> {
        self.attr(ir, "function_type")?.as_type()?.signature()
    }
}

impl Launch {
    pub fn graph_name(self, ir: &Ir) -> Name {
        self.graph(ir).as_symbol().expect("the verifier requires a symbol")
    }
}

fn verify_graph(op: Op, ir: &Ir) -> Result<()> {
    let graph = Graph::wrap(op);
    let blocks: Vec<_> = graph.body(ir).blocks(ir).collect();
    let [block] = blocks[..] else {
        fail!(op.loc(ir), "a graph has one block, not {}", blocks.len());
    };
    let (inputs, _) = graph.signature(ir).unwrap_or_default();
    if !block.arguments(ir).iter().map(|argument| argument.ty(ir)).eq(inputs.iter().copied()) {
        fail!(op.loc(ir), "the graph's arguments do not match its function type");
    }
    Netlist::of(ir, graph).map(drop)
}

fn verify_return(op: Op, ir: &Ir) -> Result<()> {
    let graph = op.parent_op(ir).and_then(|parent| parent.cast::<Graph>(ir));
    let (_, results) = graph.and_then(|graph| graph.signature(ir)).unwrap_or_default();
    if !Return::wrap(op).values(ir).iter().map(|value| value.ty(ir)).eq(results.iter().copied()) {
        fail!(op.loc(ir), "the returned values do not match the graph's function type");
    }
    Ok(())
}

fn verify_launch(op: Op, ir: &Ir, symbols: &Map<Name, Op>) -> Result<()> {
    let name = Launch::wrap(op).graph_name(ir);
    let Some(graph) = symbols.get(&name).and_then(|op| op.cast::<Graph>(ir)) else {
        fail!(op.loc(ir), "`@{name}` is not a `dataflow.graph`");
    };
    let (inputs, results) = graph.signature(ir).unwrap_or_default();
    let agree = |values: weftc_core::Values, types: &[Type]| {
        values.iter().map(|value| value.ty(ir).scalar()).eq(types.iter().map(|ty| ty.scalar()))
    };
    if !agree(op.operands(ir), inputs) || !agree(op.results(ir), results) {
        fail!(op.loc(ir), "this launch does not match the function type of `@{name}`");
    }
    Ok(())
}
