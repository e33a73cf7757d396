//! Turns a kernel's calls of flang's runtime into calls of the routines in `runtime.cpp`.

use weftc_core::Map;

use crate::outline::{Outline, Reference, items, rename};

const SOURCE: &str = include_str!("runtime.cpp");
const PREFIX: &str = "_FortranA";

/// Each routine, how many of the runtime's arguments it takes, and which of them gives its rank.
const ROUTINES: [(&str, usize, usize); 19] = [
    ("AllocatableAllocate", 1, 0),
    ("AllocatableAllocateSource", 2, 0),
    ("AllocatableApplyMold", 2, 0),
    ("AllocatableDeallocate", 1, 0),
    ("AllocatableSetBounds", 4, 0),
    ("Assign", 2, 1),
    ("CopyInAssign", 2, 1),
    ("CopyOutAssign", 2, 1),
    ("Findloc", 8, 1),
    ("FindlocDim", 9, 1),
    ("Initialize", 1, 0),
    ("IsContiguous", 1, 0),
    ("Norm2_4", 1, 0),
    ("Norm2_8", 1, 0),
    ("Pack", 4, 1),
    ("Size", 1, 0),
    ("SizeDim", 2, 0),
    ("Spread", 4, 1),
    ("Unpack", 4, 0),
];

const DESCRIPTOR: &str = "{ ptr, i64, i32, i8, i8, i8, i8";
/// A descriptor with room for so many dimensions may have any number.
const ASSUMED_RANK: u8 = 15;
/// The type of the tables that describe derived types, and its end in the one layout that is known.
const TYPE_TABLE: [&str; 2] =
    ["%_QM__fortran_type_infoTderivedtype = ", "i32, i8, i8, i8, i8, i8, [3 x i8] }"];

/// The routines that a module's kernels need, by symbol.
#[derive(Default)]
pub(crate) struct Runtime(Map<String, Instance>);

struct Instance {
    /// In LLVM IR.
    declaration: String,
    /// In C++.
    definition: String,
}

impl Runtime {
    /// Redirects each call in `body` that a routine can serve.
    pub(crate) fn redirect(&mut self, module: &Outline, body: &str) -> String {
        if !body.contains(PREFIX) {
            return body.to_owned();
        }
        let descriptors = local_descriptors(body);
        let redirect = |line: &str| {
            rename(line, b'@', |Reference { name, is_callee, .. }| {
                let (_, arguments) = line.split_once(name).filter(|_| is_callee)?;
                self.instantiate(module, name, &items(arguments), &descriptors)
            }) + "\n"
        };
        body.lines().map(redirect).collect()
    }

    pub(crate) fn declarations(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|instance| instance.declaration.as_str())
    }

    /// `None` if no routine is needed.
    pub(crate) fn source(&self) -> Option<String> {
        let definitions = self.0.values().map(|instance| instance.definition.as_str());
        (!self.0.is_empty()).then(|| [SOURCE].into_iter().chain(definitions).collect())
    }

    fn instantiate(
        &mut self,
        module: &Outline,
        callee: &str,
        arguments: &[&str],
        descriptors: &Map<&str, Layout>,
    ) -> Option<String> {
        let name = callee.strip_prefix(PREFIX)?;
        let &(mut routine, taken, ranked) = ROUTINES.iter().find(|it| it.0 == name)?;
        let local = |index: usize| descriptors.get(arguments.get(index)?.strip_prefix("ptr ")?);
        let Layout { mut rank, is_derived } = *local(ranked)?;
        if is_derived && !knows_derived_types(module) {
            return None;
        }
        match (routine, local(0)) {
            // Flang describes any target but a whole allocatable array anew, on the stack.
            ("Assign", None) if rank > 0 => routine = "AssignWhole",
            ("Assign", None) => return None,
            ("Assign", Some(target)) if target.rank != rank => {
                (routine, rank) = ("AssignEach", target.rank);
            }
            _ => {}
        }
        let symbol = format!("weft_{routine}_{rank}_{is_derived}");
        let declaration = module.declarations.get(callee)?.replacen(callee, &symbol, 1);
        let result = c_type(declaration.split_once(" @")?.0.rsplit(' ').next()?)?;
        let parameter = |(index, argument): (usize, &&str)| {
            Some(format!("{} a{index}", c_type(argument.split(' ').next()?)?))
        };
        let parameters: Option<Vec<_>> = arguments.iter().enumerate().map(parameter).collect();
        let passed: Vec<_> = (0..taken).map(|index| format!("a{index}")).collect();
        let definition = format!(
            "extern \"C\" [[gnu::always_inline]] {result} {symbol}({}) {{ return {routine}<{rank}, {is_derived}>({}); }}\n",
            parameters?.join(", "),
            passed.join(", "),
        );
        self.0.insert(symbol.clone(), Instance { declaration, definition });
        Some(symbol)
    }
}

fn c_type(llvm: &str) -> Option<&'static str> {
    Some(match llvm {
        "void" => "void",
        "i1" => "bool",
        "i32" => "int",
        "i64" => "long",
        "float" => "float",
        "double" => "double",
        "ptr" => "void *",
        _ => return None,
    })
}

/// What a descriptor's LLVM type tells of its array.
#[derive(Clone, Copy)]
struct Layout {
    rank: u8,
    is_derived: bool,
}

/// The descriptors on a function's stack, by the names of their addresses.
fn local_descriptors(body: &str) -> Map<&str, Layout> {
    fn descriptor(line: &str) -> Option<(&str, Layout)> {
        let (name, ty) = line.trim_start().split_once(" = alloca ")?;
        let (tail, _) = ty.strip_prefix(DESCRIPTOR)?.split_once('}')?;
        let rank = tail.strip_prefix(", [").map_or("0", |it| it.split(' ').next().unwrap_or(it));
        let rank = rank.parse().ok().filter(|&rank| rank != ASSUMED_RANK)?;
        Some((name, Layout { rank, is_derived: tail.contains("ptr") }))
    }
    let mut descriptors: Map<_, _> = body.lines().filter_map(descriptor).collect();
    // An optional argument is a choice between a descriptor and none.
    for (name, choice) in body.lines().filter_map(|line| line.trim_start().split_once(" = ")) {
        if choice.starts_with("phi ptr ") || choice.starts_with("select ") {
            let chosen = choice.split([' ', ',']).find_map(|word| descriptors.get(word).copied());
            descriptors.extend(chosen.map(|layout| (name, layout)));
        }
    }
    descriptors
}

fn knows_derived_types(module: &Outline) -> bool {
    let [start, end] = TYPE_TABLE;
    module.prologue.iter().any(|line| line.starts_with(start) && line.ends_with(end))
}
