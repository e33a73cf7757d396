//! The request queues of memory ports, and the arbiters of the banks.

use std::collections::VecDeque;

use weftc_core::eval::{Memory, Trap};
use weftc_dataflow::Access;
use weftc_fabric_model::{RIGHT_OF_WAY, WORD_BYTES};

/// What one firing of a memory port asks for.
#[derive(Clone, Copy)]
struct Request {
    /// `None` if it is not enabled.
    access: Option<Access>,
    /// The word that it needs next.
    word: u64,
    /// Whether it needs the word after that too.
    straddles: bool,
    /// Whether the grant to the request before it serves it too.
    joins: bool,
}

/// The requests of one port that wait for a bank, in order.
#[derive(Clone, Default)]
pub(crate) struct Requests {
    queue: VecDeque<Request>,
    /// The word that a new request may share with the last ones.
    open_word: Option<u64>,
    /// The bytes of an access.
    bytes: u32,
    /// The cycles for which the first request has been refused.
    waited: u32,
    /// The cycle after its last grant.
    due_at: Option<u64>,
    /// Over all launches.
    pub(crate) grants: u64,
    pub(crate) refusals: u64,
}

impl Requests {
    pub(crate) fn len(&self) -> usize {
        self.queue.len()
    }

    pub(crate) fn clear(&mut self) {
        self.queue.clear();
        (self.waited, self.due_at) = (0, None);
    }

    /// Waiting raises it, so no port starves. A backlog raises it, as one grant then serves more.
    #[inline]
    fn priority(&self, now: u64) -> u32 {
        let streaming = u64::from(self.bytes) == WORD_BYTES && self.due_at == Some(now);
        self.bytes + self.waited + self.len() as u32 + if streaming { RIGHT_OF_WAY } else { 0 }
    }

    /// Queues a firing. Gives false if it needs no bank and has nothing to wait behind.
    #[inline]
    pub(crate) fn push(&mut self, access: Option<Access>) -> bool {
        let waiting = !self.queue.is_empty();
        let Some(Access::Load { address, value } | Access::Store { address, value, .. }) = access
        else {
            if waiting {
                self.queue.push_back(Request { access, word: 0, straddles: false, joins: true });
            }
            return waiting;
        };
        let word = address / WORD_BYTES;
        let straddles = address % WORD_BYTES + u64::from(value.bytes()) > WORD_BYTES;
        let joins = waiting && !straddles && self.open_word == Some(word);
        self.open_word = (!straddles).then_some(word);
        self.bytes = value.bytes().into();
        self.queue.push_back(Request { access, word, straddles, joins });
        true
    }

    /// Uses one grant. Each request that completes is passed on with the bits that it loaded.
    #[inline]
    pub(crate) fn serve(
        &mut self,
        now: u64,
        memory: &mut dyn Memory,
        mut complete: impl FnMut(u64),
    ) -> Result<(), Trap> {
        (self.waited, self.due_at) = (0, Some(now + 1));
        if let Some(first @ Request { straddles: true, .. }) = self.queue.front_mut() {
            (first.word, first.straddles) = (first.word + 1, false);
            return Ok(());
        }
        let mut next = self.queue.pop_front();
        while let Some(request) = next {
            complete(match request.access {
                Some(Access::Load { address, value }) => {
                    value.truncate(memory.load(address, value.bytes())?)
                }
                Some(Access::Store { address, value, bits }) => {
                    memory.store(address, value.bytes(), bits).map(|()| 0)?
                }
                None => 0,
            });
            next = self.queue.pop_front_if(|request| request.joins);
        }
        Ok(())
    }
}

/// For each bank, the strongest claim of this cycle, or 0.
#[derive(Clone)]
pub(crate) struct Arbiters(Vec<u64>);

impl Arbiters {
    pub(crate) fn new(banks: u32) -> Self {
        Self(vec![0; banks as usize])
    }

    pub(crate) fn clear(&mut self) {
        self.0.fill(0);
    }

    pub(crate) fn banks(&self) -> usize {
        self.0.len()
    }

    /// The bank that a port wants.
    #[inline]
    pub(crate) fn bank_of(&self, requests: &Requests) -> usize {
        requests.queue[0].word as usize & (self.banks() - 1)
    }

    /// The strongest claim on that bank, and the port's own.
    #[inline]
    fn contest(&mut self, port: u32, requests: &Requests, now: u64) -> (&mut u64, u64) {
        let bank = self.bank_of(requests);
        (&mut self.0[bank], u64::from(requests.priority(now)) << 32 | u64::from(!port))
    }

    #[inline]
    pub(crate) fn claim(&mut self, port: u32, requests: &Requests, now: u64) {
        let (strongest, claim) = self.contest(port, requests, now);
        *strongest = claim.max(*strongest);
    }

    /// Whether the port has its bank. Ask once for each claim, after all of them.
    #[inline]
    pub(crate) fn grants(&mut self, port: u32, requests: &mut Requests, now: u64) -> bool {
        let (strongest, claim) = self.contest(port, requests, now);
        let won = *strongest == claim;
        if won {
            *strongest = 0;
            requests.grants += 1;
        } else {
            requests.waited += 1;
            requests.refusals += 1;
        }
        won
    }
}
