//! The accuracy that the user gives up.

use weftc_narrowing::Fusion;
use weftc_passes::{OptionDef, Options, Pipeline};
use weftc_sfu::Tier;

use crate::NAME;

/// The gate's option `max-ulp`. Offer it through the `Context`, so that the steps before the gate
/// evaluate special math as the gate will.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Grant {
    /// With one, every special-math op has `afn`, and none has a looser tier.
    pub max: Option<Tier>,
    /// What the step just before the gate does with narrowings to f16.
    pub fusion: Fusion,
}

impl Grant {
    pub(crate) const OPTION: OptionDef = OptionDef::one_of(
        "max-ulp",
        "Grant `afn` to all special math, and allow at most this error",
        &["1", "2", "4"],
    );

    pub(crate) fn from_options(options: &Options) -> Self {
        let max = options.parsed(Self::OPTION.name).and_then(Tier::from_ulps);
        Self { max, fusion: Fusion::Off }
    }

    /// That of the pipeline's gate.
    pub fn of(pipeline: &Pipeline) -> Self {
        let gate = pipeline.steps().iter().find(|step| step.def().name == NAME);
        let own = gate.map_or_else(Self::default, |gate| Self::from_options(gate.options()));
        Self { fusion: Fusion::before_gate(pipeline), ..own }
    }

    /// The gate with this grant, as a step of a pipeline string.
    pub fn gate(self) -> String {
        match self.max {
            Some(tier) => format!("{NAME}{{{}={}}}", Self::OPTION.name, tier.ulps()),
            None => NAME.to_owned(),
        }
    }

    pub(crate) fn loosest(self) -> Tier {
        self.max.unwrap_or(Tier::Ulp4)
    }
}
