//! Predication. Both arms of a selection always run; a guard turns off their accesses, divisions
//! and loops, and a select picks the results.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{OpView, eval::Scalar};
use weftc_dataflow as dataflow;

use crate::graph::{Graph, Kind, Level, Node, Wire};

/// A condition with the value that it must have.
type Literal = (Wire, bool);

/// The conditions, inside the innermost loop, under which the program reaches some point.
#[derive(Clone, Default, Debug)]
pub(crate) struct Guard(Vec<Literal>);

impl Guard {
    pub(crate) fn and(&self, graph: &Graph, condition: Wire, holds: bool) -> Self {
        let mut guard = self.clone();
        guard.0.push(graph.negated(condition).map_or((condition, holds), |inner| (inner, !holds)));
        guard
    }

    pub(crate) fn wire(&self, graph: &mut Graph) -> Wire {
        let mut literals = self.0.clone();
        // Outer conditions first, so that their conjunction leaves the loop.
        literals.sort_by_key(|&(wire, _)| graph.level(wire));
        let mut all = graph.truth();
        for (condition, holds) in literals {
            let literal = graph.with_constant::<arith::XOrI>(condition, u64::from(!holds));
            all = graph.binary::<arith::AndI>(all, literal);
        }
        all
    }
}

/// The range of a counted loop.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) start: Wire,
    pub(crate) limit: Wire,
    pub(crate) signed: bool,
}

impl Graph {
    pub(crate) fn select(&mut self, condition: Wire, if_true: Wire, if_false: Wire) -> Wire {
        if let Some(inner) = self.negated(condition) {
            return self.select(inner, if_false, if_true);
        }
        let known = self.as_constant(condition);
        if if_true == if_false || known == Some(1) || self.is_poison(if_false) {
            return if_true;
        }
        if known == Some(0) || self.is_poison(if_true) {
            return if_false;
        }
        if self.skipped_loop_gives(if_true, (condition, true), if_false) {
            return if_true;
        }
        if self.skipped_loop_gives(if_false, (condition, false), if_true) {
            return if_false;
        }
        let ty = self.ty(if_true);
        match (ty, self.as_constant(if_true), self.as_constant(if_false)) {
            (Scalar::BOOL, _, Some(0)) => self.binary::<arith::AndI>(condition, if_true),
            (Scalar::BOOL, Some(1), _) => self.binary::<arith::OrI>(condition, if_false),
            (Scalar::BOOL, Some(0), Some(1)) => self.with_constant::<arith::XOrI>(condition, 1),
            _ => self.compute(arith::Select::DEF, Vec::new(), &[condition, if_true, if_false], ty),
        }
    }

    /// Whether `exit` leaves a loop that needs `literal`, and is `value` when that loop makes no trip.
    /// An initial value that does not matter is set so.
    fn skipped_loop_gives(&mut self, exit: Wire, literal: Literal, value: Wire) -> bool {
        let carry = &self[exit.node];
        if !carry.is_carry() || exit.port != 1 {
            return false;
        }
        let (inner, initial) = (&self[carry.outputs[0].1], carry.input(1));
        if !inner.guard.0.contains(&literal) {
            return false;
        }
        let is_known_before = value.node < inner.head || self.as_constant(value).is_some();
        if self.is_poison(initial) && is_known_before {
            self[exit.node].inputs[1].0 = value;
            return true;
        }
        initial == value
    }

    /// Bounds that are empty unless `guard` holds.
    pub(crate) fn guarded_bounds(&mut self, mut bounds: Bounds, guard: &Guard) -> Bounds {
        let mut rest = guard.clone();
        let absorbed = guard
            .0
            .iter()
            .enumerate()
            .find_map(|(index, &literal)| Some((index, self.absorb(bounds, literal)?)));
        if let Some((index, equivalent)) = absorbed {
            rest.0.remove(index);
            bounds = equivalent;
        }
        let enable = rest.wire(self);
        Bounds { limit: self.select(enable, bounds.limit, bounds.start), ..bounds }
    }

    /// Bounds that need no guard, if `literal` says no more than that `bounds` are not empty.
    fn absorb(&mut self, bounds: Bounds, literal: Literal) -> Option<Bounds> {
        let (low, high, signed) = self.as_less_than(literal)?;
        let ty = self.ty(bounds.start);
        if self.ty(high).width() > ty.width() {
            return None;
        }
        let (start, limit) = (self.resize(low, ty, signed), self.resize(high, ty, signed));
        let is_wider = self.ty(high) != ty;
        let non_negative =
            if signed { self.as_signed(low).is_some_and(|low| low >= 0) } else { is_wider };
        let same_limit =
            limit == bounds.limit || (non_negative && self.resize(high, ty, false) == bounds.limit);
        let same_order = signed == bounds.signed || non_negative;
        (start == bounds.start && same_limit && same_order).then_some(Bounds {
            start,
            limit,
            signed,
        })
    }

    /// `(low, high, signed)` such that `literal` is `low < high`.
    fn as_less_than(&mut self, (condition, holds): Literal) -> Option<(Wire, Wire, bool)> {
        use IntPredicate::{Ne, Sge, Sgt, Slt, Uge, Ugt, Ult};
        let (predicate, [a, b]) = self.as_comparison(condition)?;
        match if holds { predicate } else { predicate.inverse() } {
            predicate @ (Slt | Ult) => Some((a, b, predicate == Slt)),
            predicate @ (Sgt | Ugt) => Some((b, a, predicate == Sgt)),
            Ne if self.as_constant(b) == Some(0) => Some((b, a, false)),
            predicate @ (Sge | Uge) if self.as_signed(b).is_some_and(|least| least > 0) => {
                Some((self.with_constant::<arith::SubI>(b, 1), a, predicate == Sge))
            }
            _ => None,
        }
    }

    /// An op that runs only where `enable` holds, once in each iteration of `level`. Elsewhere it gives 0.
    pub(crate) fn steered(
        &mut self,
        kind: Kind,
        inputs: &[Wire],
        ty: Scalar,
        enable: Wire,
        level: Level,
    ) -> Wire {
        let mut inputs = inputs.to_vec();
        let all_static = inputs.iter().all(|&wire| self.is_static(wire, level));
        if enable == self.truth() {
            if all_static && level != Level::TOP {
                inputs[0] = self.paced(inputs[0], level);
            }
            return self.share(Node::flat(kind, &inputs, ty, level)).port(0);
        }
        let select = self.paced(enable, level);
        for (index, input) in inputs.iter_mut().enumerate() {
            if !self.is_static(*input, level) || (all_static && index == 0) {
                let lanes = [(self.ty(*input), level); 2];
                let demux = Node::new(
                    Kind::of::<dataflow::Demux>(),
                    &[(select, level), (*input, level)],
                    &lanes,
                );
                *input = self.share(demux).port(1);
            }
        }
        let (taken, zero) =
            (self.share(Node::flat(kind, &inputs, ty, level)).port(0), self.constant(0, ty));
        self.share(Node::flat(Kind::of::<dataflow::Mux>(), &[select, zero, taken], ty, level))
            .port(0)
    }
}
