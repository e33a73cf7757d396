//! The functions that this crate makes.

use weftc_core::{Attr, Block, Builder, Name, Op, Type};
use weftc_structured::func;

/// Inserts a function with an empty block. Each of its memrefs is a buffer of its own.
pub(crate) fn define(
    b: &mut Builder,
    name: Name,
    parameters: &[Type],
    results: &[Type],
) -> (Op, Block) {
    let attrs = |ty: &Type| {
        Attr::dictionary(ty.is_memref().then(|| (Name::new("llvm.noalias"), Attr::unit())))
    };
    let function = func::Func::build()
        .attr("sym_name", Attr::string(&*name))
        .attr("function_type", Attr::ty(Type::function(parameters.to_vec(), results.to_vec())))
        .attr("arg_attrs", Attr::array(parameters.iter().map(attrs)));
    let function = b.insert(function);
    (function, function.region(b.ir, 0).add_block(b.ir, parameters))
}
