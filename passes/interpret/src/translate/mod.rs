//! Translates functions to the register form.
//!
//! A value is a list of registers. An op that only rearranges words, such as `insertvalue`, shares
//! its operands' registers and costs nothing to run. That is sound because definitions dominate
//! uses: a register is written again only when every value that shares it is dead.

mod arithmetic;
mod control;
mod library;
mod memory;
mod memref;
mod special;
mod vector;
mod view;

use weftc_core::{
    Block, Diagnostic, Ir, Loc, Map, Name, Op, OpDef, Program, Result, Set, Traits, Type, Value,
    eval::Scalar, fail,
};
use weftc_llvm::DataLayout;

use crate::{
    Shape,
    code::{Function, Instruction, Label, Reg, ZERO},
    words::{constant_words, scalars_of},
};

/// The entry, and then every function that it may call.
pub(crate) fn reachable_from(
    program: &Program,
    entry: Name,
    shape: Option<Shape>,
) -> Result<Vec<Function>> {
    let mut module = Module {
        ir: &program.ir,
        layout: DataLayout::of(program)?,
        symbols: program.symbols(),
        shape,
        needed: Set::default(),
    };
    if module.need(entry).is_none() {
        let loc = module.symbols.get(&entry).map_or(Loc::Unknown, |op| op.loc(&program.ir));
        fail!(loc, "@{entry} is not a function with a body");
    }
    let mut functions = Vec::new();
    while let Some(&name) = module.needed.get_index(functions.len()) {
        let mut translator = Translator::new(&mut module, name);
        match translator.function_body() {
            Err(error) if functions.is_empty() => return Err(error),
            Err(error) => translator.emit(Instruction::Fail(error)),
            Ok(()) => {}
        }
        functions.push(translator.function);
    }
    Ok(functions)
}

struct Module<'a> {
    ir: &'a Ir,
    layout: DataLayout,
    symbols: Map<Name, Op>,
    shape: Option<Shape>,
    /// The functions to translate. A function's place here is its index.
    needed: Set<Name>,
}

impl Module<'_> {
    /// The index of a function that has a body.
    fn need(&mut self, name: Name) -> Option<usize> {
        let op = self.symbols.get(&name).filter(|op| op.def(self.ir).has(Traits::CALLABLE))?;
        op.region(self.ir, 0).entry(self.ir)?;
        Some(self.needed.insert_full(name).0)
    }
}

struct Translator<'m, 'a> {
    ir: &'a Ir,
    module: &'m mut Module<'a>,
    function: Function,
    /// The op that is being translated.
    origin: (&'static OpDef, Loc),
    values: Map<Value, Vec<Reg>>,
    constants: Map<u64, Reg>,
    blocks: Map<Block, Label>,
}

impl<'m, 'a> Translator<'m, 'a> {
    fn new(module: &'m mut Module<'a>, name: Name) -> Self {
        let (ir, op) = (module.ir, module.symbols[&name]);
        let function = Function {
            name,
            loc: op.loc(ir),
            parameters: Vec::new(),
            frame: vec![0],
            code: Vec::new(),
            origins: Vec::new(),
            labels: Vec::new(),
        };
        Self {
            ir,
            module,
            function,
            origin: (op.def(ir), op.loc(ir)),
            values: Map::default(),
            constants: [(0, ZERO)].into_iter().collect(),
            blocks: Map::default(),
        }
    }

    fn function_body(&mut self) -> Result<()> {
        let function = self.module.symbols[&self.function.name];
        let body = function.region(self.ir, 0);
        let arguments = body.entry(self.ir).expect("it has a body").arguments(self.ir);
        for &argument in &arguments {
            let (registers, types) = (self.words(argument)?, self.scalars(argument.ty(self.ir))?);
            self.function.parameters.extend(registers.into_iter().zip(types));
        }
        self.copy_by_value_arguments(function, &arguments)?;
        self.graph(body, None);
        Ok(())
    }

    /// Translates one op with `translate`. If that fails, the failure is what the op does when run.
    fn guarded(&mut self, op: Op, translate: impl FnOnce(&mut Self) -> Result<()>) {
        let outer = self.origin;
        self.origin = (op.def(self.ir), op.loc(self.ir).or(outer.1));
        let start = self.function.code.len();
        if let Err(error) = translate(self) {
            self.function.code.truncate(start);
            self.function.origins.truncate(start);
            self.emit(Instruction::Fail(error));
        }
        self.origin = outer;
    }

    /// Any op but a terminator.
    fn op(&mut self, op: Op) -> Result<()> {
        if let Some(words) = self.special_op(op)? {
            return self.define(op, words);
        }
        if let Some(computation) = op.computation(self.ir) {
            let operands = self.flattened(&op.operands(self.ir))?;
            let result = self.compute(computation, &operands);
            return self.define(op, vec![result]);
        }
        // Each family passes over the ops that are not its own.
        let families = [
            Self::simple_op,
            Self::lanewise_op,
            Self::arithmetic_op,
            Self::memory_op,
            Self::memref_op,
            Self::vector_op,
        ];
        for family in families {
            if let Some(words) = family(self, op)? {
                return self.define(op, words);
            }
        }
        let words = self.control_op(op)?.ok_or_else(|| self.unsupported(op))?;
        self.define(op, words)
    }

    /// Constants, and ops that only rearrange words.
    fn simple_op(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        let ir = self.ir;
        let result_type = || op.result(ir, 0).ty(ir);
        Ok(Some(match op.def(ir).name {
            "llvm.mlir.undef" | "llvm.mlir.poison" | "llvm.mlir.zero" | "ub.poison" => {
                vec![ZERO; self.scalars(result_type())?.len()]
            }
            "llvm.mlir.constant" | "arith.constant" | "complex.constant" => {
                let value = op.attr(ir, "value").and_then(|v| constant_words(v, result_type()));
                let value = value.ok_or_else(|| self.unsupported(op))?;
                value.into_iter().map(|bits| self.constant(bits)).collect()
            }
            "llvm.mlir.addressof" => vec![self.address_of(op, "global_name")?],
            "func.constant" => vec![self.address_of(op, "value")?],
            "llvm.freeze"
            | "llvm.intr.expect"
            | "llvm.intr.expect.with.probability"
            | "llvm.intr.launder.invariant.group"
            | "llvm.intr.strip.invariant.group"
            | "llvm.intr.threadlocal.address" => self.operand(op, 0)?,
            "llvm.extractvalue" => {
                let range = self.member(op)?;
                self.operand(op, 0)?[range].to_vec()
            }
            "llvm.insertvalue" => {
                let mut words = self.operand(op, 0)?;
                words.splice(self.member(op)?, self.operand(op, 1)?);
                words
            }
            "complex.create" => self.flattened(&op.operands(ir))?,
            "complex.re" => self.operand(op, 0)?[..1].to_vec(),
            "complex.im" => self.operand(op, 0)?[1..].to_vec(),
            "llvm.fence" => Vec::new(),
            _ if weftc_llvm::is_annotation(ir, op) => Vec::new(),
            _ => return Ok(None),
        }))
    }

    /// Where the member that `position` names lies among the words of the first operand.
    fn member(&self, op: Op) -> Result<std::ops::Range<usize>> {
        let position = op.attr(self.ir, "position").and_then(|attr| attr.as_int_array());
        let ty = op.operand(self.ir, 0).ty(self.ir);
        let range = position.and_then(|position| crate::words::member_words(ty, position));
        range.ok_or_else(|| self.unsupported(op))
    }

    fn address_of(&mut self, op: Op, key: &str) -> Result<Reg> {
        let symbol = op.attr(self.ir, key).and_then(|attr| attr.as_symbol());
        let (symbol, to) = (symbol.ok_or_else(|| self.unsupported(op))?, self.fresh());
        self.emit(Instruction::AddressOf { to, symbol });
        Ok(to)
    }

    fn unsupported(&self, op: Op) -> Diagnostic {
        let values = op.operands(self.ir).into_iter().chain(op.results(self.ir));
        let odd_type = values.map(|value| value.ty(self.ir)).find(|ty| ty.scalar().is_none());
        let detail = odd_type.map(|ty| format!(" on `{ty}`")).unwrap_or_default();
        self.error(format!("cannot interpret `{}`{detail}", op.def(self.ir).name))
    }

    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(self.origin.1, message)
    }

    fn scalars(&self, ty: Type) -> Result<Vec<Scalar>> {
        scalars_of(ty).ok_or_else(|| self.error(format!("cannot interpret a value of type `{ty}`")))
    }

    /// The registers of a value. A block argument gets its own when they are first asked for.
    fn words(&mut self, value: Value) -> Result<Vec<Reg>> {
        if let Some(words) = self.values.get(&value) {
            return Ok(words.clone());
        }
        let words: Vec<_> = self.scalars(value.ty(self.ir))?.iter().map(|_| self.fresh()).collect();
        self.values.insert(value, words.clone());
        Ok(words)
    }

    fn flattened(&mut self, values: &[Value]) -> Result<Vec<Reg>> {
        Ok(values.iter().map(|&value| self.words(value)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn operand(&mut self, op: Op, index: usize) -> Result<Vec<Reg>> {
        self.words(op.operand(self.ir, index))
    }

    /// The register and type of a value that is one word.
    fn scalar(&mut self, value: Value) -> Result<(Reg, Scalar)> {
        let ty = value.ty(self.ir);
        match self.scalars(ty)?[..] {
            [scalar] => Ok((self.words(value)?[0], scalar)),
            _ => Err(self.error(format!("cannot interpret `{}` on `{ty}`", self.origin.0.name))),
        }
    }

    fn scalar_operand(&mut self, op: Op, index: usize) -> Result<Reg> {
        Ok(self.scalar(op.operand(self.ir, index))?.0)
    }

    /// Shares `words` out among `values`.
    fn bind(&mut self, values: &[Value], mut words: &[Reg]) -> Result<()> {
        for &value in values {
            let count = self.scalars(value.ty(self.ir))?.len();
            let own = words.split_off(..count).ok_or_else(|| {
                self.error(format!("cannot interpret the results of `{}`", self.origin.0.name))
            })?;
            self.values.insert(value, own.to_vec());
        }
        Ok(())
    }

    fn define(&mut self, op: Op, words: Vec<Reg>) -> Result<()> {
        self.bind(&op.results(self.ir), &words)
    }

    fn fresh(&mut self) -> Reg {
        self.function.frame.push(0);
        self.function.frame.len() as Reg - 1
    }

    fn constant(&mut self, bits: u64) -> Reg {
        let frame = &mut self.function.frame;
        *self.constants.entry(bits).or_insert_with(|| {
            frame.push(bits);
            frame.len() as Reg - 1
        })
    }

    fn emit(&mut self, instruction: Instruction) {
        self.function.code.push(instruction);
        self.function.origins.push(self.origin);
    }

    /// `base + index * stride`.
    fn index(&mut self, base: Reg, (index, ty): (Reg, Scalar), stride: Reg) -> Reg {
        let to = self.fresh();
        self.emit(Instruction::Index { to, base, index, stride, ty });
        to
    }
}
