//! Selections. A selected aggregate stays an alias: each access to it chooses among the objects.

use weftc_arith::{AndI, IntPredicate, OrI};
use weftc_core::{Map, Op, Result};
use weftc_structured::scf;

use super::{
    Item, Translator,
    aliases::ObjectId,
    mismatch,
    place::{Object, Place},
};
use crate::plan::{Action, BufferId, Step, Word};

/// The steps of one way to go, and what it gives.
type Arm = (Vec<Step>, Vec<Item>);

/// The variables through which an item leaves a block.
pub(super) enum Exit {
    Unchanged(Item),
    Scalar(BufferId),
    Aggregate(Map<ObjectId, (BufferId, Object)>),
}

impl Translator<'_> {
    pub(super) fn if_else(&mut self, op: Op, condition: Word) -> Result<Vec<Item>> {
        let run = |this: &mut Self, region| match op.region(this.ir, region).entry(this.ir) {
            Some(block) => this.block(block, &[]),
            None => Ok(Vec::new()),
        };
        if let Some(holds) = condition.known() {
            return run(self, usize::from(holds == 0));
        }
        let mut arms = [self.arm(|this| run(this, 0))?, self.arm(|this| run(this, 1))?];
        let exits = self.join(&mut arms)?;
        self.d.push(Action::If { condition, arms: arms.map(|arm| arm.0) });
        Ok(self.arrive(&exits))
    }

    pub(super) fn switch(&mut self, op: Op, index: Word) -> Result<Vec<Item>> {
        let switch = op.cast::<scf::IndexSwitch>(self.ir).ok_or_else(|| self.unsupported(op))?;
        let (mut ways, mut is_listed) = (Vec::new(), Word::flag(false));
        for (region, (case, _)) in (1..).zip(switch.cases(self.ir)) {
            let is_it = self.d.compare_to(IntPredicate::Eq, index, case as u64);
            is_listed = self.d.binary::<OrI>(is_listed, is_it);
            ways.push((is_it, region));
        }
        ways.push((self.d.not(is_listed), 0));
        self.choose(&ways, |this, &region| this.block(this.body(op, region)?, &[]))
    }

    pub(super) fn select(&mut self, operands: &[Item]) -> Result<Vec<Item>> {
        let condition = operands[0].word()?;
        if let [_, Item::Scalar(a), Item::Scalar(b)] = *operands {
            return Ok(vec![Item::Scalar(self.d.select(condition, a, b))]);
        }
        let mut objects = Map::<ObjectId, (Word, Object)>::default();
        for (is_taken, item) in [condition, self.d.not(condition)].into_iter().zip(&operands[1..]) {
            for (flag, object) in item.objects() {
                let flag = self.d.binary::<AndI>(is_taken, *flag);
                let known = objects.entry(object.id).or_insert((Word::flag(false), object.clone()));
                known.0 = self.d.binary::<OrI>(known.0, flag);
            }
        }
        Ok(vec![Item::Aggregate(objects.into_values().collect())])
    }

    /// Runs `visit` on whichever object an aggregate is.
    pub(super) fn inspect(
        &mut self,
        item: &Item,
        mut visit: impl FnMut(&mut Self, &Place) -> Result<Vec<Item>>,
    ) -> Result<Vec<Item>> {
        item.objects().iter().for_each(|(_, object)| self.aliases.access(object.id));
        self.choose(item.objects(), |this, object| visit(this, &object.place))
    }

    /// Takes the way whose flag holds. Unless a check has failed, exactly one does.
    pub(super) fn choose<T>(
        &mut self,
        ways: &[(Word, T)],
        mut take: impl FnMut(&mut Self, &T) -> Result<Vec<Item>>,
    ) -> Result<Vec<Item>> {
        let open: Vec<_> = ways.iter().filter(|way| way.0.known() != Some(0)).collect();
        if let [(_, only)] = open[..] {
            return take(self, only);
        }
        let arms = open.iter().map(|way| self.arm(|this| take(this, &way.1)));
        let mut arms = arms.collect::<Result<Vec<_>>>()?;
        let exits = self.join(&mut arms)?;
        for (&&(condition, _), (steps, _)) in open.iter().zip(arms) {
            self.d.push(Action::If { condition, arms: [steps, Vec::new()] });
        }
        Ok(self.arrive(&exits))
    }

    pub(super) fn arm(&mut self, run: impl FnOnce(&mut Self) -> Result<Vec<Item>>) -> Result<Arm> {
        self.d.open(Vec::new());
        let items = run(self)?;
        Ok((self.d.close(), items))
    }

    /// Declares variables for what the arms give, and has each arm set them.
    pub(super) fn join(&mut self, arms: &mut [Arm]) -> Result<Vec<Exit>> {
        let count = arms.first().ok_or_else(mismatch)?.1.len();
        let exit = |at| self.exit(&arms.iter().map(|arm| &arm.1[at]).collect::<Vec<_>>());
        let exits = (0..count).map(exit).collect::<Result<Vec<_>>>()?;
        for (steps, items) in arms {
            self.d.open(std::mem::take(steps));
            for (exit, item) in exits.iter().zip(items) {
                match exit {
                    Exit::Unchanged(_) => {}
                    Exit::Scalar(variable) => self.d.store(*variable, item.word()?),
                    Exit::Aggregate(flags) => {
                        item.objects()
                            .iter()
                            .for_each(|(flag, it)| self.d.store(flags[&it.id].0, *flag));
                    }
                }
            }
            *steps = self.d.close();
        }
        Ok(exits)
    }

    fn exit(&mut self, items: &[&Item]) -> Result<Exit> {
        if let Item::Scalar(first) = *items[0] {
            let words =
                items.iter().map(|item| item.word().ok().filter(|word| word.ty == first.ty));
            let high = words
                .collect::<Option<Vec<_>>>()
                .ok_or_else(mismatch)?
                .iter()
                .map(|it| it.high)
                .max();
            let variable = self.d.variable(Word::constant(0, first.ty), high.unwrap_or(0));
            return Ok(Exit::Scalar(variable));
        }
        let objects = items.iter().flat_map(|item| item.objects());
        let objects: Map<_, _> = objects.map(|(_, object)| (object.id, object)).collect();
        if objects.len() == 1 {
            return Ok(Exit::Unchanged(objects[0].clone().into()));
        }
        let flag = |(id, object): (_, &Object)| {
            (id, (self.d.variable(Word::flag(false), 1), object.clone()))
        };
        Ok(Exit::Aggregate(objects.into_iter().map(flag).collect()))
    }

    pub(super) fn arrive(&mut self, exits: &[Exit]) -> Vec<Item> {
        let item = |exit: &Exit| match exit {
            Exit::Unchanged(item) => item.clone(),
            Exit::Scalar(variable) => Item::Scalar(self.d.load(*variable)),
            Exit::Aggregate(flags) => Item::Aggregate(
                flags.values().map(|(flag, it)| (self.d.load(*flag), it.clone())).collect(),
            ),
        };
        exits.iter().map(item).collect()
    }
}
