//! LLZK's public test files, from `WEFT_LLZK_TESTS` or `../shared/llzk-tests`, if they are there.

use std::{env, fs, path::PathBuf};

use weftc_core::{ParseOptions, PrintOptions, parse, print, verify};
use {weftc_arith as _, weftc_llzk as _, weftc_structured as _};

fn reprint(name: &str, text: &str) -> String {
    let program = parse(name.into(), text.as_bytes(), &ParseOptions::default()).unwrap();
    verify(&program.ir, *program.module).unwrap();
    print(&program.ir, *program.module, &PrintOptions::default())
}

#[test]
fn each_reads_prints_and_reads_to_the_same_text() {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/llzk-tests");
    let root = env::var_os("WEFT_LLZK_TESTS").map_or(beside.into(), PathBuf::from);
    if !root.is_dir() {
        return eprintln!("skipped: there is no {}", root.display());
    }
    for folder in ["circom", "monomorphize", "witgen"] {
        for entry in fs::read_dir(root.join(folder)).unwrap() {
            let path = entry.unwrap().path();
            let (name, text) = (path.to_string_lossy(), fs::read_to_string(&path).unwrap());
            let sections = text.replace("\n//--- ", "\0//--- ");
            let is_json =
                |section: &&str| section.lines().next().is_some_and(|line| line.ends_with(".json"));
            let modules = sections.split('\0').filter(|section| !is_json(section));
            for part in modules.flat_map(|module| module.split("\n// -----")) {
                let once = reprint(&name, part);
                assert_eq!(reprint(&name, &once), once, "{name}");
            }
        }
    }
}
