//! Constants and constant expressions.

use std::{collections::BTreeMap, fmt::Write};

use weftc_core::{Attr, AttrKind, FloatKind, Op, OpView, Type, Value};
use weftc_llvm::{self as llvm, ArrayType, StructType, fixed_vector, member_type};

use super::{Writer, join, symbol};
use crate::{MAX_NESTING, spelling::quoted};

/// Ops can share their parts and text cannot, so a small program could ask for endless text.
const MAX_PARTS: u32 = 1 << 26;

/// A member, and the position at which it was put into an aggregate.
type Insertion = (Vec<i64>, Value);

/// The number of members, and the brackets around them.
fn shape(ty: Type) -> Option<(u64, &'static str, &'static str)> {
    match (ArrayType::of(ty), fixed_vector(ty), StructType::of(ty)) {
        (Some(array), ..) => Some((array.length, "[", "]")),
        (_, Some((length, _)), _) => Some((length, "<", ">")),
        (.., Some(own)) if own.is_packed => Some((own.fields().len() as u64, "<{ ", " }>")),
        (.., own) => Some((own?.fields().len() as u64, "{ ", " }")),
    }
}

fn member(ty: Type, index: u64) -> Type {
    member_type(ty, &[index as i64]).unwrap_or(ty.element_or_self())
}

/// The label of the block that holds an `llvm.blocktag`.
pub(super) fn tagged_label(tag: Attr) -> Option<String> {
    Some(format!("tag{}", tag.get("id")?.as_int()?))
}

impl Writer<'_> {
    /// The text of a constant op that has no operands.
    pub(super) fn leaf(&self, op: Op) -> Option<String> {
        let (ir, def) = (self.ir, op.def(self.ir));
        if def.results.len() != 1 || !def.operands.is_empty() {
            return None;
        }
        let ty = op.result(ir, 0).ty(ir);
        Some(if let Some(constant) = op.cast::<llvm::Constant>(ir) {
            self.attr_constant(constant.value(ir), ty)
        } else if let Some(address) = op.cast::<llvm::AddressOf>(ir) {
            symbol(address.symbol(ir))
        } else if let Some(address) = op.cast::<llvm::BlockAddress>(ir).map(|op| op.block_addr(ir))
        {
            let function = symbol(address.get("function")?.as_symbol()?);
            format!("blockaddress({function}, %{})", tagged_label(address.get("tag")?)?)
        } else if let Some(equivalent) = op.cast::<llvm::DsoLocalEquivalent>(ir) {
            format!("dso_local_equivalent {}", symbol(equivalent.function_name(ir).as_symbol()?))
        } else if def == llvm::Zero::DEF {
            zero(ty).to_owned()
        } else {
            def.name.strip_prefix("llvm.mlir.")?.to_owned()
        })
    }

    /// The constant expression for a value, if it has one.
    pub(super) fn expression(&self, value: Value) -> Option<String> {
        self.budget.set(MAX_PARTS);
        self.nested_expression(value, 0)
    }

    fn spend(&self) -> Option<()> {
        self.budget.set(self.budget.get().checked_sub(1)?);
        Some(())
    }

    fn nested_expression(&self, value: Value, depth: u32) -> Option<String> {
        let ir = self.ir;
        let op = value.defining_op().filter(|_| depth < MAX_NESTING)?;
        self.spend()?;
        if let Some(text) = self.leaf(op) {
            return Some(text);
        }
        if op.is::<llvm::InsertValue>(ir) || op.is::<llvm::InsertElement>(ir) {
            return self.assembled(value, Vec::new(), depth + 1);
        }
        let is_pure =
            matches!(op.def(ir).effect, weftc_core::Effect::Pure | weftc_core::Effect::MayTrap);
        let operand = |&value: &Value| self.nested_expression(value, depth + 1);
        let texts =
            is_pure.then(|| op.operands(ir).iter().map(operand).collect::<Option<Vec<_>>>())??;
        let (head, operands) = self.computation(op, &texts, true)?;
        Some(format!("{head}({operands})"))
    }

    /// The aggregate `base`, with members replaced. The latest insertion comes first.
    fn assembled(
        &self,
        mut base: Value,
        mut insertions: Vec<Insertion>,
        depth: u32,
    ) -> Option<String> {
        let ir = self.ir;
        while let Some(op) = base.defining_op() {
            let position =
                match (op.cast::<llvm::InsertValue>(ir), op.cast::<llvm::InsertElement>(ir)) {
                    (Some(insert), _) => insert.position(ir).as_int_array()?.to_vec(),
                    (_, Some(insert)) => vec![insert.position(ir).constant_int(ir)? as i64],
                    _ => break,
                };
            self.spend()?;
            insertions.push((position, op.operand(ir, 1)));
            base = op.operand(ir, 0);
        }
        let text = self.nested_expression(base, depth + 1)?;
        match &*text {
            _ if insertions.is_empty() => Some(text),
            "undef" | "poison" | "zeroinitializer" => {
                self.filled(base.ty(ir), &text, insertions, depth)
            }
            _ => None,
        }
    }

    /// An aggregate whose members are `filler`, but for the insertions.
    fn filled(
        &self,
        ty: Type,
        filler: &str,
        insertions: Vec<Insertion>,
        depth: u32,
    ) -> Option<String> {
        let mut by_member = BTreeMap::<u64, Vec<Insertion>>::new();
        for (position, value) in insertions {
            let (&index, rest) = position.split_first()?;
            by_member.entry(index as u64).or_default().push((rest.to_vec(), value));
        }
        let (count, open, close) = shape(ty).filter(|_| depth < MAX_NESTING)?;
        let mut text = open.to_owned();
        for index in 0..count {
            self.spend()?;
            let (ty, mut own) = (member(ty, index), by_member.remove(&index).unwrap_or_default());
            let value = match own.iter().position(|(position, _)| position.is_empty()) {
                Some(whole) => {
                    let base = own[whole].1;
                    own.truncate(whole);
                    self.assembled(base, own, depth + 1)?
                }
                None if own.is_empty() => filler.to_owned(),
                None => self.filled(ty, filler, own, depth + 1)?,
            };
            _ = write!(text, "{}{} {value}", if index == 0 { "" } else { ", " }, self.ty(ty));
        }
        Some(text + close)
    }

    pub(super) fn attr_constant(&self, attr: Attr, ty: Type) -> String {
        match attr.kind() {
            AttrKind::Integer { value, .. } if ty.int_width() > Some(128) => value.to_string(),
            &AttrKind::Integer { value, .. } => number(value as u128, ty),
            AttrKind::WideInteger { value, .. } => value.to_string(),
            &AttrKind::Float { bits, .. } => number(bits, ty),
            AttrKind::String(bytes) => format!("c{}", quoted(bytes)),
            AttrKind::DenseElements { ty: shaped, data } => {
                let size = shaped.element_or_self().bit_width().unwrap_or(0).div_ceil(8) as usize;
                let is_zero = data.iter().all(|&byte| byte == 0);
                if !is_zero
                    && (!(1..=16).contains(&size)
                        || shaped.element_count() > Some(MAX_PARTS.into()))
                {
                    return self.fail(format_args!("the dense elements of {shaped} are too large"));
                }
                let mut text = String::new();
                self.dense(&mut text, ty, data, size);
                text
            }
            AttrKind::Array(items) => {
                let (_, open, close) = shape(ty).unwrap_or_default();
                let item = |(index, &item)| {
                    let ty = member(ty, index);
                    format!("{} {}", self.ty(ty), self.attr_constant(item, ty))
                };
                format!("{open}{}{close}", join((0..).zip(items).map(item)))
            }
            AttrKind::Dialect { name, .. } if &**name == "llvm.zero" => zero(ty).to_owned(),
            AttrKind::Dialect { name, .. } => name.trim_start_matches("llvm.").to_owned(),
            _ => attr
                .as_symbol()
                .map_or_else(|| self.fail(format_args!("{attr} is no constant")), symbol),
        }
    }

    /// Appends nested arrays or a vector. `data` is one element of `size` bytes, or all of them.
    fn dense(&self, text: &mut String, ty: Type, data: &[u8], size: usize) {
        let scalar =
            |ty| number(data.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)), ty);
        match shape(ty) {
            None if ty.bit_width().is_some() => text.push_str(&scalar(ty)),
            _ if data.iter().all(|&byte| byte == 0) => text.push_str("zeroinitializer"),
            None => {
                _ = write!(
                    text,
                    "splat ({} {})",
                    self.ty(ty.element_or_self()),
                    scalar(ty.element_or_self())
                )
            }
            Some((count, open, close)) => {
                let inner = member(ty, 0);
                let spelled = self.ty(inner);
                let part =
                    if data.len() == size { size } else { data.len() / count.max(1) as usize };
                text.push_str(open);
                for (index, part) in
                    data.chunks(part.max(1)).cycle().take(count as usize).enumerate()
                {
                    text.extend([if index == 0 { "" } else { ", " }, &spelled, " "]);
                    self.dense(text, inner, part, size);
                }
                text.push_str(close);
            }
        }
    }
}

fn zero(ty: Type) -> &'static str {
    if llvm::address_space(ty).is_some() { "null" } else { "zeroinitializer" }
}

fn number(bits: u128, ty: Type) -> String {
    let double = match (ty.float_kind(), ty.int_width()) {
        (Some(FloatKind::F64), _) => f64::from_bits(bits as u64),
        // Converting would make a signaling NaN quiet.
        (Some(FloatKind::F32), _) if f32::from_bits(bits as u32).is_nan() => {
            return format!("0x{:016X}", bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29);
        }
        (Some(FloatKind::F32), _) => f32::from_bits(bits as u32).into(),
        (Some(FloatKind::F16), _) => return format!("0xH{bits:04X}"),
        (Some(FloatKind::BF16), _) => return format!("0xR{bits:04X}"),
        (Some(FloatKind::F80), _) => return format!("0xK{bits:020X}"),
        (Some(_), _) => return format!("0xL{:032X}", bits.rotate_left(64)),
        (_, Some(1)) => return (bits & 1 == 1).to_string(),
        (_, width) => {
            let unused = 128 - width.unwrap_or(128).clamp(1, 128);
            return ((bits as i128) << unused >> unused).to_string();
        }
    };
    let decimal = format!("{double:.6e}");
    let is_exact = double.is_finite() && decimal.parse::<f64>() == Ok(double);
    if is_exact { decimal } else { format!("0x{:016X}", double.to_bits()) }
}
