//! The indices of an intrinsic, from their printed form back to the values that its builder takes.

use super::names::{self, Table};
use super::{Cpp, Gap};
use crate::ir::{ACCESS_BITS, AluOp, AtomicOp, BaseType, Indices};

const SEMANTICS: Table = &[
    ("ACQ", "NIR_MEMORY_ACQUIRE"),
    ("REL", "NIR_MEMORY_RELEASE"),
    ("AVAILABLE", "NIR_MEMORY_MAKE_AVAILABLE"),
    ("VISIBLE", "NIR_MEMORY_MAKE_VISIBLE"),
];
const SCOPES: Table = &[
    ("NONE", "SCOPE_NONE"),
    ("INVOCATION", "SCOPE_INVOCATION"),
    ("SUBGROUP", "SCOPE_SUBGROUP"),
    ("SHADER_CALL", "SCOPE_SHADER_CALL"),
    ("WORKGROUP", "SCOPE_WORKGROUP"),
    ("QUEUE_FAMILY", "SCOPE_QUEUE_FAMILY"),
    ("DEVICE", "SCOPE_DEVICE"),
];
const DESCRIPTORS: Table = &[
    ("UBO", "nir_descriptor_type_uniform_buffer"),
    ("SSBO", "nir_descriptor_type_storage_buffer"),
    ("accel-struct", "nir_descriptor_type_acceleration_structure"),
];
const RESOURCES: Table = &[
    ("sampler", "nir_resource_type_sampler"),
    ("texture", "nir_resource_type_sampled_image"),
    ("texture+sampler", "nir_resource_type_combined_sampled_image"),
    ("RO-image", "nir_resource_type_read_only_image"),
    ("RW-image", "nir_resource_type_read_write_image"),
    ("UBO", "nir_resource_type_uniform_buffer"),
    ("RO-SSBO", "nir_resource_type_read_only_storage_buffer"),
    ("RW-SSBO", "nir_resource_type_read_write_storage_buffer"),
    ("accel-struct", "nir_resource_type_acceleration_structure"),
];
/// The parts of `nir_io_semantics`, in the order of their declaration.
const IO_FIELDS: Table = &[
    ("location", "location"),
    ("slots", "num_slots"),
    ("dualsrc", "dual_source_blend_index"),
    ("fbfetch", "fb_fetch_output"),
    ("coherent", "fb_fetch_output_coherent"),
    ("gs_streams", "gs_streams"),
    ("mediump", "medium_precision"),
    ("perview", "per_view"),
    ("high_16bits", "high_16bits"),
    ("high_dvec2", "high_dvec2"),
    ("no_varying", "no_varying"),
    ("no_sysval_output", "no_sysval_output"),
    ("explicit_strict", "interp_explicit_strict"),
    ("no_validate", "no_validate"),
    ("no_signed_zero", "no_signed_zero"),
];

/// The fields of the builder's struct of indices, with their values. Those that are zero are left to the builder.
pub fn settings(indices: &Indices) -> Result<Vec<(&str, String)>, Gap> {
    let mut settings = Vec::new();
    for index in indices.iter() {
        let (name, text) = index.split_once(['=', '(']).unwrap_or((index, index));
        if ["0", "none", "false", ")", "fp-fast-math"].contains(&text) {
            continue;
        }
        settings.push(match name {
            "wrmask" => {
                let mask = indices.write_mask().filter(|&mask| mask != 0);
                ("write_mask", format!("{:#x}", mask.ok_or(Gap::EmptyWriteMask)?))
            }
            "io location" => ("io_semantics", io_semantics(index.trim_start_matches("io "))?),
            "xfb" => ("io_xfb", transform_feedback(text).ok_or_else(|| names::unknown(index))?),
            "mem_modes" => ("memory_modes", names::flags("nir_variable_mode", names::MODES, text)?),
            "mem_semantics" => {
                ("memory_semantics", names::flags("nir_memory_semantics", SEMANTICS, text)?)
            }
            _ => (name, value(name, text).map_err(|_| names::unknown(index))?),
        });
    }
    Ok(settings)
}

fn value(name: &str, text: &str) -> Cpp {
    match name {
        "access" | "src_access" | "dst_access" => access(text),
        "src_type" | "dest_type" => alu_type(text),
        "atomic_op" if text.parse::<AtomicOp>().is_ok() => names::prefixed("nir_atomic_op_", text),
        "reduction_op" | "alu_op" if AluOp::named(text).is_some() => {
            names::prefixed("nir_op_", text)
        }
        "image_dim" => names::constant(names::DIMENSIONS, text),
        "format" => names::image_format(text),
        "desc_type" => names::constant(DESCRIPTORS, text),
        "resource_type" => names::constant(RESOURCES, text),
        "memory_scope" | "execution_scope" => names::constant(SCOPES, text),
        "interp_mode" if text.starts_with("INTERP_MODE_") => names::prefixed("", text),
        "rounding_mode" | "ray_query_value" if text != "unknown" => {
            names::prefixed(&format!("nir_{name}_"), text)
        }
        // These are enums or bit fields that a dump gives as digits.
        "swizzle_mask" | "atomic_op" | "src_base_type" | "src_base_type2" | "dest_base_type" => {
            Err(names::unknown(text))
        }
        _ if text == "true" => Ok(text.into()),
        _ => number(text, name == "base").ok_or_else(|| names::unknown(text)),
    }
}

/// A dump prints all numbers as signed.
fn number(text: &str, is_signed: bool) -> Option<String> {
    let hex = text.strip_prefix("0x").map(|digits| i64::from_str_radix(digits, 16));
    let number = hex.unwrap_or_else(|| text.parse()).ok()?;
    let bits = u32::try_from(number).or(i32::try_from(number).map(i32::cast_unsigned)).ok()?;
    Some(match bits {
        _ if is_signed => bits.cast_signed().to_string(),
        u32::MAX => "~0u".into(),
        _ => bits.to_string(),
    })
}

pub fn alu_type(text: &str) -> Cpp {
    BaseType::of_sized(text).ok_or_else(|| names::unknown(text))?;
    names::prefixed("nir_type_", text)
}

/// The flags of a copy come as a number. Releases agree on its low bits only.
fn access(text: &str) -> Cpp {
    let words = match text.parse::<u32>() {
        Ok(bits) if bits >> ACCESS_BITS.len() == 0 => {
            let set = (0..).zip(ACCESS_BITS).filter(|(bit, _)| bits >> bit & 1 == 1);
            set.map(|(_, word)| word).collect::<Vec<_>>().join("|")
        }
        _ => text.replace(' ', "|"),
    };
    names::flags("gl_access_qualifier", names::ACCESS, &words)
}

/// `location=VARYING_SLOT_POS slots=1 gs_streams(x=0 y=0 z=0 w=0) no_varying`
fn io_semantics(text: &str) -> Cpp {
    let (mut fields, mut streams) = (Vec::new(), 0);
    for word in text.replace("gs_streams(", "").split([' ', ')']).filter(|word| !word.is_empty()) {
        let (name, value) = word.split_once('=').unwrap_or((word, "1"));
        if let Some(component) = ["x", "y", "z", "w"].iter().position(|own| *own == name) {
            let stream = value.parse::<u32>().ok().filter(|&stream| stream < 4);
            streams |= stream.ok_or_else(|| names::unknown(word))? << (2 * component);
        } else {
            fields.push((names::constant(IO_FIELDS, name)?, names::location(value)?));
        }
    }
    fields.extend((streams != 0).then(|| ("gs_streams".into(), format!("{streams:#x}"))));
    let ordered = IO_FIELDS.iter().filter_map(|(_, own)| fields.iter().find(|(it, _)| it == own));
    let fields: Vec<_> = ordered.map(|(field, value)| format!(".{field} = {value}")).collect();
    Ok(format!("{{{}}}", fields.join(", ")))
}

/// `components=0..2 buffer=0 offset=16, component=3 buffer=1 offset=0)`
fn transform_feedback(text: &str) -> Option<String> {
    let mut outputs = [const { String::new() }; 4];
    for output in text.trim_end_matches(')').split(", ") {
        let values = output.split(' ').map(|part| Some(part.split_once('=')?.1));
        let [components, buffer, offset] = values.collect::<Option<Vec<_>>>()?[..] else {
            return None;
        };
        let (first, last) = components.split_once("..").unwrap_or((components, components));
        let [first, last, buffer, offset] = [first, last, buffer, offset].map(str::parse::<u16>);
        let (first, last) = (usize::from(first.ok()?), usize::from(last.ok()?));
        let (count, words) = (last.checked_sub(first)? + 1, offset.ok()? / 4);
        *outputs.get_mut(first)? = format!("{count}, {}, {words}", buffer.ok()?);
    }
    Some(format!("{{.out = {{{{{}}}}}}}", outputs.join("}, {")))
}
