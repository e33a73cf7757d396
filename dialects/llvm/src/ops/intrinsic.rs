//! The intrinsics that touch memory, or that inform the optimizer and the debugger.

use weftc_core::{Attr, Effect, Ir, Op, OpView, declare::AttrConstraint, eval::Meaning, op};

use super::{call::verify_bundles, math::family, memory::access};
use crate::{constraints::*, meaning::*, syntax};

const VARIABLE: AttrConstraint =
    AttrConstraint::new("#llvm.di_local_variable", |attr| is_named(attr, "llvm.di_local_variable"));
const EXPRESSION: AttrConstraint = ANY_ATTR.or_default(|| Attr::keywords("llvm.di_expression", []));

macro_rules! block_access {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal $operands:tt $(, $len:ident)?;)*) => {access! {$(
        $(#[doc = $doc])*
        pub $view = $name {
            operands $operands
            results {}
            attrs {
                $($len = "len": One(INT_ATTR),)?
                is_volatile = "isVolatile": One(BOOL_ATTR),
                arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR),
                res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR),
            }
        }
    )*}};
}

block_access! {
    /// Copies `len` bytes between ranges that are the same or disjoint.
    Memcpy = "llvm.intr.memcpy" { dst: One(PTR), src: One(PTR), len: One(INT) };
    /// Copies `len` bytes between ranges that may overlap.
    Memmove = "llvm.intr.memmove" { dst: One(PTR), src: One(PTR), len: One(INT) };
    /// Fills `len` bytes.
    Memset = "llvm.intr.memset" { dst: One(PTR), val: One(BYTE), len: One(INT) };
    /// A `memcpy` of constant length that never calls the library.
    MemcpyInline = "llvm.intr.memcpy.inline" { dst: One(PTR), src: One(PTR) }, len;
    /// A `memset` of constant length that never calls the library.
    MemsetInline = "llvm.intr.memset.inline" { dst: One(PTR), val: One(BYTE) }, len;
}

family! {
    { operands { ptr: One(PTR) } syntax: Format("$ptr attr-dict `:` type($ptr)"), }
    /// From here on a stack object is in use.
    LifetimeStart = "llvm.intr.lifetime.start";
    /// From here on a stack object is dead.
    LifetimeEnd = "llvm.intr.lifetime.end";
    /// Frees all that was put on the stack since the `stacksave` that gave `ptr`.
    StackRestore = "llvm.intr.stackrestore";
    /// Starts a `va_list` at the first variadic argument.
    VaStart = "llvm.intr.vastart";
    /// Ends a `va_list`.
    VaEnd = "llvm.intr.vaend";
}

family! {
    { syntax: Format("attr-dict"), }
    /// Stops the program.
    Trap = "llvm.intr.trap";
    /// Stops in the debugger.
    DebugTrap = "llvm.intr.debugtrap";
}

family! {
    { operands { ptr: One(PTR) } results { res: One(PTR) } traits: SAME_TYPE, syntax: Format("$ptr attr-dict `:` type($ptr)"), }
    /// The same address, free of what `invariant_group` promised.
    LaunderInvariantGroup = "llvm.intr.launder.invariant.group";
    /// The same address, for comparing.
    StripInvariantGroup = "llvm.intr.strip.invariant.group";
}

family! {
    {
        operands { value: One(VALUE) }
        attrs { var_info = "varInfo": One(VARIABLE), location_expr = "locationExpr": Optional(EXPRESSION) }
        syntax: Format("$varInfo ($locationExpr^)? `=` $value `:` type($value) attr-dict"),
    }
    /// Tells the debugger the address of a variable.
    DbgDeclare = "llvm.intr.dbg.declare";
    /// Tells the debugger the value of a variable.
    DbgValue = "llvm.intr.dbg.value";
}

op! {
    /// Tells the debugger the place of a label.
    pub DbgLabel = "llvm.intr.dbg.label" {
        attrs { label = "label": One(stripped!("llvm.di_label")) }
        syntax: Format("$label attr-dict"),
    }

    /// Promises that `cond` holds.
    pub Assume = "llvm.intr.assume" {
        operands { cond: One(I1), op_bundle_operands: Many(VALUE) }
        attrs {
            op_bundle_sizes = "op_bundle_sizes": One(I32_ARRAY_ATTR),
            op_bundle_tags = "op_bundle_tags": Optional(STRINGS),
        }
        syntax: syntax::call::ASSUME,
        verify: |op, ir| verify_bundles(op, ir, 1),
    }

    /// Marks where the `restrict` scope of an inlined function starts.
    pub NoAliasScopeDecl = "llvm.intr.experimental.noalias.scope.decl" {
        attrs { scope = "scope": One(stripped!("llvm.alias_scope")) }
        syntax: Format("$scope attr-dict"),
    }

    /// `val`, which probably equals `expected`.
    pub Expect = "llvm.intr.expect" {
        operands { val: One(INT), expected: One(INT) }
        results { res: One(INT) }
        traits: SAME_TYPE,
        effect: Effect::Pure,
        syntax: Format("$val `,` $expected attr-dict `:` type($val)"),
        meaning: IDENTITY,
    }

    /// `val`, which equals `expected` with probability `prob`.
    pub ExpectWithProbability = "llvm.intr.expect.with.probability" {
        operands { val: One(INT), expected: One(INT) }
        results { res: One(INT) }
        attrs { prob = "prob": One(F64_ATTR) }
        traits: SAME_TYPE,
        effect: Effect::Pure,
        syntax: syntax::value::EXPECT_WITH_PROBABILITY,
        meaning: IDENTITY,
    }

    /// Whether the compiler knows `val`.
    pub IsConstant = "llvm.intr.is.constant" {
        operands { val: One(VALUE) }
        results { res: One(I1) }
        effect: Effect::Pure,
        meaning: FALSE,
    }

    /// Asks for the cache line at `addr`.
    pub Prefetch = "llvm.intr.prefetch" {
        operands { addr: One(PTR) }
        attrs { rw = "rw": One(I32_ATTR), hint = "hint": One(I32_ATTR), cache = "cache": One(I32_ATTR) }
    }

    /// From here on `size` bytes do not change.
    pub InvariantStart = "llvm.intr.invariant.start" {
        operands { ptr: One(PTR) }
        results { res: One(PTR) }
        attrs { size = "size": One(I64_ATTR) }
        syntax: Format("$size `,` $ptr attr-dict `:` type($ptr)"),
        type_rules: &[TypeRule::derived("res", "ptr", |_| crate::ptr_type())],
    }

    /// Ends the promise of an `invariant.start`.
    pub InvariantEnd = "llvm.intr.invariant.end" {
        operands { start: One(PTR), ptr: One(PTR) }
        attrs { size = "size": One(I64_ATTR) }
        syntax: Format("$start `,` $size `,` $ptr attr-dict `:` type($ptr)"),
        type_rules: &[TypeRule::derived("start", "ptr", |_| crate::ptr_type())],
    }

    /// Keeps the address bits that `mask` has.
    pub PtrMask = "llvm.intr.ptrmask" {
        operands { ptr: One(PTRS), mask: One(INTS) }
        results { res: One(PTRS) }
        effect: Effect::Pure,
        syntax: Format("$ptr `,` $mask attr-dict `:` functional-type(operands, results)"),
        meaning: Meaning::of::<weftc_arith::AndI>(),
        type_rules: &[TypeRule::same("res", "ptr")],
    }

    /// The address of this thread's copy of a global.
    pub ThreadlocalAddress = "llvm.intr.threadlocal.address" {
        operands { global: One(PTR) }
        results { res: One(PTR) }
        effect: Effect::Pure,
    }

    /// The state of the stack, for `stackrestore`.
    pub StackSave = "llvm.intr.stacksave" {
        results { res: One(PTR) }
        syntax: Format("attr-dict `:` type($res)"),
    }

    /// Copies a `va_list`.
    pub VaCopy = "llvm.intr.vacopy" {
        operands { dest_list: One(PTR), src_list: One(PTR) }
        syntax: Format("$src_list `to` $dest_list attr-dict `:` type(operands)"),
    }

    /// The selector that a landing pad gives for this type.
    pub EhTypeidFor = "llvm.intr.eh.typeid.for" {
        operands { type_info: One(PTR) }
        results { res: One(INT) }
        syntax: Format("$type_info attr-dict `:` functional-type(operands, results)"),
    }

    /// Stops the program because a sanitizer's check failed.
    pub UbsanTrap = "llvm.intr.ubsantrap" {
        attrs { failure_kind = "failureKind": One(I8_ATTR) }
        syntax: syntax::value::SANITIZER_TRAP,
    }

    /// `integer`, with a text and a source place for tools.
    pub Annotation = "llvm.intr.annotation" {
        operands { integer: One(INT), annotation: One(PTR), file_name: One(PTR), line: One(INT) }
        results { res: One(INT) }
        type_rules: &[TypeRule::same("res", "integer")],
    }

    /// `ptr`, with a text and a source place for tools.
    pub PtrAnnotation = "llvm.intr.ptr.annotation" {
        operands { ptr: One(PTR), annotation: One(PTR), file_name: One(PTR), line: One(INT), arguments: One(PTR) }
        results { res: One(PTR) }
        type_rules: &[TypeRule::same("res", "ptr")],
    }

    /// Gives a local variable a text and a source place for tools.
    pub VarAnnotation = "llvm.intr.var.annotation" {
        operands { val: One(PTR), annotation: One(PTR), file_name: One(PTR), line: One(INT), arguments: One(PTR) }
    }
}

/// Whether an op only informs the optimizer or the debugger, so that a pass may erase it.
pub fn is_annotation(ir: &Ir, op: Op) -> bool {
    [
        LifetimeStart::DEF,
        LifetimeEnd::DEF,
        Assume::DEF,
        NoAliasScopeDecl::DEF,
        Prefetch::DEF,
        DbgDeclare::DEF,
        DbgValue::DEF,
        DbgLabel::DEF,
        VarAnnotation::DEF,
    ]
    .contains(&op.def(ir))
}
