//! The fields of the header, as assignments to the shader.

use super::Writer;
use crate::ir::{FloatControls, Shader, Stage};

/// The numbers and flags that have the same name in a dump and in `nir_shader`, by their prefix there.
const PLAIN_FIELDS: [(&str, &str); 7] = [
    ("num_", "inputs outputs uniforms"),
    (
        "info.",
        "num_textures num_ubos num_abos num_ssbos num_images api_subgroup_size max_subgroup_size \
         min_subgroup_size api_subgroup_size_draw_uniform clip_distance_array_size \
         cull_distance_array_size first_ubo_is_default_ubo separate_shader flrp_lowered io_lowered \
         task_payload_size workgroup_size_variable",
    ),
    ("info.cs.", "ptr_size"),
    ("info.tess.", "tcs_vertices_out ccw point_mode"),
    ("info.gs.", "vertices_in vertices_out invocations"),
    ("info.mesh.", "max_vertices_out max_primitives_out"),
    ("info.fs.", "early_fragment_tests origin_upper_left pixel_center_integer uses_sample_shading"),
];

/// These say which shader it is, and nothing of what it does.
const LABELS: &str = "shader stage name label source_sha1 source_blake3";

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

pub fn pointer_bits(shader: &Shader) -> u8 {
    if shader.header.stage() != Some(Stage::Kernel) {
        return 32;
    }
    let stated = shader.header.nonzero("ptr_size").and_then(|bits| bits.try_into().ok());
    let shown = || shader.code().find_map(|(_, it)| it.deref().map(|_| it.shape().bits));
    stated.or_else(shown).unwrap_or(64)
}

impl Writer<'_> {
    /// Sets the header's fields, and returns the stage.
    pub(super) fn header(&mut self) -> Stage {
        let header = &self.shader.header;
        let stage = header.stage().filter(|&stage| stage != Stage::Unknown).unwrap_or_else(|| {
            self.note("the dump names no stage that Mesa has, so the test builds a compute shader");
            Stage::Compute
        });
        let mut left_out = Vec::new();
        for (key, value) in &header.fields {
            let is_unset = ["0", "false"].contains(&&**value);
            if !is_unset && !lists(LABELS, key) && self.field(key, value).is_none() {
                left_out.push(format!("{key:.60}"));
            }
        }
        if stage == Stage::Kernel && header.nonzero("ptr_size").is_none() {
            self.set("info.cs.ptr_size", self.pointer_bits);
        }
        if !left_out.is_empty() {
            self.note(format!("these fields of the header are not set: {}", left_out.join(", ")));
        }
        self.declarations.end_paragraph();
        stage
    }

    fn set(&mut self, field: &str, value: impl std::fmt::Display) {
        self.declarations.add(format!("b->shader->{field} = {value};"));
    }

    fn field(&mut self, key: &str, value: &str) -> Option<()> {
        let header = &self.shader.header;
        match key {
            "workgroup_size" | "workgroup-size" | "local-size" => match header.workgroup_size() {
                Some(sizes) => {
                    for (axis, size) in sizes.iter().enumerate() {
                        self.set(&format!("info.workgroup_size[{axis}]"), size);
                    }
                }
                None => self.set("info.workgroup_size_variable", true),
            },
            "shared_size" | "shared-size" | "shared" => {
                self.set("info.shared_size", header.shared_size()?)
            }
            "scratch" => self.set("scratch_size", header.nonzero(key)?),
            FloatControls::FIELD => self.float_controls(value)?,
            _ => {
                let (part, _) = PLAIN_FIELDS.iter().find(|(_, keys)| lists(keys, key))?;
                let number = || header.nonzero(key).map(|number| number.to_string());
                let value = if value == "true" { value.into() } else { number()? };
                self.set(&format!("{part}{key}"), value);
            }
        }
        Some(())
    }

    fn float_controls(&mut self, stated: &str) -> Option<()> {
        let (controls, releases) = self.shader.header.stated_float_controls()?;
        let field = format!("info.{}", FloatControls::FIELD);
        if releases == "26.2" {
            self.set(&field, stated);
            return Some(());
        }
        self.note(format!(
            "the float controls are read as Mesa {releases} numbers them, and only this is set: {controls}"
        ));
        for bits in [16, 32, 64] {
            let settings = [
                ("DENORM_FLUSH_TO_ZERO", controls.flushes_denormals(bits)),
                ("ROUNDING_MODE_RTZ", controls.rounds_toward_zero(bits)),
            ];
            for (name, _) in settings.iter().filter(|(_, is_on)| *is_on) {
                self.declarations
                    .add(format!("b->shader->{field} |= FLOAT_CONTROLS_{name}_FP{bits};"));
            }
        }
        Some(())
    }
}
