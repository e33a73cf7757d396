//! The FIFOs between elements, and which elements are awake.
//!
//! A FIFO keeps the cycle from which its first token can be seen, and that from which it has room.
//! So both of its ends see the state at the start of the cycle, with no second pass to commit it.

use std::ops::Range;

/// An index into the units in use, and after them the relays.
pub(crate) type Element = u32;
pub(crate) type QueueId = u32;

/// The FIFOs that one output feeds, all in the same cycle. They are numbered together.
pub(crate) type Targets = Range<QueueId>;

/// An input that an actor does not have. It never has a token.
pub(crate) const UNUSED: QueueId = QueueId::MAX;
const NEVER: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Queue {
    /// The oldest token, kept here so that looking at it touches no other memory.
    front: u64,
    token_at: u64,
    room_at: u64,
    /// The bits of a token that it stores.
    bits: u64,
    length: u32,
    capacity: u32,
    /// Its ring in [`Wiring::slots`], whose size is a power of two.
    base: u32,
    ring_mask: u32,
    head: u32,
    pub(crate) producer: Element,
    consumer: Element,
}

#[derive(Clone, Default)]
pub(crate) struct Wiring {
    pub(crate) queues: Vec<Queue>,
    slots: Vec<u64>,
    /// One bit for each element that must step in the next cycle.
    pub(crate) awake: Vec<u64>,
    /// The memory ports that wait for a bank.
    pub(crate) requesting: Vec<Element>,
    pub(crate) now: u64,
}

impl Wiring {
    pub(crate) fn add_queue(
        &mut self,
        capacity: u32,
        one_bit: bool,
        producer: Element,
        consumer: Element,
    ) -> QueueId {
        let (base, ring) = (self.slots.len() as u32, capacity.next_power_of_two());
        self.slots.resize((base + ring) as usize, 0);
        self.queues.push(Queue {
            front: 0,
            token_at: NEVER,
            room_at: 0,
            bits: if one_bit { 1 } else { u64::MAX },
            length: 0,
            capacity,
            base,
            ring_mask: ring - 1,
            head: 0,
            producer,
            consumer,
        });
        self.queues.len() as u32 - 1
    }

    /// Empties every FIFO and wakes the first `elements`.
    pub(crate) fn reset(&mut self, elements: usize) {
        for queue in &mut self.queues {
            (queue.length, queue.token_at, queue.room_at) = (0, NEVER, 0);
        }
        self.now = 0;
        self.requesting.clear();
        self.awake.clear();
        self.awake.resize(elements.div_ceil(64), 0);
        (0..elements as Element).for_each(|element| self.wake(element));
    }

    /// Gives an input the value that it has from the start of a launch.
    pub(crate) fn preload(&mut self, id: QueueId, value: u64) {
        let queue = &mut self.queues[id as usize];
        (queue.front, queue.token_at) = (value, 0);
    }

    #[inline(always)]
    pub(crate) fn wake(&mut self, element: Element) {
        wake(&mut self.awake, element);
    }

    #[inline(always)]
    pub(crate) fn peek(&self, id: QueueId) -> Option<u64> {
        let queue = self.queues.get(id as usize)?;
        (queue.token_at <= self.now).then_some(queue.front)
    }

    #[inline(always)]
    pub(crate) fn has_room(&self, targets: &Targets) -> bool {
        let queues = &self.queues[targets.start as usize..targets.end as usize];
        queues.iter().all(|queue| queue.room_at <= self.now)
    }

    /// Gives whether a token is left. If none is, the next one will wake the consumer.
    #[inline(always)]
    pub(crate) fn pop(&mut self, id: QueueId) -> bool {
        let queue = &mut self.queues[id as usize];
        if queue.length == queue.capacity {
            queue.room_at = self.now + 1;
            wake(&mut self.awake, queue.producer);
        }
        queue.length -= 1;
        if queue.length == 0 {
            queue.token_at = NEVER;
            return false;
        }
        queue.head = (queue.head + 1) & queue.ring_mask;
        queue.front = self.slots[(queue.base + queue.head) as usize];
        true
    }

    #[inline(always)]
    pub(crate) fn send(&mut self, targets: &Targets, token: u64) {
        for queue in &mut self.queues[targets.start as usize..targets.end as usize] {
            if queue.length == 0 {
                (queue.front, queue.token_at) = (token & queue.bits, self.now + 1);
                wake(&mut self.awake, queue.consumer);
            } else {
                let tail = (queue.head + queue.length) & queue.ring_mask;
                self.slots[(queue.base + tail) as usize] = token & queue.bits;
            }
            queue.length += 1;
            if queue.length == queue.capacity {
                queue.room_at = NEVER;
            }
        }
    }

    /// Whether all targets of a firing's outputs have room.
    #[inline(always)]
    pub(crate) fn fits(&self, targets: &[Targets; 2], tokens: [Option<u64>; 2]) -> bool {
        let fits = |port: usize| tokens[port].is_none() || self.has_room(&targets[port]);
        fits(0) && fits(1)
    }

    /// Sends a firing's outputs if they fit.
    #[inline(always)]
    pub(crate) fn deliver(&mut self, targets: &[Targets; 2], tokens: [Option<u64>; 2]) -> bool {
        if !self.fits(targets, tokens) {
            return false;
        }
        if let Some(token) = tokens[0] {
            self.send(&targets[0], token);
        }
        if let Some(token) = tokens[1] {
            self.send(&targets[1], token);
        }
        true
    }
}

#[inline(always)]
fn wake(awake: &mut [u64], element: Element) {
    awake[element as usize / 64] |= 1 << (element % 64);
}
