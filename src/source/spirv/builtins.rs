//! Where NIR has each of SPIR-V's built-in variables.

use super::module::{Result, unsupported};
use crate::ir::Stage;
use spirv::BuiltIn;

pub enum Home {
    /// The hardware supplies it.
    System(&'static str),
    /// An input or output with a location of its own.
    Slot(&'static str),
    /// An array whose elements lie in the components of its slots.
    Compact(&'static str),
}

pub fn home(builtin: BuiltIn, stage: Stage, is_input: bool) -> Result<Home> {
    use {BuiltIn::*, Home::*};
    Ok(match builtin {
        Position => Slot("VARYING_SLOT_POS"),
        PointSize => Slot("VARYING_SLOT_PSIZ"),
        PointCoord => Slot("VARYING_SLOT_PNTC"),
        Layer => Slot("VARYING_SLOT_LAYER"),
        ViewportIndex => Slot("VARYING_SLOT_VIEWPORT"),
        PrimitiveId if stage == Stage::Fragment || !is_input => Slot("VARYING_SLOT_PRIMITIVE_ID"),
        PrimitiveShadingRateKHR => Slot("VARYING_SLOT_PRIMITIVE_SHADING_RATE"),
        CullPrimitiveEXT => Slot("VARYING_SLOT_CULL_PRIMITIVE"),
        PrimitivePointIndicesEXT | PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT => {
            Slot("VARYING_SLOT_PRIMITIVE_INDICES")
        }
        FragDepth => Slot("FRAG_RESULT_DEPTH"),
        FragStencilRefEXT => Slot("FRAG_RESULT_STENCIL"),
        SampleMask if !is_input => Slot("FRAG_RESULT_SAMPLE_MASK"),

        ClipDistance => Compact("VARYING_SLOT_CLIP_DIST0"),
        CullDistance => Compact("VARYING_SLOT_CULL_DIST0"),
        TessLevelOuter => Compact("VARYING_SLOT_TESS_LEVEL_OUTER"),
        TessLevelInner => Compact("VARYING_SLOT_TESS_LEVEL_INNER"),

        VertexIndex | VertexId => System("VERTEX_ID"),
        InstanceIndex => System("INSTANCE_INDEX"),
        InstanceId => System("INSTANCE_ID"),
        BaseVertex => System("FIRST_VERTEX"),
        BaseInstance => System("BASE_INSTANCE"),
        DrawIndex => System("DRAW_ID"),
        ViewIndex => System("VIEW_INDEX"),
        DeviceIndex => System("DEVICE_INDEX"),
        PrimitiveId => System("PRIMITIVE_ID"),
        InvocationId => System("INVOCATION_ID"),
        TessCoord => System("TESS_COORD"),
        PatchVertices => System("VERTICES_IN"),

        FragCoord => System("FRAG_COORD"),
        FrontFacing => System("FRONT_FACE"),
        SampleId => System("SAMPLE_ID"),
        SamplePosition => System("SAMPLE_POS"),
        SampleMask => System("SAMPLE_MASK_IN"),
        HelperInvocation => System("HELPER_INVOCATION"),
        ShadingRateKHR => System("FRAG_SHADING_RATE"),
        FullyCoveredEXT => System("FULLY_COVERED"),
        FragSizeEXT => System("FRAG_SIZE"),
        FragInvocationCountEXT => System("FRAG_INVOCATION_COUNT"),
        BaryCoordKHR => System("BARYCENTRIC_PERSP_COORD"),
        BaryCoordNoPerspKHR => System("BARYCENTRIC_LINEAR_COORD"),

        NumWorkgroups => System("NUM_WORKGROUPS"),
        WorkgroupSize => System("WORKGROUP_SIZE"),
        WorkgroupId => System("WORKGROUP_ID"),
        LocalInvocationId => System("LOCAL_INVOCATION_ID"),
        GlobalInvocationId => System("GLOBAL_INVOCATION_ID"),
        LocalInvocationIndex => System("LOCAL_INVOCATION_INDEX"),
        SubgroupSize => System("SUBGROUP_SIZE"),
        NumSubgroups => System("NUM_SUBGROUPS"),
        SubgroupId => System("SUBGROUP_ID"),
        SubgroupLocalInvocationId => System("SUBGROUP_INVOCATION"),
        SubgroupEqMask => System("SUBGROUP_EQ_MASK"),
        SubgroupGeMask => System("SUBGROUP_GE_MASK"),
        SubgroupGtMask => System("SUBGROUP_GT_MASK"),
        SubgroupLeMask => System("SUBGROUP_LE_MASK"),
        SubgroupLtMask => System("SUBGROUP_LT_MASK"),

        LaunchIdKHR => System("RAY_LAUNCH_ID"),
        LaunchSizeKHR => System("RAY_LAUNCH_SIZE"),
        WorldRayOriginKHR => System("RAY_WORLD_ORIGIN"),
        WorldRayDirectionKHR => System("RAY_WORLD_DIRECTION"),
        ObjectRayOriginKHR => System("RAY_OBJECT_ORIGIN"),
        ObjectRayDirectionKHR => System("RAY_OBJECT_DIRECTION"),
        RayTminKHR => System("RAY_T_MIN"),
        RayTmaxKHR | HitTNV => System("RAY_T_MAX"),
        InstanceCustomIndexKHR => System("RAY_INSTANCE_CUSTOM_INDEX"),
        ObjectToWorldKHR => System("RAY_OBJECT_TO_WORLD"),
        WorldToObjectKHR => System("RAY_WORLD_TO_OBJECT"),
        HitKindKHR => System("RAY_HIT_KIND"),
        HitTriangleVertexPositionsKHR => System("RAY_TRIANGLE_VERTEX_POSITIONS"),
        IncomingRayFlagsKHR => System("RAY_FLAGS"),
        RayGeometryIndexKHR => System("RAY_GEOMETRY_INDEX"),
        CullMaskKHR => System("CULL_MASK"),
        _ => return unsupported(format!("the built-in variable {builtin:?}")),
    })
}
