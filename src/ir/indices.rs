//! The compile-time settings of an intrinsic.

use super::Text;

/// `base=0, wrmask=xy, xfb()`, kept as Mesa spells it so that unknown indices pass through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Indices(Text);

/// The bits of a numeric `access`, from the lowest.
pub const ACCESS_BITS: [&str; 9] = [
    "coherent",
    "restrict",
    "volatile",
    "writeonly",
    "readonly",
    "non-uniform",
    "reorderable",
    "non-temporal",
    "include-helpers",
];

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

    /// The flags of an index such as `access`. Mesa writes some of those as a number.
    pub(crate) fn access_flags(&self, name: &str) -> impl Iterator<Item = &str> {
        let text = self.get(name).unwrap_or_default();
        let (number, words) = text.parse::<u32>().map_or((0, text), |number| (number, ""));
        let numbered = (0..).zip(ACCESS_BITS).filter(move |(bit, _)| number >> bit & 1 == 1);
        let worded = words.split(['|', ' ']).filter(|word| !["", "none"].contains(word));
        numbered.map(|(_, flag)| flag).chain(worded)
    }

    /// The same, as Mesa spells it on a load or store.
    pub(crate) fn access_text(&self, name: &str) -> String {
        let flags = self.access_flags(name).collect::<Vec<_>>().join("|");
        if flags.is_empty() { "none".into() } else { flags }
    }

    pub(crate) fn is_volatile(&self) -> bool {
        let has_flag = |name| self.access_flags(name).any(|flag| flag == "volatile");
        // Nearly every load says this, and a search for it is far quicker than parsing.
        !self.0.starts_with("access=none")
            && ["access", "src_access", "dst_access"].into_iter().any(has_flag)
    }

    /// A copy with only the named indices.
    pub(crate) fn only(&self, names: &[&str]) -> Self {
        let is_named = |index: &&str| index.split('=').next().is_some_and(|n| names.contains(&n));
        Self::new(self.iter().filter(is_named).collect::<Vec<_>>().join(", "))
    }
}
