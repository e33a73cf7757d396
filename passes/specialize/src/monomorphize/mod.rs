//! `llzk-monomorphize-templates`: a concrete clone of each struct and function that the entry reaches.
//!
//! `plan` finds the instances and `draft` says how each differs from its source. Both only read the
//! program. `emit` then makes the clones.

mod arguments;
mod calls;
mod casts;
mod catalog;
mod draft;
mod emit;
mod instances;
mod plan;
mod subarrays;
mod types;

use weftc_core::{Attr, Block, Ir, Name, Op, Position, Program, Result, verify};
use weftc_llzk::{Fields, Symbols, verify_definition};
use weftc_passes::{Context, OptionDef, Options, Pass, StepDef};

use self::catalog::Catalog;
use crate::{DiscoveryOptions, UnknownLoop};

const MAIN: &str = "llzk.main";
const ORIGIN: &str = "poly.origin";
const ARGUMENTS: &str = "poly.arguments";
const ID: &str = "poly.specialization_id";
/// What stands between a clone's source name and its id.
const INFIX: &str = "__spec_";

/// The limits and assumptions of [`monomorphize`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MonomorphizeOptions {
    /// The most structs and functions, together.
    pub max_specializations: usize,
    /// The field of the felts that name none. Without it, their arithmetic does not fold.
    pub unnamed_field: Option<Name>,
    pub discovery: DiscoveryOptions,
}

impl Default for MonomorphizeOptions {
    fn default() -> Self {
        Self {
            max_specializations: 1000,
            unnamed_field: None,
            discovery: DiscoveryOptions::default(),
        }
    }
}

/// Clones all that `llzk.main` reaches, once for each list of arguments, and points `llzk.main` at
/// its clone. The program must be verified, and is so afterwards.
pub fn monomorphize(program: &mut Program, options: &MonomorphizeOptions) -> Result<()> {
    let (ir, top) = (&mut program.ir, *program.module);
    let (mut symbols, mut fields) = (Symbols::new(ir, top), Fields::new(ir, top)?);
    if let Some(name) = options.unnamed_field {
        fields.assume(&name)?;
    }
    let catalog = Catalog::new(ir, &symbols, &fields, top)?;
    let instances = plan::plan(&catalog, options)?;
    let drafts = instances.iter().map(|instance| {
        draft::draft(&catalog, &instances, instance)
            .map_err(|error| instances.trace(error, Some(instance.key)))
    });
    let drafts = drafts.collect::<Result<Vec<_>>>()?;
    let main = catalog.clone_type(top, &instances[0]);

    let clones: Vec<_> = drafts.iter().map(|draft| emit::emit(ir, draft)).collect();
    top.set_attr(ir, MAIN, Attr::ty(main));
    clones.iter().for_each(|&clone| symbols.insert(ir, clone));
    // A template that verifies may still have an instance that does not.
    instances.iter().zip(clones).try_for_each(|(instance, clone)| {
        let verdict = verify_alone(ir, clone).and_then(|()| verify_definition(ir, clone, &symbols));
        verdict.map_err(|error| instances.trace(error, Some(instance.key)))
    })
}

/// Verifies a definition outside its module, as there each call would index all of its neighbours.
fn verify_alone(ir: &mut Ir, definition: Op) -> Result<()> {
    let end = Position::End(definition.block(ir).expect("it is in a module"));
    let (place, aside) =
        (definition.next(ir).map_or(end, Position::Before), Block::detached(ir, &[]));
    definition.move_to(ir, Position::End(aside));
    let verdict = verify(ir, definition);
    definition.move_to(ir, place);
    Block::erase_all(ir, &[aside]);
    verdict
}

struct Monomorphize(MonomorphizeOptions);

impl Monomorphize {
    fn new(given: &Options) -> Self {
        let mut options = MonomorphizeOptions::default();
        if let Some(limit) = given.integer("max-specializations") {
            options.max_specializations = limit.try_into().unwrap_or(usize::MAX);
        }
        if let Some(limit) = given.integer("max-evaluation-steps") {
            options.discovery.max_steps = limit;
        }
        if given.text("unknown-while") == Some("explore") {
            options.discovery.unknown_while = UnknownLoop::Explore;
        }
        Self(options)
    }
}

impl Pass for Monomorphize {
    fn run(&self, program: &mut Program, _: &Context) -> Result<()> {
        monomorphize(program, &self.0)
    }
}

const OPTIONS: &[OptionDef] = &[
    OptionDef::integer("max-specializations", "The most structs and functions to clone, together"),
    OptionDef::integer("max-evaluation-steps", "The most steps to evaluate in one instance"),
    OptionDef::one_of(
        "unknown-while",
        "Whether to refuse an scf.while whose condition is not known, or to explore it once",
        &["error", "explore"],
    ),
];

inventory::submit!(
    StepDef::pass(
        "llzk-monomorphize-templates",
        "Clones each LLZK struct and function that llzk.main reaches, once for each list of arguments",
        |options| Box::new(Monomorphize::new(options)),
    )
    .options(OPTIONS)
);
