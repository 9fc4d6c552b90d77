//! Loads a file, standard input or a link.

use crate::glslang::glslang;
use crate::messages::{self, Failure};
use crate::{Job, ShaderNumber};
use flate2::bufread::MultiGzDecoder;
use nirlab::ir::{Shader, Stage};
use nirlab::limits;
use nirlab::passes::Pipeline;
use nirlab::playground::{Problem, Session, StepSetting, Work, open_link};
use nirlab::source::{self, with_directive};
use nirlab::text::{Reading, Severity};
use std::io::{self, BufRead, BufReader, Read};
use std::{fs::File, path::Path, sync::LazyLock, time::Instant};

pub struct Input {
    /// For messages.
    pub name: String,
    pub session: Session,
    /// What a link says besides its text.
    pub linked: Option<Work>,
    /// The shader that is meant if no `--shader` says.
    usual_shader: usize,
    /// How long it took to find the shaders in the text.
    pub index_millis: f64,
}

pub fn clock() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64() * 1000.0
}

impl Input {
    pub fn open(argument: &str) -> Result<Self, Failure> {
        Self::open_with(argument, |text| text)
    }

    /// Follows the job's choice of a language, a stage and an entry point.
    pub fn open_for(job: &Job, argument: &str) -> Result<Self, Failure> {
        let mut input = Self::open_with(argument, |mut text| {
            for (name, value) in [("language", &job.language), ("stage", &job.stage)] {
                if let Some(value) = value {
                    text = with_directive(&text, name, value);
                }
            }
            text
        })?;
        if let Some(stage) = job.stage.as_deref().and_then(Stage::named) {
            input.prefer(stage);
        }
        if let Some(entry) = &job.entry {
            let names: Vec<_> = input
                .session
                .outline()
                .shaders
                .into_iter()
                .map(|it| it.name.unwrap_or_default())
                .collect();
            input.usual_shader = match names.iter().position(|name| name == entry) {
                Some(index) => index,
                None if names.is_empty() => 0,
                None => {
                    let message = format!(
                        "there is no entry point `{entry}`; the input has `{}`",
                        names.join("`, `")
                    );
                    return Err(Failure::input(&input.name, "", &Problem::error(message)));
                }
            };
        }
        Ok(input)
    }

    /// Of a source's entry points, takes the first that has this stage.
    pub fn prefer(&mut self, stage: Stage) {
        if self.session.language().is_some() && self.usual_shader == 0 && self.linked.is_none() {
            let shaders = self.session.outline().shaders;
            let position =
                shaders.iter().position(|shader| shader.stage.as_deref() == Some(stage.in_mesa()));
            self.usual_shader = position.unwrap_or(0);
        }
    }

    fn open_with(argument: &str, amend: impl FnOnce(String) -> String) -> Result<Self, Failure> {
        let is_link =
            (argument.contains("://") || argument.contains("#v")) && !Path::new(argument).exists();
        let name = if is_link {
            "<link>"
        } else if argument == "-" {
            "<stdin>"
        } else {
            argument
        };
        let fail = |message: String| Failure::input(name, "", &Problem::error(message));
        let (text, linked) = if is_link {
            let opened = open_link(argument).map_err(|error| fail(error.to_string()))?;
            if let Some(message) = opened.notice {
                messages::print(
                    name,
                    "",
                    &Problem { severity: Severity::Warning, message, place: None },
                );
            }
            let mut work = opened.work;
            (std::mem::take(&mut work.input), Some(work))
        } else {
            (read_text(argument).map_err(|error| fail(error.to_string()))?, None)
        };
        let (mut session, start) = (Session::new(clock), clock());
        let text = source::as_named(amend(text), name);
        let compiled = source::compile(&text, &glslang);
        session.load_compiled(text, compiled, |_| {});
        let usual_shader = linked.as_ref().map_or(0, |work| work.view.shader);
        Ok(Self { name: name.into(), session, linked, usual_shader, index_millis: clock() - start })
    }

    pub fn shader_index(&self, number: Option<ShaderNumber>) -> usize {
        number.map_or(self.usual_shader, |number| number.get() - 1)
    }

    /// Reads a valid shader, and prints what there is to say about it.
    pub fn read(&self, index: usize, verbose: bool) -> Result<Shader, Failure> {
        self.accept(self.session.read(index), verbose)
    }

    /// The same for a shader that is only to be printed or compared, and so may fail validation.
    pub fn read_as_written(&self, index: usize, verbose: bool) -> Result<Shader, Failure> {
        let mut reading = self.session.read(index);
        if reading.can_be_shown() {
            for fault in reading.diagnostics.iter_mut().filter(|it| it.severity == Severity::Error)
            {
                fault.severity = Severity::Warning;
                fault.message.insert_str(0, "invalid NIR: ");
            }
        }
        self.accept(reading, verbose)
    }

    fn accept(&self, reading: Reading, verbose: bool) -> Result<Shader, Failure> {
        let problems = Problem::from_diagnostics(self.session.text(), &reading.diagnostics);
        self.report(
            problems.iter().filter(|problem| verbose || problem.severity != Severity::Note),
        );
        if !reading.has_errors() {
            return Ok(reading.shader);
        } else if reading.can_be_shown() {
            self.report([&Problem::error(Problem::INVALID_INPUT)]);
        }
        Err(Failure::BadInput)
    }

    /// The passes of the `-p` flag, or else the input's own.
    pub fn pipeline(&self, flag: Option<&str>) -> Result<Pipeline, Failure> {
        match (flag, &self.linked) {
            (None, Some(work)) => StepSetting::pipeline(&work.steps).map_err(Problem::error),
            _ => self.session.pipeline(flag),
        }
        .map_err(|problem| match flag {
            Some(flag) => Failure::input("<passes>", flag, &problem),
            None => Failure::input(&self.name, self.session.text(), &problem),
        })
    }

    /// Those passes, with the rules of `--rules`.
    pub fn pipeline_for(&self, job: &Job) -> Result<Pipeline, Failure> {
        let mut pipeline = self.pipeline(job.passes.as_deref())?;
        if let Some(path) = &job.rules {
            let (rules, _) = crate::prove::read_rules(path)?;
            pipeline
                .use_rules(&rules)
                .map_err(|reason| Failure::input(path, "", &Problem::error(reason)))?;
        }
        Ok(pipeline)
    }

    pub fn report<'a>(&self, problems: impl IntoIterator<Item = &'a Problem>) {
        problems
            .into_iter()
            .for_each(|problem| messages::print(&self.name, self.session.text(), problem));
    }
}

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub fn read_text(path: &str) -> io::Result<String> {
    let too_large = || io::Error::other(limits::Exceeded::Text);
    let (source, size): (Box<dyn Read>, u64) = match path {
        "-" => (Box::new(io::stdin()), 0),
        _ => File::open(path)
            .and_then(|file| Ok((file.metadata()?.len(), file)))
            .map(|(size, file)| (Box::new(file) as _, size))?,
    };
    let limit = limits::TEXT_BYTES as u64;
    if size > limit {
        return Err(too_large());
    }
    let mut source = BufReader::new(source);
    let source: Box<dyn Read> = match source.fill_buf()?.starts_with(&GZIP_MAGIC) {
        true => Box::new(MultiGzDecoder::new(source)),
        false => Box::new(source),
    };
    let mut bytes = Vec::with_capacity(size as usize);
    let mut source = source.take(limit);
    source.read_to_end(&mut bytes)?;
    if bytes.len() as u64 == limit && source.into_inner().read(&mut [0])? > 0 {
        return Err(too_large());
    }
    if source::is_spirv(&bytes) || path.ends_with(".spv") {
        return source::listing(&bytes).map_err(io::Error::other);
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
