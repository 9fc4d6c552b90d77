//! A bug report in Markdown, as GitLab and GitHub show it. All that comes from a user is escaped or
//! fenced, so it stays text.

use super::unified;
use crate::check::Verdict;
use crate::diff::{Counts, LineDiff};
use std::fmt::Write;

/// A longer link is cut off by mail and by many servers, and swamps the editor of an issue.
pub const MAX_REPORT_LINK: usize = 8_000;

/// GitHub takes 65,536 characters in all.
const MAX_BLOCK_BYTES: usize = 16_000;

pub struct Report<'a> {
    /// Missing if it is too long.
    pub link: Option<&'a str>,
    /// `None` for two dumps.
    pub pipeline: Option<String>,
    pub verdict: Option<&'a Verdict>,
    pub note: &'a str,
    /// Which lines are selected, and their text.
    pub selection: Option<(String, String)>,
    pub diff: &'a LineDiff,
}

impl Report<'_> {
    pub fn to_markdown(&self) -> String {
        let mut parts = Vec::new();
        parts.extend((!self.note.trim().is_empty()).then(|| escaped(self.note.trim())));
        parts.push(match self.link {
            Some(link) => format!("[Open this reproducer in nirlab]({})", link_target(link)),
            None => "The link is too long for a tracker. Reduce the shader, or attach the reproducer file.".into(),
        });
        parts.push(self.facts());
        if let Some(Verdict::Differs(found)) = self.verdict {
            parts.push(format!(
                "**Counterexample**\n\n{}",
                fenced("json", &found.inputs.to_string())
            ));
        }
        parts.extend(
            self.selection
                .iter()
                .map(|(title, text)| format!("**{title}**\n\n{}", fenced("text", text))),
        );

        let Counts { added, removed, changed, moved, .. } = self.diff.counts;
        let lines: Vec<_> =
            unified::lines(self.diff).into_iter().map(|line| line.to_string()).collect();
        let summary =
            format!("Diff: {added} added, {removed} removed, {} changed", changed + moved);
        parts.push(format!(
            "<details>\n<summary>{summary}</summary>\n\n{}\n\n</details>",
            fenced("diff", &lines.join("\n"))
        ));
        parts.join("\n\n") + "\n"
    }

    fn facts(&self) -> String {
        let mut facts = format!("- **Version:** nirlab {}\n", env!("CARGO_PKG_VERSION"));
        facts += &match self.pipeline.as_deref() {
            None => "- **Compares:** two dumps".into(),
            Some("") => "- **Pipeline:** none".into(),
            Some(pipeline) => format!("- **Pipeline:** {}", code(pipeline)),
        };
        if let Some(verdict) = self.verdict {
            // The message's own backticks cannot be told from those in a name.
            let _ =
                write!(facts, "\n- **Check:** {}", code(&verdict.to_string().replace('`', "'")));
        }
        if let Some(Verdict::Differs(found)) = self.verdict
            && let Some(fix) = found.fix
        {
            let _ = write!(facts, "\n- **Closed by:** `{fix}=true`");
        }
        facts
    }
}

/// More backticks than the text has in a row.
fn fence(text: &str, shortest: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest + 1))
}

fn code(text: &str) -> String {
    let fence = fence(text, 1);
    format!("{fence}{}{fence}", text.replace(char::is_control, " "))
}

fn fenced(language: &str, text: &str) -> String {
    let mut shown = text;
    if text.len() > MAX_BLOCK_BYTES {
        let front = &text[..text.floor_char_boundary(MAX_BLOCK_BYTES)];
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

fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '#' | '|' | '~' | '$' | '=' | '+' | '-'
        | '%' | '!' => format!("\\{letter}"),
        _ if letter.is_control() => " ".into(),
        _ => letter.to_string(),
    };
    // An indented line would be code, and on GitLab one that starts with a slash is a command.
    let line = |line: &str| {
        (if line.trim_start().starts_with('/') { "\\" } else { "" }).to_owned()
            + &line.trim().chars().map(letter).collect::<String>()
    };
    text.lines().map(line).collect::<Vec<_>>().join("  \n")
}

fn link_target(link: &str) -> String {
    let letter = |letter: char| match letter {
        '(' | ')' | '<' | '>' | '\\' | '`' | '\0'..=' ' => format!("%{:02X}", u32::from(letter)),
        _ => letter.to_string(),
    };
    link.chars().map(letter).collect()
}
