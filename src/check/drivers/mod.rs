//! What nirlab knows of the drivers for real GPUs. `definitions` has their ops. This file has the steps at
//! which one of them starts to rely on something that no log shows, and the others follow it there.
//!
//! | Driver | What is followed |
//! | --- | --- |
//! | All three | Descriptors, wherever each access of the result has a twin in the original |
//! | RADV | System values and push constants in registers, and colours that are exported as words or halves |
//! | Turnip | The constant file, preambles, system values in a UBO, the instance id, sizes in smaller units, and layers |
//! | v3dv | Scratch memory by lanes, the order of a gather, and a vertex that is packed into words |
//!
//! If one thing has two places, or two things have one, the verdict is "cannot tell".

mod arguments;
pub mod definitions;
mod descriptors;
mod habits;
mod outputs;
mod pairing;

use crate::interp::Space;
use crate::ir::{Shader, Text};
use crate::passes::Chore;
use pairing::Places;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Amd,
    Ir3,
    V3d,
}

/// Each driver's name, and how the names of its own passes start.
const DRIVERS: [(Driver, &str, [&str; 2]); 3] = [
    (Driver::Amd, "AMD", ["ac_nir_", "radv_"]),
    (Driver::Ir3, "ir3", ["ir3_", "tu_"]),
    (Driver::V3d, "V3D", ["v3d_", "v3dv_"]),
];

/// The passes that replace sets and bindings with numbers or addresses of the driver's own.
const DESCRIPTOR_PASSES: [&str; 3] =
    ["radv_nir_lower_descriptors", "tu_lower_io", "lower_pipeline_layout_info"];

/// What has become of the things that a step has moved.
#[derive(Default)]
pub struct Settlement {
    pub assumptions: Vec<String>,
    /// The kinds of memory in which nirlab cannot follow it, and why.
    pub doubt: Option<(&'static [Space], &'static str)>,
}

impl Driver {
    pub fn of_log(passes: &[Text]) -> Option<Self> {
        let has_pass = |start: &&str| passes.iter().any(|pass| pass.starts_with(start));
        DRIVERS.into_iter().find(|(.., starts)| starts.iter().any(has_pass)).map(|(it, ..)| it)
    }

    /// What a step's label says of it. That is how a link or a reduced pair remembers it.
    pub fn remark(self) -> String {
        format!(", on {}", DRIVERS[self as usize].1)
    }

    pub fn of_label(label: &str) -> Option<Self> {
        DRIVERS.into_iter().map(|(it, ..)| it).find(|it| label.contains(&it.remark()))
    }

    /// Makes both sides of a step say in common NIR what the driver takes for granted. Where that
    /// fails, they stay as they are, and what they rely on is in doubt.
    pub fn settle(self, pass: &str, [before, after]: [&mut Rc<Shader>; 2]) -> Settlement {
        use Space::*;
        let mut settlement = Settlement::default();
        habits::restore_system_values(before, after);
        if DESCRIPTOR_PASSES.contains(&pass) {
            let mut places = Places::default();
            let followed = descriptors::follow(before, after, &mut places);
            settlement.assumptions.extend(followed.and_then(|()| places.assumption()));
            if followed.is_none() || habits::has_shifted_constants(after) {
                let reason = "the driver gives its descriptors places of its own, and nirlab cannot tell from the accesses which is which";
                settlement.doubt = Some((&[Ubo, Ssbo, Image, Texture, Uniform, Global], reason));
            }
        }
        match (self, pass) {
            (Self::Amd, "ac_nir_lower_ps_late") => _ = outputs::export_colours(before, after),
            (Self::Amd, "radv_nir_remap_color_attachment") => {
                let reason = "the driver gives the colours to the pipeline's attachments, which the log does not list";
                settlement.doubt = Some((&[Output], reason));
            }
            (Self::Ir3, "ir3_nir_lower_array_sampler") => {
                habits::round_layers(before, Rc::make_mut(after))
            }
            (Self::Ir3, "ir3_nir_lower_driver_params_to_ubo") => {
                habits::load_parameters(before, after)
            }
            (Self::Ir3, "ir3_nir_lower_ssbo_size") => habits::count_bytes(Rc::make_mut(after)),
            (Self::Ir3, "nir_lower_system_values") => habits::add_base_instance(before, after),
            (Self::V3d, "lower_pipeline_layout_info") => habits::read_push_constants(after),
            (Self::V3d, "nir_lower_tex") => {
                habits::restore_gather_order(Rc::make_mut(after), before)
            }
            (Self::V3d, "v3d_nir_lower_image_load_store") => {
                let reason = "the result packs the channels of a texel itself, and nirlab does not know how its bytes lie";
                settlement.doubt =
                    habits::narrow_texels(after).next().map(|_| (&[Image][..], reason));
            }
            (Self::V3d, "v3d_nir_lower_io") => _ = outputs::pack_vertex(before, after),
            (Self::V3d, _) => habits::keep_packed_texels([before, after]),
            _ => {}
        }
        match self {
            Self::Amd => {
                let mut places = Places::default();
                let followed = arguments::follow(before, after, &mut places);
                settlement.assumptions.extend(followed.and_then(|()| places.assumption()));
                habits::read_local_id([before, after]);
            }
            Self::Ir3 => {}
            Self::V3d => [&mut *before, &mut *after].into_iter().for_each(habits::widen_scratch),
        }
        // The code that found those places is of no use now, and reads memory that no run has.
        if !settlement.assumptions.is_empty() {
            Chore::RemoveCopies.run(Rc::make_mut(after));
            Chore::RemoveDeadCode.run(Rc::make_mut(after));
        }
        settlement
    }
}
