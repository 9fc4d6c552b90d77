//! The values of one call, for all lanes of a wave. Each row has a word for every lane.

use super::masks::{below, each};
use super::rows::{self, Row, TILE_LANES, Uncertain};
use super::{LaneValue, Pointer};
use crate::interp::program::{Register, Routine, RowOp, RowOperand};
use crate::ir::{AluOp, BaseType};
use crate::semantics::lanes::{self, Mask, lanes_where, spread};
use crate::semantics::{Certainty, Component, Doubt, Vector};

#[derive(Default)]
pub struct RegisterFile {
    lanes: usize,
    words: Vec<u32>,
    uncertain: Vec<Uncertain>,
    /// Whether any word has ever been undefined. Until then, a picture need not follow which are.
    has_undefined: bool,
    pointers: Vec<Option<Pointer>>,
    /// Empty unless the run follows doubts: one for each word.
    doubts: Vec<Doubt>,
    /// And for each lane what its course rests on, up to which block. All that it writes rests on that too.
    courses: Vec<(Doubt, usize)>,
    /// A row in the making.
    draft: Vec<u32>,
    /// The lanes that were last written to: as a mask, and as a row with all bits set in those.
    selected: (Mask, Vec<u32>),
}

fn grow<T: Clone>(items: &mut Vec<T>, length: usize, filler: T) {
    items.reserve_exact(length.saturating_sub(items.len()));
    items.resize(length.max(items.len()), filler);
}

impl RegisterFile {
    /// How many words `prepare` will add. A pointer takes ten, and what is uncertain about a row eight.
    pub fn growth_for(&self, routine: &Routine, lanes: usize) -> u64 {
        let added = |wanted: u64, own: usize| wanted.saturating_sub(own as u64);
        let [rows, pointer_rows, lanes] =
            [routine.rows, routine.pointer_rows, lanes].map(|it| it as u64);
        added(rows * lanes, self.words.len())
            + 10 * added(pointer_rows * lanes, self.pointers.len())
            + 8 * added(rows, self.uncertain.len())
    }

    /// Makes room for a routine. Old contents do no harm, since every value is defined before it is used.
    /// Only a fragment can break that rule.
    pub fn prepare(&mut self, routine: &Routine, lanes: usize, is_fragment: bool) {
        const UNDEFINED: Uncertain = Uncertain { undefined: Mask::MAX, some_nan: 0 };
        grow(&mut self.words, routine.rows * lanes, 0);
        grow(&mut self.uncertain, routine.rows, Uncertain::default());
        grow(&mut self.pointers, routine.pointer_rows * lanes, None);
        if is_fragment {
            self.uncertain[..routine.rows].fill(UNDEFINED);
            self.pointers[..routine.pointer_rows * lanes].fill(None);
        }
        self.lanes = lanes;
        self.draft.resize(lanes, 0);
        self.selected.1.resize(lanes, 0);
        self.selected.0 = 0;
    }

    pub fn follow_doubts(&mut self, routine: &Routine) {
        self.doubts.clear();
        self.doubts.resize(routine.rows * self.lanes, Doubt::NONE);
        self.courses = vec![(Doubt::NONE, 0); self.lanes];
    }

    /// A doubt that lasts to the end of the run goes into calls, and comes back out of them.
    pub fn take_lasting_doubts(&mut self, other: &Self) {
        for (own, &(doubt, end)) in self.courses.iter_mut().zip(&other.courses) {
            if end == usize::MAX {
                *own = (own.0.max(doubt), end);
            }
        }
    }

    pub fn doubt_of_course(&self, lane: usize) -> Doubt {
        self.courses.get(lane).map_or(Doubt::NONE, |&(doubt, _)| doubt)
    }

    pub fn doubt_course(&mut self, lanes: Mask, end: usize, doubt: Doubt) {
        for lane in each(lanes) {
            let (own, own_end) = self.courses[lane];
            self.courses[lane] = (own.max(doubt), own_end.max(end));
        }
    }

    pub fn is_doubted_until(&self, lanes: Mask, end: usize, doubt: Doubt) -> bool {
        each(lanes).all(|lane| self.courses[lane].0 >= doubt && self.courses[lane].1 >= end)
    }

    /// These lanes have reached a block, where they may be rid of a doubtful branch.
    #[inline]
    pub fn reach_block(&mut self, lanes: Mask, block: usize) {
        if !self.courses.is_empty() {
            for lane in
                each(lanes).filter(|&lane| block >= self.courses[lane].1).collect::<Vec<_>>()
            {
                self.courses[lane] = (Doubt::NONE, 0);
            }
        }
    }

    pub fn add_doubt(&mut self, row: u32, lanes: Mask, doubt: Doubt) {
        for lane in each(lanes) {
            let own = &mut self.doubts[row as usize * self.lanes + lane];
            *own = doubt.max(*own);
        }
    }

    /// The greatest doubt of these operands in these lanes.
    pub fn doubt_among(&self, operands: &[RowOperand], lanes: Mask) -> Doubt {
        let lanes = if self.doubts.is_empty() { 0 } else { lanes };
        let vectors =
            each(lanes).flat_map(|lane| operands.iter().map(move |&it| self.vector(it, lane)));
        vectors.map(|vector| vector.doubt()).max().unwrap_or_default()
    }

    fn doubt(&self, row: u32, lane: usize) -> Doubt {
        self.doubts.get(row as usize * self.lanes + lane).copied().unwrap_or_default()
    }

    #[inline]
    fn set_doubts(&mut self, row: u32, lanes: Mask, of_lane: impl Fn(&Self, usize) -> Doubt) {
        if !self.doubts.is_empty() {
            for lane in each(lanes) {
                self.doubts[row as usize * self.lanes + lane] =
                    of_lane(self, lane).max(self.doubt_of_course(lane));
            }
        }
    }

    #[inline]
    fn row(&self, row: u32) -> &[u32] {
        &self.words[row as usize * self.lanes..][..self.lanes]
    }

    /// Puts the draft into these lanes of a row.
    #[inline]
    fn commit(&mut self, row: u32, lanes: Mask, uncertain: Uncertain) {
        let words = &mut self.words[row as usize * self.lanes..][..self.lanes];
        if lanes == below(self.lanes) {
            words.copy_from_slice(&self.draft);
        } else {
            if self.selected.0 != lanes {
                self.selected.0 = lanes;
                spread(lanes, &mut self.selected.1);
            }
            for ((word, new), selected) in words.iter_mut().zip(&self.draft).zip(&self.selected.1) {
                *word ^= (*word ^ new) & selected;
            }
        }
        self.has_undefined |= uncertain.undefined & lanes != 0;
        let own = &mut self.uncertain[row as usize];
        own.undefined ^= (own.undefined ^ uncertain.undefined) & lanes;
        own.some_nan ^= (own.some_nan ^ uncertain.some_nan) & lanes;
    }

    pub fn copy_row(&mut self, to: u32, from: u32, lanes: Mask) {
        self.draft.copy_from_slice(&self.words[from as usize * self.lanes..][..self.lanes]);
        self.commit(to, lanes, self.uncertain[from as usize]);
        self.set_doubts(to, lanes, |file, lane| file.doubt(from, lane));
    }

    /// Takes an exact word for every lane of the wave.
    pub fn write_row(&mut self, row: u32, words: impl Iterator<Item = u32>, lanes: Mask) {
        self.draft.iter_mut().zip(words).for_each(|(draft, word)| *draft = word);
        self.commit(row, lanes, Uncertain::default());
    }

    pub fn copy(&mut self, to: Register, from: Register, lanes: Mask) {
        to.rows().zip(from.rows()).for_each(|(to, from)| self.copy_row(to, from, lanes));
        if to.pointer_row.is_some() {
            each(lanes).for_each(|lane| self.set_pointer(to, lane, self.pointer(from, lane)));
        }
    }

    /// Copies an argument from the caller's registers.
    pub fn copy_from(&mut self, to: Register, caller: &Self, from: Register, lanes: Mask) {
        for (to, from) in to.rows().zip(from.rows()) {
            self.draft.copy_from_slice(caller.row(from));
            self.commit(to, lanes, caller.uncertain[from as usize]);
            self.set_doubts(to, lanes, |_, lane| caller.doubt(from, lane));
        }
        each(lanes).for_each(|lane| self.set_pointer(to, lane, caller.pointer(from, lane)));
    }

    /// Gives the same value to all of these lanes.
    pub fn fill(&mut self, to: Register, vector: &Vector, pointer: Option<Pointer>, lanes: Mask) {
        let rows = to.rows_per_component();
        for (position, row) in (0..).zip(to.rows()) {
            let Component { bits, certainty, doubt } = vector.component((position / rows) as usize);
            let all_if = |wanted| if certainty == wanted { Mask::MAX } else { 0 };
            self.draft.fill((bits >> (position % rows * 32)) as u32);
            let [undefined, some_nan] = [Certainty::Undefined, Certainty::SomeNan].map(all_if);
            self.commit(row, lanes, Uncertain { undefined, some_nan });
            self.set_doubts(row, lanes, |_, _| doubt);
        }
        if let Some(row) = to.pointer_row {
            each(lanes).for_each(|lane| self.pointers[row as usize * self.lanes + lane] = pointer);
        }
    }

    /// Computes an ALU op, and returns the lanes that its kernel cannot do.
    pub fn apply(
        &mut self,
        kernel: AluOp,
        operands: &[RowOperand],
        to: Register,
        lanes: Mask,
    ) -> Mask {
        let mut left = 0;
        for (component, row) in (0..).zip(to.rows()) {
            let rows = [0, 1, 2].map(|position: usize| {
                operands[position.min(operands.len() - 1)].row(component) as usize
            });
            let words = rows.map(|row| &self.words[row * self.lanes..][..self.lanes]);
            lanes::compute(kernel, (&mut self.draft[..], words));
            left |= lanes::open_lanes(kernel, words[0], &self.draft);
            left = rows.iter().fold(left, |left, &row| {
                left | self.uncertain[row].undefined | self.uncertain[row].some_nan
            });
            if to.shape.bits == 1 {
                self.draft.iter_mut().for_each(|word| *word &= 1);
            } else if kernel.info().result.base == BaseType::Bool {
                self.draft.iter_mut().for_each(|word| *word = word.wrapping_neg());
            }
            self.commit(row, lanes, Uncertain::default());
        }
        left & lanes
    }

    /// The rows of a streamlined routine, and what is uncertain about them, if anything is.
    #[inline]
    fn of_tile(&mut self) -> (&mut [Row], &mut [Uncertain]) {
        debug_assert_eq!(self.lanes, TILE_LANES);
        (
            self.words.as_chunks_mut().0,
            if self.has_undefined { &mut self.uncertain } else { &mut [] },
        )
    }

    #[inline]
    pub fn compute_in_tile(&mut self, ops: &[RowOp], lanes: Mask) {
        if !ops.is_empty() {
            let (words, uncertain) = self.of_tile();
            rows::compute(words, uncertain, ops, lanes);
        }
    }

    #[inline]
    pub fn copy_in_tile(&mut self, moves: &[(Register, Register)], lanes: Mask) {
        if !moves.is_empty() {
            let (words, uncertain) = self.of_tile();
            rows::copy(words, uncertain, moves, lanes);
        }
    }

    /// Gives each lane the word of the row that its index picks. Returns the lanes in which that is none.
    pub fn choose(&mut self, to: u32, among: &[u32], indices: u32, lanes: Mask) -> Mask {
        let (mut outside, mut undefined) = (0, self.uncertain[indices as usize].undefined);
        // Mostly the index is a loop's counter, and the same in all lanes.
        let usual = self.row(indices)[lanes.trailing_zeros() as usize];
        let mut others = lanes;
        if let Some(&row) = among.get(usual as usize) {
            others &= self.lanes_other_than(indices, usual);
            self.draft.copy_from_slice(&self.words[row as usize * self.lanes..][..self.lanes]);
            undefined |= self.uncertain[row as usize].undefined & !others;
        }
        for lane in each(others) {
            let row = among.get(self.row(indices)[lane] as usize);
            self.draft[lane] = row.map_or(0, |&row| self.row(row)[lane]);
            match row {
                Some(&row) => undefined |= self.uncertain[row as usize].undefined & 1 << lane,
                None => outside |= 1 << lane,
            }
        }
        self.commit(to, lanes, Uncertain { undefined: undefined | outside, some_nan: 0 });
        outside
    }

    #[inline]
    fn lanes_other_than(&self, row: u32, word: u32) -> Mask {
        match self.row(row).try_into() {
            Ok(of_tile) => rows::lanes_other_than(of_tile, word),
            Err(_) => lanes_where(self.row(row), |own| own != word),
        }
    }

    /// The lanes in which a condition has a bit set, and those in which it is undefined.
    #[inline]
    pub fn test(&self, condition: RowOperand) -> (Mask, Mask) {
        if condition.components() == 0 {
            return (0, Mask::MAX);
        }
        let row = condition.row(0);
        (self.lanes_other_than(row, 0), self.uncertain[row as usize].undefined)
    }

    /// Whether all of these lanes hold what `lane` does.
    pub fn is_uniform(&self, register: Register, lane: usize, lanes: Mask) -> bool {
        let is_same = |row: u32| {
            let Uncertain { undefined, some_nan } = self.uncertain[row as usize];
            (self.lanes_other_than(row, self.row(row)[lane]) | undefined | some_nan) & lanes == 0
        };
        let pointer = self.pointer(register, lane);
        register.rows().all(is_same)
            && (register.pointer_row.is_none()
                || each(lanes).all(|other| self.pointer(register, other) == pointer))
    }

    #[inline]
    pub fn component(&self, operand: RowOperand, component: u8, lane: usize) -> Component {
        let row = operand.row(component) as usize;
        let word = |row: usize| u64::from(self.words[row * self.lanes + lane]);
        let high = if operand.register.shape.bits > 32 { word(row + 1) << 32 } else { 0 };
        let certainty = match self.uncertain[row] {
            Uncertain { undefined: 0, some_nan: 0 } => Certainty::Exact,
            Uncertain { undefined, .. } if undefined >> lane & 1 == 1 => Certainty::Undefined,
            Uncertain { some_nan, .. } if some_nan >> lane & 1 == 1 => Certainty::SomeNan,
            _ => Certainty::Exact,
        };
        Component { bits: high | word(row), certainty, doubt: self.doubt(row as u32, lane) }
    }

    pub fn read(&self, operand: RowOperand, lane: usize, into: &mut Vector) {
        into.bits = operand.register.shape.bits;
        into.components.clear();
        for component in 0..operand.components() {
            into.components.push(self.component(operand, component, lane));
        }
    }

    pub fn vector(&self, operand: RowOperand, lane: usize) -> Vector {
        let mut vector = Vector::default();
        self.read(operand, lane, &mut vector);
        vector
    }

    pub fn pointer(&self, register: Register, lane: usize) -> Option<Pointer> {
        self.pointers[register.pointer_row? as usize * self.lanes + lane]
    }

    fn set_pointer(&mut self, register: Register, lane: usize, pointer: Option<Pointer>) {
        if let Some(row) = register.pointer_row {
            self.pointers[row as usize * self.lanes + lane] = pointer;
        }
    }

    pub fn set(&mut self, to: Register, lane: usize, value: &LaneValue) {
        let (rows, own) = (to.rows_per_component(), 1 << lane);
        for (position, row) in (0..).zip(to.rows()) {
            let Component { bits, certainty, doubt } =
                value.vector.component((position / rows) as usize);
            self.words[row as usize * self.lanes + lane] = (bits >> (position % rows * 32)) as u32;
            self.set_doubts(row, own, |_, _| doubt);
            self.has_undefined |= certainty == Certainty::Undefined;
            let uncertain = &mut self.uncertain[row as usize];
            uncertain.undefined = uncertain.undefined & !own
                | if certainty == Certainty::Undefined { own } else { 0 };
            uncertain.some_nan =
                uncertain.some_nan & !own | if certainty == Certainty::SomeNan { own } else { 0 };
        }
        self.set_pointer(to, lane, value.pointer);
    }
}
