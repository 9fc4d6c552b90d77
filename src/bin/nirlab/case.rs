//! What `check`, `link`, `reduce` and `report` are about: a shader and its passes, or two dumps.

use crate::files::parse_inputs;
use crate::flags::{Comparing, Job, SearchFlags};
use crate::input::Input;
use crate::lowering::{lower, work};
use crate::messages::Failure;
use nirlab::check::{Check, Subject, Terms};
use nirlab::ir::Shader;
use nirlab::limits::{self, Exceeded};
use nirlab::passes::Pipeline;
use nirlab::playground::{Sides, StepSetting, Work};
use nirlab::reproducer::{View, pair_file};
use std::rc::Rc;

pub struct Case {
    /// Of two inputs, the second.
    pub input: Input,
    first_input: Option<Input>,
    /// The input's passes, even if it is two dumps and they do not run.
    pipeline: Pipeline,
    view: View,
    before: Rc<Shader>,
    /// Missing if the passes make it.
    second_dump: Option<Rc<Shader>>,
}

impl Case {
    pub fn open(job: &Job, other: Option<&str>, verbose: bool) -> Result<Self, Failure> {
        let input = Input::open_for(job, &job.input)?;
        let read = |input: &Input, index| input.read(index, verbose).map(Rc::new);
        if let Some(other) = other {
            let (first, input) = (input, Input::open_for(job, other)?);
            let before = read(&first, first.shader_index(job.shader))?;
            let second_dump = Some(read(&input, input.shader_index(job.shader))?);
            let (pipeline, view) = (Pipeline::default(), Sides::TWO_DUMPS.view());
            return Ok(Self {
                input,
                first_input: Some(first),
                pipeline,
                view,
                before,
                second_dump,
            });
        }
        let pipeline = input.pipeline_for(job)?;
        let linked = input.linked.as_ref().filter(|_| job.changes_nothing());
        let sides = match linked {
            Some(&Work { view: View { shader, against, .. }, .. }) => {
                against.map(|against| Sides { shader, against })
            }
            None if pipeline.0.is_empty() => input.sides(job.shader),
            // A `// passes:` line in one of two dumps is about that dump alone.
            None if job.changes_nothing() => input.sides(None),
            // With a file of two dumps, `-p` names the passes between them.
            None if job.shader.is_none() && input.session.outline().shaders.len() == 2 => {
                input.sides(None).filter(|_| input.session.text().starts_with("// dump:"))
            }
            None => None,
        };
        let alone = View { shader: input.shader_index(job.shader), ..View::default() };
        let view = sides.map_or(alone, Sides::view);
        let before = read(&input, view.against.unwrap_or(view.shader))?;
        let second_dump = sides.map(|sides| read(&input, sides.shader)).transpose()?;
        Ok(Self { input, first_input: None, pipeline, view, before, second_dump })
    }

    /// The same, for a command whose result is passed on.
    pub fn to_share(Comparing { job, other }: &Comparing, verbose: bool) -> Result<Self, Failure> {
        let case = Self::open(job, other.as_deref(), verbose)?;
        if case.second_dump.is_some() && !case.promising_passes(job)?.0.is_empty() {
            return Err(case.input.fail("a reproducer of two dumps has no passes; leave out -p"));
        }
        Ok(case)
    }

    /// All of the case, as the page would hold it. The input's session then has the same text.
    pub fn into_work(self, job: &Job) -> Result<(Input, Work), Failure> {
        let Self { mut input, first_input, pipeline, view, before, second_dump } = self;
        // The copies of the text need the memory.
        drop((before, second_dump));
        let Some(first) = first_input else {
            let work = work(&input, job, &pipeline, view);
            return Ok((input, work));
        };
        let [old, new] = [&first, &input]
            .map(|it| it.session.shader_alone(it.shader_index(job.shader)).unwrap_or_default());
        if old.len() + new.len() > limits::TEXT_BYTES {
            return Err(input.fail(Exceeded::Text));
        }
        let text = pair_file([(label(&first), &old), (label(&input), &new)]);
        input.session.load(text.clone(), |_| {});
        Ok((
            input,
            Work { input: text, steps: StepSetting::list(&pipeline), view, ..Work::default() },
        ))
    }

    /// Runs the passes, if there are any.
    pub fn subject(&self, job: &Job) -> Result<Subject, Failure> {
        let before = self.before.clone();
        if let Some(after) = &self.second_dump {
            let step = if self.first_input.is_none() { self.view } else { View::default() };
            let promises = self.promising_passes(job)?.promises();
            return Ok(Subject::of_dumps(
                before,
                after.clone(),
                Terms { promises, ..self.input.session.terms(step) },
            ));
        }
        let after = Rc::new(lower(&self.input, job, &self.pipeline, &before)?);
        Ok(Subject {
            before,
            after,
            pipeline: Some(self.pipeline.clone()),
            terms: self.input.session.terms(self.view),
        })
    }

    /// How to look for a difference. The inputs of a link's Run tab go first, as they do in the page.
    pub fn check(&self, search: &SearchFlags, subject: &Subject) -> Result<Check, Failure> {
        let linked = self
            .input
            .linked
            .as_ref()
            .map(|work| work.run_inputs.trim())
            .filter(|text| !text.is_empty());
        let first_inputs = linked.and_then(|text| parse_inputs("<link>", text).ok());
        Check { first_inputs, ..search.check()? }
            .fitted_to(subject)
            .map_err(|error| self.input.fail(error))
    }

    /// The passes that `-p` names as those between two dumps.
    fn promising_passes(&self, job: &Job) -> Result<Pipeline, Failure> {
        self.input.pipeline(Some(job.passes.as_deref().unwrap_or_default()))
    }

    /// Stops a command that needs a second side, and says how to give it one.
    pub fn require_two_sides(&self, subject: &Subject) -> Result<(), Failure> {
        if subject.has_two_sides() {
            return Ok(());
        }
        let shaders = self.input.session.outline().shaders;
        let of_log = shaders.iter().position(|shader| shader.previous.is_some()).map(|index| {
            format!("; or compare a state with its previous one, as with --shader {}", index + 1)
        });
        Err(self.input.fail(format!(
            "there is nothing to compare the shader with; name passes with -p, or a second dump{}",
            of_log.unwrap_or_default()
        )))
    }
}

/// The file's name alone, since the folders around it are nobody else's business.
fn label(input: &Input) -> &str {
    input.name.rsplit(std::path::is_separator).next().unwrap_or_default()
}
