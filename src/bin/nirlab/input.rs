//! Loads a file, standard input or a link.

use crate::compilers;
use crate::files::{name_of, read_included, read_rules, read_text};
use crate::flags::{Job, ShaderNumber};
use crate::messages::{self, Failure};
use nirlab::ir::{Shader, Span, Stage};
use nirlab::passes::Pipeline;
use nirlab::playground::{Problem, Session, Sides, StepSetting, Work, open_link};
use nirlab::reproducer::View;
use nirlab::source::{self, Compiled, with_directive};
use nirlab::text::{Reading, Severity};
use std::{path::Path, sync::LazyLock, time::Instant};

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
            let stage = job.stage.map(Stage::name);
            for (name, value) in [("language", job.language.as_deref()), ("stage", stage)] {
                if let Some(value) = value {
                    text = with_directive(&text, name, value);
                }
            }
            text
        })?;
        if let Some(stage) = job.stage {
            input.prefer(stage);
        }
        if let Some(entry) = &job.entry {
            input.usual_shader = input.entry_point(entry)?;
        }
        Ok(input)
    }

    fn entry_point(&self, entry: &str) -> Result<usize, Failure> {
        let shaders = self.session.outline().shaders;
        let names: Vec<_> = shaders.into_iter().map(|it| it.name.unwrap_or_default()).collect();
        match names.iter().position(|name| name == entry) {
            Some(index) => Ok(index),
            // Reading will say why there is no shader.
            None if names.is_empty() => Ok(0),
            None => {
                let names = names.join("`, `");
                Err(self
                    .fail(format!("there is no entry point `{entry}`; the input has `{names}`")))
            }
        }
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
        let name = if is_link { "<link>" } else { name_of(argument) };
        let (text, linked) = if is_link {
            let mut opened = open_link(argument).map_err(|error| Failure::about(name, error))?;
            if let Some(notice) = opened.notice {
                messages::print(name, "", &Problem::new(Severity::Warning, notice));
            }
            (std::mem::take(&mut opened.work.input), Some(opened.work))
        } else {
            (read_text(argument).map_err(|error| Failure::about(name, error))?, None)
        };
        let (mut session, start) = (Session::new(clock), clock());
        let mut text = source::as_named(amend(text), name);
        // Only a file has others beside it. A link must not make nirlab read any.
        if let Some(folder) = Path::new(argument).parent().filter(|_| !is_link && argument != "-") {
            text = source::with_included_files(text, |path| read_included(&folder.join(path)));
        }
        let compiled = compilers::compile(&text)
            .unwrap_or_else(|failure| Some(Compiled::failure(Span::default(), failure)));
        session.load_compiled(text, compiled, |_| {});
        session.definitions.extend(linked.as_ref().map(|work| &*work.definitions));
        let usual_shader = linked.as_ref().map_or(0, |work| work.view.shader);
        Ok(Self { name: name.into(), session, linked, usual_shader, index_millis: clock() - start })
    }

    pub fn shader_index(&self, number: Option<ShaderNumber>) -> usize {
        number.map_or(self.usual_shader, |number| number.get() - 1)
    }

    /// What to compare where this is the only input and no pass runs.
    pub fn sides(&self, number: Option<ShaderNumber>) -> Option<Sides> {
        match (&self.linked, number) {
            (Some(Work { view: View { shader, against: Some(against), .. }, .. }), None) => {
                Some(Sides { shader: *shader, against: *against })
            }
            (None, None) => self.session.sides(None),
            _ => self.session.sides(Some(self.shader_index(number))),
        }
    }

    /// Fails if the input has no shader, or one that is too large to read.
    pub fn ensure_readable(&self) -> Result<(), Failure> {
        self.session.refused_shader().map_or(Ok(()), |refused| self.read(refused, false).map(drop))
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
            self.say(Severity::Error, Problem::INVALID_INPUT);
        }
        Err(Failure::BadInput)
    }

    /// The passes of the `-p` flag, or else the input's own.
    pub fn pipeline(&self, flag: Option<&str>) -> Result<Pipeline, Failure> {
        match (flag, &self.linked) {
            (Some(flag), _) => self
                .session
                .pipeline(Some(flag))
                .map_err(|it| Failure::within("<passes>", flag, &it)),
            (None, Some(work)) => StepSetting::pipeline(&work.steps).map_err(|it| self.fail(it)),
            (None, None) => self
                .session
                .pipeline(None)
                .map_err(|it| Failure::within(&self.name, self.session.text(), &it)),
        }
    }

    /// Those passes, with the rules of `--rules`.
    pub fn pipeline_for(&self, job: &Job) -> Result<Pipeline, Failure> {
        let mut pipeline = self.pipeline(job.passes.as_deref())?;
        if let Some(path) = &job.rules {
            let (rules, _) = read_rules(path)?;
            pipeline.use_rules(&rules).map_err(|reason| Failure::about(path, reason))?;
        }
        Ok(pipeline)
    }

    pub fn fail(&self, error: impl ToString) -> Failure {
        Failure::about(&self.name, error)
    }

    pub fn say(&self, severity: Severity, message: impl ToString) {
        self.report([&Problem::new(severity, message)]);
    }

    pub fn report<'a>(&self, problems: impl IntoIterator<Item = &'a Problem>) {
        for problem in problems {
            messages::print(&self.name, self.session.text(), problem);
        }
    }
}
