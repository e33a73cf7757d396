//! `--check`: the same call at several levels, each on its own view of memory.

use weftc_core::{
    Diagnostic, Loc, Map, Result,
    eval::{Memory, Trap},
};

use super::{Call, Executor, level::Returned};

/// Runs `call` at every level. If all agree with the first, gives `memory` the stores of the last.
///
/// `function` is the place to blame for a wrong result.
pub(super) fn agree(
    levels: &mut [Executor],
    call: Call,
    memory: &mut dyn Memory,
    function: Loc,
) -> Result<Returned> {
    let (reference, others) = levels.split_first_mut().expect("there is always a level");
    let (mut returned, expected) = isolated(reference, call, memory)?;
    for executor in others {
        let (own, stores) = isolated(executor, call, memory)?;
        let differs = format!(
            "`{}` is the first level that differs from `{}`",
            executor.level, reference.level
        );
        if let Some(difference) = first_difference(&expected, &stores) {
            let Difference { address, bytes, expected, found } = difference;
            let writer = last_store(executor, call, memory, address)
                .or(last_store(reference, call, memory, address));
            let digits = 2 + 2 * bytes;
            let message = format!(
                "{differs}: it leaves {found:#0digits$x} at address {address:#x}, not {expected:#0digits$x}"
            );
            return Err(Diagnostic::error(writer.or(function), message).with_help(BLAME));
        }
        if own.results != returned.results {
            let (found, expected) = (hexadecimal(&own.results), hexadecimal(&returned.results));
            let message = format!("{differs}: it returns {found}, not {expected}");
            return Err(Diagnostic::error(function, message).with_help(BLAME));
        }
        if !own.heap.allocations().eq(returned.heap.allocations()) {
            let message = format!("{differs}: the memory that it allocates and returns does");
            return Err(Diagnostic::error(function, message).with_help(BLAME));
        }
        let mut cycles = own.totals.iter().zip(&returned.totals).map(|(a, b)| (a.cycles, b.cycles));
        if executor.is_cycle_exact()
            && let Some((found, expected)) = cycles.find(|(a, b)| a != b)
        {
            let message = format!("`rtl` takes {found} cycles, and `fabric` takes {expected}");
            return Err(Diagnostic::internal(function, message));
        }
        returned = own;
    }
    for (&address, byte) in &expected {
        let stored = memory.store(address, 1, byte.now.into());
        stored.map_err(|trap| Diagnostic::error(function, trap.to_string()))?;
    }
    Ok(returned)
}

/// Like [`agree`], but leaves `memory` as it was.
pub(super) fn agree_aside(
    levels: &mut [Executor],
    call: Call,
    memory: &mut dyn Memory,
    function: Loc,
) -> Result<()> {
    agree(levels, call, &mut Overlay { base: memory, stores: Stores::default() }, function)
        .map(drop)
}

/// Runs `call`, and leaves `memory` as it was.
pub(crate) fn rehearse(
    executor: &mut Executor,
    call: Call,
    memory: &mut dyn Memory,
) -> Result<Returned> {
    executor.call(call, &mut Overlay { base: memory, stores: Stores::default() })
}

const BLAME: &str = "unless the kernel has undefined behaviour, such as `restrict` pointers that \
                     overlap, this is a bug in Weft";

/// The bytes that a call stored, by address.
type Stores = Map<u64, Byte>;

#[derive(Clone, Copy)]
struct Byte {
    before: u8,
    now: u8,
}

fn isolated(
    executor: &mut Executor,
    call: Call,
    base: &mut dyn Memory,
) -> Result<(Returned, Stores)> {
    let mut overlay = Overlay { base, stores: Stores::default() };
    let returned = executor.call(call, &mut overlay);
    let at_level = |error: Diagnostic| {
        error.with_note(Loc::Unknown, format!("`{}` is the first level that fails", executor.level))
    };
    Ok((returned.map_err(at_level)?, overlay.stores))
}

struct Difference {
    address: u64,
    bytes: usize,
    expected: u64,
    found: u64,
}

/// The lowest address at which two calls left different bytes, and the differing run from there.
fn first_difference(expected: &Stores, found: &Stores) -> Option<Difference> {
    let differing = |address: u64| {
        let before = expected.get(&address).or(found.get(&address))?.before;
        let [a, b] =
            [expected, found].map(|side| side.get(&address).map_or(before, |byte| byte.now));
        (a != b).then_some((a, b))
    };
    let address =
        *expected.keys().chain(found.keys()).filter(|&&at| differing(at).is_some()).min()?;
    let mut difference = Difference { address, bytes: 0, expected: 0, found: 0 };
    for (expected, found) in (address..address + 8).map_while(differing) {
        difference.expected |= u64::from(expected) << (8 * difference.bytes);
        difference.found |= u64::from(found) << (8 * difference.bytes);
        difference.bytes += 1;
    }
    Some(difference)
}

/// Finds the op that stores last to `address`: a repeat of the call is made to trap there.
fn last_store(executor: &mut Executor, call: Call, base: &mut dyn Memory, address: u64) -> Loc {
    let mut repeat = |trap_at| {
        let memory = Overlay { base, stores: Stores::default() };
        let mut watch = Watch { memory, address, stores: 0, trap_at };
        let error = executor.call(call, &mut watch).err();
        (watch.stores, error.map_or(Loc::Unknown, |error| error.loc()))
    };
    let (stores, _) = repeat(None);
    repeat(Some(stores)).1
}

pub(super) fn hexadecimal(words: &[u64]) -> String {
    words.iter().map(|word| format!("{word:#x}")).collect::<Vec<_>>().join(", ")
}

/// Keeps stores to itself.
struct Overlay<'a> {
    base: &'a mut dyn Memory,
    stores: Stores,
}

impl Memory for Overlay<'_> {
    fn load(&mut self, address: u64, bytes: u8) -> Result<u64, Trap> {
        let mut value = self.base.load(address, bytes)?.to_le_bytes();
        for (at, own) in (address..).zip(&mut value[..bytes.into()]) {
            *own = self.stores.get(&at).map_or(*own, |byte| byte.now);
        }
        Ok(u64::from_le_bytes(value))
    }

    fn store(&mut self, address: u64, bytes: u8, bits: u64) -> Result<(), Trap> {
        // Storing what is there already shows whether the real store would trap.
        let before = self.base.load(address, bytes).map_err(|_| Trap::WildStore(address))?;
        self.base.store(address, bytes, before)?;
        let pairs = before.to_le_bytes().into_iter().zip(bits.to_le_bytes()).take(bytes.into());
        self.stores.extend((address..).zip(pairs.map(|(before, now)| Byte { before, now })));
        Ok(())
    }
}

/// Counts the stores to one byte, and can refuse one of them.
struct Watch<'a> {
    memory: Overlay<'a>,
    address: u64,
    stores: u64,
    trap_at: Option<u64>,
}

impl Memory for Watch<'_> {
    fn load(&mut self, address: u64, bytes: u8) -> Result<u64, Trap> {
        self.memory.load(address, bytes)
    }

    fn store(&mut self, address: u64, bytes: u8, bits: u64) -> Result<(), Trap> {
        if self.address.wrapping_sub(address) < bytes.into() {
            self.stores += 1;
            if self.trap_at == Some(self.stores) {
                return Err(Trap::WildStore(address));
            }
        }
        self.memory.store(address, bytes, bits)
    }
}
