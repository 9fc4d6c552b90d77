//! Runs glslang's program, with the settings that `glslang/compile.cpp` has for the page.

use nirlab::source::Stage;
use std::io::{self, ErrorKind};
use std::process::{Command, Stdio};
use std::{env, fs};

const MISSING: &str = "GLSL needs the program `glslangValidator`, which is not on PATH. Install it with \
    `apt install glslang-tools` or `brew install glslang`, or set GLSLANG to its path";

pub fn glslang(source: &str, stage: Stage) -> Result<(Vec<u32>, String), String> {
    run(source, stage).map_err(|error| match error.kind() {
        ErrorKind::NotFound => MISSING.into(),
        _ => format!("glslang could not be run: {error}"),
    })
}

fn run(source: &str, stage: Stage) -> io::Result<(Vec<u32>, String)> {
    let folder = tempfile::tempdir()?;
    let [input, module] = ["source", "module"].map(|name| folder.path().join(name));
    fs::write(&input, source)?;
    // Given as standard input, the source has no folder from which to include files.
    let output = Command::new(env::var_os("GLSLANG").unwrap_or("glslangValidator".into()))
        .args(["--stdin", "-S", stage.extension(), "-V", "--target-env", "vulkan1.2", "-R", "-g"])
        .args(["--auto-map-bindings", "--auto-map-locations", "-o"])
        .arg(&module)
        .stdin(Stdio::from(fs::File::open(input)?))
        .output()?;
    let bytes =
        if output.status.success() { fs::read(module).unwrap_or_default() } else { Vec::new() };
    let words = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    Ok((words, String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into()))
}
