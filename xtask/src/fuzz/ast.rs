//! A random program. Every value of these types is well defined once it is [printed](super::print),
//! so neither the generator nor the shrinker has a rule to keep.

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Program {
    /// It names the program, and seeds its data.
    pub seed: u64,
    /// The type of `n`, `m`, `w` and `s`.
    pub size_type: Integer,
    /// The ends of the range of `n` and `m`.
    pub extents: (i8, i8),
    /// The fields of the program's one struct.
    pub fields: Vec<Scalar>,
    pub arrays: Vec<Array>,
    pub kernel: Function,
    /// It sees the kernel's sizes and arrays.
    pub helper: Function,
    pub launches: Vec<Launch>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Integer {
    pub bits: u32,
    pub is_signed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Float {
    Half,
    Single,
    Double,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Scalar {
    Integer(Integer),
    Float(Float),
}

pub(super) const INT: Integer = Integer { bits: 32, is_signed: true };
pub(super) const LONG: Integer = Integer { bits: 64, is_signed: true };

/// The kernel's small parameters, whose ranges are known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Size {
    N,
    M,
    /// The length of a row, which exceeds both extents.
    Width,
    Stride,
    /// An `int` of either sign.
    Offset,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct Array {
    /// `None` for the struct.
    pub element: Option<Scalar>,
    pub storage: Storage,
    pub rows: Option<Rows>,
    /// Whether a subscript that may be out of range is tested, and not wrapped.
    pub is_guarded: bool,
    /// Whether its cursor is a pointer, where that is sure to stay in range, and not a subscript.
    pub is_walked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Storage {
    Pointer,
    Restrict,
    Global,
    /// A constant global. Stores to it are left out.
    Table,
    Local,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Rows {
    Fixed,
    /// `a[][w]`, if the array is a parameter.
    Variable,
}

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Function {
    pub variables: Vec<Scalar>,
    /// How many of the variables are parameters, at least one. The others start as 0.
    pub inputs: usize,
    pub body: Block,
    pub result_type: Scalar,
    pub result: Expr,
}

/// One call of the kernel.
#[derive(Clone, PartialEq, Debug)]
pub(super) struct Launch {
    /// By [`Size`], each within its range.
    pub sizes: [i8; 5],
    /// For each array, where it points if it is a parameter.
    pub targets: Vec<Target>,
    /// Which of 64 sets of data it gets.
    pub data: u8,
    /// Whether the data favours the ends of its types.
    pub is_extreme: bool,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct Target {
    /// The array into whose memory it points, if C allows that.
    pub owner: usize,
    pub offset: u8,
}

pub(super) type Block = Vec<Stmt>;

#[derive(Clone, PartialEq, Debug)]
pub(super) enum Stmt {
    Assign(usize, Expr),
    Store(Place, Expr),
    /// Assigns a whole element, if both have one type.
    Copy(Place, Place),
    /// `memmove` of some elements between two flat parameters, or with no source `memset`.
    Move(Place, Option<Place>, Expr),
    /// Moves an array's cursor.
    Advance(usize, i8),
    /// Exchanges two flat parameters of one type that are not `restrict`.
    Swap([usize; 2]),
    /// Assigns what the helper returns. In the helper it is left out.
    Call(usize, Vec<Expr>),
    If(Expr, Block, Block),
    /// The last case is the default.
    Switch(Expr, Vec<Case>),
    Loop(Box<Loop>),
    Break,
    Continue,
    /// Jumps out of all loops.
    Leave,
    Return(Expr),
}

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Case {
    pub body: Block,
    pub falls_through: bool,
}

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Loop {
    pub id: usize,
    pub form: Form,
    pub low: Expr,
    pub high: Expr,
    pub step: Expr,
    /// It must hold too for the loop to go on.
    pub condition: Option<Expr>,
    /// What an earlier loop puts in a local array, for each value of the counter.
    pub staged: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct Form {
    pub keyword: Keyword,
    pub counter: Integer,
    pub test: Test,
    pub counts_down: bool,
    /// The array along which the counter runs as a pointer, if it is a flat parameter.
    pub along: Option<usize>,
}

impl Form {
    pub(super) const PLAIN: Self = Self {
        keyword: Keyword::For,
        counter: INT,
        test: Test::Strict,
        counts_down: false,
        along: None,
    };
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Keyword {
    For,
    While,
    Do,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Test {
    Strict,
    Inclusive,
    /// `!=`, where the counter is sure to meet its bound.
    Unequal,
}

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Place {
    pub array: usize,
    /// It counts if the array has rows.
    pub row: Expr,
    /// `None` for the array's cursor.
    pub column: Option<Expr>,
    /// It counts if the element is the struct.
    pub field: usize,
    /// A condition under which another array stands in, if both are flat parameters of one type.
    pub stand_in: Option<(Expr, usize)>,
}

/// A counter or a staged value is 0 outside its loop.
#[derive(Clone, PartialEq, Debug)]
pub(super) enum Expr {
    Integer(i64),
    Float(Float, f64),
    Size(Size),
    Counter(usize),
    Staged(usize),
    Variable(usize),
    /// How far an array's cursor has moved.
    Position(usize),
    Load(Box<Place>),
    Cast(Scalar, Box<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    Select(Box<[Expr; 3]>),
    /// A call of `fma`.
    Fused(Box<[Expr; 3]>),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Unary {
    Negate,
    Not,
    Complement,
    Absolute,
    /// A function of the C library, by its name for `double`.
    Math(&'static str),
    CountOnes,
    LeadingZeros,
    SwapBytes,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Rotate,
    Least,
    Greatest,
    /// A comparison, `&&` or `||`.
    Truth(&'static str),
}

impl Binary {
    pub(super) fn of(self, left: Expr, right: Expr) -> Expr {
        Expr::Binary(self, Box::new([left, right]))
    }
}

impl Program {
    /// The least and the greatest value of a size.
    pub(super) fn range_of(&self, size: Size) -> (i8, i8) {
        match size {
            Size::N | Size::M => self.extents,
            Size::Width => (self.extents.1 + 2, self.extents.1 + 4),
            Size::Stride => (1, 3),
            Size::Offset => (-3, 3),
        }
    }
}

impl Array {
    pub(super) fn is_parameter(self) -> bool {
        matches!(self.storage, Storage::Pointer | Storage::Restrict)
    }

    pub(super) fn is_flat_parameter(self) -> bool {
        self.is_parameter() && self.rows.is_none()
    }
}

impl Size {
    pub(super) const ALL: [Self; 5] = [Self::N, Self::M, Self::Width, Self::Stride, Self::Offset];
}

impl Stmt {
    /// Its own expressions and blocks.
    pub(super) fn parts(&mut self) -> (Vec<&mut Expr>, Vec<&mut Block>) {
        match self {
            Self::Assign(_, value) | Self::Return(value) => (vec![value], vec![]),
            Self::Store(place, value) => (place.operands().chain([value]).collect(), vec![]),
            Self::Copy(to, from) => (to.operands().chain(from.operands()).collect(), vec![]),
            Self::Move(to, from, count) => {
                let from = from.iter_mut().flat_map(Place::operands);
                (to.operands().chain(from).chain([count]).collect(), vec![])
            }
            Self::Call(_, arguments) => (arguments.iter_mut().collect(), vec![]),
            Self::If(condition, then, otherwise) => (vec![condition], vec![then, otherwise]),
            Self::Switch(selector, cases) => {
                (vec![selector], cases.iter_mut().map(|case| &mut case.body).collect())
            }
            Self::Loop(own) => {
                let Loop { low, high, step, condition, staged, body, .. } = &mut **own;
                ([low, high, step].into_iter().chain(condition).chain(staged).collect(), vec![body])
            }
            Self::Advance(..) | Self::Swap(_) | Self::Break | Self::Continue | Self::Leave => {
                (vec![], vec![])
            }
        }
    }
}

impl Place {
    pub(super) fn ty(&self, arrays: &[Array], fields: &[Scalar]) -> Scalar {
        arrays[self.array].element.unwrap_or(fields[self.field])
    }

    fn operands(&mut self) -> impl Iterator<Item = &mut Expr> {
        let condition = self.stand_in.as_mut().map(|(condition, _)| condition);
        [&mut self.row].into_iter().chain(&mut self.column).chain(condition)
    }
}

impl Expr {
    pub(super) fn operands(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Load(place) => place.operands().collect(),
            Self::Cast(_, operand) | Self::Unary(_, operand) => vec![operand],
            Self::Binary(_, operands) => operands.iter_mut().collect(),
            Self::Select(operands) | Self::Fused(operands) => operands.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}
