//! Runs a dataflow graph token by token, with no notion of time or place.
//!
//! Each actor fires for as long as it can before the next has its turn. Producers so run many
//! iterations ahead of their consumers, which exposes any memory order that the graph fails to state.

use std::collections::VecDeque;

use weftc_core::{Diagnostic, Result, eval::Memory, fail};
use weftc_dataflow::{Access, Actor, ActorState, Inputs, MAX_OUTPUTS, Netlist, Operand};

/// How far a producer may run ahead of a consumer.
const QUEUE_DEPTH: usize = 32;

#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub results: Vec<u64>,
    pub firings: u64,
}

/// Runs one launch to its end.
pub fn run(netlist: &Netlist, arguments: &[u64], memory: &mut dyn Memory) -> Result<Outcome> {
    run_at_most(netlist, arguments, memory, u64::MAX)
}

/// Like [`run`], but fails once any one actor has fired more than `limit` times.
pub fn run_at_most(
    netlist: &Netlist,
    arguments: &[u64],
    memory: &mut dyn Memory,
    limit: u64,
) -> Result<Outcome> {
    if arguments.len() != netlist.arguments.len() {
        let (name, expected) = (netlist.name, netlist.arguments.len());
        fail!(netlist.loc, "`{name}` takes {expected} arguments, not {}", arguments.len());
    }
    let mut machine = Machine::new(netlist, arguments);
    let mut progress = true;
    while progress {
        progress = false;
        for (index, actor) in netlist.actors.iter().enumerate() {
            // The bound keeps an actor without users from starving the others.
            for _ in 0..QUEUE_DEPTH {
                if !machine.step(index, actor, memory)? {
                    break;
                }
                progress = true;
            }
            if machine.actors[index].firings > limit {
                let name = actor.kind.name();
                let message =
                    format!("the kernel is still running after {limit} firings of `{name}`");
                return Err(Diagnostic::error(actor.loc, message)
                    .with_help("if it is meant to run longer, raise --max-cycles"));
            }
        }
    }
    machine.finish(netlist)
}

struct Machine {
    /// The inputs of each actor in turn, then the results, then `done`.
    queues: Vec<Queue>,
    actors: Vec<Running>,
}

struct Queue {
    tokens: VecDeque<u64>,
    is_static: bool,
}

struct Running {
    first_input: usize,
    users: [Vec<usize>; MAX_OUTPUTS],
    once: bool,
    state: ActorState,
    firings: u64,
}

impl Machine {
    fn new(netlist: &Netlist, arguments: &[u64]) -> Self {
        let mut next_input = 0;
        let start = |actor: &Actor| {
            let first_input = next_input;
            next_input += actor.operands.len();
            let (users, state) = Default::default();
            Running { first_input, users, once: actor.runs_once(), state, firings: 0 }
        };
        let mut actors: Vec<_> = netlist.actors.iter().map(start).collect();

        let inputs = netlist.actors.iter().flat_map(|actor| &actor.operands);
        let mut queues = Vec::new();
        for &operand in inputs.chain(&netlist.results).chain([&netlist.done]) {
            let mut tokens = VecDeque::new();
            match operand {
                Operand::Constant(bits) => tokens.push_back(bits),
                Operand::Argument(index) => {
                    let index = usize::from(index);
                    tokens.push_back(netlist.arguments[index].truncate(arguments[index]));
                }
                Operand::Tokens(output) | Operand::Held(output) => {
                    actors[output.actor.index()].users[usize::from(output.port)].push(queues.len());
                }
            }
            queues.push(Queue { tokens, is_static: operand.is_static() });
        }
        Self { queues, actors }
    }

    /// Fires one actor once, if it can.
    fn step(&mut self, index: usize, actor: &Actor, memory: &mut dyn Memory) -> Result<bool> {
        let Self { queues, actors } = self;
        let running = &mut actors[index];
        let own = running.first_input..running.first_input + actor.operands.len();
        let mut inputs = Inputs::default();
        for (input, queue) in inputs.iter_mut().zip(&queues[own.clone()]) {
            *input = queue.tokens.front().copied();
        }
        let trapped =
            |trap| Diagnostic::error(actor.loc, format!("{trap} in `{}`", actor.kind.name()));
        let Some(firing) = actor.kind.fire(running.state, running.once, &inputs) else {
            return Ok(false);
        };
        let mut firing = firing.map_err(trapped)?;
        let is_full = |&user: &usize| queues[user].tokens.len() >= QUEUE_DEPTH;
        let mut outputs = firing.outputs.iter().zip(&running.users);
        if outputs.any(|(token, users)| token.is_some() && users.iter().any(is_full)) {
            return Ok(false);
        }

        match firing.access {
            Some(Access::Load { address, value }) => {
                let bits = memory.load(address, value.bytes()).map_err(trapped)?;
                firing.outputs[0] = Some(value.truncate(bits));
            }
            Some(Access::Store { address, value, bits }) => {
                memory.store(address, value.bytes(), bits).map_err(trapped)?;
            }
            None => {}
        }
        for (input, queue) in queues[own].iter_mut().enumerate() {
            if firing.consumed >> input & 1 != 0 && !queue.is_static {
                queue.tokens.pop_front();
            }
        }
        for (token, users) in firing.outputs.iter().zip(&running.users) {
            for &user in users {
                queues[user].tokens.extend(*token);
            }
        }
        running.state = firing.state;
        running.firings += 1;
        Ok(true)
    }

    /// Reads the results of a graph that has gone quiet. A sound graph leaves no token behind.
    fn finish(self, netlist: &Netlist) -> Result<Outcome> {
        let (inputs, outputs) = self.queues.split_at(self.queues.len() - netlist.results.len() - 1);
        let is_complete = outputs.iter().all(|queue| queue.tokens.len() == 1);
        let stuck = netlist.actors.iter().zip(&self.actors).find(|(actor, running)| {
            let own = &inputs[running.first_input..][..actor.operands.len()];
            own.iter().any(|queue| !queue.is_static && !queue.tokens.is_empty())
        });
        if let Some((actor, _)) = stuck {
            fail!(
                actor.loc,
                "deadlock: `{}` holds a token that it can never use",
                actor.kind.name()
            );
        }
        if !is_complete {
            fail!(
                netlist.loc,
                "deadlock: `{}` went quiet without one token for each result",
                netlist.name
            );
        }
        Ok(Outcome {
            results: outputs[..netlist.results.len()].iter().map(|queue| queue.tokens[0]).collect(),
            firings: self.actors.iter().map(|running| running.firings).sum(),
        })
    }
}
