//! What keeps a scope on the host, as far as can be seen without preparing it.

use weftc_core::{Diagnostic, Op, Type, TypeKind};
use weftc_llvm as llvm;

use super::survey::{Kind, Scope, Survey};
use crate::{
    prepare::{self, Call},
    source_name,
};

/// The functions through which a program can see `errno`.
const READS_ERRNO: [&str; 5] = ["__errno_location", "__error", "perror", "err", "warn"];
/// The functions through which it can see floating-point flags, or set a rounding mode.
const USES_ENVIRONMENT: [&str; 6] =
    ["fesetround", "fesetenv", "fetestexcept", "fegetexceptflag", "feenableexcept", "fegetenv"];

#[derive(Clone)]
pub(super) struct Obstacle {
    op: Op,
    /// Completes "the kernel ...".
    cause: String,
}

impl Obstacle {
    /// The first obstacle in each scope or its parts.
    pub(super) fn of_all(survey: &Survey) -> Vec<Option<Self>> {
        let uses = |names: &[&str]| survey.around.symbols.keys().any(|it| names.contains(&&**it));
        let watched = Watched { errno: uses(&READS_ERRNO), environment: uses(&USES_ENVIRONMENT) };
        let mut all: Vec<Option<Self>> = vec![None; survey.scopes.len()];
        for &id in &survey.order {
            let at = |op| Some(Self { op, cause: cause(survey, watched, op)? });
            let inherited = || survey.scopes[id].parts.iter().find_map(|it| all[it.scope].clone());
            all[id] = survey.own_ops(id).find_map(at).or_else(inherited);
        }
        for (scope, obstacle) in survey.scopes.iter().zip(&mut all) {
            if obstacle.is_none() && scope.kind == Kind::Function {
                *obstacle = boundary(survey, scope).map(|cause| Self { op: scope.op, cause });
            }
        }
        all
    }

    pub(super) fn diagnostic(&self, survey: &Survey, kernel: &str) -> Diagnostic {
        let message = format!("`{kernel}` cannot run on the Fabric: it {}", self.cause);
        Diagnostic::error(prepare::place(survey.ir(), self.op), message)
    }
}

/// The state of the host that the program looks at, and that the Fabric does not have.
#[derive(Clone, Copy)]
struct Watched {
    errno: bool,
    environment: bool,
}

fn cause(survey: &Survey, watched: Watched, op: Op) -> Option<String> {
    let (ir, around) = (survey.ir(), &survey.around);
    let call = Call::of(ir, op);
    if call.as_ref().is_some_and(|call| call.definition(ir, around).is_some()) {
        return None;
    }
    if watched.environment && !op.is::<llvm::Store>(ir) && prepare::takes_floats(ir, op) {
        return Some("computes with floats, and the program uses `<fenv.h>`".into());
    }
    let is_complex = prepare::complex::needs_range(ir, around, op);
    match call {
        _ if is_complex && around.complex.keeps_calls() => {
            prepare::cause_of_refusal(ir, around, op)
        }
        Some(call) if is_complex || prepare::is_modelled(ir, around, op) => {
            let name = source_name(&call.callee?);
            watched.errno.then(|| format!("calls `{name}`, and the program reads `errno`"))
        }
        // Inlining may show where a pointer leads.
        Some(Call { callee: None, .. }) => None,
        Some(_) => prepare::cause_of_refusal(ir, around, op),
        None if llvm::is_volatile_or_atomic(ir, op) => prepare::cause_of_refusal(ir, around, op),
        None => None,
    }
}

/// Why a stub cannot stand for a whole function.
fn boundary(survey: &Survey, scope: &Scope) -> Option<String> {
    let ir = survey.ir();
    let (parameters, results) = match scope.op.cast::<llvm::Func>(ir).map(|it| it.signature(ir)) {
        Some(signature) if signature.is_variadic => return Some("has variable arguments".into()),
        Some(signature) => (signature.parameters().collect(), Vec::from_iter(signature.result)),
        None => {
            let signature = scope.op.attr(ir, "function_type")?.as_type()?.signature()?;
            (signature.0.to_vec(), signature.1.to_vec())
        }
    };
    crossing(&parameters, &results)
}

/// Why these values cannot pass between the host and a kernel.
pub(super) fn crossing(inputs: &[Type], results: &[Type]) -> Option<String> {
    let mut types = inputs.iter().filter(|ty| !ty.is_memref()).chain(results);
    types
        .find(|&&ty| !is_plain(ty))
        .map(|ty| format!("shares a value of type `{ty}` with the host"))
}

fn is_plain(ty: Type) -> bool {
    match (llvm::StructType::of(ty), llvm::ArrayType::of(ty), ty.kind()) {
        (Some(fields), ..) => fields.fields().all(is_plain),
        (_, Some(array), _) => is_plain(array.element),
        (.., TypeKind::Vector { .. }) => llvm::fixed_vector(ty).is_some_and(|it| is_plain(it.1)),
        (.., &TypeKind::Complex(part)) => is_plain(part),
        _ => ty.scalar().is_some(),
    }
}
