//! An exact interpreter for structured programs.
