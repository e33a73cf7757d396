//! Runs the register form.

use weftc_core::{Diagnostic, Loc, Result, Set, eval::Trap};

use crate::{
    Evaluation, Host,
    code::{Call, Callee, Function, Instruction, Operator, Reg, Storage},
};

const MAX_CALL_DEPTH: usize = 100_000;
/// The registers of all open calls.
const MAX_REGISTERS: usize = 1 << 26;

pub(crate) fn run<H: Host + ?Sized>(
    functions: &[Function],
    arguments: &[u64],
    fuel: Option<u64>,
    host: &mut H,
) -> Result<Vec<u64>> {
    let mut machine = Machine {
        host,
        functions,
        registers: Vec::new(),
        allocas: Vec::new(),
        heap: Set::default(),
        fuel: fuel.unwrap_or(u64::MAX),
    };
    let results = machine.run(arguments);
    machine.release_allocas(0);
    results
}

struct Machine<'a, H: ?Sized> {
    host: &'a mut H,
    functions: &'a [Function],
    /// The frames of all active calls, end to end.
    registers: Vec<u64>,
    allocas: Vec<u64>,
    /// What this run has allocated and may free.
    heap: Set<u64>,
    fuel: u64,
}

/// One active call.
#[derive(Clone, Copy)]
struct Frame<'a> {
    function: &'a Function,
    /// The next instruction.
    counter: usize,
    first_register: usize,
    first_alloca: usize,
}

/// Why a frame has stopped running.
enum Transfer<'a> {
    Call(&'a Call),
    Return(&'a [Reg]),
}

enum Fault {
    /// The running op did something wrong.
    Trap(String),
    OutOfFuel,
    Reported(Diagnostic),
}

impl From<Trap> for Fault {
    fn from(trap: Trap) -> Self {
        Self::Trap(trap.to_string())
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Reported(diagnostic)
    }
}

impl Frame<'_> {
    fn loc(&self) -> Loc {
        self.function.origins[self.counter - 1].1.or(self.function.loc)
    }

    fn blame(&self, fault: Fault) -> Diagnostic {
        let op = self.function.origins[self.counter - 1].0.name;
        match fault {
            Fault::Trap(cause) => Diagnostic::error(self.loc(), format!("{cause}, in `{op}`")),
            Fault::OutOfFuel => {
                let message = "the code is still running after all the branches that it may take";
                Diagnostic::error(self.loc(), message)
                    .with_help("if it is meant to run longer, raise --max-cycles")
            }
            Fault::Reported(error) => error.or_at(self.loc()),
        }
    }
}

impl<'a, H: Host + ?Sized> Machine<'a, H> {
    fn run(&mut self, arguments: &[u64]) -> Result<Vec<u64>> {
        let mut callers: Vec<(Frame, &Call)> = Vec::new();
        let mut frame = self.enter(&self.functions[0], arguments);
        loop {
            match self.resume(&mut frame).map_err(|fault| frame.blame(fault))? {
                Transfer::Call(call) => {
                    let callee = self.call(&frame, call, callers.len());
                    if let Some(callee) = callee.map_err(|fault| frame.blame(fault))? {
                        callers.push((std::mem::replace(&mut frame, callee), call));
                    }
                }
                Transfer::Return(results) => {
                    let results = self.read(&frame, results);
                    self.registers.truncate(frame.first_register);
                    self.release_allocas(frame.first_alloca);
                    let Some((caller, call)) = callers.pop() else { return Ok(results) };
                    frame = caller;
                    self.receive(&frame, call, &results).map_err(|fault| frame.blame(fault))?;
                }
            }
        }
    }

    fn enter(&mut self, function: &'a Function, arguments: &[u64]) -> Frame<'a> {
        let first_register = self.registers.len();
        self.registers.extend_from_slice(&function.frame);
        for (&(register, ty), &bits) in function.parameters.iter().zip(arguments) {
            self.registers[first_register + register as usize] = ty.truncate(bits);
        }
        Frame { function, counter: 0, first_register, first_alloca: self.allocas.len() }
    }

    /// Gives the callee's frame, or `None` for a launch, which has then finished.
    fn call(
        &mut self,
        frame: &Frame,
        call: &Call,
        depth: usize,
    ) -> Result<Option<Frame<'a>>, Fault> {
        spend(&mut self.fuel)?;
        let arguments = self.read(frame, &call.arguments);
        let function = match call.callee {
            Callee::Function(index) => &self.functions[index],
            Callee::Pointer(pointer) => {
                let address = self.read(frame, &[pointer])[0];
                let is_there = |f: &&Function| self.host.address_of(f.name) == Ok(address);
                let function = self.functions.iter().find(is_there);
                function
                    .ok_or_else(|| Fault::Trap(format!("no function is defined at {address:#x}")))?
            }
            Callee::Library(routine) => {
                let results = self.host.complex_function(routine, &arguments)?;
                return self.receive(frame, call, &results).map(|()| None);
            }
            Callee::Graph(graph) => {
                let results = self.host.launch(graph, &arguments)?;
                return self.receive(frame, call, &results).map(|()| None);
            }
        };
        if depth == MAX_CALL_DEPTH {
            return Err(Fault::Trap(format!("calls nest more than {MAX_CALL_DEPTH} deep")));
        }
        if self.registers.len() > MAX_REGISTERS {
            return Err(Fault::Trap(format!(
                "the open calls hold more than {MAX_REGISTERS} values"
            )));
        }
        Ok(Some(self.enter(function, &arguments)))
    }

    fn read(&self, frame: &Frame, registers: &[Reg]) -> Vec<u64> {
        registers.iter().map(|&r| self.registers[frame.first_register + r as usize]).collect()
    }

    fn receive(&mut self, frame: &Frame, call: &Call, results: &[u64]) -> Result<(), Fault> {
        if results.len() < call.results.len() {
            return Err(Fault::Trap("the callee gives too few results".into()));
        }
        for (&register, &bits) in call.results.iter().zip(results) {
            self.registers[frame.first_register + register as usize] = bits;
        }
        Ok(())
    }

    fn release_allocas(&mut self, keep: usize) {
        release(&mut self.allocas, keep, self.host);
    }

    /// Runs one frame until it calls, returns or faults.
    fn resume(&mut self, frame: &mut Frame<'a>) -> Result<Transfer<'a>, Fault> {
        let Function { code, labels, .. } = frame.function;
        let registers = &mut self.registers[frame.first_register..];
        let host = &mut *self.host;
        macro_rules! reg {
            ($register:expr) => {
                registers[$register as usize]
            };
        }
        macro_rules! jump {
            ($label:expr) => {{
                spend(&mut self.fuel)?;
                frame.counter = labels[$label as usize] as usize;
            }};
        }
        loop {
            let instruction = &code[frame.counter];
            frame.counter += 1;
            match *instruction {
                Instruction::Compute { to, operands: [a, b, c], ref computation } => {
                    reg!(to) = computation.eval([reg!(a), reg!(b), reg!(c)])?;
                }
                Instruction::Reference { to, operands: [a, b], reference } => {
                    reg!(to) = reference.eval([reg!(a), reg!(b)]);
                }
                Instruction::Unit { to, operands: [a, b], ref op } => {
                    let result = op.computation.eval([reg!(a), reg!(b), 0])?;
                    reg!(to) =
                        host.special(&Evaluation { op, operands: [reg!(a), reg!(b)], result })?;
                }
                Instruction::Move { to, from } => reg!(to) = reg!(from),
                Instruction::Index { to, base, index, stride, ty } => {
                    let distance = (ty.sign_extend(reg!(index)) as u64).wrapping_mul(reg!(stride));
                    reg!(to) = reg!(base).wrapping_add(distance);
                }
                Instruction::CheckIndex { index, size } => {
                    let (index, size) = (reg!(index), reg!(size));
                    if index >= size {
                        let index = index as i64;
                        return Err(Fault::Trap(format!("index {index} is outside 0..{size}")));
                    }
                }
                Instruction::Extended { to, operands: [a, b], operator, ty } => {
                    let (a, b) = (ty.value(reg!(a)), ty.value(reg!(b)));
                    let exact = match operator {
                        Operator::Add => a + b,
                        Operator::Subtract => a - b,
                        Operator::Multiply => a.wrapping_mul(b),
                    };
                    let low = ty.scalar.truncate(exact as u64);
                    reg!(to) = low;
                    reg!(to + 1) = ty.scalar.truncate((exact >> ty.scalar.width()) as u64);
                    reg!(to + 2) = u64::from(ty.value(low) != exact);
                }

                Instruction::Load { to, address, offset, ty } => {
                    reg!(to) =
                        ty.truncate(host.load(reg!(address).wrapping_add(offset), ty.bytes())?);
                }
                Instruction::Store { from, address, offset, ty } => {
                    let address = reg!(address).wrapping_add(offset);
                    host.store(address, ty.bytes(), reg!(from))?;
                    host.stored(address, ty.bytes().into(), frame.loc());
                }
                Instruction::Copy { target, source, bytes } => {
                    copy(host, reg!(target), reg!(source), reg!(bytes))?;
                    host.stored(reg!(target), reg!(bytes), frame.loc());
                }
                Instruction::Fill { target, byte, bytes } => {
                    let word = u64::from_le_bytes([reg!(byte) as u8; 8]);
                    for (offset, size) in chunks(reg!(bytes)) {
                        host.store(reg!(target).wrapping_add(offset), size, word)?;
                    }
                    host.stored(reg!(target), reg!(bytes), frame.loc());
                }
                Instruction::Allocate { to, count, size, alignment, storage } => {
                    let count = reg!(count);
                    let address = count.checked_mul(size).and_then(|n| host.allocate(n, alignment));
                    let full =
                        || Fault::Trap(format!("no room for {count} elements of {size} bytes"));
                    reg!(to) = address.ok_or_else(full)?;
                    match storage {
                        Storage::Stack => self.allocas.push(reg!(to)),
                        Storage::Heap => _ = self.heap.insert(reg!(to)),
                    }
                }
                Instruction::Free { address } => {
                    let address = reg!(address);
                    if !self.heap.swap_remove(&address) {
                        return Err(Fault::Trap(format!("{address:#x} is not a live allocation")));
                    }
                    host.free(address);
                }
                Instruction::SaveStack { to } => reg!(to) = self.allocas.len() as u64,
                Instruction::RestoreStack { from } => {
                    release(&mut self.allocas, frame.first_alloca.max(reg!(from) as usize), host);
                }
                Instruction::AddressOf { to, symbol } => reg!(to) = host.address_of(symbol)?,

                Instruction::Jump(target) => jump!(target),
                Instruction::JumpIfZero { condition, target } => {
                    if reg!(condition) == 0 {
                        jump!(target);
                    }
                }
                Instruction::Switch { value, ref cases, default } => {
                    let found = cases.binary_search_by_key(&reg!(value), |&(value, _)| value);
                    jump!(found.map_or(default, |index| cases[index].1));
                }
                Instruction::EnterLoop { counter, exit } => {
                    let value = |register: Reg| counter.ty.value(reg!(register));
                    if value(counter.value) >= value(counter.bound) {
                        jump!(exit);
                    } else if value(counter.step) <= 0 {
                        return Err(Trap::Step(value(counter.step) as i64).into());
                    }
                }
                Instruction::RepeatLoop { counter, body } => {
                    let value = |register: Reg| counter.ty.value(reg!(register));
                    let next = value(counter.value) + value(counter.step);
                    if next < value(counter.bound) {
                        reg!(counter.value) = counter.ty.scalar.truncate(next as u64);
                        jump!(body);
                    }
                }
                Instruction::Call(ref call) => return Ok(Transfer::Call(call)),
                Instruction::Return(ref results) => return Ok(Transfer::Return(results)),
                Instruction::Fail(ref error) => return Err(error.clone().into()),
            }
        }
    }
}

#[inline]
fn spend(fuel: &mut u64) -> Result<(), Fault> {
    *fuel = fuel.checked_sub(1).ok_or(Fault::OutOfFuel)?;
    Ok(())
}

fn release<H: Host + ?Sized>(allocas: &mut Vec<u64>, keep: usize, host: &mut H) {
    allocas.drain(keep.min(allocas.len())..).rev().for_each(|address| host.free(address));
}

/// Cuts a length into words: the offset and size of each.
fn chunks(bytes: u64) -> impl DoubleEndedIterator<Item = (u64, u8)> {
    (0..bytes.div_ceil(8)).map(move |word| (word * 8, (bytes - word * 8).min(8) as u8))
}

fn copy<H: Host + ?Sized>(host: &mut H, target: u64, source: u64, bytes: u64) -> Result<(), Trap> {
    let copy_chunk = |(offset, size): (u64, u8)| {
        let word = host.load(source.wrapping_add(offset), size)?;
        host.store(target.wrapping_add(offset), size, word)
    };
    if target.wrapping_sub(source) < bytes {
        chunks(bytes).rev().try_for_each(copy_chunk)
    } else {
        chunks(bytes).try_for_each(copy_chunk)
    }
}
