//! Swaps two adjacent dimensions in the storage order of a local buffer.

use weftc_analysis::{Access, Sweeps};
use weftc_arith as arith;
use weftc_core::{Builder, Ir, Result, Type, Value, fail};
use weftc_llvm::{self as llvm, ArrayType, DataLayout};
use weftc_passes::Offspring;
use weftc_raise::emit::{Emit, trailing_zeros};
use weftc_structured::scf;

use crate::{
    buffer::{Buffer, displace, exact, resubscript},
    survey::Survey,
};

/// Offsets that need a division are divided in 32 bits.
const MAX_BYTES: u64 = i32::MAX as u64;

pub(crate) fn decide(survey: &Survey, out: &mut Offspring) -> Result<()> {
    let (ir, layout) = (survey.ir(), &survey.layout);
    for (buffer, number) in Buffer::locals(ir, survey.site.region()) {
        let Some(first) = buffer.uses(ir, layout).0.first().map(|it| it.op) else { continue };
        let rank = buffer.base(ir).ty(ir).memref_shape().map(<[_]>::len);
        for outer in 0..rank.unwrap_or_else(|| arrays(ir, buffer).len()).saturating_sub(1) {
            let choice = survey.choice("layout", first.loc(ir)).with("buffer", number);
            let choice = choice.with("swap", outer + 1);
            if let Err(why) = check(ir, layout, buffer) {
                survey.refuse(out, choice, why.or_at(first.loc(ir)))?;
                break;
            }
            survey.site.child(out, choice, |edit| {
                let buffer = buffer.in_copy(edit);
                swap(edit.ir(), layout, buffer, outer)
            })?;
        }
    }
    Ok(())
}

/// The array types that an `llvm.alloca` nests, outermost first.
fn arrays(ir: &Ir, buffer: Buffer) -> Vec<ArrayType> {
    let whole = buffer.source.cast::<llvm::Alloca>(ir).map(|alloca| alloca.element_type(ir));
    std::iter::successors(whole.and_then(ArrayType::of), |it| ArrayType::of(it.element)).collect()
}

fn check(ir: &Ir, layout: &DataLayout, buffer: Buffer) -> Result<()> {
    buffer.require_private(ir, layout)?;
    if buffer.has_fallback(ir) && !buffer.is_fresh(ir) {
        fail!(buffer.source.loc(ir), "the fallback may read what an earlier launch left here");
    }
    Ok(())
}

fn swap(ir: &mut Ir, layout: &DataLayout, buffer: Buffer, outer: usize) -> Result<()> {
    let (accesses, _) = buffer.uses(ir, layout);
    if buffer.base(ir).ty(ir).is_memref() {
        accesses.iter().for_each(|it| resubscript(ir, it, |all| all.swap(outer, outer + 1)));
        buffer.reshape(ir, |extents| extents.swap(outer, outer + 1));
        return Ok(());
    }
    let arrays = arrays(ir, buffer);
    let (rows, columns) = (arrays[outer].length, arrays[outer + 1].length);
    let size = buffer.size(ir, layout).filter(|size| (1..=MAX_BYTES).contains(size));
    let Some(cell) = size.and_then(|_| layout.size(arrays[outer + 1].element)) else {
        fail!(buffer.source.loc(ir), "the buffer has no constant size below 2 GiB");
    };
    let is_whole = size == Some(rows * columns * cell);
    let grid = Grid { rows, columns, cell, is_whole };
    let mut sweeps = Sweeps::new(ir, *buffer.region, layout);
    let place = |access| grid.place(ir, layout, &mut sweeps, access, buffer.base(ir));
    let places: Vec<_> = accesses.iter().map(place).collect::<Result<_>>()?;
    for (access, place) in accesses.iter().zip(places) {
        let bytes = grid.distance(&mut Builder::before(ir, access.op), place);
        displace(ir, access, bytes, cell);
    }
    Ok(())
}

/// How many low bits of `value`, which may be a loop's counter, are zero.
fn known_zeros(ir: &Ir, value: Value) -> u32 {
    let owner = value.block(ir).and_then(|block| block.parent_op(ir)?.cast::<scf::For>(ir));
    match owner.filter(|owner| owner.induction_variable(ir) == value) {
        Some(op) => trailing_zeros(ir, op.lower_bound(ir)).min(trailing_zeros(ir, op.step(ir))),
        None => trailing_zeros(ir, value),
    }
}

/// The two dimensions. A cell is all that lies inside them, in bytes.
#[derive(Clone, Copy)]
struct Grid {
    rows: u64,
    columns: u64,
    cell: u64,
    /// No dimension lies outside them.
    is_whole: bool,
}

/// A constant, plus values times factors.
#[derive(Clone, Default)]
struct Sum {
    constant: i64,
    terms: Vec<(Value, i64)>,
}

enum Place {
    /// The row and the column, proved to be in range.
    Subscripts([Sum; 2]),
    /// The offset in bytes, to be divided at run time.
    Offset(Sum),
}

impl Grid {
    fn place(
        self,
        ir: &Ir,
        layout: &DataLayout,
        sweeps: &mut Sweeps,
        access: &Access,
        base: Value,
    ) -> Result<Place> {
        let (mut pointer, mut offset) = (access.pointer, Sum::default());
        while pointer != base {
            let Some(gep) = pointer.defined_by::<llvm::Gep>(ir) else {
                fail!(access.op.loc(ir), "this access walks the buffer with a pointer");
            };
            let (constant, terms) = gep.offsets(ir, layout)?;
            offset.constant = offset.constant.wrapping_add(constant);
            offset.terms.extend(terms);
            pointer = gep.operand(ir, 0);
        }
        let mut rest = offset.clone();
        if !self.is_whole {
            rest.take(self.rows * self.columns * self.cell);
        }
        let (row, column) = (rest.take(self.columns * self.cell), rest.take(self.cell));
        let mut is_within =
            |sum: &Sum, most| sweeps.is_within(access.op, sum.constant, &sum.terms, most);
        let is_apart = self.cell.checked_sub(access.bytes).is_some_and(|it| is_within(&rest, it));
        // The access is inside the buffer, which bounds the outermost subscript.
        if is_apart
            && is_within(&column, self.columns - 1)
            && (self.is_whole || is_within(&row, self.rows - 1))
        {
            return Ok(Place::Subscripts([row, column]));
        }
        let zeros = |&(value, by): &(Value, i64)| known_zeros(ir, value) + by.trailing_zeros();
        let zeros = offset.terms.iter().map(zeros).fold(offset.constant.trailing_zeros(), u32::min);
        if !is_apart && access.bytes > 1 << zeros.min(self.cell.trailing_zeros()) {
            fail!(access.op.loc(ir), "this access may span elements that the swap would part");
        }
        Ok(Place::Offset(offset))
    }

    /// The bytes from the old address to the new one.
    fn distance(self, b: &mut Builder, place: Place) -> Value {
        let [row, column] = match place {
            Place::Subscripts(sums) => sums.map(|sum| sum.build(b)),
            Place::Offset(offset) => {
                let offset = offset.build(b);
                let offset = b.resize(offset, Type::int(32), false);
                let cells = b.with_constant::<arith::DivUI>(offset, self.cell);
                let mut row = b.with_constant::<arith::DivUI>(cells, self.columns);
                if !self.is_whole {
                    row = b.with_constant::<arith::RemUI>(row, self.rows);
                }
                let column = b.with_constant::<arith::RemUI>(cells, self.columns);
                [row, column].map(|subscript| b.resize(subscript, Type::int(64), false))
            }
        };
        let [rows, columns, cell] = [self.rows, self.columns, self.cell].map(|it| it as i64);
        let terms = vec![(row, (1 - columns) * cell), (column, (rows - 1) * cell)];
        Sum { constant: 0, terms }.build(b)
    }
}

impl Sum {
    /// Takes out the multiples of `stride`, and gives how many they are.
    fn take(&mut self, stride: u64) -> Self {
        let stride = stride as i64;
        let taken = self.terms.extract_if(.., |(_, by)| *by % stride == 0);
        let terms = taken.map(|(value, by)| (value, by / stride)).collect();
        let constant = self.constant / stride;
        self.constant %= stride;
        Self { constant, terms }
    }

    fn build(self, b: &mut Builder) -> Value {
        let word = Type::int(64);
        let constant = b.int(self.constant, word);
        self.terms.into_iter().fold(constant, |sum, (value, by)| {
            let (value, by) = (b.resize(value, word, true), b.int(by, word));
            let term = exact::<arith::MulI>(b, value, by);
            exact::<arith::AddI>(b, sum, term)
        })
    }
}
