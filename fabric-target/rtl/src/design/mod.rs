//! Puts a Fabric together from the modules in `sv/`, with generated ones for what depends on it.

mod decode;
mod signals;
mod status;
mod switch;
mod text;
mod tile;
mod top;
mod unit;

use weftc_core::{Map, Result};
use weftc_fabric_model::{Fabric, KindId};

use self::{switch::Switch, text::Module, tile::Shape};
pub(crate) use self::{text::harmless, unit::module_name as unit_module};
use crate::{SourceFile, cores::source};

const TOP: &str = "weft_fabric";

/// The name and text of each file of a Fabric's design. `files.f` lists the SystemVerilog in the
/// order to read it, and `README.md` describes the top module, `weft_fabric`.
///
/// A Fabric with a unit that lists an op for which no [`Core`](crate::Core) is registered is refused.
pub fn emit(fabric: &Fabric) -> Result<Vec<(String, String)>> {
    let mut design = Design::default();
    design.include(&[source!("weft_pkg.sv"), source!("weft_scalar.sv")]);
    for (kind, count) in (0..).map(KindId).zip(fabric.unit_counts()) {
        if count != 0 {
            unit::write(&mut design, fabric, kind)?;
        }
    }
    let mut shapes = Map::<Shape, String>::default();
    let mut modules = Vec::new();
    for tile in fabric.tiles() {
        let name = format!("weft_tile{}", shapes.len());
        let module = shapes.entry(Shape::of(fabric, tile)).or_insert_with_key(|shape| {
            shape.write(&mut design, fabric, &name);
            name
        });
        modules.push(module.clone());
    }
    top::write(&mut design, fabric, &modules);

    let mut files: Vec<_> = design.files.into_iter().collect();
    let list = files.iter().map(|(name, _)| format!("{name}\n")).collect();
    files.push(("files.f".into(), list));
    files.push(("README.md".into(), readme(fabric)));
    Ok(files)
}

fn readme(fabric: &Fabric) -> String {
    format!(
        "# The Fabric `{}`\n\nTiles: {}. Units: {}. Banks (B): {}.\nIts identity is `{}`.\n\n{}",
        harmless(&fabric.name()),
        fabric.tiles().len(),
        fabric.units().len(),
        fabric.banks(),
        fabric.identity(),
        source!("interface.md").text
    )
}

/// The files so far, each after the packages that it needs.
#[derive(Default)]
struct Design {
    files: Map<String, String>,
    switches: Map<Switch, String>,
}

impl Design {
    fn include(&mut self, sources: &[SourceFile]) {
        for source in sources {
            self.files.entry(source.name.into()).or_insert_with(|| source.text.into());
        }
    }

    fn add(&mut self, module: Module) {
        self.files.extend([module.finish()]);
    }

    /// The name of the module for `switch`.
    fn switch(&mut self, switch: Switch) -> String {
        let name = format!("weft_switch{}", self.switches.len());
        let module = self.switches.entry(switch).or_insert_with_key(|switch| {
            self.files.extend([switch.module(&name).finish()]);
            name
        });
        module.clone()
    }
}
