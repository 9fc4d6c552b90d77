//! From source text to the NIR of each entry point.

use super::built::{Build, Built};
use super::glsl::{self, hlsl, shadertoy};
use super::spirv::{self, EntryPoint, Module, TranslationError};
use super::tokens::{Source, cleaned};
use super::{
    Compiled, Language, Message, RunGlslang, SourceLines, Translation, assembly, foreign, listing,
    wgsl,
};
use crate::ir::{Span, Stage};
use crate::limits::{self, Exceeded};
use crate::text::{LineId, print, renumber};

/// `None` if the text is no source.
pub fn compile(text: &str, glslang: RunGlslang) -> Option<Compiled> {
    let language = Language::of(text)?;
    let limit =
        if language == Language::Spirv { limits::LISTING_BYTES } else { limits::SOURCE_BYTES };
    // Each line takes memory, and no module within the limit needs more lines than it has bytes.
    let line_ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
    if text.len() > limit || line_ends.count() > limits::MODULE_BYTES {
        return Some(Compiled::failure(Span::default(), Exceeded::Source));
    }
    Some(match shadertoy::from_export(text) {
        Some(Ok(tabs)) => without_places(compile_as(Language::Glsl, &tabs, glslang), &tabs),
        Some(Err(reason)) => Compiled::failure(Span::default(), reason),
        None => compile_as(language, text, glslang),
    })
}

fn compile_as(language: Language, text: &str, glslang: RunGlslang) -> Compiled {
    let text = cleaned(text);
    let source = &Source::new(&text);
    let build =
        match language {
            Language::Glsl => glsl::build(source, glslang),
            Language::Hlsl => hlsl::build(source, glslang),
            Language::Wgsl => Ok(wgsl::build(source)),
            Language::Spirv => Ok(Build::of(listing::to_spirv(source).unwrap_or_else(|| {
                assembly::to_spirv((1..).zip(source.text.lines()), &source.lines)
            }))),
            Language::Foreign => Ok(Build::of(Err(foreign::refusal(source)))),
        };
    let Build { modules, taken_as, rises } = match build {
        Ok(build) => build,
        Err(failure) => return Compiled::failure(Span::default(), failure),
    };
    let mut compiled = Compiled { taken_as, rises, ..Compiled::default() };
    let is_alone = modules.len() == 1;
    for mut built in modules {
        let (first, mut messages) = (compiled.shaders.len(), std::mem::take(&mut built.messages));
        if !built.words.is_empty() {
            let origins = Origins { lines: &source.lines, word_lines: built.word_lines.as_deref() };
            messages.extend(origins.translate(&built, &mut compiled).err());
        }
        // A stage that has an error keeps its place among the others, which the error is not about.
        if !is_alone && compiled.shaders.len() == first {
            let stage = built.stage.map_or("", Stage::in_mesa).into();
            let name = built.name.unwrap_or("main".into());
            compiled.shaders.push(Translation { name, stage, ..Translation::default() });
        }
        let shader = (!is_alone).then_some(first);
        compiled.messages.extend(messages.into_iter().map(|it| Message { shader, ..it }));
    }
    compiled
}

/// For code that was taken out of the text, and so has no lines in it. Each message quotes its line instead.
fn without_places(mut compiled: Compiled, code: &str) -> Compiled {
    let lines = SourceLines::of(code);
    for message in compiled.messages.iter_mut().filter(|message| message.to > 0) {
        let line = lines.span(lines.line_at(message.from));
        message.text += &format!(", in `{:.120}`", &code[line.start as usize..line.end as usize]);
        (message.from, message.to) = (0, 0);
    }
    compiled.shaders.iter_mut().for_each(|shader| shader.lines.clear());
    compiled
}

/// Leads from a module back to the text that it was made from.
struct Origins<'a> {
    lines: &'a SourceLines,
    word_lines: Option<&'a [u32]>,
}

impl Origins<'_> {
    /// An error is about the whole module. One about an entry point goes into `compiled`.
    fn translate(&self, built: &Built, compiled: &mut Compiled) -> Result<(), Message> {
        let error_in = |line, text: String| Message::error(self.lines.span(line), text);
        let mut module = Module::read(&built.words).map_err(|(error, word)| {
            error_in(self.line_of_word(word).unwrap_or(0), error.to_string())
        })?;
        match module.entry_points.len() {
            0 => return Err(error_in(0, "there is no entry point here".into())),
            1..=limits::ENTRY_POINTS => {}
            _ => return Err(error_in(0, Exceeded::EntryPoints.to_string())),
        }
        if let Some(linking) = &built.linking {
            spirv::link(&mut module, linking).map_err(|error| error_in(0, error.to_string()))?;
        }
        for entry in &module.entry_points {
            let shader = Some(compiled.shaders.len());
            let translation = self.entry_point(&module, entry).unwrap_or_else(|(error, at)| {
                let message = error_in(self.line(&module, at), self.describe(&error, &module, at));
                compiled.messages.push(Message { shader, ..message });
                Translation::default()
            });
            let stage = spirv::stage(entry).map_or("", Stage::in_mesa).into();
            let name = built.name.as_ref().unwrap_or(&entry.name).clone();
            compiled.shaders.push(Translation { name, stage, ..translation });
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
        self.word_lines?.get(word).copied()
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
