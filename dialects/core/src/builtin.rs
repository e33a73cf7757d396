//! `builtin.module`, and a whole program.

use crate::{Block, Ir, Loc, Map, Name, Op, OpView, Traits, declare::constraints::STRING_ATTR, op};

op! {
    /// A container of functions, globals and other symbols.
    pub ModuleOp = "builtin.module" {
        attrs { name = "sym_name": Optional(STRING_ATTR), visibility = "sym_visibility": Optional(STRING_ATTR) }
        regions { body }
        traits: ISOLATED | SYMBOL_TABLE | NO_TERMINATOR | GRAPH_REGIONS,
    }
}

/// A top-level module with the store that holds it.
pub struct Program {
    pub ir: Ir,
    pub module: ModuleOp,
}

impl Program {
    pub fn empty(loc: Loc) -> Self {
        let mut ir = Ir::new();
        let module = ModuleOp::wrap(ModuleOp::build().loc(loc).create(&mut ir));
        module.body(&ir).add_block(&mut ir, &[]);
        Self { ir, module }
    }

    /// The block that holds the top-level ops.
    pub fn body(&self) -> Block {
        self.module.body(&self.ir).entry(&self.ir).expect("a module has one block")
    }

    /// The top-level symbols, in order.
    pub fn symbols(&self) -> Map<Name, Op> {
        self.body().ops(&self.ir).filter_map(|op| Some((op.symbol_name(&self.ir)?, op))).collect()
    }
}

impl Op {
    /// The symbol that this op defines.
    pub fn symbol_name(self, ir: &Ir) -> Option<Name> {
        self.attr(ir, "sym_name")?.as_str().map(Name::new)
    }

    /// The nearest function around this op.
    pub fn callable(self, ir: &Ir) -> Option<Op> {
        self.ancestors(ir).find(|op| op.def(ir).has(Traits::CALLABLE))
    }
}
