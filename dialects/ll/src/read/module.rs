//! The top level of a module, and what can only be settled at its end.

use weftc_core::{Attr, Builder, Loc, NewOp, Op, Position, Result, declare::OPERAND_SEGMENTS};
use weftc_llvm::{self as llvm, DataLayout, keywords};

use super::{Reader, constant::block_tag, metadata::Metadata};
use crate::spelling::{COMDAT_TABLE, keyword, record};

impl Reader<'_> {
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

    pub(super) fn append_to_module(&mut self, op: NewOp) -> Op {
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
