//! The calls of Mesa's that do the work of each pass.
