//! The entities at the top of a module.

use std::fmt::Write;

use weftc_core::{Attr, AttrKind, Op, Program, Value};
use weftc_llvm::{self as llvm, DataLayout, Func, Global, keywords};

use super::{Writer, identifier, join, parameters, spaced, symbol, word};
use crate::spelling::{TLS_MODEL, quoted};

impl Writer<'_> {
    pub(super) fn module(&self, program: &Program) -> String {
        let (ir, module) = (self.ir, *program.module);
        let ops = program.body().op_list(ir);
        let layout = DataLayout::text_of(program);
        self.enter(module);
        if let Some(Err(error)) = layout.as_deref().map(DataLayout::parse) {
            return self.fail(error.message());
        }
        let mut symbols = String::new();
        for &op in &ops {
            self.enter(op);
            self.entity(&mut symbols, op);
            if self.has_failed() {
                return symbols;
            }
        }
        symbols += &self.structors(&ops, "ctors");
        symbols += &self.structors(&ops, "dtors");

        let mut text = String::new();
        text.extend(layout.map(|layout| format!("target datalayout = {}\n", quoted(layout))));
        text.extend(
            self.string(module, "llvm.target_triple")
                .map(|triple| format!("target triple = {triple}\n")),
        );
        for line in self.list(module, "llvm.module_asm").iter().filter_map(|line| line.as_bytes()) {
            _ = writeln!(text, "module asm {}", quoted(line));
        }
        for (name, body) in self.struct_definitions.take() {
            _ = writeln!(text, "{name} = type {body}");
        }
        text += &symbols;
        text.extend(self.intrinsics.take().into_values());
        self.named_metadata(&mut text, module, &ops);
        for (number, node) in self.metadata.take().iter().enumerate() {
            _ = writeln!(text, "!{number} = {node}");
        }
        text
    }

    fn entity(&self, text: &mut String, op: Op) {
        let (ir, name) = (self.ir, op.def(self.ir).name);
        let own = || op.symbol_name(ir).map(symbol).unwrap_or_default();
        if let Some(func) = op.cast::<Func>(ir) {
            self.function(text, func);
        } else if let Some(global) = op.cast::<Global>(ir) {
            _ = writeln!(text, "{} = {}", own(), self.global(global));
        } else if let Some(alias) = op.cast::<llvm::Alias>(ir) {
            let (aliasee, ty) = (alias.aliasee(ir), self.type_attr(op, "alias_type"));
            let target = self.initializer(aliasee);
            // LLVM takes the type of an aliasee that is an expression from the expression.
            let is_expression = aliasee.defining_op().is_some_and(|op| op.operand_count(ir) > 0);
            let pointer = spaced((!is_expression).then(|| self.ty(aliasee.ty(ir))));
            _ = writeln!(
                text,
                "{} = {}alias {ty}, {pointer}{target}",
                own(),
                self.variable_prefix(op, false)
            );
        } else if let Some(ifunc) = op.cast::<llvm::IFunc>(ir) {
            let (ty, pointer) =
                (self.type_attr(op, "i_func_type"), self.type_attr(op, "resolver_type"));
            let resolver = ifunc.resolver(ir).as_symbol().map(symbol).unwrap_or_default();
            _ = writeln!(
                text,
                "{} = {}ifunc {ty}, {pointer} {resolver}",
                own(),
                self.variable_prefix(op, false)
            );
        } else if op.is::<llvm::Comdat>(ir) {
            for selector in op.descendants(ir) {
                let name = identifier(
                    '$',
                    selector.symbol_name(ir).map_or("", |name| name.as_str()).as_bytes(),
                );
                _ = writeln!(
                    text,
                    "{name} = comdat {}",
                    self.enumerator(selector, "comdat", keywords::COMDAT_KIND)
                );
            }
        } else if !matches!(
            name,
            "llvm.mlir.global_ctors"
                | "llvm.mlir.global_dtors"
                | "llvm.module_flags"
                | "llvm.linker_options"
        ) {
            self.fail(format_args!("`{name}` cannot be at the top of a module"));
        }
    }

    /// Linkage and visibility. Only a variable's declaration spells `external`.
    fn prefix(&self, op: Op, is_declaration: bool) -> String {
        let (ir, linkage) = (self.ir, llvm::linkage(self.ir, op));
        let visibility = self.enumerator(op, "visibility_", keywords::VISIBILITY);
        if linkage == "extern_weak" && !is_declaration
            || matches!(linkage, "appending" | "common") && !op.is::<Global>(ir)
        {
            self.fail(format_args!("this definition cannot have `{linkage}` linkage"));
        } else if llvm::has_local_linkage(ir, op) && !visibility.is_empty() {
            self.fail(format_args!("a symbol with `{linkage}` linkage cannot be `{visibility}`"));
        }
        let is_spelled = linkage != "external" || is_declaration && op.is::<Global>(ir);
        spaced(is_spelled.then_some(linkage))
            + &self.flag(op, "dso_local", "dso_local")
            + &spaced([visibility])
    }

    fn variable_prefix(&self, op: Op, is_declaration: bool) -> String {
        let model = op.attr(self.ir, TLS_MODEL).map(|model| match model.as_str() {
            Some(word @ ("localdynamic" | "initialexec" | "localexec")) => format!("({word})"),
            _ => self.fail(format_args!("{model} is no model of thread-local storage")),
        });
        let thread_local = op
            .attr(self.ir, "thread_local_")
            .map(|_| format!("thread_local{}", model.unwrap_or_default()));
        self.prefix(op, is_declaration) + &spaced(thread_local) + &self.unnamed_addr(op)
    }

    fn unnamed_addr(&self, op: Op) -> String {
        spaced([self.enumerator(op, "unnamed_addr", keywords::UNNAMED_ADDR)])
    }

    /// The section, comdat and alignment of a global or a function.
    fn placement(&self, op: Op) -> impl Iterator<Item = String> {
        let section = self.string(op, "section").map(|section| format!("section {section}"));
        let comdat = op.attr(self.ir, "comdat").map(|reference| match reference.kind() {
            AttrKind::SymbolRef(path) if path.len() == 2 && self.comdats.contains(&path[1]) => {
                format!("comdat({})", identifier('$', path[1].as_bytes()))
            }
            _ => self.fail(format_args!("{reference} names no `llvm.comdat_selector`")),
        });
        [section, comdat, self.alignment(op)].into_iter().flatten()
    }

    fn initializer(&self, value: Value) -> String {
        self.expression(value).unwrap_or_else(|| {
            self.fail("this initializer is no constant expression, or is too large")
        })
    }

    fn global(&self, global: Global) -> String {
        let (ir, op) = (self.ir, *global);
        let ty = global.value_type(ir);
        let is_external = matches!(llvm::linkage(ir, op), "external" | "extern_weak");
        let value = global.value(ir).map(|value| self.attr_constant(value, ty));
        let value = value.or_else(|| global.initial_value(ir).map(|value| self.initializer(value)));
        let value = value.or_else(|| (!is_external).then(|| "undef".to_owned()));
        let space = self.number(op, "addr_space").and_then(|space| self.address_space(space));
        format!(
            "{}{}{}{} {}{}{}",
            self.variable_prefix(op, value.is_none()),
            spaced(space),
            self.flag(op, "externally_initialized", "externally_initialized"),
            if global.is_constant(ir) { "constant" } else { "global" },
            self.ty(ty),
            value.map(|value| format!(" {value}")).unwrap_or_default(),
            String::from_iter(self.placement(op).map(|clause| format!(", {clause}"))),
        )
    }

    fn function(&self, text: &mut String, func: Func) {
        let (ir, op) = (self.ir, *func);
        let (signature, body) = (func.signature(ir), func.body(ir));
        let names = self.name_body(body);
        self.enter(op);
        let arguments = body.entry(ir).map(|entry| entry.arguments(ir)).unwrap_or_default();
        let parameters = signature.parameters().enumerate().map(|(index, ty)| {
            let name =
                arguments.get(index).map(|&argument| names.value(argument)).unwrap_or_default();
            format!("{} {}{name}", self.ty(ty), self.parameter_attributes(op, "arg_attrs", index))
                .trim_end()
                .to_owned()
        });
        let collector = self.string(op, "garbageCollector").map(|name| format!("gc {name}"));
        let personality =
            func.personality(ir).and_then(Attr::as_symbol).filter(|_| !func.is_declaration(ir));
        let personality =
            personality.map(|name| format!("personality ptr {}", self.known_symbol(name)));
        _ = write!(
            text,
            "\n{} {}{}{}{} {}({}) {}{}{}",
            if func.is_declaration(ir) { "declare" } else { "define" },
            self.prefix(op, func.is_declaration(ir)),
            self.calling_convention(op),
            self.parameter_attributes(op, "res_attrs", 0),
            self.result_type(signature.result),
            symbol(func.name(ir)),
            join(parameters.chain(signature.is_variadic.then(|| "...".to_owned()))),
            self.unnamed_addr(op),
            self.function_attributes(op),
            spaced(self.placement(op).chain(collector).chain(personality)),
        );
        if func.is_declaration(ir) {
            text.truncate(text.trim_end().len());
        } else {
            text.push_str("{\n");
            self.body(text, body, &names);
            text.push('}');
        }
        text.push('\n');
    }

    /// `@llvm.global_ctors` or `@llvm.global_dtors`, from all ops that add to it.
    fn structors(&self, ops: &[Op], key: &str) -> String {
        const ENTRY: &str = "{ i32, ptr, ptr }";
        let pointer =
            |attr: &Attr| attr.as_symbol().map_or("null".to_owned(), |it| self.known_symbol(it));
        let mut entries = Vec::new();
        for &op in ops
            .iter()
            .filter(|op| op.def(self.ir).name.strip_prefix("llvm.mlir.global_") == Some(key))
        {
            self.enter(op);
            let rows = self
                .list(op, key)
                .iter()
                .zip(self.list(op, "priorities"))
                .zip(self.list(op, "data"));
            entries.extend(rows.map(|((function, priority), data)| {
                let priority = priority.as_int().unwrap_or(0);
                format!(
                    "{ENTRY} {{ i32 {priority}, ptr {}, ptr {} }}",
                    pointer(function),
                    pointer(data)
                )
            }));
        }
        match entries.len() {
            0 => String::new(),
            count => format!(
                "@llvm.global_{key} = appending global [{count} x {ENTRY}] [{}]\n",
                join(entries)
            ),
        }
    }

    fn named_metadata(&self, text: &mut String, module: Op, ops: &[Op]) {
        let ir = self.ir;
        let item = |attr: &Attr| match (attr.as_bytes(), attr.value_type()) {
            (Some(bytes), _) => Some(format!("!{}", quoted(bytes))),
            (_, ty) => Some(format!("{} {}", self.ty(ty?), attr.as_int()?)),
        };
        let tuple = |items: &[Attr]| {
            Some(format!("!{{{}}}", join(items.iter().map(item).collect::<Option<Vec<_>>>()?)))
        };
        let flag = |&flag: &Attr| {
            let [behavior, key, value] = parameters(flag)[..] else { return None };
            let behavior = keywords::MODULE_FLAG_BEHAVIOR.attr(word(behavior)?)?.as_int()?;
            tuple(&[Attr::int(behavior, weftc_core::Type::int(32)), key, value])
        };
        let flags = ops
            .iter()
            .filter(|op| op.is::<llvm::ModuleFlags>(ir))
            .flat_map(|&op| self.list(op, "flags"));
        let options = ops.iter().filter(|op| op.is::<llvm::LinkerOptions>(ir));
        let libraries = self.list(module, "llvm.dependent_libraries").chunks(1);
        let lists: [(&str, Vec<String>); 3] = [
            ("llvm.module.flags", flags.filter_map(flag).collect()),
            (
                "llvm.linker.options",
                options.filter_map(|&op| tuple(self.list(op, "options"))).collect(),
            ),
            ("llvm.dependent-libraries", libraries.filter_map(tuple).collect()),
        ];
        for (name, nodes) in lists.into_iter().filter(|(_, nodes)| !nodes.is_empty()) {
            _ = writeln!(
                text,
                "!{name} = !{{{}}}",
                join(nodes.into_iter().map(|node| self.numbered(node)))
            );
        }
    }
}
