//! Memrefs: a base address and a size for each dimension, with the elements in row-major order.

use weftc_core::{Op, Result, Type, eval::Scalar};

use super::Translator;
use crate::code::{Instruction, Reg, Storage, ZERO};

impl Translator<'_, '_> {
    pub(super) fn memref_op(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        let ir = self.ir;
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
            name @ ("memref.alloca" | "memref.alloc") => {
                let storage = if name == "memref.alloc" { Storage::Heap } else { Storage::Stack };
                let dynamic = self.flattened(&op.operand_group(ir, 0))?;
                let sizes = self.sizes(result_type(), &dynamic)?;
                let (element, count) = (result_type().element_or_self(), self.product(&sizes));
                let base = self.allocate(element, count, op.attr(ir, "alignment"), storage)?;
                [vec![base], sizes].concat()
            }
            "memref.get_global" => {
                [vec![self.address_of(op, "name")?], self.sizes(result_type(), &[])?].concat()
            }
            "memref.dealloc" => {
                let address = self.operand(op, 0)?[0];
                self.emit(Instruction::Free { address });
                Vec::new()
            }
            "memref.copy" => {
                let (source, target) = (self.operand(op, 0)?, self.operand(op, 1)?);
                let element = self.size_of(op.operand(ir, 0).ty(ir).element_or_self())?;
                let bytes = self.product(&[&[element], &source[1..]].concat());
                self.emit(Instruction::Copy { target: target[0], source: source[0], bytes });
                Vec::new()
            }
            "memref.dim" => {
                let (sizes, index) = (self.operand(op, 0)?.split_off(1), op.operand(ir, 1));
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
                let rank = self.operand(op, 0)?.len() - 1;
                vec![self.constant(rank as u64)]
            }
            "memref.cast" | "memref.assume_alignment" => self.operand(op, 0)?,
            "memref.extract_aligned_pointer_as_index" => vec![self.operand(op, 0)?[0]],
            _ => return Ok(None),
        }))
    }

    /// The operands from `first` on are a memref and its indices.
    fn element_address(&mut self, op: Op, first: usize) -> Result<Reg> {
        let operands = &op.operands(self.ir)[first..];
        let (memref, indices) = (self.words(operands[0])?, self.flattened(&operands[1..])?);
        let mut linear = ZERO;
        for (&index, &size) in indices.iter().zip(&memref[1..]) {
            self.emit(Instruction::CheckIndex { index, size });
            linear = if linear == ZERO {
                index
            } else {
                self.index(index, (linear, Scalar::WORD), size)
            };
        }
        let stride = self.size_of(operands[0].ty(self.ir).element_or_self())?;
        Ok(self.index(memref[0], (linear, Scalar::WORD), stride))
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

    fn product(&mut self, factors: &[Reg]) -> Reg {
        let one = self.constant(1);
        factors
            .iter()
            .fold(one, |product, &factor| self.index(ZERO, (product, Scalar::WORD), factor))
    }
}
