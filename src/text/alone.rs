//! One shader of a paste, without what stood around it. This is all of a paste that gets passed on: the
//! rest may be a shell's prompt, tokens, paths or other people's shaders.

use super::paste::{Contents, Line, Lines};
use super::syntax::Form;
use super::{Span, read_entry};
use rustc_hash::FxHashSet;

/// The shader's own lines and comments, without the prefixes of a log or a mail. It counts from 0.
pub fn alone(paste: &str, contents: &Contents, index: usize) -> Option<String> {
    let entries = &contents.entries;
    let entry = entries.get(index)?;
    let previous = entries[..index].last().map(|entry| entry.span.range().end);
    let next = entries.get(index + 1).map(|entry| entry.span.range().start);

    let skipped: FxHashSet<_> =
        read_entry(paste, contents, index).skipped.into_iter().map(Span::range).collect();
    let is_own = |line: &Line| match line.form {
        Form::Foreign => false,
        // One that closes nothing is skipped, but still ends a block.
        Form::Close => true,
        _ => !skipped.contains(&line.whole.range()),
    };

    let above: Vec<_> =
        Lines::new(paste, previous.unwrap_or(0)..entry.span.range().start, &[]).collect();
    let mut lines = own_comments(above.into_iter().rev(), previous.is_none());
    lines.reverse();
    lines.extend(entry.lines(paste).filter(is_own));
    // Comments between two shaders are about the second.
    if next.is_none() {
        let below = Lines::new(paste, line_after(paste, entry.span)..paste.len(), &[]);
        lines.extend(own_comments(below, true));
    }

    let text: String = lines.iter().map(|line| with_indentation(line, paste)).collect();
    // A paste that has nothing else stays as it was typed.
    let is_all = text.split_whitespace().eq(paste.split_whitespace());
    Some(if is_all { paste.into() } else { text.trim_matches('\n').to_owned() + "\n" })
}

/// Takes the lines that lead away from a shader. Its comments are those that touch it, or all of them if
/// nothing else comes before the edge of the paste.
fn own_comments<'a>(lines: impl Iterator<Item = Line<'a>>, reach_edge: bool) -> Vec<Line<'a>> {
    let is_comment = |line: &Line| {
        line.form == Form::Comment
            && line.text().starts_with('/')
            && !line.text().trim_start_matches([' ', '/']).starts_with("dump:")
    };
    let mut lines = lines.peekable();
    let mut own: Vec<_> =
        std::iter::from_fn(|| lines.next_if(|line| is_comment(line) || line.form == Form::Blank))
            .collect();
    if !reach_edge || lines.peek().is_some() {
        own.truncate(own.iter().take_while(|line| is_comment(line)).count());
    }
    own
}

fn line_after(paste: &str, span: Span) -> usize {
    let end = span.range().end;
    paste[end..].find('\n').map_or(paste.len(), |length| end + length + 1)
}

fn with_indentation(line: &Line, paste: &str) -> String {
    let text = line.text();
    if text.is_empty() {
        return "\n".into();
    }
    let front = &paste[..line.span(0..text.len()).range().start];
    let spaces = &front[front.trim_end_matches([' ', '\t']).len()..];
    // One space belongs to the prefix.
    let indentation = line.prefix_span().and_then(|_| spaces.get(1..)).unwrap_or(spaces);
    format!("{indentation}{text}\n")
}
