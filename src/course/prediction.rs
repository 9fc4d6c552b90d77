//! A question that the student answers first, and then tries out.

use super::chapter::Chapter;
use super::{Flaw, Prose, SEALED_SECTION, Scene, Sources, have_same_words};
use crate::interp::{Data, Inputs, Launch};
use crate::playground::{StepSetting, Work};
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Prediction {
    pub choices: Vec<Prose>,
    /// The students' copy of homework has none.
    pub trial: Option<Trial>,
}

/// How the student finds the answer out.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Trial {
    /// The position of the right choice.
    pub answer: usize,
    /// Tells the student what to change.
    pub instruction: Prose,
    /// The playground after that change.
    pub changed: Scene,
}

impl Prediction {
    /// Gives nothing if the step asks for none.
    pub(super) fn read(
        chapter: &mut Chapter,
        scene: &Scene,
        sources: &Sources,
    ) -> Result<Option<Self>, Flaw> {
        let Some(list) = chapter.take("### Predict") else {
            let sealed = chapter.take(SEALED_SECTION).map(|list| choices(&list)).transpose()?;
            return Ok(sealed.map(|(choices, _)| Self { choices, trial: None }));
        };
        let mut changed = Scene { lights: Vec::new(), ..scene.clone() };
        changed.set(&chapter.take("change").ok_or(Flaw::PredictionNeeds("a `change` block"))?)?;
        changed.compile(sources)?;
        let (choices, answers) = choices(&list)?;
        let (&[answer], [_, _, ..]) = (&answers[..], &choices[..]) else {
            return Err(Flaw::PredictionNeeds("two choices or more, and just one marked `[x]`"));
        };
        let instruction = chapter.take("### Try").filter(|text| !text.is_empty());
        let instruction = instruction.map(Prose::read).ok_or(Flaw::PredictionNeeds("`### Try`"))?;
        let trial = Trial { answer, instruction, changed };
        if trial.is_made(&scene.work) {
            return Err(Flaw::IdleChange);
        }
        Ok(Some(Self { choices, trial: Some(trial) }))
    }
}

/// Also gives the positions of those that are marked.
fn choices(list: &str) -> Result<(Vec<Prose>, Vec<usize>), Flaw> {
    let (mut choices, mut marked) = (Vec::new(), Vec::new());
    for line in list.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        match line.split_at_checked("- [ ] ".len()) {
            Some(("- [ ] ", text)) => choices.push(Prose::read(text)),
            Some(("- [x] " | "- [X] ", text)) => {
                marked.push(choices.len());
                choices.push(Prose::read(text));
            }
            _ => return Err(Flaw::Malformed(line.into(), "- [ ] a choice")),
        }
    }
    Ok((choices, marked))
}

impl Trial {
    /// Whether the change has been made. Values count and their spelling does not: `Infinity` is `inf`.
    pub fn is_made(&self, attempt: &Work) -> bool {
        let wanted = &self.changed.work;
        let inputs_of = |work: &Work| work.run_inputs.parse().unwrap_or_default();
        have_same_words(&attempt.input, &wanted.input)
            && StepSetting::run_alike(&attempt.steps, &wanted.steps)
            && includes(&inputs_of(attempt), &inputs_of(wanted))
    }
}

/// The Run panel writes down inputs that a lesson leaves out, so `whole` may have more than `part`.
fn includes(whole: &Inputs, part: &Inputs) -> bool {
    let agrees = |own: &Data, wanted: &Data| {
        (own.size, own.extent) == (wanted.size, wanted.extent.or(own.extent))
            && wanted.positions().all(|position| own.byte(position) == wanted.byte(position))
    };
    part.data
        .iter()
        .all(|(name, wanted)| whole.data.get(name).is_some_and(|own| agrees(own, wanted)))
        && [whole.launch, Launch::default()].contains(&part.launch)
        && [whole.printf_counter, None].contains(&part.printf_counter)
        && [whole.printf_size, None].contains(&part.printf_size)
}
