//! The integer cores.
