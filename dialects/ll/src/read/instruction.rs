//! Instructions by their opcode, with those that touch memory or branch.

use weftc_core::{Attr, Block, NamedAttr, NewOp, OpDef, OpView, Result, Type, Value};
use weftc_llvm::{self as llvm, StructType, keywords, keywords::Enumeration};

use super::{
    Reader,
    body::{Branch, Instruction},
    computation::computation,
    constant::Constant,
};

impl Reader<'_> {
    pub(super) fn instruction(&mut self) -> Result<Instruction> {
        let start = self.cursor.at;
        let word = self.cursor.word();
        if let Some((def, shape)) = computation(word) {
            return Ok(Instruction::Op(def, self.computation(def, shape, false)?));
        }
        let (def, op) = match word {
            "load" => (llvm::Load::DEF, self.access(llvm::Load::DEF)?),
            "store" => (llvm::Store::DEF, self.access(llvm::Store::DEF)?),
            "alloca" => (llvm::Alloca::DEF, self.alloca()?),
            "call" => return self.call(None),
            "tail" | "musttail" | "notail" => {
                self.cursor.expect_word("call")?;
                return self.call(Some(word));
            }
            "invoke" => return self.invoke().map(Instruction::Branch),
            "br" => return self.branch().map(Instruction::Branch),
            "switch" => return self.switch().map(Instruction::Branch),
            "indirectbr" => return self.indirect_branch().map(Instruction::Branch),
            "ret" => {
                let ty = self.ty()?;
                let value = (!llvm::is_void(ty)).then(|| self.value(ty)).transpose()?;
                (llvm::Return::DEF, llvm::Return::build().operands(value))
            }
            "unreachable" => (llvm::Unreachable::DEF, llvm::Unreachable::build()),
            "resume" => (llvm::Resume::DEF, llvm::Resume::build().operands([self.typed_value()?])),
            "landingpad" => (llvm::Landingpad::DEF, self.landing_pad()?),
            "fence" => {
                (llvm::Fence::DEF, llvm::Fence::build().attrs(self.orderings(&["ordering"])?))
            }
            "atomicrmw" => (llvm::AtomicRmw::DEF, self.atomic_update()?),
            "cmpxchg" => (llvm::AtomicCmpXchg::DEF, self.atomic_exchange()?),
            "va_arg" => {
                let list = self.typed_value()?;
                self.cursor.expect(b',')?;
                (llvm::VaArg::DEF, llvm::VaArg::build().operands([list]).result(self.value_type()?))
            }
            "callbr" => {
                let error = self.cursor.error_at(start, "`asm goto` (`callbr`) is not supported");
                return Err(
                    error.with_help("move its function to a library, and link that with `-l`")
                );
            }
            "catchswitch" | "catchpad" | "cleanuppad" | "catchret" | "cleanupret" => {
                return Err(self
                    .cursor
                    .error_at(start, format!("Windows exceptions (`{word}`) are not supported")));
            }
            _ => {
                self.cursor.at = start;
                return Err(self.cursor.expected("an instruction"));
            }
        };
        Ok(Instruction::Op(def, op))
    }

    pub(super) fn next_value(&mut self) -> Result<Value> {
        self.cursor.expect(b',')?;
        self.typed_value()
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        value.ty(&self.program.ir)
    }

    /// MLIR marks the words that C++ reserves with an underscore.
    pub(super) fn enumerator(&mut self, words: Enumeration, what: &str) -> Result<Attr> {
        let classify = |word| words.attr(word).or_else(|| words.attr(&format!("_{word}")));
        self.cursor.eat_known(classify).ok_or_else(|| self.cursor.expected(what))
    }

    /// A unit attribute, if its word is here.
    pub(super) fn unit(&mut self, word: &str, key: &str) -> Option<NamedAttr> {
        self.cursor.eat_word(word).then(|| (key.into(), Attr::unit()))
    }

    fn alignment(&mut self) -> Result<Option<NamedAttr>> {
        let bytes = self.cursor.eat_clause("align").then(|| self.cursor.number()).transpose()?;
        Ok(bytes.map(|bytes| ("alignment".into(), Attr::i64(bytes))))
    }

    fn orderings(&mut self, keys: &[&str]) -> Result<Vec<NamedAttr>> {
        let mut attrs = Vec::new();
        if self.cursor.eat_word("syncscope") {
            attrs.push((
                "syncscope".into(),
                Attr::string(self.cursor.parenthesized(|c| c.string())?),
            ));
        }
        for &key in keys {
            attrs.push((key.into(), self.enumerator(keywords::ORDERING, "an atomic ordering")?));
        }
        Ok(attrs)
    }

    fn access(&mut self, def: &'static OpDef) -> Result<NewOp> {
        let is_atomic = self.cursor.eat_word("atomic");
        let op = NewOp::new(def).attrs(self.unit("volatile", "volatile_"));
        let op = match def == llvm::Load::DEF {
            true => op.result(self.value_type()?),
            false => op.operands([self.typed_value()?]),
        };
        let op = op.operands([self.next_value()?]);
        let op = if is_atomic { op.attrs(self.orderings(&["ordering"])?) } else { op };
        Ok(op.attrs(self.alignment()?))
    }

    fn alloca(&mut self) -> Result<NewOp> {
        let op = llvm::Alloca::build().attrs(self.unit("inalloca", "inalloca"));
        self.cursor.eat_word("swifterror");
        let mut op = op.attr("elem_type", Attr::ty(self.value_type()?));
        let (mut count, mut space) = (None, 0);
        while self.cursor.eat_operand_comma() {
            match self.cursor.peek_word() {
                "addrspace" => space = self.address_space()?,
                _ if self.cursor.eat_word("align") => {
                    op = op.attr("alignment", Attr::i64(self.cursor.number()?))
                }
                _ => count = Some(self.typed_value()?),
            }
        }
        let count =
            count.map_or_else(|| self.materialize(Type::int(32), &Constant::Bits(1)), Ok)?;
        Ok(op.operands([count]).result(llvm::ptr_type_in(space)))
    }

    fn atomic_update(&mut self) -> Result<NewOp> {
        let op = llvm::AtomicRmw::build().attrs(self.unit("volatile", "volatile_"));
        let op =
            op.attr("bin_op", self.enumerator(keywords::ATOMIC_OPERATION, "an atomic operation")?);
        let operands = [self.typed_value()?, self.next_value()?];
        let op = op.operands(operands).result(self.type_of(operands[1]));
        Ok(op.attrs(self.orderings(&["ordering"])?).attrs(self.alignment()?))
    }

    fn atomic_exchange(&mut self) -> Result<NewOp> {
        let op = llvm::AtomicCmpXchg::build().attrs(self.unit("weak", "weak"));
        let op = op.attrs(self.unit("volatile", "volatile_"));
        let operands = [self.typed_value()?, self.next_value()?, self.next_value()?];
        let op = op
            .operands(operands)
            .result(StructType::literal(&[self.type_of(operands[2]), Type::bool()]));
        Ok(op
            .attrs(self.orderings(&["success_ordering", "failure_ordering"])?)
            .attrs(self.alignment()?))
    }

    fn landing_pad(&mut self) -> Result<NewOp> {
        let op = llvm::Landingpad::build().result(self.value_type()?);
        let mut op = op.attrs(self.unit("cleanup", "cleanup"));
        while self.cursor.eat_any(&["catch", "filter"]).is_some() {
            op = op.operands([self.typed_value()?]);
        }
        Ok(op)
    }

    /// Reads `label %block`.
    pub(super) fn label(&mut self) -> Result<Block> {
        self.cursor.expect_word("label")?;
        self.block_reference()
    }

    fn next_label(&mut self) -> Result<Block> {
        self.cursor.expect(b',')?;
        self.label()
    }

    fn branch(&mut self) -> Result<Branch> {
        if self.cursor.peek_word() == "label" {
            return Ok(Branch::new::<llvm::Br>(Vec::new(), vec![self.label()?]));
        }
        let condition = self.typed_value()?;
        Ok(Branch::new::<llvm::CondBr>(
            vec![condition],
            vec![self.next_label()?, self.next_label()?],
        ))
    }

    fn switch(&mut self) -> Result<Branch> {
        let value = self.typed_value()?;
        let (ty, mut cases) = (self.type_of(value), Vec::new());
        let mut branch = Branch::new::<llvm::Switch>(vec![value], vec![self.next_label()?]);
        self.cursor.expect(b'[')?;
        while !self.cursor.eat(b']') {
            let start = self.cursor.at;
            let own = self.value_type()?;
            match self.literal(own)? {
                Constant::Bits(bits) if own == ty && ty.int_width().is_some() => {
                    cases.push(bits as i128)
                }
                _ => {
                    return Err(self
                        .cursor
                        .error_at(start, format!("a case must be an {ty} of at most 128 bits")));
                }
            }
            branch.successors.push(self.next_label()?);
        }
        if !cases.is_empty() {
            branch.op = branch.op.attr("case_values", Attr::int_vector(ty, &cases));
        }
        Ok(branch)
    }

    fn indirect_branch(&mut self) -> Result<Branch> {
        let address = self.typed_value()?;
        self.cursor.expect(b',')?;
        self.cursor.expect(b'[')?;
        Ok(Branch::new::<llvm::IndirectBr>(vec![address], self.list(b']', Self::label)?))
    }
}
