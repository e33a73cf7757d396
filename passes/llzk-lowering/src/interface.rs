//! Turns inputs into the buffers that the lowered function takes, and those into a witness.

use std::rc::Rc;

use num_bigint::BigInt;
use weftc_core::{Diagnostic, Loc, Result, eval::Scalar};
use weftc_witness::{Data, Inputs, Witness};

use crate::{
    failure::Failure,
    shape::{Kind, Leaf, Shape, stride},
};

/// The lowered function takes one memref for each scalar field of each input, and then of the
/// public outputs. Its first result is 0, or the number of its first failure.
pub struct Interface {
    pub(crate) inputs: Vec<Rc<Shape>>,
    pub(crate) output: Rc<Shape>,
    pub(crate) failures: Vec<Failure>,
}

impl Interface {
    /// The contents of each memref before the call, and its number of elements.
    pub fn buffers(&self, inputs: &Inputs) -> Vec<(Vec<u8>, u64)> {
        let zeroed = |leaf: &Leaf| (vec![0; leaf.count as usize * width(leaf)], leaf.count);
        let mut buffers = Vec::new();
        for (shape, data) in self.inputs.iter().zip(inputs.arguments()) {
            let first = buffers.len();
            buffers.extend(shape.leaves.iter().map(zeroed));
            scatter(shape, data, 0, &mut buffers[first..]);
        }
        buffers.extend(self.output.leaves.iter().map(zeroed));
        buffers
    }

    /// The witness or the circuit's error, from the call's results and what all memrefs then hold.
    pub fn witness(&self, results: &[u64], buffers: &[&[u8]]) -> Result<Witness> {
        let unexpected =
            || Diagnostic::internal(Loc::Unknown, "the lowered function has given nonsense");
        let &[number, first, second] = results else { return Err(unexpected()) };
        if let Some(failed) = (number as usize).checked_sub(1) {
            return Err(self
                .failures
                .get(failed)
                .ok_or_else(unexpected)?
                .diagnostic([first, second]));
        }
        let outputs = buffers.len().checked_sub(self.output.leaves.len());
        match outputs.and_then(|first| gather(&self.output, 0, &buffers[first..])) {
            Some(Data::Record(outputs)) => Ok(Witness { outputs }),
            _ => Err(unexpected()),
        }
    }
}

fn scalar(leaf: &Leaf) -> Scalar {
    leaf.ty.scalar().unwrap_or(Scalar::WORD)
}

fn width(leaf: &Leaf) -> usize {
    scalar(leaf).bytes().into()
}

fn scatter(shape: &Shape, data: &Data, instance: u64, buffers: &mut [(Vec<u8>, u64)]) {
    match (&shape.kind, data) {
        (Kind::Scalar { .. }, Data::Number(number)) => {
            let (leaf, width) = (&shape.leaves[0], width(&shape.leaves[0]));
            let bits = scalar(leaf).truncate(i128::try_from(number).unwrap_or(0) as u64);
            buffers[0].0[instance as usize * width..][..width]
                .copy_from_slice(&bits.to_le_bytes()[..width]);
        }
        (Kind::Array { size, element, .. }, Data::Array(items)) => {
            for (index, item) in (0..*size).zip(items) {
                scatter(element, item, instance * size + index, buffers);
            }
        }
        (_, Data::Record(records)) => {
            for ((member, leaves), (_, data)) in shape.members().zip(records) {
                scatter(&member.shape, data, instance, &mut buffers[leaves]);
            }
        }
        _ => {}
    }
}

fn gather(shape: &Shape, instance: u64, buffers: &[&[u8]]) -> Option<Data> {
    let first = || {
        let (width, mut bytes) = (width(&shape.leaves[0]), [0; 8]);
        bytes[..width].copy_from_slice(buffers[0].chunks_exact(width).nth(instance as usize)?);
        Some(u64::from_le_bytes(bytes))
    };
    Some(match &shape.kind {
        Kind::Scalar { is_felt } => {
            let scalar = scalar(&shape.leaves[0]);
            let is_signed = !is_felt && scalar != Scalar::BOOL;
            Data::Number(if is_signed {
                scalar.sign_extend(first()?).into()
            } else {
                BigInt::from(first()?)
            })
        }
        Kind::Array { size, is_open, element } => {
            let (length, buffers) =
                if *is_open { (first()?, &buffers[1..]) } else { (*size, buffers) };
            let item = |index| gather(element, instance * stride(*size) + index, buffers);
            Data::Array((0..length).map(item).collect::<Option<_>>()?)
        }
        Kind::Record(_) => {
            let members = shape.members();
            let records = members.map(|(it, leaves)| {
                Some((it.name, gather(&it.shape, instance, &buffers[leaves])?))
            });
            Data::Record(records.collect::<Option<_>>()?)
        }
    })
}
