//! Moves the arrays that a Fortran kernel allocates for itself from the heap to the stack.
//!
//! Flang keeps their addresses in descriptors, so only optimized code shows which ones outlive the
//! kernel. Until then they come from an allocator of Weft's, which never fails.

use weftc_core::{Attr, Builder, Ir, Map, Name, Op, Program, Set, Type, Value, eval::Stop};
use weftc_llvm as llvm;
use weftc_raise::emit::{Emit, is_pointer, is_poison};

/// Messages show a symbol only up to its first dot.
const ALLOCATE: &str = "malloc.in_kernel";
const RELEASE: &str = "free.in_kernel";
/// `runtime.cpp` calls this to stop the run.
const REALLOCATION: &str = "realloc.in_kernel";

pub(crate) const DECLARATIONS: &str = r#"
declare noalias nonnull align 16 ptr @malloc.in_kernel(i64) nounwind willreturn memory(inaccessiblemem: readwrite) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="weft"
declare void @free.in_kernel(ptr allocptr nocapture) nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite) allockind("free") "alloc-family"="weft"
declare void @realloc.in_kernel() nounwind willreturn memory(inaccessiblemem: readwrite)"#;

/// Redirects flang's calls. Clang's have attributes.
pub(crate) fn redirect(body: &str) -> String {
    body.replace(" = call ptr @malloc(", &format!(" = call ptr @{ALLOCATE}("))
        .replace("  call void @free(ptr %", &format!("  call void @{RELEASE}(ptr %"))
}

pub(crate) fn is_used(text: &str) -> bool {
    text.contains(ALLOCATE) || text.contains(RELEASE)
}

/// Ends what [`Shield`](crate::Shield) began, once the optimized module has been read: makes a local
/// array of each block that stays within its kernel. The calls for any other remain, to be refused.
pub fn settle_heap(program: &mut Program) {
    let symbols = program.symbols();
    let declared = [ALLOCATE, RELEASE, REALLOCATION].map(|it| symbols.contains_key(&Name::new(it)));
    if declared.contains(&true) {
        symbols.values().for_each(|&function| settle(&mut program.ir, function));
    }
}

fn settle(ir: &mut Ir, function: Op) {
    let ops = function.descendants(ir);
    let calls_of = |name| Vec::from_iter(ops.iter().copied().filter(|&op| calls(ir, op, name)));
    let [mut blocks, mut releases, stops] = [ALLOCATE, RELEASE, REALLOCATION].map(calls_of);
    if !blocks.is_empty() || !releases.is_empty() {
        let flow = Flow::of(ir, &ops);
        let escaped = close(flow.escaping.clone(), &flow.sources);
        blocks.retain(|block| !escaped.contains(&block.result(ir, 0)));
        let is_own = |&value: &Value| {
            let is_empty_or_local = |op: Op| {
                op.is::<llvm::Zero>(ir) || op.is::<llvm::Undef>(ir) || blocks.contains(&op)
            };
            flow.sources.contains_key(&value)
                || is_poison(ir, value)
                || value.defining_op().is_some_and(is_empty_or_local)
        };
        releases.retain(|release| {
            close(release.operands(ir).into_iter().collect(), &flow.sources).iter().all(is_own)
        });
    }
    releases.into_iter().for_each(|release| release.erase(ir));
    for block in blocks {
        let alloca = llvm::Alloca::build().operands(block.operands(ir)).result(llvm::ptr_type());
        let alloca = alloca.attr("elem_type", Attr::ty(Type::int(8)));
        let array = Builder::before(ir, block).value(alloca.attr("alignment", Attr::i64(16)));
        block.replace_with(ir, &[array]);
    }
    for stop in stops {
        Builder::before(ir, stop).stop(Stop::Reallocation);
        stop.erase(ir);
    }
}

fn calls(ir: &Ir, op: Op, symbol: &str) -> bool {
    op.cast::<llvm::Call>(ir).and_then(|call| call.callee_name(ir)).is_some_and(|it| &*it == symbol)
}

/// Where the pointers of one function go.
#[derive(Default)]
struct Flow {
    /// What each is derived from or chosen among.
    sources: Map<Value, Vec<Value>>,
    /// Those that are stored, returned or otherwise lost from sight.
    escaping: Set<Value>,
}

impl Flow {
    fn of(ir: &Ir, ops: &[Op]) -> Self {
        let mut flow = Self::default();
        for &op in ops {
            let mut hand_on = |from: Value, to: Value| {
                if is_pointer(from.ty(ir)) {
                    flow.sources.entry(to).or_default().push(from);
                }
            };
            let successors = op.successors(ir);
            for (edge, target) in successors.iter().enumerate() {
                let passed = op.successor_operands(ir, edge).into_iter();
                passed.zip(target.arguments(ir)).for_each(|(from, to)| hand_on(from, to));
            }
            if op.is::<llvm::Gep>(ir) || op.is::<llvm::Select>(ir) || op.is::<llvm::Freeze>(ir) {
                op.operands(ir).into_iter().for_each(|from| hand_on(from, op.result(ir, 0)));
            } else if op.is::<llvm::Store>(ir) {
                flow.escaping.insert(op.operand(ir, 0));
            } else if successors.is_empty() && !only_accesses(ir, op) {
                flow.escaping.extend(op.operands(ir));
            }
        }
        flow
    }
}

fn only_accesses(ir: &Ir, op: Op) -> bool {
    let is_transfer =
        op.is::<llvm::Memcpy>(ir) || op.is::<llvm::Memmove>(ir) || op.is::<llvm::Memset>(ir);
    is_transfer
        || op.is::<llvm::Load>(ir)
        || op.is::<llvm::ICmp>(ir)
        || llvm::is_annotation(ir, op)
        || calls(ir, op, RELEASE)
}

/// `values`, with all that they come from.
fn close(mut values: Set<Value>, sources: &Map<Value, Vec<Value>>) -> Set<Value> {
    let mut next = 0;
    while let Some(&value) = values.get_index(next) {
        values.extend(sources.get(&value).into_iter().flatten());
        next += 1;
    }
    values
}
