//! The evaluation interface: what an op means, for the folder, the interpreter and the simulators.
//!
//! A scalar travels as its bits, zero-extended to a `u64`. Where LLVM says poison, an op gives one
//! fixed value instead, so that every level agrees bit for bit.

use std::fmt;

use crate::{OpDef, OpView};

/// A type that fits one machine word.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
#[non_exhaustive]
pub enum Scalar {
    /// An integer of 1 to 64 bits, an `index` or a pointer.
    Int(u8),
    F16,
    F32,
    F64,
}

impl Scalar {
    pub const BOOL: Self = Self::Int(1);
    pub const WORD: Self = Self::Int(64);

    #[inline]
    pub const fn width(self) -> u32 {
        match self {
            Self::Int(width) => width as u32,
            Self::F16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    /// The bytes that a load or store of this type touches.
    #[inline]
    pub const fn bytes(self) -> u8 {
        self.width().div_ceil(8) as u8
    }

    #[inline]
    pub const fn is_float(self) -> bool {
        !matches!(self, Self::Int(_))
    }

    #[inline]
    pub const fn truncate(self, bits: u64) -> u64 {
        bits & (u64::MAX >> (64 - self.width()))
    }

    #[inline]
    pub const fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - self.width();
        (bits << unused) as i64 >> unused
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_float() { 'f' } else { 'i' }, self.width())
    }
}

/// All that an op's arithmetic may depend on, beside its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Signature {
    /// The type of the first operand.
    pub operand: Scalar,
    pub result: Scalar,
    /// The value of the attribute that [`Meaning::mode`] names, such as a predicate; otherwise 0.
    pub mode: u16,
}

/// An op's arithmetic. Absent operands are 0, and the caller truncates the result.
pub type Eval = fn(Signature, [u64; 3]) -> Result<u64, Trap>;

/// The meaning of an op with one to three scalar operands and one scalar result.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    pub eval: Eval,
    /// The integer attribute that chooses among the op's variants.
    pub mode: Option<&'static str>,
}

impl Meaning {
    pub const fn new(eval: Eval) -> Self {
        Self { eval, mode: None }
    }

    /// The meaning of another op, for a declaration that shares it.
    pub const fn of<V: OpView>() -> Self {
        V::DEF.meaning.expect("the op has a meaning")
    }

    pub const fn with_mode(self, attribute: &'static str) -> Self {
        Self { mode: Some(attribute), ..self }
    }
}

/// One op at concrete types, ready to evaluate.
#[derive(Clone, Copy, Debug)]
pub struct Computation {
    def: &'static OpDef,
    signature: Signature,
    eval: Eval,
}

impl Computation {
    /// `None` if the op has no meaning.
    pub fn new(def: &'static OpDef, signature: Signature) -> Option<Self> {
        def.meaning.map(|meaning| Self { def, signature, eval: meaning.eval })
    }

    pub fn def(&self) -> &'static OpDef {
        self.def
    }

    pub fn signature(&self) -> Signature {
        self.signature
    }

    #[inline]
    pub fn eval(&self, operands: [u64; 3]) -> Result<u64, Trap> {
        (self.eval)(self.signature, operands).map(|bits| self.signature.result.truncate(bits))
    }
}

impl PartialEq for Computation {
    fn eq(&self, other: &Self) -> bool {
        self.def == other.def && self.signature == other.signature
    }
}

impl Eq for Computation {}

/// A fault of the running program, not of Weft.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Trap {
    #[error("division by zero")]
    DivisionByZero,
    #[error("signed division overflows")]
    DivisionOverflow,
    #[error("load from the wild address {0:#x}")]
    WildLoad(u64),
    #[error("{}", describe_store(*.0))]
    WildStore(u64),
    /// Of a counted loop that has an iteration to make.
    #[error("the step {0} is not positive")]
    Step(i64),
}

/// What a kernel finds at run time, and cannot go on from.
///
/// It stops by a store to the variant's address. That is in the null page, so every level traps.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Stop {
    /// An assignment would have to allocate an array of the host's, or to resize one.
    Reallocation = 0xfd3,
    /// A local array is longer than [`Stop::ROOM`].
    NoRoom = 0xfd5,
}

impl Stop {
    /// The bytes that are set aside for a local array whose size is not known at launch.
    pub const ROOM: u64 = 64 << 20;
}

fn describe_store(address: u64) -> String {
    if address == Stop::Reallocation as u64 {
        "assignment to an array that is unallocated or of another shape (no kernel can reallocate it)"
            .into()
    } else if address == Stop::NoRoom as u64 {
        format!(
            "a local array of over {} MiB (the limit for one whose size is not known at launch)",
            Stop::ROOM >> 20
        )
    } else {
        format!("store to the wild address {address:#x}")
    }
}

/// Little-endian memory. An access has 1 to 8 bytes, at any alignment.
pub trait Memory {
    fn load(&mut self, address: u64, bytes: u8) -> Result<u64, Trap>;
    fn store(&mut self, address: u64, bytes: u8, bits: u64) -> Result<(), Trap>;
}
