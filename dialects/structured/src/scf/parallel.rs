//! Loops whose iterations may run in any order.

use weftc_core::{
    Attr, Effect, Ir, Op, OpView, Result, Traits, Type, TypeKind,
    declare::{Syntax, TypeConstraint, constraints::*},
    expect_types, fail, op,
    text::{Argument, OpParser, OpPrinter, OpState, Operand, Parser, RegionStyle},
};

use crate::{
    index_list::{Index, IndexList},
    regions::{
        bind_to_results, only_block, parse_assignments, print_assignments, terminator, types,
        verify_arguments,
    },
};

const LOWER_BOUNDS: IndexList = IndexList { group: "lower_bounds", key: "staticLowerBound" };
const UPPER_BOUNDS: IndexList = IndexList { group: "upper_bounds", key: "staticUpperBound" };
const STEPS: IndexList = IndexList { group: "steps", key: "staticStep" };
const PARALLEL_BOUNDS: &str =
    "`=` ` ` `(` $lower_bounds `)` `to` ` ` `(` $upper_bounds `)` `step` ` ` `(` $steps `)`
    (`init` ` ` `(` $inits^ `)`)?";
const REDUCED_VALUES: &str = "(`(` $values^ `:` type($values) `)`)?";

const RANKED_TENSOR: TypeConstraint =
    TypeConstraint::new("a ranked tensor", |ty| matches!(ty.kind(), TypeKind::Tensor { .. }));

op! {
    /// A nest of loops whose iterations are independent. Each bound and step is a number in the
    /// static list, or, where that holds `i64::MIN`, the next operand of its group.
    pub Forall = "scf.forall" {
        operands {
            lower_bounds: Many(INDEX),
            upper_bounds: Many(INDEX),
            steps: Many(INDEX),
            outputs: Many(RANKED_TENSOR),
        }
        results { results: Many(ANY) }
        attrs {
            static_lower_bounds = "staticLowerBound": One(I64_ARRAY_ATTR),
            static_upper_bounds = "staticUpperBound": One(I64_ARRAY_ATTR),
            static_steps = "staticStep": One(I64_ARRAY_ATTR),
            mapping = "mapping": Optional(ARRAY_ATTR),
        }
        regions { body }
        traits: SINGLE_BLOCK,
        effect: Effect::Regions,
        syntax: Syntax::Custom { parse: parse_forall, print: print_forall },
        verify: verify_forall,
    }

    /// Ends the body of `scf.forall`, and holds the ops that write its outputs.
    pub InParallel = "scf.forall.in_parallel" {
        regions { body }
        traits: TERMINATOR | SINGLE_BLOCK | NO_TERMINATOR | GRAPH_REGIONS,
        effect: Effect::Pure,
        syntax: Syntax::Format("$body attr-dict"),
        verify: verify_in_parallel,
        parents: &["scf.forall"],
    }

    /// A nest of loops whose iterations are independent but for their reductions.
    pub Parallel = "scf.parallel" {
        operands {
            lower_bounds: Many(INDEX),
            upper_bounds: Many(INDEX),
            steps: Many(INDEX),
            inits: Many(ANY),
        }
        results { results: Many(ANY) }
        regions { body }
        traits: SINGLE_BLOCK,
        effect: Effect::Regions,
        syntax: Syntax::Custom { parse: parse_parallel, print: print_parallel },
        verify: verify_parallel,
    }

    /// Ends the body of `scf.parallel`. Each value has a region that combines two of its kind.
    pub Reduce = "scf.reduce" {
        operands { values: Many(ANY) }
        traits: TERMINATOR | SINGLE_BLOCK | MORE_REGIONS,
        effect: Effect::Regions,
        syntax: Syntax::Custom { parse: parse_reduce, print: print_reduce },
        verify: verify_reduce,
        parents: &["scf.parallel"],
    }

    /// Gives the combined value of a reduction.
    pub ReduceReturn = "scf.reduce.return" {
        operands { value: One(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("$value attr-dict `:` type($value)"),
        parents: &["scf.reduce"],
    }
}

impl Forall {
    /// The starts, limits and steps of its counters.
    pub fn ranges(self, ir: &Ir) -> [Vec<Index>; 3] {
        [LOWER_BOUNDS, UPPER_BOUNDS, STEPS].map(|list| list.indices(*self, ir))
    }
}

fn counters<'a>(p: &OpParser<'a>, op: &OpState, names: Vec<Operand<'a>>) -> Vec<Argument<'a>> {
    names.into_iter().map(|name| p.bind(op, name, Type::index())).collect()
}

fn parse_forall<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    let names = p.list("(", ")", Parser::operand)?;
    if p.eat("in") {
        UPPER_BOUNDS.parse(p, op, "(", ")")?;
        op.attr(LOWER_BOUNDS.key, Attr::int_array(64, names.iter().map(|_| 0)));
        op.attr(STEPS.key, Attr::int_array(64, names.iter().map(|_| 1)));
    } else {
        for (word, list) in [("=", LOWER_BOUNDS), ("to", UPPER_BOUNDS), ("step", STEPS)] {
            p.expect(word)?;
            list.parse(p, op, "(", ")")?;
        }
    }
    let mut arguments = counters(p, op, names);
    if p.eat("shared_outs") {
        let names = parse_assignments(p, op, "outputs")?;
        arguments.extend(bind_to_results(p, op, "outputs", names)?);
    }
    let mut body = p.region(op, &arguments)?;
    p.ensure_terminator(op, &mut body, InParallel::build());
    op.region(body);
    p.attr_dict(op)
}

fn print_forall(p: &mut OpPrinter, op: Op) {
    let (ir, forall) = (p.ir, Forall::wrap(op));
    let arguments = only_block(forall.body(ir), ir).arguments(ir);
    let (counters, outputs) = arguments.split_at(STEPS.entries(op, ir).len());
    let is_all =
        |list: IndexList, value| list.entries(op, ir).iter().all(|&entry| entry == Some(value));
    p.str(" (").values(counters).str(")");
    if is_all(LOWER_BOUNDS, 0) && is_all(STEPS, 1) {
        UPPER_BOUNDS.print(p.str(" in "), op, "(", ")");
    } else {
        for (word, list) in [(" = ", LOWER_BOUNDS), (" to ", UPPER_BOUNDS), (" step ", STEPS)] {
            list.print(p.str(word), op, "(", ")");
        }
    }
    let mut style = RegionStyle::NoEntryLabelOrBareTerminator;
    if !outputs.is_empty() {
        print_assignments(p.str(" shared_outs"), outputs, &forall.outputs(ir));
        p.str(" -> (").types_of(outputs).str(")");
        style = RegionStyle::NoEntryLabel;
    }
    p.str(" ")
        .region(forall.body(ir), style)
        .attr_dict(op, &[LOWER_BOUNDS.key, UPPER_BOUNDS.key, STEPS.key]);
}

fn verify_forall(op: Op, ir: &Ir) -> Result<()> {
    let forall = Forall::wrap(op);
    let rank = UPPER_BOUNDS.entries(op, ir).len();
    [LOWER_BOUNDS, UPPER_BOUNDS, STEPS].iter().try_for_each(|list| list.verify(op, rank, ir))?;
    if forall
        .mapping(ir)
        .and_then(Attr::as_array)
        .is_some_and(|mapping| ![0, rank].contains(&mapping.len()))
    {
        fail!(
            op.loc(ir),
            "the mapping of `scf.forall` needs an entry for each of its {rank} loops"
        );
    }
    let outputs = types(&forall.outputs(ir), ir);
    expect_types(ir, op, "results", &op.results(ir), &outputs, "its outputs")?;
    let block = only_block(forall.body(ir), ir);
    verify_arguments(
        op,
        block,
        &[vec![Type::index(); rank], outputs].concat(),
        "its loops and outputs",
        ir,
    )?;
    terminator::<InParallel>(op, block, ir).map(drop)
}

fn verify_in_parallel(op: Op, ir: &Ir) -> Result<()> {
    // The ops that combine parallel results all belong to dialects that Weft does not have.
    match only_block(op.region(ir, 0), ir).ops(ir).find(|op| !op.def(ir).has(Traits::UNREGISTERED))
    {
        Some(inner) => fail!(
            inner.loc(ir),
            "`{}` cannot combine the results of `scf.forall`",
            inner.def(ir).name
        ),
        None => Ok(()),
    }
}

fn parse_parallel<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    let names = p.list("(", ")", Parser::operand)?;
    p.format(op, PARALLEL_BOUNDS)?;
    let results = p.arrow_types()?;
    op.types("inits", results.clone());
    op.types("results", results);
    let arguments = counters(p, op, names);
    let mut body = p.region(op, &arguments)?;
    p.ensure_terminator(op, &mut body, Reduce::build());
    op.region(body);
    p.attr_dict(op)
}

fn print_parallel(p: &mut OpPrinter, op: Op) {
    let (ir, body) = (p.ir, op.region(p.ir, 0));
    p.str(" (")
        .values(&only_block(body, ir).arguments(ir))
        .str(")")
        .format(op, PARALLEL_BOUNDS)
        .arrow_types(op);
    p.str(" ").region(body, RegionStyle::NoEntryLabel).attr_dict(op, &[]);
}

fn verify_parallel(op: Op, ir: &Ir) -> Result<()> {
    let parallel = Parallel::wrap(op);
    let steps = parallel.steps(ir);
    if steps.is_empty()
        || [parallel.lower_bounds(ir).len(), parallel.upper_bounds(ir).len()] != [steps.len(); 2]
    {
        fail!(
            op.loc(ir),
            "`scf.parallel` needs at least one loop, and two bounds and a step for each"
        );
    }
    if steps.iter().any(|step| step.constant_int(ir).is_some_and(|step| step <= 0)) {
        fail!(op.loc(ir), "the steps of `scf.parallel` must be positive");
    }
    let block = only_block(parallel.body(ir), ir);
    verify_arguments(op, block, &vec![Type::index(); steps.len()], "its loops", ir)?;
    let results = types(&op.results(ir), ir);
    expect_types(ir, op, "initial values", &parallel.inits(ir), &results, "its results")?;
    let reduce = terminator::<Reduce>(op, block, ir)?;
    expect_types(
        ir,
        *reduce,
        "operands",
        &reduce.values(ir),
        &results,
        "the results of `scf.parallel`",
    )
}

fn parse_reduce<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, REDUCED_VALUES)?;
    for index in 0..op.operand_count("values") {
        if index > 0 {
            p.expect(",")?;
        }
        op.region(p.region(op, &[])?);
    }
    p.attr_dict(op)
}

fn print_reduce(p: &mut OpPrinter, op: Op) {
    let regions = op.regions(p.ir);
    p.format(op, REDUCED_VALUES)
        .str(" ")
        .separated(regions, |p, region| p.region(region, RegionStyle::Full));
    p.attr_dict(op, &[]);
}

fn verify_reduce(op: Op, ir: &Ir) -> Result<()> {
    let (types, regions) = (types(&op.operands(ir), ir), op.regions(ir));
    if types.len() != regions.len() {
        fail!(op.loc(ir), "`scf.reduce` has {} regions for {} values", regions.len(), types.len());
    }
    types.into_iter().zip(regions).try_for_each(|(ty, region)| {
        let block = only_block(region, ir);
        verify_arguments(op, block, &[ty, ty], "the reduced value", ir)?;
        let end = *terminator::<ReduceReturn>(op, block, ir)?;
        expect_types(ir, end, "operands", &end.operands(ir), &[ty], "the reduced value")
    })
}
