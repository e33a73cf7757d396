//! Splits structs, arrays, complex numbers and fixed vectors into their scalars, the leaves.

use weftc_arith as arith;
use weftc_complex::{self as complex, part_type};
use weftc_core::{
    Attr, Block, Builder, Definition, Diagnostic, Ir, Map, NewOp, Op, OpView, Position, Result,
    Traits, Type, Value,
};
use weftc_llvm::{self as llvm, ArrayType, DataLayout, StructType};
use weftc_raise::emit::{Emit, is_control, is_pointer};
use weftc_structured::SpatialRegion;

use super::{
    blocks,
    lanes::{flatten, if_at, lane_by_lane, reduction, regroup, zero},
    wide,
};

/// The most leaves of one value. Larger data belongs in memory.
const MAX_LEAVES: usize = 64;

pub(super) fn scalarize(ir: &mut Ir, layout: &DataLayout, region: SpatialRegion) -> Result<()> {
    let mut splitter =
        Splitter { layout, region, leaves: Map::default(), spent: vec![], ports: vec![] };
    splitter.block(ir, region.body_block(ir))?;
    for result in region.results(ir) {
        if let Some(parts) = parts(layout, result.ty(ir)) {
            let leaves: Vec<_> = parts.iter().map(|part| region.add_result(ir, part.ty)).collect();
            let loc = region.loc(ir);
            let b = &mut Builder::new(ir, Position::After(*region), loc);
            let whole = assemble(b, result.ty(b.ir), &mut leaves.into_iter());
            result.replace_uses_with(ir, whole);
            splitter.ports.push(result);
        }
    }
    for op in splitter.spent.into_iter().rev() {
        op.erase(ir);
    }
    for port in splitter.ports {
        match port.definition(ir) {
            Definition::Result(op, index) => op.remove_result(ir, index),
            Definition::Argument(block, index) => block.remove_argument(ir, index),
        }
    }
    Ok(())
}

/// The types of an aggregate's direct members. A long one gives just enough to be too many.
fn members(ty: Type) -> Option<Vec<Type>> {
    if let Some(structure) = StructType::of(ty) {
        return Some(structure.fields().collect());
    }
    let array = ArrayType::of(ty).map(|array| (array.length, array.element));
    // Only LLVM's ops take a vector apart, so one with other lanes stays whole and is refused.
    let vector = llvm::fixed_vector(ty).filter(|_| llvm::is_vector(ty));
    let (length, element) = array.or(vector).or_else(|| Some((2, part_type(ty)?)))?;
    Some(vec![element; length.min(MAX_LEAVES as u64 + 1) as usize])
}

#[derive(Clone, Copy)]
struct Part {
    ty: Type,
    /// In bytes, from the start of the whole in memory.
    offset: u64,
}

/// An empty member counts as a leaf, as it is as much work to visit.
fn has_few_leaves(ty: Type) -> bool {
    let (mut pending, mut leaves) = (vec![ty], 0);
    while leaves <= MAX_LEAVES
        && let Some(ty) = pending.pop()
    {
        let members = members(ty).unwrap_or_default();
        leaves += usize::from(members.is_empty());
        pending.extend(members);
    }
    leaves <= MAX_LEAVES
}

/// The leaves of an aggregate that has few enough.
fn parts(layout: &DataLayout, ty: Type) -> Option<Vec<Part>> {
    let mut all = Vec::new();
    for (index, member) in members(ty).filter(|_| has_few_leaves(ty))?.into_iter().enumerate() {
        let start = match StructType::of(ty) {
            Some(_) => layout.field_offset(ty, index)?,
            None if ArrayType::of(ty).is_some() => layout.size(member)? * index as u64,
            None => layout.store_size(member).unwrap_or(8) * index as u64,
        };
        let inner = if members(member).is_some() {
            parts(layout, member)?
        } else {
            vec![Part { ty: member, offset: 0 }]
        };
        all.extend(inner.into_iter().map(|part| Part { offset: start + part.offset, ..part }));
    }
    Some(all)
}

/// The op that reads member `index` of an aggregate, or writes it if `operands` has a new value.
fn access(b: &mut Builder, operands: &[Value], index: usize, result: Type) -> Value {
    let is_read = operands.len() == 1;
    let op = if llvm::fixed_vector(operands[0].ty(b.ir)).is_some() {
        let op = if is_read { llvm::ExtractElement::build() } else { llvm::InsertElement::build() };
        op.operands(operands.iter().copied()).operands([b.int(index as u64, Type::int(32))])
    } else {
        let op = if is_read { llvm::ExtractValue::build() } else { llvm::InsertValue::build() };
        op.operands(operands.iter().copied()).attr("position", Attr::int_array(64, [index as i64]))
    };
    b.value(op.result(result))
}

fn disassemble(b: &mut Builder, value: Value) -> Vec<Value> {
    let Some(members) = members(value.ty(b.ir)) else { return vec![value] };
    if let Some(part) = part_type(value.ty(b.ir)) {
        return vec![b.cast::<complex::Re>(value, part), b.cast::<complex::Im>(value, part)];
    }
    let leaves = members.into_iter().enumerate().flat_map(|(index, ty)| {
        let member = access(b, &[value], index, ty);
        disassemble(b, member)
    });
    leaves.collect()
}

fn assemble(b: &mut Builder, ty: Type, leaves: &mut dyn Iterator<Item = Value>) -> Value {
    let Some(members) = members(ty) else { return leaves.next().expect("each part has a leaf") };
    if part_type(ty).is_some() {
        return b.value(complex::Create::build().operands(leaves.take(2)).result(ty));
    }
    let empty = b.value(llvm::Poison::build().result(ty));
    members.into_iter().enumerate().fold(empty, |whole, (index, member)| {
        let member = assemble(b, member, leaves);
        access(b, &[whole, member], index, ty)
    })
}

struct Splitter<'a> {
    layout: &'a DataLayout,
    region: SpatialRegion,
    leaves: Map<Value, Vec<Value>>,
    /// The ops that have been replaced, each before its users.
    spent: Vec<Op>,
    /// The block arguments and results of `scf` ops that have been replaced.
    ports: Vec<Value>,
}

impl Splitter<'_> {
    fn block(&mut self, ir: &mut Ir, block: Block) -> Result<()> {
        self.split_ports(ir, &block.arguments(ir), |ir, ty| block.add_argument(ir, ty));
        for op in block.op_list(ir) {
            let (operands, results) = (op.operands(ir), op.results(ir));
            let is_whole = |value: &Value| members(value.ty(ir)).is_some();
            let wholes: Vec<Value> =
                operands.iter().chain(&results).copied().filter(is_whole).collect();
            let too_large = wholes.iter().find(|whole| parts(self.layout, whole.ty(ir)).is_none());
            if let Some(whole) = too_large {
                let message = format!(
                    "a value of type `{}` has more than {MAX_LEAVES} scalars",
                    whole.ty(ir)
                );
                return Err(Diagnostic::error(op.loc(ir), message).with_help("keep it in memory"));
            }

            if is_control(ir, op) || op.def(ir).has(Traits::TERMINATOR) {
                // Leaves go after the scalars, on both ends of each edge.
                if !wholes.is_empty() {
                    let (split, mut flat): (Vec<Value>, Vec<Value>) =
                        operands.into_iter().partition(|value| wholes.contains(value));
                    flat.extend(split.into_iter().flat_map(|whole| self.leaves_of(ir, whole)));
                    op.set_operands(ir, &flat);
                    self.split_ports(ir, &results, |ir, ty| op.add_result(ir, ty));
                }
                for region in op.regions(ir) {
                    region.entry(ir).map_or(Ok(()), |inner| self.block(ir, inner))?;
                }
            } else if !wholes.is_empty() || results.len() == 2 {
                self.replace(ir, op);
            }
        }
        Ok(())
    }

    fn split_ports(&mut self, ir: &mut Ir, ports: &[Value], add: impl Fn(&mut Ir, Type) -> Value) {
        for &port in ports {
            if let Some(parts) = parts(self.layout, port.ty(ir)) {
                self.leaves.insert(port, parts.iter().map(|part| add(ir, part.ty)).collect());
                self.ports.push(port);
            }
        }
    }

    /// A value that is not yet split comes from outside, and the host takes it apart.
    fn leaves_of(&mut self, ir: &mut Ir, value: Value) -> Vec<Value> {
        if members(value.ty(ir)).is_none() {
            return vec![value];
        }
        let b = &mut Builder::before(ir, *self.region);
        self.leaves.entry(value).or_insert_with(|| disassemble(b, value)).clone()
    }

    fn replace(&mut self, ir: &mut Ir, op: Op) {
        let operands: Vec<_> =
            op.operands(ir).into_iter().map(|value| self.leaves_of(ir, value)).collect();
        let results = op.results(ir);
        let b = &mut Builder::before(ir, op);
        let Some(leaves) =
            wide::expand(b, op).map(Vec::from).or_else(|| self.split(b, op, &operands))
        else {
            // The op stays whole, and is refused unless it turns out to be dead.
            for (index, leaves) in operands.into_iter().enumerate() {
                let whole = assemble(b, op.operand(b.ir, index).ty(b.ir), &mut leaves.into_iter());
                op.set_operand(b.ir, index, whole);
            }
            b.position = Position::After(op);
            self.leaves.extend(results.into_iter().map(|result| (result, disassemble(b, result))));
            return;
        };
        match results[..] {
            [whole] if members(whole.ty(ir)).is_some() => drop(self.leaves.insert(whole, leaves)),
            _ => results
                .into_iter()
                .zip(leaves)
                .for_each(|(old, new)| old.replace_uses_with(ir, new)),
        }
        self.spent.push(op);
    }

    /// The leaves of an op's result, given those of each operand.
    fn split(&self, b: &mut Builder, op: Op, operands: &[Vec<Value>]) -> Option<Vec<Value>> {
        let def = op.def(b.ir);
        if def == llvm::Load::DEF || def == llvm::Store::DEF {
            return self.split_access(b, op, operands);
        }
        let [result] = op.results(b.ir)[..] else { return None };
        let types: Vec<Type> =
            self.parts_or_self(result.ty(b.ir)).iter().map(|part| part.ty).collect();
        Some(match def.name {
            "complex.create" => operands.concat(),
            "complex.re" => vec![operands[0][0]],
            "complex.im" => vec![operands[0][1]],
            "llvm.extractvalue" => {
                operands[0][self.first_leaf(b.ir, op)?..][..types.len()].to_vec()
            }
            "llvm.insertvalue" => {
                let mut leaves = operands[0].clone();
                leaves[self.first_leaf(b.ir, op)?..][..operands[1].len()]
                    .copy_from_slice(&operands[1]);
                leaves
            }
            "llvm.extractelement" => {
                let lanes = operands[0].iter().zip(0..).skip(1);
                vec![lanes.fold(operands[0][0], |other, (&lane, at)| {
                    if_at(b, operands[1][0], at, lane, other)
                })]
            }
            "llvm.insertelement" => {
                let lanes = operands[0].iter().zip(0..);
                lanes
                    .map(|(&lane, at)| if_at(b, operands[2][0], at, operands[1][0], lane))
                    .collect()
            }
            "llvm.shufflevector" => {
                let (lanes, mask) = (operands.concat(), op.attr(b.ir, "mask")?.as_int_array()?);
                mask.iter()
                    .map(|&at| {
                        lanes.get(at as usize).copied().unwrap_or_else(|| b.poison(types[0]))
                    })
                    .collect()
            }
            "llvm.bitcast" => regroup(b, &operands[0], &types)?,
            "llvm.mlir.zero" => types.into_iter().map(|ty| zero(b, ty)).collect(),
            _ if def.has(Traits::CONSTANT) => {
                let mut values = Vec::new();
                flatten(op.attr(b.ir, "value")?, &mut values)?;
                let values = Some(values).filter(|values| values.len() == types.len())?;
                let fits = |ty: &Type| ty.scalar().is_some() && !is_pointer(*ty);
                let constants = values.into_iter().zip(&types).map(|(bits, ty)| {
                    fits(ty).then(|| arith::constant(b, Attr::from_bits(bits, *ty)))
                });
                constants.collect::<Option<_>>()?
            }
            name => match name.strip_prefix("llvm.intr.vector.reduce.") {
                Some(kind) => {
                    let (def, flags) = (reduction(kind)?, op.attrs(b.ir));
                    let combine = |x, y| {
                        b.value(
                            NewOp::new(def).operands([x, y]).attrs(flags.clone()).result(types[0]),
                        )
                    };
                    vec![operands.concat().into_iter().reduce(combine)?]
                }
                None => lane_by_lane(b, op, operands, &types)?,
            },
        })
    }

    fn split_access(&self, b: &mut Builder, op: Op, operands: &[Vec<Value>]) -> Option<Vec<Value>> {
        let (address, stored) = operands.split_last()?;
        let ty = if stored.is_empty() { op.result(b.ir, 0) } else { op.operand(b.ir, 0) }.ty(b.ir);
        // The lanes of a vector are packed, so only whole bytes have addresses.
        let is_packed = llvm::fixed_vector(ty)
            .is_some_and(|(_, lane)| lane.int_width().is_some_and(|bits| bits % 8 != 0));
        if is_packed || llvm::is_volatile_or_atomic(b.ir, op) {
            return None;
        }
        let alignment =
            op.attr(b.ir, "alignment").and_then(Attr::as_u64).or(self.layout.alignment(ty))?;
        let mut loaded = Vec::new();
        for (index, part) in parts(self.layout, ty)?.into_iter().enumerate() {
            let alignment = 1 << (alignment.max(1) | part.offset).trailing_zeros();
            let offset = b.int(part.offset, Type::int(64));
            match stored.first() {
                Some(leaves) => blocks::store(b, leaves[index], address[0], offset, alignment),
                None => loaded.push(blocks::load(b, part.ty, address[0], offset, alignment)),
            }
        }
        Some(loaded)
    }

    fn parts_or_self(&self, ty: Type) -> Vec<Part> {
        parts(self.layout, ty).unwrap_or_else(|| vec![Part { ty, offset: 0 }])
    }

    /// How many leaves come before the member that an `extractvalue` or `insertvalue` names.
    fn first_leaf(&self, ir: &Ir, op: Op) -> Option<usize> {
        let (mut ty, mut before) = (op.operand(ir, 0).ty(ir), 0);
        for &index in op.attr(ir, "position")?.as_int_array()? {
            let members = members(ty)?;
            let (skipped, rest) = members.split_at_checked(index as usize)?;
            before += skipped.iter().map(|&ty| self.parts_or_self(ty).len()).sum::<usize>();
            ty = *rest.first()?;
        }
        Some(before)
    }
}
