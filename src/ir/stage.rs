//! The stages of a pipeline.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    Kernel,
    /// One that a dump names and nirlab does not know.
    Unknown,
}

/// Each with its name, its file extension, and Mesa's name for it. Those of GLSL come first, and have
/// the numbers that glslang gives them.
const STAGES: [(Stage, &str, &str, &str); 16] = [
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
    (Stage::Kernel, "kernel", "cl", "MESA_SHADER_KERNEL"),
    (Stage::Unknown, "unknown", "", ""),
];

impl Stage {
    /// Those that Mesa has.
    pub fn known() -> impl Iterator<Item = Self> {
        STAGES[..Self::Unknown as usize].iter().map(|stage| stage.0)
    }

    /// Those that GLSL has.
    pub fn in_glsl() -> impl Iterator<Item = Self> {
        Self::known().filter(|&stage| stage != Self::Kernel)
    }

    /// A stage of GLSL, by its name or its file extension.
    pub fn named(word: &str) -> Option<Self> {
        let fits = |name: &str| name.eq_ignore_ascii_case(word);
        Self::in_glsl().find(|&stage| fits(stage.name()) || fits(STAGES[stage as usize].2))
    }

    /// By Mesa's name for it.
    pub(super) fn in_dump(name: &str) -> Self {
        Self::known().find(|stage| stage.in_mesa() == name).unwrap_or(Self::Unknown)
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub fn in_mesa(self) -> &'static str {
        STAGES[self as usize].3
    }
}
