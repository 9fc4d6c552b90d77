//! The native tests, in one binary so that they link once.
#![allow(clippy::unwrap_used)]

mod alu;
mod blame;
mod checking;
mod cli;
mod control_flow;
mod course;
mod diff;
mod docs;
mod dumps;
mod editor;
mod errors;
mod findings;
mod informal;
mod invalid;
mod lanes;
mod links;
mod logs;
mod mesa_extras;
mod old_syntax;
mod pairs;
mod passes;
mod pastes;
mod pictures;
mod playground;
mod properties;
mod reporting;
mod run_panel;
mod running;
mod slips;
mod source;
mod support;
mod verdicts;
mod vulkan;
