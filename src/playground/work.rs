//! A person's work as the page holds it, and its way into and out of links.

use super::{Session, StepSetting};
use crate::passes::Step;
use crate::reproducer::{Lines, LinkError, Reproducer, View};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Work {
    pub input: String,
    pub steps: Vec<StepSetting>,
    pub view: View,
    /// The inputs for a run, as JSON that may be wrong. Empty for the defaults.
    #[serde(default)]
    pub run_inputs: String,
    /// What its author says of it.
    #[serde(default)]
    pub note: String,
    #[serde(default)]
    pub lines: Option<Lines>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Opened {
    pub work: Work,
    /// Says so if the link's author saw another result.
    pub notice: Option<String>,
}

impl Work {
    /// A link that opens the page at `base` on this work.
    pub fn link(&self, base: &str) -> Result<String, String> {
        // A wrong option of a pass that is off has no effect, so it need not stop anyone.
        let step = |setting: &StepSetting| {
            setting
                .parse()
                .or_else(|error| if setting.on { Err(error) } else { Step::named(&setting.pass) })
        };
        let steps = self
            .steps
            .iter()
            .map(|setting| Ok((step(setting)?, setting.on)))
            .collect::<Result<_, String>>()?;
        let mut reproducer = Reproducer {
            input: self.input.clone(),
            steps,
            view: self.view,
            part: self.view.step.and_then(|step| self.steps.get(step)?.part),
            run_inputs: self.run_inputs.clone(),
            note: self.note.clone(),
            lines: self.lines,
            version: env!("CARGO_PKG_VERSION").into(),
            result: None,
        };
        if self.input.len() <= crate::limits::LINK_BYTES {
            reproducer.result = self.result_checksum();
        }
        reproducer.to_link(base).map_err(|error| error.to_string())
    }

    fn result_checksum(&self) -> Option<u32> {
        let mut session = Session::new(|| 0.0);
        session.load(self.input.clone(), |_| {});
        let result = session.result(self.view.shader, &StepSetting::pipeline(&self.steps).ok()?)?;
        Some(crate::reproducer::checksum(&crate::text::print(&result).text))
    }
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
