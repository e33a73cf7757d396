//! The pipelined floating-point cores.
