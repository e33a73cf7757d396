//! Runs the extended driver as `docs/extending.md` does. No outside tool is needed.

use std::process::Command;

use tempfile::TempDir;

const KERNELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/distance.mlir");
const VIDEO: &str = "fabric new --name video --unit video.absdiff,count=4 -o video.mlir";

fn driver(folder: &TempDir, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_weftc-absdiff"));
    command.args(words.split(' ')).current_dir(folder);
    command
}

/// Runs a function of `distance.mlir` with `--check`. Gives its summary, or its refusal.
fn run(function: &str, flags: &[&str]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    assert!(driver(&folder, VIDEO).status().unwrap().success());

    let mut run = driver(&folder, "run --check --arg 100 --arg 30 --entry");
    let output = run.args([function, KERNELS]).args(flags).output().unwrap();
    let summary = String::from_utf8(output.stderr).unwrap();
    if !output.status.success() {
        return Err(summary);
    }
    let expected: i32 = (0..100).map(|i: i32| (i - 30).abs()).sum();
    assert_eq!(String::from_utf8(output.stdout).unwrap().trim(), expected.to_string());
    assert!(summary.contains("and fabric agree bit for bit"), "{summary}");
    Ok(summary)
}

#[test]
fn the_op_runs_on_its_unit() {
    run("distance", &["--fabric", "video.mlir"]).unwrap();
}

#[test]
fn default_refuses_the_op_at_its_line() {
    let refusal = run("distance", &[]).unwrap_err();
    assert!(refusal.contains("`default` has no unit for `video.absdiff` on i32"), "{refusal}");
    assert!(refusal.contains("distance.mlir:6:"), "{refusal}");
}

#[test]
fn default_runs_the_expanded_op() {
    run("distance", &["-p", "expand-absdiff,raise,ownership{kernel=distance},special-math"])
        .unwrap();
}

#[test]
fn the_op_is_formed_only_for_a_fabric_that_has_it() {
    let pipeline = "raise,ownership{kernel=plain},form-absdiff,special-math";
    for (fabric, choice) in [
        ("video.mlir", "took form-absdiff:formed; dropped the unchanged candidate (ranked out)"),
        ("default", "took the unchanged candidate; dropped form-absdiff:formed (does not fit)"),
    ] {
        let summary = run("plain", &["-p", pipeline, "--fabric", fabric]).unwrap();
        assert!(summary.contains(choice), "{summary}");
    }
}

#[test]
fn the_core_is_part_of_the_design() {
    let folder = tempfile::tempdir().unwrap();
    assert!(driver(&folder, VIDEO).status().unwrap().success());
    assert!(driver(&folder, "fabric rtl video.mlir -o rtl").status().unwrap().success());
    let list = std::fs::read_to_string(folder.path().join("rtl/files.f")).unwrap();
    assert!(list.lines().any(|file| file == "absdiff.sv"), "{list}");
}
