//! Finds the word that a misspelt one was meant to be.

use crate::ir::Stage;

const KEYWORDS: &str = "if else loop break continue return halt impl block shader intrinsic \
    decl_var decl_reg decl_function decl_struct decl_printf";

/// How many slips of the finger lie between two words, if few enough for one to mean the other.
pub fn slips(word: &str, meant: &str) -> Option<usize> {
    let tolerance = if word.len() < 6 { 1 } else { 2 };
    let is_near = word.len().abs_diff(meant.len()) <= tolerance;
    is_near.then(|| strsim::osa_distance(word, meant)).filter(|&slips| slips <= tolerance)
}

/// Among words that are equally near, a missing or extra letter beats a wrong one. Then the shortest wins.
pub fn nearest<'a>(word: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let rank =
        |meant: &'a str| Some((slips(word, meant)?, meant.len() == word.len(), meant.len(), meant));
    known.filter_map(rank).min().map(|(.., meant)| meant)
}

pub fn nearest_in<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    nearest(word, &mut known.iter().copied())
}

/// The stage that `MESA_SHADER_FRAGMNT` or `fragment` means.
pub fn nearest_stage(word: &str) -> Option<String> {
    let word = word.to_ascii_uppercase();
    let name = word.splitn(3, '_').nth(2).unwrap_or(&word);
    let mut stages = Stage::known().map(|stage| stage.in_mesa().trim_start_matches("MESA_SHADER_"));
    nearest(name, &mut stages).map(|stage| format!("MESA_SHADER_{stage}"))
}

/// The keywords that a word may be a slip for.
pub fn similar_keywords(word: &str) -> impl Iterator<Item = &'static str> {
    // A log has millions of other lines. A look at the first letter rules out most of them quickly.
    let is_alike = move |keyword: &&str| {
        word.split_at_checked(1)
            .is_some_and(|(first, rest)| keyword[..2].contains(first) || keyword[1..] == *rest)
    };
    let is_near = move |keyword: &&str| {
        let is_anagram = keyword.len() == word.len() && keyword.chars().all(|c| word.contains(c));
        is_anagram || slips(word, keyword).is_some()
    };
    KEYWORDS.split(' ').filter(is_alike).filter(is_near)
}
