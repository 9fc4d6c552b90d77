//! NIR text, in and out.
//!
//! Reading has three steps: `paste` finds the lines of NIR in whatever surrounds them,
//! `syntax` parses one line, and `assemble` joins the lines into a shader.
//!
//! A paste is first indexed without parsing, and then one shader is parsed. Old syntax and informal lines are
//! converted on reading, so passes see one form.
//!
//! | Before Mesa 23.2 | Becomes |
//! | --- | --- |
//! | `-abs(ssa_1)`, `fadd.sat` | `fabs`, `fneg` and `fsat` instructions |
//! | `r0.xy = …` | `decl_reg`, `load_reg` and `store_reg` |
//! | `ssbo_atomic_add` | `ssbo_atomic` with `atomic_op=iadd` |
//! | `fmov`, `fne`, `b2f`, `get_buffer_size`, `temp@3` | `mov`, `fneu`, `b2f32`, `get_ssbo_size`, `temp#3` |
//! | Indices without their comments | Named ones on a load or store. Elsewhere their order varies, so the op counts as unknown |
//! | `vec4 ssa_7` | 32 bits. Booleans of 32 bits stay, under their old op names |

mod alone;
mod assemble;
#[doc(hidden)]
pub mod assist;
mod diagnostic;
mod nameless;
mod numbered;
mod paste;
mod print;
mod spelling;
pub(crate) mod syntax;
mod tokens;

pub use diagnostic::{Diagnostic, Locator, Position, Severity};
pub use print::{Listing, print, renumber};
#[doc(hidden)]
pub use print::{
    TextForm,
    plain::{PLAIN_COLUMNS, print_plain, wrap},
};

// For the tests.
#[doc(hidden)]
pub use paste::Contents;

#[cfg(feature = "source")]
pub(crate) use syntax::is_qualifier;
pub(crate) use {
    alone::alone,
    diagnostic::Cause,
    paste::{Entry, Excerpt, Indexer, marks_length},
    print::LineId,
    print::plain::{Piece, PlainPrinter, Role, plain_listing},
    syntax::{alu_op_of_any_age, operand_ranges},
    tokens::TOKEN_RULES,
};

use crate::ir::{Shader, Span, sort_by_rank, validate};
use crate::limits::{self, Exceeded};

/// A shader, with the errors, warnings and notes from reading it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// As much as could be read. It is valid unless there are errors.
    pub shader: Shader,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// The text that was not taken as NIR.
    #[doc(hidden)]
    pub skipped: Vec<Span>,
}

impl Reading {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Whether all of it was read, so that it can be printed and compared even if it is not valid.
    #[doc(hidden)]
    pub fn can_be_shown(&self) -> bool {
        let mut errors = self.diagnostics.iter().filter(|d| d.severity == Severity::Error);
        errors.all(|error| error.cause == Some(Cause::BrokenRule))
    }

    /// The error for a text with `count` shaders, of which none has this index.
    pub(crate) fn of_missing_shader(index: usize, count: usize) -> Self {
        let message = match count {
            0 => "found no NIR here; an instruction looks like `32 %2 = fadd %0, %1`".to_owned(),
            _ => format!("there is no shader {}: the input has {count}", index.saturating_add(1)),
        };
        Self::refusal(Span::default(), message)
    }

    fn refusal(span: Span, message: impl ToString) -> Self {
        Self { diagnostics: vec![Diagnostic::error(span, message)], ..Self::default() }
    }
}

/// Reads and validates the first shader in `text`.
pub fn read(text: &str) -> Reading {
    read_entry(text, &Contents::of(text), 0)
}

/// Reads and validates one of the shaders that `contents` lists, counting from 0.
#[doc(hidden)]
pub fn read_entry(text: &str, contents: &Contents, index: usize) -> Reading {
    if text.len() > limits::TEXT_BYTES {
        return Reading::refusal(Span::default(), Exceeded::Text);
    } else if let Some(oversize) = contents.oversize {
        return Reading::refusal(Span::default(), oversize);
    }
    let Some(entry) = contents.entries.get(index) else {
        return Reading::of_missing_shader(index, contents.entries.len());
    };
    if entry.instructions > limits::INSTRUCTIONS {
        let start = Span { end: entry.span.start, ..entry.span };
        return Reading::refusal(start, Exceeded::Instructions);
    }

    let mut reading = assemble::assemble(text, entry);
    for violation in validate(&reading.shader) {
        let span = reading.shader[violation.instr].span;
        let cause = (!violation.is_malformed).then_some(Cause::BrokenRule);
        reading
            .diagnostics
            .push(Diagnostic { cause, ..Diagnostic::error(span, violation.message) });
    }
    sort_by_rank(&mut reading.diagnostics, |diagnostic| diagnostic.span.start.into());
    reading
}
