//! Writes a plan as a function of `arith`, `scf` and `memref` ops.

use weftc_arith as arith;
use weftc_core::{
    Attr, Block, Builder, Loc, Map, Name, NewOp, Op, Position, Program, Set, Type, TypeKind, Value,
};
use weftc_structured::{func, scf};

use super::{
    Action, Buffer, BufferId, Plan, Step, Storage, Temp, Word, access::Element, promote,
    survey::Survey,
};
use crate::function;

/// One element of a promoted buffer.
pub(super) type Cell = (BufferId, u64);

pub(super) fn memref_type(buffer: &Buffer) -> Type {
    let (shape, element) = (vec![Some(buffer.size)], buffer.element);
    Type::new(TypeKind::MemRef { shape, element, layout: None, space: None })
}

pub(super) fn emit(plan: &Plan, name: Name, loc: Loc) -> Program {
    let survey = Survey::of(plan);
    let mut program = Program::empty(loc);
    let top = program.body();
    let passed = plan.buffers.iter().enumerate().filter(|it| it.1.storage == Storage::Passed);
    let parameters: Vec<_> = passed.clone().map(|(_, buffer)| memref_type(buffer)).collect();
    let results: Vec<_> = plan.results.iter().map(|word| word.ty).collect();
    let mut b = Builder::new(&mut program.ir, Position::End(top), loc);
    let (function, entry) = function::define(&mut b, name, &parameters, &results);
    b.position = Position::End(entry);
    let ids = passed.map(|(index, _)| BufferId(index));
    let mut emitter = Emitter {
        memrefs: ids.zip(entry.arguments(b.ir)).collect(),
        promoted: promote::promoted(plan, &survey),
        plan,
        survey,
        b,
        function,
        entry,
        position: 0,
        temps: Map::default(),
        cells: Map::default(),
    };
    emitter.steps(&plan.steps);
    let results = emitter.words(&plan.results);
    emitter.b.insert(func::Return::build().operands(results));
    program
}

pub(super) struct Emitter<'a> {
    pub plan: &'a Plan,
    survey: Survey<'a>,
    pub promoted: Vec<bool>,
    pub b: Builder<'a>,
    pub function: Op,
    pub entry: Block,
    /// That of the next step.
    position: usize,
    temps: Map<Temp, Value>,
    pub memrefs: Map<BufferId, Value>,
    cells: Map<Cell, Value>,
}

impl Emitter<'_> {
    fn steps(&mut self, steps: &[Step]) {
        for Step { loc, action } in steps {
            self.b.loc = *loc;
            self.position += 1;
            self.action(action);
        }
    }

    fn action(&mut self, action: &Action) {
        match action {
            Action::Compute { result, def, attrs, operands } => {
                let op = NewOp::new(def).operands(self.words(operands)).attrs(attrs.clone());
                let value = self.b.value(op.result(result.ty));
                self.temps.extend(result.temp().zip(Some(value)));
            }
            Action::Load { result, from } => {
                let value = self.load(from, Element::At(0));
                self.temps.extend(result.temp().zip(Some(value)));
            }
            Action::Store { value, to } => {
                let value = self.word(*value);
                self.store(to, Element::At(0), value);
            }
            Action::Copy { from, to, count } => self.fill(to, *count, Some(from)),
            Action::Clear { to, count } => self.fill(to, *count, None),
            Action::If { condition, arms } => {
                let (cells, condition) = (self.escaping(), self.word(*condition));
                let before = self.values(&cells);
                let op = scf::If::build().operands([condition]).results(self.types(&before));
                let op = self.b.insert(op);
                for (index, arm) in arms.iter().enumerate() {
                    self.region(op, index, &[], |this, _| {
                        this.assign(&cells, &before);
                        this.steps(arm);
                        scf::Yield::build().operands(this.values(&cells))
                    });
                }
                self.assign(&cells, &op.results(self.b.ir));
            }
            Action::For { counter, bounds, is_unsigned, body } => {
                let cells = self.escaping();
                let (bounds, initial) = (self.words(bounds), self.values(&cells));
                let types = self.types(&initial);
                let op = scf::For::build().operands(bounds).operands(initial);
                let unsigned = is_unsigned.then(|| (Name::new("unsignedCmp"), Attr::unit()));
                let op = self.b.insert(op.attrs(unsigned).results(types.clone()));
                self.region(op, 0, &[&[counter.ty], &types[..]].concat(), |this, arguments| {
                    this.temps.extend(counter.temp().zip(Some(arguments[0])));
                    this.assign(&cells, &arguments[1..]);
                    this.steps(body);
                    scf::Yield::build().operands(this.values(&cells))
                });
                self.assign(&cells, &op.results(self.b.ir));
            }
            Action::While { condition, test_and_body: [test, body] } => {
                let cells = self.escaping();
                let initial = self.values(&cells);
                let types = self.types(&initial);
                let op =
                    self.b.insert(scf::While::build().operands(initial).results(types.clone()));
                self.region(op, 0, &types, |this, arguments| {
                    this.assign(&cells, arguments);
                    this.steps(test);
                    let again = this.word(*condition);
                    scf::Condition::build().operands([again]).operands(this.values(&cells))
                });
                self.region(op, 1, &types, |this, arguments| {
                    this.assign(&cells, arguments);
                    this.steps(body);
                    scf::Yield::build().operands(this.values(&cells))
                });
                self.assign(&cells, &op.results(self.b.ir));
            }
        }
    }

    /// Gives a region its block. `fill` gets the arguments, and gives the terminator.
    pub(super) fn region(
        &mut self,
        op: Op,
        index: usize,
        types: &[Type],
        fill: impl FnOnce(&mut Self, &[Value]) -> NewOp,
    ) {
        let block = op.region(self.b.ir, index).add_block(self.b.ir, types);
        let outer = std::mem::replace(&mut self.b.position, Position::End(block));
        let (known, arguments) = (self.cells.len(), block.arguments(self.b.ir));
        let terminator = fill(self, &arguments);
        self.b.insert(terminator);
        self.cells.truncate(known);
        self.b.position = outer;
    }

    /// The cells that the current step writes, but for buffers that only one of its blocks uses.
    fn escaping(&self) -> Vec<Cell> {
        let (survey, current) = (&self.survey, self.position - 1);
        let block_of = |position| {
            let mut blocks = survey.outwards(position).filter_map(|it| survey.steps[it].block);
            blocks.find(|block| block.0 == current)
        };
        let is_private =
            |(first, last)| block_of(first).is_some_and(|it| Some(it) == block_of(last));
        let mut cells = Set::default();
        for step in &survey.steps[current..=survey.steps[current].last] {
            let Some(to) = step.action.target() else { continue };
            if !survey.accesses[to.buffer.0].span().is_some_and(is_private) {
                let elements = (0..step.action.count()).map(Element::At);
                cells.extend(elements.map_while(|element| self.cell(to, element)));
            }
        }
        cells.into_iter().collect()
    }

    pub(super) fn assign(&mut self, cells: &[Cell], values: &[Value]) {
        self.cells.extend(cells.iter().copied().zip(values.iter().copied()));
    }

    fn values(&mut self, cells: &[Cell]) -> Vec<Value> {
        cells.iter().map(|&cell| self.value(cell)).collect()
    }

    /// A cell has no value only on paths that never use it.
    pub(super) fn value(&mut self, cell: Cell) -> Value {
        let zero = Word::constant(0, self.plan.buffers[cell.0.0].element);
        self.cells.get(&cell).copied().unwrap_or_else(|| self.word(zero))
    }

    fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|value| value.ty(self.b.ir)).collect()
    }

    pub(super) fn words(&mut self, words: &[Word]) -> Vec<Value> {
        words.iter().map(|&word| self.word(word)).collect()
    }

    pub(super) fn word(&mut self, word: Word) -> Value {
        match word.temp() {
            Some(temp) => self.temps[&temp],
            None => arith::constant(&mut self.b, Attr::int(word.low as i64, word.ty)),
        }
    }
}
