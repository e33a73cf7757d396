//! Shorthand for building `llvm` ops.

use weftc_arith::{FloatPredicate, IntPredicate};
use weftc_core::{Attr, Builder, NewOp, OpView, Type, Value};
use weftc_llvm as llvm;

use crate::types::word;

pub(crate) trait EmitLlvm {
    /// An op with one result.
    fn op<V: OpView>(&mut self, operands: &[Value], ty: Type) -> Value;
    /// An op whose result has the type of its last operand.
    fn like<V: OpView>(&mut self, operands: &[Value]) -> Value;
    /// An integer, or a vector with it in every lane.
    fn integer(&mut self, value: i128, ty: Type) -> Value;
    fn word(&mut self, value: u64) -> Value;
    fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value;
    fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value;
    fn extract(&mut self, aggregate: Value, position: &[i64]) -> Value;
    /// An aggregate from its members and their positions.
    fn assemble(&mut self, ty: Type, members: impl Iterator<Item = (Vec<i64>, Value)>) -> Value;
    fn address_of(&mut self, symbol: Attr) -> Value;
    fn element_address(&mut self, base: Value, index: Value, element: Type) -> Value;
    fn alloca(&mut self, count: Value, element: Type, alignment: Option<Attr>) -> Value;
}

impl EmitLlvm for Builder<'_> {
    fn op<V: OpView>(&mut self, operands: &[Value], ty: Type) -> Value {
        self.value(NewOp::new(V::DEF).operands(operands.iter().copied()).result(ty))
    }

    fn like<V: OpView>(&mut self, operands: &[Value]) -> Value {
        self.op::<V>(operands, operands[operands.len() - 1].ty(self.ir))
    }

    fn integer(&mut self, value: i128, ty: Type) -> Value {
        let lane = ty.element_or_self();
        let attr = if lane == ty {
            Attr::int(value, ty)
        } else {
            let width = lane.int_width().expect("the lanes are integers");
            let byte = |index: u32| match width - 8 * index {
                bits @ ..8 => (value >> (8 * index).min(127)) as u8 & ((1 << bits) - 1),
                _ => (value >> (8 * index).min(127)) as u8,
            };
            Attr::dense(ty, (0..width.div_ceil(8)).map(byte).collect())
        };
        self.value(llvm::Constant::build().attr("value", attr).result(ty))
    }

    fn word(&mut self, value: u64) -> Value {
        self.integer(value.into(), word())
    }

    fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        compare(self, llvm::ICmp::build().attr("predicate", predicate.into()), [left, right])
    }

    fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        compare(self, llvm::FCmp::build().attr("predicate", predicate.into()), [left, right])
    }

    fn extract(&mut self, aggregate: Value, position: &[i64]) -> Value {
        let ty = llvm::member_type(aggregate.ty(self.ir), position).expect("the member exists");
        let op = llvm::ExtractValue::build().operands([aggregate]).result(ty);
        self.value(op.attr("position", Attr::int_array(64, position.iter().copied())))
    }

    fn assemble(&mut self, ty: Type, members: impl Iterator<Item = (Vec<i64>, Value)>) -> Value {
        let empty = self.op::<llvm::Poison>(&[], ty);
        members.fold(empty, |aggregate, (position, member)| {
            let op = llvm::InsertValue::build().operands([aggregate, member]).result(ty);
            self.value(op.attr("position", Attr::int_array(64, position)))
        })
    }

    fn address_of(&mut self, symbol: Attr) -> Value {
        self.value(llvm::AddressOf::build().attr("global_name", symbol).result(llvm::ptr_type()))
    }

    fn element_address(&mut self, base: Value, index: Value, element: Type) -> Value {
        let op = llvm::Gep::build().operands([base, index]).attr("elem_type", Attr::ty(element));
        let op = op.attr("rawConstantIndices", Attr::int_array(32, [llvm::Gep::DYNAMIC]));
        self.value(op.result(llvm::ptr_type()))
    }

    fn alloca(&mut self, count: Value, element: Type, alignment: Option<Attr>) -> Value {
        let op = llvm::Alloca::build().operands([count]).attr("elem_type", Attr::ty(element));
        self.value(op.attrs(named("alignment", alignment)).result(llvm::ptr_type()))
    }
}

fn compare(b: &mut Builder, op: NewOp, operands: [Value; 2]) -> Value {
    let ty = operands[0].ty(b.ir).with_element(Type::bool());
    b.value(op.operands(operands).result(ty))
}

/// An attribute that may be absent, under its key.
pub(crate) fn named(key: &str, value: Option<Attr>) -> Option<weftc_core::NamedAttr> {
    Some((key.into(), value?))
}

/// A call through the pointer that is the first operand.
pub(crate) fn indirect_call(operands: &[Value]) -> NewOp {
    let call = llvm::Call::build().operand_groups(&[operands, &[]]);
    call.attr("op_bundle_sizes", Attr::int_array(32, []))
}

pub(crate) fn function(name: &str, parameters: &[Type], result: Option<Type>) -> NewOp {
    let ty = llvm::FunctionType::get(result, parameters, false);
    llvm::Func::build().attr("sym_name", Attr::string(name)).attr("function_type", Attr::ty(ty))
}

pub(crate) fn global(name: Attr, ty: Type, linkage: &str) -> NewOp {
    let op = llvm::Global::build().attr("sym_name", name).attr("global_type", Attr::ty(ty));
    op.attr("linkage", Attr::keywords("llvm.linkage", [linkage]))
}
