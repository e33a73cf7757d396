//! The typed model of the library: in a kernel, a call of a routine is the function that it computes.

use weftc_core::{Builder, Ir, Op, Value};
use weftc_llvm as llvm;

use crate::{Function, Range, Routine, abi, expand, recovery::skip_recovery};

impl Routine {
    /// Replaces a call with these arguments, which it [accepts](Self::accepts), by scalar code.
    pub fn expand_call(self, ir: &mut Ir, call: Op, arguments: &[Value], range: Range) {
        if self.function == Function::Mul {
            skip_recovery(ir, call, arguments);
        }
        let (flags, ty) = (llvm::fast_math(ir, call), call.result(ir, 0).ty(ir));
        let b = &mut Builder::before(ir, call);
        let operands = abi::scalars(b, arguments);
        let result = match expand(b, self.function, range, &operands, flags)[..] {
            [re, im] => abi::pack(b, [re, im], ty),
            ref real => real[0],
        };
        call.replace_with(ir, &[result]);
    }
}
