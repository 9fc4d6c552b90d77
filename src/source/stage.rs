//! The stages of a pipeline.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Task,
    Mesh,
}

/// In glslang's order: each with its name, its file extension, and Mesa's name for it.
const STAGES: [(Stage, &str, &str, &str); 14] = [
    (Stage::Vertex, "vertex", "vert", "MESA_SHADER_VERTEX"),
    (Stage::TessControl, "tess_control", "tesc", "MESA_SHADER_TESS_CTRL"),
    (Stage::TessEvaluation, "tess_evaluation", "tese", "MESA_SHADER_TESS_EVAL"),
    (Stage::Geometry, "geometry", "geom", "MESA_SHADER_GEOMETRY"),
    (Stage::Fragment, "fragment", "frag", "MESA_SHADER_FRAGMENT"),
    (Stage::Compute, "compute", "comp", "MESA_SHADER_COMPUTE"),
    (Stage::RayGeneration, "ray_generation", "rgen", "MESA_SHADER_RAYGEN"),
    (Stage::Intersection, "intersection", "rint", "MESA_SHADER_INTERSECTION"),
    (Stage::AnyHit, "any_hit", "rahit", "MESA_SHADER_ANY_HIT"),
    (Stage::ClosestHit, "closest_hit", "rchit", "MESA_SHADER_CLOSEST_HIT"),
    (Stage::Miss, "miss", "rmiss", "MESA_SHADER_MISS"),
    (Stage::Callable, "callable", "rcall", "MESA_SHADER_CALLABLE"),
    (Stage::Task, "task", "task", "MESA_SHADER_TASK"),
    (Stage::Mesh, "mesh", "mesh", "MESA_SHADER_MESH"),
];

impl Stage {
    pub fn all() -> [Self; 14] {
        STAGES.map(|stage| stage.0)
    }

    /// By its name or its file extension.
    pub fn named(word: &str) -> Option<Self> {
        let fits = |name: &str| name.eq_ignore_ascii_case(word);
        STAGES
            .iter()
            .find(|(_, name, extension, _)| fits(name) || fits(extension))
            .map(|stage| stage.0)
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub fn in_mesa(self) -> &'static str {
        STAGES[self as usize].3
    }
}
