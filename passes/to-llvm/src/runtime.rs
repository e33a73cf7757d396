//! What lowered code needs at the top of the module: C library functions, and strings.

use weftc_core::{Attr, Block, Builder, Name, NewOp, Position, Program, Set, Type, Value};
use weftc_llvm::{self as llvm, ArrayType};

use crate::emit::{self, EmitLlvm};

pub(crate) struct Runtime {
    module: Block,
    /// The program's own symbols.
    taken: Set<Name>,
    declared: Set<Name>,
    strings: usize,
}

impl Runtime {
    pub(crate) fn of(program: &Program) -> Self {
        let taken = program.symbols().into_keys().collect();
        Self { module: program.body(), taken, declared: Set::default(), strings: 0 }
    }

    pub(crate) fn call(
        &mut self,
        b: &mut Builder,
        name: &str,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        let symbol = Name::new(name);
        let call = if self.taken.contains(&symbol) {
            // The program may have declared it under another type.
            emit::indirect_call(&[&[b.address_of(Attr::symbol(symbol))], arguments].concat())
        } else {
            if self.declared.insert(symbol) {
                let types: Vec<_> = arguments.iter().map(|value| value.ty(b.ir)).collect();
                self.add(b, emit::function(name, &types, result));
            }
            llvm::Call::direct(symbol, arguments)
        };
        b.insert(call.results(result)).results(b.ir).first().copied()
    }

    /// The address of a constant that holds `bytes`.
    pub(crate) fn string(&mut self, b: &mut Builder, bytes: &[u8]) -> Value {
        let name = loop {
            self.strings += 1;
            let name = Name::new(&format!("message.{}", self.strings));
            if !self.taken.contains(&name) {
                break name;
            }
        };
        let ty = ArrayType::get(bytes.len() as u64, Type::int(8));
        let global = emit::global(Attr::string(&*name), ty, "private");
        self.add(b, global.attr("constant", Attr::unit()).attr("value", Attr::string(bytes)));
        b.address_of(Attr::symbol(name))
    }

    fn add(&self, b: &mut Builder, symbol: NewOp) {
        Builder::new(b.ir, Position::End(self.module), b.loc).insert(symbol);
    }
}
