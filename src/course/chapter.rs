//! Cuts a lesson's Markdown at its headings, and picks out the blocks and sections that mean something.

use super::{Flaw, Mistake, SEALED_SECTION, SECTIONS, nearest};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};
use std::collections::BTreeMap;

pub const TEST_SHADER: &str = "test-shader";
pub const HIDDEN_SHADER: &str = "hidden-shader";
const BLOCKS: [&str; 6] = ["shader", "show", "change", "exercise", TEST_SHADER, HIDDEN_SHADER];
/// The key of the prose right under a heading.
pub const PROSE: &str = "";

/// All that stands under one `#` or `##` heading.
#[derive(Clone)]
pub struct Chapter<'a> {
    pub title: &'a str,
    pub line: usize,
    /// By their heading, or the language of their fence.
    pub parts: BTreeMap<&'static str, String>,
    /// The line of each part's heading or fence.
    pub lines: BTreeMap<&'static str, usize>,
    pub tests: Vec<TestShader>,
}

/// A further shader that an exercise is graded on.
#[derive(Clone, Debug)]
pub struct TestShader {
    /// It is empty if this is the students' copy, and the shader is hidden.
    pub text: String,
    pub is_hidden: bool,
    /// Of its fence.
    pub line: usize,
}

impl TestShader {
    pub fn is_held_back(&self) -> bool {
        self.is_hidden && self.text.is_empty()
    }
}

/// The first is the lesson's opening, and the others are its steps.
pub fn chapters(markdown: &str) -> Result<Vec<Chapter<'_>>, Mistake> {
    let breaks: Vec<_> = markdown.match_indices('\n').map(|(at, _)| at).collect();
    let mut chapters: Vec<Chapter> = Vec::new();
    let (mut section, mut prose_start) = (PROSE, 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        let Event::Start(tag) = event else { continue };
        let source = markdown[range.clone()].trim_end();
        let prose = markdown.get(prose_start..range.start).unwrap_or_default();
        let line = 1 + breaks.partition_point(|&at| at < range.start);
        let here = |flaw| Mistake::new(line, flaw);
        match (tag, chapters.last_mut()) {
            (Tag::Heading { .. }, _) if !source.starts_with('#') => {
                let first = source.lines().next().unwrap_or(source);
                return Err(here(Flaw::UnderlinedHeading(first.into())));
            }
            (Tag::Heading { level: HeadingLevel::H1, .. }, None) => {
                chapters.push(Chapter::new(source, line)?)
            }
            (_, None) => return Err(here(Flaw::NoTitle)),
            (Tag::Heading { level: HeadingLevel::H1, .. }, Some(_)) => {
                return Err(here(Flaw::SecondTitle(source.into())));
            }
            (Tag::Heading { level: HeadingLevel::H2, .. }, Some(chapter)) => {
                chapter.append(section, prose);
                chapters.push(Chapter::new(source, line)?);
                section = PROSE;
            }
            (Tag::Heading { level: HeadingLevel::H3, .. }, Some(chapter)) => {
                chapter.append(section, prose);
                let known =
                    SECTIONS.into_iter().chain([SEALED_SECTION]).find(|&known| known == source);
                section = known.ok_or_else(|| here(Flaw::UnknownSection(source.into())))?;
                chapter.start(section, "", line)?;
            }
            (Tag::CodeBlock(CodeBlockKind::Fenced(language)), Some(chapter)) => {
                let content = fence_content(source).ok_or_else(|| here(Flaw::OpenFence))?;
                // Any other fenced block is part of the prose.
                let Some(block) = block_named(&language).map_err(here)? else { continue };
                chapter.append(section, prose);
                if [TEST_SHADER, HIDDEN_SHADER].contains(&block) {
                    let (text, is_hidden) = (content.trim().into(), block == HIDDEN_SHADER);
                    chapter.tests.push(TestShader { text, is_hidden, line });
                } else {
                    chapter.start(block, content, line)?;
                }
            }
            _ => continue,
        }
        prose_start = range.end;
    }
    let last = chapters.last_mut().ok_or_else(|| Mistake::new(1, Flaw::NoTitle))?;
    last.append(section, &markdown[prose_start..]);
    Ok(chapters)
}

fn fence_content(source: &str) -> Option<&str> {
    let (opening, rest) = source.split_once('\n')?;
    let (content, closing) = rest.rsplit_once('\n').unwrap_or(("", rest));
    closing.trim_start_matches([' ', '>']).starts_with(opening.get(..3)?).then_some(content)
}

/// A name that is nearly right would turn an exercise into prose, so it is a mistake.
fn block_named(language: &str) -> Result<Option<&'static str>, Flaw> {
    let word = language.split_whitespace().next().unwrap_or_default().to_lowercase();
    match nearest(&word, BLOCKS) {
        Some(block) if block != language => Err(Flaw::MisspeltBlock(language.into(), block)),
        block => Ok(block),
    }
}

impl<'a> Chapter<'a> {
    fn new(heading: &'a str, line: usize) -> Result<Self, Mistake> {
        match heading.trim_start_matches('#').trim() {
            "" => Err(Mistake::new(line, Flaw::EmptyHeading(heading.into()))),
            title => {
                let (parts, lines, tests) = Default::default();
                Ok(Self { title, line, parts, lines, tests })
            }
        }
    }

    fn start(&mut self, part: &'static str, text: &str, line: usize) -> Result<(), Mistake> {
        self.lines.insert(part, line);
        match self.parts.insert(part, text.into()) {
            Some(_) => Err(Mistake::new(line, Flaw::Twice(part.into())).within(self.title)),
            None => Ok(()),
        }
    }

    fn append(&mut self, part: &'static str, text: &str) {
        self.parts.entry(part).or_default().push_str(text);
    }

    pub fn take(&mut self, part: &str) -> Option<String> {
        self.parts.remove(part).map(|text| text.trim().into())
    }

    /// Fails if a part has not been taken, since no student would ever see it.
    pub fn finish(self) -> Result<(), Flaw> {
        if let Some(&TestShader { line, .. }) = self.tests.first() {
            return Err(Flaw::IdleTest { line });
        }
        let Some(&part) = self.parts.keys().next() else { return Ok(()) };
        let home = match part {
            "change" | "### Try" => "a step with `### Predict`",
            "### Hint" => "a step with an `exercise` block",
            "### Afterwards" => "a step with a prediction or an exercise",
            _ => "a step",
        };
        Err(Flaw::Misplaced { part, home })
    }
}
