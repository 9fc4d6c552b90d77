//! What the shaders of a lesson and of its answers were compiled to. The course itself has no compiler.

use super::shader::{LogEnd, ShaderError, lowered};
use crate::ir::Shader;
use crate::passes::Pipeline;
use crate::source::{Compiled, Language};
use serde::Deserialize;
use std::rc::Rc;

/// Each text that is source, with what it compiles to.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sources(pub Vec<(String, Compiled)>);

impl Sources {
    pub fn get(&self, text: &str) -> Option<&Compiled> {
        self.0.iter().find(|(own, _)| own == text).map(|(_, compiled)| compiled)
    }

    /// Whether the text is source, and has not been compiled.
    pub fn lack(&self, text: &str) -> bool {
        self.get(text).is_none() && Language::of(text).is_some()
    }

    pub(super) fn lowered(
        &self,
        text: &str,
        passes: &Pipeline,
        end: LogEnd,
    ) -> Result<Rc<Shader>, ShaderError> {
        lowered(text, self.get(text).cloned(), passes, end)
    }
}
