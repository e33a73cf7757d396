//! The Schedule generator.
