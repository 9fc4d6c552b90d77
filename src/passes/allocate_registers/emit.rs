//! Writes the assignment into the code. A register has 32 bits, so a narrower value is widened on its way
//! in, and a wider one is split.

use super::scan::{Assignment, Place};
use super::words::{Bits, Words, words_per_component};
use crate::ir::AluOp::*;
use crate::ir::IntrinsicOp::{LoadScratch, StoreScratch};
use crate::ir::*;
use crate::passes::common::registers::{CYCLE, Turn, declaration, in_sequence, load, store};
use rustc_hash::FxHashMap;
use std::fmt;

const WORD: Shape = Shape::scalar(32);
const NO_VALUE: Shape = Shape::new(0, 0);

/// What the allocation costs.
#[derive(Default)]
pub struct Tally {
    registers: usize,
    spilled: usize,
    loads: usize,
    stores: usize,
    copies: usize,
    pub scratch_end: u32,
}

pub struct Emitter<'e, 'a> {
    editor: &'e mut Editor<'a>,
    words: &'e Words,
    assignment: &'e Assignment,
    tally: &'e mut Tally,
    /// Where the slots start in scratch memory.
    first_byte: u32,
    /// The `decl_reg` of each register so far.
    declarations: Vec<InstrId>,
    /// What new code goes in front of, and the instruction that it is for.
    place: Item,
    origin: InstrId,
    /// The load and the store of a register, and those of a slot.
    register_ops: [Kind; 2],
    slot_ops: [Kind; 2],
}

impl<'e, 'a> Emitter<'e, 'a> {
    pub fn new(
        editor: &'e mut Editor<'a>,
        words: &'e Words,
        assignment: &'e Assignment,
        first_byte: u32,
        tally: &'e mut Tally,
    ) -> Self {
        let scratch = |op| {
            let settings: [(_, &dyn fmt::Display); 4] = [
                (Index::Access, &"none"),
                (Index::AlignMul, &4),
                (Index::AlignOffset, &0),
                (Index::Wrmask, &"x"),
            ];
            Kind::Intrinsic(op, Indices::of(op, &settings))
        };
        Self {
            place: editor.body().items[0],
            origin: InstrId::from_raw(0.into()),
            register_ops: [load(), store(WORD)],
            slot_ops: [LoadScratch, StoreScratch].map(scratch),
            editor,
            words,
            assignment,
            tally,
            first_byte,
            declarations: Vec::new(),
        }
    }

    pub fn emit(mut self) {
        let items = self.editor.body().items.clone();
        for (position, &item) in items.iter().enumerate() {
            let ends_in_jump = |last: Item| last.node().is_some_and(|id| self.is_jump(id));
            if !self.words.moments[position].copies.is_empty() {
                let last = items[position - 1];
                self.place = if ends_in_jump(last) { last } else { item };
                self.copy_for_phis(position);
            }
            let Some(id) = item.node() else { continue };
            (self.place, self.origin) = (item, id);
            if self.editor.shader[id].is_phi() {
                self.editor.remove(id, "removed: each path leaves its value in the same place");
            } else if self.words.copies.contains(&id) {
                self.editor.remove(id, "removed: its users read the registers that it copied");
            } else if self.words.computed_addresses.contains_key(&id) {
                self.editor.remove(id, "removed: an address is worked out where it is used");
            } else {
                self.read_operands(id, position);
                self.place = items.get(position + 1).copied().unwrap_or(item);
                self.write_result(id, position);
            }
        }
        let mut spilled = Vec::new();
        for (word, place) in self.words.all.iter().zip(&self.assignment.places) {
            spilled.extend(matches!(place, Some(Place::Slot(_))).then_some(word.value));
        }
        spilled.dedup();
        self.tally.spilled += spilled.len();
        self.tally.registers = self.tally.registers.max(self.declarations.len());
        if let Some(&first) = items.get(1) {
            self.editor.put_first_before(first, self.declarations);
        }
    }

    fn is_jump(&self, id: InstrId) -> bool {
        self.editor.shader[id].jump().is_some()
    }

    fn read_operands(&mut self, user: InstrId, position: usize) {
        let (words, assignment) = (self.words, self.assignment);
        let moment = &words.moments[position];
        for &(word, register) in &assignment.visits[position] {
            if let Some(slot) = assignment.places[word].filter(|_| moment.reads.contains(&word)) {
                self.editor.remark("this operand was spilled, so it is loaded for this one use");
                self.copy(Place::Register(register), slot);
            }
        }
        self.editor.remark("each value is in a register from where it is made to its last use");
        let mut addresses = FxHashMap::default();
        for &address in &moment.addresses {
            let mut instr = self.editor.shader[address].clone();
            for src in &mut instr.srcs {
                *src = self.operand(*src, position, &addresses);
            }
            let id = self.editor.add(instr, address);
            self.editor.put_before(self.place, id);
            addresses.insert(address, id);
        }
        for at in 0..self.editor.shader[user].srcs.len() {
            let src = self.editor.shader[user].srcs[at];
            let operand = self.operand(src, position, &addresses);
            if operand != src {
                self.editor.change(user).srcs[at] = operand;
            }
        }
    }

    /// Puts an operand together from registers and constants.
    fn operand(
        &mut self,
        src: Src,
        position: usize,
        addresses: &FxHashMap<InstrId, InstrId>,
    ) -> Src {
        let (bits, shape) = (self.words.read_by(self.editor.shader, src), self.shape_of(src));
        if let Some(&value) = addresses.get(&src.value) {
            return Src { value, ..src };
        } else if bits.is_empty()
            || self.editor.shader[src.value].srcs.is_empty() && is_fixed(&bits)
        {
            return src;
        }
        let mut components = Vec::new();
        for halves in bits.chunks(words_per_component(shape)) {
            components.push(self.component(halves, shape.bits, position));
        }
        match components[..] {
            [only] => only,
            _ => {
                let name = format!("vec{}", components.len());
                self.add(Kind::alu_named(&name, AluFlags::empty()), &components, shape)
            }
        }
    }

    fn component(&mut self, halves: &[Bits], bits: u8, position: usize) -> Src {
        let shape = Shape::scalar(bits);
        match *halves {
            [Bits::Undefined] | [Bits::Undefined, Bits::Undefined] => {
                self.add(Kind::Undef, &[], shape)
            }
            [Bits::Constant(value)] => {
                self.add(Kind::Const(truncate(value.into(), bits)), &[], shape)
            }
            [Bits::Constant(low), Bits::Constant(high)] => {
                self.add(Kind::Const(u64::from(high) << 32 | u64::from(low)), &[], shape)
            }
            [Bits::Word(word)] => {
                let register = self.register_of(word, position).unwrap_or(0);
                let value = self.read(Place::Register(register));
                match bits {
                    1 => self.alu(B2b1, &[value], shape),
                    8 => self.alu(U2u8, &[value], shape),
                    16 => self.alu(U2u16, &[value], shape),
                    _ => value,
                }
            }
            _ => {
                let halves: Vec<_> =
                    halves.iter().map(|&it| self.component(&[it], 32, position)).collect();
                self.alu(Pack64_2x32Split, &halves, shape)
            }
        }
    }

    fn write_result(&mut self, id: InstrId, position: usize) {
        let (shape, written) =
            (self.editor.shader[id].shape(), self.words.moments[position].writes.clone());
        let width = words_per_component(shape);
        for (at, word) in written.clone().enumerate() {
            let Some(register) = self.register_of(word, position) else { continue };
            let component = match shape.components {
                1 => id.into(),
                _ => Src::from(id).channel((at / width) as u8),
            };
            let value = match (shape.bits, shape.components) {
                (32, 1) => component,
                (32, _) => self.alu(Mov, &[component], WORD),
                (1, _) => self.alu(B2b32, &[component], WORD),
                (64, _) if at % 2 == 0 => self.alu(Unpack64_2x32SplitX, &[component], WORD),
                (64, _) => self.alu(Unpack64_2x32SplitY, &[component], WORD),
                _ => self.alu(U2u32, &[component], WORD),
            };
            self.write(Place::Register(register), value);
        }
        for &(word, register) in &self.assignment.visits[position] {
            if let Some(slot) = self.assignment.places[word].filter(|_| written.contains(&word)) {
                self.editor.remark("spilled: the registers run out later, and this value is then needed for longest");
                self.copy(slot, Place::Register(register));
            }
        }
    }

    fn register_of(&self, word: usize, position: usize) -> Option<usize> {
        match self.assignment.places[word]? {
            Place::Register(register) => Some(register),
            Place::Slot(_) => {
                let visits = &self.assignment.visits[position];
                visits.iter().find(|&&(visitor, _)| visitor == word).map(|&(_, register)| register)
            }
        }
    }

    /// The phis of a block take their values at once, so the copies must not overwrite each other's sources.
    fn copy_for_phis(&mut self, position: usize) {
        let (places, mut moves, mut constants) = (&self.assignment.places, Vec::new(), Vec::new());
        let mut phis = FxHashMap::default();
        for &(target, source) in &self.words.moments[position].copies {
            let Some(to) = places[target] else { continue };
            phis.insert(to, self.words.all[target].value);
            match source {
                Bits::Word(word) => moves.extend(places[word].map(|from| (to, from))),
                Bits::Constant(value) => constants.push((to, value)),
                Bits::Undefined => {}
            }
        }
        let mut idle = self.assignment.idle[position].iter().map(|&it| Place::Register(it));
        let spare = idle.find(|register| !phis.contains_key(register));
        let uses_slots =
            phis.keys().chain(moves.iter().map(|it| &it.1)).any(|it| matches!(it, Place::Slot(_)));
        let aside = spare.filter(|_| !uses_slots).unwrap_or(Place::Slot(self.assignment.slots));

        moves.retain(|(to, from)| to != from);
        let targets: FxHashMap<_, _> = moves.iter().map(|&(to, _)| to).zip(0..).collect();
        let reads: Vec<_> = moves.iter().map(|(_, from)| targets.get(from).copied()).collect();
        for Turn { copy, sets_aside, reads_aside } in in_sequence(&reads) {
            let (to, from) = moves[copy];
            self.origin = phis[&to];
            if sets_aside {
                self.editor.remark(CYCLE);
                self.copy_by_way_of(spare, aside, to);
            }
            self.editor.remark("the phi and this operand could not share a place, so it is copied");
            self.copy_by_way_of(spare, to, if reads_aside { aside } else { from });
        }
        self.editor.remark("on this path the phi starts as a constant");
        for (to, value) in constants {
            self.origin = phis[&to];
            let constant = self.add(Kind::Const(value.into()), &[], WORD);
            self.write(to, constant);
        }
    }

    /// Memory cannot be copied directly. With no spare register, the first is saved and borrowed.
    fn copy_by_way_of(&mut self, spare: Option<Place>, to: Place, from: Place) {
        let (borrowed, saved) = (Place::Register(0), Place::Slot(self.assignment.slots + 1));
        let way: &[_] = match (to, from, spare) {
            (Place::Slot(_), Place::Slot(_), Some(spare)) => &[(spare, from), (to, spare)],
            (Place::Slot(_), Place::Slot(_), None) => {
                &[(saved, borrowed), (borrowed, from), (to, borrowed), (borrowed, saved)]
            }
            _ => &[(to, from)],
        };
        for &(to, from) in way {
            self.copy(to, from);
        }
    }

    fn copy(&mut self, to: Place, from: Place) {
        self.tally.copies +=
            usize::from(matches!((to, from), (Place::Register(_), Place::Register(_))));
        let value = self.read(from);
        self.write(to, value);
    }

    fn read(&mut self, place: Place) -> Src {
        self.tally.loads += usize::from(matches!(place, Place::Slot(_)));
        let ([kind, _], address) = self.access(place);
        self.add(kind, &[address], WORD)
    }

    fn write(&mut self, place: Place, value: Src) {
        self.tally.stores += usize::from(matches!(place, Place::Slot(_)));
        let ([_, kind], address) = self.access(place);
        self.add(kind, &[value, address], NO_VALUE);
    }

    /// The ops that load and store a place, and the operand that names it.
    fn access(&mut self, place: Place) -> ([Kind; 2], Src) {
        match place {
            Place::Register(number) => {
                while self.declarations.len() <= number {
                    let instr = Instr { shape: WORD, ..Instr::new(declaration(WORD), &[]) };
                    self.declarations.push(self.editor.add(instr, self.origin));
                }
                (self.register_ops.clone(), self.declarations[number].into())
            }
            Place::Slot(number) => {
                let offset = self.first_byte + 4 * number as u32;
                self.tally.scratch_end = self.tally.scratch_end.max(offset + 4);
                (self.slot_ops.clone(), self.add(Kind::Const(offset.into()), &[], WORD))
            }
        }
    }

    fn shape_of(&self, src: Src) -> Shape {
        self.editor.shader.shape_of(src)
    }

    fn alu(&mut self, op: AluOp, srcs: &[Src], shape: Shape) -> Src {
        self.add(Kind::Alu(op, AluFlags::empty()), srcs, shape)
    }

    fn add(&mut self, kind: Kind, srcs: &[Src], shape: Shape) -> Src {
        let span = self.editor.shader[self.origin].span;
        let id = self.editor.add(Instr { shape, span, ..Instr::new(kind, srcs) }, self.origin);
        self.editor.put_before(self.place, id);
        id.into()
    }
}

fn is_fixed(bits: &[Bits]) -> bool {
    !bits.iter().any(|bits| matches!(bits, Bits::Word(_)))
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counted = |count: usize, one: &str, many: &str| {
            format!("{count} {}", if count == 1 { one } else { many })
        };
        write!(f, "{}, ", counted(self.registers, "register", "registers"))?;
        write!(f, "{}, ", counted(self.copies, "copy", "copies"))?;
        if self.spilled + self.stores == 0 {
            return f.write_str("no spills");
        }
        write!(
            f,
            "{} spilled, with {} and {}",
            counted(self.spilled, "value", "values"),
            counted(self.stores, "store", "stores"),
            counted(self.loads, "load", "loads")
        )
    }
}
