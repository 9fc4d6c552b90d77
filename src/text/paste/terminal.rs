//! Finds out whether a terminal has cut the lines of a paste, in the middle of words if need be.

use super::clean::Excerpt;
use super::wrap::open_brackets;
use super::{Form, prefix};
use std::{borrow::Cow, cell::OnceCell};

/// Few lines are as wide as the widest, so the other signs are seldom looked for.
#[derive(Default)]
pub struct Terminal<'a> {
    /// The text that it goes by, and the width of its widest line.
    widest: OnceCell<(&'a str, Option<usize>)>,
    has_cut: OnceCell<bool>,
}

impl<'a> Terminal<'a> {
    /// It goes by the `paste` that it is first asked about.
    pub fn cuts_at(&self, width: usize, paste: &'a str) -> bool {
        let measure = || (paste, sample(paste).map(|(line, ..)| line.chars().count()).max());
        let &(paste, widest) = self.widest.get_or_init(measure);
        widest == Some(width) && *self.has_cut.get_or_init(|| shows_cuts(paste, width))
    }
}

/// The first lines of NIR, each with the length of its prefix and its form.
fn sample(paste: &str) -> impl Iterator<Item = (Cow<'_, str>, usize, Form)> {
    const LINES: usize = 500;
    let mut start = 0;
    (0..LINES).filter_map(move |_| {
        let (line, _, next) = Excerpt::line_at(paste, start);
        start = next;
        let (at, form) = prefix::find_unmistakable(&line.text)?;
        Some((line.text, at, form))
    })
}

fn shows_cuts(paste: &str, widest: usize) -> bool {
    const TRIMMED_SPACES: usize = 1;
    let (mut full_lines, mut has_broken_line) = (0, false);
    for (line, at, form) in sample(paste) {
        let width = line.chars().count();
        full_lines += usize::from(width == widest);
        if matches!(form, Form::Instr(_) | Form::Declaration) && open_brackets(&line[at..]) > 0 {
            if width + TRIMMED_SPACES < widest {
                return false;
            }
            has_broken_line = true;
        }
    }
    let (is_usual, is_repeated) = ([80, 100, 120, 132].contains(&widest), full_lines > 1);
    if has_broken_line { is_usual || is_repeated } else { is_usual && is_repeated }
}
