//! What the driver needs to know of a function, in whichever dialect.

use weftc_core::{Block, Ir, Loc, Name, Op, Program, Set, Traits, Type, Value};
use weftc_llvm::{Gep, Load, Store};

/// A function with a body.
#[derive(Clone, Copy)]
pub(crate) struct Function {
    pub op: Op,
    pub entry: Block,
}

impl Function {
    pub(crate) fn defined_by(ir: &Ir, op: Op) -> Option<Self> {
        let entry = op.def(ir).has(Traits::CALLABLE).then(|| op.region(ir, 0).entry(ir))??;
        Some(Self { op, entry })
    }

    /// The function whose symbol [`crate::target::find_function`] gave.
    pub(crate) fn named(program: &Program, symbol: Name) -> Self {
        Self::defined_by(&program.ir, program.symbols()[&symbol]).expect("it has been looked up")
    }

    pub(crate) fn loc(self, ir: &Ir) -> Loc {
        self.op.loc(ir)
    }

    pub(crate) fn parameters(self, ir: &Ir) -> Vec<Type> {
        self.entry.arguments(ir).iter().map(|argument| argument.ty(ir)).collect()
    }

    pub(crate) fn results(self, ir: &Ir) -> Vec<Type> {
        let ty = self.op.attr(ir, "function_type").and_then(|attr| attr.as_type());
        let results = ty.and_then(|ty| match weftc_llvm::FunctionType::of(ty) {
            Some(function) => Some(Vec::from_iter(function.result)),
            None => Some(ty.signature()?.1.to_vec()),
        });
        results.unwrap_or_default()
    }

    /// The `T` of a parameter that was a `!fir.ref<T>`.
    pub(crate) fn referenced_type(self, ir: &Ir, parameter: usize) -> Option<Type> {
        let attrs = self.op.attr(ir, "arg_attrs")?.as_array()?.get(parameter)?;
        attrs.get(weftc_complex_lowering::POINTEE)?.as_type()
    }

    /// The type that is loaded and stored through a pointer parameter, if there is just one.
    pub(crate) fn accessed_type(self, ir: &Ir, parameter: usize) -> Option<Type> {
        let mut pointers = Set::<Value>::from_iter([self.entry.argument(ir, parameter)]);
        let mut types = Set::default();
        let mut next = 0;
        while let Some(&pointer) = pointers.get_index(next) {
            let mut users = Set::default();
            for site in pointer.uses(ir) {
                if site.op.is::<Gep>(ir) {
                    pointers.insert(site.op.result(ir, 0));
                } else if site.op.is::<Load>(ir) {
                    types.insert(site.op.result(ir, 0).ty(ir));
                } else if site.op.is::<Store>(ir) && site.index == 1 {
                    types.insert(site.op.operand(ir, 0).ty(ir));
                }
                users.insert(site.op);
            }
            for user in users {
                for (edge, block) in user.successors(ir).into_iter().enumerate() {
                    let passed = user.successor_operands(ir, edge).into_iter().enumerate();
                    let own = passed.filter(|&(_, value)| value == pointer);
                    pointers.extend(own.map(|(index, _)| block.argument(ir, index)));
                }
            }
            next += 1;
        }
        types.first().copied().filter(|_| types.len() == 1)
    }
}
