//! What a configuration image makes of a Fabric, for `weftc fabric show --image`.

use std::path::Path;

use anyhow::{Context, Result};
use weftc_core::Map;
use weftc_fabric_model::{Fabric, Function, Sink, Source};
use weftc_image::{Configuration, InputMode, UnitSetting};

use crate::{input, summary::count, terminal::one_line};

/// Far more than the registers of the largest Fabric.
const MAX_BYTES: u64 = 256 << 20;

/// Refuses an image that the Fabric would not load.
pub(super) fn describe(fabric: &Fabric, path: &Path) -> Result<String> {
    let Configuration { arguments, mut units, routes, .. } =
        weftc_image::decode(fabric, &input::bytes(path, MAX_BYTES)?)
            .with_context(|| format!("cannot load `{}`", path.display()))?;
    let mut producers = Map::default();
    for hops in routes.iter().map(|route| &route.hops) {
        if let Some(Source::Output(unit, port)) = hops.first().map(|hop| hop.from) {
            producers.extend(hops.iter().map(|hop| (hop.to, format!("u{}.{port}", unit.0))));
        }
    }
    let mut text = format!(
        "\nThe image takes {}, and sets {} and {}.\n\n",
        count(arguments, "argument"),
        count(units.len(), "unit"),
        count(routes.len(), "route"),
    );
    text += &row(["unit", "tile", "kind", "op", "inputs"].map(String::from));
    units.sort_by_key(|setting| setting.unit);
    for &UnitSetting { unit, function, ref inputs, .. } in &units {
        let inputs = inputs.iter().zip(0..).map(|(mode, port)| {
            let producer = || &producers[&Sink::Input(unit, port)];
            match mode {
                InputMode::Tokens => producer().clone(),
                InputMode::Held => format!("{} held", producer()),
                InputMode::Constant(bits) => format!("{bits:#x}"),
                InputMode::Argument(number) => format!("argument {number}"),
            }
        });
        let op = match function {
            Function::Result(number) => format!("{} {number}", function.name()),
            Function::Actor(_) => function.name().to_owned(),
        };
        text += &row([
            format!("u{}", unit.0),
            fabric.unit(unit).tile.0.to_string(),
            one_line(&fabric.kind_of(unit).name).to_string(),
            op,
            inputs.collect::<Vec<_>>().join(", "),
        ]);
    }
    Ok(text)
}

fn row([unit, tile, kind, op, inputs]: [String; 5]) -> String {
    format!("{unit:6} {tile:4}  {kind:10} {op:20} {inputs}\n")
}
