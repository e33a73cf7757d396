//! The module of a kind of tile: a switch with its units, FIFOs and outgoing tracks.

use weftc_fabric_model::{Fabric, KindId, LinkId, Tile, TrackId};
use weftc_image::layout::{FIRST_FIFO, FIRST_INPUT, FIRST_TRACK, PER_UNIT};

use super::{
    Design,
    signals::{BANK, BROADCAST, STATUS, names},
    status,
    switch::Switch,
    text::{
        Direction::{In, Out},
        Module, Wiring, put,
    },
    unit,
};
use crate::cores::source;

/// All that a tile's module depends on. Tiles of one shape share it.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Shape {
    units: Vec<KindId>,
    fifo_depths: Vec<u32>,
    /// The width of each track.
    incoming: Vec<u32>,
    outgoing: Vec<u32>,
}

pub(super) fn tracks(fabric: &Fabric, links: &[LinkId]) -> impl Iterator<Item = TrackId> {
    links.iter().flat_map(|&link| fabric.link(link).tracks())
}

pub(super) fn track_width(fabric: &Fabric, track: TrackId) -> u32 {
    if fabric.track(track).one_bit { 1 } else { 64 }
}

impl Shape {
    pub(super) fn of(fabric: &Fabric, tile: &Tile) -> Self {
        let widths =
            |links| tracks(fabric, links).map(|track| track_width(fabric, track)).collect();
        Self {
            units: tile.units().map(|unit| fabric.unit(unit).kind).collect(),
            fifo_depths: tile.fifos().map(|fifo| fabric.fifo(fifo).depth).collect(),
            incoming: widths(&tile.incoming),
            outgoing: widths(&tile.outgoing),
        }
    }

    pub(super) fn write(&self, design: &mut Design, fabric: &Fabric, name: &str) {
        let summary = format!(
            "A tile. Units: {}. FIFOs: {}. Tracks in: {}. Tracks out: {}.",
            self.units.len(),
            self.fifo_depths.len(),
            self.incoming.len(),
            self.outgoing.len()
        );
        let mut tile = Writer {
            module: Module::new(name, summary).with_loops(),
            switch: Switch { sources: Vec::new(), sinks: Vec::new() },
            wiring: Wiring::same("clk reset configure address moving"),
        };
        tile.module.ports(BROADCAST);
        tile.module.ports(&[(In, 1, "configure"), (In, 16, "address")]);
        tile.module.ports(STATUS);
        tile.module.ports(&[(Out, 3, "cause"), (Out, 32, "culprit")]);
        put!(tile.module, "logic moving;");

        let units = (0..).zip(&self.units).map(|(n, &kind)| tile.unit(fabric, n, kind));
        let units: Vec<_> = units.collect();
        for (n, &depth) in (0..).zip(&self.fifo_depths) {
            design.include(&[source!("weft_buffer.sv"), source!("weft_fifo.sv")]);
            tile.fifo(n, depth);
        }
        for (n, &width) in self.incoming.iter().enumerate() {
            tile.module.channel_ports(In, width, &format!("in{n}"));
            tile.source(width, &format!("in{n}"));
        }
        for (n, &width) in (0..).zip(&self.outgoing) {
            design.include(&[source!("weft_track.sv")]);
            tile.track(n, width);
        }

        let Writer { mut module, switch, mut wiring } = tile;
        wiring.join("selection", format_args!("config_data[{}:0]", switch.select_bits() - 1));
        put!(module);
        module.instance(&design.switch(switch), "switch0", &wiring);
        status::gather(&mut module, &units, Some("moving"));
        if units.is_empty() {
            module.spare(&names(&BROADCAST[2..]));
        }
        design.add(module);
    }
}

/// A tile's module, and the switch that its parts have asked for so far.
struct Writer {
    module: Module,
    switch: Switch,
    wiring: Wiring,
}

impl Writer {
    fn source(&mut self, width: u32, channel: &str) {
        self.wiring.channel(&format!("source{}", self.switch.sources.len()), channel);
        self.switch.sources.push(width);
    }

    /// Declares a channel out of the switch.
    fn sink(&mut self, width: u32, channel: &str, address: u32) {
        self.module.channel(width, channel);
        self.wiring.channel(&format!("sink{}", self.switch.sinks.len()), channel);
        self.switch.sinks.push((width, address));
    }

    /// Gives its instance and its number, for [`status::gather`].
    fn unit(&mut self, fabric: &Fabric, n: u32, id: KindId) -> (String, String) {
        let (kind, name) = (fabric.kind(id), format!("unit{n}"));
        put!(self.module);
        let mut wiring = Wiring::same_as(BROADCAST);
        wiring.join("configure", format_args!("configure && address[15:4] == 12'd{n}"));
        wiring.join("address", "address[3:0]");
        for i in 0..kind.input_count().into() {
            let channel = format!("{name}_in{i}");
            self.sink(64, &channel, n * PER_UNIT + FIRST_INPUT + i);
            wiring.channel(&format!("in{i}"), &channel);
        }
        for i in 0..2 {
            let channel = format!("{name}_out{i}");
            self.module.channel(64, &channel);
            self.source(64, &channel);
            wiring.channel(&format!("out{i}"), &channel);
        }
        if kind.queue.is_some() {
            for &(direction, width, port) in BANK {
                self.module.port(direction, width, format_args!("{name}_{port}"));
                wiring.join(port, format_args!("{name}_{port}"));
            }
        }
        status::connect(&mut self.module, &mut wiring, &name);
        self.module.instance(&unit::module_name(fabric, id), &name, &wiring);
        (name, format!("32'd{n}"))
    }

    fn fifo(&mut self, n: u32, depth: u32) {
        let (name, output) = (format!("fifo{n}"), format!("fifo{n}_out"));
        let mut wiring = self.relay(64, &name, FIRST_FIFO + n, &output);
        self.module.channel(64, &output);
        self.source(64, &output);
        wiring.join("set_one_bit", "config_data[16]");
        self.module.instance(&format!("weft_buffer #(.DEPTH({depth}))"), &name, &wiring);
    }

    fn track(&mut self, n: u32, width: u32) {
        let (name, output) = (format!("track{n}"), format!("out{n}"));
        let mut wiring = self.relay(width, &name, FIRST_TRACK + n, &output);
        self.module.channel_ports(Out, width, &output);
        wiring.join("set_registered", "config_data[17]");
        self.module.instance(&format!("weft_track #(.WIDTH({width}))"), &name, &wiring);
    }

    /// The wiring of a part that passes tokens from the switch to `output`.
    fn relay(&mut self, width: u32, name: &str, address: u32, output: &str) -> Wiring {
        let input = format!("{name}_in");
        put!(self.module);
        self.sink(width, &input, address);
        let mut wiring = Wiring::same("clk reset clear");
        wiring.join("configure", format_args!("configure && address == 16'h{address:03x}"));
        wiring.channel("in", &input).channel("out", output);
        wiring
    }
}
