//! Source from files. What their names tell goes into the text, so that a link holds it too.

use super::glsl::includes::{file_name, with_included_files};
use super::glsl::{shadertoy, stage_of};
use super::{Language, directive, with_directive};
use crate::ir::Stage;
use crate::text::Contents;

/// A file's text, with a line added for whatever only the file's name tells. Shadertoy's export becomes its code.
pub fn as_named(text: String, file_name: &str) -> String {
    if let Some(Ok(tabs)) = shadertoy::from_export(&text) {
        return tabs;
    }
    let mut extensions = file_name.rsplit('.').take(file_name.matches('.').count().min(2));
    let (last, before) =
        (extensions.next().unwrap_or_default().to_ascii_lowercase(), extensions.next());
    let stage = match &*last {
        "vs" | "vsh" => Some(Stage::Vertex),
        "fs" | "fsh" => Some(Stage::Fragment),
        "glsl" | "hlsl" | "gz" => before.and_then(Stage::named),
        _ => Stage::named(&last),
    };
    let is_unclaimed = || Contents::of(&text).entries.is_empty() && !text.trim().is_empty();
    let language = match (Language::of(&text), &*last) {
        _ if directive(&text, "language").is_some() => None,
        (None, "wgsl" | "hlsl" | "slang") if is_unclaimed() => Some(&*last),
        (None, _) if (stage.is_some() || last == "glsl") && is_unclaimed() => Some("glsl"),
        // These two share many words with GLSL, and with each other. RetroArch's `.slang` files are GLSL.
        (Some(Language::Glsl), "hlsl" | "slang") if !text.contains("#version") => Some(&*last),
        (Some(Language::Hlsl), "slang") => Some("slang"),
        _ => None,
    };
    let text = language.map_or(text.clone(), |name| with_directive(&text, "language", name));
    let is_named = directive(&text, "stage").is_some_and(|(name, _)| Stage::named(name).is_some());
    match stage.filter(|_| Language::of(&text) == Some(Language::Glsl) && !is_named) {
        Some(stage) if stage_of(&text) != Some(stage) => {
            with_directive(&text, "stage", stage.name())
        }
        _ => text,
    }
}

/// Several files, each with its name, as one source. That takes one of them to use all the others: by `#include`,
/// or as Shadertoy's Common tab.
pub fn as_one_source(files: &[(String, String)]) -> Option<String> {
    files.iter().enumerate().find_map(|(position, (name, text))| {
        let mut unused: Vec<_> = files.iter().collect();
        unused.remove(position);
        let is_common = |name: &str| name.to_ascii_lowercase().starts_with("common");
        let common = unused.iter().position(|(name, _)| is_common(name) && !text.contains(&**name));
        let text = match common.filter(|_| text.contains("mainImage")) {
            Some(common) => shadertoy::with_common(&unused.remove(common).1, text),
            None => text.clone(),
        };
        let whole = with_included_files(as_named(text, name), |path| {
            unused.retain(|(name, _)| name != file_name(path));
            files.iter().find(|(name, _)| name == file_name(path)).map(|(_, text)| text.clone())
        });
        unused.is_empty().then_some(whole)
    })
}
