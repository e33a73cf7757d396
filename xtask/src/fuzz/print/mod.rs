//! Programs as C. All that keeps them well defined is here.

mod arrays;
mod function;
mod loops;
mod value;

use std::collections::BTreeSet;

use self::{arrays::BEFORE, function::Uses};
use super::ast::{Function, INT, Integer, Launch, Program, Size, Storage};

/// A file that runs each program, and prints a digest of its memory after each launch.
pub(super) struct Source {
    pub text: String,
    /// The line on which each program starts.
    starts: Vec<usize>,
}

impl Source {
    pub(super) fn of(programs: &[Program]) -> Self {
        let (mut text, mut starts) = (include_str!("harness.c").to_owned(), Vec::new());
        for program in programs {
            starts.push(text.lines().count() + 1);
            text += &program.definitions();
        }
        text += "\nint main(void) {\n";
        text.extend(programs.iter().map(|program| format!("  test{}();\n", program.seed)));
        Self { text: text + "}\n", starts }
    }

    /// The index of the program that has this line.
    pub(super) fn program_at(&self, line: usize) -> Option<usize> {
        self.starts.iter().rposition(|&start| start <= line)
    }
}

impl Program {
    pub(super) fn kernel_name(&self) -> String {
        format!("kernel{}", self.seed)
    }

    fn size_parameter(&self, size: Size) -> (&'static str, Integer) {
        match size {
            Size::N => ("n", self.size_type),
            Size::M => ("m", self.size_type),
            Size::Width => ("w", self.size_type),
            Size::Stride => ("s", self.size_type),
            Size::Offset => ("k", INT),
        }
    }

    fn definitions(&self) -> String {
        let (helper_name, (helper, shared)) =
            (format!("helper{}", self.seed), function::body(self, &self.helper, None));
        let passed = self.parameters(&shared).map(|(name, _)| name + ", ");
        let call = format!("{helper_name}({}", passed.collect::<String>());
        let (kernel, mut uses) = function::body(self, &self.kernel, Some(&call));
        let mut functions = String::new();
        if uses.calls_helper {
            uses.sizes.extend(&shared.sizes);
            uses.arrays.extend(&shared.arrays);
            let signature = self.signature(&helper_name, &self.helper, &shared);
            functions += &format!("\nstatic {signature} {{\n{helper}}}\n");
        }
        let signature = self.signature(&self.kernel_name(), &self.kernel, &uses);
        functions += &format!("\n{signature} {{\n{kernel}}}\n");

        let owners = |array| self.launches.iter().map(move |launch| self.owner(array, launch));
        let mut memory: BTreeSet<_> = uses.arrays.iter().copied().flat_map(owners).collect();
        memory.retain(|&array| self.arrays[array].storage != Storage::Local);
        let mut text = "\n".to_owned();
        if uses.arrays.iter().any(|&array| self.arrays[array].element.is_none()) {
            let fields = self.fields.iter().enumerate().map(|(at, ty)| format!(" {ty} f{at};"));
            text += &format!("struct record{} {{{} }};\n", self.seed, fields.collect::<String>());
        }
        text.extend(memory.iter().map(|&array| self.global(array)));
        memory.retain(|&array| self.arrays[array].storage != Storage::Table);
        text + &functions + &self.test(&uses, &memory)
    }

    /// The name and the declaration of each size and array that a function is given.
    fn parameters(&self, uses: &Uses) -> impl Iterator<Item = (String, String)> {
        let sizes = uses.sizes.iter().map(|&size| {
            let (name, ty) = self.size_parameter(size);
            (name.to_owned(), format!("{ty} {name}"))
        });
        sizes.chain(self.pointers(uses).map(|array| {
            let name = self.array_name(array);
            let declarator = self.arrays[array].declarator(&name);
            (name, format!("{} {declarator}", self.element_name(array)))
        }))
    }

    fn pointers(&self, uses: &Uses) -> impl Iterator<Item = usize> {
        uses.arrays.iter().copied().filter(|&array| self.arrays[array].is_parameter())
    }

    fn signature(&self, name: &str, function: &Function, uses: &Uses) -> String {
        let inputs = (0..function.inputs).map(|at| format!("{} v{at}", function.variables[at]));
        let all: Vec<_> = self.parameters(uses).map(|(_, it)| it).chain(inputs).collect();
        format!("{} {name}({})", function.result_type, all.join(", "))
    }

    /// The array in whose memory `array` lies.
    fn owner(&self, array: usize, launch: &Launch) -> usize {
        let owner = launch.targets[array].owner;
        if self.arrays[array].may_point_into(self.arrays[owner]) { owner } else { array }
    }

    fn global(&self, index: usize) -> String {
        let array = self.arrays[index];
        let (ty, name) = (self.element_name(index), self.memory_name(index));
        if array.storage != Storage::Table {
            return format!("{ty} {name}{};\n", array.dimensions());
        }
        let mut random = fastrand::Rng::with_seed(self.seed);
        let values: Vec<_> = (0..array.length()).map(|_| random.u8(..100).to_string()).collect();
        format!("static const {ty} {name}{} = {{{}}};\n", array.dimensions(), values.join(", "))
    }

    /// The function that makes the launches.
    fn test(&self, uses: &Uses, memory: &BTreeSet<usize>) -> String {
        let Self { seed, kernel, .. } = self;
        let mut text = format!("\nHOST static void launch{seed}(int data");
        let parameters: Vec<_> = self.parameters(uses).collect();
        text.extend(parameters.iter().map(|(_, it)| format!(", {}", it.replace("restrict ", ""))));
        text += ") {\n";
        // Each object has a seed of its own, so that its data stays as the program shrinks.
        let fill = |object: usize, cells: &str| {
            format!("  state = {seed}u * 4096 + data * 64 + {object}, EACH(fill, {cells});\n")
        };
        let mut absorb = "  digest = 0, EACH(absorb, result, 0, 1);\n".to_owned();
        for &index in memory {
            let (array, ty) = (self.arrays[index], self.element_name(index));
            let fields = match array.element {
                Some(_) => vec![String::new()],
                None => (0..self.fields.len()).map(|field| format!(".f{field}")).collect(),
            };
            for (at, field) in fields.iter().enumerate() {
                let first = format!("(({ty} *){})[0]{field}", self.memory_name(index));
                let cells = format!("{first}, sizeof({ty}), {}", array.length());
                text += &fill(8 + 4 * index + at, &cells);
                absorb += &format!("  EACH(absorb, {cells});\n");
            }
        }
        let mut arguments: Vec<_> = parameters.into_iter().map(|(name, _)| name).collect();
        for (input, ty) in kernel.variables[..kernel.inputs].iter().enumerate() {
            text += &format!("  {ty} v{input};\n{}", fill(input, &format!("v{input}, 0, 1")));
            arguments.push(format!("v{input}"));
        }
        let (ty, name) = (kernel.result_type, self.kernel_name());
        text += &format!("  {ty} result = {name}({});\n{absorb}", arguments.join(", "));
        text += &format!("  printf(\"{name} %016lx\\n\", digest);\n}}\n");

        text += &format!("\nHOST static void test{seed}(void) {{\n");
        for launch in &self.launches {
            let sizes = uses.sizes.iter().map(|&size| format!(", {}", launch.sizes[size as usize]));
            let pointers = self.pointers(uses).map(|array| {
                let (ty, owner) = (self.element_name(array), self.owner(array, launch));
                let offset = BEFORE + i128::from(launch.targets[array].offset);
                format!(", (void *)(({ty} *){} + {offset})", self.memory_name(owner))
            });
            let (is_extreme, data) = (u8::from(launch.is_extreme), launch.data);
            let arguments: String = sizes.chain(pointers).collect();
            text += &format!("  is_extreme = {is_extreme}, launch{seed}({data}{arguments});\n");
        }
        text + "}\n"
    }
}
