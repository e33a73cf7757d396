//! References to other files.

use weftc_core::{
    declare::{
        Syntax,
        constraints::{STRING_ATTR, SYMBOL_NAME_ATTR},
    },
    op,
};

op! {
    /// Names the module of another file.
    pub Include = "include.from" {
        attrs { name = "sym_name": One(SYMBOL_NAME_ATTR), path = "path": One(STRING_ATTR) }
        traits: SYMBOL,
        syntax: Syntax::Format("$path `as` $sym_name attr-dict"),
    }
}
