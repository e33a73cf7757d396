//! Suggestions for mistyped names.

/// Nobody mistypes a longer name, and comparing takes time with the product of the lengths.
const LONGEST: usize = 200;

/// The known name that is closest to a mistyped one, if any is close. Case does not count.
pub(crate) fn closest<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = Some(typed).filter(|typed| typed.len() <= LONGEST)?.to_lowercase();
    let score = |name: &'a str| {
        let lower = Some(name).filter(|name| name.len() <= LONGEST)?.to_lowercase();
        let distance = strsim::osa_distance(&typed, &lower);
        let is_part = typed.len() >= 4 && lower.contains(&typed);
        (distance <= typed.len().div_ceil(3) || is_part).then_some((distance, name))
    };
    known.into_iter().filter_map(score).min().map(|(_, name)| name)
}

/// Suggests the known name that is closest to a mistyped one, if any is close.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(typed, known).map(|name| format!("did you mean `{name}`?"))
}

/// As [`closest`], for names of the form `dialect.name` in which one of the two parts is right.
pub(crate) fn closest_qualified<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let parts = || known.iter().filter_map(|name| name.split_once('.'));
    let (dialect, own) = typed.split_once('.').unwrap_or(("", typed));
    let in_dialect = parts().filter(|it| it.0 == dialect).map(|it| it.1);
    let dialects = || parts().filter(|it| it.1 == own).map(|it| it.0);
    let other_dialect = || match dialect {
        "" => dialects().min(),
        _ => closest(dialect, dialects()),
    };
    let found = closest(own, in_dialect).map(|own| (dialect, own));
    let found = found.or_else(|| Some((other_dialect()?, own)))?;
    known.iter().copied().find(|name| name.split_once('.') == Some(found))
}
