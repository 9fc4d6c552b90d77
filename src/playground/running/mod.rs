//! Running and checking, as views ask for them.

mod agreement;
mod blaming;
mod easel;
mod error;
mod memory;
mod numbers;
mod picture;
mod printed;
mod reducing;
mod report;
mod run;
mod stepping;

mod verdict;

pub use agreement::Agreement;
pub use blaming::StepVerdict;
pub use easel::{Strip, StripRequest};
pub use error::WorkbenchError;
pub use numbers::NumberFormat;
pub use picture::{NoPicture, Painted};
pub use reducing::Reduction;
pub use report::BugReport;
pub use run::{RunAnswer, RunRequest, RunSide};
pub use stepping::{Lane, StepDetail, StepRow};
pub use verdict::CheckReport;

use super::{Clock, PlaygroundError, Session, Sides, StepSetting, Work};
use crate::check::{Check, Checker, Verdict};
use crate::export::MesaTest;
use crate::reduce::Reducer;
use crate::reproducer::View;
use crate::source::Compiled;
use blaming::Blaming;
use easel::Easel;
use stepping::LastRun;

/// An input, its last run, and the jobs in progress.
pub struct Workbench {
    session: Session,
    last_run: Option<LastRun>,
    easel: Option<Easel>,
    blaming: Option<Blaming>,
    checker: Option<Checker>,
    /// The verdict of the last check, if it came to an end.
    verdict: Option<Verdict>,
    reducer: Option<Reducer<'static>>,
}

impl Workbench {
    pub fn new(clock: Clock) -> Self {
        Self {
            session: Session::new(clock),
            last_run: None,
            easel: None,
            blaming: None,
            checker: None,
            verdict: None,
            reducer: None,
        }
    }

    /// A check or a reduction in progress goes on with the shaders that it has.
    pub fn load(&mut self, text: String) {
        self.load_compiled(text, None);
    }

    pub fn load_compiled(&mut self, text: String, compiled: Option<Compiled>) {
        (self.easel, self.blaming) = (None, None);
        self.session.load_compiled(text, compiled, |_| {});
    }

    /// The passes of a pipeline that is written out, or else those of the input's own line.
    pub fn steps(&self, pipeline: Option<&str>) -> Result<Vec<StepSetting>, WorkbenchError> {
        let pipeline = self.session.pipeline(pipeline).map_err(WorkbenchError::Pipeline)?;
        Ok(StepSetting::list(&pipeline))
    }

    /// What to compare if no pass is on.
    pub fn sides(&self, chosen: Option<usize>) -> Option<Sides> {
        self.session.sides(chosen)
    }

    /// Lines of one side of the last run, with the values that they have after so many steps.
    pub fn rows(
        &self,
        is_after: bool,
        steps: usize,
        lines: std::ops::Range<usize>,
        format: NumberFormat,
    ) -> Vec<StepRow> {
        let rows = |run: &LastRun| run.stepper(is_after).rows(steps, lines, format);
        self.last_run.as_ref().map(rows).unwrap_or_default()
    }

    /// What the last of so many steps did.
    pub fn detail(&self, is_after: bool, steps: usize, format: NumberFormat) -> Option<StepDetail> {
        self.last_run.as_ref()?.stepper(is_after).detail(steps, format, self.session.source_text())
    }

    /// The same step in each lane of the subgroup.
    pub fn lanes(&self, is_after: bool, steps: usize, format: NumberFormat) -> Vec<Lane> {
        let run = self.last_run.as_ref();
        run.and_then(|run| run.lanes(is_after, steps, format)).unwrap_or_default()
    }

    /// Starts a check, and gives up any other.
    pub fn start_check(
        &mut self,
        steps: &[StepSetting],
        view: View,
        check: Check,
    ) -> Result<(), String> {
        (self.checker, self.verdict) = (None, None);
        let subject = self.session.subject(steps, view).map_err(|error| error.to_string())?;
        self.checker = Some(subject.checker(check).map_err(|error| error.to_string())?);
        Ok(())
    }

    /// Goes on with the check for about so long.
    pub fn advance_check(&mut self, millis: f64) -> Option<CheckReport> {
        let (checker, clock) = (self.checker.as_mut()?, self.session.clock);
        let deadline = clock() + millis;
        loop {
            if let Some(verdict) = checker.advance() {
                let is_proved = self.checker.take().is_some_and(|checker| checker.is_proved());
                return Some(CheckReport::new(
                    self.verdict.insert(verdict),
                    is_proved,
                    self.session.source_text(),
                ));
            }
            if clock() >= deadline {
                let (pass, runs) = checker.progress();
                return Some(CheckReport::Checking { pass, runs });
            }
        }
    }

    /// The report has the last check's verdict if `with_verdict` says that it is about this work.
    pub fn report(
        &mut self,
        work: &Work,
        with_verdict: bool,
        base: &str,
    ) -> Result<BugReport, PlaygroundError> {
        self.session.report(work, self.verdict.as_ref().filter(|_| with_verdict), base)
    }

    pub fn mesa_test(
        &mut self,
        steps: &[StepSetting],
        view: View,
    ) -> Result<MesaTest, WorkbenchError> {
        Ok(MesaTest::of(&self.session.subject(steps, view)?)?)
    }
}
