//! What two dumps of a shader tell about each other.

use super::initializers;
use super::layouts::{self, Learned};
use super::renumbering::Renumbering;
use super::styles::Styles;
use crate::ir::{Shader, VarId};
use std::rc::Rc;

#[derive(Default)]
pub struct Moves {
    pub renumbering: Rc<Renumbering>,
    pub layouts: Learned,
    /// For each side, the variables whose initializers only it has, with six decimals.
    pub rounded: [Vec<VarId>; 2],
}

impl Moves {
    /// Also completes the declarations of the two with what it learns. Their code stays as it is.
    pub fn between(before: &mut Rc<Shader>, after: &mut Rc<Shader>) -> Self {
        let styles = [&*before, &*after].map(|shader| Styles::of(shader));
        let renumbering = Rc::new(Renumbering::between(before, after, &styles));
        let layouts = layouts::share(before, after, &styles);
        let rounded = [initializers::sharpen(before, after), initializers::sharpen(after, before)];
        Self { renumbering, layouts, rounded }
    }
}
