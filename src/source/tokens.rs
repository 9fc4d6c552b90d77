//! Source as people paste it, made clean for a compiler. Lines stay where they are.

/// Blanks out what editors, chats and web pages add. Each byte stays in its place.
pub fn cleaned(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut offset = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let is_fence = line.trim_start().starts_with("```");
        offset += line.len();
        for letter in line.chars() {
            match letter {
                '\r' if !text[offset..].starts_with('\n') => clean.push('\n'),
                '\n' | '\r' | '\t' => clean.push(letter),
                _ if is_fence
                    || letter.is_whitespace()
                    || "\u{feff}\u{200b}\0\u{1a}".contains(letter) =>
                {
                    clean.extend(std::iter::repeat_n(' ', letter.len_utf8()));
                }
                _ => clean.push(letter),
            }
        }
    }
    clean
}

/// The words, numbers and signs outside of comments and strings, each with its offset.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (offset, &text[offset..]);
            let first = rest.chars().next()?;
            let comment_up_to =
                |end: &str| rest[2..].find(end).map_or(rest.len(), |at| 2 + at + end.len());
            offset += match first {
                '/' if rest.starts_with("//") => comment_up_to("\n"),
                '/' if rest.starts_with("/*") => comment_up_to("*/"),
                '"' => rest[1..].find(['"', '\n']).map_or(rest.len(), |at| at + 2),
                _ if first.is_whitespace() => first.len_utf8(),
                _ => {
                    let word = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
                    offset += word.max(first.len_utf8());
                    return Some((start, &text[start..offset]));
                }
            };
        }
    })
}
