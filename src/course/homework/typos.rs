//! Finds what a title or a choice has become in another version of its lesson.

/// The position of the text itself, or else of the only candidate that is a typo away from it. That is one
/// slip in six letters, and two at most. Numbers must agree, since “Week 3” is not “Week 4”.
pub fn counterpart<'a>(
    text: &str,
    candidates: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    const LONGEST: usize = 1_000;
    let digits = |text: &'_ str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let slips = (text.chars().count() / 6).min(2);
    let is_near = |(_, other): &(usize, &str)| {
        text.len().max(other.len()) <= LONGEST
            && digits(text) == digits(other)
            && strsim::osa_distance(text, other) <= slips
    };
    candidates.clone().position(|other| other == text).or_else(|| {
        let mut near = candidates.enumerate().filter(is_near);
        near.next().filter(|_| near.next().is_none()).map(|(position, _)| position)
    })
}
