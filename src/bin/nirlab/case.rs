//! What `check`, `link`, `reduce` and `report` are about: a shader and its passes, or two dumps.

use crate::flags::{Comparing, Job, ShaderNumber};
use crate::input::Input;
use crate::lowering::{lower, work};
use crate::messages::Failure;
use nirlab::check::Subject;
use nirlab::ir::Shader;
use nirlab::passes::Pipeline;
use nirlab::playground::{Sides, StepSetting, Work};
use nirlab::reproducer::{View, pair_file};
use std::rc::Rc;

pub struct Case {
    /// Of two inputs, the second.
    pub input: Input,
    /// All of the case, as the page would hold it.
    pub work: Work,
    before: Rc<Shader>,
    after: After,
}

enum After {
    Passes(Pipeline),
    Dump(Rc<Shader>),
}

impl Case {
    pub fn open(job: &Job, other: Option<&str>, verbose: bool) -> Result<Self, Failure> {
        let input = Input::open_for(job, &job.input)?;
        if let Some(other) = other {
            return Self::of_inputs(&input, Input::open_for(job, other)?, job.shader, verbose);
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
            None => None,
        };
        let read = |index| input.read(index, verbose).map(Rc::new);
        let alone = View { shader: input.shader_index(job.shader), ..View::default() };
        let work = work(&input, job, &pipeline, sides.map_or(alone, Sides::view));
        let (before, after) = match sides {
            Some(Sides { shader, against }) => (read(against)?, After::Dump(read(shader)?)),
            None => (read(alone.shader)?, After::Passes(pipeline)),
        };
        Ok(Self { input, work, before, after })
    }

    /// The same, for a command whose result is passed on.
    pub fn to_share(Comparing { job, other }: &Comparing, verbose: bool) -> Result<Self, Failure> {
        let case = Self::open(job, other.as_deref(), verbose)?;
        if other.is_some() && !case.promising_passes(job)?.0.is_empty() {
            return Err(case.input.fail("a reproducer of two dumps has no passes; leave out -p"));
        }
        Ok(case)
    }

    fn of_inputs(
        first: &Input,
        second: Input,
        number: Option<ShaderNumber>,
        verbose: bool,
    ) -> Result<Self, Failure> {
        let read = |input: &Input| -> Result<_, Failure> {
            let shader = input.shader_index(number);
            let text = input.session.shader_alone(shader).unwrap_or_default();
            Ok((Rc::new(input.read(shader, verbose)?), text))
        };
        let ((before, old), (after, new)) = (read(first)?, read(&second)?);
        let work = Work {
            input: pair_file([(label(first), &old), (label(&second), &new)]),
            steps: StepSetting::list(&Pipeline::default()),
            view: Sides::TWO_DUMPS.view(),
            ..Work::default()
        };
        Ok(Self { input: second, work, before, after: After::Dump(after) })
    }

    /// Runs the passes, if there are any.
    pub fn subject(&self, job: &Job) -> Result<Subject, Failure> {
        let before = self.before.clone();
        Ok(match &self.after {
            After::Dump(after) => Subject::of_dumps(before, after.clone()),
            After::Passes(pipeline) => Subject {
                after: Rc::new(lower(&self.input, job, pipeline, &before)?),
                before,
                pipeline: Some(pipeline.clone()),
            },
        })
    }

    /// The passes that `-p` names as those between two dumps.
    pub fn promising_passes(&self, job: &Job) -> Result<Pipeline, Failure> {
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
