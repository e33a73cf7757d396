//! The configuration image: the words that a Fabric's configuration port loads.
//! `docs/fabric.md` has the layout.

mod container;
mod decode;
mod encode;
pub mod layout;
mod registers;

pub use container::port_writes;
pub use decode::decode;
pub use encode::encode;
use weftc_core::Name;
use weftc_fabric_model::{Function, Route, Timing, UnitId};

/// What an image makes of a Fabric.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Configuration {
    /// How many arguments a launch takes.
    pub arguments: usize,
    /// The units in use. Their results are numbered from 0 without a gap.
    pub units: Vec<UnitSetting>,
    /// Every routed input is the end of one hop.
    pub routes: Vec<Route>,
}

#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct UnitSetting {
    pub unit: UnitId,
    pub function: Function,
    pub timing: Timing,
    pub inputs: Vec<InputMode>,
}

/// How one input of a unit gets its values.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum InputMode {
    Tokens,
    /// One token arrives, and is never popped.
    Held,
    Constant(u64),
    Argument(u16),
}

impl InputMode {
    fn is_routed(self) -> bool {
        matches!(self, Self::Tokens | Self::Held)
    }
}

/// Why an image is refused.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    #[error("this is not a Weft configuration image")]
    NotAnImage,
    #[error("the image has format {0}, and this Weft reads only format {VERSION}", VERSION = container::VERSION)]
    Version(u32),
    #[error("the image is damaged: its checksum does not match")]
    Damaged,
    #[error("the image was made for another Fabric than `{0}`")]
    Foreign(Name),
    #[error("the image is invalid: {0}")]
    Invalid(&'static str),
}
