//! Chooses what runs on the Fabric.
