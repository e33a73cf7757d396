//! How often each block runs: counted in a run of the program, or else estimated.

use weftc_core::{Attr, Builder, Diagnostic, Loc, Position, Program, Result, Type};
use weftc_llvm::{self as llvm, FunctionType};
use weftc_raise::emit::Emit;
use weftc_structured::scf;

use super::{
    model,
    survey::{Kind, Scope, Survey},
};

/// The trips of a loop whose bounds are not constants.
const ASSUMED_TRIPS: f64 = 128.0;
/// Keeps the counts of the deepest nests finite.
const MOST_RUNS: f64 = 1e24;

/// A program that calls `void COUNTER(uint32_t block, uint32_t cycles)` as each block begins.
#[non_exhaustive]
pub struct Instrumented {
    pub program: Program,
    /// Blocks are numbered from 0 up to this.
    pub blocks: usize,
}

impl Instrumented {
    /// The function that the caller must link in. `cycles` is the block's time in the host model.
    pub const COUNTER: &str = "__weft_count";

    /// `program` must be the one that Ownership will be given.
    pub fn new(program: Program) -> Result<Self> {
        let survey = Survey::of(program, Default::default())?;
        let cycles = model::host_cycles(&survey);
        let Survey { mut program, blocks, .. } = survey;
        let (end, word) = (Position::End(program.body()), Type::int(32));
        let ir = &mut program.ir;
        let counter = llvm::Func::build()
            .attr("sym_name", Attr::string(Self::COUNTER))
            .attr("function_type", Attr::ty(FunctionType::get(None, &[word; 2], false)));
        Builder::new(ir, end, Loc::Unknown).insert(counter);
        for ((number, own), cycles) in (0u32..).zip(&blocks).zip(cycles) {
            let first = own.block.ops(ir).find(|op| !op.is::<llvm::Landingpad>(ir));
            let pad = own.block.ops(ir).find(|op| op.is::<llvm::Landingpad>(ir));
            let Some(next) = pad.map_or(first, |pad| pad.next(ir)) else { continue };
            let b = &mut Builder::before(ir, next);
            let arguments = [b.int(number, word), b.int(cycles.max(1), word)];
            b.insert(llvm::Call::direct(Self::COUNTER.into(), &arguments));
        }
        Ok(Self { program, blocks: blocks.len() })
    }
}

/// How often each block of an [`Instrumented`] program ran. Ownership looks for one in its `Context`.
pub struct Profile(pub Vec<u64>);

/// How often each block runs.
pub(super) fn runs(survey: &Survey, profile: Option<&Profile>) -> Result<Vec<f64>> {
    match profile {
        None => Ok(estimate(survey)),
        Some(Profile(counts)) if counts.len() == survey.blocks.len() => {
            Ok(counts.iter().map(|&count| count as f64).collect())
        }
        Some(_) => Err(Diagnostic::error(Loc::Unknown, "the profile is of another program")),
    }
}

fn estimate(survey: &Survey) -> Vec<f64> {
    let has_main = survey.scopes.iter().any(|scope| &*scope.symbol == "main");
    let is_root = |scope: &Scope| match has_main {
        true => &*scope.symbol == "main" || survey.escaped.contains(&scope.symbol),
        false => !survey.is_private(scope),
    };
    let mut entries: Vec<f64> = (survey.scopes.iter())
        .map(|scope| f64::from(scope.kind == Kind::Function && is_root(scope)))
        .collect();
    let mut runs = vec![0.0; survey.blocks.len()];
    for &id in survey.order.iter().rev() {
        let scope = &survey.scopes[id];
        let loops = scope.parts.iter().filter(|part| survey.scopes[part.scope].has_loop);
        let looping: Vec<_> = loops.map(|part| part.block).collect();
        let arms = scope.op.regions(survey.ir()).len() as f64;
        for &block in &scope.blocks {
            let per_entry = match scope.kind {
                Kind::Function => 1.0,
                Kind::Loop => trips(survey, scope),
                // The one arm that has loops is most likely just guarded against empty input.
                Kind::Selection if looping.iter().all(|&it| it == block) && !looping.is_empty() => {
                    1.0
                }
                Kind::Selection => 1.0 / arms,
            };
            runs[block] = (entries[id] * per_entry).min(MOST_RUNS);
        }
        scope.parts.iter().for_each(|part| entries[part.scope] += runs[part.block]);
    }
    runs
}

fn trips(survey: &Survey, scope: &Scope) -> f64 {
    let ir = survey.ir();
    let constant = || {
        let counted = scope.op.cast::<scf::For>(ir)?;
        let [lower, upper, step] = [0, 1, 2].map(|index| {
            let bound = counted.operand(ir, index);
            let bits = bound.ty(ir).scalar()?.truncate(bound.constant_int(ir)? as u64);
            if counted.is_unsigned(ir) { Some(bits.into()) } else { bound.constant_int(ir) }
        });
        Some(((upper? - lower?).max(0) as f64 / step?.max(1) as f64).ceil())
    };
    constant().unwrap_or(ASSUMED_TRIPS)
}
