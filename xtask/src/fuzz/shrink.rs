//! Makes a failing program smaller, one edit at a time, for as long as it still fails.

use anyhow::Result;

use super::{
    ast::{Block, Expr, Form, INT, Loop, Program, Stmt, Storage},
    print::Source,
    trial::Batch,
};

/// Gives a batch that `fails`, and that no single edit can make simpler.
pub(super) fn shrink(
    mut batch: Batch,
    mut fails: impl FnMut(&Batch) -> Result<bool>,
) -> Result<Batch> {
    loop {
        let (mut has_shrunk, mut next) = (false, 0);
        let mut edits = simpler(&batch);
        while next < edits.len() {
            let edited = &edits[next];
            // An edit of what is not printed needs no trial.
            let [old, new] = [&batch, edited].map(|it| Source::of(&it.programs).text);
            let is_same = old == new && batch.setup == edited.setup;
            if is_same || fails(edited)? {
                // The edit that takes this one's place in the list is a new one.
                (batch, has_shrunk) = (edits.swap_remove(next), has_shrunk || !is_same);
                edits = simpler(&batch);
            } else {
                next += 1;
            }
        }
        if !has_shrunk {
            return Ok(batch);
        }
    }
}

/// All that one edit makes of a batch, the boldest first.
fn simpler(batch: &Batch) -> Vec<Batch> {
    let Batch { programs, setup } = batch;
    let setups =
        setup.simpler().into_iter().map(|setup| Batch { programs: programs.clone(), setup });
    let lists = fewer(programs, 1).chain(each_replaced(programs, simpler_programs));
    setups.chain(lists.map(|programs| Batch { programs, setup: setup.clone() })).collect()
}

/// The list without one of its items, if that leaves at least `least`.
fn fewer<T: Clone>(items: &[T], least: usize) -> impl Iterator<Item = Vec<T>> {
    let places = if items.len() > least { 0..items.len() } else { 0..0 };
    places.map(|at| [&items[..at], &items[at + 1..]].concat())
}

fn each_replaced<T: Clone>(items: &[T], edits: fn(&T) -> Vec<T>) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).flat_map(move |at| {
        edits(&items[at])
            .into_iter()
            .map(move |item| [&items[..at], &[item], &items[at + 1..]].concat())
    })
}

fn simpler_programs(program: &Program) -> Vec<Program> {
    let mut all = Vec::new();
    let mut edit = |change: &mut dyn FnMut(&mut Program)| {
        let mut copy = program.clone();
        change(&mut copy);
        all.extend((copy != *program).then_some(copy));
    };
    for launches in fewer(&program.launches, 1) {
        edit(&mut |it| it.launches.clone_from(&launches));
    }
    for (is_kernel, function) in [(true, &program.kernel), (false, &program.helper)] {
        let mut replace = |body: &Block, result: &Expr| {
            edit(&mut |it| {
                let function = if is_kernel { &mut it.kernel } else { &mut it.helper };
                (function.body, function.result) = (body.clone(), result.clone());
            });
        };
        simpler_exprs(&function.result).iter().for_each(|it| replace(&function.body, it));
        simpler_blocks(&function.body).iter().for_each(|it| replace(it, &function.result));
    }
    edit(&mut |it| it.size_type = INT);
    for array in 0..program.arrays.len() {
        edit(&mut |it| it.arrays[array].rows = None);
        edit(&mut |it| it.arrays[array].storage = Storage::Restrict);
        edit(&mut |it| it.arrays[array].element = Some(INT.into()));
    }
    all
}

fn simpler_blocks(block: &Block) -> Vec<Block> {
    let unwrapped = (0..block.len()).flat_map(|at| {
        let mut stmt = block[at].clone();
        let inner = stmt.parts().1.into_iter();
        inner.map(|inner| [&block[..at], inner, &block[at + 1..]].concat()).collect::<Vec<_>>()
    });
    fewer(block, 0).chain(unwrapped).chain(each_replaced(block, simpler_stmts)).collect()
}

fn simpler_stmts(stmt: &Stmt) -> Vec<Stmt> {
    let (mut all, mut original) = (Vec::new(), stmt.clone());
    let (exprs, blocks) = original.parts();
    for (at, block) in blocks.into_iter().enumerate() {
        all.extend(
            simpler_blocks(block).into_iter().map(|it| with(stmt, |own| *own.parts().1[at] = it)),
        );
    }
    if let Stmt::Loop(own) = stmt {
        let plainer = [
            Loop { condition: None, ..*own.clone() },
            Loop { staged: None, ..*own.clone() },
            Loop { form: Form::PLAIN, ..*own.clone() },
        ];
        all.extend(plainer.into_iter().filter(|it| *it != **own).map(|it| Stmt::Loop(it.into())));
    }
    for (at, expr) in exprs.into_iter().enumerate() {
        all.extend(
            simpler_exprs(expr).into_iter().map(|it| with(stmt, |own| *own.parts().0[at] = it)),
        );
    }
    all
}

fn simpler_exprs(expr: &Expr) -> Vec<Expr> {
    let mut original = expr.clone();
    let operands = original.operands();
    let mut all = match expr {
        Expr::Integer(0 | 1) => Vec::new(),
        _ => vec![Expr::Integer(0), Expr::Integer(1)],
    };
    all.extend(
        operands.iter().map(|it| Expr::clone(it)).filter(|it| !matches!(it, Expr::Integer(0 | 1))),
    );
    for (at, operand) in operands.into_iter().enumerate() {
        all.extend(
            simpler_exprs(operand).into_iter().map(|it| with(expr, |own| *own.operands()[at] = it)),
        );
    }
    all
}

fn with<T: Clone>(original: &T, change: impl FnOnce(&mut T)) -> T {
    let mut copy = original.clone();
    change(&mut copy);
    copy
}
