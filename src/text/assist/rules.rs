//! What could be typed at a position in a text of rules and expansions.

use super::complete::{Completion, Completions, MAX_OPTIONS, indices, ops};
use super::document::Document;
use super::words::is_word_character;

/// Each word that starts a line of an expansion, with what to write for it.
const STATEMENTS: [(&str, &str); 5] = [
    ("yield", "yield "),
    ("if", "if %${condition} {\n\t${}\n}"),
    ("loop", "loop {\n\t${}\n}"),
    ("break", "break"),
    ("continue", "continue"),
];

const EXPANSION: (&str, &str) = ("expand", "expand %${result} = ${op} %${x} {\n\tyield ${}\n}");

impl Document {
    /// Like [`Self::complete`], where the text is one of rules.
    pub fn complete_rules(&self, position: u32, is_asked_for: bool) -> Option<Completions> {
        let at = self.offset(position);
        let line = self.line_around(at);
        let before = &self.text[line.start..at];
        let stem = before.trim_end_matches(is_word_character);
        let head = stem.strip_suffix(['%', '@', '$']).unwrap_or(stem);
        let (typed, start) = (&before[head.len()..], line.start + head.len());
        let is_comment = before.contains("//") || before.trim_start().starts_with('#');
        if is_comment || typed.is_empty() && !is_asked_for {
            return None;
        }
        // An expansion may stand on one line.
        let head = head.rsplit(['{', '}']).next().unwrap_or_default().trim();
        let ends_line = self.text[at..line.end].trim().is_empty();
        let options = match open_expansion(&self.text[..start]) {
            None if head.is_empty() => statements(&[EXPANSION], typed),
            None if head.ends_with("('") => alu_ops(typed),
            None => Vec::new(),
            Some(above) if typed.starts_with(['%', '$']) => {
                if head.is_empty() || head.starts_with("expand") && !head.contains(" if") {
                    return None;
                }
                names(above, typed)
            }
            Some(_) if head.contains('@') && head.rfind('(') > head.rfind(')') => {
                indices(head, typed)
            }
            Some(_) if head.ends_with('=') || head == "yield" => ops(typed, true, ends_line),
            Some(_) if head == "expand" => ops(typed, false, ends_line),
            Some(_) if head.is_empty() => statements(&STATEMENTS, typed)
                .into_iter()
                .chain(ops(typed, false, ends_line))
                .collect(),
            Some(_) => Vec::new(),
        };
        self.offer(options, start..at, is_asked_for)
    }
}

/// The text from the start of the last expansion, unless that has ended.
fn open_expansion(above: &str) -> Option<&str> {
    let starts_line =
        |&at: &usize| above[..at].rsplit('\n').next().is_some_and(|it| it.trim().is_empty());
    let text = &above[above.rmatch_indices("expand ").map(|(at, _)| at).find(starts_line)?..];
    let [opened, closed] = ['{', '}'].map(|brace| text.matches(brace).count());
    (opened > closed || opened == 0 && !text.contains('\n')).then_some(text)
}

fn statements(all: &[(&str, &str)], typed: &str) -> Vec<Completion> {
    let option = |&(label, template): &(&str, &str)| Completion {
        label: label.into(),
        template: template.into(),
        ..Completion::default()
    };
    all.iter().filter(|(label, _)| label.starts_with(typed)).map(option).collect()
}

/// A rule names an op in quotes, and without operands.
fn alu_ops(typed: &str) -> Vec<Completion> {
    let mut options = ops(typed, true, false);
    options.retain(|option| !option.label.starts_with('@'));
    options
}

/// The values or indices that an expansion has named so far, the nearest first.
fn names(above: &str, typed: &str) -> Vec<Completion> {
    let mut found: Vec<Completion> = Vec::new();
    for (at, sign) in above.rmatch_indices(&typed[..1]) {
        let word = above[at + sign.len()..].split(|letter| !is_word_character(letter)).next();
        let label = format!("{sign}{}", word.unwrap_or_default());
        let is_new = found.iter().all(|other| other.label != label);
        if label.len() > 1 && label.starts_with(typed) && is_new && found.len() < MAX_OPTIONS {
            // A `$` starts a field of a template only before a brace.
            found.push(Completion { template: label.clone(), label, ..Completion::default() });
        }
    }
    found
}
