//! Migrates lessons of format 1. In those, a pass ran as published unless its pipeline said otherwise.

use crate::passes::Pipeline;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// Of all presets, only this one left a hole open.
const OPENCL_KERNEL: &str = "lower_var_copies, lower_printf, lower_vars_to_ssa, lower_system_values, \
    lower_explicit_io, lower_frexp(exact), lower_amul, lower_alu_to_scalar, cleanup";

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
    let meant = Pipeline::as_published(&passes.replace("opencl_kernel", OPENCL_KERNEL)).ok()?;
    (passes.parse::<Pipeline>().ok()? != meant).then(|| format!("{key}: {}\n", meant.in_short()))
}
