//! The qualifiers and the places of variables.

use super::class::{Class, FULL_PRECISION, Setting, class_of_access, first_change};
use crate::check::align::renumbering::{has_default_block, twins};
use crate::check::align::styles::Styles;
use crate::interp::Space;
use crate::interp::program::IoSlot;
use crate::ir::{Shader, Stage, Storage, Variable};

/// `is_interpolated` says that the variable is an input of a fragment shader.
pub fn class_of_qualifier(word: &str, is_interpolated: bool) -> Option<Class> {
    match word {
        FULL_PRECISION | "invariant" => Some(Class::Demand),
        "INTERP_MODE_NONE" | "INTERP_MODE_SMOOTH" | "highp" | "mediump" | "lowp" => {
            Some(Class::Harmless)
        }
        "INTERP_MODE_FLAT" | "INTERP_MODE_NOPERSPECTIVE" | "centroid" | "sample" => {
            is_interpolated.then_some(Class::Modelled)
        }
        _ => class_of_access(word),
    }
}

pub fn first_unexplained(shaders @ [before, after]: [&Shader; 2]) -> Option<String> {
    let styles = shaders.map(Styles::of);
    // Mesa tells OpenGL's blocks apart by giving them bindings, and moves them up to make room for the uniforms.
    // It also packs the units of textures and images, and then notes in the header which it has used.
    let numbers_units = ["textures_used", "images_used"]
        .iter()
        .any(|field| before.header.get(field).is_none() && after.header.get(field).is_some());
    let keeps_bindings = |variable: &Variable| {
        let space = if variable.ty.is_opaque() && variable.storage == Storage::Uniform {
            Some(Space::Texture)
        } else {
            Space::of(variable.storage)
        };
        let by_variable = |space| {
            styles.iter().all(|side| side.has_variables(space) && !side.has_selectors(space))
        };
        !numbers_units
            && space.is_some_and(by_variable)
            && has_default_block(before) == has_default_block(after)
    };
    twins(before, after, |variable| variable.is_declared() && !variable.storage.is_temporary()).into_iter().find_map(|(old, new)| {
        let variables @ [old, _] = [&before.variables[old], &after.variables[new]];
        let is_interpolated = old.storage == Storage::ShaderIn && before.header.stage() == Some(Stage::Fragment);
        let [old_places, new_places] = variables.map(|it| it.location.as_ref().map(|location| (IoSlot::of_variable(it), location.binding)));
        let change = match old_places.zip(new_places) {
            Some(((Some(from), _), (Some(to), _))) if from != to && before.header.is_varying(old.storage) => {
                Some(format!("moves from {}{} to {}{}, and one stage alone cannot show whether that is right", from.0, from.1, to.0, to.1))
            }
            Some(((_, from), (_, to))) if from != to && !old.storage.is_io() | old.ty.is_opaque() && keeps_bindings(old) => {
                Some(format!("moves from binding {from} to binding {to}, and nothing says that its data does too"))
            }
            _ => None,
        };
        let [old_words, new_words] = variables.map(settings);
        let change = change.or_else(|| first_change(&old_words, &new_words, |word| class_of_qualifier(word, is_interpolated)))?;
        Some(format!("`{:.60}` {change}", old.title()))
    })
}

/// Runs see its initializer and which system value it is, so those are left out.
fn settings(variable: &Variable) -> Vec<Setting<'_>> {
    let Some(spelling) = &variable.spelling else { return Vec::new() };
    let after_location = spelling.after_location.split(['=', '(']).next().unwrap_or_default();
    let words = spelling.before_type.split_whitespace().chain(after_location.split_whitespace());
    words.chain((!variable.is_mediump()).then_some(FULL_PRECISION)).map(|word| (word, "")).collect()
}
