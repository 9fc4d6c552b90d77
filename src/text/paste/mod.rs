//! Finds NIR in whatever people paste.
//!
//! No format, such as mail, logcat or a CI log, has a rule of its own. Most lines of NIR are
//! unmistakable, wherever in a line they start ([`form`]). Whatever stands before such a line is a
//! prefix. The same prefix then leads to the plainer lines around it, such as `}` ([`prefix`]). A line
//! that is no NIR either continues the one before it ([`wrap`]) or is skipped.
//!
//! Where a dump has neither a name nor a source hash, only a `// dump:` line or a pass's name connects it to
//! the one before, until the log's first two passes come again. A log does not say on which shader an idle
//! pass ran, so that counts to the one printed last.

mod braces;
mod clean;
mod contents;
mod form;
mod history;
mod index;
mod line;
mod lines;
mod prefix;
mod terminal;
mod wrap;

use super::syntax::Form;
pub use clean::Excerpt;
pub use contents::{Contents, Entry};
pub use form::misspelt_keyword;
pub use index::Indexer;
use line::BareLine;
pub use line::Line;
pub use lines::Lines;
pub use prefix::marks_length;
