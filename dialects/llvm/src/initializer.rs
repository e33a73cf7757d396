//! The bytes that a global starts with.

use std::collections::BTreeMap;

use weftc_core::{Attr, AttrKind, Diagnostic, Ir, Loc, Name, Op, Result, Type, Value};

use crate::{
    AddressOf, ArrayType, DataLayout, Gep, Global, InsertElement, InsertValue, IntToPtr, Poison,
    PtrToInt, Undef, Zero, fixed_vector, member_type,
};

/// Larger images are refused, so that a hostile type cannot exhaust memory.
const MAX_BYTES: u64 = 1 << 31;
/// Ops can share their parts, so a few could stand for endless insertions.
const MAX_STEPS: usize = 1 << 24;

/// A global's little-endian bytes at the start of the program. Undefined bytes are zero.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct InitialImage {
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

/// The 8 bytes at `offset` hold the address of `symbol`, plus `addend`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Relocation {
    pub offset: u64,
    pub symbol: Name,
    pub addend: i64,
}

impl Global {
    /// Evaluates the initializer. It is an error if there is none.
    pub fn initial_image(self, ir: &Ir, layout: &DataLayout) -> Result<InitialImage> {
        let refuse = |cause: &str| refusal(self.loc(ir), cause);
        let ty = self.value_type(ir);
        let size = layout.size(ty).filter(|&size| size <= MAX_BYTES);
        let size = size.ok_or_else(|| refuse("its type has no size, or is over 2 GiB"))?;
        let mut painter =
            Painter { ir, layout, bytes: vec![0; size as usize], relocations: BTreeMap::new() };
        match (self.value(ir), self.initial_value(ir)) {
            (Some(attr), _) => painter
                .attr(attr, ty, 0)
                .ok_or_else(|| refuse("its value does not fit its type"))?,
            (None, Some(value)) => painter.value(value, 0)?,
            (None, None) => return Err(refuse("it is defined in another file")),
        }
        let Painter { bytes, relocations, .. } = painter;
        Ok(InitialImage { bytes, relocations: relocations.into_values().collect() })
    }
}

fn refusal(loc: Loc, cause: &str) -> Diagnostic {
    Diagnostic::error(loc, format!("the initial value of this global is not known: {cause}"))
}

struct Painter<'a> {
    ir: &'a Ir,
    layout: &'a DataLayout,
    bytes: Vec<u8>,
    /// By offset.
    relocations: BTreeMap<u64, Relocation>,
}

impl Painter<'_> {
    fn value(&mut self, value: Value, offset: u64) -> Result<()> {
        let ir = self.ir;
        // Later insertions cover earlier ones, so the stack yields the oldest first.
        let mut pending = vec![(value, offset)];
        for _ in 0..MAX_STEPS {
            let Some((value, offset)) = pending.pop() else { return Ok(()) };
            let Some(op) = value.defining_op() else { continue };
            self.step(op, offset, &mut pending).ok_or_else(|| {
                refusal(op.loc(ir), &format!("`{}` is not evaluated here", op.def(ir).name))
            })?;
        }
        Err(refusal(value.loc(ir), &format!("it takes over {MAX_STEPS} steps to build")))
    }

    fn step(&mut self, op: Op, offset: u64, pending: &mut Vec<(Value, u64)>) -> Option<()> {
        let (ir, layout) = (self.ir, self.layout);
        let ty = op.result(ir, 0).ty(ir);
        if let Some(insert) = op.cast::<InsertValue>(ir) {
            let (mut member, mut at) = (ty, offset);
            for &index in insert.position(ir).as_int_array()? {
                at += layout.field_offset(member, index as usize)?;
                member = member_type(member, &[index])?;
            }
            pending.extend([(insert.value(ir), at), (insert.container(ir), offset)]);
        } else if let Some(insert) = op.cast::<InsertElement>(ir) {
            let (length, element) = fixed_vector(ty)?;
            let index = insert.position(ir).constant(ir)?.as_u64().filter(|&i| i < length)?;
            let at = offset + index * self.lane_size(element)?;
            pending.extend([(insert.value(ir), at), (insert.vector(ir), offset)]);
        } else if let Some(attr) = op.result(ir, 0).constant(ir) {
            self.attr(attr, ty, offset)?;
        } else if op.is::<Zero>(ir) {
            self.slot(ty, offset)?.fill(0);
        } else if !op.is::<Undef>(ir) && !op.is::<Poison>(ir) {
            self.address(op, offset)?;
        }
        Some(())
    }

    fn address(&mut self, mut op: Op, offset: u64) -> Option<()> {
        let ir = self.ir;
        let mut addend = 0i64;
        let slot = self.slot(op.result(ir, 0).ty(ir), offset).filter(|slot| slot.len() == 8)?;
        slot.fill(0);
        loop {
            if let Some(address) = op.cast::<AddressOf>(ir) {
                let symbol = address.global_name(ir).as_symbol()?;
                self.relocations.insert(offset, Relocation { offset, symbol, addend });
                return Some(());
            } else if let Some(gep) = op.cast::<Gep>(ir) {
                let (bytes, steps) = gep.offsets(ir, self.layout).ok()?;
                addend = steps.is_empty().then_some(addend.wrapping_add(bytes))?;
            } else if !op.is::<IntToPtr>(ir) && !op.is::<PtrToInt>(ir) {
                let base = op.result(ir, 0).constant(ir).and_then(Attr::as_bits);
                let base = base.or(op.is::<Zero>(ir).then_some(0))?;
                let bytes = base.wrapping_add_signed(addend).to_le_bytes();
                self.bytes[offset as usize..][..8].copy_from_slice(&bytes);
                return Some(());
            }
            op = op.operand(ir, 0).defining_op()?;
        }
    }

    /// The bytes for a value that is about to be painted. The addresses in them are dropped.
    fn slot(&mut self, ty: Type, offset: u64) -> Option<&mut [u8]> {
        let size = self.layout.store_size(ty)?;
        let covered = offset..offset.checked_add(size)?;
        self.relocations.extract_if(covered, |_, _| true).for_each(drop);
        self.bytes.get_mut(offset as usize..)?.get_mut(..size as usize)
    }

    fn attr(&mut self, attr: Attr, ty: Type, offset: u64) -> Option<()> {
        match attr.kind() {
            AttrKind::Integer { value, .. } => {
                fill(self.slot(ty, offset)?, &value.to_le_bytes(), *value < 0)
            }
            AttrKind::WideInteger { value, .. } => {
                let bytes = value.to_signed_bytes_le();
                fill(self.slot(ty, offset)?, &bytes, bytes.last()? >> 7 == 1);
            }
            AttrKind::Float { bits, .. } => {
                fill(self.slot(ty, offset)?, &bits.to_le_bytes(), false)
            }
            AttrKind::String(bytes) => fill(self.slot(ty, offset)?, bytes, false),
            AttrKind::DenseElements { ty: shaped, data } => {
                let size = self.layout.store_size(shaped.element_or_self())? as usize;
                let mut elements = data.chunks(size.max(1)).cycle();
                self.dense(&mut elements, ty, offset)?;
            }
            AttrKind::Array(items) => {
                for (index, &item) in items.iter().enumerate() {
                    let at = offset + self.layout.field_offset(ty, index)?;
                    self.attr(item, member_type(ty, &[index as i64])?, at)?;
                }
            }
            AttrKind::Dialect { name, .. } => {
                matches!(&**name, "llvm.zero" | "llvm.undef" | "llvm.poison").then_some(())?;
                self.slot(ty, offset)?.fill(0);
            }
            _ => return None,
        }
        Some(())
    }

    /// Paints nested arrays or a vector, row by row, as a vector may have padding after it.
    fn dense<'e>(
        &mut self,
        elements: &mut impl Iterator<Item = &'e [u8]>,
        ty: Type,
        offset: u64,
    ) -> Option<()> {
        let is_row = |ty| ArrayType::of(ty).is_some() || fixed_vector(ty).is_some();
        let (length, stride) = match (ArrayType::of(ty), fixed_vector(ty)) {
            _ if self.layout.size(ty)? == 0 => return Some(()),
            (Some(ArrayType { length, element }), _) if is_row(element) => {
                let stride = self.layout.size(element)?;
                return (0..length)
                    .try_for_each(|row| self.dense(elements, element, offset + row * stride));
            }
            (Some(array), _) => (array.length, self.layout.size(array.element)?),
            (None, vector) => (vector?.0, self.lane_size(vector?.1)?),
        };
        let slots = self.slot(ty, offset)?.chunks_mut(stride as usize).take(length as usize);
        slots.zip(elements).for_each(|(slot, element)| fill(slot, element, false));
        Some(())
    }

    /// Lanes lie bit against bit, so those that do not fill their bytes have no offset.
    fn lane_size(&self, lane: Type) -> Option<u64> {
        self.layout.store_size(lane).filter(|_| lane.int_width().unwrap_or(0).is_multiple_of(8))
    }
}

/// Copies what fits, and extends it with zeros or ones.
fn fill(slot: &mut [u8], bytes: &[u8], is_negative: bool) {
    let (head, rest) = slot.split_at_mut(bytes.len().min(slot.len()));
    head.copy_from_slice(&bytes[..head.len()]);
    rest.fill(if is_negative { 0xff } else { 0 });
}
