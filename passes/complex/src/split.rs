//! Splits the complex values that control flow carries into their parts.

use weftc_complex::{self as complex, complex_type, part_type};
use weftc_core::{
    Attr, Block, Builder, Ir, Op, OpView, Position, Value, Values, declare::OPERAND_SEGMENTS,
};
use weftc_raise::emit::Emit;
use weftc_structured::{cf, scf};

/// The real and the imaginary part of a complex value.
pub(crate) fn parts(b: &mut Builder, value: Value) -> [Value; 2] {
    if let Some(create) = value.defined_by::<complex::Create>(b.ir) {
        return [create.real(b.ir), create.imaginary(b.ir)];
    }
    let part = part_type(value.ty(b.ir)).expect("the value is complex");
    [b.cast::<complex::Re>(value, part), b.cast::<complex::Im>(value, part)]
}

/// The complex value with these parts.
pub(crate) fn join(b: &mut Builder, parts: [Value; 2]) -> Value {
    let ty = complex_type(parts[0].ty(b.ir));
    b.value(complex::Create::build().operands(parts).result(ty))
}

pub(crate) fn is_complex(ir: &Ir, value: Value) -> bool {
    part_type(value.ty(ir)).is_some()
}

/// Makes the regions of `op` pass parts. In each list a real part keeps its place, and the
/// imaginary parts follow at the end, so lists that matched still do.
pub(crate) fn split_carried(ir: &mut Ir, op: Op) {
    let is_structured = [
        scf::For::DEF,
        scf::If::DEF,
        scf::While::DEF,
        scf::IndexSwitch::DEF,
        scf::ExecuteRegion::DEF,
    ]
    .contains(&op.def(ir));
    if is_structured {
        split_operands(ir, op);
        split_definitions(ir, op.results(ir), Position::After(op), |ir, ty| op.add_result(ir, ty));
    }
    for region in op.regions(ir) {
        let blocks: Vec<Block> = region.blocks(ir).collect();
        let (exits, branches): (Vec<Op>, Vec<Op>) = (blocks.iter())
            .filter_map(|block| block.terminator(ir))
            .partition(|op| op.successors(ir).is_empty());
        if is_structured {
            blocks.iter().take(1).for_each(|&entry| split_arguments(ir, entry));
            exits.into_iter().for_each(|exit| split_operands(ir, exit));
        }
        if branches.iter().all(|op| op.is::<cf::Br>(ir) || op.is::<cf::CondBr>(ir)) {
            blocks.iter().skip(1).for_each(|&block| split_arguments(ir, block));
            branches.into_iter().for_each(|branch| split_operands(ir, branch));
        }
    }
}

fn split_operands(ir: &mut Ir, op: Op) {
    if !op.operands(ir).iter().any(|&value| is_complex(ir, value)) {
        return;
    }
    let def = op.def(ir);
    let mut groups: Vec<_> = (0..def.operands.len()).map(|it| op.operand_group(ir, it)).collect();
    let b = &mut Builder::before(ir, op);
    for group in &mut groups {
        for index in 0..group.len() {
            if is_complex(b.ir, group[index]) {
                let [re, im] = parts(b, group[index]);
                group[index] = re;
                group.push(im);
            }
        }
    }
    op.set_operands(ir, &groups.iter().flatten().copied().collect::<Values>());
    if def.has_operand_segments() {
        op.set_attr(
            ir,
            OPERAND_SEGMENTS,
            Attr::int_array(32, groups.iter().map(|it| it.len() as i64)),
        );
    }
}

fn split_arguments(ir: &mut Ir, block: Block) {
    let position = Position::Start(block);
    split_definitions(ir, block.arguments(ir), position, |ir, ty| block.add_argument(ir, ty));
}

fn split_definitions(
    ir: &mut Ir,
    values: Values,
    position: Position,
    append: impl Fn(&mut Ir, weftc_core::Type) -> Value,
) {
    for re in values {
        let Some(part) = part_type(re.ty(ir)) else { continue };
        let (im, loc) = (append(ir, part), re.loc(ir));
        let whole = join(&mut Builder::new(ir, position, loc), [im, im]);
        re.replace_uses_with(ir, whole);
        re.set_type(ir, part);
        whole.defining_op().expect("it was just built").set_operand(ir, 0, re);
    }
}
