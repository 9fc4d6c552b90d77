//! The two compilers that nirlab borrows: glslang and naga.
//!
//! A few lines of source can make either one use up all time, memory or stack, and neither can be stopped
//! from within. The core does no I/O, so its caller runs them, in a process or a worker that it can end.

use crate::ir::Stage;
use crate::limits::{COMPILER_BYTES, COMPILER_SECONDS, COMPILER_STACK_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Compiles Vulkan GLSL under its relaxed rules. It adds line numbers, and assigns the bindings and
    /// locations that are missing.
    Glslang(Stage),
    /// Is run by calling `run_naga`.
    Naga,
}

/// The SPIR-V, which is empty after an error, and the tool's log.
pub type ToolOutput = (Vec<u32>, String);

/// Runs a tool on a source text.
pub type RunTool<'a> = &'a dyn Fn(&str, Tool) -> Result<ToolOutput, ToolFailure>;

/// Why a tool gave no output.
#[derive(Debug, thiserror::Error)]
pub enum ToolFailure {
    #[error("compiling the {} is over the time limit of {COMPILER_SECONDS} seconds", .0.language())]
    Time(Tool),
    #[error("compiling the {} is over the memory limit of {} MiB", .0.language(), COMPILER_BYTES >> 20)]
    Memory(Tool),
    #[error(
        "the {} is nested too deeply: compiling it is over the stack limit of {} MiB",
        .0.language(),
        COMPILER_STACK_BYTES >> 20
    )]
    Stack(Tool),
    #[error("the {} is nested too deeply: compiling it is over the browser's stack limit", .0.language())]
    BrowserStack(Tool),
    #[error("{} crashed on this shader ({})", .0.name(), .1)]
    Crash(Tool, String),
    #[error("{} could not be run: {}", .0.name(), .1)]
    NotRun(Tool, std::io::Error),
}

impl Tool {
    pub fn name(self) -> &'static str {
        if self == Self::Naga { "naga" } else { "glslang" }
    }

    fn language(self) -> &'static str {
        if self == Self::Naga { "WGSL" } else { "GLSL" }
    }
}
