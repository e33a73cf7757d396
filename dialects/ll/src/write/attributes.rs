//! The attributes of parameters, functions and calls.

use weftc_core::{Attr, AttrKind, Op, Type};
use weftc_llvm::{CallSite, is_keyword_attribute};

use super::{Writer, join, parameters, spaced, word};
use crate::{arguments, spelling::*};

const FRAME_POINTERS: &[&str] = &["none", "non-leaf", "non-leaf-no-reserve", "reserved", "all"];

impl Writer<'_> {
    /// Entry `index` of a list of dictionaries such as `arg_attrs`, with a space after each.
    pub(super) fn parameter_attributes(&self, op: Op, key: &str, index: usize) -> String {
        let Some(AttrKind::Dictionary(entries)) =
            self.list(op, key).get(index).map(|attr| attr.kind())
        else {
            return String::new();
        };
        spaced(entries.iter().filter_map(|&(name, value)| {
            let name =
                name.strip_prefix("llvm.").or((&*name == "elementtype").then_some("elementtype"))?;
            Some(self.parameter_attribute(name, value).unwrap_or_else(|| {
                self.fail(format_args!("LLVM has no parameter attribute `{name}` = {value}"))
            }))
        }))
    }

    fn parameter_attribute(&self, name: &str, value: Attr) -> Option<String> {
        let bracketed =
            |text: &str| arguments::suits_parameter(name, text).then(|| format!("{name}({text})"));
        Some(match (parameter_argument(name), value.kind()) {
            (Some(Argument::None), AttrKind::Unit) => name.to_owned(),
            (Some(Argument::Text), AttrKind::Unit) if name == "dead_on_return" => name.to_owned(),
            (Some(Argument::Type), AttrKind::Type(ty)) => format!("{name}({})", self.ty(*ty)),
            (Some(Argument::Number), &AttrKind::Integer { value, .. }) => match name {
                "align" => format!("align {}", self.checked_alignment(value)),
                "alignstack" => format!("{name}({})", self.checked_alignment(value)),
                _ => format!("{name}({})", u64::try_from(value).ok()?),
            },
            (Some(Argument::Text), AttrKind::String(_)) => bracketed(value.as_str()?)?,
            (Some(Argument::Text), AttrKind::Integer { value, .. }) => {
                bracketed(&value.to_string())?
            }
            (None, AttrKind::Array(entries)) if name == "passthrough" => {
                spaced(entries.iter().map(|&entry| passthrough(entry)).collect::<Option<Vec<_>>>()?)
            }
            (Some(Argument::Range), _) => {
                let [ty, lower, upper] = parameters(value)[..] else { return None };
                // In MLIR text the type is a bare word.
                let spelled = || Some(Type::int(word(ty)?.strip_prefix('i')?.parse().ok()?));
                let ty = self.ty(ty.as_type().or_else(spelled)?);
                format!("{name}({ty} {}, {})", lower.as_int()?, upper.as_int()?)
            }
            _ => return None,
        })
    }

    pub(super) fn calling_convention(&self, op: Op) -> String {
        let own = op
            .attr(self.ir, "CConv")
            .and_then(|attr| attr.words().next())
            .filter(|&own| own != "ccc");
        spaced(own.map(|own| match to_llvm(CALLING_CONVENTIONS, own) {
            Some(llvm) => llvm.to_owned(),
            None => own.strip_prefix("cc_").map_or(own.to_owned(), |number| format!("cc {number}")),
        }))
    }

    /// The function attributes of a function or a call, with a space after each.
    pub(super) fn function_attributes(&self, op: Op) -> String {
        let mut words = Vec::new();
        for (key, value) in op.attrs(self.ir) {
            match (&*key, value.as_array()) {
                ("passthrough" | CallSite::PASSTHROUGH, Some(entries)) => {
                    words.extend(entries.iter().map(|&entry| {
                        passthrough(entry).unwrap_or_else(|| {
                            self.fail(format_args!("{entry} is no function attribute"))
                        })
                    }));
                }
                _ => words.push(lifted(&key, value).unwrap_or_else(|| {
                    self.fail(format_args!("LLVM has no function attribute `{key}` = {value}"))
                })),
            }
        }
        spaced(words)
    }
}

/// LLVM's text for a function attribute that MLIR holds under a key of its own, or `None` if it is
/// malformed. The text is empty for any other key.
fn lifted(key: &str, value: Attr) -> Option<String> {
    match key {
        CallSite::PASSTHROUGH => None,
        "memory_effects" => memory_effects(value),
        "uwtable_kind" => match value.words().next()? {
            "none" => Some(String::new()),
            kind => arguments::unpack("uwtable", Some(kind)),
        },
        "frame_pointer" => {
            let kind = word(*parameters(value).first()?)?;
            FRAME_POINTERS.contains(&kind).then(|| pair("frame-pointer", kind))
        }
        "target_features" => {
            let features = parameters(value).first()?.as_array()?.iter().map(|it| it.as_str());
            Some(pair("target-features", &features.collect::<Option<Vec<_>>>()?.join(",")))
        }
        "vscale_range" => {
            let bounds = join(parameters(value).into_iter().filter_map(Attr::as_int));
            arguments::unpack(key, Some(&arguments::pack(key, &bounds)?))
        }
        "denormal_fpenv" => denormal_modes(value),
        _ => Some(match (to_llvm(STRING_ATTRIBUTES, key), to_llvm(BOOL_ATTRIBUTES, key)) {
            (Some(name), _) => pair(name, value.as_str()?),
            (_, Some(name)) => pair(name, &(value.as_int()? != 0).to_string()),
            _ => to_llvm(UNIT_ATTRIBUTES, key).unwrap_or_default().to_owned(),
        }),
    }
}

fn pair(name: &str, value: &str) -> String {
    format!("\"{name}\"={}", quoted(value))
}

/// `denormal_fpenv`, as the two strings that say the same up to LLVM 22.
fn denormal_modes(environment: Attr) -> Option<String> {
    let mode = |types: &str, side: &str| {
        Some(match word(environment.get(&format!("{types}_{side}_mode"))?)? {
            "preservesign" => "preserve-sign",
            "positivezero" => "positive-zero",
            same @ ("ieee" | "dynamic") => same,
            _ => return None,
        })
    };
    let modes = |types| Some(format!("{},{}", mode(types, "output")?, mode(types, "input")?));
    let all = pair("denormal-fp-math", &modes("default")?);
    Some(format!("{all} {}", pair("denormal-fp-math-f32", &modes("float")?)))
}

/// Names only the places that differ from the default, since older releases lack the later ones.
fn memory_effects(effects: Attr) -> Option<String> {
    let default = word(effects.get("other")?)?;
    let places = MEMORY_PLACES[1..].iter().filter_map(|&(place, key)| {
        word(effects.get(key)?)
            .filter(|&access| access != default)
            .map(|access| format!(", {place}: {access}"))
    });
    arguments::unpack("memory", Some(&format!("{default}{}", String::from_iter(places))))
}

fn passthrough(entry: Attr) -> Option<String> {
    let (name, value) = match entry.as_array() {
        Some(&[name, value]) => (name, Some(value)),
        _ => (entry, None),
    };
    match (name.as_str().filter(|name| is_keyword_attribute(name)), value) {
        (Some(keyword), None) => arguments::unpack(keyword, None),
        (Some(keyword), Some(value)) => arguments::unpack(keyword, Some(value.as_str()?)),
        (None, None) => name.as_bytes().map(quoted),
        (None, Some(value)) => {
            Some(format!("{}={}", quoted(name.as_bytes()?), quoted(value.as_bytes()?)))
        }
    }
}
