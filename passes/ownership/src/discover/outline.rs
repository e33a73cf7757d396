//! Moves a loop or selection to a function of its own, so that it is a kernel like any other.

use weftc_core::{
    Attr, Builder, Definition, Effect, Ir, Map, Name, Op, Position, Program, Result, Set, Traits,
    Type, Value, ValueMap, fail,
};
use weftc_llvm as llvm;
use weftc_raise::emit::is_poison;
use weftc_structured::{func, memref};

use super::{obstacle, survey::any_call};
use crate::{prepare, scope::captured};

/// The longest chain of address arithmetic that is copied in.
const MAX_COPY_DEPTH: u32 = 8;

/// Replaces `op` by a call of the new function `symbol`. `kernel` is its name in messages.
pub(super) fn outline(program: &mut Program, op: Op, symbol: Name, kernel: Name) -> Result<Op> {
    let symbols = program.symbols();
    let ir = &mut program.ir;
    let (loc, host) = (prepare::place(ir, op), op.callable(ir).expect("a scope is in a function"));
    if weftc_llvm::has_floating_policy(ir, host)
        && op.descendants(ir).iter().any(|&op| prepare::takes_floats(ir, op))
    {
        fail!(loc, "`{kernel}` cannot leave its function, which states a floating-point policy");
    }
    drop_lifetimes(ir, op);

    let function = func::Func::build()
        .attr("sym_name", Attr::string(&*symbol))
        .attr("sym_visibility", Attr::string("private"));
    let function = Builder::new(ir, Position::After(host), loc).insert(function);
    let block = function.region(ir, 0).add_block(ir, &[]);
    let mut results = op.results(ir);
    results.retain(|result| result.is_used(ir));
    let result_types: Vec<Type> = results.iter().map(|result| result.ty(ir)).collect();
    let call = func::Call::build().attr("callee", Attr::symbol(symbol));
    let call = Builder::before(ir, op).insert(call.results(result_types.iter().copied()));
    for (old, new) in results.iter().zip(call.results(ir)) {
        old.replace_uses_with(ir, new);
    }
    let b = &mut Builder::new(ir, Position::End(block), loc);
    b.place(op);
    b.insert(func::Return::build().operands(results));

    let mut copies = ValueMap::default();
    for value in captured(ir, function) {
        copy_in(&mut Builder::before(ir, op), value, &mut copies, MAX_COPY_DEPTH);
    }
    substitute(ir, function, &copies);
    if !result_types.is_empty() {
        define_poison(ir, function);
    }
    let inputs = Vec::from_iter(captured(ir, function));
    let input_types: Vec<Type> = inputs.iter().map(|input| input.ty(ir)).collect();
    if let Some(cause) = obstacle::crossing(&input_types, &result_types) {
        fail!(loc, "`{kernel}` cannot run on the Fabric: it {cause}");
    }
    if let Some(attrs) = alias_facts(ir, &symbols, function, &inputs) {
        function.set_attr(ir, "arg_attrs", attrs);
    }
    let mut parameters = ValueMap::default();
    for (&input, &ty) in inputs.iter().zip(&input_types) {
        parameters.insert(input, block.add_argument(ir, ty));
    }
    substitute(ir, function, &parameters);
    call.set_operands(ir, &inputs);
    function.set_attr(ir, "function_type", Attr::ty(Type::function(input_types, result_types)));
    Ok(function)
}

fn substitute(ir: &mut Ir, function: Op, map: &ValueMap) {
    for op in function.descendants(ir) {
        let operands: Vec<_> = op.operands(ir).into_iter().map(|value| map.get(value)).collect();
        op.set_operands(ir, &operands);
    }
}

/// Copies constants and address arithmetic, so that the kernel sees which object a pointer is in.
fn copy_in(b: &mut Builder, value: Value, copies: &mut ValueMap, depth: u32) {
    let Some(op) = value.defining_op().filter(|_| depth > 0 && copies.get(value) == value) else {
        return;
    };
    let def = op.def(b.ir);
    let is_fixed = def.has(Traits::CONSTANT)
        || op.is::<memref::GetGlobal>(b.ir)
        || (def.effect == Effect::Pure && op.operand_count(b.ir) == 0 && def.regions.is_empty());
    if is_fixed || op.is::<llvm::Gep>(b.ir) {
        for operand in op.operands(b.ir) {
            copy_in(b, operand, copies, depth - 1);
        }
        b.clone_op(op, copies);
    }
}

/// A result that is of no use on the path taken is poison, and `--check` would still compare it.
fn define_poison(ir: &mut Ir, function: Op) {
    for op in function.descendants(ir) {
        let [value] = op.results(ir)[..] else { continue };
        let ty = value.ty(ir);
        if (is_poison(ir, value) || op.is::<llvm::Undef>(ir)) && ty.scalar().is_some() {
            let b = &mut Builder::before(ir, op);
            let zero = match llvm::address_space(ty) {
                Some(_) => b.value(llvm::Zero::build().result(ty)),
                None => weftc_arith::constant(b, Attr::from_bits(0, ty)),
            };
            op.replace_with(ir, &[zero]);
        }
    }
}

/// A local whose life begins or ends in the scope now lives as long as its function.
fn drop_lifetimes(ir: &mut Ir, scope: Op) {
    let is_marker =
        |ir: &Ir, op: Op| op.is::<llvm::LifetimeStart>(ir) || op.is::<llvm::LifetimeEnd>(ir);
    let markers = scope.descendants(ir).into_iter().filter(|&op| is_marker(ir, op));
    let locals: Set<Value> = markers.filter_map(|op| op.operands(ir).last().copied()).collect();
    for site in locals.iter().flat_map(|local| local.uses(ir)).collect::<Vec<_>>() {
        if is_marker(ir, site.op) {
            site.op.erase(ir);
        }
    }
}

/// Where a pointer comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// An allocation or a `restrict` parameter, which no other origin but `Unknown` reaches.
    Distinct,
    Parameter,
    Unknown,
}

/// Marks as `noalias` the inputs through which alone the function can reach their objects.
fn alias_facts(ir: &Ir, symbols: &Map<Name, Op>, function: Op, inputs: &[Value]) -> Option<Attr> {
    let origin_of = |&input: &Value| may_point(input.ty(ir)).then(|| origin(ir, symbols, input));
    let origins: Vec<_> = inputs.iter().map(origin_of).collect();
    if !origins.contains(&Some(Origin::Distinct))
        || origins.contains(&Some(Origin::Unknown))
        || finds_pointers(ir, symbols, function)
    {
        return None;
    }
    let noalias = (Name::new("llvm.noalias"), Attr::unit());
    let attrs = |origin| Attr::dictionary((origin == Some(Origin::Distinct)).then_some(noalias));
    Some(Attr::array(origins.into_iter().map(attrs)))
}

fn may_point(ty: Type) -> bool {
    let ty = ty.element_or_self();
    ty.int_width().is_none() && ty.float_kind().is_none() && !ty.is_index()
}

fn origin(ir: &Ir, symbols: &Map<Name, Op>, pointer: Value) -> Origin {
    let says_noalias = |op: Op, key, index: usize| {
        let attrs = op.attr(ir, key).and_then(Attr::as_array).and_then(|all| all.get(index));
        attrs.is_some_and(|attrs| attrs.get("llvm.noalias").is_some())
    };
    match pointer.definition(ir) {
        _ if llvm::address_space(pointer.ty(ir)).is_none() => Origin::Unknown,
        Definition::Result(op, _) => {
            let callee = any_call(ir, op).and_then(|call| symbols.get(&call.callee?).copied());
            let is_fresh = op.is::<llvm::Alloca>(ir)
                || [op].into_iter().chain(callee).any(|op| says_noalias(op, "res_attrs", 0));
            if is_fresh { Origin::Distinct } else { Origin::Unknown }
        }
        Definition::Argument(block, index) => {
            let is_entry = block.region(ir).and_then(|region| region.entry(ir)) == Some(block);
            match block.parent_op(ir).filter(|op| is_entry && op.def(ir).has(Traits::CALLABLE)) {
                Some(host) if says_noalias(host, "arg_attrs", index) => Origin::Distinct,
                Some(_) => Origin::Parameter,
                None => Origin::Unknown,
            }
        }
    }
}

/// Whether a function, or one that it uses, may load a pointer or make one from an integer.
fn finds_pointers(ir: &Ir, symbols: &Map<Name, Op>, function: Op) -> bool {
    let mut functions = Set::from_iter([function]);
    let mut next = 0;
    while let Some(function) = functions.get_index(next) {
        for op in function.descendants(ir) {
            let finds = op.is::<llvm::Load>(ir) || op.is::<llvm::IntToPtr>(ir);
            if finds && may_point(op.result(ir, 0).ty(ir)) {
                return true;
            }
            let named = op.attrs(ir).into_iter().filter_map(|(_, value)| value.as_symbol());
            functions.extend(named.filter_map(|name| symbols.get(&name)));
        }
        next += 1;
    }
    false
}
