//! Names the languages that nirlab does not compile, and the way in for each.

use super::Message;
use super::tokens::Source;
use crate::ir::Span;

pub const ARB_ASSEMBLY: &str = "this is the assembly of ARB programs, which nirlab does not compile; \
    run it on Mesa with `NIR_DEBUG=print`, and open that log";

const SLANG: &str = "this is Slang, or HLSL with Slang's `[shader]` attribute, which nirlab does not compile; \
    make a module with `slangc -target spirv`, and open that";

/// The words that show each language.
const LANGUAGES: [(&[&str], &str); 6] = [
    (
        &["shader_type"],
        "this is Godot's shading language, which nirlab does not compile; \
         open the GLSL that Godot makes of it, which its editor shows under \"Inspect Native Shader Code\"",
    ),
    (
        &["CGPROGRAM", "HLSLPROGRAM"],
        "this is Unity's ShaderLab, which nirlab does not compile; \
         open the GLSL or SPIR-V that Unity shows under \"Compile and show code\"",
    ),
    (
        &["metal_stdlib", "metal", "stage_in", "thread_position_in_grid"],
        "this is Metal, which has no compiler to SPIR-V; \
         open the GLSL, HLSL or WGSL that it was made from, or port it to one of those",
    ),
    (
        &["__kernel", "kernel"],
        "this is OpenCL C, which nirlab does not compile; \
         run it on Mesa's Rusticl with `NIR_DEBUG=print` and open that log, or make a module with `clspv`",
    ),
    (
        &["__global__"],
        "this is CUDA, which nirlab does not compile; port the kernel to a GLSL compute shader",
    ),
    (&["ARBvp1", "ARBfp1"], ARB_ASSEMBLY),
];

pub fn refusal(source: &Source) -> Message {
    let tokens = source.tokens();
    let position_of = |signs: &[&str]| tokens.iter().position(|it| signs.contains(&it.word));
    // `kernel` is also a common name, and Slang's attribute is the surer sign.
    let is_slang = tokens.windows(2).any(|pair| [pair[0].word, pair[1].word] == ["[", "shader"])
        || super::directive(source.text, "language").is_some_and(|(name, _)| name == "slang");
    let found = LANGUAGES.iter().find_map(|(signs, text)| Some((position_of(signs)?, text)));
    match found.filter(|_| !is_slang) {
        Some((position, text)) => Message::error(source.span_of(&tokens, position), text),
        None => Message::error(Span::default(), SLANG),
    }
}
