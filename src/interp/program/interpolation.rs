//! How and where in a pixel an input is interpolated, in words: ` noperspective at the centroid`. The
//! usual way is the empty text. Each other way reads an input of its own, so no two agree by accident.

use crate::interp::Name;
use crate::ir::{BaseType, Index, Instr, IntrinsicOp, Shader, Text, Variable};
use rustc_hash::FxHashMap;

/// The way that the plain name of each input stands for.
pub type Interpolations = FxHashMap<Name, Text>;

/// The same all over a primitive.
pub const FLAT: &str = " flat";

/// Mesa's modes in the order of their numbers, which older releases print, each with its words here.
const MODES: [(&str, &str); 5] = [
    ("INTERP_MODE_NONE", ""),
    ("INTERP_MODE_SMOOTH", ""),
    ("INTERP_MODE_FLAT", FLAT),
    ("INTERP_MODE_NOPERSPECTIVE", " noperspective"),
    ("INTERP_MODE_EXPLICIT", " explicit"),
];

/// How a plain load of a variable is interpolated.
pub fn of_variable(shader: &Shader, variable: &Variable) -> Text {
    let place = match () {
        _ if variable.says("sample") => " at its sample",
        _ if variable.says("centroid") => " at the centroid",
        _ => "",
    };
    words(shader, mode_of(variable), place)
}

/// For a `load_barycentric_…`, or an `interp_deref_…` of an input that is not flat. Its operands, if it has
/// any, complete the text.
pub fn of_op(shader: &Shader, instr: &Instr) -> Option<Text> {
    use IntrinsicOp::*;
    let place = match instr.intrinsic_op()? {
        LoadBarycentricPixel => "",
        LoadBarycentricCentroid | InterpDerefAtCentroid => " at the centroid",
        LoadBarycentricSample => " at its sample",
        LoadBarycentricAtSample | InterpDerefAtSample => " at sample",
        LoadBarycentricAtOffset | InterpDerefAtOffset => " at offset",
        _ => return None,
    };
    let mode = match instr.srcs.first().and_then(|pointer| shader.deref_variable(pointer.value)) {
        Some(variable) => {
            Some(mode_of(&shader.variables[variable])).filter(|&mode| mode != FLAT)?
        }
        None => {
            let stated = instr.indices().word(Index::InterpMode).unwrap_or("0");
            let by_number = || MODES.get(stated.split(' ').next()?.parse::<usize>().ok()?);
            MODES.iter().find(|(name, _)| *name == stated).or_else(by_number)?.1
        }
    };
    Some(words(shader, mode, place))
}

fn mode_of(variable: &Variable) -> &'static str {
    if variable.ty.numeric().is_some_and(|numeric| numeric.base != BaseType::Float) {
        return FLAT;
    }
    MODES.into_iter().find(|(name, _)| variable.says(name)).map_or("", |(_, words)| words)
}

fn words(shader: &Shader, mode: &str, place: &str) -> Text {
    // When the shader runs for each sample, that sample is the usual place.
    let is_usual = shader.header.get("uses_sample_shading") == Some("true")
        && [" at its sample", " at the centroid"].contains(&place);
    format!("{mode}{}", if is_usual || mode == FLAT { "" } else { place }).into()
}
