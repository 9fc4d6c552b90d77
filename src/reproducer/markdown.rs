//! Puts any text into Markdown so that it stays text, on GitLab and GitHub too.

/// More backticks than the text has in a row.
fn fence(text: &str, shortest: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest + 1))
}

pub fn code(text: &str) -> String {
    let fence = fence(text, 1);
    let gap = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{fence}{gap}{}{gap}{fence}", text.replace(char::is_control, " "))
}

/// A text of over `most_bytes` is cut, and a line below it says so.
pub fn fenced(language: &str, text: &str, most_bytes: usize) -> String {
    let mut shown = text;
    if text.len() > most_bytes {
        let front = &text[..text.floor_char_boundary(most_bytes)];
        shown = front.rsplit_once('\n').map_or(front, |(whole_lines, _)| whole_lines);
    }
    let rest = match text[shown.len()..].trim_start_matches('\n').lines().count() {
        0 => String::new(),
        count => format!("\n\n{count} more lines are left out."),
    };
    let fence = fence(shown, 3);
    format!(
        "{fence}{language}\n{}\n{fence}{rest}",
        shown.replace(|letter: char| letter.is_control() && letter != '\n', " ")
    )
}

/// Shows only the title until a reader opens it.
pub fn folded(title: &str, markdown: &str) -> String {
    format!("<details>\n<summary>{title}</summary>\n\n{markdown}\n\n</details>")
}

/// Trackers find `@name`, `#12` and `:smile:` even behind a backslash, but never in code. So each word
/// that is not plain prose becomes code.
pub fn prose(text: &str) -> String {
    let line = |line: &str| {
        let word = |word: &str| if is_plain(word) { word.into() } else { code(word) };
        let mut line = line.split_whitespace().map(word).collect::<Vec<_>>().join(" ");
        // `1.` and `1)` would start a list.
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 && line[digits..].starts_with(['.', ')']) {
            line.insert(digits, '\\');
        }
        line
    };
    text.lines().map(line).collect::<Vec<_>>().join("  \n")
}

fn is_plain(word: &str) -> bool {
    let core = word.trim_start_matches(['(', '"', '\'']);
    let core = core.trim_end_matches([')', '"', '\'', ',', '.', ';', ':', '!', '?']);
    let is_harmless = |letter: char| {
        letter.is_alphanumeric()
            || "'.,-".contains(letter)
            || !letter.is_ascii() && !letter.is_control()
    };
    let is_reference = ["www.", "gh-"].iter().any(|start| core.to_lowercase().contains(start));
    core.chars().all(is_harmless) && !core.starts_with('-') && !is_reference
}

pub fn link_target(link: &str) -> String {
    let letter = |letter: char| match letter {
        '(' | ')' | '<' | '>' | '\\' | '`' | '\0'..=' ' => format!("%{:02X}", u32::from(letter)),
        _ => letter.to_string(),
    };
    link.chars().map(letter).collect()
}
