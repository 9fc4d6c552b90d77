//! Migrates lessons of format 1. In those, a pass ran as published unless its pipeline said otherwise.

use crate::passes::respell_as_published;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// The lesson with options written out wherever today's defaults would change its meaning.
pub fn keep_as_published(markdown: &str) -> String {
    let (mut migrated, mut done) = (String::new(), 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) = event
            && ["show", "change", "exercise"].contains(&&*kind)
        {
            migrated += &markdown[done..range.start];
            done = range.end;
            for line in markdown[range].split_inclusive('\n') {
                migrated += spelled_out(line).as_deref().unwrap_or(line);
            }
        }
    }
    migrated + &markdown[done..]
}

/// Gives nothing for a line that can stay.
fn spelled_out(line: &str) -> Option<String> {
    let (key, passes) = line.split_once(':')?;
    ["passes", "like", "promise"].contains(&key.trim()).then_some(())?;
    Some(format!("{key}: {}\n", respell_as_published(passes)?))
}
