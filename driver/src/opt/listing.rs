//! `--list-passes` and `--mlir-timing`.

use std::time::{Duration, Instant};

use weftc_passes::{Role, StepDef};

pub(super) fn passes() -> String {
    let mut text = String::new();
    for def in StepDef::all() {
        let role = match def.role {
            Role::Pass(_) => "pass",
            Role::Generator(_) => "generator",
            Role::Gate(_) => "generator, the gate",
        };
        let aliases: String = def.aliases.iter().map(|alias| format!(", also {alias}")).collect();
        text += &format!("{} ({role}{aliases})\n    {}\n", def.name, def.description);
        for option in def.options {
            let required = if option.is_required { " (required)" } else { "" };
            let repeated = if option.is_repeated { " (may be repeated)" } else { "" };
            let usage = format!("{}={}", option.name, option.kind);
            text += &format!("      {usage:<22} {}{required}{repeated}\n", option.description);
        }
    }
    text
}

/// Wall time by stage, in the order of first use.
#[derive(Default)]
pub(super) struct Timings(weftc_core::Map<&'static str, Duration>);

impl Timings {
    pub(super) fn measure<T>(&mut self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        *self.0.entry(stage).or_default() += start.elapsed();
        result
    }

    pub(super) fn report(&self) -> String {
        let total: Duration = self.0.values().sum();
        let row = |(stage, time): (&&str, &Duration)| {
            let share = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
            format!("  {:8.4} ({share:5.1}%)  {stage}\n", time.as_secs_f64())
        };
        let rows: String = self.0.iter().chain([(&"Total", &total)]).map(row).collect();
        format!("Execution time report\n  ----Wall Time----  ----Name----\n{rows}")
    }
}
