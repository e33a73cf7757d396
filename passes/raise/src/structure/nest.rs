//! Carries out a plan: moves each block's ops into `scf.if` and `scf.while`.

use std::collections::BTreeMap;

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Attr, Block, Builder, Ir, Loc, Map, Op, Position, Set, Type, Value, Values};
use weftc_structured::{scf, ub};

use super::{
    graph::{Branch, Graph},
    plan::{Step, Target},
};
use crate::{LOOP_ANNOTATION, emit::Emit};

/// Control on its way to one target.
#[derive(Clone)]
struct Lane {
    /// Whether control is headed here. At most one lane's flag is true.
    flag: Value,
    arguments: Values,
    loc: Loc,
}

type Lanes = BTreeMap<Target, Lane>;

/// Gathers all reachable ops in the entry block, which is left without a terminator.
/// Gives the values that the function returns, if it ever does.
pub(super) fn nest(ir: &mut Ir, graph: &Graph, steps: &[Step]) -> Option<Values> {
    let entry = graph.blocks[0];
    let mut nester = Nester { ir, graph, constants: Map::default(), annotations: Map::default() };
    let mut lanes = nester.steps(steps, entry, Lanes::new());
    lanes.remove(&Target::Return).map(|lane| lane.arguments)
}

struct Nester<'a> {
    ir: &'a mut Ir,
    graph: &'a Graph,
    /// Flags and poison, made once at the top of the function.
    constants: Map<(Type, Option<bool>), Value>,
    /// The annotation that all branches back to a loop's entry agree on.
    annotations: Map<usize, Option<Attr>>,
}

impl Nester<'_> {
    fn steps(&mut self, steps: &[Step], into: Block, mut lanes: Lanes) -> Lanes {
        for step in steps {
            lanes = match step {
                Step::Run(block, targets) => self.run(*block, targets, into, &lanes),
                Step::Loop { entries, body } => self.repeat(entries, body, into, lanes),
                Step::Guard { entries, then, otherwise } => {
                    self.guard(entries, [then, otherwise], into, lanes)
                }
            };
            self.settle(&mut lanes);
        }
        lanes
    }

    /// A lane that has no rival is certain.
    fn settle(&mut self, lanes: &mut Lanes) {
        if lanes.len() == 1 {
            let flag = self.flag(true);
            lanes.values_mut().for_each(|lane| lane.flag = flag);
        }
    }

    fn run(&mut self, number: usize, targets: &[Target], into: Block, lanes: &Lanes) -> Lanes {
        let block = self.graph.blocks[number];
        let terminator = block.last_op(self.ir).expect("the graph has checked each terminator");
        if let Some(lane) = lanes.get(&Target::Block(number)) {
            for (argument, &value) in block.arguments(self.ir).into_iter().zip(&lane.arguments) {
                argument.replace_uses_with(self.ir, value);
            }
            for op in block.op_list(self.ir) {
                op.move_to(self.ir, Position::End(into));
            }
        }
        let repeats = targets.iter().filter(|target| matches!(target, Target::Repeat(_))).count();
        let annotation = terminator.attr(self.ir, LOOP_ANNOTATION).filter(|_| repeats == 1);
        for target in targets {
            if let Target::Repeat(entry) = *target {
                let agreed = self.annotations.entry(entry).or_insert(annotation);
                *agreed = agreed.and(annotation);
            }
        }
        let lanes = self.branch(number, terminator, targets);
        terminator.erase(self.ir);
        lanes
    }

    fn branch(&mut self, number: usize, terminator: Op, targets: &[Target]) -> Lanes {
        let certain = self.flag(true);
        let b = &mut Builder::before(self.ir, terminator);
        let loc = b.loc;
        let flags = match self.graph.branches[number] {
            Branch::Return => {
                let lane = Lane { flag: certain, arguments: terminator.operands(b.ir), loc };
                return Lanes::from([(Target::Return, lane)]);
            }
            Branch::Always | Branch::Unreachable => vec![certain],
            Branch::TwoWay => {
                let condition = terminator.operand(b.ir, 0);
                vec![condition, b.not(condition)]
            }
            Branch::Switch => case_flags(b, terminator),
        };
        let mut lanes = Lanes::new();
        for (edge, &target) in self.graph.edges[number].iter().zip(targets) {
            let flag = flags[edge.successor];
            let arguments = terminator.successor_operands(b.ir, edge.successor);
            let Some(lane) = lanes.get_mut(&target) else {
                lanes.insert(target, Lane { flag, arguments, loc });
                continue;
            };
            for (earlier, value) in lane.arguments.iter_mut().zip(arguments) {
                if *earlier != value {
                    *earlier = b.select(flag, value, *earlier);
                }
            }
            lane.flag = b.binary::<arith::OrI>(lane.flag, flag);
        }
        lanes
    }

    fn guard(
        &mut self,
        entries: &[usize],
        [then, otherwise]: [&Vec<Step>; 2],
        into: Block,
        mut lanes: Lanes,
    ) -> Lanes {
        let targets = entries.iter().map(|&entry| Target::Block(entry));
        let mut taken: Lanes = targets.filter_map(|t| lanes.remove_entry(&t)).collect();
        let (condition, loc) = self.any(into, taken.values());
        self.settle(&mut taken);
        let (op, arms) = Builder::new(self.ir, Position::End(into), loc).empty_if(condition);

        let on_then = self.steps(then, arms[0], taken);
        // Without an `else` arm, the lanes that `then` does not feed stay as they are.
        let is_last = lanes.len() == 1;
        let mut on_else: Lanes = if otherwise.is_empty() {
            on_then.keys().filter_map(|target| lanes.remove_entry(target)).collect()
        } else {
            std::mem::take(&mut lanes)
        };
        if is_last {
            self.settle(&mut on_else);
        }
        let on_else = self.steps(otherwise, arms[1], on_else);

        let mut yields = [Values::new(), Values::new()];
        let else_only = on_else.iter().filter(|(target, _)| !on_then.contains_key(target));
        for (target, model) in on_then.iter().chain(else_only) {
            for (side, yielded) in [&on_then, &on_else].into_iter().zip(&mut yields) {
                let lane = side.get(target).cloned().unwrap_or_else(|| self.idle(model));
                yielded.extend(lane.values());
            }
            lanes.insert(*target, model.mirrored(self.ir, |ir, ty| op.add_result(ir, ty)));
        }
        for (arm, values) in arms.into_iter().zip(yields) {
            Builder::new(self.ir, Position::End(arm), loc).yields(values);
        }
        lanes
    }

    /// Builds a do-while loop. It carries the lane of each entry, and gives the lane of each exit.
    fn repeat(&mut self, entries: &[usize], body: &[Step], into: Block, entering: Lanes) -> Lanes {
        let initial = entering.values().flat_map(Lane::values);
        let op = scf::While::build().operands(initial).create(self.ir);
        op.move_to(self.ir, Position::End(into));
        let [before, after] = [0, 1].map(|index| op.region(self.ir, index).add_block(self.ir, &[]));
        let mut carried = Lanes::new();
        for (&target, lane) in &entering {
            carried.insert(target, lane.mirrored(self.ir, |ir, ty| before.add_argument(ir, ty)));
        }
        self.settle(&mut carried);
        let mut leaving = self.steps(body, before, carried);

        let repeats = entries.iter().map(|&entry| Target::Repeat(entry));
        let again: Vec<Lane> = repeats.filter_map(|target| leaving.remove(&target)).collect();
        let (condition, loc) = self.any(before, again.iter());
        // LLVM gives a branch no line if it has merged several into it.
        let loc = before.ops(self.ir).fold(loc, |loc, op| loc.or(op.loc(self.ir)));
        let mut forwarded = vec![condition];
        let mut forward = |ir: &mut Ir, lane: &Lane| {
            forwarded.extend(lane.values());
            let result = lane.mirrored(ir, |ir, ty| op.add_result(ir, ty));
            (result, lane.mirrored(ir, |ir, ty| after.add_argument(ir, ty)))
        };
        let next: Vec<Lane> = again.iter().map(|lane| forward(self.ir, lane).1).collect();
        for lane in leaving.values_mut() {
            *lane = forward(self.ir, lane).0;
        }
        Builder::new(self.ir, Position::End(before), loc)
            .insert(scf::Condition::build().operands(forwarded));
        Builder::new(self.ir, Position::End(after), loc).yields(next.iter().flat_map(Lane::values));
        op.set_loc(self.ir, loc);
        if let [entry] = entries
            && let Some(annotation) = self.annotations[entry]
        {
            op.set_attr(self.ir, LOOP_ANNOTATION, annotation);
        }
        leaving
    }

    /// Whether control is in one of some lanes, and the branch that sent it there.
    fn any<'l>(&mut self, into: Block, mut lanes: impl Iterator<Item = &'l Lane>) -> (Value, Loc) {
        let first = lanes.next().expect("the plan guards only what is reached");
        let b = &mut Builder::new(self.ir, Position::End(into), first.loc);
        (lanes.fold(first.flag, |any, lane| b.binary::<arith::OrI>(any, lane.flag)), first.loc)
    }

    /// A lane like `model` that control is not in.
    fn idle(&mut self, model: &Lane) -> Lane {
        let arguments = model.arguments.iter().map(|value| self.constant(value.ty(self.ir), None));
        Lane { arguments: arguments.collect(), flag: self.flag(false), loc: model.loc }
    }

    fn flag(&mut self, value: bool) -> Value {
        self.constant(Type::bool(), Some(value))
    }

    fn constant(&mut self, ty: Type, flag: Option<bool>) -> Value {
        *self.constants.entry((ty, flag)).or_insert_with(|| {
            let b = &mut Builder::new(self.ir, Position::Start(self.graph.blocks[0]), Loc::Unknown);
            match flag {
                Some(flag) => b.int(flag, ty),
                None => b.value(ub::Poison::build().result(ty)),
            }
        })
    }
}

impl Lane {
    fn values(&self) -> impl Iterator<Item = Value> + '_ {
        [self.flag].into_iter().chain(self.arguments.iter().copied())
    }

    /// A lane of new values of the same types, made in the order of [`Self::values`].
    fn mirrored(&self, ir: &mut Ir, mut make: impl FnMut(&mut Ir, Type) -> Value) -> Self {
        let flag = make(ir, Type::bool());
        let arguments = self.arguments.iter().map(|value| {
            let ty = value.ty(ir);
            make(ir, ty)
        });
        Self { flag, arguments: arguments.collect(), loc: self.loc }
    }
}

/// Whether each successor of a switch is taken, the default first.
fn case_flags(b: &mut Builder, switch: Op) -> Vec<Value> {
    let selector = switch.operand(b.ir, 0);
    let ty = selector.ty(b.ir);
    let cases = switch.attr(b.ir, "case_values").and_then(Attr::dense_ints).into_iter().flatten();
    let (mut flags, mut seen) = (Vec::new(), Set::default());
    for case in cases {
        flags.push(if seen.insert(case) {
            let case = b.int(case, ty);
            b.compare(IntPredicate::Eq, selector, case)
        } else {
            b.int(false, Type::bool())
        });
    }
    let matched = flags.iter().copied().reduce(|any, flag| b.binary::<arith::OrI>(any, flag));
    let matched = matched.unwrap_or_else(|| b.int(false, Type::bool()));
    flags.insert(0, b.not(matched));
    flags
}
