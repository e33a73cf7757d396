//! What sets the pace of each loop, as data.

/// What a run has counted at one actor.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub firings: u64,
    /// The cycles in which a bank served it, and in which one refused it.
    pub grants: u64,
    pub conflicts: u64,
}

/// Where the cycles of a launch go. Actors are indices into the netlist.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Paces {
    /// The mean cycles of a launch.
    pub launch: f64,
    /// Those that the iterations of its loops do not account for.
    pub latency: f64,
    /// The chain of dependent firings that ends a launch last.
    pub longest_chain: Vec<Step>,
    /// Outer loops come before the loops in them.
    pub loops: Vec<Pace>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pace {
    /// The actor that gives its phase.
    pub header: usize,
    /// That of the loop around it.
    pub parent: Option<usize>,
    /// The cycles of an iteration.
    pub interval: f64,
    /// In all launches; in one, if none was counted.
    pub iterations: u64,
    /// What those iterations take, less the inner loops that they wait for.
    pub cycles: u64,
    pub limit: Limit,
}

/// Why a loop is no faster.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub enum Limit {
    /// It starts an iteration in every cycle.
    Nothing,
    /// A cycle of dependent firings that spans `distance` iterations. It starts at a carried value.
    Recurrence { steps: Vec<Step>, distance: u32 },
    /// The actor's unit takes an operation only every `interval` cycles.
    Unit { actor: usize, interval: u32 },
    /// Its accesses wait for the banks. If they were counted, the busiest port comes first.
    Banks { ports: Vec<usize> },
    /// Too few tokens fit on these edges, each a producer and a consumer.
    Buffers { edges: Vec<[usize; 2]> },
    /// A run of the loop with this header, and the cycle that ends it.
    InnerLoop { header: usize },
}

/// One link of a chain of dependent firings.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Step {
    Firing {
        actor: usize,
        /// The output that the next link waits for.
        port: u8,
        latency: u32,
        /// The mean cycles for which a port was seen to wait for its bank.
        waiting: f64,
        /// The registers and FIFOs on the way to the next link.
        routing: u32,
    },
    /// A whole run of an inner loop, up to the last token of its actor `exit`.
    Loop { header: usize, exit: usize, cycles: f64 },
}

impl Step {
    /// For a loop, its header.
    pub fn actor(&self) -> usize {
        let (Self::Firing { actor, .. } | Self::Loop { header: actor, .. }) = *self;
        actor
    }
}

impl Limit {
    /// The actors to blame. Those of a recurrence are in order.
    pub fn actors(&self) -> Vec<usize> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Recurrence { steps, .. } => steps.iter().map(Step::actor).collect(),
            &(Self::Unit { actor, .. } | Self::InnerLoop { header: actor }) => vec![actor],
            Self::Banks { ports } => ports.clone(),
            Self::Buffers { edges } => edges.concat(),
        }
    }
}
