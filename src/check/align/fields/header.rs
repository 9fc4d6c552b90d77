//! The fields of the header.

use super::class::{Class, Setting, first_change};
use crate::ir::{Header, Shader};

/// Names, and what Mesa gathers from the code or notes about its own progress. A `*` stands for any text.
const HARMLESS: &str = "name label source_* internal stage prev_stage next_stage separate_shader \
    inputs outputs uniforms ubos constants num_* *_read *_written *_indirectly *_used textures_used_by_txf \
    *_16bit image_buffers msaa_images double_inputs dual_slot_inputs bit_sizes_* writes_memory \
    uses_discard uses_demote uses_texture_gather uses_resource_info_query uses_wide_subgroup_intrinsics \
    uses_fddx_fddy uses_control_barrier uses_memory_barrier uses_bindless uses_end_primitive uses_printf \
    *_helper_invocations known_interpolation_qualifiers perspective_varyings linear_varyings \
    api_subgroup_size* divergence_analysis_run flrp_lowered var_copies_lowered";

const MODELLED: &str = "shared shared_size shared-size scratch io_lowered first_ubo_is_default_ubo";

/// Mesa notes these at some point, and the hardware then goes by them.
const DEMANDS: &str = "clip_distance_array_size cull_distance_array_size";

/// A driver may narrow these down, and runs then keep to what both sides allow.
const SUBGROUP_SIZES: &str = "subgroup_size min_subgroup_size max_subgroup_size";
const WORKGROUP_SIZES: &str = "workgroup_size workgroup-size local-size workgroup_size_variable";

pub fn class_of_header_field(name: &str) -> Option<Class> {
    let lists =
        [(HARMLESS, Class::Harmless), (MODELLED, Class::Modelled), (DEMANDS, Class::Demand)];
    lists.into_iter().find(|(list, _)| is_among(list, name)).map(|(_, class)| class)
}

pub fn first_unexplained(shaders: [&Shader; 2]) -> Option<String> {
    let headers @ [old, new] = shaders.map(|shader| &shader.header);
    // A paste may begin below the header.
    headers.iter().all(|header| header.stage().is_some()).then_some(())?;
    let [(low, high), (new_low, new_high)] = headers.map(Header::subgroup_sizes);
    let narrows_subgroups = low <= new_low && new_high <= high;
    let settles_workgroups =
        old.workgroup_size().is_none_or(|size| new.workgroup_size() == Some(size));
    let class = |name: &str| match name {
        _ if is_among(SUBGROUP_SIZES, name) => narrows_subgroups.then_some(Class::Promise),
        _ if is_among(WORKGROUP_SIZES, name) => settles_workgroups.then_some(Class::Promise),
        _ => class_of_header_field(name),
    };
    Some(format!("the header {}", first_change(&settings(old), &settings(new), class)?))
}

/// Mesa leaves out most fields that are zero.
fn settings(header: &Header) -> Vec<Setting<'_>> {
    let is_set = |(_, value): &Setting| {
        !value.trim_start_matches(['0', 'x']).is_empty() && *value != "false"
    };
    header.fields.iter().map(|(name, value)| (&**name, &**value)).filter(is_set).collect()
}

fn is_among(patterns: &str, name: &str) -> bool {
    patterns.split_whitespace().any(|pattern| match pattern.split_once('*') {
        Some((front, back)) => name.starts_with(front) && name.ends_with(back),
        None => name == pattern,
    })
}
