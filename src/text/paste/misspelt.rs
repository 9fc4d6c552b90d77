//! Lines that would be NIR, but for a slip in their first word.

use super::form;
use crate::ir::Jump;
use crate::text::spelling::slips;
use crate::text::syntax::Cursor;
use std::ops::Range;

const KEYWORDS: &str = "if else loop break continue return halt impl block shader intrinsic \
    decl_var decl_reg decl_function decl_struct decl_printf";

/// Where the slip is in `} esle {` or `decl_vra …`, and the keyword that was meant.
pub fn misspelt_keyword(text: &str) -> Option<(Range<usize>, &'static str)> {
    let mut cursor = Cursor::new(text);
    cursor.eat("}");
    let word = cursor.word();
    let place = cursor.position() - word.len()..cursor.position();
    let (first, rest) = word.split_at_checked(1)?;
    // A log has millions of other lines, which this rules out quickly.
    let is_alike = |keyword: &&str| keyword[..2].contains(first) || keyword[1..] == *rest;
    let fits = |keyword: &&str| {
        let corrected = [&text[..place.start], keyword, &text[place.end..]].concat();
        form::unmistakable(&corrected).is_some() || corrected.parse::<Jump>().is_ok()
    };
    let has_its_letters =
        |keyword: &str| keyword.len() == word.len() && keyword.chars().all(|c| word.contains(c));
    let is_near = |keyword: &&str| has_its_letters(keyword) || slips(word, keyword).is_some();
    let keyword = KEYWORDS.split(' ').filter(is_alike).filter(is_near).find(fits)?;
    Some((place, keyword))
}
