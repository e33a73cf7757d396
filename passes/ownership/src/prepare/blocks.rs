//! Expands `memset`, `memcpy` and `memmove` into a loop, or into a few accesses.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Attr, Builder, Ir, Op, Position, Type, Value};
use weftc_llvm as llvm;
use weftc_raise::emit::{Emit, trailing_zeros};

/// Each access needs a memory port of its own, so longer transfers loop.
const MAX_PIECES: u64 = 4;
const WORD_BYTES: u64 = 8;

#[derive(Clone, Copy)]
pub(super) enum Source {
    Byte(Value),
    /// An address whose range is the destination's, or disjoint from it.
    Apart(Value),
    Overlapping(Value),
}

pub(super) struct Transfer {
    pub(super) destination: Value,
    pub(super) source: Source,
    pub(super) length: Value,
    pub(super) alignment: u64,
}

pub(super) fn expand(ir: &mut Ir, op: Op) {
    let (source, pointers): (fn(Value) -> Source, _) =
        if op.is::<llvm::Memset>(ir) || op.is::<llvm::MemsetInline>(ir) {
            (Source::Byte, 1)
        } else if op.is::<llvm::Memcpy>(ir) || op.is::<llvm::MemcpyInline>(ir) {
            (Source::Apart, 2)
        } else if op.is::<llvm::Memmove>(ir) {
            (Source::Overlapping, 2)
        } else {
            return;
        };
    if llvm::is_volatile_or_atomic(ir, op) {
        return;
    }
    let stated = |index: usize| {
        op.attr(ir, "arg_attrs")?.as_array()?.get(index)?.get("llvm.align")?.as_u64()
    };
    let alignment = (0..pointers).map(|index| stated(index).unwrap_or(1)).min().unwrap_or(1);
    let operands = op.operands(ir);
    let b = &mut Builder::before(ir, op);
    let length = match op.attr(b.ir, "len") {
        Some(length) => arith::constant(b, length),
        None => operands[2],
    };
    Transfer { destination: operands[0], source: source(operands[1]), length, alignment }.emit(b);
    op.erase(ir);
}

impl Transfer {
    pub(super) fn emit(&self, b: &mut Builder) {
        let widest = 1 << self.alignment.trailing_zeros().min(WORD_BYTES.ilog2());
        match self.length.constant(b.ir).and_then(Attr::as_bits) {
            Some(length)
                if length / widest + u64::from((length % widest).count_ones()) <= MAX_PIECES =>
            {
                self.in_pieces(b, length, widest);
            }
            _ => self.in_a_loop(b, 1 << trailing_zeros(b.ir, self.length).min(widest.ilog2())),
        }
    }

    /// Reads everything before it writes, so the ranges may overlap.
    fn in_pieces(&self, b: &mut Builder, length: u64, widest: u64) {
        let (mut done, mut pieces) = (0, Vec::new());
        while done < length {
            let bytes = 1 << widest.min(length - done).ilog2();
            let offset = b.int(done, Type::int(64));
            pieces.push((self.read(b, offset, bytes), offset, bytes));
            done += bytes;
        }
        for (value, offset, bytes) in pieces {
            store(b, value, self.destination, offset, bytes);
        }
    }

    fn in_a_loop(&self, b: &mut Builder, bytes: u64) {
        let word = Type::int(64);
        let length = b.resize(self.length, word, false);
        let bounds = [b.int(0, word), length, b.int(bytes, word)];
        let pattern =
            matches!(self.source, Source::Byte(_)).then(|| self.read(b, bounds[0], bytes));
        // A move to a higher address starts at the end, so that it reads each byte before writing it.
        let reversal = match self.source {
            Source::Overlapping(source) => {
                let mut ends = [self.destination, source];
                if ends[0].ty(b.ir) != ends[1].ty(b.ir) {
                    ends = ends.map(|pointer| b.resize(pointer, word, false));
                }
                let is_backward = b.compare(IntPredicate::Ugt, ends[0], ends[1]);
                Some((is_backward, b.binary::<arith::SubI>(length, bounds[2])))
            }
            _ => None,
        };
        let (_, body) = b.empty_for(bounds, &[]);
        let b = &mut Builder::new(b.ir, Position::End(body), b.loc);
        let mut offset = body.argument(b.ir, 0);
        if let Some((is_backward, last)) = reversal {
            let backward = b.binary::<arith::SubI>(last, offset);
            offset = b.select(is_backward, backward, offset);
        }
        let value = pattern.unwrap_or_else(|| self.read(b, offset, bytes));
        store(b, value, self.destination, offset, bytes);
        b.yields([]);
    }

    fn read(&self, b: &mut Builder, offset: Value, bytes: u64) -> Value {
        let ty = Type::int(8 * bytes as u32);
        match self.source {
            Source::Byte(byte) if bytes == 1 => byte,
            Source::Byte(byte) => {
                let byte = b.resize(byte, ty, false);
                b.with_constant::<arith::MulI>(byte, u64::MAX / 0xff)
            }
            Source::Apart(base) | Source::Overlapping(base) => load(b, ty, base, offset, bytes),
        }
    }
}

pub(super) fn load(b: &mut Builder, ty: Type, base: Value, offset: Value, alignment: u64) -> Value {
    let load = llvm::Load::build().operands([advance(b, base, offset)]).result(ty);
    b.value(load.attr("alignment", Attr::i64(alignment as i64)))
}

pub(super) fn store(b: &mut Builder, value: Value, base: Value, offset: Value, alignment: u64) {
    let store = llvm::Store::build().operands([value, advance(b, base, offset)]);
    b.insert(store.attr("alignment", Attr::i64(alignment as i64)));
}

/// The address `offset` bytes into the object at `base`.
fn advance(b: &mut Builder, base: Value, offset: Value) -> Value {
    if offset.constant_int(b.ir) == Some(0) {
        return base;
    }
    let gep = llvm::Gep::build()
        .operands([base, offset])
        .attr("rawConstantIndices", Attr::int_array(32, [llvm::Gep::DYNAMIC]))
        .attr("elem_type", Attr::ty(Type::int(8)))
        .attr("noWrapFlags", Attr::int(llvm::Gep::INBOUNDS, Type::int(32)));
    b.value(gep.result(base.ty(b.ir)))
}
