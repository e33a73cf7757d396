//! Functions and calls, under MLIR's convention: a memref is passed as the fields of its
//! descriptor, and several results are returned as one struct.

use weftc_core::{Attr, Block, Builder, Name, NewOp, Op, Position, Type, Value, Values};
use weftc_llvm::{self as llvm, StructType, ptr_type};
use weftc_structured::func;

use crate::{
    Source,
    emit::{self, EmitLlvm, named},
    memrefs::{ALIGNED, field_positions},
    types::lowered,
};

pub(crate) fn lower(b: &mut Builder, source: &Source) -> Option<Values> {
    let (op, operands) = (source.op, source.op.operands(b.ir));
    if let Some(function) = op.cast::<func::Func>(b.ir) {
        define(b, function)?;
    } else if op.is::<func::Return>(b.ir) {
        let result = packed(&source.operands).map(|ty| match operands[..] {
            [only] => only,
            _ => b.assemble(ty, (0..).map(|index| vec![index]).zip(operands)),
        });
        b.insert(llvm::Return::build().operands(result));
    } else if let Some(constant) = op.cast::<func::Constant>(b.ir) {
        return Some([b.address_of(constant.value(b.ir))][..].into());
    } else {
        let arguments = spread(b, &source.operands, &operands);
        let call = match op.cast::<func::Call>(b.ir) {
            Some(call) => llvm::Call::direct(call.callee(b.ir).as_symbol()?, &arguments),
            None => emit::indirect_call(&arguments),
        };
        // The callee of an indirect call has no attributes.
        let inputs = &source.operands[usize::from(!op.is::<func::Call>(b.ir))..];
        let attrs = op.attr(b.ir, "arg_attrs").map(|attrs| spread_attrs(inputs, attrs));
        let call = call.attrs(named("arg_attrs", attrs));
        let results = b.insert(call.results(packed(&source.results))).results(b.ir);
        return Some(match source.results.len() as i64 {
            0 | 1 => results,
            count => (0..count).map(|index| b.extract(results[0], &[index])).collect(),
        });
    }
    Some(Values::new())
}

/// The one type in which results are returned.
fn packed(results: &[Type]) -> Option<Type> {
    let types: Vec<_> = results.iter().map(|&ty| lowered(ty)).collect();
    if types.len() > 1 { Some(StructType::literal(&types)) } else { types.first().copied() }
}

/// The parameters that one of type `ty` becomes.
fn parameters(ty: Type) -> Vec<Type> {
    let Some(shape) = ty.memref_shape() else { return vec![lowered(ty)] };
    field_positions(shape.len()).filter_map(|it| llvm::member_type(lowered(ty), &it)).collect()
}

fn spread(b: &mut Builder, types: &[Type], values: &[Value]) -> Vec<Value> {
    let mut arguments = Vec::new();
    for (ty, &value) in types.iter().zip(values) {
        match ty.memref_shape() {
            Some(it) => arguments.extend(field_positions(it.len()).map(|at| b.extract(value, &at))),
            None => arguments.push(value),
        }
    }
    arguments
}

/// The inverse of [`spread`].
fn gather(b: &mut Builder, types: &[Type], arguments: Values) -> Vec<Value> {
    let mut arguments = arguments.into_iter();
    let value = |&ty: &Type| match ty.memref_shape() {
        Some(it) => b.assemble(lowered(ty), field_positions(it.len()).zip(arguments.by_ref())),
        None => arguments.next().expect("each parameter has an argument"),
    };
    types.iter().map(value).collect()
}

fn define(b: &mut Builder, source: func::Func) -> Option<()> {
    let (name, (inputs, results)) = (source.symbol_name(b.ir)?, source.signature(b.ir));
    let types: Vec<_> = inputs.iter().flat_map(|&ty| parameters(ty)).collect();
    let attrs = source.attrs(b.ir).into_iter().filter_map(|(key, value)| match key.as_str() {
        "function_type" => None,
        "arg_attrs" => Some((key, spread_attrs(inputs, value))),
        "res_attrs" => matches!(results, [only] if !only.is_memref()).then_some((key, value)),
        "llvm.linkage" => named("linkage", Some(value)),
        _ => Some((key, value)),
    });
    let function = b.insert(emit::function(&name, &types, packed(results)).attrs(attrs));
    let (region, old_entry) = (function.region(b.ir, 0), source.body(b.ir).entry(b.ir));
    if let Some(entry) = old_entry {
        for block in source.body(b.ir).blocks(b.ir).collect::<Vec<_>>() {
            block.move_to_end(b.ir, region);
        }
        if inputs.iter().any(|ty| ty.is_memref()) {
            receive(&mut Builder::new(b.ir, Position::Start(entry), b.loc), entry, inputs, &types);
        }
    }
    if source.attr(b.ir, "llvm.emit_c_interface").is_some() {
        let name = Name::new(&format!("_mlir_ciface_{name}"));
        let interface = Interface { name, inputs, results };
        match old_entry {
            Some(_) => interface.export(b, function.symbol_name(b.ir)?),
            None => interface.import(b, function, &types),
        }
    }
    Some(())
}

/// What is said of a memref is said of the pointer through which it is accessed.
fn spread_attrs(inputs: &[Type], attrs: Attr) -> Attr {
    let each = inputs.iter().zip(attrs.as_array().unwrap_or_default());
    Attr::array(each.flat_map(|(&ty, &attrs)| {
        let holder = if ty.is_memref() { ALIGNED as usize } else { 0 };
        (0..parameters(ty).len())
            .map(move |it| if it == holder { attrs } else { Attr::dictionary([]) })
    }))
}

/// Gives an entry block the arguments `types`, and rebuilds its old ones from those.
fn receive(b: &mut Builder, entry: Block, inputs: &[Type], types: &[Type]) {
    let old = entry.arguments(b.ir);
    let new = types.iter().map(|&ty| entry.add_argument(b.ir, ty)).collect();
    for (index, value) in gather(b, inputs, new).into_iter().enumerate().rev() {
        old[index].replace_uses_with(b.ir, value);
        entry.remove_argument(b.ir, index);
    }
}

/// A function as C sees it: descriptors go by pointer, and a struct is returned through a first one.
struct Interface<'a> {
    name: Name,
    inputs: &'a [Type],
    results: &'a [Type],
}

impl Interface<'_> {
    /// The result if it is returned by pointer, and the result if it is returned by value.
    fn result(&self) -> (Option<Type>, Option<Type>) {
        let result = packed(self.results);
        if result.and_then(StructType::of).is_some() { (result, None) } else { (None, result) }
    }

    fn declaration(&self) -> (NewOp, Vec<Type>) {
        let (by_pointer, by_value) = self.result();
        let inputs =
            self.inputs.iter().map(|&ty| if ty.is_memref() { ptr_type() } else { lowered(ty) });
        let types: Vec<_> = by_pointer.map(|_| ptr_type()).into_iter().chain(inputs).collect();
        (emit::function(&self.name, &types, by_value), types)
    }

    /// Defines the C function as a call of `callee`.
    fn export(&self, b: &mut Builder, callee: Name) {
        let (function, types) = self.declaration();
        let entry = b.insert(function).region(b.ir, 0).add_block(b.ir, &types);
        b.position = Position::End(entry);
        let mut values = entry.arguments(b.ir);
        let destination = self.result().0.map(|_| values.remove(0));
        for (value, &ty) in values.iter_mut().zip(self.inputs).filter(|it| it.1.is_memref()) {
            *value = b.op::<llvm::Load>(&[*value], lowered(ty));
        }
        let call = llvm::Call::direct(callee, &spread(b, self.inputs, &values));
        let mut results = b.insert(call.results(packed(self.results))).results(b.ir);
        if let Some(destination) = destination {
            b.insert(llvm::Store::build().operands([results.remove(0), destination]));
        }
        b.insert(llvm::Return::build().operands(results));
    }

    /// Defines `function`, whose parameters are `types`, as a call of the C function.
    fn import(&self, b: &mut Builder, function: Op, types: &[Type]) {
        b.insert(self.declaration().0);
        function.set_attr(b.ir, "linkage", Attr::keywords("llvm.linkage", ["internal"]));
        let entry = function.region(b.ir, 0).add_block(b.ir, types);
        b.position = Position::End(entry);
        let (one, (by_pointer, by_value)) = (b.word(1), self.result());
        let mut values = gather(b, self.inputs, entry.arguments(b.ir));
        for (value, &ty) in values.iter_mut().zip(self.inputs).filter(|it| it.1.is_memref()) {
            let slot = b.alloca(one, lowered(ty), None);
            b.insert(llvm::Store::build().operands([*value, slot]));
            *value = slot;
        }
        values.splice(..0, by_pointer.map(|ty| b.alloca(one, ty, None)));
        let call = llvm::Call::direct(self.name, &values).results(by_value);
        let mut results = b.insert(call).results(b.ir);
        results.extend(by_pointer.map(|ty| b.op::<llvm::Load>(&values[..1], ty)));
        b.insert(llvm::Return::build().operands(results));
    }
}
