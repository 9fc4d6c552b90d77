//! The command line: its arguments here, and a file for each command.

mod blame;
mod case;
mod check;
mod diff;
mod draw;
mod export;
mod glslang;
mod grade;
mod gradebook;
mod input;
mod link;
mod list;
mod lowering;
mod messages;
mod opt;
mod output;
mod passes;
mod prove;
mod reduce;
mod report;
mod run;

use clap::{Args, CommandFactory, Parser, Subcommand};
use messages::Failure;
use nirlab::ir::Stage;
use std::process::ExitCode;

/// Where `npm start` serves the playground.
const DEFAULT_BASE: &str = "http://localhost:5173/";

/// A run is short and takes much fresh memory, which this allocator gets in large pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs lowering passes on NIR, the IR of Mesa's shader compilers, and shows what changed.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done, 1 `diff`, `check` or `blame` found a difference or `prove` a wrong rule, 2 bad input or usage, 3 `run`, `draw`, `check` or `blame` could not tell or `export` left a gap, 70 a bug in nirlab."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Also print notes on what was assumed about the input
    #[arg(short, long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run passes and print the resulting shader
    Opt {
        #[command(flatten)]
        job: Job,
        #[command(flatten)]
        output: OptOutput,
    },
    /// List the passes with their options and defaults
    Passes {
        /// Print the tables of docs/passes.md
        #[arg(long, hide = true)]
        markdown: bool,
    },
    /// Print a link that opens the input and its passes, or two dumps, in the playground
    Link {
        #[command(flatten)]
        comparing: Comparing,
        /// The address of the playground
        #[arg(long, value_name = "URL", default_value = DEFAULT_BASE)]
        base: String,
    },
    /// List the shaders in a paste or log
    List {
        /// A file, `-` for standard input, or a share link
        input: String,
        #[arg(long)]
        json: bool,
    },
    /// Compare two dumps, or a log's shader with its previous state
    Diff {
        /// A file, `-` for standard input, or a share link
        a: String,
        b: Option<String>,
        /// The shader of the log, or of each input, counting from 1
        #[arg(long, value_name = "N")]
        shader: Option<ShaderNumber>,
        /// Print only the numbers of instructions added, removed, changed and unchanged
        #[arg(long)]
        json: bool,
    },
    /// Run the shader, after the passes, and print the memory that it leaves
    Run {
        #[command(flatten)]
        job: Job,
        /// A JSON file with the buffers and other inputs; what it lacks gets a default
        #[arg(long, value_name = "FILE")]
        inputs: Option<String>,
        /// Print the final memory in the shape of the inputs
        #[arg(long)]
        json: bool,
    },
    /// Look for inputs on which a pass breaks its promise, or on which two dumps disagree
    Check {
        #[command(flatten)]
        comparing: Comparing,
        #[command(flatten)]
        effort: Effort,
        /// Exit with 0 if two dumps differ only in rounding
        #[arg(long)]
        allow_rounding: bool,
        /// Print the verdict and the counterexample as JSON
        #[arg(long)]
        json: bool,
    },
    /// Check each state in a log against the one before, and name the first pass at fault
    Blame {
        /// A file, `-` for standard input, or a share link
        log: String,
        #[command(flatten)]
        effort: Effort,
        /// Print the verdict on each step as JSON
        #[arg(long)]
        json: bool,
    },
    /// Judge each rewrite rule in a file: proved, tested, wrong or skipped
    Prove {
        /// A file of rules as in nir_opt_algebraic.py, or `-` for standard input
        rules: String,
        /// Print the verdict on each rule as JSON
        #[arg(long)]
        json: bool,
        /// Print for each rule, in SMT-LIB, the question whether its two sides can differ
        #[arg(long, conflicts_with = "json")]
        smt: bool,
    },
    /// Draw a fragment shader, after the passes, as a PNG
    Draw {
        #[command(flatten)]
        job: Job,
        /// A JSON file with the uniforms and other inputs; what it lacks gets a default
        #[arg(long, value_name = "FILE")]
        inputs: Option<String>,
        /// The width and the height, in pixels
        #[arg(long, value_name = "N", default_value_t = 256, value_parser = 1..=i64::from(nirlab::limits::PICTURE_SIZE))]
        size: i64,
        /// The file to write, or `-` for standard output
        #[arg(short, long, value_name = "OUT.png")]
        output: String,
    },
    /// Shrink the shader, or two dumps, for as long as `check` fails in the same way, and print the reproducer
    Reduce {
        #[command(flatten)]
        comparing: Comparing,
        #[command(flatten)]
        keeping: Keeping,
        #[command(flatten)]
        effort: Effort,
    },
    /// Print a bug report in Markdown
    Report {
        #[command(flatten)]
        comparing: Comparing,
        /// The address of the playground
        #[arg(long, value_name = "URL", default_value = DEFAULT_BASE)]
        base: String,
        /// What to say at its top
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
        #[command(flatten)]
        effort: Effort,
    },
    /// Grade hand-ins afresh against their lesson, and print a row for each
    Grade(grade::Arguments),
    /// Print a C++ test for Mesa that builds the shader with nir_builder and runs the passes
    Export {
        #[command(flatten)]
        job: Job,
    },
    /// Print a script that makes a shell complete nirlab's commands and flags
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
#[group(multiple = false)]
struct Keeping {
    /// Keep this op in the result instead
    #[arg(long, value_name = "OP")]
    keep: Option<String>,
    /// Ask a shell command instead: it gets a file as its last argument, and exits 0 to keep it
    #[arg(long, value_name = "CMD")]
    test: Option<String>,
}

#[derive(Args)]
struct Effort {
    /// Try only the inputs in this JSON file
    #[arg(long, value_name = "FILE")]
    inputs: Option<String>,
    /// The seed of the generated inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Try this many inputs for each pass, however long that takes
    #[arg(long, value_name = "N")]
    runs: Option<std::num::NonZeroU32>,
}

type ShaderNumber = std::num::NonZeroUsize;

#[derive(Args)]
struct Job {
    /// NIR, GLSL, WGSL or SPIR-V: a file, `-` for standard input, or a share link
    input: String,
    /// Such as 'lower_printf(max_buffer_size=64), opt_dce'; overrides the input's own passes
    #[arg(short, long, value_name = "PIPELINE")]
    passes: Option<String>,
    /// A file of rewrite rules for `apply_rules`, which is added as the last pass if the pipeline lacks it
    #[arg(long, value_name = "FILE")]
    rules: Option<String>,
    /// One of several shaders in the input, counting from 1
    #[arg(long, value_name = "N")]
    shader: Option<ShaderNumber>,
    /// One of a source's entry points, by name
    #[arg(long, value_name = "NAME", conflicts_with = "shader")]
    entry: Option<String>,
    /// The stage of a source, where neither its words nor its file's name tell
    #[arg(long, value_parser = stage)]
    stage: Option<String>,
    /// The language of a source, where neither its words nor its file's name tell
    #[arg(long, value_parser = ["glsl", "wgsl"])]
    language: Option<String>,
}

impl Job {
    /// Whether the input's own passes and its own choice of a shader stand.
    fn changes_nothing(&self) -> bool {
        self.passes.is_none() && self.rules.is_none() && self.shader.is_none()
    }
}

fn stage(word: &str) -> Result<String, String> {
    let expected = || {
        format!("expected one of {}", Vec::from_iter(Stage::in_glsl().map(Stage::name)).join(", "))
    };
    Stage::named(word).map(|stage| stage.name().into()).ok_or_else(expected)
}

#[derive(Args)]
struct Comparing {
    #[command(flatten)]
    job: Job,
    /// A second dump, to compare the first with. For `check`, -p then names the passes between the two
    other: Option<String>,
}

#[derive(Args)]
struct OptOutput {
    /// Print the shader after every pass
    #[arg(long)]
    print_after_all: bool,
    /// Print the changes instead of the shader
    #[arg(long)]
    diff: bool,
    /// Number the values in order, as Mesa does
    #[arg(long)]
    renumber: bool,
    /// Write each stage's name, milliseconds and instruction count to standard error
    #[arg(long)]
    stats: bool,
}

fn main() -> ExitCode {
    glslang::serve_if_child();
    let Arguments { command, verbose } = Arguments::parse();
    let outcome = match command {
        Command::Opt { job, output } => opt::opt(&job, &output, verbose),
        Command::Passes { markdown } => passes::passes(markdown),
        Command::Link { comparing, base } => link::link(&comparing, &base, verbose),
        Command::List { input, json } => list::list(&input, json),
        Command::Diff { a, b, shader, json } => diff::diff(&a, b.as_deref(), shader, json, verbose),
        Command::Run { job, inputs, json } => run::run(&job, inputs.as_deref(), json, verbose),
        Command::Check { comparing, effort, allow_rounding, json } => {
            check::check(&comparing, &effort, allow_rounding, json, verbose)
        }
        Command::Blame { log, effort, json } => blame::blame(&log, &effort, json),
        Command::Prove { rules, json, smt } => prove::prove(&rules, json, smt),
        Command::Draw { job, inputs, size, output } => {
            draw::draw(&job, inputs.as_deref(), size as u32, &output, verbose)
        }
        Command::Reduce { comparing, keeping, effort } => {
            reduce::reduce(&comparing, &keeping, &effort, verbose)
        }
        Command::Report { comparing, base, note, effort } => {
            report::report(&comparing, &base, note, &effort, verbose)
        }
        Command::Grade(arguments) => grade::grade(&arguments, verbose),
        Command::Export { job } => export::export(&job, verbose),
        Command::Completions { shell } => completions(shell),
    };
    outcome.unwrap_or_else(Failure::exit)
}

fn completions(shell: clap_complete::Shell) -> messages::Outcome {
    // Written straight to a closed pipe, it would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "nirlab", &mut script);
    output::print(script)?;
    Ok(ExitCode::SUCCESS)
}
