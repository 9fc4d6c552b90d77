//! What a source text has been compiled to. It is plain data, so that one worker can compile for the others.

use super::{Language, directive};
use crate::ir::Span;
use crate::text::{self, Contents, Diagnostic, Entry, Reading, Severity};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Compiled {
    /// One for each entry point or stage; none if the source has errors that are about all of them.
    pub shaders: Vec<Translation>,
    pub messages: Vec<Message>,
    /// Whether its author sees y grow upwards, as on Shadertoy and in WebGL.
    pub rises: bool,
    pub taken_as: TakenAs,
}

/// What was in force, also where the source has errors.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TakenAs {
    /// As a line `// language: …` names it. Empty for SPIR-V and foreign languages.
    pub dialect: String,
    /// As a line `// stage: …` names it. Empty where no such line would count.
    pub stage: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Translation {
    pub name: String,
    /// `MESA_SHADER_VERTEX`
    pub stage: String,
    /// Empty if it could not be translated. A message then says why.
    pub nir: String,
    pub instructions: usize,
    /// For each line of the NIR, the line of the source that it comes from, or 0.
    pub lines: Vec<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Message {
    pub severity: Severity,
    pub text: String,
    /// In bytes.
    pub from: u32,
    pub to: u32,
    /// The entry point that it is about. `None` means all of them.
    pub shader: Option<usize>,
}

impl Message {
    pub fn new(severity: Severity, span: Span, text: impl ToString) -> Self {
        Self { severity, text: text.to_string(), from: span.start, to: span.end, shader: None }
    }

    pub fn error(span: Span, text: impl ToString) -> Self {
        Self::new(Severity::Error, span, text)
    }
}

/// The lines of a text, each without its indentation.
pub struct SourceLines(Vec<Span>);

impl SourceLines {
    pub fn of(text: &str) -> Self {
        let mut spans = Vec::new();
        let mut start = 0;
        for piece in text.split_inclusive(['\n', '\r']) {
            if piece != "\n" || !text[..start].ends_with('\r') {
                let indented = start + piece.trim_end().len() - piece.trim().len();
                spans.push(Span::new(indented, indented + piece.trim().len()));
            }
            start += piece.len();
        }
        Self(spans)
    }

    /// Counting from 1. A line that the text lacks has an empty span at its start.
    pub fn span(&self, line: u32) -> Span {
        self.0.get((line as usize).wrapping_sub(1)).copied().unwrap_or_default()
    }

    /// The line that an offset is in, or the first after it.
    pub fn line_at(&self, offset: u32) -> u32 {
        self.0.partition_point(|line| line.end < offset) as u32 + 1
    }
}

impl Compiled {
    pub fn failure(span: Span, text: impl ToString) -> Self {
        Self { messages: vec![Message::error(span, text)], ..Self::default() }
    }

    /// The result to show where the compiler could not be loaded.
    pub fn missing(language: Language) -> Self {
        let name = language.name();
        Self::failure(
            Span::default(),
            format!("this is {name}, and its compiler could not be loaded"),
        )
    }

    /// Each entry point counts as a shader that takes all of the text.
    pub fn contents(&self, source: &str) -> Contents {
        let entry = |shader: &Translation| {
            let mut entry = Entry::default();
            (entry.span, entry.instructions) = (Span::new(0, source.len()), shader.instructions);
            entry.stage = Some(shader.stage.as_str().into());
            entry.name = Some(shader.name.as_str().into());
            entry
        };
        let pipeline = directive(source, "passes").map(|(passes, at)| (passes.into(), at as u32));
        let entries = self.shaders.iter().map(entry).collect();
        Contents { entries, pipeline, ..Contents::default() }
    }

    /// Reads an entry point's NIR. All its spans then lead into the source.
    pub fn read(&self, source: &str, index: usize) -> Reading {
        let mut reading = Reading::default();
        if let Some(shader) = self.shaders.get(index).filter(|shader| !shader.nir.is_empty()) {
            reading = text::read(&shader.nir);
            let (nir_lines, source_lines) = (SourceLines::of(&shader.nir), SourceLines::of(source));
            let relocate = |span: &mut Span| {
                let line = shader.lines.get(nir_lines.line_at(span.start) as usize - 1);
                *span = source_lines.span(line.copied().unwrap_or(0));
            };
            reading.shader.instrs.values_mut().for_each(|instr| relocate(&mut instr.span));
            reading.diagnostics.iter_mut().for_each(|diagnostic| relocate(&mut diagnostic.span));
            reading.skipped.clear();
        } else if (1..=index).contains(&self.shaders.len()) {
            reading = Reading::of_missing_shader(index, self.shaders.len());
        }
        for message in
            self.messages.iter().filter(|message| message.shader.is_none_or(|own| own == index))
        {
            let span = Span { start: message.from, end: message.to };
            reading.diagnostics.push(Diagnostic::new(message.severity, span, &message.text));
        }
        reading
    }
}
