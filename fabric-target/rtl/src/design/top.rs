//! The top module: the tiles, the tracks between them, and the crossbar to memory.

use weftc_fabric_model::{Fabric, Tile};

use super::{
    Design, TOP,
    signals::{BANK, BROADCAST, MEMORY, names},
    status,
    text::{
        Direction::{In, Out},
        Module, Port, Wiring, harmless, put,
    },
    tile::{track_width, tracks},
};
use crate::cores::source;

const HOST: &[Port] = &[
    (In, 1, "clk"),
    (In, 1, "reset"),
    (In, 1, "config_valid"),
    (In, 32, "config_address"),
    (In, 64, "config_data"),
    (In, 1, "argument_valid"),
    (In, 16, "argument_index"),
    (In, 64, "argument_data"),
    (In, 1, "launch"),
    (Out, 1, "done"),
    (In, 16, "result_index"),
    (Out, 64, "result_data"),
    (Out, 1, "active"),
    (Out, 1, "trap"),
    (Out, 32, "trap_unit"),
    (Out, 3, "trap_cause"),
];

/// `modules` names the module of each tile.
pub(super) fn write(design: &mut Design, fabric: &Fabric, modules: &[String]) {
    let summary = format!(
        "The Fabric \"{}\". README.md describes its ports.\nIdentity: {}",
        harmless(&fabric.name()),
        fabric.identity()
    );
    let mut module = Module::new(TOP, summary).with_loops();
    module.ports(HOST);
    for &(direction, width, name) in MEMORY {
        module.port(direction, width * fabric.banks(), name);
    }

    design.include(&[source!("weft_control.sv")]);
    put!(module, "logic clear, running, unfinished;");
    put!(module, "logic [2:0] cause;");
    put!(module, "logic [31:0] culprit;");
    let mut wiring =
        Wiring::same("clk reset launch unfinished clear running done trap trap_unit trap_cause");
    wiring.join("new_cause", "cause").join("new_unit", "culprit");
    module.instance("weft_control", "control", &wiring);
    crossbar(design, &mut module, fabric);

    for link in fabric.links() {
        put!(module);
        put!(module, "// From tile {} to tile {}.", link.from.0, link.to.0);
        for track in link.tracks() {
            module.channel(track_width(fabric, track), &format!("track{}", track.0));
        }
    }
    let (mut parts, mut ports) = (Vec::new(), 0);
    for (n, (tile, kind)) in fabric.tiles().iter().zip(modules).enumerate() {
        let name = format!("tile{n}");
        put!(module);
        let mut wiring = tile_wiring(fabric, tile, n, &mut ports);
        status::connect(&mut module, &mut wiring, &name);
        module.signal(32, format_args!("{name}_culprit"));
        module.instance(kind, &name, wiring.join("culprit", format_args!("{name}_culprit")));
        let first_unit = tile.units().next().map_or(0, |unit| unit.0);
        parts.push((name, format!("32'd{first_unit} + tile{n}_culprit")));
    }
    status::gather(&mut module, &parts, None);
    design.add(module);
}

fn crossbar(design: &mut Design, module: &mut Module, fabric: &Fabric) {
    let ports = fabric.units().iter().filter(|unit| fabric.kind(unit.kind).queue.is_some()).count();
    put!(module);
    if ports == 0 {
        for &(_, _, name) in MEMORY.iter().filter(|port| port.0 == Out) {
            module.any(name, &[]);
        }
        return module.spare("running mem_ready mem_rdata mem_error");
    }
    design.include(&[source!("weft_crossbar.sv"), source!("weft_arbiter.sv")]);
    for &(_, width, name) in BANK {
        put!(module, "logic [{ports}*{width}-1:0] {name};");
    }
    let crossbar = format!("weft_crossbar #(.PORTS({ports}), .BANKS({}))", fabric.banks());
    let wiring = Wiring::same(&format!("clk running {} {}", names(BANK), names(MEMORY)));
    module.instance(&crossbar, "crossbar", &wiring);
}

/// `ports` counts the memory ports of the tiles so far.
fn tile_wiring(fabric: &Fabric, tile: &Tile, n: usize, ports: &mut u32) -> Wiring {
    let mut wiring = Wiring::same_as(BROADCAST);
    wiring.join("configure", format_args!("config_valid && config_address[31:16] == 16'd{n}"));
    wiring.join("address", "config_address[15:0]");
    for (side, links) in [("in", &tile.incoming), ("out", &tile.outgoing)] {
        for (place, track) in tracks(fabric, links).enumerate() {
            wiring.channel(&format!("{side}{place}"), &format!("track{}", track.0));
        }
    }
    for (place, unit) in tile.units().enumerate() {
        if fabric.kind_of(unit).queue.is_some() {
            for &(_, width, name) in BANK {
                let slice = format!("{name}[{ports}*{width}+:{width}]");
                wiring.join(format_args!("unit{place}_{name}"), slice);
            }
            *ports += 1;
        }
    }
    wiring
}
