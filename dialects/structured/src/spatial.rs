//! The part of a program that runs on the Fabric.

use weftc_core::{
    Attr, Block, Effect, Ir, Op, OpView, Result,
    declare::{
        Syntax,
        constraints::{ANY, I64_ARRAY_ATTR, STRING_ATTR, UNIT_ATTR},
    },
    fail, op,
    text::{OpParser, OpPrinter, OpState, RegionStyle},
};

use crate::regions::{
    only_block, parse_assignments, parse_typed_arguments, print_assignments, types,
    verify_arguments, verify_yield,
};

op! {
    /// Code that the Fabric owns. It uses no value from outside: its inputs become the arguments
    /// of its one block. `name` is the kernel's name in the source.
    ///
    /// `disjoint` lists the inputs that are as if `restrict`: memory that is written, and reached
    /// through one of them, is reached in no other way, but for loads that the store
    /// to that cell depends on. A `fallback` runs where a test for that fails.
    pub SpatialRegion = "structured.spatial_region" {
        operands { inputs: Many(ANY) }
        results { results: Many(ANY) }
        attrs {
            name = "name": One(STRING_ATTR),
            disjoint = "disjoint": Optional(I64_ARRAY_ATTR),
            fallback = "fallback": Optional(UNIT_ATTR),
        }
        regions { body }
        traits: ISOLATED | SINGLE_BLOCK,
        effect: Effect::Regions,
        syntax: Syntax::Custom { parse: parse_region, print: print_region },
        verify: verify_region,
    }

    /// Gives the results of a Spatial region.
    pub SpatialYield = "structured.spatial_yield" {
        operands { values: Many(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("attr-dict ($values^ `:` type($values))?"),
        parents: &["structured.spatial_region"],
    }
}

impl SpatialRegion {
    pub fn body_block(self, ir: &Ir) -> Block {
        only_block(self.body(ir), ir)
    }
}

/// `"name" (%inner = %outer, ...) : (inputs) -> results attributes {...} {...}`.
fn parse_region<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, "$name")?;
    let names = parse_assignments(p, op, "inputs")?;
    let arguments = parse_typed_arguments(p, op, "inputs", names)?;
    p.attr_dict_with_keyword(op)?;
    let mut body = p.region(op, &arguments)?;
    p.ensure_terminator(op, &mut body, SpatialYield::build());
    op.region(body);
    Ok(())
}

fn print_region(p: &mut OpPrinter, op: Op) {
    let (ir, view) = (p.ir, SpatialRegion::wrap(op));
    p.format(op, "$name").str(" ");
    print_assignments(p, &view.body_block(ir).arguments(ir), &view.inputs(ir));
    p.str(" : ").functional_type(&view.inputs(ir), &view.results(ir));
    p.attr_dict_with_keyword(op, &["name"])
        .str(" ")
        .region(view.body(ir), RegionStyle::NoEntryLabel);
}

fn verify_region(op: Op, ir: &Ir) -> Result<()> {
    let block = SpatialRegion::wrap(op).body_block(ir);
    let listed = SpatialRegion::wrap(op).disjoint(ir).and_then(Attr::as_int_array);
    let inputs = 0..op.operand_count(ir) as i64;
    if let Some(index) = listed.unwrap_or_default().iter().find(|index| !inputs.contains(index)) {
        fail!(op.loc(ir), "`disjoint` lists input {index}, which the region does not have");
    }
    verify_arguments(op, block, &types(&op.operands(ir), ir), "its inputs", ir)?;
    verify_yield::<SpatialYield>(op, block, ir)
}
