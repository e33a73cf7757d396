//! Random loop nests over two arrays, with every kind of carried value.

use fastrand::Rng;

pub(crate) const ARRAY_BYTES: usize = 2048;
const COMBINERS: [&str; 10] =
    ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"];

/// A function `@f(array, array, lower, upper, step, inner trips)`.
pub(crate) struct Nest {
    pub(crate) text: String,
    width: u32,
    is_signed: bool,
}

/// The values that a statement can use.
#[derive(Clone)]
struct Scope {
    values: Vec<String>,
    /// Small numbers that step with the loops, to subscript with.
    indices: Vec<String>,
    /// The current values of what is carried through every loop and selection.
    totals: Vec<String>,
}

struct Writer<'a> {
    rng: &'a mut Rng,
    text: String,
    names: u32,
    combiners: Vec<&'static str>,
}

impl Nest {
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let (ty, width) = [("i8", 8), ("i32", 32), ("i64", 64), ("index", 64)][rng.usize(..4)];
        let (is_signed, count) = (rng.bool(), rng.usize(..3));
        let (lower, upper) = [("%lo", "%hi"), ("%zero", "%hi"), ("%zero", "%few")][rng.usize(..3)];
        let (step, few, stride) =
            (["%one", "%three", "%by"][rng.usize(..3)], rng.u8(2..10), rng.i8(-2..3));
        let combiners = (0..count).map(|_| COMBINERS[rng.usize(..10)]).collect();
        let mut writer = Writer { rng, text: String::new(), names: 0, combiners };
        let totals: Vec<_> = (0..count).map(|index| format!("%t{index}")).collect();
        let inits: String = totals.iter().map(|total| format!(", {total} = %c3")).collect();
        let (values, indices) = (vec!["%x".into(), "%m".into()], vec!["%p".into()]);
        let next = writer.block(Scope { values, indices, totals }, 0);

        let (body, types) = (writer.text, vec!["i64"; count + 1].join(", "));
        let next: String = next.iter().map(|total| format!(", {total}")).collect();
        let results = |name| list((0..=count).map(|index| format!("{name}#{index}")));
        let (inner, outer, all) = (results("%r"), results("%s"), count + 1);
        let widen = match ty {
            "i64" => "arith.addi %i, %c0 : i64".into(),
            "index" => "arith.index_cast %i : index to i64".into(),
            _ => format!("arith.extsi %i : {ty} to i64"),
        };
        let constants: String =
            (-2..=8).map(|n| format!("%c{n} = arith.constant {n} : i64\n")).collect();
        let sign = if is_signed { "" } else { "unsigned" };
        let text = format!(
            "func.func @f(%0: !llvm.ptr, %1: !llvm.ptr, %2: {ty}, %3: {ty}, %4: {ty}, %5: i64) -> ({types}) {{
%s:{all} = structured.spatial_region \"f\" (%a = %0, %b = %1, %lo = %2, %hi = %3, %by = %4, %m = %5)
  : (!llvm.ptr, !llvm.ptr, {ty}, {ty}, {ty}, i64) -> ({types}) attributes {{disjoint = array<i64: 0, 1>}} {{
{constants}%zero = arith.constant 0 : {ty}
%one = arith.constant 1 : {ty}
%three = arith.constant 3 : {ty}
%few = arith.constant {few} : {ty}
%r:{all} = scf.for {sign} %i = {lower} to {upper} step {step} iter_args(%p = %c1{inits}) -> ({types}) : {ty} {{
%x = {widen}
%q = arith.addi %p, %c{stride} : i64
{body}scf.yield %q{next} : {types}
}}
structured.spatial_yield {inner} : {types}
}}
return {outer} : {types}
}}"
        );
        Self { text, width, is_signed }
    }

    /// A short range near 0 or near an end of the type, or a long one with a huge step.
    pub(crate) fn arguments(&self, rng: &mut Rng) -> [u64; 4] {
        let least = if self.is_signed { -1i128 << (self.width - 1) } else { 0 };
        let most = least + (1 << self.width) - 1;
        let (near, step) = (rng.i128(0..14), rng.i128(1..4));
        let [lower, upper, step] = match rng.u8(..6) {
            0 => [most - near, most, step],
            1 => [least, least + near, step],
            2 => [least + step, most - near, most / rng.i128(1..6)],
            _ => [rng.i128(0..3), near, step],
        };
        let bits = |number: i128| number as u64 & u64::MAX >> (64 - self.width);
        [bits(lower), bits(upper), bits(step), rng.u64(..5)]
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Writer<'_> {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn op(&mut self, text: String) -> String {
        let name = self.name();
        self.text += &format!("{name} = {text}\n");
        name
    }

    fn binary(&mut self, op: &str, left: &str, right: &str) -> String {
        self.op(format!("arith.{op} {left}, {right} : i64"))
    }

    fn pick(&mut self, from: &[String]) -> String {
        // Recent values are the likeliest.
        from[self.rng.usize(..from.len()).max(self.rng.usize(..from.len()))].clone()
    }

    fn address(&mut self, scope: &Scope, array: &str) -> String {
        let mut index = format!("%c{}", self.rng.i8(-1..2));
        for (depth, counter) in scope.indices.iter().enumerate() {
            let scales = if depth == 0 { [0, 1, 8, 8] } else { [0, 1, 1, -1] };
            let scale = scales[self.rng.usize(..4)];
            let term = self.binary("muli", counter, &format!("%c{scale}"));
            index = self.binary("addi", &index, &term);
        }
        let gep = "llvm.getelementptr";
        let middle = self.op(format!("{gep} {array}[128] : (!llvm.ptr) -> !llvm.ptr, i64"));
        self.op(format!("{gep} {middle}[{index}] : (!llvm.ptr, i64) -> !llvm.ptr, i64"))
    }

    /// Gives the totals at its end.
    fn block(&mut self, mut scope: Scope, depth: u32) -> Vec<String> {
        if depth < 2 && self.rng.u8(..4) == 0 {
            return self.nested(&scope, depth);
        }
        for _ in 0..self.rng.u8(2..6) {
            let [x, y] = [0, 1].map(|_| self.pick(&scope.values));
            let total = self.rng.choice(0..scope.totals.len());
            match (self.rng.u8(..16), total) {
                (0..=3, _) => {
                    let array = ["%a", "%a", "%b"][self.rng.usize(..3)];
                    let address = self.address(&scope, array);
                    scope.values.push(self.op(format!("llvm.load {address} : !llvm.ptr -> i64")));
                }
                (4..=6, _) => {
                    let address = self.address(&scope, "%b");
                    self.text += &format!("llvm.store {x}, {address} : i64, !llvm.ptr\n");
                }
                (7..=9, Some(at)) => {
                    scope.totals[at] = self.binary(self.combiners[at], &scope.totals[at], &x);
                }
                (10, Some(at)) => {
                    scope.values.push(std::mem::replace(&mut scope.totals[at], x));
                }
                (11, _) => scope.values.push(self.binary("divui", &x, &y)),
                (12..=14, _) if depth < 3 => {
                    scope.totals = self.nested(&scope, depth);
                }
                _ => scope.values.push(self.binary("xori", &x, &y)),
            }
        }
        scope.totals
    }

    /// A loop or a selection, which gives the new totals.
    fn nested(&mut self, scope: &Scope, depth: u32) -> Vec<String> {
        let (count, result) = (scope.totals.len(), self.name());
        // The first result is an induction, or a filler.
        let types = vec!["i64"; count + 1].join(", ");
        let end = |first: &str, totals: &[String]| {
            let values = list([first.to_owned()].into_iter().chain(totals.iter().cloned()));
            format!("scf.yield {values} : {types}\n}}")
        };
        let (mut inside, head) = (scope.clone(), format!("{result}:{} = scf", count + 1));
        if self.rng.u8(..3) == 0 {
            let tested = if self.rng.bool() { "%m".into() } else { self.pick(&scope.values) };
            let condition = self.op(format!("arith.cmpi sgt, {tested}, %c1 : i64"));
            self.text += &format!("{head}.if {condition} -> ({types}) {{\n");
            let totals = self.block(inside, depth + 1);
            self.text +=
                &format!("{} else {{\n{}\n", end("%c0", &totals), end("%c0", &scope.totals));
        } else {
            let upper = ["%m", "%m", "%c3", "%p"][self.rng.usize(..4)];
            let (counter, induction) = (self.name(), self.name());
            inside.totals = (0..count).map(|_| self.name()).collect();
            let pairs = inside.totals.iter().zip(&scope.totals);
            let inits: String = pairs.map(|(own, init)| format!(", {own} = {init}")).collect();
            let start = self.pick(&scope.values);
            self.text += &format!(
                "{head}.for {counter} = %c0 to {upper} step %c1 \
                 iter_args({induction} = {start}{inits}) -> ({types}) : i64 {{\n"
            );
            let next = self.binary("subi", &induction, "%m");
            inside.indices.push(counter);
            inside.values.push(induction);
            let totals = self.block(inside, depth + 1);
            self.text += &format!("{}\n", end(&next, &totals));
        }
        (1..=count).map(|index| format!("{result}#{index}")).collect()
    }
}
