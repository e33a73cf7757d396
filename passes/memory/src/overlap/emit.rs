//! Writes a test as host code. It computes in 64 bits, cannot trap, and fails where a number
//! would not fit.

use weftc_analysis::without_poison_flags;
use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{
    Attr, Builder, Definition, Map, NamedAttr, NewOp, OpDef, OpView, Set, Type, Value,
};
use weftc_llvm as llvm;
use weftc_structured::{SpatialRegion, memref};

use super::{
    form::AtMost,
    term::{Atom, Atoms, Operator, Range, Term, WORD},
};

/// A sum fits in a word if neither its constant nor all of its parts exceed this.
const HALF: i128 = (1 << 62) - 1;

/// Inserts code before `region` that tells whether each clause has a comparison that holds.
pub(super) fn emit(
    b: Builder,
    region: SpatialRegion,
    atoms: &Atoms,
    clauses: &Set<Vec<AtMost>>,
) -> Value {
    let (ops, terms, copies, limits, checks) = Default::default();
    let mut emitter = Emitter { b, region, atoms, ops, terms, copies, limits, checks };
    clauses.iter().for_each(|clause| emitter.clause(clause));
    for (value, limit) in std::mem::take(&mut emitter.limits) {
        let [shift, span] = [limit, 2 * limit].map(|number| emitter.word(number));
        let shifted = emitter.binary::<arith::AddI>(value, shift);
        let is_small = emitter.compare(IntPredicate::Ule, shifted, span);
        emitter.checks.insert(is_small);
    }
    let checks = std::mem::take(&mut emitter.checks).into_iter();
    let all = checks.reduce(|a, b| emitter.binary::<arith::AndI>(a, b));
    all.unwrap_or_else(|| emitter.constant(Attr::bool(true)))
}

/// What makes two ops equal.
type OpKey = (&'static OpDef, Vec<Value>, Vec<NamedAttr>, Type);

struct Emitter<'a> {
    b: Builder<'a>,
    region: SpatialRegion,
    atoms: &'a Atoms,
    ops: Map<OpKey, Value>,
    terms: Map<Term, Value>,
    copies: Map<Value, Value>,
    /// The greatest magnitude of each word that keeps its sums from wrapping.
    limits: Map<Value, i128>,
    checks: Set<Value>,
}

fn fits([least, most]: Range) -> bool {
    WORD[0] <= least && most <= WORD[1]
}

impl Emitter<'_> {
    fn clause(&mut self, clause: &[AtMost]) {
        // Every word passes these comparisons, so it is enough that the other side is one.
        if let [AtMost(a, b)] = clause
            && (a.as_number() == Some(WORD[0]) || b.as_number() == Some(WORD[1]))
        {
            return [a, b].into_iter().for_each(|term| self.keep_in_word(term));
        }
        let mut any = None;
        for AtMost(a, b) in clause {
            let (a, b) = (self.term(a), self.term(b));
            let holds = self.compare(IntPredicate::Sle, a, b);
            any = Some(any.map_or(holds, |any| self.binary::<arith::OrI>(any, holds)));
        }
        self.checks.extend(any);
    }

    fn keep_in_word(&mut self, term: &Term) {
        if fits(self.atoms.range(term)) {
            return;
        }
        if term.is_lost || term.constant.abs() > HALF {
            let never = self.constant(Attr::bool(false));
            self.checks.insert(never);
        }
        for (&atom, coefficient) in &term.parts {
            let limit = HALF / term.parts.len() as i128 / coefficient.abs();
            if self.atoms.get(atom).1.iter().any(|end| end.abs() > limit) {
                let value = self.atom(atom);
                let least = self.limits.entry(value).or_insert(limit);
                *least = limit.min(*least);
            }
        }
    }

    fn term(&mut self, term: &Term) -> Value {
        if let Some(&value) = self.terms.get(term) {
            return value;
        }
        self.keep_in_word(term);
        let mut sum = None;
        for (&atom, &coefficient) in &term.parts {
            let mut part = self.atom(atom);
            if coefficient != 1 {
                let coefficient = self.word(coefficient);
                part = self.binary::<arith::MulI>(part, coefficient);
            }
            sum = Some(sum.map_or(part, |sum| self.binary::<arith::AddI>(sum, part)));
        }
        let value = match sum {
            Some(sum) if term.constant == 0 => sum,
            _ => {
                let constant = self.word(term.constant);
                sum.map_or(constant, |sum| self.binary::<arith::AddI>(sum, constant))
            }
        };
        self.terms.insert(term.clone(), value);
        value
    }

    fn atom(&mut self, index: usize) -> Value {
        let (atom, range) = self.atoms.get(index);
        match atom {
            &Atom::Value { value, is_signed } => {
                let value = self.copy(value);
                self.widen(value, is_signed)
            }
            &Atom::Size { memref, dimension } => {
                let dimension = self.constant(Attr::int(dimension as u64, Type::index()));
                let operands = [self.copy(memref), dimension];
                let size = self.op(memref::Dim::DEF, &operands, Vec::new(), Type::index());
                self.widen(size, true)
            }
            Atom::Binary(operator, a, b) => {
                let (a, b) = (self.term(a), self.term(b));
                match operator {
                    Operator::Product if fits(range) => self.binary::<arith::MulI>(a, b),
                    Operator::Product => self.checked_product(a, b),
                    Operator::Min => self.binary::<arith::MinSI>(a, b),
                    Operator::Max => self.binary::<arith::MaxSI>(a, b),
                    Operator::FlooredQuotient => self.divide::<arith::FloorDivSI>(a, b),
                    Operator::TruncatedQuotient => self.divide::<arith::DivSI>(a, b),
                }
            }
            Atom::IfNegative(test, yes, no) => {
                let [test, yes, no] = [test, yes, no].map(|term| self.term(term));
                let zero = self.word(0);
                let is_negative = self.compare(IntPredicate::Slt, test, zero);
                self.op(arith::Select::DEF, &[is_negative, yes, no], Vec::new(), Type::int(64))
            }
        }
    }

    /// A divisor that has wrapped fails the test, but must not trap first.
    fn divide<V: OpView>(&mut self, a: Value, mut divisor: Value) -> Value {
        if divisor.constant_int(self.b.ir).is_none_or(|number| number < 1) {
            let one = self.word(1);
            divisor = self.binary::<arith::MaxSI>(divisor, one);
        }
        self.binary::<V>(a, divisor)
    }

    fn checked_product(&mut self, a: Value, b: Value) -> Value {
        let word = Type::int(64);
        let key = (arith::MulSIExtended::DEF, vec![a, b], Vec::new(), word);
        if let Some(&low) = self.ops.get(&key) {
            return low;
        }
        let product =
            self.b.insert(arith::MulSIExtended::build().operands([a, b]).results([word; 2]));
        let [low, high] = [0, 1].map(|index| product.result(self.b.ir, index));
        let top = self.word(63);
        let sign = self.binary::<arith::ShRSI>(low, top);
        let is_exact = self.compare(IntPredicate::Eq, high, sign);
        self.checks.insert(is_exact);
        self.ops.insert(key, low);
        low
    }

    /// The host's copy of a value of the region. It has no flags, as it runs under no guard.
    fn copy(&mut self, value: Value) -> Value {
        if let Some(&copy) = self.copies.get(&value) {
            return copy;
        }
        let ty = value.ty(self.b.ir);
        let copy = match value.definition(self.b.ir) {
            Definition::Argument(_, index) => self.region.operand(self.b.ir, index),
            Definition::Result(op, _) => match value.constant_int(self.b.ir) {
                Some(number) => self.constant(Attr::int(number, ty)),
                None => {
                    let operands = op.operands(self.b.ir).into_iter();
                    let operands: Vec<_> = operands.map(|operand| self.copy(operand)).collect();
                    let mut attrs = op.attrs(self.b.ir);
                    attrs.retain(|(key, _)| key.as_str() == "predicate");
                    self.op(without_poison_flags(op.def(self.b.ir)), &operands, attrs, ty)
                }
            },
        };
        self.copies.insert(value, copy);
        copy
    }

    fn widen(&mut self, value: Value, is_signed: bool) -> Value {
        let ty = value.ty(self.b.ir);
        let def = match ty.int_width() {
            Some(64) => return value,
            Some(_) if is_signed => arith::ExtSI::DEF,
            Some(_) => arith::ExtUI::DEF,
            None if ty.is_index() => arith::IndexCast::DEF,
            None if ty.is_memref() => {
                let extract = memref::ExtractAlignedPointerAsIndex::DEF;
                let address = self.op(extract, &[value], Vec::new(), Type::index());
                return self.widen(address, true);
            }
            None => llvm::PtrToInt::DEF,
        };
        self.op(def, &[value], Vec::new(), Type::int(64))
    }

    fn word(&mut self, number: i128) -> Value {
        self.constant(Attr::i64(number as i64))
    }

    fn constant(&mut self, value: Attr) -> Value {
        let ty = value.value_type().expect("a number has a type");
        self.op(arith::Constant::DEF, &[], vec![("value".into(), value)], ty)
    }

    fn compare(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.op(
            arith::CmpI::DEF,
            &[a, b],
            vec![("predicate".into(), predicate.into())],
            Type::bool(),
        )
    }

    fn binary<V: OpView>(&mut self, a: Value, b: Value) -> Value {
        self.op(V::DEF, &[a, b], Vec::new(), a.ty(self.b.ir))
    }

    fn op(
        &mut self,
        def: &'static OpDef,
        operands: &[Value],
        attrs: Vec<NamedAttr>,
        ty: Type,
    ) -> Value {
        *self.ops.entry((def, operands.to_vec(), attrs.clone(), ty)).or_insert_with(|| {
            self.b.value(NewOp::new(def).operands(operands.iter().copied()).attrs(attrs).result(ty))
        })
    }
}
