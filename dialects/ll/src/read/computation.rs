//! The instructions that only compute. Constant expressions share their syntax.

use weftc_core::{Attr, NamedAttr, NewOp, OpDef, OpView, Result, Type};
use weftc_llvm::{self as llvm, Gep, keywords, member_type};

use super::{Reader, attributes::declares, constant::Constant};
use crate::spelling::{UNIT_FLAGS, to_mlir};

/// MLIR holds a constant index of a `getelementptr` in 29 bits.
const MAX_FOLDED_INDEX: i64 = 1 << 28;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Unary,
    Binary,
    Cast,
    Comparison,
    Address,
    Select,
    ExtractElement,
    InsertElement,
    Shuffle,
    ExtractValue,
    InsertValue,
}

pub(super) fn computation(word: &str) -> Option<(&'static OpDef, Shape)> {
    macro_rules! table {
        ($($shape:ident: $($word:literal $view:ident),*;)*) => {
            match word { $($($word => Some((llvm::$view::DEF, Shape::$shape)),)*)* _ => None }
        };
    }
    table! {
        Unary: "fneg" FNeg, "freeze" Freeze;
        Binary: "add" Add, "sub" Sub, "mul" Mul, "shl" Shl, "udiv" UDiv, "sdiv" SDiv, "lshr" LShr,
            "ashr" AShr, "urem" URem, "srem" SRem, "and" And, "or" Or, "xor" XOr, "fadd" FAdd,
            "fsub" FSub, "fmul" FMul, "fdiv" FDiv, "frem" FRem;
        Cast: "bitcast" Bitcast, "addrspacecast" AddrSpaceCast, "inttoptr" IntToPtr,
            "ptrtoint" PtrToInt, "ptrtoaddr" PtrToInt, "sext" SExt, "zext" ZExt, "trunc" Trunc,
            "sitofp" SIToFP, "uitofp" UIToFP, "fptosi" FPToSI, "fptoui" FPToUI, "fpext" FPExt,
            "fptrunc" FPTrunc;
        Comparison: "icmp" ICmp, "fcmp" FCmp;
        Address: "getelementptr" Gep;
        Select: "select" Select;
        ExtractElement: "extractelement" ExtractElement;
        InsertElement: "insertelement" InsertElement;
        Shuffle: "shufflevector" ShuffleVector;
        ExtractValue: "extractvalue" ExtractValue;
        InsertValue: "insertvalue" InsertValue;
    }
}

pub(super) fn is_expression(word: &str) -> bool {
    computation(word).is_some()
}

impl Reader<'_> {
    pub(super) fn constant_expression(&mut self) -> Result<NewOp> {
        let known = self.cursor.eat_known(computation);
        let (def, shape) = known.ok_or_else(|| self.cursor.expected("a constant"))?;
        let op = self.computation(def, shape, true)?;
        self.cursor.expect(b')')?;
        Ok(op)
    }

    pub(super) fn fast_math_flags(&mut self) -> Option<NamedAttr> {
        let mut words = Vec::new();
        let is_flag = |word: &&str| *word == "fast" || keywords::FAST_MATH_FLAGS.contains(word);
        while let Some(word) = self.cursor.eat_known(|word| Some(word).filter(is_flag)) {
            words.push(word);
        }
        (!words.is_empty()).then(|| ("fastmathFlags".into(), llvm::fast_math_attr(&words)))
    }

    /// Reads an instruction's flags. Those that `def` has no place for only grant freedom.
    fn flags(&mut self, def: &'static OpDef) -> Result<NewOp> {
        let mut attrs = Vec::from_iter(self.fast_math_flags());
        let (is_gep, mut bits) = (def == Gep::DEF, 0);
        loop {
            let word = self.cursor.peek_word();
            match (word, to_mlir(UNIT_FLAGS, word)) {
                (_, Some(key)) => attrs.push((key.into(), Attr::unit())),
                ("inbounds", _) if is_gep => bits |= Gep::INBOUNDS,
                ("nusw", _) if is_gep => bits |= Gep::NUSW,
                ("nuw", _) if is_gep => bits |= Gep::NUW,
                ("nsw", _) => bits |= 1,
                ("nuw", _) => bits |= 2,
                ("samesign" | "inrange", _) => {}
                _ => break,
            }
            if self.cursor.word() == "inrange" {
                self.cursor.skip_group()?;
            }
        }
        if bits != 0 {
            let key = if is_gep { "noWrapFlags" } else { "overflowFlags" };
            attrs.push((key.into(), Attr::int(bits, Type::int(32))));
        }
        Ok(NewOp::new(def).attrs(attrs.into_iter().filter(|(key, _)| declares(def, key))))
    }

    pub(super) fn computation(
        &mut self,
        def: &'static OpDef,
        shape: Shape,
        is_constant: bool,
    ) -> Result<NewOp> {
        let mut op = self.flags(def)?;
        if shape == Shape::Comparison {
            let words = if def == llvm::ICmp::DEF {
                keywords::INT_PREDICATE
            } else {
                keywords::FLOAT_PREDICATE
            };
            op = op.attr("predicate", self.enumerator(words, "a predicate")?);
        }
        if is_constant {
            self.cursor.expect(b'(')?;
        }
        if shape == Shape::Address {
            return self.address(op);
        }
        let first = self.typed_value()?;
        let (ty, op) = (self.type_of(first), op.operands([first]));
        Ok(match shape {
            Shape::Unary | Shape::Address => op.result(ty),
            Shape::Binary | Shape::Comparison => {
                self.cursor.expect(b',')?;
                let second = if is_constant { self.typed_value()? } else { self.value(ty)? };
                op.operands([second]).result(if shape == Shape::Binary {
                    ty
                } else {
                    ty.with_element(Type::bool())
                })
            }
            Shape::Cast => {
                self.cursor.expect_word("to")?;
                op.result(self.value_type()?)
            }
            Shape::Select => {
                let choices = [self.next_value()?, self.next_value()?];
                op.operands(choices).result(self.type_of(choices[0]))
            }
            Shape::ExtractElement => op.operands([self.next_value()?]).result(ty.element_or_self()),
            Shape::InsertElement => {
                op.operands([self.next_value()?, self.next_value()?]).result(ty)
            }
            Shape::Shuffle => {
                let op = op.operands([self.next_value()?]);
                self.shuffle(op, ty)?
            }
            Shape::ExtractValue => {
                let (position, member) = self.position(ty)?;
                op.attr("position", position).result(member)
            }
            Shape::InsertValue => {
                op.operands([self.next_value()?]).attr("position", self.position(ty)?.0).result(ty)
            }
        })
    }

    fn address(&mut self, op: NewOp) -> Result<NewOp> {
        let element = self.ty()?;
        let base = self.next_value()?;
        let (mut op, mut result, mut raw) = (op.operands([base]), self.type_of(base), Vec::new());
        while self.cursor.eat_operand_comma() {
            self.cursor.eat_word("inrange");
            let ty = self.value_type()?;
            let fold = |word: &str| {
                let index = ty.scalar()?.sign_extend(word.parse::<i64>().ok()? as u64);
                (-MAX_FOLDED_INDEX..MAX_FOLDED_INDEX).contains(&index).then_some(index)
            };
            let folded = self.cursor.eat_known(fold);
            raw.push(folded.unwrap_or(Gep::DYNAMIC));
            if folded.is_none() {
                op = op.operands([self.value(ty)?]);
            }
            if ty.element_or_self() != ty {
                result = ty.with_element(result.element_or_self());
            }
        }
        let op = op
            .attr("elem_type", Attr::ty(element))
            .attr("rawConstantIndices", Attr::int_array(32, raw));
        Ok(op.result(result))
    }

    fn position(&mut self, aggregate: Type) -> Result<(Attr, Type)> {
        let (start, mut position) = (self.cursor.at, Vec::new());
        while self.cursor.eat_operand_comma() {
            position.push(self.cursor.number()?);
        }
        match member_type(aggregate, &position).filter(|_| !position.is_empty()) {
            Some(member) => Ok((Attr::int_array(64, position), member)),
            None => Err(self
                .cursor
                .error_at(start, format!("these indices select no member of {aggregate}"))),
        }
    }

    fn shuffle(&mut self, op: NewOp, source: Type) -> Result<NewOp> {
        self.cursor.expect(b',')?;
        let start = self.cursor.at;
        let ty = self.value_type()?;
        let mask = self.constant(ty)?;
        let lanes = ty.element_count().filter(|&count| count <= 1 << 16).unwrap_or(0) as usize;
        self.expand(size_of::<i64>() * lanes)?;
        let lane = |lane: &Constant| {
            if let &Constant::Bits(bits) = lane { bits as i32 as i64 } else { -1 }
        };
        let mask: Vec<i64> = match (mask.to_attr(ty).and_then(Attr::dense_ints), &mask) {
            (Some(numbers), _) => numbers.take(lanes).map(|number| number as i64).collect(),
            (_, Constant::Members(members)) => members.iter().map(lane).collect(),
            (_, Constant::Zero) => vec![0; lanes],
            _ => vec![-1; lanes],
        };
        let result = llvm::ShuffleVector::result_type(source, mask.len());
        let result = result
            .ok_or_else(|| self.cursor.error_at(start, "a shuffle takes two vectors and a mask"))?;
        Ok(op.attr("mask", Attr::int_array(32, mask)).result(result))
    }
}
