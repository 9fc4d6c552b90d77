//! Reads code whose registers are allocated as a machine would have it: `r2 = fmul r0, r1`.
//!
//! NIR has no such instruction. It has a `load_reg` for each operand just before, and a `store_reg` for the
//! result just after, with ops that fit values to 32 bits in between. This finds that glue. A function
//! counts as allocated only if no value gets from one instruction to another in any other way.

use crate::ir::AluOp::*;
use crate::ir::IntrinsicOp::{DeclReg, LoadReg, StoreReg};
use crate::ir::{Body, Index, Instr, InstrId, Item, Kind, Shader, Shape, Src};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Allocation {
    /// The `3` of `r3`, for each `decl_reg`.
    pub numbers: FxHashMap<InstrId, usize>,
    /// The glue that makes an operand, with the last instruction that uses it.
    pub reads: FxHashMap<InstrId, InstrId>,
    /// The glue that stores a result, with the instruction whose result that is.
    pub writes: FxHashMap<InstrId, InstrId>,
    /// For each instruction whose result is stored, the register of each of its words that is.
    pub results: FxHashMap<InstrId, Vec<Option<usize>>>,
}

impl Allocation {
    pub fn of(shader: &Shader) -> Self {
        let mut all = Self::default();
        if shader.code().all(|(_, instr)| instr.intrinsic_op() != Some(DeclReg)) {
            return all;
        }
        let addresses = shader.symbolic_values();
        for body in shader.bodies() {
            let mut reader = Reader {
                shader,
                addresses: &addresses,
                found: Self::default(),
                fresh: FxHashSet::default(),
                last: None,
            };
            if reader.read(body).is_some() {
                all.numbers.extend(reader.found.numbers);
                all.reads.extend(reader.found.reads);
                all.writes.extend(reader.found.writes);
                all.results.extend(reader.found.results);
            }
        }
        all
    }

    pub fn is_glue(&self, id: InstrId) -> bool {
        self.numbers.contains_key(&id) || self.part_of(id).is_some()
    }

    /// The machine's instruction that this glue belongs to.
    pub fn part_of(&self, id: InstrId) -> Option<InstrId> {
        let user = |id: &InstrId| self.reads.get(id).copied();
        std::iter::successors(user(&id), user).last().or(self.writes.get(&id).copied())
    }
}

struct Reader<'a> {
    shader: &'a Shader,
    addresses: &'a FxHashSet<InstrId>,
    found: Allocation,
    /// The reads since the last store or label. Their registers still hold what they read.
    fresh: FxHashSet<InstrId>,
    /// The last instruction that is no glue.
    last: Option<InstrId>,
}

impl Reader<'_> {
    fn read(&mut self, body: &Body) -> Option<()> {
        for &item in &body.items {
            match item {
                Item::Instr(id) | Item::Open(id) => self.take(id)?,
                _ => (self.fresh, self.last) = Default::default(),
            }
        }
        (!self.found.numbers.is_empty()).then_some(())
    }

    fn take(&mut self, id: InstrId) -> Option<()> {
        let instr = &self.shader[id];
        let is_plain = || {
            let is_default = |index: &str| index.ends_with("=0") || index == "wrmask=x";
            instr.indices().iter().all(is_default).then_some(())
        };
        match (instr.intrinsic_op(), &instr.srcs[..]) {
            _ if is_given(instr) => {}
            (Some(DeclReg), _) => {
                let size = [Index::NumComponents, Index::NumArrayElems, Index::BitSize];
                (size.map(|index| instr.indices().number(index)) == [1, 0, 32]).then_some(())?;
                self.found.numbers.insert(id, self.found.numbers.len());
            }
            (Some(LoadReg), [register]) => {
                is_plain().and(self.found.numbers.get(&register.value))?;
                self.fresh.insert(id);
            }
            (Some(StoreReg), &[value, register]) => {
                let number = *is_plain().and(self.found.numbers.get(&register.value))?;
                if self.store_result(id, value.value, number).is_none() {
                    self.use_operands(id, &[value])?;
                    self.last = None;
                }
                self.fresh = FxHashSet::default();
            }
            _ if self.word_of_last(id).is_some() => {}
            _ => {
                self.use_operands(id, &instr.srcs)?;
                match self.makes_operand(instr) {
                    true => _ = self.fresh.insert(id),
                    false => self.last = Some(id),
                }
            }
        }
        Some(())
    }

    fn use_operands(&mut self, user: InstrId, srcs: &[Src]) -> Option<()> {
        for &Src { value, .. } in srcs {
            if self.fresh.contains(&value) {
                self.found.reads.insert(value, user);
            } else if !is_given(&self.shader[value]) && !self.addresses.contains(&value) {
                return None;
            }
        }
        Some(())
    }

    /// Whether it only narrows, joins or gathers what has been loaded.
    fn makes_operand(&self, instr: &Instr) -> bool {
        let operands = || instr.srcs.iter().map(|src| &self.shader[src.value]);
        let is_load = |it: &Instr| it.intrinsic_op() == Some(LoadReg);
        let is_scalar = |it: &Instr| it.shape().components == 1;
        match instr.alu_op().filter(|_| !instr.reads_any(|it| self.addresses.contains(&it))) {
            Some(B2b1 | U2u8 | U2u16) => is_scalar(instr) && operands().all(is_load),
            Some(Pack64_2x32Split) => operands().all(|it| is_load(it) || is_given(it)),
            Some(op) => op.info().family == Vec2 && operands().all(is_scalar),
            None => false,
        }
    }

    /// If a value is one word of the last instruction's result, which.
    fn word_of_last(&self, value: InstrId) -> Option<usize> {
        let instr = &self.shader[value];
        let src = instr.srcs.first().filter(|src| Some(src.value) == self.last)?;
        let component = usize::from(src.swizzle.get(0));
        (instr.shape() == Shape::scalar(32)).then_some(())?;
        match (instr.alu_op()?, self.shader[src.value].shape().bits) {
            (Mov, 32) | (B2b32, 1) | (U2u32, 8 | 16) => Some(component),
            (Unpack64_2x32SplitX, _) => Some(2 * component),
            (Unpack64_2x32SplitY, _) => Some(2 * component + 1),
            _ => None,
        }
    }

    fn store_result(&mut self, store: InstrId, value: InstrId, register: usize) -> Option<()> {
        let last = self.last?;
        let shape = self.shader[last].shape();
        let word = match value == last {
            true => (shape == Shape::scalar(32)).then_some(0)?,
            false => self.word_of_last(value)?,
        };
        let words = usize::from(shape.components) * (1 + usize::from(shape.bits > 32));
        let registers = self.found.results.entry(last).or_insert_with(|| vec![None; words]);
        *registers.get_mut(word).filter(|known| known.is_none())? = Some(register);
        self.found.writes.insert(store, last);
        self.found.writes.extend((value != last).then_some((value, last)));
        Some(())
    }
}

/// Whether it is a value that no instruction has to compute.
fn is_given(instr: &Instr) -> bool {
    instr.is_load_const() || instr.kind == Kind::Undef
}
