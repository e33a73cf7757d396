//! Finds a function by the name that it has in its source language.

use cpp_demangle::{DemangleOptions, Symbol};
use weftc_core::{Diagnostic, Loc, Name, Op, Program, Result, Traits, did_you_mean};

/// The most functions that an error lists.
const MAX_LISTED: usize = 8;

/// The one defined function that `name` stands for. A symbol name wins over any other spelling.
pub fn find_function(program: &Program, name: &str) -> Result<Op> {
    let ir = &program.ir;
    let functions =
        program.symbols().into_iter().filter(|(_, op)| op.def(ir).has(Traits::CALLABLE));
    let (defined, declared): (Vec<(Name, Op)>, Vec<_>) =
        functions.partition(|(_, op)| op.region(ir, 0).entry(ir).is_some());
    let mut found: Vec<_> = defined.iter().filter(|(symbol, _)| is_named(symbol, name)).collect();
    if let Some(&exact) = found.iter().find(|(symbol, _)| &**symbol == name) {
        found = vec![exact];
    }
    match found[..] {
        [&(_, function)] => Ok(function),
        [] => Err(match declared.iter().find(|(symbol, _)| is_named(symbol, name)) {
            Some((_, op)) => {
                Diagnostic::error(op.loc(ir), format!("`{name}` is declared, but not defined"))
                    .with_help("add the file that defines it")
            }
            None => {
                // The inline functions of system headers would hide the program's own.
                let is_system = |op: Op| {
                    op.loc(ir).source().is_some_and(|point| {
                        point.file.starts_with("/usr/") && point.file.contains("/include/")
                    })
                };
                let own = defined.iter().filter(|&&(_, op)| !is_system(op));
                unknown(name, own.map(|(symbol, _)| SourceName::of(symbol).path))
            }
        }),
        _ => {
            let error = format!("`{name}` names {} functions", found.len());
            let error = Diagnostic::error(Loc::Unknown, error)
                .with_help("give one of these names in full, or its symbol");
            Err(found.iter().take(MAX_LISTED).fold(error, |error, (symbol, op)| {
                error.with_note(
                    op.loc(ir),
                    format!("`{}` has the symbol {symbol}", source_name(symbol)),
                )
            }))
        }
    }
}

fn unknown(name: &str, defined: impl Iterator<Item = String>) -> Diagnostic {
    let names: Vec<String> = defined.collect();
    let unscoped = names.iter().filter_map(|name| name.rsplit("::").next());
    let help =
        did_you_mean(name, names.iter().map(String::as_str).chain(unscoped)).unwrap_or_else(|| {
            let listed: Vec<_> =
                names.iter().take(MAX_LISTED).map(|name| format!("`{name}`")).collect();
            match names.len() {
                0 => "the program defines no function".into(),
                1..=MAX_LISTED => format!("the program defines {}", listed.join(", ")),
                all => {
                    format!(
                        "the program defines {} and {} more",
                        listed.join(", "),
                        all - MAX_LISTED
                    )
                }
            }
        });
    Diagnostic::error(Loc::Unknown, format!("no function is named `{name}`")).with_help(help)
}

/// Whether `name` is a way to write the function with this symbol: the symbol itself, or its
/// C, C++ or Fortran name with or without scopes, template arguments and parameters.
pub fn is_named(symbol: &str, name: &str) -> bool {
    if symbol == name {
        return true;
    }
    let own = SourceName::of(symbol);
    let mut name = name.replace(' ', "");
    if own.is_fortran {
        name.make_ascii_lowercase();
    }
    let spellings = [without_template_arguments(&own.path), own.path, own.signature];
    spellings.iter().any(|spelling| {
        let spelling = spelling.replace(' ', "");
        spelling
            .strip_suffix(&name)
            .is_some_and(|scope| scope.is_empty() || (scope.ends_with("::") && !name.is_empty()))
    })
}

/// The name to show for a symbol.
pub(crate) fn source_name(symbol: &str) -> String {
    SourceName::of(symbol).signature
}

/// The name of a symbol with its scopes, and without template arguments or parameters.
pub(crate) fn source_path(symbol: &str) -> String {
    without_template_arguments(&SourceName::of(symbol).path)
}

struct SourceName {
    /// With its scopes, joined by `::`.
    path: String,
    /// The path, and in C++ the parameters.
    signature: String,
    is_fortran: bool,
}

impl SourceName {
    fn of(symbol: &str) -> Self {
        // LLVM tells apart static functions of one name by a suffix after a dot.
        let stem = symbol.split('.').next().unwrap_or(symbol);
        let plain = |path: String, is_fortran| Self { signature: path.clone(), path, is_fortran };
        if let Some(parts) = stem.strip_prefix("_Q") {
            // flang puts a capital before each part: a module, a host or the procedure.
            let parts =
                parts.split(|c: char| c.is_ascii_uppercase()).filter(|part| !part.is_empty());
            return plain(parts.collect::<Vec<_>>().join("::"), true);
        }
        Self::demangled(stem).unwrap_or_else(|| match stem.strip_suffix('_') {
            Some(name) if !name.contains(char::is_uppercase) => plain(name.into(), true),
            _ => plain(stem.into(), false),
        })
    }

    fn demangled(symbol: &str) -> Option<Self> {
        let symbol = symbol.starts_with("_Z").then(|| Symbol::new(symbol).ok())??;
        let options = DemangleOptions::new().no_return_type();
        let [signature, path] = [options, options.no_params()]
            .map(|options| symbol.demangle_with_options(&options).ok());
        Some(Self { path: path?, signature: signature?, is_fortran: false })
    }
}

fn without_template_arguments(path: &str) -> String {
    let mut depth = 0;
    let is_outside = |&c: &char| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c != '>'
    };
    path.chars().filter(is_outside).collect()
}
