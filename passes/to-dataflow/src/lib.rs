//! Lowers Spatial regions to dataflow graphs. `docs/dataflow.md` describes the result.

mod address;
mod compute;
mod divide;
mod emit;
mod graph;
mod guard;
mod inputs;
mod lanes;
mod loops;
mod order;
mod region;
mod scalar;

use weftc_core::{Attr, Block, Builder, Name, OpView, Position, Program, Result, Set, Type};
use weftc_dataflow::{Graph, Launch};
use weftc_llvm::DataLayout;
use weftc_passes::StepDef;
use weftc_structured::SpatialRegion;

inventory::submit!(
    StepDef::pass(
        "to-dataflow",
        "Replaces each Spatial region with a dataflow graph and its launch",
        |_| { Box::new(lower) }
    )
    .aliases(&["loom-lower-for-to-graph"])
);

/// Replaces each Spatial region with the launch of a new graph, which goes before the region's
/// function.
pub fn lower(program: &mut Program) -> Result<()> {
    let layout = DataLayout::of(program)?;
    let mut names: Set<Name> = program.symbols().into_keys().collect();
    let Program { ir, module } = program;
    let ops = module.descendants(ir).into_iter();
    // A region that holds another is refused, so none of these is inside an erased one.
    for spatial in ops.filter_map(|op| op.cast::<SpatialRegion>(ir)).collect::<Vec<_>>() {
        let op = *spatial;
        let loc = op.loc(ir);
        let lowered = region::lower(ir, spatial, &layout)?;

        let body = Block::detached(ir, &[]);
        let results = lowered.roots[1..]
            .iter()
            .map(|&wire| weftc_core::Type::from(lowered.graph.ty(wire)))
            .collect();
        let used = emit::emit(lowered.graph, &lowered.roots, ir, body, loc);
        let arguments = body.arguments(ir).iter().map(|argument| argument.ty(ir)).collect();

        let owner = op.callable(ir).unwrap_or(op);
        let owner_name = owner.symbol_name(ir).unwrap_or(Name::new("region"));
        let name = fresh_name(&mut names, &format!("{owner_name}_graph"));
        let graph = Graph::build()
            .attr("sym_name", Attr::string(&*name))
            .attr("sym_visibility", Attr::string("private"))
            .attr("function_type", Attr::ty(Type::function(arguments, results)))
            .attr("kernel", op.attr(ir, "name").unwrap_or(Attr::string(&*owner_name)));
        let graph = Graph::wrap(Builder::new(ir, Position::Before(owner), loc).insert(graph));
        body.move_to_end(ir, graph.body(ir));

        let mut builder = Builder::before(ir, op);
        let operands: Vec<_> =
            used.into_iter().map(|index| lowered.inputs[index].build(&mut builder, op)).collect();
        let types: Vec<_> =
            op.results(builder.ir).iter().map(|result| result.ty(builder.ir)).collect();
        let launch = builder.insert(
            Launch::build().attr("graph", Attr::symbol(name)).operands(operands).results(types),
        );
        op.replace_with(ir, &launch.results(ir));
    }
    Ok(())
}

/// Takes `stem`, or the first of `stem_1`, `stem_2` and so on that is free.
fn fresh_name(taken: &mut Set<Name>, stem: &str) -> Name {
    let numbered = (1..).map(|n| Name::new(&format!("{stem}_{n}")));
    [Name::new(stem)].into_iter().chain(numbered).find(|&name| taken.insert(name)).expect("endless")
}
