//! How and where in a pixel an input is interpolated, in words: ` noperspective at the centroid`. The
//! usual way is the empty text. Each other way reads an input of its own, so no two agree by accident.

use crate::interp::Name;
use crate::ir::{Index, Instr, IntrinsicOp, Shader, Text, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

/// What the plain name of each input stands for.
#[derive(Default)]
pub struct Interpolations {
    /// The inputs that are the same all over a primitive.
    pub flat: FxHashSet<Name>,
    pub usual: FxHashMap<Name, Text>,
}

const NO_PERSPECTIVE: &str = "INTERP_MODE_NOPERSPECTIVE";

/// How a plain load of a variable is interpolated.
pub fn of_variable(shader: &Shader, variable: &Variable) -> Text {
    let place = match () {
        _ if variable.says("sample") => " at its sample",
        _ if variable.says("centroid") => " at the centroid",
        _ => "",
    };
    words(shader, variable.says(NO_PERSPECTIVE), place)
}

/// For a `load_barycentric_…` or an `interp_deref_…`. Its operands, if it has any, complete the text.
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
    let variable = instr.srcs.first().and_then(|pointer| shader.deref_variable(pointer.value));
    let is_linear = match variable {
        Some(variable) => shader.variables[variable].says(NO_PERSPECTIVE),
        None => instr.indices().word(Index::InterpMode) == Some(NO_PERSPECTIVE),
    };
    Some(words(shader, is_linear, place))
}

fn words(shader: &Shader, is_linear: bool, place: &str) -> Text {
    // When the shader runs for each sample, that sample is the usual place.
    let is_usual = shader.header.get("uses_sample_shading") == Some("true")
        && [" at its sample", " at the centroid"].contains(&place);
    let mode = if is_linear { " noperspective" } else { "" };
    format!("{mode}{}", if is_usual { "" } else { place }).into()
}
