//! Seeded choices.

use fastrand::Rng;

pub(super) struct Dice(pub Rng);

impl Dice {
    pub(super) fn percent(&mut self, chance: u32) -> bool {
        self.0.u32(..100) < chance
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    pub(super) fn weighted<T: Copy>(&mut self, choices: &[(u32, T)]) -> T {
        let mut rest = self.0.u32(..choices.iter().map(|(weight, _)| weight).sum::<u32>());
        let is_hit =
            |&&(weight, _): &&(u32, T)| rest.checked_sub(weight).map(|it| rest = it).is_none();
        choices.iter().find(is_hit).expect("the weights cover the draw").1
    }
}
