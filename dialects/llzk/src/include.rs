//! References to other files.

use weftc_core::{
    Attr, Block, Ir, Map, NewOp, Op, Position, Program, Value,
    declare::{
        Syntax,
        constraints::{STRING_ATTR, SYMBOL_NAME_ATTR},
    },
    op,
};

use crate::symbols::ROOT;

op! {
    /// Names the module of another file.
    pub Include = "include.from" {
        attrs { name = "sym_name": One(SYMBOL_NAME_ATTR), path = "path": One(STRING_ATTR) }
        traits: SYMBOL,
        syntax: Syntax::Format("$path `as` $sym_name attr-dict"),
        parents: &["builtin.module"],
    }
}

impl Include {
    /// Replaces this op with a copy of the verified `file`, as a root module of the same name.
    pub fn inline(self, ir: &mut Ir, file: &Program) -> Op {
        let mut copier = Copier {
            from: &file.ir,
            values: Map::default(),
            blocks: Map::default(),
            ops: Vec::new(),
        };
        let module = copier.op(*file.module, ir);
        // A use may come before its definition.
        for &(op, copy) in &copier.ops {
            let operands: Vec<_> =
                op.operands(&file.ir).iter().map(|value| copier.values[value]).collect();
            copy.set_operands(ir, &operands);
        }
        module.set_attr(ir, "sym_name", self.name(ir));
        if module.attr(ir, ROOT).is_none() {
            module.set_attr(ir, ROOT, Attr::unit());
        }
        module.move_to(ir, Position::Before(*self));
        self.erase(ir);
        module
    }
}

/// Copies ops from one store to another, all but their operands.
struct Copier<'a> {
    from: &'a Ir,
    values: Map<Value, Value>,
    blocks: Map<Block, Block>,
    ops: Vec<(Op, Op)>,
}

impl Copier<'_> {
    fn op(&mut self, op: Op, ir: &mut Ir) -> Op {
        let (from, regions) = (self.from, op.regions(self.from));
        let copy = NewOp::new(op.def(from))
            .loc(op.loc(from))
            .attrs(op.attrs(from))
            .results(op.results(from).iter().map(|result| result.ty(from)))
            .successors(op.successors(from).iter().map(|block| self.blocks[block]))
            .regions(regions.len())
            .create(ir);
        self.ops.push((op, copy));
        self.values.extend(op.results(from).into_iter().zip(copy.results(ir)));
        for (region, new_region) in regions.into_iter().zip(copy.regions(ir)) {
            for block in region.blocks(from) {
                let new_block = new_region.add_block(ir, &[]);
                for argument in block.arguments(from) {
                    self.values.insert(argument, new_block.add_argument(ir, argument.ty(from)));
                }
                self.blocks.insert(block, new_block);
            }
            for block in region.blocks(from) {
                for inner in block.ops(from) {
                    self.op(inner, ir).move_to(ir, Position::End(self.blocks[&block]));
                }
            }
        }
        copy
    }
}
