//! What nirlab knows of the drivers for real GPUs. `definitions` has their ops, and this file their habits:
//! the steps at which one of them starts to rely on something that no log shows.

mod arguments;
pub mod definitions;
mod descriptors;
mod outputs;
mod pairing;

use crate::ir::*;
use crate::passes::Chore;
use pairing::Places;
use std::collections::BTreeSet;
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

/// The system values that ir3 moves into a UBO, each with its offset.
const IR3_PARAMETERS: [(&str, u32); 3] =
    [("load_num_workgroups", 0), ("load_base_workgroup_id", 16), ("load_subgroup_size", 28)];

/// What has become of the things that a step has moved.
#[derive(Default)]
pub struct Settlement {
    pub assumptions: Vec<String>,
    /// Whether it has placed descriptors in a way that nirlab cannot follow.
    pub has_lost_descriptors: bool,
}

/// v3dv reads the push constants as uniforms, and counts bytes.
const UNIFORMS_AS_PUSH_CONSTANTS: &str = "
expand %value = @load_uniform (%offset) (base=$base, range=$range) {
    yield @load_push_constant (%offset) (base=$base, range=$range)
}";

/// Where one vector argument is all that a compute shader reads, it has the local id, in ten bits an axis.
const LOCAL_ID_AS_ARGUMENT: &str = "
expand 32 %packed = @load_vector_arg_amd (arg_upper_bound_u32_amd=$bound) {
    32x3 %id = @load_local_invocation_id
    %y = ishl %id.y, 10
    %z = ishl %id.z, 20
    %xy = ior %id.x, %y
    %all = ior %xy, %z
    %is_open = ieq $bound, 0
    %bounded = umin %all, $bound
    yield bcsel %is_open, %all, %bounded
}";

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

    /// Makes both sides of a step say in common NIR what the driver takes for granted. Where that
    /// fails, they stay as they are, and what they rely on is in doubt.
    pub fn settle(self, pass: &str, [before, after]: [&mut Rc<Shader>; 2]) -> Settlement {
        let mut settlement = Settlement::default();
        if DESCRIPTOR_PASSES.contains(&pass) {
            let mut places = Places::default();
            let is_followed = descriptors::follow(before, after, &mut places).is_some();
            settlement.has_lost_descriptors = !is_followed || has_shifted_constants(after);
            settlement.assumptions.extend(places.assumption().filter(|_| is_followed));
        }
        match (self, pass) {
            (Self::Amd, "ac_nir_lower_ps_late") => _ = outputs::export_colours(before, after),
            (Self::Ir3, "ir3_nir_lower_driver_params_to_ubo") => load_parameters(before, after),
            (Self::V3d, "lower_pipeline_layout_info") => {
                _ = definitions::expand_own(after, UNIFORMS_AS_PUSH_CONSTANTS)
            }
            (Self::V3d, "nir_lower_tex") => restore_gather_order(Rc::make_mut(after), before),
            (Self::V3d, "v3d_nir_lower_io") => _ = outputs::pack_vertex(before, after),
            _ => {}
        }
        if self == Self::Amd {
            let mut places = Places::default();
            let followed = arguments::follow(before, after, &mut places);
            settlement.assumptions.extend(followed.and_then(|()| places.assumption()));
        }
        // The code that found those places is of no use now, and reads memory that no run has.
        if !settlement.assumptions.is_empty() {
            Chore::RemoveCopies.run(Rc::make_mut(after));
            Chore::RemoveDeadCode.run(Rc::make_mut(after));
        }
        let has_local_id = share_one_vector_argument([before, after]);
        for side in [before, after] {
            if has_local_id {
                _ = definitions::expand_own(side, LOCAL_ID_AS_ARGUMENT);
            }
            if let Some(size) = side.header.nonzero("scratch").filter(|_| self == Self::V3d) {
                let size = size.saturating_mul(V3D_LANES).try_into().unwrap_or(u32::MAX);
                Rc::make_mut(side).header.set_total("scratch", size);
            }
        }
        settlement
    }
}

/// Older Adrenos do not have the push constants at the start of the constant file.
fn has_shifted_constants(shader: &Shader) -> bool {
    let mut loads = shader.code().filter(|(_, instr)| instr.name() == "load_const_ir3");
    loads.any(|(_, load)| load.indices().number(Index::Base) != 0)
}

fn share_one_vector_argument(sides: [&Shader; 2]) -> bool {
    let [old, new] = sides.map(|side| {
        let loads = side.code().filter(|(_, instr)| instr.name() == "load_vector_arg_amd");
        loads.map(|(_, load)| load.indices().number(Index::Base)).collect::<BTreeSet<_>>()
    });
    sides[0].header.stage() == Some(Stage::Compute) && old.len() == 1 && old == new
}

/// Has the first side read the system values from where ir3 puts them, as the second does.
fn load_parameters(before: &mut Rc<Shader>, after: &Shader) {
    let ubo = after.variables.values().find(|it| &*it.name == "$driver_params");
    let Some(block) = ubo.and_then(|it| Some(it.location.as_ref()?.driver_location)) else {
        return;
    };
    let loads = IR3_PARAMETERS.map(|(op, offset)| {
        format!("expand %value = @{op} {{\n yield @load_ubo ({block}, {offset})\n}}\n")
    });
    _ = definitions::expand_own(before, &loads.concat());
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
