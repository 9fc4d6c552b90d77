//! What an op does to circuits. `None` stands for all that is not modelled, and then nothing is claimed.

use super::memory::{Memory, Store, Value, World};
use super::paths::Path;
use crate::interp::program::{Action, Address, IdKind, Op, Program};
use crate::interp::{Name, Pair, Space, Target};
use crate::ir::InstrId;
use crate::prove::{Circuit, Word};
use crate::semantics::{Domain, Integer, Meaning, Scalar, Strictness};

/// Each truth value says for which inputs it is so.
pub struct Invocation<'c, 'p> {
    pair: &'p Pair,
    program: &'p Program,
    is_after: bool,
    pub memory: Memory<'c>,
    /// Its behaviour is undefined.
    pub misbehaves: Word<'c>,
    /// An access is out of bounds, and one that a pass has promised to keep within them.
    pub strays: Word<'c>,
    pub escapes_guard: Word<'c>,
    /// A buffer is too small for a guard to help.
    pub lacks_room: Word<'c>,
    /// A loop goes on for longer than it was unrolled.
    pub is_cut_short: Word<'c>,
    /// Where each access went, in order.
    pub trail: Vec<(InstrId, Pointer<'c>)>,
    /// Another side's trail, which this one is taken to follow, and whether it really goes elsewhere.
    /// The same gates on both sides spare the solver most of its work.
    guide: &'p [(InstrId, Pointer<'c>)],
    pub leaves_guide: Word<'c>,
}

#[derive(Clone)]
pub struct Pointer<'c> {
    name: Name,
    size: Word<'c>,
    offset: Word<'c>,
    /// An index on the way is undefined, or outside its array.
    is_wild: Word<'c>,
}

impl<'c> Pointer<'c> {
    pub fn choose(condition: Word<'c>, then: Self, otherwise: Self) -> Option<Self> {
        let offset = condition.choose(then.offset, otherwise.offset);
        let is_wild = condition.choose(then.is_wild, otherwise.is_wild);
        (then.name == otherwise.name).then_some(Self { offset, is_wild, ..then })
    }

    fn start_of(name: Name, size: Word<'c>) -> Self {
        Self { name, size, offset: size.constant(0), is_wild: size.constant(0) }
    }

    fn moved(self, distance: Word<'c>, is_wild: Word<'c>) -> Self {
        Self { offset: self.offset + distance, is_wild: self.is_wild | is_wild, ..self }
    }
}

impl<'c, 'p> Invocation<'c, 'p> {
    pub fn run(
        pair: &'p Pair,
        is_after: bool,
        guide: &'p [(InstrId, Pointer<'c>)],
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
            lacks_room: no,
            is_cut_short: no,
            trail: Vec::new(),
            guide,
            leaves_guide: no,
        };
        invocation.follow(&program.routines[program.entry?], world)?;
        Some(invocation)
    }

    pub fn execute(&mut self, op: &Op, path: &mut Path<'c>, world: &mut World<'c>) -> Option<()> {
        let shader = &self.program.shader;
        match &op.action {
            _ if op.is_volatile => return None,
            Action::Nothing | Action::Label(_) | Action::Branch => {}
            Action::Constant(vector) => path.set_constant(op.result, vector, world),
            Action::Move(rows) => {
                for &(to, from) in rows {
                    path.rows[to as usize] = Some(path.rows[from as usize]?);
                }
            }
            Action::Alu(alu) if op.result.pointer_row.is_none() => {
                let operands: Vec<_> =
                    op.operands.iter().map(|&operand| path.read(operand)).collect::<Option<_>>()?;
                let meaning = Meaning::<&Circuit>::in_domain(alu.op)?
                    .under(shader[op.id].flags(), shader.header.float_controls());
                let strictness =
                    if self.is_after { Strictness::Ranges } else { Strictness::Strict };
                path.set(
                    op.result,
                    meaning.scalars(world.circuit, &operands, op.shape, strictness).1,
                );
            }
            Action::Id(kind) => path.set(op.result, id(*kind, world)?.map(Scalar::exact)),
            Action::BufferSize(space) => {
                let shift = i128::from(*space == Space::Ubo && self.pair.conventions.is_vulkan);
                let block = index(op, 0, path)?;
                let size = self
                    .block(*space, Scalar { bits: block.bits.plus(shift), ..block }, world)?
                    .size;
                path.set(op.result, [Scalar::exact(size)]);
            }
            Action::Load(address) => {
                let (mut values, mut is_whole) = (Vec::new(), world.circuit.int(1));
                for component in 0..op.shape.components {
                    let (place, is_inside) =
                        self.access(op, address, component, op.shape.bits, path, world)?;
                    values.push(self.memory.load(
                        &place.name,
                        place.offset,
                        op.shape.bits / 8,
                        world,
                    )?);
                    is_whole = is_whole & is_inside;
                }
                path.set(
                    op.result,
                    values
                        .into_iter()
                        .map(|value| Scalar::choose(is_whole, value, world.undefined())),
                );
            }
            Action::Store { address, operand, mask } => {
                let (bits, values) = path.read(*op.operands.get(*operand)?)?;
                for (component, value) in
                    (0..).zip(values).filter(|(component, _)| mask >> component & 1 == 1)
                {
                    let (place, is_inside) =
                        self.access(op, address, component, bits, path, world)?;
                    self.misbehaves = self.misbehaves | path.is_taken & is_inside.no();
                    let store = Store {
                        happens: path.is_taken & is_inside,
                        position: place.offset,
                        bytes: bits / 8,
                        value,
                    };
                    self.memory.store(&place.name, store)?;
                }
            }
            // Its rows stay unset, so no proof rests on a pointer as a number.
            _ => {
                let pointer = self.deref(op, path, world)?;
                path.set_pointer(op.result, Some(pointer));
            }
        }
        Some(())
    }

    fn deref(&mut self, op: &Op, path: &Path<'c>, world: &mut World<'c>) -> Option<Pointer<'c>> {
        let (circuit, memory) = (world.circuit, &self.program.memory);
        let parent = || path.pointer(op.operands.first()?.register).cloned();
        let fixed = |name: Name, size: u64| Pointer::start_of(name, circuit.int(size.into()));
        Some(match op.action {
            Action::Point(pointer) if pointer.offset == 0 => match pointer.target {
                Target::Block(space, block) => {
                    self.block(space, Scalar::exact(circuit.int(block.into())), world)?
                }
                Target::Io(port) => fixed(
                    memory.interface.ports[port].name.clone(),
                    memory.interface.ports[port].bytes,
                ),
                Target::System(variable) => {
                    fixed(memory.system_values[variable].clone(), memory.sizes[variable])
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
                let element = index(op, 0, path)?;
                self.block(
                    space,
                    Scalar { bits: element.bits.plus(first.into()), ..element },
                    world,
                )?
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
                    None => index(op, 1, path).map(|it| Scalar {
                        bits: it.bits.signed(op.operands[1].register.shape.bits),
                        ..it
                    })?,
                };
                let is_past = element.length.map(|length| {
                    index.bits.is_negative() | circuit.int(length.into()).le(index.bits)
                });
                parent()?.moved(
                    index.bits * circuit.int(element.stride.into()),
                    index.is_undefined | is_past.unwrap_or(circuit.int(0)),
                )
            }
            _ => return None,
        })
    }

    fn block(&self, space: Space, index: Value<'c>, world: &mut World<'c>) -> Option<Pointer<'c>> {
        let name =
            self.program.memory.name_of(space, u64::try_from(index.bits.known()?).ok()?, |_| false);
        let is_plain =
            matches!(space, Space::Ubo | Space::Ssbo) && index.is_undefined.known() == Some(0);
        let size = world.size_of(&name);
        (is_plain && self.pair.moves.renumbering.renumbered(&name) == name)
            .then(|| Pointer::start_of(name, size))
    }

    fn guided(&mut self, id: InstrId, own: Pointer<'c>, path: &Path<'c>) -> Pointer<'c> {
        let step = self
            .guide
            .get(self.trail.len())
            .filter(|(other, place)| *other == id && place.name == own.name);
        let place = step.map_or(&own, |(_, place)| place).clone();
        let is_same = place.offset.eq(own.offset) & place.is_wild.eq(own.is_wild);
        self.leaves_guide = self.leaves_guide | path.is_taken & is_same.no();
        self.trail.push((id, place.clone()));
        place
    }

    /// Where one component of an access goes, and whether that is in bounds.
    fn access(
        &mut self,
        op: &Op,
        address: &Address,
        component: u8,
        bits: u8,
        path: &Path<'c>,
        world: &mut World<'c>,
    ) -> Option<(Pointer<'c>, Word<'c>)> {
        let (circuit, bytes) =
            (world.circuit, Some(i128::from(bits / 8)).filter(|&bytes| bytes > 0)?);
        let (start, stride) = match address {
            Address::Pointer(stride) => (
                path.pointer(op.operands.first()?.register)?.clone(),
                stride.map_or(bytes, i128::from),
            ),
            Address::Offset(address) if address.name.is_none() => {
                let start = match address.space {
                    Space::Uniform => push_constants(world),
                    space => {
                        self.block(space, index(op, address.operand.checked_sub(1)?, path)?, world)?
                    }
                };
                let offset = index(op, address.operand, path)?;
                (
                    start.moved(
                        (offset.bits << address.shift as u8).plus(address.base.into()),
                        offset.is_undefined,
                    ),
                    bytes,
                )
            }
            Address::Named(name) if matches!(name.space, Space::Input | Space::System) => {
                (Pointer::start_of(name.clone(), circuit.int(128)), bytes)
            }
            _ => return None,
        };
        let place = start.moved(circuit.int(stride * i128::from(component)), circuit.int(0));
        let place = self.guided(op.id, place, path);
        let is_outside =
            place.is_wild | place.offset.is_negative() | place.size.lt(place.offset.plus(bytes));
        self.strays = self.strays | path.is_taken & is_outside;
        if self.is_after
            && let Some(least) = self.pair.guarded_from(op.id, &place.name, op_bytes(op, bytes))
        {
            self.escapes_guard = self.escapes_guard | path.is_taken & is_outside;
            self.lacks_room =
                self.lacks_room | path.is_taken & place.size.lt(circuit.int(least.into()));
        }
        Some((place, is_outside.no()))
    }
}

/// The size of a whole access, whose components have so many bytes.
fn op_bytes(op: &Op, bytes: i128) -> u64 {
    let components = match op.action {
        Action::Store { mask, .. } => (16 - mask.leading_zeros()) as u8,
        _ => op.shape.components,
    };
    bytes as u64 * u64::from(components)
}

fn push_constants<'c>(world: &mut World<'c>) -> Pointer<'c> {
    let name = Name::word(Space::Uniform, "push_constants");
    let size = world.size_of(&name);
    Pointer::start_of(name, size)
}

/// An operand as a number. Which NaN it holds is not defined.
fn index<'c>(op: &Op, operand: usize, path: &Path<'c>) -> Option<Value<'c>> {
    let value = path.read(*op.operands.get(operand)?)?.1[0];
    Some(Scalar { is_undefined: value.is_undefined | value.is_some_nan, ..value })
}

fn id<'c>(kind: IdKind, world: &World<'c>) -> Option<[Word<'c>; 3]> {
    let (local, size) =
        (world.local_id, world.workgroup_size?.map(|side| world.circuit.int(side.into())));
    Some(match kind {
        IdKind::Local => local,
        IdKind::LocalIndex => [(local[2] * size[1] + local[1]) * size[0] + local[0]; 3],
        IdKind::Global => [0, 1, 2].map(|axis| world.workgroup_id[axis] * size[axis] + local[axis]),
        IdKind::Workgroup => world.workgroup_id,
        IdKind::WorkgroupSize => size,
        IdKind::Zero => [world.circuit.int(0); 3],
        _ => return None,
    })
}
