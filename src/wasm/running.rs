//! Bindings for running and checking.
