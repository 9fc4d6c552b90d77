//! Writing C++. Text from a dump gets into it only as a string, a comment or a plain word.

use std::fmt::Write;

const INDENT: &str = "   ";
const MAX_DEPTH: usize = 32;
const COMMENT_COLUMNS: usize = 78;

/// Statements within a function.
#[derive(Default)]
pub struct Statements {
    pub text: String,
    depth: usize,
}

impl Statements {
    pub fn add(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        if !line.starts_with('#') {
            self.text += &INDENT.repeat(1 + self.depth.min(MAX_DEPTH));
        }
        self.text += line;
        self.text.push('\n');
    }

    /// Adds a line, and indents those after it.
    pub fn open(&mut self, line: impl AsRef<str>) {
        self.add(line);
        self.depth += 1;
    }

    pub fn close(&mut self, line: impl AsRef<str>) {
        debug_assert!(self.depth > 0, "nothing is open");
        self.depth -= 1;
        self.add(line);
    }

    /// Closes and opens in one line, as `else` does.
    pub fn reopen(&mut self, line: impl AsRef<str>) {
        self.close(line);
        self.depth += 1;
    }

    pub fn end_paragraph(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }
}

pub fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        let _ = match byte {
            b'"' | b'\\' | b'?' => write!(literal, "\\{}", char::from(byte)),
            b' '..=b'~' => write!(literal, "{}", char::from(byte)),
            _ => write!(literal, "\\{byte:03o}"),
        };
    }
    literal + "\""
}

pub fn comment(paragraphs: &[String]) -> String {
    let wrapped = |paragraph: &String| {
        let text = paragraph.replace("*/", "* /").replace("/*", "/ *").replace("??", "? ?");
        let (mut lines, mut line) = (String::new(), String::from(" *"));
        for word in text.split(|c: char| c.is_whitespace() || c.is_control()) {
            if line.len() + word.len() >= COMMENT_COLUMNS && line != " *" {
                lines += &(std::mem::replace(&mut line, " *".into()) + "\n");
            }
            line = line + " " + word;
        }
        lines + &line + "\n"
    };
    format!("/*\n{} */\n", paragraphs.iter().map(wrapped).collect::<Vec<_>>().join(" *\n"))
}

/// Whether a text can be part of a C++ name as it is.
pub fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A name such as `var2_color`. The number keeps it apart from all others.
pub fn name(kind: &str, number: usize, hint: &str) -> String {
    let words = hint.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.take(4).fold(format!("{kind}{number}"), |name, word| format!("{name}_{word:.24}"))
}

/// Joins flags of the enum `ty`. In C++ `a | b` is an `int`, so it needs a cast.
pub fn flags(ty: &str, flags: &[String]) -> String {
    match flags {
        [] => format!("({ty})0"),
        [flag] => flag.clone(),
        _ => format!("({ty})({})", flags.join(" | ")),
    }
}

pub fn hex_list(values: impl IntoIterator<Item = u64>) -> String {
    let values: Vec<_> = values.into_iter().map(|value| format!("{value:#x}")).collect();
    format!("{{{}}}", values.join(", "))
}
