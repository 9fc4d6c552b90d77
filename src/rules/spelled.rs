//! Takes apart a string such as `~fadd@32(is_used_once)` or `#b@uint32(is_odd).x`.

use super::{Condition, Liberties};
use crate::ir::AluFlags;

pub struct Spelled<'a> {
    pub marks: &'a str,
    pub name: &'a str,
    pub ty: &'a str,
    pub bits: &'a str,
    conditions: Vec<&'a str>,
    pub swizzle: Option<&'a str>,
}

impl<'a> Spelled<'a> {
    pub fn of(text: &'a str) -> Self {
        let (marks, rest) =
            text.split_at(text.len() - text.trim_start_matches(['~', '!', '#']).len());
        let has_swizzle = |(_, letters): &(&str, &str)| {
            !letters.is_empty() && letters.chars().all(|it| it.is_ascii_lowercase())
        };
        let (rest, swizzle) = rest
            .rsplit_once('.')
            .filter(has_swizzle)
            .map_or((rest, None), |(rest, letters)| (rest, Some(letters)));
        let (rest, conditions) =
            rest.strip_suffix(')').and_then(|rest| rest.split_once('(')).unwrap_or((rest, ""));
        let (name, size) = rest.split_once('@').unwrap_or((rest, ""));
        let (ty, bits) = size.split_at(size.trim_end_matches(|it: char| it.is_ascii_digit()).len());
        let conditions =
            conditions.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
        Self { marks, name, ty, bits, conditions, swizzle }
    }

    /// What its marks and the names in its brackets mean.
    pub fn notes(&self) -> (Liberties, AluFlags, Vec<Condition>) {
        let (mut liberties, mut flags) = (Liberties::empty(), AluFlags::empty());
        liberties.set(Liberties::INEXACT, self.marks.contains('~'));
        flags.set(AluFlags::EXACT, self.marks.contains('!'));
        let mut conditions = Vec::new();
        for &name in &self.conditions {
            match name {
                "nsz" => liberties |= Liberties::NO_SIGNED_ZEROS,
                "nnan" => liberties |= Liberties::NO_NANS,
                "ninf" => liberties |= Liberties::NO_INFINITIES,
                "contract" => liberties |= Liberties::INEXACT,
                "preserve_sz" => flags |= AluFlags::PRESERVE_SIGNED_ZERO,
                "preserve_nan_inf" => flags |= AluFlags::PRESERVE_NAN | AluFlags::PRESERVE_INF,
                "preserve_nan_inf_sz" => flags |= AluFlags::PRESERVE,
                "many-comm-expr" | "ignore_exact" => {}
                "is_not_const_zero" if self.marks.contains('#') => {
                    conditions.push(Condition::IsNotZero)
                }
                _ => conditions.extend(Condition::named(name)),
            }
        }
        if conditions.contains(&Condition::IsOnlyUsedAsFloatNsz) {
            liberties |= Liberties::NO_SIGNED_ZEROS;
        }
        conditions.extend((self.ty == "bool").then_some(Condition::IsBoolean));
        (liberties, flags, conditions)
    }
}
