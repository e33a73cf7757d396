//! Function bodies: names, blocks, and block arguments as phis.

use std::{fmt::Write, rc::Rc};

use weftc_core::{Block, Map, Op, Region, Value, Values};
use weftc_llvm as llvm;

use super::{Writer, constant::tagged_label, join};

/// The names in one function.
#[derive(Default)]
pub(super) struct Names {
    /// The name of each value, or its text if it is a constant.
    values: Map<Value, Rc<str>>,
    labels: Map<Block, Rc<str>>,
    /// The block that an edge goes through, by its branch and the index of its successor.
    detours: Map<(Op, usize), Rc<str>>,
    /// Where each edge into a block comes from, and what it passes.
    incoming: Map<Block, Vec<(Rc<str>, Values)>>,
}

impl Names {
    pub(super) fn value(&self, value: Value) -> Rc<str> {
        self.values.get(&value).cloned().unwrap_or_else(|| "poison".into())
    }
}

impl Writer<'_> {
    pub(super) fn name_body(&self, body: Region) -> Names {
        let (ir, mut names) = (self.ir, Names::default());
        let mut count = 0;
        let mut fresh = || {
            count += 1;
            format!("%v{}", count - 1)
        };
        for (index, block) in body.blocks(ir).enumerate() {
            names
                .values
                .extend(block.arguments(ir).into_iter().map(|argument| (argument, fresh().into())));
            let mut label = None;
            for op in block.ops(ir) {
                self.enter(op);
                label = label.or_else(|| tagged_label(op.cast::<llvm::BlockTag>(ir)?.tag(ir)));
                if let Some(&result) = op.results(ir).first() {
                    names.values.insert(result, self.leaf(op).unwrap_or_else(&mut fresh).into());
                }
            }
            names.labels.insert(block, label.unwrap_or_else(|| format!("b{index}")).into());
        }
        for (block, branch) in body.blocks(ir).filter_map(|block| Some((block, block.last_op(ir)?)))
        {
            let mut first_passed = Map::<Block, Values>::default();
            for (index, target) in branch.successors(ir).into_iter().enumerate() {
                let passed = branch.successor_operands(ir, index);
                let mut source = names.labels[&block].clone();
                // A phi cannot tell two edges from one block apart.
                if *first_passed.entry(target).or_insert_with(|| passed.clone()) != passed {
                    source = format!("{source}.{index}").into();
                    names.detours.insert((branch, index), source.clone());
                }
                names.incoming.entry(target).or_default().push((source, passed));
            }
        }
        names
    }

    /// `label %name` for one successor of a branch.
    pub(super) fn successor(&self, names: &Names, branch: Op, index: usize) -> String {
        let direct = || &names.labels[&branch.successor(self.ir, index)];
        format!("label %{}", names.detours.get(&(branch, index)).unwrap_or_else(direct))
    }

    pub(super) fn typed(&self, names: &Names, value: Value) -> String {
        format!("{} {}", self.ty(value.ty(self.ir)), names.value(value))
    }

    pub(super) fn body(&self, text: &mut String, body: Region, names: &Names) {
        let ir = self.ir;
        for block in body.blocks(ir) {
            _ = writeln!(text, "{}:", names.labels[&block]);
            if body.entry(ir) != Some(block) {
                self.phis(text, block, names);
            }
            for op in block.ops(ir) {
                let result = op.results(ir).first().map(|&result| names.value(result));
                if result.as_ref().is_some_and(|name| !name.starts_with("%v"))
                    || is_silent(op.def(ir).name)
                {
                    continue;
                }
                self.enter(op);
                let assignment = result.map(|name| format!("{name} = ")).unwrap_or_default();
                let instruction = self.instruction(op, names);
                _ = writeln!(
                    text,
                    "  {assignment}{}{}",
                    instruction.trim_end(),
                    self.attachments(op)
                );
            }
        }
        for (&(branch, index), label) in &names.detours {
            _ = writeln!(
                text,
                "{label}:\n  br label %{}",
                names.labels[&branch.successor(ir, index)]
            );
        }
    }

    fn phis(&self, text: &mut String, block: Block, names: &Names) {
        let edges = names.incoming.get(&block).map_or(&[][..], Vec::as_slice);
        for (index, &argument) in block.arguments(self.ir).iter().enumerate() {
            let entry = |(source, passed): &(Rc<str>, Values)| {
                Some(format!("[ {}, %{source} ]", names.value(*passed.get(index)?)))
            };
            let (name, ty) = (names.value(argument), self.ty(argument.ty(self.ir)));
            _ = writeln!(text, "  {name} = phi {ty} {}", join(edges.iter().filter_map(entry)));
        }
    }
}

/// Whether an op has no instruction. The writer emits no debug information.
fn is_silent(name: &str) -> bool {
    name == "llvm.blocktag" || name.starts_with("llvm.intr.dbg.")
}
