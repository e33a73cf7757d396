//! The dialect that describes a Fabric.
