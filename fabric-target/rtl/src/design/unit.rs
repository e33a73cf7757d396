//! The module of a kind of unit: its inputs and decoder, around hand-written parts.

use weftc_core::Result;
use weftc_fabric_model::{Fabric, KindId, UnitKind};
use weftc_image::layout::{FIRST_CONSTANT, FIRST_INPUT};

use super::{
    Design,
    decode::{CoreInstance, Decoder, Opcode},
    signals::{BANK, BROADCAST, STATUS, names},
    text::{
        Direction::{In, Out},
        Module, Wiring, harmless, put,
    },
};
use crate::cores::source;

const OPERANDS: [&str; 4] = ["a", "b", "c", "d"];

pub(crate) fn module_name(fabric: &Fabric, kind: KindId) -> String {
    format!("weft_unit{}_{}", kind.0, harmless(&fabric.kind(kind).name))
}

pub(super) fn write(design: &mut Design, fabric: &Fabric, id: KindId) -> Result<()> {
    let kind = fabric.kind(id);
    let decoder = Decoder::new(kind)?;
    let summary = format!("A unit of the kind \"{}\".", harmless(&kind.name));
    let mut module = Module::new(module_name(fabric, id), summary);
    module.ports(BROADCAST);
    module.ports(&[(In, 1, "configure"), (In, 4, "address")]);
    (0..kind.input_count()).for_each(|i| module.channel_ports(In, 64, &format!("in{i}")));
    (0..2).for_each(|i| module.channel_ports(Out, 64, &format!("out{i}")));
    module.ports(STATUS);
    module.port(Out, 3, "cause");

    design.include(&[
        source!("weft_function.sv"),
        source!("weft_input.sv"),
        source!("weft_fifo.sv"),
    ]);
    decode(&mut module, &decoder);
    inputs(&mut module, kind);
    let mut drivers = Drivers::default();
    if decoder.opcodes.iter().any(Opcode::is_actor) {
        cores(design, &mut module, &decoder.cores, &mut drivers);
        actor(design, &mut module, kind, &decoder, &mut drivers);
    }
    if let Some(queue) = kind.queue {
        port(design, &mut module, queue, &decoder, &mut drivers);
    }
    drivers.add("unfinished", "(actor == weft_pkg::RESULT && !present[0])");
    drivers.add("result_data", "(actor == weft_pkg::RESULT && mode == result_index ? a : 64'd0)");

    put!(module);
    let outputs = ["consume", "{out1_valid, out0_valid}", "out0_data", "out1_data", "cause"];
    for name in outputs.into_iter().chain(STATUS.iter().map(|&(_, _, name)| name)) {
        module.any(name, &drivers.of(name));
    }
    module.spare(
        "operand_type result_type arity delay interval capacity core core_op present lasting b c \
         out0_ready out1_ready",
    );
    design.add(module);
    Ok(())
}

/// The terms of each signal that several parts of a unit drive. An idle part gives 0.
#[derive(Default)]
struct Drivers(Vec<(&'static str, String)>);

impl Drivers {
    fn add(&mut self, signal: &'static str, term: impl Into<String>) {
        self.0.push((signal, term.into()));
    }

    fn of(&self, signal: &str) -> Vec<String> {
        self.0.iter().filter(|(own, _)| *own == signal).map(|(_, term)| term.clone()).collect()
    }
}

fn decode(module: &mut Module, decoder: &Decoder) {
    put!(module, "logic [15:0] opcode, mode;");
    put!(module, "logic [7:0] operand_type, result_type;");
    put!(module, "logic [2:0] arity;");
    let mut wiring = Wiring::same("clk reset opcode operand_type result_type mode arity");
    wiring.join("write", "configure && address == 4'd0").join("config_data", "config_data[50:0]");
    module.instance("weft_function", "setting", &wiring);

    put!(module);
    put!(module, "// What the opcode selects. Cores count from 1.");
    put!(module, "logic [3:0] actor;");
    put!(module, "logic [10:0] core, delay, interval, capacity;");
    put!(module, "logic [5:0] core_op;");
    put!(module, "logic [53:0] decoded;");
    put!(module, "assign {{actor, core, core_op, delay, interval, capacity}} = decoded;");
    put!(module, "always_comb begin");
    put!(module, "  case (opcode)");
    for (number, opcode) in (1..).zip(&decoder.opcodes) {
        let (core, core_op) = opcode.core.map_or((0, 0), |(place, op)| (place + 1, op));
        let Opcode { op, rule, timing, .. } = opcode;
        let (delay, interval, capacity) = (opcode.delay(), timing.interval, opcode.capacity());
        put!(
            module,
            "    16'd{number}: decoded = {{weft_pkg::{rule}, 11'd{core}, 6'd{core_op}, \
             11'd{delay}, 11'd{interval}, 11'd{capacity}}};  // {op}"
        );
    }
    put!(module, "    default: decoded = '0;");
    put!(module, "  endcase");
    put!(module, "end");
}

fn inputs(module: &mut Module, kind: &UnitKind) {
    let operands = &OPERANDS[..kind.input_count().into()];
    put!(module);
    module.signal(operands.len() as u32, "present, lasting, consume");
    module.signal(64, operands.join(", "));
    for (i, operand) in (0..).zip(operands) {
        let mut wiring =
            Wiring::same("clk reset clear config_data argument_valid argument_index argument_data");
        for (port, first) in [("write_control", FIRST_INPUT), ("write_constant", FIRST_CONSTANT)] {
            wiring.join(port, format_args!("configure && address == 4'd{}", first + i));
        }
        wiring.channel("in", &format!("in{i}")).join("value", operand);
        for port in ["present", "lasting", "consume"] {
            wiring.join(port, format_args!("{port}[{i}]"));
        }
        let input = format!("weft_input #(.DEPTH({}))", kind.depth);
        module.instance(&input, &format!("input{i}"), &wiring);
    }
}

fn cores(design: &mut Design, module: &mut Module, cores: &[CoreInstance], drivers: &mut Drivers) {
    put!(module);
    put!(module, "logic core_start, core_ready;");
    put!(module, "logic [63:0] core_result;");
    for (n, CoreInstance { core, timing }) in (1..).zip(cores) {
        design.include(core.sources);
        put!(module);
        put!(module, "wire start{n} = core_start && core == 11'd{n};");
        put!(module, "logic ready{n}; logic [63:0] result{n}; logic [1:0] trap{n};");
        let [[latency, interval], [narrow_latency, narrow_interval]] = timing;
        put!(
            module,
            "{} #(.LATENCY({latency}), .INTERVAL({interval}), .NARROW_LATENCY({narrow_latency}), \
             .NARROW_INTERVAL({narrow_interval}))",
            core.module
        );
        let mut wiring = Wiring::same("clk clear operand_type result_type mode a b c");
        wiring.join("op", "core_op");
        for port in ["start", "ready", "result", "trap"] {
            wiring.join(port, format_args!("{port}{n}"));
        }
        module.instance(" ", &format!("core{n}"), &wiring);
        drivers.add("core_ready", format!("ready{n}"));
        drivers.add("core_result", format!("(ready{n} ? result{n} : 64'd0)"));
        drivers.add("cause", format!("(start{n} ? 3'(trap{n}) : 3'd0)"));
    }
    if cores.is_empty() {
        put!(module, "wire unused_start = core_start;");
    }
    put!(module);
    ["core_ready", "core_result"].into_iter().for_each(|name| module.any(name, &drivers.of(name)));
}

/// The largest figure among some opcodes.
fn most(decoder: &Decoder, among: fn(&Opcode) -> bool, figure: fn(&Opcode) -> u32) -> u32 {
    decoder.opcodes.iter().filter(|opcode| among(opcode)).map(figure).max().unwrap_or(0)
}

/// The parameters that size the timing of a part, which runs the opcodes `among`.
fn timing_limits(design: &mut Design, decoder: &Decoder, among: fn(&Opcode) -> bool) -> String {
    design.include(&[source!("weft_pacer.sv"), source!("weft_timer.sv")]);
    let delay = most(decoder, among, Opcode::delay);
    let interval = most(decoder, among, |opcode| opcode.timing.interval);
    format!(".MAX_DELAY({delay}), .MAX_INTERVAL({interval})")
}

/// Declares the outputs that `weft_actor` and `weft_port` have in common, and connects them.
fn connect_part(module: &mut Module, wiring: &mut Wiring, part: &str, drivers: &mut Drivers) {
    put!(module, "logic {part}_busy; logic [1:0] {part}_valid; logic [63:0] {part}_data;");
    wiring.join("out_ready", "{out1_ready, out0_ready}");
    for (port, name) in [("consume", "consume"), ("out_valid", "valid"), ("out0_data", "data")] {
        wiring.join(port, format_args!("{part}_{name}"));
    }
    wiring.join("busy", format_args!("{part}_busy"));
    drivers.add("active", format!("{part}_busy"));
    drivers.add("{out1_valid, out0_valid}", format!("{part}_valid"));
}

fn actor(
    design: &mut Design,
    module: &mut Module,
    kind: &UnitKind,
    decoder: &Decoder,
    drivers: &mut Drivers,
) {
    design.include(&[
        source!("weft_actor.sv"),
        source!("weft_rule.sv"),
        source!("weft_pipeline.sv"),
    ]);
    put!(module);
    put!(module, "logic [2:0] actor_consume; logic [63:0] actor_second;");
    let mut wiring = Wiring::same(
        "clk clear actor operand_type result_type arity delay interval capacity a b c \
         core_start core_ready core_result",
    );
    wiring.join("is_signed", "mode != 16'd0").join("out1_data", "actor_second");
    wiring.join("present", "present[2:0]").join("lasting", "lasting[2:0]");
    connect_part(module, &mut wiring, "actor", drivers);
    let actor = format!(
        "weft_actor #(.COUNTS(1'b{}), {}, .MAX_CAPACITY({}))",
        u8::from(decoder.opcodes.iter().any(Opcode::counts)),
        timing_limits(design, decoder, Opcode::is_actor),
        most(decoder, Opcode::is_actor, Opcode::capacity),
    );
    module.instance(&actor, "shell", &wiring);
    drivers.add("consume", format!("{}'(actor_consume)", kind.input_count()));
    for (output, data) in [("out0_data", "actor_data"), ("out1_data", "actor_second")] {
        match kind.queue {
            Some(_) => drivers.add(output, format!("({ACCESSES} ? 64'd0 : {data})")),
            None => drivers.add(output, data),
        }
    }
}

const ACCESSES: &str = "actor == weft_pkg::LOAD || actor == weft_pkg::STORE";

fn port(
    design: &mut Design,
    module: &mut Module,
    queue: u32,
    decoder: &Decoder,
    drivers: &mut Drivers,
) {
    design.include(&[source!("weft_port.sv")]);
    module.ports(BANK);
    put!(module);
    put!(module, "logic waiting; logic [2:0] trap; logic [3:0] port_consume;");
    let mut wiring = Wiring::same(&format!(
        "clk reset clear actor delay interval present lasting waiting trap {}",
        names(BANK)
    ));
    wiring.join("write_offset", "configure && address == 4'd1");
    wiring.join("config_data", "config_data[31:0]").join("shift", "mode[5:0]");
    wiring.join("index_type", "operand_type").join("value_type", "result_type");
    for (port, operand) in ["base", "index", "enable", "value"].into_iter().zip(OPERANDS) {
        wiring.join(port, operand);
    }
    connect_part(module, &mut wiring, "port", drivers);
    let limits = timing_limits(design, decoder, Opcode::accesses_memory);
    module.instance(&format!("weft_port #(.QUEUE({queue}), {limits})"), "port", &wiring);
    drivers.add("consume", "port_consume");
    drivers.add("out0_data", "port_data");
    drivers.add("out1_data", "64'(actor == weft_pkg::LOAD)");
    drivers.add("unfinished", "waiting");
    drivers.add("cause", "trap");
}
