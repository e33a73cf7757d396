//! Templates and their parameters.

use weftc_core::{
    Attr, AttrKind, Effect, Ir, Op, Result,
    declare::{
        AttrConstraint, Syntax,
        constraints::{ANY, INDEX, SYMBOL_ATTR, SYMBOL_NAME_ATTR, TYPE_ATTR},
    },
    fail, op,
};

use crate::{simplify::simplify, syntax, unify::expect_unifies};

const MAP_ATTR: AttrConstraint =
    AttrConstraint::new("an affine map", |attr| matches!(attr.kind(), AttrKind::AffineMap(_)));

op! {
    /// Parameters, and the structs and functions that depend on them.
    pub Template = "poly.template" {
        attrs { name = "sym_name": One(SYMBOL_NAME_ATTR) }
        regions { body }
        traits: ISOLATED | SYMBOL | SYMBOL_TABLE | NO_TERMINATOR,
        syntax: Syntax::Format("$sym_name $body attr-dict"),
        verify_symbols: crate::verify::verify_if_last,
    }

    /// A parameter of a template.
    pub Param = "poly.param" {
        attrs { name = "sym_name": One(SYMBOL_NAME_ATTR), ty = "type_opt": Optional(TYPE_ATTR) }
        traits: SYMBOL,
        syntax: Syntax::Format("$sym_name (`:` $type_opt^)? attr-dict"),
        parents: &["poly.template"],
    }

    /// A constant that is computed from a template's parameters.
    pub Expr = "poly.expr" {
        attrs { name = "sym_name": One(SYMBOL_NAME_ATTR) }
        regions { body }
        traits: ISOLATED | SYMBOL | SINGLE_BLOCK,
        syntax: Syntax::Format("$sym_name $body attr-dict"),
        parents: &["poly.template"],
    }

    /// Gives a `poly.expr` its value.
    pub Yield = "poly.yield" {
        operands { value: One(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("$value `:` type($value) attr-dict"),
        parents: &["poly.expr"],
    }

    /// The value of a template's parameter or expression.
    pub ReadConst = "poly.read_const" {
        results { result: One(ANY) }
        attrs { name = "const_name": One(SYMBOL_ATTR) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$const_name `:` type($result) attr-dict"),
    }

    /// A value under another type that some binding of parameters makes equal.
    pub UnifiableCast = "poly.unifiable_cast" {
        operands { input: One(ANY) }
        results { result: One(ANY) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$input `:` functional-type($input, results) attr-dict"),
        verify: |op, ir| expect_unifies(op, ir, op.operand(ir, 0), op.result(ir, 0).ty(ir)),
    }

    /// The result of an affine map.
    pub ApplyMap = "poly.applymap" {
        operands { map_operands: Many(INDEX) }
        results { result: One(INDEX) }
        attrs { map = "map": One(MAP_ATTR) }
        effect: Effect::Pure,
        syntax: Syntax::Custom {
            parse: |p, op| {
                syntax::parse_maps(p, op)?;
                op.attr("map", simplify(p.attr()?));
                p.attr_dict(op)
            },
            print: |p, op| {
                syntax::print_maps(p, op, "", "");
                syntax::print_other_attrs(p.format(op, "$map"), op);
            },
        },
        verify: verify_apply,
    }
}

fn verify_apply(op: Op, ir: &Ir) -> Result<()> {
    match (op.attr(ir, "map").map(Attr::kind), syntax::map_operands(op, ir).as_deref()) {
        (Some(AttrKind::AffineMap(map)), Some([inputs]))
            if (map.dims, map.symbols, map.exprs.len())
                == (inputs.dimensions.len(), inputs.symbols.len(), 1) =>
        {
            Ok(())
        }
        _ => fail!(
            op.loc(ir),
            "`poly.applymap` needs a map with one result, and a value for each of its inputs"
        ),
    }
}
