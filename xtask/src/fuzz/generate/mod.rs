//! Random programs, with the habits of real kernels and about their size.

mod expressions;
mod statements;

use fastrand::Rng;

use super::ast::{
    Array, Expr, Float, Function, INT, Integer, LONG, Launch, Place, Program, Rows, Scalar, Size,
    Stmt, Storage, Target,
};
use super::dice::Dice;

/// The greatest extent for each depth of nest, which keeps a launch to some hundred iterations.
const EXTENTS: [i8; 3] = [37, 13, 6];

pub(super) fn program(seed: u64) -> Program {
    let mut dice = Dice(Rng::with_seed(seed));
    // With few types, pointers can overlap and values flow on without conversions.
    let palette: Vec<_> =
        (0..dice.weighted(&[(3, 1), (4, 2), (2, 3)])).map(|_| dice.scalar()).collect();
    let is_regular = dice.percent(40);
    let fields: Vec<_> = (0..dice.0.usize(2..=3)).map(|_| dice.pick(&palette)).collect();
    let arrays: Vec<_> =
        (0..dice.0.usize(2..=4)).map(|at| dice.array(at, &palette, is_regular)).collect();
    let depth = dice.weighted(&[(3, 1), (5, 2), (2, 3)]);
    let size_type = dice.index_type();
    let least = if size_type.is_signed && dice.percent(30) { -1 } else { 0 };
    let mut function = |has_helper, depth, statements| {
        let variables: Vec<_> = (0..dice.0.usize(2..=3)).map(|_| dice.pick(&palette)).collect();
        let counter_type = if dice.percent(75) { size_type } else { dice.index_type() };
        let writer = Writer {
            dice: &mut dice,
            palette: &palette,
            fields: &fields,
            arrays: &arrays,
            variables,
            counter_type,
            has_helper,
            is_regular,
            deepest: depth,
            statements,
            loops: Vec::new(),
            next_loop: 0,
            pitch: Expr::Size(Size::Width),
            places: Vec::new(),
            assigned: Vec::new(),
        };
        writer.function()
    };
    let statements = if is_regular { 1 } else { 2 } + seed as usize % 4;
    let (helper, kernel) = (function(false, 1, 1), function(true, depth, statements));
    let extents = (least, EXTENTS[depth - 1]);
    let launches = Vec::new();
    let mut program =
        Program { seed, size_type, extents, fields, arrays, kernel, helper, launches };
    program.launches = (0..8).map(|data| dice.launch(&program, data)).collect();
    program
}

/// Writes one function.
struct Writer<'a> {
    dice: &'a mut Dice,
    palette: &'a [Scalar],
    fields: &'a [Scalar],
    arrays: &'a [Array],
    variables: Vec<Scalar>,
    counter_type: Integer,
    has_helper: bool,
    /// Whether to favour perfect nests and affine subscripts, for which more decisions are legal.
    is_regular: bool,
    deepest: usize,
    /// How many more simple statements it should get.
    statements: usize,
    /// The loops round the next statement, outermost first, and whether each stages a value.
    loops: Vec<(usize, bool)>,
    next_loop: usize,
    /// The upper bound of the latest loop.
    pitch: Expr,
    /// Those that it has used.
    places: Vec<Place>,
    /// What has been computed and must not be dead.
    assigned: Vec<Expr>,
}

/// The inputs of every function.
const INPUTS: usize = 2;

impl Writer<'_> {
    fn function(mut self) -> Function {
        let mut body = Vec::new();
        while self.statements > 0 {
            let is_loop = self.dice.percent(if self.has_helper { 85 } else { 30 });
            body.extend(if is_loop { vec![self.repeat()] } else { self.statement() });
        }
        let result = self.assigned.pop().unwrap_or(Expr::Variable(0));
        let result_type = match result {
            Expr::Variable(variable) => self.variables[variable],
            _ => Scalar::Integer(LONG),
        };
        for value in std::mem::take(&mut self.assigned) {
            body.push(Stmt::Store(self.destination(), value));
        }
        Function { variables: self.variables, inputs: INPUTS, body, result_type, result }
    }
}

impl Dice {
    fn scalar(&mut self) -> Scalar {
        match self.percent(60) {
            true => Scalar::Integer(self.integer()),
            false => Scalar::Float(self.weighted(&[
                (1, Float::Half),
                (3, Float::Single),
                (2, Float::Double),
            ])),
        }
    }

    fn integer(&mut self) -> Integer {
        Integer { bits: self.pick(&[8, 16, 32, 32, 64]), is_signed: self.0.bool() }
    }

    fn index_type(&mut self) -> Integer {
        let any = self.integer();
        self.weighted(&[(4, INT), (2, LONG), (4, any)])
    }

    /// The first array can always be written.
    fn array(&mut self, index: usize, palette: &[Scalar], is_regular: bool) -> Array {
        use Storage::*;
        let others = u32::from(index > 0);
        let storage = self.weighted(&[
            (9, Pointer),
            (if is_regular { 18 } else { 6 }, Restrict),
            (2, Global),
            (others, Table),
            (2 * others, Local),
        ]);
        Array {
            element: (storage == Table || self.percent(88)).then(|| self.pick(palette)),
            storage,
            rows: self.weighted(&[
                (if is_regular { 3 } else { 8 }, None),
                (1, Some(Rows::Fixed)),
                (1, Some(Rows::Variable)),
            ]),
            is_guarded: self.percent(65),
            is_walked: self.percent(60),
        }
    }

    /// The first two launches have short or empty loops, and every other one has arrays that overlap.
    fn launch(&mut self, program: &Program, data: u8) -> Launch {
        let sizes = Size::ALL.map(|size| match (size, program.range_of(size)) {
            (Size::N | Size::M, (least, _)) if data < 2 => self.0.i8(least..=2 + data as i8),
            (Size::N | Size::M, (_, most)) => self.0.i8(most / 4..=most),
            (_, (least, most)) => self.0.i8(least..=most),
        });
        let count = program.arrays.len();
        let (shared, spread) = (self.0.usize(..count), self.pick(&[0, 2, 5, 16, 48, 255]));
        let target = |array| Target {
            owner: if data % 2 == 1 && self.percent(80) { shared } else { array },
            offset: self.0.u8(..=spread),
        };
        let targets = (0..count).map(target).collect();
        Launch { sizes, targets, data, is_extreme: self.percent(35) }
    }
}
