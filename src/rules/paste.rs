//! Takes the quote marks and diff marks off a paste, and keeps the new side of each diff.
//!
//! The lines at each depth of quoting are read together, so a reply may stand in the middle of a rule.

use crate::ir::Span;
use crate::text::{Excerpt, marks_length};
use std::collections::BTreeMap;
use std::ops::Range;

/// A stretch of Python without gaps, such as one hunk.
pub struct Passage<'a> {
    pub excerpt: Excerpt<'a>,
    pub setting: Setting,
    /// Whether a diff's headers show that it is part of a program, which may have bound any name.
    pub is_in_program: bool,
    /// The lines that a diff adds, and an empty range for each that it removes.
    changes: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Alone,
    /// There may be prose around the rules.
    Mail,
    /// It may also start or end within a rule.
    Diff,
}

struct Line<'a> {
    excerpt: Excerpt<'a>,
    quote_length: usize,
}

/// A line that is no part of any file.
#[derive(Clone, Copy)]
enum Header<'t> {
    Commit,
    File(&'t str),
    /// With the line that git repeats to say where the hunk is.
    Hunk(&'t str),
    Signature,
}

/// What the lines after a header are.
#[derive(PartialEq)]
enum Content {
    Python,
    /// A commit's message often shows the rule as it was.
    Message,
    OtherLanguage,
}

const OTHER_LANGUAGES: [&str; 9] = ["c", "h", "cc", "cpp", "hpp", "rs", "build", "rst", "yml"];

pub fn passages(paste: &str) -> Vec<Passage<'_>> {
    let (mut by_depth, mut start) = (BTreeMap::<usize, Vec<Line>>::new(), 0);
    while start < paste.len() {
        let end = paste[start..].find(['\n', '\r']).map_or(paste.len(), |length| start + length);
        let excerpt = Excerpt::clean(paste, start..end);
        let quote_length = quote_length(&excerpt.text);
        let depth = excerpt.text[..quote_length].matches('>').count();
        by_depth.entry(depth).or_default().push(Line { excerpt, quote_length });
        start = end + if paste[end..].starts_with("\r\n") { 2 } else { 1 };
    }
    let is_mail = by_depth.keys().any(|&depth| depth > 0);
    let around = if is_mail { Setting::Mail } else { Setting::Alone };
    by_depth.values().flat_map(|lines| split_at_headers(lines, around)).collect()
}

fn split_at_headers<'a>(lines: &[Line<'a>], around: Setting) -> Vec<Passage<'a>> {
    let headers: Vec<_> = lines.iter().map(|line| Header::of(line.text())).collect();
    let starts_diff = |it: &Option<Header>| matches!(it, Some(Header::File(_) | Header::Hunk(_)));
    let last_diff = headers.iter().rposition(starts_diff);
    let mut column = lines.iter().find_map(|line| column_of_sure_mark(line.text()));
    // As for NIR, a minus before all rules is just a prefix.
    let removes = last_diff.is_some() || lines.iter().any(|line| is_on_new_side(line.text()));

    // A reply quotes a patch without its subject, but with the `---` that ends its message.
    let before_diff = &lines[..headers.iter().position(starts_diff).unwrap_or(0)];
    let has_message = before_diff.iter().any(|it| it.quote_length > 0 && it.text().trim() == "---");
    let mut content = if has_message { Content::Message } else { Content::Python };
    let is_diff = column.is_some() || last_diff.is_some();
    let mut passage = Passage::new(if is_diff { Setting::Diff } else { around }, false);
    let (mut passages, mut extension) = (Vec::new(), "");
    for (number, (line, header)) in lines.iter().zip(headers).enumerate() {
        let Some(header) = header else {
            let is_in_hunk = line.text().chars().next().is_none_or(|it| " \t+-\\".contains(it));
            if content == Content::OtherLanguage && !is_in_hunk {
                content = Content::Python;
            }
            if content == Content::Python {
                passage.add(line, column, removes);
            }
            continue;
        };
        let next = match header {
            Header::Commit | Header::Signature => {
                let has_diff = last_diff.is_some_and(|last| last > number);
                let is_message = matches!(header, Header::Commit) && has_diff;
                content = if is_message { Content::Message } else { Content::Python };
                Passage::new(if is_diff { Setting::Diff } else { Setting::Mail }, false)
            }
            Header::File(path) => {
                extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
                (column, content) = (Some(indentation(line.text())), Content::of_file(extension));
                Passage::new(Setting::Diff, extension == "py")
            }
            Header::Hunk(heading) => {
                (column, content) = (Some(indentation(line.text())), Content::of_file(extension));
                let is_in_block = heading.starts_with("for ") || heading.starts_with("def ");
                Passage::new(Setting::Diff, extension == "py" || is_in_block)
            }
        };
        passages.push(std::mem::replace(&mut passage, next));
    }
    passages.push(passage);
    passages
}

impl<'a> Passage<'a> {
    fn new(setting: Setting, is_in_program: bool) -> Self {
        Self { excerpt: Excerpt::verbatim("", 0..0), setting, is_in_program, changes: Vec::new() }
    }

    /// A diff has its marks in `column`. Spaces take their place, so that indentation still shows loops.
    fn add(&mut self, line: &Line<'a>, column: Option<usize>, removes: bool) {
        let (text, start) = (line.text(), self.excerpt.text.len());
        let indentation = indentation(text);
        let is_marked = column.is_some_and(|column| indentation <= column)
            && text[indentation..].starts_with(['+', '-']);
        let marks = marks_before_tuple(text)
            .unwrap_or(&text[..if is_marked { indentation + 1 } else { 0 }]);
        if removes && marks.contains('-') {
            self.changes.push(start..start);
        } else if !text.starts_with("\\ No newline") {
            let separator = format!("\n{}", " ".repeat(marks.chars().count()));
            self.excerpt.append(&separator, &line.excerpt, line.quote_length + marks.len());
            let is_context = marks.trim().is_empty() && (indentation > 0 || text.is_empty());
            if !is_context {
                self.changes.push(start..self.excerpt.text.len());
            }
        }
    }

    /// Whether a part of it only stands around the changes of a diff.
    pub fn is_context(&self, span: Span) -> bool {
        let Range { start, end } = span.range();
        let later = &self.changes[self.changes.partition_point(|change| change.end <= start)..];
        self.setting == Setting::Diff && later.first().is_none_or(|change| change.start >= end)
    }

    /// Where a part of it is in the paste.
    pub fn place(&self, span: Span) -> Span {
        self.excerpt.span(span.range())
    }
}

impl Line<'_> {
    fn text(&self) -> &str {
        &self.excerpt.text[self.quote_length..]
    }
}

impl<'t> Header<'t> {
    fn of(line: &'t str) -> Option<Self> {
        let is_hash = |word: &str| word.len() >= 7 && word.chars().all(|it| it.is_ascii_hexdigit());
        let mut words = line.split_whitespace();
        match (words.next()?, words.next().unwrap_or("")) {
            ("commit" | "From", hash) if is_hash(hash) => Some(Self::Commit),
            ("Subject:", _) => Some(Self::Commit),
            ("diff", option) if option.starts_with('-') => Some(Self::File(words.next_back()?)),
            ("+++", path) if !path.starts_with('(') => Some(Self::File(path)),
            ("@@" | "@@@", _) => Some(Self::Hunk(line.rsplit("@@").next()?.trim())),
            ("--", "") => Some(Self::Signature),
            _ => None,
        }
    }
}

impl Content {
    fn of_file(extension: &str) -> Self {
        if OTHER_LANGUAGES.contains(&extension) { Self::OtherLanguage } else { Self::Python }
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The length of `> > ` at the start of a line. A line of Python may start with `>> 2`.
fn quote_length(line: &str) -> usize {
    let mut rest = line.trim_start();
    let is_number = |text: &str| {
        text.trim_start_matches([' ', '(']).starts_with(|it: char| it.is_ascii_digit())
    };
    let is_shift = rest.len() < line.len() && rest.strip_prefix(">>").is_some_and(is_number);
    if is_shift || !rest.starts_with('>') {
        return 0;
    }
    while let Some(inner) = rest.strip_prefix('>') {
        rest = inner.strip_prefix(' ').unwrap_or(inner);
    }
    line.len() - rest.len()
}

/// The marks before `('iadd'` or `(('iadd'`. No arithmetic has a sign there.
fn marks_before_tuple(line: &str) -> Option<&str> {
    let (marks, rest) = line.split_at(marks_length(line));
    let name = rest.strip_prefix('(')?.trim_start_matches(['(', ' ']);
    (name.starts_with(['\'', '"', '‘', '“']) && !marks.contains('#')).then_some(marks)
}

/// Where a line has a `+` or `-` that can only be a diff's. `-1),` may be the end of a rule.
fn column_of_sure_mark(line: &str) -> Option<usize> {
    let is_sure = line.starts_with('+')
        || line.starts_with("- ")
        || line.starts_with("-\t")
        || marks_before_tuple(line).is_some_and(|marks| marks.contains(['+', '-']));
    is_sure.then(|| indentation(line))
}

fn is_on_new_side(line: &str) -> bool {
    line.starts_with('+') || marks_before_tuple(line).is_some_and(|marks| !marks.contains('-'))
}
