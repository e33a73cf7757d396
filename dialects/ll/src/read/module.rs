//! The entities at the top of a module.

use weftc_core::{
    Attr, AttrKind, Builder, Loc, Name, NamedAttr, NewOp, Op, OpView, Position, Result, Type,
    declare::OPERAND_SEGMENTS,
};
use weftc_llvm::{self as llvm, DataLayout, FunctionType, keywords};

use super::{
    Reader,
    attributes::{attribute_list, declares},
    constant::{Constant, block_tag},
    metadata::Metadata,
};
use crate::spelling::{COMDAT_TABLE, TLS_MODEL, keyword, record};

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

impl<'a> Reader<'a> {
    pub(super) fn module(&mut self) -> Result<()> {
        let mut assembly = Vec::new();
        while !self.cursor.is_at_end() {
            let start = self.cursor.at;
            match self.cursor.peek() {
                b'@' => self.global()?,
                b'$' => self.comdat()?,
                b'!' => self.skip_metadata()?,
                b'%' => {
                    let name = self.cursor.identifier(b'%')?;
                    self.cursor.expect(b'=')?;
                    self.cursor.expect_word("type")?;
                    self.type_definition(&name)?;
                }
                _ => match self.cursor.word() {
                    word @ ("define" | "declare") => self.function(start, word == "define")?,
                    "target" => self.target()?,
                    "source_filename" => _ = self.assigned_string()?,
                    "module" => {
                        self.cursor.expect_word("asm")?;
                        assembly.push(Attr::string(self.cursor.string()?));
                    }
                    "attributes" => {
                        self.cursor.identifier(b'#')?;
                        self.cursor.expect(b'=')?;
                        self.cursor.skip_group()?;
                    }
                    _ => {
                        self.cursor.at = start;
                        return Err(self
                            .cursor
                            .expected("a function, a global or another part of a module"));
                    }
                },
            }
        }
        self.set_module_list("llvm.module_asm", assembly);
        self.module_metadata()?;
        self.link()
    }

    fn set_module_list(&mut self, key: &str, items: Vec<Attr>) {
        if !items.is_empty() {
            self.program.module.set_attr(&mut self.program.ir, key, Attr::array(items));
        }
    }

    fn assigned_string(&mut self) -> Result<Attr> {
        self.cursor.expect(b'=')?;
        self.cursor.string().map(Attr::string)
    }

    fn target(&mut self) -> Result<()> {
        let start = self.cursor.at;
        let word = self.cursor.eat_any(&["triple", "datalayout"]);
        let is_layout =
            word.ok_or_else(|| self.cursor.expected("`triple` or `datalayout`"))? != "triple";
        let value = self.assigned_string()?;
        if is_layout && let Err(error) = DataLayout::parse(value.as_str().unwrap_or("?")) {
            return Err(self.cursor.error_at(start, error.message()));
        }
        let key = if is_layout { "llvm.data_layout" } else { "llvm.target_triple" };
        self.program.module.set_attr(&mut self.program.ir, key, value);
        Ok(())
    }

    fn skip_metadata(&mut self) -> Result<()> {
        self.cursor.identifier(b'!')?;
        self.cursor.expect(b'=')?;
        self.cursor.eat_word("distinct");
        self.cursor.expect(b'!')?;
        self.cursor.word();
        self.cursor.skip_group().map(drop)
    }

    fn append_to_module(&mut self, op: NewOp) -> Op {
        let body = self.program.body();
        Builder::new(&mut self.program.ir, Position::End(body), Loc::Unknown).insert(op)
    }

    fn comdat(&mut self) -> Result<()> {
        let name = self.symbol(b'$')?;
        self.cursor.expect(b'=')?;
        self.cursor.expect_word("comdat")?;
        let kind = self.cursor.eat_known(|word| keywords::COMDAT_KIND.attr(word));
        let kind = kind.ok_or_else(|| self.cursor.expected("a comdat kind"))?;
        let table = self.comdats.unwrap_or_else(|| {
            let op = self.append_to_module(
                llvm::Comdat::build().attr("sym_name", Attr::string(COMDAT_TABLE)),
            );
            op.region(&self.program.ir, 0).add_block(&mut self.program.ir, &[])
        });
        self.comdats = Some(table);
        let selector = llvm::ComdatSelector::build()
            .attr("sym_name", Attr::string(&*name))
            .attr("comdat", kind);
        Builder::new(&mut self.program.ir, Position::End(table), Loc::Unknown).insert(selector);
        Ok(())
    }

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

    fn global(&mut self) -> Result<()> {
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
            let is_typed = !super::instruction::is_expression(self.cursor.peek_word());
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

    fn function(&mut self, start: usize, has_body: bool) -> Result<()> {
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

    /// The strings in the tuples of `!name`.
    fn named_strings(&mut self, name: &'static str) -> Result<Vec<Vec<Attr>>> {
        let strings = |items: Vec<Metadata>| {
            items.iter().filter_map(Metadata::bytes).map(Attr::string).collect()
        };
        self.named_metadata(name)?.iter().map(|tuple| self.items(tuple).map(strings)).collect()
    }

    fn module_metadata(&mut self) -> Result<()> {
        let mut flags = Vec::new();
        for flag in self.named_metadata("llvm.module.flags")? {
            if let [behavior, Metadata::String(key), value] = &self.items(&flag)?[..]
                && let Some(behavior) =
                    behavior.to_attr().and_then(|n| keywords::MODULE_FLAG_BEHAVIOR.word(n))
                && let Some(value) = value.to_attr()
            {
                let params = [keyword(behavior), Attr::string(key), value].map(|param| ("", param));
                flags.push(record("llvm.mlir.module_flag", params));
            }
        }
        if !flags.is_empty() {
            self.append_to_module(llvm::ModuleFlags::build().attr("flags", Attr::array(flags)));
        }
        for options in self.named_strings("llvm.linker.options")? {
            self.append_to_module(
                llvm::LinkerOptions::build().attr("options", Attr::array(options)),
            );
        }
        let libraries = self.named_strings("llvm.dependent-libraries")?.concat();
        self.set_module_list("llvm.dependent_libraries", libraries);
        Ok(())
    }

    /// Settles what needs the whole module: symbols, the types of callees, and block addresses.
    fn link(&mut self) -> Result<()> {
        if let Some((name, &at)) =
            self.symbol_uses.iter().find(|(name, _)| !self.symbols.contains_key(*name))
        {
            return Err(self.cursor.error_at(at, format!("`@{name}` is not declared")));
        }
        let ir = &mut self.program.ir;
        for &(call, name, ty) in &self.direct_calls {
            if self.symbols[&name].attr(ir, "function_type") == Some(Attr::ty(ty)) {
                continue;
            }
            // MLIR calls an alias, or a function under another type, through its address.
            let address = llvm::AddressOf::build()
                .attr("global_name", Attr::symbol(name))
                .result(llvm::ptr_type());
            let mut operands = call.operands(ir);
            operands.insert(0, Builder::before(ir, call).value(address));
            call.set_operands(ir, &operands);
            call.remove_attr(ir, "callee");
            let sizes =
                call.attr(ir, OPERAND_SEGMENTS).and_then(Attr::as_int_array).unwrap_or_default();
            let sizes = sizes.iter().enumerate().map(|(group, size)| size + i64::from(group == 0));
            call.set_attr(ir, OPERAND_SEGMENTS, Attr::int_array(32, sizes));
        }
        for (id, ((function, label), &at)) in self.taken_addresses.iter().enumerate() {
            let Some(&(block, _)) = self.labels.get(function).and_then(|labels| labels.get(label))
            else {
                return Err(self
                    .cursor
                    .error_at(at, format!("`@{function}` has no label `%{label}`")));
            };
            let tag = llvm::BlockTag::build().attr("tag", block_tag(id));
            Builder::new(ir, Position::Start(block), Loc::Unknown).insert(tag);
        }
        Ok(())
    }
}
