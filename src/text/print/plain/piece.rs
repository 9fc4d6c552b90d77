//! A plain line is a list of pieces. It keeps those that it leaves out, so that a diff can bring them back.

pub struct Piece<'a> {
    pub role: Role<'a>,
    /// What stands between it and the piece before.
    pub gap: &'static str,
    pub text: String,
    /// Whether it is left out, being a default or following from the rest.
    pub is_quiet: bool,
    /// Whether a diff points at it.
    pub is_marked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role<'a> {
    /// Punctuation, labels and comments. They never count as a change.
    Frame,
    Op,
    Operand(usize),
    /// An index, a flag, a size or a type, by its name.
    Setting(&'a str),
}

impl<'a> Piece<'a> {
    pub fn new(role: Role<'a>, gap: &'static str, text: impl Into<String>) -> Self {
        Self { role, gap, text: text.into(), is_quiet: false, is_marked: false }
    }

    pub(super) fn setting(name: &'a str, text: impl Into<String>) -> Self {
        Self::new(Role::Setting(name), " ", text)
    }

    pub(super) fn quiet_if(self, is_quiet: bool) -> Self {
        Self { is_quiet, ..self }
    }
}

/// `VAR0.xy` for `VARYING_SLOT_VAR0.xy`. The mode and the stage say what kind of slot it is.
pub fn short_slot(slot: &str) -> &str {
    let kinds = ["VARYING_SLOT_", "FRAG_RESULT_", "VERT_ATTRIB_"];
    kinds.iter().find_map(|kind| slot.strip_prefix(kind)).unwrap_or(slot)
}
