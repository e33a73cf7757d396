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

/// The programs whose kernels are long, and have the wanted text.
fn long_programs(is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = ast::Program> {
    (0..1000).map(generate::program).filter(move |program| {
        let text = Source::of(std::slice::from_ref(program)).text;
        let kernel = kernel_of(&text);
        kernel.len() > 20 && is_wanted(&kernel.join("\n"))
    })
}

#[test]
fn shrinking_keeps_only_what_the_fault_needs() -> Result<()> {
    let has_fault = |kernel: &str| kernel.contains("continue;") && kernel.contains(" ^ ");
    let programs = long_programs(has_fault).take(2).collect();
    let Batch { programs, setup } =
        shrink::shrink(Batch { programs, setup: Setup::random(1, false) }, |it| {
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

    // Not every `^` reaches the output, so some programs may pass with one.
    let with_xor = long_programs(|kernel| kernel.contains(" ^ ")).take(4);
    let programs: Vec<_> =
        long_programs(|kernel| !kernel.contains('^')).take(1).chain(with_xor).collect();
    let sound = programs[0].seed;
    let findings = tools.judge(&Batch { programs, setup: Setup::random(0, false) })?;
    let of_sound = findings.iter().find(|it| it.batch.programs[0].seed == sound);
    assert!(matches!(of_sound, Some(Finding { verdict: Verdict::Mapped(_), .. })));
    let Some(Finding { batch, verdict: Verdict::Failed(failure) }) =
        findings.into_iter().find(|it| it.verdict.is_failure())
    else {
        panic!("the fault is not found");
    };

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
