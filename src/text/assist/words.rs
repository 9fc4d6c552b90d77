//! The words of a line, found without parsing it.

pub fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Each word of a text with its start, a value's `%` included.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let first = next + text[next..].find(is_word_character)?;
        next = text.len() - text[first..].trim_start_matches(is_word_character).len();
        let start = first - usize::from(text[..first].ends_with('%'));
        Some((start, &text[start..next]))
    })
}

/// A line without its `//` comment.
pub fn code_of(line: &str) -> &str {
    line.split("//").next().unwrap_or(line)
}

/// The word of an instruction that is its op.
pub fn op_word(line: &str) -> Option<(usize, &str)> {
    let start = line.find(" = ").filter(|&at| !line[..at].contains(['@', '('])).unwrap_or(0);
    let is_op = |&(at, word): &(usize, &str)| {
        at >= start && !["intrinsic", "con", "div"].contains(&word) && !line[..at].ends_with('(')
    };
    words(line).find(is_op)
}
