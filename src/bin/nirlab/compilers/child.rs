//! The child process: source on standard input, and what it compiles to as JSON on standard output.
//!
//! It watches its own time and memory. That works alike on every system, and outlasts a killed parent.

use super::glslang;
use nirlab::limits::{COMPILER_BYTES, COMPILER_SECONDS, COMPILER_STACK_BYTES};
use nirlab::source;
use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, process, thread};

/// The one argument of a child.
pub const FLAG: &str = "--as-compiler";

// Its exit statuses.
pub const OUT_OF_TIME: i32 = 10;
pub const OUT_OF_MEMORY: i32 = 11;
const BROKEN: i32 = 12;

const WATCH_INTERVAL: Duration = Duration::from_millis(10);

/// In a child, this never returns.
pub fn serve_if_child() {
    if env::args_os().skip(1).eq([FLAG]) {
        process::exit(serve().unwrap_or(BROKEN));
    }
}

fn serve() -> io::Result<i32> {
    let text = io::read_to_string(io::stdin())?;
    let (sender, receiver) = mpsc::channel();
    let compiler = thread::Builder::new().stack_size(COMPILER_STACK_BYTES);
    compiler.spawn(move || sender.send(source::compile(&text, &|job| Ok(glslang::run(job)))))?;

    let start = Instant::now();
    let compiled = loop {
        match receiver.recv_timeout(WATCH_INTERVAL) {
            Ok(compiled) => break compiled,
            Err(RecvTimeoutError::Disconnected) => return Ok(BROKEN),
            Err(_) if start.elapsed().as_secs() >= COMPILER_SECONDS => return Ok(OUT_OF_TIME),
            Err(_) if bytes_in_use() > COMPILER_BYTES => return Ok(OUT_OF_MEMORY),
            Err(_) => {}
        }
    };
    let mut out = io::BufWriter::new(io::stdout());
    serde_json::to_writer(&mut out, &compiled)?;
    out.flush()?;
    Ok(0)
}

fn bytes_in_use() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}
