//! `run --entry`: one function, called with scalars and NumPy arrays.

use std::{
    cell::RefCell,
    ffi::{OsStr, OsString},
};

use anyhow::{Context, Result, bail, ensure};
use weftc_complex::complex_type;
use weftc_core::{Name, Program, Type, TypeKind};
use weftc_interpret::{Arena, Host};

use super::{
    caller::Callee,
    level::Call,
    npy::{self, Array},
    scalar,
    value::Value,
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
        values: &[OsString],
    ) -> Result<Self> {
        let function = Function::named(program, symbol);
        let parameters = function.parameters(&program.ir);
        if parameters.len() != values.len() {
            let types: Vec<_> = parameters.iter().map(Type::to_string).collect();
            bail!(
                "`{name}({})` takes {}, but got {}\n\
                 help: give one --arg for each: a number, or a .npy file for a pointer or memref",
                types.join(", "),
                crate::summary::count(parameters.len() as u64, "argument"),
                values.len()
            );
        }
        let globals = Arena::with_globals(program)?;
        let result_types = function.results(&program.ir);
        let (memory, arguments, arrays) = (globals.clone(), Vec::new(), Vec::new());
        let mut entry = Self { result_types, memory, globals, arguments, arrays };
        for (position, (&ty, value)) in parameters.iter().zip(values).enumerate() {
            let accessed = function.accessed_type(&program.ir, position);
            // Fortran passes even one number by reference.
            let part = accessed.map(|ty| weftc_complex_lowering::part_of(ty).unwrap_or(ty));
            let implied = part.filter(|ty| {
                ty.float_kind().is_some() && scalar::is_complex(&value.to_string_lossy())
            });
            let referenced = function.referenced_type(&program.ir, position);
            let passed = match referenced.or(implied.map(complex_type)) {
                Some(number) if value != "null" => entry.pass_reference(position, number, value),
                _ => entry.pass(position, ty, accessed, value),
            };
            let ty = referenced.map_or(ty.to_string(), |number| format!("!fir.ref<{number}>"));
            passed.with_context(|| format!("argument {position} of `{name}` has type {ty}"))?;
        }
        Ok(entry)
    }

    /// Passes the address of a number, or of the first of an array.
    fn pass_reference(&mut self, position: usize, ty: Type, given: &OsStr) -> Result<()> {
        let value = &*given.to_string_lossy();
        let array = if is_file(given) {
            let array = Array::read(given.as_ref())?;
            ensure!(array.element.holds_type(ty), "`{value}` holds {}", array.element);
            array
        } else {
            Value::parse(value, ty)?.to_array().context("NumPy has no such numbers")?
        };
        self.pass_array(position, array, value)
    }

    fn pass_array(&mut self, position: usize, array: Array, name: &str) -> Result<()> {
        let address =
            self.memory.add(&array.data).with_context(|| format!("`{name}` is too large"))?;
        self.arguments.push(address);
        self.arrays.push(PassedArray { position, address, array });
        Ok(())
    }

    fn pass(
        &mut self,
        position: usize,
        ty: Type,
        accessed: Option<Type>,
        given: &OsStr,
    ) -> Result<()> {
        let value = &*given.to_string_lossy();
        let (element, shape) = match ty.kind() {
            TypeKind::MemRef { shape, element, layout: None, .. } => (Some(*element), Some(shape)),
            _ if ty == weftc_llvm::ptr_type() => (accessed, None),
            _ => {
                let number = if is_file(given) {
                    Value::read(given.as_ref(), ty)
                } else {
                    Value::parse(value, ty)
                };
                self.arguments.extend(number?.numbers.into_iter().map(|(_, bits)| bits));
                return Ok(());
            }
        };
        if shape.is_none() && ["null", "0"].contains(&value) {
            self.arguments.push(0);
            return Ok(());
        }
        ensure!(is_file(given), "it needs a .npy file, not `{value}`");
        let array = Array::read(given.as_ref())?;
        if let Some(element) = element {
            let fits = match element.scalar() {
                _ if shape.is_some() => array.element.holds_type(element),
                Some(scalar) => array.element.may_be_read_as(scalar),
                None => true,
            };
            ensure!(fits, "its elements are {element}, but `{value}` holds {}", array.element);
        }
        let sizes = shape.map(|_| array.shape.clone());
        if let Some(shape) = shape {
            let fits = |(size, own): (&Option<u64>, &u64)| size.is_none_or(|size| size == *own);
            let fits = shape.len() == array.shape.len() && shape.iter().zip(&array.shape).all(fits);
            ensure!(fits, "`{value}` has the shape {}", npy::tuple(&array.shape));
        }
        self.pass_array(position, array, value)?;
        self.arguments.extend(sizes.into_iter().flatten());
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

fn is_file(value: &OsStr) -> bool {
    crate::input::has_extension(value.as_ref(), "npy")
}
