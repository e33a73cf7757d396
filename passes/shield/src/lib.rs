//! Keeps LLVM's optimizer from making the choices that are Weft's.
//!
//! [`Shield::apply`] edits unoptimized IR, and [`Shield::remove`] undoes in the optimized IR what was only a disguise:
//!
//! - A kernel is `weak`, so nothing inlines it, specializes it or reasons about its calls.
//! - It calls private copies of its helpers, which are always inlined. So what follows never
//!   changes host code that shares a helper.
//! - There, a math function is opaque and pure: it sets no `errno`, and is not folded or rewritten.
//! - Routines of the compilers' runtimes have bodies there, and Fortran's heap is [the stack](settle_heap).
//! - Everywhere, `fmuladd` is opaque, for LLVM would fold it as fused.
//!
//! With no kernel named, any code may become one, and any may stay on the host. So math functions
//! are opaque everywhere but keep their effects, and loops stay with their `restrict` parameters.

mod heap;
mod outline;
mod routines;
mod runtime;

use weftc_core::{Map, Set};

pub use heap::settle_heap;
use outline::{Function, Outline, Reference, references, rename, words};
use runtime::Runtime;

const OPAQUE: &str = "weft.opaque.";
/// Messages show a symbol only up to its first dot.
const COPY: &str = ".in_kernel";

const LINKAGES: [&str; 7] =
    ["private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr"];

/// The `double` names of the C math functions that may set `errno` or round inexactly.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 \
    expm1 fdim fmod hypot ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround \
    nextafter pow powi remainder scalbn sin sinh tan tanh tgamma";

/// An unoptimized module, as LLVM prints it, and the functions that must stay whole.
pub struct Shield<'a> {
    module: Outline<'a>,
    kernels: Vec<&'a str>,
}

/// What to optimize.
#[non_exhaustive]
pub struct Shielded {
    /// In LLVM IR.
    pub module: String,
    /// C++20 that defines what its kernels call in place of flang's runtime. It needs no header.
    pub runtime: Option<String>,
}

impl<'a> Shield<'a> {
    /// `names` are as in the source. Gives `None` if one of them means no function.
    pub fn new(module: &'a str, names: &[&str]) -> Option<Self> {
        let module = Outline::of(module);
        Some(Self { kernels: symbols_for(&module, names)?, module })
    }

    pub fn apply(&self) -> Shielded {
        apply(&self.module, &self.kernels)
    }

    /// Removes the disguises from what the optimizer has made of [`Self::apply`].
    pub fn remove(&self, optimized: &str) -> String {
        remove(optimized, &self.module, &self.kernels)
    }
}

/// Every function that one of `names` could mean, as the module spells it; `None` if one means none.
fn symbols_for<'a>(module: &Outline<'a>, names: &[&str]) -> Option<Vec<&'a str>> {
    let mut symbols = Vec::new();
    for name in names {
        let is_named = |symbol: &&str| weftc_ownership::is_named(&outline::unquote(symbol), name);
        let named: Vec<_> = module.functions.keys().copied().filter(is_named).collect();
        // An exact symbol wins, and any other tie is for the caller to report.
        match named.iter().find(|symbol| outline::unquote(symbol) == *name) {
            Some(&exact) => symbols.push(exact),
            None if named.is_empty() => return None,
            None => symbols.extend(named),
        }
    }
    Some(symbols)
}

fn apply(module: &Outline, kernels: &[&str]) -> Shielded {
    let helpers = helpers(module, kernels);
    let (mut declarations, mut runtime) = (Map::default(), Runtime::default());
    let mut redirect = |body: &str| {
        rename(&runtime.redirect(module, &heap::redirect(body)), b'@', |callee| match callee {
            Reference { is_callee: false, .. } => None,
            Reference { name, .. } if helpers.contains(name) => Some(copy_name(name)),
            Reference { name, .. } => {
                let own = module.declarations.get(name)?;
                let (symbol, declaration) =
                    routines::replacement(name).or_else(|| pure_math(name, own))?;
                declarations.insert(symbol.clone(), declaration);
                Some(symbol)
            }
        })
    };

    let mut text = module.prologue.join("\n") + "\n";
    for (symbol, function) in &module.functions {
        if kernels.contains(symbol) {
            let body = &redirect(function.body);
            let (prefix, suffix) =
                (&relink(function, "weak"), &inlining(module, function, "noinline"));
            text += &Function { prefix, suffix, body, ..*function }.print(symbol);
        } else if kernels.is_empty() && has_restricted_loop(module, function) {
            let suffix = &inlining(module, function, "noinline");
            text += &Function { suffix, ..*function }.print(symbol);
        } else {
            text += &function.print(symbol);
        }
    }
    let mut copies = String::new();
    for symbol in &helpers {
        let function = &module.functions[symbol];
        let body = &redirect(function.body);
        let prefix = &relink(function, "internal");
        let suffix = inlining(module, function, "alwaysinline");
        let suffix = &join(words(&suffix).filter(|word| !word.starts_with("comdat")));
        copies += &Function { prefix, suffix, body, ..*function }.print(&copy_name(symbol));
    }
    text += &with_own_metadata(module, &copies);

    declarations.retain(|symbol, _| !module.declarations.contains_key(symbol.as_str()));
    let source = runtime.source();
    let heap = (source.is_some() || heap::is_used(&text)).then_some(heap::DECLARATIONS);
    let declarations =
        declarations.values().map(String::as_str).chain(runtime.declarations()).chain(heap);
    for line in declarations.chain(module.declarations.values().chain(&module.epilogue).copied()) {
        text.extend([line, "\n"]);
    }
    let text = rename(&text, b'@', |Reference { name, .. }| {
        let may_be_in_kernel = || kernels.is_empty() && module.declarations.contains_key(name);
        let is_opaque =
            name.starts_with("llvm.fmuladd.") || (may_be_in_kernel() && is_inexact(name));
        is_opaque.then(|| format!("{OPAQUE}{name}"))
    });
    Shielded { module: text, runtime: source }
}

/// Whether inlining a function would take from its loops the promise of a `restrict` parameter.
fn has_restricted_loop(module: &Outline, function: &Function) -> bool {
    let is_restrict = |it: &str| it.contains(" noalias ") && !it.contains(" sret(");
    let attributes = words(function.suffix).filter_map(|word| module.attribute_groups.get(word));
    function.parameters.split(", ").any(is_restrict)
        && (function.body.contains("!llvm.loop") || jumps_back(function.body))
        && !attributes.flat_map(|group| words(group)).any(|word| word == "alwaysinline")
}

/// Whether a branch goes to an earlier block. Flang does not mark its loops.
fn jumps_back(body: &str) -> bool {
    let mut labels = Set::default();
    body.lines().any(|line| {
        labels.extend(words(line).next().and_then(|word| word.strip_suffix(':')));
        line.starts_with("  br ") && references(line, b'%').any(|it| labels.contains(it.name))
    })
}

fn is_inexact(name: &str) -> bool {
    let stem = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next()).unwrap_or(name);
    MATH.split(' ').any(|known| stem == known || stem.strip_suffix(['f', 'l']) == Some(known))
}

fn remove(optimized: &str, original: &Outline, kernels: &[&str]) -> String {
    let module = Outline::of(optimized);
    let mut text = module.prologue.join("\n") + "\n";
    for (symbol, function) in &module.functions {
        if kernels.contains(symbol) {
            let linkage = match linkage(&original.functions[symbol]) {
                // The body of a C `inline` function need not be anywhere else.
                Some("available_externally") => "weak_odr",
                other => other.unwrap_or_default(),
            };
            text += &Function { prefix: &relink(function, linkage), ..*function }.print(symbol);
        } else {
            text += &function.print(symbol);
        }
    }
    let declarations = module.declarations.iter().filter(|(symbol, _)| {
        !symbol.strip_prefix(OPAQUE).is_some_and(|real| module.declarations.contains_key(real))
    });
    for line in declarations.map(|(_, line)| line).chain(&module.epilogue) {
        text.extend([line, "\n"]);
    }
    rename(&text, b'@', |symbol| symbol.name.strip_prefix(OPAQUE).map(str::to_owned))
}

/// The other defined functions that the kernels call, directly or not.
fn helpers<'a>(module: &Outline<'a>, kernels: &[&str]) -> Set<&'a str> {
    let mut helpers = Set::default();
    let mut pending: Vec<_> = kernels.iter().map(|&kernel| module.functions[kernel]).collect();
    while let Some(caller) = pending.pop() {
        for callee in references(caller.body, b'@').filter(|symbol| symbol.is_callee) {
            // The targets of a computed `goto` belong to the original.
            if let Some(function) = module.functions.get(callee.name)
                && !kernels.contains(&callee.name)
                && !function.body.contains("\n  indirectbr ")
                && helpers.insert(callee.name)
            {
                pending.push(*function);
            }
        }
    }
    helpers
}

fn copy_name(symbol: &str) -> String {
    match symbol.strip_suffix('"') {
        Some(open) => format!("{open}{COPY}\""),
        None => format!("{symbol}{COPY}"),
    }
}

/// What a kernel calls instead of the math function `name`, and its declaration.
fn pure_math(name: &str, declaration: &str) -> Option<(String, String)> {
    let symbol = match name {
        // A square root is correctly rounded, so the optimizer has no choice to make.
        "sqrt" => "llvm.sqrt.f64".to_owned(),
        "sqrtf" => "llvm.sqrt.f32".to_owned(),
        _ if is_inexact(name) => format!("{OPAQUE}{name}"),
        _ => return None,
    };
    let (before, after) = declaration.split_once(&format!("@{name}"))?;
    let result = words(before).last()?;
    let parameters = &after[..=after.rfind(')')?];
    let declaration =
        format!("declare {result} @{symbol}{parameters} nounwind readnone willreturn");
    Some((symbol, declaration))
}

fn linkage<'a>(function: &Function<'a>) -> Option<&'a str> {
    words(function.prefix).next().filter(|word| LINKAGES.contains(word))
}

/// The function's prefix with another linkage. A private function may state no visibility.
fn relink(function: &Function, linkage: &str) -> String {
    let stays = |word: &&str| !LINKAGES.contains(word) && !["hidden", "protected"].contains(word);
    join([linkage].into_iter().chain(words(function.prefix).filter(stays)))
}

/// The function's suffix with `policy` as its one attribute about inlining.
fn inlining(module: &Outline, function: &Function, policy: &str) -> String {
    let spelled_out = |word| words(module.attribute_groups.get(word).copied().unwrap_or(word));
    let mut suffix: Vec<_> = words(function.suffix).flat_map(spelled_out).collect();
    suffix.retain(|word| !["noinline", "alwaysinline", "optnone"].contains(word));
    let attributes = suffix.iter().take_while(|word| word.ends_with("unnamed_addr")).count();
    suffix.insert(attributes, policy);
    join(suffix.into_iter())
}

/// Gives copied functions copies of their metadata, for two functions may not share a debug scope.
/// LLVM merges again each copied node that is not `distinct`.
fn with_own_metadata(module: &Outline, copies: &str) -> String {
    let offset = module.metadata.keys().max().map_or(0, |last| last + 1);
    let renumber = |text: &str, needed: &mut Set<u32>| {
        rename(text, b'!', |node| {
            let number: u32 = node.name.parse().ok()?;
            let is_shared = module.metadata.get(&number)?.starts_with("distinct !DICompileUnit");
            (!is_shared).then(|| {
                needed.insert(number);
                (number + offset).to_string()
            })
        })
    };
    let mut needed = Set::default();
    let mut text = renumber(copies, &mut needed);
    let mut done = 0;
    while let Some(&number) = needed.get_index(done) {
        let node = renumber(module.metadata[&number], &mut needed);
        text += &format!("!{} = {node}\n", number + offset);
        done += 1;
    }
    text
}

fn join<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.collect::<Vec<_>>().join(" ")
}
