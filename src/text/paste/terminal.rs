//! Finds out whether a terminal has cut the lines of a paste, in the middle of words if need be.

use super::clean::Excerpt;
use super::wrap::open_brackets;
use super::{Form, prefix};
use std::borrow::Cow;

/// A terminal cuts at the width of the widest line. Few lines are that wide, so the sample is only read as
/// far as a wider one.
#[derive(Default)]
pub struct Terminal<'a> {
    /// Where the sample starts: at the first line that was asked about.
    paste: Option<&'a str>,
    widest_so_far: usize,
    /// Whether the lines of that width are cut. It is known once the sample has no wider ones.
    has_cut: Option<bool>,
}

impl<'a> Terminal<'a> {
    /// Whether the line that `paste` starts with, which has this width, was cut.
    pub fn cuts_at(&mut self, width: usize, paste: &'a str) -> bool {
        let paste = *self.paste.get_or_insert(paste);
        if self.has_cut.is_none() && width >= self.widest_so_far {
            for (line, ..) in sample(paste) {
                self.widest_so_far = self.widest_so_far.max(line.chars().count());
                if self.widest_so_far > width {
                    return false;
                }
            }
            self.has_cut = Some(shows_cuts(paste, self.widest_so_far));
        }
        width == self.widest_so_far && self.has_cut == Some(true)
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
