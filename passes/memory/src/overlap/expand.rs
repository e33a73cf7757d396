//! Writes the integers and addresses of a region as forms.

use weftc_analysis::{
    Access, Subscripts, is_disjoint_or, originals, root_inputs, without_poison_flags,
};
use weftc_arith::{self as arith, Overflow};
use weftc_core::{Definition, Effect, Ir, Map, Op, OpView, Set, Value, eval::Scalar};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_structured::{SpatialRegion, memref};

use super::{
    form::{Bounds, FUEL, Form, Side, View},
    term::{Atom, Operator, Range, WORD},
};

/// Up to this width, the whole range of a type is a bound that arrays can be expected to clear.
const NARROW: u32 = 16;
/// The longest chain of ops that the host repeats.
const MAX_CHAIN: u32 = 32;

/// Which number a value's bits stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reading {
    Signed,
    Unsigned,
    /// Any number with those low bits.
    Modular,
}

impl Reading {
    /// An unsigned word is followed only while it is a signed one too.
    fn range(self, width: u32) -> Range {
        match self {
            Self::Unsigned => [0, WORD[1].min((1 << width) - 1)],
            _ => [-1 << (width - 1), (1 << (width - 1)) - 1],
        }
    }

    /// Whether `op` gives the plain sum or product of its operands, all read this way.
    pub(super) fn survives(self, ir: &Ir, op: Op) -> bool {
        match self {
            Self::Modular => true,
            _ if is_disjoint_or(ir, op) => true,
            Self::Signed => Overflow::of(op, ir).contains(Overflow::NSW) || op.is::<llvm::Gep>(ir),
            Self::Unsigned => Overflow::of(op, ir).contains(Overflow::NUW),
        }
    }
}

/// The inputs, and the integers that follow from them by ops that cannot trap.
fn invariants(ir: &Ir, region: SpatialRegion) -> Set<Value> {
    let is_integer = |value: &Value| {
        let ty = value.ty(ir);
        ty.is_index() || ty.int_width().is_some_and(|width| width <= 64)
    };
    let inputs = region.body_block(ir).arguments(ir).into_iter();
    let mut chains: Map<Value, u32> = inputs.map(|input| (input, 0)).collect();
    for op in region.descendants(ir) {
        let [result] = op.results(ir)[..] else { continue };
        let is_computed = op.def(ir).effect == Effect::Pure && op.computation(ir).is_some();
        let longest = op.operands(ir).iter().try_fold(0, |longest, operand| {
            Some(*chains.get(operand).filter(|_| is_integer(operand))?.max(&longest))
        });
        if let Some(longest @ ..MAX_CHAIN) = longest
            && is_integer(&result)
            && (is_computed || result.constant_int(ir).is_some())
        {
            chains.insert(result, longest + 1);
        }
    }
    chains.into_keys().collect()
}

impl<'a> Bounds<'a> {
    pub(crate) fn new(ir: &'a Ir, layout: &'a DataLayout, region: SpatialRegion) -> Self {
        let (invariants, (atoms, view, open, fuel, depth)) =
            (invariants(ir, region), Default::default());
        Self { ir, layout, region, invariants, atoms, view, open, fuel, depth }
    }

    /// Where the bytes that an access can touch through one input start and end.
    pub(super) fn extent(&mut self, access: &Access, input: usize) -> [Option<Form>; 2] {
        self.fuel = FUEL;
        let (ir, region) = (self.ir, self.region);
        let inputs = |pointer| root_inputs(ir, region, pointer).unwrap_or_default();
        let [start, last] = match access.subscripts {
            Subscripts::None if inputs(access.pointer) == [input] => self.addresses(access, None),
            Subscripts::None => {
                let base = llvm::Gep::origin_of(ir, access.pointer);
                let cases =
                    originals(ir, base).into_iter().filter(|&it| inputs(it).contains(&input));
                let ends: Vec<_> =
                    cases.map(|it| self.addresses(access, Some([base, it]))).collect();
                self.hull(&ends)
            }
            Subscripts::RowMajor(_) => {
                self.seen_from(View::default(), |this| this.any_element(access))
            }
            Subscripts::Other => Default::default(),
        };
        let is_sized = access.bytes < u32::MAX.into();
        [start, last.filter(|_| is_sized).map(|last| last.offset(access.bytes.into()))]
    }

    /// The least and the greatest address, in the `case` that one pointer is a copy of another.
    fn addresses(&mut self, access: &Access, case: Option<[Value; 2]>) -> [Option<Form>; 2] {
        self.seen_from(View::default(), |this| {
            this.enter(access.op);
            if let Some([copy, original]) = case {
                let ends = this.ends_where_made(original);
                let form = this.between(ends);
                this.view.copies.insert(copy, form);
                this.view.known.clear();
            }
            Some(this.read(access.pointer, Reading::Modular))
        })
    }

    fn any_element(&mut self, access: &Access) -> Option<Form> {
        let memref = Some(access.pointer).filter(|memref| self.invariants.contains(memref))?;
        let mut count = Form::number(1);
        for dimension in 0..memref.ty(self.ir).memref_shape()?.len() {
            let size = self.size(memref, dimension)?;
            count = self.product(&count, &size);
        }
        let element = self.variable([[Form::number(0)], [count.offset(-1)]]);
        Some(self.leaf(memref).plus(&element, access.stride.into()))
    }

    fn size(&mut self, memref: Value, dimension: usize) -> Option<Form> {
        match memref.ty(self.ir).memref_shape()?.get(dimension)? {
            &Some(size) => Some(Form::number(size.into())),
            None if !self.invariants.contains(&memref) => None,
            None => Some(self.atoms.term(Atom::Size { memref, dimension }, [0, WORD[1]]).into()),
        }
    }

    fn width(&self, value: Value) -> u32 {
        value.ty(self.ir).scalar().map_or(64, Scalar::width)
    }

    pub(super) fn read(&mut self, value: Value, reading: Reading) -> Form {
        if let Some(form) = self.view.known.get(&(value, reading)) {
            return form.clone();
        }
        let is_wide = value.ty(self.ir).int_width().is_some_and(|width| width > 64);
        let form = match self.step(|this| this.expand(value, reading).filter(|_| !is_wide)) {
            Some(form) => form,
            None if is_wide => self.between([None, None]),
            None if reading == Reading::Modular => self.leaf(value),
            None => self.unwrap(value, reading),
        };
        self.view.known.insert((value, reading), form.clone());
        form
    }

    /// The signed number of a value whose making tells nothing.
    fn leaf(&mut self, value: Value) -> Form {
        if let Some(form) = self.view.leaves.get(&value) {
            return form.clone();
        }
        let form = self.any(value, Reading::Signed);
        self.view.leaves.insert(value, form.clone());
        form
    }

    fn any(&mut self, value: Value, reading: Reading) -> Form {
        let (width, is_signed) = (self.width(value), reading == Reading::Signed);
        let range @ [least, most] = reading.range(width);
        if self.invariants.contains(&value) && (is_signed || width < 64) {
            return self.atoms.term(Atom::Value { value, is_signed }, range).into();
        }
        let is_narrow = width <= NARROW;
        let has_floor = is_narrow || (!is_signed && width <= 32);
        self.variable([
            has_floor.then(|| Form::number(least)),
            is_narrow.then(|| Form::number(most)),
        ])
    }

    /// The number itself, from one that has its low bits.
    fn unwrap(&mut self, value: Value, reading: Reading) -> Form {
        let modular = self.read(value, Reading::Modular);
        if reading == Reading::Signed && self.view.leaves.get(&value) == Some(&modular) {
            return modular;
        }
        let width = self.width(value);
        match self.within(&modular, reading.range(width)) {
            Some(form) if form.needs.is_empty() => form,
            _ if self.invariants.contains(&value) && width < 64 => self.any(value, reading),
            Some(_) if width <= NARROW => self.wrapping(&modular, reading.range(width)),
            Some(form) => form,
            None => self.any(value, reading),
        }
    }

    /// `form`, on the launches where it stays in a range.
    fn within(&mut self, form: &Form, range: Range) -> Option<Form> {
        let ([lower, upper], [least, most]) = (self.ends(form), range.map(Form::number));
        let form = self.provided(form.clone(), &least, &lower?)?;
        self.provided(form, &upper?, &most)
    }

    /// The bounds of `form` on the launches where it stays in a range, and else that range.
    fn wrapping(&mut self, form: &Form, range: Range) -> Form {
        let [least, most] = range.map(Form::number);
        let [Some(lower), Some(upper)] = self.ends(form) else {
            return self.variable([[least], [most]]);
        };
        let slacks = [lower.clone().plus(&least, -1), most.clone().plus(&upper, -1)];
        let slack = self.extreme(Side::Lower, slacks).unwrap_or_default();
        let ends = [(least, lower), (most, upper)].map(|(whole, own)| {
            [Form::from(self.atoms.if_negative(&slack.base, whole.base, own.base)).needing(&slack)]
        });
        self.variable(ends)
    }

    /// The form that follows from how `value` is made, if it is right for this reading as it stands.
    fn expand(&mut self, value: Value, reading: Reading) -> Option<Form> {
        let ir = self.ir;
        if let Some(form) = self.view.copies.get(&value) {
            return (reading == Reading::Modular).then(|| form.clone());
        }
        if let Some(constant) = value.constant(ir) {
            let bits = constant.as_bits()?;
            let signed = value.ty(ir).scalar()?.sign_extend(bits);
            return Some(Form::number(if reading == Reading::Unsigned {
                bits.into()
            } else {
                signed.into()
            }));
        }
        let op = match value.definition(ir) {
            Definition::Argument(block, index) => return self.argument(block, index, reading),
            Definition::Result(op, index) if !op.regions(ir).is_empty() => {
                return self.result(op, index, reading);
            }
            Definition::Result(op, _) => op,
        };
        let (def, operands) = (without_poison_flags(op.def(ir)), op.operands(ir));
        if let Some(rest) = self.addend(op, reading, 0) {
            return Some(self.read(operands[0], reading).plus(&rest, 1));
        }
        let extends = [arith::ExtSI::DEF, arith::IndexCast::DEF, arith::TruncI::DEF].contains(&def);
        let pads =
            [arith::ExtUI::DEF, arith::IndexCastUI::DEF, llvm::PtrToInt::DEF, llvm::IntToPtr::DEF];
        if extends || pads.contains(&def) {
            let (from, to) = (self.width(operands[0]), self.width(value));
            let own = match reading {
                _ if from == to => reading,
                _ if from > to => reading.survives(ir, op).then_some(reading)?,
                Reading::Unsigned if extends => return None,
                _ if extends || op.attr(ir, "nonNeg").is_some() => Reading::Signed,
                _ => Reading::Unsigned,
            };
            Some(self.read(operands[0], own))
        } else if def == arith::MulI::DEF && reading.survives(ir, op) {
            let [a, b] = [0, 1].map(|index| self.read(operands[index], reading));
            Some(self.product(&a, &b)).filter(|product| !is_lost(product))
        } else if def == arith::ShLI::DEF && reading.survives(ir, op) {
            let scale = self.power_of_two(operands[1])?;
            Some(self.read(operands[0], reading).scaled(scale)).filter(|scaled| !is_lost(scaled))
        } else if def == arith::XOrI::DEF
            && reading != Reading::Unsigned
            && self.read(operands[1], Reading::Signed).as_number() == Some(-1)
        {
            // This is how clang spells the `-1 - i` of a reversed walk.
            Some(self.read(operands[0], reading).scaled(-1).offset(-1))
        } else if op.is::<memref::Dim>(ir) {
            self.size(operands[0], operands[1].constant_int(ir)?.try_into().ok()?)
        } else if self.invariants.contains(&value) {
            None
        } else if def == arith::Select::DEF {
            self.choice(value, reading)
        } else {
            (reading == Reading::Modular && operands.len() == 2).then(|| self.nonlinear(op))?
        }
    }

    /// What `op` adds to its operand `index`, if that is all that it does.
    pub(super) fn addend(&mut self, op: Op, reading: Reading, index: usize) -> Option<Form> {
        let (ir, operands) = (self.ir, op.operands(self.ir));
        let rest = if !reading.survives(ir, op) {
            return None;
        } else if op.is::<arith::AddI>(ir) || is_disjoint_or(ir, op) {
            self.read(operands[1 - index], reading)
        } else if op.is::<arith::SubI>(ir) && index == 0 {
            self.read(operands[1], reading).scaled(-1)
        } else if let Some(gep) = op.cast::<llvm::Gep>(ir).filter(|_| index == 0) {
            let (bytes, steps) = gep.offsets(ir, self.layout).ok()?;
            steps.into_iter().fold(Form::number(bytes.into()), |sum, (count, bytes)| {
                let own = if self.width(count) == 64 { reading } else { Reading::Signed };
                sum.plus(&self.read(count, own), bytes.into())
            })
        } else {
            return None;
        };
        Some(rest)
    }

    fn power_of_two(&self, shift: Value) -> Option<i128> {
        let shift =
            shift.constant_int(self.ir).filter(|&by| 0 <= by && by < self.width(shift).into());
        shift.map(|by| 1 << by)
    }

    fn nonlinear(&mut self, op: Op) -> Option<Form> {
        use Reading::{Signed, Unsigned};
        let def = without_poison_flags(op.def(self.ir));
        let [a, b] = [0, 1].map(|index| op.operand(self.ir, index));
        match def.name {
            "arith.minsi" => self.least_or_greatest(Side::Lower, [a, b], Signed),
            "arith.maxsi" => self.least_or_greatest(Side::Upper, [a, b], Signed),
            "arith.maxui" => self.least_or_greatest(Side::Upper, [a, b], Unsigned),
            "arith.minui" | "arith.andi" => Some(self.no_greater(a, b, 0)),
            "arith.remui" => self.remainder(a, b, Unsigned),
            "arith.remsi" => self.remainder(a, b, Signed),
            "arith.shrui" | "arith.shrsi" => {
                let divisor = Form::number(self.power_of_two(b)?);
                let reading = if def == arith::ShRUI::DEF { Unsigned } else { Signed };
                self.quotient(a, reading, &divisor, Operator::FlooredQuotient)
            }
            "arith.divui" | "arith.divsi" | "arith.floordivsi" => {
                let reading = if def == arith::DivUI::DEF { Unsigned } else { Signed };
                let truncates = def == arith::DivSI::DEF;
                let operator =
                    if truncates { Operator::TruncatedQuotient } else { Operator::FlooredQuotient };
                let divisor = self.read(b, reading);
                self.quotient(a, reading, &divisor, operator)
            }
            _ => None,
        }
    }

    fn least_or_greatest(
        &mut self,
        side: Side,
        values: [Value; 2],
        reading: Reading,
    ) -> Option<Form> {
        let forms = values.map(|value| self.read(value, reading));
        if forms.iter().all(Form::is_fixed) {
            return self.extreme(side, forms);
        }
        let ends = forms.each_ref().map(|form| self.ends(form));
        let mut bounds = self.hull(&ends).map(Vec::from_iter);
        bounds[side.opposite() as usize] = forms.to_vec();
        Some(self.variable(bounds))
    }

    /// A number from 0 to both `a` and `b - gap`, read unsigned.
    fn no_greater(&mut self, a: Value, b: Value, gap: i128) -> Form {
        let [a, b] = [a, b].map(|value| self.read(value, Reading::Unsigned));
        let mut ceilings = vec![a, b.offset(-gap)];
        // A mask or a modulus is there because the other operand may be anything, and may wrap.
        let is_modest = |form: &Form| {
            form.is_fixed() && form.base.as_number().is_none_or(|number| number < 1 << 31)
        };
        if ceilings.iter().any(is_modest) {
            ceilings.retain(|form| is_modest(form) || form.needs.is_empty());
        }
        ceilings.retain(|form| form.as_number().is_none_or(|number| number < u32::MAX.into()));
        // A word with no ceiling may wrap an address round.
        let is_capped = ceilings.iter().any(|form| self.bound(form.clone(), Side::Upper).is_some());
        self.variable([Vec::from_iter(is_capped.then(Form::default)), ceilings])
    }

    fn remainder(&mut self, a: Value, b: Value, reading: Reading) -> Option<Form> {
        let [dividend, divisor] = [a, b].map(|value| self.read(value, reading));
        if dividend.is_fixed() && divisor.is_fixed() {
            let quotient = self.quotient(a, reading, &divisor, Operator::TruncatedQuotient)?;
            return Some(dividend.plus(&self.product(&quotient, &divisor), -1));
        } else if reading == Reading::Unsigned {
            return Some(self.no_greater(a, b, 1));
        }
        let [least, most] = self.ends(&divisor);
        let most = self.provided(most?.offset(-1), &Form::number(1), &least?)?;
        let floor = self.bound(dividend, Side::Lower).filter(|floor| floor.needs.is_empty());
        let floor = floor.and_then(|floor| self.extreme(Side::Lower, [floor, Form::default()]));
        Some(
            self.variable([Vec::from_iter(floor.into_iter().chain([most.scaled(-1)])), vec![most]]),
        )
    }

    fn quotient(
        &mut self,
        a: Value,
        reading: Reading,
        divisor: &Form,
        operator: Operator,
    ) -> Option<Form> {
        let divisor = Some(divisor).filter(|divisor| divisor.is_fixed())?;
        let (dividend, width) = (self.read(a, reading), self.width(a));
        let by = divisor.as_number().filter(|&by| by > 0);
        if let Some(exact) = by.and_then(|by| dividend.divided(by)) {
            return Some(exact);
        }
        let mut ends = self.ends(&dividend);
        // The top bits of a hash are a small number, however its making wraps.
        if let Some(by) = by.filter(|by| (1 << width) / by <= 1 << NARROW)
            && ends.iter().any(|end| end.as_ref().is_none_or(|end| !end.needs.is_empty()))
        {
            let whole = if reading == Reading::Signed {
                reading.range(width)
            } else {
                [0, (1 << width) - 1]
            };
            return Some(self.variable([
                [Form::number(whole[0].div_euclid(by))],
                [Form::number(whole[1] / by)],
            ]));
        }
        for end in ends.iter_mut().flatten() {
            let base = self.atoms.quotient(operator, &end.base, &divisor.base);
            *end = self.provided(Form::from(base).needing(end), &Form::number(1), divisor)?;
        }
        Some(self.between(ends))
    }
}

fn is_lost(form: &Form) -> bool {
    form.factors.values().chain([&form.base]).any(|term| term.is_lost)
}
