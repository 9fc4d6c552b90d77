//! Tells source from NIR, and one language from another.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Glsl,
    Wgsl,
    /// A module's words in hexadecimal.
    Spirv,
}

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
        let (mut found, mut is_in_comment) = (None, false);
        let start = &text[..text.floor_char_boundary(EXAMINED_BYTES)];
        for line in start.split(['\n', '\r']).map(|line| line.trim_matches(is_blank)) {
            let code = line.split("//").next().unwrap_or_default();
            if is_nir(code.split("/*").next().unwrap_or_default())
                && !(is_in_comment && found.is_some())
            {
                return None;
            }
            if !is_in_comment {
                found = found.or_else(|| Self::of_line(code));
            }
            is_in_comment =
                (is_in_comment || code.contains("/*")) && code.rfind("*/") <= code.rfind("/*");
        }
        let is_log =
            found.is_some_and(|found| found != Self::Spirv) && text.contains("\nshader: MESA_");
        match directive(text, "language").map(|(name, _)| name) {
            Some("glsl") => Some(Self::Glsl),
            Some("wgsl") => Some(Self::Wgsl),
            _ => found.filter(|_| !is_log),
        }
    }

    fn of_line(code: &str) -> Option<Self> {
        let squeezed: String =
            code.chars().filter(|letter| !letter.is_whitespace()).take(2000).collect();
        let has = |signs: &[&str]| signs.iter().any(|sign| squeezed.contains(sign));
        if has(&["0x07230203"])
            || squeezed.starts_with(";SPIR-V")
            || code.starts_with("OpCapability ")
        {
            Some(Self::Spirv)
        } else if has(&["@compute", "@fragment", "@vertex", "@group(", "var<"])
            || code.starts_with("fn ")
        {
            Some(Self::Wgsl)
        } else if squeezed.starts_with("#version") || has(&["voidmain(", "voidmainImage("]) {
            Some(Self::Glsl)
        } else {
            None
        }
    }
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
