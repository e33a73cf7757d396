//! The parser. It works on bytes, with no token stream, and stops at the first error.

mod affine;
mod attribute;
mod bounds;
mod dialect;
mod elements;
mod location;
mod number;
mod op;
mod scan;
mod scope;
mod state;
mod types;
mod word;

pub use op::OpParser;
pub use scan::Parser;
pub use scope::{Argument, Operand};
pub use state::OpState;

use super::ParseOptions;
use crate::{Block, Loc, ModuleOp, Name, OpView, Position, Program, Result};

/// Reads MLIR text. Ops outside a module get one around them. The result is not yet verified.
pub fn parse(file: Name, text: &[u8], options: &ParseOptions) -> Result<Program> {
    let mut parser = OpParser::new(Parser::new(file, text, *options));
    let block = Block::detached(&mut parser.ir, &[]);
    parser.scopes.enter(true);
    while !parser.at_end() {
        if parser.peek("#") || parser.peek("!") {
            parser.alias_definition()?;
        } else if parser.peek("{-#") {
            let section = parser.file_metadata()?;
            parser.ir.file_metadata.push_str(&section);
        } else {
            let op = parser.op()?;
            op.move_to(&mut parser.ir, Position::End(block));
        }
    }
    parser.leave_region()?;
    parser.resolve_deferred_locs()?;

    let mut ir = parser.ir;
    let only_op = block.first_op(&ir).filter(|op| op.next(&ir).is_none());
    if let Some(module) = only_op.and_then(|op| op.cast::<ModuleOp>(&ir)) {
        module.detach(&mut ir);
        return Ok(Program { ir, module });
    }
    let module = ModuleOp::wrap(ModuleOp::build().loc(Loc::point(file, 0, 0)).create(&mut ir));
    let body = module.body(&ir);
    block.move_to_end(&mut ir, body);
    Ok(Program { ir, module })
}
