//! Runs the interpreter's program on circuits. What an op means, where an access goes and in which order blocks
//! run are the interpreter's own functions. `None` stands for all that has no circuit, and then nothing is claimed.

use super::memory::{Memory, Store, Symbolic, World};
use super::ways::{Reference, Way};
use crate::check::align::Pair;
use crate::interp::machine::id_of;
use crate::interp::program::{
    Action, Address, Agenda, IdKind, Op, OpEdge, Program, Routine, is_outside,
};
use crate::interp::{Name, Space, Target};
use crate::ir::{InstrId, Shape};
use crate::limits;
use crate::prove::{Circuit, Word};
use crate::semantics::{Domain, Integer, Meaning, Scalar};
use std::collections::BTreeSet;

/// How often each loop is unrolled.
const MAX_ROUNDS: u32 = 16;

/// One invocation of one side, on all inputs at once. Each flag is a circuit that says for which inputs
/// it holds.
pub struct Execution<'c, 'p> {
    pair: &'p Pair,
    program: &'p Program,
    is_after: bool,
    pub memory: Memory<'c>,
    /// Its behaviour is undefined.
    pub misbehaves: Word<'c>,
    /// An access is out of bounds.
    pub strays: Word<'c>,
    /// So is one that a pass has promised to guard.
    pub escapes_guard: Word<'c>,
    /// An address is undefined, so that no guard can help.
    pub is_blind: Word<'c>,
    /// A buffer is too small for a guard to help.
    pub lacks_room: Word<'c>,
    /// A loop goes on for longer than it was unrolled.
    pub is_cut_short: Word<'c>,
    /// Where each access went, in order.
    pub trail: Vec<(InstrId, Reference<'c>)>,
    /// The other side's trail. Each access is taken to go where that one's went, so that both sides share
    /// their gates and the solver has little to do.
    guide: &'p [(InstrId, Reference<'c>)],
    /// An access really goes elsewhere than the guide's.
    pub leaves_guide: Word<'c>,
    /// The memory that it loads from and stores to, and that of which a load or a store promises to be alone there.
    touched: BTreeSet<(Name, bool)>,
    exclusive: BTreeSet<(Name, bool)>,
}

impl<'c, 'p> Execution<'c, 'p> {
    pub fn run(
        pair: &'p Pair,
        is_after: bool,
        guide: &'p [(InstrId, Reference<'c>)],
        world: &mut World<'c>,
    ) -> Option<Self> {
        let (program, no) = (pair.side(is_after), world.circuit.int(0));
        let memory = Memory::default();
        let mut invocation = Self {
            pair,
            program,
            is_after,
            memory,
            misbehaves: no,
            strays: no,
            escapes_guard: no,
            is_blind: no,
            lacks_room: no,
            is_cut_short: no,
            trail: Vec::new(),
            guide,
            leaves_guide: no,
            touched: BTreeSet::new(),
            exclusive: BTreeSet::new(),
        };
        invocation.follow(&program.routines[*program.entry.as_ref().ok()?], world)?;
        Some(invocation)
    }

    /// Follows all ways through a function at once. They part at an `if` and meet again as the lanes of
    /// a wave do.
    fn follow(&mut self, routine: &Routine, world: &mut World<'c>) -> Option<()> {
        let mut start = Way {
            is_taken: world.circuit.int(1),
            rows: vec![None; routine.rows],
            pointers: vec![None; routine.pointer_rows],
        };
        for (register, vector) in &routine.variables {
            start.set_constant(*register, vector, world);
        }
        let mut waiting = Agenda::new();
        waiting.add(&OpEdge::default(), start, Way::merge);
        let (mut rounds, mut steps) = (vec![0; routine.blocks.len()], 0);
        while let Some((position, mut way)) = waiting.take_next() {
            let block = routine.blocks.get(position)?;
            steps += block.ops.len() + 1;
            if steps > limits::PROOF_STEPS
                || waiting.edge_count() * routine.rows > limits::PROOF_VALUES
            {
                return None;
            }
            for op in &block.ops {
                self.execute(op, &mut way, world).filter(|()| !world.circuit.is_full())?;
            }
            let conditions = match block.edges.len() {
                2 => {
                    let condition = way.read(*block.ops.last()?.operands.first()?)?.1[0];
                    self.misbehaves = self.misbehaves | way.is_taken & condition.is_undefined;
                    [condition.bits.is_zero().no(), condition.bits.is_zero()]
                }
                _ => [world.circuit.int(1); 2],
            };
            for (edge, condition) in block.edges.iter().zip(conditions) {
                let is_taken = way.is_taken & condition;
                if is_taken.known() == Some(0) {
                    continue;
                }
                rounds[edge.target] += u32::from(edge.target <= position);
                if edge.target <= position && rounds[edge.target] > MAX_ROUNDS {
                    self.is_cut_short = self.is_cut_short | is_taken;
                    continue;
                }
                waiting.add(edge, way.along(edge, is_taken)?, Way::merge);
            }
        }
        // Whether such a promise holds depends on which bytes meet.
        self.exclusive
            .iter()
            .all(|(name, is_load)| !self.touched.contains(&(name.clone(), !is_load)))
            .then_some(())
    }

    fn execute(&mut self, op: &Op, way: &mut Way<'c>, world: &mut World<'c>) -> Option<()> {
        let shader = &self.program.shader;
        match &op.action {
            _ if op.is_volatile || op.conversion.is_some() => return None,
            Action::Nothing | Action::Label(_) | Action::Branch => {}
            Action::Constant(vector) => way.set_constant(op.result, vector, world),
            Action::Move(rows) => {
                for &(to, from) in rows {
                    way.rows[to as usize] = Some(way.rows[from as usize]?);
                }
            }
            Action::Alu(alu) if op.result.pointer_row.is_none() => {
                let operands: Vec<_> =
                    op.operands.iter().map(|&operand| way.read(operand)).collect::<Option<_>>()?;
                let meaning = Meaning::<&Circuit>::in_domain(alu.op)?
                    .under(shader[op.id].flags(), shader.header.float_controls());
                let strictness = self.pair.strict(self.is_after, 0).strictness;
                let (_, values) = meaning.scalars(world.circuit, &operands, op.shape, strictness);
                way.set(op.result, values);
            }
            Action::Id(kind) => way.set(op.result, id(*kind, world)?.map(Scalar::exact)),
            Action::BufferSize(space) => {
                let shift = i128::from(*space == Space::Ubo && self.pair.conventions.is_vulkan);
                let block = index(op, 0, way)?;
                let size = self
                    .block(*space, Scalar { bits: block.bits.plus(shift), ..block }, world)?
                    .size;
                way.set(op.result, [Scalar::exact(size)]);
            }
            Action::Load(address) => {
                let (mut values, mut is_whole) = (Vec::new(), world.circuit.int(1));
                for component in 0..op.shape.components {
                    let (pointer, is_inside) =
                        self.access(op, address, component, op.shape.bits, way, world)?;
                    let bytes = op.shape.bits / 8;
                    is_whole = is_whole & is_inside;
                    values.push((
                        self.memory.load(&pointer.name, pointer.offset, bytes, world)?,
                        is_whole,
                    ));
                }
                // The result keeps the components that come before the end of the buffer. With a guide it
                // has no need to, and shares more gates with the original.
                let keeps_first = self.is_after && self.guide.is_empty();
                let checked = |(value, so_far)| {
                    Scalar::choose(
                        if keeps_first { so_far } else { is_whole },
                        value,
                        world.undefined(),
                    )
                };
                way.set(op.result, values.into_iter().map(checked));
            }
            Action::Store { address, operand, mask } => {
                let (bits, values) = way.read(*op.operands.get(*operand)?)?;
                for (component, value) in
                    (0..).zip(values).filter(|(component, _)| mask >> component & 1 == 1)
                {
                    let (pointer, is_inside) =
                        self.access(op, address, component, bits, way, world)?;
                    self.misbehaves = self.misbehaves | way.is_taken & is_inside.no();
                    let (happens, position) = (way.is_taken & is_inside, pointer.offset);
                    self.memory.store(
                        &pointer.name,
                        Store { happens, position, bytes: bits / 8, value },
                    )?;
                }
            }
            // A pointer's rows stay unset, so a shader that reads one as a number gets no proof.
            _ => {
                let pointer = self.deref(op, way, world)?;
                way.set_pointer(op.result, Some(pointer));
            }
        }
        Some(())
    }

    fn deref(&mut self, op: &Op, way: &Way<'c>, world: &mut World<'c>) -> Option<Reference<'c>> {
        let (circuit, memory) = (world.circuit, &self.program.memory);
        let parent = || way.pointer(op.operands.first()?.register).cloned();
        let fixed = |name: Name, size: u64| Reference::start_of(name, circuit.int(size.into()));
        Some(match op.action {
            Action::Point(pointer) if pointer.offset == 0 => match pointer.target {
                Target::Block(space, block) => {
                    self.block(space, Scalar::exact(circuit.int(block.into())), world)?
                }
                Target::Io(index) => {
                    let port = &memory.interface.ports[index];
                    let is_usual = memory.stage.interpolations.is_none()
                        || port.name.space != Space::Input
                        || *port.interpolation == *memory.stage.usual_way(&port.name);
                    fixed(
                        self.plain(&port.name).filter(|_| port.is_original && is_usual)?,
                        port.bytes,
                    )
                }
                Target::System(variable) => {
                    fixed(self.plain(&memory.system_values[variable])?, memory.sizes[variable])
                }
                Target::PushConstants(_) => push_constants(world),
                _ => return None,
            },
            Action::Private { variable, .. }
                if self.program.shader.variables[variable].initializer.is_none() =>
            {
                fixed(Name::word(Space::Variable, format!("{variable:?}")), memory.sizes[variable])
            }
            Action::IdVariable(kind)
                if self.program.shader[op.id].deref()?.ty.numeric()?.bits == 32 =>
            {
                let pointer = fixed(Name::word(Space::Variable, format!("{kind:?}")), 12);
                for (position, id) in [0, 4, 8].into_iter().zip(id(kind, world)?) {
                    let store = Store {
                        happens: circuit.int(1),
                        position: circuit.int(position),
                        bytes: 4,
                        value: Scalar::exact(id.low(32)),
                    };
                    self.memory.store(&pointer.name, store)?;
                }
                pointer
            }
            Action::Descriptor(space, first) => {
                let element = index(op, 0, way)?;
                let bits = element.bits.plus(first.into());
                self.block(space, Scalar { bits, ..element }, world)?
            }
            Action::Forward => parent()?,
            Action::Cast(space) => {
                parent().filter(|parent| space.is_none_or(|space| space == parent.name.space))?
            }
            Action::Member { offset } => {
                parent()?.moved(circuit.int(offset.into()), circuit.int(0))
            }
            Action::Element(ref element) => {
                let index = match element.literal {
                    Some(literal) => Scalar::exact(circuit.int(literal.into())),
                    None => index(op, 1, way).map(|it| Scalar {
                        bits: it.bits.signed(op.operands[1].register.shape.bits),
                        ..it
                    })?,
                };
                parent()?.moved(
                    index.bits * circuit.int(element.stride.into()),
                    index.is_undefined | element.is_past(index.bits),
                )
            }
            _ => return None,
        })
    }

    fn block(
        &self,
        space: Space,
        index: Symbolic<'c>,
        world: &mut World<'c>,
    ) -> Option<Reference<'c>> {
        let name =
            self.program.memory.name_of(space, u64::try_from(index.bits.known()?).ok()?, |_| false);
        let is_plain =
            matches!(space, Space::Ubo | Space::Ssbo) && index.is_undefined.known() == Some(0);
        let size = world.size_of(&name);
        (is_plain && self.pair.moves.renumbering.renumbered(&name) == name)
            .then(|| Reference::start_of(name, size))
    }

    /// `None` for an input that is worked out from others, or that has several names.
    fn plain(&self, name: &Name) -> Option<Name> {
        let is_derived = self.program.memory.stage.synonyms.contains_key(name)
            || *name == Name::word(Space::System, "sample_mask_in")
            || name.is_dispatch_base() && !self.pair.conventions.varies_dispatch_base;
        (!is_derived).then(|| name.clone())
    }

    fn guided(&mut self, id: InstrId, own: Reference<'c>, way: &Way<'c>) -> Reference<'c> {
        let step = self
            .guide
            .get(self.trail.len())
            .filter(|(other, pointer)| *other == id && pointer.name == own.name);
        let pointer = step.map_or(&own, |(_, pointer)| pointer).clone();
        let is_same = pointer.offset.eq(own.offset) & pointer.is_wild.eq(own.is_wild);
        self.leaves_guide = self.leaves_guide | way.is_taken & is_same.no();
        self.trail.push((id, pointer.clone()));
        pointer
    }

    /// Where one component of an access goes, and whether that is in bounds and as it promises.
    fn access(
        &mut self,
        op: &Op,
        address: &Address,
        component: u8,
        bits: u8,
        way: &Way<'c>,
        world: &mut World<'c>,
    ) -> Option<(Reference<'c>, Word<'c>)> {
        let (circuit, bytes) =
            (world.circuit, Some(u64::from(bits / 8)).filter(|&bytes| bytes > 0)?);
        let shape = match op.action {
            Action::Store { mask, .. } => Shape::new(bits, (16 - mask.leading_zeros()) as u8),
            _ => op.shape,
        };
        let (start, keeps_promises) = match address {
            Address::Pointer(_) => {
                (way.pointer(op.operands.first()?.register)?.clone(), circuit.int(1))
            }
            Address::Offset(offset) if offset.name.is_none() => {
                let start = match offset.space {
                    Space::Uniform => push_constants(world),
                    space => {
                        self.block(space, index(op, offset.operand.checked_sub(1)?, way)?, world)?
                    }
                };
                let operand = index(op, offset.operand, way)?;
                let at = offset.address(operand.bits);
                (
                    start.moved(at, operand.is_undefined),
                    op.promises.is_aligned(at) & op.promises.is_in_range(at, address.extent(shape)),
                )
            }
            Address::Named(name) if matches!(name.space, Space::Input | Space::System) => {
                (Reference::start_of(self.plain(name)?, circuit.int(128)), circuit.int(1))
            }
            _ => return None,
        };
        let is_load = matches!(op.action, Action::Load(_));
        let (is_read_only, is_write_only) = (op.promises.is_read_only, op.promises.is_write_only);
        (if is_load { !is_write_only } else { !is_read_only }).then_some(())?;
        self.touched.insert((start.name.clone(), is_load));
        self.exclusive
            .extend((is_read_only || is_write_only).then(|| (start.name.clone(), is_load)));

        let distance = i128::from(address.spacing(bits)) * i128::from(component);
        let pointer = self.guided(op.id, start.moved(circuit.int(distance), circuit.int(0)), way);
        let is_outside = pointer.is_wild | is_outside(pointer.offset, bytes, pointer.size);
        self.strays = self.strays | way.is_taken & is_outside;
        self.is_blind = self.is_blind | way.is_taken & pointer.is_wild;
        if op.promises.is_in_bounds {
            self.misbehaves = self.misbehaves | way.is_taken & is_outside;
        }
        if self.is_after
            && let Some(least) = self.pair.guarded_from(op.id, &pointer.name, address.extent(shape))
        {
            self.escapes_guard =
                self.escapes_guard | way.is_taken & is_outside & pointer.is_wild.no();
            self.lacks_room =
                self.lacks_room | way.is_taken & pointer.size.lt(circuit.int(least.into()));
        }
        Some((pointer, is_outside.no() & keeps_promises))
    }
}

fn push_constants<'c>(world: &mut World<'c>) -> Reference<'c> {
    let name = Name::word(Space::Uniform, "push_constants");
    let size = world.size_of(&name);
    Reference::start_of(name, size)
}

/// An operand as an index or an offset. A computed NaN is undefined as that, since its bits may be any.
fn index<'c>(op: &Op, operand: usize, way: &Way<'c>) -> Option<Symbolic<'c>> {
    let value = way.read(*op.operands.get(operand)?)?.1[0];
    Some(Scalar { is_undefined: value.is_undefined | value.is_some_nan, ..value })
}

fn id<'c>(kind: IdKind, world: &World<'c>) -> Option<[Word<'c>; 3]> {
    let size = world.workgroup_size?.map(|side| world.circuit.int(side.into()));
    id_of(kind, [world.local_id, world.workgroup_id, size], None)
}
