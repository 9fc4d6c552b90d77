//! Finds the rules in a Python text. It knows literals and brackets; all else is something to compute.

use super::Literal;
use crate::ir::Span;
use crate::text::Diagnostic;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq)]
enum TokenKind {
    Word,
    Number,
    Text,
    Sign,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    kind: TokenKind,
    text: &'a str,
    start: usize,
    /// If it starts a line, how far that is indented.
    indentation: Option<usize>,
}

pub struct Expression {
    pub span: Span,
    pub syntax: Syntax,
}

pub enum Syntax {
    Tuple(Vec<Expression>),
    Text(String),
    Literal(Literal),
    /// Only a bare name that stands for itself, as `a` does after `a = 'a'`.
    Name(String),
    Computed,
}

pub struct Script {
    /// Each rule, or what is wrong with its brackets and commas.
    pub rules: Vec<Result<Expression, Diagnostic>>,
    /// Whether it is a program, and not just a list of rules.
    pub is_program: bool,
}

const MAX_DEPTH: usize = 64;

fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start, mut line_start) = (Vec::new(), 0, Some(0));
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let until = |is_end: &dyn Fn(usize, char) -> bool| {
            rest.char_indices()
                .skip(1)
                .find(|&(at, letter)| is_end(at, letter))
                .map_or(rest.len(), |(at, _)| at)
        };
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (kind, length) = match first {
            '#' => (None, until(&|_, letter| letter == '\n' || letter == '\r')),
            // A Markdown fence.
            '`' => (None, until(&|_, letter| letter.is_whitespace())),
            _ if first.is_whitespace() || "\\\u{feff}".contains(first) => (None, first.len_utf8()),
            '\'' | '"' if rest[1..].starts_with(&rest[..1].repeat(2)) => {
                (Some(TokenKind::Text), rest[3..].find(&rest[..3]).map_or(rest.len(), |at| at + 6))
            }
            '\'' | '"' | '‘' | '“' => {
                let closes = |letter| letter == first || !first.is_ascii() && "’”".contains(letter);
                let is_escaped = |at: usize| rest[..at].trim_end_matches('\r').ends_with('\\');
                let end =
                    until(&|at, letter| (closes(letter) || letter == '\n') && !is_escaped(at));
                (
                    Some(TokenKind::Text),
                    end + rest[end..]
                        .chars()
                        .next()
                        .filter(|&it| closes(it))
                        .map_or(0, char::len_utf8),
                )
            }
            '0'..='9' | '.'
                if rest.trim_start_matches('.').starts_with(|it: char| it.is_ascii_digit()) =>
            {
                let is_exponent =
                    |at: usize| !rest.starts_with("0x") && rest[..at].ends_with(['e', 'E']);
                let goes_on = |at, letter| {
                    is_in_word(letter) || letter == '.' || "+-".contains(letter) && is_exponent(at)
                };
                (Some(TokenKind::Number), until(&|at, letter| !goes_on(at, letter)))
            }
            _ if is_in_word(first) => {
                (Some(TokenKind::Word), until(&|_, letter| !is_in_word(letter)))
            }
            _ => (Some(TokenKind::Sign), first.len_utf8()),
        };
        if let Some(kind) = kind {
            let indentation = line_start.take().map(|line_start| start - line_start);
            tokens.push(Token { kind, text: &rest[..length], start, indentation });
        }
        start += length;
        if first == '\n' || first == '\r' {
            line_start = Some(start);
        }
    }
    tokens
}

pub fn number(text: &str) -> Option<Literal> {
    let (digits, sign) = text.strip_prefix('-').map_or((text, 1), |digits| (digits, -1));
    let digits = digits.replace('_', "").to_lowercase();
    let radix = [("0x", 16), ("0b", 2), ("0o", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
    let (whole, radix) = radix.unwrap_or((&digits, 10));
    let integer =
        u64::from_str_radix(whole, radix).ok().map(|value| Literal::Int(sign * i128::from(value)));
    let is_float =
        radix == 10 && digits.contains(['.', 'e']) && !digits.starts_with(char::is_alphabetic);
    integer.or_else(|| {
        Some(Literal::Float(
            f64::from(sign as i8) * digits.parse::<f64>().ok().filter(|_| is_float)?,
        ))
    })
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    /// In a program, the names that stand for themselves.
    variables: Option<FxHashSet<&'a str>>,
    /// Each open `for` or `def`: its indentation, and the names that it binds.
    scopes: Vec<(usize, FxHashSet<&'a str>)>,
}

impl Script {
    pub fn read(text: &str) -> Self {
        let tokens = tokens(text);
        let starts_statement = |pair: &[Token]| {
            pair[0].indentation.is_some()
                && (["import", "for", "def"].contains(&pair[0].text)
                    || pair[0].kind == TokenKind::Word && ["=", "+", "."].contains(&pair[1].text))
        };
        let is_program = tokens.windows(2).any(starts_statement);
        let own_names = tokens.windows(3).filter(|it| {
            it[1].text == "=" && it[2].kind == TokenKind::Text && unquoted(it[2].text) == it[0].text
        });
        let variables = is_program
            .then(|| own_names.map(|it| it[0].text).chain(["a", "b", "c", "d", "e"]).collect());
        let mut parser = Parser { tokens, next: 0, variables, scopes: Vec::new() };
        let mut rules = Vec::new();
        while parser.next < parser.tokens.len() {
            let start = parser.next;
            parser.follow_scopes();
            if parser.is_at_rule() {
                let rule = parser.value(0);
                if rule.is_err() {
                    parser.recover(start);
                }
                rules.push(rule);
            } else if is_program || [",", "[", "]"].contains(&parser.peek(0)) {
                parser.next += 1;
            } else {
                rules.push(Err(Diagnostic::error(
                    parser.span(start, start + 1),
                    "expected a rule, as in `(('iadd', a, 0), a),`",
                )));
                parser.recover(start);
            }
        }
        Self { rules, is_program }
    }
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(['\'', '"', '‘', '’', '“', '”'])
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.next + ahead).map_or("", |token| token.text)
    }

    fn span(&self, first: usize, end: usize) -> Span {
        let last = self.tokens[end.clamp(1, self.tokens.len()) - 1];
        Span::new(
            self.tokens.get(first).map_or(last.start, |token| token.start).min(last.start),
            last.start + last.text.len(),
        )
    }

    fn follow_scopes(&mut self) {
        let Some(indentation) = self.tokens[self.next].indentation else { return };
        self.scopes.retain(|(outer, _)| *outer < indentation);
        if ["for", "def"].contains(&self.peek(0)) {
            let names = (1..)
                .map(|ahead| self.peek(ahead))
                .take_while(|word| !["in", ":", ""].contains(word));
            self.scopes.push((indentation, names.take(50).collect()));
        }
    }

    /// In a program, that is a tuple in a list whose first part is an expression.
    fn is_at_rule(&self) -> bool {
        let behind =
            |count: usize| self.next.checked_sub(count).map_or(",", |at| self.tokens[at].text);
        let is_listed =
            [",", "["].contains(&behind(1)) || (behind(2), behind(1)) == ("append", "(");
        let is_expression = |at: usize| self.peek(at) == "(" && self.peek(at + 1) != "(";
        self.peek(0) == "("
            && (self.variables.is_none()
                || is_listed && (is_expression(1) || is_expression(2) && self.peek(1) != "("))
    }

    /// Goes on at the next line that starts a rule.
    fn recover(&mut self, start: usize) {
        self.next = start + 1;
        while self
            .tokens
            .get(self.next)
            .is_some_and(|it| it.indentation.is_none() || [self.peek(0), self.peek(1)] != ["("; 2])
        {
            self.next += 1;
        }
    }

    /// All up to the next comma or closing bracket.
    fn value(&mut self, depth: usize) -> Result<Expression, Diagnostic> {
        let start = self.next;
        if depth > MAX_DEPTH {
            return Err(Diagnostic::error(
                self.span(start, start + 1),
                format!("this is nested over {MAX_DEPTH} levels deep"),
            ));
        }
        let mut syntax = self.atom(depth)?;
        while depth > 0 && ![",", ")", "]", "}", ""].contains(&self.peek(0)) {
            let is_word = |at: usize| self.tokens[at].kind != TokenKind::Sign;
            let follows_value = self.tokens[self.next - 1].text == ")" || is_word(self.next - 1);
            let starts_value = is_word(self.next)
                || self.peek(0) == "(" && self.tokens[self.next - 1].kind != TokenKind::Word;
            if self.variables.is_none() && follows_value && starts_value {
                return Err(Diagnostic::error(
                    self.span(self.next, self.next + 1),
                    "expected `,` or `)` before this",
                ));
            }
            self.atom(depth)?;
            syntax = Syntax::Computed;
        }
        Ok(Expression { span: self.span(start, self.next), syntax })
    }

    fn atom(&mut self, depth: usize) -> Result<Syntax, Diagnostic> {
        let (start, token) = (self.next, self.tokens[self.next]);
        self.next += 1;
        let next_number = self
            .tokens
            .get(self.next)
            .filter(|it| it.kind == TokenKind::Number)
            .and_then(|it| number(it.text));
        Ok(match (token.kind, token.text, next_number) {
            (TokenKind::Sign, "-" | "~", Some(literal)) => {
                self.next += 1;
                match (token.text, literal) {
                    ("-", Literal::Int(value)) => Syntax::Literal(Literal::Int(-value)),
                    ("-", Literal::Float(value)) => Syntax::Literal(Literal::Float(-value)),
                    (_, Literal::Int(value)) => Syntax::Literal(Literal::Int(!value)),
                    _ => Syntax::Computed,
                }
            }
            (TokenKind::Sign, "(", _) => self.items(start, ")", depth)?,
            (TokenKind::Sign, "[", _) => self.items(start, "]", depth).map(|_| Syntax::Computed)?,
            (TokenKind::Sign, "{", _) => self.items(start, "}", depth).map(|_| Syntax::Computed)?,
            (TokenKind::Sign, ..) => Syntax::Computed,
            (TokenKind::Number, text, _) => Syntax::Literal(number(text).ok_or_else(|| {
                Diagnostic::error(self.span(start, self.next), "this is no number of up to 64 bits")
            })?),
            (TokenKind::Text, text, _) => {
                let mut joined = unquoted(text).to_owned();
                while depth == 1
                    && self.tokens.get(self.next).is_some_and(|it| it.kind == TokenKind::Text)
                {
                    joined += unquoted(self.peek(0));
                    self.next += 1;
                }
                Syntax::Text(joined)
            }
            // Mesa's helper only makes the op match more instructions.
            (_, "ignore_exact", _) if self.peek(0) == "(" => self.atom(depth + 1)?,
            (_, "True" | "False", _) => Syntax::Literal(Literal::Bool(token.text == "True")),
            (_, "NAN", _) => Syntax::Literal(Literal::Float(f64::NAN)),
            (_, name, _) if self.stands_for_itself(name) => Syntax::Name(name.into()),
            _ => Syntax::Computed,
        })
    }

    fn stands_for_itself(&self, name: &str) -> bool {
        let is_bound = self.scopes.iter().any(|(_, names)| names.contains(name));
        self.variables
            .as_ref()
            .map_or(name != "pi", |variables| variables.contains(name) && !is_bound)
    }

    fn items(&mut self, open: usize, close: &str, depth: usize) -> Result<Syntax, Diagnostic> {
        let (mut items, mut has_comma) = (Vec::new(), false);
        while self.peek(0) != close {
            if ["", ")", "]", "}"].contains(&self.peek(0)) {
                return Err(Diagnostic::error(
                    self.span(open, open + 1),
                    "this bracket is never closed",
                ));
            }
            items.push(self.value(depth + 1)?);
            if self.peek(0) == "," {
                (self.next, has_comma) = (self.next + 1, true);
            }
        }
        self.next += 1;
        Ok(match items.pop_if(|_| !has_comma) {
            Some(only) => only.syntax,
            None => Syntax::Tuple(items),
        })
    }
}
