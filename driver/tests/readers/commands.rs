//! The readers that only the driver has: manifests, `.npy` files and the numbers of `--arg`.

use std::{
    env,
    ffi::OsStr,
    fs,
    os::unix::ffi::OsStrExt,
    path::Path,
    process::{Command, Output},
};

use crate::{campaign, seeds};

/// Whether `weftc`, in `folder`, succeeds. Anything but success or a refusal is a panic here.
fn succeeds(folder: &Path, words: &str, last: impl AsRef<OsStr>) -> bool {
    let weftc = env::var_os("WEFT_TEST_WEFTC").unwrap_or(env!("CARGO_BIN_EXE_weftc").into());
    let mut command = Command::new(weftc);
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
        let stored = seeds::path("testdata/formats/Inputs/version-1").join(name);
        fs::copy(stored, folder.path().join(name)).unwrap();
    }
    folder
}

const RUN: &str = "run -q --on source --search off --fabric fabric.mlir";

#[test]
fn manifests() {
    let (folder, seed) =
        (scratch(), seeds::file("testdata/formats/Inputs/version-1/manifest.json"));
    campaign::run("manifest", 30, &[seed], |json| {
        fs::write(folder.path().join("manifest.json"), json).unwrap();
        succeeds(folder.path(), "compile program.mlir --fabric fabric.mlir --replay . -o", ".")
    });
}

#[test]
fn arrays() {
    let folder = scratch();
    fs::write(folder.path().join("f.mlir"), "func.func @f(%p: !llvm.ptr) { return }").unwrap();
    campaign::run("npy", 30, &seeds::files("npy"), |bytes| {
        fs::write(folder.path().join("in.npy"), bytes).unwrap();
        let call = format!("{RUN} f.mlir --entry f --save out --arg");
        let is_accepted = succeeds(folder.path(), &call, "in.npy");
        assert!(
            !is_accepted || succeeds(folder.path(), &call, "out/arg0.npy"),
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
