//! `nirlab draw`

use crate::flags::Job;
use crate::input::Input;
use crate::messages::{Ending, Failure};
use crate::painters::paint_on_all_cores;
use crate::runnable::Runnable;
use nirlab::ir::Stage;

use nirlab::text::Severity;
use std::io;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct DrawArguments {
    #[command(flatten)]
    job: Job,
    /// A JSON file with the uniforms and other inputs; what it lacks gets a default
    #[arg(long, value_name = "FILE")]
    inputs: Option<String>,
    /// The width and the height, in pixels
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = 1..=i64::from(nirlab::limits::PICTURE_SIZE))]
    size: i64,
    /// The file to write, or `-` for standard output
    #[arg(short, long, value_name = "OUT.png")]
    output: String,
}

pub fn draw(DrawArguments { job, inputs, size, output }: &DrawArguments, verbose: bool) -> Ending {
    let size = *size as u32;
    let mut input = Input::open_for(job, &job.input)?;
    if job.entry.is_none() {
        input.prefer(Stage::Fragment);
    }
    let runnable = Runnable::new(input, job, inputs.as_deref(), verbose)?;
    runnable.pair.can_draw(true).map_err(|error| runnable.input.fail(error))?;
    let painted = paint_on_all_cores(&runnable, size);
    runnable.warn_of(&painted.outcome);
    if let Some((reason, instr)) = painted.failure() {
        return Ok(runnable.cannot_tell(&reason, instr));
    }
    runnable.note_inputs(&painted.inputs, &painted.outcome, "--inputs sets them");
    if let count @ 1.. = painted.undefined_pixels {
        let message = format!(
            "{count} pixels have an undefined channel, which is drawn as if each undefined value were 0"
        );
        runnable.input.say(Severity::Warning, message);
    }
    let mut pixels = painted.bytes();
    if runnable.input.session.rises() {
        pixels = pixels.rchunks(4 * size as usize).flatten().copied().collect();
    }
    let png = encode(size, &pixels)?;
    match &**output {
        "-" => crate::output::print(png)?,
        path => std::fs::write(path, png).map_err(|error| Failure::about(path, error))?,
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
