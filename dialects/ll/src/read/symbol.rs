//! Globals, aliases and the headers of functions.

use weftc_core::{
    Attr, AttrKind, Builder, Loc, Name, NamedAttr, NewOp, Op, OpView, Position, Result, Type,
};
use weftc_llvm::{self as llvm, FunctionType, keywords};

use super::{
    Reader,
    attributes::{attribute_list, declares},
    constant::Constant,
};
use crate::spelling::{COMDAT_TABLE, TLS_MODEL, record};

/// What is known about a symbol while its text is being read.
struct Header {
    start: usize,
    loc: Loc,
    attrs: Vec<NamedAttr>,
}

impl Header {
    fn set(&mut self, key: &str, value: Attr) {
        self.attrs.push((key.into(), value));
    }
}

impl Reader<'_> {
    /// Reads linkage and visibility, and tells whether the linkage is one of a declaration.
    fn header(&mut self, start: usize) -> (Header, bool) {
        let mut header = Header { start, loc: self.default_loc(start), attrs: Vec::new() };
        let linkage = self.cursor.eat_any(keywords::LINKAGES);
        header.set("linkage", Attr::keywords("llvm.linkage", [linkage.unwrap_or("external")]));
        header.attrs.extend(self.unit("dso_local", "dso_local"));
        self.cursor.eat_any(&["dso_preemptable"]);
        if let Some(visibility) = self.cursor.eat_known(|word| keywords::VISIBILITY.attr(word)) {
            header.set("visibility_", visibility);
        }
        self.cursor.eat_any(&["default", "dllimport", "dllexport"]);
        (header, matches!(linkage, Some("external" | "extern_weak")))
    }

    fn unnamed_addr(&mut self, header: &mut Header) {
        if let Some(kind) = self.cursor.eat_known(|word| keywords::UNNAMED_ADDR.attr(word)) {
            header.set("unnamed_addr", kind);
        }
    }

    /// Reads one of the clauses that end a global or a function's header, if one is here.
    fn clause(&mut self, name: Name, header: &mut Header) -> Result<bool> {
        let ignored = ["partition", "code_model"];
        let sanitizers = [
            "no_sanitize_address",
            "no_sanitize_hwaddress",
            "sanitize_address_dyninit",
            "sanitize_memtag",
        ];
        if self.cursor.eat_word("align") {
            header.set("alignment", Attr::i64(self.cursor.number()?));
        } else if self.cursor.eat_word("section") {
            header.set("section", Attr::string(self.cursor.string()?));
        } else if self.cursor.eat_word("gc") {
            header.set("garbageCollector", Attr::string(self.cursor.string()?));
        } else if self.cursor.eat_word("comdat") {
            let mut path = vec![Name::new(COMDAT_TABLE), name];
            if self.cursor.eat(b'(') {
                path[1] = self.symbol(b'$')?;
                self.cursor.expect(b')')?;
            }
            header.set("comdat", Attr::new(AttrKind::SymbolRef(path)));
        } else if self.cursor.eat_word("personality") {
            self.ty()?;
            header.set("personality", Attr::symbol(self.used_symbol()?));
        } else if self.cursor.eat_any(&ignored).is_some() {
            self.cursor.string()?;
        } else {
            return Ok(self.cursor.eat_any(&sanitizers).is_some());
        }
        Ok(true)
    }

    fn symbol_attachment(&mut self, header: &mut Header) -> Result<()> {
        if let ("dbg", node) = self.attachment()? {
            header.loc = self.symbol_location(&node)?;
        }
        Ok(())
    }

    fn define_symbol<V: OpView>(&mut self, name: Name, header: Header) -> Result<Op> {
        let attrs =
            header.attrs.into_iter().filter(|(key, _)| key.contains('.') || declares(V::DEF, key));
        let op =
            NewOp::new(V::DEF).loc(header.loc).attr("sym_name", Attr::string(&*name)).attrs(attrs);
        let op = self.append_to_module(op);
        match self.symbols.insert(name, op) {
            None => Ok(op),
            Some(_) => {
                Err(self.cursor.error_at(header.start, format!("`@{name}` is already defined")))
            }
        }
    }

    pub(super) fn global(&mut self) -> Result<()> {
        let start = self.cursor.at;
        let name = self.symbol(b'@')?;
        self.cursor.expect(b'=')?;
        let (mut header, is_declaration) = self.header(start);
        if self.cursor.eat_word("thread_local") {
            header.set("thread_local_", Attr::unit());
            if self.cursor.peek() == b'(' {
                header.set(
                    TLS_MODEL,
                    Attr::string(self.cursor.parenthesized(|cursor| Ok(cursor.word()))?),
                );
            }
        }
        self.unnamed_addr(&mut header);
        header.set("addr_space", Attr::int(self.address_space()?, Type::int(32)));
        header.attrs.extend(self.unit("externally_initialized", "externally_initialized"));
        let kind = self.cursor.eat_any(&["global", "constant", "alias", "ifunc"]);
        let kind =
            kind.ok_or_else(|| self.cursor.expected("`global`, `constant`, `alias` or `ifunc`"))?;
        let is_variable = matches!(kind, "global" | "constant");
        let ty = if is_variable { self.value_type()? } else { self.ty()? };
        let mut value_type = ty;
        if !is_variable {
            self.cursor.expect(b',')?;
            let is_typed = !super::computation::is_expression(self.cursor.peek_word());
            value_type = if is_typed { self.value_type()? } else { llvm::ptr_type() };
        }
        let value =
            (!is_variable || !is_declaration).then(|| self.constant(value_type)).transpose()?;
        while self.cursor.eat(b',') {
            if !self.clause(name, &mut header)? {
                self.symbol_attachment(&mut header)?;
            }
        }
        self.function_attributes(llvm::Global::DEF)?;
        for key in ["global_type", "alias_type", "i_func_type"] {
            header.set(key, Attr::ty(ty));
        }
        header.attrs.extend((kind == "constant").then(|| ("constant".into(), Attr::unit())));
        self.define_global(name, kind, header, value.map(|value| (value_type, value)))
    }

    fn define_global(
        &mut self,
        name: Name,
        kind: &str,
        mut header: Header,
        value: Option<(Type, Constant)>,
    ) -> Result<()> {
        let start = header.start;
        let Some((ty, value)) = value else {
            return self.define_symbol::<llvm::Global>(name, header).map(drop);
        };
        let op = match (kind, &*name, value.to_attr(ty)) {
            (_, "llvm.global_ctors", _) => {
                return self.structors::<llvm::GlobalCtors>("ctors", &value, start);
            }
            (_, "llvm.global_dtors", _) => {
                return self.structors::<llvm::GlobalDtors>("dtors", &value, start);
            }
            ("alias", ..) => self.define_symbol::<llvm::Alias>(name, header)?,
            ("ifunc", ..) => {
                let resolver = value.symbol().ok_or_else(|| {
                    self.cursor.error_at(start, "the resolver must be a function")
                })?;
                header.set("resolver", Attr::symbol(resolver));
                header.set("resolver_type", Attr::ty(ty));
                return self.define_symbol::<llvm::IFunc>(name, header).map(drop);
            }
            (.., Some(attr)) => {
                header.set("value", attr);
                return self.define_symbol::<llvm::Global>(name, header).map(drop);
            }
            _ => self.define_symbol::<llvm::Global>(name, header)?,
        };
        let block = op.region(&self.program.ir, 0).add_block(&mut self.program.ir, &[]);
        self.enter_body(block, start);
        let value = self.materialize(ty, &value)?;
        let loc = self.default_loc(start);
        Builder::new(&mut self.program.ir, Position::End(block), loc)
            .insert(llvm::Return::build().operands([value]));
        self.resolve_placeholders()
    }

    fn structors<V: OpView>(&mut self, key: &str, list: &Constant, start: usize) -> Result<()> {
        let entries = if let Constant::Members(entries) = list { &entries[..] } else { &[] };
        let mut columns = [const { Vec::new() }; 3];
        for entry in entries {
            let row = || {
                let Constant::Members(fields) = entry else { return None };
                let [priority @ Constant::Bits(_), function, data] = &fields[..] else {
                    return None;
                };
                let data = data.symbol().map_or_else(|| record("llvm.zero", []), Attr::symbol);
                Some([Attr::symbol(function.symbol()?), priority.to_attr(Type::int(32))?, data])
            };
            let row = row().ok_or_else(|| {
                self.cursor.error_at(start, "each entry needs a priority, a function and data")
            })?;
            columns.iter_mut().zip(row).for_each(|(column, item)| column.push(item));
        }
        let attrs = [key, "priorities", "data"]
            .into_iter()
            .zip(columns)
            .map(|(key, items)| (key.into(), Attr::array(items)));
        self.append_to_module(NewOp::new(V::DEF).loc(self.default_loc(start)).attrs(attrs));
        Ok(())
    }

    pub(super) fn function(&mut self, start: usize, has_body: bool) -> Result<()> {
        while self.cursor.peek() == b'!' {
            self.attachment()?;
        }
        let (mut header, _) = self.header(start);
        header.attrs.extend(self.calling_convention()?);
        header.attrs.extend(attribute_list("res_attrs", vec![self.parameter_attributes()?]));
        let result = self.ty()?;
        let name = self.symbol(b'@')?;
        self.cursor.expect(b'(')?;
        let (mut parameters, mut parameter_attrs, mut is_variadic) =
            (Vec::new(), Vec::new(), false);
        self.list(b')', |reader| {
            is_variadic = reader.cursor.eat_word("...");
            if !is_variadic {
                let ty = reader.value_type()?;
                parameter_attrs.push(reader.parameter_attributes()?);
                let name = (reader.cursor.peek() == b'%').then(|| reader.cursor.identifier(b'%'));
                parameters.push((ty, name.transpose()?));
            }
            Ok(())
        })?;
        let types: Vec<Type> = parameters.iter().map(|&(ty, _)| ty).collect();
        header.set("function_type", Attr::ty(FunctionType::get(Some(result), &types, is_variadic)));
        header.attrs.extend(attribute_list("arg_attrs", parameter_attrs));
        self.unnamed_addr(&mut header);
        self.address_space()?;
        header.attrs.extend(self.function_attributes(llvm::Func::DEF)?.into_attrs(llvm::Func::DEF));
        while self.clause(name, &mut header)? {}
        if !has_body {
            // The calls of an intrinsic say all that its declaration does.
            let is_intrinsic = name.starts_with("llvm.");
            return if is_intrinsic {
                Ok(())
            } else {
                self.define_symbol::<llvm::Func>(name, header).map(drop)
            };
        }
        while self.cursor.peek() == b'!' {
            self.symbol_attachment(&mut header)?;
        }
        let op = self.define_symbol::<llvm::Func>(name, header)?;
        let labels = self.function_body(op.region(&self.program.ir, 0), parameters)?;
        self.labels.insert(name, labels);
        Ok(())
    }
}
