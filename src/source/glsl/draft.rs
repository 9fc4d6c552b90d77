//! The text that glslang compiles. Each token has a line of its own, so a line number in its log names a token.

use super::log::Log;
use super::syntax::{Kind, Syntax};
use crate::ir::Stage;
use crate::source::built::{Built, amend_instructions};
use crate::source::spirv::Linking;
use crate::source::tokens::Source;
use crate::source::{CompilerFailure, GlslangJob, Rules, RunGlslang};
use spirv::Op;
use std::borrow::Cow;

/// A shader's tokens, as they are being rewritten.
#[derive(Clone)]
pub struct Draft<'a> {
    pub syntax: &'a Syntax<'a>,
    /// What stands for each token.
    pub words: Vec<Cow<'a, str>>,
    /// Directives that must come first.
    pub header: String,
    /// Declarations that come before the shader's own, in one line.
    pub prologue: String,
    /// Code that comes last, and the token that it counts as.
    pub epilogue: (String, usize),
}

pub struct Attempt {
    pub built: Built,
    /// The token at which glslang stopped, if that was for a call that fits no function.
    pub unfit_call: Option<usize>,
    /// How many tokens it got through.
    pub progress: usize,
}

impl<'a> Draft<'a> {
    pub fn of(syntax: &'a Syntax<'a>) -> Self {
        let words = syntax.tokens.iter().map(|token| token.word.into()).collect();
        let (header, prologue, epilogue) = Default::default();
        Self { syntax, words, header, prologue, epilogue }
    }

    pub fn append(&mut self, position: usize, code: &str) {
        if let Some(word) = self.words.get_mut(position) {
            word.to_mut().extend([" ", code]);
        }
    }

    pub fn compile(
        &self,
        stage: Stage,
        rules: Rules,
        source: &Source,
        glslang: RunGlslang,
    ) -> Result<Attempt, CompilerFailure> {
        let Self { header, prologue, epilogue: (epilogue, origin), .. } = self;
        let (nowhere, body) = (self.words.len() + 2, self.words.join("\n"));
        let text = format!(
            "{header}#line {nowhere}\n{prologue}\n#line 1\n{body}\n#line {}\n{epilogue}",
            origin + 1
        );
        let mut output =
            glslang(GlslangJob { source: &text, stage, rules, only_preprocesses: false })?;

        let log = Log::read(&output.log, self.syntax, source);
        if log.has_error() {
            output.words.clear();
        }
        amend_instructions(&mut output.words, |op, instruction| {
            if let (Op::Line, [_, _file, line, ..]) = (op, instruction) {
                *line = self
                    .syntax
                    .tokens
                    .get((*line as usize).wrapping_sub(1))
                    .map_or(0, |token| token.line);
            }
        });
        let (messages, linking) = (log.messages(output.words.is_empty()), Some(self.linking()));
        let built = Built { words: output.words, messages, linking, ..Built::default() };
        Ok(Attempt { built, unfit_call: log.unfit_call(), progress: log.progress() })
    }

    fn linking(&self) -> Linking {
        let (syntax, mut linking) = (self.syntax, Linking::default());
        for global in syntax.of_kind(Kind::Global).chain(syntax.of_kind(Kind::Block)) {
            let name = syntax.word(global.name);
            linking.order.insert(name.into(), global.name);
            linking.bound.extend(syntax.says(global, &["binding"]).then(|| name.into()));
        }
        linking
    }
}
