//! Loops with one counter and one exit, in every shape, run near the ends of their types.

use fastrand::Rng;
use weftc_arith::IntPredicate;
use weftc_core::eval::Scalar;
use weftc_structured::scf;

use crate::{Case, PRIME, record, seeds};

#[test]
fn counted_loops_are_exact_under_wrapping() {
    let (mut runs, mut counted) = (0, 0);
    for seed in seeds(500) {
        let rng = &mut Rng::with_seed(seed);
        let shape = Loop::random(rng);
        let case = Case::new(shape.text());
        if case.count::<scf::For>() == 1 {
            counted += 1;
            let arguments = (0..24).map(|_| shape.arguments(rng));
            runs += arguments
                .filter(|&given| shape.is_defined(given) && case.agrees_on(&given))
                .count();
        }
    }
    println!("{runs} runs compared, over {counted} counted loops");
    assert!(counted > seeds(500).end / 3 && runs as u64 > 8 * counted);
}

#[derive(Clone, Copy, PartialEq)]
enum View {
    Whole,
    Pointer,
    Truncated,
    Signed,
    Unsigned,
    Masked,
}

/// `for (i = start; view(i) predicate bound; i += step)`. An operand is a constant or an argument.
struct Loop {
    bits: u32,
    constants: [Option<u64>; 3],
    subtracts: bool,
    nsw: bool,
    nuw: bool,
    view: View,
    predicate: IntPredicate,
    /// What the bound gains in each iteration.
    drift: i64,
    guard: Option<IntPredicate>,
    /// A second test, of the same view against a constant.
    second: Option<(IntPredicate, u64)>,
    tests_stepped: bool,
    /// Whether there is work before the test, and after it.
    work: [bool; 2],
    is_swapped: bool,
    is_negated: bool,
    must_progress: bool,
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn edge_value(rng: &mut Rng, bits: u32) -> u64 {
    let anywhere = rng.u64(..);
    pick(rng, &[0, 0, 1 << (bits - 1), 1 << (bits / 2), anywhere])
        .wrapping_add_signed(rng.i64(-9..10))
}

impl Loop {
    fn random(rng: &mut Rng) -> Self {
        use View::*;
        let view =
            pick(rng, &[Whole, Whole, Whole, Whole, Pointer, Truncated, Signed, Unsigned, Masked]);
        let bits = match view {
            Pointer => 64,
            Signed | Unsigned => pick(rng, &[8, 16, 32]),
            _ => pick(rng, &[8, 16, 32, 64, 64]),
        };
        let size: i64 = pick(rng, &[1, 1, 1, 1, 2, 3, 4, 6, 7, 1 << (bits - 3), 3 << (bits - 4)]);
        let step = if rng.bool() { size } else { -size };
        let mut constant =
            |odds| (rng.u8(..4) < odds && view != Pointer).then(|| edge_value(rng, bits));
        let constants = [constant(1), constant(1), (rng.u8(..5) > 0).then_some(step as u64)];
        let predicates = &IntPredicate::ALL[1..];
        let predicate = if rng.u8(..4) == 0 { IntPredicate::Ne } else { pick(rng, predicates) };
        let subtracts = view != Pointer && rng.u8(..4) == 0;
        // Most tests should face the way that the counter goes.
        let is_rising = (step > 0) != subtracts;
        let faces_away = predicate.holds(Scalar::WORD, 0, 1) != is_rising;
        let predicate = if faces_away && rng.u8(..5) > 0 { predicate.swapped() } else { predicate };
        let guards = [None, Some(predicate), Some(pick(rng, predicates))];
        Self {
            bits,
            constants,
            subtracts,
            nsw: rng.bool(),
            nuw: view != Pointer && rng.u8(..3) == 0,
            view,
            predicate,
            drift: if view == Whole { pick(rng, &[0, 0, 0, 0, 0, 0, 1, -1]) } else { 0 },
            guard: pick(rng, &guards),
            second: (view != Pointer && rng.u8(..5) == 0)
                .then(|| (predicate, edge_value(rng, bits))),
            tests_stepped: rng.bool(),
            work: pick(rng, &[[true, false], [true, false], [false, true], [true, true]]),
            is_swapped: rng.bool(),
            is_negated: rng.bool(),
            must_progress: rng.bool(),
        }
    }

    fn counter(&self) -> Scalar {
        Scalar::Int(self.bits as u8)
    }

    fn tested(&self) -> Scalar {
        match self.view {
            View::Truncated => Scalar::Int(self.bits as u8 / 2),
            View::Signed | View::Unsigned => Scalar::WORD,
            _ => self.counter(),
        }
    }

    fn seen(&self, counter: u64) -> u64 {
        self.tested().truncate(match self.view {
            View::Signed => self.counter().sign_extend(counter) as u64,
            View::Masked => counter & 15,
            _ => counter,
        })
    }

    /// The start, the bound and the step, such that the loop is often short.
    fn arguments(&self, rng: &mut Rng) -> [u64; 3] {
        let step = self.constants[2].unwrap_or(rng.i64(-4..5) as u64);
        let reach = step
            .wrapping_mul(rng.i64(-20..20) as u64)
            .wrapping_add_signed(pick(rng, &[0, 0, 1, -1]));
        let near_bound = self.constants[1].map(|bound| bound.wrapping_add(reach));
        let start = self.constants[0].or(near_bound).unwrap_or(edge_value(rng, self.bits));
        let near_start = self.seen(self.counter().truncate(start.wrapping_add(reach)));
        let bounds = [near_start, near_start, edge_value(rng, self.bits)];
        let bound = self.constants[1].unwrap_or(pick(rng, &bounds));
        [
            self.counter().truncate(start),
            self.tested().truncate(bound),
            self.counter().truncate(step),
        ]
    }

    /// Whether the loop ends soon, and no flag is broken in a value that a branch depends on.
    fn is_defined(&self, [mut counter, mut bound, step]: [u64; 3]) -> bool {
        let ty = self.counter();
        let advance = |value: u64, by: u64, sign: i128| {
            let next = ty.truncate((i128::from(value) + sign * i128::from(by)) as u64);
            let signed = |bits| i128::from(ty.sign_extend(bits));
            let is_broken = (self.nsw && signed(value) + sign * signed(by) != signed(next))
                || (self.nuw && i128::from(value) + sign * i128::from(by) != next.into());
            (next, is_broken)
        };
        if self.guard.is_some_and(|guard| !guard.holds(self.tested(), self.seen(counter), bound)) {
            return true;
        }
        for _ in 0..300 {
            let (next, is_broken) = advance(counter, step, if self.subtracts { -1 } else { 1 });
            let is_wild = self.view == View::Pointer && (counter | next | bound) >> 63 == 1;
            if is_wild || (is_broken && self.tests_stepped) {
                return false;
            }
            let tested = self.seen(if self.tests_stepped { next } else { counter });
            let mut tests = self.second.into_iter().chain([(self.predicate, bound)]);
            if tests.any(|(test, bound)| {
                !test.holds(self.tested(), tested, self.tested().truncate(bound))
            }) {
                return true;
            }
            let drifted = advance(bound, ty.truncate(self.drift as u64), 1);
            if is_broken || (self.drift != 0 && drifted.1) {
                return false;
            }
            (counter, bound) = (next, if self.drift == 0 { bound } else { drifted.0 });
        }
        false
    }

    /// Ops that define `%{name}` by comparing a view of `counter` with `bound`.
    fn comparison(
        &self,
        name: &str,
        mut predicate: IntPredicate,
        counter: &str,
        bound: &str,
    ) -> String {
        let (ty, tested) = (self.counter(), self.tested());
        let view = match self.view {
            View::Whole | View::Pointer => None,
            View::Truncated => Some(format!("arith.trunci {counter} : {ty} to {tested}")),
            View::Signed => Some(format!("arith.extsi {counter} : {ty} to {tested}")),
            View::Unsigned => Some(format!("arith.extui {counter} : {ty} to {tested}")),
            View::Masked => Some(format!("arith.andi {counter}, %mask : {ty}")),
        };
        let seen = view.as_ref().map_or(counter.into(), |_| format!("%seen_{name}"));
        let view = view.map(|view| format!("  {seen} = {view}\n")).unwrap_or_default();
        let mut sides = [&*seen, bound];
        if self.is_swapped {
            sides.reverse();
            predicate = predicate.swapped();
        }
        let (word, sides) = (predicate.word(), sides.join(", "));
        match self.view {
            View::Pointer => format!("  %{name} = llvm.icmp \"{word}\" {sides} : !llvm.ptr\n"),
            _ => format!("{view}  %{name} = arith.cmpi {word}, {sides} : {tested}\n"),
        }
    }

    fn text(&self) -> String {
        let is_pointer = self.view == View::Pointer;
        let scalars = [self.counter(), self.tested(), self.counter()];
        let [ty, bound_ty] = [0, 1]
            .map(|index| if is_pointer { "!llvm.ptr".into() } else { scalars[index].to_string() });
        let int = self.counter();
        let mut text = format!(
            "func.func @f(%word: !llvm.ptr, %given0: {ty}, %given1: {bound_ty}, %given2: {int}) -> {ty} {{\n{PRIME}
  %mask = arith.constant 15 : {int}\n  %drift = arith.constant {} : {int}\n",
            self.drift
        );
        let [start, bound, step] = [0, 1, 2].map(|index| match self.constants[index] {
            Some(bits) => {
                let (scalar, value) = (scalars[index], scalars[index].sign_extend(bits));
                text += &format!("  %fixed{index} = arith.constant {value} : {scalar}\n");
                format!("%fixed{index}")
            }
            None => format!("%given{index}"),
        });
        let enter = format!("^head({start}, {bound} : {ty}, {bound_ty})");
        text += &match self.guard {
            Some(guard) => format!(
                "{}  cf.cond_br %guard, {enter}, ^exit({start} : {ty})\n",
                self.comparison("guard", guard, &start, &bound)
            ),
            None => format!("  cf.br {enter}\n"),
        };
        let flags =
            ["none", "nsw", "nuw", "nsw, nuw"][usize::from(self.nsw) + 2 * usize::from(self.nuw)];
        let stepping = match (is_pointer, if self.subtracts { "subi" } else { "addi" }) {
            (true, _) => format!(
                "  %next = llvm.getelementptr {} %i[{step}] : (!llvm.ptr, i64) -> !llvm.ptr, i8\n",
                if self.nsw { "inbounds" } else { "" }
            ),
            (_, op) => format!("  %next = arith.{op} %i, {step} overflow<{flags}> : {ty}\n"),
        };
        let work = |tag: &str| {
            let widen = match self.bits {
                _ if is_pointer => "llvm.ptrtoint %i : !llvm.ptr to i64".into(),
                64 => "arith.xori %i, %prime : i64".into(),
                _ => format!("arith.extsi %i : {ty} to i64"),
            };
            format!("  %wide{tag} = {widen}\n{}", record(tag, &format!("%wide{tag}")))
        };
        let when = |wanted: bool, ops: String| if wanted { ops } else { String::new() };
        let steps_early = self.tests_stepped || !self.work[1];
        let tested = if self.tests_stepped { "%next" } else { "%i" };
        let predicate = if self.is_negated { self.predicate.inverse() } else { self.predicate };
        let mut ways = ["^latch".into(), format!("^exit({tested} : {ty})")];
        ways.rotate_left(self.is_negated.into());
        text += &format!("^head(%i: {ty}, %bound: {bound_ty}):\n");
        text += &when(self.work[0], work("0"));
        text += &when(steps_early, stepping.clone());
        text += &self.comparison("test", predicate, tested, "%bound");
        if let Some((second, limit)) = self.second {
            let (limit, join) =
                (self.tested().sign_extend(limit), if self.is_negated { "ori" } else { "andi" });
            text += &format!("  %limit = arith.constant {limit} : {bound_ty}\n");
            text += &self.comparison(
                "second",
                if self.is_negated { second.inverse() } else { second },
                tested,
                "%limit",
            );
            text += &format!("  %both = arith.{join} %test, %second : i1\n");
        }
        let flag = if self.second.is_some() { "%both" } else { "%test" };
        text += &format!("  cf.cond_br {flag}, {}\n^latch:\n", ways.join(", "));
        text += &when(self.work[1], work("1"));
        text += &when(!steps_early, stepping);
        text += &when(
            self.drift != 0,
            format!("  %moved = arith.addi %bound, %drift overflow<{flags}> : {ty}\n"),
        );
        text += &format!(
            "  cf.br ^head(%next, %{} : {ty}, {bound_ty})",
            if self.drift == 0 { "bound" } else { "moved" }
        );
        text += &when(
            self.must_progress,
            " {loop_annotation = #llvm.loop_annotation<mustProgress = true>}".into(),
        );
        text + &format!("\n^exit(%last: {ty}):\n  return %last : {ty}\n}}\n")
    }
}
