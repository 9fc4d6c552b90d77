//! The students' copy of a lesson. It is written anew from the parts that they may see, so that nothing
//! else can slip through: no `[x]`, no _Try_ or `change`, no _Afterwards_ and no shader that is held back.

use crate::course::chapter::{Chapter, HIDDEN_SHADER, PROSE, TEST_SHADER, chapters};
use crate::course::{Mistake, SEALED_SECTION};

/// The lesson must be normalized.
pub fn sealed(markdown: &str) -> Result<String, Mistake> {
    let mut parts = Vec::new();
    for (number, mut chapter) in chapters(markdown)?.into_iter().enumerate() {
        parts.push(format!("{} {}", if number == 0 { "#" } else { "##" }, chapter.title));
        parts.extend(chapter.take(PROSE));
        parts.extend(blocks(&mut chapter));
        if let Some(choices) = chapter.take("### Predict").or(chapter.take(SEALED_SECTION)) {
            let unmarked =
                |line: &str| Some(format!("- [ ] {}", line.trim_end().get("- [ ] ".len()..)?));
            parts.push(SEALED_SECTION.into());
            parts.push(Vec::from_iter(choices.lines().filter_map(unmarked)).join("\n"));
        }
        parts.extend(chapter.take("### Hint").map(|hint| format!("### Hint\n\n{hint}")));
    }
    parts.retain(|part| !part.is_empty());
    Ok(parts.join("\n\n"))
}

fn blocks(chapter: &mut Chapter) -> Vec<String> {
    let mut blocks = Vec::new();
    for kind in ["shader", "show", "exercise"] {
        blocks.extend(chapter.take(kind).map(|content| fenced(kind, &content)));
    }
    for test in &chapter.tests {
        // An empty one tells the students, and the grader, that there is more.
        blocks.push(if test.is_hidden {
            fenced(HIDDEN_SHADER, "")
        } else {
            fenced(TEST_SHADER, &test.text)
        });
    }
    blocks
}

fn fenced(kind: &str, content: &str) -> String {
    let longest = content.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}{kind}\n{content}\n{fence}")
}
