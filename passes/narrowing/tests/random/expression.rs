//! Random expressions as MLIR text, each evaluated on many inputs as it is built.

use std::fmt::Write;

use fastrand::Rng;

use crate::real::{HALF, Real, SINGLE};

const INPUTS: usize = 24;

/// What an f32 expression gives on one input.
#[derive(Clone)]
pub(crate) struct Sample {
    /// With no rounding anywhere.
    pub(crate) ideal: Real,
    /// With each operation rounded to f32.
    pub(crate) single: Real,
    /// What a unit that absorbs the last operation rounds to f16. It adds +0 to a product.
    pub(crate) fused: Real,
    /// Whether that is a product, perhaps negated.
    is_product: bool,
}

impl Sample {
    fn new(ideal: Real, unrounded: Real, is_product: bool) -> Self {
        let single = unrounded.rounded(&SINGLE);
        let fused = if is_product { unrounded.plus(&Real::integer(0)) } else { unrounded };
        Self { ideal, single, fused, is_product }
    }

    fn leaf(value: Real) -> Self {
        Self::new(value.clone(), value, false)
    }

    fn apply(op: &str, x: &[&Self]) -> Self {
        let result = |of: fn(&Self) -> &Real| match op {
            "arith.negf" => of(x[0]).negated(),
            "arith.addf" => of(x[0]).plus(of(x[1])),
            "arith.subf" => of(x[0]).plus(&of(x[1]).negated()),
            "arith.mulf" => of(x[0]).times(of(x[1])),
            _ => of(x[0]).times(of(x[1])).plus(of(x[2])),
        };
        let is_product = op == "arith.mulf" || op == "arith.negf" && x[0].is_product;
        Self::new(result(|it| &it.ideal), result(|it| &it.single), is_product)
    }
}

pub(crate) struct Node<T> {
    name: String,
    pub(crate) values: Vec<T>,
}

/// One kernel. Its f32 values are in `floats`, in the order that the text defines them.
pub(crate) struct Kernel {
    rng: Rng,
    arguments: Vec<String>,
    body: String,
    lines: usize,
    pub(crate) floats: Vec<Node<Sample>>,
}

impl Kernel {
    pub(crate) fn random(seed: u64) -> Self {
        let (arguments, body, floats) = Default::default();
        let mut kernel = Self { rng: Rng::with_seed(seed), arguments, body, lines: 0, floats };
        kernel.float(3);
        kernel
    }

    pub(crate) fn text(&self) -> String {
        format!("func.func @k({}) {{\n{}return\n}}", self.arguments.join(", "), self.body)
    }

    fn define(&mut self, op: String) -> String {
        self.lines += 1;
        writeln!(self.body, "%v{} = {op}", self.lines).unwrap();
        format!("%v{}", self.lines)
    }

    fn argument<T>(&mut self, ty: &str, draw: impl Fn(&mut Rng) -> T) -> Node<T> {
        let name = format!("%a{}", self.arguments.len());
        self.arguments.push(format!("{name}: {ty}"));
        Node { name, values: (0..INPUTS).map(|_| draw(&mut self.rng)).collect() }
    }

    /// Gives its index in `floats`.
    fn float(&mut self, depth: u32) -> usize {
        let (op, values) = match self.rng.u32(if depth == 0 { 0..8 } else { 5..26 }) {
            0..3 | 7 => {
                let half = self.argument("f16", |rng| Real::decode(half_bits(rng), 16, &HALF));
                let values = half.values.into_iter().map(Sample::leaf).collect();
                (format!("arith.extf {} : f16 to f32", half.name), values)
            }
            3 | 6 => {
                let special = [0.0, -0.0, 1.0, -1.0, 1.1, 0.5, 3.0, 8196.0, 8197.0, 1e-30, 65504.0];
                let power = 2f32.powi(self.rng.i32(-125..125));
                let bits = self.rng.choice([&special[..], &[power; 3]].concat()).unwrap().to_bits();
                let value = Sample::leaf(Real::decode(bits, 32, &SINGLE));
                (format!("arith.constant 0x{bits:08X} : f32"), vec![value; INPUTS])
            }
            4 | 5 => {
                let (width, is_signed) = (self.rng.choice([8, 16, 32]).unwrap(), self.rng.bool());
                let int = self.integer(width, 3);
                let value = |&bits| Sample::leaf(Real::integer(read(bits, width, is_signed)));
                let op = if is_signed { "sitofp" } else { "uitofp" };
                let values = int.values.iter().map(value).collect();
                (format!("arith.{op} {} : i{width} to f32", int.name), values)
            }
            8..11 => {
                let condition = self.argument("i1", |rng| rng.bool());
                let [a, b] = [(); 2].map(|()| self.float(depth - 1)).map(|it| &self.floats[it]);
                let pick =
                    |at: usize| (if condition.values[at] { a } else { b }).values[at].clone();
                let op = format!("arith.select {}, {}, {} : f32", condition.name, a.name, b.name);
                (op, (0..INPUTS).map(pick).collect())
            }
            kind => {
                let (op, arity) = match kind {
                    11..13 => ("arith.negf", 1),
                    13..16 => ("arith.addf", 2),
                    16..18 => ("arith.subf", 2),
                    18..25 => ("arith.mulf", 2),
                    _ => ("math.fma", 3),
                };
                let depths: Vec<_> = (0..arity).map(|_| self.rng.u32(0..depth)).collect();
                let indices: Vec<_> = depths.into_iter().map(|depth| self.float(depth)).collect();
                let operands = || indices.iter().map(|&index| &self.floats[index]);
                let names: Vec<_> = operands().map(|it| it.name.as_str()).collect();
                let at =
                    |at| Sample::apply(op, &Vec::from_iter(operands().map(|it| &it.values[at])));
                (format!("{op} {} : f32", names.join(", ")), (0..INPUTS).map(at).collect())
            }
        };
        let name = self.define(op);
        self.floats.push(Node { name, values });
        self.floats.len() - 1
    }

    fn constant(&mut self, value: i64, width: u32) -> Node<i64> {
        let op = format!("arith.constant {} : i{width}", read(value, width, true));
        Node { name: self.define(op), values: vec![value; INPUTS] }
    }

    /// Only the low `width` bits of its values count.
    fn integer(&mut self, width: u32, depth: u32) -> Node<i64> {
        let is_signed = self.rng.bool();
        let s = if is_signed { 's' } else { 'u' };
        let kind = self.rng.u32(if depth == 0 { 0..4 } else { 0..16 });
        let name = match kind {
            0 => return self.argument(&format!("i{width}"), |rng| edgy(rng, width)),
            1 => {
                let value = edgy(&mut self.rng, 12);
                return self.constant(value, width);
            }
            2..5 => {
                let from = self.rng.choice([4, 7, 13, 24]).unwrap();
                let from = from + u32::from(from == width);
                let input = self.integer(from, depth.saturating_sub(1));
                let op = if from > width { "trunci".into() } else { format!("ext{s}i") };
                let name = self.define(format!("arith.{op} {} : i{from} to i{width}", input.name));
                let values = input.values.iter().map(|&it| read(it, from, is_signed)).collect();
                return Node { name, values };
            }
            _ => {
                ["add", "sub", "mul", "and", "or", "xor", "shl", "shr", "div", "rem", "min", "max"]
                    [self.rng.usize(..12)]
            }
        };
        let a = self.integer(width, depth - 1);
        let (amount, divisor) =
            (self.rng.i64(..).rem_euclid(width.into()), self.rng.choice([2, 7, -3, 100]));
        let b = match name {
            "shl" | "shr" => self.constant(amount, width),
            "div" | "rem" => self.constant(divisor.unwrap(), width),
            _ => self.integer(width, depth - 1),
        };
        let result = |(&x, &y)| {
            let (x, y) = (read(x, width, is_signed), read(y, width, is_signed));
            match name {
                "add" => x + y,
                "sub" => x - y,
                "mul" => x.wrapping_mul(y),
                "and" => x & y,
                "or" => x | y,
                "xor" => x ^ y,
                "shl" => x << y,
                "shr" => x >> y,
                "div" => x / y,
                "rem" => x % y,
                "min" => x.min(y),
                _ => x.max(y),
            }
        };
        let values = a.values.iter().zip(&b.values).map(result).collect();
        let has_sign = matches!(name, "shr" | "div" | "rem" | "min" | "max");
        let op = if has_sign { format!("{name}{s}i") } else { format!("{name}i") };
        Node { name: self.define(format!("arith.{op} {}, {} : i{width}", a.name, b.name)), values }
    }
}

fn read(bits: i64, width: u32, is_signed: bool) -> i64 {
    if is_signed { bits << (64 - width) >> (64 - width) } else { bits & ((1 << width) - 1) }
}

/// An integer that is often at an end of its range.
fn edgy(rng: &mut Rng, width: u32) -> i64 {
    let (top, any) = (1 << (width - 1), read(rng.i64(..), width, true));
    rng.choice([0, 1, -1, top - 1, -top, any, any, any]).unwrap()
}

/// A finite f16 that is often zero, the least or the greatest.
fn half_bits(rng: &mut Rng) -> u32 {
    let any = rng.u32(..0x7c00);
    rng.choice([0, 1, 0x7bff, any, any, any, any, any]).unwrap() | u32::from(rng.bool()) << 15
}
