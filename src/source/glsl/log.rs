//! Turns glslang's log into messages that point at the typo.

use super::syntax::{Kind, Syntax, is_numeric, is_opaque};
use crate::ir::Span;
use crate::source::spirv::HIDDEN;
use crate::source::tokens::{Source, is_name, tokens};
use crate::source::{Message, braces};
use crate::text::Severity;

/// Lines that only sum up others, or that are about what nirlab has done to the text.
const NOISE: [&str; 4] = [
    "compilation terminated",
    "compilation errors.",
    "all default precisions are highp",
    "consecutive underscores",
];

/// How a syntax error names the tokens that it would have taken.
const TOKEN_NAMES: [(&str, &str); 12] = [
    ("SEMICOLON", "`;`"),
    ("COMMA", "`,`"),
    ("COLON", "`:`"),
    ("EQUAL", "`=`"),
    ("LEFT_PAREN", "`(`"),
    ("RIGHT_PAREN", "`)`"),
    ("LEFT_BRACE", "`{`"),
    ("RIGHT_BRACE", "`}`"),
    ("LEFT_BRACKET", "`[`"),
    ("RIGHT_BRACKET", "`]`"),
    ("IDENTIFIER", "a name"),
    ("WHILE", "`while`"),
];

/// What a misspelt word at the start of a statement may have meant.
const FIRST_WORDS: &str = "void float int uint bool vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 mat2 mat3 mat4 \
    sampler2D samplerCube uniform varying attribute const return struct precision layout buffer shared else out highp mediump";

/// `ERROR: 0:3: 'x' : undeclared identifier`
struct Entry {
    severity: Severity,
    line: usize,
    token: String,
    cause: String,
}

fn entries(log: &str) -> Vec<Entry> {
    // These two go on in the next line, with an extension or a function.
    let log = log.replace("include:\n", "include: ").replace("found: \n", "found: ");
    let entries = log
        .lines()
        .filter(|line| !NOISE.iter().any(|words| line.contains(words)))
        .filter_map(|line| {
            let (severity, rest) = match line.split_once(": ")? {
                ("ERROR" | "INTERNAL ERROR" | "error" | "Missing functionality", rest) => {
                    (Severity::Error, rest)
                }
                ("WARNING", rest) => (Severity::Warning, rest),
                _ => return None,
            };
            let (line, rest) = match rest.splitn(3, ':').collect::<Vec<_>>()[..] {
                [_, number, rest] if number.parse::<usize>().is_ok() => {
                    (number.parse().ok()?, rest.trim())
                }
                _ => (0, rest.trim()),
            };
            let (token, cause) = rest
                .strip_prefix('\'')
                .and_then(|rest| rest.split_once("' :"))
                .unwrap_or(("", rest));
            let plain = |text: &str| format!("{:.500}", text.trim().replace(HIDDEN, ""));
            Some(Entry { severity, line, token: plain(token), cause: plain(cause) })
        });
    entries.collect()
}

impl Entry {
    fn text(&self) -> String {
        if self.token.is_empty() {
            self.cause.clone()
        } else {
            format!("`{}`: {}", self.token, self.cause)
        }
    }
}

/// `numbers` has the line of the source for each line that glslang got.
pub fn preprocessor_error(log: &str, numbers: &[u32], source: &Source) -> Option<Message> {
    let entry = entries(log).into_iter().find(|entry| entry.severity == Severity::Error)?;
    let number = numbers.get(entry.line.wrapping_sub(1)).or(numbers.last());
    let line = source.lines.span(number.copied().unwrap_or(0));
    let code = &source.text[line.start as usize..line.end as usize];
    let text = match code.split_once("include").map(|(_, name)| name.trim()) {
        Some(name) if entry.token == "#include" && name.starts_with('<') && !name.contains('.') => {
            format!(
                "the chunk {name:.100} of three.js or another engine is not built in; paste its code in place of this line"
            )
        }
        Some(name) if entry.token == "#include" => format!(
            "the file {name:.100} of this `#include` is missing; \
             put it beside the shader, drop both files on the page, or paste its code in place of this line"
        ),
        _ => entry.text(),
    };
    let word = tokens(code).find(|&(_, word)| word == entry.token);
    let start = line.start as usize;
    Some(Message::error(
        word.map_or(line, |(at, word)| Span::new(start + at, start + at + word.len())),
        text,
    ))
}

/// The log of a [`Draft`](super::draft::Draft), whose lines are tokens.
pub struct Log<'a> {
    warnings: Vec<Entry>,
    /// glslang stops reading at its first error. Any others follow from that one.
    error: Option<Entry>,
    syntax: &'a Syntax<'a>,
    source: &'a Source<'a>,
}

impl<'a> Log<'a> {
    pub fn read(log: &str, syntax: &'a Syntax, source: &'a Source) -> Self {
        let (errors, warnings): (Vec<_>, _) =
            entries(log).into_iter().partition(|it| it.severity == Severity::Error);
        Self { warnings, error: errors.into_iter().next(), syntax, source }
    }

    pub fn has_error(&self) -> bool {
        self.error.is_some()
    }

    pub fn progress(&self) -> usize {
        self.error.as_ref().map(|error| error.line).filter(|&line| line > 0).unwrap_or(usize::MAX)
    }

    pub fn unfit_call(&self) -> Option<usize> {
        self.position(
            self.error.as_ref().filter(|error| error.cause.contains("no matching overloaded"))?,
        )
    }

    pub fn messages(&self, has_failed: bool) -> Vec<Message> {
        let warning =
            |entry| Message::new(Severity::Warning, self.span(self.position(entry)), entry.text());
        let mut messages: Vec<_> = self.warnings.iter().map(warning).collect();
        if let Some(entry) = &self.error {
            let error = self.explained(entry);
            // This one is marked at a function's start, but found only where glslang takes it to end.
            let found_at = if entry.cause.contains("does not return") { 0 } else { error.from };
            let misplaced = braces::misplaced_before(self.source, &self.syntax.tokens, found_at);
            messages.push(misplaced.unwrap_or(error));
        } else if has_failed {
            messages.push(Message::error(Span::default(), "glslang failed, and did not say why"));
        }
        messages
    }

    /// glslang may have read past the token that it quotes, as for a call.
    fn position(&self, entry: &Entry) -> Option<usize> {
        let reached = entry.line.checked_sub(1).filter(|&at| at < self.syntax.tokens.len())?;
        let opener = self.syntax.partner(reached);
        if opener < reached && self.syntax.before(opener) == entry.token {
            return Some(opener - 1);
        }
        let mut statement =
            (0..=reached).rev().take_while(|&at| at == reached || self.syntax.word(at) != ";");
        Some(statement.find(|&at| self.syntax.word(at) == entry.token).unwrap_or(reached))
    }

    fn span(&self, position: Option<usize>) -> Span {
        position.map_or(Span::default(), |at| self.source.span_of(&self.syntax.tokens, at))
    }

    fn explained(&self, entry: &Entry) -> Message {
        let position = self.position(entry);
        let is_unknown = entry.cause.contains("undeclared identifier")
            || entry.cause.contains("no matching overloaded")
                && !self.syntax.declares(&entry.token);
        let (position, text) = match position {
            _ if entry.cause.contains("Missing entry point")
                || entry.cause.contains("Entry point not found") =>
            {
                self.missing_main()
            }
            _ if entry.cause.contains("unexpected end of file")
                || entry.cause.contains("unexpected $end") =>
            {
                (
                    self.syntax.tokens.len().checked_sub(1),
                    "the shader ends in the middle of a declaration".into(),
                )
            }
            Some(at) if entry.cause.starts_with("syntax error") => {
                self.syntax_error(at, &entry.cause)
            }
            Some(at) if is_unknown => self.misspelt_first_word(at).unwrap_or_else(|| {
                let names = self.syntax.declarations.iter().map(|it| self.syntax.word(it.name));
                (position, entry.text() + &suggestion(&entry.token, names))
            }),
            _ => (position, entry.text()),
        };
        Message::error(self.span(position), text)
    }

    fn missing_main(&self) -> (Option<usize>, String) {
        let syntax = self.syntax;
        let near_miss = syntax.of_kind(Kind::Function).find_map(|function| {
            let name = syntax.word(function.name);
            let text = match name {
                "mainSound" | "mainCubemap" | "mainVR" => {
                    format!("nirlab runs Shadertoy's `mainImage`, and not `{name}`")
                }
                _ => format!(
                    "`{name}` is no entry point; did you mean `{}`?",
                    nearest(name, ["main", "mainImage"].into_iter())?
                ),
            };
            Some((Some(function.name), text))
        });
        near_miss.unwrap_or((
            None,
            "the shader has no entry point: `void main()`, or Shadertoy's `mainImage`".into(),
        ))
    }

    /// `viod main` and `retrun x`: a word that means nothing, before a name.
    fn misspelt_first_word(&self, position: usize) -> Option<(Option<usize>, String)> {
        let (syntax, word) = (self.syntax, self.syntax.word(position));
        let known = || {
            FIRST_WORDS
                .split(' ')
                .chain(syntax.of_kind(Kind::Struct).map(|it| syntax.word(it.name)))
        };
        let is_known = is_numeric(word)
            || is_opaque(word)
            || ["in", "inout", "do", "case", "flat", "lowp"].contains(&word)
            || known()
                .chain(syntax.declarations.iter().map(|it| syntax.word(it.name)))
                .any(|it| it == word);
        let same_line = syntax.tokens.get(position + 1)?.line == syntax.tokens[position].line;
        let starts_statement = ["", ";", "{", "}", "(", ",", ")"]
            .contains(&syntax.before(position))
            || is_name(syntax.before(position))
            || syntax.before(position).starts_with('#');
        (is_name(word)
            && !is_known
            && starts_statement
            && same_line
            && is_name(syntax.word(position + 1)))
        .then(|| {
            (Some(position), format!("`{word}` is no type or keyword{}", suggestion(word, known())))
        })
    }

    fn syntax_error(&self, position: usize, cause: &str) -> (Option<usize>, String) {
        let syntax = self.syntax;
        let (word, previous) = (syntax.word(position), syntax.before(position));
        let wanted = cause.split_once("expecting ").map_or("", |(_, wanted)| wanted);
        let name_of = |token| TOKEN_NAMES.iter().find(|it| it.0 == token).map(|it| it.1);
        let wanted: Vec<_> = wanted.split(" or ").filter_map(name_of).collect();

        let follows_value = is_name(previous)
            || previous.ends_with(|it: char| it.is_ascii_alphanumeric() || ".)]}".contains(it))
            || ["++", "--"].contains(&previous);
        let starts_line =
            position > 0 && syntax.tokens[position - 1].line != syntax.tokens[position].line;
        let lacks_semicolon =
            follows_value && (starts_line || word == "}") && wanted.contains(&"`;`");
        let misspelt = self.misspelt_first_word(position).filter(|_| !lacks_semicolon);
        if let Some(found) =
            position.checked_sub(1).and_then(|at| self.misspelt_first_word(at)).or(misspelt)
        {
            found
        } else if lacks_semicolon {
            (Some(position - 1), "a `;` is missing after this".into())
        } else if wanted.is_empty() {
            (Some(position), format!("syntax error: unexpected `{word:.80}`"))
        } else {
            (
                Some(position),
                format!("syntax error: expected {} before `{word:.80}`", wanted.join(" or ")),
            )
        }
    }
}

fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(word, known).map_or(String::new(), |meant| format!("; did you mean `{meant}`?"))
}

/// A known word that is one slip of the fingers away, or two if it is long.
fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let slips = if word.len() > 7 { 2 } else { usize::from(word.len() > 2) };
    let near =
        known.filter(|it| *it != word && it.len().abs_diff(word.len()) <= slips && it.len() < 100);
    near.map(|it| (strsim::osa_distance(it, word), it))
        .filter(|it| it.0 <= slips)
        .min()
        .map(|it| it.1)
}
