//! Affine maps and integer sets. They are checked and respelled, but not simplified.

use rustc_hash::FxHashMap;

use super::Parser;
use crate::{Affine, Result};

/// The canonical name of each dimension and symbol.
type Names<'a> = FxHashMap<&'a str, String>;

impl<'a> Parser<'a> {
    /// Takes `<(dims)[symbols] separator (exprs)>`. After `:`, the expressions are constraints.
    pub(super) fn affine(&mut self, separator: &str) -> Result<Affine> {
        self.expect("<")?;
        let mut names = Names::default();
        let dims = self.declare(&mut names, "(", ")", 'd')?;
        let symbols = if self.peek("[") { self.declare(&mut names, "[", "]", 's')? } else { 0 };
        self.expect(separator)?;
        let exprs = self.list("(", ")", |p| {
            let mut out = String::new();
            p.sum(&names, &mut out)?;
            if separator == ":" {
                let relation = [">=", "<=", "=="].into_iter().find(|relation| p.eat(relation));
                out += &format!(" {} ", relation.ok_or_else(|| p.expected("`>=`, `<=` or `==`"))?);
                p.sum(&names, &mut out)?;
            }
            Ok(out)
        })?;
        self.expect(">")?;
        Ok(Affine { dims, symbols, exprs })
    }

    fn declare(
        &mut self,
        names: &mut Names<'a>,
        open: &str,
        close: &str,
        prefix: char,
    ) -> Result<usize> {
        let earlier = names.len();
        let declared = self.list(open, close, |p| {
            let (start, name) = (p.position, p.word()?);
            match names.insert(name, format!("{prefix}{}", names.len() - earlier)) {
                Some(_) => Err(p.error_at(start, format!("`{name}` is declared twice"))),
                None => Ok(()),
            }
        })?;
        Ok(declared.len())
    }

    /// Like the two below, appends to `out` and says whether the expression uses a dimension.
    fn sum(&mut self, names: &Names, out: &mut String) -> Result<bool> {
        let mut uses_dim = self.product(names, out)?;
        while let Some(operator) = ["+", "-"].into_iter().find(|operator| self.eat(operator)) {
            *out += &format!(" {operator} ");
            uses_dim |= self.product(names, out)?;
        }
        Ok(uses_dim)
    }

    fn product(&mut self, names: &Names, out: &mut String) -> Result<bool> {
        const OPERATORS: [&str; 4] = ["*", "floordiv", "ceildiv", "mod"];
        let mut uses_dim = self.factor(names, out)?;
        while let Some(operator) = OPERATORS.into_iter().find(|operator| self.eat(operator)) {
            *out += &format!(" {operator} ");
            let start = self.position;
            if self.factor(names, out)?
                && (std::mem::replace(&mut uses_dim, true) || operator != "*")
            {
                let message =
                    format!("this operand of `{operator}` uses a dimension, which is not affine");
                return Err(self.error_at(start, message));
            }
        }
        Ok(uses_dim)
    }

    fn factor(&mut self, names: &Names, out: &mut String) -> Result<bool> {
        if self.eat("-") {
            out.push('-');
            return self.nested(|p| p.factor(names, out));
        }
        if self.eat("(") {
            out.push('(');
            let uses_dim = self.nested(|p| p.sum(names, out))?;
            out.push(')');
            return self.expect(")").map(|()| uses_dim);
        }
        if self.peek_number() {
            *out += &self.integer::<i64>()?.to_string();
            return Ok(false);
        }
        let name = self.peek_word().and_then(|word| names.get(word));
        let name =
            name.ok_or_else(|| self.expected("a declared dimension or symbol, or a number"))?;
        *out += name;
        self.word().map(|_| name.starts_with('d'))
    }
}
