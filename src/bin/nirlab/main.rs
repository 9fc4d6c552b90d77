//! The command line: a file for each command, with its arguments.

mod blame;
mod case;
mod check;
mod compilers;
mod diff;
mod draw;
mod export;
mod files;
mod flags;
mod grade;
mod input;
mod link;
mod list;
mod lowering;
mod messages;
mod opt;
mod output;
mod painters;
mod passes;
mod prove;
mod reduce;
mod report;
mod run;
mod runnable;

use clap::{CommandFactory, Parser, Subcommand};
use messages::Failure;

use std::process::ExitCode;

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
    Opt(opt::OptArguments),
    /// List the passes with their options and defaults
    Passes(passes::PassesArguments),
    /// Print a link that opens the input and its passes, or two dumps, in the playground
    Link(link::LinkArguments),
    /// List the shaders in a paste or log
    List(list::ListArguments),
    /// Compare two dumps, or a log's shader with its previous state
    Diff(diff::DiffArguments),
    /// Run the shader, after the passes, and print the memory that it leaves
    Run(run::RunArguments),
    /// Look for inputs on which a pass breaks its promise, or on which two dumps disagree
    Check(check::CheckArguments),
    /// Check each state in a log against the one before, and name the first pass at fault
    Blame(blame::BlameArguments),
    /// Judge each rewrite rule in a file: proved, tested, wrong or skipped
    Prove(prove::ProveArguments),
    /// Draw a fragment shader, after the passes, as a PNG
    Draw(draw::DrawArguments),
    /// Shrink the shader, or two dumps, for as long as `check` fails in the same way, and print the reproducer
    Reduce(reduce::ReduceArguments),
    /// Print a bug report in Markdown
    Report(report::ReportArguments),
    /// Grade hand-ins afresh against their lesson, and print a row for each
    Grade(grade::GradeArguments),
    /// Print a C++ test for Mesa that builds the shader with nir_builder and runs the passes
    Export(export::ExportArguments),
    /// Print a script that makes a shell complete nirlab's commands and flags
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    compilers::serve_if_child();
    let Arguments { command, verbose } = Arguments::parse();
    let ending = match command {
        Command::Opt(arguments) => opt::opt(&arguments, verbose),
        Command::Passes(arguments) => passes::passes(&arguments),
        Command::Link(arguments) => link::link(&arguments, verbose),
        Command::List(arguments) => list::list(&arguments),
        Command::Diff(arguments) => diff::diff(&arguments, verbose),
        Command::Run(arguments) => run::run(&arguments, verbose),
        Command::Check(arguments) => check::check(&arguments, verbose),
        Command::Blame(arguments) => blame::blame(&arguments),
        Command::Prove(arguments) => prove::prove(&arguments),
        Command::Draw(arguments) => draw::draw(&arguments, verbose),
        Command::Reduce(arguments) => reduce::reduce(&arguments, verbose),
        Command::Report(arguments) => report::report(&arguments, verbose),
        Command::Grade(arguments) => grade::grade(&arguments, verbose),
        Command::Export(arguments) => export::export(&arguments, verbose),
        Command::Completions { shell } => completions(shell),
    };
    ending.unwrap_or_else(Failure::exit)
}

fn completions(shell: clap_complete::Shell) -> messages::Ending {
    // Written straight to a closed pipe, it would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "nirlab", &mut script);
    output::print(script)?;
    Ok(ExitCode::SUCCESS)
}
