//! One line of a paste: its NIR, and where that stands.

use super::clean::Excerpt;
use super::{Form, prefix};
use crate::ir::Span;
use std::ops::Range;

pub struct Line<'a> {
    pub form: Form,
    /// All of it in the paste, with the prefix.
    pub whole: Span,
    pub(super) excerpt: Excerpt<'a>,
    pub(super) prefix_length: usize,
    /// Where [`Self::text`] ends in the excerpt.
    pub(super) text_end: usize,
    /// Whether it could be nothing but NIR.
    pub is_unmistakable: bool,
    /// Whether it needed no cleaning, and has nothing around it but spaces.
    pub(super) is_bare: bool,
}

/// A bare line, as the indexer notes it so that the reader need not look at it again.
#[derive(Clone, Copy, Debug)]
pub struct BareLine {
    pub form: Form,
    pub whole: Span,
    /// Without the spaces around it.
    pub text: Span,
}

impl<'a> Line<'a> {
    #[inline(always)]
    pub(super) fn bare(paste: &'a str, BareLine { form, whole, text }: BareLine) -> Self {
        Self {
            form,
            whole,
            excerpt: Excerpt::verbatim(paste, whole.range()),
            prefix_length: (text.start - whole.start) as usize,
            text_end: (text.end - whole.start) as usize,
            is_unmistakable: form.is_unmistakable_in_plain_dump(),
            is_bare: true,
        }
    }

    #[inline]
    pub(super) fn as_bare(&self) -> Option<BareLine> {
        let start = self.whole.start as usize;
        let text = Span::new(start + self.prefix_length, start + self.text_end);
        self.is_bare.then_some(BareLine { form: self.form, whole: self.whole, text })
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.excerpt.text[self.prefix_length..self.text_end]
    }

    /// A part of [`Self::text`], as a line of its own.
    pub(super) fn piece(&self, range: Range<usize>, form: Form) -> Self {
        let excerpt =
            self.excerpt.part(self.prefix_length + range.start..self.prefix_length + range.end);
        let is_unmistakable = self.is_unmistakable && form.is_unmistakable_in_plain_dump();
        let (whole, text_end) = (self.span(range.clone()), range.len());
        Self { form, whole, excerpt, prefix_length: 0, text_end, is_unmistakable, is_bare: false }
    }

    /// Moves the end of the text over what was added to the excerpt.
    pub(super) fn find_end(&mut self) {
        let start = self.text_end.max(self.prefix_length);
        let added = prefix::enclosed(self.prefix(), &self.excerpt.text[start..]);
        self.text_end = start + added.trim_ascii_end().len();
    }

    /// Where a part of [`Self::text`] is in the paste.
    #[inline]
    pub fn span(&self, range: Range<usize>) -> Span {
        self.excerpt.span(self.prefix_length + range.start..self.prefix_length + range.end)
    }

    /// The prefix, if it is more than indentation.
    #[inline]
    pub fn prefix_span(&self) -> Option<Span> {
        let prefix = if self.is_bare { "" } else { self.prefix().trim_ascii_end() };
        (!prefix.is_empty()).then(|| self.excerpt.span(0..prefix.len()))
    }

    fn prefix(&self) -> &str {
        &self.excerpt.text[..self.prefix_length]
    }

    pub(super) fn width(&self) -> usize {
        self.excerpt.text.chars().count()
    }
}
