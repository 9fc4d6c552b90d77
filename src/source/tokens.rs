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
pub fn tokens(text: &str) -> Vec<(usize, &str)> {
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (mut tokens, mut offset) = (Vec::new(), 0);
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let up_to = |start: usize, end: &str| {
            rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len())
        };
        offset += match first {
            '/' if rest.starts_with("//") => up_to(2, "\n"),
            '/' if rest.starts_with("/*") => up_to(2, "*/"),
            '"' => rest[1..].find(['"', '\n']).map_or(rest.len(), |at| at + 2),
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let length = rest
                    .find(|letter| !is_in_word(letter))
                    .unwrap_or(rest.len())
                    .max(first.len_utf8());
                tokens.push((offset, &rest[..length]));
                length
            }
        };
    }
    tokens
}
