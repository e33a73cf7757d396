//! The part of a program that runs on the Fabric.

use weftc_core::{
    Block, Effect, Ir,
    declare::{
        Syntax,
        constraints::{ANY, STRING_ATTR},
    },
    op,
};

use crate::only_block;

op! {
    /// Code that the Fabric owns. It uses no value from outside: its inputs become the arguments
    /// of its one block. `name` is the kernel's name in the source.
    pub SpatialRegion = "structured.spatial_region" {
        operands { inputs: Many(ANY) }
        results { results: Many(ANY) }
        attrs { name = "name": One(STRING_ATTR) }
        regions { body }
        traits: ISOLATED | SINGLE_BLOCK,
        effect: Effect::Regions,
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
