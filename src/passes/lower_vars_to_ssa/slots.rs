//! Finds the scalars and vectors within local variables that can become values.
//!
//! The paths into a variable form a tree. A dynamic index may reach any element, so it pins its array
//! to memory. An address that goes anywhere but into a load or a store pins the whole variable.

use crate::ir::*;
use crate::passes::common::FRAGMENT;
use la_arena::ArenaMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// A position in the list of slots.
type SlotId = usize;

/// A variable, or a member or element of another slot.
pub struct Slot {
    /// `lights[2].color`
    pub name: String,
    /// Its shape has no components, unless it is a scalar or vector that is loaded or stored.
    pub variable: SsaVariable,
    parent: Option<SlotId>,
    root: Option<SlotId>,
    is_pinned: bool,
}

/// What a deref points at: a slot, or one component of it.
#[derive(Clone, Copy)]
pub struct SlotPart {
    pub slot: SlotId,
    pub component: Option<u8>,
}

impl Slot {
    pub fn is_whole_variable(&self) -> bool {
        self.parent.is_none()
    }
}

impl SlotPart {
    /// Whether a store to this part writes a component of its slot.
    pub fn writes(self, store: &Instr, component: u8) -> bool {
        self.component.map_or(store.write_mask() >> component & 1 == 1, |own| own == component)
    }
}

#[derive(Clone, Copy)]
enum Reached {
    Exactly(SlotPart),
    Within(SlotId),
}

#[derive(Default)]
pub struct Slots {
    slots: Vec<Slot>,
    /// Each variable's slot, and the function that used it first.
    roots: ArenaMap<VarId, (SlotId, usize)>,
    children: FxHashMap<(SlotId, DerefStep), SlotId>,
    targets: ArenaMap<InstrId, Reached>,
}

impl std::ops::Index<SlotId> for Slots {
    type Output = Slot;

    fn index(&self, slot: SlotId) -> &Slot {
        &self.slots[slot]
    }
}

impl Slots {
    pub fn of(shader: &Shader, journal: &mut Journal) -> Self {
        let mut slots = Self::default();
        let scopes = Scopes::of(shader);
        for (function, body) in shader.bodies().enumerate() {
            for id in body.instrs() {
                let target = match shader[id].deref() {
                    Some(deref @ Deref { step: DerefStep::Var(variable), .. })
                        if deref.storage().is_temporary() =>
                    {
                        let slot = slots.root(shader, *variable, function);
                        let obstacle = obstacle(&shader.variables[*variable], body);
                        if let Some(why) = obstacle.filter(|_| !slots[slot].is_pinned) {
                            let message = format!("`{}` stays in memory: {why}", slots[slot].name);
                            journal.warn(Some(shader[id].span), message);
                            slots.pin(slot);
                        }
                        if !scopes.is_private(*variable, function) {
                            slots.pin(slot);
                        }
                        Some(Reached::Exactly(SlotPart { slot, component: None }))
                    }
                    // If derefs disagree on a variable's mode, no store through any of them may be missed.
                    Some(Deref { step: DerefStep::Var(variable), .. }) => {
                        let slot = slots.root(shader, *variable, function);
                        slots.pin(slot);
                        None
                    }
                    Some(deref) => slots.step(shader, id, deref),
                    None => None,
                };
                if let Some(target) = target {
                    slots.targets.insert(id, target);
                }
            }
            slots.note_uses(shader, body);
        }
        // A slot is made after its parent, so one sweep passes the pins down.
        for slot in 0..slots.slots.len() {
            if slots[slot].is_pinned
                || slots[slot].parent.is_some_and(|parent| slots[parent].is_pinned)
            {
                slots.pin(slot);
                slots.slots[slot].variable = SsaVariable::new(Shape::new(0, 0));
            }
        }
        slots
    }

    /// One for each slot. Those that stay in memory have no reads or writes.
    pub fn variables(&self) -> Vec<&SsaVariable> {
        self.slots.iter().map(|slot| &slot.variable).collect()
    }

    /// What a load or store reaches, if that leaves memory. Nothing else uses such a part.
    pub fn accessed_by(&self, instr: &Instr) -> Option<SlotPart> {
        instr.intrinsic_op()?;
        match *self.targets.get(instr.srcs.first()?.value)? {
            Reached::Exactly(part) if !self[part.slot].is_pinned => Some(part),
            _ => None,
        }
    }

    fn root(&mut self, shader: &Shader, variable: VarId, function: usize) -> SlotId {
        if let Some(&(slot, first_user)) = self.roots.get(variable) {
            self.slots[slot].is_pinned |= first_user != function;
            return slot;
        }
        let slot = self.add(shader.variables[variable].name.to_string(), None);
        self.roots.insert(variable, (slot, function));
        slot
    }

    fn step(&mut self, shader: &Shader, id: InstrId, deref: &Deref) -> Option<Reached> {
        let parent = shader[id].srcs.first()?.value;
        let slot = match *self.targets.get(parent)? {
            _ if matches!(deref.step, DerefStep::Cast | DerefStep::PtrAsArray(_)) => return None,
            Reached::Exactly(SlotPart { slot, component: None }) => slot,
            Reached::Exactly(SlotPart { slot, .. }) | Reached::Within(slot) => {
                return Some(Reached::Within(slot));
            }
        };
        let step = match (&deref.step, shader.array_index(id), shader[parent].deref()?.ty.vector())
        {
            (DerefStep::Struct(_), ..) => deref.step.clone(),
            (_, Some(Ok(index)), None) => DerefStep::Array(Some(index)),
            (_, Some(Ok(component)), Some(vector))
                if (0..vector.rows.into()).contains(&component) =>
            {
                return Some(Reached::Exactly(SlotPart { slot, component: Some(component as u8) }));
            }
            _ => return Some(Reached::Within(slot)),
        };
        let key = (slot, step);
        let child = self.children.get(&key).copied().unwrap_or_else(|| {
            let name = match &key.1 {
                DerefStep::Array(Some(index)) => format!("{:.80}[{index}]", self[slot].name),
                DerefStep::Struct(member) => format!("{:.80}.{member}", self[slot].name),
                _ => String::new(),
            };
            let child = self.add(name, Some(slot));
            self.children.insert(key, child);
            child
        });
        Some(Reached::Exactly(SlotPart { slot: child, component: None }))
    }

    fn note_uses(&mut self, shader: &Shader, body: &Body) {
        for (block, id) in body.nodes_in_blocks() {
            let instr = &shader[id];
            for (position, src) in instr.srcs.iter().enumerate() {
                let Some(&target) = self.targets.get(src.value) else { continue };
                let (Reached::Exactly(SlotPart { slot, .. }) | Reached::Within(slot)) = target;
                match (instr.intrinsic_op(), position, target) {
                    (None, 0, _) if self.targets.contains_idx(id) => {}
                    (
                        Some(IntrinsicOp::LoadDeref | IntrinsicOp::StoreDeref),
                        0,
                        Reached::Exactly(part),
                    ) => {
                        self.note_access(shader, instr, part, block);
                    }
                    (Some(IntrinsicOp::LoadDeref | IntrinsicOp::StoreDeref), 0, _)
                    | (Some(IntrinsicOp::CopyDeref), ..) => self.pin(slot),
                    _ => self.pin(self[slot].root.unwrap_or(slot)),
                }
            }
        }
    }

    /// All accesses must agree on the slot's shape.
    fn note_access(&mut self, shader: &Shader, access: &Instr, part: SlotPart, block: BlockId) {
        let SlotPart { slot, component } = part;
        let moved = access.srcs.get(1).map_or(access.shape(), |value| shader.shape_of(*value));
        let mut pointer = &shader[access.srcs[0].value];
        if component.is_some() {
            pointer = &shader[pointer.srcs[0].value];
        }
        let rows = pointer.deref().and_then(|deref| deref.ty.vector()).map_or(0, |ty| ty.rows);
        let (shape, known) = (Shape::new(moved.bits, rows), self[slot].variable.shape);
        let fits = moved.components == if component.is_some() { 1 } else { rows }
            && matches!(rows, 1..=5 | 8 | 16)
            && (known.components == 0 || known == shape);
        let variable = &mut self.slots[slot].variable;
        variable.shape = shape;
        // A store to some of the components needs the old value of the others.
        let is_store = !access.has_value();
        if !is_store || !(0..rows).all(|component| part.writes(access, component)) {
            variable.note_read(block);
        }
        if is_store {
            variable.note_write(block);
        }
        if !fits || shader.is_volatile(access) {
            self.pin(slot);
        }
    }

    fn add(&mut self, name: String, parent: Option<SlotId>) -> SlotId {
        let root = parent.map(|parent| self[parent].root.unwrap_or(parent));
        let variable = SsaVariable::new(Shape::new(0, 0));
        self.slots.push(Slot { name, variable, parent, root, is_pinned: false });
        self.slots.len() - 1
    }

    fn pin(&mut self, slot: SlotId) {
        self.slots[slot].is_pinned = true;
    }
}

/// Which variables start afresh whenever a function does.
struct Scopes {
    locals: ArenaMap<VarId, ()>,
    /// For each body. A global is as good as a local in a function that runs only once.
    runs_once: Vec<bool>,
}

impl Scopes {
    fn of(shader: &Shader) -> Self {
        let mut called = FxHashSet::default();
        for (_, instr) in shader.code() {
            if let Kind::Call(call) = &instr.kind {
                called.insert(&call.callee);
            }
        }
        let is_whole = shader.bodies().all(|body| !body.is_fragment);
        let defined = shader.functions.iter().filter(|function| function.body.is_some());
        Self {
            locals: shader.bodies().flat_map(|body| &body.locals).map(|&id| (id, ())).collect(),
            runs_once: defined.map(|f| is_whole && !called.contains(&f.name)).collect(),
        }
    }

    fn is_private(&self, variable: VarId, function: usize) -> bool {
        self.locals.contains_idx(variable) || self.runs_once[function]
    }
}

/// What the dump lacks, if that keeps a variable in memory.
fn obstacle(variable: &Variable, body: &Body) -> Option<&'static str> {
    match (body.is_fragment, variable.initializer.is_none()) {
        (true, _) => Some(FRAGMENT),
        (_, false) => Some("it has an initializer, which this pass does not turn into stores"),
        _ => None,
    }
}
