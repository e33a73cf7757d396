//! Passes, generators, pipelines, candidates and lineage.
