//! The dialect's ops.

use weftc_arith::constraints::FAST_MATH;
use weftc_core::{
    Attr, AttrKind, Effect, Ir, Map, Name, Op, OpView, Result, Type,
    declare::{AttrConstraint, Spelling, Syntax::Format, TypeConstraint, TypeRule, constraints::*},
    expect_types, fail, op,
};

use crate::{
    complex_part, pointee, syntax,
    types::{is_scope, reference_to},
};

const REFERENCE: TypeConstraint = TypeConstraint::new("a `!fir.ref`", |ty| pointee(ty).is_some());
const SCOPE: TypeConstraint = TypeConstraint::new("`!fir.dscope`", is_scope);
const COMPLEX: TypeConstraint =
    TypeConstraint::new("a complex number", |ty| complex_part(ty).is_some());
/// For the operands that only arrays and strings have. The generic form counts their groups.
const ABSENT: TypeConstraint =
    TypeConstraint::new("absent, as only scalars are covered", |_| false);

const PART: AttrConstraint = AttrConstraint::new(
    "`[0 : index]` or `[1 : index]`",
    |attr| matches!(attr.as_array(), Some([only]) if matches!(only.as_int(), Some(0 | 1))),
);
const PROCEDURE: AttrConstraint = AttrConstraint::new(
    "`#fir.proc_attrs`",
    |attr| matches!(attr.kind(), AttrKind::Dialect { name, .. } if &**name == "fir.proc_attrs"),
)
.spelled(Spelling::Stripped("fir.proc_attrs"));
const OFFSET: AttrConstraint = INT_ATTR.or_default(|| syntax::unsigned(0, 64));

fn pointee_or_self(ty: Type) -> Type {
    pointee(ty).unwrap_or(ty)
}

op! {
    /// Reserves a variable on the stack.
    pub Alloca = "fir.alloca" {
        operands { typeparams: Many(ABSENT), shape: Many(ABSENT) }
        results { result: One(REFERENCE) }
        attrs {
            in_type = "in_type": One(TYPE_ATTR),
            unique_name = "uniq_name": Optional(STRING_ATTR),
            source_name = "bindc_name": Optional(STRING_ATTR),
            pinned = "pinned": Optional(UNIT_ATTR),
        }
        effect: Effect::Allocate,
        syntax: syntax::ALLOCA,
        verify: |op, ir| {
            let stated = Vec::from_iter(Alloca(op).in_type(ir).as_type().map(reference_to));
            expect_types(ir, op, "results", &op.results(ir), &stated, "`in_type`")
        },
    }

    /// Gives storage its Fortran name and attributes. The result is the same address.
    pub Declare = "fir.declare" {
        operands {
            memref: One(REFERENCE),
            shape: Optional(ABSENT),
            typeparams: Many(ABSENT),
            dummy_scope: Optional(SCOPE),
            storage: Optional(ABSENT),
        }
        results { result: One(REFERENCE) }
        attrs {
            unique_name = "uniq_name": One(STRING_ATTR),
            fortran_attrs = "fortran_attrs": Optional(ANY_ATTR),
            argument_number = "dummy_arg_no": Optional(INT_ATTR),
            storage_offset = "storage_offset": Optional(OFFSET),
        }
        syntax: syntax::DECLARE,
        type_rules: &[TypeRule::same("result", "memref")],
    }

    /// Stands for one call of a procedure, to which its dummy arguments belong.
    pub DummyScope = "fir.dummy_scope" {
        results { result: One(SCOPE) }
        syntax: Format("attr-dict `:` type($result)"),
    }

    /// A value that has not been set.
    pub Undefined = "fir.undefined" {
        results { result: One(ANY) }
        effect: Effect::Pure,
        syntax: Format("type($result) attr-dict"),
    }

    /// A value whose bits are all zero.
    pub ZeroBits = "fir.zero_bits" {
        results { result: One(ANY) }
        effect: Effect::Pure,
        syntax: Format("type($result) attr-dict"),
    }

    /// Reads a variable.
    pub Load = "fir.load" {
        operands { memref: One(REFERENCE) }
        results { result: One(ANY) }
        effect: Effect::Read,
        syntax: Format("$memref attr-dict `:` type($memref)"),
        type_rules: &[TypeRule::derived("result", "memref", pointee_or_self)],
    }

    /// Writes a variable.
    pub Store = "fir.store" {
        operands { value: One(ANY), memref: One(REFERENCE) }
        effect: Effect::Write,
        syntax: Format("$value `to` $memref attr-dict `:` type($memref)"),
        type_rules: &[TypeRule::derived("value", "memref", pointee_or_self)],
    }

    /// Converts between numbers, between complex numbers or between addresses.
    pub Convert = "fir.convert" {
        operands { value: One(ANY) }
        results { result: One(ANY) }
        effect: Effect::Pure,
        syntax: Format("$value attr-dict `:` functional-type($value, results)"),
    }

    /// Fortran's parentheses, across which nothing may be reassociated.
    pub NoReassoc = "fir.no_reassoc" {
        operands { value: One(ANY) }
        results { result: One(ANY) }
        traits: SAME_TYPE,
        effect: Effect::Pure,
        syntax: Format("$value attr-dict `:` type($result)"),
    }

    /// Calls a function by name.
    pub Call = "fir.call" {
        operands { arguments: Many(ANY) }
        results { results: Many(ANY) }
        attrs {
            callee = "callee": One(SYMBOL_ATTR),
            procedure = "procedure_attrs": Optional(PROCEDURE),
            fastmath = "fastmath": Optional(FAST_MATH),
        }
        syntax: Format("$callee `(` $arguments `)` (`proc_attrs` `` $procedure_attrs^)?
            (`fastmath` `` $fastmath^)? attr-dict `:` functional-type($arguments, results)"),
        verify_symbols: verify_call,
    }

    /// The real (0) or imaginary (1) part of a complex number.
    pub ExtractValue = "fir.extract_value" {
        operands { complex: One(COMPLEX) }
        results { result: One(ANY) }
        attrs { coordinate = "coor": One(PART) }
        effect: Effect::Pure,
        syntax: Format("$complex `,` $coor attr-dict `:` functional-type(operands, results)"),
        type_rules: &[TypeRule::derived("result", "complex", |ty| complex_part(ty).unwrap_or(ty))],
    }

    /// A complex number with one part replaced.
    pub InsertValue = "fir.insert_value" {
        operands { complex: One(COMPLEX), value: One(ANY) }
        results { result: One(COMPLEX) }
        attrs { coordinate = "coor": One(PART) }
        effect: Effect::Pure,
        syntax: Format("$complex `,` $value `,` $coor attr-dict `:` functional-type(operands, results)"),
        type_rules: &[
            TypeRule::derived("value", "complex", |ty| complex_part(ty).unwrap_or(ty)),
            TypeRule::same("result", "complex"),
        ],
    }

    /// Negates a complex number.
    pub NegC = "fir.negc" {
        operands { value: One(COMPLEX) }
        results { result: One(COMPLEX) }
        traits: SAME_TYPE,
        effect: Effect::Pure,
        syntax: Format("$value attr-dict `:` type($result)"),
    }
}

macro_rules! binary {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal;)*) => {op! {$(
        $(#[doc = $doc])*
        pub $view = $name {
            operands { lhs: One(COMPLEX), rhs: One(COMPLEX) }
            results { result: One(COMPLEX) }
            attrs { fastmath = "fastmath": Optional(FAST_MATH) }
            traits: SAME_TYPE,
            effect: Effect::Pure,
            syntax: Format("$lhs `,` $rhs attr-dict `:` type($result)"),
        }
    )*}};
}

binary! {
    /// Adds complex numbers.
    AddC = "fir.addc";
    /// Subtracts complex numbers.
    SubC = "fir.subc";
    /// Multiplies complex numbers with four products, and recovers no infinity.
    MulC = "fir.mulc";
    /// Divides complex numbers.
    DivC = "fir.divc";
}

fn verify_call(op: Op, ir: &Ir, symbols: &Map<Name, Op>) -> Result<()> {
    let callee = Call::wrap(op).callee(ir);
    let function = callee.as_symbol().and_then(|name| symbols.get(&name));
    let ty = function.and_then(|function| function.attr(ir, "function_type"));
    let Some((inputs, results)) = ty.and_then(Attr::as_type).and_then(Type::signature) else {
        fail!(op.loc(ir), "`fir.call` refers to `{callee}`, but no `func.func` has that name");
    };
    expect_types(ir, op, "arguments", &op.operands(ir), inputs, "the callee")?;
    expect_types(ir, op, "results", &op.results(ir), results, "the callee")
}
