//! Functions, globals and aliases.

use weftc_core::{
    Attr, AttrKind, Op, Param, Result, Type,
    declare::Syntax,
    fail,
    text::{OpParser, OpPrinter, OpState},
};

use super::{call::parse_convention, custom};
use crate::{ArrayType, Func, FunctionType, constraints::is_value_type, keywords, linkage};

/// What the syntax of a symbol spells outside its attribute dictionary.
#[rustfmt::skip]
const SPELLED: &[&str] = &[
    "sym_name", "linkage", "visibility_", "unnamed_addr", "thread_local_", "constant", "value",
    "comdat", "global_type", "alias_type", "i_func_type", "resolver", "resolver_type",
    "function_type", "arg_attrs", "res_attrs", "CConv", "vscale_range",
];
const COMDAT: &str = "(`comdat` `(` $comdat^ `)`)?";
const GLOBAL_HEAD: &str = "($visibility_^)? (`thread_local` $thread_local_^)? ($unnamed_addr^)?
    (`constant` $constant^)? $sym_name";
const ALIAS_HEAD: &str =
    "($visibility_^)? (`thread_local` $thread_local_^)? ($unnamed_addr^)? $sym_name";
const INDIRECT_FUNCTION_HEAD: &str =
    "($visibility_^)? ($unnamed_addr^)? $sym_name `:` $i_func_type `,` $resolver_type $resolver";

fn parse_linkage(p: &mut OpParser, op: &mut OpState) {
    let word = keywords::LINKAGES[p.eat_one_of(keywords::LINKAGES).unwrap_or(0)];
    op.attr("linkage", Attr::keywords("llvm.linkage", [word]));
}

fn print_linkage<'p, 'ir>(p: &'p mut OpPrinter<'ir>, op: Op) -> &'p mut OpPrinter<'ir> {
    let word = linkage(p.ir, op);
    p.str(" ").str(word)
}

pub(crate) const GLOBAL: Syntax = custom!(parse_global, print_global);

fn parse_global<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    parse_linkage(p, op);
    p.format(op, GLOBAL_HEAD)?;
    p.format(op, "`(` ($value^)? `)`")?;
    p.format(op, COMDAT)?;
    p.attr_dict(op)?;
    if let Some(text) = op.get("value").and_then(Attr::as_bytes).filter(|_| !p.peek(":")) {
        op.attr("global_type", Attr::ty(ArrayType::get(text.len() as u64, Type::int(8))));
        return Ok(());
    }
    p.expect(":")?;
    op.attr("global_type", Attr::ty(p.ty()?));
    if p.peek("{") && !p.peek("{-#") { p.format(op, "$initializer") } else { Ok(()) }
}

fn print_global(p: &mut OpPrinter, op: Op) {
    print_linkage(p, op).format(op, GLOBAL_HEAD).format(op, "`(` ($value^)? `)`");
    p.format(op, COMDAT).attr_dict(op, SPELLED);
    if op.attr(p.ir, "value").and_then(Attr::as_bytes).is_none() {
        p.format(op, "`:` $global_type ($initializer^)?");
    }
}

pub(crate) const ALIAS: Syntax = custom!(
    |p, op| {
        parse_linkage(p, op);
        p.format(op, ALIAS_HEAD)?;
        p.format(op, "attr-dict `:` $alias_type $initializer")
    },
    |p, op| {
        print_linkage(p, op).format(op, ALIAS_HEAD).attr_dict(op, SPELLED);
        p.format(op, "`:` $alias_type $initializer");
    },
);

pub(crate) const INDIRECT_FUNCTION: Syntax = custom!(
    |p, op| {
        parse_linkage(p, op);
        p.format(op, INDIRECT_FUNCTION_HEAD)?;
        p.attr_dict(op)
    },
    |p, op| _ = print_linkage(p, op).format(op, INDIRECT_FUNCTION_HEAD).attr_dict(op, SPELLED),
);

pub(crate) const FUNCTION: Syntax = custom!(parse_function, print_function);
const FUNCTION_HEAD: &str = "($visibility_^)? ($unnamed_addr^)?";

fn parse_function<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    if p.peek_word().is_some_and(|word| keywords::LINKAGES.contains(&word)) {
        parse_linkage(p, op);
    }
    p.format(op, FUNCTION_HEAD)?;
    parse_convention(p, op)?;
    p.format(op, "$sym_name")?;
    let signature = p.signature(op)?;
    if signature.results.len() > 1 {
        fail!(op.loc(), "`llvm.func` has at most one result");
    }
    let results = signature.results.iter().filter(|&&ty| !crate::is_void(ty));
    if let Some(ty) = signature.inputs.iter().chain(results).find(|&&ty| !is_value_type(ty)) {
        fail!(op.loc(), "`llvm.func` takes and returns only LLVM types, and {ty} is none");
    }
    let ty = FunctionType::get(
        signature.results.first().copied(),
        &signature.inputs,
        signature.is_variadic,
    );
    op.attr("function_type", Attr::ty(ty));
    if p.eat("vscale_range") {
        let bounds = p.list("(", ")", |p| p.number_of(Type::int(32)))?;
        let param = |(key, value): (&str, Attr)| Param { key: Some(key.into()), value };
        let params = ["minRange", "maxRange"].into_iter().zip(bounds).map(param).collect();
        op.attr(
            "vscale_range",
            Attr::new(AttrKind::Dialect { name: "llvm.vscale_range".into(), params }),
        );
    }
    p.format(op, COMDAT)?;
    p.attr_dict_with_keyword(op)?;
    p.function_body(op, &signature)
}

fn print_function(p: &mut OpPrinter, op: Op) {
    let ir = p.ir;
    let Some(func) = op.cast::<Func>(ir) else { return };
    if linkage(ir, op) != "external" {
        print_linkage(p, op);
    }
    let (signature, body) = (func.signature(ir), func.body(ir));
    let inputs: Vec<Type> = signature.parameters().collect();
    p.format(op, FUNCTION_HEAD).format(op, "($CConv^)? $sym_name");
    p.signature(op, Some(body), &inputs, signature.is_variadic, signature.result.as_slice());
    if let Some(range) = func.vscale_range(ir) {
        let bounds =
            ["minRange", "maxRange"].into_iter().filter_map(|key| range.get(key)?.as_int());
        p.str(" vscale_range(").separated(bounds, OpPrinter::display).str(")");
    }
    p.format(op, COMDAT).attr_dict_with_keyword(op, SPELLED).function_body(body);
}
