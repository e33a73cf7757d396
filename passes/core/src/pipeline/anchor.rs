//! Confines a pass to the top-level ops of one kind, as `func.func(...)` asks.

use weftc_core::{Block, Diagnostic, Loc, OpDef, Program, Region, Result};

use super::{Action, Step};
use crate::{Context, Pass};

impl Step {
    pub(super) fn anchored(self, anchor: Option<&'static OpDef>) -> Result<Self> {
        let Some(kind) = anchor else { return Ok(self) };
        match self.action {
            Action::Pass(pass) if self.def.is_local => {
                Ok(Self { action: Action::Pass(Box::new(Anchored { kind, pass })), anchor, ..self })
            }
            _ => {
                let message = format!("`{}` cannot run on `{}` alone", self.def.name, kind.name);
                Err(Diagnostic::error(Loc::Unknown, message)
                    .with_help("it needs the whole program; list it in `builtin.module(...)`"))
            }
        }
    }
}

struct Anchored {
    kind: &'static OpDef,
    pass: Box<dyn Pass>,
}

impl Pass for Anchored {
    /// The pass sees the other ops without their bodies, so their symbols still resolve.
    fn run(&self, program: &mut Program, context: &Context) -> Result<()> {
        let (body, ir) = (program.body(), &mut program.ir);
        let others = body.ops(ir).filter(|op| op.def(ir) != self.kind);
        let hidden: Vec<(Region, Block)> = others
            .flat_map(|op| op.regions(ir))
            .flat_map(|region| region.blocks(ir).map(move |block| (region, block)))
            .collect();
        let shelf = weftc_core::NewOp::new(self.kind).regions(1).create(ir);
        for (_, block) in &hidden {
            block.move_to_end(ir, shelf.region(ir, 0));
        }
        let result = self.pass.run(program, context);
        for (region, block) in hidden {
            block.move_to_end(&mut program.ir, region);
        }
        shelf.erase(&mut program.ir);
        result
    }
}
