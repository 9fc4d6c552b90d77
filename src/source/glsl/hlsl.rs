//! HLSL to SPIR-V, through glslang. It compiles one entry point at a time, and has to be told which.

use super::draft::Draft;
use super::includes::Files;
use super::lines::lines;
use super::preprocess::Preprocessing;
use super::syntax::Syntax;
use crate::ir::{Span, Stage};
use crate::limits::{self, Exceeded};
use crate::source::built::{Build, Built};
use crate::source::spirv::{HIDDEN, Linking};
use crate::source::tokens::{Source, is_name, without_comments};
use crate::source::{CompilerFailure, Message, Rules, RunGlslang, TakenAs, directive};

/// The attributes before a function, and then the semantics of its results, that show its stage.
const ATTRIBUTES: [(Stage, &str); 4] = [
    (Stage::Compute, "numthreads"),
    (Stage::Geometry, "maxvertexcount"),
    (Stage::TessControl, "outputcontrolpoints"),
    (Stage::TessEvaluation, "domain"),
];
const SEMANTICS: [(Stage, &str); 5] = [
    (Stage::Vertex, "sv_position"),
    (Stage::Vertex, "position"),
    (Stage::Fragment, "sv_target"),
    (Stage::Fragment, "sv_depth"),
    (Stage::Fragment, "color"),
];

pub fn build(source: &Source, glslang: RunGlslang) -> Result<Build, CompilerFailure> {
    let modules = modules(source, glslang)?.unwrap_or_else(|error| vec![Built::failure(error)]);
    Ok(Build {
        modules,
        taken_as: TakenAs { dialect: "hlsl".into(), stage: String::new() },
        rises: false,
    })
}

fn modules(
    source: &Source,
    glslang: RunGlslang,
) -> Result<Result<Vec<Built>, Message>, CompilerFailure> {
    let refusal = |text: String| Ok(Err(Message::error(Span::default(), text)));
    let code = without_comments(source.text);
    let lines = lines(source.text, &code);
    let (own, files) = Files::of(&lines);
    let Ok(spliced) = &files.splice(own) else {
        return refusal(Exceeded::Preprocessed.to_string());
    };
    let preprocessing = Preprocessing {
        spliced,
        dialect: None,
        stage: Stage::Fragment,
        switch: None,
        appendix: "",
    };
    let preprocessed = match preprocessing.run(source, glslang)? {
        Ok(preprocessed) => preprocessed,
        Err(error) => return Ok(Err(error)),
    };
    let syntax = &Syntax::of(preprocessed.tokens());

    let mut entries = entry_points(syntax);
    if entries.is_empty() {
        // Without a stage to go by, compiling still finds the typo that hides the entry point.
        let named = directive(source.text, "stage").and_then(|(name, _)| Stage::named(name));
        entries.push(("main", named.unwrap_or(Stage::Fragment)));
    } else if entries.len() > limits::ENTRY_POINTS {
        return refusal(Exceeded::EntryPoints.to_string());
    }
    let compile = |(name, stage): (&str, Stage)| {
        let mut draft = Draft::of(syntax);
        syntax
            .mentions("main")
            .iter()
            .for_each(|&at| draft.words[at] = format!("{HIDDEN}main").into());
        syntax.mentions(name).iter().for_each(|&at| draft.words[at] = "main".into());
        let built = draft.compile(stage, Rules::Hlsl, source, glslang)?.built;
        Ok(Built {
            name: Some(name.into()),
            stage: Some(stage),
            linking: Some(linking(syntax)),
            ..built
        })
    };
    entries.into_iter().map(compile).collect::<Result<_, _>>().map(Ok)
}

/// The functions that nothing calls, and whose stage shows.
fn entry_points<'a>(syntax: &Syntax<'a>) -> Vec<(&'a str, Stage)> {
    let (mut entries, mut start) = (Vec::new(), 0);
    for position in (0..syntax.tokens.len()).filter(|&at| syntax.parent(at).is_none()) {
        let name = syntax.before(position);
        match syntax.word(position) {
            ";" | "}" => start = position + 1,
            "(" if is_name(name)
                && syntax
                    .mentions(name)
                    .iter()
                    .filter(|&&at| syntax.word(at + 1) == "(")
                    .count()
                    == 1 =>
            {
                entries.extend(stage_of(syntax, start, position).map(|stage| (name, stage)));
            }
            _ => {}
        }
    }
    entries
}

/// A function's declaration is from `start` on, and has its `parameters` in this bracket.
fn stage_of(syntax: &Syntax, start: usize, parameters: usize) -> Option<Stage> {
    let end = syntax.partner(parameters);
    let attribute = ATTRIBUTES.iter().find(|(_, name)| {
        (start..parameters)
            .any(|at| syntax.before(at) == "[" && syntax.word(at).eq_ignore_ascii_case(name))
    });
    let mut results = semantics_of(syntax, parameters.wrapping_sub(2), end + 1);
    for output in (parameters..end).filter(|&at| ["out", "inout"].contains(&syntax.word(at))) {
        results.extend(semantics_of(syntax, output + 1, output + 3));
    }
    let is_result = |name: &str| {
        results.iter().any(|it| it.trim_end_matches(char::is_numeric).eq_ignore_ascii_case(name))
    };
    attribute.or(SEMANTICS.iter().find(|(_, name)| is_result(name))).map(|&(stage, _)| stage)
}

/// The semantic after a `colon`, and those of the members if the type is a struct.
fn semantics_of<'a>(syntax: &Syntax<'a>, ty: usize, colon: usize) -> Vec<&'a str> {
    let definition =
        syntax.mentions(syntax.word(ty)).iter().find(|&&at| syntax.before(at) == "struct");
    let members = definition.map_or(0..0, |&name| name..syntax.partner(name + 1));
    members
        .chain([colon])
        .filter(|&at| syntax.word(at) == ":")
        .map(|at| syntax.word(at + 1))
        .collect()
}

/// `t0` and `u0` both become binding 0. What is written keeps its number, and what is only read makes way.
fn linking(syntax: &Syntax) -> Linking {
    let written =
        syntax.mentions("register").iter().filter(|&&at| syntax.word(at + 2).starts_with('u'));
    let bound = written.map(|&at| syntax.word(at.wrapping_sub(2)).into()).collect();
    Linking { bound, ..Linking::default() }
}
