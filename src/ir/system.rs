//! Which built-in input a system variable is.

use super::{IntrinsicOp, Variable};

/// Those whose intrinsic is not just `load_` and their name. The instance index has none: it is a sum
/// of two others.
const RENAMED: [(&str, &str); 7] = [
    ("frontfacing", "load_front_face"),
    ("instanceindex", "load_instance_index"),
    ("localgroupsize", "load_workgroup_size"),
    ("primitiveidin", "load_primitive_id"),
    ("sampleposition", "load_sample_pos"),
    ("subgroupinvocationid", "load_subgroup_invocation"),
    ("verticesin", "load_patch_vertices_in"),
];

impl Variable {
    /// The intrinsic that reads the same. Old dumps leave out the `(SYSTEM_VALUE_…)`, and then the
    /// name that GLSL or SPIR-V gives the variable tells.
    pub(crate) fn system_value(&self) -> Option<&'static str> {
        let stated = self.initializer.strip_prefix('(').and_then(|text| text.split(')').next());
        let name = stated.or(self.location.as_ref().map(|location| &*location.slot));
        let prefixes = ["SYSTEM_VALUE_", "gl_", "__spirv_BuiltIn"];
        let name = prefixes
            .into_iter()
            .find_map(|prefix| name.unwrap_or(&self.name).strip_prefix(prefix))?;
        let letters = name.trim_end_matches("ARB").replace('_', "").to_ascii_lowercase();
        let is_spelled_so = |op: &&str| {
            op.strip_prefix("load_")
                .is_some_and(|op| op.bytes().filter(|&byte| byte != b'_').eq(letters.bytes()))
        };
        let renamed = RENAMED.into_iter().find(|(name, _)| *name == letters).map(|(_, op)| op);
        renamed.or_else(|| IntrinsicOp::without_operands().find(is_spelled_so))
    }
}
