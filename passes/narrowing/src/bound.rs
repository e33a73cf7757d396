/// What is proved of an exact value.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Bound {}
