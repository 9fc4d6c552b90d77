//! The child process: source on standard input, SPIR-V on standard output, and the log on standard error.
//!
//! It watches its own time and memory. That works alike on every system, and outlasts a killed parent.

use super::glslang;
use nirlab::ir::Stage;
use nirlab::limits::{COMPILER_BYTES, COMPILER_SECONDS, COMPILER_STACK_BYTES};
use nirlab::source::{Tool, run_naga};
use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, process, thread};

/// The first argument of a child. The tool's name follows, and for glslang the stage.
const FLAG: &str = "--as-compiler";

// Its exit statuses.
pub const OUT_OF_TIME: i32 = 10;
pub const OUT_OF_MEMORY: i32 = 11;
const BROKEN: i32 = 12;

const WATCH_INTERVAL: Duration = Duration::from_millis(10);

pub fn arguments_for(tool: Tool) -> Vec<&'static str> {
    match tool {
        Tool::Glslang(stage) => vec![FLAG, tool.name(), stage.name()],
        Tool::Naga => vec![FLAG, tool.name()],
    }
}

/// In a child, this never returns.
pub fn serve_if_child() {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let mut tools = Stage::in_glsl().map(Tool::Glslang).chain([Tool::Naga]);
    if let Some(tool) = tools.find(|&tool| arguments == arguments_for(tool)) {
        process::exit(serve(tool).unwrap_or(BROKEN));
    }
}

fn serve(tool: Tool) -> io::Result<i32> {
    let source = io::read_to_string(io::stdin())?;
    let (sender, receiver) = mpsc::channel();
    let compiler = thread::Builder::new().stack_size(COMPILER_STACK_BYTES);
    compiler.spawn(move || {
        sender.send(match tool {
            Tool::Glslang(stage) => glslang::compile(&source, stage),
            Tool::Naga => run_naga(&source),
        })
    })?;

    let start = Instant::now();
    let (words, log) = loop {
        match receiver.recv_timeout(WATCH_INTERVAL) {
            Ok(compiled) => break compiled,
            Err(RecvTimeoutError::Disconnected) => return Ok(BROKEN),
            Err(_) if start.elapsed().as_secs() >= COMPILER_SECONDS => return Ok(OUT_OF_TIME),
            Err(_) if bytes_in_use() > COMPILER_BYTES => return Ok(OUT_OF_MEMORY),
            Err(_) => {}
        }
    };
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_ne_bytes).collect();
    io::stderr().write_all(log.as_bytes())?;
    io::stdout().write_all(&bytes)?;
    io::stdout().flush()?;
    Ok(0)
}

fn bytes_in_use() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}
