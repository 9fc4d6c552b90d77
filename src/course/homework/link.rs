//! Links to lessons and to hand-ins. They are packed as any link is, under a label of their own.

use super::{Content, HomeworkError};
use crate::limits::{self, Exceeded};
use crate::reproducer::{LinkError, deflate, inflate};

impl Content {
    /// Of the link in a text, if it has one.
    pub fn of(text: &str) -> Option<Self> {
        [Self::HandIn, Self::Lesson]
            .into_iter()
            .find(|content| content.links(text).next().is_some())
    }

    /// The most bytes that it may have, and what to say of more.
    pub fn limit(self) -> (usize, Exceeded) {
        match self {
            Self::Lesson => (limits::LESSON_BYTES, Exceeded::Lesson),
            Self::HandIn => (limits::HAND_IN_BYTES, Exceeded::HandIn),
        }
    }

    /// The format that is written today. All earlier ones are read.
    fn version(self) -> u32 {
        match self {
            Self::Lesson => 3,
            Self::HandIn => 1,
        }
    }

    /// Each such link in a text, from its `#` up to that of the next. Mail may have made it `%23`.
    pub(super) fn links(self, text: &str) -> impl Iterator<Item = &str> {
        let label = format!("{self}-v");
        let hashes = text.match_indices(&label).filter_map(|(at, _)| {
            ["#", "%23"].into_iter().find_map(|hash| text[..at].strip_suffix(hash)).map(str::len)
        });
        let bounds: Vec<_> = hashes.chain([text.len()]).collect();
        (1..bounds.len()).map(move |end| &text[bounds[end - 1]..bounds[end]])
    }

    pub(super) fn pack(self, text: &str, base: &str) -> Result<String, HomeworkError> {
        let (limit, excess) = self.limit();
        let data = (text.len() <= limit).then(|| deflate(text.as_bytes())).flatten();
        let data = data.ok_or(excess)?;
        Ok(format!("{base}?lesson#{self}-v{}.{data}", self.version()))
    }

    /// Gives the content and the version of its format.
    pub(super) fn unpack(self, text: &str) -> Result<(String, u32), HomeworkError> {
        let link = self.links(text).next().ok_or_else(|| match Self::of(text) {
            Some(found) => HomeworkError::OtherLink { found, wanted: self },
            None => HomeworkError::NoLink(self),
        })?;
        let (label, data) = link.split_once('.').unwrap_or((link, ""));
        let (limit, excess) = self.limit();
        let version = label.split_once("-v").and_then(|(_, version)| version.parse().ok());
        let (content, version) = match version {
            None | Some(0) => Err(LinkError::Damaged(1)),
            Some(later) if later > self.version() => Err(LinkError::TooNew(later)),
            Some(version) => inflate(data, limit, excess).map(|content| (content, version)),
        }?;
        Ok((String::from_utf8_lossy(&content).into(), version))
    }
}
