//! What each op does to divergence. One that nirlab knows nothing about diverges.

use crate::ir::IntrinsicOp::*;
use crate::ir::*;

pub enum Nature<'a> {
    Divergent(&'static str),
    Convergent(&'static str),
    /// It diverges if one of these operands does.
    Follows(&'a [Src]),
}

const OWN: Nature = Nature::Divergent("each lane has its own");
const SHARED: Nature = Nature::Convergent("it is the same for a whole subgroup");
const UNKNOWN: Nature = Nature::Divergent("nirlab knows of no promise that lanes agree on it");

impl<'a> Nature<'a> {
    pub fn of(shader: &Shader, instr: &'a Instr) -> Self {
        if let Some(crossing) = Crossing::of(instr) {
            return across_lanes(instr, crossing);
        }
        match &instr.kind {
            Kind::Const(_) | Kind::ConstVector(_) => Self::Convergent("it is a constant"),
            Kind::Undef => Self::Convergent("any value will do, so one will do for all"),
            Kind::Unknown(_) | Kind::Call(_) | Kind::Input(_) => UNKNOWN,
            Kind::Tex(tex) if tex.op.is_none() => UNKNOWN,
            Kind::Intrinsic(op, _) => intrinsic(shader, instr, *op),
            _ => Self::Follows(&instr.srcs),
        }
    }
}

fn across_lanes(instr: &Instr, crossing: Crossing) -> Nature<'_> {
    match crossing {
        Crossing::Read(Source::First)
        | Crossing::Combine { among: Among::All, cluster: 0, .. }
        | Crossing::AllEqual(_)
        | Crossing::Ballot
        | Crossing::Active { .. } => Nature::Convergent("it gives all lanes one result"),
        // All that read the same lane get the same value.
        Crossing::Read(Source::Lane) => Nature::Follows(instr.srcs.get(1..).unwrap_or_default()),
        Crossing::Read(_)
        | Crossing::Derivative { .. }
        | Crossing::CountBits(Among::All)
        | Crossing::FindBit { .. } => Nature::Follows(&instr.srcs),
        _ => Nature::Divergent("its result depends on the lane's place in the subgroup"),
    }
}

fn intrinsic<'a>(shader: &Shader, instr: &'a Instr, op: IntrinsicOp) -> Nature<'a> {
    let follows = Nature::Follows(&instr.srcs);
    let storage = match instr.class() {
        Some((Operation::Atomic, _)) => {
            return Nature::Divergent("each lane sees what the one before it left");
        }
        Some((_, Addressing::Register | Addressing::Vertex(_))) => return OWN,
        Some((_, Addressing::Image(_))) => return follows,
        Some((_, Addressing::Deref)) => {
            let pointer = instr.srcs.first().map(|src| src.value);
            let variable = pointer.and_then(|pointer| shader.deref_variable(pointer));
            match pointer.and_then(|pointer| shader[pointer].deref()).map(Deref::storage) {
                Some(Storage::System) => {
                    return match variable.and_then(|id| shader.variables[id].system_value()) {
                        Some(SystemValue::Loaded(op)) if is_shared(op) => follows,
                        _ => OWN,
                    };
                }
                storage => storage.unwrap_or(Storage::Other),
            }
        }
        Some((_, Addressing::Offset(it) | Addressing::Variant(it) | Addressing::Location(it))) => {
            it
        }
        None => {
            return match op {
                VulkanResourceIndex
                | VulkanResourceReindex
                | LoadVulkanDescriptor
                | GetSsboSize
                | GetUboSize
                | DerefBufferArrayLength
                | LoadConstant
                | LoadKernelInput => follows,
                _ if is_shared(op) => SHARED,
                LoadLocalInvocationId
                | LoadLocalInvocationIndex
                | LoadGlobalInvocationId
                | LoadSubgroupInvocation
                | LoadFragCoord
                | LoadVertexId
                | LoadBarycentricPixel => OWN,
                _ => UNKNOWN,
            };
        }
    };
    use Storage::*;
    match storage {
        // The lanes load in the same step, so they find the same at one address.
        Uniform | Ubo | Ssbo | PushConst | Shared | Global | Constant => follows,
        Generic | Other => UNKNOWN,
        _ => OWN,
    }
}

fn is_shared(op: IntrinsicOp) -> bool {
    matches!(
        op,
        LoadWorkgroupId
            | LoadWorkgroupIdZeroBase
            | LoadWorkgroupIndex
            | LoadWorkgroupSize
            | LoadNumWorkgroups
            | LoadBaseWorkgroupId
            | LoadBaseGlobalInvocationId
            | LoadGlobalSize
            | LoadWorkDim
            | LoadSubgroupId
            | LoadSubgroupSize
            | LoadNumSubgroups
            | LoadBaseVertex
            | LoadFirstVertex
            | LoadBaseInstance
            | LoadDrawId
            | LoadPrintfBufferAddress
            | LoadPrintfBufferSize
    )
}
