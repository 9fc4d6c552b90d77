//! Which built-in input a system variable is.

use super::{IntrinsicOp, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SystemValue {
    /// This intrinsic reads the same.
    Loaded(IntrinsicOp),
    /// The sum of the instance id and the base instance.
    InstanceIndex,
}

impl Variable {
    /// Old dumps leave out the `(SYSTEM_VALUE_…)`. Then the name that GLSL or SPIR-V gives it tells.
    pub(crate) fn system_value(&self) -> Option<SystemValue> {
        let stated = self
            .spelling
            .as_ref()
            .and_then(|text| text.after_location.strip_prefix('(')?.split(')').next());
        let name =
            stated.or(self.location.as_ref().map(|location| &*location.slot)).unwrap_or(&self.name);
        let name = ["SYSTEM_VALUE_", "gl_", "__spirv_BuiltIn"]
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix))?;
        let letters = name.trim_end_matches("ARB").replace('_', "").to_ascii_lowercase();
        let is_spelled_so =
            |name: &str| name.bytes().filter(|&byte| byte != b'_').eq(letters.bytes());
        Some(SystemValue::Loaded(match &*letters {
            "instanceindex" => return Some(SystemValue::InstanceIndex),
            "frontfacing" => IntrinsicOp::LoadFrontFace,
            "localgroupsize" => IntrinsicOp::LoadWorkgroupSize,
            "globalgroupsize" => IntrinsicOp::LoadGlobalSize,
            "primitiveidin" => IntrinsicOp::LoadPrimitiveId,
            "sampleposition" => IntrinsicOp::LoadSamplePos,
            "subgroupinvocationid" => IntrinsicOp::LoadSubgroupInvocation,
            "verticesin" => IntrinsicOp::LoadPatchVerticesIn,
            _ => IntrinsicOp::all().find(|op| op.system_value().is_some_and(is_spelled_so))?,
        }))
    }
}
