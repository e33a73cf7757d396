//! The counts of a campaign.

use std::{collections::BTreeMap, fmt};

use super::{trial::Finding, verdict::Verdict};

type Counts = BTreeMap<String, usize>;

#[derive(Default)]
pub(super) struct Tally {
    /// Of each program that was mapped.
    actors: Vec<u64>,
    decisions: Counts,
    refused: Counts,
    failed: Counts,
}

impl Tally {
    /// Gives how many programs had already met this finding's refusal or failure.
    pub(super) fn add(&mut self, Finding { batch, verdict }: &Finding) -> usize {
        let count = |counts: &mut Counts, key: &String| {
            let count = counts.entry(key.clone()).or_default();
            std::mem::replace(count, *count + batch.programs.len())
        };
        match verdict {
            Verdict::Mapped(mapped) => {
                self.actors.push(mapped.actors);
                for kind in &mapped.decisions {
                    count(&mut self.decisions, kind);
                }
                0
            }
            Verdict::Refused(cause) => count(&mut self.refused, cause),
            Verdict::Failed(failure) => count(&mut self.failed, &failure.cause),
        }
    }

    pub(super) fn mapped(&self) -> usize {
        self.actors.len()
    }

    pub(super) fn failed(&self) -> usize {
        self.failed.values().sum()
    }

    pub(super) fn headline(&self) -> String {
        let (mapped, failed) = (self.mapped(), self.failed());
        let refused: usize = self.refused.values().sum();
        let all = mapped + refused + failed;
        format!("{all} programs: {mapped} mapped, {refused} refused, {failed} failed")
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        let mut actors = self.actors.clone();
        actors.sort_unstable();
        if let Some(most) = actors.last() {
            let (median, tiny) = (actors[actors.len() / 2], actors.partition_point(|&it| it < 10));
            writeln!(f, "actors: median {median}, most {most}, fewer than 10 in {tiny} programs")?;
        }
        let parts = [
            ("mapped with", &self.decisions),
            ("refused:", &self.refused),
            ("failed:", &self.failed),
        ];
        for (label, counts) in parts {
            counts.iter().try_for_each(|(key, count)| writeln!(f, "{count:>6} {label} {key}"))?;
        }
        Ok(())
    }
}
