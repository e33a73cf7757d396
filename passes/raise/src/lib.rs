//! Raises branches to structured control flow.
