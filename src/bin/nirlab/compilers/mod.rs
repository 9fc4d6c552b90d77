//! Runs glslang or naga in a child process. A few lines of source can make either use up all time, memory
//! or stack, and only a process can be stopped in the middle of that.

mod child;
mod glslang;

pub use child::serve_if_child;

use nirlab::source::{Tool, ToolFailure, ToolOutput};
use std::env;
use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

pub fn run_tool(source: &str, tool: Tool) -> Result<ToolOutput, ToolFailure> {
    let output = run_child(source, tool).map_err(|error| ToolFailure::NotRun(tool, error))?;
    let log = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        let words = output.stdout.as_chunks().0.iter().copied().map(u32::from_ne_bytes);
        return Ok((words.collect(), log.into()));
    }
    // The C++ library and Rust's runtime abort with these words, before the child's own watch can act.
    Err(match output.status.code() {
        Some(child::OUT_OF_TIME) => ToolFailure::Time(tool),
        Some(child::OUT_OF_MEMORY) => ToolFailure::Memory(tool),
        _ if log.contains("bad_alloc") || log.contains("memory allocation of") => {
            ToolFailure::Memory(tool)
        }
        _ if log.contains("overflowed its stack") => ToolFailure::Stack(tool),
        _ => ToolFailure::Crash(tool, output.status.to_string()),
    })
}

fn run_child(source: &str, tool: Tool) -> io::Result<Output> {
    let mut child = Command::new(env::current_exe()?)
        .args(child::arguments_for(tool))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // It reads all of the source before it writes anything, so the pipes cannot block each other.
    let written = child.stdin.take().map_or(Ok(()), |mut pipe| pipe.write_all(source.as_bytes()));
    let output = child.wait_with_output()?;
    written.map(|()| output)
}
