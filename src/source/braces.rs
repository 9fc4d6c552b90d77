//! Finds a missing brace by the indentation. A compiler notices one only much later, in code that is right.

use super::Message;
use super::tokens::{Source, Token};

/// Each place that is tried costs a walk over the text.
const TRIED_PLACES: usize = 20;

/// The error for a brace without a partner, unless the compiler's own error at this offset comes first.
pub fn misplaced_before(source: &Source, tokens: &[Token], offset: u32) -> Option<Message> {
    let layout = Layout::of(source, tokens);
    let mut open = Vec::new();
    let mut surplus = None;
    for (position, token) in tokens.iter().enumerate() {
        if token.word == "{" {
            open.push(position);
        } else if token.word == "}" && open.pop().is_none() {
            surplus = Some(position);
            break;
        }
    }
    let (position, text) = match (surplus, open.first()) {
        (Some(closer), _) => (layout.too_deep_closer(closer), "this `}` has no `{`".into()),
        (None, Some(&outermost)) => match layout.missing_closer(outermost) {
            Some(Fault { position, opener }) => {
                let line = tokens[opener].line;
                (
                    position - 1,
                    format!("a `}}` is missing after this, to close the `{{` of line {line}"),
                )
            }
            None => (outermost, "this `{`, or one within it, is never closed".into()),
        },
        (None, None) => return None,
    };
    // An error without a place is about the end of the text.
    let is_first = offset == 0 || tokens[position].line <= source.lines.line_at(offset) + 1;
    is_first.then(|| Message::error(source.span_of(tokens, position), text))
}

struct Layout<'a> {
    tokens: &'a [Token<'a>],
    /// For a `{`, the indentation of its statement. For another token, that of its line if it starts one.
    indentations: Vec<Option<usize>>,
}

/// A token that is indented as if this block had been closed before it.
#[derive(Clone, Copy)]
struct Fault {
    position: usize,
    opener: usize,
}

impl<'a> Layout<'a> {
    fn of(source: &Source, tokens: &'a [Token]) -> Self {
        let (mut parentheses, mut statement, mut indentations) = (0_usize, 0, Vec::new());
        for (position, token) in tokens.iter().enumerate() {
            let starts_line = position == 0 || tokens[position - 1].line != token.line;
            // A label and a directive may stand anywhere, and so may the later lines of a condition.
            let counts = starts_line
                && parentheses == 0
                && !token.word.starts_with('#')
                && !["case", "default"].contains(&token.word);
            if starts_line && parentheses == 0 {
                statement = source.indentation(token.line);
            }
            indentations.push((counts || token.word == "{").then_some(statement));
            match token.word {
                "(" => parentheses += 1,
                ")" => parentheses = parentheses.saturating_sub(1),
                _ => {}
            }
        }
        Self { tokens, indentations }
    }

    /// Of the places where a `}` could be missing, the one that leaves the fewest lines badly indented.
    fn missing_closer(&self, outermost: usize) -> Option<Fault> {
        let places = self.faults(outermost, None).into_iter().take(TRIED_PLACES);
        let best = places.min_by_key(|place| self.faults(outermost, Some(place.position)).len());
        // Code without any indentation tells nothing.
        best.filter(|_| self.indentations.iter().any(|&it| it > Some(0)))
    }

    /// All that is badly indented from `start` on, if a `}` stood before `closed_at`.
    fn faults(&self, start: usize, closed_at: Option<usize>) -> Vec<Fault> {
        let (mut open, mut faults) = (vec![start], Vec::new());
        let outside = self.indentations[start];
        for position in start + 1..self.tokens.len() {
            if closed_at == Some(position) {
                open.pop();
            }
            let (word, own) = (self.tokens[position].word, self.indentations[position]);
            let is_mid_line = self.tokens[position - 1].line == self.tokens[position].line;
            let is_wrong = match open.last().map(|&opener| self.indentations[opener]) {
                _ if own.is_none() || is_mid_line => false,
                Some(block) if word == "}" => own < block,
                Some(block) => own <= block,
                None => own > outside,
            };
            if is_wrong {
                faults.push(Fault { position, opener: open.last().copied().unwrap_or(start) });
            }
            match word {
                "{" => open.push(position),
                "}" => drop(open.pop()),
                _ => {}
            }
        }
        let at_end = open.last().filter(|_| closed_at != Some(self.tokens.len()));
        faults.extend(at_end.map(|&opener| Fault { position: self.tokens.len(), opener }));
        faults
    }

    /// In the last function before `surplus`, the first `}` that is indented more than its `{`.
    fn too_deep_closer(&self, surplus: usize) -> usize {
        let (mut open, mut suspect) = (Vec::new(), None);
        for (position, token) in self.tokens[..surplus].iter().enumerate() {
            let own = self.indentations[position];
            if token.word == "{" {
                suspect = suspect.filter(|_| !open.is_empty() || own > Some(0));
                open.push(own);
            } else if token.word == "}" && open.pop().is_some_and(|opener| own > opener) {
                suspect.get_or_insert(position);
            }
        }
        suspect.unwrap_or(surplus)
    }
}
