//! From configuration words to what they configure. Whatever the bytes, the answer is safe to run.

use weftc_core::{
    Map, OpDef,
    eval::{Computation, Signature},
};
use weftc_dataflow::{ActorKind, Addressing};
use weftc_fabric_model::{Fabric, Function, Hop, MAX_SWITCHES, Route, Sink, Source, UnitId};

use crate::{
    Configuration, ImageError, InputMode, UnitSetting, container,
    registers::{Register, control, function, sources, type_of},
};

type Words = Map<Register, u64>;

/// Reads an image. One that is damaged, or made for another Fabric, is refused.
pub fn decode(fabric: &Fabric, image: &[u8]) -> Result<Configuration, ImageError> {
    let (arguments, writes) = container::unpack(fabric, image)?;
    let words = writes.into_iter().map(|(at, word)| Some((Register::at(fabric, at)?, word)));
    let words = words.collect::<Option<Words>>().ok_or("it writes a register that does not exist");
    words
        .and_then(|words| interpret(fabric, &words, arguments as usize))
        .map_err(ImageError::Invalid)
}

fn interpret(
    fabric: &Fabric,
    words: &Words,
    arguments: usize,
) -> Result<Configuration, &'static str> {
    let mut units = Vec::new();
    for &register in words.keys() {
        if let Register::Function(unit) = register {
            units.push(read_unit(fabric, words, unit).ok_or("a unit is set to what it cannot do")?);
        }
    }
    let mut modes = units.iter().flat_map(|unit| &unit.inputs);
    if modes.any(|&mode| matches!(mode, InputMode::Argument(k) if usize::from(k) >= arguments)) {
        return Err("an input takes an argument that does not exist");
    }
    let mut results: Vec<_> = (units.iter())
        .filter_map(|unit| match unit.function {
            Function::Result(index) => Some(usize::from(index)),
            Function::Actor(_) => None,
        })
        .collect();
    results.sort_unstable();
    if results.is_empty() || !results.iter().copied().eq(0..results.len()) {
        return Err("its results are not numbered from 0");
    }

    let routes = trace_routes(fabric, words, &units)?;
    let mut fed: Vec<_> = (routes.iter().flat_map(|route| &route.hops))
        .filter_map(|hop| match hop.to {
            Sink::Input(unit, port) => Some((unit, port)),
            _ => None,
        })
        .collect();
    let mut waiting: Vec<_> = (units.iter())
        .flat_map(|unit| {
            let routed = (0..).zip(&unit.inputs).filter(|(_, mode)| mode.is_routed());
            routed.map(|(port, _)| (unit.unit, port))
        })
        .collect();
    fed.sort_unstable();
    waiting.sort_unstable();
    if fed != waiting {
        return Err("its routes do not end at the inputs that wait for tokens");
    }
    Ok(Configuration { arguments, units, routes })
}

fn read_unit(fabric: &Fabric, words: &Words, unit: UnitId) -> Option<UnitSetting> {
    let read = |register| words.get(&register).copied().unwrap_or(0);
    let (word, kind) = (read(Register::Function(unit)), fabric.kind_of(unit));
    let name = kind.ops().nth(function::OPCODE.get(word).checked_sub(1)?.into())?;
    let function = read_function(&name, word, read(Register::Offset(unit)) as i32)?;
    let inputs = (0..function.input_count() as u8).map(|port| {
        let word = read(Register::Control(Sink::Input(unit, port)));
        match control::MODE.get(word) {
            control::TOKENS => InputMode::Tokens,
            control::HELD => InputMode::Held,
            control::FROM_CONSTANT => InputMode::Constant(read(Register::Constant(unit, port))),
            _ => InputMode::Argument(control::ARGUMENT.get(word)),
        }
    });
    Some(UnitSetting { unit, function, timing: kind.serve(&function)?.1, inputs: inputs.collect() })
}

fn read_function(name: &str, word: u64, offset: i32) -> Option<Function> {
    let [operand, result] =
        [function::OPERAND, function::RESULT].map(|field| type_of(field.get(word)));
    let mode = function::MODE.get(word);
    if name == Function::Result(mode).name() {
        return Some(Function::Result(mode));
    }
    let arity = Some(function::ARITY.get(word) as u8).filter(|arity| (1..=3).contains(arity));
    let addressing = || {
        let shift = u8::try_from(mode).ok().filter(|&shift| shift < 64)?;
        Some(Addressing { value: result?, index: operand?, shift, offset })
    };
    let compute = || {
        let signature = Signature { operand: operand?, result: result?, mode };
        let computation = Computation::new(OpDef::lookup(name)?, signature)?;
        Some(ActorKind::Compute { computation, arity: arity? })
    };
    // Every actor that these fields could describe. The op's name picks one.
    let actors = [
        Some(ActorKind::Iterate),
        Some(ActorKind::Carry),
        Some(ActorKind::Repeat),
        Some(ActorKind::Await),
        Some(ActorKind::Mux),
        Some(ActorKind::Demux),
        arity.map(|arity| ActorKind::Sync { arity }),
        operand.map(|counter| ActorKind::Stream { counter, signed: mode != 0 }),
        operand.map(|sum| ActorKind::Accumulate { sum }),
        addressing().map(ActorKind::Load),
        addressing().map(ActorKind::Store),
        compute(),
    ];
    actors.into_iter().flatten().find(|actor| actor.name() == name).map(Function::Actor)
}

/// Follows the switches from each output of each unit.
fn trace_routes(
    fabric: &Fabric,
    words: &Words,
    units: &[UnitSetting],
) -> Result<Vec<Route>, &'static str> {
    let mut fan_out = Map::<Source, Vec<(Sink, u64)>>::default();
    for (&register, &word) in words {
        if let Register::Control(sink) = register
            && let Some(index) = control::SOURCE.get(word).checked_sub(1)
        {
            let source = sources(fabric, register.tile(fabric)).nth(index.into());
            let source = source.ok_or("a switch selects an input that it does not have")?;
            fan_out.entry(source).or_default().push((sink, word));
        }
    }
    let mut routes = Vec::new();
    for setting in units {
        for port in 0..setting.function.output_count() as u8 {
            let (mut hops, mut width) = (Vec::new(), None);
            let mut pending = vec![(Source::Output(setting.unit, port), 1)];
            while let Some((from, crossed)) = pending.pop() {
                let sinks = fan_out.swap_remove(&from).unwrap_or_default();
                if sinks.is_empty() && !hops.is_empty() {
                    return Err("a route ends at no input");
                }
                if crossed > MAX_SWITCHES {
                    return Err("a token crosses too many switches in one cycle");
                }
                for (to, word) in sinks {
                    let one_bit = control::ONE_BIT.get(word) != 0;
                    let (is_track, needs_one_bit) = match to {
                        Sink::Track(track) => (true, fabric.track(track).one_bit),
                        _ => (false, false),
                    };
                    if *width.get_or_insert(one_bit) != one_bit || needs_one_bit && !one_bit {
                        return Err("the width of a route changes along it");
                    }
                    let registered = is_track && control::REGISTERED.get(word) != 0;
                    let crossed = if is_track && !registered { crossed + 1 } else { 1 };
                    pending.extend(to.far_end().map(|next| (next, crossed)));
                    hops.push(Hop { from, to, registered });
                }
            }
            routes.extend(width.map(|one_bit| Route { one_bit, hops }));
        }
    }
    if fan_out.is_empty() { Ok(routes) } else { Err("a route starts at no unit") }
}
