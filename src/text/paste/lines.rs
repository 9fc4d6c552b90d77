//! The lines of a paste, each with its prefix set aside and its wrapped pieces joined.

use super::clean::{Excerpt, clean_length};
use super::terminal::Terminal;
use super::{BareLine, Form, Line, braces, form, prefix, wrap};
use crate::ir::Span;
use crate::text::syntax::{self, ParsedLine, Statement};
use std::cell::OnceCell;
use std::ops::Range;

#[derive(Default)]
pub struct Lines<'a> {
    paste: &'a str,
    /// Where the next line starts that has not been looked at.
    position: usize,
    range: Range<usize>,
    /// Nothing from `position` up to here needs cleaning.
    clean_until: usize,
    /// The bare lines that the indexer has noted from here on, in order.
    known: &'a [BareLine],
    peeked: Option<Line<'a>>,
    /// The pieces still to come of a line with several braces. The next one is last.
    pieces: Vec<Line<'a>>,
    /// The prefix of the last unmistakable line.
    prefix: String,
    terminal: Terminal<'a>,
    /// Whether some NIR is not struck out. If all of it is, the marks are just a prefix.
    has_unmarked_nir: OnceCell<bool>,
}

impl<'a> Lines<'a> {
    pub fn new(paste: &'a str, range: Range<usize>, known: &'a [BareLine]) -> Self {
        Self { paste, position: range.start, range, known, ..Self::default() }
    }

    /// Goes back to the start of an earlier line.
    pub fn rewind(&mut self, position: usize) {
        (self.position, self.peeked) = (position, None);
        self.clean_until = 0;
        self.pieces.clear();
    }

    /// Looks at the next line, unless that has been done.
    fn peek(&mut self) {
        if self.peeked.is_none() && self.position < self.range.end {
            self.peeked = Some(match self.next_bare() {
                Some(line) => Line::bare(self.paste, line),
                None => self.next_physical(),
            });
        }
    }

    /// Takes the next line if the indexer has noted it. It notes none that the line after it continues.
    #[inline(always)]
    fn next_known(&mut self) -> Option<BareLine> {
        let start = self.peeked.as_ref().map_or(self.position as u32, |line| line.whole.start);
        while self.known.first()?.whole.start < start {
            self.known = &self.known[1..];
        }
        let line = Some(self.known[0])
            .filter(|line| line.whole.start == start && self.prefix.is_empty())?;
        (self.position, self.peeked) = (line.whole.end as usize + 1, None);
        Some(line)
    }

    /// Takes the next line if it is bare, as most lines of a dump are.
    #[inline(always)]
    fn next_bare(&mut self) -> Option<BareLine> {
        /// Looking further ahead would be wasted if the indexer goes back.
        const AHEAD: usize = 16 << 10;
        let (start, bytes) = (self.position, self.paste.as_bytes());
        if self.clean_until <= start {
            let horizon = bytes.len().min(self.range.end + 1).min(start + AHEAD);
            self.clean_until = start + clean_length(&bytes[start..horizon]);
        }
        let end = start + memchr::memchr(b'\n', &bytes[start..self.clean_until])?;
        let line = self.paste[start..end].trim_ascii_end();
        let text = Span::new(start + indent(line), start + line.len());
        let form = self.form_in_plain_dump(&self.paste[text.range()])?;
        self.position = end + 1;
        Some(BareLine { form, whole: Span::new(start, end), text })
    }

    /// The next line as it stands in the paste.
    fn next_physical(&mut self) -> Line<'a> {
        let start = self.position;
        let (excerpt, end, next) = Excerpt::line_at(self.paste, start);
        self.position = next;
        let text = excerpt.text.trim_ascii_end();
        let indent = indent(text);
        let (prefix_length, form, is_unmistakable) = match self.form_in_plain_dump(&text[indent..])
        {
            Some(form) => (indent, form, form.is_unmistakable_in_plain_dump()),
            None => self.classify(text),
        };
        let whole = Span::new(start, end);
        let mut line = Line {
            form,
            whole,
            excerpt,
            prefix_length,
            text_end: 0,
            is_unmistakable,
            is_bare: false,
        };
        line.find_end();
        line
    }

    /// A short cut for most lines of a dump that nothing surrounds. [`Self::classify`] would agree.
    #[inline]
    fn form_in_plain_dump(&self, text: &str) -> Option<Form> {
        if !self.prefix.is_empty() || !text.as_bytes().last().is_some_and(prefix::is_plain_end) {
            return None;
        }
        let is_block_list =
            |list: &str| list.bytes().all(|byte| matches!(byte, b' ' | b'b' | b'0'..=b'9'));
        match text.strip_prefix("// succs:") {
            Some(list) => is_block_list(list).then_some(Form::Comment),
            None if text == "}" => Some(Form::Close),
            None if text.starts_with('/') => None,
            None => form::unmistakable(text),
        }
    }

    /// The length of a line's prefix, the form of the rest, and whether that is unmistakable.
    fn classify(&mut self, text: &str) -> (usize, Form, bool) {
        let found = prefix::find_unmistakable(text).filter(|&found| self.is_credible(text, found));
        let (prefix_length, form) = found.unwrap_or_else(|| self.find_plain(text));
        let prefix = &text[..prefix_length];
        if prefix::strikes_out(prefix) && self.has_unmarked_nir() {
            return (0, if prefix.contains('/') { Form::Comment } else { Form::Foreign }, true);
        }
        if found.is_some() {
            prefix.trim_ascii().clone_into(&mut self.prefix);
        }
        (prefix_length, form, found.is_some())
    }

    /// Prose can quote an instruction. So behind unexpected words, NIR must be readable to count.
    fn is_credible(&self, text: &str, (start, form): (usize, Form)) -> bool {
        let (prefix, nir) = text.split_at(start);
        let words = prefix.trim_ascii();
        // PowerShell quotes the first line of standard error again, in a report of its own.
        if words.contains("CategoryInfo") {
            return false;
        }
        if !words.contains(char::is_alphanumeric)
            || prefix::length_like(&self.prefix, prefix) == Some(prefix.len())
        {
            return true;
        }
        let is_mid_sentence = words.ends_with(|c: char| c.is_alphabetic() || c == '`');
        match syntax::parse(form, nir) {
            Ok(ParsedLine { statement: Statement::Code(code), .. }) if code.objection.is_some() => {
                !is_mid_sentence
            }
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

    /// Cuts `line` down to its first piece, and keeps the others for later.
    #[cold]
    fn split_at_braces(&mut self, line: &mut Line<'a>) {
        let Some(pieces) = braces::pieces(line.text()) else { return };
        let later = pieces[1..].iter().rev();
        self.pieces = later.map(|(range, form)| line.piece(range.clone(), *form)).collect();
        let (first, form) = &pieces[0];
        (line.form, line.is_bare) = (*form, false);
        line.whole.end = line.span(first.clone()).end;
        line.text_end = line.prefix_length + first.end;
    }

    #[cold]
    fn next_piece(&mut self) -> Option<Line<'a>> {
        let mut line = self.pieces.pop()?;
        if self.pieces.is_empty() && line.form == Form::Close {
            self.join_else(&mut line);
            self.split_at_braces(&mut line);
        }
        Some(line)
    }

    /// Appends to a `}` the `else {` that stands below it.
    fn join_else(&mut self, line: &mut Line<'a>) {
        self.peek();
        let is_else = |next: &mut Line| {
            next.form == Form::Foreign
                && next
                    .text()
                    .strip_prefix("else")
                    .is_some_and(|rest| form::opens_brace(rest.trim_start()))
        };
        let Some(next) = self.peeked.take_if(is_else) else { return };
        line.excerpt.append(" ", &next.excerpt, next.prefix_length);
        line.find_end();
        (line.form, line.is_bare, line.whole.end) = (Form::Else, false, next.whole.end);
    }

    /// Appends to `line` the lines that are the rest of it.
    #[cold]
    fn join_wrapped(&mut self, line: &mut Line<'a>) {
        line.is_bare = false;
        let mut open_brackets = None;
        let mut last_width = None;
        loop {
            self.peek();
            let Some(next) = self.peeked.as_ref().filter(|next| wrap::may_continue(line, next))
            else {
                return;
            };
            let open = *open_brackets.get_or_insert_with(|| wrap::open_brackets(line.text()));
            let is_continuation = wrap::continues(line, next, open);
            let width = last_width.unwrap_or_else(|| line.width());
            let is_cut = (is_continuation || next.form != Form::Close)
                && self.terminal.cuts_at(width, &self.paste[line.whole.start as usize..]);
            if !is_continuation && !is_cut {
                return;
            }
            let is_within_word = is_cut && !line.text().ends_with(',');
            let (separator, from) =
                if is_within_word { ("", 0) } else { (" ", next.prefix_length) };
            line.excerpt.append(separator, &next.excerpt, from);
            line.find_end();
            line.whole.end = next.whole.end;
            open_brackets = Some(open + wrap::open_brackets(&next.excerpt.text[from..]));
            last_width = Some(next.width());
            self.peeked = None;
        }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Line<'a>> {
        if !self.pieces.is_empty() {
            return self.next_piece();
        }
        if let Some(line) = self.next_known() {
            return Some(Line::bare(self.paste, line));
        }
        self.peek();
        let mut line = self.peeked.take()?;
        if matches!(
            line.form,
            Form::Instr(_) | Form::Declaration | Form::Field | Form::StructListing
        ) {
            self.peek();
            if self.peeked.as_ref().is_some_and(|next| wrap::may_continue(&line, next)) {
                self.join_wrapped(&mut line);
            }
        } else if line.form == Form::Close {
            self.join_else(&mut line);
        }
        if braces::may_have_pieces(line.form, line.text()) {
            self.split_at_braces(&mut line);
        }
        Some(line)
    }
}

/// The length of the white space that a text starts with. Deep code has many spaces, so they go by eights.
fn indent(text: &str) -> usize {
    let eights = text.as_bytes().as_chunks::<8>().0.iter().take_while(|bytes| **bytes == [b' '; 8]);
    text.len() - text.as_bytes()[8 * eights.count()..].trim_ascii_start().len()
}
