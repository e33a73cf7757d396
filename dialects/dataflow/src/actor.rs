//! The firing rule of each actor. Both simulators call [`ActorKind::fire`], and add only queues and time.

use weftc_core::eval::{Computation, Scalar, Trap};

pub const MAX_INPUTS: usize = 4;
pub const MAX_OUTPUTS: usize = 2;

/// The token at the head of each input, if there is one.
pub type Inputs = [Option<u64>; MAX_INPUTS];

/// What an actor does. A loop of K iterations has a *phase*: K trues, then one false.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ActorKind {
    /// An op with a meaning, strict in its one to three operands.
    Compute { computation: Computation, arity: u8 },
    /// `(start, limit, step) -> (counter, phase)`: counts up while `counter < limit`. If it
    /// has to count, a step that is not positive is a trap.
    Stream { counter: Scalar, signed: bool },
    /// `(enter, again) -> phase`: passes `enter`, and after each true one `again`.
    Iterate,
    /// `(phase, initial, next) -> (body, exit)`: one value that a loop carries.
    Carry,
    /// `(phase, initial, addend) -> (body, exit)`: a carry whose next value is its last plus `addend`.
    Accumulate { sum: Scalar },
    /// `(phase, value) -> value`: one copy for each iteration.
    Repeat,
    /// `(phase, done) -> done`: takes one token for each iteration, then gives one true.
    Await,
    /// `(value, after...) -> value`: passes the value once one or two other tokens are there.
    Sync { arity: u8 },
    /// `(select, if_false, if_true) -> value`: takes a token from the chosen lane only.
    Mux,
    /// `(select, value) -> (if_false, if_true)`.
    Demux,
    /// `(base, index, enable) -> (value, done)`. When not enabled, it gives 0 without an access.
    Load(Addressing),
    /// `(base, index, enable, value) -> done`. When not enabled, it only gives `done`.
    Store(Addressing),
}

/// How a memory port forms `base + (index << shift) + offset`, and what it moves.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Addressing {
    pub value: Scalar,
    /// The index is sign-extended from this type.
    pub index: Scalar,
    /// Below 64.
    pub shift: u8,
    pub offset: i32,
}

impl Addressing {
    #[inline]
    pub fn address(&self, base: u64, index: u64) -> u64 {
        let scaled = (self.index.sign_extend(index) as u64) << self.shift;
        base.wrapping_add(scaled).wrapping_add_signed(self.offset.into())
    }
}

/// What an actor remembers between firings. Each launch starts from the default.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct ActorState {
    counter: u64,
    mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
enum Mode {
    #[default]
    Idle,
    Running,
    /// A stream's counter left its type, so it is past any limit.
    Overflowed,
    /// An actor that runs once per launch has done so.
    Spent,
}

/// A memory access that a firing asks for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Access {
    /// The loaded bits, truncated to `value`, replace the first output.
    Load {
        address: u64,
        value: Scalar,
    },
    Store {
        address: u64,
        value: Scalar,
        bits: u64,
    },
}

/// One step of an actor. It has no effect until a simulator commits it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Firing {
    /// One bit for each input whose token it takes. Static operands are never used up.
    pub consumed: u8,
    pub outputs: [Option<u64>; MAX_OUTPUTS],
    /// The outputs appear only after this access, and an actor's accesses happen in order.
    pub access: Option<Access>,
    pub state: ActorState,
}

impl ActorKind {
    pub fn input_count(&self) -> usize {
        match *self {
            Self::Compute { arity, .. } | Self::Sync { arity } => arity.into(),
            Self::Iterate | Self::Repeat | Self::Await | Self::Demux => 2,
            Self::Carry | Self::Accumulate { .. } => 3,
            Self::Stream { .. } | Self::Mux | Self::Load(_) => 3,
            Self::Store(_) => 4,
        }
    }

    pub fn output_count(&self) -> usize {
        match self {
            Self::Carry | Self::Accumulate { .. } => 2,
            Self::Stream { .. } | Self::Demux | Self::Load(_) => 2,
            _ => 1,
        }
    }

    /// The input that closes a cycle: its token comes from the iteration before.
    pub fn back_edge(&self) -> Option<usize> {
        match self {
            Self::Iterate => Some(1),
            Self::Carry | Self::Accumulate { .. } => Some(2),
            _ => None,
        }
    }

    /// Whether the actor runs once per launch, given a bit for each input that is static.
    pub fn runs_once(&self, static_inputs: u8) -> bool {
        let starting = if *self == Self::Iterate { 1 } else { (1 << self.input_count()) - 1 };
        static_inputs & starting == starting
    }

    /// The step that the actor would take, or `None` if it must wait. `once` is [`Self::runs_once`].
    #[inline(always)]
    pub fn fire(
        &self,
        state: ActorState,
        once: bool,
        inputs: &Inputs,
    ) -> Option<Result<Firing, Trap>> {
        if state.mode == Mode::Spent {
            return None;
        }
        let running = state.mode != Mode::Idle;
        let in_mode = |mode| ActorState { counter: 0, mode };
        let finished = in_mode(if once { Mode::Spent } else { Mode::Idle });
        let looping = |again: u64| if again != 0 { in_mode(Mode::Running) } else { finished };
        let step = |consumed, outputs, state| Firing { consumed, outputs, access: None, state };
        let strict = |arity: u8| {
            let mut operands = [0; 3];
            for (operand, input) in operands.iter_mut().zip(&inputs[..arity.into()]) {
                *operand = (*input)?;
            }
            Some(operands)
        };

        Some(Ok(match self {
            Self::Compute { computation, arity } => match computation.eval(strict(*arity)?) {
                Ok(result) => step((1 << arity) - 1, [Some(result), None], finished),
                Err(trap) => return Some(Err(trap)),
            },
            Self::Sync { arity } => {
                step((1 << arity) - 1, [Some(strict(*arity)?[0]), None], finished)
            }
            Self::Stream { counter: ty, signed } => {
                let [start, limit, stride] = strict(3)?;
                let counter = if running { state.counter } else { start };
                // Flipping the sign bit turns the signed order into the unsigned one.
                let rank = |bits: u64| bits ^ (u64::from(*signed) << (ty.width() - 1));
                if state.mode != Mode::Overflowed && rank(counter) < rank(limit) {
                    if rank(stride) <= rank(0) {
                        return Some(Err(Trap::Step(ty.sign_extend(stride))));
                    }
                    let next = ty.truncate(counter.wrapping_add(stride));
                    let mode =
                        if rank(next) < rank(counter) { Mode::Overflowed } else { Mode::Running };
                    step(0, [Some(counter), Some(1)], ActorState { counter: next, mode })
                } else {
                    step(0b111, [None, Some(0)], finished)
                }
            }
            Self::Iterate => {
                let source = usize::from(running);
                let phase = inputs[source]?;
                step(1 << source, [Some(phase), None], looping(phase))
            }
            Self::Carry => {
                let source = 1 + usize::from(running);
                let (phase, value) = (inputs[0]?, Some(inputs[source]?));
                let outputs = if phase != 0 { [value, None] } else { [None, value] };
                step(1 | 1 << source, outputs, looping(phase))
            }
            Self::Accumulate { sum } => {
                let source = 1 + usize::from(running);
                // The counter is 0 while idle, so the initial value passes unchanged.
                let (phase, total) =
                    (inputs[0]?, sum.truncate(state.counter.wrapping_add(inputs[source]?)));
                if phase != 0 {
                    step(
                        1 | 1 << source,
                        [Some(total), None],
                        ActorState { counter: total, mode: Mode::Running },
                    )
                } else {
                    step(1 | 1 << source, [None, Some(total)], finished)
                }
            }
            Self::Repeat => match (inputs[0]?, inputs[1]?) {
                (0, _) => step(0b11, [None, None], finished),
                (_, value) => step(0b01, [Some(value), None], state),
            },
            Self::Await => match inputs[0]? {
                0 => step(0b01, [Some(1), None], finished),
                _ => inputs[1].map(|_| step(0b11, [None, None], state))?,
            },
            Self::Mux => {
                let lane = 1 + usize::from(inputs[0]? != 0);
                step(1 | 1 << lane, [Some(inputs[lane]?), None], finished)
            }
            Self::Demux => {
                let (select, value) = (inputs[0]?, Some(inputs[1]?));
                step(0b11, if select != 0 { [None, value] } else { [value, None] }, finished)
            }
            Self::Load(addressing) => {
                let [base, index, enable] = strict(3)?;
                let address = addressing.address(base, index);
                let access =
                    (enable != 0).then_some(Access::Load { address, value: addressing.value });
                Firing { access, ..step(0b111, [Some(0), Some(1)], finished) }
            }
            Self::Store(addressing) => {
                let ([base, index, enable], bits) = (strict(3)?, inputs[3]?);
                let (address, value) = (addressing.address(base, index), addressing.value);
                let access = (enable != 0).then_some(Access::Store { address, value, bits });
                Firing { access, ..step(0b1111, [Some(1), None], finished) }
            }
        }))
    }

    /// The name of the op that this actor came from.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Compute { computation, .. } => computation.def().name,
            Self::Stream { .. } => "dataflow.stream",
            Self::Iterate => "dataflow.iterate",
            Self::Carry => "dataflow.carry",
            Self::Accumulate { .. } => "dataflow.accumulate",
            Self::Repeat => "dataflow.repeat",
            Self::Await => "dataflow.await",
            Self::Sync { .. } => "dataflow.sync",
            Self::Mux => "dataflow.mux",
            Self::Demux => "dataflow.demux",
            Self::Load(_) => "dataflow.load",
            Self::Store(_) => "dataflow.store",
        }
    }
}
