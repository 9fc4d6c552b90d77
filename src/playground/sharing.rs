//! Links, and what of a person's work goes into them.

use super::{PlaygroundError, Session, StepSetting, Work};
use crate::limits::{self, Exceeded};
use crate::passes::Step;
use crate::reproducer::{LinkError, Reproducer, View, checksum, pair_file};
use crate::source::Language;
use crate::text::{TextForm, alone, print};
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
    /// The shader or the pair on view with nothing around it, and the same view of that. Source cannot
    /// be cut, so it goes whole.
    pub fn shared_part(&self, view: View) -> Result<(String, View), PlaygroundError> {
        if self.source.is_some() || self.text.trim().is_empty() {
            return Ok((self.text.clone(), view));
        }
        let text_of = |shader| self.shader_alone(shader).ok_or(PlaygroundError::NothingToShare);
        let Some(against) = view.against else {
            return Ok((text_of(view.shader)?, View { shader: 0, ..view }));
        };
        let (before, after) = (text_of(against)?, text_of(view.shader)?);
        let label = self.label_in_pair(view);
        let pair = pair_file([(self.label(against), &before), (&label, &after)]);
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
    /// A link that opens the page at `base` on what is on view. It holds nothing else of the input.
    pub fn share(&self, base: &str) -> Result<Shared, PlaygroundError> {
        let work = self.with_input(Session::of(&self.input, None).shared_part(self.view)?);
        Ok(Shared { link: work.link_to_all(base)?, work })
    }

    pub fn link(&self, base: &str) -> Result<String, PlaygroundError> {
        Ok(self.share(base)?.link)
    }

    /// The input must already be a [`Session::shared_part`].
    pub(super) fn link_to_all(&self, base: &str) -> Result<String, PlaygroundError> {
        if self.input.len() > limits::LINK_BYTES {
            return Err(LinkError::from(Exceeded::Link).into());
        }
        // A wrong option of a pass that is off has no effect, so it need not stop anyone.
        let step = |setting: &StepSetting| match setting.parse() {
            Err(_) if !setting.on => Ok((Step::named(&setting.pass)?, false)),
            parsed => parsed.map(|step| (step, setting.on)),
        };
        let reproducer = Reproducer {
            input: self.input.clone(),
            steps: self.steps.iter().map(step).collect::<Result<_, _>>()?,
            view: self.view,
            part: self.view.step.and_then(|step| self.steps.get(step)?.part),
            run_inputs: self.run_inputs.clone(),
            note: self.note.clone(),
            definitions: self.definitions.clone(),
            lines: self.lines,
            version: env!("CARGO_PKG_VERSION").into(),
            result: self.result_checksum(),
        };
        Ok(reproducer.to_link(base)?)
    }

    fn result_checksum(&self) -> Option<u32> {
        let pipeline = StepSetting::pipeline(&self.steps).ok()?;
        let result = Session::of(&self.input, None).result(self.view.shader, &pipeline).ok()?;
        Some(checksum(&print(&result).text))
    }
}

pub fn open_link(link: &str) -> Result<Opened, LinkError> {
    let Reproducer {
        input,
        steps,
        view,
        part,
        run_inputs,
        note,
        definitions,
        lines,
        version,
        result,
    } = Reproducer::from_link(link)?;
    let setting = |(index, (step, on)): (usize, &(Step, bool))| StepSetting {
        part: part.filter(|_| view.step == Some(index)),
        ..StepSetting::new(step, *on)
    };
    let steps = steps.iter().enumerate().map(setting).collect();
    // Its author saw source in Mesa's form, since there was no other yet.
    let predates_forms = version.starts_with("0.2.") && Language::of(&input).is_some();
    let view = View { form: view.form.or(predates_forms.then_some(TextForm::Mesa)), ..view };
    let work = Work { input, steps, view, run_inputs, note, definitions, lines };
    let notice = result.filter(|&checksum| work.result_checksum() != Some(checksum)).map(|_| {
        let current = env!("CARGO_PKG_VERSION");
        format!("this link was made with nirlab {version:.20}, which computed another result than nirlab {current} does")
    });
    Ok(Opened { work, notice })
}
