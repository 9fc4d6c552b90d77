//! nirlab's native speed beside that of real Mesa, and beside its own WebAssembly build.
//!
//! Mesa compiles the GLSL in `bench/mesa/` and leaves its dumps in `target/bench/`, so both work on the
//! same shaders.

use nirlab::passes::Pipeline;
use nirlab::playground::{Request, Session, catalog};
use nirlab::text;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, hint::black_box, time::Instant};

/// As the command line has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// As many as Mesa gets.
const ROUNDS: usize = 15;
/// Each shader, and how often the two sides take turns on it, so that a busy moment of the machine does
/// not hit only one of them. Mesa takes long to compile the largest.
const SHADERS: [(&str, usize); 3] = [("1k", 3), ("10k", 5), ("100k", 2)];
const PASSES: [&str; 6] =
    ["lower_frexp", "opt_copy_prop", "opt_dce", "opt_cse", "opt_constant_folding", "cleanup"];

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

/// One stage's time: Mesa's, ours in a fresh process, and ours when it is repeated as Mesa's is.
fn times(pass: Option<&str>, path: &Path, mesa_report: &str) -> Result<[f64; 3]> {
    let dump = fs::read_to_string(path)?;
    let shader = text::read(&dump).shader;
    let Some(pass) = pass else {
        let warm = best(|| (), |()| text::read(&dump)) + best(|| &shader, |s| text::print(s));
        return Ok([
            figure(mesa_report, "nir_print_shader")?,
            cold(path, "", &["read", "print"])?,
            warm,
        ]);
    };
    // Mesa's is the pass as published.
    let written = pass.replace("lower_frexp", "lower_frexp(exact=false)");
    let pipeline = written.parse::<Pipeline>()?;
    let warm = best(|| shader.clone(), |shader| pipeline.run(shader));
    Ok([figure(mesa_report, &format!("nir_{pass}"))?, cold(path, &written, &[pass])?, warm])
}

fn against_mesa(size: &str, turns: usize) -> Result<()> {
    let path = &dump_path(size);
    let stages = || PASSES.map(Some).into_iter().chain([None]);
    let mut rows = [[f64::INFINITY; 3]; PASSES.len() + 1];
    for _ in 0..turns {
        let mut peer = Command::new("bench/mesa/mesa-peer");
        let report = output(peer.arg("time").arg(format!("bench/mesa/{size}.comp")).arg(path))?;
        for (row, pass) in rows.iter_mut().zip(stages()) {
            let new = times(pass, path, &report)?;
            *row = std::array::from_fn(|column| row[column].min(new[column]));
        }
    }
    for ([mesa, cold, warm], pass) in rows.into_iter().zip(stages()) {
        let name = pass.unwrap_or("read and print");
        let [cold, warm] = [cold, warm].map(|ours| format!("{ours:.3} | {:.2}", ours / mesa));
        println!("| {name} | {size} | {mesa:.3} | {cold} | {warm} |");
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
    let [mut native, mut fast, mut lean] = [f64::INFINITY; 3];
    for _ in 0..turns {
        native = native.min(best(|| dump.clone(), answer));
        let report = output(Command::new("node").arg("bench/wasm.mjs").arg(path))?;
        fast = fast.min(figure(&report, "workbench")?);
        lean = lean.min(figure(&report, "nirlab")?);
    }
    let [fast, lean] = [fast, lean].map(|wasm| format!("{wasm:.1} | {:.2}", wasm / native));
    println!("| {size} | {native:.1} | {fast} | {lean} |");
    Ok(())
}

fn main() -> Result<()> {
    fs::create_dir_all("target/bench")?;
    println!("\n| Stage | Shader | Mesa | `--stats` | Ratio | Warm | Ratio |");
    println!("{}|", "| --- ".repeat(7));
    if let Err(error) = SHADERS.into_iter().try_for_each(|(size, turns)| against_mesa(size, turns))
    {
        eprintln!("There is no comparison with Mesa: {error}");
    }
    println!(
        "\n| Shader | Native | `workbench` | Ratio | `nirlab` | Ratio |\n{}|",
        "| --- ".repeat(6)
    );
    SHADERS.into_iter().try_for_each(|(size, turns)| against_wasm(size, turns))
}
