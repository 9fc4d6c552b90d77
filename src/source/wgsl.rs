//! WGSL to SPIR-V, through naga.

use crate::ir::Span;
use naga::back::{pipeline_constants::process_overrides, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::error::Error;

type Failure = (Span, String);

pub fn to_spirv(text: &str) -> Result<Vec<u32>, Failure> {
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        let labels: Vec<_> = error.labels().collect();
        let hints = labels.iter().map(|&(_, hint)| hint).chain(error.notes());
        let hints = hints.filter(|hint| !hint.is_empty() && !error.message().contains(hint));
        let message = [error.message()].into_iter().chain(hints).collect::<Vec<_>>().join("; ");
        (span(labels.first().map(|label| label.0)), message)
    })?;
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).map_err(
            |error| (span(error.spans().last().map(|context| context.0)), causes(error.as_inner())),
        )?;
    let unplaced = |error: &dyn Error| (Span::default(), causes(error));
    let (module, info) = process_overrides(&module, &info, None, &Default::default())
        .map_err(|error| unplaced(&error))?;
    // Accesses stay unguarded, so that the robust passes have something to show.
    let options = spv::Options {
        lang_version: (1, 5),
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        force_loop_bounding: false,
        ray_query_initialization_tracking: false,
        debug_info: Some(spv::DebugInfo {
            source_code: text,
            file_name: "",
            language: spv::SourceLanguage::WGSL,
        }),
        ..spv::Options::default()
    };
    spv::write_vec(&module, &info, &options, None).map_err(|error| unplaced(&error))
}

fn span(place: Option<naga::Span>) -> Span {
    place
        .and_then(|place| place.to_range())
        .map_or(Span::default(), |range| Span::new(range.start, range.end))
}

fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
