//! How nirlab asks glslang, which is C++ and so lies outside of the core.
//!
//! A few lines of source can make glslang or naga use up all time, memory or stack, and neither can be stopped
//! from within. So whoever compiles does that in a process or a worker that it can end.

use super::Language;
use crate::ir::Stage;
use crate::limits::{COMPILER_BYTES, COMPILER_SECONDS, COMPILER_STACK_BYTES};

/// Whose rules glslang follows. Under each, a binding or a location may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Relaxed, so that plain uniforms are allowed.
    Vulkan,
    OpenGl,
    Hlsl,
}

#[derive(Clone, Copy)]
pub struct GlslangJob<'a> {
    pub source: &'a str,
    pub stage: Stage,
    pub rules: Rules,
    pub only_preprocesses: bool,
}

#[derive(Default)]
pub struct GlslangOutput {
    /// SPIR-V with line numbers. It is empty after an error.
    pub words: Vec<u32>,
    pub preprocessed: String,
    pub log: String,
}

pub type RunGlslang<'a> = &'a dyn Fn(GlslangJob) -> Result<GlslangOutput, CompilerFailure>;

/// Why a compiler gave no output.
#[derive(Debug, thiserror::Error)]
pub enum CompilerFailure {
    #[error("compiling the {} is over the time limit of {COMPILER_SECONDS} seconds", .0.name())]
    Time(Language),
    #[error("compiling the {} is over the memory limit of {} MiB", .0.name(), COMPILER_BYTES >> 20)]
    Memory(Language),
    #[error(
        "the {} is nested too deeply: compiling it is over the stack limit of {} MiB",
        .0.name(),
        COMPILER_STACK_BYTES >> 20
    )]
    Stack(Language),
    #[error("the {} is nested too deeply: compiling it is over the browser's stack limit", .0.name())]
    BrowserStack(Language),
    #[error("the compiler crashed on this shader ({0})")]
    Crash(String),
    #[error("the compiler could not be run: {0}")]
    NotRun(#[from] std::io::Error),
}
