//! Globals, aliases, comdats and facts about the whole module.

use weftc_core::{Attr, Ir, Map, Name, Op, Result, Type, Value, op};

use super::{constant::spells_value_of, linkage, referent, require};
use crate::{Return, constraints::*, syntax};

op! {
    /// A global variable. Its initial value is `value`, or what its region returns; with neither it
    /// is a declaration.
    pub Global = "llvm.mlir.global" {
        attrs {
            global_type = "global_type": One(LLVM_TYPE),
            constant = "constant": Optional(UNIT_ATTR),
            sym_name = "sym_name": One(SYMBOL_NAME_ATTR),
            linkage = "linkage": One(LINKAGE),
            dso_local = "dso_local": Optional(UNIT_ATTR),
            thread_local = "thread_local_": Optional(UNIT_ATTR),
            externally_initialized = "externally_initialized": Optional(UNIT_ATTR),
            value = "value": Optional(ANY_ATTR),
            alignment = "alignment": Optional(I64_ATTR),
            addr_space = "addr_space": Optional(ADDRESS_SPACE),
            unnamed_addr = "unnamed_addr": Optional(or_first(UNNAMED_ADDR)),
            section = "section": Optional(BYTES_ATTR),
            comdat = "comdat": Optional(SYMBOL_PATH),
            dbg_exprs = "dbg_exprs": Optional(ARRAY_ATTR),
            visibility = "visibility_": Optional(or_first(VISIBILITY)),
            target_specific_attrs = "target_specific_attrs": Optional(ARRAY_ATTR),
        }
        regions { initializer }
        traits: ISOLATED | SYMBOL,
        syntax: syntax::symbol::GLOBAL,
        verify: verify_global,
    }

    /// Another name for the address that its region returns.
    pub Alias = "llvm.mlir.alias" {
        attrs {
            alias_type = "alias_type": One(LLVM_TYPE),
            sym_name = "sym_name": One(SYMBOL_NAME_ATTR),
            linkage = "linkage": One(LINKAGE),
            dso_local = "dso_local": Optional(UNIT_ATTR),
            thread_local = "thread_local_": Optional(UNIT_ATTR),
            unnamed_addr = "unnamed_addr": Optional(or_first(UNNAMED_ADDR)),
            visibility = "visibility_": Optional(or_first(VISIBILITY)),
        }
        regions { initializer }
        traits: ISOLATED | SYMBOL,
        syntax: syntax::symbol::ALIAS,
        verify: |op, ir| {
            let is_address = returned(op, ir).is_some_and(|value| is_pointer(value.ty(ir)));
            require!(op, ir, is_address, "initializer must return a pointer");
            Ok(())
        },
    }

    /// A function that `resolver` chooses when the program is loaded.
    pub IFunc = "llvm.mlir.ifunc" {
        attrs {
            sym_name = "sym_name": One(SYMBOL_NAME_ATTR),
            i_func_type = "i_func_type": One(TYPE_ATTR),
            resolver = "resolver": One(SYMBOL_ATTR),
            resolver_type = "resolver_type": One(TYPE_ATTR),
            linkage = "linkage": One(LINKAGE),
            dso_local = "dso_local": Optional(UNIT_ATTR),
            address_space = "address_space": Optional(I32_ATTR),
            unnamed_addr = "unnamed_addr": Optional(or_first(UNNAMED_ADDR)),
            visibility = "visibility_": Optional(or_first(VISIBILITY)),
        }
        traits: SYMBOL,
        syntax: syntax::symbol::INDIRECT_FUNCTION,
        verify_symbols: |op, ir, symbols| referent(op, ir, symbols, IFunc(op).resolver(ir)).map(drop),
    }

    /// The functions that run before `main`.
    pub GlobalCtors = "llvm.mlir.global_ctors" {
        attrs {
            ctors = "ctors": One(SYMBOLS),
            priorities = "priorities": One(I32_LIST),
            data = "data": One(ARRAY_ATTR),
        }
        syntax: Format("`ctors` `=` $ctors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"),
        verify: |op, ir| verify_structors(op, ir, "ctors"),
        verify_symbols: |op, ir, symbols| verify_listed(op, ir, symbols, GlobalCtors(op).ctors(ir)),
    }

    /// The functions that run after `main`.
    pub GlobalDtors = "llvm.mlir.global_dtors" {
        attrs {
            dtors = "dtors": One(SYMBOLS),
            priorities = "priorities": One(I32_LIST),
            data = "data": One(ARRAY_ATTR),
        }
        syntax: Format("`dtors` `=` $dtors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"),
        verify: |op, ir| verify_structors(op, ir, "dtors"),
        verify_symbols: |op, ir, symbols| verify_listed(op, ir, symbols, GlobalDtors(op).dtors(ir)),
    }

    /// A table of `llvm.comdat_selector`s.
    pub Comdat = "llvm.comdat" {
        attrs { sym_name = "sym_name": One(SYMBOL_NAME_ATTR) }
        regions { body }
        traits: SYMBOL | SYMBOL_TABLE | NO_TERMINATOR,
        syntax: Format("$sym_name $body attr-dict"),
        verify: |op, ir| {
            let only_selectors = op.descendants(ir).iter().all(|op| op.is::<ComdatSelector>(ir));
            require!(op, ir, only_selectors, "can hold only `llvm.comdat_selector`");
            Ok(())
        },
    }

    /// A group of symbols, and how the linker chooses among its copies.
    pub ComdatSelector = "llvm.comdat_selector" {
        attrs { sym_name = "sym_name": One(SYMBOL_NAME_ATTR), comdat = "comdat": One(COMDAT_KIND) }
        traits: SYMBOL,
        syntax: Format("$sym_name $comdat attr-dict"),
    }

    /// LLVM's module flags, such as the PIC level.
    pub ModuleFlags = "llvm.module_flags" {
        attrs { flags = "flags": One(ARRAY_ATTR) }
        syntax: Format("$flags attr-dict"),
    }

    /// Options that the object file passes to the linker.
    pub LinkerOptions = "llvm.linker_options" {
        attrs { options = "options": One(STRINGS) }
        syntax: Format("$options attr-dict"),
        parents: &["builtin.module"],
    }
}

impl Global {
    pub fn name(self, ir: &Ir) -> Name {
        self.symbol_name(ir).expect("the verifier requires a name")
    }

    pub fn value_type(self, ir: &Ir) -> Type {
        self.global_type(ir).as_type().expect("the verifier requires a type")
    }

    pub fn is_constant(self, ir: &Ir) -> bool {
        self.constant(ir).is_some()
    }

    /// What the region returns, if there is one.
    pub fn initial_value(self, ir: &Ir) -> Option<Value> {
        returned(self.0, ir)
    }
}

impl Alias {
    pub fn aliasee(self, ir: &Ir) -> Value {
        returned(self.0, ir).expect("the verifier requires an aliasee")
    }
}

fn returned(op: Op, ir: &Ir) -> Option<Value> {
    op.region(ir, 0).entry(ir)?.last_op(ir)?.cast::<Return>(ir)?.operands(ir).first().copied()
}

fn verify_global(op: Op, ir: &Ir) -> Result<()> {
    let global = Global(op);
    let (ty, blocks) = (global.value_type(ir), global.initializer(ir).blocks(ir).count());
    require!(op, ir, is_value_type(ty), "cannot have the type {ty}");
    let alignment = global.alignment(ir).map_or(Some(1), Attr::as_u64);
    require!(op, ir, alignment.is_some_and(u64::is_power_of_two), "alignment is not a power of 2");
    let is_array = crate::ArrayType::of(ty).is_some();
    require!(
        op,
        ir,
        is_array || linkage(ir, op) != "appending",
        "with 'appending' linkage must be an array"
    );
    if let Some(value) = global.value(ir) {
        require!(op, ir, blocks == 0, "cannot have both a value and an initializer region");
        require!(op, ir, spells_value_of(value, ty), "value is no constant of type {ty}");
    } else if blocks > 0 {
        let fits = blocks == 1 && returned(op, ir).is_some_and(|value| value.ty(ir) == ty);
        require!(op, ir, fits, "initializer must be one block that returns {ty}");
    }
    Ok(())
}

fn verify_listed(op: Op, ir: &Ir, symbols: &Map<Name, Op>, list: Attr) -> Result<()> {
    list.as_array()
        .unwrap_or_default()
        .iter()
        .try_for_each(|&item| referent(op, ir, symbols, item).map(drop))
}

fn verify_structors(op: Op, ir: &Ir, key: &str) -> Result<()> {
    let count = |key| op.attr(ir, key).and_then(Attr::as_array).map(<[_]>::len);
    let fits = count(key) == count("priorities") && count(key) == count("data");
    require!(op, ir, fits, "needs as many priorities and data as {key}");
    Ok(())
}
