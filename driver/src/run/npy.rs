//! NumPy's `.npy` files.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use weftc_core::{Type, eval::Scalar};

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit. The header's parser recurses.
const MAX_HEADER: usize = 10_000;
const MAX_BYTES: u64 = 2 << 30;

/// An array of little-endian numbers, in row-major order.
pub(super) struct Array {
    pub element: Element,
    pub shape: Vec<u64>,
    pub data: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(super) struct Element {
    kind: TypeChar,
    pub bytes: usize,
}

impl Element {
    /// Whether these are values of `scalar`. An integer in IR has no sign of its own.
    fn holds(self, scalar: Scalar) -> bool {
        self.bytes == usize::from(scalar.bytes())
            && match self.kind {
                TypeChar::Bool => !scalar.is_float(),
                TypeChar::Int | TypeChar::Uint => !scalar.is_float() && scalar != Scalar::BOOL,
                TypeChar::Float => scalar.is_float(),
                _ => false,
            }
    }

    /// Whether these are values of a scalar or complex type.
    pub(super) fn holds_type(self, ty: Type) -> bool {
        match weftc_complex::part_type(ty).and_then(Type::scalar) {
            Some(part) => {
                self.kind == TypeChar::Complex && self.bytes == 2 * usize::from(part.bytes())
            }
            None => ty.scalar().is_some_and(|scalar| self.holds(scalar)),
        }
    }

    /// Whether C code that accesses these as `scalar` is plausible. It may treat anything as bytes,
    /// floats as their bits, and a complex number as two floats.
    pub(super) fn may_be_read_as(self, scalar: Scalar) -> bool {
        let bytes = usize::from(scalar.bytes());
        match self.kind {
            _ if bytes == 1 => true,
            TypeChar::Uint if self.bytes == 1 => true,
            TypeChar::Complex => self.bytes == 2 * bytes || self.bytes == bytes,
            TypeChar::Float => self.bytes == bytes,
            _ => self.holds(scalar),
        }
    }

    /// The element for `scalar`, if NumPy has one.
    pub(super) fn of(scalar: Scalar) -> Option<Self> {
        let kind = match scalar {
            Scalar::BOOL => TypeChar::Bool,
            Scalar::Int(_) => TypeChar::Int,
            _ => TypeChar::Float,
        };
        let bytes = usize::from(scalar.bytes());
        bytes.is_power_of_two().then_some(Self { kind, bytes })
    }

    /// The element for complex numbers whose parts are these, if NumPy has one.
    pub(super) fn paired(self) -> Option<Self> {
        let is_wide_float = self.kind == TypeChar::Float && self.bytes >= 4;
        is_wide_float.then_some(Self { kind: TypeChar::Complex, bytes: 2 * self.bytes })
    }
}

impl std::fmt::Display for Element {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = match self.kind {
            TypeChar::Bool => return f.write_str("bool"),
            TypeChar::Int => "int",
            TypeChar::Uint => "uint",
            TypeChar::Complex => "complex",
            _ => "float",
        };
        write!(f, "{name}{}", self.bytes * 8)
    }
}

impl Array {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::decode(&crate::input::bytes(path, MAX_BYTES)?)
            .with_context(|| format!("cannot read `{}`", path.display()))
    }

    fn decode(mut bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.starts_with(MAGIC), "it is not a NumPy array");
        check_header(bytes)?;
        let header = NpyHeader::from_reader(&mut bytes).context("its header is damaged")?;
        let DType::Plain(ty) = header.dtype() else {
            bail!("its elements are records, not numbers")
        };
        let element = Element { kind: ty.type_char(), bytes: ty.size_field() as usize };
        let word = match element.kind {
            TypeChar::Bool | TypeChar::Int | TypeChar::Uint | TypeChar::Float => element.bytes,
            TypeChar::Complex => element.bytes / 2,
            _ => bail!("its elements (`{ty}`) are not numbers"),
        };
        let (shape, size) = (header.shape().to_vec(), header.len() * element.bytes as u64);
        let Some(data) = bytes.get(..size as usize) else {
            bail!("it is cut short: its shape needs {size} bytes, and it has {}", bytes.len());
        };
        let mut data = match header.order() {
            Order::C => data.to_vec(),
            Order::Fortran => to_row_major(data, &header, element.bytes),
        };
        if ty.endianness() == Endianness::Big {
            data.chunks_exact_mut(word).for_each(<[u8]>::reverse);
        }
        Ok(Self { element, shape, data })
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let Element { kind, bytes } = self.element;
        let order = if bytes == 1 { '|' } else { '<' };
        let shape = tuple(&self.shape);
        let header = format!(
            "{{'descr': '{order}{kind}{bytes}', 'fortran_order': False, 'shape': {shape}, }}"
        );
        // With the magic, the version, its length and a newline, the header fills 64-byte blocks.
        let width = (header.len() + 11).next_multiple_of(64) - 11;
        let header = format!("{header:width$}\n");
        let length = (header.len() as u16).to_le_bytes();
        [MAGIC, &[1, 0], &length, header.as_bytes(), &self.data].concat()
    }
}

/// A shape as Python prints it.
pub(super) fn tuple(shape: &[u64]) -> String {
    let sizes: Vec<_> = shape.iter().map(u64::to_string).collect();
    format!("({}{})", sizes.join(", "), if shape.len() == 1 { "," } else { "" })
}

/// Refuses the headers on which `npyz` would overflow, recurse too deeply or allocate wildly.
fn check_header(file: &[u8]) -> Result<()> {
    let (length, rest) = match &file[MAGIC.len()..] {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [_, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => bail!("it is cut short"),
    };
    let header = rest.get(..length as usize).context("it is cut short")?;
    ensure!(header.len() <= MAX_HEADER, "its header is longer than {MAX_HEADER} bytes");
    let brackets = header.iter().filter(|byte| b"([{".contains(byte)).count();
    ensure!(brackets <= 2, "its elements are records, not numbers");
    let text = String::from_utf8_lossy(header);
    // The parser would also take Python's sums and hexadecimal numbers, which NumPy never writes.
    let shape = text.split_once(['(', '[']).and_then(|(_, rest)| rest.split([')', ']']).next());
    let is_plain = |c: char| c.is_ascii_digit() || c.is_ascii_whitespace() || c == ',';
    ensure!(shape.unwrap_or("").chars().all(is_plain), "its shape is not a list of numbers");
    // The element's size and every dimension are among the header's numbers.
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let size = numbers
        .try_fold(1_u64, |size, digits| size.checked_mul(digits.parse::<u64>().ok()?.max(1)));
    ensure!(size.is_some_and(|size| size < 1 << 56), "its shape is too large");
    Ok(())
}

fn to_row_major(data: &[u8], header: &NpyHeader, bytes: usize) -> Vec<u8> {
    let element = |mut index: u64| {
        let mut stored = 0;
        for (&size, &stride) in header.shape().iter().zip(header.strides()).rev() {
            stored += index % size * stride;
            index /= size;
        }
        &data[stored as usize * bytes..][..bytes]
    };
    (0..header.len()).flat_map(element).copied().collect()
}
