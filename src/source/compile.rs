//! From source text to the NIR of each entry point.

use super::compiled::SourceLines;
use super::spirv::{self, EntryPoint, Module, TranslationError};
use super::{
    Compiled, Language, Message, RunTool, Translation, directive, glsl, listing, tokens, wgsl,
    with_directive,
};
use crate::ir::{Span, Stage};
use crate::limits::{self, Exceeded};
use crate::text::{LineId, print, renumber};

/// A file's text, with a line added for whatever only the file's name tells.
pub fn as_named(text: String, file_name: &str) -> String {
    let mut extensions = file_name.rsplit('.').take(file_name.matches('.').count().min(2));
    let (last, before) = (extensions.next().unwrap_or_default().to_lowercase(), extensions.next());
    let stage = match &*last {
        "vs" | "vsh" => Some(Stage::Vertex),
        "fs" | "fsh" => Some(Stage::Fragment),
        "glsl" | "gz" => before.and_then(Stage::named),
        _ => Stage::named(&last),
    };
    let is_unclaimed =
        || crate::text::Contents::of(&text).entries.is_empty() && !text.trim().is_empty();
    let text = match Language::of(&text) {
        None if last == "wgsl" && is_unclaimed() => with_directive(&text, "language", "wgsl"),
        None if (stage.is_some() || last == "glsl") && is_unclaimed() => {
            with_directive(&text, "language", "glsl")
        }
        _ => text,
    };
    let Some(stage) = stage.filter(|_| Language::of(&text) == Some(Language::Glsl)) else {
        return text;
    };
    let is_named = directive(&text, "stage").is_some_and(|(name, _)| Stage::named(name).is_some());
    if is_named || glsl::stage_of(&text) == Some(stage) {
        return text;
    }
    with_directive(&text, "stage", stage.name())
}

/// `None` if the text is no source.
pub fn compile(text: &str, run: RunTool) -> Option<Compiled> {
    let language = Language::of(text)?;
    let limit =
        if language == Language::Spirv { limits::LISTING_BYTES } else { limits::SOURCE_BYTES };
    // Each line takes memory, and no module within the limit needs more lines than it has bytes.
    let line_ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
    if text.len() > limit || line_ends.count() > limits::MODULE_BYTES {
        return Some(Compiled::failure(Span::default(), Exceeded::Source));
    }
    let (text, mut compiled) = (tokens::cleaned(text), Compiled::default());
    compiled.rises = language == Language::Glsl && glsl::rises(&text);
    let mut origins = Origins { lines: SourceLines::of(&text), word_lines: None };
    let words = match language {
        Language::Glsl => match glsl::to_spirv(&text, run, &mut compiled.messages) {
            Some(words) => Ok(words),
            None => return Some(compiled),
        },
        Language::Wgsl => wgsl::to_spirv(&text, run),
        Language::Spirv => listing::words(&text, &origins.lines).map(|(words, lines)| {
            origins.word_lines = Some(lines);
            words
        }),
    };
    if let Err(message) = words.and_then(|words| origins.translate(&words, &mut compiled)) {
        compiled.messages.push(message);
    }
    Some(compiled)
}

/// Leads from a module back to the text that it was made from.
struct Origins {
    lines: SourceLines,
    /// The line of each word, if the text is a listing. Otherwise the module's `OpLine`s give the lines.
    word_lines: Option<Vec<u32>>,
}

impl Origins {
    /// An error is about the whole module. One about an entry point goes into `compiled`.
    fn translate(&self, words: &[u32], compiled: &mut Compiled) -> Result<(), Message> {
        let error_in = |line, text: String| Message::error(self.lines.span(line), text);
        let module = Module::read(words).map_err(|(error, word)| {
            error_in(self.line_of_word(word).unwrap_or(0), error.to_string())
        })?;
        match module.entry_points.len() {
            0 => return Err(error_in(0, "there is no entry point here".into())),
            1..=limits::ENTRY_POINTS => {}
            _ => return Err(error_in(0, Exceeded::EntryPoints.to_string())),
        }
        for (index, entry) in module.entry_points.iter().enumerate() {
            let translation = self.entry_point(&module, entry).unwrap_or_else(|(error, at)| {
                let message = error_in(self.line(&module, at), self.describe(&error, &module, at));
                compiled.messages.push(Message { shader: Some(index), ..message });
                Translation::default()
            });
            let stage = spirv::stage(entry).map_or("", Stage::in_mesa).into();
            compiled.shaders.push(Translation { name: entry.name.clone(), stage, ..translation });
        }
        Ok(())
    }

    fn entry_point(
        &self,
        module: &Module,
        entry: &EntryPoint,
    ) -> Result<Translation, (TranslationError, usize)> {
        let mut shader = spirv::translate(module, entry)?;
        renumber(&mut shader);
        let listing = print(&shader);
        module.budget.spend_on_text(&listing.text).map_err(|error| (error, 0))?;
        let origin = |(line, _): &(LineId, usize)| match line {
            LineId::Item(item) => {
                item.node().map_or(0, |id| self.line(module, shader[id].span.start as usize))
            }
            _ => 0,
        };
        let (lines, instructions) =
            (listing.lines.iter().map(origin).collect(), shader.instruction_count());
        Ok(Translation { nir: listing.text, lines, instructions, ..Translation::default() })
    }

    fn line_of_word(&self, word: usize) -> Option<u32> {
        self.word_lines.as_ref()?.get(word).copied()
    }

    fn line(&self, module: &Module, position: usize) -> u32 {
        let line = module
            .instructions
            .get(position)
            .and_then(|it| self.line_of_word(it.offset).or(it.line.map(|(_, line)| line)));
        line.unwrap_or(0)
    }

    /// The source that a listing was compiled from is not at hand, so the message names its file and line.
    fn describe(&self, error: &TranslationError, module: &Module, position: usize) -> String {
        let line = module
            .instructions
            .get(position)
            .and_then(|it| it.line)
            .filter(|_| self.word_lines.is_some());
        match line {
            Some((file, line)) => {
                let file = module.strings.get(&file).map_or("", String::as_str);
                format!("{error} (from {file:.200}:{line})")
            }
            None => error.to_string(),
        }
    }
}
