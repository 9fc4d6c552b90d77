//! Finds the expansions in a text, and cuts each into statements.

use super::pieces::{find_outside, mistake, text_of};
use crate::ir::Text;
use crate::limits::{self, Exceeded};
use crate::text::syntax::{Cursor, Result};
use std::ops::Range;

/// One expansion, before it is read.
pub struct Passage<'a> {
    /// The comment above it.
    pub comment: String,
    /// The first is its head, and the last its closing brace.
    pub statements: Vec<Statement<'a>>,
}

/// Most lines are one statement, but a brace ends one too.
pub struct Statement<'a> {
    /// Without the `{` at its end.
    pub code: Cursor<'a>,
    pub opens: bool,
    /// The last comment that had lines of its own.
    pub heading: Text,
    /// The comment at the end of its line.
    pub aside: Option<Cursor<'a>>,
}

#[derive(Default)]
pub struct Finds<'a> {
    pub passages: Vec<Result<Passage<'a>>>,
    /// All that is neither an expansion nor a comment, line by line.
    pub others: Vec<Range<usize>>,
}

pub fn find(text: &str) -> Finds<'_> {
    let (mut finds, mut comment) = (Finds::default(), String::new());
    let mut lines = lines(text).peekable();
    while let Some(line) = lines.next() {
        let content = text_of(line);
        if let Some(words) = comment_in(content) {
            add_words(&mut comment, words);
            continue;
        }
        let comment = std::mem::take(&mut comment);
        if is_head(content) {
            let body = std::iter::from_fn(|| lines.next_if(|line| !is_head(text_of(*line))));
            let statements = statements(line, body);
            finds.passages.push(statements.map(|statements| Passage { comment, statements }));
        } else if is_head(content.trim_start_matches(['+', '>', ' '])) {
            let message = "take the marks of the diff or the mail off this expansion";
            finds.passages.push(Err(mistake(line, message)));
        } else if !content.is_empty() {
            finds.others.push(line.position()..line.position() + line.untrimmed().len());
        }
    }
    finds
}

fn lines(text: &str) -> impl Iterator<Item = Cursor<'_>> {
    let mut cursor = Cursor::new(text);
    if text.starts_with('\u{feff}') {
        cursor.take('\u{feff}'.len_utf8());
    }
    std::iter::from_fn(move || {
        let rest = Some(cursor.untrimmed()).filter(|rest| !rest.is_empty())?;
        let line = cursor.split_off(rest.find(['\n', '\r']).unwrap_or(rest.len()));
        let rest = cursor.untrimmed();
        cursor.take(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        Some(line)
    })
}

/// A sentence or a line of Python may start with the same word.
fn is_head(line: &str) -> bool {
    let mut cursor = Cursor::new(line);
    cursor.eat_word("expand")
        && !cursor.eat("=")
        && (cursor.rest().starts_with(['%', '@']) || line.contains('{') || line.contains(" %"))
}

fn comment_in(text: &str) -> Option<&str> {
    text.strip_prefix("//").or(text.strip_prefix('#'))
}

fn add_words(comment: &mut String, words: &str) {
    if !comment.is_empty() {
        comment.push(' ');
    }
    comment.push_str(words.trim());
}

/// Takes lines until the brace of the head is closed.
fn statements<'a>(
    head: Cursor<'a>,
    body: impl Iterator<Item = Cursor<'a>>,
) -> Result<Vec<Statement<'a>>> {
    let (mut statements, mut depth) = (Vec::new(), 0_usize);
    let (mut comment, mut heading) = (String::new(), Text::from(""));
    for mut line in std::iter::once(head).chain(body) {
        if let Some(words) = comment_in(text_of(line)) {
            add_words(&mut comment, words);
            continue;
        } else if !comment.is_empty() {
            heading = std::mem::take(&mut comment).into();
        }
        let (mut code, aside) = without_comment(&mut line);
        while !code.rest().is_empty() {
            let (code, opens) = next_statement(&mut code);
            let closes = text_of(code).starts_with('}');
            depth = (depth + usize::from(opens)).saturating_sub(closes.into());
            statements.push(Statement { code, opens, heading: heading.clone(), aside });
        }
        if depth == 0 && statements.len() > 1 {
            return within_limits(statements);
        }
    }
    Err(mistake(head, "this expansion has no `}` that closes it"))
}

/// Within round brackets, `//` divides.
fn without_comment<'a>(line: &mut Cursor<'a>) -> (Cursor<'a>, Option<Cursor<'a>>) {
    let (text, mut depth) = (line.untrimmed(), 0_usize);
    let start = text.char_indices().find(|&(at, letter)| {
        depth = (depth + usize::from(letter == '(')).saturating_sub((letter == ')').into());
        depth == 0 && comment_in(&text[at..]).is_some()
    });
    let code = line.split_off(start.map_or(text.len(), |(at, _)| at));
    (code, (line.eat("//") || line.eat("#")).then_some(*line))
}

/// Also says whether a `{` ends it. `} else {` is one statement.
fn next_statement<'a>(line: &mut Cursor<'a>) -> (Cursor<'a>, bool) {
    let (text, mut ahead) = (line.rest(), *line);
    let length = match ahead.eat("}") {
        true if ahead.eat_word("else") => ahead.position() - line.position(),
        true => 1,
        false => find_outside(text, |rest| rest.starts_with(['{', '}'])).unwrap_or(text.len()),
    };
    (line.split_off(length), line.eat("{"))
}

fn within_limits(statements: Vec<Statement>) -> Result<Vec<Statement>> {
    let is_long = |it: &&Statement| {
        let aside = it.aside.map_or("", |aside| aside.untrimmed());
        let parts = [it.code.untrimmed(), &it.heading, aside];
        parts.iter().any(|part| part.len() > limits::EXPANSION_LINE_BYTES)
    };
    match statements.get(limits::EXPANSION_LINES).or(statements.iter().find(is_long)) {
        Some(statement) => Err(mistake(statement.code, Exceeded::Expansion)),
        None => Ok(statements),
    }
}
