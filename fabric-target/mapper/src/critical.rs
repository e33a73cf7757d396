//! The path or the cycle that is to blame, among constraints on the times of tasks.

/// `to` fires no sooner than `length` after `from`.
#[derive(Clone, Copy)]
pub(crate) struct Constraint {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) length: i64,
    /// The edge that it stands for, in either direction.
    pub(crate) edge: usize,
}

/// The earliest times so far, and the constraint that last raised each.
struct Schedule<'a> {
    constraints: &'a [Constraint],
    times: Vec<i64>,
    causes: Vec<Option<usize>>,
}

/// Constraints that no times can meet, in order round their cycle.
pub(crate) fn positive_cycle(tasks: usize, constraints: &[Constraint]) -> Option<Vec<usize>> {
    let mut schedule = Schedule::new(tasks, constraints);
    for _ in 0..=tasks {
        // Only times on or behind such a cycle keep rising, and causes can close no other cycle.
        let raised = schedule.sweep()?;
        let before = |task: usize| Some(constraints[schedule.causes[task]?].from);
        if let Some(task) = (0..tasks).try_fold(raised, |task, _| before(task)) {
            let mut cycle: Vec<_> = schedule.trail(task).collect();
            cycle.truncate(cycle.iter().position(|&index| constraints[index].from == task)? + 1);
            cycle.reverse();
            return Some(cycle);
        }
    }
    None
}

/// The constraints that lead to the latest task, in order. There must be no positive cycle.
pub(crate) fn longest_path(tasks: usize, constraints: &[Constraint]) -> Vec<usize> {
    let mut schedule = Schedule::new(tasks, constraints);
    (0..tasks).all(|_| schedule.sweep().is_some());
    let latest = (0..tasks).max_by_key(|&task| schedule.times[task]);
    let mut path: Vec<_> = latest.into_iter().flat_map(|task| schedule.trail(task)).collect();
    path.reverse();
    path
}

impl<'a> Schedule<'a> {
    fn new(tasks: usize, constraints: &'a [Constraint]) -> Self {
        Self { constraints, times: vec![0; tasks], causes: vec![None; tasks] }
    }

    /// Applies each constraint once, and gives the last task whose time rose.
    fn sweep(&mut self) -> Option<usize> {
        let mut raised = None;
        for (index, &Constraint { from, to, length, .. }) in self.constraints.iter().enumerate() {
            let time = self.times[from].saturating_add(length);
            if time > self.times[to] {
                (self.times[to], self.causes[to], raised) = (time, Some(index), Some(to));
            }
        }
        raised
    }

    /// The causes of a task's time, backwards, and no more of them than there are tasks.
    fn trail(&self, task: usize) -> impl Iterator<Item = usize> {
        let before = |&index: &usize| self.causes[self.constraints[index].from];
        std::iter::successors(self.causes[task], before).take(self.times.len())
    }
}
