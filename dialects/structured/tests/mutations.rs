//! Damaged text is refused with an error, or else it is printed in a form that reads back.

use std::{fs, path::Path};

use weftc_core::{OpDef, ParseOptions, PrintOptions, Result, parse, print, verify};
use {weftc_math as _, weftc_structured as _};

const SEEDS: [&str; 7] =
    ["arith", "builtin", "func-and-cf", "locations", "memref", "scf", "spatial-region"];

fn reprint(text: &[u8], generic: bool) -> Result<String> {
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    let program = parse("mutant".into(), text, &options)?;
    verify(&program.ir, *program.module)?;
    Ok(print(&program.ir, *program.module, &PrintOptions { generic, debug_info: false }))
}

/// Deletes a few tokens, or puts a few from elsewhere in the text before them or in their place.
fn mutate(text: &str, random: &mut fastrand::Rng) -> String {
    let mut tokens: Vec<_> =
        text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '%').collect();
    let mut span = |lengths| {
        let start = random.usize(..tokens.len());
        start..tokens.len().min(start + random.usize(lengths))
    };
    let (removed, inserted) = (span(0..3), span(0..3));
    let inserted = tokens[inserted].to_vec();
    tokens.splice(removed, inserted);
    tokens.concat()
}

#[test]
fn no_mutant_panics_or_prints_wrongly() {
    let rounds = if std::env::var_os("WEFT_TEST_FULL").is_some() { 2000 } else { 40 };
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for seed in SEEDS {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../testdata/mlir/{seed}.mlir"));
        let custom = fs::read_to_string(path).unwrap();
        let generic = reprint(custom.as_bytes(), true).unwrap();
        for text in [&custom, &generic].repeat(rounds) {
            let mutant = mutate(text, &mut random);
            let Ok(printed) = reprint(mutant.as_bytes(), false) else { continue };
            let again = reprint(printed.as_bytes(), false)
                .unwrap_or_else(|error| panic!("{error}\n{printed}"));
            assert_eq!(printed, again);
            accepted += 1;
        }
    }
    assert!(accepted > rounds, "only {accepted} mutants were valid");
}

#[test]
fn every_format_compiles() {
    for def in OpDef::all() {
        assert_eq!(def.check_format(), Ok(()), "{}", def.name);
    }
}
