//! The two sides of a diff in the plain form, which must never hide a change. Whatever that form leaves
//! out comes back where it is what changed.

use super::highlights::KeptOperands;
use super::side::DiffSide;
use super::{Change, Changes};
use crate::ir::{InstrId, Item, Shader};
use crate::text::{LineId, Listing, Piece, PlainPrinter, Role};
use rustc_hash::{FxHashMap, FxHashSet};

/// A line can have thousands of words, each of which would be compared with all of the other's.
const MOST_COMPARED_PIECES: usize = 200;

/// Gives each side its plain listing, and the highlights within that.
pub fn add_plain_form(changes: &Changes, before: &mut DiffSide, after: &mut DiffSide) {
    let mut old = PlainSide::new(changes.before, before);
    let mut new = PlainSide::new(changes.after, after);
    let mut redirected = new.redirected_lines();
    redirected.extend(old.redirected_lines().into_iter().filter_map(|line| before.partners[line]));
    print_alike(&mut old, &mut new);
    for (line, partner) in after.partners.iter().enumerate() {
        if let Some(partner) =
            partner.filter(|_| after.changes[line] == Change::Changed || redirected.contains(&line))
        {
            contrast(changes, (&mut old, partner), (&mut new, line));
        }
    }
    let (mut old_shown, mut new_shown) = (old.shown_lines(), new.shown_lines());
    for &partner in after.partners.iter().flatten() {
        let Some(line) = before.partners[partner] else { continue };
        // Lines that stand side by side are folded together. A value that a change has left without a
        // use needs no line of its own, but a label or an arm that has come into use does.
        let is_same_value = after.changes[line] == Change::Same && after.node_at(line).is_some();
        let (in_old, in_new) = (old_shown[partner], new_shown[line]);
        let is_shown = if is_same_value { in_old && in_new } else { in_old || in_new };
        (old_shown[partner], new_shown[line]) = (is_shown, is_shown);
    }
    let (old, new) = (old.finish(&old_shown), new.finish(&new_shown));
    (before.plain, before.highlights) = (Some(old.0), old.1);
    (after.plain, after.highlights) = (Some(new.0), new.1);
    for line in redirected {
        if let Some(partner) = after.partners[line] {
            (before.changes[partner], after.changes[line]) = (Change::Changed, Change::Changed);
        }
    }
}

struct PlainSide<'a> {
    shader: &'a Shader,
    side: &'a DiffSide,
    printer: PlainPrinter<'a>,
    /// The changed lines, with their differences marked.
    contrasted: FxHashMap<usize, Vec<Piece<'a>>>,
    /// The inlined values that a changed line calls by their names, so that they need their lines.
    spelled_out: FxHashSet<InstrId>,
}

/// Keeps what has not changed from looking different.
fn print_alike(old: &mut PlainSide, new: &mut PlainSide) {
    let frames_functions = old.printer.frames_functions || new.printer.frames_functions;
    (old.printer.frames_functions, new.printer.frames_functions) =
        (frames_functions, frames_functions);
    for (line, partner) in new.side.partners.iter().enumerate() {
        let earlier = partner.and_then(|partner| old.side.node_at(partner));
        let Some((earlier, later)) = earlier.zip(new.side.node_at(line)) else { continue };
        let name = old.printer.names.get(&earlier).or(new.printer.names.get(&later));
        if let Some(name) = name.cloned() {
            old.printer.names.insert(earlier, name.clone());
            new.printer.names.insert(later, name);
        }
        // The users of a constant that has changed or moved are as they were.
        if new.side.changes[line] != Change::Same {
            old.printer.inlined.remove(&earlier);
            new.printer.inlined.remove(&later);
        }
    }
}

/// Marks what each of two lines has and the other lacks.
fn contrast<'a>(
    changes: &Changes,
    (old, old_line): (&mut PlainSide<'a>, usize),
    (new, new_line): (&mut PlainSide<'a>, usize),
) {
    let (mut old_pieces, mut new_pieces) =
        (old.printer.pieces(old_line), new.printer.pieces(new_line));
    mark_settings(&mut old_pieces, &new_pieces);
    mark_settings(&mut new_pieces, &old_pieces);
    if let Some((earlier, later)) = old.side.node_at(old_line).zip(new.side.node_at(new_line)) {
        let (old_kept, new_kept) = KeptOperands::compare(changes, earlier, later).positions();
        mark_operands(&mut old_pieces, &old_kept);
        mark_operands(&mut new_pieces, &new_kept);
        // Two constants or derefs may look alike and be different values.
        for (old_piece, new_piece) in operands(&mut old_pieces).zip(operands(&mut new_pieces)) {
            if old_piece.is_marked && new_piece.is_marked && old_piece.text == new_piece.text {
                old.spell_out(earlier, old_piece);
                new.spell_out(later, new_piece);
            }
        }
    }
    // They differ in something that the plain form has no piece for.
    if !old_pieces.iter().chain(&new_pieces).any(|piece| piece.is_marked && !piece.is_quiet) {
        (old_pieces, new_pieces) = (old.printer.verbatim(old_line), new.printer.verbatim(new_line));
    }
    old.contrasted.insert(old_line, old_pieces);
    new.contrasted.insert(new_line, new_pieces);
}

fn mark_settings(pieces: &mut [Piece], others: &[Piece]) {
    let op =
        |pieces: &[Piece]| pieces.iter().find(|it| it.role == Role::Op).map(|it| it.text.clone());
    let is_same_op = op(pieces) == op(others);
    let is_long = pieces.len().max(others.len()) > MOST_COMPARED_PIECES;
    for piece in pieces.iter_mut().filter(|it| matches!(it.role, Role::Op | Role::Setting(_))) {
        if is_long {
            piece.is_quiet = false;
            continue;
        }
        let mut counterparts = others.iter().filter(|other| other.role == piece.role).peekable();
        // Another op has other settings anyway, so their defaults are no news.
        let is_comparable = is_same_op || counterparts.peek().is_some();
        piece.is_marked = counterparts.all(|other| other.text != piece.text);
        piece.is_quiet &= !(piece.is_marked && is_comparable);
    }
}

fn mark_operands(pieces: &mut [Piece], kept: &FxHashSet<usize>) {
    for piece in pieces {
        if let Role::Operand(position) = piece.role {
            piece.is_marked = !kept.contains(&position);
        }
    }
}

fn operands<'a, 'p>(pieces: &'p mut [Piece<'a>]) -> impl Iterator<Item = &'p mut Piece<'a>> {
    pieces.iter_mut().filter(|piece| matches!(piece.role, Role::Operand(_)))
}

impl<'a> PlainSide<'a> {
    fn new(shader: &'a Shader, side: &'a DiffSide) -> Self {
        let (contrasted, spelled_out) = Default::default();
        let printer = PlainPrinter::new(shader, &side.listing);
        Self { shader, side, printer, contrasted, spelled_out }
    }

    fn spell_out(&mut self, user: InstrId, operand: &mut Piece) {
        if let Role::Operand(position) = operand.role {
            operand.text = self.printer.spelled_out(user, position);
            self.spelled_out.insert(self.shader[user].srcs[position].value);
        }
    }

    /// The lines that are as they were, but for a store of their result that has come or gone.
    fn redirected_lines(&self) -> FxHashSet<usize> {
        let (side, writes) = (self.side, &self.printer.allocation.writes);
        let lines = || (0..side.changes.len()).filter(|_| !writes.is_empty());
        let stores = lines().filter(|&line| side.partners[line].is_none());
        let stored: FxHashSet<_> =
            stores.filter_map(|line| writes.get(&side.node_at(line)?)).collect();
        let same = lines().filter(|&line| side.changes[line] == Change::Same);
        same.filter(|&line| side.node_at(line).is_some_and(|id| stored.contains(&id))).collect()
    }

    fn shown_lines(&self) -> Vec<bool> {
        let DiffSide { changes, listing, .. } = self.side;
        let changed = (0..changes.len()).filter(|&line| changes[line] != Change::Same);
        let users = changed.filter_map(|line| self.side.node_at(line));
        // A constant that comes or goes with a line is seen in that line.
        let seen_in_use: FxHashSet<_> =
            users.flat_map(|user| &self.shader[user].srcs).map(|src| src.value).collect();
        let must_be_seen = |line: usize| match listing.lines[line].0 {
            _ if changes[line] == Change::Same => false,
            // It is seen in the line whose result it stores.
            LineId::Item(Item::Instr(id)) if self.printer.allocation.writes.contains_key(&id) => {
                self.side.partners[line].is_some()
            }
            LineId::Item(Item::Instr(id)) => {
                !seen_in_use.contains(&id) || self.spelled_out.contains(&id)
            }
            LineId::Field(_) | LineId::Source(_) => true,
            LineId::Frame(_, frame) => frame.has_name(),
            // Labels, edges and empty arms follow from the `if`s and loops.
            _ => false,
        };
        (0..changes.len()).map(|line| must_be_seen(line) || !self.printer.is_folded(line)).collect()
    }

    fn finish(mut self, shown: &[bool]) -> (Listing, Vec<(usize, std::ops::Range<usize>)>) {
        let (mut listing, mut highlights) = (Listing::default(), Vec::new());
        for (line, &is_shown) in shown.iter().enumerate() {
            let pieces = match self.contrasted.remove(&line) {
                _ if !is_shown => Vec::new(),
                Some(pieces) => pieces,
                None => self.printer.pieces(line),
            };
            let marked = self.printer.append(&mut listing, &pieces);
            highlights.extend(marked.into_iter().map(|part| (line, part)));
        }
        (listing, highlights)
    }
}
