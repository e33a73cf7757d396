//! The project's chores: tests and benchmarks.

fn main() {}
