//! The text format.

use crate::{check_each, pipe, weftc};

#[test]
fn each_file_reads_prints_and_reads_to_the_same_text() {
    check_each(&["circom", "monomorphize", "witgen"], |file| {
        let reprint = |text: &str| pipe(weftc("opt").arg("--split-input-file"), text);
        let once = reprint(&file.modules().collect::<Vec<_>>().join("\n// -----\n"))?;
        if reprint(&once)? == once {
            Ok(())
        } else {
            Err("it prints differently the second time".into())
        }
    });
}
