//! Checks a mapping without trusting the mapper.
