//! Finds the rules in a passage of Python.
//!
//! Arithmetic on literals is that of Python 3, with `int`, `float`, `abs`, `math.sqrt`, Mesa's
//! `intBitsToFloat` and the constants of `math`. A division by zero, a negative shift and a result of over 64
//! bits are mistakes. A rule is skipped if it needs an integer of over 128 bits, or a power whose last bit
//! depends on Python's C library.

mod arithmetic;
mod expression;
mod tokens;

pub use expression::{Expression, Syntax};
pub use tokens::number;

use super::paste::{Passage, Setting};
use crate::ir::Span;
use crate::rules::Literal;
use crate::text::Diagnostic;
use expression::Parser;
use tokens::{Token, TokenKind, tokens, unquoted};

pub struct Script {
    pub finds: Vec<Find>,
    /// Whether it is a program, and not just a list of rules.
    pub is_program: bool,
}

pub enum Find {
    Rule(Expression),
    /// What is wrong with a rule's brackets, commas or arithmetic.
    Mistake(Diagnostic),
    /// A part of a rule, whose rest a diff or a quote leaves out.
    Piece(Span),
}

struct Finder<'a> {
    parser: Parser<'a>,
    setting: Setting,
    finds: Vec<Find>,
    /// The token after the last find, and how many round brackets are open since the start.
    after_find: usize,
    open_brackets: usize,
}

impl Script {
    pub fn read(passage: &Passage) -> Self {
        let tokens = tokens(&passage.excerpt.text);
        let is_program = passage.is_in_program || tokens.windows(4).any(starts_statement);
        let own_names = tokens.windows(3).filter(|it| {
            it[1].text == "=" && it[2].kind == TokenKind::Text && unquoted(it[2].text) == it[0].text
        });
        let variables = is_program
            .then(|| own_names.map(|it| it[0].text).chain(["a", "b", "c", "d", "e"]).collect());
        let parser = Parser { tokens, next: 0, variables, scopes: Vec::new() };
        let setting = passage.setting;
        let mut finder =
            Finder { parser, setting, finds: Vec::new(), after_find: 0, open_brackets: 0 };
        while finder.parser.next < finder.parser.tokens.len() {
            finder.advance();
        }
        Self { finds: finder.finds, is_program }
    }
}

/// The value of a text that is arithmetic on literals, or `None` if it is anything else.
pub fn evaluate(text: &str) -> Result<Option<Literal>, String> {
    let text = format!("({text})");
    let mut parser = Parser { tokens: tokens(&text), next: 0, variables: None, scopes: Vec::new() };
    Ok(match parser.bracketed().map_err(|mistake| mistake.message)?.syntax {
        Syntax::Literal(literal) if parser.next == parser.tokens.len() => Some(literal),
        _ => None,
    })
}

fn starts_statement(tokens: &[Token]) -> bool {
    let [first, second, _, fourth] = tokens else { return false };
    let calls_method = second.text == "." && fourth.text == "(" && first.text != "math";
    first.indentation.is_some()
        && first.kind == TokenKind::Word
        && (["import", "for", "def"].contains(&first.text)
            || ["=", "+"].contains(&second.text)
            || calls_method)
}

impl Finder<'_> {
    fn advance(&mut self) {
        let start = self.parser.next;
        self.follow_scopes();
        if self.is_at_rule() {
            let find = self.rule();
            self.add(find);
        } else if self.is_at_piece() {
            if self.parser.bracketed().is_err() {
                self.recover(start);
            }
            self.add_piece(start);
        } else if self.has_only_rules() && ![",", "[", "]"].contains(&self.parser.peek(0)) {
            let message = "expected a rule, as in `(('iadd', a, 0), a),`";
            self.recover(start);
            self.add(Find::Mistake(Diagnostic::error(self.parser.span(start, start + 1), message)));
        } else {
            self.pass_over();
        }
    }

    fn rule(&mut self) -> Find {
        let start = self.parser.next;
        self.parser.bracketed().map(Find::Rule).unwrap_or_else(|mistake| {
            self.recover(start);
            let Parser { tokens, next, .. } = &self.parser;
            let count =
                |bracket| tokens[start..*next].iter().filter(|it| it.text == bracket).count();
            if self.setting == Setting::Diff && *next == tokens.len() && count("(") > count(")") {
                Find::Piece(self.parser.span(start, *next))
            } else {
                Find::Mistake(mistake)
            }
        })
    }

    /// Skips a token outside all rules. If it closes a bracket that is not there, a diff has begun within a rule.
    fn pass_over(&mut self) {
        let (token, closes_list) = (self.parser.peek(0), self.behind(1) == "]");
        self.parser.next += 1;
        match token {
            "(" => self.open_brackets += 1,
            ")" if self.open_brackets > 0 => self.open_brackets -= 1,
            ")" if self.setting == Setting::Diff && !closes_list => self.add_piece(self.after_find),
            _ => {}
        }
    }

    fn add(&mut self, find: Find) {
        self.finds.push(find);
        self.after_find = self.parser.next;
    }

    /// From `start` up to here. Pieces that follow each other are of one rule.
    fn add_piece(&mut self, start: usize) {
        let mut span = self.parser.span(start, self.parser.next);
        if let Some(Find::Piece(last)) = self.finds.pop_if(|last| matches!(last, Find::Piece(_))) {
            span.start = last.start;
        }
        self.add(Find::Piece(span));
    }

    /// Whether all else is a mistake, since there is neither code nor prose around the rules.
    fn has_only_rules(&self) -> bool {
        self.setting == Setting::Alone && self.parser.variables.is_none()
    }

    fn behind(&self, count: usize) -> &str {
        self.parser.next.checked_sub(count).map_or(",", |at| self.parser.tokens[at].text)
    }

    fn starts_line(&self) -> bool {
        self.parser.tokens[self.parser.next].indentation.is_some()
    }

    /// As in `('iadd'`.
    fn is_at_op(&self, ahead: usize) -> bool {
        let name = self.parser.tokens.get(self.parser.next + ahead + 1);
        self.parser.peek(ahead) == "(" && name.is_some_and(|it| it.kind == TokenKind::Text)
    }

    /// Among other things, that is a tuple whose first part is an expression, in a list or in a line of its own.
    fn is_at_rule(&self) -> bool {
        let peek = |ahead| self.parser.peek(ahead);
        let is_listed = [",", "["].contains(&self.behind(1))
            || (self.behind(2), self.behind(1)) == ("append", "(");
        let is_expression = |at: usize| peek(at) == "(" && peek(at + 1) != "(";
        // In prose, a rule within a sentence is only mentioned.
        let is_set_off = self.starts_line()
            || self.parser.variables.is_none() && [":", "!"].contains(&self.behind(1));
        peek(0) == "("
            && (self.has_only_rules()
                || is_set_off && self.is_at_op(1)
                || is_listed && (is_expression(1) || is_expression(2) && peek(1) != "("))
    }

    /// An expression outside all rules. A diff of a program may have changed one that rules are made from.
    fn is_at_piece(&self) -> bool {
        let is_argument = self.behind(1).ends_with(char::is_alphanumeric);
        let is_tuple = self.parser.peek(0) == "(" && self.parser.peek(2) == ",";
        match self.setting {
            Setting::Alone => false,
            Setting::Mail => self.starts_line() && self.is_at_op(0),
            Setting::Diff if self.starts_line() => is_tuple || self.is_at_op(0),
            Setting::Diff => self.parser.variables.is_some() && self.is_at_op(0) && !is_argument,
        }
    }

    fn follow_scopes(&mut self) {
        let parser = &mut self.parser;
        let Some(indentation) = parser.tokens[parser.next].indentation else { return };
        parser.scopes.retain(|(outer, _)| *outer < indentation);
        if ["for", "def"].contains(&parser.peek(0)) {
            let names = (1..)
                .map(|ahead| parser.peek(ahead))
                .take_while(|word| !["in", ":", ""].contains(word));
            parser.scopes.push((indentation, names.take(50).collect()));
        }
    }

    /// Goes on at the next line that starts a rule.
    fn recover(&mut self, start: usize) {
        let parser = &mut self.parser;
        parser.next = start + 1;
        while parser.tokens.get(parser.next).is_some_and(|it| {
            it.indentation.is_none() || [parser.peek(0), parser.peek(1)] != ["("; 2]
        }) {
            parser.next += 1;
        }
    }
}
