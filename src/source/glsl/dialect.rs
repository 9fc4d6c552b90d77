//! Rewrites the GLSL of OpenGL, WebGL and Shadertoy as that of Vulkan. Each line keeps its number.

use crate::ir::Stage;
use crate::source::tokens::tokens;
use rustc_hash::FxHashSet;

/// Built-in variables that Vulkan lacks, and their declarations without the `gl_`. `varying` is an input or an
/// output, by the stage.
const OLD_VARIABLES: [(&str, &str); 16] = [
    ("FragColor", "out highp vec4 FragColor"),
    ("FragData", "out highp vec4 FragData[4]"),
    ("Vertex", "in vec4 Vertex"),
    ("Normal", "in vec3 Normal"),
    ("Color", "in vec4 Color"),
    ("MultiTexCoord0", "in vec4 MultiTexCoord0"),
    ("MultiTexCoord1", "in vec4 MultiTexCoord1"),
    ("FrontColor", "out vec4 FrontColor"),
    ("BackColor", "out vec4 BackColor"),
    ("TexCoord", "varying vec4 TexCoord[8]"),
    ("ModelViewMatrix", "uniform mat4 ModelViewMatrix"),
    ("ProjectionMatrix", "uniform mat4 ProjectionMatrix"),
    ("ModelViewProjectionMatrix", "uniform mat4 ModelViewProjectionMatrix"),
    ("NormalMatrix", "uniform mat3 NormalMatrix"),
    ("TextureMatrix", "uniform mat4 TextureMatrix[8]"),
    ("ClipVertex", "vec4 ClipVertex"),
];

const SHADERTOY_INPUTS: [(&str, &str); 14] = [
    ("iResolution", "vec3"),
    ("iTime", "float"),
    ("iTimeDelta", "float"),
    ("iFrame", "int"),
    ("iFrameRate", "float"),
    ("iMouse", "vec4"),
    ("iDate", "vec4"),
    ("iSampleRate", "float"),
    ("iChannelTime", "float[4]"),
    ("iChannelResolution", "vec3[4]"),
    ("iChannel0", "sampler2D"),
    ("iChannel1", "sampler2D"),
    ("iChannel2", "sampler2D"),
    ("iChannel3", "sampler2D"),
];

/// Plain names in the GLSL of WebGL, which later versions have taken.
const LATER_KEYWORDS: [&str; 9] =
    ["sample", "buffer", "shared", "patch", "precise", "subroutine", "filter", "common", "active"];

struct Dialect<'a> {
    tokens: Vec<(usize, &'a str)>,
    stage: Stage,
    /// The names that the shader declares, and that Vulkan's GLSL has taken for its own.
    renamed: FxHashSet<&'a str>,
}

pub fn for_vulkan(text: &str, stage: Stage) -> String {
    let tokens: Vec<_> = tokens(text).collect();
    let directive = tokens.windows(3).find(|words| words[0].1 == "#" && words[1].1 == "version");
    let written = directive.map(|words| {
        words[0].0..text[words[0].0..].find('\n').map_or(text.len(), |end| words[0].0 + end)
    });
    let number: Option<u32> = directive.map_or(Some(0), |words| words[2].1.parse().ok());
    let Some(number) = number else { return text.into() };
    let written = written.unwrap_or(0..0);
    let version = match number {
        300..=320 => format!("{} es", number.max(310)),
        400.. => format!("{number}"),
        // These lack `layout(binding)` without an extension, and are otherwise a part of 4.5.
        _ => "450".into(),
    };

    let is_plain_name = |word: &str| {
        number < 310 && LATER_KEYWORDS.contains(&word) || ["sampler", "texture"].contains(&word)
    };
    let declared = tokens.windows(2).filter(|pair| is_type(pair[0].1) && is_plain_name(pair[1].1));
    let renamed = declared.map(|pair| pair[1].1).collect();
    let dialect = Dialect { tokens, stage, renamed };

    let mut body = String::new();
    let mut copied = 0;
    for (position, &(offset, word)) in dialect.tokens.iter().enumerate() {
        let new = if written.contains(&offset) {
            Some(String::new())
        } else {
            dialect.replacement(position)
        };
        if let Some(new) = new {
            body += &text[copied..offset];
            body += &new;
            copied = offset + word.len();
        }
    }
    format!(
        "#version {version}\n{}\n#line 1\n{body}{}\n{}",
        dialect.declarations(),
        &text[copied..],
        dialect.entry_point(text)
    )
}

fn is_type(word: &str) -> bool {
    let kinds = ["vec", "mat", "sampler", "image"];
    let has_size =
        word.ends_with(char::is_numeric) || word.contains("sampler") || word.contains("image");
    ["float", "int", "uint", "bool", "void"].contains(&word)
        || has_size && kinds.iter().any(|kind| word.contains(kind))
}

impl Dialect<'_> {
    fn word(&self, position: usize) -> &str {
        self.tokens.get(position).map_or("", |token| token.1)
    }

    fn has(&self, wanted: &str) -> bool {
        self.tokens.iter().any(|&(_, word)| word == wanted)
    }

    fn is_declared(&self, name: &str) -> bool {
        self.tokens
            .windows(2)
            .any(|pair| pair[1].1 == name && (is_type(pair[0].1) || pair[0].1 == "define"))
    }

    fn varying(&self) -> &'static str {
        if self.stage == Stage::Vertex { "out" } else { "in" }
    }

    fn replacement(&self, position: usize) -> Option<String> {
        let (word, is_call) = (self.word(position), self.word(position + 1) == "(");
        let old_variable = word
            .strip_prefix("gl_")
            .filter(|name| OLD_VARIABLES.iter().any(|(own, _)| own == name));
        Some(match word {
            "attribute" if self.stage == Stage::Vertex => "in".into(),
            "varying" => self.varying().into(),
            "ftransform" if is_call => "old_ftransform".into(),
            _ if self.renamed.contains(word) && !(word == "texture" && is_call) => {
                format!("{word}_")
            }
            _ if old_variable.is_some() => format!("old_{}", old_variable?),
            _ if is_call => return texture_function(word),
            _ => return None,
        })
    }

    fn is_shadertoy(&self) -> bool {
        self.has("mainImage") && !self.is_declared("main")
    }

    /// What the dialect predefines. It is all on one line, which goes before the shader's first.
    fn declarations(&self) -> String {
        let mut declarations = String::new();
        let transforms = self.has("ftransform");
        for (name, declaration) in OLD_VARIABLES {
            let is_implied = transforms && ["Vertex", "ModelViewProjectionMatrix"].contains(&name);
            if is_implied || self.has(&format!("gl_{name}")) {
                declarations += &declaration
                    .replace("varying", self.varying())
                    .replace(name, &format!("old_{name}"));
                declarations += "; ";
            }
        }
        if transforms {
            declarations +=
                "vec4 old_ftransform() { return old_ModelViewProjectionMatrix * old_Vertex; } ";
        }
        if self.is_shadertoy() {
            declarations += "precision highp float; ";
            for (name, ty) in SHADERTOY_INPUTS
                .iter()
                .filter(|(name, _)| self.has(name) && !self.is_declared(name))
            {
                declarations += &format!("uniform {ty} {name}; ");
            }
        }
        declarations
    }

    /// The `main` that Shadertoy adds. It ignores alpha, and counts as part of the line that starts `mainImage`.
    fn entry_point(&self, text: &str) -> String {
        let start =
            self.tokens.iter().find(|token| token.1 == "mainImage").filter(|_| self.is_shadertoy());
        let Some(&(offset, _)) = start else { return String::new() };
        format!(
            "#line {}\nout vec4 shadertoy_color; void main() {{ vec4 color = vec4(0.0); \
             mainImage(color, gl_FragCoord.xy); shadertoy_color = vec4(color.rgb, 1.0); }}\n",
            text[..offset].matches('\n').count() + 1
        )
    }
}

/// Today's name for one such as `texture2DLodEXT`.
fn texture_function(name: &str) -> Option<String> {
    let rest = name.strip_prefix("texture")?;
    let rest = ["1D", "2DRect", "2DArray", "2D", "3D", "Cube"]
        .iter()
        .find_map(|dim| rest.strip_prefix(dim))?;
    let variant = rest.trim_end_matches("EXT").trim_end_matches("ARB");
    ["", "Proj", "Lod", "ProjLod", "Grad", "ProjGrad"]
        .contains(&variant)
        .then(|| format!("texture{variant}"))
}
