//! Runs a configured Fabric cycle by cycle.
