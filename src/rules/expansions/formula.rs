//! Arithmetic on the sizes and indices of an instruction, such as `bytes(%value) - 1`, and conditions on those.
//!
//! The numbers are put into the text, and the arithmetic of rules does the rest.

use super::pieces::*;
use super::site::Site;
use crate::rules::Literal;
use crate::rules::python::evaluate;
use crate::text::syntax::{Cursor, Result, is_in_word};
use std::{cmp::Ordering, ops::Range};

/// The names that the head of an expansion gives.
#[derive(Default)]
pub struct Names<'a> {
    pub result: Option<&'a str>,
    pub operands: Vec<&'a str>,
    /// Each with the index that it stands for.
    pub indices: Vec<(&'a str, &'a str)>,
}

#[derive(Debug)]
pub struct Formula {
    parts: Vec<Part>,
    pub range: Range<usize>,
    /// Whether it starts with `0x`. Then it gives the bits of a float, and not its value.
    pub is_bit_pattern: bool,
    /// Whether it divides integers with `/`.
    pub is_quotient: bool,
}

#[derive(Debug)]
enum Part {
    Text(String),
    /// Of an operand, or else of the result.
    Size(Measure, Option<usize>),
    Index(String),
}

#[derive(Clone, Copy, Debug, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Measure {
    Bits,
    Components,
    Bytes,
}

/// It holds if all comparisons of one of its lists do.
#[derive(Debug)]
pub struct Guard(Vec<Vec<Comparison>>);

#[derive(Debug)]
struct Comparison {
    sides: [Formula; 2],
    holds: Test,
}

type Test = fn(Ordering) -> bool;

const COMPARISONS: [(&str, Test); 6] = [
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
];

const NO_NUMBER: &str = "expected a value such as `%x`, or arithmetic on numbers, `$indices` and sizes such as `bits(%x)`";

impl Names<'_> {
    /// Takes the name after a `$`, and gives its index.
    pub fn index(&self, cursor: &mut Cursor) -> Result<String> {
        let start = cursor.position() - 1;
        let name = cursor.take_while(is_in_word);
        let bound = self.indices.iter().find(|(own, _)| *own == name);
        bound.map(|(_, index)| index.to_string()).ok_or_else(|| {
            let message = format!("the first line names no index `${name}`, as `(base=$b)` would");
            cursor.error_from(start, message)
        })
    }

    /// Takes the `(%x)` after a measure.
    fn measured(&self, cursor: &mut Cursor) -> Result<Option<usize>> {
        let whole = bracketed(cursor)?;
        let mut inner = whole;
        let name = value_name(&mut inner)?;
        expect_end(inner)?;
        let operand = self.operands.iter().position(|own| *own == name);
        if operand.is_none() && self.result != Some(name) {
            return Err(mistake(whole, "only the values of the first line can be measured"));
        }
        Ok(operand)
    }
}

impl Formula {
    pub fn read(mut cursor: Cursor, names: &Names) -> Result<Self> {
        let (range, text, mut parts) = (range_of(cursor), text_of(cursor), Vec::new());
        while let Some(first) = cursor.untrimmed().chars().next() {
            let word = cursor.take_while(is_in_word);
            let taken = if word.is_empty() { cursor.take(first.len_utf8()) } else { word };
            parts.push(match (taken, taken.parse()) {
                (_, Ok(measure)) => Part::Size(measure, names.measured(&mut cursor)?),
                ("$", _) => Part::Index(names.index(&mut cursor)?),
                ("%", _) if cursor.untrimmed().starts_with(char::is_alphabetic) => {
                    let message =
                        "a value is not known until the shader runs, so compute with an op";
                    return Err(mistake_at(&range, message));
                }
                ("true", _) => Part::Text("True".into()),
                ("false", _) => Part::Text("False".into()),
                _ => Part::Text(taken.into()),
            });
        }
        let is_quotient = text.contains('/') && !text.contains('.');
        let formula = Self { parts, range, is_bit_pattern: text.starts_with("0x"), is_quotient };
        // With names for the unknowns, only what is wrong for all numbers is an error.
        formula.compute(|_| Ok("unknown".into()))?;
        match formula.compute(|_| Ok("1".into())) {
            Ok(None) => Err(mistake_at(&formula.range, NO_NUMBER)),
            _ => Ok(formula),
        }
    }

    pub fn value(&self, site: &Site) -> Result<Literal> {
        match self.compute(|unknown| Ok(self.look_up(unknown, site)?.to_string()))? {
            // `bits(%x) / 8` is meant as a count.
            Some(Literal::Float(x)) if self.is_quotient && x.fract() == 0.0 => {
                Ok(Literal::Int(x as i128))
            }
            Some(literal) => Ok(literal),
            None => Err(mistake_at(&self.range, "nirlab cannot compute this number exactly")),
        }
    }

    pub fn integer(&self, site: &Site) -> Result<i128> {
        match self.value(site)? {
            Literal::Int(whole) => Ok(whole),
            _ => Err(mistake_at(&self.range, "this must be an integer")),
        }
    }

    fn compute(&self, spell: impl Fn(&Part) -> Result<String>) -> Result<Option<Literal>> {
        let mut text = String::new();
        for part in &self.parts {
            match part {
                Part::Text(written) => text += written,
                unknown => text += &format!("({})", spell(unknown)?),
            }
        }
        evaluate(&text).map_err(|message| mistake_at(&self.range, message))
    }

    fn look_up(&self, unknown: &Part, site: &Site) -> Result<i128> {
        match unknown {
            Part::Size(measure, operand) => {
                let shape = operand.map_or(site.result, |position| site.operands[position]);
                Ok(match measure {
                    Measure::Bits => shape.bits.into(),
                    Measure::Components => shape.components.into(),
                    Measure::Bytes => shape.bytes().into(),
                })
            }
            Part::Index(index) | Part::Text(index) => site.number(index).ok_or_else(|| {
                mistake_at(&self.range, format!("the instruction's `{index}` is no number"))
            }),
        }
    }
}

impl Guard {
    pub fn read(cursor: Cursor, names: &Names) -> Result<Self> {
        let all_of = |part| split(part, " and ").into_iter().map(|it| Comparison::read(it, names));
        let lists: Vec<Vec<_>> = split(cursor, " or ")
            .into_iter()
            .map(|it| all_of(it).collect())
            .collect::<Result<_>>()?;
        if lists.is_empty() || lists.iter().any(Vec::is_empty) {
            return Err(mistake(cursor, Comparison::EXPECTED));
        }
        Ok(Self(lists))
    }

    /// It stops as soon as it knows, so that one comparison can keep the next from dividing by zero.
    pub fn holds(&self, site: &Site) -> Result<bool> {
        'lists: for list in &self.0 {
            for Comparison { sides: [left, right], holds } in list {
                if !holds(left.integer(site)?.cmp(&right.integer(site)?)) {
                    continue 'lists;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }
}

impl Comparison {
    const EXPECTED: &str = "expected a comparison, such as `bits(%x) == 32`";

    fn read(mut cursor: Cursor, names: &Names) -> Result<Self> {
        // A shift is no comparison.
        let text = cursor.untrimmed().replace("<<", "  ").replace(">>", "  ");
        for (sign, holds) in COMPARISONS {
            if let Some(length) = find_outside(&text, |rest| rest.starts_with(sign)) {
                let left = cursor.split_off(length);
                cursor.take(sign.len());
                let sides = [Formula::read(left, names)?, Formula::read(cursor, names)?];
                return Ok(Self { sides, holds });
            }
        }
        Err(mistake(cursor, Self::EXPECTED))
    }
}
