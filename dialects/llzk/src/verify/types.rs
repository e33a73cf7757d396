//! The symbols in types.

use weftc_core::{Attr, AttrKind, Name, Op, Result, Type, fail};

use super::Verifier;
use crate::{ArrayType, PodType, StructType, global, poly, structure, type_variable};

impl Verifier<'_> {
    /// Checks each type that `op` brings in. `scope` is the template around it, or else its root.
    pub(super) fn types_in(&mut self, op: Op, scope: Op) -> Result<()> {
        let ir = self.ir;
        let declared = op.def(ir).attrs.iter().filter_map(|slot| op.attr(ir, slot.name)?.as_type());
        let blocks = op.regions(ir).into_iter().flat_map(|region| region.blocks(ir));
        let values = op.results(ir).into_iter().chain(blocks.flat_map(|block| block.arguments(ir)));
        declared.chain(values.map(|value| value.ty(ir))).try_for_each(|ty| self.ty(op, scope, ty))
    }

    pub(super) fn ty(&mut self, op: Op, scope: Op, ty: Type) -> Result<()> {
        if !self.verified_types.insert((scope, ty)) {
            return Ok(());
        }
        if let Some(name) = type_variable(ty) {
            self.expect_binding(op, scope, name)
        } else if let Some(array) = ArrayType::of(ty) {
            self.arguments(op, scope, array.dimensions)?;
            self.ty(op, scope, array.element)
        } else if let Some(component) = StructType::of(ty) {
            if let Some(definition) =
                self.resolve::<structure::Def>(op, component.name, "struct")?
            {
                self.expect_argument_count(op, component.name, *definition, component.arguments)?;
            }
            self.arguments(op, scope, component.arguments)
        } else if let Some(pod) = PodType::of(ty) {
            pod.records.iter().try_for_each(|&(_, ty)| self.ty(op, scope, ty))
        } else {
            let (inputs, results) = ty.signature().unwrap_or_default();
            inputs.iter().chain(results).try_for_each(|&ty| self.ty(op, scope, ty))
        }
    }

    /// Checks the dimensions of an array, or the arguments of a template.
    pub(super) fn arguments(&mut self, op: Op, scope: Op, arguments: &[Attr]) -> Result<()> {
        arguments.iter().try_for_each(|&argument| match (argument.kind(), argument.as_symbol()) {
            (AttrKind::Type(ty), _) => self.ty(op, scope, *ty),
            (_, Some(name)) if self.global(op, argument).is_err() => {
                self.expect_binding(op, scope, name)
            }
            (AttrKind::SymbolRef(_), None) => self.global(op, argument).map(drop),
            (AttrKind::AffineMap(map), _) if map.exprs.len() != 1 => {
                fail!(op.loc(self.ir), "an affine map in a type must have one result")
            }
            _ => Ok(()),
        })
    }

    pub(super) fn global(&self, op: Op, path: Attr) -> Result<Option<global::Def>> {
        self.resolve(op, path, "global")
    }

    pub(super) fn expect_binding(&self, op: Op, scope: Op, name: Name) -> Result<()> {
        let ir = self.ir;
        match self.symbols.get(scope, name) {
            Some(binding) if binding.is::<poly::Param>(ir) || binding.is::<poly::Expr>(ir) => {
                Ok(())
            }
            _ => fail!(op.loc(ir), "`@{name}` is no param or expr of a template around this"),
        }
    }

    pub(super) fn expect_argument_count(
        &self,
        op: Op,
        path: Attr,
        definition: Op,
        arguments: &[Attr],
    ) -> Result<()> {
        let (expected, count) = (self.symbols.params(self.ir, definition).len(), arguments.len());
        if count != expected {
            fail!(op.loc(self.ir), "`{path}` takes {expected} template arguments, but has {count}");
        }
        Ok(())
    }
}
