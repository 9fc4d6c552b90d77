//! Parses one expression. It knows tuples, literals and arithmetic on those; all else is something to compute.

use super::arithmetic::{self, Outcome};
use super::tokens::{Token, TokenKind, number, unquoted};
use crate::ir::Span;
use crate::rules::Literal;
use crate::text::Diagnostic;
use rustc_hash::FxHashSet;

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

pub struct Parser<'a> {
    pub tokens: Vec<Token<'a>>,
    pub next: usize,
    /// In a program, the names that stand for themselves.
    pub variables: Option<FxHashSet<&'a str>>,
    /// Each open `for` or `def`: its indentation, and the names that it binds.
    pub scopes: Vec<(usize, FxHashSet<&'a str>)>,
}

const MAX_DEPTH: usize = 64;

/// What ends a value. The empty one is the end of the text.
const ENDS: [&str; 5] = [",", ")", "]", "}", ""];

/// From those that bind least to those that bind most. Signs and `**` come after all of them.
const OPERATORS: [&[&str]; 6] =
    [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "//", "%"]];

impl<'a> Parser<'a> {
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.next + ahead).map_or("", |token| token.text)
    }

    pub fn span(&self, first: usize, end: usize) -> Span {
        let last = self.tokens[end.clamp(1, self.tokens.len()) - 1];
        Span::new(
            self.tokens.get(first).map_or(last.start, |token| token.start).min(last.start),
            last.start + last.text.len(),
        )
    }

    /// What the bracket at the next token encloses.
    pub fn bracketed(&mut self) -> Result<Expression, Diagnostic> {
        let start = self.next;
        let syntax = self.atom(0)?;
        Ok(Expression { span: self.span(start, self.next), syntax })
    }

    /// All up to the next comma or closing bracket.
    fn value(&mut self, depth: usize) -> Result<Expression, Diagnostic> {
        let start = self.next;
        let mut syntax = self.operations(0, depth)?;
        while !ENDS.contains(&self.peek(0)) {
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

    /// Operands that are joined by the operators of one level, from left to right.
    fn operations(&mut self, level: usize, depth: usize) -> Result<Syntax, Diagnostic> {
        let Some(operators) = OPERATORS.get(level) else { return self.signed_power(depth) };
        let start = self.next;
        let mut left = self.operations(level + 1, depth)?;
        while operators.contains(&self.peek(0)) {
            let operator = self.take().text;
            let right = self.operations(level + 1, depth)?;
            left = self.combine(start, left, operator, right)?;
        }
        Ok(left)
    }

    /// `-2 ** -3` is `-(2 ** (-3))`.
    fn signed_power(&mut self, depth: usize) -> Result<Syntax, Diagnostic> {
        let start = self.next;
        self.check_start(depth)?;
        if ["-", "+", "~"].contains(&self.peek(0)) {
            let sign = self.take().text;
            return match self.signed_power(depth + 1)? {
                Syntax::Literal(operand) => self.result(start, arithmetic::unary(sign, operand)),
                _ => Ok(Syntax::Computed),
            };
        }
        let base = self.atom(depth)?;
        if self.peek(0) != "**" {
            return Ok(base);
        }
        self.next += 1;
        let exponent = self.signed_power(depth + 1)?;
        self.combine(start, base, "**", exponent)
    }

    /// Whether a value can start at the next token.
    fn check_start(&self, depth: usize) -> Result<(), Diagnostic> {
        let here = self.span(self.next, self.next + 1);
        if depth > MAX_DEPTH {
            Err(Diagnostic::error(here, format!("this is nested over {MAX_DEPTH} levels deep")))
        } else if ENDS.contains(&self.peek(0)) {
            Err(Diagnostic::error(here, "expected a value here"))
        } else {
            Ok(())
        }
    }

    fn combine(
        &self,
        start: usize,
        left: Syntax,
        operator: &str,
        right: Syntax,
    ) -> Result<Syntax, Diagnostic> {
        match (left, right) {
            (Syntax::Literal(x), Syntax::Literal(y)) => {
                self.result(start, arithmetic::binary(x, operator, y))
            }
            _ => Ok(Syntax::Computed),
        }
    }

    /// The value of all from `start` up to here.
    fn result(&self, start: usize, outcome: Outcome) -> Result<Syntax, Diagnostic> {
        let literal =
            outcome.map_err(|fault| Diagnostic::error(self.span(start, self.next), fault))?;
        Ok(literal.map_or(Syntax::Computed, Syntax::Literal))
    }

    /// The caller has seen that there is a next token.
    fn take(&mut self) -> Token<'a> {
        self.next += 1;
        self.tokens[self.next - 1]
    }

    fn atom(&mut self, depth: usize) -> Result<Syntax, Diagnostic> {
        let (start, token) = (self.next, self.take());
        Ok(match (token.kind, token.text) {
            (TokenKind::Sign, "(") => self.items(start, ")", depth)?,
            (TokenKind::Sign, "[") => self.items(start, "]", depth).map(|_| Syntax::Computed)?,
            (TokenKind::Sign, "{") => self.items(start, "}", depth).map(|_| Syntax::Computed)?,
            (TokenKind::Sign, _) => Syntax::Computed,
            (TokenKind::Number, text) => Syntax::Literal(number(text).ok_or_else(|| {
                Diagnostic::error(self.span(start, self.next), "this is no number of up to 64 bits")
            })?),
            (TokenKind::Text, text) => {
                let mut joined = unquoted(text).to_owned();
                while depth == 1
                    && self.tokens.get(self.next).is_some_and(|it| it.kind == TokenKind::Text)
                {
                    joined += unquoted(self.peek(0));
                    self.next += 1;
                }
                Syntax::Text(joined)
            }
            (TokenKind::Word, word) => self.named(word, depth)?,
        })
    }

    /// A variable, a constant or a call, whose first word has been taken.
    fn named(&mut self, word: &'a str, depth: usize) -> Result<Syntax, Diagnostic> {
        let (start, mut name) = (self.next - 1, word.to_owned());
        if word == "math" && self.peek(0) == "." && !ENDS.contains(&self.peek(1)) {
            name = format!("math.{}", self.peek(1));
            self.next += 2;
        }
        if self.peek(0) == "(" {
            return match (name.as_str(), self.atom(depth + 1)?) {
                // Mesa's helper only makes the op match more instructions.
                ("ignore_exact", arguments) => Ok(arguments),
                ("float", Syntax::Text(text)) => {
                    self.result(start, Ok(text.parse().ok().map(Literal::Float)))
                }
                (_, Syntax::Literal(argument)) => {
                    self.result(start, Ok(arithmetic::call(&name, argument)))
                }
                _ => Ok(Syntax::Computed),
            };
        }
        let is_bound = self.scopes.iter().any(|(_, names)| names.contains(word));
        let stands_for_itself = name == word
            && self.variables.as_ref().is_none_or(|variables| variables.contains(word));
        Ok(match arithmetic::constant(&name) {
            _ if is_bound => Syntax::Computed,
            Some(literal) => Syntax::Literal(literal),
            None if stands_for_itself => Syntax::Name(name),
            None => Syntax::Computed,
        })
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
