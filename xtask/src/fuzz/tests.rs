//! The fuzzer must find a fault that is planted, and shrink it.

use std::{
    env, os::unix::fs::PermissionsExt, os::unix::process::ExitStatusExt, process::ExitStatus,
};

use super::{print::Source, trial::Finding, *};

/// The lines of the first program's kernel, without its signature.
fn kernel_of(text: &str) -> Vec<&str> {
    let is_signature = |line: &&str| line.contains(" kernel") && line.ends_with('{');
    text.lines().skip_while(|it| !is_signature(it)).skip(1).take_while(|it| *it != "}").collect()
}

fn first_seed_with(is_wanted: impl Fn(&str) -> bool) -> u64 {
    let is_good = |&seed: &u64| {
        let text = Source::of(&[generate::program(seed)]).text;
        let kernel = kernel_of(&text);
        kernel.len() > 20 && is_wanted(&kernel.join("\n"))
    };
    (0..1000).find(is_good).expect("the generator makes such programs")
}

#[test]
fn shrinking_keeps_only_what_the_fault_needs() -> Result<()> {
    let has_fault = |kernel: &str| kernel.contains("continue;") && kernel.contains(" ^ ");
    let seed = first_seed_with(has_fault);
    let programs = vec![generate::program(seed), generate::program(seed + 1)];
    let Batch { programs, setup } =
        shrink::shrink(Batch { programs, setup: Setup::random(seed, false) }, |it| {
            Ok(has_fault(&kernel_of(&Source::of(&it.programs).text).join("\n")))
        })?;
    let text = Source::of(&programs).text;
    let kernel = kernel_of(&text);
    assert!(has_fault(&kernel.join("\n")) && kernel.len() <= 6, "{kernel:#?}");
    assert_eq!((programs.len(), programs[0].launches.len(), setup.simpler()), (1, 1, vec![]));
    Ok(())
}

/// The compiler under test is clang, behind a script that turns each `^` of a kernel into `|`.
#[test]
fn a_miscompilation_is_found_and_shrunk() -> Result<()> {
    const FAULTY: &str = r#"#!/bin/bash
        [ "$1" = fabric ] && exit
        [[ "$*" = *shape=fused* ]] && shape=-mfma || shape=-ffp-contract=off
        sed '/ kernel[0-9]*(.*{$/,/^}/s/ ^ / | /g' "$2" | clang-22 -w $shape -xc - -lm -o faulty
        ./faulty | tee printed
        kernels=$(cut -d' ' -f1 printed | uniq -c | xargs printf '{"launches":%s,"name":"%s","cycles":1},')
        echo "{\"kernels\":[${kernels%,}]}" > stats.json"#;
    if !crate::test::is_on_path(CLANG) {
        eprintln!("skipped: needs {CLANG}");
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let tools = Tools { weftc: folder.path().join("weftc"), patience: 300 };
    fs::write(&tools.weftc, FAULTY)?;
    fs::set_permissions(&tools.weftc, fs::Permissions::from_mode(0o755))?;

    let seed = first_seed_with(|kernel| kernel.matches(" ^ ").count() > 1);
    let programs = [first_seed_with(|kernel| !kernel.contains('^')), seed].map(generate::program);
    let mut findings =
        tools.judge(&Batch { programs: programs.into(), setup: Setup::random(0, false) })?;
    assert!(matches!(findings[..], [Finding { verdict: Verdict::Mapped(_), .. }, _]));
    let Some(Finding { batch, verdict: Verdict::Failed(failure) }) = findings.pop() else {
        panic!("the fault is not found");
    };
    assert_eq!(batch.programs[0].seed, seed);

    // Each of some hundred steps runs clang twice.
    let shrinks = env::var_os("WEFT_TEST_FULL").is_some();
    let text = fs::read_to_string(record(&tools, batch, failure, shrinks, folder.path())?)?;
    let kernel = kernel_of(&text);
    assert!(text.contains("// RUN: weftc run %s") && kernel.concat().contains(" ^ "), "{text}");
    assert!(!shrinks || kernel.len() <= 6, "{kernel:#?}");
    Ok(())
}

#[test]
fn only_a_shortage_is_a_refusal() {
    let stopped = ExitStatus::from_raw(125 << 8);
    let short = "a.c:3:1: error: the kernel needs 9 memory ports, `small` has 8\n";
    let verdict = Verdict::of_error(stopped, short);
    assert!(matches!(verdict, Verdict::Refused(cause) if cause == "too few memory ports"));
    assert!(Verdict::of_error(ExitStatus::from_raw(libc::SIGSEGV), short).is_failure());
    for other in [
        &short.replace("error", "internal error"),
        "a.c:3:1: error: the Fabric is deadlocked\n",
        "a.c:3:1: error: `default` has no unit for `arith.addi` on i65\n",
        "\nthread 'main' panicked at a.rs:1:1\n",
    ] {
        assert!(Verdict::of_error(stopped, other).is_failure(), "{other}");
    }
}
