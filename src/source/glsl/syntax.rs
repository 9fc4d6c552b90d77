//! The brackets and the declarations in a shader's tokens. That is all the grammar that rewriting needs.

use crate::ir::Type;
use crate::source::tokens::{Token, is_name};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// All positions are those of tokens.
pub struct Syntax<'a> {
    pub tokens: Vec<Token<'a>>,
    pub declarations: Vec<Declaration>,
    /// For a bracket, the position of its partner. For any other token, its own.
    partners: Vec<usize>,
    /// The innermost bracket that is open at each token.
    parents: Vec<Option<usize>>,
    mentions: FxHashMap<&'a str, Vec<usize>>,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: Kind,
    pub qualifiers: Range<usize>,
    /// With the brackets of an array type. After a struct's members it is their `}`.
    pub ty: Range<usize>,
    pub name: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Global,
    Local,
    Parameter,
    Member,
    Function,
    Struct,
    /// Of uniforms, inputs and so on.
    Block,
}

/// What is known within one pair of brackets.
struct Scope {
    opener: Option<usize>,
    declares: Kind,
    statement: usize,
    /// The type that a comma would declare another variable of.
    ty: Option<Range<usize>>,
}

pub fn is_numeric(word: &str) -> bool {
    word.len() < 12 && Type::named(word).numeric().is_some()
}

pub fn is_opaque(word: &str) -> bool {
    let name = word.strip_prefix(['i', 'u']).filter(|_| !word.starts_with("image")).unwrap_or(word);
    let shape = ["sampler", "image", "texture"].iter().find_map(|kind| name.strip_prefix(kind));
    let shapes = ["1D", "2D", "3D", "Cube", "Buffer", "External"];
    ["atomic_uint", "sampler", "samplerShadow"].contains(&word)
        || name.starts_with("subpassInput")
        || shape.is_some_and(|shape| shapes.iter().any(|start| shape.starts_with(start)))
}

impl<'a> Syntax<'a> {
    pub fn of(tokens: Vec<Token<'a>>) -> Self {
        let (declarations, parents, mentions) = Default::default();
        let partners = (0..tokens.len()).collect();
        let mut syntax = Self { tokens, declarations, partners, parents, mentions };
        let mut open = Vec::new();
        for (position, token) in syntax.tokens.iter().enumerate() {
            syntax.mentions.entry(token.word).or_default().push(position);
            if let (")" | "]" | "}", Some(&opener)) = (token.word, open.last()) {
                (syntax.partners[opener], syntax.partners[position]) = (position, opener);
                open.pop();
            }
            syntax.parents.push(open.last().copied());
            if ["(", "[", "{"].contains(&token.word) {
                open.push(position);
            }
        }
        syntax.find_declarations();
        syntax
    }

    fn find_declarations(&mut self) {
        let mut structs = FxHashSet::default();
        let mut scope = Scope { opener: None, declares: Kind::Global, statement: 0, ty: None };
        let mut outer = Vec::new();
        for position in 0..self.tokens.len() {
            let (word, next) = (self.word(position), position + 1);
            let is_type =
                || word == "void" || is_numeric(word) || is_opaque(word) || structs.contains(word);
            match word {
                "(" | "[" | "{" => {
                    let declares = self.open(position, &scope);
                    let inner =
                        Scope { opener: Some(position), declares, statement: next, ty: None };
                    outer.push(std::mem::replace(&mut scope, inner));
                }
                ")" | "]" | "}" if scope.opener.is_some() => {
                    let had_members = scope.declares == Kind::Member;
                    scope = outer.pop().unwrap_or(scope);
                    if had_members {
                        scope.ty = Some(position..next);
                        self.declare(next, &mut scope);
                    } else if word == "}" && scope.ty.is_none() {
                        scope.statement = next;
                    }
                }
                "," if scope.declares != Kind::Parameter => self.declare(next, &mut scope),
                ";" | "," => (scope.statement, scope.ty) = (next, None),
                _ if word.starts_with('#') => scope.statement = next,
                "struct" if is_name(self.word(next)) => _ = structs.insert(self.word(next)),
                _ if scope.ty.is_none() && is_name(word) && is_type() => {
                    let name = self.after_brackets(next);
                    if is_name(self.word(name)) {
                        scope.ty = Some(position..name);
                        self.declare(name, &mut scope);
                    }
                }
                _ => {}
            }
        }
    }

    /// Tells what the bracket at this position declares, and notes the struct or block that it starts.
    fn open(&mut self, position: usize, scope: &Scope) -> Kind {
        let name = position.wrapping_sub(1);
        let is_function =
            self.declarations.last().is_some_and(|it| it.name == name && it.kind == Kind::Function);
        let kind = match self.word(position) {
            "(" if is_function => return Kind::Parameter,
            "{" if self.word(name) == "struct" => return Kind::Member,
            "{" if self.word(name.wrapping_sub(1)) == "struct" => Kind::Struct,
            "{" if scope.declares == Kind::Global && is_name(self.word(name)) => Kind::Block,
            _ => return Kind::Local,
        };
        self.declarations.push(Declaration {
            kind,
            qualifiers: scope.statement..name,
            ty: name..position,
            name,
        });
        Kind::Member
    }

    fn declare(&mut self, name: usize, scope: &mut Scope) {
        let Some(ty) = scope.ty.clone().filter(|_| is_name(self.word(name))) else { return };
        let kind = if self.word(name + 1) == "(" { Kind::Function } else { scope.declares };
        scope.ty.take_if(|_| kind == Kind::Function);
        let qualifiers = scope.statement..self.partner(ty.start).min(ty.start);
        self.declarations.push(Declaration { kind, qualifiers, ty, name });
    }

    /// Empty outside of the shader.
    pub fn word(&self, position: usize) -> &'a str {
        self.tokens.get(position).map_or("", |token| token.word)
    }

    pub fn before(&self, position: usize) -> &'a str {
        self.word(position.wrapping_sub(1))
    }

    pub fn partner(&self, position: usize) -> usize {
        self.partners.get(position).copied().unwrap_or(position)
    }

    pub fn parent(&self, position: usize) -> Option<usize> {
        *self.parents.get(position)?
    }

    /// Skips any number of `[…]`.
    pub fn after_brackets(&self, mut position: usize) -> usize {
        while self.word(position) == "[" {
            position = self.partner(position) + 1;
        }
        position
    }

    /// Where a word stands, in order.
    pub fn mentions(&self, word: &str) -> &[usize] {
        self.mentions.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, word: &str) -> bool {
        self.mentions.contains_key(word)
    }

    pub fn next_mention(&self, word: &str, after: usize) -> Option<usize> {
        let mentions = self.mentions(word);
        mentions.get(mentions.partition_point(|&at| at <= after)).copied()
    }

    pub fn says(&self, declaration: &Declaration, qualifiers: &[&str]) -> bool {
        declaration.qualifiers.clone().any(|at| qualifiers.contains(&self.word(at)))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(move |declaration| declaration.kind == kind)
    }

    /// Whether all of the shader can see a declaration of this name.
    pub fn declares(&self, name: &str) -> bool {
        let is_global = |it: &&Declaration| match it.kind {
            Kind::Local | Kind::Parameter => false,
            Kind::Member => self.is_in_nameless_block(it.name),
            _ => true,
        };
        self.has(name)
            && self.declarations.iter().filter(is_global).any(|it| self.word(it.name) == name)
    }

    fn is_in_nameless_block(&self, member: usize) -> bool {
        self.parent(member).is_some_and(|opener| {
            self.word(opener.wrapping_sub(2)) != "struct"
                && self.word(self.partner(opener) + 1) == ";"
        })
    }

    /// Tokens that are sure to see a local or a parameter: from the end of its statement to that of its scope.
    pub fn reach(&self, declaration: &Declaration) -> Range<usize> {
        let opener = self.parent(declaration.name);
        match opener
            .and_then(|opener| self.body(opener).filter(|_| declaration.kind == Kind::Parameter))
        {
            Some(body) => body..self.partner(body),
            None => {
                self.next_mention(";", declaration.name).unwrap_or(0)
                    ..opener.map_or(0, |at| self.partner(at))
            }
        }
    }

    /// The `{` of the function that has its parameters in this bracket. A prototype has none.
    pub fn body(&self, parameters: usize) -> Option<usize> {
        Some(self.partner(parameters) + 1).filter(|&at| self.word(at) == "{")
    }

    /// The name and the body of the function that is defined under this name.
    pub fn definition(&self, name: &str) -> Option<(usize, usize)> {
        let mut named = self.of_kind(Kind::Function).filter(|it| self.word(it.name) == name);
        named.find_map(|function| Some((function.name, self.body(function.name + 1)?)))
    }
}
