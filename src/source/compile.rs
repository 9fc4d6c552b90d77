//! From source text to the NIR of each entry point.

use super::compiled::SourceLines;
use super::spirv::{self, EntryPoint, Error, Module};
use super::{
    Compiled, Glslang, Language, Message, Translation, glsl, listing, tokens, wgsl, with_directive,
};
use crate::ir::{Span, Stage};
use crate::limits::{self, Exceeded};
use crate::text::{LineId, Severity, print, renumber};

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
    let is_named =
        super::directive(&text, "stage").is_some_and(|(name, _)| Stage::named(name).is_some());
    match stage.filter(|_| !is_named && Language::of(&text) == Some(Language::Glsl)) {
        Some(stage) if glsl::stage_of(&text) != Some(stage) => {
            with_directive(&text, "stage", stage.name())
        }
        _ => text,
    }
}

/// `None` if the text is no source.
pub fn compile(text: &str, glslang: Glslang) -> Option<Compiled> {
    let language = Language::of(text)?;
    let limit =
        if language == Language::Spirv { limits::LISTING_BYTES } else { limits::SOURCE_BYTES };
    if text.len() > limit {
        return Some(Compiled::failure(Span::default(), Exceeded::Source));
    }
    let (text, mut compiled) = (tokens::cleaned(text), Compiled::default());
    compiled.rises = language == Language::Glsl && glsl::rises(&text);
    let (words, word_lines) = match language {
        Language::Glsl => match glsl::to_spirv(&text, glslang, &mut compiled.messages) {
            Some(words) => (words, None),
            None => return Some(compiled),
        },
        Language::Wgsl => match wgsl::to_spirv(&text) {
            Ok(words) => (words, None),
            Err((span, message)) => return Some(Compiled::failure(span, message)),
        },
        Language::Spirv => match listing::words(&text) {
            Ok((words, lines)) => (words, Some(lines)),
            Err((span, message)) => return Some(Compiled::failure(span, message)),
        },
    };
    Origins { lines: SourceLines::of(&text), word_lines }.translate(&words, &mut compiled);
    Some(compiled)
}

/// Leads from a module back to the text that it was made from.
struct Origins {
    lines: SourceLines,
    /// Of a listing, the line of each word. A compiler says in the module where things come from.
    word_lines: Option<Vec<u32>>,
}

impl Origins {
    fn translate(&self, words: &[u32], compiled: &mut Compiled) {
        let failure =
            |line, text: String| Message::new(Severity::Error, self.lines.span(line), text);
        let module = match Module::read(words) {
            Ok(module) => module,
            Err((error, word)) => {
                return compiled
                    .messages
                    .push(failure(self.line_of_word(word).unwrap_or(0), error.to_string()));
            }
        };
        match module.entry_points.len() {
            0 => return compiled.messages.push(failure(0, "there is no entry point here".into())),
            1..=limits::ENTRY_POINTS => {}
            _ => return compiled.messages.push(failure(0, Exceeded::EntryPoints.to_string())),
        }
        let mut room = limits::TRANSLATED_INSTRUCTIONS;
        for (index, entry) in module.entry_points.iter().enumerate() {
            let stage = spirv::stage(entry).map_or("", Stage::in_mesa).into();
            let mut translation =
                Translation { name: entry.name.clone(), stage, ..Translation::default() };
            if let Err((error, position)) = self.fill(&mut translation, &module, entry, &mut room) {
                let message =
                    failure(self.line(&module, position), self.describe(&error, &module, position));
                compiled.messages.push(Message { shader: Some(index), ..message });
            }
            compiled.shaders.push(translation);
        }
    }

    fn fill(
        &self,
        translation: &mut Translation,
        module: &Module,
        entry: &EntryPoint,
        room: &mut usize,
    ) -> Result<(), (Error, usize)> {
        let translated = spirv::translate(module, entry, *room);
        *room = match &translated {
            Ok(shader) => room.saturating_sub(shader.instrs.len()),
            Err((Error::TooLarge(_), _)) => 0,
            Err(_) => *room,
        };
        let mut shader = translated?;
        renumber(&mut shader);
        let listing = print(&shader);
        let origin = |(line, _): &(LineId, usize)| match line {
            LineId::Item(item) => {
                item.node().map_or(0, |id| self.line(module, shader[id].span.start as usize))
            }
            _ => 0,
        };
        translation.lines = listing.lines.iter().map(origin).collect();
        (translation.nir, translation.instructions) = (listing.text, shader.instruction_count());
        Ok(())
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

    /// A module's own source is not at hand, so a message says where in that it is.
    fn describe(&self, error: &Error, module: &Module, position: usize) -> String {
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
