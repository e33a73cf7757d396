//! Dissolves regions that run once, and turns parallel loops into nests of `scf.for`.

use weftc_core::{Attr, Block, Builder, Ir, Op, Position, Type, Value, Values};
use weftc_llvm as llvm;
use weftc_raise::emit::{Emit, body, inline_block, terminator};
use weftc_structured::{SpatialRegion, memref, scf};

use crate::emit::EmitLlvm;

pub(crate) fn simplify(ir: &mut Ir, op: Op) {
    let b = &mut Builder::before(ir, op);
    let results = if op.is::<SpatialRegion>(b.ir) {
        let (block, inputs) = (body(b.ir, op, 0), op.operands(b.ir));
        splice(b, block, &inputs)
    } else if op.is::<memref::AllocaScope>(b.ir) {
        let stack = b.op::<llvm::StackSave>(&[], llvm::ptr_type());
        let results = splice(b, body(b.ir, op, 0), &[]);
        b.insert(llvm::StackRestore::build().operands([stack]));
        results
    } else if op.is::<scf::Parallel>(b.ir) {
        let [lower, upper, steps, initial] = [0, 1, 2, 3].map(|it| op.operand_group(b.ir, it));
        nest(b, op, [lower, upper, steps], initial)
    } else if let Some(forall) = op.cast::<scf::Forall>(b.ir) {
        let lists = [
            (forall.static_lower_bounds(b.ir), 0),
            (forall.static_upper_bounds(b.ir), 1),
            (forall.static_steps(b.ir), 2),
        ];
        let bounds = lists.map(|(list, group)| entries(b, list, op.operand_group(b.ir, group)));
        nest(b, op, bounds, Values::new())
    } else {
        return;
    };
    op.replace_with(ir, &results);
}

/// Moves a block's ops to the builder, and gives what the block yields.
fn splice(b: &mut Builder, block: Block, arguments: &[Value]) -> Values {
    for (argument, &value) in block.arguments(b.ir).into_iter().zip(arguments) {
        argument.replace_uses_with(b.ir, value);
    }
    inline_block(b.ir, block, b.position)
}

fn entries(b: &mut Builder, list: Attr, dynamic: Values) -> Values {
    let mut dynamic = dynamic.into_iter();
    let entry = |&number: &i64| match number {
        i64::MIN => dynamic.next().expect("the verifier counts the operands"),
        _ => b.int(number, Type::index()),
    };
    list.as_int_array().unwrap_or_default().iter().map(entry).collect()
}

/// Runs the iterations in row-major order, which is also the order of each reduction.
fn nest(b: &mut Builder, op: Op, bounds: [Values; 3], mut carried: Values) -> Values {
    let (mut loops, mut counters) = (Vec::new(), Vec::new());
    for level in 0..bounds[0].len() {
        let (inner, block) = b.empty_for(bounds.each_ref().map(|list| list[level]), &carried);
        loops.push((inner, b.position));
        counters.push(block.argument(b.ir, 0));
        carried = block.arguments(b.ir)[1..].into();
        b.position = Position::End(block);
    }
    let block = body(b.ir, op, 0);
    let terms = splice(b, block, &counters);
    let reducers = terminator(b.ir, block);
    for (index, (sum, term)) in carried.iter_mut().zip(terms).enumerate() {
        *sum = splice(b, body(b.ir, reducers, index), &[*sum, term])[0];
    }
    for (inner, outside) in loops.into_iter().rev() {
        b.yields(carried);
        (carried, b.position) = (inner.results(b.ir), outside);
    }
    carried
}
