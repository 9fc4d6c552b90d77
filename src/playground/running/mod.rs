//! Running and checking, as views ask for them.

mod agreement;
mod blaming;
mod checking;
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
mod timeline;
mod uniforms;

pub use agreement::Agreement;
pub use blaming::StepVerdict;
pub use checking::CheckReport;
pub use easel::{Scene, Strip, StripRequest};
pub use error::WorkbenchError;
pub use numbers::NumberFormat;
pub use picture::{NoPicture, Painted};
pub use reducing::Reduction;
pub use report::BugReport;
pub use run::{RunAnswer, RunRequest, RunSide};
pub use stepping::{Lane, StepDetail, StepRow};
pub use timeline::{Cost, Pinned};

use super::{Clock, PlaygroundError, Session, Sides, StepSetting, Work};
use crate::check::{Checker, Finding};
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
    /// That of the last check, if it came to an end.
    finding: Option<Finding>,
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
            finding: None,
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

    /// Gives a meaning to ops that nirlab lacks, from the next job on.
    pub fn define(&mut self, definitions: String) {
        self.session.definitions = definitions;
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

    /// The report has the last check's verdict if `with_verdict` says that it is about this work.
    pub fn report(
        &mut self,
        work: &Work,
        with_verdict: bool,
        base: &str,
    ) -> Result<BugReport, PlaygroundError> {
        self.session.report(work, self.finding.as_ref().filter(|_| with_verdict), base)
    }

    pub fn mesa_test(
        &mut self,
        steps: &[StepSetting],
        view: View,
        with_verdict: bool,
    ) -> Result<MesaTest, WorkbenchError> {
        let finding = self.finding.as_ref().filter(|_| with_verdict);
        Ok(MesaTest::of(&self.session.subject(steps, view)?, finding)?)
    }
}
