//! No machine has phis. So each gets a register, and each block that leads to it ends with a copy:
//!
//! ```text
//! b1: …                           becomes    b1: …; @store_reg (%a, r)
//! b2: …                                      b2: …; @store_reg (%b, r)
//! b3: %p = phi b1: %a, b2: %b                b3: %q = fneg (@load_reg (r))
//!     %q = fneg %p
//! ```
//! The phis of a block take their values at once, so those copies are parallel. Done one by one, `a = b;
//! b = a` would lose `a`: that is the swap problem, which `common/registers.rs` solves.
//!
//! The lost-copy problem is a copy that also runs on the way out of a loop, and overwrites a value that is
//! still wanted. Here a copy stands after the last `break`, on the way back alone.

use super::common::registers::{self, CYCLE, Turn};
use super::common::{has_any, refuses_fragment};
use super::{Options, Pass, PassOption, Promise};
use crate::ir::*;
use rustc_hash::FxHashMap;

pub static PASS: Pass = Pass {
    name: "convert_from_ssa",
    summary: "Replaces phis by registers and copies.",
    looks_for: "phi",
    options: &[LOAD_ONCE],
    applies: |shader| has_any(shader, Instr::is_phi),
    run,
    promise: |_| Promise::SameBits,
};

const LOAD_ONCE: PassOption = PassOption::flag(
    "load_once",
    false,
    "Reads each register once, where its phi stood. The copies then need no order, but each value takes two places.",
);

/// A phi, and the value that it gets from some block.
type Assignment = (InstrId, InstrId);

struct Converter<'e, 'a> {
    editor: &'e mut Editor<'a>,
    /// The `decl_reg` of each phi.
    registers: FxHashMap<InstrId, Src>,
    loads_once: bool,
    load: Kind,
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let symbolic = shader.symbolic_values();
    let load = registers::load();
    edit_control_flow(shader, journal, |editor| {
        let is_pointer = |id: &InstrId| editor.shader[*id].is_phi() && symbolic.contains(id);
        let pointer = editor.body().instrs().find(is_pointer);
        if let Some(phi) = pointer {
            editor.warn(phi, "this function keeps its phis: this one picks a deref or a resource, which no register can hold until it is lowered");
        } else if !refuses_fragment(editor, Instr::is_phi) {
            let loads_once = options.is_on(&LOAD_ONCE);
            Converter { editor, registers: FxHashMap::default(), loads_once, load: load.clone() }
                .convert();
        }
    });
}

impl Converter<'_, '_> {
    fn convert(&mut self) {
        let items = self.editor.body().items.clone();
        let phis: Vec<_> =
            self.editor.body().instrs().filter(|&id| self.editor.shader[id].is_phi()).collect();
        let mut copies: FxHashMap<BlockId, Vec<Assignment>> = FxHashMap::default();
        for &phi in &phis {
            self.declare(phi, items[1]);
            for (block, Src { value, .. }) in self.editor.shader[phi].incoming() {
                if value != phi && self.editor.shader[value].kind != Kind::Undef {
                    copies.entry(block).or_default().push((phi, value));
                }
            }
        }
        let mut pending = Vec::new();
        for item in items {
            let instr = item.node().map(|id| &self.editor.shader[id]);
            let ends_block =
                item.is_brace() || instr.is_some_and(|it| matches!(it.kind, Kind::Jump(_)));
            if let Some(id) = item.node().filter(|id| !self.registers.contains_key(id)) {
                self.load_operands(id, item);
            }
            if ends_block {
                self.copy_in_parallel(std::mem::take(&mut pending), item);
            } else if let Item::Block(block) = item {
                pending = copies.remove(&block).unwrap_or_default();
            }
        }
        for phi in phis {
            if self.loads_once {
                self.editor.remark("each path has left its value in the register");
                let instr = self.editor.change(phi);
                instr.kind = self.load.clone();
                instr.srcs = [self.registers[&phi]].into_iter().collect();
            } else {
                self.editor
                    .remove(phi, "removed: its value lives in a register, which each path sets");
            }
        }
    }

    fn declare(&mut self, phi: InstrId, place: Item) {
        let kind = registers::declaration(self.editor.shader[phi].shape());
        self.editor.remark(format!("the register for %{}", self.editor.shader[phi].number));
        let register = self.add(phi, place, kind, &[], Shape::scalar(32));
        self.registers.insert(phi, register.into());
    }

    fn load_operands(&mut self, user: InstrId, place: Item) {
        let mut loaded = FxHashMap::default();
        for operand in 0..self.editor.shader[user].srcs.len() {
            let value = self.editor.shader[user].srcs[operand].value;
            if self.is_in_register(value) {
                self.editor.remark("what the phi gave is now read from its register");
                let load = *loaded.entry(value).or_insert_with(|| self.read(value, place));
                self.editor.change(user).srcs[operand].value = load;
            }
        }
    }

    fn copy_in_parallel(&mut self, copies: Vec<Assignment>, place: Item) {
        let targets: FxHashMap<_, _> = copies.iter().map(|&(phi, _)| phi).zip(0..).collect();
        let read =
            |(_, source): &Assignment| targets.get(source).copied().filter(|_| !self.loads_once);
        let mut aside = None;
        for turn in registers::in_sequence(&Vec::from_iter(copies.iter().map(read))) {
            let Turn { copy, sets_aside, reads_aside } = turn;
            let (phi, source) = copies[copy];
            if sets_aside {
                self.editor.remark(CYCLE);
                aside = Some(self.read(phi, place));
            }
            self.editor.remark(
                "sets the phi's register on this path, once no other copy needs its old value",
            );
            let value = aside.filter(|_| reads_aside).unwrap_or_else(|| self.read(source, place));
            self.write(phi, value, place);
        }
    }

    fn is_in_register(&self, value: InstrId) -> bool {
        !self.loads_once && self.registers.contains_key(&value)
    }

    fn read(&mut self, value: InstrId, place: Item) -> InstrId {
        if !self.is_in_register(value) {
            return value;
        }
        let (register, shape) = (self.registers[&value], self.editor.shader[value].shape());
        self.add(value, place, self.load.clone(), &[register], shape)
    }

    fn write(&mut self, phi: InstrId, value: InstrId, place: Item) {
        let kind = registers::store(self.editor.shader[phi].shape());
        self.add(phi, place, kind, &[value.into(), self.registers[&phi]], Shape::new(0, 0));
    }

    fn add(
        &mut self,
        origin: InstrId,
        place: Item,
        kind: Kind,
        srcs: &[Src],
        shape: Shape,
    ) -> InstrId {
        let span = self.editor.shader[origin].span;
        let id = self.editor.add(Instr { shape, span, ..Instr::new(kind, srcs) }, origin);
        self.editor.put_before(place, id);
        let names = &mut self.editor.shader.former_variables;
        if let Some(name) = names.get(&origin).filter(|_| shape.components > 0) {
            names.insert(id, name.clone());
        }
        id
    }
}
