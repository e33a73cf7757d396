//! A self-contained memory, in which every stray access traps.

use std::ops::Range;

use weftc_core::{
    Diagnostic, Loc, Map, Name, Program, Result,
    eval::{Memory, Trap},
};

use crate::{Host, globals};

/// Each allocation starts its own window of addresses. The rest of the window is its guard.
const WINDOW_BITS: u32 = 32;
/// Each window takes memory of its own, however small its allocation is.
const MAX_WINDOWS: usize = 1 << 25;
/// Beyond this, an allocation takes memory as it is written: a local array may leave most of its room unused.
const EAGER_BYTES: usize = 1 << 16;

/// Zeroed allocations at addresses that depend only on the order of the requests.
#[derive(Clone, Default)]
pub struct Arena {
    /// Window 0 holds the null pointer, so `windows[0]` is window 1.
    windows: Vec<Window>,
    used: u64,
    pub(crate) symbols: Map<Name, Result<u64>>,
}

#[derive(Clone, Default)]
struct Window {
    /// The first of its `length` bytes. The rest are zeros.
    bytes: Vec<u8>,
    length: usize,
    is_live: bool,
    is_writable: bool,
}

impl Window {
    #[cold]
    fn read_tail(&self, range: Range<usize>) -> Option<u64> {
        let byte = |at| u64::from(self.bytes.get(at).copied().unwrap_or(0));
        (range.end <= self.length).then(|| range.rev().fold(0, |word, at| word << 8 | byte(at)))
    }

    /// Holds the bytes before `end`, if it has so many. The order of the stores makes no difference.
    #[cold]
    fn grow(&mut self, end: usize) {
        if end <= self.length {
            self.bytes.resize(end.next_power_of_two().min(self.length), 0);
        }
    }
}

impl Arena {
    /// The most that may be allocated at once, which leaves half of any window as guard.
    pub(crate) const CAPACITY: u64 = 1 << (WINDOW_BITS - 1);

    pub fn new() -> Self {
        Self::default()
    }

    /// An arena that holds the program's globals, initialized. A global that cannot be laid out
    /// fails only when its address is taken.
    pub fn with_globals(program: &Program) -> Result<Self> {
        let mut arena = Self::new();
        globals::lay_out(program, &mut arena)?;
        Ok(arena)
    }

    /// Allocates a copy of `contents`; `None` if there is no room.
    pub fn add(&mut self, contents: &[u8]) -> Option<u64> {
        let address = self.allocate(contents.len() as u64, 1)?;
        self.windows.last_mut()?.bytes = contents.to_vec();
        Some(address)
    }

    /// The allocation that starts at `address`. Unless it was [added](Self::add), zeros at its end may be left out.
    pub fn contents(&self, address: u64) -> Option<&[u8]> {
        let (index, range) = locate(address, 0);
        let window = self.windows.get(index).filter(|window| window.is_live && range.start == 0)?;
        Some(&window.bytes)
    }

    /// Every live allocation with its address, in order, as [`Self::contents`] gives it.
    pub fn allocations(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let live = self.windows.iter().enumerate().filter(|(_, window)| window.is_live);
        live.map(|(index, window)| (start_of(index), window.bytes.as_slice()))
    }

    /// Makes stores to an allocation trap.
    pub(crate) fn protect(&mut self, address: u64) {
        self.windows[locate(address, 0).0].is_writable = false;
    }
}

fn start_of(index: usize) -> u64 {
    (index as u64 + 1) << WINDOW_BITS
}

#[inline]
fn locate(address: u64, bytes: u8) -> (usize, Range<usize>) {
    let offset = (address & ((1 << WINDOW_BITS) - 1)) as usize;
    (((address >> WINDOW_BITS) as usize).wrapping_sub(1), offset..offset + usize::from(bytes))
}

impl Memory for Arena {
    #[inline]
    fn load(&mut self, address: u64, bytes: u8) -> Result<u64, Trap> {
        let (index, range) = locate(address, bytes);
        let window = self.windows.get(index).ok_or(Trap::WildLoad(address))?;
        let Some(source) = window.bytes.get(range.clone()) else {
            return window.read_tail(range).ok_or(Trap::WildLoad(address));
        };
        let mut word = [0; 8];
        word[..source.len()].copy_from_slice(source);
        Ok(u64::from_le_bytes(word))
    }

    #[inline]
    fn store(&mut self, address: u64, bytes: u8, bits: u64) -> Result<(), Trap> {
        let (index, range) = locate(address, bytes);
        let window = self.windows.get_mut(index).filter(|window| window.is_writable);
        let window = window.ok_or(Trap::WildStore(address))?;
        if range.end > window.bytes.len() {
            window.grow(range.end);
        }
        let target = window.bytes.get_mut(range).ok_or(Trap::WildStore(address))?;
        target.copy_from_slice(&bits.to_le_bytes()[..target.len()]);
        Ok(())
    }
}

impl Host for Arena {
    fn allocate(&mut self, bytes: u64, _alignment: u64) -> Option<u64> {
        if self.windows.len() == MAX_WINDOWS {
            return None;
        }
        self.used = self.used.checked_add(bytes).filter(|&total| total <= Self::CAPACITY)?;
        let length = bytes as usize;
        let bytes = vec![0; length.min(EAGER_BYTES)];
        self.windows.push(Window { bytes, length, is_live: true, is_writable: true });
        Some(start_of(self.windows.len() - 1))
    }

    fn free(&mut self, address: u64) {
        if let Some(window) = self.windows.get_mut(locate(address, 0).0) {
            self.used -= std::mem::take(window).length as u64;
        }
        while self.windows.pop_if(|window| !window.is_live).is_some() {}
    }

    fn address_of(&mut self, symbol: Name) -> Result<u64> {
        let unknown = || Err(Diagnostic::error(Loc::Unknown, format!("@{symbol} has no address")));
        self.symbols.get(&symbol).cloned().unwrap_or_else(unknown)
    }
}
