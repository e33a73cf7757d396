//! The syntax that several dialects share.

use weftc_core::{
    Attr, AttrKind, Ir, Op, Result, Value,
    declare::AttrConstraint,
    text::{OpParser, OpPrinter, OpState},
};

use crate::types::{FeltType, parse_within, print_within};

pub(crate) const PATH_ATTR: AttrConstraint =
    AttrConstraint::new("a symbol reference", |attr| matches!(attr.kind(), AttrKind::SymbolRef(_)));
const GROUP_SIZES: &str = "mapOpGroupSizes";
const DIMENSION_COUNTS: &str = "numDimsPerMap";

/// A format, then `:` and the types of the named groups, then attributes.
macro_rules! typed {
    ($format:literal, $($group:literal),+) => {
        weftc_core::declare::Syntax::Custom {
            parse: |p, op| {
                p.format(op, $format)?;
                $crate::syntax::parse_types(p, op, &[$($group),+])
            },
            print: |p, op| $crate::syntax::print_types(p.format(op, $format), op, &[$($group),+]),
        }
    };
}
pub(crate) use typed;

/// Where ops work on scalars, an omitted type repeats the last, or else is `i1` or a felt of no field.
pub(crate) fn parse_types(p: &mut OpParser, op: &mut OpState, groups: &[&str]) -> Result<()> {
    let dialect = op.def().dialect();
    let may_omit = matches!(dialect, "felt" | "bool" | "cast" | "constrain");
    let only = op.def().operands.first().and_then(|group| group.constraint.only);
    let mut ty = only.filter(|_| dialect == "bool").map_or(FeltType::default().ty(), |only| only());
    for (index, group) in groups.iter().enumerate() {
        let separator = if index == 0 { ":" } else { "," };
        if !may_omit || p.peek(separator) {
            p.expect(separator)?;
            ty = parse_within(p, if *group == "array" { group } else { dialect })?;
        } else if op.def().name == "cast.tofelt" {
            ty = FeltType::default().ty();
        }
        op.types(group, [ty]);
    }
    p.attr_dict(op)
}

pub(crate) fn print_types(p: &mut OpPrinter, op: Op, groups: &[&str]) {
    let (ir, def) = (p.ir, op.def(p.ir));
    let value = |name: &&str| match def.operands.iter().position(|group| group.name == *name) {
        Some(group) => op.operand_group(ir, group)[0],
        None => op.result(ir, 0),
    };
    for (index, group) in groups.iter().enumerate() {
        let ty = value(group).ty(ir);
        p.str(if index == 0 { " : " } else { ", " });
        // The prefix goes where the op fixes the kind of aggregate.
        match (def.dialect(), index) {
            ("array" | "pod" | "struct", 0) => print_within(p, ty),
            _ if def.name == "array.insert" => print_within(p, ty),
            _ => _ = p.ty(ty),
        }
    }
    print_other_attrs(p, op);
}

/// Writes the attributes that the op does not declare.
pub(crate) fn print_other_attrs(p: &mut OpPrinter, op: Op) {
    let declared = op.def(p.ir).attrs.iter().map(|slot| slot.name);
    let elided: Vec<_> =
        declared.chain([GROUP_SIZES, DIMENSION_COUNTS, "operandSegmentSizes"]).collect();
    p.attr_dict(op, &elided);
}

/// The inputs of one affine map.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct MapOperands {
    pub dimensions: Vec<Value>,
    pub symbols: Vec<Value>,
}

/// The inputs that a call, `array.new` or `pod.new` gives each affine map in its result type.
/// It is `None` for any other op, and if the op's group sizes do not add up.
pub fn map_operands(op: Op, ir: &Ir) -> Option<Vec<MapOperands>> {
    let group = op.def(ir).operands.iter().position(|group| group.name == "map_operands")?;
    let values = op.operand_group(ir, group);
    let counts = |key| op.attr(ir, key).and_then(Attr::as_int_array).unwrap_or_default();
    let (mut rest, mut maps) = (&values[..], Vec::new());
    for (&size, &dimensions) in counts(GROUP_SIZES).iter().zip(counts(DIMENSION_COUNTS)) {
        let own;
        (own, rest) = rest.split_at_checked(size.try_into().ok()?)?;
        let (dimensions, symbols) = own.split_at_checked(dimensions.try_into().ok()?)?;
        maps.push(MapOperands { dimensions: dimensions.to_vec(), symbols: symbols.to_vec() });
    }
    rest.is_empty().then_some(maps)
}

pub(crate) fn verify_maps(op: Op, ir: &Ir) -> Result<()> {
    if map_operands(op, ir).is_none() {
        weftc_core::fail!(
            op.loc(ir),
            "`{GROUP_SIZES}` and `{DIMENSION_COUNTS}` do not match the map operands"
        );
    }
    Ok(())
}

/// Takes `(%d)[%s], ...`.
pub(crate) fn parse_maps<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    let (mut sizes, mut dimension_counts) = (Vec::new(), Vec::new());
    while sizes.is_empty() || p.eat(",") {
        p.expect("(")?;
        let mut operands = p.operands()?;
        p.expect(")")?;
        dimension_counts.push(operands.len() as i64);
        if p.eat("[") {
            operands.extend(p.operands()?);
            p.expect("]")?;
        }
        sizes.push(operands.len() as i64);
        op.operands("map_operands", operands);
    }
    op.attr(GROUP_SIZES, Attr::int_array(32, sizes));
    op.attr(DIMENSION_COUNTS, Attr::int_array(32, dimension_counts));
    Ok(())
}

/// Takes `{(%d)[%s], ...}` if it comes next.
pub(crate) fn parse_braced_maps<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    if p.eat("{") && !p.eat("}") {
        parse_maps(p, op)?;
        p.expect("}")?;
    }
    Ok(())
}

pub(crate) fn print_maps(p: &mut OpPrinter, op: Op, open: &str, close: &str) {
    let maps = map_operands(op, p.ir).unwrap_or_default();
    if maps.is_empty() {
        return;
    }
    p.str(open).separated(maps, |p, map| {
        p.str("(").values(&map.dimensions).str(")");
        if map.symbols.is_empty() { p } else { p.str("[").values(&map.symbols).str("]") }
    });
    p.str(close);
}
