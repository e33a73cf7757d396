//! The arguments of the main struct's `@compute`, read from JSON and checked against their types.

use num_bigint::BigInt;
use weftc_core::{Diagnostic, Loc, Name, Op, Result, Set, Type, did_you_mean};
use weftc_llzk::{ArrayType, Constant, FeltType};

use crate::{
    Data,
    json::Json,
    machine::Machine,
    snapshot::{MAX_NESTING, Members},
    value::{Value, fault},
};

/// No field is this wide, and reading a longer number would take long.
const MAX_DIGITS: usize = 2000;

/// Inputs that fit the circuit that read them.
pub struct Inputs {
    arguments: Vec<Data>,
    pub(crate) values: Vec<Value>,
}

impl Inputs {
    /// In the order of `@compute`'s arguments.
    pub fn arguments(&self) -> &[Data] {
        &self.arguments
    }
}

struct Parameter {
    name: Name,
    ty: Type,
    loc: Loc,
}

impl Machine<'_> {
    /// `types` are the bound types of `function`'s arguments.
    pub(crate) fn read_inputs(
        &mut self,
        function: Op,
        types: &[Type],
        json: Json,
    ) -> Result<Inputs> {
        let parameters = self.parameters(function, types)?;
        let given = match (json.array(), json.object()) {
            (Some(items), _) if items.len() > parameters.len() => {
                let message = format!(
                    "there are {} inputs, but the circuit takes {}",
                    items.len(),
                    parameters.len()
                );
                let error = Diagnostic::error(items[parameters.len()].loc(), message);
                return Err(
                    error.with_note(function.loc(self.ir), "its arguments are declared here")
                );
            }
            (Some(items), _) => items.into_iter().map(Some).collect(),
            (_, Some(entries)) => {
                let names = parameters.iter().map(|it| it.name).collect();
                let given = by_name(&entries, &names, "");
                given.map_err(|it| {
                    it.with_note(function.loc(self.ir), "the inputs are declared here")
                })?
            }
            _ => {
                return Err(mismatch(
                    json,
                    "the inputs",
                    "an object, or an array in the arguments' order",
                ));
            }
        };
        let mut inputs = Inputs { arguments: Vec::new(), values: Vec::new() };
        for (index, &Parameter { name, ty, loc }) in parameters.iter().enumerate() {
            let Some(given) = given.get(index).copied().flatten() else {
                let error = Diagnostic::error(loc, format!("the input `{name}` is missing"));
                return Err(error.with_note(json.loc(), format!("add a value of type {ty} here")));
            };
            let value =
                self.read_input(given, ty, &mut name.to_string(), 0).map_err(
                    |error| match error.loc() {
                        Loc::Unknown => error.or_at(loc),
                        _ => error.with_note(loc, format!("`{name}` is declared here")),
                    },
                )?;
            inputs.arguments.push(self.data(&value, Members::All)?);
            inputs.values.push(value);
        }
        Ok(inputs)
    }

    /// An argument with no `function.arg_name` is called `arg0`, `arg1` and so on.
    fn parameters(&self, function: Op, types: &[Type]) -> Result<Vec<Parameter>> {
        let (ir, mut names) = (self.ir, Set::default());
        let attrs = function.attr(ir, "arg_attrs").and_then(|it| it.as_array()).unwrap_or_default();
        let parameter = |(index, &ty): (usize, &Type)| {
            let given = attrs.get(index).and_then(|it| it.get("function.arg_name")?.as_str());
            let name = given.map_or_else(|| Name::new(&format!("arg{index}")), Name::new);
            let argument = function.region(ir, 0).entry(ir).map(|entry| entry.argument(ir, index));
            let loc = argument.map_or(Loc::Unknown, |it| it.loc(ir)).or(function.loc(ir));
            match names.insert(name) {
                true => Ok(Parameter { name, ty, loc }),
                false => Err(Diagnostic::error(loc, format!("two arguments are called `{name}`"))),
            }
        };
        types.iter().enumerate().map(parameter).collect()
    }

    fn read_input(
        &mut self,
        json: Json,
        ty: Type,
        path: &mut String,
        depth: usize,
    ) -> Result<Value> {
        let rank = ArrayType::of(ty).map_or(0, |array| array.dimensions.len());
        if depth + rank > MAX_NESTING {
            return Err(Diagnostic::error(
                json.loc(),
                format!("the inputs nest more than {MAX_NESTING} deep"),
            ));
        }
        let Some(layout) = self.layout(ty)? else { return self.read_number(json, ty, path) };
        let mut items = Vec::new();
        if let Some(array) = ArrayType::of(ty) {
            each_element(json, &layout.sizes, path, &mut |json, path| {
                self.read_input(json, array.element, path, depth + rank)
                    .map(|item| items.push(item))
            })?;
            return Ok(Value::new_aggregate(layout, items));
        }
        let entries =
            json.object().ok_or_else(|| mismatch(json, &format!("`{path}`"), "an object"))?;
        let (names, length) = (layout.records.keys().copied().collect(), path.len());
        for (given, &name) in
            by_name(&entries, &names, &format!("{path}."))?.into_iter().zip(&names)
        {
            *path += &format!(".{name}");
            let missing =
                || Diagnostic::error(json.loc(), format!("the input `{path}` is missing"));
            let (given, ty) = (given.ok_or_else(missing)?, self.record_type(&layout, name)?);
            items.push(self.read_input(given, ty, path, depth + 1)?);
            path.truncate(length);
        }
        Ok(Value::new_aggregate(layout, items))
    }

    fn read_number(&mut self, json: Json, ty: Type, path: &str) -> Result<Value> {
        if FeltType::of(ty).is_none() && ty.scalar().is_none() {
            return Err(fault(format!(
                "the input `{path}` has the type {ty}, whose shape is not known"
            )));
        }
        let mismatch = |expected: &str| mismatch(json, &format!("`{path}`"), expected);
        let text = match json.text() {
            word @ ("true" | "false") if ty == Type::bool() => {
                return Ok(Value::Scalar(Constant::bool(word == "true")));
            }
            text => json.string().unwrap_or_else(|| text.to_owned()),
        };
        let digits = text.strip_prefix('-').unwrap_or(&text);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(mismatch("an integer in decimal digits"));
        }
        let number = (digits.len() <= MAX_DIGITS).then(|| text.parse::<BigInt>().ok()).flatten();
        let value = number.as_ref().map(|number| self.number(number, ty)).transpose()?.flatten();
        let outside = || match self.fields.of(ty) {
            Some(field) => mismatch(&format!("in its field, from 0 to {}", field.prime() - 1)),
            None => mismatch(&format!("a value of type {ty}")),
        };
        let value = value.ok_or_else(outside)?;
        match value.number()? {
            residue if Some(&residue) == number.as_ref() => Ok(value),
            residue => Err(outside().with_help(format!("modulo the prime, it is {residue}"))),
        }
    }
}

fn mismatch(json: Json, subject: &str, expected: &str) -> Diagnostic {
    Diagnostic::error(json.loc(), format!("{subject} must be {expected}, not {}", json.describe()))
}

/// The value that an object gives each of `names`. It may have no other key, and none twice.
fn by_name<'a>(
    entries: &[[Json<'a>; 2]],
    names: &Set<Name>,
    prefix: &str,
) -> Result<Vec<Option<Json<'a>>>> {
    let mut given = vec![None; names.len()];
    for &[key, value] in entries {
        let name = Name::new(&key.string().unwrap_or_else(|| key.describe()));
        let Some(index) = names.get_index_of(&name) else {
            let known: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            let error =
                Diagnostic::error(key.loc(), format!("the circuit has no input `{prefix}{name}`"));
            let hint = did_you_mean(&name, names.iter().map(|name| name.as_str()));
            let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
            return Err(error.with_help(format!("the keys here are: {known}{hint}")));
        };
        if let Some(first) = given[index].replace(value) {
            let error =
                Diagnostic::error(key.loc(), format!("the input `{prefix}{name}` is given twice"));
            return Err(error.with_note(first.loc(), "this is its first value"));
        }
    }
    Ok(given)
}

/// Visits the elements of nested arrays that have these sizes.
fn each_element(
    json: Json,
    sizes: &[usize],
    path: &mut String,
    visit: &mut dyn FnMut(Json, &mut String) -> Result<()>,
) -> Result<()> {
    let Some((&size, rest)) = sizes.split_first() else { return visit(json, path) };
    let Some(items) = json.array().filter(|items| items.len() == size) else {
        return Err(mismatch(json, &format!("`{path}`"), &format!("an array of length {size}")));
    };
    let length = path.len();
    for (index, item) in items.into_iter().enumerate() {
        *path += &format!("[{index}]");
        each_element(item, rest, path, visit)?;
        path.truncate(length);
    }
    Ok(())
}
