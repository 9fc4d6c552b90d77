//! The `key: value` lines at the top of a dump.

use super::Storage;
use super::{Stage, Text};

/// A shader's fields, in the order of the dump.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub(crate) fields: Vec<(Text, Text)>,
}

/// Today's, then those of older releases.
const SHARED_SIZE_KEYS: [&str; 3] = ["shared_size", "shared-size", "shared"];

impl Header {
    /// The `label` of what nirlab's own front end has translated.
    pub(crate) const SPIRV_LABEL: &str = "SPIR-V";

    pub fn get(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|(name, _)| &**name == key).map(|(_, value)| &**value)
    }

    /// A field that holds a number other than 0, which Mesa writes for "not set".
    pub(crate) fn nonzero(&self, key: &str) -> Option<u64> {
        self.get(key)?.parse().ok().filter(|&number| number != 0)
    }

    /// Mesa prints a hash of the source for OpenGL and for SPIR-V. Only OpenGL's shaders have names like
    /// `GLSL1`.
    pub(crate) fn is_from_spirv(&self) -> bool {
        let is_hashed = self.get("source_blake3").or(self.get("source_sha1")).is_some();
        is_hashed && !self.get("name").is_some_and(|name| name.starts_with("GLSL"))
            || self.get("label") == Some(Self::SPIRV_LABEL)
    }

    /// `None` for a kernel's, which is 0 or variable because the host chooses it.
    pub fn workgroup_size(&self) -> Option<[u32; 3]> {
        let keys = ["workgroup_size", "workgroup-size", "local-size"];
        let text = keys.into_iter().find_map(|key| self.get(key))?;
        let sizes = text.split(',').map(|size| size.trim().parse().ok().filter(|&size| size > 0));
        let sizes = sizes.collect::<Option<Vec<_>>>()?.try_into().ok();
        sizes.filter(|_| self.get("workgroup_size_variable") != Some("true"))
    }

    pub(crate) fn is_io_lowered(&self) -> bool {
        self.get("io_lowered") == Some("true")
    }

    pub fn stage(&self) -> Option<Stage> {
        self.get("shader").map(Stage::in_dump)
    }

    /// Whether memory of this kind passes between this stage and another.
    pub(crate) fn is_varying(&self, storage: Storage) -> bool {
        match (storage, self.stage()) {
            (Storage::ShaderIn, Some(stage)) => stage != Stage::Vertex,
            (Storage::ShaderOut, Some(stage)) => stage != Stage::Fragment,
            _ => false,
        }
    }

    /// The least and the greatest size that a subgroup may have. In older releases, a `subgroup_size`
    /// below 4 names a policy and no size.
    pub(crate) fn subgroup_sizes(&self) -> (u64, u64) {
        let fixed = self.nonzero("subgroup_size").filter(|&size| size >= 4);
        let bound = |key, default| fixed.or(self.nonzero(key)).unwrap_or(default);
        (bound("min_subgroup_size", 1), bound("max_subgroup_size", u64::MAX))
    }

    pub fn shared_size(&self) -> Option<u64> {
        SHARED_SIZE_KEYS.iter().find_map(|key| self.nonzero(key))
    }

    pub(crate) fn set_shared_size(&mut self, size: u64) {
        let position =
            |is_wanted: fn(&str) -> bool| self.fields.iter().position(|(key, _)| is_wanted(key));
        let usual =
            position(|key| key.starts_with("workgroup")).map_or(self.fields.len(), |at| at + 1);
        match position(|key| SHARED_SIZE_KEYS.contains(&key)) {
            Some(at) => self.fields[at].1 = size.to_string().into(),
            None => {
                self.fields.insert(usual, (SHARED_SIZE_KEYS[0].into(), size.to_string().into()))
            }
        }
    }

    /// Sets a total such as `inputs`. Mesa prints these last, in a fixed order.
    pub(crate) fn set_total(&mut self, key: &str, total: u32) {
        const ORDER: [&str; 5] = ["inputs", "outputs", "uniforms", "scratch", "constants"];
        let rank = |name: &str| ORDER.iter().position(|total| *total == name);
        let value = total.to_string().into();
        if let Some(field) = self.fields.iter_mut().find(|(name, _)| &**name == key) {
            field.1 = value;
        } else {
            let later = self.fields.iter().position(|(name, _)| rank(name) > rank(key));
            self.fields.insert(later.unwrap_or(self.fields.len()), (key.into(), value));
        }
    }
}
