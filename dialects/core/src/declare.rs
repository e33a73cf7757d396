//! Op declarations. Accessors, syntax, verifier, effects and meaning all follow from one [`op!`].

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{LazyLock, Mutex, PoisonError},
};

use rustc_hash::FxHashMap;

use crate::{
    Attr, Ir, Map, Name, Op, Result, Type, Value, Values,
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

    /// The declaration that stands in for an op of a dialect that is not linked in.
    pub(crate) fn unregistered(name: Name) -> &'static OpDef {
        static DEFS: LazyLock<Mutex<FxHashMap<Name, &OpDef>>> = LazyLock::new(Mutex::default);
        let traits = Traits::UNREGISTERED | Traits::MORE_REGIONS | Traits::MORE_SUCCESSORS;
        let new = || &*Box::leak(Box::new(OpDef { name: name.as_str(), traits, ..Self::DEFAULT }));
        DEFS.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert_with(new)
    }

    pub fn dialect(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(dialect, _)| dialect)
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

    pub(crate) fn values(self, op: Op, ir: &Ir) -> Values {
        match self {
            Self::Operand(index) => op.operand_group(ir, index),
            Self::Result(index) => op.result_group(ir, index),
        }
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
        Self { summary, accepts, spelling: Spelling::Full, default: None }
    }

    pub const fn spelled(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    pub const fn or_default(self, default: fn() -> Attr) -> Self {
        Self { default: Some(default), ..self }
    }
}

/// The constraints that most dialects need.
pub mod constraints {
    use super::{AttrConstraint, Spelling, TypeConstraint};
    use crate::{AttrKind, Type};

    pub const ANY: TypeConstraint = TypeConstraint::new("any type", |_| true);
    pub const I1: TypeConstraint =
        TypeConstraint::new("i1", |ty| ty.int_width() == Some(1)).only(Type::bool);
    pub const INDEX: TypeConstraint =
        TypeConstraint::new("index", Type::is_index).only(Type::index);

    pub const ANY_ATTR: AttrConstraint = AttrConstraint::new("any attribute", |_| true);
    pub const UNIT_ATTR: AttrConstraint =
        AttrConstraint::new("a unit attribute", |attr| matches!(attr.kind(), AttrKind::Unit))
            .spelled(Spelling::Unit);
    pub const INT_ATTR: AttrConstraint =
        AttrConstraint::new("an integer", |a| a.as_int().is_some());
    pub const STRING_ATTR: AttrConstraint =
        AttrConstraint::new("a string", |a| a.as_str().is_some()).spelled(Spelling::Untyped);
    pub const TYPE_ATTR: AttrConstraint = AttrConstraint::new("a type", |a| a.as_type().is_some());
    pub const ARRAY_ATTR: AttrConstraint =
        AttrConstraint::new("an array", |a| a.as_array().is_some());
    pub const SYMBOL_ATTR: AttrConstraint =
        AttrConstraint::new("a symbol reference", |attr| attr.as_symbol().is_some());
    pub const SYMBOL_NAME_ATTR: AttrConstraint = STRING_ATTR.spelled(Spelling::SymbolName);
    pub const BOOL_ATTR: AttrConstraint = int_attr::<1>("a boolean").spelled(Spelling::Full);
    pub const I32_ATTR: AttrConstraint = int_attr::<32>("an i32 integer");
    pub const I64_ATTR: AttrConstraint = int_attr::<64>("an i64 integer");
    pub const I32_ARRAY_ATTR: AttrConstraint = int_array_attr::<32>("an `array<i32>`");
    pub const I64_ARRAY_ATTR: AttrConstraint = int_array_attr::<64>("an `array<i64>`");
    pub const FUNCTION_TYPE_ATTR: AttrConstraint =
        AttrConstraint::new("a function type", |a| a.as_type().and_then(Type::signature).is_some());
    pub const DICTIONARIES_ATTR: AttrConstraint =
        AttrConstraint::new("an array of dictionaries", |attr| {
            let is_dictionary = |item: &crate::Attr| matches!(item.kind(), AttrKind::Dictionary(_));
            attr.as_array().is_some_and(|items| items.iter().all(is_dictionary))
        });

    const fn int_attr<const WIDTH: u32>(summary: &'static str) -> AttrConstraint {
        AttrConstraint::new(summary, |attr| {
            matches!(attr.kind(), AttrKind::Integer { ty, .. } if ty.int_width() == Some(WIDTH))
        })
        .spelled(Spelling::Int(WIDTH))
    }

    const fn int_array_attr<const WIDTH: u32>(summary: &'static str) -> AttrConstraint {
        AttrConstraint::new(summary, |attr| {
            matches!(attr.kind(), AttrKind::DenseArray { element, .. } if element.int_width() == Some(WIDTH))
        })
        .spelled(Spelling::IntArray(WIDTH))
    }
}

/// An [`Op`] that is known to be of one kind.
pub trait OpView: Copy {
    const DEF: &'static OpDef;

    #[doc(hidden)]
    fn wrap(op: Op) -> Self;
}

/// Gives each accessor the type that its arity calls for. Accessors expect a verified op.
#[doc(hidden)]
pub trait Accessor {
    type Of<T>;
    type Values;
    fn values(values: Values) -> Self::Values;
    fn attr(attr: Option<Attr>) -> Self::Of<Attr>;
}

#[doc(hidden)]
pub mod arity {
    pub struct One;
    pub struct Optional;
    pub struct Many;
}

impl Accessor for arity::One {
    type Of<T> = T;
    type Values = Value;

    fn values(values: Values) -> Value {
        values[0]
    }

    fn attr(attr: Option<Attr>) -> Attr {
        attr.expect("the verifier requires this attribute")
    }
}

impl Accessor for arity::Optional {
    type Of<T> = Option<T>;
    type Values = Option<Value>;

    fn values(values: Values) -> Option<Value> {
        values.first().copied()
    }

    fn attr(attr: Option<Attr>) -> Option<Attr> {
        attr
    }
}

impl Accessor for arity::Many {
    type Of<T> = Option<T>;
    type Values = Values;

    fn values(values: Values) -> Values {
        values
    }

    fn attr(attr: Option<Attr>) -> Option<Attr> {
        attr
    }
}

/// Declares and registers an op.
///
/// ```text
/// op! {
///     /// Chooses one of two values.
///     pub Pick = "demo.pick" {
///         operands { condition: One(I1), choices: Many(ANY) }
///         results { result: One(ANY) }
///         attrs { is_hot = "hot": Optional(UNIT_ATTR) }
///         effect: Effect::Pure,
///     }
/// }
/// ```
///
/// The sections come in the order `operands`, `results`, `attrs`, `regions`, `successors`, and each
/// entry becomes an accessor. The other fields of [`OpDef`] follow, in the order that it has them.
#[macro_export]
macro_rules! op {
    ($(
        $(#[doc = $doc:expr])*
        $vis:vis $view:ident = $name:literal {
            $(operands { $($operand:ident: $operand_arity:ident($operand_type:expr)),* $(,)? })?
            $(results { $($result:ident: $result_arity:ident($result_type:expr)),* $(,)? })?
            $(attrs { $($attr:ident = $key:literal: $attr_arity:ident($attr_type:expr)),* $(,)? })?
            $(regions { $($region:ident),* $(,)? })?
            $(successors { $($successor:ident),* $(,)? })?
            $(traits: $($trait:ident)|+,)?
            $(effect: $effect:expr,)?
            $(syntax: $syntax:expr,)?
            $(verify: $verify:expr,)?
            $(meaning: $meaning:expr,)?
            $(successor_operands: $successor_operands:expr,)?
            $(type_rules: $type_rules:expr,)?
            $(parents: $parents:expr,)?
            $(verify_symbols: $verify_symbols:expr,)?
            $(result_name: $result_name:expr,)?
        }
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        $vis struct $view($crate::Op);

        #[allow(unused_imports, non_camel_case_types, dead_code, clippy::needless_update, clippy::wrong_self_convention)]
        const _: () = {
            use $crate::declare::{Accessor, Arity, AttrSlot, ValueGroup, arity};

            static DEF: $crate::OpDef = $crate::OpDef {
                name: $name,
                doc: concat!($($doc, "\n"),*),
                $(operands: &[$(ValueGroup {
                    name: stringify!($operand),
                    arity: Arity::$operand_arity,
                    constraint: $operand_type,
                }),*],)?
                $(results: &[$(ValueGroup {
                    name: stringify!($result),
                    arity: Arity::$result_arity,
                    constraint: $result_type,
                }),*],)?
                $(attrs: &[$(AttrSlot {
                    name: $key,
                    arity: Arity::$attr_arity,
                    constraint: $attr_type,
                }),*],)?
                $(regions: &[$(stringify!($region)),*],)?
                $(successors: &[$(stringify!($successor)),*],)?
                $(traits: $crate::Traits::empty()$(.union($crate::Traits::$trait))+,)?
                $(effect: $effect,)?
                $(syntax: $syntax,)?
                $(verify: Some($verify),)?
                $(meaning: Some($meaning),)?
                $(successor_operands: Some($successor_operands),)?
                $(type_rules: $type_rules,)?
                $(parents: $parents,)?
                $(verify_symbols: Some($verify_symbols),)?
                $(result_name: Some($result_name),)?
                ..$crate::OpDef::DEFAULT
            };
            $crate::inventory::submit!(&DEF);

            enum OperandIndex { $($($operand),*)? }
            enum ResultIndex { $($($result),*)? }
            enum RegionIndex { $($($region),*)? }
            enum SuccessorIndex { $($($successor),*)? }

            impl $view {
                /// Starts a new op of this kind.
                $vis fn build() -> $crate::NewOp {
                    $crate::NewOp::new(&DEF)
                }
                $($($vis fn $operand(self, ir: &$crate::Ir) -> <arity::$operand_arity as Accessor>::Values {
                    arity::$operand_arity::values(self.0.operand_group(ir, OperandIndex::$operand as usize))
                })*)?
                $($($vis fn $result(self, ir: &$crate::Ir) -> <arity::$result_arity as Accessor>::Values {
                    arity::$result_arity::values(self.0.result_group(ir, ResultIndex::$result as usize))
                })*)?
                $($($vis fn $attr(self, ir: &$crate::Ir) -> <arity::$attr_arity as Accessor>::Of<$crate::Attr> {
                    arity::$attr_arity::attr(self.0.attr(ir, $key))
                })*)?
                $($($vis fn $region(self, ir: &$crate::Ir) -> $crate::Region {
                    self.0.region(ir, RegionIndex::$region as usize)
                })*)?
                $($($vis fn $successor(self, ir: &$crate::Ir) -> $crate::Block {
                    self.0.successor(ir, SuccessorIndex::$successor as usize)
                })*)?
            }

            impl $crate::OpView for $view {
                const DEF: &'static $crate::OpDef = &DEF;

                fn wrap(op: $crate::Op) -> Self {
                    Self(op)
                }
            }

            impl ::std::ops::Deref for $view {
                type Target = $crate::Op;

                fn deref(&self) -> &$crate::Op {
                    &self.0
                }
            }
        };
    )*};
}
