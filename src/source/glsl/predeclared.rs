//! The names that a platform declares, and glslang does not.

use crate::ir::Stage;

/// The stage that has them, if not all do. Then a qualified type, and names with their array sizes.
pub type Table = &'static [(Option<Stage>, &'static str, &'static str)];

/// The built-in variables that SPIR-V lacks, each without its `gl_`. `varying` is an input or an output, by the stage.
pub const OLD_VARIABLES: Table = &[
    (FRAGMENT, "out highp vec4", "FragColor FragData[8]"),
    (
        VERTEX,
        "in vec4",
        "Vertex MultiTexCoord0 MultiTexCoord1 MultiTexCoord2 MultiTexCoord3 MultiTexCoord4 \
        MultiTexCoord5 MultiTexCoord6 MultiTexCoord7",
    ),
    (VERTEX, "in vec3", "Normal"),
    (VERTEX, "in float", "FogCoord"),
    (None, "in vec4", "Color SecondaryColor"),
    (None, "out vec4", "FrontColor BackColor FrontSecondaryColor BackSecondaryColor"),
    (None, "varying vec4", "TexCoord[8]"),
    (None, "varying float", "FogFragCoord"),
    (None, "vec4", "ClipVertex"),
    (
        None,
        "uniform mat4",
        "ModelViewMatrix ProjectionMatrix ModelViewProjectionMatrix TextureMatrix[8] \
        ModelViewMatrixInverse ProjectionMatrixInverse ModelViewProjectionMatrixInverse ModelViewMatrixTranspose \
        ProjectionMatrixTranspose ModelViewProjectionMatrixTranspose ModelViewMatrixInverseTranspose",
    ),
    (None, "uniform mat3", "NormalMatrix"),
    (None, "uniform vec4", "ClipPlane[8] TextureEnvColor[8]"),
    (None, "uniform int", "NumSamples"),
    (None, "uniform struct { highp float near, far, diff; }", "DepthRange"),
    (None, "uniform struct { vec4 color; float density, start, end, scale; }", "Fog"),
    (None, "uniform struct { vec4 ambient; }", "LightModel"),
    (None, "uniform struct { vec4 sceneColor; }", "FrontLightModelProduct"),
    (None, "uniform struct { vec4 ambient, diffuse, specular; }", "FrontLightProduct[8]"),
    (
        None,
        "uniform struct { vec4 emission, ambient, diffuse, specular; float shininess; }",
        "FrontMaterial BackMaterial",
    ),
    (
        None,
        "uniform struct { vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; \
        float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation; }",
        "LightSource[8]",
    ),
];

/// Its channels are apart, since their types vary.
pub const SHADERTOY: Table = &[
    (None, "uniform vec3", "iResolution iChannelResolution[4]"),
    (None, "uniform float", "iTime iTimeDelta iFrameRate iSampleRate iChannelTime[4]"),
    (None, "uniform int", "iFrame"),
    (None, "uniform vec4", "iMouse iDate"),
];

/// What a `ShaderMaterial` gets.
pub const THREE_JS: Table = &[
    (None, "uniform mat4", "viewMatrix"),
    (None, "uniform vec3", "cameraPosition"),
    (None, "uniform bool", "isOrthographic"),
    (VERTEX, "uniform mat4", "modelMatrix modelViewMatrix projectionMatrix"),
    (VERTEX, "uniform mat3", "normalMatrix"),
    (VERTEX, "in vec3", "position normal color instanceColor"),
    (VERTEX, "in vec2", "uv uv1 uv2 uv3"),
    (VERTEX, "in vec4", "tangent skinIndex skinWeight"),
    (VERTEX, "in mat4", "instanceMatrix"),
];

/// Its functions, each without the name that comes after the result's type. The output is in sRGB.
pub const THREE_JS_FUNCTIONS: [(&str, &str); 4] = [
    ("luminance", "float (vec3 light) { return dot(light, vec3(0.2126, 0.7152, 0.0722)); }"),
    ("linearToOutputTexel", TO_SRGB),
    ("sRGBTransferOETF", TO_SRGB),
    (
        "sRGBTransferEOTF",
        "vec4 (vec4 code) { vec3 curve = pow((code.rgb + 0.055) / 1.055, vec3(2.4)); \
         return vec4(mix(code.rgb / 12.92, curve, greaterThan(code.rgb, vec3(0.04045))), code.a); }",
    ),
];
const TO_SRGB: &str = "vec4 (vec4 light) { vec3 curve = 1.055 * pow(light.rgb, vec3(1.0 / 2.4)) - 0.055; \
    return vec4(mix(12.92 * light.rgb, curve, greaterThan(light.rgb, vec3(0.0031308))), light.a); }";

const VERTEX: Option<Stage> = Some(Stage::Vertex);
const FRAGMENT: Option<Stage> = Some(Stage::Fragment);

pub struct Predeclared {
    pub ty: &'static str,
    pub name: &'static str,
    /// `[4]`, or nothing.
    pub size: &'static str,
}

pub fn variables(table: Table, stage: Stage) -> impl Iterator<Item = Predeclared> {
    let rows = table.iter().filter(move |(only, ..)| only.is_none_or(|only| only == stage));
    rows.flat_map(|&(_, ty, names)| {
        names.split(' ').map(move |sized| {
            let (name, size) = sized.split_at(sized.find('[').unwrap_or(sized.len()));
            Predeclared { ty, name, size }
        })
    })
}

pub fn names(table: Table, stage: Stage) -> impl Iterator<Item = &'static str> {
    variables(table, stage).map(|variable| variable.name)
}

/// Whether only the OpenGL of desktops has this name, and only with its fixed functions.
pub fn is_fixed_function(word: &str) -> bool {
    let is_old = |name| {
        !["DepthRange", "NumSamples"].contains(&name)
            && names(OLD_VARIABLES, Stage::Vertex).any(|old| old == name)
    };
    word == "ftransform" || word.strip_prefix("gl_").is_some_and(is_old)
}
