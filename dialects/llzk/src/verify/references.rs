//! The ops that name a function, a member, a global, a binding or an affine map.

use weftc_core::{Affine, Attr, AttrKind, Diagnostic, Op, Result, Type, Value, fail};

use super::Verifier;
use crate::{
    ArrayType, Bindings, PodType, StructType, array, function, global, map_operands, pod, poly,
    structure, substitute, unify::expect_unifies, wildcard,
};

impl Verifier<'_> {
    pub(super) fn references(&mut self, op: Op, scope: Op) -> Result<()> {
        let ir = self.ir;
        if let Some(call) = op.cast::<function::Call>(ir) {
            self.call(call, scope)?;
            self.map_groups(op)
        } else if op.is::<array::New>(ir) || op.is::<pod::New>(ir) {
            self.map_groups(op)
        } else if let Some(read) = op.cast::<structure::ReadMember>(ir) {
            self.member(op, read.member(ir), read.result(ir))
        } else if let Some(write) = op.cast::<structure::WriteMember>(ir) {
            self.member(op, write.member(ir), write.value(ir))
        } else if let Some(read) = op.cast::<global::Read>(ir) {
            self.global_access(op, read.name(ir), read.result(ir))
        } else if let Some(write) = op.cast::<global::Write>(ir) {
            self.global_access(op, write.name(ir), write.value(ir))
        } else {
            let name = op.cast::<poly::ReadConst>(ir).and_then(|read| read.name(ir).as_symbol());
            name.map_or(Ok(()), |name| self.expect_binding(op, scope, name))
        }
    }

    fn call(&mut self, call: function::Call, scope: Op) -> Result<()> {
        let (ir, op) = (self.ir, *call);
        let arguments = call.template_arguments(ir).and_then(Attr::as_array).unwrap_or_default();
        self.arguments(op, scope, arguments)?;
        let path = call.callee(ir);
        let Some(callee) = self.resolve::<function::Def>(op, path, "function")? else {
            return Ok(());
        };
        if !arguments.is_empty() {
            self.expect_argument_count(op, path, *callee, arguments)?;
        }
        let (inputs, results) = function::signature(*callee, ir);
        let sides =
            [("arguments", call.arguments(ir), inputs), ("results", op.results(ir), results)];
        for (what, values, types) in sides {
            let (count, expected) = (values.len(), types.len());
            if count != expected {
                let message = format!("`{path}` has {expected} {what}, but this call has {count}");
                return Err(self.noted(Diagnostic::error(op.loc(ir), message), *callee));
            }
            for (value, &ty) in values.into_iter().zip(types) {
                self.expect_declared(op, value, *callee, ty, arguments)?;
            }
        }
        Ok(())
    }

    fn member(&self, op: Op, name: Attr, value: Value) -> Result<()> {
        let ir = self.ir;
        let Some(component) = StructType::of(op.operand(ir, 0).ty(ir)) else { return Ok(()) };
        let Some(definition) = self.resolve::<structure::Def>(op, component.name, "struct")? else {
            return Ok(());
        };
        let member = name.as_symbol().and_then(|name| self.symbols.get(*definition, name));
        let member = member.and_then(|member| member.cast::<structure::Member>(ir));
        match member.and_then(|member| Some((*member, member.ty(ir).as_type()?))) {
            Some((member, ty)) => self.expect_declared(op, value, member, ty, component.arguments),
            None => fail!(op.loc(ir), "`{}` has no member `{name}`", component.name),
        }
    }

    fn global_access(&self, op: Op, path: Attr, value: Value) -> Result<()> {
        let ir = self.ir;
        let Some(global) = self.global(op, path)? else { return Ok(()) };
        if op.is::<global::Write>(ir) && global.is_constant(ir).is_some() {
            fail!(op.loc(ir), "the global `{path}` is constant, and cannot be written");
        }
        let ty = global.ty(ir).as_type();
        ty.map_or(Ok(()), |ty| self.expect_declared(op, value, *global, ty, &[]))
    }

    /// Fails unless `value` fits `ty`, which `definition` declares and whose template has `arguments`.
    fn expect_declared(
        &self,
        op: Op,
        value: Value,
        definition: Op,
        ty: Type,
        arguments: &[Attr],
    ) -> Result<()> {
        let ir = self.ir;
        let Some(ty) = self.symbols.respell(ir, ty, definition, op) else { return Ok(()) };
        let bindings: Bindings = (self.symbols.params(ir, definition).iter().zip(arguments))
            .filter(|&(_, &argument)| argument != wildcard())
            .filter_map(|(param, &argument)| Some((param.symbol_name(ir)?, argument)))
            .collect();
        expect_unifies(op, ir, value, substitute(ty, &bindings))
            .map_err(|error| self.noted(error, definition))
    }

    fn noted(&self, error: Diagnostic, definition: Op) -> Diagnostic {
        error.with_note(definition.loc(self.ir), "it is declared here")
    }

    /// The groups feed the maps in order. Those that an array's indices feed have none.
    fn map_groups(&self, op: Op) -> Result<()> {
        let (ir, mut maps) = (self.ir, Vec::new());
        let groups = map_operands(op, ir).unwrap_or_default();
        if !groups.is_empty() {
            op.results(ir).iter().for_each(|result| collect_maps(result.ty(ir), &mut maps));
        }
        let mut maps = maps.into_iter();
        for (index, group) in groups.iter().enumerate() {
            let (dimensions, symbols) = (group.dimensions.len(), group.symbols.len());
            if !maps.any(|map| (map.dims, map.symbols) == (dimensions, symbols)) {
                fail!(
                    op.loc(ir),
                    "the result has no affine map for operand group #{index}, \
                     which has {dimensions} dimensions and {symbols} symbols"
                );
            }
        }
        Ok(())
    }
}

fn collect_maps(ty: Type, maps: &mut Vec<&'static Affine>) {
    let array = ArrayType::of(ty);
    let arguments = StructType::of(ty).map(|ty| ty.arguments).or(array.map(|ty| ty.dimensions));
    for argument in arguments.unwrap_or_default() {
        match argument.kind() {
            AttrKind::AffineMap(map) => maps.push(map),
            AttrKind::Type(ty) => collect_maps(*ty, maps),
            _ => {}
        }
    }
    let records = PodType::of(ty).into_iter().flat_map(|pod| pod.records).map(|record| record.1);
    records.chain(array.map(|array| array.element)).for_each(|ty| collect_maps(ty, maps));
}
