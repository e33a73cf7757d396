//! Typed views of ops, and the macro that declares an op together with its view.

use crate::{Attr, Op, OpDef, Value, Values};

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
