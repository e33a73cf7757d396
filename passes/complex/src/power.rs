//! The routine for integer powers, which multiplies in the order of Flang's runtime.

use weftc_arith::{self as arith, IntPredicate};
use weftc_complex::{self as complex, part_type};
use weftc_core::{Attr, Block, Builder, Op, Position, Type, Value};
use weftc_raise::emit::Emit;
use weftc_structured::{cf, func};

use crate::abi::pack;

/// Emits `name(base: ty, exponent: integer)`. Its `complex.mul` and `complex.div` are C's.
pub(crate) fn define(b: &mut Builder, name: &str, ty: Type, integer: Type) -> Op {
    let function = func::Func::build()
        .attr("sym_name", Attr::string(name))
        .attr("sym_visibility", Attr::string("private"))
        .attr("function_type", Attr::ty(Type::function(vec![ty, integer], vec![ty])))
        .attr("llvm.linkage", Attr::keywords("llvm.linkage", ["internal"]));
    let function = b.insert(function);
    let region = function.region(b.ir, 0);
    let mut block = |types: &[Type]| region.add_block(b.ir, types);
    let (pair, triple) = ([ty, integer], [ty, ty, integer]);
    let [entry, find_lowest, square] = [block(&pair), block(&pair), block(&[])];
    let [next_bit, step, multiply] = [block(&triple), block(&[]), block(&[])];
    let [finish, once_more, sign] = [block(&[]), block(&[]), block(&[ty])];
    let [invert, done] = [block(&[]), block(&[ty])];

    let [z, n] = enter(b, entry);
    let part = part_type(ty).expect("the base is complex");
    let (zero, unit) = (b.int(0, integer), b.int(1, integer));
    let parts = [unit, zero].map(|value| b.cast::<arith::SIToFP>(value, part));
    let one = pack(b, parts, ty);
    let is_negative = b.compare(IntPredicate::Slt, n, zero);
    let negated = b.binary::<arith::SubI>(zero, n);
    let magnitude = b.select(is_negative, negated, n);
    // The least integer has no negation. It gets the greatest one's power, and one more factor.
    let is_least = b.compare(IntPredicate::Slt, magnitude, zero);
    let greatest = b.binary::<arith::SubI>(magnitude, unit);
    let magnitude = b.select(is_least, greatest, magnitude);
    let is_zero = b.compare(IntPredicate::Eq, n, zero);
    branch(b, is_zero, (done, &[one]), (find_lowest, &[z, magnitude]));

    let [base, bits] = enter(b, find_lowest);
    let is_odd = b.cast::<arith::TruncI>(bits, Type::bool());
    branch(b, is_odd, (next_bit, &[base, base, bits]), (square, &[]));
    let [] = enter(b, square);
    let halved = [b.binary::<complex::Mul>(base, base), b.binary::<arith::ShRUI>(bits, unit)];
    jump(b, find_lowest, &halved);

    let [product, base, bits] = enter(b, next_bit);
    let has_more = b.compare(IntPredicate::Sgt, bits, unit);
    branch(b, has_more, (step, &[]), (finish, &[]));
    let [] = enter(b, step);
    let (base, bits) = (b.binary::<complex::Mul>(base, base), b.binary::<arith::ShRUI>(bits, unit));
    let is_odd = b.cast::<arith::TruncI>(bits, Type::bool());
    branch(b, is_odd, (multiply, &[]), (next_bit, &[product, base, bits]));
    let [] = enter(b, multiply);
    let larger = b.binary::<complex::Mul>(product, base);
    jump(b, next_bit, &[larger, base, bits]);

    let [] = enter(b, finish);
    branch(b, is_least, (once_more, &[]), (sign, &[product]));
    let [] = enter(b, once_more);
    let larger = b.binary::<complex::Mul>(product, z);
    jump(b, sign, &[larger]);
    let [power] = enter(b, sign);
    branch(b, is_negative, (invert, &[]), (done, &[power]));
    let [] = enter(b, invert);
    let reciprocal = b.binary::<complex::Div>(one, power);
    jump(b, done, &[reciprocal]);
    let [result] = enter(b, done);
    b.insert(func::Return::build().operands([result]));
    function
}

/// Goes on in `block`, and gives its arguments.
fn enter<const N: usize>(b: &mut Builder, block: Block) -> [Value; N] {
    b.position = Position::End(block);
    std::array::from_fn(|index| block.argument(b.ir, index))
}

fn jump(b: &mut Builder, target: Block, arguments: &[Value]) {
    b.insert(cf::Br::build().operands(arguments.iter().copied()).successors([target]));
}

fn branch(b: &mut Builder, condition: Value, yes: (Block, &[Value]), no: (Block, &[Value])) {
    let op = cf::CondBr::build().operand_groups(&[&[condition], yes.1, no.1]);
    b.insert(op.successors([yes.0, no.0]));
}
