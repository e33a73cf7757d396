//! How declared ops and interned types ride in pliron.
//!
//! pliron sees three kinds of op, one for each structural role that its analyses ask about. The
//! declaration, attributes and location sit in one inline attribute. So a new op costs no derive
//! macro, and MLIR names need no escaping.

use std::{cell::Ref, fmt};

use pliron::{
    builtin::op_interfaces::{IsTerminatorInterface, RegionKind, RegionKindInterface},
    context::{Context, Ptr},
    derive::{op_interface_impl, pliron_attr, pliron_op, pliron_type},
    op::{Op as _, OpObj},
    operation::Operation,
    parsable::{Parsable, ParseResult, StateStream},
    printable::{Printable, State},
    r#type::{Type as _, TypeHandle, TypedHandle},
};
use smallvec::SmallVec;

use crate::{Loc, NamedAttr, OpDef, Traits, Type};

#[pliron_op(name = "weft.plain", format, verifier = "succ")]
struct PlainOp;

#[pliron_op(name = "weft.terminator", format, interfaces = [IsTerminatorInterface], verifier = "succ")]
struct TerminatorOp;

#[pliron_op(name = "weft.graph", format, verifier = "succ")]
struct GraphOp;

#[op_interface_impl]
impl RegionKindInterface for GraphOp {
    fn get_region_kind(&self, _: usize) -> RegionKind {
        RegionKind::Graph
    }
}

pub(super) fn role_of(def: &OpDef) -> (fn(Ptr<Operation>) -> OpObj, std::any::TypeId) {
    if def.has(Traits::TERMINATOR) {
        TerminatorOp::get_concrete_op_info()
    } else if def.has(Traits::GRAPH_REGIONS) {
        GraphOp::get_concrete_op_info()
    } else {
        PlainOp::get_concrete_op_info()
    }
}

#[pliron_attr(name = "weft.payload", verifier = "succ")]
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(super) struct Payload {
    pub(super) def: &'static OpDef,
    pub(super) loc: Loc,
    /// Sorted by key.
    pub(super) attrs: SmallVec<[NamedAttr; 1]>,
}

impl Payload {
    const MISSING: &str = "every op is created with a payload";

    pub(super) fn attach(self, op: &mut Operation) {
        op.attributes.set(pliron::ident!("payload"), self);
    }

    pub(super) fn of(op: Ptr<Operation>, ctx: &Context) -> Ref<'_, Self> {
        Ref::map(op.deref(ctx), |op| {
            op.attributes
                .0
                .values()
                .next()
                .and_then(|attr| attr.downcast_ref())
                .expect(Self::MISSING)
        })
    }

    pub(super) fn of_mut(op: &mut Operation) -> &mut Self {
        op.attributes
            .0
            .values_mut()
            .next()
            .and_then(|attr| attr.downcast_mut())
            .expect(Self::MISSING)
    }
}

#[pliron_type(name = "weft.type", verifier = "succ")]
#[derive(PartialEq, Eq, Hash, Debug)]
struct CarriedType(Type);

pub(super) fn type_handle(ctx: &Context, ty: Type) -> TypeHandle {
    CarriedType::instantiate(CarriedType(ty), ctx).into()
}

/// pliron demands a syntax of its own for each entity. Weft reads MLIR's instead.
macro_rules! debug_syntax_only {
    ($($carrier:ty => $parsed:ty),*) => {$(
        impl Printable for $carrier {
            fn fmt(&self, _: &Context, _: &State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{self:?}")
            }
        }

        impl Parsable for $carrier {
            type Arg = ();
            type Parsed = $parsed;

            fn parse<'a>(stream: &mut StateStream<'a>, (): ()) -> ParseResult<'a, $parsed> {
                use pliron::combine::{Parser, unexpected_any};
                unexpected_any("pliron syntax").parse_stream(stream).into()
            }
        }
    )*};
}

debug_syntax_only!(Payload => Self, CarriedType => TypedHandle<Self>);
