//! WGSL to SPIR-V, through naga.

use super::built::{Build, Built, amend_instructions};
use super::tokens::{Source, tokens, words};
use super::{Message, TakenAs, braces, directive};
use crate::ir::Span;
use naga::back::{pipeline_constants::process_overrides, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Barrier, ImageClass, Module, Statement, TypeInner};
use spirv::Op;
use std::error::Error;

/// The dialect that leaves indices as they are, so that the robust passes have something to show.
const UNGUARDED: &str = "wgsl-unguarded";

pub fn build(source: &Source) -> Build {
    let is_guarded = directive(source.text, "language").is_none_or(|(name, _)| name != UNGUARDED);
    let module = refuse_imports(source).and_then(|()| {
        parse(&with_subgroups_implied(source.text)).map_err(|error| {
            braces::misplaced_before(source, &source.tokens(), error.from).unwrap_or(error)
        })
    });
    let words = module.and_then(|module| write(&module, source, is_guarded));
    let dialect = if is_guarded { "wgsl" } else { UNGUARDED }.into();
    Build {
        taken_as: TakenAs { dialect, stage: String::new() },
        ..Build::of(words.map(|words| Built { words, ..Built::default() }))
    }
}

/// Engines add imports and `#ifdef` to WGSL, and resolve them before a compiler sees the text.
fn refuse_imports(source: &Source) -> Result<(), Message> {
    let all = source.tokens();
    let starts_line = |at: usize| at == 0 || all[at - 1].line != all[at].line;
    let is_import = |at: usize| all[at].word == "#" || all[at].word == "import" && starts_line(at);
    let Some(first) = (0..all.len()).find(|&at| is_import(at)) else { return Ok(()) };
    Err(Message::error(
        source.lines.span(all[first].line),
        "imports and `#` lines are not WGSL, but additions of Bevy's naga_oil or of WESL; \
         paste in what is imported, and keep one branch of each `#ifdef`",
    ))
}

/// naga has the subgroup ops, but refuses the directive that WGSL requires for them. Each byte keeps its place.
fn with_subgroups_implied(text: &str) -> String {
    let mut implied = text.to_owned();
    for (start, _) in tokens(text).filter(|&(_, word)| word == "enable") {
        let Some(length) = text[start..].find(';') else { break };
        let old = &text[start..=start + length];
        let extensions = words(old).skip(1).filter(|word| ![",", ";"].contains(word));
        let (subgroups, others): (Vec<_>, Vec<_>) = extensions.partition(|&it| it == "subgroups");
        let new =
            if others.is_empty() { String::new() } else { format!("enable {};", others.join(",")) };
        if !subgroups.is_empty() && new.len() <= old.len() {
            implied.replace_range(
                start..=start + length,
                &(new.clone() + &" ".repeat(old.len() - new.len())),
            );
        }
    }
    implied
}

fn parse(text: &str) -> Result<Module, Message> {
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        // naga reports this limit as a fault of its own.
        if error.notes().any(|note| note.contains("recursion limit")) {
            return error_at(None, "the WGSL is over the limit of 200 levels of nesting");
        }
        let labels: Vec<_> = error.labels().collect();
        let hints = labels.iter().map(|&(_, hint)| hint).chain(error.notes());
        let hints = hints.filter(|hint| !hint.is_empty() && !error.message().contains(hint));
        let message = [error.message()].into_iter().chain(hints).collect::<Vec<_>>().join("; ");
        error_at(labels.first().map(|label| label.0), message)
    })?;
    // naga accepts this type, and then panics when it is to write it.
    if module.types.iter().any(|(_, ty)| is_external_texture(&ty.inner)) {
        let mut globals = module.global_variables.iter();
        let user = globals.find(|(_, it)| is_external_texture(&module.types[it.ty].inner));
        let span = user.map(|(handle, _)| module.global_variables.get_span(handle));
        return Err(error_at(span, "nirlab does not support `texture_external`"));
    }
    Ok(module)
}

fn is_external_texture(ty: &TypeInner) -> bool {
    matches!(ty, TypeInner::Image { class: ImageClass::External, .. })
}

fn write(module: &Module, source: &Source, is_guarded: bool) -> Result<Vec<u32>, Message> {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(module).map_err(|error| {
        error_at(error.spans().last().map(|context| context.0), causes(error.as_inner()))
    })?;
    let unplaced = |error: &dyn Error| error_at(None, causes(error));
    let (module, info) = process_overrides(module, &info, None, &Default::default())
        .map_err(|error| unplaced(&error))?;

    let mut module = module.into_owned();
    let lines = prepare_statements(&mut module, source);
    let guard = if is_guarded { BoundsCheckPolicy::Restrict } else { BoundsCheckPolicy::Unchecked };
    let options = spv::Options {
        lang_version: (1, 5),
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        bounds_check_policies: BoundsCheckPolicies {
            index: guard,
            buffer: guard,
            image_load: guard,
            binding_array: guard,
        },
        force_loop_bounding: false,
        ray_query_initialization_tracking: false,
        debug_info: Some(spv::DebugInfo {
            source_code: &" ".repeat(lines.len()),
            file_name: "",
            language: spv::SourceLanguage::WGSL,
        }),
        ..spv::Options::default()
    };
    let mut words =
        spv::write_vec(&module, &info, &options, None).map_err(|error| unplaced(&error))?;
    amend_instructions(&mut words, |op, instruction| match (op, instruction) {
        (Op::Line, [_, _file, line, column, ..]) => {
            *line = lines.get((*column as usize).wrapping_sub(1)).copied().unwrap_or(0);
        }
        (Op::MemoryBarrier, [first, operands @ ..]) => {
            *first = 1 << 16 | Op::DemoteToHelperInvocation as u32;
            operands.fill(1 << 16 | Op::Nop as u32);
        }
        _ => {}
    });
    Ok(words)
}

/// Puts in two kinds of stand-ins, which are replaced in the SPIR-V.
///
/// - naga finds each statement's line by counting from the start of the source, which takes quadratic time.
///   So it gets one row of spaces, with a column for each line. This returns the line of each column.
/// - WGSL's `discard` demotes, but naga's ends the invocation. It becomes a memory barrier, which WGSL lacks.
fn prepare_statements(module: &mut Module, source: &Source) -> Vec<u32> {
    let mut lines = Vec::new();
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    let mut blocks: Vec<_> = functions.chain(entry_points).map(|it| &mut it.body).collect();
    while let Some(block) = blocks.pop() {
        for (statement, span) in block.span_iter_mut() {
            if let Some(span) = span {
                let line = source.lines.line_at(span.to_range().map_or(0, |it| it.start as u32));
                if lines.last() != Some(&line) {
                    lines.push(line);
                }
                *span = naga::Span::from(lines.len() - 1..lines.len());
            }
            match statement {
                Statement::Kill => *statement = Statement::MemoryBarrier(Barrier::empty()),
                Statement::Block(inner) => blocks.push(inner),
                Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                Statement::Switch { cases, .. } => {
                    blocks.extend(cases.iter_mut().map(|case| &mut case.body));
                }
                _ => {}
            }
        }
    }
    lines
}

fn error_at(span: Option<naga::Span>, text: impl ToString) -> Message {
    let range = span.and_then(|span| span.to_range()).unwrap_or_default();
    Message::error(Span::new(range.start, range.end), format!("{:.2000}", text.to_string()))
}

fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
