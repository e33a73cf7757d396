//! Memrefs: a base address and a size for each dimension. With no layout, the elements are in row-major order.

use weftc_core::{Op, Result, Type, TypeKind, Value, eval::Scalar};
use weftc_structured::memref::Reindexing;

use super::Translator;
use crate::code::{Instruction, Reg, Storage, ZERO};

impl Translator<'_, '_> {
    pub(super) fn memref_op(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        let ir = self.ir;
        if let Some(reindexing) = Reindexing::of(ir, op) {
            return self.view(op, reindexing).map(Some);
        }
        let is_packed =
            |memref: Value| matches!(memref.ty(ir).kind(), TypeKind::MemRef { layout: None, .. });
        let result_type = || op.result(ir, 0).ty(ir);
        Ok(Some(match op.def(ir).name {
            "memref.load" => {
                let address = self.element_address(op, 0)?;
                self.load(address, result_type())?
            }
            "memref.store" => {
                let address = self.element_address(op, 1)?;
                self.store(address, op.operand(ir, 0))?
            }
            name @ ("memref.alloca" | "memref.alloc") if is_packed(op.result(ir, 0)) => {
                let storage = if name == "memref.alloc" { Storage::Heap } else { Storage::Stack };
                let dynamic = self.flattened(&op.operand_group(ir, 0))?;
                let sizes = self.sizes(result_type(), &dynamic)?;
                let (element, count) = (result_type().element_or_self(), self.product(&sizes));
                let base = self.allocate(element, count, op.attr(ir, "alignment"), storage)?;
                [vec![base], sizes].concat()
            }
            "memref.get_global" if is_packed(op.result(ir, 0)) => {
                [vec![self.address_of(op, "name")?], self.sizes(result_type(), &[])?].concat()
            }
            "memref.dealloc" => {
                let address = self.operand(op, 0)?[0];
                self.emit(Instruction::Free { address });
                Vec::new()
            }
            "memref.copy" if !op.operands(ir).into_iter().all(is_packed) => {
                self.copy_elements(op)?
            }
            "memref.copy" => {
                let (source, target) = (self.operand(op, 0)?, self.operand(op, 1)?);
                let element = self.size_of(op.operand(ir, 0).ty(ir).element_or_self())?;
                let bytes = self.product(&[&[element], &source[1..]].concat());
                self.emit(Instruction::Copy { target: target[0], source: source[0], bytes });
                Vec::new()
            }
            "memref.dim" => {
                let (sizes, index) = (self.strided(op.operand(ir, 0))?.sizes, op.operand(ir, 1));
                match index.constant_int(ir).and_then(|n| sizes.get(usize::try_from(n).ok()?)) {
                    Some(&size) => vec![size],
                    None => {
                        let (index, size) =
                            (self.scalar(index)?.0, self.constant(sizes.len() as u64));
                        self.emit(Instruction::CheckIndex { index, size });
                        vec![self.choose(index, &sizes)]
                    }
                }
            }
            "memref.rank" => {
                let rank = self.strided(op.operand(ir, 0))?.sizes.len();
                vec![self.constant(rank as u64)]
            }
            "memref.extract_aligned_pointer_as_index" if is_packed(op.operand(ir, 0)) => {
                vec![self.operand(op, 0)?[0]]
            }
            _ => return Ok(None),
        }))
    }

    /// The operands from `first` on are a memref and its indices.
    fn element_address(&mut self, op: Op, first: usize) -> Result<Reg> {
        let operands = &op.operands(self.ir)[first..];
        let (memref, indices) = (self.strided(operands[0])?, self.flattened(&operands[1..])?);
        for (&index, &size) in indices.iter().zip(&memref.sizes) {
            self.emit(Instruction::CheckIndex { index, size });
        }
        Ok(self.address_in(&memref, &indices))
    }

    fn copy_elements(&mut self, copy: Op) -> Result<Vec<Reg>> {
        let [from, to] = [0, 1].map(|index| self.strided(copy.operand(self.ir, index)));
        let (from, to, one) = (from?, to?, self.constant(1));
        let loops = from.sizes.iter().map(|&size| self.open_index_loop([ZERO, size, one]));
        let loops: Vec<_> = loops.collect();
        let indices: Vec<_> = loops.iter().map(|(counter, _)| counter.value).collect();
        let [source, target] = [&from, &to].map(|memref| self.address_in(memref, &indices));
        self.emit(Instruction::Copy { target, source, bytes: from.bytes });
        loops.into_iter().rev().for_each(|(counter, labels)| self.close_loop(counter, labels));
        Ok(Vec::new())
    }

    fn sizes(&mut self, ty: Type, dynamic: &[Reg]) -> Result<Vec<Reg>> {
        self.scalars(ty)?;
        let mut dynamic = dynamic.iter().copied();
        let size = |size: &Option<u64>| match *size {
            Some(size) => self.constant(size),
            None => dynamic.next().expect("the verifier requires each dynamic size"),
        };
        Ok(ty.memref_shape().unwrap_or_default().iter().map(size).collect())
    }

    pub(super) fn product(&mut self, factors: &[Reg]) -> Reg {
        let (one, factors) = (self.constant(1), factors.iter().copied());
        let factors = factors.filter(|&factor| factor != one);
        factors.reduce(|x, y| self.index(ZERO, (x, Scalar::WORD), y)).unwrap_or(one)
    }
}
