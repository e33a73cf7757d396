//! What an op's declaration says of the op alone.

use smallvec::SmallVec;

use crate::{
    Attr, Ir, Op, OpDef, Result, Traits, Type, TypeKind,
    declare::{Arity, OPERAND_SEGMENTS, ValueGroup, constraints::I32_ARRAY_ATTR},
    expect_types, fail,
};

type Types = SmallVec<[Type; 4]>;

/// Once this passes, the op's accessors are safe.
pub(super) fn verify(op: Op, def: &OpDef, ir: &Ir) -> Result<()> {
    let checks = || {
        position(op, def, ir)?;
        if def.has(Traits::UNREGISTERED) {
            return Ok(());
        }
        let (mut operands, mut results) = (Types::new(), Types::new());
        (0..op.operand_count(ir)).for_each(|index| operands.push(op.operand(ir, index).ty(ir)));
        (0..op.result_count(ir)).for_each(|index| results.push(op.result_type(ir, index)));
        let segments = def
            .has_operand_segments()
            .then(|| segments(op, def, operands.len(), ir))
            .transpose()?;
        groups("operand", def.operands, &operands, segments)?;
        groups("result", def.results, &results, None)?;
        attrs(op, def, ir)?;
        regions_and_successors(op, def, ir)?;
        type_traits(def, &operands, &results)?;
        type_rules(op, def, ir)?;
        if def.has(Traits::SYMBOL) { symbol(op, ir) } else { Ok(()) }
    };
    if let Err(problem) = checks() {
        fail!(op.loc(ir), "`{}` {problem}", def.name);
    }
    if def.has(Traits::CALLABLE) { function(op, ir) } else { Ok(()) }
}

/// An error completes a sentence that starts with the op's name.
type Check<T = ()> = Result<T, String>;

fn position(op: Op, def: &OpDef, ir: &Ir) -> Check {
    let ends_block =
        def.has(Traits::TERMINATOR) || def.has(Traits::UNREGISTERED) && op.successor_count(ir) > 0;
    if ends_block && op.next(ir).is_some() {
        return Err("must be the last op in its block".into());
    }
    if !def.parents.is_empty()
        && !op.parent_op(ir).is_some_and(|parent| def.parents.contains(&parent.def(ir).name))
    {
        return Err(format!("must be directly inside `{}`", def.parents.join("` or `")));
    }
    Ok(())
}

fn segments(op: Op, def: &OpDef, count: usize, ir: &Ir) -> Check<&'static [i64]> {
    let sizes = op
        .attr(ir, OPERAND_SEGMENTS)
        .filter(|&sizes| (I32_ARRAY_ATTR.accepts)(sizes))
        .and_then(Attr::as_int_array);
    let fits = |sizes: &&[i64]| {
        sizes.len() == def.operands.len()
            && sizes.iter().all(|&size| size >= 0)
            && sizes.iter().sum::<i64>() == count as i64
    };
    sizes.filter(fits).ok_or_else(|| {
        format!(
            "needs `{OPERAND_SEGMENTS}`, an `array<i32>` of {} sizes that add up to {count}",
            def.operands.len()
        )
    })
}

fn groups(
    what: &str,
    groups: &[ValueGroup],
    mut types: &[Type],
    segments: Option<&[i64]>,
) -> Check {
    let fixed = groups.iter().filter(|group| group.arity == Arity::One).count();
    let is_open = fixed < groups.len();
    let Some(mut spare) = types.len().checked_sub(fixed).filter(|&spare| is_open || spare == 0)
    else {
        let bound = if is_open { "at least " } else { "" };
        return Err(format!("needs {bound}{}, but has {}", counted(fixed, what), types.len()));
    };
    for (index, group) in groups.iter().enumerate() {
        let size = match (segments, group.arity) {
            (Some(sizes), _) => sizes[index] as usize,
            (None, Arity::One) => 1,
            (None, _) => std::mem::take(&mut spare),
        };
        match group.arity {
            Arity::One if size != 1 => {
                return Err(format!("needs one {what} `{}`, but has {size}", group.name));
            }
            Arity::Optional if size > 1 => {
                return Err(format!("takes at most one {what} `{}`, but has {size}", group.name));
            }
            _ => {}
        }
        let own;
        (own, types) = types.split_at(size);
        if let Some(ty) = own.iter().find(|&&ty| !(group.constraint.accepts)(ty)) {
            return Err(format!(
                "needs its {what} `{}` to be {}, but it is {ty}",
                group.name, group.constraint.summary
            ));
        }
    }
    Ok(())
}

fn attrs(op: Op, def: &OpDef, ir: &Ir) -> Check {
    let own = op.borrow_attrs(ir);
    let mut required = def.attrs.iter().filter(|slot| slot.arity == Arity::One);
    if let Some(slot) = required.find(|slot| own.iter().all(|(key, _)| &**key != slot.name)) {
        return Err(format!("needs the attribute `{}`, {}", slot.name, slot.constraint.summary));
    }
    for &(key, value) in own.iter() {
        if let Some(slot) = def.attr_slot(&key).filter(|slot| !(slot.constraint.accepts)(value)) {
            return Err(format!(
                "needs its attribute `{key}` to be {}, but it is {:.200}",
                slot.constraint.summary,
                value.to_string()
            ));
        }
    }
    Ok(())
}

fn regions_and_successors(op: Op, def: &OpDef, ir: &Ir) -> Check {
    let regions = op.region_count(ir);
    for (what, declared, actual, more) in [
        ("region", def.regions.len(), regions, Traits::MORE_REGIONS),
        ("successor", def.successors.len(), op.successor_count(ir), Traits::MORE_SUCCESSORS),
    ] {
        if actual < declared || actual > declared && !def.has(more) {
            let bound = if def.has(more) { "at least " } else { "" };
            return Err(format!("needs {bound}{}, but has {actual}", counted(declared, what)));
        }
    }
    let blocks = |index| op.region(ir, index).blocks(ir).take(2).count();
    match (0..regions).find(|&index| def.has(Traits::SINGLE_BLOCK) && blocks(index) != 1) {
        Some(index) => Err(format!("needs exactly one block in region #{index}")),
        None => Ok(()),
    }
}

fn type_traits(def: &OpDef, operands: &[Type], results: &[Type]) -> Check {
    let differing = |results: &[Type], agree: fn(Type, Type) -> bool| {
        let mut types = operands.iter().chain(results).copied();
        let first = types.next()?;
        Some((first, types.find(|&ty| !agree(first, ty))?))
    };
    let (what, pair) = if def.has(Traits::SAME_TYPE) {
        ("one type for all operands and results", differing(results, |a, b| a == b))
    } else if def.has(Traits::SAME_OPERAND_TYPES) {
        ("one type for all operands", differing(&[], |a, b| a == b))
    } else if def.has(Traits::SAME_SHAPE) {
        ("one shape for all operands and results", differing(results, have_same_shape))
    } else {
        return Ok(());
    };
    pair.map_or(Ok(()), |(a, b)| Err(format!("needs {what}, but has {a} and {b}")))
}

fn have_same_shape(a: Type, b: Type) -> bool {
    match (a.kind(), b.kind()) {
        (TypeKind::Tensor { shape: a, .. }, TypeKind::Tensor { shape: b, .. }) => a == b,
        _ if a.is_memref() || b.is_memref() => {
            a.is_memref() == b.is_memref() && a.memref_shape() == b.memref_shape()
        }
        _ => a.with_element(b.element_or_self()) == b,
    }
}

fn type_rules(op: Op, def: &OpDef, ir: &Ir) -> Check {
    for rule in def.type_rules {
        let source = match def.group(rule.source) {
            Some(group) => group.types(op, def, ir).next(),
            None => op.attr(ir, rule.source).and_then(Attr::value_type),
        };
        let (Some(expected), Some(target)) = (source.map(rule.derive), def.group(rule.target))
        else {
            continue;
        };
        if let Some(ty) = target.types(op, def, ir).find(|&ty| ty != expected) {
            return Err(format!(
                "needs `{}` to be {expected} to match `{}`, but it is {ty}",
                rule.target, rule.source
            ));
        }
    }
    Ok(())
}

fn symbol(op: Op, ir: &Ir) -> Check {
    if let Some(visibility) = op.attr(ir, "sym_visibility")
        && !matches!(visibility.as_str(), Some("public" | "private" | "nested"))
    {
        return Err(format!("must be \"public\", \"private\" or \"nested\", not {visibility}"));
    }
    match op.parent_op(ir).map(|parent| parent.def(ir)) {
        Some(parent) if !parent.traits.intersects(Traits::SYMBOL_TABLE | Traits::UNREGISTERED) => {
            Err(format!(
                "defines a symbol, so it must be inside a symbol table, which `{}` is not",
                parent.name
            ))
        }
        _ => Ok(()),
    }
}

/// Checks a function against its `function_type`, where that is a builtin one.
fn function(op: Op, ir: &Ir) -> Result<()> {
    let signature = op.attr(ir, "function_type").and_then(Attr::as_type).and_then(Type::signature);
    let Some((inputs, results)) = signature else { return Ok(()) };
    for (key, count) in [("arg_attrs", inputs.len()), ("res_attrs", results.len())] {
        if op.attr(ir, key).and_then(Attr::as_array).is_some_and(|lists| lists.len() != count) {
            fail!(
                op.loc(ir),
                "`{key}` of `{}` must have {}",
                op.def(ir).name,
                counted(count, "item")
            );
        }
    }
    match op.regions(ir).first().and_then(|body| body.entry(ir)) {
        Some(entry) => {
            expect_types(ir, op, "entry arguments", &entry.arguments(ir), inputs, "its type")
        }
        None => Ok(()),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
