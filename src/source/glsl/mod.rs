//! GLSL to SPIR-V, through glslang. The core does no I/O, so the caller brings the compiler.

mod dialect;

use super::compiled::SourceLines;
use super::tokens::tokens;
use super::{Message, directive};
use crate::ir::{Span, Stage};
use crate::text::Severity;

/// Compiles Vulkan GLSL under glslang's relaxed rules, with line numbers, and with bindings and locations
/// assigned where there are none. It gives the SPIR-V, which is empty after an error, and the log.
pub type Glslang<'a> = &'a dyn Fn(&str, Stage) -> Result<(Vec<u32>, String), String>;

/// Words that only one stage has. The first stage that has one of its words is taken.
const SIGNS: [(Stage, &[&str]); 13] = [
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
];

/// The stage that the text names, or else the one that its words show.
pub fn stage_of(text: &str) -> Option<Stage> {
    let named = directive(text, "stage").and_then(|(name, _)| Stage::named(name));
    named.or_else(|| {
        let words: rustc_hash::FxHashSet<_> =
            tokens(text).into_iter().map(|(_, word)| word).collect();
        let has = |signs: &[&str]| signs.iter().any(|sign| words.contains(sign));
        let rays = [(Stage::Miss, "rayPayloadInEXT"), (Stage::RayGeneration, "gl_LaunchIDEXT")];
        let signs = SIGNS.iter().find(|(_, signs)| has(signs)).map(|sign| sign.0);
        signs.or_else(|| Some(rays.iter().find(|(_, sign)| has(&[sign]))?.0))
    })
}

/// Whether it is written for a canvas whose y grows upwards.
pub fn rises(text: &str) -> bool {
    let tokens = tokens(text);
    let is_webgl =
        tokens.get(..4).is_some_and(|start| start[1].1 == "version" && start[3].1 == "es");
    is_webgl || tokens.iter().any(|(_, word)| ["mainImage", "gl_FragColor"].contains(word))
}

pub fn to_spirv(text: &str, glslang: Glslang, messages: &mut Vec<Message>) -> Option<Vec<u32>> {
    let stage = stage_of(text).unwrap_or_else(|| {
        let has_outputs = tokens(text).iter().any(|&(_, word)| word == "out");
        let stage = if has_outputs { Stage::Fragment } else { Stage::Compute };
        let guess = format!(
            "nothing here shows the stage, so this is taken as a {} shader; a line `// stage: vertex` names another",
            stage.name()
        );
        messages.push(Message::new(Severity::Note, Span::default(), guess));
        stage
    });
    let (words, log) = glslang(&dialect::for_vulkan(text, stage), stage)
        .unwrap_or_else(|reason| (Vec::new(), format!("ERROR: {reason}")));
    let lines = SourceLines::of(text);
    messages.extend(log.lines().filter_map(|line| read_message(line, text, &lines)));
    let has_error = messages.iter().any(|message| message.severity == Severity::Error);
    if words.is_empty() && !has_error {
        messages.push(Message::new(
            Severity::Error,
            Span::default(),
            format!("glslang failed: {}", log.trim()),
        ));
    }
    (!words.is_empty() && !has_error).then_some(words)
}

/// `ERROR: stdin:3: 'x' : undeclared identifier`
fn read_message(line: &str, text: &str, lines: &SourceLines) -> Option<Message> {
    let (severity, rest) = match line.split_once(": ")? {
        ("ERROR" | "INTERNAL ERROR" | "error" | "Missing functionality", rest) => {
            (Severity::Error, rest)
        }
        ("WARNING", rest) => (Severity::Warning, rest),
        _ => return None,
    };
    // Two are sums of the others. The third comes of compiling WebGL's shaders as desktop ones.
    let noise =
        ["compilation terminated", "compilation errors.", "all default precisions are highp"];
    if noise.iter().any(|words| rest.contains(words)) {
        return None;
    }
    let (number, rest) = match rest.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, number, rest] if number.parse::<u32>().is_ok() => (number.parse().ok()?, rest.trim()),
        _ => (0, rest.trim()),
    };
    let mut span = lines.span(number);
    let quoted = rest.strip_prefix('\'').and_then(|rest| rest.split_once("' :"));
    let (token, cause) = quoted.map_or(("", rest), |(token, cause)| (token, cause.trim()));
    if let Some((at, _)) = tokens(&text[span.range()]).into_iter().find(|&(_, word)| word == token)
    {
        span = Span::new(span.range().start + at, span.range().start + at + token.len());
    }
    let text = if token.is_empty() { cause.to_owned() } else { format!("`{token}`: {cause}") };
    Some(Message::new(severity, span, text))
}
