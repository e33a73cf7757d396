//! Fortran files become LLVM IR, which then goes the way of clang's.

use anyhow::Result;

use super::{
    Inputs,
    language::{File, Language},
    tool::{self, FLANG},
};
use crate::temporary::Scratch;

/// Gives IR with all that `-O1` tells the optimizer, before any LLVM pass has run.
const EMIT: &[&str] = &[
    "-O1",
    // Flang only permits fusion, by a flag that Weft never acts on and that a host build might.
    "-ffp-contract=off",
    "-gline-tables-only",
    "-S",
    "-emit-llvm",
    "-mllvm",
    "-opt-bisect-limit=0",
];

impl Inputs {
    /// Replaces each Fortran input by its IR in `scratch`, where the `.mod` files go too.
    ///
    /// A file that fails is tried again after the others, as it may use their modules.
    pub(super) fn translate_fortran(&self, files: &mut [File], scratch: &Scratch) -> Result<()> {
        let folder = scratch.path();
        loop {
            let (mut failures, mut has_advanced) = (Vec::new(), false);
            for (index, input) in files.iter_mut().enumerate() {
                let form = match input.language {
                    Language::FreeFortran => "-ffree-form",
                    Language::FixedFortran => "-ffixed-form",
                    _ => continue,
                };
                let output = folder.join(format!("fortran{index}.ll"));
                let mut command = FLANG.command()?;
                command.args(EMIT).arg("-module-dir").arg(folder).arg("-I").arg(folder);
                self.add_preprocessor_flags(&mut command);
                // Flang knows an extension only if it is all in one case.
                let extension = input.path.extension().unwrap_or_default().as_encoded_bytes();
                command
                    .args(extension.starts_with(b"F").then_some("-cpp"))
                    .args([form, "-x", "f95"]);
                command.arg(tool::operand(&input.path)).arg("-o").arg(&output);
                match FLANG.run(
                    &mut command,
                    scratch,
                    &format!("compile `{}`", input.path.display()),
                ) {
                    Ok(_) => {
                        (input.path, input.language) = (output, Language::ForeignIr);
                        has_advanced = true;
                    }
                    Err(error) => failures.push(error),
                }
            }
            // A missing module is most likely the effect of another failure.
            match failures.into_iter().min_by_key(|it| it.to_string().contains("module file")) {
                None => return Ok(()),
                Some(cause) if !has_advanced => return Err(cause),
                Some(_) => {}
            }
        }
    }
}
