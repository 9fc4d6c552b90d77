//! Undoes what terminals, browsers and encoders do to text, and remembers where each byte was.

use crate::ir::Span;
use crate::limits::LINE_BYTES;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::ops::Range;

/// A stretch of the paste, tidied up.
#[derive(Clone, Debug)]
pub struct Excerpt<'a> {
    pub text: Cow<'a, str>,
    /// Pairs of an offset in `text` and one in the paste. Up to the next pair, the two have the same bytes.
    anchors: SmallVec<[(u32, u32); 1]>,
}

impl<'a> Excerpt<'a> {
    /// The line that starts at `start`, cleaned; where it ends, and where the next one starts.
    pub fn line_at(paste: &'a str, start: usize) -> (Self, usize, usize) {
        let (range, next) = split_line(paste, start);
        (Self::clean(paste, range.clone()), range.end, next)
    }

    #[inline(always)]
    pub fn verbatim(paste: &'a str, range: Range<usize>) -> Self {
        let anchors = SmallVec::from_buf([(0, range.start as u32)]);
        Self { text: paste[range].into(), anchors }
    }

    /// The line at `range`, without colour codes, HTML and unusual spaces.
    pub fn clean(paste: &'a str, range: Range<usize>) -> Self {
        let line = &paste[range.clone()];
        let mut excerpt = Self::verbatim(paste, range.clone());
        // Such a line is no NIR, or is refused. An anchor for each of its bytes could fill the memory.
        if line.len() > LINE_BYTES {
            return excerpt;
        }
        let mut cleaned = String::new();
        let mut copied = 0;
        let literal = format_literal(line);
        let find_outside = |from| match find_noise(line, from)? {
            (noise, _) if literal.contains(&noise.start) => find_noise(line, literal.end),
            found => Some(found),
        };
        while let Some((noise, replacement)) = find_outside(copied) {
            cleaned.extend([&line[copied..noise.start], replacement]);
            copied = noise.end;
            excerpt.anchors.push((cleaned.len() as u32, (range.start + copied) as u32));
        }
        if copied > 0 {
            excerpt.text = (cleaned + &line[copied..]).into();
        }
        excerpt
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        let mut part = Self { text: "".into(), anchors: SmallVec::new() };
        part.append("", self, range.start);
        part.text.to_mut().truncate(range.len());
        part
    }

    /// Adds `separator` and the part of `other` that starts at `from`.
    pub fn append(&mut self, separator: &str, other: &Self, from: usize) {
        let text = self.text.to_mut();
        text.push_str(separator);
        let (start, skipped) = (text.len() as u32, from as u32);
        text.push_str(&other.text[from..]);
        self.anchors.push((start, other.offset(from)));
        let later = other.anchors.iter().filter(|&&(at, _)| at > skipped);
        self.anchors.extend(later.map(|&(at, origin)| (at - skipped + start, origin)));
    }

    /// Where a part of the text is in the paste.
    #[inline]
    pub fn span(&self, range: Range<usize>) -> Span {
        if let [(_, origin)] = self.anchors[..] {
            return Span::new(origin as usize + range.start, origin as usize + range.end);
        }
        Span { start: self.offset(range.start), end: self.offset(range.end) }
    }

    fn offset(&self, at: usize) -> u32 {
        let index = self.anchors.partition_point(|&(anchor, _)| anchor as usize <= at);
        let (anchor, origin) = self.anchors[index.saturating_sub(1)];
        origin + (at as u32 - anchor)
    }
}

/// The line that starts at `start`, and where the next one does. In a string literal or in JSON,
/// `\n` ends a line too.
fn split_line(paste: &str, start: usize) -> (Range<usize>, usize) {
    let (bytes, mut keeps_escapes) = (paste.as_bytes(), None);
    for found in memchr::memchr3_iter(b'\n', b'\r', b'\\', &bytes[start..]) {
        let end = start + found;
        let length = match bytes[end..] {
            [b'\r', b'\n', ..] => 2,
            [b'\\', b'n', ..]
                if !*keeps_escapes
                    .get_or_insert_with(|| own_string(&paste[start..end]).is_some()) =>
            {
                2
            }
            [b'\\', ..] => continue,
            _ => 1,
        };
        return (start..end, end + length);
    }
    (start..paste.len(), paste.len())
}

/// Where a line has a string whose backslashes belong to it: that of a `decl_printf`, or a pass's rules.
fn own_string(line: &str) -> Option<usize> {
    let find = |bytes: &[u8], word: &str| memchr::memmem::find(bytes, word.as_bytes());
    let head = &line.as_bytes()[..memchr::memchr(b'\\', line.as_bytes()).unwrap_or(line.len())];
    let start = &head[..head.len().min(200)];
    find(start, "decl_printf").or_else(|| find(start, "// passes:").and_then(|_| find(head, "=\"")))
}

/// The range of such a string. It is not cleaned, since an escape in it is meant to be there.
fn format_literal(line: &str) -> Range<usize> {
    let quotes =
        own_string(line).and_then(|start| Some(start + line[start..].find('"')?..line.rfind('"')?));
    quotes.unwrap_or_default()
}

const HTML: [(&str, &str); 9] = [
    ("<br>", ""),
    ("<br/>", ""),
    ("<br />", ""),
    ("&amp;", "&"),
    ("&gt;", ">"),
    ("&lt;", "<"),
    ("&quot;", "\""),
    ("&nbsp;", " "),
    ("&#160;", " "),
];

/// The escape character, and how it looks when something has printed it.
const ESCAPES: [&str; 8] = ["\x1b", "␛", "^[", "\\033", "\\x1b", "\\u001b", "\\e", "#033"];

/// Without branches, so that the compiler can test many bytes at once.
#[inline(always)]
fn may_start_noise(byte: u8) -> bool {
    let is_control = (byte <= 0x1b) & (byte != b'\t') & (byte != b'\n');
    let is_mark = (byte == b'#') | (byte == b'&') | (byte == b'<') | (b'['..=b'^').contains(&byte);
    is_control | is_mark | (byte >= 0xc2)
}

/// How many bytes at the start surely need no cleaning. Most dumps have long stretches of those.
pub fn clean_length(bytes: &[u8]) -> usize {
    const CHUNK: usize = 32;
    let is_clean =
        |chunk: &&[u8; CHUNK]| !chunk.iter().fold(false, |any, &byte| any | may_start_noise(byte));
    let start = CHUNK * bytes.as_chunks().0.iter().take_while(is_clean).count();
    start + bytes[start..].iter().take_while(|&&byte| !may_start_noise(byte)).count()
}

fn find_noise(line: &str, from: usize) -> Option<(Range<usize>, &'static str)> {
    let suspects = line.bytes().enumerate().skip(from).filter(|&(_, byte)| may_start_noise(byte));
    suspects.map(|(start, _)| start).find_map(|start| {
        let rest = &line[start..];
        let first = rest.chars().next()?;
        let (length, replacement) = match first {
            '\0' | '\x0f' | '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => {
                (first.len_utf8(), "")
            }
            '…' => (first.len_utf8(), "..."),
            '&' | '<' => HTML
                .iter()
                .find(|(entity, _)| rest.starts_with(entity))
                .map(|(e, c)| (e.len(), *c))?,
            _ if first.is_whitespace() => (first.len_utf8(), " "),
            _ if rest.starts_with("\\t") => (2, " "),
            _ => (colour_code_length(rest)?, ""),
        };
        Some((start..start + length, replacement))
    })
}

/// The length of `ESC[1;31m` at the start of `text`. Copying often loses the escape character.
fn colour_code_length(text: &str) -> Option<usize> {
    let escaped = ESCAPES.iter().find_map(|escape| text.strip_prefix(escape));
    // `tput sgr0` also resets the character set.
    if let Some(rest) = escaped.and_then(|rest| rest.strip_prefix("(B")) {
        return Some(text.len() - rest.len());
    }
    let parameters = escaped.unwrap_or(text).strip_prefix('[')?;
    let command = parameters.trim_start_matches(|c: char| c.is_ascii_digit() || ";:?".contains(c));
    let is_code = match escaped {
        Some(_) => command.starts_with(|c: char| c.is_ascii_alphabetic()),
        None => command.starts_with('m') && command.len() < parameters.len(),
    };
    is_code.then(|| text.len() - command.len() + 1)
}
