//! Points at a word that nirlab does not know, and names the nearest one that it does.

use super::{Assembler, Cause, Severity};
use crate::ir::{
    ACCESS_BITS, AluOp, AtomicOp, Index, Indices, Instr, IntrinsicOp, Kind, Storage, TexOp,
    Variable, op_names,
};
use crate::text::paste::{Line, misspelt_keyword};
use crate::text::spelling::{nearest, nearest_in, nearest_stage};
use crate::text::syntax::{Code, SyntaxError, WrittenOp};
use std::ops::Range;
use strum::VariantNames;

/// The ops that are neither ALU ops nor intrinsics.
const OTHER_OPS: &str = "load_const undefined phi intrinsic deref_var deref_array deref_struct deref_cast deref_ptr_as_array";

/// A search through all ops is slow, and nobody reads more messages than this.
const MAX_SEARCHES: usize = 200;

/// How many words of one list are checked. Each slip costs a search of the whole line.
const MAX_WORDS: usize = 30;

const KEPT: &str = "it is kept as it is, and taken to have side effects";

/// A better error for a line that cannot be read because its op is misspelt.
pub fn blame_op(text: &str, code: &Code) -> Option<SyntaxError> {
    let op = &text[code.op.clone()];
    let others = OTHER_OPS.split(' ').chain(TexOp::VARIANTS.iter().copied());
    let is_keyword = ["", "if", "loop", "call", "goto"].contains(&op);
    let meant =
        nearest(op, &mut op_names().chain(others)).filter(|&meant| meant != op && !is_keyword)?;
    // An old name that is converted on reading is no slip.
    if !code.has_unknown_op() && !matches!(code.operation, WrittenOp::Ready(Kind::Undef)) {
        return None;
    }
    let sign =
        if IntrinsicOp::named(meant).is_some() && !text.contains("intrinsic") { "@" } else { "" };
    let message = format!("`{op}` is an unknown op{}", suggestion(Some(&format!("{sign}{meant}"))));
    Some(SyntaxError { range: code.op.clone(), message })
}

impl Assembler {
    #[inline]
    pub(super) fn check_op(&mut self, instr: &Instr, line: &Line, range: Range<usize>) {
        if matches!(&instr.kind, Kind::Unknown(_))
            || matches!(&instr.kind, Kind::Tex(tex) if tex.op.is_none())
        {
            self.report_unknown_op(instr, line, range);
        }
    }

    #[cold]
    fn report_unknown_op(&mut self, instr: &Instr, line: &Line, range: Range<usize>) {
        let (name, indices) = (instr.name(), instr.indices());
        if let Some(index) = indices.malformed() {
            let value = indices.get(&index.to_string()).unwrap_or_default();
            let meant =
                suggestion((index == Index::Wrmask).then(|| nearest_mask(value)).as_deref());
            let message = format!("the `{index}` of this {name:.60} cannot be read{meant}; {KEPT}");
            return self.warn_at(line, find(line, value), message);
        } else if indices.as_str().starts_with(Indices::UNNAMED) {
            let message = format!(
                "the indices of this {name:.60} have no names, and their order varies; {KEPT}"
            );
            return self.warn_at(line, range, message);
        } else if !self.unknown_ops.insert(name.into()) {
            return;
        }
        let meant = match &instr.kind {
            _ if self.unknown_ops.len() > MAX_SEARCHES => None,
            Kind::Tex(_) => nearest_in(name, TexOp::VARIANTS),
            _ if instr.alu().is_some() => nearest(
                name,
                &mut op_names().filter(|op| AluOp::named(op).is_some()).chain(["phi"]),
            ),
            _ if AluOp::named(name).is_some() => {
                let message =
                    format!("`{name}` is an ALU op, written as in `{name} %1, …`; {KEPT}");
                return self.warn_at(line, range, message);
            }
            _ => nearest(name, &mut IntrinsicOp::all().map(IntrinsicOp::name)),
        };
        let meant_text = suggestion(meant.filter(|&meant| meant != name));
        let message = format!("`{name:.60}` is an unknown op{meant_text}; {KEPT}");
        if meant.is_some() {
            self.report_cause(Cause::UnknownOp, Severity::Warning, line.span(range), message);
        } else if !matches!(instr.kind, Kind::Tex(_)) {
            // Not a slip, but a new op. Drivers' own texture ops are sampled like any other.
            self.warn(message);
        }
    }

    pub(super) fn check_indices(&mut self, instr: &Instr, line: &Line) {
        let Kind::Intrinsic(op, indices) = &instr.kind else { return };
        for (name, value) in
            indices.iter().filter_map(|index| index.split_once('=')).take(MAX_WORDS)
        {
            match name.parse() {
                Ok(Index::Access) => {
                    for flag in
                        value.split(['|', ' ']).filter(|&flag| flag != "none").take(MAX_WORDS)
                    {
                        let meant = nearest(flag, &mut ACCESS_BITS.into_iter().chain(["none"]));
                        self.check_word(line, flag, "access flag", meant);
                    }
                }
                Ok(Index::AtomicOp) => {
                    let meant = nearest_in(value, AtomicOp::VARIANTS);
                    self.check_word(line, value, "atomic op", meant);
                }
                // `xfb(…)` and its kin hold settings of their own.
                Err(_) if !name.contains('(') && !op.info().belongs_to_driver => {
                    let own: Vec<_> = op.info().indices.iter().map(Index::to_string).collect();
                    let meant = nearest(name, &mut own.iter().map(String::as_str));
                    // Mesa's source says `write_mask`, and only its printer says `wrmask`.
                    let is_mask =
                        name.ends_with("mask") && op.info().indices.contains(&Index::Wrmask);
                    let meant = meant.or(is_mask.then_some("wrmask"));
                    self.check_word(line, name, "index", meant);
                }
                _ => {}
            }
        }
    }

    pub(super) fn check_stage(&mut self, stage: &str, line: &Line) {
        match nearest_stage(stage) {
            Some(meant) => _ = self.check_word(line, stage, "stage", Some(&meant)),
            None => {
                self.warn_at(line, find(line, stage), "this stage is unknown; it is kept as it is")
            }
        }
    }

    pub(super) fn check_declared_mode(&mut self, variable: &Variable, line: &Line) {
        let words = variable.spelling.iter().flat_map(|spelling| spelling.before_type.split(' '));
        for word in words.take_while(|word| !word.starts_with("INTERP_")).take(MAX_WORDS) {
            self.check_mode(word, line);
        }
    }

    /// Returns whether the mode is misspelt.
    pub(super) fn check_mode(&mut self, mode: &str, line: &Line) -> bool {
        let is_unknown = Storage::named(mode) == Storage::Other;
        is_unknown && self.check_word(line, mode, "mode", nearest_in(mode, Storage::VARIANTS))
    }

    /// Mesa keeps adding words, so only one that is close to a known one is taken as a slip.
    fn check_word(&mut self, line: &Line, word: &str, noun: &str, meant: Option<&str>) -> bool {
        let meant = meant.filter(|&meant| meant != word);
        if meant.is_some() {
            let message = format!(
                "`{word:.60}` is an unknown {noun}{}; it is kept as it is",
                suggestion(meant)
            );
            self.warn_at(line, find(line, word), message);
        }
        meant.is_some()
    }

    pub(super) fn report_misspelt_keyword(&mut self, line: &Line) {
        let Some((range, keyword)) = misspelt_keyword(line.text()) else { return };
        let message =
            format!("`{}` is not NIR{}", &line.text()[range.clone()], suggestion(Some(keyword)));
        self.span = line.span(0..line.text().len());
        // A word on its own may as well be prose.
        if range.len() == line.text().len() {
            self.skipped.push(line.whole);
            return self.warn_at(line, range, message + "; this line is skipped");
        } else if keyword == "impl" {
            self.start_function("", true);
        }
        self.report(Severity::Error, line.span(range), message);
        if matches!(keyword, "if" | "loop") {
            self.open_unreadable();
        }
    }
}

fn suggestion(meant: Option<&str>) -> String {
    meant.map(|meant| format!(" (did you mean `{meant}`?)")).unwrap_or_default()
}

/// Where a word stands in a line, or else all of the line.
fn find(line: &Line, word: &str) -> Range<usize> {
    let text = line.text();
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole = |&at: &usize| {
        !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word)
    };
    let found = text.match_indices(word).map(|(at, _)| at).filter(is_whole).last();
    found.map_or(0..text.len(), |at| at..at + word.len())
}

/// Takes each wrong letter of a write mask as the one that follows its predecessor.
fn nearest_mask(mask: &str) -> String {
    let mut next = 0;
    let letters = mask.chars().filter_map(|letter| {
        let position = "xyzw".find(letter.to_ascii_lowercase()).unwrap_or(next);
        next = position + 1;
        "xyzw".chars().nth(position)
    });
    let letters: Vec<_> = letters.collect();
    "xyzw".chars().filter(|letter| letters.contains(letter)).collect()
}
