//! Lowers Spatial regions to dataflow graphs.
