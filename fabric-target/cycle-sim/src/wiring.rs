//! The FIFOs between elements, and which elements are awake.
//!
//! A FIFO remembers the cycles of its last push and pop. That gives both of its ends the state at
//! the start of the cycle, with no second pass to commit it.

use std::ops::Range;

/// An index into the units in use, and after them the relays.
pub(crate) type Element = u32;
pub(crate) type QueueId = u32;

/// The FIFOs that one output feeds, all in the same cycle. They are numbered together.
pub(crate) type Targets = Range<QueueId>;

const NEVER: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Queue {
    /// The oldest token, kept here so that looking at it touches no other memory.
    front: u64,
    pushed_at: u64,
    popped_at: u64,
    /// The bits of a token that it stores.
    bits: u64,
    length: u32,
    capacity: u32,
    /// Its ring in [`Wiring::slots`], whose size is a power of two.
    base: u32,
    ring_mask: u32,
    head: u32,
    pub(crate) producer: Element,
    pub(crate) consumer: Element,
}

#[derive(Clone, Default)]
pub(crate) struct Wiring {
    pub(crate) queues: Vec<Queue>,
    slots: Vec<u64>,
    /// One bit for each element that must step in the next cycle.
    pub(crate) awake: Vec<u64>,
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
            pushed_at: NEVER,
            popped_at: NEVER,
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
            (queue.length, queue.pushed_at, queue.popped_at) = (0, NEVER, NEVER);
        }
        self.now = 0;
        self.awake.clear();
        self.awake.resize(elements.div_ceil(64), 0);
        (0..elements as Element).for_each(|element| self.wake(element));
    }

    /// Gives an input the value that it has from the start of a launch.
    pub(crate) fn preload(&mut self, id: QueueId, value: u64) {
        let queue = &mut self.queues[id as usize];
        (queue.front, queue.length) = (value, 1);
    }

    #[inline(always)]
    pub(crate) fn wake(&mut self, element: Element) {
        self.awake[element as usize / 64] |= 1 << (element % 64);
    }

    #[inline(always)]
    pub(crate) fn peek(&self, id: QueueId) -> Option<u64> {
        let queue = &self.queues[id as usize];
        (queue.length > u32::from(queue.pushed_at == self.now)).then_some(queue.front)
    }

    #[inline(always)]
    pub(crate) fn has_room(&self, targets: &Targets) -> bool {
        let queues = &self.queues[targets.start as usize..targets.end as usize];
        queues
            .iter()
            .all(|queue| queue.length + u32::from(queue.popped_at == self.now) < queue.capacity)
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self, id: QueueId) {
        let queue = &mut self.queues[id as usize];
        let was_full = queue.length == queue.capacity;
        queue.length -= 1;
        queue.popped_at = self.now;
        if queue.length != 0 {
            queue.head = (queue.head + 1) & queue.ring_mask;
            queue.front = self.slots[(queue.base + queue.head) as usize];
        }
        if was_full {
            let producer = queue.producer;
            self.wake(producer);
        }
    }

    #[inline(always)]
    pub(crate) fn send(&mut self, targets: &Targets, token: u64) {
        for queue in &mut self.queues[targets.start as usize..targets.end as usize] {
            if queue.length == 0 {
                queue.front = token & queue.bits;
                self.awake[queue.consumer as usize / 64] |= 1 << (queue.consumer % 64);
            } else {
                let tail = (queue.head + queue.length) & queue.ring_mask;
                self.slots[(queue.base + tail) as usize] = token & queue.bits;
            }
            queue.length += 1;
            queue.pushed_at = self.now;
        }
    }

    /// Sends a firing's outputs if all of their targets have room.
    #[inline(always)]
    pub(crate) fn deliver(&mut self, targets: &[Targets; 2], tokens: [Option<u64>; 2]) -> bool {
        let fits = |port: usize| tokens[port].is_none() || self.has_room(&targets[port]);
        if !(fits(0) && fits(1)) {
            return false;
        }
        for (targets, token) in targets.iter().zip(tokens) {
            if let Some(token) = token {
                self.send(targets, token);
            }
        }
        true
    }
}
