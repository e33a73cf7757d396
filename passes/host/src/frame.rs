//! What passes between a stub and Weft.

use weftc_core::{Map, Name, Type, eval::Scalar};
use weftc_llvm::DataLayout;

/// The layout of the bytes that a stub and Weft exchange. Each value is there as it is in memory.
#[derive(Default)]
pub struct Frame {
    pub(crate) arguments: Vec<Place>,
    pub(crate) results: Vec<Place>,
    pub(crate) globals: Map<Name, Place>,
    pub(crate) size: u64,
}

/// Where one scalar is.
type Place = (u64, Scalar);

impl Frame {
    pub fn size(&self) -> usize {
        self.size as usize
    }

    pub fn arguments(&self, bytes: &[u8]) -> Vec<u64> {
        self.arguments.iter().map(|&place| read(bytes, place)).collect()
    }

    pub fn address_of(&self, symbol: Name, bytes: &[u8]) -> Option<u64> {
        self.globals.get(&symbol).map(|&place| read(bytes, place))
    }

    pub fn put_results(&self, results: &[u64], bytes: &mut [u8]) {
        for (&(offset, scalar), bits) in self.results.iter().zip(results) {
            let size = usize::from(scalar.bytes());
            bytes[offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
    }

    /// Makes room for a value, and gives its offset and the places of its scalars.
    pub(crate) fn add(&mut self, ty: Type, layout: &DataLayout) -> Option<(u64, Vec<Place>)> {
        let start = self.size;
        let places = weftc_interpret::places_of(ty, layout)?;
        self.size += layout.size(ty)?;
        Some((start, places.into_iter().map(|(offset, scalar)| (start + offset, scalar)).collect()))
    }
}

fn read(bytes: &[u8], (offset, scalar): Place) -> u64 {
    let own = &bytes[offset as usize..][..scalar.bytes().into()];
    scalar.truncate(own.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte)))
}
