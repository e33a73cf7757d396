//! Fortran files become LLVM IR, which then goes the way of clang's.

use std::path::Path;

use anyhow::Result;

use super::{
    Input, Inputs, Language,
    tool::{self, FLANG},
};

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
    /// Replaces each Fortran input by its IR in `folder`, where the `.mod` files go too.
    ///
    /// A file that fails is tried again after the others, as it may use their modules.
    pub(super) fn translate_fortran(&self, inputs: &mut [Input], folder: &Path) -> Result<()> {
        loop {
            let (mut failures, mut has_advanced) = (Vec::new(), false);
            for (index, input) in inputs.iter_mut().enumerate() {
                if input.language != Language::Fortran {
                    continue;
                }
                let output = folder.join(format!("fortran{index}.ll"));
                let mut command = FLANG.command()?;
                command.args(EMIT).arg("-module-dir").arg(folder).arg("-I").arg(folder);
                self.add_preprocessor_flags(&mut command);
                command.arg(tool::operand(&input.path)).arg("-o").arg(&output);
                match FLANG.run(&mut command, &format!("compile `{}`", input.path.display())) {
                    Ok(_) => {
                        (input.path, input.language) = (output, Language::Llvm);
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
