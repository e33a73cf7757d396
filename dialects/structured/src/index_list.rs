//! Lists that mix numbers and values, as in `[%offset, 4]`.

use weftc_core::{
    Attr, Ir, Op, Result, Value, Values, fail,
    text::{OpParser, OpPrinter, OpState},
};

/// The number that stands for the next value.
const DYNAMIC: i64 = i64::MIN;

/// An entry of such a list.
#[derive(Clone, Copy)]
pub enum Index {
    Fixed(i64),
    Value(Value),
}

/// One such list of an op: its numbers are an attribute, and its values an operand group.
#[derive(Clone, Copy)]
pub(crate) struct IndexList {
    pub(crate) group: &'static str,
    pub(crate) key: &'static str,
}

impl IndexList {
    /// Each number, and `None` for each value.
    pub(crate) fn entries(self, op: Op, ir: &Ir) -> Vec<Option<i64>> {
        let numbers = op.attr(ir, self.key).and_then(Attr::as_int_array).unwrap_or_default();
        numbers.iter().map(|&number| Some(number).filter(|&number| number != DYNAMIC)).collect()
    }

    pub(crate) fn indices(self, op: Op, ir: &Ir) -> Vec<Index> {
        let mut values = self.values(op, ir).into_iter().map(Index::Value);
        let entries = self.entries(op, ir).into_iter();
        entries.filter_map(|entry| entry.map(Index::Fixed).or_else(|| values.next())).collect()
    }

    fn values(self, op: Op, ir: &Ir) -> Values {
        let group = op.def(ir).operands.iter().position(|group| group.name == self.group);
        op.operand_group(ir, group.expect("the op declares this group"))
    }

    pub(crate) fn parse<'a>(
        self,
        p: &mut OpParser<'a>,
        op: &mut OpState<'a>,
        open: &str,
        close: &str,
    ) -> Result<()> {
        let numbers = p.list(open, close, |p| {
            if p.peek_number() {
                return p.integer();
            }
            op.operands(self.group, [p.operand()?]);
            Ok(DYNAMIC)
        })?;
        op.attr(self.key, Attr::int_array(64, numbers));
        Ok(())
    }

    pub(crate) fn print(self, p: &mut OpPrinter, op: Op, open: &str, close: &str) {
        let indices = self.indices(op, p.ir);
        p.str(open).separated(indices, |p, index| match index {
            Index::Fixed(number) => p.display(number),
            Index::Value(value) => p.value(value),
        });
        p.str(close);
    }

    pub(crate) fn verify(self, op: Op, length: usize, ir: &Ir) -> Result<()> {
        let (entries, name, key) = (self.entries(op, ir), op.def(ir).name, self.key);
        if entries.len() != length {
            fail!(
                op.loc(ir),
                "`{key}` of `{name}` must have the length {length}, not {}",
                entries.len()
            );
        }
        let (dynamic, values) =
            (entries.iter().filter(|entry| entry.is_none()).count(), self.values(op, ir).len());
        if dynamic != values {
            fail!(
                op.loc(ir),
                "`{key}` of `{name}` has {dynamic} dynamic entries for {values} operands"
            );
        }
        Ok(())
    }
}
