//! Decides whether a multiply-add rounds once or twice.
