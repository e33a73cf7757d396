//! Functions.

use weftc_core::{Attr, CompositeLoc, Ir, Loc, Name, Op, Result, op};

use super::require;
use crate::{FunctionType, constraints::*, syntax};

op! {
    /// A function with its ABI facts. It is a declaration if its body is empty.
    pub Func = "llvm.func" {
        attrs {
            sym_name = "sym_name": One(SYMBOL_NAME_ATTR),
            sym_visibility = "sym_visibility": Optional(STRING_ATTR),
            function_type = "function_type": One(FUNCTION_TYPE),
            linkage = "linkage": Optional(LINKAGE.or_default(|| Attr::keywords("llvm.linkage", ["external"]))),
            dso_local = "dso_local": Optional(UNIT_ATTR),
            calling_convention = "CConv": Optional(CALLING_CONVENTION),
            comdat = "comdat": Optional(SYMBOL_PATH),
            convergent = "convergent": Optional(UNIT_ATTR),
            personality = "personality": Optional(SYMBOL_ATTR),
            garbage_collector = "garbageCollector": Optional(STRING_ATTR),
            passthrough = "passthrough": Optional(ARRAY_ATTR),
            arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR),
            res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR),
            function_entry_count = "function_entry_count": Optional(I64_ATTR),
            memory_effects = "memory_effects": Optional(MEMORY_EFFECTS),
            visibility = "visibility_": Optional(or_first(VISIBILITY)),
            section = "section": Optional(BYTES_ATTR),
            unnamed_addr = "unnamed_addr": Optional(or_first(UNNAMED_ADDR)),
            alignment = "alignment": Optional(I64_ATTR),
            vscale_range = "vscale_range": Optional(ANY_ATTR),
            frame_pointer = "frame_pointer": Optional(ANY_ATTR),
            target_cpu = "target_cpu": Optional(STRING_ATTR),
            tune_cpu = "tune_cpu": Optional(STRING_ATTR),
            reciprocal_estimates = "reciprocal_estimates": Optional(STRING_ATTR),
            prefer_vector_width = "prefer_vector_width": Optional(STRING_ATTR),
            target_features = "target_features": Optional(ANY_ATTR),
            no_infs_fp_math = "no_infs_fp_math": Optional(BOOL_ATTR),
            no_nans_fp_math = "no_nans_fp_math": Optional(BOOL_ATTR),
            no_signed_zeros_fp_math = "no_signed_zeros_fp_math": Optional(BOOL_ATTR),
            denormal_fp_math = "denormal_fp_math": Optional(STRING_ATTR),
            denormal_fp_math_f32 = "denormal_fp_math_f32": Optional(STRING_ATTR),
            denormal_fpenv = "denormal_fpenv": Optional(ANY_ATTR),
            fp_contract = "fp_contract": Optional(STRING_ATTR),
            instrument_function_entry = "instrument_function_entry": Optional(STRING_ATTR),
            instrument_function_exit = "instrument_function_exit": Optional(STRING_ATTR),
            no_inline = "no_inline": Optional(UNIT_ATTR),
            always_inline = "always_inline": Optional(UNIT_ATTR),
            inline_hint = "inline_hint": Optional(UNIT_ATTR),
            no_unwind = "no_unwind": Optional(UNIT_ATTR),
            will_return = "will_return": Optional(UNIT_ATTR),
            optimize_none = "optimize_none": Optional(UNIT_ATTR),
            uwtable_kind = "uwtable_kind": Optional(ANY_ATTR),
        }
        regions { body }
        traits: ISOLATED | SYMBOL | CALLABLE,
        syntax: syntax::symbol::FUNCTION,
        verify: verify_function,
    }
}

impl Func {
    pub fn name(self, ir: &Ir) -> Name {
        self.symbol_name(ir).expect("the verifier requires a name")
    }

    pub fn signature(self, ir: &Ir) -> FunctionType {
        let ty = self.function_type(ir).as_type().and_then(FunctionType::of);
        ty.expect("the verifier requires a function type")
    }

    pub fn is_declaration(self, ir: &Ir) -> bool {
        self.body(ir).entry(ir).is_none()
    }

    /// One attribute of one parameter, such as `llvm.readonly`.
    pub fn parameter_attr(self, ir: &Ir, index: usize, key: &str) -> Option<Attr> {
        self.arg_attrs(ir)?.as_array()?.get(index)?.get(key)
    }

    /// Whether `passthrough` has an attribute, such as `nobuiltin`.
    pub fn has_passthrough(self, ir: &Ir, name: &str) -> bool {
        lists(self.passthrough(ir), name)
    }

    /// The name that debug information gives the function, without its scope.
    pub fn source_name(self, ir: &Ir) -> Option<Name> {
        match self.loc(ir) {
            Loc::Composite(CompositeLoc::Named { name, .. }) => Some(*name),
            Loc::Composite(CompositeLoc::Fused { metadata, .. }) => {
                metadata.as_ref()?.get("name")?.as_str().map(Name::new)
            }
            _ => None,
        }
    }
}

/// The word of a function's, global's or alias's linkage.
pub fn linkage(ir: &Ir, op: Op) -> &'static str {
    op.attr(ir, "linkage").and_then(|linkage| linkage.words().next()).unwrap_or("external")
}

/// Whether no other file can name this symbol.
pub fn has_local_linkage(ir: &Ir, op: Op) -> bool {
    matches!(linkage(ir, op), "internal" | "private")
}

pub(super) fn lists(passthrough: Option<Attr>, name: &str) -> bool {
    let key = |entry: &Attr| entry.as_array().and_then(<[_]>::first).unwrap_or(entry).as_str();
    passthrough.and_then(Attr::as_array).unwrap_or_default().iter().any(|e| key(e) == Some(name))
}

#[rustfmt::skip]
const POINTER_ATTRS: &[&str] = &[
    "llvm.noalias", "llvm.readonly", "llvm.readnone", "llvm.writeonly", "llvm.nocapture",
    "llvm.nonnull", "llvm.byval", "llvm.sret", "llvm.align", "llvm.dereferenceable",
];

fn verify_function(op: Op, ir: &Ir) -> Result<()> {
    let func = Func(op);
    let (signature, linkage) = (func.signature(ir), linkage(ir, op));
    let count = |attrs: Option<Attr>| attrs.and_then(Attr::as_array).map(<[_]>::len);
    let parameters = signature.parameters().len();
    let fits = count(func.arg_attrs(ir)).is_none_or(|count| count == parameters);
    require!(
        op,
        ir,
        fits,
        "needs one entry in `arg_attrs` for each of its {parameters} parameters"
    );
    for (index, ty) in signature.parameters().enumerate().filter(|&(_, ty)| !is_pointer(ty)) {
        let misplaced =
            POINTER_ATTRS.iter().find(|key| func.parameter_attr(ir, index, key).is_some());
        require!(
            op,
            ir,
            misplaced.is_none(),
            "has `{}` on a parameter of type {ty}",
            misplaced.unwrap_or(&"")
        );
    }
    require!(op, ir, linkage != "common", "cannot have 'common' linkage");
    let conflicts = func.no_inline(ir).is_some() && func.always_inline(ir).is_some();
    require!(op, ir, !conflicts, "cannot be both `no_inline` and `always_inline`");
    let Some(entry) = func.body(ir).entry(ir) else {
        let is_external = matches!(linkage, "external" | "extern_weak");
        require!(
            op,
            ir,
            is_external,
            "without a body must have 'external' or 'extern_weak' linkage"
        );
        return Ok(());
    };
    let arguments = entry.arguments(ir);
    let matches = arguments.iter().map(|argument| argument.ty(ir)).eq(signature.parameters());
    require!(op, ir, matches, "entry block arguments must have the types of the signature");
    Ok(())
}
