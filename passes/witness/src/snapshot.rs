//! The contents of a value, as [`Data`].

use weftc_core::Result;

use crate::{
    Data,
    machine::Machine,
    value::{Value, fault},
};

/// The most numbers, arrays and records in one value that is compared or printed.
const MAX_NODES: usize = 1 << 25;
pub(crate) const MAX_NESTING: usize = 256;

/// Which members of structs are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Members {
    All,
    Public,
}

impl Machine<'_> {
    pub(crate) fn data(&mut self, value: &Value, members: Members) -> Result<Data> {
        let mut nodes = 0;
        let data = self.data_within(value, members, 0, &mut nodes)?;
        self.spend(nodes as u64).map(|()| data)
    }

    fn data_within(
        &mut self,
        value: &Value,
        members: Members,
        depth: usize,
        nodes: &mut usize,
    ) -> Result<Data> {
        *nodes += 1;
        if *nodes > MAX_NODES || depth > MAX_NESTING {
            return Err(fault(format!(
                "this value has over {MAX_NODES} parts, or nests over {MAX_NESTING} deep"
            )));
        }
        if let Value::Scalar(_) = value {
            return value.number().map(Data::Number);
        }
        let aggregate = value.aggregate()?;
        let layout = &aggregate.layout;
        if !layout.sizes.is_empty() {
            let items = aggregate.items.borrow().clone();
            let items = items.iter().map(|item| self.data_within(item, members, depth + 1, nodes));
            return Ok(nested(&layout.sizes, &mut items.collect::<Result<Vec<_>>>()?.into_iter()));
        }
        let taken = layout.records.iter().filter(|it| it.1.is_public || members == Members::All);
        let record = |(&name, _)| {
            let value = self.read_record(aggregate, name)?;
            Ok((name, self.data_within(&value, members, depth + 1, nodes)?))
        };
        taken.map(record).collect::<Result<_>>().map(Data::Record)
    }
}

fn nested(sizes: &[usize], items: &mut impl Iterator<Item = Data>) -> Data {
    match sizes.split_first() {
        Some((&size, rest)) => Data::Array((0..size).map(|_| nested(rest, items)).collect()),
        None => items.next().expect("an array's items fill its dimensions"),
    }
}
