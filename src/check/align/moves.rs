//! What two dumps of a shader tell about each other.

use super::renumbering::Renumbering;
use super::styles::Styles;
use super::{initializers, layouts};
use crate::ir::Shader;
use std::rc::Rc;

#[derive(Default)]
pub struct Moves {
    pub renumbering: Rc<Renumbering>,
    /// What has been learned, and is taken to be right.
    pub assumptions: Vec<String>,
    /// A guess that only one side depends on. A difference may be due to it.
    pub open_guess: Option<String>,
}

impl Moves {
    /// Also completes the declarations of the two with what it learns. Their code stays as it is.
    pub fn between(before: &mut Rc<Shader>, after: &mut Rc<Shader>) -> Self {
        let styles = [&*before, &*after].map(|shader| Styles::of(shader));
        let renumbering = Rc::new(Renumbering::between(before, after, &styles));
        let layouts::Learned { assumptions, open_guess } = layouts::share(before, after, &styles);
        let rounded = [initializers::sharpen(before, after), initializers::sharpen(after, before)];
        Self {
            renumbering,
            assumptions,
            open_guess: open_guess.or(rounded.into_iter().flatten().next()),
        }
    }
}
