//! Builds netlists directly, and gives them a memory.

use weftc_core::{
    Loc, OpDef,
    eval::{Computation, Memory, Scalar, Signature, Trap},
};
use weftc_dataflow::{Actor, ActorId, ActorKind, Addressing, Netlist, Operand, Output};

pub(crate) const TRUE: Operand = Operand::Constant(1);
pub(crate) const ZERO: Operand = Operand::Constant(0);
/// The distance between arrays, a multiple of any Fabric's round of banks.
pub(crate) const ARRAY: u64 = 1 << 14;

#[derive(Clone, PartialEq)]
pub(crate) struct Bytes(Vec<u8>);

impl Bytes {
    pub(crate) fn seeded() -> Self {
        let mut bytes = vec![0; 64 * ARRAY as usize];
        fastrand::Rng::with_seed(1).fill(&mut bytes[..4 * ARRAY as usize]);
        Self(bytes)
    }

    fn at(&mut self, address: u64, bytes: u8) -> Option<&mut [u8]> {
        self.0.get_mut(address as usize..)?.get_mut(..bytes.into())
    }
}

impl Memory for Bytes {
    fn load(&mut self, address: u64, bytes: u8) -> Result<u64, Trap> {
        let bytes = self.at(address, bytes).ok_or(Trap::WildLoad(address))?;
        Ok(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    fn store(&mut self, address: u64, bytes: u8, bits: u64) -> Result<(), Trap> {
        let place = self.at(address, bytes).ok_or(Trap::WildStore(address))?;
        place.copy_from_slice(&bits.to_le_bytes()[..bytes.into()]);
        Ok(())
    }
}

/// Actor k is on line k + 1 of `test.c`. The graph takes one word as its argument.
#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) actors: Vec<Actor>,
}

pub(crate) fn held(operand: Operand) -> Operand {
    operand.producer().map_or(operand, Operand::Held)
}

impl Graph {
    pub(crate) fn add(&mut self, kind: ActorKind, operands: &[Operand]) -> [Operand; 2] {
        let actor = ActorId(self.actors.len() as u32);
        let loc = Loc::point("test.c".into(), actor.0 + 1, 0);
        self.actors.push(Actor {
            kind,
            operands: operands.into(),
            loc,
            trips: weftc_dataflow::TripHint::SOURCE,
        });
        [0, 1].map(|port| Operand::Tokens(Output { actor, port }))
    }

    pub(crate) fn cast(
        &mut self,
        name: &str,
        [operand, result]: [Scalar; 2],
        operands: &[Operand],
    ) -> Operand {
        let signature = Signature { operand, result, mode: 0 };
        let computation = Computation::new(OpDef::lookup(name).unwrap(), signature).unwrap();
        self.add(ActorKind::Compute { computation, arity: operands.len() as u8 }, operands)[0]
    }

    pub(crate) fn op(&mut self, name: &str, ty: Scalar, operands: &[Operand]) -> Operand {
        self.cast(name, [ty; 2], operands)
    }

    /// The counter and the phase of a loop from 0 to `limit`.
    pub(crate) fn count(&mut self, limit: Operand) -> [Operand; 2] {
        self.add(ActorKind::Stream { counter: Scalar::WORD, signed: false }, &[ZERO, limit, TRUE])
    }

    pub(crate) fn load(
        &mut self,
        ty: Scalar,
        base: u64,
        index: Operand,
        enable: Operand,
    ) -> [Operand; 2] {
        self.add(ActorKind::Load(element(ty)), &[Operand::Constant(base), index, enable])
    }

    pub(crate) fn store(
        &mut self,
        ty: Scalar,
        base: u64,
        [index, enable, value]: [Operand; 3],
    ) -> Operand {
        self.add(ActorKind::Store(element(ty)), &[Operand::Constant(base), index, enable, value])[0]
    }

    /// Sets the value that `carry` takes into the next iteration.
    pub(crate) fn close(&mut self, carry: Operand, next: Operand) {
        self.actors[carry.producer().unwrap().actor.index()].operands[2] = next;
    }

    /// One token once the loop has had all of `dones` in each iteration.
    pub(crate) fn wait(&mut self, phase: Operand, dones: &[Operand]) -> Operand {
        let join = |all, &done| self.add(ActorKind::Sync { arity: 2 }, &[all, done])[0];
        let all = dones[1..].iter().fold(dones[0], join);
        self.add(ActorKind::Await, &[phase, all])[0]
    }

    pub(crate) fn finish(self, results: &[Operand], done: Operand) -> Netlist {
        Netlist {
            name: "test".into(),
            loc: Loc::Unknown,
            arguments: vec![Scalar::WORD],
            actors: self.actors,
            results: results.to_vec(),
            done,
        }
    }
}

fn element(value: Scalar) -> Addressing {
    Addressing { value, index: Scalar::WORD, shift: value.bytes().ilog2() as u8, offset: 0 }
}

/// `y[i] = p(x[i])` by Horner's rule, with separate multiplies and adds.
pub(crate) fn horner(degree: u32) -> Netlist {
    let mut graph = Graph::default();
    let [i, phase] = graph.count(Operand::Argument(0));
    let [x, _] = graph.load(Scalar::F32, 0, i, TRUE);
    let half = Operand::Constant(0.5f32.to_bits().into());
    let value = (0..degree).fold(half, |value, _| {
        let product = graph.op("arith.mulf", Scalar::F32, &[value, x]);
        graph.op("arith.addf", Scalar::F32, &[product, half])
    });
    let stored = graph.store(Scalar::F32, ARRAY, [i, TRUE, value]);
    let done = graph.wait(phase, &[stored]);
    graph.finish(&[], done)
}
