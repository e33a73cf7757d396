//! Writes a plan's loads, stores and copies, on SSA values or on memrefs.

use weftc_arith as arith;
use weftc_core::{Attr, Builder, Name, NewOp, OpView, Position, Type, TypeKind, Value};
use weftc_structured::{memref, scf};

use super::{
    Address, BufferId, Offset, Storage, Word,
    emit::{Cell, Emitter, memref_type},
    word::scalar,
};

/// How far an element lies beyond an address.
#[derive(Clone, Copy)]
pub(super) enum Element {
    At(u64),
    Counted(Value),
}

impl Emitter<'_> {
    pub(super) fn cell(&self, address: &Address, element: Element) -> Option<Cell> {
        let Element::At(at) = element else { return None };
        let Address { buffer, offset } = address;
        self.promoted[buffer.0].then_some((*buffer, offset.constant + at))
    }

    pub(super) fn load(&mut self, from: &Address, element: Element) -> Value {
        if let Some(cell) = self.cell(from, element) {
            return self.value(cell);
        }
        let buffer = &self.plan.buffers[from.buffer.0];
        if let (Storage::Table(table), Element::At(at), []) =
            (&buffer.storage, element, &from.offset.terms[..])
            && let Some(&bits) = table.get((from.offset.constant + at) as usize)
        {
            return self.word(Word::constant(bits, buffer.element));
        }
        let operands = [self.memref(from.buffer), self.index(&from.offset, element)];
        self.b.value(memref::Load::build().operands(operands).result(buffer.element))
    }

    pub(super) fn store(&mut self, to: &Address, element: Element, value: Value) {
        if let Some(cell) = self.cell(to, element) {
            return self.assign(&[cell], &[value]);
        }
        let operands = [value, self.memref(to.buffer), self.index(&to.offset, element)];
        self.b.insert(memref::Store::build().operands(operands));
    }

    /// Copies elements, or with no source clears them.
    pub(super) fn fill(&mut self, to: &Address, count: u64, from: Option<&Address>) {
        let zero = Word::constant(0, self.plan.buffers[to.buffer.0].element);
        let set = |this: &mut Self, element| {
            let value = match from {
                Some(from) => this.load(from, element),
                None => this.word(zero),
            };
            this.store(to, element, value);
        };
        if count == 1 || from.into_iter().chain([to]).any(|it| self.promoted[it.buffer.0]) {
            return (0..count).for_each(|at| set(self, Element::At(at)));
        }
        let bounds = self.words(&[0, count, 1].map(Word::index));
        let op = self.b.insert(scf::For::build().operands(bounds));
        self.region(op, 0, &[Type::index()], |this, counter| {
            set(this, Element::Counted(counter[0]));
            scf::Yield::build()
        });
    }

    fn index(&mut self, offset: &Offset, element: Element) -> Value {
        let (mut terms, mut constant) = (Vec::new(), offset.constant);
        for &(word, scale) in &offset.terms {
            let operands = [self.word(word), self.word(Word::index(scale))];
            terms.push(self.on_indices::<arith::MulI>(operands));
        }
        match element {
            Element::At(at) => constant += at,
            Element::Counted(counter) => terms.push(counter),
        }
        terms.push(self.word(Word::index(constant)));
        let sum = terms.into_iter().reduce(|a, b| self.on_indices::<arith::AddI>([a, b]));
        sum.expect("the constant is a term")
    }

    fn on_indices<V: OpView>(&mut self, operands: [Value; 2]) -> Value {
        self.b.value(NewOp::new(V::DEF).operands(operands).result(Type::index()))
    }

    /// The memref of a buffer, which its first use declares.
    fn memref(&mut self, id: BufferId) -> Value {
        if let Some(&memref) = self.memrefs.get(&id) {
            return memref;
        }
        let (buffer, loc) = (&self.plan.buffers[id.0], self.b.loc);
        let ty = memref_type(buffer);
        let op = if let Storage::Table(table) = &buffer.storage {
            let name = Name::new(&format!("table_{}", self.memrefs.len()));
            let global = memref::Global::build()
                .attr("sym_name", Attr::string(&*name))
                .attr("sym_visibility", Attr::string("private"))
                .attr("type", Attr::ty(ty))
                .attr("initial_value", dense(buffer.element, table))
                .attr("constant", Attr::unit());
            Builder::new(self.b.ir, Position::Before(self.function), loc).insert(global);
            memref::GetGlobal::build().attr("name", Attr::symbol(name))
        } else {
            memref::Alloca::build().operand_groups(&[&[], &[]])
        };
        let memref = Builder::new(self.b.ir, Position::Start(self.entry), loc).value(op.result(ty));
        self.memrefs.insert(id, memref);
        memref
    }
}

fn dense(element: Type, table: &[u64]) -> Attr {
    let width = scalar(element).bytes().into();
    let data = table.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(width));
    let shape = vec![Some(table.len() as u64)];
    Attr::dense(Type::new(TypeKind::Tensor { shape, element, encoding: None }), data.collect())
}
