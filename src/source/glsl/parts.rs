//! Finds the stages of a file that has several. Each is compiled apart.

use super::lines::{Line, sections, unconditional};
use super::shadertoy;
use crate::ir::Stage;
use crate::source::foreign::ARB_ASSEMBLY;
use crate::source::tokens::words;

#[derive(Default)]
pub struct Part<'a> {
    pub lines: Vec<Line<'a>>,
    pub form: Form,
    /// What the file calls it.
    pub name: Option<&'a str>,
    pub stage: Option<Stage>,
    /// The stage to take if its words show none.
    pub likely_stage: Option<Stage>,
    /// The macro that selects it.
    pub switch: Option<&'a str>,
    /// What stands for a missing `#version`.
    pub version: Option<String>,
    /// Whether it joins several shaders of one stage, which may repeat each other's declarations.
    pub is_joined: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Glsl,
    SpirvAssembly,
    /// With the reason.
    Refused(&'static str),
}

/// The words by which headings and macros name a stage.
const STAGE_WORDS: [(Stage, &str); 6] = [
    (Stage::Vertex, "vertex vert vs"),
    (Stage::TessControl, "control tesc tcs hull"),
    (Stage::TessEvaluation, "evaluation eval tese tes domain"),
    (Stage::Geometry, "geometry geom gs"),
    (Stage::Fragment, "fragment frag fs pixel ps"),
    (Stage::Compute, "compute comp cs"),
];
const FILLERS: &str = "shader stage type program compiling compile build is gl tess tessellation";

/// There is always at least one.
pub fn of<'a>(lines: &[Line<'a>]) -> Vec<Part<'a>> {
    let forms = [of_shader_test, under_headings, of_tabs, one_after_another, under_macros];
    let parts = forms.into_iter().map(|form| form(lines)).find(|parts| !parts.is_empty());
    parts.unwrap_or_else(|| vec![Part { lines: lines.into(), ..Part::default() }])
}

/// `vertex`, `VERTEX_SHADER` or `COMPILING_VS`, but not `VERTEX_COLORS`.
fn stage_named(name: &str) -> Option<Stage> {
    let is_among = |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let words = name.split(|letter: char| !letter.is_ascii_alphabetic());
    let mut telling = words.filter(|word| !word.is_empty() && !is_among(FILLERS, word));
    let word = telling.next().filter(|_| telling.next().is_none())?;
    STAGE_WORDS.iter().find(|(_, names)| is_among(names, word)).map(|&(stage, _)| stage)
}

/// piglit's `.shader_test`, with sections such as `[require]` and `[vertex shader]`.
fn of_shader_test<'a>(lines: &[Line<'a>]) -> Vec<Part<'a>> {
    // Its own comments start with `#`, and a `/*` in one hides nothing.
    let (_, sections) = sections(lines, |line| {
        let name = line.text.trim_end().strip_prefix('[')?.split_once(']')?.0;
        let starts = [
            "require",
            "test",
            "vertex",
            "tessellation",
            "geometry",
            "fragment",
            "compute",
            "shader",
        ];
        starts.contains(&name.split(' ').next()?).then_some(name)
    });
    let required = sections.iter().filter(|(name, _)| *name == "require").flat_map(|it| it.1);
    let version = required.filter_map(|line| required_version(line.text)).next();

    let mut parts: Vec<Part> = Vec::new();
    for (suffix, form) in [
        (" shader", Form::Glsl),
        (" shader spirv", Form::SpirvAssembly),
        (" program", Form::Refused(ARB_ASSEMBLY)),
    ] {
        for &(name, lines) in &sections {
            let Some(stage) = name.strip_suffix(suffix).and_then(stage_named) else { continue };
            match parts.iter_mut().find(|part| part.stage == Some(stage)) {
                Some(part) if form == Form::Glsl => {
                    part.lines.extend(lines);
                    part.is_joined = true;
                }
                Some(_) => {}
                None => {
                    let (lines, stage, version) = (lines.into(), Some(stage), version.clone());
                    parts.push(Part { lines, form, stage, version, ..Part::default() });
                }
            }
        }
    }
    parts.sort_by_key(|part| part.stage.map(|stage| stage as u8));
    if parts.is_empty() && sections.iter().any(|(name, _)| *name == "require") {
        let form = Form::Refused("this `.shader_test` has no section with a shader's code");
        parts.push(Part { form, ..Part::default() });
    }
    parts
}

/// `300 es` for `GLSL ES >= 3.00`.
fn required_version(line: &str) -> Option<String> {
    let (language, number) = line.strip_prefix("GLSL")?.split_once(">=")?;
    let (major, minor) = words(number).next()?.split_once('.')?;
    Some(format!("{major}{minor:0<2} {}", language.trim().to_lowercase()))
}

/// `#shader vertex`, `#type vertex` or `#pragma stage vertex`. What comes before the first is in every stage.
fn under_headings<'a>(lines: &[Line<'a>]) -> Vec<Part<'a>> {
    let (shared, sections) = sections(lines, |line| match line.directive()? {
        ("shader" | "type" | "stage", name) => stage_named(name),
        ("pragma", rest) if rest.starts_with("stage") || rest.starts_with("shader_stage") => {
            stage_named(rest)
        }
        _ => None,
    });
    let part = |(stage, own)| Part {
        lines: [shared, own].concat(),
        stage: Some(stage),
        ..Part::default()
    };
    sections.into_iter().map(part).collect()
}

/// Shadertoy's tabs. Common goes before each of the others.
fn of_tabs<'a>(lines: &[Line<'a>]) -> Vec<Part<'a>> {
    let (first, mut tabs) = sections(lines, |line| shadertoy::tab_name(line.text));
    let has_image = tabs.iter().any(|(name, _)| *name == "Image");
    let mut common = Vec::new();
    if has_image {
        common.extend(first);
    } else if !tabs.is_empty() {
        tabs.push(("Image", first));
    }
    common.extend(tabs.iter().filter(|(name, _)| *name == "Common").flat_map(|it| it.1));
    tabs.retain(|(name, _)| *name != "Common");
    tabs.sort_by_key(|(name, _)| *name != "Image");
    let part = |(name, own): (&'a str, &[Line<'a>])| Part {
        lines: [&common, own].concat(),
        form: shadertoy::refusal_of_tab(name).map_or(Form::Glsl, Form::Refused),
        name: Some(name),
        stage: Some(Stage::Fragment),
        ..Part::default()
    };
    tabs.into_iter().map(part).collect()
}

fn starts_main(line: &Line) -> bool {
    let words: Vec<_> = words(line.code).collect();
    words.windows(3).any(|it| it == ["void", "main", "("]) && !line.code.ends_with(");")
}

/// Whole shaders that were pasted below each other. One ends before the next `#version`, or else with its `main`.
fn one_after_another<'a>(lines: &[Line<'a>]) -> Vec<Part<'a>> {
    let plain: Vec<_> = unconditional(lines).collect();
    let mut starts: Vec<_> =
        plain.iter().filter(|it| it.after("version").is_some()).map(|it| it.number).collect();
    let mains = plain.iter().filter(|line| starts_main(line)).count();
    if mains < 2 {
        return Vec::new();
    } else if starts.len() != mains {
        let (mut depth, mut is_in_main) = (0, false);
        starts = vec![0];
        for line in &plain {
            is_in_main |= starts_main(line);
            depth += line.code.matches('{').count() as i64 - line.code.matches('}').count() as i64;
            if is_in_main && depth == 0 && line.code.contains('}') && starts.len() < mains {
                starts.push(line.number + 1);
                is_in_main = false;
            }
        }
    }
    let pieces = lines.chunk_by(|_, next| starts[1..].binary_search(&next.number).is_err());
    let part = |(position, own): (usize, &[Line<'a>])| {
        let likely_stage = Some(if position == 0 { Stage::Vertex } else { Stage::Fragment });
        Part { lines: own.into(), likely_stage, ..Part::default() }
    };
    pieces.enumerate().map(part).collect()
}

/// `#ifdef VERTEX` around one `main`, and `#ifdef FRAGMENT` or `#else` around another.
fn under_macros<'a>(lines: &[Line<'a>]) -> Vec<Part<'a>> {
    let directives = || lines.iter().filter_map(Line::directive);
    let tested = directives().filter(|(name, _)| name.starts_with("if") || *name == "elif");
    let is_defined = |word| {
        directives().any(|(name, rest)| name == "define" && words(rest).next() == Some(word))
    };
    let mut stages: Vec<(Stage, Option<&str>)> = Vec::new();
    for word in tested.flat_map(|(_, condition)| words(condition)) {
        let stage = stage_named(word).filter(|stage| stages.iter().all(|it| it.0 != *stage));
        stages.extend(stage.filter(|_| !is_defined(word)).map(|stage| (stage, Some(word))));
    }
    match stages[..] {
        _ if lines.iter().filter(|line| starts_main(line)).count() < 2 => stages.clear(),
        [(Stage::Vertex, _)] => stages.push((Stage::Fragment, None)),
        [(Stage::Fragment, _)] => stages.push((Stage::Vertex, None)),
        _ => {}
    }
    stages.sort_by_key(|&(stage, _)| stage as u8);
    let part = |(stage, switch)| Part {
        lines: lines.into(),
        stage: Some(stage),
        switch,
        ..Part::default()
    };
    stages.into_iter().map(part).collect()
}
