//! Links. All of a reproducer is in the URL's fragment, so no server sees the shader, and no service
//! has to outlive the bug report. `docs/links.md` describes the format.

use super::{Reproducer, SelectedLines, Tab};
use crate::limits::{self, Exceeded, LINK_BYTES};
use crate::passes::{PASSES, Pipeline, PipelineError};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};
use flate2::{Compress, Compression, FlushCompress, Status};
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags::*};

/// Frozen: changing one byte of it breaks every `v1` link. A new dictionary needs a new version.
const DICTIONARY: &[u8] = include_bytes!("dictionary_v1.txt");

/// Of zlib's header: the flag in its second byte after which four bytes name a dictionary, and one without it.
const NAMES_DICTIONARY: u8 = 0x20;
const PLAIN_HEADER: [u8; 2] = [0x78, 0x01];

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::URL_SAFE,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("this is no nirlab link: it has no `#v1.` in it")]
    NotALink,
    #[error("the link has format {0}, which needs a newer nirlab")]
    TooNew(u32),
    #[error("the link is cut off after {0} characters of data; copy it again, to its very end")]
    CutOff(usize),
    #[error("the link is damaged within its first {0} characters of data; copy it again")]
    Damaged(usize),
    #[error("the link's line `{line:.60}` cannot be read: {reason}")]
    Setting { line: String, reason: SettingError },
    #[error(transparent)]
    TooLarge(#[from] Exceeded),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingError {
    #[error("expected a number")]
    NoNumber,
    #[error(transparent)]
    Pass(PipelineError),
}

impl Reproducer {
    pub fn to_link(&self, base: &str) -> Result<String, LinkError> {
        let content = self.settings() + "\n" + &self.input;
        if content.len() > LINK_BYTES {
            return Err(Exceeded::Link.into());
        }
        let page = base.split('#').next().unwrap_or(base);
        Ok(format!("{page}#v1.{}", deflate(content.as_bytes()).ok_or(Exceeded::Link)?))
    }

    pub fn from_link(link: &str) -> Result<Self, LinkError> {
        let fragment =
            link.split_once("#v").or_else(|| link.split_once("%23v")).ok_or(LinkError::NotALink)?.1;
        let (version, data) = fragment.split_once('.').unwrap_or((fragment, ""));
        match version.parse() {
            Ok(1) => {}
            Ok(later @ 2..) => return Err(LinkError::TooNew(later)),
            _ => return Err(LinkError::NotALink),
        }
        let content = inflate(data, LINK_BYTES, Exceeded::Link)?;
        let content = String::from_utf8_lossy(&content);
        let (settings, input) = content.split_once("\n\n").unwrap_or((&content, ""));
        let mut reproducer = Self { input: input.into(), ..Self::default() };
        for line in settings.lines() {
            reproducer
                .apply(line)
                .map_err(|reason| LinkError::Setting { line: line.into(), reason })?;
            // The list of a pipeline at its limit also has the usual passes, switched off.
            if reproducer.steps.len() > limits::PASSES + PASSES.len() {
                return Err(Exceeded::Passes.into());
            }
        }
        // `apply` has put a line break after the last line of each too.
        reproducer.run_inputs.pop();
        reproducer.note.pop();
        reproducer.definitions.pop();
        Ok(reproducer)
    }

    /// A line for each setting that is not the default.
    fn settings(&self) -> String {
        let view = self.view;
        let settings = [
            Some(format!("nirlab {}", self.version)),
            (view.shader != 0).then(|| format!("shader {}", view.shader)),
            view.against.map(|shader| format!("against {shader}")),
            view.step.map(|step| format!("step {step}")),
            self.part.map(|part| format!("part {part}")),
            view.unified.then(|| "layout unified".into()),
            view.unfolded.then(|| "folded false".into()),
            (view.tab != Tab::default()).then(|| format!("tab {}", view.tab)),
            view.form.map(|form| format!("form {form}")),
            self.lines.map(|SelectedLines { is_after, first, last }| {
                format!("lines {} {first} {last}", if is_after { "after" } else { "before" })
            }),
            self.result.map(|checksum| format!("result {checksum:08x}")),
        ];
        let steps = self
            .steps
            .iter()
            .map(|(step, is_on)| format!("{} {step}", if *is_on { "on" } else { "off" }));
        let texts =
            [("inputs", &self.run_inputs), ("note", &self.note), ("define", &self.definitions)]
                .into_iter()
                .filter(|(_, text)| !text.is_empty());
        let texts =
            texts.flat_map(|(key, text)| text.split('\n').map(move |line| format!("{key} {line}")));
        settings.into_iter().flatten().chain(steps).chain(texts).map(|line| line + "\n").collect()
    }

    fn apply(&mut self, line: &str) -> Result<(), SettingError> {
        let (key, value) = line.split_once(' ').unwrap_or((line, ""));
        let number = || value.parse().map_err(|_| SettingError::NoNumber);
        match key {
            "nirlab" => self.version = value.into(),
            "result" => self.result = u32::from_str_radix(value, 16).ok(),
            "shader" => self.view.shader = number()?,
            "against" => self.view.against = Some(number()?),
            "step" => self.view.step = Some(number()?),
            "part" => self.part = Some(number()?),
            "layout" => self.view.unified = value == "unified",
            "folded" => self.view.unfolded = value == "false",
            "tab" => self.view.tab = value.parse().unwrap_or(self.view.tab),
            "form" => self.view.form = value.parse().ok(),
            "lines" => self.lines = lines(value),
            "inputs" => self.run_inputs += &format!("{value}\n"),
            "note" => self.note += &format!("{value}\n"),
            "define" => self.definitions += &format!("{value}\n"),
            "on" | "off" => match Pipeline::as_published(value) {
                Ok(Pipeline(steps)) => {
                    self.steps.extend(steps.into_iter().map(|step| (step, key == "on")))
                }
                // A later release lists passes that this one lacks. Only those that run matter.
                Err(error) if key == "on" => return Err(SettingError::Pass(error)),
                Err(_) => {}
            },
            // A later release may add settings.
            _ => {}
        }
        Ok(())
    }
}

/// `after 3 7`
fn lines(text: &str) -> Option<SelectedLines> {
    let [side, first, last] = text.split(' ').collect::<Vec<_>>()[..] else { return None };
    Some(SelectedLines {
        is_after: side == "after",
        first: first.parse().ok()?,
        last: last.parse().ok()?,
    })
}

/// The data of a link with this content.
pub(crate) fn deflate(content: &[u8]) -> Option<String> {
    let mut compressor = Compress::new(Compression::best(), true);
    compressor.set_dictionary(DICTIONARY).ok()?;
    // Deflate never grows its input by more than this.
    let mut bytes = Vec::with_capacity(content.len() + content.len() / 8 + 128);
    let status = compressor.compress_vec(content, &mut bytes, FlushCompress::Finish).ok()?;
    (status == Status::StreamEnd).then(|| BASE64.encode(bytes))
}

/// The content of a link's data. It stops with `excess` as soon as that is over the limit.
pub(crate) fn inflate(data: &str, limit: usize, excess: Exceeded) -> Result<Vec<u8>, LinkError> {
    // Mail wraps and quotes a long link, and prose puts punctuation after it.
    let letters = data.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'>');
    let letters: Vec<_> =
        letters.take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).collect();
    let whole_bytes = &letters[..letters.len() - usize::from(letters.len() % 4 == 1)];
    let mut bytes = BASE64.decode(whole_bytes).map_err(|_| LinkError::Damaged(letters.len()))?;

    // miniz_oxide takes no dictionary by name. So it gets a header that names none, and finds the
    // dictionary in front of its output.
    let mut read = 0;
    if bytes.get(1).is_some_and(|flags| flags & NAMES_DICTIONARY != 0) {
        let end_of_name = bytes.get_mut(4..6).ok_or(LinkError::CutOff(letters.len()))?;
        end_of_name.copy_from_slice(&PLAIN_HEADER);
        read = 4;
    }
    let flags = TINFL_FLAG_PARSE_ZLIB_HEADER
        | TINFL_FLAG_HAS_MORE_INPUT
        | TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
    let (mut state, mut output) = (DecompressorOxide::new(), DICTIONARY.to_vec());
    loop {
        let start = output.len();
        output.resize(start + (1 << 16), 0);
        let (status, taken, written) =
            decompress(&mut state, &bytes[read..], &mut output, start, flags);
        read += taken;
        output.truncate(start + written);
        match status {
            _ if output.len() - DICTIONARY.len() > limit => return Err(excess.into()),
            TINFLStatus::HasMoreOutput => {}
            TINFLStatus::Done => return Ok(output.split_off(DICTIONARY.len())),
            TINFLStatus::NeedsMoreInput => return Err(LinkError::CutOff(letters.len())),
            _ => return Err(LinkError::Damaged((read * 4).div_ceil(3))),
        }
    }
}
