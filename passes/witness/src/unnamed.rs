//! Which field a bare `!felt.type` stands for.

use weftc_core::{
    Attr, AttrKind, Diagnostic, Loc, Map, Name, Program, Result, Set, TypeKind, Walk,
};
use weftc_llzk::{FeltType, Fields, felt};

/// The only field that the program names. It is an error if a felt needs one, and there is no only one.
pub(crate) fn only_field(program: &Program, fields: &Fields) -> Result<Option<Name>> {
    let (ir, mut survey) = (&program.ir, Survey::default());
    survey.attrs(program.module.attrs(ir).into_iter().map(|it| it.1), program.module.loc(ir));
    program.module.walk(ir, &mut |op| {
        let attrs = op.attrs(ir).into_iter().map(|it| it.1);
        let results = op.results(ir).into_iter().map(|result| Attr::ty(result.ty(ir)));
        survey.attrs(attrs.chain(results), op.loc(ir));
        Walk::Enter
    });
    let names: Vec<_> = survey.names.keys().copied().collect();
    let cause = match (&names[..], survey.unnamed) {
        ([only], _) => {
            fields.named(only).map_err(|error| error.or_at(survey.names[only]))?;
            return Ok(Some(Name::new(only)));
        }
        (_, None) => return Ok(None),
        ([], _) => "nor does any other".to_owned(),
        (several, _) => format!("the program has several: {}", several.join(", ")),
    };
    let message = format!("this felt names no field, and {cause}");
    let error = Diagnostic::error(survey.unnamed.unwrap_or_default(), message);
    Err(error.with_help("say which field it is in, as in `--field bn254`"))
}

#[derive(Default)]
struct Survey {
    seen: Set<Attr>,
    /// Each with its first use.
    names: Map<&'static str, Loc>,
    /// The first use of a felt type without a field.
    unnamed: Option<Loc>,
}

impl Survey {
    fn attrs(&mut self, attrs: impl Iterator<Item = Attr>, loc: Loc) {
        let mut pending: Vec<_> = attrs.collect();
        while let Some(attr) = pending.pop() {
            if !self.seen.insert(attr) {
                continue;
            }
            match attr.kind() {
                // A constant without a field adopts the field of its reader.
                _ if let Some((_, ty)) = felt::constant_of(attr) => {
                    pending.extend((ty != FeltType::default().ty()).then(|| Attr::ty(ty)));
                }
                AttrKind::Array(items) => pending.extend(items),
                AttrKind::Type(ty) => match (FeltType::of(*ty), ty.kind(), ty.signature()) {
                    (Some(FeltType { field: None }), ..) => {
                        self.unnamed = self.unnamed.or(Some(loc))
                    }
                    (Some(FeltType { field: Some(name) }), ..) => {
                        _ = self.names.entry(name).or_insert(loc)
                    }
                    (_, TypeKind::Dialect { params, .. }, _) => pending.extend(params),
                    (.., Some((inputs, results))) => {
                        pending.extend(inputs.iter().chain(results).map(|&ty| Attr::ty(ty)));
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
}
