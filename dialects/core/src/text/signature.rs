//! The signatures of function-like ops.

use super::{Argument, OpParser, OpPrinter, OpState, Parser, RegionStyle};
use crate::{Attr, AttrKind, NamedAttr, Op, Region, Result, Type, declare::Syntax};

const ARGUMENT_ATTRS: &str = "arg_attrs";
const RESULT_ATTRS: &str = "res_attrs";
const VISIBILITIES: &[&str] = &["public", "private", "nested"];

/// `private @name(%a: i32 {attrs}) -> i32 attributes {...} {...}`, for an op with one region and
/// the attributes `sym_name` and `function_type`, a builtin function type.
pub const FUNCTION_SYNTAX: Syntax = Syntax::Custom { parse: parse_function, print: print_function };

/// `(%a: i32 {attrs}, ...) -> (i32 {attrs})`, as it was read.
#[derive(Default)]
pub struct Signature<'a> {
    /// Empty if the inputs have no names, as in a declaration.
    pub arguments: Vec<Argument<'a>>,
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    pub is_variadic: bool,
}

impl<'a> OpParser<'a> {
    /// Takes a signature, and gives `op` the `arg_attrs` and `res_attrs` that it states.
    pub fn signature(&mut self, op: &mut OpState) -> Result<Signature<'a>> {
        let mut signature = Signature::default();
        let mut input_attrs = Vec::new();
        self.list("(", ")", |p| {
            if signature.is_variadic {
                return Err(p.error("`...` must come last"));
            }
            signature.is_variadic = p.eat("...");
            if signature.is_variadic {
                return Ok(());
            }
            let is_named = if signature.inputs.is_empty() {
                p.peek("%")
            } else {
                !signature.arguments.is_empty()
            };
            let name = is_named
                .then(|| p.operand().and_then(|name| p.expect(":").map(|()| name)))
                .transpose()?;
            let (ty, attrs) = attributed_type(p)?;
            match name {
                Some(name) => signature.arguments.push(p.located_argument(name, ty)?),
                None if p.peek("loc") => drop(p.attr()?),
                None => {}
            }
            signature.inputs.push(ty);
            input_attrs.push(attrs);
            Ok(())
        })?;
        let results = match self.eat("->") {
            false => Vec::new(),
            true if self.peek("(") => self.list("(", ")", attributed_type)?,
            true => vec![(self.ty()?, Vec::new())],
        };
        let result_attrs;
        (signature.results, result_attrs) = results.into_iter().unzip();
        for (key, lists) in [(ARGUMENT_ATTRS, input_attrs), (RESULT_ATTRS, result_attrs)] {
            if lists.iter().any(|list| !list.is_empty()) {
                op.attr(key, Attr::array(lists.into_iter().map(Attr::dictionary)));
            }
        }
        Ok(signature)
    }

    /// Takes a function's body if one comes next, and adds it to `op`.
    pub fn function_body(&mut self, op: &mut OpState, signature: &Signature<'a>) -> Result<()> {
        if !self.peek("{") || self.peek("{-#") {
            return Ok(());
        }
        let (loc, blocks) = (self.loc(), self.region(op, &signature.arguments)?);
        if blocks.is_empty() {
            crate::fail!(loc, "a function's body cannot be empty");
        }
        op.region(blocks);
        Ok(())
    }
}

fn attributed_type(p: &mut Parser) -> Result<(Type, Vec<NamedAttr>)> {
    Ok((p.ty()?, p.optional_dictionary()?))
}

impl OpPrinter<'_> {
    /// Writes `(inputs) -> results` with the `arg_attrs` and `res_attrs` of `op`. If `body` has a
    /// block, its arguments name the inputs. A call has no `body`, and always gets its arrow.
    pub fn signature(
        &mut self,
        op: Op,
        body: Option<Region>,
        inputs: &[Type],
        is_variadic: bool,
        results: &[Type],
    ) -> &mut Self {
        let ir = self.ir;
        let attrs_of = |key| {
            let lists = op.attr(ir, key).and_then(Attr::as_array).unwrap_or_default();
            move |index: usize| {
                lists.get(index).copied().filter(|list| !matches!(list.kind(), AttrKind::Dictionary(entries) if entries.is_empty()))
            }
        };
        let (input_attrs, result_attrs) = (attrs_of(ARGUMENT_ATTRS), attrs_of(RESULT_ATTRS));
        let attributed = |p: &mut Self, ty, attrs: Option<Attr>| {
            p.ty(ty);
            attrs.map(|attrs| p.str(" ").attr(attrs));
        };
        let arguments = body
            .and_then(|body| body.entry(ir))
            .map(|entry| entry.arguments(ir))
            .unwrap_or_default();
        self.str("(").separated(inputs.iter().enumerate(), |p, (index, &ty)| {
            let argument = arguments.get(index);
            argument.map(|&argument| p.value(argument).str(": "));
            attributed(p, ty, input_attrs(index));
            argument.map(|&argument| p.argument_loc(argument));
            p
        });
        if is_variadic {
            self.str(if inputs.is_empty() { "..." } else { ", ..." });
        }
        self.str(")");
        match *results {
            [] if body.is_some() => self,
            [ty] if ty.signature().is_none() && result_attrs(0).is_none() => {
                self.str(" -> ").ty(ty)
            }
            _ => self
                .str(" -> (")
                .separated(results.iter().enumerate(), |p, (index, &ty)| {
                    attributed(p, ty, result_attrs(index));
                    p
                })
                .str(")"),
        }
    }

    /// Writes a space and a function's body, if it has one.
    pub fn function_body(&mut self, body: Region) -> &mut Self {
        match body.entry(self.ir) {
            Some(_) => self.str(" ").region(body, RegionStyle::NoEntryLabel),
            None => self,
        }
    }
}

fn parse_function<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    if let Some(index) = p.eat_one_of(VISIBILITIES) {
        op.attr("sym_visibility", Attr::string(VISIBILITIES[index]));
    }
    op.attr("sym_name", Attr::string(p.symbol()?.as_str()));
    let signature = p.signature(op)?;
    if signature.is_variadic {
        crate::fail!(op.loc(), "`{}` cannot be variadic", op.def().name);
    }
    op.attr(
        "function_type",
        Attr::ty(Type::function(signature.inputs.clone(), signature.results.clone())),
    );
    p.attr_dict_with_keyword(op)?;
    p.function_body(op, &signature)
}

fn print_function(p: &mut OpPrinter, op: Op) {
    let ir = p.ir;
    if let Some(visibility) = op.attr(ir, "sym_visibility").and_then(Attr::as_str) {
        p.str(" ").str(visibility);
    }
    let signature = op.attr(ir, "function_type").and_then(Attr::as_type).and_then(Type::signature);
    let (inputs, results) = signature.unwrap_or_default();
    let body = op.region(ir, 0);
    p.str(" ").symbol(op.symbol_name(ir).as_deref().unwrap_or_default());
    p.signature(op, Some(body), inputs, false, results);
    p.attr_dict_with_keyword(
        op,
        &["sym_name", "sym_visibility", "function_type", ARGUMENT_ATTRS, RESULT_ATTRS],
    );
    p.function_body(body);
}
