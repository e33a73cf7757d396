//! `--llzk-monomorphize-templates`.

use regex_lite::{Captures, Regex};

use crate::{PublicFile, check_each, file_check, pipe, weftc};

const PASS: &str = "--llzk-monomorphize-templates";

const UNRESOLVED: &str = "a map operand is not a known integer";
const UNSTRUCTURED: &str = "is unstructured control flow";
const BOUND: &str = "needs known signed bounds";
const NESTED: &str = "an affine map cannot be nested";
const EXTERNAL: &str = "cannot take or give the specialized struct";

/// Weft's words for each error and note that a file expects, in order. The last goes for the rest.
const CAUSES: &[(&str, &[&str])] = &[
    ("aggregate_alias_fail", &[UNRESOLVED]),
    ("always_true_while_fail", &["is always true"]),
    (
        "discovery_fail",
        &[
            UNSTRUCTURED,
            "needs a known condition",
            UNRESOLVED,
            BOUND,
            UNRESOLVED,
            "needs an enclosing array",
            "one input per array dimension",
            NESTED,
            "has no known source",
        ],
    ),
    ("expressions_fail", &["`@E` has no known value"]),
    (
        "functions_fail",
        &[
            "`@E` has no known value",
            UNSTRUCTURED,
            EXTERNAL,
            EXTERNAL,
            EXTERNAL,
            BOUND,
            "in `@loop`",
            "cannot infer the parameter `@T`",
        ],
    ),
    ("pod_allocation_shapes_fail", &[UNRESOLVED]),
];

/// These have the kind of loop that `discovery_fail` wants refused. The second counts in felts of
/// no field, whose arithmetic does not fold.
const NEED_EXPLORING: [&str; 2] = ["monomorphize/runtime_while_pass.llzk", "circom/lessthan.llzk"];

fn pass_for(file: &PublicFile) -> String {
    let explores = NEED_EXPLORING.contains(&&*file.name);
    format!("{PASS}{}", if explores { "=unknown-while=explore" } else { "" })
}

/// The circuits that the rules of the pass exclude, each with its cause.
const REFUSED: &[(&str, &str)] = &[
    ("circom/large_const_main.llzk", "cannot be read as !felt.type<\"bn128\">"),
    ("witgen/affine_struct_array.llzk", NESTED),
];

#[test]
fn each_test_of_the_pass_passes_its_run_lines() {
    check_each(&["monomorphize"], |file| {
        let input = in_our_words(file);
        let mut runs = file.text.lines().filter_map(|line| line.strip_prefix("// RUN:")).peekable();
        runs.peek().ok_or("it has no RUN line")?;
        runs.try_for_each(|line| {
            let mut stages = line.split('|').map(|stage| {
                stage.split_whitespace().skip(1).filter(|&word| word != "%s").collect::<Vec<_>>()
            });
            let flags = stages.next().unwrap_or_default().into_iter().map(|flag| match flag {
                PASS => pass_for(file),
                _ => flag.to_owned(),
            });
            let output = pipe(weftc("opt").args(flags), &input)?;
            stages.try_for_each(|flags| file_check(&file.text, &flags, &output))
        })
    });
}

/// The text with Weft's causes in its expectations. A file that `CAUSES` lacks is held to its lines.
fn in_our_words(file: &PublicFile) -> String {
    let listed = CAUSES.iter().find(|(stem, _)| file.name == format!("monomorphize/{stem}.llzk"));
    let causes = listed.map_or(&[""][..], |(_, causes)| causes);
    let mut causes = causes.iter().chain(causes.last().into_iter().cycle());
    let expectation = Regex::new(r"(expected-(?:error|note)[^{\n]*)\{\{.*\}\}").unwrap();
    let reword = |found: &Captures| format!("{}{{{{{}}}}}", &found[1], causes.next().unwrap());
    expectation.replace_all(&file.text, reword).into_owned()
}

#[test]
fn each_circuit_with_an_entry_is_monomorphized_once_and_for_all() {
    check_each(&["circom", "witgen"], |file| {
        let has_entry =
            |text: &&str| text.lines().any(|l| l.contains("llzk.main") && !l.starts_with("//"));
        let refusal = REFUSED.iter().find(|(name, _)| file.name == *name).map(|(_, cause)| cause);
        let run = |text: &str| pipe(weftc("opt").arg(pass_for(file)), text);
        file.modules().filter(has_entry).try_for_each(|module| match (run(module), refusal) {
            (Err(error), Some(cause)) if error.contains(cause) => Ok(()),
            (Err(error), _) => Err(error),
            (Ok(_), Some(cause)) => Err(format!("it should be refused with `{cause}`")),
            (Ok(once), None) if !once.contains("__spec_0>") => Err("the entry has no clone".into()),
            (Ok(once), None) if run(&once)? != once => Err("a second run changes it".into()),
            (Ok(_), None) => Ok(()),
        })
    });
}
