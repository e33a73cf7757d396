//! Cuts the lowered function into kernels that each fit a Fabric.
//!
//! Each kernel is the longest run of ops that fits. A loop or selection that does not fit alone
//! stays in the entry, and its blocks are cut likewise. So the entry only steers, and computes nothing.

use weftc_core::{
    Attr, Block, Builder, Diagnostic, Ir, Loc, Name, Op, ParseOptions, Position, PrintOptions,
    Program, Result, Set, Severity, Traits, Value, ValueMap, parse, print,
};
use weftc_structured::{func, memref};

use crate::{ENTRY, function};

/// What is asked about a program that holds one kernel.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Trial {
    /// Whether there is a unit for each actor. This should be quick.
    Admission,
    /// Whether it can also be placed and routed.
    Mapping,
}

/// A run that is doubled until it is refused starts with this many ops.
const FIRST_RUN: usize = 64;

/// Moves all work of [`ENTRY`] into functions that it calls, and gives their names.
///
/// `judge` gets a program with just the named function, and says why that does not fit.
pub fn split(
    program: &mut Program,
    judge: &mut dyn FnMut(Program, Name, Trial) -> Result<()>,
) -> Result<Vec<Name>> {
    let entry = program.symbols().get(&Name::new(ENTRY)).copied();
    let ir = &mut program.ir;
    let Some((entry, body)) = entry.and_then(|it| Some((it, it.regions(ir).first()?.entry(ir)?)))
    else {
        return Err(Diagnostic::error(
            Loc::Unknown,
            format!("there is no function `{ENTRY}` to split"),
        ));
    };
    let mut splitter = Splitter { ir, judge, entry, kernels: Vec::new() };
    splitter.block(body)?;
    if let Some(end) = body.terminator(splitter.ir).filter(|_| splitter.kernels.is_empty()) {
        splitter.outline(&[], end);
    }
    Ok(splitter.kernels)
}

struct Splitter<'a> {
    ir: &'a mut Ir,
    judge: &'a mut dyn FnMut(Program, Name, Trial) -> Result<()>,
    entry: Op,
    kernels: Vec<Name>,
}

/// A function that does what a run of ops does.
struct Kernel {
    function: Op,
    inputs: Vec<Value>,
    outputs: Vec<Value>,
}

impl Splitter<'_> {
    fn block(&mut self, block: Block) -> Result<()> {
        let ir = &*self.ir;
        let is_work = |op: &Op| {
            !op.def(ir).traits.intersects(Traits::CONSTANT | Traits::TERMINATOR)
                && !op.is::<memref::Alloca>(ir)
                && !op.is::<memref::GetGlobal>(ir)
        };
        let ops: Vec<_> = block.ops(ir).filter(is_work).collect();
        let mut rest = &ops[..];
        while let Some(&first) = rest.first() {
            let taken = match self.longest_run(rest)? {
                Ok(length) => {
                    self.outline(&rest[..length], rest[length - 1].next(self.ir).unwrap_or(first));
                    length
                }
                Err(cause) if first.regions(self.ir).is_empty() => {
                    return Err(Diagnostic::error(first.loc(self.ir), cause.message()));
                }
                Err(_) => {
                    let regions = first.regions(self.ir);
                    let blocks: Vec<_> =
                        regions.iter().filter_map(|it| it.entry(self.ir)).collect();
                    blocks.into_iter().try_for_each(|inner| self.block(inner))?;
                    1
                }
            };
            rest = &rest[taken..];
        }
        Ok(())
    }

    /// How many of the first ops make a kernel, or why not even one does.
    fn longest_run(&mut self, ops: &[Op]) -> Result<Result<usize>> {
        let (mut admitted, mut refused) = (0, ops.len() + 1);
        let mut length = FIRST_RUN.min(ops.len());
        while admitted + 1 < refused {
            match self.try_run(&ops[..length], Trial::Admission)? {
                Ok(()) => admitted = length,
                Err(cause) if length == 1 => return Ok(Err(cause)),
                Err(_) => refused = length,
            }
            length = if refused > ops.len() {
                ops.len().min(2 * length)
            } else {
                admitted.midpoint(refused)
            };
        }
        loop {
            match self.try_run(&ops[..admitted], Trial::Mapping)? {
                Err(_) if admitted > 1 => admitted = admitted * 3 / 4,
                outcome => return Ok(outcome.map(|()| admitted)),
            }
        }
    }

    /// The outer error is a fault of Weft, and the inner one a refusal.
    fn try_run(&mut self, ops: &[Op], trial: Trial) -> Result<Result<()>> {
        let function = self.kernel(ops).function;
        let text = print(self.ir, function, &PrintOptions::default());
        function.erase(self.ir);
        let (name, options) = (self.next_name(), ParseOptions::default());
        match parse(name, text.as_bytes(), &options).and_then(|it| (self.judge)(it, name, trial)) {
            Err(fault) if fault.severity() == Severity::Internal => Err(fault),
            verdict => Ok(verdict),
        }
    }

    /// Replaces `ops` with a call, which goes before `next`.
    fn outline(&mut self, ops: &[Op], next: Op) {
        let (Kernel { function, inputs, outputs }, name) = (self.kernel(ops), self.next_name());
        let types: Vec<_> = outputs.iter().map(|value| value.ty(self.ir)).collect();
        let call = func::Call::build().attr("callee", Attr::symbol(name)).operands(inputs);
        let call = call.results(types).loc(function.loc(self.ir));
        let call = Builder::before(self.ir, next).insert(call);
        for (output, result) in outputs.into_iter().zip(call.results(self.ir)) {
            output.replace_uses_with(self.ir, result);
        }
        ops.iter().rev().for_each(|op| op.erase(self.ir));
        self.kernels.push(name);
    }

    fn next_name(&self) -> Name {
        Name::new(&format!("{ENTRY}_{}", self.kernels.len() + 1))
    }

    /// Copies `ops` into a new function, with the constants that they use.
    fn kernel(&mut self, ops: &[Op]) -> Kernel {
        let ir = &*self.ir;
        let inside: Set<_> =
            ops.iter().flat_map(|&op| [vec![op], op.descendants(ir)].concat()).collect();
        let definer =
            |value: &Value| value.defining_op().or_else(|| value.block(ir)?.parent_op(ir));
        let used = inside.iter().flat_map(|op| op.operands(ir));
        let used: Set<_> =
            used.filter(|it| definer(it).is_none_or(|op| !inside.contains(&op))).collect();
        let (constants, inputs): (Vec<_>, Vec<_>) =
            used.into_iter().partition(|it| it.constant(ir).is_some());
        let is_live = |value: &Value| value.uses(ir).iter().any(|it| !inside.contains(&it.op));
        let outputs: Vec<_> = ops.iter().flat_map(|op| op.results(ir)).filter(is_live).collect();

        let types = |values: &[Value]| values.iter().map(|value| value.ty(ir)).collect::<Vec<_>>();
        let (parameters, results, name) = (types(&inputs), types(&outputs), self.next_name());
        let loc = ops.first().unwrap_or(&self.entry).loc(ir);
        let b = &mut Builder::new(self.ir, Position::Before(self.entry), loc);
        let (function, body) = function::define(b, name, &parameters, &results);
        b.position = Position::End(body);
        let mut copies = ValueMap::default();
        inputs.iter().zip(body.arguments(b.ir)).for_each(|(&outer, own)| copies.insert(outer, own));
        for op in constants.iter().filter_map(|it| it.defining_op()).chain(ops.iter().copied()) {
            b.clone_op(op, &mut copies);
        }
        b.insert(func::Return::build().operands(outputs.iter().map(|&it| copies.get(it))));
        Kernel { function, inputs, outputs }
    }
}
