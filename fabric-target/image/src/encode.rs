//! From a mapping to configuration words.

use std::collections::BTreeMap;

use weftc_core::{Diagnostic, Result};
use weftc_dataflow::{ActorKind, Netlist, Operand};
use weftc_fabric_model::{Fabric, Function, Mapping, Sink, tasks};

use crate::{
    container,
    registers::{Register, control, function, sources, type_code},
};

/// The image of a mapping that the checker accepts.
pub fn encode(fabric: &Fabric, netlist: &Netlist, mapping: &Mapping) -> Result<Vec<u8>> {
    let mut words = BTreeMap::<u32, u64>::new();
    let mut set =
        |register: Register, bits| *words.entry(register.address(fabric)).or_default() |= bits;
    let unchecked = || Diagnostic::internal(netlist.loc, "the mapping does not fit its Fabric");

    for (task, &unit) in tasks(netlist).iter().zip(&mapping.units) {
        let (opcode, _) = fabric.kind_of(unit).serve(&task.function).ok_or_else(unchecked)?;
        set(Register::Function(unit), function_word(opcode, &task.function));
        if let Function::Actor(ActorKind::Load(access) | ActorKind::Store(access)) = task.function {
            set(Register::Offset(unit), access.offset.cast_unsigned().into());
        }
        for (port, &operand) in (0..).zip(&task.operands) {
            let bits = match operand {
                Operand::Tokens(_) => control::MODE.put(control::TOKENS),
                Operand::Held(_) => control::MODE.put(control::HELD),
                Operand::Constant(bits) => {
                    set(Register::Constant(unit, port), bits);
                    control::MODE.put(control::FROM_CONSTANT)
                }
                Operand::Argument(index) => {
                    control::MODE.put(control::FROM_ARGUMENT) | control::ARGUMENT.put(index)
                }
            };
            set(Register::Control(Sink::Input(unit, port)), bits);
        }
    }
    for route in &mapping.routes {
        for hop in &route.hops {
            let register = Register::Control(hop.to);
            let source = sources(fabric, register.tile(fabric)).position(|from| from == hop.from);
            let source = control::SOURCE.put(source.ok_or_else(unchecked)? as u64 + 1);
            let flags =
                control::ONE_BIT.put(route.one_bit) | control::REGISTERED.put(hop.registered);
            set(register, source | flags);
        }
    }
    let writes: Vec<_> = words.into_iter().filter(|&(_, word)| word != 0).collect();
    Ok(container::pack(fabric, netlist.arguments.len() as u32, &writes))
}

fn function_word(opcode: u16, function: &Function) -> u64 {
    let [operand, result] = function.types().map_or([0; 2], |types| types.map(type_code));
    let mode = match *function {
        Function::Result(index) => index,
        Function::Actor(ActorKind::Compute { computation, .. }) => computation.signature().mode,
        Function::Actor(ActorKind::Stream { signed, .. }) => signed.into(),
        Function::Actor(ActorKind::Load(access) | ActorKind::Store(access)) => access.shift.into(),
        Function::Actor(_) => 0,
    };
    function::OPCODE.put(opcode + 1)
        | function::OPERAND.put(operand)
        | function::RESULT.put(result)
        | function::MODE.put(mode)
        | function::ARITY.put(function.input_count() as u64)
}
