//! The cores that divide and take square roots.
