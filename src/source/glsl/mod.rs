//! GLSL to SPIR-V, through glslang. A shader means here what it means on the platform that it was written for.
//!
//! | Step | Files |
//! | --- | --- |
//! | Find the stages in the text, and put the included files in | `lines`, `parts`, `includes` |
//! | Tell each one's stage and dialect | `stages`, `dialect` |
//! | Expand its macros, and find its declarations | `preprocess`, `syntax` |
//! | Rewrite it as the GLSL that glslang makes SPIR-V of | `modernize`, `predeclared`, `zeroing`, `shadertoy` |
//! | Compile that, and lead the log back to the source | `draft`, `log` |
//!
//! `hlsl` takes the same steps, without a dialect.
//!
//! The rewriting comes after the macros are expanded, so no macro of the shader can reach what is added.

mod dialect;
mod draft;
pub mod hlsl;
pub mod includes;
mod lines;
mod log;
mod modernize;
mod parts;
mod predeclared;
mod preprocess;
pub mod shadertoy;
mod stages;
mod syntax;
mod zeroing;

pub use stages::stage_of;

use super::built::{Build, Built};
use super::tokens::{Source, without_comments, words};
use super::{CompilerFailure, Message, RunGlslang, TakenAs, assembly, directive};
use crate::ir::{Span, Stage};
use crate::limits::{self, Exceeded};
use crate::text::Severity;
use dialect::{Dialect, Platform, Signs, Version};
use draft::Draft;
use includes::{Files, Spliced};
use parts::{Form, Part};
use preprocess::Preprocessing;
use syntax::Syntax;

pub fn build(source: &Source, glslang: RunGlslang) -> Result<Build, CompilerFailure> {
    let code = without_comments(source.text);
    let lines = lines::lines(source.text, &code);
    let (own, files) = Files::of(&lines);
    let parts = parts::of(own);
    if parts.len() > limits::ENTRY_POINTS {
        return Ok(Build::of(Err(Message::error(Span::default(), Exceeded::EntryPoints))));
    }
    let mut build = Build::default();
    for part in &parts {
        let shader = match part.form {
            Form::Glsl => Shader::of(part, &files, source),
            Form::SpirvAssembly => {
                let text = part.lines.iter().map(|line| (line.number, line.text));
                build
                    .modules
                    .push(assembly::to_spirv(text, &source.lines).unwrap_or_else(Built::failure));
                continue;
            }
            Form::Refused(reason) => Err(Message::error(Span::default(), reason)),
        };
        let mut built = match &shader {
            Ok(shader) => shader.compile(source, glslang)?,
            Err(error) => Built::failure(error.clone()),
        };
        (built.name, built.stage) = (part.name.map(String::from), built.stage.or(part.stage));
        if part.name == Some("Image")
            && parts.iter().any(|it| it.name.is_some_and(|it| it.starts_with("Buffer")))
        {
            let warning = "each tab is a shader of its own here, so a channel that shows a buffer holds noise instead";
            built.messages.push(Message::new(Severity::Warning, Span::default(), warning));
        }
        if let (Ok(shader), true) = (shader, build.modules.is_empty()) {
            build.taken_as = shader.taken_as();
            build.rises =
                shader.dialect.version.is_es || words(&code).any(|word| word == "gl_FragColor");
        }
        build.modules.push(built);
    }
    Ok(build)
}

/// One stage of a source, and what it is taken to be.
struct Shader<'a> {
    part: &'a Part<'a>,
    spliced: Spliced,
    stage: Stage,
    dialect: Dialect,
    /// What of that is a guess.
    remarks: Vec<Message>,
}

impl<'a> Shader<'a> {
    fn of(part: &'a Part, files: &Files, source: &Source) -> Result<Self, Message> {
        let spliced =
            files.splice(&part.lines).map_err(|limit| Message::error(Span::default(), limit))?;
        let code = without_comments(&spliced.text);
        let lines = lines::lines(&spliced.text, &code);
        let mut remarks = Vec::new();
        let mut remark =
            |severity, text: String| remarks.push(Message::new(severity, Span::default(), text));

        let named = directive(source.text, "stage").and_then(|(name, _)| Stage::named(name));
        let known = part.stage.or(named.filter(|_| part.likely_stage.is_none()));
        let stage = known.or_else(|| stage_of(&code)).or(part.likely_stage).unwrap_or_else(|| {
            let has_outputs = words(&code).any(|word| word == "out");
            let stage = if has_outputs { Stage::Fragment } else { Stage::Compute };
            let guess = format!(
                "nothing here shows the stage, so this is taken as a {} shader",
                stage.name()
            );
            remark(Severity::Note, guess + "; a line `// stage: vertex` names another");
            stage
        });

        let version = match lines
            .iter()
            .find_map(|line| Some((line.number, line.after("version")?)))
        {
            Some((number, text)) => Some(Version::read(text).ok_or_else(|| {
                let line = spliced.numbers.get(number as usize - 1).copied().unwrap_or(0);
                Message::error(source.lines.span(line), format!("GLSL has no version `{text:.40}`"))
            })?),
            None => part.version.as_deref().and_then(Version::read),
        };
        let signs = Signs::of(&lines, stage);
        let named = directive(source.text, "language").and_then(|(name, _)| Platform::named(name));
        let platform = named.or(part.name.map(|_| Platform::Shadertoy)).unwrap_or_else(|| {
            let platform = signs.platform(version, spliced.has_chunks);
            let other = if platform == Platform::Vulkan { "opengl" } else { "vulkan" };
            if signs.is_in_doubt() {
                let guess = format!("this asks for `VULKAN`, and is taken as `{}`", platform.name());
                remark(Severity::Warning, format!("{guess}; a line `// language: {other}` takes the other branch"));
            } else if platform == Platform::ThreeJs {
                let guess = "this is taken as a material of three.js, with its names, and with fog and the like off";
                remark(Severity::Note, guess.into());
            }
            platform
        });
        let dialect =
            Dialect { platform, version: version.unwrap_or_else(|| signs.version(platform)) };
        Ok(Self { part, spliced, stage, dialect, remarks })
    }

    fn taken_as(&self) -> TakenAs {
        let can_choose = self.part.stage.or(self.part.likely_stage).is_none();
        let stage = if can_choose { self.stage.name() } else { "" };
        TakenAs { dialect: self.dialect.platform.name().into(), stage: stage.into() }
    }

    fn compile(&self, source: &Source, glslang: RunGlslang) -> Result<Built, CompilerFailure> {
        let &Self { part, ref spliced, stage, dialect, .. } = self;
        let is_toy = dialect.platform == Platform::Shadertoy;
        let appendix = if is_toy && spliced.text.contains("define mainImage") {
            shadertoy::TRIAL_CALL
        } else {
            ""
        };
        let preprocessing =
            Preprocessing { spliced, dialect: Some(dialect), stage, switch: part.switch, appendix };
        let mut built = match preprocessing.run(source, glslang)? {
            Err(error) => Built::failure(error),
            Ok(preprocessed) => {
                let mut tokens = preprocessed.tokens();
                let trial_call = shadertoy::take_trial_call(&mut tokens);
                let syntax = Syntax::of(tokens);
                let mut draft = self.rewritten(&syntax);
                let compile =
                    |draft: &Draft| draft.compile(stage, dialect.rules(), source, glslang);
                if is_toy {
                    shadertoy::add_main(
                        &mut draft,
                        trial_call,
                        part.name.is_none_or(|tab| tab == "Image"),
                    );
                    shadertoy::compile_with_channels(&draft, &spliced.text, source, compile)?.built
                } else {
                    compile(&draft)?.built
                }
            }
        };
        built.messages.splice(..0, self.remarks.iter().cloned());
        Ok(Built { stage: Some(stage), ..built })
    }

    fn rewritten<'s>(&self, syntax: &'s Syntax) -> Draft<'s> {
        let mut draft = Draft::of(syntax);
        modernize::modernize(&mut draft, self.dialect, self.stage);
        if self.dialect.platform.is_in_browser() {
            zeroing::start_at_zero(&mut draft, self.stage);
        }
        if self.part.is_joined {
            modernize::drop_repeated_declarations(&mut draft);
        }
        draft
    }
}
