//! Moves flang's array temporaries from the heap to the stack.

use weftc_core::{Map, Set};

use crate::outline::Outline;

const END: &str = "llvm.lifetime.end.p0";

/// Makes a local array of each heap block that the body frees with no variable in between.
/// Such are the temporaries; a block of the program's own is loaded from its variable to be freed.
pub(crate) fn make_local(module: &Outline, body: &str) -> String {
    if !body.contains("@free(") {
        return body.to_owned();
    }
    // LLVM 22 has dropped the size, and upgrades calls that give one unless it is declared without.
    let is_sized = module.declarations.get(END).is_none_or(|it| it.contains("(i64"));
    let whole = if is_sized { "i64 -1, " } else { "" };
    let descriptors = Descriptors::of(body);
    let freed = |line| freed(line).map(|name| descriptors.base_address(name).unwrap_or(name));
    let all_freed: Set<_> = body.lines().filter_map(freed).collect();
    let mut temporaries = Set::default();
    let rewrite = |line| match (allocated(line), freed(line)) {
        (Some((name, size, metadata)), _) if all_freed.contains(name) => {
            temporaries.insert(name);
            format!("  %{name} = alloca i8, {size}, align 16{metadata}\n")
        }
        (_, Some(name)) if temporaries.contains(name) => {
            format!("  call void @{END}({whole}ptr %{name})\n")
        }
        _ => format!("{line}\n"),
    };
    body.lines().map(rewrite).collect()
}

fn freed(line: &str) -> Option<&str> {
    Some(line.strip_prefix("  call void @free(ptr %")?.split_once(')')?.0)
}

/// The result's name, the size and the metadata of a call to `malloc`.
fn allocated(line: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = line.strip_prefix("  %")?.split_once(" = call ptr @malloc(")?;
    let (size, rest) = rest.split_once(')')?;
    Some((name, size, &rest[rest.find(',').unwrap_or(rest.len())..]))
}

/// Flang frees a temporary such as `matmul`'s through a descriptor, which it writes once, whole.
struct Descriptors<'a> {
    /// The instruction that defines each value.
    definitions: Map<&'a str, &'a str>,
    /// The aggregates that are stored at each address.
    stored: Map<&'a str, Vec<&'a str>>,
}

impl<'a> Descriptors<'a> {
    fn of(body: &'a str) -> Self {
        let definition = |line: &'a str| line.strip_prefix("  %")?.split_once(" = ");
        let store = |line: &'a str| {
            let (value, rest) =
                line.strip_prefix("  store {")?.split_once("} %")?.1.split_once(", ")?;
            Some((value, pointer_in(rest)?.0))
        };
        let mut stored = Map::<_, Vec<_>>::default();
        for (value, address) in body.lines().filter_map(store) {
            stored.entry(address).or_default().push(value);
        }
        Self { definitions: body.lines().filter_map(definition).collect(), stored }
    }

    /// The value that was put in the first field of the descriptor from which `loaded` comes.
    fn base_address(&self, loaded: &str) -> Option<&'a str> {
        let operand = |value: &str, opcode: &str| {
            pointer_in(self.definitions.get(value)?.strip_prefix(opcode)?)
        };
        let (field, _) = operand(loaded, "load ptr,")?;
        let (descriptor, "i32 0, i32 0") = operand(field, "getelementptr {")? else { return None };
        let [contents] = self.stored.get(descriptor)?[..] else { return None };
        let (address, "0") = operand(contents, "insertvalue {")? else { return None };
        Some(address)
    }
}

/// The first pointer operand in `text`, and the operands after it.
fn pointer_in(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once("ptr %")?.1.split_once(", ")?;
    Some((name, rest.split(", !").next()?))
}
