//! Identity, sharing, lineage and drops, with a generator that adds to a constant.

use std::fmt;

use weftc_core::{Attr, Diagnostic, Loc, Name, PrintOptions, Program, Result, Severity, Type};
use weftc_passes::{
    Candidate, Choice, Context, Decision, DropReason, Generator, Offspring, OptionDef, Outcome,
    Pipeline, StepDef,
};
use weftc_structured as _;

const PROGRAM: &str = "
func.func private @helper(%x: i32) -> i32 { return %x : i32 }
func.func @other(%c: i1, %x: i32) -> i32 {
  cf.br ^define
^use:
  return %y : i32
^define:
  %y = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %x : i32 }
  cf.cond_br %c, ^use, ^define
}
func.func @f() -> i32 {
  %c = arith.constant 10 : i32
  %r = call @helper(%c) : (i32) -> i32
  return %r : i32
}
func.func private @declared()";

fn parse(text: &str) -> Program {
    weftc_core::parse(Name::new("test.mlir"), text.as_bytes(), &Default::default()).unwrap()
}

fn candidate(text: &str) -> Candidate {
    Candidate::new(&parse(text)).unwrap()
}

fn text_of(program: &Program) -> String {
    let options = PrintOptions { debug_info: true, ..Default::default() };
    weftc_core::print(&program.ir, *program.module, &options)
}

fn run(pipeline: &str) -> Result<Outcome> {
    Pipeline::parse(pipeline)?.run(parse(PROGRAM), &Context::new())
}

fn lineages(outcome: &Outcome) -> Vec<String> {
    let spell = |c: &Candidate| format!("{:?}", c.decisions().collect::<Vec<_>>());
    outcome.candidates.iter().map(spell).collect()
}

#[derive(PartialEq, Debug)]
struct Amount(String);

impl Choice for Amount {}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Each amount is a number, or a way to go wrong.
struct Add(Vec<String>);

impl Generator for Add {
    fn generate(&self, parent: &Candidate, _: &Context, out: &mut Offspring) -> Result<()> {
        for amount in &self.0 {
            out.child(parent, Amount(amount.clone()), || {
                let mut draft = parent.edit(|item| item.contains::<weftc_arith::Constant>());
                let symbols = draft.program.symbols();
                assert!(symbols.keys().map(|name| name.as_str()).eq(["helper", "f"]));
                assert_eq!(&*draft.fresh_name("other"), "other_1");
                let ir = &mut draft.program.ir;
                let constant = symbols[1].descendants(ir)[0];
                let old = constant.attr(ir, "value").unwrap().as_int().unwrap();
                match amount.as_str() {
                    "illegal" => return Err(Diagnostic::error(Loc::Unknown, "it may not")),
                    "bug" => return Err(Diagnostic::internal(Loc::Unknown, "it broke")),
                    "invalid" => constant.set_attr(ir, "value", Attr::i64(0)),
                    "erase" => symbols[0].erase(ir),
                    "clash" => symbols[1].set_attr(ir, "sym_name", Attr::string("other")),
                    number => {
                        let sum = old + number.parse::<i128>().unwrap();
                        constant.set_attr(ir, "value", Attr::int(sum, Type::int(32)));
                    }
                }
                Ok(draft)
            })?;
        }
        Ok(())
    }
}

inventory::submit!(
    StepDef::generator("add", "Adds to a constant", |options| {
        Box::new(Add(options.texts("by").map(str::to_owned).collect()))
    })
    .options(const { &[OptionDef::text("by", "The amounts").repeated()] })
);
inventory::submit!(StepDef::gate("gate", "Admits nothing", |_| Box::new(Add(Vec::new()))));
inventory::submit!(StepDef::pass("keep", "Does nothing", |_| Box::new(|_: &mut Program| Ok(()))));

#[test]
fn thawing_gives_back_the_same_text() {
    let shared_values = "%a = arith.constant 1 : i32\n%b = arith.addi %a, %a : i32";
    for text in [PROGRAM, shared_values, "module @m attributes {demo.x = 1} {}"] {
        assert_eq!(text_of(&candidate(text).thaw()), text_of(&parse(text)));
    }
}

#[test]
fn identity_ignores_locations_and_private_names_only() {
    let original = candidate(PROGRAM).identity();
    let edited = |from, to| candidate(&PROGRAM.replace(from, to)).identity();
    for (from, to) in [("\n", "\n\n "), ("%x", "%z"), ("^use", "^u"), ("@helper", "@aide")] {
        assert_eq!(edited(from, to), original, "{from} to {to}");
    }
    let changes = [
        ("@other", "@another"),
        ("@declared", "@foreign"),
        ("10", "11"),
        ("i32", "i64"),
        ("return %r", "return %c"),
        ("^use, ^define", "^define, ^use"),
        ("private @helper", "@helper"),
    ];
    for (from, to) in changes {
        assert_ne!(edited(from, to), original, "{from} to {to}");
    }
}

#[test]
fn identity_tells_private_callees_apart() {
    let calling = |callee| {
        let functions =
            "func.func private @a() { return } func.func private @b() { cf.br ^l ^l: cf.br ^l }";
        candidate(&format!("{functions} func.func @f() {{ call {callee}() : () -> () return }}"))
    };
    assert_ne!(calling("@a").identity(), calling("@b").identity());
}

#[test]
fn identity_asks_only_whether_distinct_attributes_are_the_same() {
    let identity = |[first, second]: [u32; 2]| {
        let function = |name, id| {
            format!("func.func private @{name}() attributes {{demo.x = distinct[{id}]<>}}\n")
        };
        candidate(&(function("f", first) + &function("g", second))).identity()
    };
    assert_eq!(identity([0, 1]), identity([7, 3]));
    assert_ne!(identity([0, 1]), identity([0, 0]));
}

#[test]
fn a_partial_edit_equals_the_edited_text() {
    let outcome = run("add{by=5},keep").unwrap();
    let [child] = &outcome.candidates[..] else { panic!("expected one candidate") };
    assert_eq!(child.identity(), candidate(&PROGRAM.replace("10", "15")).identity());
    assert_eq!(child.lineage()[0].parent, candidate(PROGRAM).identity());
    assert_eq!(child.lineage()[0].decision.typed(), Some(&Amount("5".into())));
}

#[test]
fn siblings_share_what_did_not_change() {
    let outcome = run("add{by=1,2}").unwrap();
    let pairs = outcome.candidates[0].items().zip(outcome.candidates[1].items());
    assert_eq!(
        pairs.map(|(a, b)| std::ptr::eq(a, b)).collect::<Vec<_>>(),
        [true, true, false, true]
    );
    std::thread::spawn(move || outcome.candidates[0].thaw().symbols().len()).join().unwrap();
}

#[test]
fn equal_candidates_merge_and_an_idle_decision_makes_none() {
    let outcome = run("add{by=0,1,2},add{by=1,2}").unwrap();
    assert_eq!(lineages(&outcome), ["[add:1, add:1]", "[add:1, add:2]", "[add:2, add:2]"]);
    assert!(run("add{by=0},add{by=1}").unwrap().candidates.is_empty());
}

#[test]
fn replay_gives_the_same_identity() {
    let pipeline = Pipeline::parse("add{by=1,2},keep,add{by=10,illegal,20}").unwrap();
    let replay =
        |decisions: &[Decision]| pipeline.replay(parse(PROGRAM), &Context::new(), decisions);
    let found = pipeline.run(parse(PROGRAM), &Context::new()).unwrap().candidates;
    assert_eq!(found.len(), 4);
    for candidate in found {
        let record = |d: &Decision| Decision::recorded(d.generator(), d.entity(), d.choice());
        let recorded: Vec<_> = candidate.decisions().map(record).collect();
        assert_eq!(replay(&recorded).unwrap().identity(), candidate.identity());
    }
    assert!(replay(&[Decision::recorded("add", None, "3")]).is_err());
}

#[test]
fn a_failed_decision_is_a_drop_but_a_bug_is_not() {
    let outcome = run("add{by=illegal,1}").unwrap();
    assert_eq!(lineages(&outcome), ["[add:1]"]);
    let [dropped] = &outcome.dropped[..] else { panic!("expected one drop") };
    assert_eq!(
        (dropped.reason, dropped.diagnostics[0].message()),
        (DropReason::Illegal, "it may not")
    );
    for bug in ["bug", "invalid", "erase", "clash"] {
        let error = run(&format!("add{{by=1,{bug}}}")).err().expect(bug);
        assert_eq!(error.severity(), Severity::Internal, "{bug}");
    }
}

#[test]
fn pipeline_strings_survive_printing() {
    let text = r#" builtin.module( add{by='f<int, 2>' by="a\"b\\",by=x,y} , any(keep), gate{} ) "#;
    let pipeline = Pipeline::parse(text).unwrap();
    let values: Vec<_> = pipeline.steps()[0].options().texts("by").collect();
    assert_eq!(values, ["f<int, 2>", "a\"b\\", "x", "y"]);
    let printed = r#"add{by="f<int, 2>" by="a\"b\\" by=x by=y},keep,gate"#;
    assert_eq!(pipeline.to_string(), printed);
    assert_eq!(Pipeline::parse(printed).unwrap().to_string(), printed);
    for bad in
        ["keep,", ",keep", "keep keep", "add{by='x}", "add{by=1", "any(keep", "keep)", "add{by}"]
    {
        assert!(Pipeline::parse(bad).is_err(), "{bad}");
    }
}

#[test]
fn only_a_pipeline_that_ends_with_the_gate_may_be_compiled() {
    let is_accepted = |text| Pipeline::parse(text).unwrap().require_gate().is_ok();
    assert_eq!(["keep,gate", "gate,keep", "add", ""].map(is_accepted), [true, false, false, false]);
}
