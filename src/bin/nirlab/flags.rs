//! The arguments that several commands share.

use crate::files::{read_inputs, read_text};
use crate::messages::Failure;
use clap::Args;
use nirlab::ir::Stage;
use nirlab::playground::{Problem, Session};
use nirlab::rules::Expansions;
use nirlab::run::Check;

/// Where `npm start` serves the playground.
pub const DEFAULT_BASE: &str = "http://localhost:5173/";

#[derive(Args)]
pub struct SearchFlags {
    /// Try only the inputs in this JSON file
    #[arg(long, value_name = "FILE")]
    pub inputs: Option<String>,
    /// The seed of the generated inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Try this many inputs for each pass, however long that takes
    #[arg(long, value_name = "N")]
    pub runs: Option<std::num::NonZeroU32>,
}

impl SearchFlags {
    pub fn check(&self) -> Result<Check, Failure> {
        // A script can wait longer than someone who is typing.
        self.check_from(Check { max_steps: 20_000_000, ..Check::default() })
    }

    pub fn check_from(&self, usual: Check) -> Result<Check, Failure> {
        let inputs = self.inputs.as_deref().map(read_inputs).transpose()?;
        let check = Check { seed: self.seed, inputs, ..usual };
        Ok(match self.runs {
            Some(runs) => Check { max_runs: runs.get(), max_steps: 1 << 56, ..check },
            None => check,
        })
    }
}

#[derive(Args)]
pub struct Definitions {
    /// A file of expansions, which give a meaning to ops that nirlab lacks
    #[arg(long, value_name = "FILE")]
    define: Option<String>,
}

impl Definitions {
    /// Without the flag, the session keeps those of its link.
    pub fn give_to(&self, session: &mut Session) -> Result<(), Failure> {
        let Some(path) = &self.define else { return Ok(()) };
        let text = read_text(path).map_err(|error| Failure::about(path, error))?;
        if let Some(problem) = Problem::from_diagnostics(&text, &Expansions::read(&text).1).first()
        {
            return Err(Failure::within(path, &text, problem));
        }
        session.definitions = text;
        Ok(())
    }
}

pub type ShaderNumber = std::num::NonZeroUsize;

#[derive(Args)]
pub struct Job {
    /// NIR, GLSL, WGSL or SPIR-V: a file, `-` for standard input, or a share link
    pub input: String,
    /// Such as 'lower_printf(max_buffer_size=64), opt_dce'; overrides the input's own passes
    #[arg(short, long, value_name = "PIPELINE")]
    pub passes: Option<String>,
    /// A file of rewrite rules for `apply_rules`, which is added as the last pass if the pipeline lacks it
    #[arg(long, value_name = "FILE")]
    pub rules: Option<String>,
    /// One of several shaders in the input, counting from 1
    #[arg(long, value_name = "N")]
    pub shader: Option<ShaderNumber>,
    /// One of a source's entry points, by name
    #[arg(long, value_name = "NAME", conflicts_with = "shader")]
    pub entry: Option<String>,
    /// The stage of a source, where neither its words nor its file's name tell
    #[arg(long, value_parser = stage)]
    pub stage: Option<Stage>,
    /// The language or dialect of a source, where neither its words nor its file's name tell
    #[arg(long, value_parser = nirlab::source::DIALECTS.map(|(name, _)| name))]
    pub language: Option<String>,
}

impl Job {
    /// Whether the input's own passes and its own choice of a shader stand.
    pub fn changes_nothing(&self) -> bool {
        self.passes.is_none() && self.rules.is_none() && self.shader.is_none()
    }
}

pub fn stage(word: &str) -> Result<Stage, String> {
    let expected = || {
        format!("expected one of {}", Vec::from_iter(Stage::in_glsl().map(Stage::name)).join(", "))
    };
    Stage::named(word).ok_or_else(expected)
}

#[derive(Args)]
pub struct Comparing {
    #[command(flatten)]
    pub job: Job,
    /// A second dump, to compare the first with. For `check`, -p then names the passes between the two
    pub other: Option<String>,
}
