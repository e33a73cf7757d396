//! Op declarations. Accessors, syntax, verifier, effects and meaning all follow from one [`op!`].

pub mod constraints;
mod view;

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{LazyLock, Mutex, PoisonError},
};

use rustc_hash::FxHashMap;
pub use view::{Accessor, OpView, arity};

use crate::{
    Attr, Ir, Map, Name, NamedAttr, Op, Result, Type,
    eval::Meaning,
    text::{OpParser, OpPrinter, OpState},
};

/// The attribute that splits the operands of an op with several variable groups.
pub const OPERAND_SEGMENTS: &str = "operandSegmentSizes";

/// Everything that is known about one kind of op.
pub struct OpDef {
    /// The MLIR name, with its dialect.
    pub name: &'static str,
    pub doc: &'static str,
    pub operands: &'static [ValueGroup],
    pub results: &'static [ValueGroup],
    /// The inherent attributes, which MLIR calls properties.
    pub attrs: &'static [AttrSlot],
    pub regions: &'static [&'static str],
    pub successors: &'static [&'static str],
    pub traits: Traits,
    pub effect: Effect,
    pub syntax: Syntax,
    /// The rules that constraints and traits cannot state. It runs after they have passed.
    pub verify: Option<fn(Op, &Ir) -> Result<()>>,
    pub meaning: Option<Meaning>,
    /// For a branch, the indices of the operands that go to one successor's arguments.
    pub successor_operands: Option<SuccessorOperands>,
    /// The types that follow from other types. They are verified, and a format may omit them.
    pub type_rules: &'static [TypeRule],
    /// The ops that may hold this one. Empty means any.
    pub parents: &'static [&'static str],
    /// Checks references against the nearest symbol table, once all of its ops are verified.
    pub verify_symbols: Option<VerifySymbols>,
    /// The name under which one result prints, in place of a number.
    pub result_name: Option<ResultName>,
}

pub type VerifySymbols = fn(Op, &Ir, &Map<Name, Op>) -> Result<()>;
pub type ResultName = fn(Op, &Ir, usize) -> Option<String>;
pub type SuccessorOperands = fn(Op, &Ir, usize) -> std::ops::Range<usize>;

inventory::collect!(&'static OpDef);

impl OpDef {
    /// What a declaration gets for each field that it leaves out.
    pub const DEFAULT: Self = Self {
        name: "",
        doc: "",
        operands: &[],
        results: &[],
        attrs: &[],
        regions: &[],
        successors: &[],
        traits: Traits::empty(),
        effect: Effect::Unknown,
        syntax: Syntax::Generic,
        verify: None,
        meaning: None,
        successor_operands: None,
        type_rules: &[],
        parents: &[],
        verify_symbols: None,
        result_name: None,
    };

    /// Every op that is linked into this program, in no fixed order.
    pub fn all() -> impl Iterator<Item = &'static OpDef> {
        inventory::iter::<&'static OpDef>.into_iter().copied()
    }

    pub fn lookup(name: &str) -> Option<&'static OpDef> {
        static BY_NAME: LazyLock<FxHashMap<&str, &OpDef>> =
            LazyLock::new(|| OpDef::all().map(|def| (def.name, def)).collect());
        BY_NAME.get(name).copied()
    }

    /// Suggests the op that a mistyped name may stand for.
    pub fn did_you_mean(typed: &str) -> Option<String> {
        crate::text::suggest(typed, "")
    }

    /// The declaration that stands in for an op of a dialect that is not linked in.
    pub(crate) fn unregistered(name: Name) -> &'static OpDef {
        static DEFS: LazyLock<Mutex<FxHashMap<Name, &OpDef>>> = LazyLock::new(Mutex::default);
        let traits = Traits::UNREGISTERED | Traits::MORE_REGIONS | Traits::MORE_SUCCESSORS;
        let new = || &*Box::leak(Box::new(OpDef { name: name.as_str(), traits, ..Self::DEFAULT }));
        DEFS.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert_with(new)
    }

    pub fn dialect(&self) -> &'static str {
        crate::text::dialect_of(self.name)
    }

    pub(crate) fn attr_slot(&self, key: &str) -> Option<&'static AttrSlot> {
        self.attrs.iter().find(|slot| slot.name == key)
    }

    pub(crate) fn group(&self, name: &str) -> Option<Group> {
        let find = |groups: &[ValueGroup]| groups.iter().position(|group| group.name == name);
        find(self.operands).map(Group::Operand).or_else(|| find(self.results).map(Group::Result))
    }

    pub fn has(&self, traits: Traits) -> bool {
        self.traits.contains(traits)
    }

    /// Whether ops of this kind carry [`OPERAND_SEGMENTS`].
    pub fn has_operand_segments(&self) -> bool {
        self.operands.iter().filter(|group| group.arity != Arity::One).count() > 1
    }
}

impl PartialEq for OpDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OpDef {}

impl Hash for OpDef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl fmt::Debug for OpDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Traits: u32 {
        const TERMINATOR = 1;
        const COMMUTATIVE = 1 << 1;
        /// All operands and results have one type.
        const SAME_TYPE = 1 << 2;
        /// All operands have one type.
        const SAME_OPERAND_TYPES = 1 << 3;
        /// The result is the attribute `value`.
        const CONSTANT = 1 << 4;
        /// Its regions use no value from outside.
        const ISOLATED = 1 << 5;
        /// Its regions are graphs: a use may come before its definition.
        const GRAPH_REGIONS = 1 << 6;
        const NO_TERMINATOR = 1 << 7;
        /// It defines the symbol `sym_name`.
        const SYMBOL = 1 << 8;
        const SYMBOL_TABLE = 1 << 9;
        /// A function, which owns the ops in its body.
        const CALLABLE = 1 << 10;
        /// The result has the operand's bits, zero-extended.
        const KEEPS_BITS = 1 << 11;
        /// All operands and results are scalars, or all are vectors or tensors of one shape.
        const SAME_SHAPE = 1 << 12;
        /// Each region has exactly one block.
        const SINGLE_BLOCK = 1 << 13;
        /// Any number of regions may follow the declared ones.
        const MORE_REGIONS = 1 << 14;
        /// Any number of successors may follow the declared ones.
        const MORE_SUCCESSORS = 1 << 15;
        /// The ops of its own dialect that it directly holds are spelled without their prefix.
        const DEFAULT_DIALECT = 1 << 16;
        /// No linked dialect declares it, so nothing is known about it.
        const UNREGISTERED = 1 << 17;
    }
}

/// What running an op may do beside giving results.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Effect {
    /// Nothing: it may be removed, merged or speculated.
    Pure,
    /// It may be removed or merged, but not speculated.
    MayTrap,
    Read,
    Write,
    Allocate,
    /// Whatever the ops in its regions do.
    Regions,
    Unknown,
}

/// An op's custom form.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Syntax {
    /// It has only the generic form.
    Generic,
    /// A format in the language of MLIR's `assemblyFormat`.
    /// Its variables are the names of groups, regions and successors, and the keys of attributes.
    Format(&'static str),
    /// Code that reads and writes all that follows the op's name. It may use formats for parts.
    Custom {
        parse: for<'a> fn(&mut OpParser<'a>, &mut OpState<'a>) -> Result<()>,
        print: fn(&mut OpPrinter, Op),
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arity {
    One,
    Optional,
    Many,
}

/// A named group of operands or results.
#[derive(Debug)]
pub struct ValueGroup {
    pub name: &'static str,
    pub arity: Arity,
    pub constraint: TypeConstraint,
}

/// One of an op's declared groups, by its index.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Group {
    Operand(usize),
    Result(usize),
}

impl Group {
    pub(crate) fn declared(self, def: &OpDef) -> &'static ValueGroup {
        match self {
            Self::Operand(index) => &def.operands[index],
            Self::Result(index) => &def.results[index],
        }
    }

    /// The types in this group of `op`, whose declaration is `def`.
    pub(crate) fn types(self, op: Op, def: &OpDef, ir: &Ir) -> impl ExactSizeIterator<Item = Type> {
        let range = match self {
            Self::Operand(index) => op.declared_operand_range(ir, def, index),
            Self::Result(index) => op.declared_result_range(ir, def, index),
        };
        range.map(move |index| match self {
            Self::Operand(_) => op.operand(ir, index).ty(ir),
            Self::Result(_) => op.result_type(ir, index),
        })
    }
}

/// An inherent attribute.
#[derive(Debug)]
pub struct AttrSlot {
    pub name: &'static str,
    pub arity: Arity,
    pub constraint: AttrConstraint,
}

impl AttrSlot {
    /// Whether `value` says no more than leaving the attribute out.
    pub fn is_default(&self, value: Attr) -> bool {
        self.constraint.default.is_some_and(|default| default() == value)
    }
}

/// Says that the type of one operand or result follows from that of another.
#[derive(Clone, Copy, Debug)]
pub struct TypeRule {
    pub target: &'static str,
    /// An operand, a result or a typed attribute.
    pub source: &'static str,
    pub derive: fn(Type) -> Type,
}

impl TypeRule {
    pub const fn same(target: &'static str, source: &'static str) -> Self {
        Self::derived(target, source, |ty| ty)
    }

    pub const fn derived(
        target: &'static str,
        source: &'static str,
        derive: fn(Type) -> Type,
    ) -> Self {
        Self { target, source, derive }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TypeConstraint {
    /// Completes "must be ...".
    pub summary: &'static str,
    pub accepts: fn(Type) -> bool,
    /// The one type that it accepts, which the syntax then need not spell.
    pub only: Option<fn() -> Type>,
}

impl TypeConstraint {
    pub const fn new(summary: &'static str, accepts: fn(Type) -> bool) -> Self {
        Self { summary, accepts, only: None }
    }

    pub const fn only(self, ty: fn() -> Type) -> Self {
        Self { only: Some(ty), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct AttrConstraint {
    /// Completes "must be ...".
    pub summary: &'static str,
    pub accepts: fn(Attr) -> bool,
    pub spelling: Spelling,
    /// What an absent attribute means. Custom forms omit an attribute that equals it.
    pub default: Option<fn() -> Attr>,
    /// Rewrites an older spelling among the attributes of an op in generic form.
    pub upgrade: Option<fn(&mut [NamedAttr])>,
}

/// How a format writes an attribute.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Spelling {
    /// As in an attribute dictionary.
    Full,
    /// Not at all: a unit attribute is there when the optional group that it anchors is.
    Unit,
    /// An integer of this width, without its type.
    Int(u32),
    /// An integer of `width` bits, as the word at that index. Empty words are gaps.
    Enum { words: &'static [&'static str], width: u32 },
    /// A dialect attribute of this name, as `<...>` alone.
    Stripped(&'static str),
    /// A dialect attribute of this name, as its one bare word.
    Word(&'static str),
    /// A string, as `@name`.
    SymbolName,
    /// `array<iN: 1, 2>` of this width, as `[1, 2]`.
    IntArray(u32),
    /// A string, which a `:` may follow.
    Untyped,
}

impl AttrConstraint {
    pub const fn new(summary: &'static str, accepts: fn(Attr) -> bool) -> Self {
        Self { summary, accepts, spelling: Spelling::Full, default: None, upgrade: None }
    }

    pub const fn spelled(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    pub const fn or_default(self, default: fn() -> Attr) -> Self {
        Self { default: Some(default), ..self }
    }

    pub const fn upgraded_by(self, upgrade: fn(&mut [NamedAttr])) -> Self {
        Self { upgrade: Some(upgrade), ..self }
    }
}
