//! The words of 32 bits that need a place, and when each is live.
//!
//! Time is the position among the function's items. A word is live from where it is written to where it is
//! last read. If that read is in a loop and the write is not, the next round reads it again, so it is live
//! to the end of that loop.
//!
//! An op that only copies or regroups bits makes no words: its value has those of its operands. Nor does
//! an address, which is worked out again in front of each instruction that uses it.

use crate::analysis::Structure;
use crate::ir::AluOp::*;
use crate::ir::*;
use crate::limits::{self, Exceeded};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// What 32 bits of a value are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bits {
    /// A position in [`Words::all`].
    Word(usize),
    Constant(u32),
    Undefined,
}

pub struct Word {
    pub value: InstrId,
    pub start: usize,
    /// `None` if nothing reads it.
    pub end: Option<usize>,
    /// The word of a phi that it is copied to. With one place for both, that copy is not needed.
    pub feeds: Option<usize>,
}

/// What happens at one item. The reads come first.
#[derive(Clone, Default)]
pub struct Moment {
    /// The words that must be in registers, each once.
    pub reads: Vec<usize>,
    pub writes: Range<usize>,
    /// Whether phis write them, which need no register for that.
    pub starts_block: bool,
    /// On the way to a block with phis: each word of those, and what it gets.
    pub copies: Vec<(usize, Bits)>,
    /// The addresses that it uses and that read a word, each after its own operands.
    pub addresses: Vec<InstrId>,
}

pub struct Words {
    pub all: Vec<Word>,
    pub moments: Vec<Moment>,
    /// For each value but the addresses, with a component's low half first.
    bits: FxHashMap<InstrId, Vec<Bits>>,
    /// The position of each address that reads a word, or another such address.
    pub computed_addresses: FxHashMap<InstrId, usize>,
    /// The instructions that only copy or regroup bits.
    pub copies: FxHashSet<InstrId>,
    repeated_addresses: usize,
}

pub fn words_per_component(shape: Shape) -> usize {
    1 + usize::from(shape.bits > 32)
}

impl Words {
    pub fn of(
        shader: &Shader,
        body: &Body,
        structure: &Structure,
        addresses: &FxHashSet<InstrId>,
    ) -> Result<Self, Exceeded> {
        let mut words = Self {
            all: Vec::new(),
            moments: vec![Moment::default(); body.items.len()],
            bits: FxHashMap::default(),
            computed_addresses: FxHashMap::default(),
            copies: FxHashSet::default(),
            repeated_addresses: 0,
        };
        let mut phis = Vec::new();
        for (number, block) in structure.blocks.iter().enumerate() {
            let label = block.items.start - 1;
            words.moments[label].starts_block = true;
            for (position, id) in (block.items.start..).zip(block.nodes(body)) {
                let instr = &shader[id];
                if addresses.contains(&id) {
                    words.note_address(shader, id, position);
                } else if let Some(bits) = words.given_bits(shader, instr) {
                    words.copies.extend((!instr.srcs.is_empty()).then_some(id));
                    words.bits.insert(id, bits);
                } else if instr.is_phi() {
                    words.write(id, instr.shape(), label);
                    phis.push(id);
                } else {
                    words.read_operands(shader, id, position)?;
                    for word in words.moments[position].reads.clone() {
                        words.keep_until(word, position, number, structure);
                    }
                    words.write(id, instr.shape(), position);
                }
            }
        }
        for phi in phis {
            words.copy_operands(shader, phi, structure);
        }
        Ok(words)
    }

    /// What an operand reads. An address has no bits.
    pub fn read_by(&self, shader: &Shader, src: Src) -> Vec<Bits> {
        let Some(bits) = self.bits.get(&src.value) else { return Vec::new() };
        let shape = shader.shape_of(src);
        let width = words_per_component(shape);
        let picked = (0..shape.components).map(|at| usize::from(src.swizzle.get(at)));
        picked.flat_map(|component| &bits[component * width..][..width]).copied().collect()
    }

    /// The instruction that needs the most registers at once, and how many.
    pub fn greatest_need(&self, shader: &Shader, body: &Body) -> Option<(String, usize)> {
        let need = |moment: &Moment| match moment.starts_block {
            // A copy from one slot to another passes through a register.
            true => self.live_among(moment.writes.clone()).take(1).count(),
            false => moment.reads.len().max(self.live_among(moment.writes.clone()).count()),
        };
        let (position, moment) = self.moments.iter().enumerate().max_by_key(|it| need(it.1))?;
        let name = body.items[position].node().map_or("phi", |id| shader[id].name());
        Some((format!("`{name}`"), need(moment)))
    }

    pub fn live_among(&self, words: Range<usize>) -> impl Iterator<Item = usize> {
        words.filter(|&word| self.all[word].end.is_some())
    }

    /// The bits of a value that needs no words of its own.
    fn given_bits(&self, shader: &Shader, instr: &Instr) -> Option<Vec<Bits>> {
        let shape = instr.shape();
        let width = words_per_component(shape);
        let operand = |at: usize| self.read_by(shader, instr.srcs[at]);
        let joined = || (0..instr.srcs.len()).flat_map(operand).collect();
        Some(match instr.kind {
            Kind::Undef => vec![Bits::Undefined; width * usize::from(shape.components)],
            Kind::Const(_) | Kind::ConstVector(_) => {
                let halves = |&value: &u64| match shape.bits {
                    // As `b2b32` would store it.
                    1 => [u32::from(value != 0).wrapping_neg(), 0],
                    _ => [value as u32, (value >> 32) as u32],
                };
                let words =
                    instr.constants().iter().flat_map(|it| halves(it).into_iter().take(width));
                words.map(Bits::Constant).collect()
            }
            Kind::Phi(_) if instr.srcs.len() == 1 => joined(),
            Kind::Alu(op, _) if op.info().is_copy => joined(),
            Kind::Alu(Pack64_2x32 | Unpack64_2x32, _) => joined(),
            Kind::Alu(Pack64_2x32Split, _) => {
                operand(0).into_iter().zip(operand(1)).flat_map(<[Bits; 2]>::from).collect()
            }
            Kind::Alu(Unpack64_2x32SplitX, _) => operand(0).into_iter().step_by(2).collect(),
            Kind::Alu(Unpack64_2x32SplitY, _) => {
                operand(0).into_iter().skip(1).step_by(2).collect()
            }
            _ => return None,
        })
    }

    fn write(&mut self, value: InstrId, shape: Shape, start: usize) {
        let first = self.all.len();
        let count = words_per_component(shape) * usize::from(shape.components);
        self.all.extend((0..count).map(|_| Word { value, start, end: None, feeds: None }));
        // The phis of a block all write at its label.
        let earlier = self.moments[start].writes.len();
        self.moments[start].writes = first - earlier..self.all.len();
        if count > 0 {
            self.bits.insert(value, (first..self.all.len()).map(Bits::Word).collect());
        }
    }

    fn note_address(&mut self, shader: &Shader, id: InstrId, position: usize) {
        let is_computed = |&src: &Src| {
            self.computed_addresses.contains_key(&src.value)
                || self.copies.contains(&src.value)
                || self.read_by(shader, src).iter().any(|bits| matches!(bits, Bits::Word(_)))
        };
        if shader[id].srcs.iter().any(is_computed) {
            self.computed_addresses.insert(id, position);
        }
    }

    fn read_operands(&mut self, shader: &Shader, user: InstrId, at: usize) -> Result<(), Exceeded> {
        let (mut reads, mut addresses) = (Vec::new(), Vec::new());
        let (mut pending, mut seen) = (vec![user], FxHashSet::default());
        while let Some(id) = pending.pop() {
            for &src in &shader[id].srcs {
                if self.computed_addresses.contains_key(&src.value) && seen.insert(src.value) {
                    pending.push(src.value);
                    addresses.push(src.value);
                }
                for bits in self.read_by(shader, src) {
                    reads.extend(if let Bits::Word(word) = bits { Some(word) } else { None });
                }
            }
        }
        self.repeated_addresses += addresses.len();
        if self.repeated_addresses > limits::INSTRUCTIONS {
            return Err(Exceeded::Instructions);
        }
        sort_by_rank(&mut addresses, |id| self.computed_addresses[id] as u128);
        sort_by_rank(&mut reads, |&word| word as u128);
        reads.dedup();
        (self.moments[at].reads, self.moments[at].addresses) = (reads, addresses);
        Ok(())
    }

    /// A phi reads each operand at the end of the block that it comes from.
    fn copy_operands(&mut self, shader: &Shader, phi: InstrId, structure: &Structure) {
        let targets = self.read_by(shader, phi.into());
        for (from, src) in shader[phi].incoming() {
            let Some(from) = structure.number_of(from) else { continue };
            let position = structure.blocks[from].items.end;
            for (target, source) in targets.iter().zip(self.read_by(shader, src)) {
                let &Bits::Word(target) = target else { continue };
                if let Bits::Word(word) = source {
                    self.keep_until(word, position, from, structure);
                    self.all[word].feeds.get_or_insert(target);
                }
                self.moments[position].copies.push((target, source));
            }
        }
    }

    fn keep_until(&mut self, word: usize, position: usize, block: usize, structure: &Structure) {
        let word = &mut self.all[word];
        let loops = structure.loops_around(&structure.blocks[block]);
        let loops = loops.map(|number| &structure.constructs[number].items);
        let outermost = loops.take_while(|items| items.start > word.start).last();
        word.end = word.end.max(Some(outermost.map_or(position, |items| items.end)));
    }
}
