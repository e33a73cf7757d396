//! The hook by which another crate teaches `canonicalize` to fold its ops.

use weftc_core::{Builder, Ir, NewOp, Op, Value};

/// Gives the constant op that can stand for an op with one result, if there is one.
pub type FoldOp = Box<dyn Fn(&Ir, Op) -> Option<NewOp>>;

/// Folds ops whose values are no machine scalars, so that a `Meaning` cannot describe them.
/// Register it with `inventory::submit!`.
pub struct Folder {
    dialects: &'static [&'static str],
    prepare: fn(&Ir, Op) -> FoldOp,
}

inventory::collect!(Folder);

impl Folder {
    /// `prepare` gets the top module, once in a run, when the first op of one of `dialects` is met.
    pub const fn new(dialects: &'static [&'static str], prepare: fn(&Ir, Op) -> FoldOp) -> Self {
        Self { dialects, prepare }
    }
}

/// The registered folders, for one program.
pub(super) struct Folders {
    module: Op,
    folders: Vec<(&'static Folder, Option<FoldOp>)>,
}

impl Folders {
    pub(super) fn new(module: Op) -> Self {
        let folders = inventory::iter::<Folder>.into_iter().map(|folder| (folder, None));
        Self { module, folders: folders.collect() }
    }

    /// The constant that `op` gives, inserted before it.
    pub(super) fn fold(&mut self, ir: &mut Ir, op: Op) -> Option<Value> {
        let dialect = op.def(ir).dialect();
        let mut own =
            self.folders.iter_mut().filter(|(folder, _)| folder.dialects.contains(&dialect));
        let constant = own.find_map(|(folder, prepared)| {
            prepared.get_or_insert_with(|| (folder.prepare)(ir, self.module))(ir, op)
        })?;
        Some(Builder::before(ir, op).value(constant))
    }
}
