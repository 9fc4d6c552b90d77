//! What can be wrong with a lesson.

use super::{SECTIONS, ShaderError};
use crate::interp::InputsError;
use crate::limits::{Exceeded, LESSON_SETTINGS, LESSON_TESTS};
use crate::passes::{PipelineError, StepError};

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    // Headings and blocks.
    #[error("a lesson starts with `# Its title`")]
    NoTitle,
    #[error("`{0}` is a second title; a step starts with `##`")]
    SecondTitle(String),
    #[error("a `{0}` heading has no title")]
    EmptyHeading(String),
    #[error("the line below “{0}” makes it a heading; write one with `#`")]
    UnderlinedHeading(String),
    #[error("a lesson needs a step, which starts with `## Its title`")]
    NoStep,
    #[error("the title is that of an earlier step, and progress is kept by title")]
    SameTitle,
    #[error("`{0}` is none of `{known}`", known = SECTIONS.join("`, `"))]
    UnknownSection(String),
    #[error("a fenced block is never closed")]
    OpenFence,
    #[error("`{0}` is no kind of block; did you mean `{1}`?")]
    MisspeltBlock(String, &'static str),
    #[error("`{0}` comes twice")]
    Twice(String),
    #[error("`{part}` belongs in {home}")]
    Misplaced { part: &'static str, home: &'static str },
    #[error("there is no `shader` block yet")]
    NoShader,
    #[error("a prediction and an exercise need a step each")]
    TwoTasks,

    // Lines within a block.
    /// With the form that it should have.
    #[error("`{0}` is not `{1}`")]
    Malformed(String, &'static str),
    #[error("`{key}: {value}` is no setting of {owner}")]
    UnknownSetting { key: String, value: String, owner: &'static str },
    #[error("the block is over the limit of {LESSON_SETTINGS} settings")]
    TooManySettings,
    #[error("the shader has no `{0}` to replace")]
    NothingToReplace(String),
    #[error("`state: {0}` is no later state of a log")]
    NoSuchState(String),
    #[error("`{0}` is not among the passes")]
    UnlistedPass(String),
    #[error("`{0}` is no op")]
    NoSuchOp(String),
    #[error("`{0}` is no op; did you mean `{1}`?")]
    MisspeltOp(String, String),
    #[error("`{0}` is written `{1}` here, without the `@`")]
    OpWithSign(String, String),

    // Predictions.
    #[error("a prediction needs {0}")]
    PredictionNeeds(&'static str),
    #[error("the `change` block changes no shader, pass or input")]
    IdleChange,

    // Exercises.
    #[error(
        "a further shader belongs in a step whose exercise has `edit: rules` or `edit: passes`"
    )]
    IdleTest { line: usize },
    #[error("this further shader has an error: {error}")]
    BrokenTest { line: usize, error: ShaderError },
    #[error("an exercise is over the limit of {LESSON_TESTS} further shaders")]
    TooManyTests,
    #[error("`edit: rules` needs `apply_rules` in the `passes` line of the `show` block")]
    NoRulesPass,
    #[error("`range: {0}` names no input that the shader uses; it uses {1}")]
    UnusedRange(String, String),
    #[error("`{key}` has no effect {} `edit: inputs`", if *edits_inputs { "with" } else { "without" })]
    IdleSetting { key: String, edits_inputs: bool },
    #[error("`edit: inputs` needs a `free` line")]
    NothingFree,
    #[error("`edit: inputs` needs a pass that is on")]
    NoPassOn,
    #[error("`free: {0}` names no input that the shader uses")]
    UnusedFree(String),
    #[error("`edit: passes` needs a `passes` line in the `show` block")]
    NoPasses,
    #[error("the exercise is solved before the student has done anything")]
    AlreadySolved,

    #[error("the shader has an error: {0}")]
    Shader(#[from] ShaderError),
    #[error(transparent)]
    Pipeline(#[from] PipelineError),
    #[error(transparent)]
    Step(#[from] StepError),
    #[error(transparent)]
    Inputs(#[from] InputsError),
    #[error(transparent)]
    TooLarge(#[from] Exceeded),
}
