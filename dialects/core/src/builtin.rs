//! `builtin.module`, and a whole program.

use crate::{
    Block, Effect, Ir, Loc, Map, Name, Op, OpView, Result, Traits,
    declare::{
        Syntax,
        constraints::{ANY, STRING_ATTR, SYMBOL_NAME_ATTR},
    },
    fail, op,
};

op! {
    /// A container of functions, globals and other symbols.
    pub ModuleOp = "builtin.module" {
        attrs { name = "sym_name": Optional(SYMBOL_NAME_ATTR), visibility = "sym_visibility": Optional(STRING_ATTR) }
        regions { body }
        traits: ISOLATED | SYMBOL_TABLE | NO_TERMINATOR | GRAPH_REGIONS | SINGLE_BLOCK | DEFAULT_DIALECT,
        syntax: Syntax::Format("($sym_name^)? attr-dict-with-keyword $body"),
        verify: verify_module,
    }

    /// Stands for a conversion between types that a later step must remove.
    UnrealizedConversionCast = "builtin.unrealized_conversion_cast" {
        operands { inputs: Many(ANY) }
        results { outputs: Many(ANY) }
        effect: Effect::Pure,
        syntax: Syntax::Format("($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict"),
    }
}

fn verify_module(op: Op, ir: &Ir) -> Result<()> {
    if op.region(ir, 0).blocks(ir).any(|block| !block.arguments(ir).is_empty()) {
        fail!(op.loc(ir), "the block of a module must have no arguments");
    }
    let is_foreign = |key: &str| !key.contains('.') && ModuleOp::DEF.attr_slot(key).is_none();
    if let Some((key, _)) = op.attrs(ir).iter().find(|(key, _)| is_foreign(key)) {
        fail!(op.loc(ir), "the module attribute `{key}` needs a dialect prefix");
    }
    Ok(())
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
