//! Compiles source in a child process. A few lines can make glslang or naga use up all time, memory or stack, and
//! only a process can be stopped in the middle of that.

mod child;
mod glslang;

pub use child::serve_if_child;

use nirlab::limits::SOURCE_BYTES;
use nirlab::source::{self, Compiled, CompilerFailure, Language};
use std::env;
use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

/// `None` if the text is no source.
pub fn compile(text: &str) -> Result<Option<Compiled>, CompilerFailure> {
    let Some(language) = Language::of(text) else { return Ok(None) };
    // These reach no compiler.
    if language == Language::Spirv || text.len() > SOURCE_BYTES {
        return Ok(source::compile(text, &|job| Ok(glslang::run(job))));
    }
    let output = run_child(text)?;
    if output.status.success() {
        return Ok(serde_json::from_slice(&output.stdout).map_err(io::Error::from)?);
    }
    // The C++ library and Rust's runtime abort with these words, before the child's own watch can act.
    let log = String::from_utf8_lossy(&output.stderr);
    Err(match output.status.code() {
        Some(child::OUT_OF_TIME) => CompilerFailure::Time(language),
        Some(child::OUT_OF_MEMORY) => CompilerFailure::Memory(language),
        _ if log.contains("bad_alloc") || log.contains("memory allocation of") => {
            CompilerFailure::Memory(language)
        }
        _ if log.contains("overflowed its stack") => CompilerFailure::Stack(language),
        _ => CompilerFailure::Crash(output.status.to_string()),
    })
}

fn run_child(source: &str) -> io::Result<Output> {
    let mut child = Command::new(env::current_exe()?)
        .arg(child::FLAG)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // It reads all of the source before it writes anything, so the pipes cannot block each other.
    let written = child.stdin.take().map_or(Ok(()), |mut pipe| pipe.write_all(source.as_bytes()));
    let output = child.wait_with_output()?;
    written.map(|()| output)
}
