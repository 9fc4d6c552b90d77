//! Which two shaders of an input are compared, when no pass makes the second side.

use super::Session;
use crate::reproducer::View;
use serde::Serialize;

/// Two of an input's shaders, counting from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sides {
    pub shader: usize,
    /// The earlier one.
    pub against: usize,
}

impl Sides {
    /// Those of a text that holds just two dumps.
    pub const TWO_DUMPS: Self = Self { shader: 1, against: 0 };

    pub fn view(self) -> View {
        View { shader: self.shader, against: Some(self.against), ..View::default() }
    }
}

impl Session {
    /// What to show of a text that has just been opened: its first two dumps, or a log's first step.
    pub(super) fn opening_sides(&self) -> Option<Sides> {
        let entries = &self.contents.entries;
        let mut labelled = (0..entries.len()).filter(|&shader| entries[shader].label.is_some());
        self.joined_dumps().or_else(|| labelled.find_map(|shader| self.step_to(shader)))
    }

    /// What to compare if a shader is chosen, or if none is. A long log then has nothing to compare,
    /// since a verdict on its first step would be mistaken for one on the whole log.
    pub fn sides(&self, chosen: Option<usize>) -> Option<Sides> {
        let whole = self.joined_dumps().filter(|_| self.contents.entries.len() == 2);
        match chosen {
            Some(shader) => whole.filter(|sides| sides.shader == shader).or(self.step_to(shader)),
            None => whole,
        }
    }

    /// Dumps that someone has put together are compared, whatever their headers say.
    fn joined_dumps(&self) -> Option<Sides> {
        let later = 1..self.contents.entries.len();
        let &shader = self.contents.dump_starts.iter().find(|start| later.contains(start))?;
        Some(Sides { shader, against: 0 })
    }

    fn step_to(&self, shader: usize) -> Option<Sides> {
        Some(Sides { shader, against: self.contents.entries.get(shader)?.previous? })
    }
}
