//! The table of contents of a paste.

use super::{BareLine, Form, Line, Lines};
use crate::ir::{Span, Text};
use crate::limits::Exceeded;
use crate::text::syntax;

/// What a paste holds.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub entries: Vec<Entry>,
    /// The rest of a `// passes:` line, and where that starts.
    pub pipeline: Option<(String, u32)>,
    /// For each `// dump:` line, how many entries come before it.
    pub dump_starts: Vec<usize>,
    /// Each pass that a log names, once.
    pub passes: Vec<Text>,
    /// The limit that the paste is over. It then has no entries.
    pub(crate) oversize: Option<Exceeded>,
}

/// One printed shader.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub span: Span,
    /// `MESA_SHADER_VERTEX`
    pub stage: Option<Text>,
    pub name: Option<Text>,
    /// The pass that a log names before it, or the rest of a `// dump:` line.
    pub label: Option<Text>,
    /// The passes that a log names before that one. They printed nothing, so they changed nothing.
    pub idle_passes: Vec<Text>,
    /// If it is its shader's last state, the passes that a log names after it.
    pub trailing_passes: Vec<Text>,
    /// The entry that holds the previous state of the same shader.
    pub previous: Option<usize>,
    /// Whether it is a state of a log that ends too early, as when the driver has crashed while printing it.
    pub is_cut_off: bool,
    pub instructions: usize,
    /// The value whose second definition ended it, and that line.
    pub redefinition: Option<(u64, Span)>,
    /// Spares the reader classifying these lines again. Only the first shader keeps them: most pastes have
    /// no other, and those of a whole log would take too much memory.
    pub(super) bare_lines: Vec<BareLine>,
}

impl Entry {
    pub fn text<'a>(&self, paste: &'a str) -> &'a str {
        &paste[self.span.range()]
    }

    pub(in crate::text) fn lines<'a>(&'a self, paste: &'a str) -> Lines<'a> {
        Lines::new(paste, self.span.range(), &self.bare_lines)
    }

    /// Counts the instructions with this op. The name may be today's, the paste's, or that in Mesa's source.
    pub fn count_op(&self, paste: &str, op: &str) -> usize {
        let prefixes = ["@", "nir_op_", "nir_intrinsic_", "nir_texop_", "nir_jump_"];
        let op = prefixes.iter().find_map(|prefix| op.strip_prefix(prefix)).unwrap_or(op);
        let spelled = [format!("= {op} "), format!("intrinsic {op} ")];
        let has_op = |line: &Line| {
            let text = line.text();
            // Only the old syntax renames, so most lines need no parsing.
            (text.contains(op) || text.contains("ssa_"))
                && (syntax::op_name(line.form, text).is_some_and(|name| name == op)
                    || spelled.iter().any(|old| text.contains(old)))
        };
        self.lines(paste)
            .filter(|line| line.form.is_code() && line.form != Form::Suspect)
            .filter(has_op)
            .count()
    }
}
