//! `weftc opt`: reads a program, runs a pipeline on it and prints what comes out.

mod args;
mod expectations;
mod listing;

use std::{path::Path, process::ExitCode};

use weftc_core::{Diagnostic, Loc, Name, ParseOptions, PrintOptions, Program, Result};
use weftc_dataflow::{Graph, Netlist};
use weftc_passes::{Candidate, Context, Decision, Dropped, Pipeline, Role, State};

pub(crate) use args::{Args, respell};

use self::{args::Language, listing::Timings};
use crate::{
    cli::{REFUSED, WRONG_USAGE},
    dot, fabric, frontend, includes,
    input::{Text, has_extension},
    output, render, terminal,
};

/// The line between two inputs, and between two results.
const SEPARATOR: &str = "// -----";

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.list_passes {
        return output::print(&listing::passes()).map(|()| ExitCode::SUCCESS);
    }
    let pipeline = match args.pipeline() {
        Ok(pipeline) => pipeline,
        Err(error) => {
            render::report(&error.into());
            return Ok(ExitCode::from(WRONG_USAGE));
        }
    };
    let Text { name, bytes: text } = read(&args.input)?;
    let context = context(args, &pipeline)?;
    let mut job =
        Job { args, pipeline, context, name, timings: Timings::default(), graphs: Vec::new() };

    let mut results = Vec::new();
    let (mut printer, mut has_failed) = (render::Printer::default(), false);
    for part in parts(text, args.split_input_file.as_deref()) {
        let mut errors =
            job.process(part).map(|result| results.push(result)).err().unwrap_or_default();
        if args.verify_diagnostics {
            errors = expectations::mismatches(name, part, &errors);
        }
        errors.iter().for_each(|error| printer.show(error));
        has_failed |= !errors.is_empty();
    }
    if args.mlir_timing {
        terminal::eprint(&job.timings.report());
    }
    if has_failed {
        return Ok(ExitCode::from(REFUSED));
    }
    if let Some(path) = &args.dot {
        anyhow::ensure!(
            !job.graphs.is_empty(),
            "there is no `dataflow.graph` to draw\n\
             help: end the pipeline with `to-dataflow`, or use `weftc compile --dot`"
        );
        output::write_file(path, dot::graphs(&job.graphs).as_bytes())?;
    }
    if !(output::takes_stdout(args.dot.as_deref()) && output::takes_stdout(Some(&args.output))) {
        output::write_file(&args.output, join(results, args.language()).as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn read(path: &Path) -> anyhow::Result<Text> {
    match path {
        _ if path == "-" => Text::stdin(),
        _ if has_extension(path, "bc") => frontend::disassemble(path),
        _ if frontend::is_source(path) => anyhow::bail!(
            "`opt` reads MLIR and LLVM IR, and `{}` is source code\n\
             help: have clang or flang translate it with `-O1 -g -S -emit-llvm`, or use `weftc compile`",
            path.display()
        ),
        _ => Text::read(path),
    }
}

/// Building a Fabric takes time, so only a pipeline with a generator gets one.
fn context(args: &Args, pipeline: &Pipeline) -> anyhow::Result<Context> {
    if pipeline.steps().iter().all(|step| matches!(step.def().role, Role::Pass(_))) {
        return Ok(Context::new());
    }
    Ok(Context::new()
        .with(fabric::load(&args.fabric)?)
        .with(weftc_ownership::ComplexArithmetic::of(pipeline))
        .with(weftc_special_math::Grant::of(pipeline)))
}

/// A stretch of the input that is a program by itself.
#[derive(Clone, Copy)]
struct Part<'a> {
    text: &'a [u8],
    /// The number of lines before it.
    line_offset: u32,
}

/// Cuts the input at each marker line.
fn parts<'a>(text: &'a [u8], marker: Option<&str>) -> Vec<Part<'a>> {
    let mut parts = vec![Part { text, line_offset: 0 }];
    let Some(marker) = marker else { return parts };
    let mut rest = text;
    for (line_offset, line) in (1..).zip(text.split_inclusive(|&byte| byte == b'\n')) {
        rest = &rest[line.len()..];
        if line.trim_ascii() == marker.as_bytes() {
            let open = &mut parts.last_mut().expect("there is a first part").text;
            *open = &open[..open.len() - rest.len() - line.len()];
            parts.push(Part { text: rest, line_offset });
        }
    }
    parts
}

fn join(results: Vec<String>, language: Language) -> String {
    let separator = comment(language, SEPARATOR.trim_start_matches("// "));
    results.into_iter().reduce(|all, next| all + &separator + &next).unwrap_or_default()
}

fn comment(language: Language, text: &str) -> String {
    format!("{} {text}\n", if language == Language::Llvm { ";" } else { "//" })
}

fn spell<'a>(decisions: impl IntoIterator<Item = &'a Decision>) -> String {
    let spelt: Vec<_> = decisions.into_iter().map(Decision::to_string).collect();
    format!("[{}]", spelt.join(", "))
}

struct Job<'a> {
    args: &'a Args,
    pipeline: Pipeline,
    context: Context,
    name: Name,
    timings: Timings,
    /// Those of the results so far, if `--dot` asks for them.
    graphs: Vec<Netlist>,
}

impl Job<'_> {
    /// The printed result for one part of the input, or everything that stands against it.
    fn process(&mut self, part: Part) -> Result<String, Vec<Diagnostic>> {
        let mut state = self.transform(part).map_err(|error| vec![error])?;
        if let State::Candidates(outcome) = &state {
            if outcome.candidates.is_empty() && !outcome.dropped.is_empty() {
                return Err(outcome.dropped.iter().flat_map(explain).collect());
            }
            outcome.dropped.iter().for_each(mention);
        }
        let args = self.args;
        if args.dot.is_some() {
            self.graphs.extend(graphs(&state).map_err(|error| vec![error])?);
        }
        let printed = self.timings.measure("Output", || print(&mut state, args, args.language()));
        if args.split_input_file.is_none() {
            // The process is about to end, and freeing a large program op by op is slow.
            std::mem::forget(state);
        }
        printed.map_err(|error| vec![error])
    }

    fn transform(&mut self, part: Part) -> Result<State> {
        let (args, name) = (self.args, self.name);
        let mut state = State::from(self.timings.measure("Parser", || parse(name, part, args))?);
        for step in self.pipeline.steps() {
            let dump = |when: &str, state: &mut State| {
                let text = print(state, args, Language::Mlir)?;
                terminal::eprint(&format!("// -----// IR Dump {when} {step} //----- //\n{text}\n"));
                Ok::<_, Diagnostic>(())
            };
            if args.mlir_print_ir_before_all {
                dump("Before", &mut state)?;
            }
            let (had_any, drops) = census(&state);
            state = self.timings.measure(step.def().name, || step.run(state, &self.context))?;
            if had_any && census(&state) == (false, drops) {
                let error =
                    Diagnostic::error(Loc::Unknown, format!("`{step}` leaves no candidate"));
                return Err(error.with_help(
                    "it found nothing to decide; without `drop-parent`, its input goes on",
                ));
            }
            if args.mlir_print_ir_after_all {
                dump("After", &mut state)?;
            }
        }
        Ok(if args.print_identity { State::Candidates(state.into_outcome()) } else { state })
    }
}

/// Whether there is a program or a candidate, and how many have been dropped.
fn census(state: &State) -> (bool, usize) {
    match state {
        State::Program(_) => (true, 0),
        State::Candidates(outcome) => (!outcome.candidates.is_empty(), outcome.dropped.len()),
    }
}

fn graphs(state: &State) -> Result<Vec<Netlist>> {
    let of = |Program { ir, module }: &Program| -> Vec<_> {
        let graphs = module.descendants(ir).into_iter().filter_map(|op| op.cast::<Graph>(ir));
        graphs.map(|graph| Netlist::of(ir, graph)).collect()
    };
    match state {
        State::Program(program) => of(program).into_iter().collect(),
        State::Candidates(outcome) => {
            outcome.candidates.iter().flat_map(|it| of(&it.thaw())).collect()
        }
    }
}

fn parse(name: Name, Part { text, line_offset }: Part, args: &Args) -> Result<Program> {
    let mut program = if ["ll", "bc"].iter().any(|it| has_extension(&args.input, it)) {
        weftc_ll::read(name, &[&b"\n".repeat(line_offset as usize), text].concat())?
    } else {
        let options =
            ParseOptions { allow_unregistered: args.allow_unregistered_dialect, line_offset };
        weftc_core::parse(name, text, &options)?
    };
    weftc_core::verify(&program.ir, *program.module)?;
    if args.llzk_inline_includes {
        includes::inline(&mut program, &args.input, &args.include_folders)?;
    }
    Ok(program)
}

/// For LLVM IR, it first lowers what is in other dialects.
fn print(state: &mut State, args: &Args, language: Language) -> Result<String> {
    let options =
        PrintOptions { generic: args.mlir_print_op_generic, debug_info: args.mlir_print_debuginfo };
    let text_of = |program: &mut Program| match language {
        Language::Mlir => Ok(weftc_core::print(&program.ir, *program.module, &options)),
        Language::Llvm => {
            weftc_to_llvm::lower(program)?;
            weftc_core::verify(&program.ir, *program.module)?;
            weftc_ll::write(program)
        }
    };
    let candidates = match state {
        State::Program(program) => return text_of(program),
        State::Candidates(outcome) => &outcome.candidates,
    };
    let headed = |candidate: &Candidate| {
        let text = text_of(&mut candidate.thaw())?;
        if candidates.len() == 1 && !args.print_identity {
            return Ok(text);
        }
        let heading =
            format!("candidate {} {}", candidate.identity(), spell(candidate.decisions()));
        Ok(comment(language, &heading) + &text)
    };
    Ok(join(candidates.iter().map(headed).collect::<Result<_>>()?, language))
}

fn verdict(dropped: &Dropped) -> String {
    format!("dropped the candidate {} ({})", spell(&dropped.decisions), dropped.reason)
}

/// The errors for a drop that has left no candidate.
fn explain(dropped: &Dropped) -> Vec<Diagnostic> {
    let noted = |cause: &Diagnostic| cause.clone().with_note(Loc::Unknown, verdict(dropped));
    match &dropped.diagnostics[..] {
        [] => vec![Diagnostic::error(Loc::Unknown, verdict(dropped))],
        causes => causes.iter().map(noted).collect(),
    }
}

/// One line for a drop that others have survived.
fn mention(dropped: &Dropped) {
    let cause = dropped.diagnostics.first();
    let place = cause.and_then(|cause| cause.loc().source()).map(|point| format!("{point}: "));
    let cause = cause.map(|cause| format!(": {}", cause.message())).unwrap_or_default();
    let note = format!("{}note: {}{cause}", place.unwrap_or_default(), verdict(dropped));
    terminal::eprint(&(terminal::one_line(&note) + "\n"));
}
