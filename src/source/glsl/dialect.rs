//! The platforms that GLSL is written for: what each predefines, and which of them a shader is for.

use super::lines::{Line, unconditional};
use super::predeclared::{self, THREE_JS, THREE_JS_FUNCTIONS};
use super::syntax::{Declaration, Kind, Syntax, is_opaque};
use crate::ir::Stage;
use crate::source::Rules;
use crate::source::tokens::{Token, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Vulkan,
    /// Or OpenGL ES from 3.1 on.
    OpenGl,
    WebGl,
    Shadertoy,
    ThreeJs,
}

const PLATFORMS: [(Platform, &str); 5] = [
    (Platform::Vulkan, "vulkan"),
    (Platform::OpenGl, "opengl"),
    (Platform::WebGl, "webgl"),
    (Platform::Shadertoy, "shadertoy"),
    (Platform::ThreeJs, "three.js"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub number: u32,
    pub is_es: bool,
    pub is_compatibility: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub platform: Platform,
    pub version: Version,
}

/// Extensions that glslang does not know by name, or only for ES, and that the version which is compiled includes.
const WEBGL_EXTENSIONS: &str = "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers GL_EXT_shadow_samplers";
const OPENGL_EXTENSIONS: &str = "GL_ARB_arrays_of_arrays GL_ARB_conservative_depth GL_ARB_cull_distance \
    GL_ARB_draw_buffers GL_ARB_ES3_1_compatibility GL_ARB_fragment_layer_viewport \
    GL_ARB_texture_query_levels GL_AMD_conservative_depth GL_EXT_draw_instanced GL_EXT_gpu_shader4 GL_EXT_texture_array";

/// Words that OpenGL lacks, or their starts.
const VULKAN_WORDS: &str = "push_constant gl_VertexIndex gl_InstanceIndex input_attachment_index debugPrintfEXT \
    nonuniformEXT GL_EXT_ray_ GL_EXT_buffer_reference GL_EXT_mesh_shader GL_EXT_multiview GL_KHR_vulkan_glsl";
const OPENGL_WORDS: [&str; 5] =
    ["gl_VertexID", "gl_InstanceID", "atomic_uint", "pixel_center_integer", "origin_upper_left"];

impl Platform {
    pub fn named(name: &str) -> Option<Self> {
        PLATFORMS.iter().find(|it| it.1 == name).map(|it| it.0)
    }

    pub fn name(self) -> &'static str {
        PLATFORMS[self as usize].1
    }

    /// A browser starts variables at zero, and its y grows upwards.
    pub fn is_in_browser(self) -> bool {
        matches!(self, Self::WebGl | Self::Shadertoy | Self::ThreeJs)
    }
}

impl Version {
    const fn desktop(number: u32) -> Self {
        Self { number, is_es: false, is_compatibility: false }
    }

    const fn es(number: u32) -> Self {
        Self { number, is_es: true, is_compatibility: false }
    }

    /// From what follows `#version`.
    pub fn read(text: &str) -> Option<Self> {
        let mut words = words(text);
        let number = words.next()?.parse().ok()?;
        match (number, words.next()) {
            (100 | 300 | 310 | 320, None | Some("es")) => Some(Self::es(number)),
            (110..=150 | 330 | 400..=460, profile @ (None | Some("core" | "compatibility")))
                if number % 10 == 0 =>
            {
                Some(Self {
                    is_compatibility: profile == Some("compatibility"),
                    ..Self::desktop(number)
                })
            }
            _ => None,
        }
    }
}

impl Dialect {
    pub fn rules(self) -> Rules {
        if self.platform == Platform::Vulkan { Rules::Vulkan } else { Rules::OpenGl }
    }

    /// glslang makes SPIR-V only of later versions, which include nearly all of the earlier ones.
    pub fn compiled_version(self) -> String {
        match self.version {
            Version { is_es: true, number: number @ 310.., .. } => format!("{number} es"),
            Version { number, .. } => number.max(450).to_string(),
        }
    }

    /// Whether glslang's own idea of this macro is wrong for the dialect.
    pub fn hides(self, name: &str) -> bool {
        let is_extension = name.contains(char::is_lowercase) && !name.ends_with("_profile");
        name == "__VERSION__"
            || name.starts_with("GL_")
                && self.platform != Platform::Vulkan
                && (!is_extension || self.platform.is_in_browser() || self.includes(name))
    }

    pub fn includes(self, extension: &str) -> bool {
        let list = if self.platform.is_in_browser() { WEBGL_EXTENSIONS } else { OPENGL_EXTENSIONS };
        self.platform != Platform::Vulkan && list.split(' ').any(|name| name == extension)
    }

    /// The macros that the platform defines, with their values.
    pub fn macros(self) -> Vec<(&'static str, u32)> {
        let Version { number, is_es, is_compatibility } = self.version;
        let names = match self.platform {
            Platform::Vulkan => vec![],
            Platform::OpenGl if is_es => {
                vec!["GL_ES", "GL_es_profile", "GL_FRAGMENT_PRECISION_HIGH"]
            }
            Platform::OpenGl => {
                let mut names: Vec<_> = OPENGL_EXTENSIONS.split(' ').collect();
                names.extend((number >= 130).then_some("GL_FRAGMENT_PRECISION_HIGH"));
                names.extend((number >= 150).then_some("GL_core_profile"));
                names.extend(is_compatibility.then_some("GL_compatibility_profile"));
                names
            }
            platform => {
                let mut names = vec!["GL_ES", "GL_FRAGMENT_PRECISION_HIGH"];
                names.extend(WEBGL_EXTENSIONS.split(' ').filter(|_| number == 100));
                names.extend((platform == Platform::Shadertoy).then_some("HW_PERFORMANCE"));
                names.extend((platform == Platform::ThreeJs).then_some("HIGH_PRECISION"));
                names
            }
        };
        names.into_iter().map(|name| (name, 1)).chain([("__VERSION__", number)]).collect()
    }
}

/// What a shader's words tell of its platform, before its macros are expanded.
pub struct Signs<'a> {
    /// Of all that is no directive.
    syntax: Syntax<'a>,
    /// Of all lines.
    words: rustc_hash::FxHashSet<&'a str>,
    stage: Stage,
}

impl<'a> Signs<'a> {
    pub fn of(lines: &[Line<'a>], stage: Stage) -> Self {
        let all_words = lines.iter().flat_map(|line| words(line.code)).collect();
        let mut signs = Self { syntax: Syntax::of(Vec::new()), words: all_words, stage };
        // A shader for both has the words of each in a branch.
        let telling: Vec<_> = if signs.asks_for_vulkan() {
            unconditional(lines).collect()
        } else {
            lines.iter().collect()
        };
        let code = telling
            .into_iter()
            .filter(|line| line.directive().is_none_or(|it| it.0 == "extension"));
        let tokens = code.flat_map(|line| match line.after("extension") {
            Some(rest) => vec![words(rest).next().unwrap_or_default(), ";"],
            None => words(line.code).collect(),
        });
        signs.syntax = Syntax::of(tokens.map(|word| Token { word, line: 0 }).collect());
        signs
    }

    fn asks_for_vulkan(&self) -> bool {
        self.words.contains("VULKAN")
    }

    /// Whether the guess decides an `#ifdef VULKAN`, and rests on nothing but the version.
    pub fn is_in_doubt(&self) -> bool {
        self.asks_for_vulkan() && !self.shows_vulkan() && !self.shows_opengl()
    }

    pub fn platform(&self, version: Option<Version>, has_chunks: bool) -> Platform {
        let has_main = self.syntax.declares("main");
        let is_toy = self.words.contains("mainImage") && (version.is_none() || !has_main)
            || version.is_none() && !has_main && self.lacks("iResolution");
        match version {
            _ if is_toy => Platform::Shadertoy,
            _ if self.shows_vulkan() => Platform::Vulkan,
            None if has_chunks || self.lacks_names_of_three_js() => Platform::ThreeJs,
            None if self.has_fixed_function() => Platform::OpenGl,
            None if self.words.contains("precision") || !self.is_modern() => Platform::WebGl,
            Some(Version { is_es: true, number: ..=300, .. }) => Platform::WebGl,
            _ if self.shows_opengl() => Platform::OpenGl,
            None | Some(Version { number: 450.., .. }) => Platform::Vulkan,
            Some(_) => Platform::OpenGl,
        }
    }

    /// For a shader without `#version`.
    pub fn version(&self, platform: Platform) -> Version {
        match platform {
            Platform::OpenGl if !self.is_modern() => Version::desktop(110),
            Platform::Vulkan | Platform::OpenGl => Version::desktop(450),
            Platform::WebGl if !self.is_modern() => Version::es(100),
            _ => Version::es(300),
        }
    }

    fn globals(&self) -> impl Iterator<Item = &Declaration> {
        self.syntax.of_kind(Kind::Global).chain(self.syntax.of_kind(Kind::Block))
    }

    /// Whether it has what the first versions lack.
    fn is_modern(&self) -> bool {
        self.stage == Stage::Compute
            || self.syntax.has("layout")
            || self.globals().any(|it| self.syntax.says(it, &["in", "out", "buffer"]))
    }

    fn has_fixed_function(&self) -> bool {
        self.words.iter().any(|word| predeclared::is_fixed_function(word))
    }

    /// Whether it uses this name, and declares it nowhere.
    fn lacks(&self, name: &str) -> bool {
        let syntax = &self.syntax;
        syntax.mentions(name).iter().any(|&at| syntax.before(at) != ".")
            && syntax.declarations.iter().all(|it| syntax.word(it.name) != name)
    }

    fn lacks_names_of_three_js(&self) -> bool {
        let functions = THREE_JS_FUNCTIONS.iter().map(|&(name, _)| name);
        predeclared::names(THREE_JS, self.stage).chain(functions).any(|name| self.lacks(name))
    }

    fn shows_vulkan(&self) -> bool {
        let syntax = &self.syntax;
        let is_set =
            |&at: &usize| syntax.parent(at).is_some_and(|open| syntax.before(open) == "layout");
        let is_separate = |it: &Declaration| {
            let ty = syntax.word(it.ty.start);
            is_opaque(ty) && (ty == "sampler" || ty.contains("texture") || ty.contains("subpass"))
        };
        let is_its_word = |word: &str| VULKAN_WORDS.split(' ').any(|start| word.starts_with(start));
        self.stage as u8 > Stage::Compute as u8
            || syntax.mentions("set").iter().any(is_set)
            || self.globals().any(is_separate)
            || syntax.tokens.iter().any(|token| is_its_word(token.word))
    }

    fn shows_opengl(&self) -> bool {
        let syntax = &self.syntax;
        let is_refused_by_vulkan = |it: &Declaration| {
            let is_block = it.kind == Kind::Block || syntax.word(it.ty.start) == "}";
            if syntax.says(it, &["uniform", "buffer"]) {
                !syntax.says(it, &["binding"]) || !is_block && !is_opaque(syntax.word(it.ty.start))
            } else {
                let is_io = syntax.says(it, &["in", "out", "attribute", "varying"]);
                is_io
                    && !is_block
                    && !syntax.says(it, &["location"])
                    && !syntax.word(it.name).starts_with("gl_")
            }
        };
        OPENGL_WORDS.iter().any(|word| syntax.has(word))
            || syntax.has("gl_FragColor")
            || self.has_fixed_function()
            || self.globals().any(is_refused_by_vulkan)
    }
}
