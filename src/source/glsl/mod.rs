//! GLSL to SPIR-V, through glslang.

mod dialect;

use super::compiled::SourceLines;
use super::tokens::tokens;
use super::{Message, RunTool, Tool, directive};
use crate::ir::{Span, Stage};
use crate::text::Severity;
use rustc_hash::{FxHashMap, FxHashSet};

/// Words that only one stage has. The first stage that has one of its words is taken.
const SIGNS: [(Stage, &[&str]); 15] = [
    (Stage::Mesh, &["SetMeshOutputsEXT"]),
    (Stage::Task, &["EmitMeshTasksEXT"]),
    (Stage::Compute, &["local_size_x", "local_size_y", "local_size_z", "local_size_x_id"]),
    (Stage::Geometry, &["EmitVertex", "EmitStreamVertex", "max_vertices"]),
    (Stage::TessEvaluation, &["gl_TessCoord"]),
    (Stage::TessControl, &["gl_out", "gl_TessLevelOuter"]),
    (Stage::Intersection, &["reportIntersectionEXT"]),
    (Stage::AnyHit, &["ignoreIntersectionEXT", "terminateRayEXT"]),
    (Stage::Callable, &["callableDataInEXT"]),
    (Stage::ClosestHit, &["hitAttributeEXT"]),
    (
        Stage::Fragment,
        &[
            "mainImage",
            "gl_FragCoord",
            "gl_FragColor",
            "gl_FragData",
            "gl_FragDepth",
            "gl_FrontFacing",
            "gl_PointCoord",
            "discard",
            "dFdx",
            "dFdy",
            "fwidth",
            "subpassLoad",
        ],
    ),
    (
        Stage::Vertex,
        &[
            "gl_Position",
            "gl_PointSize",
            "gl_VertexID",
            "gl_VertexIndex",
            "gl_InstanceID",
            "gl_InstanceIndex",
            "attribute",
        ],
    ),
    (
        Stage::Compute,
        &[
            "gl_GlobalInvocationID",
            "gl_LocalInvocationID",
            "gl_LocalInvocationIndex",
            "gl_WorkGroupID",
        ],
    ),
    (Stage::Miss, &["rayPayloadInEXT"]),
    (Stage::RayGeneration, &["gl_LaunchIDEXT"]),
];

/// The stage that the text names, or else the one that its words show.
pub fn stage_of(text: &str) -> Option<Stage> {
    let named = directive(text, "stage").and_then(|(name, _)| Stage::named(name));
    named.or_else(|| {
        let words: FxHashSet<_> = tokens(text).map(|(_, word)| word).collect();
        let shown = SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| words.contains(sign)));
        shown.map(|&(stage, _)| stage)
    })
}

/// Whether it is written for a canvas whose y grows upwards.
pub fn rises(text: &str) -> bool {
    let start: Vec<_> = tokens(text).take(4).map(|(_, word)| word).collect();
    matches!(start[..], [_, "version", _, "es"])
        || tokens(text).any(|(_, word)| ["mainImage", "gl_FragColor"].contains(&word))
}

pub fn to_spirv(text: &str, run: RunTool, messages: &mut Vec<Message>) -> Option<Vec<u32>> {
    let stage = stage_of(text).unwrap_or_else(|| {
        let has_outputs = tokens(text).any(|(_, word)| word == "out");
        let stage = if has_outputs { Stage::Fragment } else { Stage::Compute };
        let guess = format!(
            "nothing here shows the stage, so this is taken as a {} shader; a line `// stage: vertex` names another",
            stage.name()
        );
        messages.push(Message::new(Severity::Note, Span::default(), guess));
        stage
    });
    let (words, log) = run(&dialect::for_vulkan(text, stage), Tool::Glslang(stage))
        .unwrap_or_else(|reason| (Vec::new(), format!("ERROR: {reason}")));
    let (lines, mut first_mentions) = (SourceLines::of(text), FirstMentions::default());
    for (offset, word) in tokens(text) {
        first_mentions.entry((lines.line_at(offset as u32), word)).or_insert(offset);
    }
    messages.extend(log.lines().filter_map(|line| read_message(line, &lines, &first_mentions)));
    let has_error = messages.iter().any(|message| message.severity == Severity::Error);
    if words.is_empty() && !has_error {
        messages.push(Message::error(Span::default(), format!("glslang failed: {}", log.trim())));
    }
    (!words.is_empty() && !has_error).then_some(words)
}

/// The offset at which a word first stands in a line.
type FirstMentions<'a> = FxHashMap<(u32, &'a str), usize>;

/// `ERROR: stdin:3: 'x' : undeclared identifier`
fn read_message(line: &str, lines: &SourceLines, mentions: &FirstMentions) -> Option<Message> {
    let (severity, rest) = match line.split_once(": ")? {
        ("ERROR" | "INTERNAL ERROR" | "error" | "Missing functionality", rest) => {
            (Severity::Error, rest)
        }
        ("WARNING", rest) => (Severity::Warning, rest),
        _ => return None,
    };
    // The first two only sum up other messages. The third is because WebGL's shaders are compiled as
    // desktop ones.
    let noise =
        ["compilation terminated", "compilation errors.", "all default precisions are highp"];
    if noise.iter().any(|words| rest.contains(words)) {
        return None;
    }
    let (number, rest) = match rest.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, number, rest] if number.parse::<u32>().is_ok() => (number.parse().ok()?, rest.trim()),
        _ => (0, rest.trim()),
    };

    let quoted = rest.strip_prefix('\'').and_then(|rest| rest.split_once("' :"));
    let (token, cause) = quoted.map_or(("", rest), |(token, cause)| (token, cause.trim()));
    let mention = mentions.get(&(number, token));
    let span = mention.map_or(lines.span(number), |&at| Span::new(at, at + token.len()));
    let text = if token.is_empty() { cause.to_owned() } else { format!("`{token}`: {cause}") };
    Some(Message::new(severity, span, text))
}
