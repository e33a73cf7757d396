//! Shorthand for building and reading structured code, shared with the passes that follow raising.

use weftc_arith::{self as arith, IntPredicate, Overflow};
use weftc_core::{
    Attr, Block, Builder, Ir, NewOp, Op, OpView, Position, Type, Value, Values, eval::Stop,
};
use weftc_llvm as llvm;
use weftc_structured::{Index, scf, ub};

use crate::order::negation;

pub trait Emit {
    fn int(&mut self, value: impl Into<i128>, ty: Type) -> Value;
    fn index(&mut self, index: Index) -> Value;
    fn poison(&mut self, ty: Type) -> Value;
    fn cast<V: OpView>(&mut self, value: Value, ty: Type) -> Value;
    /// An op whose result has the type of its operands.
    fn binary<V: OpView>(&mut self, left: Value, right: Value) -> Value;
    /// The same, with the wrapping that it rules out.
    fn flagged<V: OpView>(&mut self, left: Value, right: Value, flags: Overflow) -> Value;
    fn with_constant<V: OpView>(&mut self, left: Value, right: impl Into<i128>) -> Value;
    fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value;
    fn select(&mut self, condition: Value, on_true: Value, on_false: Value) -> Value;
    fn not(&mut self, flag: Value) -> Value;
    /// `first && second`. Where `first` fails, `second` may be poison, which `and` would pass on.
    fn and_then(&mut self, first: Value, second: Value) -> Value;
    /// Whether a loop makes a trip, given its start and limit as they are known here.
    fn makes_a_trip(&mut self, counted: scf::For, bounds: [Value; 2]) -> Value;
    /// Extends or truncates an integer, an `index` or a pointer to an integer or an `index`.
    fn resize(&mut self, value: Value, ty: Type, is_signed: bool) -> Value;
    /// An `scf.if` without results, and its two arms, which have no terminators yet.
    fn empty_if(&mut self, condition: Value) -> (Op, [Block; 2]);
    /// An `scf.for` from its bounds and step, and its body, which has no terminator yet.
    fn empty_for(&mut self, bounds: [Value; 3], initial: &[Value]) -> (Op, Block);
    fn yields(&mut self, values: impl IntoIterator<Item = Value>);
    /// The pointer that lies `bytes` further on.
    fn displace(&mut self, pointer: Value, bytes: Value) -> Value;
    /// Ends the run with an error.
    fn stop(&mut self, cause: Stop);
}

impl Emit for Builder<'_> {
    fn int(&mut self, value: impl Into<i128>, ty: Type) -> Value {
        arith::constant(self, Attr::int(value, ty))
    }

    fn index(&mut self, index: Index) -> Value {
        match index {
            Index::Fixed(number) => self.int(number, Type::index()),
            Index::Value(value) => value,
        }
    }

    fn poison(&mut self, ty: Type) -> Value {
        self.value(ub::Poison::build().result(ty))
    }

    fn cast<V: OpView>(&mut self, value: Value, ty: Type) -> Value {
        self.value(NewOp::new(V::DEF).operands([value]).result(ty))
    }

    fn binary<V: OpView>(&mut self, left: Value, right: Value) -> Value {
        self.value(NewOp::new(V::DEF).operands([left, right]).result(left.ty(self.ir)))
    }

    fn flagged<V: OpView>(&mut self, left: Value, right: Value, flags: Overflow) -> Value {
        let op = NewOp::new(V::DEF).operands([left, right]).result(left.ty(self.ir));
        self.value(if flags.is_empty() { op } else { op.attr(Overflow::KEY, flags.into()) })
    }

    fn with_constant<V: OpView>(&mut self, left: Value, right: impl Into<i128>) -> Value {
        let right = self.int(right, left.ty(self.ir));
        self.binary::<V>(left, right)
    }

    fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let is_pointer = is_pointer(left.ty(self.ir));
        let op = if is_pointer { llvm::ICmp::build() } else { arith::CmpI::build() };
        self.value(
            op.operands([left, right]).attr("predicate", predicate.into()).result(Type::bool()),
        )
    }

    fn select(&mut self, condition: Value, on_true: Value, on_false: Value) -> Value {
        let op = arith::Select::build().operands([condition, on_true, on_false]);
        self.value(op.result(on_true.ty(self.ir)))
    }

    fn not(&mut self, flag: Value) -> Value {
        match flag.constant_int(self.ir) {
            Some(bit) => self.int(bit == 0, Type::bool()),
            None => negation(self.ir, flag)
                .unwrap_or_else(|| self.with_constant::<arith::XOrI>(flag, true)),
        }
    }

    fn and_then(&mut self, first: Value, second: Value) -> Value {
        let no = self.int(false, Type::bool());
        self.select(first, second, no)
    }

    fn makes_a_trip(&mut self, counted: scf::For, [start, limit]: [Value; 2]) -> Value {
        let below =
            if counted.is_unsigned(self.ir) { IntPredicate::Ult } else { IntPredicate::Slt };
        self.compare(below, start, limit)
    }

    fn resize(&mut self, value: Value, ty: Type, is_signed: bool) -> Value {
        let from = value.ty(self.ir);
        match (from.int_width(), ty.int_width()) {
            _ if from == ty => value,
            _ if is_pointer(from) => {
                let address = self.cast::<llvm::PtrToInt>(value, Type::int(64));
                self.resize(address, ty, false)
            }
            (Some(from), Some(to)) if from > to => self.cast::<arith::TruncI>(value, ty),
            (Some(_), Some(_)) if is_signed => self.cast::<arith::ExtSI>(value, ty),
            (Some(_), Some(_)) => self.cast::<arith::ExtUI>(value, ty),
            _ if is_signed => self.cast::<arith::IndexCast>(value, ty),
            _ => self.cast::<arith::IndexCastUI>(value, ty),
        }
    }

    fn empty_if(&mut self, condition: Value) -> (Op, [Block; 2]) {
        let op = self.insert(scf::If::build().operands([condition]));
        (op, [0, 1].map(|index| op.region(self.ir, index).add_block(self.ir, &[])))
    }

    fn empty_for(&mut self, bounds: [Value; 3], initial: &[Value]) -> (Op, Block) {
        let types: Vec<_> = bounds[..1].iter().chain(initial).map(|v| v.ty(self.ir)).collect();
        let op = scf::For::build().operands(bounds).operands(initial.iter().copied());
        let op = self.insert(op.results(types[1..].iter().copied()));
        (op, op.region(self.ir, 0).add_block(self.ir, &types))
    }

    fn yields(&mut self, values: impl IntoIterator<Item = Value>) {
        self.insert(scf::Yield::build().operands(values));
    }

    fn displace(&mut self, pointer: Value, bytes: Value) -> Value {
        let indices = Attr::int_array(32, [llvm::Gep::DYNAMIC]);
        let gep = llvm::Gep::build().operands([pointer, bytes]).attr("rawConstantIndices", indices);
        self.value(gep.attr("elem_type", Attr::ty(Type::int(8))).result(pointer.ty(self.ir)))
    }

    fn stop(&mut self, cause: Stop) {
        // What comes from the null pointer aliases nothing, so the store holds up no other access.
        let null = self.value(llvm::Zero::build().result(llvm::ptr_type()));
        let offset = self.int(cause as u64, Type::int(64));
        let operands = [self.int(0, Type::int(8)), self.displace(null, offset)];
        self.insert(llvm::Store::build().operands(operands));
    }
}

/// The block of a region that must have one.
pub fn body(ir: &Ir, op: Op, region: usize) -> Block {
    op.region(ir, region).entry(ir).expect("the region has a block")
}

pub fn terminator(ir: &Ir, block: Block) -> Op {
    block.last_op(ir).expect("the block has a terminator")
}

pub fn yielded(ir: &Ir, block: Block) -> Values {
    terminator(ir, block).operands(ir)
}

pub fn push_operands(ir: &mut Ir, op: Op, values: &[Value]) {
    let operands = [&op.operands(ir), values].concat();
    op.set_operands(ir, &operands);
}

/// Moves all of a block's ops but its terminator, and gives that terminator's operands.
pub fn inline_block(ir: &mut Ir, block: Block, position: Position) -> Values {
    let values = yielded(ir, block);
    let mut ops = block.op_list(ir);
    ops.pop();
    let b = &mut Builder::new(ir, position, Default::default());
    for op in ops {
        b.place(op);
    }
    values
}

/// Moves a block's ops to the builder, and gives what the block yields.
pub fn splice(b: &mut Builder, block: Block, arguments: &[Value]) -> Values {
    for (argument, &value) in block.arguments(b.ir).into_iter().zip(arguments) {
        argument.replace_uses_with(b.ir, value);
    }
    inline_block(b.ir, block, b.position)
}

/// Whether an op is one of the `scf` ops that S0 uses for control flow.
pub fn is_control(ir: &Ir, op: Op) -> bool {
    [scf::If::DEF, scf::For::DEF, scf::While::DEF, scf::IndexSwitch::DEF].contains(&op.def(ir))
}

/// Whether a type is a pointer, into any address space.
pub fn is_pointer(ty: Type) -> bool {
    llvm::address_space(ty).is_some()
}

pub fn is_poison(ir: &Ir, value: Value) -> bool {
    value.defining_op().is_some_and(|op| op.is::<ub::Poison>(ir) || op.is::<llvm::Poison>(ir))
}

/// How many low bits of a value are known to be zero.
pub fn trailing_zeros(ir: &Ir, mut value: Value) -> u32 {
    let widens =
        |op: &Op| op.is::<arith::ExtSI>(ir) || op.is::<arith::ExtUI>(ir) || op.is::<llvm::ZExt>(ir);
    while let Some(op) = value.defining_op().filter(widens) {
        value = op.operand(ir, 0);
    }
    let Some(op) = value.defining_op() else { return 0 };
    let zeros = match op.operands(ir).last().unwrap_or(&value).constant_int(ir) {
        Some(by) if op.is::<arith::ShLI>(ir) => by.clamp(0, 64) as u32,
        Some(by) if op.is::<arith::AndI>(ir) || op.is::<arith::MulI>(ir) => by.trailing_zeros(),
        Some(own) if op.operand_count(ir) == 0 => own.trailing_zeros(),
        _ => 0,
    };
    zeros.min(64)
}
