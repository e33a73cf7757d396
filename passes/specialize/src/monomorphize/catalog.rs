//! The program's definitions: which instance a type means, and how each place spells a clone.

use weftc_core::{Attr, AttrKind, Ir, Loc, Map, ModuleOp, Name, Op, Result, Type, Walk, fail};
use weftc_llzk::{Bindings, Fields, StructType, Symbols, include::Include, is_concrete, structure};

use super::{
    ARGUMENTS, ID, INFIX, ORIGIN,
    arguments::normalize,
    instances::{Instance, Key},
    types::{map_inner, map_structs},
};

pub(super) struct Catalog<'a> {
    pub(super) ir: &'a Ir,
    pub(super) symbols: &'a Symbols,
    pub(super) fields: &'a Fields,
    pub(super) top: Op,
    /// What each clone of an earlier run is an instance of, and its id.
    pub(super) earlier: Map<Op, (Key, i64)>,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(
        ir: &'a Ir,
        symbols: &'a Symbols,
        fields: &'a Fields,
        top: Op,
    ) -> Result<Self> {
        let mut catalog = Self { ir, symbols, fields, top, earlier: Map::default() };
        let mut include = None;
        top.walk(ir, &mut |op| {
            include = include.or(op.cast::<Include>(ir));
            if let Some(identity) = catalog.recognize(op) {
                catalog.earlier.insert(op, identity);
            }
            if op.is::<ModuleOp>(ir) { Walk::Enter } else { Walk::Skip }
        });
        match include {
            Some(include) => {
                fail!(include.loc(ir), "includes must be inlined before monomorphizing")
            }
            None => Ok(catalog),
        }
    }

    fn recognize(&self, clone: Op) -> Option<(Key, i64)> {
        let ir = self.ir;
        let (path, arguments) = (clone.attr(ir, ORIGIN)?, clone.attr(ir, ARGUMENTS)?);
        let id: u32 = if self.is_struct(clone) {
            clone.attr(ir, ID)?.as_int()?.try_into().ok()?
        } else {
            let (_, suffix) = clone.symbol_name(ir)?.as_str().rsplit_once(INFIX)?;
            suffix.split('_').next()?.parse().ok()?
        };
        let is_source = |&op: &Op| op.def(ir) == clone.def(ir) && self.home(op) == self.home(clone);
        let key = match self.symbols.resolve(ir, self.top, path).filter(is_source) {
            Some(source) => Key { source, path, arguments },
            // Its source has been removed, so it stands for itself.
            None => self.key(clone, self.top, &[]).ok()?,
        };
        Some((key, id.into()))
    }

    pub(super) fn is_struct(&self, definition: Op) -> bool {
        definition.is::<structure::Def>(self.ir)
    }

    /// The module that gets the clones of `source`.
    pub(super) fn home(&self, source: Op) -> Op {
        source.ancestors(self.ir).find(|op| op.is::<ModuleOp>(self.ir)).unwrap_or(self.top)
    }

    pub(super) fn params(&self, source: Op) -> &'a [Op] {
        self.symbols.params(self.ir, source)
    }

    pub(super) fn name(&self, symbol: Op) -> Name {
        symbol.symbol_name(self.ir).expect("a definition has a name")
    }

    /// The instance of `source` for arguments that are spelled as `user` does. The error has no place.
    pub(super) fn key(&self, source: Op, user: Op, arguments: &[Attr]) -> Result<Key> {
        if let Some(&(key, _)) = self.earlier.get(&source) {
            return Ok(key);
        }
        let Some(path) = self.symbols.path_from(self.ir, self.top, source) else {
            fail!(Loc::Unknown, "`@{}` is in a module that has no name", self.name(source));
        };
        let params = self.params(source);
        if params.len() != arguments.len() {
            let (wanted, given) = (params.len(), arguments.len());
            fail!(Loc::Unknown, "`{path}` has {wanted} parameters, but gets {given} arguments");
        }
        let normal = params.iter().zip(arguments).map(|(&param, &argument)| {
            let argument = normalize(self.ir, self.fields, param, argument)?;
            argument.as_type().map_or(Ok(argument), |ty| self.canonical(user, ty).map(Attr::ty))
        });
        Ok(Key { source, path, arguments: Attr::array(normal.collect::<Result<Vec<_>>>()?) })
    }

    /// The instance that a concrete struct type means where `user` is. The error has no place.
    pub(super) fn key_of(&self, user: Op, ty: Type) -> Result<Key> {
        match self.symbols.struct_of(self.ir, user, ty).zip(StructType::of(ty)) {
            Some((source, component)) => self.key(source, user, component.arguments),
            None => fail!(Loc::Unknown, "{ty} names no struct"),
        }
    }

    /// `ty` as a key holds it.
    pub(super) fn canonical(&self, user: Op, ty: Type) -> Result<Type> {
        map_structs(ty, &mut |component| match is_concrete(Attr::ty(component)) {
            true => Ok(self.key_of(user, component)?.as_struct().ty()),
            false => Ok(self.respell_at_top(user, component)),
        })
    }

    pub(super) fn respell_at_top(&self, user: Op, ty: Type) -> Type {
        self.symbols.respell(self.ir, ty, user, self.top).unwrap_or(ty)
    }

    /// The params of an instance, spelled as its source does. The error has no place.
    pub(super) fn bindings(&self, key: Key) -> Result<Bindings> {
        let bind = |(&param, &argument): (&Op, &Attr)| {
            let local = argument.as_type().map(|ty| self.respell_for(key, ty)).transpose()?;
            Ok((self.name(param), local.map_or(argument, Attr::ty)))
        };
        self.params(key.source).iter().zip(key.arguments()).map(bind).collect()
    }

    fn respell_for(&self, key: Key, ty: Type) -> Result<Type> {
        let (ir, symbols) = (self.ir, self.symbols);
        let ty = map_inner(ty, &mut |inner| self.respell_for(key, inner))?;
        let Some(component) = StructType::of(ty) else { return Ok(ty) };
        let definition = symbols.resolve(ir, self.top, component.name);
        match definition.and_then(|definition| symbols.path_from(ir, key.source, definition)) {
            Some(name) => Ok(StructType { name, ..component }.ty()),
            None => fail!(
                Loc::Unknown,
                "`{}` cannot be named from the root module of `{}`, so it cannot be its argument",
                component.name,
                key.path
            ),
        }
    }

    /// How `user`, which can name the source of `instance`, names its clone or a method of that.
    pub(super) fn clone_path(&self, user: Op, instance: &Instance, method: Option<Name>) -> Attr {
        let home = self.symbols.path_from(self.ir, user, self.home(instance.body));
        let modules = match home.map(Attr::kind) {
            Some(AttrKind::SymbolRef(modules)) => &modules[..],
            _ => &[],
        };
        let names = modules.iter().copied().chain([instance.name]).chain(method);
        Attr::new(AttrKind::SymbolRef(names.collect()))
    }

    pub(super) fn clone_type(&self, user: Op, instance: &Instance) -> Type {
        StructType { name: self.clone_path(user, instance, None), arguments: &[] }.ty()
    }
}
