//! The attributes of parameters, functions and calls.

use weftc_core::{Attr, AttrKind, Op};
use weftc_llvm::{CallSite, is_keyword_attribute};

use super::{Writer, join, parameters, spaced, word};
use crate::spelling::*;

impl Writer<'_> {
    /// Entry `index` of a list of dictionaries such as `arg_attrs`, with a space after each.
    pub(super) fn parameter_attributes(&self, op: Op, key: &str, index: usize) -> String {
        let Some(AttrKind::Dictionary(entries)) =
            self.list(op, key).get(index).map(|attr| attr.kind())
        else {
            return String::new();
        };
        spaced(entries.iter().filter_map(|(name, value)| {
            let name = name
                .strip_prefix("llvm.")
                .or((&**name == "elementtype").then_some("elementtype"))?;
            Some(match (parameter_argument(name), value.kind()) {
                (Some(Argument::None | Argument::Text), AttrKind::Unit) => name.to_owned(),
                (Some(Argument::Type), AttrKind::Type(ty)) => format!("{name}({})", self.ty(*ty)),
                (Some(Argument::Number), AttrKind::Integer { value, .. }) => match name {
                    "align" => format!("align {value}"),
                    _ => format!("{name}({value})"),
                },
                (Some(Argument::Text), AttrKind::String(_)) => {
                    format!("{name}({})", value.as_str()?)
                }
                (Some(Argument::Text), AttrKind::Integer { value, .. }) => {
                    format!("{name}({value})")
                }
                (None, AttrKind::Array(entries)) if name == "passthrough" => {
                    spaced(entries.iter().filter_map(|&entry| passthrough(entry)))
                }
                (Some(Argument::Range), _) => {
                    let [ty, lower, upper] = parameters(*value)[..] else { return None };
                    format!(
                        "{name}({} {}, {})",
                        self.ty(ty.as_type()?),
                        lower.as_int()?,
                        upper.as_int()?
                    )
                }
                _ => self.fail(format_args!("LLVM has no parameter attribute `{name}` = {value}")),
            })
        }))
    }

    pub(super) fn calling_convention(&self, op: Op) -> String {
        let own = op
            .attr(self.ir, "CConv")
            .and_then(|attr| attr.words().next())
            .filter(|&own| own != "ccc");
        spaced(own.map(|own| match CALLING_CONVENTIONS.iter().find(|&&(_, mlir)| mlir == own) {
            Some((llvm, _)) => (*llvm).to_owned(),
            None => own.strip_prefix("cc_").map_or(own.to_owned(), |number| format!("cc {number}")),
        }))
    }

    /// The function attributes of a function or a call, with a space after each.
    pub(super) fn function_attributes(&self, op: Op) -> String {
        let mut words = Vec::new();
        for (key, value) in op.attrs(self.ir) {
            if matches!(&*key, "passthrough" | CallSite::PASSTHROUGH) {
                for &entry in value.as_array().unwrap_or_default() {
                    words.push(passthrough(entry).unwrap_or_else(|| {
                        self.fail(format_args!("{entry} is no function attribute"))
                    }));
                }
            } else {
                words.extend(lifted(&key, value));
            }
        }
        spaced(words)
    }
}

/// LLVM's text for a function attribute that MLIR holds under a key of its own.
fn lifted(key: &str, value: Attr) -> Option<String> {
    let in_llvm = |table: &[(&'static str, &str)]| {
        table.iter().find(|(_, own)| *own == key).map(|&(llvm, _)| llvm)
    };
    let pair = |name: &str, value: &str| Some(format!("\"{name}\"={}", quoted(value)));
    match key {
        "memory_effects" => memory_effects(value),
        "uwtable_kind" => match value.words().next()? {
            "none" => None,
            "sync" => Some("uwtable(sync)".to_owned()),
            _ => Some("uwtable".to_owned()),
        },
        "frame_pointer" => pair("frame-pointer", word(*parameters(value).first()?)?),
        "target_features" => {
            let features = parameters(value)
                .first()?
                .as_array()?
                .iter()
                .filter_map(|feature| feature.as_str());
            pair("target-features", &Vec::from_iter(features).join(","))
        }
        "vscale_range" => Some(format!(
            "vscale_range({})",
            join(parameters(value).into_iter().filter_map(Attr::as_int))
        )),
        _ => match (in_llvm(STRING_ATTRIBUTES), in_llvm(BOOL_ATTRIBUTES)) {
            (Some(name), _) => pair(name, value.as_str()?),
            (_, Some(name)) => pair(name, &(value.as_int()? != 0).to_string()),
            _ => in_llvm(UNIT_ATTRIBUTES).map(str::to_owned),
        },
    }
}

/// Names only the places that differ from the default, since older releases lack the later ones.
fn memory_effects(effects: Attr) -> Option<String> {
    let default = word(effects.get("other")?)?;
    let places = MEMORY_PLACES[1..].iter().filter_map(|&(place, key)| {
        word(effects.get(key)?)
            .filter(|&access| access != default)
            .map(|access| format!(", {place}: {access}"))
    });
    Some(format!("memory({default}{})", String::from_iter(places)))
}

fn passthrough(entry: Attr) -> Option<String> {
    let (name, value) = match entry.as_array() {
        Some(&[name, value]) => (name, Some(value)),
        _ => (entry, None),
    };
    let Some(name) = name.as_str().filter(|name| is_keyword_attribute(name)) else {
        let value = value
            .map_or(Some(String::new()), |value| Some(format!("={}", quoted(value.as_bytes()?))));
        return Some(quoted(name.as_bytes()?) + &value?);
    };
    let Some(value) = value else { return Some(name.to_owned()) };
    let text = value.as_str()?;
    let arguments = match (name, text.parse::<u64>()) {
        ("allocsize", Ok(bits)) if bits as u32 == u32::MAX => (bits >> 32).to_string(),
        ("allocsize" | "vscale_range", Ok(bits)) => format!("{}, {}", bits >> 32, bits as u32),
        ("allockind", Ok(bits)) => {
            let kinds = ALLOCATION_KINDS.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
            quoted(Vec::from_iter(kinds.map(|(_, kind)| *kind)).join(","))
        }
        _ => text.to_owned(),
    };
    Some(format!("{name}({arguments})"))
}
