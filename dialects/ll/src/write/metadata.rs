//! The metadata that attributes stand for.

use weftc_core::{Attr, AttrKind, Op};

use super::{Writer, join};
use crate::spelling::*;

impl Writer<'_> {
    /// `, !kind !N` for each attribute of an instruction that is metadata in LLVM.
    pub(super) fn attachments(&self, op: Op) -> String {
        let mut text = String::new();
        for (key, value) in op.attrs(self.ir) {
            let kinds = (to_llvm(SCOPE_METADATA, &key), to_llvm(UNIT_METADATA, &key));
            let attachment = match (&*key, kinds.0, kinds.1) {
                ("tbaa", ..) => match value.as_array() {
                    Some(&[tag]) => Some(("tbaa", self.node(tag))),
                    _ => None,
                },
                ("loop_annotation", ..) => Some(("llvm.loop", self.node(value))),
                ("branch_weights", ..) => value.as_int_array().map(|weights| {
                    let weights = join(weights.iter().map(|weight| format!("i32 {weight}")));
                    ("prof", format!("!{{!\"branch_weights\", {weights}}}"))
                }),
                (_, Some(kind), _) => Some((kind, self.node(value))),
                (.., Some(kind @ "nontemporal")) => Some((kind, "!{i32 1}".to_owned())),
                (.., kind) => kind.map(|kind| (kind, "!{}".to_owned())),
            };
            text.extend(attachment.map(|(kind, node)| format!(", !{kind} {node}")));
        }
        text
    }

    /// Adds a numbered node, and gives a reference to it.
    pub(super) fn numbered(&self, text: String) -> String {
        let mut nodes = self.metadata.borrow_mut();
        nodes.push(text);
        format!("!{}", nodes.len() - 1)
    }

    /// A reference to the node for an attribute.
    pub(super) fn node(&self, attr: Attr) -> String {
        if let Some(number) = self.node_numbers.borrow().get(&attr) {
            return format!("!{number}");
        }
        let number = self.metadata.borrow().len();
        self.node_numbers.borrow_mut().insert(attr, number);
        let own = self.numbered(String::new());
        let text = self
            .node_text(attr, &own)
            .unwrap_or_else(|| self.fail(format_args!("{attr} is no metadata")));
        self.metadata.borrow_mut()[number] = text;
        own
    }

    fn node_text(&self, attr: Attr, own: &str) -> Option<String> {
        let AttrKind::Dialect { name, .. } = attr.kind() else {
            return Some(format!(
                "!{{{}}}",
                join(attr.as_array()?.iter().map(|&item| self.node(item)))
            ));
        };
        let string = |key| attr.get(key)?.as_bytes().map(|bytes| format!("!{}", quoted(bytes)));
        let node = |key| attr.get(key).map(|value| self.node(value));
        let distinct = |items: Vec<String>| {
            Some(format!("distinct !{{{}}}", join([own.to_owned()].into_iter().chain(items))))
        };
        let items = match &**name {
            "llvm.tbaa_root" => Vec::from_iter(string("id")),
            "llvm.tbaa_type_desc" => {
                let mut items = vec![string("id")?];
                for (ty, offset) in tbaa_members_in(attr.get("members")?)? {
                    items.extend([self.node(ty), format!("i64 {offset}")]);
                }
                items
            }
            "llvm.tbaa_tag" => {
                let mut items = vec![
                    node("base_type")?,
                    node("access_type")?,
                    format!("i64 {}", attr.get("offset")?.as_int()?),
                ];
                items.extend(
                    (attr.get("constant") == Some(Attr::bool(true))).then(|| "i64 1".to_owned()),
                );
                items
            }
            "llvm.alias_scope" | "llvm.alias_scope_domain" => {
                return distinct(node("domain").into_iter().chain(string("description")).collect());
            }
            "llvm.loop_annotation" => return distinct(loop_properties(attr)),
            _ => return None,
        };
        Some(format!("!{{{}}}", join(items)))
    }
}

fn loop_properties(annotation: Attr) -> Vec<String> {
    let property = |&(name, group, key): &(&str, Option<&str>, &str)| {
        let value =
            group.map_or(Some(annotation), |group| annotation.get(group))?.get(key)?.as_int()?;
        match key {
            "count" | "width" => Some(format!("!{{!\"{name}\", i32 {value}}}")),
            _ => (value != 0).then(|| format!("!{{!\"{name}\"}}")),
        }
    };
    LOOP_PROPERTIES.iter().filter_map(property).collect()
}
