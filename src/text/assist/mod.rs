//! What an editor asks about a text: help, definitions and uses, completions and quick fixes.
//!
//! Text that is being typed is mostly broken, so all this works on lines and not on a shader.
//! Positions count UTF-16 units, as editors do.
//!
//! A quick fix is tried on a copy first, and is not offered if it would add an error.

mod complete;
mod document;
mod fixes;
mod glossary;
mod hover;
mod respell;
mod rules;
mod survey;
mod words;

pub use complete::{Completion, Completions};
pub use document::{Document, Occurrence};
pub use fixes::{Edit, Fix};
pub use hover::Help;
