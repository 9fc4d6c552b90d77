//! A source as numbered lines, which can be picked and put in another order.

use crate::source::tokens::words;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// In the text that the user sees.
    pub number: u32,
    pub text: &'a str,
    /// The same without comments.
    pub code: &'a str,
}

/// The lines after one that names them.
pub type Section<'a, 'l, Name> = (Name, &'l [Line<'a>]);

/// `code` is the text without its comments.
pub fn lines<'a>(text: &'a str, code: &'a str) -> Vec<Line<'a>> {
    let numbered = (1..).zip(text.lines().zip(code.split('\n')));
    numbered.map(|(number, (text, code))| Line { number, text, code: code.trim() }).collect()
}

/// Splits at each line that `heading` finds a name in. The lines before the first come apart.
pub fn sections<'a, 'l, Name>(
    lines: &'l [Line<'a>],
    heading: impl Fn(&Line<'a>) -> Option<Name>,
) -> (&'l [Line<'a>], Vec<Section<'a, 'l, Name>>) {
    let (mut sections, mut end) = (Vec::new(), lines.len());
    for (position, line) in lines.iter().enumerate().rev() {
        if let Some(name) = heading(line) {
            sections.push((name, &lines[position + 1..end]));
            end = position;
        }
    }
    sections.reverse();
    (&lines[..end], sections)
}

/// The lines that lie in no `#if`.
pub fn unconditional<'a, 'l>(lines: &'l [Line<'a>]) -> impl Iterator<Item = &'l Line<'a>> {
    let mut depth = 0_usize;
    lines.iter().filter(move |line| {
        match line.directive().map(|(name, _)| name) {
            Some("if" | "ifdef" | "ifndef") => depth += 1,
            Some("endif") => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

impl<'a> Line<'a> {
    /// `include` and `"a.h"` for `# include "a.h"`.
    pub fn directive(&self) -> Option<(&'a str, &'a str)> {
        let rest = self.code.strip_prefix('#')?.trim_start();
        let name = words(rest).next()?;
        Some((name, rest[name.len()..].trim()))
    }

    /// What follows this directive, if the line has it.
    pub fn after(&self, wanted: &str) -> Option<&'a str> {
        self.directive().filter(|&(name, _)| name == wanted).map(|(_, rest)| rest)
    }
}
