//! Rewrites a dialect's names as those of the version that glslang compiles, and declares what that lacks.

use super::dialect::{Dialect, Platform};
use super::draft::Draft;
use super::predeclared::{
    OLD_VARIABLES, Predeclared, SHADERTOY, THREE_JS, THREE_JS_FUNCTIONS, Table, variables,
};
use super::syntax::Kind;
use crate::ir::Stage;
use crate::source::spirv::HIDDEN;
use rustc_hash::{FxHashMap, FxHashSet};

const NEVER: u32 = u32::MAX;

/// Keywords and functions, with the versions of desktop GLSL and of ES that took them. Before, they were free.
const TAKEN_NAMES: [(u32, u32, &str); 9] = [
    (120, 300, "transpose outerProduct centroid"),
    (
        130,
        300,
        "round roundEven trunc modf isnan isinf sinh cosh tanh asinh acosh atanh flat smooth uint uvec2 uvec3 \
        uvec4 textureProj textureLod textureGrad textureSize textureOffset texelFetch",
    ),
    (150, 300, "inverse determinant layout"),
    (330, 300, "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat"),
    (
        420,
        300,
        "packHalf2x16 unpackHalf2x16 packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16",
    ),
    (
        400,
        310,
        "frexp ldexp bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse uaddCarry usubBorrow \
        umulExtended imulExtended packUnorm4x8 unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8 textureGather barrier",
    ),
    (400, 320, "fma sample patch precise"),
    (430, 310, "buffer shared coherent restrict readonly writeonly imageLoad imageStore imageSize"),
    // These are reserved or of an extension, so no shader can mean glslang's where it declares its own.
    (
        NEVER,
        NEVER,
        "sampler subroutine noperspective filter common active partition resource double dvec2 dvec3 dvec4 \
        min3 max3 mid3 average averageRounded addSaturate subtractSaturate absoluteDifference countLeadingZeros \
        countTrailingZeros pack16 pack32 pack64 unpack8 unpack16 unpack32 noise1 noise2 noise3 noise4",
    ),
];

pub fn modernize(draft: &mut Draft, dialect: Dialect, stage: Stage) {
    draft.header = format!("#version {}\n", dialect.compiled_version());
    rename_old_words(draft, stage);
    hide_taken_names(draft, dialect);
    declare_old_variables(draft, stage);
    compute_unfolded_constants(draft);
    match dialect.platform {
        Platform::Shadertoy => declare_missing(draft, SHADERTOY, stage),
        Platform::ThreeJs => {
            declare_missing(draft, THREE_JS, stage);
            for (name, code) in THREE_JS_FUNCTIONS {
                if draft.syntax.has(name) && !draft.syntax.declares(name) {
                    draft.prologue += &code.replacen('(', &format!("{name}("), 1);
                }
            }
        }
        _ => {}
    }
}

/// Shaders of one stage that are linked together may each declare the same thing.
pub fn drop_repeated_declarations(draft: &mut Draft) {
    let (syntax, mut start, mut seen) = (draft.syntax, 0, FxHashSet::default());
    for end in (0..syntax.tokens.len()).filter(|&at| syntax.parent(at).is_none()) {
        let ends_function = syntax.word(end) == "}" && syntax.before(syntax.partner(end)) == ")";
        if syntax.word(end) == ";"
            && !seen.insert((start..end).map(|at| syntax.word(at)).collect::<Vec<_>>())
        {
            draft.words[start..=end].fill("".into());
        }
        if syntax.word(end) == ";" || ends_function || syntax.word(end).starts_with('#') {
            start = end + 1;
        }
    }
}

fn varying(stage: Stage) -> &'static str {
    if stage == Stage::Vertex { "out" } else { "in" }
}

fn rename_old_words(draft: &mut Draft, stage: Stage) {
    let syntax = draft.syntax;
    let functions: FxHashSet<_> =
        syntax.of_kind(Kind::Function).map(|it| syntax.word(it.name)).collect();
    for position in 0..syntax.tokens.len() {
        let (word, next) = (syntax.word(position), syntax.word(position + 1));
        let is_in_layout =
            || syntax.parent(position).is_some_and(|open| syntax.before(open) == "layout");
        draft.words[position] = match word {
            "attribute" if stage == Stage::Vertex => "in".into(),
            "varying" if ["in", "out"].contains(&next) => "".into(),
            "varying" => varying(stage).into(),
            "invariant" if stage == Stage::Fragment && ["varying", "in"].contains(&next) => {
                "".into()
            }
            "gl_FragDepthEXT" => "gl_FragDepth".into(),
            "gl_InstanceIDARB" => "gl_InstanceID".into(),
            // The driver picks the offsets of these layouts, and may pick those of `std140`.
            "shared" | "packed" if is_in_layout() => "std140".into(),
            _ if next != "(" || functions.contains(word) => continue,
            "ftransform" => "old_ftransform".into(),
            _ => match (texture_function(word, "texture"), texture_function(word, "shadow")) {
                (Some(function), _) => function.into(),
                (_, Some(function)) if word.ends_with("EXT") => function.into(),
                // The old functions give the result of the comparison as a grey.
                (_, Some(function)) => {
                    draft.append(
                        syntax.partner(position + 1),
                        ") * vec4(1, 1, 1, 0) + vec4(0, 0, 0, 1))",
                    );
                    format!("(vec4({function}").into()
                }
                _ => continue,
            },
        };
    }
}

/// Today's name for one such as `texture2DLodEXT`.
fn texture_function(name: &str, start: &str) -> Option<String> {
    let rest = name.strip_prefix(start)?;
    let shapes = ["1DArray", "1D", "2DRect", "2DArray", "2D", "3D", "Cube"];
    let rest = shapes.iter().find_map(|shape| rest.strip_prefix(shape))?;
    let variant = rest.trim_end_matches("EXT").trim_end_matches("ARB");
    ["", "Proj", "Lod", "ProjLod", "Grad", "ProjGrad"]
        .contains(&variant)
        .then(|| format!("texture{variant}"))
}

/// Keeps glslang from taking the shader's own `round` or `sample` for the later built-in.
fn hide_taken_names(draft: &mut Draft, dialect: Dialect) {
    let (syntax, version) = (draft.syntax, dialect.version);
    let later = TAKEN_NAMES
        .iter()
        .filter(|(desktop, es, _)| version.number < *if version.is_es { es } else { desktop });
    let mut free: FxHashSet<_> = later.flat_map(|(.., names)| names.split(' ')).collect();
    // The old texture functions have just become calls of this one.
    free.insert("texture");
    let has_texture = version.number >= if version.is_es { 300 } else { 130 };

    let mut is_callable = FxHashMap::<&str, bool>::default();
    for declaration in syntax.declarations.iter().filter(|it| free.contains(syntax.word(it.name))) {
        let name = syntax.word(declaration.name);
        let overloads = name == "texture" && has_texture;
        *is_callable.entry(name).or_default() |=
            matches!(declaration.kind, Kind::Function | Kind::Struct) && !overloads;
    }
    for (name, is_callable) in is_callable {
        for &position in
            syntax.mentions(name).iter().filter(|&&at| is_callable || syntax.word(at + 1) != "(")
        {
            draft.words[position] = format!("{HIDDEN}{name}").into();
        }
    }
}

/// `gl_X` becomes `old_X`, since a name may not start with `gl_`.
fn declare_old_variables(draft: &mut Draft, stage: Stage) {
    let (syntax, transforms) =
        (draft.syntax, draft.syntax.has("ftransform") && stage == Stage::Vertex);
    for Predeclared { ty, name, size } in variables(OLD_VARIABLES, stage) {
        let old_name = format!("gl_{name}");
        let mut is_used = transforms && ["Vertex", "ModelViewProjectionMatrix"].contains(&name);
        for &position in syntax.mentions(&old_name).iter().filter(|&&at| syntax.before(at) != ".") {
            draft.words[position] = format!("old_{name}").into();
            is_used = true;
        }
        if is_used && !syntax.declares(&old_name) {
            draft.prologue +=
                &format!("{} old_{name}{size}; ", ty.replace("varying", varying(stage)));
        }
    }
    if transforms {
        draft.prologue +=
            "vec4 old_ftransform() { return old_ModelViewProjectionMatrix * old_Vertex; } ";
    }
}

/// GLSL lets a constant call any built-in, but glslang does not fold those of matrices. So such a constant becomes a
/// variable, and so does each one that is made from it.
fn compute_unfolded_constants(draft: &mut Draft) {
    let syntax = draft.syntax;
    let builtins = ["transpose", "inverse", "determinant", "outerProduct", "matrixCompMult"];
    let mut unfolded: FxHashSet<_> =
        builtins.into_iter().filter(|name| !syntax.declares(name)).collect();
    let globals: Vec<_> = syntax.of_kind(Kind::Global).collect();
    for statement in globals.chunk_by(|a, b| a.qualifiers == b.qualifiers) {
        let first = statement[0];
        let Some(keyword) = first.qualifiers.clone().find(|&at| syntax.word(at) == "const") else {
            continue;
        };
        let mut rest = first.name..syntax.next_mention(";", first.name).unwrap_or(0);
        if rest.any(|at| unfolded.contains(syntax.word(at))) {
            draft.words[keyword] = "".into();
            unfolded.extend(statement.iter().map(|it| syntax.word(it.name)));
        }
    }
}

fn declare_missing(draft: &mut Draft, table: Table, stage: Stage) {
    let syntax = draft.syntax;
    for Predeclared { ty, name, size } in variables(table, stage) {
        // A local of this name needs no input. It hides one only from its declaration to the end of its scope.
        let hiding = syntax
            .declarations
            .iter()
            .filter(|it| syntax.word(it.name) == name && it.kind != Kind::Member);
        let scopes: Vec<_> = hiding.map(|it| (it.name, syntax.reach(it))).collect();
        let is_free = |&at: &usize| {
            syntax.before(at) != "."
                && !scopes.iter().any(|(own, reach)| at == *own || reach.contains(&at))
        };
        if !syntax.declares(name) && syntax.mentions(name).iter().any(is_free) {
            draft.prologue += &format!("{ty} {name}{size}; ");
        }
    }
}
