//! Reads the files that arguments name.

use crate::messages::{self, Failure};
use flate2::bufread::MultiGzDecoder;
use nirlab::playground::{Problem, TextRange};
use nirlab::rules::RuleSet;
use nirlab::run::{Inputs, InputsError};
use nirlab::{limits, source};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A file or, for `-`, standard input. It is unpacked if need be, and SPIR-V becomes its listing.
pub fn read_text(path: &str) -> io::Result<String> {
    let too_large = || io::Error::other(limits::Exceeded::Text);
    let (source, size): (Box<dyn Read>, u64) = match path {
        "-" => (Box::new(io::stdin()), 0),
        _ => File::open(path)
            .and_then(|file| Ok((file.metadata()?.len(), file)))
            .map(|(size, file)| (Box::new(file) as _, size))?,
    };
    let limit = limits::TEXT_BYTES as u64;
    if size > limit {
        return Err(too_large());
    }
    let mut source = BufReader::new(source);
    let source: Box<dyn Read> = match source.fill_buf()?.starts_with(&GZIP_MAGIC) {
        true => Box::new(MultiGzDecoder::new(source)),
        false => Box::new(source),
    };
    let mut bytes = Vec::with_capacity(size as usize);
    let mut source = source.take(limit);
    source.read_to_end(&mut bytes)?;
    if bytes.len() as u64 == limit && source.into_inner().read(&mut [0])? > 0 {
        return Err(too_large());
    }
    if source::is_spirv(&bytes) || path.ends_with(".spv") {
        return source::listing(&bytes).map_err(io::Error::other);
    }
    Ok(decode(bytes))
}

/// What is included goes into links and reports. So a stranger's shader gets no file that is not named as shader code.
pub fn read_included(path: &Path) -> Option<String> {
    const CODE: &str = "glsl glslh glslinc hlsl hlsli fx fxh cginc h inc vert frag comp geom tesc tese vs fs vsh fsh";
    let path = path.canonicalize().ok().filter(|path| path.is_file())?;
    let extension = path.extension()?;
    CODE.split(' ').find(|known| extension.eq_ignore_ascii_case(known))?;
    read_text(path.to_str()?).ok()
}

/// Follows a byte order mark, and replaces what is no UTF-8. Plain text is not copied.
pub fn decode(bytes: Vec<u8>) -> String {
    let convert = |bytes: &[u8]| encoding_rs::UTF_8.decode(bytes).0.into_owned();
    match encoding_rs::Encoding::for_bom(&bytes) {
        Some(_) => convert(&bytes),
        None => String::from_utf8(bytes).unwrap_or_else(|error| convert(error.as_bytes())),
    }
}

/// What messages call a file.
pub fn name_of(path: &str) -> &str {
    if path == "-" { "<stdin>" } else { path }
}

/// A file's text and its rules, unless it has a mistake.
pub fn read_rules(path: &str) -> Result<(String, RuleSet), Failure> {
    let name = name_of(path);
    let text = read_text(path).map_err(|error| Failure::about(name, error))?;
    let set = RuleSet::read(&text);
    for problem in Problem::from_diagnostics(&text, &set.errors) {
        messages::print(name, &text, &problem);
    }
    if !set.errors.is_empty() {
        Err(Failure::BadInput)
    } else if set.entries.is_empty() && set.computed == 0 {
        Err(Failure::about(name, "it has no rule, such as (('iadd', a, 0), a)"))
    } else {
        Ok((text, set))
    }
}

pub fn read_inputs(path: &str) -> Result<Inputs, Failure> {
    let text = read_text(path).map_err(|error| Failure::about(path, error))?;
    if text.trim().is_empty() {
        return Err(Failure::about(path, "the file is empty; `{}` asks for the defaults"));
    }
    parse_inputs(path, &text)
}

pub fn parse_inputs(name: &str, text: &str) -> Result<Inputs, Failure> {
    text.parse().map_err(|InputsError { message, position, .. }| {
        let place = position.map(|(line, column)| TextRange::at(line, column));
        Failure::within(name, text, &Problem { place, ..Problem::error(message) })
    })
}
