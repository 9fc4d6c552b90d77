//! Tells source from NIR, and one language from another.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Glsl,
    Wgsl,
    Hlsl,
    /// A module's words in hexadecimal, or its assembly.
    Spirv,
    /// One that nirlab can only name.
    Foreign,
}

/// What a line `// language: …` can ask for. `glsl` leaves the dialect to the shader's words.
pub const DIALECTS: [(&str, Language); 9] = [
    ("glsl", Language::Glsl),
    ("vulkan", Language::Glsl),
    ("opengl", Language::Glsl),
    ("webgl", Language::Glsl),
    ("shadertoy", Language::Glsl),
    ("three.js", Language::Glsl),
    ("wgsl", Language::Wgsl),
    ("wgsl-unguarded", Language::Wgsl),
    ("hlsl", Language::Hlsl),
];

/// What shows a language, in a line without its spaces and with `^` at its start. The surest signs come first.
const SIGNS: [(Language, &str); 7] = [
    // piglit's tests, which may have SPIR-V in them, and Shadertoy's export.
    (Language::Glsl, "^[require] ^[vertexshader ^[fragmentshader ^\"renderpass\""),
    (Language::Spirv, "0x07230203 ^;SPIR-V ^OpCapability MemoryModelLogical"),
    (Language::Glsl, "^#version voidmainImage("),
    (Language::Wgsl, "@compute @fragment @vertex @group( @location( var< ^#import"),
    (
        Language::Foreign,
        "^shader_type metal_stdlib [[stage_in]] ^__kernel ^kernelvoid __global__ ^[shader( \
         ^CGPROGRAM ^HLSLPROGRAM ^!!ARB",
    ),
    (Language::Hlsl, ":SV_ ^cbuffer [numthreads( :register( ):COLOR ):POSITION"),
    // These also find a shader whose `main` has a typo, or that has none.
    (
        Language::Glsl,
        "voidmain( main(){ mainImage( ^precision ^uniform ^varying ^attribute ^layout( ^#include \
         gl_FragColor gl_Position= (invec (outvec returnvec ^float",
    ),
];

/// How to colour any of them, in the form of [`crate::text`]'s rules for NIR.
pub const TOKEN_RULES: [(&str, &str); 7] = [
    ("comment", r"//.*|/\*.*?(?:\*/|$)"),
    ("string", r#""(?:\\.|[^"\\])*""#),
    (
        "keyword",
        r"#\s*\w+|@\w+|\b(?:if|else|for|while|do|loop|continuing|switch|case|default|break|continue|return|discard|fn|let|var|const|override|struct|layout|in|out|inout|uniform|buffer|shared|attribute|varying|flat|precision|highp|mediump|lowp|readonly|writeonly)\b",
    ),
    (
        "block",
        r"\b(?:void|bool|u?int(?:\d+_t)?|float(?:16_t)?|double|[fiu](?:16|32|64)|\w{0,3}vec[234][fhiu]?|\w{0,3}mat[234](?:x[234])?[fh]?|[iu]?(?:sampler|image)(?:\d\w+|Cube\w*)?|texture_\w+|array|ptr|atomic)\b",
    ),
    ("number", r"(?<!\w)(?:0x[\da-fA-F]+u?|\.?\d[\d.]*(?:[eE][-+]?\d+)?\w*|true\b|false\b)"),
    ("op", r"\w+(?=\()"),
    ("word", r"\w+"),
];

/// Logs are far longer than shaders, and need not be read to their end to tell.
const EXAMINED_BYTES: usize = 1 << 20;

impl Language {
    /// `None` for NIR. A log that also shows its shaders' source is NIR.
    pub fn of(text: &str) -> Option<Self> {
        let (mut surest, mut is_in_comment) = (SIGNS.len(), false);
        let start = &text[..text.floor_char_boundary(EXAMINED_BYTES)];
        for line in start.split(['\n', '\r']).map(|line| line.trim_matches(is_blank)) {
            let code = line.split("//").next().unwrap_or_default();
            if is_nir(code.split("/*").next().unwrap_or_default())
                && !(is_in_comment && surest < SIGNS.len())
            {
                return None;
            }
            // Shadertoy's JSON is one line, in which `//` starts no comment.
            let is_json = line.starts_with(['{', '[']) && line.contains("\"renderpass\"");
            let code = outside_comments(line, &mut is_in_comment);
            surest = if is_json { 0 } else { surest_sign(&code, surest) };
        }
        let found = SIGNS.get(surest).map(|&(language, _)| language);
        let is_log =
            found.is_some_and(|found| found != Self::Spirv) && text.contains("\nshader: MESA_");
        let asked = directive(text, "language").map_or("", |(name, _)| name);
        match DIALECTS.iter().find(|(name, _)| *name == asked) {
            Some(&(_, language)) => Some(language),
            None if asked == "slang" => Some(Self::Foreign),
            None => found.filter(|_| !is_log),
        }
    }

    pub fn name(self) -> &'static str {
        ["GLSL", "WGSL", "HLSL", "SPIR-V", "source"][self as usize]
    }
}

/// A `/*` may be open before the line, and after it.
fn outside_comments(mut line: &str, is_in_comment: &mut bool) -> String {
    let mut code = String::new();
    loop {
        if *is_in_comment {
            let Some((_, rest)) = line.split_once("*/") else { return code };
            (line, *is_in_comment) = (rest, false);
        }
        match line.split_once("/*").filter(|(before, _)| !before.contains("//")) {
            Some((before, rest)) => {
                code += before;
                (line, *is_in_comment) = (rest, true);
            }
            None => return code + line.split("//").next().unwrap_or_default(),
        }
    }
}

/// The position in [`SIGNS`] of the surest that the code has, if that is before `best`.
fn surest_sign(code: &str, best: usize) -> usize {
    let letters = code.chars().filter(|letter| !letter.is_whitespace()).take(2000);
    let squeezed: String = ['^'].into_iter().chain(letters).collect();
    let is_shown = |&(language, signs): &(Language, &str)| {
        signs.split(' ').any(|sign| squeezed.contains(sign))
            || language == Language::Wgsl && code.starts_with("fn ")
    };
    SIGNS[..best].iter().position(is_shown).unwrap_or(best)
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}

fn is_nir(code: &str) -> bool {
    let words = || code.split_whitespace();
    let has_size =
        |word: &str| word.starts_with(|letter: char| letter.is_ascii_digit() && letter != '0');
    let defines = words().zip(words().skip(1)).zip(words().skip(2)).any(|((size, name), sign)| {
        has_size(size) && (name.starts_with('%') || name.starts_with("ssa_")) && sign == "="
    });
    defines || code.contains("shader: MESA_SHADER_") || code.starts_with("decl_var ")
}

/// The value of a line such as `// stage: vertex`, and where it starts. The last such line counts.
pub fn directive<'a>(text: &'a str, name: &str) -> Option<(&'a str, usize)> {
    let key = format!("// {name}:");
    let starts_line = |at: usize| {
        let before =
            text[..at].trim_end_matches(|letter| is_blank(letter) && !"\n\r".contains(letter));
        before.is_empty() || before.ends_with(['\n', '\r'])
    };
    let start =
        memchr::memmem::rfind_iter(text.as_bytes(), &key).find(|&at| starts_line(at))? + key.len();
    let rest = text[start..].split(['\n', '\r']).next()?;
    Some((rest.trim(), start + rest.len() - rest.trim_start().len()))
}

/// Changes that line, or adds it. A new one goes at the end, so that all others keep their numbers.
pub fn with_directive(text: &str, name: &str, value: &str) -> String {
    match directive(text, name) {
        Some((old, start)) => format!("{}{value}{}", &text[..start], &text[start + old.len()..]),
        None => format!("{}\n// {name}: {value}\n", text.strip_suffix('\n').unwrap_or(text)),
    }
}
