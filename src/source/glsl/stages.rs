//! Tells a shader's stage from its words.

use crate::ir::Stage;
use crate::source::tokens::words;
use rustc_hash::FxHashSet;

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
            "project_vertex",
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

/// The stage that the words of a shader show.
pub fn stage_of(text: &str) -> Option<Stage> {
    let words: FxHashSet<_> = words(text).collect();
    let shown = SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| words.contains(sign)));
    shown.map(|&(stage, _)| stage)
}
