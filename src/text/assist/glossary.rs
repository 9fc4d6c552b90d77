//! What ops and words mean. Two tables hold the sentences, and an op's relatives share its row.

use crate::ir::{self, AluOp, IntrinsicOp};
use std::sync::LazyLock;

/// One row of a table.
#[derive(Clone, Copy)]
pub struct Term {
    pub name: &'static str,
    /// For an op the names of its operands, and for a word its kind.
    pub detail: &'static str,
    pub meaning: &'static str,
    pub template: &'static str,
}

pub struct OpHelp {
    pub meaning: String,
    pub template: &'static str,
    forms: &'static str,
}

/// A row can serve several names. `in_order` puts its cells in the order of an [`Term`]'s fields.
fn entries(table: &'static str, in_order: fn([&str; 4]) -> [&str; 4]) -> Vec<Term> {
    let mut entries = Vec::new();
    for row in table.lines().filter(|row| !row.starts_with('#')) {
        let mut cells = row.split('\t');
        let cells = std::array::from_fn(|_| cells.next().unwrap_or_default());
        let [names, detail, meaning, template] = in_order(cells);
        entries.extend(names.split(' ').map(|name| Term { name, detail, meaning, template }));
    }
    entries
}

static OPS: LazyLock<Vec<Term>> = LazyLock::new(|| entries(include_str!("ops.tsv"), |row| row));
static WORDS: LazyLock<Vec<Term>> = LazyLock::new(|| {
    entries(include_str!("words.tsv"), |[kind, names, meaning, template]| {
        [names, kind, meaning, template]
    })
});

pub fn terms(kind: &str) -> impl Iterator<Item = Term> {
    WORDS.iter().copied().filter(move |entry| entry.detail == kind)
}

/// The meaning of a word of this kind.
pub fn word(kind: &str, name: &str) -> Option<&'static str> {
    terms(kind).find(|entry| entry.name == name).map(|entry| entry.meaning)
}

/// Every op that nirlab knows: the common ones first, then the rest of the opcode tables.
pub fn known_ops() -> Vec<&'static str> {
    let mut others: Vec<_> = ir::op_names().collect();
    others.sort_unstable();
    let described = OPS.iter().map(|entry| entry.name).filter(|name| !name.ends_with('#'));
    let mut seen = rustc_hash::FxHashSet::default();
    described.chain(others).filter(|name| seen.insert(*name)).collect()
}

impl OpHelp {
    pub fn of(name: &str) -> Option<Self> {
        let is_in_tables = AluOp::named(name).is_some() || IntrinsicOp::named(name).is_some();
        // Only a real op has relatives: `fadd7` is no kind of `fadd`.
        let help = if is_in_tables { Self::by_family(name) } else { Self::listed(name) }?;
        Some(match name.ends_with("_atomic") || name.ends_with("_atomic_swap") {
            true => help.and("No other invocation can come in between. It gives the old value."),
            false => help,
        })
    }

    /// The names of its operands, in the form that has `count` of them or else in its first.
    pub fn operands(&self, count: Option<usize>) -> Vec<&'static str> {
        let forms = || self.forms.split('/').map(|form| Vec::from_iter(form.split_whitespace()));
        forms().find(|form| Some(form.len()) == count).or(forms().next()).unwrap_or_default()
    }

    fn listed(name: &str) -> Option<Self> {
        let entry = OPS.iter().find(|entry| entry.name == name)?;
        Some(Self { meaning: entry.meaning.into(), template: entry.template, forms: entry.detail })
    }

    /// Each rule shortens the name, so this ends.
    fn by_family(name: &str) -> Option<Self> {
        Self::listed(name)
            .or_else(|| Self::conversion(name))
            .or_else(|| Self::image(name))
            .or_else(|| Self::numbered(name))
            .or_else(|| Self::wide_boolean(name))
            .or_else(|| {
                terms("suffix").find_map(|suffix| {
                    Some(Self::by_family(name.strip_suffix(suffix.name)?)?.and(suffix.meaning))
                })
            })
    }

    /// `f2i32`
    fn conversion(name: &str) -> Option<Self> {
        let (from, rest) = name.split_once('2')?;
        let (to, bits) = rest.split_at_checked(1)?;
        let kind = |letter| match letter {
            "f" => Some("a float"),
            "i" => Some("a signed integer"),
            "u" => Some("an unsigned integer"),
            "b" => Some("a boolean"),
            _ => None,
        };
        let size = match bits {
            "mp" => "at least 16 bits".into(),
            "1" => "1 bit".into(),
            _ => format!("{} bits", bits.parse::<u8>().ok()?),
        };
        let rule = match (from, to) {
            ("b", "i" | "f") => " True becomes 1, and false 0.",
            ("i" | "f", "b") => " All but zero is true.",
            ("f", "i" | "u") if !name.ends_with("mp") => {
                " Unless told otherwise, it drops the fraction."
            }
            ("i", "i") => " Widening copies the sign bit, and narrowing drops the high bits.",
            ("u", "u") => " Widening fills with zeros, and narrowing drops the high bits.",
            _ => "",
        };
        let meaning = format!("Converts {} to {} of {size}.{rule}", kind(from)?, kind(to)?);
        Some(Self { meaning, template: "", forms: "a" })
    }

    /// `image_deref_load` and `bindless_image_load`
    fn image(name: &str) -> Option<Self> {
        let ways = [
            ("image_deref_", "A deref names the image."),
            ("bindless_image_", "A handle, which is a plain value, names the image."),
        ];
        ways.into_iter().find_map(|(prefix, way)| {
            Some(Self::listed(&format!("image_{}", name.strip_prefix(prefix)?))?.and(way))
        })
    }

    /// `fdot3`
    fn numbered(name: &str) -> Option<Self> {
        let (stem, number) = split_number(name)?;
        let help = Self::listed(&format!("{stem}#"))?;
        Some(Self { meaning: help.meaning.replace('#', number), ..help })
    }

    /// `flt32` and `b32csel`
    fn wide_boolean(name: &str) -> Option<Self> {
        let (plain, bits) = ["8", "16", "32"].into_iter().find_map(|bits| {
            let inner = name.strip_prefix('b').and_then(|rest| rest.strip_prefix(bits));
            let plain = inner.map(|rest| format!("b{rest}"));
            Some((plain.or(name.strip_suffix(bits).map(String::from))?, bits))
        })?;
        let help = Self::listed(&plain).or_else(|| Self::numbered(&plain))?;
        Some(help.and(&format!("Its boolean has {bits} bits, all set for true.")))
    }

    fn and(self, sentence: &str) -> Self {
        Self { meaning: format!("{} {sentence}", self.meaning), ..self }
    }
}

fn split_number(name: &str) -> Option<(&str, &str)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.len() < name.len()).then(|| name.split_at(stem.len()))
}

/// A name for each operand of an op that has `count`, or as many as the opcode tables say.
pub fn operand_names(op: &str, count: Option<usize>) -> Vec<String> {
    let alu = AluOp::named(op).map(AluOp::info).map(|info| info.operands.len());
    let named = OpHelp::of(op).map(|help| help.operands(count));
    let intrinsic = IntrinsicOp::named(op)
        .map(IntrinsicOp::info)
        .and_then(|info| Some(info.forms.first()?.len()));
    let count = alu.or(named.as_ref().map(Vec::len)).or(count).or(intrinsic).unwrap_or(0);
    match named.filter(|names| names.len() >= count) {
        Some(names) => names[..count].iter().map(|&name| name.into()).collect(),
        None => ('a'..='z').take(count).map(String::from).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_described_op_has_as_many_operands_as_the_opcode_tables_say() {
        for name in known_ops().into_iter().filter(|name| !name.starts_with("vec")) {
            let Some(count) = OpHelp::of(name).map(|help| help.operands(None).len()) else {
                continue;
            };
            if let Some(info) = AluOp::named(name).map(AluOp::info) {
                assert_eq!(info.operands.len(), count, "{name}");
            } else if let Some(info) = IntrinsicOp::named(name).map(IntrinsicOp::info) {
                assert!(info.forms.iter().any(|form| form.len() == count), "{name}");
            }
        }
    }
}
