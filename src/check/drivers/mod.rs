//! What nirlab knows of the drivers for real GPUs. `definitions` has their ops, and this file their habits.

pub mod definitions;

use crate::ir::*;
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

/// V3D keeps the same word of 16 lanes side by side in scratch memory.
const V3D_LANES: u64 = 16;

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

    pub fn places_descriptors(self, pass: &str) -> bool {
        DESCRIPTOR_PASSES.contains(&pass)
    }

    /// Makes both sides of a step say in common NIR what the driver takes for granted.
    pub fn settle(self, pass: &str, [before, after]: [&mut Rc<Shader>; 2]) {
        if self != Self::V3d {
            return;
        }
        if pass == "nir_lower_tex" {
            restore_gather_order(Rc::make_mut(after), before);
        }
        for side in [before, after] {
            if let Some(size) = side.header.nonzero("scratch") {
                let size = size.saturating_mul(V3D_LANES).try_into().unwrap_or(u32::MAX);
                Rc::make_mut(side).header.set_total("scratch", size);
            }
        }
    }
}

/// V3D gathers texels in an order of its own, and `nir_lower_tex` adds a move that puts them right.
fn restore_gather_order(after: &mut Shader, before: &Shader) {
    let reorderings = |shader: &Shader| -> Vec<InstrId> {
        let reorders = |instr: &Instr| match instr.srcs[..] {
            [src] if instr.alu_op() == Some(AluOp::Mov) => {
                shader[src.value].name() == "tg4"
                    && Some(src.swizzle) == Swizzle::from_letters("zwyx")
            }
            _ => false,
        };
        shader.code().filter(|(_, instr)| reorders(instr)).map(|(id, _)| id).collect()
    };
    // The pass runs more than once, and an earlier run may have done it.
    if reorderings(before).is_empty() {
        for id in reorderings(after) {
            after[id].srcs[0].swizzle = Swizzle::default();
        }
    }
}
