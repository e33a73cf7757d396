//! The gate: lowers a candidate and checks that the Fabric admits it.
