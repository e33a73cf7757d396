//! `run --entry`: one function, called with scalars and NumPy arrays.

use std::{cell::RefCell, path::Path};

use anyhow::{Context, Result, anyhow, bail, ensure};
use weftc_core::{Name, Program, Type, TypeKind, eval::Scalar};
use weftc_interpret::{Arena, Host};

use super::{
    caller::Callee,
    level::{Call, Returned},
    npy::{self, Array, Element},
    scalar,
};
use crate::{function::Function, output::Files};

/// A call whose arguments have been checked and put in memory.
pub(super) struct Entry {
    result_types: Vec<Type>,
    memory: Arena,
    globals: Arena,
    arguments: Vec<u64>,
    arrays: Vec<PassedArray>,
}

struct PassedArray {
    position: usize,
    address: u64,
    array: Array,
}

impl Entry {
    pub(super) fn new(
        program: &Program,
        name: &str,
        symbol: Name,
        values: &[String],
    ) -> Result<Self> {
        let function = Function::named(program, symbol);
        let parameters = function.parameters(&program.ir);
        if parameters.len() != values.len() {
            let types: Vec<_> = parameters.iter().map(Type::to_string).collect();
            bail!(
                "`{name}({})` takes {}, but got {}\n\
                 help: give one --arg for each: a number, or a .npy file for a pointer or memref",
                types.join(", "),
                crate::report::count(parameters.len() as u64, "argument"),
                values.len()
            );
        }
        let globals = Arena::with_globals(program)?;
        let result_types = function.results(&program.ir);
        let (memory, arguments, arrays) = (globals.clone(), Vec::new(), Vec::new());
        let mut entry = Self { result_types, memory, globals, arguments, arrays };
        for (position, (&ty, value)) in parameters.iter().zip(values).enumerate() {
            let accessed = function.accessed_type(&program.ir, position);
            let passed = entry.pass(position, ty, accessed, value);
            passed.with_context(|| format!("argument {position} of `{name}` has type {ty}"))?;
        }
        Ok(entry)
    }

    fn pass(
        &mut self,
        position: usize,
        ty: Type,
        accessed: Option<Type>,
        value: &str,
    ) -> Result<()> {
        let is_file = Path::new(value).extension().is_some_and(|it| it.eq_ignore_ascii_case("npy"));
        let (element, shape) = match ty.kind() {
            TypeKind::MemRef { shape, element, layout: None, .. } => (Some(*element), Some(shape)),
            _ if ty == weftc_llvm::ptr_type() => (accessed, None),
            _ => {
                let scalar = ty.scalar().context("--arg can give only numbers and plain arrays")?;
                let bits =
                    if is_file { single(value, scalar) } else { scalar::parse(value, scalar) };
                self.arguments.push(bits?);
                return Ok(());
            }
        };
        if shape.is_none() && ["null", "0"].contains(&value) {
            self.arguments.push(0);
            return Ok(());
        }
        ensure!(is_file, "it needs a .npy file, not `{value}`");
        let array = Array::read(value.as_ref())?;
        if let Some(element) = element {
            let fits = match element.scalar() {
                Some(scalar) if shape.is_some() => array.element.holds(scalar),
                Some(scalar) => array.element.may_be_read_as(scalar),
                None => shape.is_none(),
            };
            ensure!(fits, "its elements are {element}, but `{value}` holds {}", array.element);
        }
        let address =
            self.memory.add(&array.data).with_context(|| format!("`{value}` is too large"))?;
        self.arguments.push(address);
        if let Some(shape) = shape {
            let fits = |(size, own): (&Option<u64>, &u64)| size.is_none_or(|size| size == *own);
            let fits = shape.len() == array.shape.len() && shape.iter().zip(&array.shape).all(fits);
            ensure!(fits, "`{value}` has the shape {}", npy::tuple(&array.shape));
            self.arguments.extend(&array.shape);
        }
        self.arrays.push(PassedArray { position, address, array });
        Ok(())
    }

    /// Makes the call, and gives its results as text, and those and its arrays as `.npy` files.
    pub(super) fn run(mut self, callee: &mut Callee) -> Result<(String, Files)> {
        let globals = RefCell::new(self.globals);
        let globals = &|symbol| globals.borrow_mut().address_of(symbol);
        let call = Call { function: 0, arguments: &self.arguments, globals };
        let mut returned = callee(call, &mut self.memory)?;

        let mut files = Files::new();
        for PassedArray { position, address, array } in self.arrays {
            let data = self.memory.contents(address).expect("only its owner frees an argument");
            let array = Array { data: data.to_vec(), ..array };
            files.push((format!("arg{position}.npy").into(), array.encode()));
        }
        let mut text = String::new();
        let mut words = std::mem::take(&mut returned.results).into_iter();
        for (position, &ty) in self.result_types.iter().enumerate() {
            let result = Value::take(ty, &mut words, &mut returned, &mut self.memory)?;
            text += &format!("{result}\n");
            files.extend(
                result.to_array().map(|it| (format!("result{position}.npy").into(), it.encode())),
            );
        }
        Ok((text, files))
    }
}

/// The one number in a `.npy` file.
fn single(path: &str, scalar: Scalar) -> Result<u64> {
    let Array { element, data, .. } = Array::read(path.as_ref())?;
    ensure!(element.holds(scalar), "`{path}` holds {element}");
    ensure!(data.len() == element.bytes, "it needs one number, and `{path}` holds an array");
    let mut word = [0; 8];
    word[..data.len()].copy_from_slice(&data);
    Ok(scalar.truncate(u64::from_le_bytes(word)))
}

/// One result. A number has an empty shape, and a struct or vector lists its numbers in order.
struct Value {
    shape: Vec<u64>,
    numbers: Vec<(Scalar, u64)>,
}

impl Value {
    fn take(
        ty: Type,
        words: &mut impl Iterator<Item = u64>,
        returned: &mut Returned,
        memory: &mut Arena,
    ) -> Result<Self> {
        let unprintable = || anyhow!("cannot print a result of type {ty}");
        let TypeKind::MemRef { shape, element, .. } = ty.kind() else {
            let scalars = weftc_interpret::scalars_of(ty).ok_or_else(unprintable)?;
            let numbers: Vec<_> = scalars.into_iter().zip(words).collect();
            let shape = Vec::from_iter(ty.scalar().is_none().then_some(numbers.len() as u64));
            return Ok(Self { shape, numbers });
        };
        let scalar = element.scalar().ok_or_else(unprintable)?;
        let base = words.next().ok_or_else(unprintable)?;
        let shape: Vec<_> = words.take(shape.len()).collect();
        let stride = u64::from(scalar.bytes().next_power_of_two());
        let load =
            |index| Ok((scalar, returned.load(memory, base + index * stride, scalar.bytes())?));
        let numbers = (0..shape.iter().product()).map(load).collect::<Result<_>>();
        Ok(Self { shape, numbers: numbers.context("cannot read the returned memref")? })
    }

    fn to_array(&self) -> Option<Array> {
        let &(scalar, _) = self.numbers.first()?;
        let element =
            Element::of(scalar).filter(|_| self.numbers.iter().all(|it| it.0 == scalar))?;
        let bytes = |&(_, bits): &(Scalar, u64)| bits.to_le_bytes().into_iter().take(element.bytes);
        let data = self.numbers.iter().flat_map(bytes).collect();
        Some(Array { element, shape: self.shape.clone(), data })
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut items: Vec<_> =
            self.numbers.iter().map(|&(ty, bits)| scalar::print(bits, ty)).collect();
        if items.is_empty() {
            return f.write_str("[]");
        }
        for &size in self.shape.iter().rev() {
            items =
                items.chunks(size as usize).map(|row| format!("[{}]", row.join(", "))).collect();
        }
        f.write_str(&items[0])
    }
}
