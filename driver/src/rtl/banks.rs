//! The memory behind the model's banks.

use std::iter;

use weftc_core::{
    Map,
    eval::{Memory, Trap},
};
use weftc_fabric_model::WORD_BYTES;

use super::model::Bank;

/// Serves the requests of one launch.
pub(super) struct Server<'a> {
    memory: &'a mut dyn Memory,
    /// What each stored address and size held at first, in the order of the first stores.
    overwritten: Map<(u64, u8), u64>,
}

impl<'a> Server<'a> {
    pub(super) fn new(memory: &'a mut dyn Memory) -> Self {
        Self { memory, overwritten: Map::default() }
    }

    /// Performs the request that a bank accepts in this cycle, and sets its answer for the next.
    pub(super) fn serve(&mut self, bank: &mut Bank) -> Result<(), Trap> {
        let is_accepted = bank.valid && bank.ready;
        let answer = if is_accepted { self.access(bank) } else { Ok(0) };
        (bank.rdata, bank.error) = (answer.unwrap_or(0), answer.is_err());
        answer.map(drop)
    }

    /// Touches only the bytes of the mask: their neighbours may lie outside the array.
    fn access(&mut self, bank: &Bank) -> Result<u64, Trap> {
        let mut loaded = 0;
        for (offset, bytes) in runs(bank.mask) {
            let address = bank.word * WORD_BYTES + u64::from(offset);
            if bank.write {
                let bits = (bank.wdata >> (8 * offset)) & (u64::MAX >> (64 - 8 * bytes));
                self.store(address, bytes, bits)?;
            } else {
                loaded |= self.load(address, bytes)? << (8 * offset);
            }
        }
        Ok(loaded)
    }

    /// Puts memory back as it was before the launch.
    pub(super) fn roll_back(self) -> Result<&'a mut dyn Memory, Trap> {
        for (&(address, bytes), &bits) in self.overwritten.iter().rev() {
            self.memory.store(address, bytes, bits)?;
        }
        Ok(self.memory)
    }
}

impl Memory for Server<'_> {
    fn load(&mut self, address: u64, bytes: u8) -> Result<u64, Trap> {
        self.memory.load(address, bytes)
    }

    fn store(&mut self, address: u64, bytes: u8, bits: u64) -> Result<(), Trap> {
        let present = self.load(address, bytes).map_err(|_| Trap::WildStore(address))?;
        self.memory.store(address, bytes, bits)?;
        self.overwritten.entry((address, bytes)).or_insert(present);
        Ok(())
    }
}

/// The offset and length of each run of set bits.
fn runs(mut mask: u8) -> impl Iterator<Item = (u8, u8)> {
    iter::from_fn(move || {
        let offset = mask.trailing_zeros();
        let length = mask.checked_shr(offset)?.trailing_ones();
        mask &= u8::MAX.unbounded_shl(offset + length);
        Some((offset as u8, length as u8))
    })
}

/// Decides when banks refuse requests.
pub(super) struct Stalls {
    random: fastrand::Rng,
    /// For each bank, the cycles until it is ready again.
    remaining: Vec<u8>,
}

impl Stalls {
    pub(super) fn new(seed: u64, banks: u32) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), remaining: vec![0; banks as usize] }
    }

    /// Whether a bank is ready in the next cycle. A few stalls are long, to fill the queues.
    pub(super) fn is_ready(&mut self, bank: usize) -> bool {
        let remaining = &mut self.remaining[bank];
        *remaining = match (*remaining, self.random.u8(..)) {
            (2.., _) => *remaining - 1,
            (_, 0) => self.random.u8(2..=64),
            (_, 1..64) => 1,
            _ => 0,
        };
        *remaining == 0
    }
}
