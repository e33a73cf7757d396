//! Loops, branches, and the statements that kernels are made of.

use super::{INPUTS, Writer};
use crate::fuzz::ast::{Binary, Block, Case, Expr, Form, Keyword, Loop, Scalar, Size, Stmt, Test};

/// Ways to write something, with their weights.
type Kinds<'a, Writer, T> = &'a [(u32, fn(&mut Writer) -> T)];

impl Writer<'_> {
    fn block(&mut self, most: usize) -> Block {
        let mut block = self.statement();
        for _ in 1..self.dice.0.usize(1..=most) {
            if self.statements > 0 {
                block.extend(self.statement());
            }
        }
        block
    }

    pub(super) fn statement(&mut self) -> Block {
        let (has_room, depth) = (u32::from(self.statements > 0), self.loops.len());
        let is_wild = has_room * u32::from(!self.is_regular);
        let may_nest = has_room * u32::from(depth < self.deepest);
        let kinds: Kinds<Self, Block> = &[
            (may_nest * if self.is_regular { 200 } else { 30 }, |it| vec![it.repeat()]),
            (8 * has_room, Self::branch),
            (2 * is_wild, Self::switch),
            (8 * is_wild, Self::exit),
            (30, Self::simple),
        ];
        self.dice.weighted(kinds)(self)
    }

    fn simple(&mut self) -> Block {
        self.statements = self.statements.saturating_sub(1);
        let may_call = u32::from(self.has_helper && self.loops.len() < 3);
        let kinds: Kinds<Self, Block> = &[
            (8, |it| vec![it.store()]),
            (5, Self::update),
            (3, Self::stencil),
            (6, Self::reduce),
            (2, Self::append),
            (2, Self::copy),
            (3, |it| {
                let variable = it.assigned_variable();
                vec![Stmt::Assign(variable, it.value(it.variables[variable], 2))]
            }),
            (2 * may_call, |it| {
                let arguments = (0..INPUTS).map(|_| it.any_value(0)).collect();
                vec![Stmt::Call(it.assigned_variable(), arguments)]
            }),
        ];
        self.dice.weighted(kinds)(self)
    }

    fn keep_alive(&mut self, value: Expr) {
        if !self.assigned.contains(&value) {
            self.assigned.push(value);
        }
    }

    fn assigned_variable(&mut self) -> usize {
        let variable = self.dice.0.usize(..self.variables.len());
        self.keep_alive(Expr::Variable(variable));
        variable
    }

    fn store(&mut self) -> Stmt {
        let place = self.destination();
        let value = self.value(self.type_of(&place), 2);
        Stmt::Store(place, value)
    }

    fn copy(&mut self) -> Block {
        let to = self.destination();
        loop {
            let from = self.place();
            if self.arrays[from.array].element == self.arrays[to.array].element {
                let is_flat =
                    [&to, &from].iter().all(|it| self.arrays[it.array].is_flat_parameter());
                return vec![match is_flat && self.dice.percent(65) {
                    true => Stmt::Move(to, self.dice.percent(70).then_some(from), self.small()),
                    false => Stmt::Copy(to, from),
                }];
            }
        }
    }

    /// Combines `total` with something new, as a reduction does.
    fn accumulated(&mut self, total: Expr, ty: Scalar) -> Expr {
        use Binary::*;
        let bitwise = u32::from(matches!(ty, Scalar::Integer(_)));
        let op = self.dice.weighted(&[
            (8, Add),
            (2, Subtract),
            (1, Multiply),
            (1, Least),
            (1, Greatest),
            (bitwise, Xor),
            (bitwise, Or),
            (bitwise, And),
        ]);
        let term = match self.dice.percent(40) {
            true => Multiply.of(self.value(ty, 0), self.value(ty, 0)),
            false => self.value(ty, 1),
        };
        op.of(total, term)
    }

    fn update(&mut self) -> Block {
        let place = self.destination();
        let value = self.accumulated(Expr::Load(place.clone().into()), self.type_of(&place));
        vec![Stmt::Store(place, value)]
    }

    fn reduce(&mut self) -> Block {
        let variable = self.assigned_variable();
        let total = self.accumulated(Expr::Variable(variable), self.variables[variable]);
        vec![Stmt::Assign(variable, total)]
    }

    /// Replaces an element by a function of its neighbours.
    fn stencil(&mut self) -> Block {
        let place = self.destination();
        let [first, second] = [(); 2].map(|()| {
            let mut near = place.clone();
            let shifted = |subscript, by| Binary::Add.of(subscript, Expr::Integer(by));
            near.column = near.column.map(|column| shifted(column, self.dice.0.i64(-4..=4)));
            near.row = shifted(near.row, self.dice.pick(&[-1, 0, 0, 1]));
            Expr::Load(near.into())
        });
        let weighted = Binary::Multiply.of(first, self.constant(self.type_of(&place)));
        vec![Stmt::Store(place, Binary::Add.of(weighted, second))]
    }

    /// `*out++ = value`.
    fn append(&mut self) -> Block {
        let mut place = self.destination();
        place.column = None;
        let (array, value) = (place.array, self.value(self.type_of(&place), 1));
        if self.dice.percent(40) {
            self.keep_alive(Expr::Position(array));
        }
        vec![Stmt::Store(place, value), Stmt::Advance(array, self.dice.pick(&[1, 1, 1, 2, -1]))]
    }

    fn branch(&mut self) -> Block {
        let (condition, then) = (self.condition(), self.block(2));
        let otherwise = if self.dice.percent(40) { self.block(1) } else { Vec::new() };
        vec![Stmt::If(condition, then, otherwise)]
    }

    fn switch(&mut self) -> Block {
        let selector = Binary::And.of(self.whole(), Expr::Integer(self.dice.pick(&[3, 7, -1])));
        let cases = (0..self.dice.0.usize(2..=4))
            .map(|_| Case { body: self.block(1), falls_through: self.dice.percent(25) });
        vec![Stmt::Switch(selector, cases.collect())]
    }

    fn exit(&mut self) -> Block {
        let in_loop = u32::from(!self.loops.is_empty());
        let kinds: Kinds<Self, Stmt> = &[
            (4 * in_loop, |_| Stmt::Break),
            (3 * in_loop, |_| Stmt::Continue),
            (in_loop, |_| Stmt::Leave),
            (2, |it| Stmt::Return(it.any_value(0))),
        ];
        let mut then = if self.dice.percent(25) { self.simple() } else { Vec::new() };
        then.push(self.dice.weighted(kinds)(self));
        // An exit that is always taken at once would leave the rest untested.
        let rare = Binary::Truth("==").of(self.any_value(0), Expr::Integer(self.dice.0.i64(0..8)));
        let condition = if self.dice.percent(60) { rare } else { self.condition() };
        let mut block = vec![Stmt::If(condition, then, Vec::new())];
        block.insert(self.dice.0.usize(..2), self.store());
        self.statements = self.statements.saturating_sub(1);
        block
    }

    pub(super) fn repeat(&mut self) -> Stmt {
        use {Keyword::*, Test::*};
        let form = Form {
            keyword: self.dice.weighted(&[(8, For), (1, While), (1, Do)]),
            counter: if self.dice.percent(85) { self.counter_type } else { self.dice.integer() },
            test: self.dice.weighted(&[(7, Strict), (2, Inclusive), (1, Unequal)]),
            counts_down: self.dice.percent(20),
            along: self.dice.percent(15).then(|| self.dice.0.usize(..self.arrays.len())),
        };
        let nested =
            u32::from(!self.loops.is_empty() && (!self.is_regular || self.dice.percent(30)));
        let lows: Kinds<Self, Expr> = &[
            (14, |_| Expr::Integer(0)),
            (3, |it| Expr::Integer(it.dice.0.i64(1..4))),
            (1, |_| Expr::Size(Size::Offset)),
            (2 * nested, Self::counter),
        ];
        let highs: Kinds<Self, Expr> = &[
            (12, Self::extent),
            (4, |it| Expr::Integer(it.dice.0.i64(2..=8))),
            (2, |it| Binary::Subtract.of(it.extent(), Expr::Integer(1))),
            (1, |it| Binary::Least.of(Expr::Size(Size::N), it.extent())),
            (1, |it| Binary::Divide.of(it.extent(), Expr::Integer(2))),
            (1, Self::whole),
            (2 * nested, Self::counter),
            (nested, |it| Binary::Subtract.of(it.extent(), it.counter())),
        ];
        let steps: Kinds<Self, Expr> = &[
            (28, |_| Expr::Integer(1)),
            (6, |it| Expr::Integer(it.dice.0.i64(2..=4))),
            (3, |_| Expr::Size(Size::Stride)),
            (1, Self::whole),
        ];
        let [low, high, step] = [lows, highs, steps].map(|kinds| self.dice.weighted(kinds)(self));

        let id = self.next_loop;
        self.next_loop += 1;
        self.pitch = high.clone();
        self.loops.push((id, false));
        let condition = (!self.is_regular && self.dice.percent(10)).then(|| self.condition());
        let staged = self.dice.percent(8).then(|| self.any_value(1));
        self.loops.pop();
        self.loops.push((id, staged.is_some()));
        let mut body =
            self.block(if self.is_regular && self.loops.len() < self.deepest { 1 } else { 3 });
        if self.dice.percent(if body.iter().any(|it| matches!(it, Stmt::Loop(_))) { 50 } else { 5 })
        {
            let other = self.dice.0.usize(1..self.arrays.len());
            let swap = Stmt::Swap([self.dice.0.usize(..other), other]);
            body.push(if self.dice.percent(75) {
                swap
            } else {
                Stmt::If(self.condition(), vec![swap], vec![])
            });
        }
        self.loops.pop();
        Stmt::Loop(Box::new(Loop { id, form, low, high, step, condition, staged, body }))
    }
}
