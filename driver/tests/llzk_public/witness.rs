//! The witnesses that the `witgen` files expect.

use std::fs;

use crate::{PublicFile, check_each, file_check, pipe, weftc};

fn check(file: &PublicFile, level: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    for section in file.text.split("\n//--- ").skip(1) {
        let (name, body) = section.split_once('\n').unwrap();
        fs::write(folder.path().join(name), body).unwrap();
    }
    let mut command = weftc("witness");
    command.args(["test.llzk", "--inputs", "input.json", "--check", "--on", level]);
    file_check(&file.text, &[], &pipe(command.current_dir(&folder), "")?)
}

#[test]
fn each_witness_is_as_expected_on_source() {
    check_each(&["witgen"], |file| check(file, "source"));
}

#[test]
fn each_witness_is_as_expected_on_the_fabric() {
    check_each(&["witgen"], |file| match check(file, "fabric") {
        // It has an affine map in a type argument, which discovery must refuse.
        outcome if file.name.contains("affine_struct_array") => match outcome {
            Err(error) if error.contains("affine") => Ok(()),
            other => Err(format!("it is not refused for its affine map: {other:?}")),
        },
        outcome => outcome,
    });
}
