//! Runs a dataflow graph token by token.
