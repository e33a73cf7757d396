//! Which values of a body no arithmetic can reach: a kernel's arguments, and reads of its inputs.
//!
//! A back end sees through a load only by forwarding a store that it proves to be to the same
//! address. So arrays are told apart by where their pointers come from. Two arguments that merely
//! may overlap are two arrays.

use weftc_core::{Attr, Definition, Effect, Ir, Map, Name, Op, Set, Traits, Use, Value};
use weftc_llvm as llvm;
use weftc_structured::memref;

use crate::flow::{choices, origins};

/// What is known about the arguments and arrays of one body. It holds until that body changes.
#[derive(Clone, Default, Debug)]
pub struct Facts {
    opaque: Set<Value>,
}

impl Facts {
    /// For a function or a Spatial region that is launched, and never inlined.
    pub fn of_kernel(ir: &Ir, scope: Op) -> Self {
        let entry = scope.regions(ir).first().and_then(|body| body.entry(ir));
        let mut opaque: Set<_> = entry.iter().flat_map(|block| block.arguments(ir)).collect();
        let ops = scope.descendants(ir);
        let is_load = |op: &&Op| op.is::<llvm::Load>(ir) || op.is::<memref::Load>(ir);
        let exposed = Pointers::of(ir, &ops).exposed(ir, scope, &ops);
        let inputs = ops.iter().filter(is_load).filter(|op| !exposed.contains(&op.operand(ir, 0)));
        opaque.extend(inputs.map(|load| load.result(ir, 0)));
        Self { opaque }
    }

    /// For a function that may be inlined. Its caller's arithmetic then reaches its parameters and
    /// what it reads, so none of them is a leaf. Its bindings need no facts, as SSA states them.
    pub fn of_helper(_ir: &Ir, _function: Op) -> Self {
        Self::empty()
    }

    /// No argument and no load is a leaf.
    pub fn empty() -> Self {
        Self::default()
    }

    pub(crate) fn is_opaque(&self, value: Value) -> bool {
        self.opaque.contains(&value)
    }
}

/// The pointers and memrefs that a body uses, and those that they come from.
struct Pointers {
    /// What each is derived from or chosen among. A root has nothing.
    parents: Map<Value, Vec<Value>>,
    /// The operands that only hand a pointer to one of `parents`' keys.
    handed_on: Set<(Op, usize)>,
}

impl Pointers {
    fn of(ir: &Ir, ops: &[Op]) -> Self {
        let mut pending: Vec<_> = ops.iter().flat_map(|op| op.operands(ir)).collect();
        let mut this = Self { parents: Map::default(), handed_on: Set::default() };
        while let Some(value) = pending.pop() {
            if !is_pointer(ir, value) || this.parents.contains_key(&value) {
                continue;
            }
            let parents = match value.defining_op().filter(|&op| is_view(ir, op)) {
                Some(view) => vec![view.operand(ir, 0)],
                None => choices(ir, value).unwrap_or_default(),
            };
            let uses = origins(ir, value).unwrap_or_default();
            this.handed_on.extend(uses.into_iter().map(|Use { op, index }| (op, index)));
            pending.extend(&parents);
            this.parents.insert(value, parents);
        }
        this
    }

    /// Those that may point into an array that is written, passed on, or of unknown origin.
    fn exposed(&self, ir: &Ir, scope: Op, ops: &[Op]) -> Set<Value> {
        let mut touched = Set::default();
        for &op in ops {
            let operands = op.operands(ir).into_iter().enumerate();
            touched.extend(operands.filter_map(|(index, operand)| {
                let is_harmless =
                    only_reads(ir, op, index) || self.handed_on.contains(&(op, index));
                (is_pointer(ir, operand) && !is_harmless).then_some(operand)
            }));
        }
        close(&mut touched, &self.parents);

        let arrays = self.arrays(ir, scope);
        let written: Set<_> = touched.iter().filter_map(|root| arrays.get(root).copied()).collect();
        // A callee can name a global, and a pointer from memory can be known to be its address.
        let reaches_globals = written.contains(&Array::Unknown)
            || ops.iter().any(|op| op.attr(ir, "callee").is_some() || is_indirect_call(ir, *op));
        let is_exposed = |array: &Array| match array {
            Array::Unknown => true,
            Array::Constant => false,
            Array::Global(_) => reaches_globals || written.contains(array),
            Array::Own(_) => written.contains(array),
        };
        let mut exposed = arrays.iter().filter(|it| is_exposed(it.1)).map(|it| *it.0).collect();
        let mut children = Map::<Value, Vec<Value>>::default();
        for (&child, parents) in &self.parents {
            parents.iter().for_each(|&parent| children.entry(parent).or_default().push(child));
        }
        close(&mut exposed, &children);
        exposed
    }

    /// The array of each root.
    fn arrays(&self, ir: &Ir, scope: Op) -> Map<Value, Array> {
        let is_inside = |op: Op| op.is_inside(ir, scope);
        let array = |root: Value| match root.definition(ir) {
            Definition::Result(op, _)
                if op.is::<llvm::AddressOf>(ir) || op.is::<memref::GetGlobal>(ir) =>
            {
                global(ir, op).unwrap_or(Array::Unknown)
            }
            Definition::Result(op, _) if op.def(ir).effect == Effect::Allocate => Array::Own(root),
            Definition::Result(op, _) if is_inside(op) => Array::Unknown,
            Definition::Argument(block, _) if block.parent_op(ir).is_some_and(is_inside) => {
                Array::Unknown
            }
            _ => Array::Own(root),
        };
        let roots = self.parents.iter().filter(|(_, parents)| parents.is_empty());
        roots.map(|(&root, _)| (root, array(root))).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Array {
    /// An argument or an allocation, which has no other name.
    Own(Value),
    Global(Name),
    Constant,
    /// The target of a pointer that the body loads or forges.
    Unknown,
}

/// `None` for an alias, which may stand for any global.
fn global(ir: &Ir, address: Op) -> Option<Array> {
    let name = address.attr(ir, "global_name").or(address.attr(ir, "name"))?.as_symbol()?;
    let table = address.ancestors(ir).find(|op| op.def(ir).has(Traits::SYMBOL_TABLE))?;
    let is_named = |op: &Op| op.attr(ir, "sym_name").and_then(Attr::as_str) == Some(&name);
    let op = table.region(ir, 0).entry(ir)?.ops(ir).find(is_named)?;
    (op.is::<llvm::Global>(ir) || op.is::<memref::Global>(ir))
        .then(|| op.attr(ir, "constant").map_or(Array::Global(name), |_| Array::Constant))
}

/// Adds all that `edges` lead to.
fn close(values: &mut Set<Value>, edges: &Map<Value, Vec<Value>>) {
    let mut next = 0;
    while let Some(value) = values.get_index(next) {
        values.extend(edges.get(value).into_iter().flatten());
        next += 1;
    }
}

fn is_pointer(ir: &Ir, value: Value) -> bool {
    let ty = value.ty(ir);
    ty.is_memref() || llvm::address_space(ty.element_or_self()).is_some()
}

fn is_indirect_call(ir: &Ir, op: Op) -> bool {
    llvm::CallSite::of(ir, op).is_some() || op.def(ir).name == "func.call_indirect"
}

/// Whether the result of `op` points into the array of its first operand.
fn is_view(ir: &Ir, op: Op) -> bool {
    let name = op.def(ir).name;
    matches!(name, "llvm.getelementptr" | "llvm.addrspacecast" | "llvm.bitcast" | "llvm.freeze")
        || matches!(
            name.strip_prefix("memref."),
            Some(
                "assume_alignment"
                    | "cast"
                    | "collapse_shape"
                    | "expand_shape"
                    | "extract_strided_metadata"
                    | "memory_space_cast"
                    | "reinterpret_cast"
                    | "reshape"
                    | "subview"
                    | "transpose"
                    | "view"
            )
        )
}

/// Whether `op` neither writes through its operand `index` nor lets it go.
fn only_reads(ir: &Ir, op: Op, index: usize) -> bool {
    match op.def(ir).name {
        "llvm.load" | "llvm.icmp" => true,
        "memref.load" | "memref.dim" | "memref.rank" | "memref.prefetch" | "memref.dealloc" => true,
        "memref.copy" => index == 0,
        "llvm.intr.memcpy" | "llvm.intr.memmove" => index == 1,
        _ => is_view(ir, op) || llvm::is_annotation(ir, op),
    }
}
