//! Links, and what of a person's work goes into them.

use super::{Session, StepSetting, Work};
use crate::limits::{self, Exceeded};
use crate::passes::Step;
use crate::reproducer::{LinkError, Reproducer, View, checksum, pair_file};
use crate::text::{alone, print};
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Shared {
    pub link: String,
    /// All that the link holds.
    pub work: Work,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Opened {
    pub work: Work,
    /// Says so if the link's author saw another result.
    pub notice: Option<String>,
}

impl Session {
    /// The shader or the pair on view with nothing around it, and the same view of that. Source is one
    /// shader's text from end to end.
    pub fn shared_part(&self, view: View) -> Result<(String, View), String> {
        if self.source.is_some() || self.text.trim().is_empty() {
            return Ok((self.text.clone(), view));
        }
        let text_of = |shader| self.shader_alone(shader).ok_or("the input has no shader to share");
        let Some(against) = view.against else {
            return Ok((text_of(view.shader)?, View { shader: 0, ..view }));
        };
        let (before, after) = (text_of(against)?, text_of(view.shader)?);
        let pair = pair_file([(self.label(against), &before), (self.label(view.shader), &after)]);
        Ok((pair, View { shader: 1, against: Some(0), ..view }))
    }

    /// The NIR of one shader with its comments, and nothing else of the input.
    pub fn shader_alone(&self, shader: usize) -> Option<String> {
        match self.source {
            Some(_) => self.nir(shader).map(String::from),
            None => alone(&self.text, &self.contents, shader),
        }
    }
}

impl Work {
    /// A link that opens the page at `base` on what is on view. Every link is made here, so none can hold
    /// more than that.
    pub fn share(&self, base: &str) -> Result<Shared, String> {
        let (input, view) = session_of(&self.input).shared_part(self.view)?;
        if input.len() > limits::LINK_BYTES {
            return Err(Exceeded::Link.to_string());
        }
        let work = Self { input, view, ..self.clone() };
        // A wrong option of a pass that is off has no effect, so it need not stop anyone.
        let step = |setting: &StepSetting| {
            setting.parse().or_else(|error| {
                if setting.on {
                    Err(error)
                } else {
                    Step::named(&setting.pass).map_err(|error| error.to_string())
                }
            })
        };
        let steps = work.steps.iter().map(|setting| Ok((step(setting)?, setting.on)));
        let reproducer = Reproducer {
            input: work.input.clone(),
            steps: steps.collect::<Result<_, String>>()?,
            view,
            part: view.step.and_then(|step| work.steps.get(step)?.part),
            run_inputs: work.run_inputs.clone(),
            note: work.note.clone(),
            lines: work.lines,
            version: env!("CARGO_PKG_VERSION").into(),
            result: work.result_checksum(),
        };
        let link = reproducer.to_link(base).map_err(|error| error.to_string())?;
        Ok(Shared { link, work })
    }

    pub fn link(&self, base: &str) -> Result<String, String> {
        Ok(self.share(base)?.link)
    }

    fn result_checksum(&self) -> Option<u32> {
        let pipeline = StepSetting::pipeline(&self.steps).ok()?;
        let result = session_of(&self.input).result(self.view.shader, &pipeline)?;
        Some(checksum(&print(&result).text))
    }
}

fn session_of(input: &str) -> Session {
    let mut session = Session::new(|| 0.0);
    session.load(input.into(), |_| {});
    session
}

pub fn open_link(link: &str) -> Result<Opened, LinkError> {
    let Reproducer { input, steps, view, part, run_inputs, note, lines, version, result } =
        Reproducer::from_link(link)?;
    let setting = |(index, (step, on)): (usize, &(Step, bool))| StepSetting {
        part: part.filter(|_| view.step == Some(index)),
        ..StepSetting::new(step, *on)
    };
    let steps = steps.iter().enumerate().map(setting).collect();
    let work = Work { input, steps, view, run_inputs, note, lines };
    let notice = result.filter(|&checksum| work.result_checksum() != Some(checksum)).map(|_| {
        let current = env!("CARGO_PKG_VERSION");
        format!("this link was made with nirlab {version:.20}, which computed another result than nirlab {current} does")
    });
    Ok(Opened { work, notice })
}
