//! Finds the line that a flaw is on, so that the readers of a step need not count lines.

use super::chapter::Chapter;
use super::{Flaw, Mistake, ShaderError};
use crate::text::{self, Locator};

/// The parts that are read a line at a time. Shortening one cannot break a later one in this list.
const LISTS: [&str; 4] = ["### Predict", "change", "exercise", "show"];

/// `flaw` is what reading the chapter gave. `reread` gives the flaw of an altered copy.
pub fn locate<'a>(
    mut flaw: Flaw,
    chapter: &Chapter<'a>,
    markdown: &str,
    reread: impl Fn(Chapter<'a>) -> Option<Flaw>,
) -> Mistake {
    let message = flaw.to_string();
    let fails_alike = |altered| reread(altered).is_some_and(|own| own.to_string() == message);
    let in_lists = || LISTS.iter().find_map(|part| in_list(part, chapter, markdown, fails_alike));
    let start_of = |part| chapter.lines.get(part).copied();
    let line = match &mut flaw {
        Flaw::Shader(error) => in_shader(error, chapter).or_else(in_lists).or(start_of("shader")),
        Flaw::Misplaced { part, .. } => start_of(part),
        Flaw::IdleTest { line } | Flaw::BrokenTest { line, .. } => Some(*line),
        Flaw::IdleChange => start_of("change"),
        _ => in_lists(),
    };
    Mistake::new(line.unwrap_or(chapter.line), flaw).within(chapter.title)
}

/// The line in the lesson, if the `shader` block has this error as it is written.
fn in_shader(error: &mut ShaderError, chapter: &Chapter) -> Option<usize> {
    let ShaderError::Reading { line, message } = error else { return None };
    let block = chapter.parts.get("shader")?;
    let shader = block.trim_start();
    let blank_lines = block[..block.len() - shader.len()].matches('\n').count();
    let diagnostics = text::read(shader).diagnostics;
    let fault = diagnostics.iter().find(|fault| fault.message == *message)?;
    let own_line = Locator::new(shader).locate(fault.span.start).line;
    // A second number, counted within the shader, would only confuse.
    line.take_if(|line| *line == own_line);
    Some(chapter.lines.get("shader")? + blank_lines + own_line as usize)
}

/// Bisects the list. The line at fault ends its shortest start that fails as the whole does.
fn in_list<'a>(
    part: &'static str,
    chapter: &Chapter<'a>,
    markdown: &str,
    fails_alike: impl Fn(Chapter<'a>) -> bool,
) -> Option<usize> {
    let lines: Vec<_> = chapter.parts.get(part)?.lines().collect();
    let start_fails = |length: usize| {
        let mut shortened = chapter.clone();
        shortened.parts.insert(part, lines[..length].join("\n"));
        fails_alike(shortened)
    };
    let culprit = Vec::from_iter(0..=lines.len()).partition_point(|&length| !start_fails(length));
    let text = lines.get(culprit.checked_sub(1)?)?;
    // A block can stand amid a section, and then the line is further down.
    let earliest = chapter.lines.get(part)? + culprit;
    Some(earliest + markdown.lines().skip(earliest - 1).position(|line| line == *text)?)
}
