//! Values, conditions and subscripts.

use std::mem::discriminant;

use super::Writer;
use crate::fuzz::ast::{
    Binary::{self, *},
    Expr, INT, Place, Scalar, Size, Storage, Unary,
};

impl Writer<'_> {
    pub(super) fn any_value(&mut self, depth: u32) -> Expr {
        let ty = self.dice.pick(self.palette);
        self.value(ty, depth)
    }

    /// Data that serves as a subscript, a bound or a selector.
    pub(super) fn whole(&mut self) -> Expr {
        self.leaf(INT.into())
    }

    /// An expression in the manner of `ty`. Its operands may have any type, as C converts them.
    pub(super) fn value(&mut self, ty: Scalar, depth: u32) -> Expr {
        if depth == 0 || self.dice.percent(20) {
            return self.leaf(ty);
        }
        let operand = |it: &mut Self| it.value(ty, depth - 1);
        let (is_float, roll) = (matches!(ty, Scalar::Float(_)), self.dice.0.u32(..100));
        match roll {
            0..8 => Expr::Select([self.condition(), operand(self), operand(self)].into()),
            8..14 => Expr::Cast(self.dice.scalar(), operand(self).into()),
            14..24 => Expr::Unary(self.unary(is_float), operand(self).into()),
            24..27 if is_float => Expr::Fused([(); 3].map(|()| operand(self)).into()),
            27..50 if is_float => {
                let (product, other) = (Multiply.of(operand(self), self.leaf(ty)), operand(self));
                let op = self.dice.pick(&[Add, Add, Subtract]);
                if self.dice.0.bool() { op.of(product, other) } else { op.of(other, product) }
            }
            _ => {
                let right = if self.dice.percent(25) { self.constant(ty) } else { operand(self) };
                self.binary(is_float).of(operand(self), right)
            }
        }
    }

    fn unary(&mut self, is_float: bool) -> Unary {
        use Unary::*;
        let rounding = Math(self.dice.pick(&["floor", "ceil", "trunc", "rint", "round"]));
        match is_float {
            true => self.dice.pick(&[Negate, Absolute, Math("sqrt"), rounding]),
            false => self.dice.pick(&[
                Negate,
                Not,
                Complement,
                Absolute,
                CountOnes,
                LeadingZeros,
                SwapBytes,
            ]),
        }
    }

    fn binary(&mut self, is_float: bool) -> Binary {
        let whole = u32::from(!is_float);
        self.dice.weighted(&[
            (8, Add),
            (5, Subtract),
            (6, Multiply),
            (2, Divide),
            (1, Least),
            (1, Greatest),
            (2 * whole, Remainder),
            (2 * whole, And),
            (whole, Or),
            (3 * whole, Xor),
            (2 * whole, ShiftLeft),
            (3 * whole, ShiftRight),
            (whole, Rotate),
            (whole, Truth("<")),
        ])
    }

    fn leaf(&mut self, ty: Scalar) -> Expr {
        let staged = self.loops.iter().rfind(|(_, stages)| *stages).map(|&(id, _)| id);
        if let Some(id) = staged.filter(|_| self.dice.percent(50)) {
            return Expr::Staged(id);
        }
        let is_akin = |other| discriminant(&other) == discriminant(&ty);
        // Further draws keep conversions between integers and floats rare.
        for _ in 0..3 {
            let (leaf, own) = self.any_leaf(ty);
            if is_akin(own) {
                return leaf;
            }
        }
        self.any_leaf(ty).0
    }

    /// Also gives its type, or at least whether that is a float.
    fn any_leaf(&mut self, ty: Scalar) -> (Expr, Scalar) {
        match self.dice.0.u32(..100) {
            0..63 => {
                let place = self.place();
                let own = self.type_of(&place);
                (Expr::Load(place.into()), own)
            }
            63..83 => {
                let variable = self.dice.0.usize(..self.variables.len());
                (Expr::Variable(variable), self.variables[variable])
            }
            83..92 => (self.counter(), INT.into()),
            92..95 => (Expr::Size(self.dice.pick(&Size::ALL)), INT.into()),
            _ => (self.constant(ty), ty),
        }
    }

    pub(super) fn constant(&mut self, ty: Scalar) -> Expr {
        let power = 1i64 << self.dice.pick(&[3, 7, 8, 15, 16, 31, 32, 62]);
        match ty {
            Scalar::Float(ty) => Expr::Float(
                ty,
                self.dice.pick(&[0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 0.1, 3.0, -1.7, 1000.0]),
            ),
            Scalar::Integer(_) if self.dice.percent(75) => Expr::Integer(self.dice.0.i64(-3..=12)),
            Scalar::Integer(_) => Expr::Integer(self.dice.pick(&[power, power - 1, -power])),
        }
    }

    pub(super) fn condition(&mut self) -> Expr {
        let compare = Truth(self.dice.pick(&["<", "<=", ">", ">=", "==", "!=", "<", ">"]));
        let ty = self.dice.pick(self.palette);
        match self.dice.0.u32(..100) {
            0..30 => compare.of(self.value(ty, 0), self.constant(ty)),
            30..55 => compare.of(self.value(ty, 1), self.value(ty, 0)),
            55..75 => compare.of(self.affine(), self.small()),
            75..82 => compare.of(self.extent(), self.small()),
            82..90 => And.of(self.counter(), Expr::Integer(self.dice.pick(&[1, 2, 3]))),
            _ => Truth(self.dice.pick(&["&&", "||"])).of(self.condition(), self.condition()),
        }
    }

    pub(super) fn extent(&mut self) -> Expr {
        Expr::Size(self.dice.pick(&[Size::N, Size::M]))
    }

    /// The counter of a loop round here, most often the innermost.
    pub(super) fn counter(&mut self) -> Expr {
        match self.loops.last() {
            None => Expr::Integer(self.dice.0.i64(0..4)),
            Some(&(id, _)) if self.dice.percent(55) => Expr::Counter(id),
            Some(_) => Expr::Counter(self.dice.pick(&self.loops).0),
        }
    }

    pub(super) fn small(&mut self) -> Expr {
        match self.dice.0.u32(..10) {
            0..5 => Expr::Integer(self.dice.0.i64(0..6)),
            5..7 => self.counter(),
            7..9 => self.extent(),
            _ => Expr::Size(Size::Offset),
        }
    }

    fn affine(&mut self) -> Expr {
        let counter = self.counter();
        match self.dice.0.u32(..10) {
            0..6 => counter,
            6..9 => Add.of(counter, self.small()),
            _ => Subtract.of(counter, self.small()),
        }
    }

    fn subscript(&mut self) -> Expr {
        let nested = if self.loops.len() > 1 { 25 } else { 0 };
        let constant = Expr::Integer(self.dice.pick(&[2, 2, 3, 4, 8, 16]));
        match self.dice.0.u32(..60 + nested) {
            0..36 => self.affine(),
            36..40 => self.small(),
            40..45 => Add.of(Multiply.of(self.counter(), constant), self.small()),
            45..48 => Multiply.of(self.counter(), Expr::Size(Size::Stride)),
            48..51 => Subtract.of(self.extent(), self.affine()),
            51..55 => {
                self.dice.pick(&[Divide, Remainder, And, Xor, Least]).of(self.affine(), constant)
            }
            55..60 if !self.is_regular => self.whole(),
            _ => {
                let pitch = match self.dice.0.u32(..4) {
                    0 => constant,
                    1 => Expr::Size(Size::Width),
                    _ => self.extent(),
                };
                Add.of(Multiply.of(self.outer_counter(), pitch), self.affine())
            }
        }
    }

    fn outer_counter(&mut self) -> Expr {
        match self.loops.split_last() {
            Some((_, outer @ [_, ..])) => Expr::Counter(self.dice.pick(outer).0),
            _ => self.counter(),
        }
    }

    /// Real code comes back to the same elements.
    pub(super) fn place(&mut self) -> Place {
        if !self.places.is_empty() && self.dice.percent(20) {
            return self.places[self.dice.0.usize(..self.places.len())].clone();
        }
        let place = self.new_place();
        self.places.push(place.clone());
        place
    }

    fn new_place(&mut self) -> Place {
        let array = self.dice.0.usize(..self.arrays.len());
        let (row, column) = match self.arrays[array].rows {
            Some(_) if self.dice.percent(70) => (self.outer_counter(), self.affine()),
            Some(_) => (self.affine(), self.outer_counter()),
            None => (Expr::Integer(0), self.subscript()),
        };
        let field = self.dice.0.usize(..self.fields.len());
        let other = self.dice.0.usize(..self.arrays.len());
        let stand_in =
            (!self.is_regular && self.dice.percent(10)).then(|| (self.condition(), other));
        Place { array, row, column: self.dice.percent(97).then_some(column), field, stand_in }
    }

    pub(super) fn destination(&mut self) -> Place {
        let mut place = self.place();
        while self.arrays[place.array].storage == Storage::Table {
            place = self.place();
        }
        // Each iteration of a regular nest tends to have an element of its own.
        if let [.., (outer, _), (inner, _)] = self.loops[..]
            && self.is_regular
            && self.dice.percent(80)
        {
            let [row, column] = [outer, inner].map(Expr::Counter);
            place.column = Some(match self.arrays[place.array].rows {
                Some(_) => column,
                None => Add.of(Multiply.of(row.clone(), self.pitch.clone()), column),
            });
            place.row = row;
        }
        place
    }

    pub(super) fn type_of(&self, place: &Place) -> Scalar {
        place.ty(self.arrays, self.fields)
    }
}
