//! The indices that the head of an expansion asks for, and those that its ops get.

use super::formula::{Formula, Names};
use super::pieces::*;
use super::site::{Site, number};
use crate::ir::{Index, Indices, mask_letters};
use crate::text::syntax::{Cursor, Result, is_in_word};

/// An index of the head with a literal value, such as `base=4`.
#[derive(Debug)]
pub struct WantedIndex {
    name: String,
    written: Indices,
}

/// An index of an op in the body.
#[derive(Debug)]
pub struct GivenIndex {
    name: String,
    value: Given,
}

#[derive(Debug)]
enum Given {
    /// With its name.
    Written(String),
    /// That of an index of the instruction, whatever its kind.
    Copied(String),
    Computed(Formula),
}

/// The `base` of `base=4`, and what follows the `=`. Some indices, such as `xfb()`, have none.
pub fn name_and_value<'a>(mut index: Cursor<'a>) -> (&'a str, Option<Cursor<'a>>) {
    match take_before(&mut index, "=") {
        Some(name) => (text_of(name), Some(index)),
        None => (text_of(index), None),
    }
}

/// The `b` of `$b`, if that is all.
pub fn bound_name<'a>(value: Cursor<'a>) -> Option<&'a str> {
    let is_word = |name: &&str| !name.is_empty() && name.as_bytes().iter().all(is_in_word);
    text_of(value).strip_prefix('$').filter(is_word)
}

/// An index with a literal value, spaced as Mesa prints it.
fn literal(index: Cursor) -> Result<Indices> {
    let text = match name_and_value(index) {
        ("", _) => return Err(mistake(index, "expected an index such as `base=0`")),
        (name, Some(value)) => format!("{name}={}", text_of(value)),
        (name, None) => name.into(),
    };
    let indices = Indices::new(text);
    if !indices.is_readable() || indices.as_str().contains(['$', '%']) {
        let message = "this index cannot have that value; a name for it is written as in `base=$b`";
        return Err(mistake(index, message));
    }
    Ok(indices)
}

impl WantedIndex {
    pub fn read(index: Cursor) -> Result<Self> {
        Ok(Self { name: name_and_value(index).0.into(), written: literal(index)? })
    }

    pub fn is_met(&self, site: &Site) -> bool {
        let Self { name, written } = self;
        if let Ok(index @ (Index::Access | Index::SrcAccess | Index::DstAccess)) = name.parse() {
            let [wanted, found] = [written, &site.indices].map(|it| it.access_text(index));
            let is_within = |a: &str, b: &str| a.split('|').all(|x| b.split('|').any(|y| x == y));
            return is_within(wanted, found) && is_within(found, wanted);
        }
        match written.get(name).and(number(written, name)).zip(site.number(name)) {
            // An index has 32 bits, which Mesa prints signed or unsigned.
            Some((wanted, found)) => wanted as u32 == found as u32,
            None => site.indices.iter().any(|index| index == written.as_str()),
        }
    }
}

impl GivenIndex {
    pub fn read(index: Cursor, names: &Names) -> Result<Self> {
        let (name, value) = name_and_value(index);
        let value = match value {
            Some(mut value) if bound_name(value).is_some() => {
                value.expect("$")?;
                Given::Copied(names.index(&mut value)?)
            }
            Some(value) if is_arithmetic(text_of(value)) => {
                Given::Computed(Formula::read(value, names)?)
            }
            _ => Given::Written(literal(index)?.as_str().into()),
        };
        Ok(Self { name: name.into(), value })
    }

    /// `None` if it copies an index that is not set.
    fn spell(&self, site: &Site) -> Result<Option<String>> {
        let value = match &self.value {
            Given::Written(text) => return Ok(Some(text.clone())),
            Given::Copied(index) => site.indices.get(index).map(str::to_owned),
            Given::Computed(formula) => Some(match (&*self.name, formula.integer(site)?) {
                ("wrmask", mask @ 1..=0xffff) => mask_letters(mask as u32, mask.ilog2() as u8 + 1),
                (_, value @ -0x8000_0000..=0xffff_ffff) => value.to_string(),
                (_, value) => {
                    let message = format!("{value} does not fit the 32 bits of an index");
                    return Err(mistake_at(&formula.range, message));
                }
            }),
        };
        Ok(value.map(|value| format!("{}={value}", self.name)))
    }
}

fn is_arithmetic(text: &str) -> bool {
    let has_operator = text.trim_start_matches('-').contains(['+', '-', '*', '/', '<', '>']);
    text.contains(['$', '%']) || has_operator && !text.contains(char::is_alphabetic)
}

/// The inherited indices keep their order, and give way to those that are stated.
pub fn indices_for(given: &[GivenIndex], inherited: &Indices, site: &Site) -> Result<Indices> {
    let (mut list, mut left) = (Vec::new(), Vec::from_iter(given));
    for index in inherited.iter() {
        let name = index.split('=').next().unwrap_or(index);
        match left.iter().position(|own| own.name == name) {
            Some(position) => list.extend(left.remove(position).spell(site)?),
            None => list.push(index.to_owned()),
        }
    }
    for index in left {
        list.extend(index.spell(site)?);
    }
    Ok(Indices::new(list.join(", ")))
}
