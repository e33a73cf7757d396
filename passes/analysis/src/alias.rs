//! Which objects a pointer can point into.

use weftc_arith as arith;
use weftc_core::{Attr, AttrKind, Definition, Ir, Map, Name, Op, Set, Traits, Value};
use weftc_llvm as llvm;
use weftc_structured::{SpatialRegion, memref};

use crate::{
    Access,
    copies::{copied_from, is_select, trace_back},
    is_loop,
    loops::is_selection,
};

/// The roots of clang's strict-aliasing types.
const C_ROOTS: [&str; 2] = ["Simple C/C++ TBAA", "Simple C++ TBAA"];

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
enum Object {
    /// An allocation, a `noalias` argument or a `disjoint` input: only pointers that come from it reach it.
    Private(Value),
    Global(Name),
    /// An argument of the function, which was there before any private object.
    Argument(Value),
    /// A loaded or forged pointer.
    Unknown(Value),
}

/// The objects of each access.
pub(crate) struct Aliases {
    objects: Vec<Set<Object>>,
    /// For each access, its strict-aliasing type and that type's ancestors.
    types: Vec<Vec<Attr>>,
    /// The private objects whose address may come back as an unknown pointer.
    escaped: Set<Object>,
    disjoint: Map<Value, Value>,
}

impl Aliases {
    pub(crate) fn of<'a>(ir: &Ir, scope: Op, accesses: impl Iterator<Item = &'a Access>) -> Self {
        let disjoint = disjoint_inputs(ir, scope);
        let mut escaped = Set::default();
        for op in scope.callable(ir).unwrap_or(scope).descendants(ir) {
            let kept = op.operands(ir).into_iter().enumerate().filter(|&(index, operand)| {
                let ty = operand.ty(ir);
                (llvm::address_space(ty).is_some() || ty.is_memref()) && lets_escape(ir, op, index)
            });
            for (_, pointer) in kept {
                // What a `disjoint` input points into escapes with it.
                escaped.extend(objects_of(ir, pointer, &disjoint));
                escaped.extend(objects_of(ir, pointer, &Map::default()));
            }
        }
        let (objects, types) = accesses
            .map(|access| (objects_of(ir, access.pointer, &disjoint), type_chain(ir, access.op)))
            .unzip();
        Self { objects, types, escaped, disjoint }
    }

    pub(crate) fn may_alias(&self, first: usize, second: usize) -> bool {
        let (a, b) = (&self.objects[first], &self.objects[second]);
        // Like LLVM, trust what is plain to see over what the types promise: programs do pun.
        !a.is_disjoint(b)
            || (!are_unrelated(&self.types[first], &self.types[second]) && self.may_coincide(a, b))
    }

    pub(crate) fn may_share_an_object(&self, ir: &Ir, pointers: [Value; 2]) -> bool {
        let [a, b] = pointers.map(|pointer| objects_of(ir, pointer, &self.disjoint));
        !a.is_disjoint(&b) || self.may_coincide(&a, &b)
    }

    /// Whether one object may go by a name in each of two sets that have no name in common.
    fn may_coincide(&self, first: &Set<Object>, second: &Set<Object>) -> bool {
        let may_be_same = |a: &Object, b: &Object| match (a, b) {
            (private @ Object::Private(_), Object::Unknown(_))
            | (Object::Unknown(_), private @ Object::Private(_)) => self.escaped.contains(private),
            (Object::Private(_), _)
            | (_, Object::Private(_))
            | (Object::Global(_), Object::Global(_)) => false,
            _ => true,
        };
        first.iter().any(|a| second.iter().any(|b| may_be_same(a, b)))
    }
}

/// The `tbaa` access type of `op`, then its ancestors up to the root.
fn type_chain(ir: &Ir, op: Op) -> Vec<Attr> {
    let only = |list: Attr| match list.as_array()? {
        &[item] => Some(item),
        _ => None,
    };
    // A scalar type has one member, which is read as the pieces `{<`, its parent and `, 0>}`.
    let parent = |ty: &Attr| match ty.get("members")?.kind() {
        AttrKind::Sequence(pieces) if pieces.len() == 3 => Some(pieces[1]),
        _ => None,
    };
    let own = op.attr(ir, "tbaa").and_then(only).and_then(|tag| tag.get("access_type"));
    let chain: Vec<_> = std::iter::successors(own, parent).collect();
    let root = chain.last().and_then(|root| root.get("id")?.as_str());
    let holds = |id: &str| C_ROOTS.contains(&id) || is_own_fortran_root(ir, op, id);
    if root.is_some_and(holds) { chain } else { Vec::new() }
}

/// flang's trees tell the arguments of one call apart, which says nothing once it is inlined.
fn is_own_fortran_root(ir: &Ir, op: Op, id: &str) -> bool {
    let symbol = op.callable(ir).and_then(|function| function.symbol_name(ir));
    id.strip_prefix("Flang function root ").zip(symbol).is_some_and(|(owner, symbol)| {
        let external = owner.strip_prefix("_QP");
        owner == &*symbol || (external.is_some() && external == symbol.strip_suffix('_'))
    })
}

/// Whether two types have one root, and neither stands above the other.
fn are_unrelated(a: &[Attr], b: &[Attr]) -> bool {
    !a.is_empty() && a.last() == b.last() && !a.contains(&b[0]) && !b.contains(&a[0])
}

/// Whether a pointer that is operand `index` of `op` goes where [`sources`] does not follow it.
fn lets_escape(ir: &Ir, op: Op, index: usize) -> bool {
    let is_control = |op: Op| is_loop(ir, op) || is_selection(ir, op);
    let is_followed = passes_pointer(ir, op)
        || is_select(ir, op)
        || op.is::<SpatialRegion>(ir)
        || is_control(op)
        || (op.def(ir).has(Traits::TERMINATOR) && op.parent_op(ir).is_some_and(is_control));
    let is_store = op.is::<llvm::Store>(ir) || op.is::<memref::Store>(ir);
    let is_address = (is_store && index == 1)
        || op.is::<llvm::Load>(ir)
        || op.is::<memref::Load>(ir)
        || op.is::<memref::Dim>(ir)
        || op.is::<memref::Dealloc>(ir);
    !(is_followed || is_address || op.is::<llvm::ICmp>(ir) || llvm::is_annotation(ir, op))
}

/// Whether the result of `op` points into what its first operand does.
fn passes_pointer(ir: &Ir, op: Op) -> bool {
    op.is::<llvm::Gep>(ir) || op.is::<llvm::Freeze>(ir) || op.is::<memref::Cast>(ir)
}

/// The `disjoint` inputs of the region that is or holds `scope`, each with the argument that names
/// its object. Inputs that are one value outside are one object.
fn disjoint_inputs(ir: &Ir, scope: Op) -> Map<Value, Value> {
    let mut around = std::iter::once(scope).chain(scope.ancestors(ir));
    let Some(region) = around.find_map(|op| op.cast::<SpatialRegion>(ir)) else {
        return Map::default();
    };
    let (outside, inside) = (region.operands(ir), region.body_block(ir).arguments(ir));
    let mut objects = Map::default();
    for &listed in region.disjoint(ir).and_then(Attr::as_int_array).unwrap_or_default() {
        let same = (0..outside.len()).filter(|&index| outside[index] == outside[listed as usize]);
        objects.extend(same.map(|index| (inside[index], inside[listed as usize])));
    }
    objects
}

/// The inputs of `region` that `pointer` derives from, in order; `None` if it has any other source.
pub fn root_inputs(ir: &Ir, region: SpatialRegion, pointer: Value) -> Option<Vec<usize>> {
    let arguments = region.body_block(ir).arguments(ir);
    let roots = roots(ir, pointer, |value| arguments.contains(&value));
    let position = |root| arguments.iter().position(|&argument| argument == root);
    let mut inputs: Vec<_> = roots.into_iter().map(position).collect::<Option<_>>()?;
    inputs.sort_unstable();
    Some(inputs)
}

fn objects_of(ir: &Ir, pointer: Value, disjoint: &Map<Value, Value>) -> Set<Object> {
    let roots = roots(ir, pointer, |value| disjoint.contains_key(&value));
    let object = |root| {
        disjoint.get(&root).map_or_else(|| object(ir, root), |&it| Some(Object::Private(it)))
    };
    roots.into_iter().filter_map(object).collect()
}

/// Follows `pointer` back as far as it can, or to where `is_root` holds. Poison is no root.
fn roots(ir: &Ir, pointer: Value, is_root: impl Fn(Value) -> bool) -> Vec<Value> {
    trace_back(ir, pointer, |value| sources(ir, value).filter(|_| !is_root(value)))
}

/// The pointers that `value` is derived from or chosen among.
fn sources(ir: &Ir, value: Value) -> Option<Vec<Value>> {
    match value.definition(ir) {
        Definition::Result(op, _) if passes_pointer(ir, op) => Some(vec![op.operand(ir, 0)]),
        // The address of a memref, as a pointer.
        Definition::Result(op, _) if op.is::<llvm::IntToPtr>(ir) => {
            let cast = op.operand(ir, 0).defined_by::<arith::IndexCastUI>(ir)?;
            let address =
                cast.operand(ir, 0).defined_by::<memref::ExtractAlignedPointerAsIndex>(ir)?;
            Some(vec![address.operand(ir, 0)])
        }
        Definition::Result(..) => copied_from(ir, value),
        Definition::Argument(block, index) => match block.parent_op(ir)? {
            op if op.is::<SpatialRegion>(ir) => Some(vec![op.operand(ir, index)]),
            _ => copied_from(ir, value),
        },
    }
}

/// `None` for a pointer through which nothing is written, nor anything read that is written.
fn object(ir: &Ir, value: Value) -> Option<Object> {
    Some(match value.definition(ir) {
        Definition::Result(op, _) => {
            let symbol = |key| op.attr(ir, key).and_then(Attr::as_symbol);
            if op.is::<llvm::Zero>(ir) {
                return None;
            } else if op.is::<llvm::Alloca>(ir)
                || op.is::<memref::Alloca>(ir)
                || op.is::<memref::Alloc>(ir)
            {
                Object::Private(value)
            } else if op.is::<llvm::AddressOf>(ir) || op.is::<memref::GetGlobal>(ir) {
                return global(ir, op, symbol("global_name").or(symbol("name"))?);
            } else {
                Object::Unknown(value)
            }
        }
        Definition::Argument(block, index) => {
            let is_entry = block.region(ir).and_then(|region| region.entry(ir)) == Some(block);
            match block.parent_op(ir).filter(|op| is_entry && op.def(ir).has(Traits::CALLABLE)) {
                Some(function) if is_noalias(ir, function, index) => Object::Private(value),
                Some(_) => Object::Argument(value),
                None => Object::Unknown(value),
            }
        }
    })
}

fn global(ir: &Ir, user: Op, name: Name) -> Option<Object> {
    let table = user.ancestors(ir).find(|op| op.def(ir).has(Traits::SYMBOL_TABLE));
    let top = table.and_then(|table| table.region(ir, 0).entry(ir));
    match top.and_then(|top| {
        top.ops(ir).find(|op| op.attr(ir, "sym_name").and_then(Attr::as_str) == Some(&name))
    }) {
        Some(op) if op.attr(ir, "constant").is_some() => None,
        Some(op) if op.is::<llvm::Global>(ir) || op.is::<memref::Global>(ir) => {
            Some(Object::Global(name))
        }
        // An alias may stand for any global.
        _ => Some(Object::Argument(user.result(ir, 0))),
    }
}

fn is_noalias(ir: &Ir, function: Op, index: usize) -> bool {
    let attrs =
        function.attr(ir, "arg_attrs").and_then(Attr::as_array).and_then(|all| all.get(index));
    attrs.is_some_and(|attrs| attrs.get("llvm.noalias").or(attrs.get("llvm.byval")).is_some())
}
