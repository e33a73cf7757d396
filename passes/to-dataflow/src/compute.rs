//! Arithmetic nodes. Each is folded where it can be, shared with its equal, and placed at the
//! outermost level that has its operands, which hoists it out of every loop that it is invariant in.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{
    Attr, Name, NamedAttr, OpDef, OpView, Traits,
    eval::{Computation, Scalar, Signature},
};

use crate::graph::{Graph, Kind, Node, Wire};

impl Graph {
    /// An op that is safe to run whether or not the program would.
    pub(crate) fn compute(
        &mut self,
        def: &'static OpDef,
        attrs: Vec<NamedAttr>,
        inputs: &[Wire],
        ty: Scalar,
    ) -> Wire {
        let mut inputs = inputs.to_vec();
        if def.has(Traits::COMMUTATIVE) && !ty.is_float() {
            inputs.sort_by_key(|&wire| (self.as_constant(wire).is_some(), wire));
        }
        if let Some(bits) = self.evaluate(def, &attrs, &inputs, ty) {
            return self.constant(bits, ty);
        }
        if let Some(wire) = self.simplify(def, &inputs, ty) {
            return wire;
        }
        let level = self.deepest(&inputs);
        self.share(Node::flat(Kind::Op(def, attrs), &inputs, ty, level)).port(0)
    }

    fn evaluate(
        &self,
        def: &'static OpDef,
        attrs: &[NamedAttr],
        inputs: &[Wire],
        result: Scalar,
    ) -> Option<u64> {
        let mut operands = [0; 3];
        for (operand, &wire) in operands.iter_mut().zip(inputs) {
            *operand = self.as_constant(wire)?;
        }
        let mode = def.meaning?.mode.and_then(|key| attr(attrs, key)?.as_u64()).unwrap_or(0);
        let signature =
            Signature { operand: self.ty(inputs[0]), result, mode: mode.try_into().ok()? };
        Computation::new(def, signature)?.eval(operands).ok()
    }

    /// Identities that the lowering's own arithmetic runs into.
    fn simplify(&mut self, def: &'static OpDef, inputs: &[Wire], ty: Scalar) -> Option<Wire> {
        let ones = ty.truncate(u64::MAX);
        let is = |defs: &[&OpDef]| defs.contains(&def);
        let first = inputs[0];
        match (inputs, inputs.get(1).and_then(|&wire| self.as_constant(wire))) {
            (_, Some(0))
                if is(&[arith::AddI::DEF, arith::SubI::DEF, arith::OrI::DEF, arith::XOrI::DEF]) =>
            {
                Some(first)
            }
            (_, Some(0)) if is(&[arith::ShLI::DEF, arith::ShRUI::DEF, arith::ShRSI::DEF]) => {
                Some(first)
            }
            (&[_, zero], Some(0)) if is(&[arith::MulI::DEF, arith::AndI::DEF]) => Some(zero),
            (_, Some(1)) if def == arith::MulI::DEF => Some(first),
            (_, Some(bits)) if def == arith::MulI::DEF && bits.is_power_of_two() => {
                Some(self.with_constant::<arith::ShLI>(first, bits.ilog2().into()))
            }
            (_, Some(bits)) if def == arith::SubI::DEF => {
                Some(self.with_constant::<arith::AddI>(first, bits.wrapping_neg()))
            }
            (_, Some(bits)) if def == arith::AndI::DEF && bits == ones => Some(first),
            (_, Some(1)) if def == arith::XOrI::DEF && ty == Scalar::BOOL => {
                self.cheap_negation(first)
            }
            (&[a, b], _) if a == b && is(&[arith::AndI::DEF, arith::OrI::DEF]) => Some(a),
            (&[wide], _) if def == arith::TruncI::DEF => {
                let [narrow] = self
                    .inputs_of::<arith::ExtSI, 1>(wide)
                    .or(self.inputs_of::<arith::ExtUI, 1>(wide))?;
                (self.ty(narrow) == ty).then_some(narrow)
            }
            _ => None,
        }
    }

    fn cheap_negation(&mut self, condition: Wire) -> Option<Wire> {
        if let Some(inner) = self.negated(condition) {
            return Some(inner);
        }
        let (predicate, [a, b]) = self.as_comparison(condition)?;
        Some(self.compare(predicate.inverse(), a, b))
    }

    /// The condition that `wire` is the negation of.
    pub(crate) fn negated(&self, wire: Wire) -> Option<Wire> {
        let [inner, mask] = self.inputs_of::<arith::XOrI, 2>(wire)?;
        (self.ty(wire) == Scalar::BOOL && self.as_constant(mask) == Some(1)).then_some(inner)
    }

    pub(crate) fn binary<V: OpView>(&mut self, a: Wire, b: Wire) -> Wire {
        self.compute(V::DEF, Vec::new(), &[a, b], self.ty(a))
    }

    pub(crate) fn with_constant<V: OpView>(&mut self, a: Wire, bits: u64) -> Wire {
        let b = self.constant(bits, self.ty(a));
        self.binary::<V>(a, b)
    }

    pub(crate) fn compare(&mut self, predicate: IntPredicate, a: Wire, b: Wire) -> Wire {
        self.compute(
            arith::CmpI::DEF,
            vec![(Name::new("predicate"), predicate.into())],
            &[a, b],
            Scalar::BOOL,
        )
    }

    pub(crate) fn as_comparison(&self, wire: Wire) -> Option<(IntPredicate, [Wire; 2])> {
        let inputs = self.inputs_of::<arith::CmpI, 2>(wire)?;
        Some((IntPredicate::from_attr(self.attr_of(wire, "predicate")?)?, inputs))
    }

    pub(crate) fn attr_of(&self, wire: Wire, key: &str) -> Option<Attr> {
        match &self[wire.node].kind {
            Kind::Op(_, attrs) => attr(attrs, key),
            _ => None,
        }
    }

    /// An integer at another width.
    pub(crate) fn resize(&mut self, wire: Wire, ty: Scalar, signed: bool) -> Wire {
        let def = match self.ty(wire).width().cmp(&ty.width()) {
            std::cmp::Ordering::Equal => return wire,
            std::cmp::Ordering::Greater => arith::TruncI::DEF,
            std::cmp::Ordering::Less if signed => arith::ExtSI::DEF,
            std::cmp::Ordering::Less => arith::ExtUI::DEF,
        };
        self.compute(def, Vec::new(), &[wire], ty)
    }
}

fn attr(attrs: &[NamedAttr], key: &str) -> Option<Attr> {
    attrs.iter().find(|(name, _)| &**name == key).map(|&(_, value)| value)
}
