//! Loops. Counted or tested, each becomes a phase that steers the same carries, repeats and awaits.

use weftc_arith as arith;
use weftc_core::{Attr, Name, Op, OpView, Result, eval::Scalar};
use weftc_dataflow as dataflow;
use weftc_raise::emit::body;
use weftc_structured::scf;

use crate::{
    graph::{Graph, Kind, Level, Node, NodeId, Wire},
    guard::{Bounds, Guard},
    order::{Conflicts, Step},
    region::{Lowering, Place},
};

impl Lowering<'_> {
    pub(crate) fn counted_loop(
        &mut self,
        counted: scf::For,
        place: &mut Place,
    ) -> Result<Vec<Wire>> {
        let (ir, op, outer) = (self.ir, *counted, place.level);
        let operands = self.wires(op, &op.operands(ir))?;
        let bounds = Bounds {
            start: operands[0],
            limit: operands[1],
            signed: op.attr(ir, "unsignedCmp").is_none(),
        };
        let Bounds { start, limit, signed } = self.graph.guarded_bounds(bounds, &place.guard);
        let mut attrs = op.attrs(ir);
        attrs.retain(|(key, _)| key.starts_with("weft."));
        attrs.extend((!signed).then(|| (Name::new("unsigned"), Attr::unit())));
        let ty = self.graph.ty(start);
        let level = self.graph.open_loop(outer, place.guard.clone(), |level| {
            let inputs = [start, limit, operands[2]].map(|wire| (wire, outer));
            Node::new(
                Kind::Op(dataflow::Stream::DEF, attrs),
                &inputs,
                &[(ty, level), (Scalar::BOOL, level)],
            )
        });

        let body = body(ir, op, 0);
        let carries = self.graph.open_carries(level, &operands[3..]);
        let sources = [self.graph[level].head].into_iter().chain(carries.iter().copied());
        self.bind(&body.arguments(ir), sources.map(|node| node.port(0)));
        let mut steps = Vec::new();
        let next =
            self.block(body, &mut Place { level, guard: Guard::default(), steps: &mut steps })?;

        self.close_loop(op, level, &steps, place);
        self.graph.close_carries(&carries, &next);
        Ok(carries.iter().map(|carry| carry.port(1)).collect())
    }

    /// One iteration is the test and then, where it passes, the body.
    pub(crate) fn tested_loop(
        &mut self,
        tested: scf::While,
        place: &mut Place,
    ) -> Result<Vec<Wire>> {
        let (ir, op, outer) = (self.ir, *tested, place.level);
        let initial = self.wires(op, &op.operands(ir))?;
        let enter = place.guard.wire(&mut self.graph);
        let level = self.graph.open_loop(outer, place.guard.clone(), |level| {
            Node::new(
                Kind::of::<dataflow::Iterate>(),
                &[(enter, outer), (enter, level)],
                &[(Scalar::BOOL, level)],
            )
        });

        let (before, after) = (body(ir, op, 0), body(ir, op, 1));
        let carries = self.graph.open_carries(level, &initial);
        self.bind(&before.arguments(ir), carries.iter().map(|carry| carry.port(0)));
        let mut steps = Vec::new();
        let mut inside = Place { level, guard: Guard::default(), steps: &mut steps };
        let mut passed = self.block(before, &mut inside)?;
        let again = passed.remove(0);
        self.bind(&after.arguments(ir), passed.iter().copied());
        let next =
            self.block(after, &mut inside.under(Guard::default().and(&self.graph, again, true)))?;

        let head = self.graph[level].head;
        self.graph[head].inputs[1].0 = again;
        self.close_loop(op, level, &steps, place);
        self.graph.close_carries(&carries, &next);
        let last_value = |wire: Wire| match next.iter().position(|&next| next == wire) {
            _ if self.graph.level(wire) != level => wire,
            Some(index) => carries[index].port(1),
            None => {
                let unset = self.graph.leaf(Kind::Poison, self.graph.ty(wire));
                self.graph.add(self.graph.carry_node(level, unset, wire)).port(1)
            }
        };
        Ok(passed.into_iter().map(last_value).collect())
    }

    /// Orders the loop's own steps, and makes it one of its parent's.
    fn close_loop(&mut self, op: Op, level: Level, steps: &[Step], place: &mut Place) {
        let mut body_done = self.conflicts.enforce(&mut self.graph, level, steps);
        // A loop that gives nothing still matters if it never ends.
        if body_done.is_none() && op.is::<scf::While>(self.ir) && !op.is_used(self.ir) {
            self.conflicts.await_step(self.ir, self.region, op);
            body_done = Some(self.graph.truth());
        }
        self.graph.loc = op.loc(self.ir);
        let done =
            body_done.map(|body_done| Conflicts::loop_done(&mut self.graph, level, body_done));
        place.steps.push(Step { op, node: self.graph[level].head, trigger: 0, done });
    }
}

impl Graph {
    fn open_carries(&mut self, level: Level, initial: &[Wire]) -> Vec<NodeId> {
        initial.iter().map(|&initial| self.add(self.carry_node(level, initial, initial))).collect()
    }

    fn close_carries(&mut self, carries: &[NodeId], next: &[Wire]) {
        for (&carry, &next) in carries.iter().zip(next) {
            let addend = self.addend(carry.port(0), next);
            if addend.is_some() {
                self[carry].kind = Kind::of::<dataflow::Accumulate>();
            }
            self[carry].inputs[2].0 = addend.unwrap_or(next);
        }
    }

    /// What `next` adds to `current`, if that is all it does.
    fn addend(&mut self, current: Wire, next: Wire) -> Option<Wire> {
        let mut steps = 32;
        self.difference(current, next, &mut steps).filter(|_| next != current)
    }

    fn difference(&mut self, current: Wire, next: Wire, steps: &mut u32) -> Option<Wire> {
        *steps = steps.checked_sub(1)?;
        if next == current {
            return (!self.ty(current).is_float()).then(|| self.constant(0, self.ty(current)));
        }
        if let Some([a, b]) = self.inputs_of::<arith::AddI, 2>(next) {
            let (part, other) = match self.difference(current, a, steps) {
                Some(part) => (part, b),
                None => (self.difference(current, b, steps)?, a),
            };
            Some(self.binary::<arith::AddI>(part, other))
        } else if let Some([a, b]) = self.inputs_of::<arith::SubI, 2>(next) {
            let part = self.difference(current, a, steps)?;
            Some(self.binary::<arith::SubI>(part, b))
        } else {
            let [condition, a, b] = self.inputs_of::<arith::Select, 3>(next)?;
            let (a, b) = (self.difference(current, a, steps)?, self.difference(current, b, steps)?);
            Some(self.select(condition, a, b))
        }
    }
}
