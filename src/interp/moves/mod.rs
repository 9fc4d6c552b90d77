//! What two dumps of a shader tell about each other. A driver renumbers buffers and gives structs their
//! layout, and a dump rounds initializers. None of that may show as a difference.

mod initializers;
mod layouts;
mod offsets;
mod renumbering;
mod styles;

pub use renumbering::{Renumbering, has_default_block, texture_name};
pub use styles::{Styles, space_of};

use crate::ir::Shader;
use std::rc::Rc;

#[derive(Default)]
pub struct Moves {
    pub renumbering: Renumbering,
    /// What has been learned, and is taken to be right.
    pub assumptions: Vec<String>,
    /// A guess that only one side depends on. A difference may be due to it.
    pub open_guess: Option<String>,
}

impl Moves {
    /// Also completes the declarations of the two with what it learns. Their code stays as it is.
    pub fn between(before: &mut Rc<Shader>, after: &mut Rc<Shader>) -> Self {
        let styles = [&*before, &*after].map(|shader| Styles::of(shader));
        let mut moves =
            Self { renumbering: Renumbering::between(before, after, &styles), ..Self::default() };
        layouts::share(before, after, &styles, &mut moves);
        let unlearned =
            [initializers::sharpen(before, after), initializers::sharpen(after, before)];
        moves.open_guess = moves.open_guess.or(unlearned.into_iter().flatten().next());
        moves
    }
}
