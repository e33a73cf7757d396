//! What only a whole command reads: manifests, `.npy` files and the numbers of `--arg`.

use std::{
    ffi::OsStr,
    fs,
    os::unix::ffi::OsStrExt,
    path::Path,
    process::{Command, Output},
};

use crate::{campaign, seeds};

/// Whether `weftc`, in `folder`, succeeds. Anything but success or a refusal is a panic here.
fn succeeds(folder: &Path, words: &str, last: impl AsRef<OsStr>) -> bool {
    let mut command = Command::new(env!("CARGO_BIN_EXE_weftc"));
    let Output { status, stderr, .. } =
        command.current_dir(folder).args(words.split(' ')).arg(last).output().unwrap();
    let said = String::from_utf8_lossy(&stderr);
    let is_refusal = matches!(status.code(), Some(1 | 125)) && said.contains("error: ");
    assert!((status.success() || is_refusal) && !said.contains("internal error"), "{said}{status}");
    status.success()
}

/// A folder with the stored Fabric and program.
fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["fabric.mlir", "program.mlir"] {
        fs::write(folder.path().join(name), seeds::stored(name)).unwrap();
    }
    folder
}

const RUN: &str = "run -q --on source --search off --fabric fabric.mlir";

#[test]
fn manifests() {
    let folder = scratch();
    campaign::run("manifest", 30, &[seeds::stored("manifest.json")], |json| {
        fs::write(folder.path().join("manifest.json"), json).unwrap();
        succeeds(folder.path(), "compile program.mlir --fabric fabric.mlir --replay . -o", "out")
    });
}

/// The report draws a Fabric, which the library's tests do not.
#[test]
fn fabric_files() {
    let folder = scratch();
    campaign::run("drawn-fabric", 30, &[seeds::stored("fabric.mlir")], |text| {
        fs::write(folder.path().join("fabric.mlir"), text).unwrap();
        let is_accepted = succeeds(folder.path(), "fabric show", "fabric.mlir");
        if is_accepted {
            let words = "compile program.mlir --kernel total --search off -o out --fabric";
            succeeds(folder.path(), words, "fabric.mlir");
        }
        is_accepted
    });
}

#[test]
fn arrays() {
    let folder = scratch();
    fs::write(folder.path().join("f.mlir"), "func.func @f(%p: !llvm.ptr) { return }").unwrap();
    campaign::run("npy", 30, &seeds::files("npy"), |bytes| {
        fs::write(folder.path().join("in.npy"), bytes).unwrap();
        let call = format!("{RUN} f.mlir --entry f");
        let is_accepted = succeeds(folder.path(), &format!("{call} --save out --arg"), "in.npy");
        assert!(
            !is_accepted || succeeds(folder.path(), &format!("{call} --arg"), "out/arg0.npy"),
            "what was saved is refused"
        );
        is_accepted
    });
}

#[test]
fn numbers() {
    let folder = scratch();
    let seeds = [
        "i1 true",
        "i8 -128",
        "i64 0xff",
        "f16 1e-3",
        "f32 0x1.8p1",
        "f64 -inf",
        "f32 nan",
        "f64 12.5e+10",
        "complex<f32> 1.5+2j",
        "complex<f64> (1e3,-2)",
    ];
    campaign::run("number", 30, &seeds.map(|seed| seed.as_bytes().to_vec()), |text| {
        let mut words = text
            .splitn(2, |&byte| byte == b' ')
            .map(|word| word.split(|&byte| byte == 0).next().unwrap());
        let (ty, number) =
            (String::from_utf8_lossy(words.next().unwrap()), words.next().unwrap_or_default());
        let function = format!("func.func @f(%x: {ty}) -> {ty} {{ return %x : {ty} }}");
        fs::write(folder.path().join("f.mlir"), function).unwrap();
        succeeds(folder.path(), &format!("{RUN} f.mlir --entry f --arg"), OsStr::from_bytes(number))
    });
}
