//! The configuration image.
