//! The lines of a paste, each with its prefix set aside and its wrapped pieces joined.

use super::clean::{Excerpt, split_line};
use super::{Form, form, prefix, wrap};
use crate::ir::Span;
use crate::text::syntax;
use std::cell::OnceCell;
use std::ops::Range;

pub struct Line<'a> {
    pub form: Form,
    /// All of it in the paste, with the prefix.
    pub whole: Span,
    excerpt: Excerpt<'a>,
    prefix_length: usize,
    /// Whether it could be nothing but NIR.
    pub is_unmistakable: bool,
}

impl Line<'_> {
    pub fn text(&self) -> &str {
        prefix::enclosed(self.prefix(), &self.excerpt.text[self.prefix_length..]).trim_ascii_end()
    }

    /// Where a part of [`Self::text`] is in the paste.
    pub fn span(&self, range: Range<usize>) -> Span {
        self.excerpt.span(self.prefix_length + range.start..self.prefix_length + range.end)
    }

    /// The prefix, if it is more than indentation.
    pub fn prefix_span(&self) -> Option<Span> {
        let length = self.prefix().trim_ascii_end().len();
        (length > 0).then(|| self.excerpt.span(0..length))
    }

    fn prefix(&self) -> &str {
        &self.excerpt.text[..self.prefix_length]
    }

    fn width(&self) -> usize {
        self.excerpt.text.chars().count()
    }
}

pub struct Lines<'a> {
    paste: &'a str,
    /// Where the next line starts that has not been looked at.
    position: usize,
    range: Range<usize>,
    peeked: Option<Line<'a>>,
    /// The prefix of the last unmistakable line.
    prefix: String,
    hard_width: OnceCell<Option<usize>>,
    /// Whether some NIR is not struck out. If all of it is, the marks are just a prefix.
    has_unmarked_nir: OnceCell<bool>,
}

impl<'a> Lines<'a> {
    pub fn new(paste: &'a str, range: Range<usize>) -> Self {
        let (peeked, prefix, hard_width, has_unmarked_nir) = Default::default();
        Self { paste, position: range.start, range, peeked, prefix, hard_width, has_unmarked_nir }
    }

    /// Goes back to the start of an earlier line.
    pub fn rewind(&mut self, position: usize) {
        (self.position, self.peeked) = (position, None);
    }

    /// The next line as it stands in the paste.
    fn next_physical(&mut self) -> Option<Line<'a>> {
        if self.position >= self.range.end {
            return None;
        }
        let (range, next) = split_line(self.paste, self.position);
        self.position = next;
        let whole = Span::new(range.start, range.end);
        let excerpt = Excerpt::clean(self.paste, range);
        let text = excerpt.text.trim_ascii_end();
        let found = prefix::find_unmistakable(text).filter(|&found| self.is_credible(text, found));
        let (prefix_length, mut form) = found.unwrap_or_else(|| self.find_plain(text));
        let prefix = &text[..prefix_length];
        if prefix::strikes_out(prefix) && self.has_unmarked_nir() {
            form = if prefix.contains('/') { Form::Comment } else { Form::Foreign };
            return Some(Line { form, whole, excerpt, prefix_length: 0, is_unmistakable: true });
        }
        if found.is_some() {
            prefix.trim_ascii().clone_into(&mut self.prefix);
        }
        Some(Line { form, whole, excerpt, prefix_length, is_unmistakable: found.is_some() })
    }

    /// Prose can quote an instruction. So behind unexpected words, NIR must be readable to count.
    fn is_credible(&self, text: &str, (start, form): (usize, Form)) -> bool {
        let (prefix, nir) = text.split_at(start);
        let words = prefix.trim_ascii();
        if !words.contains(char::is_alphanumeric)
            || prefix::length_like(&self.prefix, prefix) == Some(prefix.len())
        {
            return true;
        }
        let is_mid_sentence = words.ends_with(|c: char| c.is_alphabetic() || c == '`');
        match syntax::parse(form, nir) {
            Ok(parsed) => parsed.leftover.is_none() || !is_mid_sentence,
            // It may be wrapped.
            Err(_) => !is_mid_sentence && wrap::open_brackets(nir) > 0 && nir.contains(['%', '=']),
        }
    }

    fn find_plain(&self, text: &str) -> (usize, Form) {
        let form_at = |start: usize| form::plain(prefix::enclosed(&text[..start], &text[start..]));
        let is_nir_after = |&start: &usize| form_at(start).is_some_and(|form| form != Form::Blank);
        let expected = prefix::length_like(&self.prefix, text)
            .or_else(|| prefix::length_by_last_mark(&self.prefix, text).filter(is_nir_after));
        let after_marks = |start: usize| start + prefix::marks_length(&text[start..]);
        let starts = [expected, Some(after_marks(expected.unwrap_or(0)))];
        let found = starts.into_iter().flatten().find_map(|start| Some((start, form_at(start)?)));
        match found {
            // A fence or a rule is all marks, and more than a blank line.
            Some((start, Form::Blank)) if Some(start) != expected => (0, Form::Foreign),
            found => found.unwrap_or((expected.unwrap_or(0), Form::Foreign)),
        }
    }

    fn has_unmarked_nir(&self) -> bool {
        *self.has_unmarked_nir.get_or_init(|| {
            let is_unmarked = |line: &str| {
                let line = Excerpt::clean(line, 0..line.len()).text;
                prefix::find_unmistakable(&line)
                    .is_some_and(|(at, _)| !prefix::strikes_out(&line[..at]))
            };
            self.paste[self.range.clone()].lines().any(is_unmarked)
        })
    }

    /// Appends to `line` the lines that are the rest of it.
    fn join_wrapped(&mut self, line: &mut Line<'a>) {
        let mut open_brackets = None;
        let mut last_width = None;
        while let Some(next) = self.peeked.take().or_else(|| self.next_physical()) {
            let next = self.peeked.insert(next);
            if next.is_unmistakable || next.form == Form::Blank {
                return;
            }
            let open = *open_brackets.get_or_insert_with(|| wrap::open_brackets(line.text()));
            let is_continuation = wrap::continues(line, next, open);
            let may_continue =
                is_continuation || matches!(next.form, Form::Foreign | Form::Field | Form::Suspect);
            let find_width = || wrap::hard_width(&self.paste[line.whole.start as usize..]);
            let is_cut = may_continue
                && *self.hard_width.get_or_init(find_width)
                    == Some(last_width.unwrap_or_else(|| line.width()));
            if !is_continuation && !is_cut {
                return;
            }
            let is_within_word = is_cut && !line.text().ends_with(',');
            let (separator, from) =
                if is_within_word { ("", 0) } else { (" ", next.prefix_length) };
            line.excerpt.append(separator, &next.excerpt, from);
            line.whole.end = next.whole.end;
            open_brackets = Some(open + wrap::open_brackets(&next.excerpt.text[from..]));
            last_width = Some(next.width());
            self.peeked = None;
        }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let mut line = self.peeked.take().or_else(|| self.next_physical())?;
        if matches!(
            line.form,
            Form::Instr(_) | Form::Declaration | Form::Field | Form::StructListing
        ) {
            self.join_wrapped(&mut line);
        }
        Some(line)
    }
}
