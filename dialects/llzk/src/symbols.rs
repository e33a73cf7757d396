//! An index of a program's nested symbol tables.

use std::iter::once;

use weftc_core::{Attr, AttrKind, Ir, Map, ModuleOp, Name, Op, Traits, Type};

use crate::{
    StructType, function, poly, structure,
    substitute::{Rewrite, rewrite},
};

/// Marks a module at which paths start.
pub(crate) const ROOT: &str = "llzk.lang";

/// Every symbol of a program. A lookup takes time in the length of its path alone.
#[derive(Clone, Debug)]
pub struct Symbols {
    tables: Map<Op, Table>,
}

#[derive(Clone, Debug, Default)]
struct Table {
    entries: Map<Name, Op>,
    params: Vec<Op>,
    exprs: Vec<Op>,
    members: Vec<Op>,
    functions: Vec<Op>,
}

/// Whether `op` is a module that has `llzk.lang`.
fn is_root(ir: &Ir, op: Op) -> bool {
    op.is::<ModuleOp>(ir) && op.attr(ir, ROOT).is_some()
}

/// The names in a symbol reference; none for another attribute.
pub(crate) fn segments(path: Attr) -> &'static [Name] {
    match path.kind() {
        AttrKind::SymbolRef(names) => names,
        _ => &[],
    }
}

impl Symbols {
    /// Indexes all that `module` holds.
    pub fn new(ir: &Ir, module: Op) -> Self {
        let mut symbols = Self { tables: Map::default() };
        symbols.insert(ir, module);
        symbols
    }

    /// Takes in a definition that has been named and put in place, with all that it holds.
    pub fn insert(&mut self, ir: &Ir, definition: Op) {
        if let Some((name, parent)) = definition.symbol_name(ir).zip(definition.parent_op(ir)) {
            let table = self.tables.entry(parent).or_default();
            if table.entries.insert(name, definition) != Some(definition) {
                let kind = if definition.is::<poly::Param>(ir) {
                    Some(&mut table.params)
                } else if definition.is::<poly::Expr>(ir) {
                    Some(&mut table.exprs)
                } else if definition.is::<structure::Member>(ir) {
                    Some(&mut table.members)
                } else {
                    definition.is::<function::Def>(ir).then_some(&mut table.functions)
                };
                kind.into_iter().for_each(|kind| kind.push(definition));
            }
        }
        if definition.def(ir).has(Traits::SYMBOL_TABLE) {
            let blocks = definition.regions(ir).into_iter().flat_map(|region| region.blocks(ir));
            blocks.flat_map(|block| block.ops(ir)).for_each(|op| self.insert(ir, op));
        }
    }

    /// The symbol that a module, template or struct holds directly.
    pub fn get(&self, table: Op, name: Name) -> Option<Op> {
        self.tables.get(&table)?.entries.get(&name).copied()
    }

    /// The module at which the paths in `op` start: the nearest with `llzk.lang`, or else the top.
    pub(crate) fn root(&self, ir: &Ir, op: Op) -> Op {
        let mut around = once(op).chain(op.ancestors(ir));
        around.find(|&op| is_root(ir, op) || op.parent_op(ir).is_none()).unwrap_or(op)
    }

    /// The outermost module with `llzk.lang` around `op`, or else the top.
    fn outermost_root(&self, ir: &Ir, op: Op) -> Op {
        let roots = op.ancestors(ir).filter(|&op| is_root(ir, op));
        roots.last().unwrap_or_else(|| self.root(ir, op))
    }

    /// The definition that `path` names where `user` is.
    pub fn resolve(&self, ir: &Ir, user: Op, path: Attr) -> Option<Op> {
        let names = Some(segments(path)).filter(|names| !names.is_empty())?;
        names.iter().try_fold(self.root(ir, user), |table, &name| self.get(table, name))
    }

    /// The `struct.def` of a struct type that is spelled where `user` is.
    pub fn struct_of(&self, ir: &Ir, user: Op, ty: Type) -> Option<Op> {
        self.resolve(ir, user, StructType::of(ty)?.name).filter(|op| op.is::<structure::Def>(ir))
    }

    /// The path of a definition from the outermost root. `None` if a module between has no name.
    pub fn path(&self, ir: &Ir, definition: Op) -> Option<Attr> {
        self.path_from(ir, self.outermost_root(ir, definition), definition)
    }

    /// How `user` spells a definition. `None` if that is outside its root.
    pub fn path_from(&self, ir: &Ir, user: Op, definition: Op) -> Option<Attr> {
        let (root, mut names, mut op) = (self.root(ir, user), Vec::new(), definition);
        while op != root {
            names.push(op.symbol_name(ir)?);
            op = op.parent_op(ir)?;
        }
        names.reverse();
        (!names.is_empty()).then(|| Attr::new(AttrKind::SymbolRef(names)))
    }

    /// A type that is spelled where `from` is, as `to` must spell it. `None` if `to` cannot see one
    /// of its structs.
    pub fn respell(&self, ir: &Ir, ty: Type, from: Op, to: Op) -> Option<Type> {
        let (from, to) = (self.root(ir, from), self.root(ir, to));
        if from == to {
            return Some(ty);
        }
        let mut is_visible = true;
        let ty = rewrite(ty, &mut |part| {
            let Rewrite::StructName(name) = part else { return None };
            let path = self.resolve(ir, from, name).and_then(|op| self.path_from(ir, to, op));
            is_visible &= path.is_some();
            path
        });
        is_visible.then_some(ty)
    }

    /// The `struct.member`s of a struct, in order.
    pub fn members(&self, definition: Op) -> &[Op] {
        self.tables.get(&definition).map_or(&[], |table| &table.members)
    }

    /// The `function.def`s of a struct, in order.
    pub fn methods(&self, definition: Op) -> &[Op] {
        self.tables.get(&definition).map_or(&[], |table| &table.functions)
    }

    /// The `poly.template` that `op` is, or is in.
    pub fn template(&self, ir: &Ir, op: Op) -> Option<Op> {
        once(op).chain(op.ancestors(ir)).find(|op| op.is::<poly::Template>(ir))
    }

    /// The `poly.param`s of that template, in order.
    pub fn params(&self, ir: &Ir, op: Op) -> &[Op] {
        self.template_table(ir, op).map_or(&[], |table| &table.params)
    }

    /// The `poly.expr`s of that template, in order.
    pub fn exprs(&self, ir: &Ir, op: Op) -> &[Op] {
        self.template_table(ir, op).map_or(&[], |table| &table.exprs)
    }

    fn template_table(&self, ir: &Ir, op: Op) -> Option<&Table> {
        self.tables.get(&self.template(ir, op)?)
    }
}
