//! Splits a lesson into steps. Its prose stays Markdown, for the page to draw.

use super::{Editable, Exercise, Scene};
use crate::playground::Work;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Lesson {
    pub title: String,
    pub summary: String,
    pub steps: Vec<LessonStep>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LessonStep {
    pub title: String,
    pub text: String,
    pub scene: Scene,
    pub prediction: Option<Prediction>,
    pub exercise: Option<Exercise>,
    pub hint: Option<String>,
    /// For when the prediction has been tried, or the exercise solved.
    pub afterwards: Option<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Prediction {
    pub choices: Vec<String>,
    /// The position of the right choice.
    pub answer: usize,
    /// Tells the student what to change.
    pub instruction: String,
    /// The playground after that change.
    pub changed: Scene,
}

const BLOCKS: [&str; 4] = ["shader", "show", "change", "exercise"];
const SECTIONS: [&str; 4] = ["### Predict", "### Try", "### Hint", "### Afterwards"];

/// All that stands under one `#` or `##` heading.
#[derive(Default)]
struct Chapter<'a> {
    title: &'a str,
    /// By their heading, or the language of their fence. The prose right under the heading has the empty key.
    parts: BTreeMap<&'static str, String>,
}

impl Lesson {
    pub fn read(markdown: &str) -> Result<Self, String> {
        let mut chapters = chapters(markdown)?.into_iter();
        let mut opening = chapters.next().ok_or("a lesson starts with `# Its title`")?;
        let mut steps: Vec<LessonStep> = Vec::new();
        for chapter in chapters {
            let title = chapter.title;
            let work = steps.last().map(|step| step.scene.work.clone()).unwrap_or_default();
            steps.push(chapter.into_step(work).map_err(|error| format!("in “{title}”, {error}"))?);
        }
        if steps.is_empty() {
            return Err("a lesson needs a step, which starts with `## Its title`".into());
        }
        Ok(Self {
            title: opening.title.into(),
            summary: opening.take("").unwrap_or_default(),
            steps,
        })
    }
}

fn chapters(markdown: &str) -> Result<Vec<Chapter<'_>>, String> {
    let mut chapters: Vec<Chapter> = Vec::new();
    let (mut section, mut prose_start) = ("", 0);
    let add = |chapters: &mut Vec<Chapter>, part: &'static str, text: &str| {
        if let Some(chapter) = chapters.last_mut() {
            chapter.parts.entry(part).or_default().push_str(text);
        }
    };
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        let source = markdown[range.clone()].trim_end();
        let prose = markdown.get(prose_start..range.start).unwrap_or_default();
        match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. }) => {
                add(&mut chapters, section, prose);
                chapters.push(Chapter {
                    title: source.trim_start_matches(['#', ' ']),
                    ..Chapter::default()
                });
                section = "";
            }
            Event::Start(Tag::Heading { level: HeadingLevel::H3, .. }) => {
                add(&mut chapters, section, prose);
                section = SECTIONS
                    .into_iter()
                    .find(|&known| known == source)
                    .ok_or_else(|| format!("`{source}` is none of `{}`", SECTIONS.join("`, `")))?;
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                let content =
                    source.split_once('\n').and_then(|(_, rest)| rest.strip_suffix("```"));
                let content = content.ok_or("a fenced block is never closed")?;
                // Any other fenced block is part of the prose.
                let Some(block) = BLOCKS.into_iter().find(|&known| known == &*language) else {
                    continue;
                };
                add(&mut chapters, section, prose);
                add(&mut chapters, block, content);
            }
            _ => continue,
        }
        prose_start = range.end;
    }
    add(&mut chapters, section, &markdown[prose_start..]);
    Ok(chapters)
}

impl Chapter<'_> {
    fn take(&mut self, opening: &str) -> Option<String> {
        self.parts.remove(opening).map(|text| text.trim().replace("\r\n", "\n"))
    }

    /// A step keeps the `work` of the one before it, unless it brings a shader of its own.
    fn into_step(mut self, work: Work) -> Result<LessonStep, String> {
        let own = self.take("shader").map(|input| Work { input: input + "\n", ..Work::default() });
        let mut scene = Scene::of(own.unwrap_or(work));
        scene.set(&self.take("show").unwrap_or_default())?;
        if scene.work.input.is_empty() {
            return Err("there is no `shader` block yet".into());
        }
        let exercise = self.take("exercise").map(|block| Exercise::read(&block, &scene.work));
        let exercise = exercise.transpose()?;
        let prediction = self.take("### Predict").map(|list| self.prediction(&list, &scene));
        let prediction = prediction.transpose()?;
        // Whatever the student is to change must be on view.
        let edit = exercise.as_ref().map(|exercise| exercise.edit);
        let changed = prediction.as_ref().map_or(&scene.work, |asked| &asked.changed.work).clone();
        scene.shows_input |= edit == Some(Editable::Shader) || changed.input != scene.work.input;
        scene.shows_passes |= edit == Some(Editable::Passes) || changed.steps != scene.work.steps;
        Ok(LessonStep {
            title: self.title.into(),
            text: self.take("").unwrap_or_default(),
            prediction,
            hint: self.take("### Hint"),
            afterwards: self.take("### Afterwards"),
            scene,
            exercise,
        })
    }

    fn prediction(&mut self, list: &str, scene: &Scene) -> Result<Prediction, String> {
        let choice = |line: &str| {
            let text = line.strip_prefix("- [ ] ").or(line.strip_prefix("- [x] "));
            text.map(String::from).ok_or(format!("`{line}` is not `- [ ] a choice`"))
        };
        let mut changed = Scene { lights: Vec::new(), ..scene.clone() };
        changed.set(&self.take("change").ok_or("a prediction needs a `change` block")?)?;
        Ok(Prediction {
            choices: list.lines().map(choice).collect::<Result<_, _>>()?,
            answer: (list.lines().position(|line| line.starts_with("- [x]")))
                .ok_or("no choice is marked `[x]`")?,
            instruction: self.take("### Try").ok_or("a prediction needs `### Try`")?,
            changed,
        })
    }
}
