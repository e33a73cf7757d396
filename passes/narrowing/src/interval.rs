//! Intervals of integers that wrap.

/// The widest integers that have intervals, so that their ends fit an `i128` with room to spare.
pub(crate) const MAX_WIDTH: u32 = 64;

/// The integers of one width that are congruent to one from `least` to `most`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Interval {
    least: i128,
    most: i128,
    width: u32,
}

/// The least and the greatest value, under one reading of the bits.
pub(crate) type Ends = [i128; 2];

impl Interval {
    pub(crate) fn full(width: u32) -> Self {
        let half = (1 << width) / 2;
        Self { least: -half, most: (1 << width) - half - 1, width }
    }

    pub(crate) fn new([least, most]: Ends, width: u32) -> Self {
        let full = Self::full(width);
        match most.checked_sub(least) {
            Some(span) if (0..full.span()).contains(&span) => {
                let least = (least.wrapping_sub(full.least) & full.span()) + full.least;
                Self { least, most: least + span, width }
            }
            _ => full,
        }
    }

    fn span(self) -> i128 {
        self.most - self.least
    }

    /// Some ends that are congruent to the values, for arithmetic that wraps.
    pub(crate) fn wrapping(self) -> Ends {
        [self.least, self.most]
    }

    pub(crate) fn signed(self) -> Ends {
        let full = Self::full(self.width);
        if self.most <= full.most { self.wrapping() } else { full.wrapping() }
    }

    pub(crate) fn unsigned(self) -> Ends {
        let modulus = 1 << self.width;
        let least = self.least.rem_euclid(modulus);
        if least + self.span() < modulus { [least, least + self.span()] } else { [0, modulus - 1] }
    }

    pub(crate) fn read(self, is_signed: bool) -> Ends {
        if is_signed { self.signed() } else { self.unsigned() }
    }

    /// The tighter of two intervals that both hold.
    pub(crate) fn tighter(self, other: Self) -> Self {
        if other.span() < self.span() { other } else { self }
    }

    pub(crate) fn or(self, other: Self) -> Self {
        let hull = |[a, b]: Ends, [c, d]: Ends| Self::new([a.min(c), b.max(d)], self.width);
        hull(self.signed(), other.signed()).tighter(hull(self.unsigned(), other.unsigned()))
    }

    /// The results of a function that is monotonic in each argument. It gives `None` on overflow.
    pub(crate) fn corners(
        [a, b]: Ends,
        [c, d]: Ends,
        width: u32,
        function: impl Fn(i128, i128) -> Option<i128>,
    ) -> Self {
        let ends = [(a, c), (a, d), (b, c), (b, d)]
            .into_iter()
            .try_fold([i128::MAX, i128::MIN], |[least, most], (x, y)| {
                function(x, y).map(|it| [least.min(it), most.max(it)])
            });
        ends.map_or(Self::full(width), |ends| Self::new(ends, width))
    }

    /// What any bitwise operation on the two gives: no more bits than the longer has.
    pub(crate) fn bitwise(self, other: Self) -> Self {
        let ones = |value: i128| (1 << (128 - value.max(!value).leading_zeros())) - 1;
        let signed = self.signed().into_iter().chain(other.signed()).map(ones).fold(0, i128::max);
        let unsigned = ones(self.unsigned()[1] | other.unsigned()[1]);
        Self::new([!signed, signed], self.width).tighter(Self::new([0, unsigned], self.width))
    }
}
