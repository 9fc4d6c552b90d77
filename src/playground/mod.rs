//! The one façade: a request goes in, and everything that a view shows comes out. The page and the
//! command line both stand on it.
//!
//! A session keeps each pass's result, so that a change to a late pass does not run the earlier ones again.

mod answer;
mod captions;
mod catalog;
mod comparison;
mod error;
mod explain;
mod graph;
mod live;
mod loaded;
mod names;
mod outline;
mod problem;
#[cfg(feature = "workbench")]
pub mod rules;
pub mod running;
mod session;
mod sharing;
mod sides;
mod step_run;
mod steps;
mod work;

pub use answer::{Answer, Request};
pub use catalog::{Catalog, catalog};
pub use comparison::Comparison;
pub use error::PlaygroundError;
pub use explain::Explanation;
pub use graph::{Graph, GraphError, GraphNode, Graphs, MAX_BLOCKS, NodeSizes, Walk};
pub use live::{LiveBar, LiveError, LiveListing};
pub use outline::{Outline, ShaderInfo};
pub use problem::{Problem, TextRange};
pub use session::Session;
pub use sharing::{Opened, Shared, open_link};
pub use sides::Sides;
pub use step_run::{Clock, StepFailure, StepRun, run_step};
pub use steps::StepSetting;
pub use work::Work;
