//! `nirlab draw`

use crate::Job;
use crate::input::Input;
use crate::messages::{CANNOT_TELL, Failure, Outcome};
use crate::run::Runnable;
use nirlab::check::Drawing;
use nirlab::interp::Area;
use nirlab::ir::Stage;
use nirlab::playground::Problem;
use nirlab::text::Severity;
use std::io;
use std::process::ExitCode;

pub fn draw(job: &Job, inputs_path: Option<&str>, size: u32, path: &str, verbose: bool) -> Outcome {
    let mut input = Input::open_for(job, &job.input)?;
    if job.entry.is_none() {
        input.prefer(Stage::Fragment);
    }
    let runnable = Runnable::new(input, job, inputs_path, verbose)?;
    if let Some(reason) = runnable.pair.refusal_to_draw(true) {
        return Err(Failure::input(&runnable.input.name, "", &Problem::error(reason)));
    }
    let drawing = Drawing { is_after: true, area: Area::whole(size), probed: None };
    let painted = runnable.pair.paint(&drawing, runnable.given.clone());
    runnable.warn_of(&painted.outcome);
    if let Some((reason, instr)) = painted.failure() {
        runnable.say(Severity::Error, format!("cannot tell: {reason}"), instr);
        return Ok(CANNOT_TELL.into());
    }
    runnable.note_inputs(&painted.inputs, &painted.outcome, "--inputs sets them");
    if let count @ 1.. = painted.undefined_pixels {
        runnable.say(
            Severity::Warning,
            format!("{count} pixels have an undefined channel, which is drawn as 0"),
            None,
        );
    }
    let png = encode(size, &painted.bytes());
    match path {
        "-" => crate::output::print(png?)?,
        _ => std::fs::write(path, png?)
            .map_err(|error| Failure::input(path, "", &Problem::error(error)))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn encode(size: u32, pixels: &[u8]) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size, size);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(file)
}
