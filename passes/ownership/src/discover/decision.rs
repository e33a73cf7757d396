//! The decisions that put a scope on the Fabric, and the edits that they stand for.

use std::fmt;

use weftc_core::{
    Attr, Builder, CompositeLoc, Loc, Map, Name, Op, Position, Program, Result, Set, Value,
};
use weftc_llvm::DataLayout;
use weftc_passes::{Candidate, Choice, Decision, Draft, Offspring};
use weftc_raise::emit::body;

use super::{
    islands,
    outline::outline,
    survey::{Kind, Scope, Survey, any_call},
};
use crate::{ComplexArithmetic, lookup, own_function, prepare};

/// The decision to make one scope a kernel.
#[derive(Clone)]
pub(super) struct Offload {
    kind: Kind,
    /// The function that it is, or is in.
    function: Name,
    number: usize,
    pub kernel: Name,
    /// The kernel's function.
    pub symbol: Name,
    pub loc: Loc,
    /// The parameters that are one constant at every call.
    constants: Vec<(usize, Attr)>,
    /// The program that it was found in.
    found_in: Candidate,
    complex: ComplexArithmetic,
}

impl fmt::Display for Offload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Function => f.pad(word(self.kind)),
            kind => write!(f, "{}(in={},nth={})", word(kind), self.function, self.number),
        }
    }
}

fn word(kind: Kind) -> &'static str {
    match kind {
        Kind::Function => "function",
        Kind::Loop => "loop",
        Kind::Selection => "selection",
    }
}

impl Choice for Offload {
    fn entity(&self) -> Option<Name> {
        Some(self.kernel)
    }

    fn loc(&self) -> Loc {
        self.loc
    }
}

/// The decision to build a kernel for the one value that a parameter has.
struct Specialize {
    kernel: Name,
    index: usize,
    value: Attr,
}

impl fmt::Display for Specialize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.value.as_int().unwrap_or_default();
        write!(f, "specialize(arg={},value={value})", self.index + 1)
    }
}

impl Choice for Specialize {
    fn entity(&self) -> Option<Name> {
        Some(self.kernel)
    }
}

impl Offload {
    /// The decision for each scope. No two have the same kernel name.
    pub(super) fn of_all(survey: &Survey, found_in: &Candidate) -> Vec<Self> {
        let (ir, constants) = (survey.ir(), constant_arguments(survey));
        let mut symbols: Set<Name> = survey.around.symbols.keys().copied().collect();
        let (mut names, mut paths) = (Set::default(), Map::default());
        let mut offload = |scope: &Scope| {
            let &Scope { kind, number, symbol: function, .. } = scope;
            let (loc, own) = (prepare::place(ir, scope.op), format!("{}{number}", word(kind)));
            let path = paths.entry(function).or_insert_with(|| lookup::source_path(&function));
            let (name, symbol, constants) = match kind {
                Kind::Function => {
                    let own = constants.get(&function).filter(|_| survey.is_private(scope));
                    (path.clone(), function, own.cloned().unwrap_or_default())
                }
                _ => {
                    let symbol = fresh(&mut symbols, format!("{function}.{own}"));
                    let place = own_line(scope.op.loc(ir)).map_or(own, |line| line.to_string());
                    let mark = if kind == Kind::Selection { ":if" } else { "" };
                    (format!("{path}:{place}{mark}"), symbol, Vec::new())
                }
            };
            let (kernel, found_in) = (fresh(&mut names, name), found_in.clone());
            Self {
                kind,
                function,
                number,
                kernel,
                symbol,
                loc,
                constants,
                found_in,
                complex: survey.around.complex,
            }
        };
        survey.scopes.iter().map(&mut offload).collect()
    }

    pub(super) fn is_recorded_as(&self, decision: &Decision) -> bool {
        decision.entity() == Some(self.kernel) && decision.choice() == self.to_string()
    }

    /// The child with this kernel, in a function whose earlier scopes are all still there.
    pub(super) fn apply(
        &self,
        parent: &Candidate,
        out: &mut Offspring,
    ) -> Result<Option<Candidate>> {
        let thaw = |parent: &Candidate| -> Draft {
            parent.edit(|item| item.symbol_name() == Some(self.function))
        };
        let mut parent = parent.clone();
        for &(index, value) in &self.constants {
            let child =
                out.derive(&parent, Specialize { kernel: self.kernel, index, value }, || {
                    let mut draft = thaw(&parent);
                    specialize(&mut draft.program, self.function, index, value);
                    Ok(draft)
                })?;
            parent = child.unwrap_or(parent);
        }
        out.derive(&parent, self.clone(), || {
            let mut draft = thaw(&parent);
            let function = self.set_apart(&mut draft.program)?;
            own_function(&mut draft.program, function, self.kernel, self.complex).map(|()| draft)
        })
    }

    /// The kernel's function, which is made if the scope is not one.
    fn set_apart(&self, program: &mut Program) -> Result<Op> {
        let function = program.symbols()[&self.function];
        if self.kind == Kind::Function {
            return Ok(function);
        }
        let layout = DataLayout::of(program)?;
        islands::structure(&mut program.ir, &layout, function);
        let op = self.kind.all_in(&program.ir, function)[self.number - 1];
        outline(program, op, self.symbol, self.kernel)
    }
}

/// The line in the function that has the op now: for inlined code, that of the call.
fn own_line(loc: Loc) -> Option<u32> {
    let caller = |loc: &Loc| match *loc {
        Loc::Composite(&CompositeLoc::CallSite { caller, .. }) => Some(caller),
        _ => None,
    };
    let points = std::iter::successors(Some(loc), caller).filter_map(Loc::source);
    points.last().map(|point| point.line)
}

/// `stem`, or else `stem.N`, which is then taken.
fn fresh(taken: &mut Set<Name>, stem: String) -> Name {
    let numbered = (2..).map(|n| Name::new(&format!("{stem}.{n}")));
    let mut names = std::iter::once(Name::new(&stem)).chain(numbered);
    names.find(|&name| taken.insert(name)).expect("endless")
}

/// For each called symbol, the integer arguments that are the same at every call.
fn constant_arguments(survey: &Survey) -> Map<Name, Vec<(usize, Attr)>> {
    let ir = survey.ir();
    let mut all: Map<Name, Vec<(usize, Attr)>> = Map::default();
    let ops = survey.program.module.descendants(ir);
    for call in ops.into_iter().filter_map(|op| any_call(ir, op)) {
        let Some(callee) = call.callee else { continue };
        let integers = call.arguments.iter().enumerate().filter_map(|(index, argument)| {
            let ty =
                Some(argument.ty(ir)).filter(|it| it.int_width().is_some() || it.is_index())?;
            Some((index, Attr::int(argument.constant_int(ir)?, ty)))
        });
        let own: Vec<_> = integers.collect();
        all.entry(callee).or_insert_with(|| own.clone()).retain(|it| own.contains(it));
    }
    all
}

fn specialize(program: &mut Program, symbol: Name, index: usize, value: Attr) {
    let function = program.symbols()[&symbol];
    let ir = &mut program.ir;
    let entry = body(ir, function, 0);
    let parameter = entry.arguments(ir).get(index).copied();
    let fits = |it: &Value| it.is_used(ir) && Some(it.ty(ir)) == value.value_type();
    if let Some(parameter) = parameter.filter(fits) {
        let b = &mut Builder::new(ir, Position::Start(entry), function.loc(ir));
        let constant = weftc_arith::constant(b, value);
        parameter.replace_uses_with(ir, constant);
    }
}

/// The kernels that Ownership found by itself on the way to a candidate.
#[non_exhaustive]
pub struct Discovered {
    /// The program in which it looked, with each kernel as a function and none of them prepared.
    pub program: Program,
    /// The name and the symbol of each kernel, in program order.
    pub kernels: Vec<(Name, Name)>,
}

impl Discovered {
    /// `None` if it found none, or was told the kernels.
    pub fn of(candidate: &Candidate) -> Result<Option<Self>> {
        let offloads: Vec<&Offload> = candidate.decisions().filter_map(Decision::typed).collect();
        let Some(first) = offloads.first() else { return Ok(None) };
        let mut program = first.found_in.thaw();
        for offload in &offloads {
            offload.set_apart(&mut program)?;
        }
        let symbols = program.symbols();
        let mut kernels: Vec<_> = offloads.iter().map(|it| (it.kernel, it.symbol)).collect();
        kernels.sort_by_key(|(_, symbol)| symbols.get_index_of(symbol));
        Ok(Some(Self { program, kernels }))
    }
}
