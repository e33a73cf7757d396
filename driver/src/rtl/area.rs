//! `weftc fabric show --area` and `weftc fabric measure`.

use anyhow::{Context, Result};
use weftc_fabric_model::{Fabric, KindId};
use weftc_rtl::{Area, AreaModel};

use super::tools::Tool;
use crate::{summary, temporary::Scratch, terminal};

/// Adds the kinds of `fabric` that `model` lacks, by synthesizing them.
pub(crate) fn measure(model: &mut AreaModel, fabric: &Fabric) -> Result<()> {
    if used_kinds(fabric).all(|(id, _)| model.get(fabric.kind(id)).is_some()) {
        return Ok(());
    }
    let yosys = Tool::yosys()?;
    let design = weftc_rtl::emit(fabric)?;
    let scratch = Scratch::new()?;
    design.iter().try_for_each(|(name, text)| scratch.write(name, text).map(drop))?;
    let sources: Vec<_> =
        design.iter().map(|(name, _)| name.as_str()).filter(|name| name.ends_with(".sv")).collect();
    for (id, _) in used_kinds(fabric) {
        let kind = fabric.kind(id);
        if model.get(kind).is_none() {
            summary::say(&format!("synthesizing the unit `{}` with {}", kind.name, yosys.version));
            let report = yosys.run(&scratch, &["-q", "-p", &Area::script(fabric, id, &sources)])?;
            model.insert(
                kind,
                Area::from_report(&report).context("Yosys printed no cell count or path length")?,
            );
        }
    }
    Ok(())
}

/// A table of each kind's area.
pub(crate) fn describe(fabric: &Fabric) -> Result<String> {
    let mut model = AreaModel::built_in();
    measure(&mut model, fabric)?;
    let mut text = format!(
        "\n{:<12} {:>6} {:>10} {:>11} {:>12}\n",
        "kind", "units", "cells", "flip-flops", "logic depth"
    );
    let mut total = 0;
    for (id, units) in used_kinds(fabric) {
        let kind = fabric.kind(id);
        let Area { cells, flip_flops, depth, .. } =
            model.get(kind).context("a kind was not measured")?;
        let name = terminal::one_line(&kind.name);
        text += &format!("{name:<12} {units:>6} {cells:>10} {flip_flops:>11} {depth:>12}\n");
        total += cells * units as u64;
    }
    Ok(text
        + &format!("all units: {total} cells, without switches, tracks and the bank crossbar\n"))
}

/// Each kind that has units, with their number.
fn used_kinds(fabric: &Fabric) -> impl Iterator<Item = (KindId, usize)> {
    (0..).map(KindId).zip(fabric.unit_counts()).filter(|&(_, units)| units != 0)
}
