//! nirlab's native speed beside that of real Mesa, and beside its own WebAssembly build.
//!
//! Mesa compiles the GLSL in `bench/mesa/` and leaves its dumps in `target/bench/`, so both work on the
//! same shaders.

use nirlab::passes::Step;
use nirlab::playground::{Request, Session, catalog};
use nirlab::text;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, hint::black_box, time::Instant};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// As many as Mesa gets.
const ROUNDS: usize = 15;
/// Each shader, and how often the two sides take turns on it, so that a busy moment of the machine does
/// not hit only one of them. Mesa takes long to compile the largest.
const SHADERS: [(&str, usize); 3] = [("1k", 3), ("10k", 5), ("100k", 1)];
const PASSES: [&str; 5] =
    ["lower_frexp", "opt_copy_prop", "opt_dce", "opt_cse", "opt_constant_folding"];

/// The best time of `work` in milliseconds. Preparing its input and freeing its result do not count.
fn best<I, R>(prepare: impl Fn() -> I, work: impl Fn(&mut I) -> R) -> f64 {
    let once = |_| {
        let mut input = prepare();
        let start = Instant::now();
        let _result = black_box(work(&mut input));
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..ROUNDS).map(once).fold(f64::INFINITY, f64::min)
}

/// The number on the line of a tab-separated report that starts with `name`.
fn figure(report: &str, name: &str) -> Result<f64> {
    let cell = report.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('\t'));
    let number = cell.and_then(|cell| cell.split([' ', '\t']).next());
    Ok(number.ok_or_else(|| format!("no `{name}` in this report:\n{report}"))?.parse()?)
}

/// What `nirlab opt --stats` says of these stages together. Each is the first thing that its process
/// does, so it pays for fresh memory and cold caches, as Mesa's figures do not.
fn cold(path: &Path, passes: &str, stages: &[&str]) -> Result<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..ROUNDS {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nirlab"));
        command.args(["opt", "--stats", "-p", passes]).arg(path).stdout(Stdio::null());
        let report = String::from_utf8(command.output()?.stderr)?;
        best = best.min(stages.iter().map(|stage| figure(&report, stage)).sum::<Result<_>>()?);
    }
    Ok(best)
}

fn dump_path(size: &str) -> PathBuf {
    format!("target/bench/{size}.nir").into()
}

fn output(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(command.stderr(Stdio::inherit()).output()?.stdout)?)
}

fn against_mesa(size: &str, turns: usize) -> Result<()> {
    let path = &dump_path(size);
    let mut count = 0;
    let mut times = [(f64::INFINITY, f64::INFINITY); PASSES.len() + 1];
    for _ in 0..turns {
        let mut peer = Command::new("bench/mesa/mesa-peer");
        let report = output(peer.arg("time").arg(format!("bench/mesa/{size}.comp")).arg(path))?;
        let dump = fs::read_to_string(path)?;
        let shader = text::read(&dump).shader;
        count = shader.instruction_count();
        for (index, (ours, mesas)) in times.iter_mut().enumerate() {
            let time = match PASSES.get(index).copied().map(Step::named).transpose()? {
                Some(step) => best(|| shader.clone(), |shader| step.run(shader)),
                None => best(|| (), |()| text::read(&dump)) + best(|| &shader, |s| text::print(s)),
            };
            let name = format!("nir_{}", PASSES.get(index).unwrap_or(&"print_shader"));
            (*ours, *mesas) = (ours.min(time), mesas.min(figure(&report, &name)?));
        }
    }
    for (index, (ours, mesas)) in times.into_iter().enumerate() {
        let (name, cold) = match PASSES.get(index) {
            Some(&pass) => (pass, cold(path, pass, &[pass])?),
            None => ("read and print", cold(path, "", &["read", "print"])?),
        };
        let ratio = ours / mesas;
        println!("| {name} | {count} | {ours:.3} | {mesas:.3} | {ratio:.2} | {cold:.3} |");
    }
    Ok(())
}

/// All that a keystroke asks of the engine, with the usual passes on. `wasm.mjs` does the same.
fn against_wasm(size: &str, turns: usize) -> Result<()> {
    let paths = [format!("bench/{size}.nir").into(), dump_path(size)];
    let Some(path) = paths.iter().find(|path| path.exists()) else { return Ok(()) };
    let dump = fs::read_to_string(path)?;
    let mut request = Request { steps: catalog().steps, ..Request::default() };
    request.steps.iter_mut().for_each(|step| step.on = true);
    let session = std::cell::RefCell::new(Session::new(|| 0.0));
    let answer = |dump: &mut String| {
        let mut session = session.borrow_mut();
        session.load(std::mem::take(dump), |_| {});
        (session.outline(), session.answer(&request))
    };
    let (mut native, mut wasm) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..turns {
        native = native.min(best(|| dump.clone(), answer));
        let report = output(Command::new("node").arg("bench/wasm.mjs").arg(path))?;
        wasm = wasm.min(figure(&report, "answer")?);
    }
    let count = text::read(&dump).shader.instruction_count();
    println!("| {count} | {native:.1} | {wasm:.1} | {:.2} |", wasm / native);
    Ok(())
}

fn main() -> Result<()> {
    fs::create_dir_all("target/bench")?;
    println!("\n| Stage | Instructions | nirlab | Mesa | Ratio | nirlab, cold |");
    println!("{}|", "| --- ".repeat(6));
    if let Err(error) = SHADERS.into_iter().try_for_each(|(size, turns)| against_mesa(size, turns))
    {
        eprintln!("There is no comparison with Mesa: {error}");
    }
    println!("\n| Instructions | Native | WebAssembly | Ratio |\n{}|", "| --- ".repeat(4));
    SHADERS.into_iter().try_for_each(|(size, turns)| against_wasm(size, turns))
}
