//! Calls, and inline assembly.

use weftc_core::{Attr, Ir, Map, Name, Op, Result, Value, Values, declare::Spelling, op};

use super::{control::covers, memory::access, referent, require};
use crate::{Func, FunctionType, Global, Landingpad, constraints::*, syntax};

access! {
    /// Calls the function `callee`, or without one the pointer that is its first operand.
    pub Call = "llvm.call" {
        operands { callee_operands: Many(VALUE), op_bundle_operands: Many(VALUE) }
        results { result: Optional(VALUE) }
        attrs {
            var_callee_type = "var_callee_type": Optional(FUNCTION_TYPE),
            callee = "callee": Optional(SYMBOL_ATTR),
            fastmath_flags = "fastmathFlags": Optional(FAST_MATH),
            calling_convention = "CConv": Optional(CALLING_CONVENTION),
            tail_call_kind = "TailCallKind": Optional(TAIL_CALL),
            memory_effects = "memory_effects": Optional(MEMORY_EFFECTS),
            convergent = "convergent": Optional(UNIT_ATTR),
            no_unwind = "no_unwind": Optional(UNIT_ATTR),
            will_return = "will_return": Optional(UNIT_ATTR),
            op_bundle_sizes = "op_bundle_sizes": One(I32_ARRAY_ATTR),
            op_bundle_tags = "op_bundle_tags": Optional(STRINGS),
            arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR),
            res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR),
            no_inline = "no_inline": Optional(UNIT_ATTR),
            always_inline = "always_inline": Optional(UNIT_ATTR),
            inline_hint = "inline_hint": Optional(UNIT_ATTR),
        }
        syntax: syntax::call::CALL,
        verify: |op, ir| verify_call(op, ir, 1),
        verify_symbols: verify_callee,
    }
}

op! {
    /// A call that goes on at `unwind_dest` if the callee throws.
    pub Invoke = "llvm.invoke" {
        operands {
            callee_operands: Many(VALUE),
            normal_dest_operands: Many(VALUE),
            unwind_dest_operands: Many(VALUE),
            op_bundle_operands: Many(VALUE),
        }
        results { result: Optional(VALUE) }
        attrs {
            var_callee_type = "var_callee_type": Optional(FUNCTION_TYPE),
            callee = "callee": Optional(SYMBOL_ATTR),
            arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR),
            res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR),
            branch_weights = "branch_weights": Optional(I32_ARRAY_ATTR),
            calling_convention = "CConv": Optional(CALLING_CONVENTION),
            op_bundle_sizes = "op_bundle_sizes": One(I32_ARRAY_ATTR),
            op_bundle_tags = "op_bundle_tags": Optional(STRINGS),
        }
        successors { normal_dest, unwind_dest }
        traits: TERMINATOR,
        syntax: syntax::call::INVOKE,
        verify: verify_invoke,
        successor_operands: |op, ir, successor| op.operand_range(ir, 1 + successor),
        verify_symbols: verify_callee,
    }

    /// Calls an intrinsic that has no op of its own, by its full name.
    pub CallIntrinsic = "llvm.call_intrinsic" {
        operands { args: Many(VALUE), op_bundle_operands: Many(VALUE) }
        results { result: Optional(VALUE) }
        attrs {
            intrin = "intrin": One(STRING_ATTR),
            fastmath_flags = "fastmathFlags": Optional(FAST_MATH),
            op_bundle_sizes = "op_bundle_sizes": One(I32_ARRAY_ATTR),
            op_bundle_tags = "op_bundle_tags": Optional(STRINGS),
            arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR),
            res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR),
        }
        syntax: syntax::call::INTRINSIC_CALL,
        verify: verify_intrinsic_call,
    }

    /// Assembly text with LLVM's operand constraints.
    pub InlineAsm = "llvm.inline_asm" {
        operands { inputs: Many(VALUE) }
        results { res: Optional(VALUE) }
        attrs {
            asm_string = "asm_string": One(BYTES_ATTR),
            constraints = "constraints": One(STRING_ATTR),
            has_side_effects = "has_side_effects": Optional(UNIT_ATTR),
            is_align_stack = "is_align_stack": Optional(UNIT_ATTR),
            tail_call_kind = "tail_call_kind": Optional(TAIL_CALL.spelled(Spelling::Stripped("llvm.tailcallkind"))),
            asm_dialect = "asm_dialect": Optional(ASM_DIALECT),
            operand_attrs = "operand_attrs": Optional(ARRAY_ATTR),
        }
        syntax: Format("(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)?
            (`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)?
            (`operand_attrs` `=` $operand_attrs^)? attr-dict
            $asm_string `,` $constraints $inputs `:` functional-type(operands, results)"),
    }
}

/// What a call calls.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Callee {
    Direct(Name),
    Indirect(Value),
}

/// What `llvm.call` and `llvm.invoke` share.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct CallSite(Op);

impl CallSite {
    /// The discardable attribute that holds the function attributes that MLIR has no place for.
    pub const PASSTHROUGH: &str = "llvm.passthrough";

    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        (op.is::<Call>(ir) || op.is::<Invoke>(ir)).then_some(Self(op))
    }

    pub fn callee(self, ir: &Ir) -> Callee {
        let symbol = self.0.attr(ir, "callee").and_then(Attr::as_symbol);
        symbol.map_or_else(|| Callee::Indirect(self.0.operand(ir, 0)), Callee::Direct)
    }

    pub fn arguments(self, ir: &Ir) -> Values {
        let mut operands = self.0.operand_group(ir, 0);
        if self.0.attr(ir, "callee").is_none() {
            operands.remove(0);
        }
        operands
    }

    /// Whether the call itself carries a function attribute, such as `nobuiltin`.
    pub fn has_passthrough(self, ir: &Ir, name: &str) -> bool {
        super::function::lists(self.0.attr(ir, Self::PASSTHROUGH), name)
    }
}

impl Call {
    /// A direct call. The caller adds any result.
    pub fn direct(callee: Name, arguments: &[Value]) -> weftc_core::NewOp {
        let call = Self::build().operand_groups(&[arguments, &[]]);
        call.attr("callee", Attr::symbol(callee)).attr("op_bundle_sizes", Attr::int_array(32, []))
    }

    pub fn site(self) -> CallSite {
        CallSite(self.0)
    }

    /// The name of the function, if the call is direct.
    pub fn callee_name(self, ir: &Ir) -> Option<Name> {
        self.callee(ir)?.as_symbol()
    }

    pub fn arguments(self, ir: &Ir) -> Values {
        self.site().arguments(ir)
    }
}

/// The tag and the operands of each operand bundle of a call or an `assume`.
pub fn operand_bundles(ir: &Ir, op: Op) -> Vec<(Attr, Values)> {
    let Some(tags) = op.attr(ir, "op_bundle_tags").and_then(Attr::as_array) else {
        return Vec::new();
    };
    let sizes = op.attr(ir, "op_bundle_sizes").and_then(Attr::as_int_array).unwrap_or_default();
    let mut operands =
        op.operand_group(ir, op.def(ir).operands.len().saturating_sub(1)).into_iter();
    tags.iter()
        .zip(sizes)
        .map(|(&tag, &size)| (tag, operands.by_ref().take(size as usize).collect()))
        .collect()
}

fn verify_callee(op: Op, ir: &Ir, symbols: &Map<Name, Op>) -> Result<()> {
    let Some(callee) = op.attr(ir, "callee") else { return Ok(()) };
    let target = referent(op, ir, symbols, callee)?;
    require!(op, ir, !target.is::<Global>(ir), "calls {callee}, which is no function");
    let Some(signature) = target.cast::<Func>(ir).map(|func| func.signature(ir)) else {
        return Ok(());
    };
    let is_stated =
        !signature.is_variadic || op.is::<Invoke>(ir) || op.attr(ir, "var_callee_type").is_some();
    require!(op, ir, is_stated, "must state the type of its variadic callee, in `vararg(...)`");
    verify_signature(CallSite(op), ir, signature)
}

pub(super) fn verify_bundles(op: Op, ir: &Ir, group: usize) -> Result<()> {
    let sizes = op.attr(ir, "op_bundle_sizes").and_then(Attr::as_int_array).unwrap_or_default();
    let tags = op.attr(ir, "op_bundle_tags").and_then(Attr::as_array).unwrap_or_default();
    let fits = covers(sizes, op.operand_range(ir, group).len()) && sizes.len() == tags.len();
    require!(op, ir, fits, "needs one size and one tag for each operand bundle");
    Ok(())
}

fn verify_call(op: Op, ir: &Ir, bundles: usize) -> Result<()> {
    let first = op.operand_group(ir, 0).first().map(|value| value.ty(ir));
    let has_callee = op.attr(ir, "callee").is_some() || first.is_some_and(is_pointer);
    require!(op, ir, has_callee, "needs a `callee`, or a pointer as its first operand");
    let stated = op.attr(ir, "var_callee_type").and_then(Attr::as_type).and_then(FunctionType::of);
    if let Some(signature) = stated {
        require!(
            op,
            ir,
            signature.is_variadic,
            "expected var_callee_type to be a variadic function type"
        );
        verify_signature(CallSite(op), ir, signature)?;
    }
    verify_bundles(op, ir, bundles)
}

/// Checks a call's arguments and result against what it calls.
fn verify_signature(site: CallSite, ir: &Ir, signature: FunctionType) -> Result<()> {
    let (op, arguments) = (site.0, site.arguments(ir));
    let (expected, found) = (signature.parameters().len(), arguments.len());
    let fits = found == expected || signature.is_variadic && found > expected;
    require!(op, ir, fits, "passes {found} arguments to a function that takes {expected}");
    for (index, (argument, parameter)) in arguments.iter().zip(signature.parameters()).enumerate() {
        let ty = argument.ty(ir);
        require!(
            op,
            ir,
            ty == parameter,
            "passes {ty} as argument {index}, which must be {parameter}"
        );
    }
    let result = op.results(ir).first().map(|result| result.ty(ir));
    require!(op, ir, result == signature.result, "result type differs from that of its callee");
    Ok(())
}

fn verify_invoke(op: Op, ir: &Ir) -> Result<()> {
    let first = Invoke(op).unwind_dest(ir).first_op(ir);
    let lands = first.is_some_and(|first| first.is::<Landingpad>(ir));
    require!(op, ir, lands, "must unwind to a block that starts with `llvm.landingpad`");
    verify_call(op, ir, 3)
}

fn verify_intrinsic_call(op: Op, ir: &Ir) -> Result<()> {
    let name = CallIntrinsic(op).intrin(ir).as_str().unwrap_or_default();
    require!(op, ir, name.starts_with("llvm."), "intrinsic name must start with 'llvm.'");
    verify_bundles(op, ir, 1)
}
