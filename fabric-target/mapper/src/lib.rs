//! Places, routes and buffers a dataflow graph.
