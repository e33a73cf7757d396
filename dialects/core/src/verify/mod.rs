//! The verifier. It takes time linear in the program, and stops at the first error.
//!
//! For each op, in this order:
//! 1. Its operands, results, attributes, regions and successors are as it declares them, and it
//!    keeps its traits, type rules and parents (`declared`).
//! 2. Each operand is defined in a region around the op, with no isolated op between, and its
//!    definition dominates the op. Graph regions and unreachable blocks need no dominance (`scope`).
//! 3. In its regions, each block ends in a terminator and has none earlier; branches stay in their
//!    region and never enter its entry block; and the ops there are verified.
//! 4. Its own `verify` passes, and it passes each successor the values that it takes.
//! 5. If it is a symbol table, no symbol is defined twice and each `verify_symbols` in it passes.

mod declared;
mod scope;

use scope::Scopes;

use crate::{Block, Diagnostic, Ir, Map, Name, Op, Region, Result, Traits, Type, Value, fail};

/// Verifies an op and all that it holds.
pub fn verify(ir: &Ir, op: Op) -> Result<()> {
    let mut verifier = Verifier { ir, scopes: Scopes::default(), symbol_users: Vec::new() };
    verifier.op(op)?;
    match op.ancestors(ir).find(|op| op.def(ir).has(Traits::SYMBOL_TABLE)) {
        Some(table) if !verifier.symbol_users.is_empty() => verifier.symbol_table(table, 0),
        _ => Ok(()),
    }
}

/// Fails at `op` unless `values` have the types `expected`. The message reads
/// "the `what` of `op` must be (expected) to match `source`, but are (actual)".
pub fn expect_types(
    ir: &Ir,
    op: Op,
    what: &str,
    values: &[Value],
    expected: &[Type],
    source: &str,
) -> Result<()> {
    let actual = values.iter().map(|value| value.ty(ir));
    if actual.clone().eq(expected.iter().copied()) {
        return Ok(());
    }
    let list = |types: Vec<Type>| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
    let (expected, actual, name) =
        (list(expected.to_vec()), list(actual.collect()), op.def(ir).name);
    fail!(
        op.loc(ir),
        "the {what} of `{name}` must be ({expected}) to match {source}, but are ({actual})"
    );
}

struct Verifier<'ir> {
    ir: &'ir Ir,
    scopes: Scopes,
    /// The ops whose references wait for the end of their symbol table.
    symbol_users: Vec<Op>,
}

impl Verifier<'_> {
    fn op(&mut self, op: Op) -> Result<()> {
        let (ir, def) = (self.ir, op.def(self.ir));
        declared::verify(op, def, ir)?;
        self.scopes.verify_operands(op, ir)?;
        let outer_users = self.symbol_users.len();
        for index in 0..op.region_count(ir) {
            self.region(op, op.region(ir, index))?;
        }
        def.verify.map_or(Ok(()), |verify| verify(op, ir))?;
        if !def.has(Traits::UNREGISTERED) {
            verify_successors(op, ir)?;
        }
        if def.has(Traits::SYMBOL_TABLE) {
            self.symbol_table(op, outer_users)?;
        }
        if def.verify_symbols.is_some() {
            self.symbol_users.push(op);
        }
        if op.result_count(ir) > 0 {
            self.scopes.define(op);
        }
        Ok(())
    }

    fn region(&mut self, owner: Op, region: Region) -> Result<()> {
        let ir = self.ir;
        let Some(entry) = region.entry(ir) else { return Ok(()) };
        region.prefetch(ir);
        let def = owner.def(ir);
        let has_one_block = region.blocks(ir).nth(1).is_none();
        if def.has(Traits::GRAPH_REGIONS) && !has_one_block {
            fail!(owner.loc(ir), "a graph region of `{}` may have only one block", def.name);
        }
        let needs_terminator =
            !(has_one_block && def.traits.intersects(Traits::NO_TERMINATOR | Traits::UNREGISTERED));
        for block in region.blocks(ir) {
            verify_block_end(owner, block, needs_terminator, ir)?;
            verify_targets(block, entry, ir)?;
        }
        self.scopes.enter(owner, region, has_one_block, ir);
        for block in region.blocks(ir) {
            self.scopes.enter_block(block);
            block.ops(ir).try_for_each(|op| self.op(op))?;
        }
        self.scopes.leave();
        Ok(())
    }

    fn symbol_table(&mut self, table: Op, first_user: usize) -> Result<()> {
        let ir = self.ir;
        let mut symbols = Map::<Name, Op>::default();
        for op in table
            .regions(ir)
            .into_iter()
            .flat_map(|region| region.blocks(ir))
            .flat_map(|block| block.ops(ir))
        {
            if let Some(name) = op.symbol_name(ir)
                && let Some(first) = symbols.insert(name, op)
            {
                return Err(Diagnostic::error(
                    op.loc(ir),
                    format!("the symbol `@{name}` is defined twice"),
                )
                .with_note(first.loc(ir), "it is first defined here"));
            }
        }
        let mut users = self.symbol_users.drain(first_user..);
        users.try_for_each(|op| {
            op.def(ir).verify_symbols.map_or(Ok(()), |verify| verify(op, ir, &symbols))
        })
    }
}

fn verify_block_end(owner: Op, block: Block, needs_terminator: bool, ir: &Ir) -> Result<()> {
    let owner_name = owner.def(ir).name;
    match block.last_op(ir) {
        _ if !needs_terminator => Ok(()),
        None => fail!(owner.loc(ir), "a block of `{owner_name}` is empty, but needs a terminator"),
        Some(op) if op.def(ir).traits.intersects(Traits::TERMINATOR | Traits::UNREGISTERED) => {
            Ok(())
        }
        Some(op) => fail!(
            op.loc(ir),
            "a block of `{owner_name}` must end in a terminator, not in `{}`",
            op.def(ir).name
        ),
    }
}

fn verify_targets(block: Block, entry: Block, ir: &Ir) -> Result<()> {
    let Some(branch) = block.last_op(ir) else { return Ok(()) };
    for index in 0..branch.successor_count(ir) {
        let target = branch.successor(ir, index);
        let name = branch.def(ir).name;
        if target.region(ir) != block.region(ir) {
            fail!(branch.loc(ir), "`{name}` branches out of its region");
        }
        if target == entry {
            fail!(branch.loc(ir), "`{name}` branches to the entry block of its region");
        }
    }
    Ok(())
}

fn verify_successors(op: Op, ir: &Ir) -> Result<()> {
    for index in 0..op.successor_count(ir) {
        let values = op.successor_operands(ir, index);
        let arguments = op.successor(ir, index).arguments(ir);
        let types = arguments.iter().map(|argument| argument.ty(ir));
        if !values.iter().map(|value| value.ty(ir)).eq(types.clone()) {
            let (what, types) = (format!("values for successor #{index}"), Vec::from_iter(types));
            return expect_types(ir, op, &what, &values, &types, "the block's arguments");
        }
    }
    Ok(())
}
