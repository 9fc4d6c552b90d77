//! Has glslang expand the macros, with those that the shader's own platform defines.

use super::dialect::Dialect;
use super::includes::Spliced;
use super::lines::lines;
use super::log;
use crate::ir::{Span, Stage};
use crate::limits::{self, Exceeded};
use crate::source::spirv::HIDDEN;
use crate::source::tokens::{Source, Token, replaced, without_comments, words};
use crate::source::{CompilerFailure, GlslangJob, Message, Rules, RunGlslang};

/// What goes to glslang, and what comes back.
pub struct Preprocessing<'a> {
    pub spliced: &'a Spliced,
    /// `None` for HLSL.
    pub dialect: Option<Dialect>,
    pub stage: Stage,
    /// A macro to define.
    pub switch: Option<&'a str>,
    /// Code to expand after the shader's own.
    pub appendix: &'a str,
}

pub struct Preprocessed {
    text: String,
    /// The line of the source for each of its lines, or 0.
    numbers: Vec<u32>,
}

impl Preprocessing<'_> {
    pub fn run(
        &self,
        source: &Source,
        glslang: RunGlslang,
    ) -> Result<Result<Preprocessed, Message>, CompilerFailure> {
        let header = self.header();
        let text =
            format!("{header}{}\n{}\n", self.with_hidden_macros(&self.body()), self.appendix);
        let rules = self.dialect.map_or(Rules::Hlsl, Dialect::rules);
        let output = glslang(GlslangJob {
            source: &text,
            stage: self.stage,
            rules,
            only_preprocesses: true,
        })?;
        if let Some(error) = log::preprocessor_error(&output.log, &self.spliced.numbers, source) {
            return Ok(Err(error));
        } else if output.preprocessed.len() > limits::PREPROCESSED_BYTES {
            return Ok(Err(Message::error(Span::default(), Exceeded::Preprocessed)));
        }
        let numbers =
            header.lines().map(|_| 0).chain(self.spliced.numbers.iter().copied()).collect();
        Ok(Ok(Preprocessed { text: output.preprocessed, numbers }))
    }

    fn header(&self) -> String {
        let Some(dialect) = self.dialect else { return String::new() };
        let macros = dialect.macros().into_iter().chain(self.switch.map(|name| (name, 1)));
        // A shader may define one of these itself, where its platform has not always done so.
        let needed =
            macros.filter(|(name, _)| !self.spliced.text.contains(&format!("#define {name} ")));
        let defines: String =
            needed.map(|(name, value)| format!("#define {name} {value}\n")).collect();
        format!(
            "#version {}\n{}#line 1\n",
            dialect.compiled_version(),
            self.with_hidden_macros(&defines)
        )
    }

    /// glslang does not let go of its own macros, so the dialect's go by other names.
    fn with_hidden_macros(&self, text: &str) -> String {
        let mut previous_is_extension = false;
        replaced(text, |word| {
            let names_extension =
                std::mem::replace(&mut previous_is_extension, word == "extension");
            let is_hidden = self.dialect.is_some_and(|dialect| dialect.hides(word));
            (is_hidden && !names_extension).then(|| format!("{HIDDEN}{word}"))
        })
    }

    /// The shader without the directives that nirlab has seen to.
    fn body(&self) -> String {
        let text = &self.spliced.text;
        let counts_lines = text.contains("__LINE__") || text.contains("__FILE__");
        let mut body = String::new();
        for line in lines(text, &without_comments(text)) {
            let is_settled = match line.directive() {
                Some(("version", _)) => true,
                Some(("line", _)) => !counts_lines,
                Some(("extension", rest)) => {
                    let name = words(rest).next().unwrap_or_default();
                    name == "GL_GOOGLE_include_directive"
                        || self.dialect.is_some_and(|it| it.includes(name))
                }
                _ => false,
            };
            // A comment may start in the line, or end in it.
            let kept =
                if is_settled { line.text.replacen(line.code, "", 1) } else { line.text.into() };
            body.extend([&kept, "\n"]);
        }
        body
    }
}

impl Preprocessed {
    /// A directive that is left is one token.
    pub fn tokens(&self) -> Vec<Token<'_>> {
        let mut tokens = Vec::new();
        for (text, line) in
            self.text.lines().zip(self.numbers.iter().copied().chain(std::iter::repeat(0)))
        {
            if text.starts_with("#extension") || text.starts_with("#pragma") {
                tokens.push(Token { word: text, line });
            } else if !text.starts_with("#version") && !text.starts_with("#line") {
                tokens.extend(words(text).map(|word| Token { word, line }));
            }
        }
        tokens
    }
}
