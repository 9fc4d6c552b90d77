//! Pipelines in links and lessons of format 1. Back then a pass ran as Mesa published it, with its
//! holes open, unless the text closed them. Today they are closed unless the text opens them.

use super::{PassOption, Pipeline, PipelineError, Step, Value};

/// How today's text asks for a pass as published.
pub const PUBLISHED_EXAMPLE: &str = "lower_frexp(exact=false)";

/// The one preset that left a hole open, and what it stood for.
const OLD_PRESET: (&str, &str) = (
    "opencl_kernel",
    "lower_var_copies, lower_printf, lower_vars_to_ssa, lower_system_values, lower_explicit_io, \
     lower_frexp(exact), lower_amul, lower_alu_to_scalar, cleanup",
);

impl Pipeline {
    /// Reads a pipeline of format 1.
    pub(crate) fn as_published(text: &str) -> Result<Self, PipelineError> {
        Self::read(text, Step::into_published)
    }
}

impl Step {
    /// The same with its holes open.
    pub(crate) fn into_published(mut self) -> Self {
        for (option, (_, value)) in self.pass.options.iter().zip(&mut self.options.values) {
            if option.closes_hole {
                *value = Value::Flag(false);
            }
        }
        self
    }
}

/// Today's text for a pipeline of format 1. Gives nothing if the old text still means the same.
pub fn respell_as_published(text: &str) -> Option<String> {
    let meant = Pipeline::as_published(&text.replace(OLD_PRESET.0, OLD_PRESET.1)).ok()?;
    if text.parse::<Pipeline>().ok()? == meant {
        return None;
    }
    Some(meant.0.iter().map(without_defaults).collect::<Vec<_>>().join(", "))
}

fn without_defaults(step: &Step) -> String {
    step.written(|option: &PassOption| {
        step.options.get(option) != option.default || !step.options.text(option).is_empty()
    })
}
