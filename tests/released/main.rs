//! What has been released, and so must go on working. These tests are frozen: add to them, and
//! change one only by an upgrade step from the changelog. They use only the built program and what `cargo doc` shows.
//!
//! They leave open what may still change: the wording of messages, the bytes of a new link, and
//! further passes, options and JSON fields.
#![allow(clippy::unwrap_used, clippy::type_complexity)]

mod builder;
mod checker;
mod command_line;
mod inputs;
mod ir;
mod links;
mod passes;
mod support;
mod text;
