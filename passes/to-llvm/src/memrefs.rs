//! Memrefs with the identity layout, as MLIR's descriptors.

use weftc_arith::IntPredicate;
use weftc_core::{Attr, AttrKind, Builder, Op, Type, Value, Values};
use weftc_llvm::{self as llvm, ArrayType, DataLayout, ptr_type};
use weftc_structured::memref;

use crate::{
    Source,
    arithmetic::constant,
    complex,
    emit::{self, EmitLlvm, named},
    runtime::Runtime,
    types::{lowered, word},
};

/// The fields of a descriptor.
const ALLOCATED: i64 = 0;
pub(crate) const ALIGNED: i64 = 1;
const OFFSET: i64 = 2;
const SIZES: i64 = 3;
const STRIDES: i64 = 4;

/// The alignment that `malloc` can be trusted with.
const MALLOC_ALIGNMENT: u64 = 8;

/// Where each scalar of a descriptor lies.
pub(crate) fn field_positions(rank: usize) -> impl Iterator<Item = Vec<i64>> {
    let lists = [SIZES, STRIDES].into_iter();
    let lists = lists.flat_map(move |list| (0..rank as i64).map(move |index| vec![list, index]));
    [ALLOCATED, ALIGNED, OFFSET].into_iter().map(|field| vec![field]).chain(lists)
}

pub(crate) fn lower(
    b: &mut Builder,
    source: &Source,
    layout: &DataLayout,
    runtime: &mut Runtime,
) -> Option<Values> {
    let (op, operands) = (source.op, source.op.operands(b.ir));
    let buffer = |index: usize| Buffer { descriptor: operands[index], ty: source.operands[index] };
    let alignment = op.attr(b.ir, "alignment");
    let result = match op.def(b.ir).name.strip_prefix("memref.")? {
        "load" => {
            let address = buffer(0).address(b, &operands[1..]);
            let load = llvm::Load::build().operands([address]).result(element(buffer(0).ty));
            Some(b.value(load.attrs(named("alignment", alignment))))
        }
        "store" => {
            let address = buffer(1).address(b, &operands[2..]);
            let store = llvm::Store::build().operands([operands[0], address]);
            b.insert(store.attrs(named("alignment", alignment)));
            None
        }
        "alloca" => Some(describe(b, source.results[0], &operands, |b, count| {
            Some([b.alloca(count, element(source.results[0]), alignment); 2])
        })?),
        "alloc" => Some(describe(b, source.results[0], &operands, |b, count| {
            let element = element(source.results[0]);
            let alignment = alignment.and_then(Attr::as_u64).max(layout.alignment(element))?;
            let bytes = bytes(b, count, element, layout)?;
            allocate(b, bytes, alignment, runtime)
        })?),
        "get_global" => Some(describe(b, source.results[0], &[], |b, _| {
            Some([b.address_of(op.attr(b.ir, "name")?); 2])
        })?),
        "dealloc" => {
            let allocated = b.extract(operands[0], &[ALLOCATED]);
            runtime.call(b, "free", &[allocated], None)
        }
        "copy" => {
            let count = buffer(0).count(b);
            let bytes = bytes(b, count, element(buffer(0).ty), layout)?;
            let [from, to] = [0, 1].map(|index| b.extract(operands[index], &[ALIGNED]));
            let copy = llvm::Memmove::build().operands([to, from, bytes]);
            b.insert(copy.attr("isVolatile", Attr::bool(false)));
            None
        }
        "cast" | "assume_alignment" => Some(operands[0]),
        "dim" => Some(buffer(0).chosen_size(b, operands[1])),
        "rank" => Some(b.word(shape(buffer(0).ty).len() as u64)),
        "extract_aligned_pointer_as_index" => {
            let aligned = b.extract(operands[0], &[ALIGNED]);
            Some(b.op::<llvm::PtrToInt>(&[aligned], word()))
        }
        "global" => return define_global(b, op).map(|_| Values::new()),
        _ => return None,
    };
    Some(result.into_iter().collect())
}

fn shape(ty: Type) -> &'static [Option<u64>] {
    ty.memref_shape().expect("an unranked memref has been refused")
}

fn element(ty: Type) -> Type {
    let weftc_core::TypeKind::MemRef { element, .. } = *ty.kind() else {
        unreachable!("an unranked memref has been refused")
    };
    lowered(element)
}

/// A descriptor, and the memref type that it stands for.
#[derive(Clone, Copy)]
struct Buffer {
    descriptor: Value,
    ty: Type,
}

impl Buffer {
    fn size(self, b: &mut Builder, dimension: usize) -> Value {
        match shape(self.ty)[dimension] {
            Some(size) => b.word(size),
            None => b.extract(self.descriptor, &[SIZES, dimension as i64]),
        }
    }

    fn chosen_size(self, b: &mut Builder, dimension: Value) -> Value {
        let rank = shape(self.ty).len();
        if let Some(known) = dimension.constant_int(b.ir).filter(|&it| (it as u128) < rank as u128)
        {
            return self.size(b, known as usize);
        }
        (0..rank).fold(b.word(0), |otherwise, index| {
            let (size, index) = (self.size(b, index), b.word(index as u64));
            let is_chosen = b.icmp(IntPredicate::Eq, dimension, index);
            b.like::<llvm::Select>(&[is_chosen, size, otherwise])
        })
    }

    fn count(self, b: &mut Builder) -> Value {
        (0..shape(self.ty).len()).fold(b.word(1), |count, dimension| {
            let size = self.size(b, dimension);
            b.like::<llvm::Mul>(&[count, size])
        })
    }

    /// As in MLIR, a stride that the type does not fix is read from the descriptor.
    fn address(self, b: &mut Builder, indices: &[Value]) -> Value {
        let mut address = b.extract(self.descriptor, &[ALIGNED]);
        for (dimension, &index) in indices.iter().enumerate() {
            let inner = shape(self.ty)[dimension + 1..].iter().copied();
            let stride = match inner.product::<Option<u64>>() {
                Some(1) => None,
                Some(stride) => Some(b.word(stride)),
                None => Some(b.extract(self.descriptor, &[STRIDES, dimension as i64])),
            };
            let distance = stride.map_or(index, |stride| b.like::<llvm::Mul>(&[index, stride]));
            address = b.element_address(address, distance, element(self.ty));
        }
        address
    }
}

/// A descriptor for the storage that `place` gives, as its two pointers, for a count of elements.
fn describe(
    b: &mut Builder,
    ty: Type,
    dynamic_sizes: &[Value],
    place: impl FnOnce(&mut Builder, Value) -> Option<[Value; 2]>,
) -> Option<Value> {
    let mut dynamic = dynamic_sizes.iter().copied();
    let sizes = shape(ty).iter().map(|size| size.map(|it| b.word(it)).or_else(|| dynamic.next()));
    let sizes: Vec<_> = sizes.collect::<Option<_>>()?;
    let (mut strides, mut count) = (sizes.clone(), b.word(1));
    for (dimension, &size) in sizes.iter().enumerate().rev() {
        strides[dimension] = count;
        count = match shape(ty)[dimension..].iter().copied().product::<Option<u64>>() {
            Some(known) => b.word(known),
            None => b.like::<llvm::Mul>(&[count, size]),
        };
    }
    let fields = [&place(b, count)?[..], &[b.word(0)], &sizes, &strides].concat();
    Some(b.assemble(lowered(ty), field_positions(sizes.len()).zip(fields)))
}

fn bytes(b: &mut Builder, count: Value, element: Type, layout: &DataLayout) -> Option<Value> {
    let size = b.word(layout.size(element)?);
    Some(b.like::<llvm::Mul>(&[count, size]))
}

/// The pointer from `malloc`, and the first aligned one after it.
fn allocate(
    b: &mut Builder,
    bytes: Value,
    alignment: u64,
    runtime: &mut Runtime,
) -> Option<[Value; 2]> {
    if alignment <= MALLOC_ALIGNMENT {
        return Some([runtime.call(b, "malloc", &[bytes], Some(ptr_type()))?; 2]);
    }
    let slack = b.word(alignment - 1);
    let padded = b.like::<llvm::Add>(&[bytes, slack]);
    let allocated = runtime.call(b, "malloc", &[padded], Some(ptr_type()))?;
    let negation = [b.word(0), b.op::<llvm::PtrToInt>(&[allocated], word())];
    let negated = b.like::<llvm::Sub>(&negation);
    let gap = b.like::<llvm::And>(&[negated, slack]);
    Some([allocated, b.element_address(allocated, gap, Type::int(8))])
}

fn define_global(b: &mut Builder, op: Op) -> Option<Op> {
    let source = op.cast::<memref::Global>(b.ir)?;
    let (ty, value) = (source.memref_type(b.ir).as_type()?, source.initial_value(b.ir));
    let (ty, value) = complex::as_parts(ty, value)?;
    let mut sizes = shape(ty).iter().rev();
    let array = sizes.try_fold(element(ty), |inner, &size| Some(ArrayType::get(size?, inner)))?;
    let value = match value {
        None => None,
        Some(unit) if unit == Attr::unit() => Some(Attr::keywords("llvm.zero", [])),
        Some(dense) if shape(ty).is_empty() => Some(only_element(constant(dense)?, array)?),
        Some(dense) => Some(constant(dense)?),
    };
    let is_private = source.visibility(b.ir).and_then(Attr::as_str) == Some("private");
    let linkage = if is_private && value.is_some() { "private" } else { "external" };
    let global = emit::global(source.name(b.ir), array, linkage).attrs(named("value", value));
    let kept = ["constant", "alignment"].map(|key| named(key, op.attr(b.ir, key)));
    Some(b.insert(global.attrs(kept.into_iter().flatten())))
}

fn only_element(dense: Attr, ty: Type) -> Option<Attr> {
    let AttrKind::DenseElements { data, .. } = dense.kind() else { return None };
    let bits = data.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
    (data.len() <= 8 && ty == ty.element_or_self()).then(|| Attr::from_bits(bits, ty))
}
