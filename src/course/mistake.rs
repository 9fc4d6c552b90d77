//! A mistake in a lesson, and the line that it is on.

use super::chapter::Chapter;
use crate::text::{self, Locator};
use serde::Serialize;

#[derive(Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[error("line {line}: {message}")]
pub struct Mistake {
    /// From 1.
    pub line: usize,
    pub message: String,
}

/// The parts that are read a line at a time. None of them depends on one before it here.
const LISTS: [&str; 4] = ["### Predict", "change", "exercise", "show"];

impl Mistake {
    /// Places the `message` that reading a chapter gave. `reread` gives that of an altered copy.
    pub(super) fn locate<'a>(
        message: String,
        chapter: &Chapter<'a>,
        markdown: &str,
        reread: impl Fn(Chapter<'a>) -> Option<String>,
    ) -> Self {
        let fails_alike = |altered| reread(altered).as_ref() == Some(&message);
        let (line, message) = in_shader(&message, chapter).unwrap_or_else(|| {
            let line = at_named_part(&message, chapter).or_else(|| {
                LISTS.iter().find_map(|it| in_list(it, chapter, markdown, fails_alike))
            });
            let shader = chapter.lines.get("shader").filter(|_| message.starts_with("the shader"));
            (line.or(shader.copied()).unwrap_or(chapter.line), message.clone())
        });
        Self { line, message: format!("in “{}”, {message}", chapter.title) }
    }
}

/// The message counts the shader's own lines, so that number goes.
fn in_shader(message: &str, chapter: &Chapter) -> Option<(usize, String)> {
    let block = chapter.parts.get("shader")?;
    let shader = block.trim_start();
    let first_line = chapter.lines.get("shader")?
        + 1
        + block[..block.len() - shader.len()].matches('\n').count();
    let diagnostics = text::read(shader).diagnostics;
    let fault = diagnostics.iter().find(|fault| message.ends_with(&fault.message))?;
    let line = Locator::new(shader).locate(fault.span.start).line as usize;
    Some((first_line + line - 1, message.replacen(&format!("line {line}: "), "", 1)))
}

fn at_named_part(message: &str, chapter: &Chapter) -> Option<usize> {
    let is_named = |part: &str| {
        message.starts_with(&format!("`{part}` belongs"))
            || message.starts_with(&format!("the `{part}` block"))
    };
    chapter.lines.iter().find(|(part, _)| is_named(part)).map(|(_, &line)| line)
}

/// The line at fault ends the shortest start of the list that fails as all of it does. So the
/// readers of the lists need not count lines.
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
