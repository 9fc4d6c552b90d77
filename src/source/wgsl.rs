//! WGSL to SPIR-V, through naga.

use super::compiled::SourceLines;
use super::{Message, RunTool, Tool, ToolOutput};
use crate::ir::Span;
use naga::back::{pipeline_constants::process_overrides, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{ImageClass, Module, Statement, TypeInner};
use std::error::Error;

pub fn to_spirv(text: &str, run: RunTool) -> Result<Vec<u32>, Message> {
    let (words, log) = run(text, Tool::Naga).map_err(|reason| error_at(None, reason))?;
    let mut fields = log.splitn(3, ' ');
    let mut offset = || fields.next()?.parse().ok();
    match (offset(), offset(), fields.next()) {
        (Some(start), Some(end), Some(text)) => Err(Message::error(Span { start, end }, text)),
        _ => Ok(words),
    }
}

/// Runs naga in this process, without any limit. The log is empty, or it has one error: where that starts,
/// where it ends, and its text.
pub fn run_naga(text: &str) -> ToolOutput {
    match parse(text).and_then(|module| write(&module, text)) {
        Ok(words) => (words, String::new()),
        Err(Message { from, to, text, .. }) => (Vec::new(), format!("{from} {to} {text:.2000}")),
    }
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

fn write(module: &Module, text: &str) -> Result<Vec<u32>, Message> {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(module).map_err(|error| {
        error_at(error.spans().last().map(|context| context.0), causes(error.as_inner()))
    })?;
    let unplaced = |error: &dyn Error| error_at(None, causes(error));
    let (module, info) = process_overrides(module, &info, None, &Default::default())
        .map_err(|error| unplaced(&error))?;

    let mut module = module.into_owned();
    let lines = number_statements(&mut module, text);
    // Accesses stay unguarded, so that the robust passes have something to show.
    let options = spv::Options {
        lang_version: (1, 5),
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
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
    restore_lines(&mut words, &lines);
    Ok(words)
}

/// naga finds each statement's line by counting from the start of the source, which takes quadratic time.
/// So it gets a stand-in: one row of spaces, with a column for each line. This moves each statement to its
/// column, and returns the line that each column stands for.
fn number_statements(module: &mut Module, text: &str) -> Vec<u32> {
    let (source_lines, mut lines) = (SourceLines::of(text), Vec::new());
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    let mut blocks: Vec<_> = functions.chain(entry_points).map(|it| &mut it.body).collect();
    while let Some(block) = blocks.pop() {
        for (statement, span) in block.span_iter_mut() {
            if let Some(span) = span {
                let line = source_lines.line_at(span.to_range().map_or(0, |it| it.start as u32));
                if lines.last() != Some(&line) {
                    lines.push(line);
                }
                *span = naga::Span::from(lines.len() - 1..lines.len());
            }
            match statement {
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

/// Gives each `OpLine` the line that its column stands for.
fn restore_lines(words: &mut [u32], lines: &[u32]) {
    let mut offset = super::spirv::HEADER_WORDS;
    while let Some([first, operands @ ..]) = words.get_mut(offset..) {
        if *first & 0xffff == spirv::Op::Line as u32
            && let [_file, line, column, ..] = operands
        {
            *line = lines.get((*column as usize).wrapping_sub(1)).copied().unwrap_or(0);
        }
        offset += (*first >> 16).max(1) as usize;
    }
}

fn error_at(span: Option<naga::Span>, text: impl ToString) -> Message {
    let range = span.and_then(|span| span.to_range()).unwrap_or_default();
    Message::error(Span::new(range.start, range.end), text)
}

fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
