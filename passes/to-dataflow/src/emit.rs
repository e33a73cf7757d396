//! Turns the finished graph into a `dataflow.graph` op, without its dead nodes.

use weftc_core::{Attr, Block, Builder, Ir, Loc, Map, NewOp, Position, Type, Value};
use weftc_dataflow as dataflow;

use crate::graph::{Graph, Kind, NodeId, Wire};

/// Fills `block` with all that `roots` need: the done token, then the results. It adds a block
/// argument for each launch argument in use, and gives their indices.
pub(crate) fn emit(
    mut graph: Graph,
    roots: &[Wire],
    ir: &mut Ir,
    block: Block,
    loc: Loc,
) -> Vec<usize> {
    bring_inputs(&mut graph);
    let mut builder = Builder::new(ir, Position::End(block), loc);
    let mut values: Map<Wire, Value> = Map::default();
    let mut arguments = Vec::new();
    let mut back_edges = Vec::new();
    for id in live_in_order(&graph, roots) {
        let node = &graph[id];
        let types = node.outputs.iter().map(|&(scalar, _)| Type::from(scalar));
        let ty = Type::from(node.outputs[0].0);
        builder.loc = graph.loc_of(id).or(loc);
        let results = match &node.kind {
            Kind::Constant(bits) => {
                vec![weftc_arith::constant(&mut builder, Attr::from_bits(*bits, ty))]
            }
            Kind::Poison => vec![weftc_arith::constant(&mut builder, Attr::from_bits(0, ty))],
            Kind::Argument(index) => {
                arguments.push(*index);
                vec![block.add_argument(builder.ir, ty)]
            }
            Kind::Op(def, attrs) => {
                let forward = node.forward_inputs();
                let operands = forward.iter().map(|(wire, _)| values[wire]);
                let op =
                    NewOp::new(def).operands(operands).results(types).attrs(attrs.iter().copied());
                let op = builder.insert(op);
                back_edges.extend(node.inputs.get(forward.len()).map(|&(wire, _)| (op, wire)));
                op.results(builder.ir).to_vec()
            }
        };
        values.extend(results.into_iter().enumerate().map(|(port, value)| (id.port(port), value)));
    }
    builder.loc = loc;
    builder.insert(dataflow::Return::build().operands(roots.iter().map(|root| values[root])));
    for (op, wire) in back_edges {
        let mut operands = op.operands(ir);
        operands.push(values[&wire]);
        op.set_operands(ir, &operands);
    }
    arguments
}

fn bring_inputs(graph: &mut Graph) {
    for id in (0..graph.node_count()).map(NodeId) {
        graph.loc = graph.loc_of(id);
        for input in 0..graph[id].inputs.len() {
            let (wire, level) = graph[id].inputs[input];
            graph[id].inputs[input].0 = graph.bring(wire, level);
        }
    }
}

/// The nodes that `roots` need, each after its forward inputs and otherwise in source order.
fn live_in_order(graph: &Graph, roots: &[Wire]) -> Vec<NodeId> {
    let mut pending = vec![false; graph.node_count()];
    let mut stack: Vec<_> = roots.iter().map(|root| root.node).collect();
    while let Some(id) = stack.pop() {
        if !std::mem::replace(&mut pending[id.0], true) {
            stack.extend(graph[id].inputs.iter().map(|(wire, _)| wire.node));
        }
    }

    let mut order = Vec::new();
    for first in (0..graph.node_count()).map(NodeId) {
        stack.extend(pending[first.0].then_some(first));
        while let Some(&id) = stack.last() {
            match graph[id].forward_inputs().iter().find(|(wire, _)| pending[wire.node.0]) {
                Some((wire, _)) => stack.push(wire.node),
                None => {
                    pending[id.0] = false;
                    order.push(id);
                    stack.pop();
                }
            }
        }
    }
    order
}
