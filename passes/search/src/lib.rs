//! The search, and evaluation in stages.
