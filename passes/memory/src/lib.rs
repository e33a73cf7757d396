//! The MemoryCommunication generator. `docs/memory.md` describes its decisions.

mod buffer;
mod channel;
mod double_buffer;
mod layout;
mod overlap;
mod register;
mod stage;
mod survey;

use weftc_core::Result;
use weftc_passes::{Candidate, Context, Generator, Offspring, OptionDef, Site, StepDef};

use crate::survey::Survey;

/// Publishes the children that one kind of decision makes of one site.
type Decide = fn(&Survey, &mut Offspring) -> Result<()>;

/// Each kind, in the order of its children.
const KINDS: &[(&str, Decide)] = &[
    ("overlap-test", overlap::decide),
    ("register", register::decide),
    ("stage", stage::decide),
    ("layout", layout::decide),
    ("double-buffer", double_buffer::decide),
    ("channel", channel::decide),
];

/// The values of `only`.
const NAMES: [&str; KINDS.len()] = {
    let (mut names, mut index) = ([""; KINDS.len()], 0);
    while index < names.len() {
        names[index] = KINDS[index].0;
        index += 1;
    }
    names
};

inventory::submit!(
    StepDef::generator("memory", "Chooses how a kernel stores and passes its data", |options| {
        let is_wanted =
            |name| options.text("only").is_none() || options.texts("only").any(|only| only == name);
        Box::new(Memory {
            kinds: KINDS
                .iter()
                .filter(|(name, _)| is_wanted(*name))
                .map(|&(_, decide)| decide)
                .collect(),
            drops_parent: options.flag("drop-parent"),
        })
    })
    .searched_first()
    .options(
        const {
            &[
                OptionDef::one_of("only", "Make only this kind of decision", &NAMES).repeated(),
                OptionDef::flag("drop-parent", "Emit only the children"),
            ]
        }
    )
);

struct Memory {
    kinds: Vec<Decide>,
    drops_parent: bool,
}

impl Generator for Memory {
    fn generate(&self, parent: &Candidate, context: &Context, out: &mut Offspring) -> Result<()> {
        if !self.drops_parent {
            out.emit(parent.clone());
        }
        for site in Site::all(parent, context) {
            let survey = Survey::of(parent, &site)?;
            self.kinds.iter().try_for_each(|decide| decide(&survey, out))?;
        }
        Ok(())
    }
}
