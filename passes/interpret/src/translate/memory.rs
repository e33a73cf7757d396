//! The `llvm` dialect's pointers and memory.

use weftc_core::{Attr, Op, Result, Type, Value, eval::Scalar};
use weftc_llvm::Gep;

use super::Translator;
use crate::{
    code::{Instruction, Reg, Storage},
    words::places_of,
};

impl Translator<'_, '_> {
    pub(super) fn memory_op(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        let ir = self.ir;
        if let Some(gep) = op.cast::<Gep>(ir) {
            let (constant, terms) = gep.offsets(ir, &self.module.layout)?;
            let mut address = self.scalar_operand(op, 0)?;
            for (index, stride) in terms {
                let (index, stride) = (self.scalar(index)?, self.constant(stride as u64));
                address = self.index(address, index, stride);
            }
            if constant != 0 {
                let (offset, one) = (self.constant(constant as u64), self.constant(1));
                address = self.index(address, (offset, Scalar::WORD), one);
            }
            return Ok(Some(vec![address]));
        }
        let instruction = match op.def(ir).name {
            "llvm.load" => {
                let address = self.scalar_operand(op, 0)?;
                return self.load(address, op.result(ir, 0).ty(ir)).map(Some);
            }
            "llvm.store" => {
                let address = self.scalar_operand(op, 1)?;
                return self.store(address, op.operand(ir, 0)).map(Some);
            }
            "llvm.alloca" => {
                let element = op.attr(ir, "elem_type").and_then(Attr::as_type);
                let element = element.ok_or_else(|| self.unsupported(op))?;
                let (count, alignment) = (self.scalar_operand(op, 0)?, op.attr(ir, "alignment"));
                return Ok(Some(vec![self.allocate(element, count, alignment, Storage::Stack)?]));
            }
            "llvm.intr.stacksave" => {
                let to = self.fresh();
                self.emit(Instruction::SaveStack { to });
                return Ok(Some(vec![to]));
            }
            "llvm.intr.stackrestore" => {
                Instruction::RestoreStack { from: self.scalar_operand(op, 0)? }
            }
            "llvm.intr.memcpy" | "llvm.intr.memmove" | "llvm.intr.memcpy.inline" => {
                let [target, source, bytes] = self.block_operands(op)?;
                Instruction::Copy { target, source, bytes }
            }
            "llvm.intr.memset" | "llvm.intr.memset.inline" => {
                let [target, byte, bytes] = self.block_operands(op)?;
                Instruction::Fill { target, byte, bytes }
            }
            _ => return Ok(None),
        };
        self.emit(instruction);
        Ok(Some(Vec::new()))
    }

    /// The inline intrinsics hold their length in an attribute.
    fn block_operands(&mut self, op: Op) -> Result<[Reg; 3]> {
        let length = match op.attr(self.ir, "len").and_then(Attr::as_bits) {
            Some(length) => self.constant(length),
            None => self.scalar_operand(op, 2)?,
        };
        Ok([self.scalar_operand(op, 0)?, self.scalar_operand(op, 1)?, length])
    }

    /// A `byval` pointer stands for the callee's own copy of what it points to.
    pub(super) fn copy_by_value_arguments(
        &mut self,
        function: Op,
        arguments: &[Value],
    ) -> Result<()> {
        let attrs =
            function.attr(self.ir, "arg_attrs").and_then(Attr::as_array).unwrap_or_default();
        for (&argument, attrs) in arguments.iter().zip(attrs) {
            let Some(ty) = attrs.get("llvm.byval").and_then(Attr::as_type) else { continue };
            let (source, one) = (self.scalar(argument)?.0, self.constant(1));
            let target = self.allocate(ty, one, attrs.get("llvm.align"), Storage::Stack)?;
            let bytes = self.size_of(ty)?;
            self.emit(Instruction::Copy { target, source, bytes });
            self.bind(&[argument], &[target])?;
        }
        Ok(())
    }

    pub(super) fn load(&mut self, address: Reg, ty: Type) -> Result<Vec<Reg>> {
        let places = self.places(ty)?;
        let load = |(offset, ty)| {
            let to = self.fresh();
            self.emit(Instruction::Load { to, address, offset, ty });
            to
        };
        Ok(places.into_iter().map(load).collect())
    }

    /// Gives the words of a store's results, which are none.
    pub(super) fn store(&mut self, address: Reg, value: Value) -> Result<Vec<Reg>> {
        for ((offset, ty), from) in
            self.places(value.ty(self.ir))?.into_iter().zip(self.words(value)?)
        {
            self.emit(Instruction::Store { from, address, offset, ty });
        }
        Ok(Vec::new())
    }

    pub(super) fn allocate(
        &mut self,
        element: Type,
        count: Reg,
        alignment: Option<Attr>,
        storage: Storage,
    ) -> Result<Reg> {
        let (size, natural) = self.extent(element)?;
        let (alignment, to) =
            (alignment.and_then(Attr::as_u64).unwrap_or(1).max(natural), self.fresh());
        self.emit(Instruction::Allocate { to, count, size, alignment, storage });
        Ok(to)
    }

    /// A register that holds the distance between two elements of this type.
    pub(super) fn size_of(&mut self, ty: Type) -> Result<Reg> {
        Ok(self.constant(self.extent(ty)?.0))
    }

    fn extent(&self, ty: Type) -> Result<(u64, u64)> {
        let layout = &self.module.layout;
        layout
            .size(ty)
            .zip(layout.alignment(ty))
            .ok_or_else(|| self.error(format!("`{ty}` has no size")))
    }

    fn places(&self, ty: Type) -> Result<Vec<(u64, Scalar)>> {
        let places = places_of(ty, &self.module.layout);
        places.ok_or_else(|| self.error(format!("cannot interpret an access to a `{ty}`")))
    }
}
