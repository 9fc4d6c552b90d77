//! Running and checking, as views ask for them.
