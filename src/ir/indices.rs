//! The compile-time settings of an intrinsic.

use super::Text;

/// `base=0, wrmask=xy, xfb()`, kept as Mesa spells it so that unknown indices pass through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Indices(Text);

impl Indices {
    pub fn new(text: impl Into<Text>) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Each index as written. Commas within parentheses or braces do not separate.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let mut depth = 0_i32;
        let is_separator = move |c: char| {
            depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
            c == ',' && depth == 0
        };
        self.0.split(is_separator).map(str::trim).filter(|index| !index.is_empty())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find_map(|index| index.strip_prefix(name)?.strip_prefix('='))
    }

    /// A copy with only the named indices.
    pub fn only(&self, names: &[&str]) -> Self {
        let is_named = |index: &&str| index.split('=').next().is_some_and(|n| names.contains(&n));
        Self::new(self.iter().filter(is_named).collect::<Vec<_>>().join(", "))
    }
}
