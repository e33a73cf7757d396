//! The checking of `constrain.eq` and `constrain.in`.

use weftc_core::Result;

use crate::{
    Data,
    machine::Machine,
    snapshot::Members,
    value::{Value, fault},
};

impl Machine<'_> {
    /// Whether constraints are checked. If so, this counts one.
    fn checks_constraint(&mut self) -> bool {
        self.constraints.as_mut().map(|count| *count += 1).is_some()
    }

    pub(crate) fn constrain_equal(&mut self, lhs: &Value, rhs: &Value) -> Result<()> {
        if !self.checks_constraint()
            || matches!((lhs, rhs), (Value::Scalar(a), Value::Scalar(b)) if a == b)
        {
            return Ok(());
        }
        let (lhs, rhs) = (self.data(lhs, Members::All)?, self.data(rhs, Members::All)?);
        let Some(difference) = lhs.first_difference(&rhs) else { return Ok(()) };
        let place = if difference.path.is_empty() { "" } else { " at " };
        let crate::Difference { path, left, right } = difference;
        Err(fault(format!("constraint failed{place}{path}: {left} is not equal to {right}")))
    }

    /// The value must be an element of the array, or a subarray at some leading indices.
    pub(crate) fn constrain_in(&mut self, array: &Value, value: &Value) -> Result<()> {
        if !self.checks_constraint() {
            return Ok(());
        }
        let (array, value) = (self.data(array, Members::All)?, self.data(value, Members::All)?);
        if contains(&array, &value) {
            return Ok(());
        }
        Err(fault(format!("constraint failed: {value} is not in the array")))
    }
}

fn contains(array: &Data, value: &Data) -> bool {
    array == value
        || matches!(array, Data::Array(items) if items.iter().any(|it| contains(it, value)))
}
