//! Alias and dependence analysis.
