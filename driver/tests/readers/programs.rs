//! MLIR, LLVM IR, pipeline strings, and the inputs of circuits.

use weftc_core::{
    Name, OpDef, ParseOptions, PrintOptions, Program, Result, Set, Traits, print, verify,
};
use weftc_fabric_model::Fabric;
use weftc_interpret::{Arena, Interpreter, Shape};
use weftc_passes::{Context, Pipeline, State, StepDef, quote};
use weftc_witness::{Circuit, Options};

use crate::{
    campaign::{self, unless_refused},
    seeds,
};

const FORMS: [PrintOptions; 2] = [
    PrintOptions { generic: false, debug_info: false },
    PrintOptions { generic: true, debug_info: true },
];

pub(crate) fn read_mlir(text: &[u8]) -> Result<Program> {
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    verified(weftc_core::parse("mutant".into(), text, &options)?)
}

fn read_ll(text: &[u8]) -> Result<Program> {
    verified(weftc_ll::read("mutant".into(), text)?)
}

fn verified(program: Program) -> Result<Program> {
    verify(&program.ir, *program.module).map(|()| program)
}

fn text_of(program: &Program, form: &PrintOptions) -> String {
    print(&program.ir, *program.module, form)
}

/// Each top-level op that can stand alone, as Weft prints it, in each form by turns.
fn pieces(program: &Program) -> Vec<Vec<u8>> {
    let ops = program.body().ops(&program.ir).zip(FORMS.iter().cycle());
    ops.map(|(op, form)| print(&program.ir, op, form).into_bytes()).collect()
}

#[test]
fn mlir() {
    let mut seeds = [seeds::programs("mlir"), seeds::programs("llzk")].concat();
    let programs = seeds.iter().filter_map(|seed| read_mlir(seed).ok());
    let programs = programs.chain(seeds::programs("ll").into_iter().flat_map(|it| read_ll(&it)));
    let mut unseen: Set<_> = OpDef::all().map(OpDef::dialect).collect();
    let mut printed = Vec::new();
    for program in programs {
        for op in program.module.descendants(&program.ir) {
            unseen.swap_remove(op.def(&program.ir).dialect());
        }
        printed.extend(pieces(&program));
    }
    assert!(unseen.is_empty(), "no valid seed has an op of {unseen:?}");
    seeds.extend(printed);
    campaign::run("mlir", 700, &seeds, |text| exercise(|| read_mlir(text)));
}

#[test]
fn llvm_ir() {
    let mut seeds = seeds::programs("ll");
    let written = |text: Vec<u8>| to_llvm(read_mlir(&text).ok()?).ok();
    let sources = seeds::programs("mlir").into_iter().filter(|text| text.len() < 3000);
    seeds.extend(sources.filter_map(written).map(String::into_bytes));
    campaign::run("ll", 300, &seeds, |text| {
        // This does not hold for MLIR, whose attributes may pass any text through to LLVM.
        if let Ok(written) = read_ll(text).and_then(to_llvm) {
            read_ll(written.as_bytes()).unwrap_or_else(|it| panic!("unreadable: {}", it.message()));
        }
        exercise(|| read_ll(text))
    });
}

fn to_llvm(mut program: Program) -> Result<String> {
    weftc_to_llvm::lower(&mut program)?;
    weftc_ll::write(&verified(program)?)
}

/// Takes a program, if it is accepted, through all that a command may do with it.
fn exercise(read: impl Fn() -> Result<Program>) -> bool {
    let Some(program) = unless_refused(read()) else { return false };
    let expected = text_of(&program, &FORMS[0]);
    for form in &FORMS {
        let again = read_mlir(text_of(&program, form).as_bytes());
        let again = again.unwrap_or_else(|error| panic!("unreadable: {}", error.message()));
        let again = text_of(&again, &FORMS[0]);
        let changed = again.lines().zip(expected.lines()).find(|(new, old)| new != old);
        assert!(again == expected, "it reads back changed: {changed:#?}");
    }
    let copy = || read().expect("it was accepted before");
    unless_refused(to_llvm(copy()).and_then(|written| read_ll(written.as_bytes())));
    transform(copy(), "canonicalize,cse,inline");
    if expected.contains("llzk.") {
        transform(
            copy(),
            "llzk-monomorphize-templates{max-evaluation-steps=10000},llzk-lower-compute",
        );
        return true;
    }
    let mut program = program;
    if unless_refused(weftc_complex_lowering::from_fir(&mut program)).is_none() {
        return true;
    }
    let mut symbols = program.symbols().into_iter();
    if let Some((name, _)) = symbols.rfind(|(_, op)| op.def(&program.ir).has(Traits::CALLABLE)) {
        unless_refused(interpret(&program, name));
        let kernel = quote(&name);
        transform(
            program,
            &format!(
                "raise,ownership{{kernel={kernel}}},execution-shape{{shape=split}},special-math,to-dataflow"
            ),
        );
    }
    true
}

fn transform(program: Program, steps: &str) {
    let context = Context::new().with(Fabric::built_in("small").unwrap().clone());
    let run = |pipeline: Pipeline| {
        pipeline
            .steps()
            .iter()
            .try_fold(State::from(program), |state, step| step.run(state, &context))
    };
    unless_refused(Pipeline::parse(steps).and_then(run));
}

fn interpret(program: &Program, entry: Name) -> Result<Vec<u64>> {
    let ir = &program.ir;
    let body = program.symbols()[&entry].region(ir, 0).entry(ir);
    let parameters = body.into_iter().flat_map(|block| block.arguments(ir));
    let words = parameters.flat_map(|it| weftc_interpret::scalars_of(it.ty(ir))).flatten().count();
    let interpreter = Interpreter::new(program, entry, Some(Shape::Split))?.with_fuel(1000);
    interpreter.call(&vec![1; words], &mut Arena::new())
}

#[test]
fn pipeline_strings() {
    let with_options = |def: &StepDef| {
        let options = def.options.iter().map(|option| {
            let kind = option.kind.to_string().replace("<integer>", "2").replace("<text>", "dot");
            format!("{}={}", option.name, kind.split('|').next().unwrap())
        });
        format!("ownership{{kernel=dot}},{}{{{}}}", def.name, options.collect::<Vec<_>>().join(" "))
    };
    let mut seeds: Vec<_> = StepDef::all().into_iter().map(with_options).collect();
    seeds.retain(|seed| !seed.contains("search"));
    seeds.push("builtin.module(func.func(cse,canonicalize),any(inline))".into());
    seeds.push(
        r#"ownership{kernel="d\ot",'a b'},schedule{only=unroll,tile factor=2,3 drop-parent}"#
            .into(),
    );
    let seeds: Vec<_> = seeds.into_iter().map(String::into_bytes).collect();
    let program = seeds::file("examples/dot.mlir");
    campaign::run("pipeline", 250, &seeds, |text| {
        let text = String::from_utf8_lossy(text);
        let Some(pipeline) = unless_refused(Pipeline::parse(&text)) else { return false };
        let spelt = pipeline.to_string();
        assert_eq!(Pipeline::parse(&spelt).unwrap().to_string(), spelt);
        if pipeline.steps().len() <= 3 {
            transform(read_mlir(&program).unwrap(), &spelt);
        }
        true
    });
}

#[test]
fn circuit_inputs() {
    let program = seeds::file("testdata/formats/Inputs/nested.llzk");
    let seeds = [
        br#"{"x": "3", "flag": true, "grid": [[1, 2], [3, "4"]], "pod": {"n": 5, "row": [6, 7]}}"#
            .to_vec(),
        b"[3, false, [[1, 2], [3, 4]],\n {\"row\": [\"\\u0036\", 7], \"n\": -5}]".to_vec(),
    ];
    campaign::run("inputs", 150, &seeds, |json| {
        let program = read_mlir(&program).unwrap();
        let mut circuit = Circuit::new(&program, Options::default()).unwrap();
        let inputs = unless_refused(circuit.read_inputs("mutant".into(), json));
        inputs.map(|inputs| circuit.compute(&inputs).unwrap()).is_some()
    });
}

#[test]
fn circuits() {
    let mut seeds = [seeds::programs("mlir"), seeds::programs("llzk")].concat();
    seeds.retain(|seed| String::from_utf8_lossy(seed).contains("llzk.main"));
    campaign::run("circuit", 150, &seeds, |text| {
        let Some(program) = unless_refused(read_mlir(text)) else { return false };
        let mut options = Options::default();
        options.max_steps = 10_000;
        let Some(mut circuit) = unless_refused(Circuit::new(&program, options)) else {
            return false;
        };
        let mut inputs = ["[]", "[2]", "[2, 3]", "[2, 3, 1]"].into_iter();
        let inputs = inputs
            .find_map(|json| unless_refused(circuit.read_inputs("inputs".into(), json.as_bytes())));
        inputs.and_then(|inputs| unless_refused(circuit.check(&inputs)));
        true
    });
}
