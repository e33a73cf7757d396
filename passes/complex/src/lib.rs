//! Lowers complex arithmetic, to scalar code or to library calls.
