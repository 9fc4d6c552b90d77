//! Compiles GLSL in a child process. A few lines of macros can make glslang use up all time, memory or
//! stack, and only a process can be stopped in the middle of that.

mod child;
mod ffi;

pub use child::serve_if_child;

use nirlab::ir::Stage;
use nirlab::limits::Exceeded;
use std::env;
use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

pub fn glslang(source: &str, stage: Stage) -> Result<(Vec<u32>, String), String> {
    let output =
        run_child(source, stage).map_err(|error| format!("glslang could not be run: {error}"))?;
    let log = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        let words = output.stdout.as_chunks().0.iter().copied().map(u32::from_ne_bytes);
        return Ok((words.collect(), log.into()));
    }
    // The C++ library and Rust's runtime abort with these words, before the child's own watch can act.
    Err(match output.status.code() {
        Some(child::OUT_OF_TIME) => Exceeded::GlslangTime.to_string(),
        Some(child::OUT_OF_MEMORY) => Exceeded::GlslangMemory.to_string(),
        _ if log.contains("bad_alloc") => Exceeded::GlslangMemory.to_string(),
        _ if log.contains("overflowed its stack") => Exceeded::GlslangStack.to_string(),
        _ => format!("glslang crashed on this shader ({})", output.status),
    })
}

fn run_child(source: &str, stage: Stage) -> io::Result<Output> {
    let mut child = Command::new(env::current_exe()?)
        .args([child::FLAG, stage.name()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // It reads all of the source before it writes anything, so the pipes cannot block each other.
    let written = child.stdin.take().map_or(Ok(()), |mut pipe| pipe.write_all(source.as_bytes()));
    let output = child.wait_with_output()?;
    written.map(|()| output)
}
