//! `#include`. The included files stand at the end of the source, each under a line with its name, so that the
//! editor, a link and a report hold all of a shader.

use super::lines::{Line, lines, sections};
use crate::limits::{self, Exceeded};
use crate::source::Language;
use crate::source::spirv::HIDDEN;
use crate::source::tokens::{cleaned, without_comments};
use rustc_hash::{FxHashMap, FxHashSet};

const HEADING: &str = "// included file: ";
const MAX_DEPTH: usize = 64;

/// Those of three.js's chunks that have code under a material's default settings, and that nirlab has.
const CHUNKS: &str = include_str!("three.glsl");
/// These have none, since fog, skinning and the like are off.
const EMPTY_CHUNKS: &str = "alphahash_ alphamap_ alphatest_ aomap_ batching_ clipping_planes_ color_ displacementmap_ \
    dithering_ fog_ logdepthbuf_ map_ morph premultiplied_alpha_ shadowmap_ skin tonemapping_fragment uv_";

/// Appends the files that a source includes, as far as `read` finds them. It gets paths from the source's folder.
pub fn with_included_files(
    mut text: String,
    mut read: impl FnMut(&str) -> Option<String>,
) -> String {
    if !matches!(Language::of(&text), Some(Language::Glsl | Language::Hlsl)) {
        return text;
    }
    let mut present: FxHashSet<String> =
        text.lines().filter_map(heading).map(String::from).collect();
    let mut waiting = vec![(String::new(), text.clone())];
    while let Some((includer, content)) = waiting.pop() {
        let content = cleaned(&content);
        for line in lines(&content, &without_comments(&content)) {
            let paths = line.after("include").map_or(Vec::new(), |it| paths(&includer, it));
            if text.len() > limits::SOURCE_BYTES || paths.iter().any(|path| present.contains(path))
            {
                continue;
            }
            if let Some((path, file)) =
                paths.into_iter().find_map(|path| read(&path).map(|it| (path, it)))
            {
                text = format!("{}\n\n{HEADING}{path}\n{file}", text.trim_end());
                present.insert(path.clone());
                waiting.push((path, file));
            }
        }
    }
    text
}

/// The included file that a line of the source lies in, and the number that the line has there.
pub fn included_file_at(text: &str, line: u32) -> Option<(&str, u32)> {
    let earlier = (1..line).zip(text.lines().flat_map(|line| line.split('\r')));
    earlier.filter_map(|(number, text)| Some((heading(text)?, line - number))).last()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn heading(line: &str) -> Option<&str> {
    line.trim().strip_prefix(HEADING)
}

/// Where `"name"` or `<name>` may be: beside the file that includes it, or beside the shader.
fn paths(includer: &str, quoted: &str) -> Vec<String> {
    let name = quoted.trim_matches(['"', '<', '>', ';', ' ']).replace('\\', "/");
    let from = |folder: &str| {
        let mut steps = Vec::new();
        for step in folder.split('/').chain(name.split('/')) {
            match step {
                "" | "." => {}
                ".." if steps.last().is_some_and(|&last| last != "..") => drop(steps.pop()),
                _ => steps.push(step),
            }
        }
        steps.join("/")
    };
    vec![from(&includer[..includer.len() - file_name(includer).len()]), from("")]
}

/// One stage's code, with the included files in their places.
#[derive(Default)]
pub struct Spliced {
    pub text: String,
    /// For each of its lines, the line of the source.
    pub numbers: Vec<u32>,
    pub has_chunks: bool,
}

/// The included files of a source.
pub struct Files<'a>(FxHashMap<&'a str, &'a [Line<'a>]>);

impl<'a> Files<'a> {
    /// Also gives the lines of the shader itself.
    pub fn of(lines: &'a [Line<'a>]) -> (&'a [Line<'a>], Self) {
        let (own, files) = sections(lines, |line| heading(line.text));
        // In piglit's tests, the first line of such a section is the file's path.
        let (_, of_test) =
            sections(own, |line| line.text.starts_with('[').then_some(line.text.trim()));
        let of_test = of_test
            .into_iter()
            .filter(|(name, _)| *name == "[shader include]")
            .filter_map(|(_, lines)| {
                let path = lines.iter().position(|line| !line.text.trim().is_empty())?;
                Some((lines[path].text.trim().trim_start_matches('/'), &lines[path + 1..]))
            });
        (own, Self(files.into_iter().chain(of_test).collect()))
    }

    /// An `#include` of a missing file stays, since it is an error only if no `#if` skips it.
    pub fn splice(&self, lines: &[Line]) -> Result<Spliced, Exceeded> {
        let mut spliced = Spliced::default();
        let knows_chunks = lines.iter().all(|line| line.after("version").is_none());
        self.add(lines, &mut vec![""], knows_chunks, &mut spliced)?;
        Ok(spliced)
    }

    fn add(
        &self,
        lines: &[Line],
        open: &mut Vec<&'a str>,
        knows_chunks: bool,
        to: &mut Spliced,
    ) -> Result<(), Exceeded> {
        let once = lines.iter().find(|line| line.after("pragma") == Some("once"));
        if let Some(&Line { number, .. }) = once {
            to.push(
                number,
                &format!("#ifndef {HIDDEN}once{number}\n#define {HIDDEN}once{number}"),
            )?;
        }
        for line in lines {
            let included = line.after("include").filter(|_| open.len() < MAX_DEPTH);
            let includer = open.last().copied().unwrap_or_default();
            if let Some((&path, file)) = included.and_then(|name| self.find(includer, name)) {
                to.push(line.number, "")?;
                // Where files include each other, their guards make the inner one empty.
                if !open.contains(&path) {
                    open.push(path);
                    self.add(file, open, knows_chunks, to)?;
                    open.pop();
                }
            } else if let Some(code) = included.filter(|_| knows_chunks).and_then(chunk) {
                to.has_chunks = true;
                to.push(line.number, code)?;
            } else {
                to.push(line.number, line.text)?;
            }
        }
        once.map_or(Ok(()), |line| to.push(line.number, "#endif"))
    }

    fn find(&self, includer: &str, quoted: &str) -> Option<(&&'a str, &&'a [Line<'a>])> {
        paths(includer, quoted).iter().find_map(|path| self.0.get_key_value(&**path))
    }
}

fn chunk(quoted: &str) -> Option<&'static str> {
    let name = quoted.strip_prefix('<')?.strip_suffix('>').filter(|name| !name.contains('.'))?;
    let mut chunks = CHUNKS.split(HEADING).filter_map(|chunk| chunk.split_once('\n'));
    let is_empty = EMPTY_CHUNKS.split(' ').any(|start| name.starts_with(start));
    chunks.find(|(own, _)| own.trim() == name).map(|(_, code)| code).or(is_empty.then_some(""))
}

impl Spliced {
    fn push(&mut self, number: u32, lines: &str) -> Result<(), Exceeded> {
        for line in lines.split('\n') {
            self.text.extend([line, "\n"]);
            self.numbers.push(number);
        }
        if self.text.len() > limits::PREPROCESSED_BYTES {
            Err(Exceeded::Preprocessed)
        } else {
            Ok(())
        }
    }
}
