//! The outline of LLVM IR as LLVM itself prints it: one entity a line, functions in braces.
//!
//! The shield edits clang's output at this level, so all that it does not touch reaches the
//! optimizer byte for byte.

use weftc_core::Map;

#[derive(Default)]
pub(crate) struct Outline<'a> {
    /// By symbol, as it is spelled after the `@`.
    pub functions: Map<&'a str, Function<'a>>,
    pub declarations: Map<&'a str, &'a str>,
    /// The inside of each `attributes #N = { ... }`, by `#N`.
    pub attribute_groups: Map<&'a str, &'a str>,
    /// The right side of each `!N = ...`.
    pub metadata: Map<u32, &'a str>,
    /// All but functions and declarations: what comes before the first of them, and the rest.
    pub prologue: Vec<&'a str>,
    pub epilogue: Vec<&'a str>,
}

/// `define <prefix> @<symbol>(<parameters>) <suffix> {`, and the lines up to the closing brace.
#[derive(Clone, Copy)]
pub(crate) struct Function<'a> {
    pub prefix: &'a str,
    pub parameters: &'a str,
    pub suffix: &'a str,
    pub body: &'a str,
}

impl<'a> Outline<'a> {
    pub(crate) fn of(mut text: &'a str) -> Self {
        let mut outline = Self::default();
        while !text.is_empty() {
            let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
            text = rest;
            if let Some((symbol, function, rest)) = Function::split(line, rest) {
                outline.functions.insert(symbol, function);
                text = rest;
            } else if line.starts_with("declare ")
                && let Some(symbol) = references(line, b'@').next()
            {
                outline.declarations.insert(symbol.name, line);
            } else if !line.is_empty() && !line.starts_with(';') {
                outline.add_line(line);
            }
        }
        outline
    }

    fn add_line(&mut self, line: &'a str) {
        if let Some((left, right)) = line.split_once(" = ") {
            if let Some(group) = left.strip_prefix("attributes ") {
                self.attribute_groups.insert(group, right.trim_matches(['{', '}', ' ']));
            } else if let Some(Ok(number)) = left.strip_prefix('!').map(str::parse) {
                self.metadata.insert(number, right);
            }
        }
        let is_early = self.functions.is_empty() && self.declarations.is_empty();
        if is_early { &mut self.prologue } else { &mut self.epilogue }.push(line);
    }
}

impl<'a> Function<'a> {
    /// Gives the symbol, the function and the text after it, if `header` opens a definition.
    fn split(header: &'a str, rest: &'a str) -> Option<(&'a str, Self, &'a str)> {
        let header = header.strip_prefix("define ")?.strip_suffix('{')?;
        let symbol = references(header, b'@').next()?;
        let mut depth = 0;
        let (close, _) =
            unquoted(header).filter(|&(at, _)| at >= symbol.end()).find(|&(_, byte)| {
                depth += i32::from(byte == b'(') - i32::from(byte == b')');
                depth == 0
            })?;
        let (body, rest) = rest.split_once("\n}\n")?;
        let function = Self {
            prefix: &header[..symbol.start - 1],
            parameters: header.get(symbol.end() + 1..close)?,
            suffix: &header[close + 1..],
            body,
        };
        Some((symbol.name, function, rest))
    }

    pub(crate) fn print(&self, symbol: &str) -> String {
        let Self { prefix, parameters, suffix, body } = self;
        format!("define {prefix} @{symbol}({parameters}) {suffix} {{\n{body}\n}}\n")
    }
}

/// A name after a sigil such as `@` or `!`.
#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub name: &'a str,
    start: usize,
    pub is_callee: bool,
}

impl Reference<'_> {
    fn end(&self) -> usize {
        self.start + self.name.len()
    }
}

/// The names with this sigil, outside strings. A quoted name keeps its quotes.
pub(crate) fn references(text: &str, sigil: u8) -> impl Iterator<Item = Reference<'_>> {
    unquoted(text).filter(move |&(_, byte)| byte == sigil).map(|(at, _)| {
        let rest = &text[at + 1..];
        let length = match rest.strip_prefix('"') {
            Some(quoted) => quoted.find('"').map(|close| close + 2),
            None => rest.find(|c: char| !c.is_ascii_alphanumeric() && !"$._-".contains(c)),
        };
        let (name, after) = rest.split_at(length.unwrap_or(rest.len()));
        Reference { name, start: at + 1, is_callee: after.starts_with('(') }
    })
}

/// Replaces each name with this sigil for which `new_name` gives another.
pub(crate) fn rename(
    text: &str,
    sigil: u8,
    mut new_name: impl FnMut(Reference) -> Option<String>,
) -> String {
    let mut renamed = String::with_capacity(text.len());
    let mut copied = 0;
    for reference in references(text, sigil) {
        if let Some(name) = new_name(reference) {
            renamed.push_str(&text[copied..reference.start]);
            renamed.push_str(&name);
            copied = reference.end();
        }
    }
    renamed + &text[copied..]
}

/// Splits at the spaces outside strings.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let spaces = unquoted(text).filter(|&(_, byte)| byte == b' ').map(|(at, _)| at);
    let mut start = 0;
    let words = spaces.chain([text.len()]).map(move |end| {
        let word = &text[start..end];
        start = end + 1;
        word
    });
    words.filter(|word| !word.is_empty())
}

/// The items of the list in parentheses that `text` starts with.
pub(crate) fn items(text: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, byte) in unquoted(text) {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        if depth == 0 || (depth == 1 && byte == b',') {
            items.extend(text.get(start..at).map(str::trim));
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    items
}

/// The bytes outside strings. LLVM escapes a quote inside a string as `\22`.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut in_string = false;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        in_string ^= byte == b'"';
        !in_string && byte != b'"'
    })
}

/// The symbol that a name spells.
pub(crate) fn unquote(name: &str) -> String {
    let mut parts = name.trim_matches('"').split('\\');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let escaped = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(b'\\'));
        bytes.extend(&part.as_bytes()[if escaped.is_some() { 2 } else { 0 }..]);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
