//! Lays a diff out so that it explains itself. A removed instruction stands beside its own expansion,
//! and each group of lines that has one reason gets that as its caption.

use super::explain::{Shown, subject};
use crate::diff::{Change, DiffSide, Stretch};
use crate::ir::Entity;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Nobody reads a diff of more changes from top to bottom. A selected line still has its reason.
const MOST_STAMPS: usize = 50_000;
/// A reason is not repeated within so many lines.
const REMEMBERED_LINES: usize = 16;

#[derive(Default)]
pub struct Captions {
    /// The diff's stretches, with an empty one wherever an expansion starts or ends.
    pub aligned: Vec<Stretch>,
    /// For each side, the first line of each group and its reason.
    pub sides: [Vec<(usize, String)>; 2],
}

/// Why a pass first touched something, and why one last did.
type Reasons<'a> = FxHashMap<Entity, (&'a str, &'a str)>;

struct Writer<'a> {
    shown: &'a Shown,
    reasons: Reasons<'a>,
    roots: FxHashMap<Entity, Entity>,
    captions: Captions,
    /// The last caption, and how far down both sides together it was last needed.
    last: (&'a str, usize),
}

impl Captions {
    pub fn of(shown: &Shown) -> Self {
        let stretches = shown.diff.stretches();
        let stamps: usize = shown.trail.records.iter().map(|record| record.entries()).sum();
        if stamps == 0 || stamps > MOST_STAMPS {
            return Self { aligned: stretches, ..Self::default() };
        }
        let (reasons, roots) = (reasons(shown), shown.trail.roots());
        let mut writer = Writer { shown, reasons, roots, captions: Self::default(), last: ("", 0) };
        let mut next = (0, 0);
        for (old, new, length) in stretches {
            writer.gap(next.0..old, next.1..new);
            writer.caption_later(old, new..new + length);
            writer.captions.aligned.push((old, new, length));
            next = (old + length, new + length);
        }
        writer.captions
    }
}

fn reasons(shown: &Shown) -> Reasons<'_> {
    let mut reasons = Reasons::default();
    for journal in shown.trail.records.iter().map(|record| &record.run.journal) {
        // A pass may work on what it made itself, and its last word counts.
        let last_words: FxHashMap<_, _> =
            journal.stamps.iter().map(|stamp| (stamp.subject, journal.remark_of(stamp))).collect();
        for (subject, remark) in last_words {
            reasons.entry(subject).or_insert((remark, remark)).1 = remark;
        }
    }
    reasons
}

impl<'a> Writer<'a> {
    /// Lines that have no partner beside them.
    fn gap(&mut self, mut old: Range<usize>, mut new: Range<usize>) {
        let diff = &self.shown.diff;
        let mut expansions: FxHashMap<Entity, Range<usize>> = FxHashMap::default();
        for line in new.clone().filter(|_| !old.is_empty()) {
            if let Some(root) = self.root(&diff.after, line) {
                expansions.entry(root).or_insert(line..line).end = line + 1;
            }
        }
        for line in old.clone() {
            let expansion = self.root(&diff.before, line).and_then(|root| expansions.remove(&root));
            let Some(expansion) = expansion.filter(|lines| lines.start >= new.start) else {
                continue;
            };
            self.one_below_the_other(old.start..line, new.start..expansion.start);
            self.split(line, expansion.start);
            let reason = self.reason(&diff.before, line);
            if expansion.clone().all(|own| self.reason(&diff.after, own) != reason) {
                self.caption_earlier(line..line + 1, expansion.start);
            }
            self.caption_later(line, expansion.clone());
            (old.start, new.start) = (line + 1, expansion.end);
            self.split(old.start, new.start);
        }
        self.one_below_the_other(old, new);
    }

    /// Lines that have nothing to do with each other.
    fn one_below_the_other(&mut self, old: Range<usize>, new: Range<usize>) {
        if !old.is_empty() && !new.is_empty() {
            self.split(old.end, new.start);
        }
        self.caption_earlier(old.clone(), new.start);
        self.caption_later(old.end, new);
    }

    fn split(&mut self, old: usize, new: usize) {
        self.captions.aligned.push((old, new, 0));
    }

    fn caption_earlier(&mut self, lines: Range<usize>, beside: usize) {
        let side = &self.shown.diff.before;
        // A line that has only moved is explained where it has arrived.
        for line in lines.filter(|&line| side.changes[line] == Change::Removed) {
            let caption = self.news(self.reason(side, line), line + beside);
            self.captions.sides[0].extend(caption.map(|text| (line, text)));
        }
    }

    fn caption_later(&mut self, beside: usize, lines: Range<usize>) {
        let side = &self.shown.diff.after;
        for line in lines.filter(|&line| side.changes[line] != Change::Same) {
            let caption = self.news(self.reason(side, line), line + beside);
            self.captions.sides[1].extend(caption.map(|text| (line, text)));
        }
    }

    /// The reason, unless it has just been given.
    fn news(&mut self, reason: Option<&'a str>, position: usize) -> Option<String> {
        let (last, last_position) = std::mem::replace(&mut self.last, (reason?, position));
        let is_known = reason == Some(last) && position <= last_position + REMEMBERED_LINES;
        reason.filter(|_| !is_known).map(String::from)
    }

    /// What was removed has the reason for that. All else has the reason that it was first given.
    fn reason(&self, side: &DiffSide, line: usize) -> Option<&'a str> {
        // A closing brace goes with the lines above it.
        let is_brace =
            side.node_at(line).is_none() && side.line(line).trim_start().starts_with('}');
        let subject = subject(side, line).filter(|_| !side.is_folded(line) && !is_brace)?;
        let &(first, last) = self.reasons.get(&subject)?;
        Some(if side.changes[line] == Change::Removed { last } else { first })
            .filter(|reason| !reason.is_empty())
    }

    fn root(&self, side: &DiffSide, line: usize) -> Option<Entity> {
        let subject = subject(side, line).filter(|_| !side.is_folded(line))?;
        self.roots.get(&subject).copied().filter(|root| matches!(root, Entity::Instr(_)))
    }
}
