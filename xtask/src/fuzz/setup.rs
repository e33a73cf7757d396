//! What a program is compiled for, and how.

use fastrand::Rng;

use super::dice::Dice;

/// The file that a generated Fabric is written to.
const FABRIC_FILE: &str = "fabric.mlir";

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Setup {
    pub is_fused: bool,
    pub fabric: Fabric,
    pub search: Search,
    /// Whether the levels go on to the RTL.
    pub on_rtl: bool,
    /// The seed of the RTL's stalls.
    pub stalls: Option<u16>,
}

#[derive(Clone, PartialEq, Debug)]
pub(super) enum Fabric {
    BuiltIn(&'static str),
    /// The flags of `weftc fabric new`.
    New(Vec<String>),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Search {
    Budget(&'static str),
    /// The seed of a `random-chain`.
    Chain(u16),
}

impl Setup {
    /// The RTL runs on `small`, as each Fabric's model takes minutes to build.
    pub(super) fn random(seed: u64, on_rtl: bool) -> Self {
        let mut dice = Dice(Rng::with_seed(!seed));
        let chain = Search::Chain(dice.0.u16(..));
        let [off, fast, full] = ["off", "fast", "full"].map(Search::Budget);
        let search = dice.weighted(&[(4, off), (5, fast), (1, full), (10, chain)]);
        let is_fused = dice.0.bool() && has_fma() && !on_rtl;
        let fabric = match dice.0.u32(..10) {
            _ if on_rtl => Fabric::BuiltIn("small"),
            0..3 => Fabric::BuiltIn("default"),
            3 => Fabric::BuiltIn("large"),
            _ => Fabric::New(grid(&mut dice)),
        };
        let stalls = (on_rtl && dice.0.bool()).then(|| dice.0.u16(..));
        Self { is_fused, fabric, search, on_rtl, stalls }
    }

    pub(super) fn shape(&self) -> &'static str {
        if self.is_fused { "fused" } else { "split" }
    }

    /// The flags under which clang makes the same rounding choices.
    pub(super) fn native_flags(&self) -> &'static [&'static str] {
        if self.is_fused { &["-mfma", "-ffp-contract=on"] } else { &["-ffp-contract=off"] }
    }

    /// The arguments of the `weftc` command that writes the Fabric, if one must.
    pub(super) fn preparation(&self) -> Option<Vec<String>> {
        let Fabric::New(flags) = &self.fabric else { return None };
        Some(
            ["fabric", "new", "-o", FABRIC_FILE]
                .map(String::from)
                .into_iter()
                .chain(flags.clone())
                .collect(),
        )
    }

    /// The flags of `weftc run`.
    pub(super) fn flags(&self, kernels: &[String]) -> Vec<String> {
        let (shape, kernels) = (self.shape(), kernels.join(","));
        let fabric = if let Fabric::BuiltIn(name) = self.fabric { name } else { FABRIC_FILE };
        let search = match self.search {
            Search::Budget(budget) => format!("search{{budget={budget}}},"),
            Search::Chain(seed) => format!("random-chain{{seed={seed}}},"),
        };
        let search = if self.search == Search::Budget("off") { "" } else { &search };
        let mut flags = vec![
            format!("--fabric={fabric}"),
            format!("--shape={shape}"),
            format!(
                "--pipeline=raise,ownership{{kernel={kernels}}},execution-shape{{shape={shape}}},\
                 {search}narrowing,special-math"
            ),
        ];
        flags.extend(self.on_rtl.then(|| "--on=rtl".to_owned()));
        flags.extend(self.stalls.map(|seed| format!("--stalls={seed}")));
        flags
    }

    /// Setups that differ from this in one way, and are plainer.
    pub(super) fn simpler(&self) -> Vec<Self> {
        let mut all = vec![
            Self { on_rtl: false, stalls: None, ..self.clone() },
            Self { stalls: None, ..self.clone() },
            Self { search: Search::Budget("off"), ..self.clone() },
            Self { is_fused: false, ..self.clone() },
        ];
        if let Fabric::New(flags) = &self.fabric {
            all.push(Self { fabric: Fabric::BuiltIn("default"), ..self.clone() });
            all.extend(flags.iter().map(|left_out| {
                let rest = flags.iter().filter(|&flag| flag != left_out).cloned();
                Self { fabric: Fabric::New(rest.collect()), ..self.clone() }
            }));
        }
        all.retain(|other| other != self);
        all
    }
}

/// A grid that can hold most programs, often with little buffer and few banks or tracks.
fn grid(dice: &mut Dice) -> Vec<String> {
    let rows = dice.0.u32(4..=12);
    let columns = dice.0.u32(56..=120).div_ceil(rows);
    let mut flags = vec![
        format!("--rows={rows}"),
        format!("--columns={columns}"),
        format!("--topology={}", dice.pick(&["mesh", "torus", "diagonal"])),
        format!("--fifo-depth={}", dice.pick(&[2, 2, 3, 4, 5, 8, 16, 32, 128])),
    ];
    let optional: [(&str, &[u32]); 7] = [
        ("banks", &[1, 2, 4, 8, 64]),
        ("fifos", &[0, 1, 4]),
        ("ports", &[20, 24, 64]),
        ("slots", &[3, 6]),
        ("word-tracks", &[4, 6, 8]),
        ("bit-tracks", &[0, 2, 8]),
        ("mixed-tiles", &[0, 20]),
    ];
    for (name, values) in optional {
        if dice.percent(35) {
            flags.push(format!("--{name}={}", dice.pick(values)));
        }
    }
    flags
}

fn has_fma() -> bool {
    #[cfg(target_arch = "x86_64")]
    return std::arch::is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    return false;
}
