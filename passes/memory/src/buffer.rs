//! The buffers among a region's inputs, and the edits that several decisions make to them.

use weftc_analysis::{Access, Sweeps};
use weftc_arith as arith;
use weftc_core::{
    Attr, Block, Builder, Diagnostic, Ir, NewOp, Op, OpView, Position, Result, Set, Type, TypeKind,
    Use, Value, fail,
};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_passes::Edit;
use weftc_raise::{
    emit::{Emit, push_operands, terminator},
    tidy,
};
use weftc_structured::{SpatialRegion, memref, scf};

/// An input of a region that an op of the host provides.
#[derive(Clone, Copy)]
pub(crate) struct Buffer {
    pub(crate) region: SpatialRegion,
    pub(crate) input: usize,
    /// The allocation, or the op that names a global.
    pub(crate) source: Op,
}

impl Buffer {
    pub(crate) fn at(ir: &Ir, region: SpatialRegion, input: usize) -> Option<Self> {
        Some(Self { region, input, source: region.operand(ir, input).defining_op()? })
    }

    pub(crate) fn all(ir: &Ir, region: SpatialRegion) -> impl Iterator<Item = Self> {
        (0..region.operand_count(ir)).filter_map(move |input| Self::at(ir, region, input))
    }

    /// The local buffers, each with its number.
    pub(crate) fn locals(ir: &Ir, region: SpatialRegion) -> impl Iterator<Item = (Self, usize)> {
        let is_local = |Self { source, .. }: &Self| {
            source.is::<llvm::Alloca>(ir)
                || source.is::<memref::Alloca>(ir)
                || source.is::<memref::Alloc>(ir)
        };
        Self::all(ir, region).filter(is_local).zip(1..)
    }

    /// The same buffer, in a copy of the program.
    pub(crate) fn in_copy(self, edit: &Edit) -> Self {
        Self { region: edit.region, source: edit.op(self.source), ..self }
    }

    /// Its pointer or memref inside the region.
    pub(crate) fn base(self, ir: &Ir) -> Value {
        self.region.body_block(ir).argument(ir, self.input)
    }

    /// The accesses that may reach it, in program order, and the first op that uses its address
    /// in any other way.
    pub(crate) fn uses(self, ir: &Ir, layout: &DataLayout) -> (Vec<Access>, Option<Op>) {
        let mut pointers = Set::from_iter([self.base(ir)]);
        let (mut next, mut other) = (0, None);
        while let Some(&pointer) = pointers.get_index(next) {
            next += 1;
            for site in pointer.uses(ir) {
                let access = Access::of(ir, site.op, layout);
                match derived(ir, site).filter(|_| !pointer.ty(ir).is_memref()) {
                    Some(derived) => pointers.extend(derived),
                    None if access.is_some_and(|it| it.is_plain && it.stored != Some(pointer)) => {}
                    None => other = other.or(Some(site.op)),
                }
            }
        }
        let ops = self.region.descendants(ir).into_iter();
        let accesses = ops.filter_map(|op| Access::of(ir, op, layout));
        (accesses.filter(|access| pointers.contains(&access.pointer)).collect(), other)
    }

    /// Fails unless only the region and its fallback see the buffer, by accesses that are understood.
    pub(crate) fn require_private(self, ir: &Ir, layout: &DataLayout) -> Result<()> {
        let is_allowed = |&Use { op, index }: &Use| {
            (op == *self.region && index == self.input)
                || self.is_fallback(ir, op)
                || op.is::<memref::Dealloc>(ir)
                || llvm::is_annotation(ir, op)
        };
        let outside = self.source.result(ir, 0).uses(ir).into_iter().find(|it| !is_allowed(it));
        let (accesses, other) = self.uses(ir, layout);
        if let Some(op) = other.or(outside.map(|site| site.op)) {
            let message = format!("the buffer escapes through `{}`", op.def(ir).name);
            return Err(Diagnostic::error(op.loc(ir), message));
        }
        let mut sweeps = Sweeps::new(ir, *self.region, layout);
        if let Some(access) = accesses.iter().find(|it| !sweeps.is_based_on(it, self.base(ir))) {
            fail!(access.op.loc(ir), "where this access falls in the buffer is not known");
        }
        Ok(())
    }

    /// Whether `op` runs in place of the region.
    fn is_fallback(self, ir: &Ir, op: Op) -> bool {
        op.cast::<SpatialRegion>(ir).is_some_and(|other| {
            other.fallback(ir).is_some() && other.name(ir) == self.region.name(ir)
        })
    }

    pub(crate) fn has_fallback(self, ir: &Ir) -> bool {
        self.source.result(ir, 0).uses(ir).iter().any(|site| self.is_fallback(ir, site.op))
    }

    /// Whether each launch finds a newly allocated buffer.
    pub(crate) fn is_fresh(self, ir: &Ir) -> bool {
        let guards = self.region.ancestors(ir).take_while(|op| op.is::<scf::If>(ir));
        guards.chain([*self.region]).any(|op| op.block(ir) == self.source.block(ir))
    }

    /// Its bytes, if it is local and they are a constant.
    pub(crate) fn size(self, ir: &Ir, layout: &DataLayout) -> Option<u64> {
        if let Some(alloca) = self.source.cast::<llvm::Alloca>(ir) {
            let count = alloca.operand(ir, 0).constant(ir)?.as_bits()?;
            return layout.size(alloca.element_type(ir))?.checked_mul(count);
        }
        memref_bytes(self.base(ir).ty(ir))
    }

    /// Gives the region new storage in place of this, which a fallback keeps.
    pub(crate) fn replace(self, ir: &mut Ir, allocation: Op) {
        let (old, new) = (self.source.result(ir, 0), allocation.result(ir, 0));
        for site in old.uses(ir) {
            if site.op.is::<memref::Dealloc>(ir) {
                Builder::before(ir, site.op).insert(memref::Dealloc::build().operands([new]));
            }
        }
        self.region.set_operand(ir, self.input, new);
        let ty = new.ty(ir);
        self.base(ir).set_type(ir, ty);
        self.release(ir);
    }

    /// Replaces a local memref by one whose sizes `change` has rearranged.
    pub(crate) fn reshape(self, ir: &mut Ir, change: impl FnOnce(&mut Vec<Extent>)) {
        let mut kind = self.base(ir).ty(ir).kind().clone();
        let TypeKind::MemRef { shape, .. } = &mut kind else { return };
        let mut dynamic = self.source.operands(ir).into_iter();
        let extent = |size: &Option<u64>| (*size, size.is_none().then(|| dynamic.next()).flatten());
        let mut extents: Vec<_> = shape.iter().map(extent).collect();
        change(&mut extents);
        *shape = extents.iter().map(|extent| extent.0).collect();
        let sizes: Vec<_> = extents.iter().filter_map(|extent| extent.1).collect();
        let new = NewOp::new(self.source.def(ir)).attrs(self.source.attrs(ir));
        let new = new.operand_groups(&[&sizes, &[]]).result(Type::new(kind));
        let allocation = Builder::before(ir, self.source).insert(new);
        self.replace(ir, allocation);
    }

    /// Takes it off the region's inputs, once nothing inside uses it.
    pub(crate) fn remove(self, ir: &mut Ir) {
        let mut inputs = self.region.operands(ir);
        inputs.remove(self.input);
        self.region.set_operands(ir, &inputs);
        self.region.body_block(ir).remove_argument(ir, self.input);
        if let Some(listed) = self.region.disjoint(ir).and_then(Attr::as_int_array) {
            let gone = self.input as i64;
            let kept = listed.iter().filter(|&&it| it != gone).map(|&it| it - i64::from(it > gone));
            self.region.set_attr(ir, "disjoint", Attr::int_array(64, kept));
        }
        self.release(ir);
    }

    /// Erases the allocation, if no region has it any more.
    fn release(self, ir: &mut Ir) {
        let users = self.source.result(ir, 0).uses(ir);
        let is_idle = |it: &Use| !it.op.is::<SpatialRegion>(ir) && it.op.result_count(ir) == 0;
        if users.iter().all(is_idle) {
            users.iter().for_each(|site| site.op.erase(ir));
            self.source.erase(ir);
        }
    }
}

/// The static size of a dimension, or else the value that gives it.
pub(crate) type Extent = (Option<u64>, Option<Value>);

/// The pointers that a pointer becomes where it is used.
fn derived(ir: &Ir, Use { op, index }: Use) -> Option<Vec<Value>> {
    let carried = |op: scf::For, index: usize| vec![op.carried(ir)[index], op.result(ir, index)];
    if op.is::<llvm::Gep>(ir) || op.is::<arith::Select>(ir) || op.is::<llvm::Select>(ir) {
        return Some(vec![op.result(ir, 0)]);
    } else if let Some(counted) = op.cast(ir) {
        return Some(carried(counted, index.checked_sub(3)?));
    }
    let parent = op.parent_op(ir).filter(|_| op.is::<scf::Yield>(ir))?;
    match parent.cast(ir) {
        Some(counted) => Some(carried(counted, index)),
        None => parent.is::<scf::If>(ir).then(|| vec![parent.result(ir, index)]),
    }
}

pub(crate) fn memref_bytes(ty: Type) -> Option<u64> {
    let element = u64::from(ty.element_or_self().scalar()?.bytes()).next_power_of_two();
    ty.memref_shape()?.iter().try_fold(element, |bytes, &size| bytes.checked_mul(size?))
}

/// Makes a value of the host an input of `region`.
pub(crate) fn add_input(ir: &mut Ir, region: SpatialRegion, value: Value) -> Value {
    push_operands(ir, *region, &[value]);
    let ty = value.ty(ir);
    region.body_block(ir).add_argument(ir, ty)
}

pub(crate) fn clean(ir: &mut Ir, region: SpatialRegion) {
    let body = region.body_block(ir);
    tidy::remove_dead(ir, body);
}

/// Arithmetic on offsets and counts, which never wraps.
pub(crate) fn exact<V: OpView>(b: &mut Builder, left: Value, right: Value) -> Value {
    b.flagged::<V>(left, right, arith::Overflow::NSW)
}

/// Moves an `llvm` access by `bytes`, which is a multiple of `granule`.
pub(crate) fn displace(ir: &mut Ir, access: &Access, bytes: Value, granule: u64) {
    let moved = Builder::before(ir, access.op).displace(access.pointer, bytes);
    access.op.set_operand(ir, usize::from(access.stored.is_some()), moved);
    let stated = access.op.attr(ir, "alignment").and_then(Attr::as_u64).unwrap_or(access.stride);
    access.op.set_attr(ir, "alignment", Attr::i64(1 << (stated | granule).trailing_zeros()));
}

/// Gives a memref access the subscripts that `change` makes of its own.
pub(crate) fn resubscript(ir: &mut Ir, access: &Access, change: impl FnOnce(&mut Vec<Value>)) {
    let mut operands = access.op.operands(ir).to_vec();
    let mut subscripts = operands.split_off(1 + usize::from(access.stored.is_some()));
    change(&mut subscripts);
    access.op.set_operands(ir, &[operands, subscripts].concat());
    access.op.remove_attr(ir, "alignment");
}

/// Lets a loop carry one more value, unchanged for now. Gives it as the body sees it.
pub(crate) fn carry(ir: &mut Ir, op: scf::For, initial: Value) -> Value {
    let (ty, body) = (initial.ty(ir), op.body_block(ir));
    push_operands(ir, *op, &[initial]);
    op.add_result(ir, ty);
    let inside = body.add_argument(ir, ty);
    push_operands(ir, terminator(ir, body), &[inside]);
    inside
}

/// Replaces the last value that a block yields.
pub(crate) fn yield_last(ir: &mut Ir, block: Block, value: Value) {
    let end = terminator(ir, block);
    end.set_operand(ir, end.operand_count(ir) - 1, value);
}

/// How many iterations of `op` came before this one, in a type of 64 bits. Anything that this
/// needs goes at the start of the body.
pub(crate) fn iteration_number(ir: &mut Ir, op: scf::For, ty: Type) -> Value {
    let (body, loc, is_signed) = (op.body_block(ir), op.loc(ir), !op.is_unsigned(ir));
    let (start, counter) = (op.operand(ir, 0), op.induction_variable(ir));
    if op.operand(ir, 2).constant_int(ir) == Some(1) {
        let b = &mut Builder::new(ir, Position::Start(body), loc);
        let counter = b.resize(counter, ty, is_signed);
        if start.constant_int(b.ir) == Some(0) {
            return counter;
        }
        let start = b.resize(start, ty, is_signed);
        return exact::<arith::SubI>(b, counter, start);
    }
    let [zero, one] = [0, 1].map(|number| Builder::before(ir, *op).int(number, ty));
    let number = carry(ir, op, zero);
    let next = exact::<arith::AddI>(&mut Builder::new(ir, Position::Start(body), loc), number, one);
    yield_last(ir, body, next);
    number
}
