//! Looks up what an instruction does. What has no meaning here becomes an action that says so, and
//! stops only a run that gets there.

use super::action::{Action, Address, AluKind, IdKind, Offset, Printf, Update};
use super::interface::Interface;
use super::memory_map::{Initializers, MemoryMap};
use crate::interp::pointer::{Pointer, Target};
use crate::interp::{Name, Space};
use crate::ir::*;
use crate::semantics::{Component, Meaning, Vector};
use rustc_hash::FxHashMap;

pub struct Decoder<'a> {
    pub(super) shader: &'a Shader,
    pub(super) layout: &'a Layout,
    pub(super) interface: &'a Interface,
    pub(super) placements: &'a Placements,
    pub(super) resources: &'a Resources,
    pub(super) initializers: &'a Initializers,
    controls: FloatControls,
    printf_arguments: PrintfArguments,
    functions: FxHashMap<&'a str, usize>,
}

type Decoded = Result<Action, String>;

const NO_MEANING: &str = "nirlab has no semantics for it";

impl<'a> Decoder<'a> {
    pub fn new(shader: &'a Shader, memory: &'a MemoryMap) -> Self {
        let MemoryMap { layout, interface, placements, resources, initializers, .. } = memory;
        let defined =
            shader.functions.iter().zip(0..).filter(|(function, _)| function.body.is_some());
        // A kernel's wrapper may have the kernel's name. It comes later, and means the first.
        let mut functions = FxHashMap::default();
        defined.for_each(|(function, index)| _ = functions.entry(&*function.name).or_insert(index));
        Self {
            shader,
            layout,
            interface,
            placements,
            resources,
            initializers,
            controls: shader.header.float_controls(),
            printf_arguments: PrintfArguments::of(shader),
            functions,
        }
    }

    pub fn decode(&self, id: InstrId) -> Action {
        self.try_decode(id).unwrap_or_else(Action::Unknown)
    }

    fn try_decode(&self, id: InstrId) -> Decoded {
        let instr = &self.shader[id];
        let Shape { bits, components } = instr.shape();
        Ok(match &instr.kind {
            Kind::Input(known) if known.len() < components.into() => {
                Action::Load(Address::Named(Name::number(Space::Value, instr.number)))
            }
            Kind::Const(_) | Kind::ConstVector(_) | Kind::Input(_) => {
                Action::Constant(Vector::exact(bits, instr.constants().iter().copied()))
            }
            Kind::Undef => Action::Constant(Vector {
                bits,
                components: smallvec::smallvec![Component::UNDEFINED; components.into()],
            }),
            Kind::Alu(op, flags) => {
                let kind = match op {
                    AluOp::Mov => AluKind::Move,
                    AluOp::Bcsel | AluOp::B32csel => AluKind::Select,
                    AluOp::Amul => AluKind::Amul,
                    _ if op.info().family == AluOp::Fdot2 => AluKind::Dot,
                    _ => AluKind::Other,
                };
                Action::Alu(Meaning::of(*op).ok_or(NO_MEANING)?.under(*flags, self.controls), kind)
            }
            Kind::Deref(deref) => self.deref(id, deref)?,
            Kind::Intrinsic(op, _) if !op.info().belongs_to_driver => self.intrinsic(*op, instr)?,
            Kind::Intrinsic(..) | Kind::Unknown(_) => return Err(NO_MEANING.into()),
            Kind::Tex(_) => Action::Texture,
            Kind::Phi(predecessors) => Action::Phi(predecessors.clone()),
            Kind::Jump(Jump::Halt | Jump::Abort) => Action::Halt,
            Kind::Jump(_) | Kind::Loop { .. } => Action::Nothing,
            Kind::If => Action::Branch,
            Kind::Call(call) if !call.is_plain() => return Err(NO_MEANING.into()),
            Kind::Call(call) => {
                let missing =
                    || format!("the dump does not have the body of `{:.60}`", call.callee);
                Action::Call(*self.functions.get(&*call.callee).ok_or_else(missing)?)
            }
        })
    }

    fn intrinsic(&self, op: IntrinsicOp, instr: &Instr) -> Decoded {
        use IntrinsicOp::*;
        let indices = instr.indices();
        let side =
            |operand: usize| self.side(instr.srcs.get(operand).ok_or("it lacks an operand")?.value);
        Ok(match op {
            CopyDeref => Action::Copy(Box::new([side(0)?, side(1)?])),
            MemcpyDeref => Action::CopyBytes,
            GetUboSize => Action::BufferSize(Space::Ubo),
            GetSsboSize => Action::BufferSize(Space::Ssbo),
            DerefBufferArrayLength => {
                let array = side(0)?;
                Action::ArrayLength { stride: self.layout.stride(array.packing, &array.ty).max(1) }
            }
            VulkanResourceIndex => {
                let resource =
                    self.resources.get(&ResourceId::of(instr)).ok_or("it lacks an operand")?;
                Action::Descriptor(
                    Space::of(resource.id.storage).ok_or(NO_MEANING)?,
                    resource.first_index,
                )
            }
            VulkanResourceReindex => Action::Reindex,
            LoadVulkanDescriptor | DerefTextureSrc => Action::Forward,
            DeclReg => {
                let elements = indices.number(Index::NumArrayElems).max(1) as u64;
                Action::Register(register_bytes(instr).saturating_mul(elements))
            }
            LoadParam => Action::Parameter(indices.number(Index::ParamIdx) as usize),
            IntrinsicOp::Printf => self.printf(instr)?,
            LoadPrintfBufferAddress => Action::Point(Pointer {
                target: Target::Printf,
                offset: Target::PRINTF_ADDRESS,
                is_past_array: false,
            }),
            Barrier | ScopedBarrier if indices.word(Index::ExecutionScope) == Some("NONE") => {
                Action::Nothing
            }
            Barrier | ScopedBarrier | ControlBarrier => Action::Barrier,
            // Invocations take turns, so all writes are seen at once.
            MemoryBarrier
            | MemoryBarrierBuffer
            | MemoryBarrierImage
            | MemoryBarrierShared
            | MemoryBarrierTcsPatch
            | GroupMemoryBarrier => Action::Nothing,
            Discard | DiscardIf | Terminate | TerminateIf | Demote | DemoteIf => Action::Discard,
            // A demote ends the invocation here, so nothing runs that could see the two differ.
            IsHelperInvocation => system_value(LoadHelperInvocation).ok_or(NO_MEANING)?,
            EmitVertex | EmitVertexWithCounter => Action::EmitVertex,
            EndPrimitive | EndPrimitiveWithCounter | SetVertexAndPrimitiveCount | Nop => {
                Action::Nothing
            }
            _ => match instr.class() {
                Some((operation, addressing)) => self.access(instr, operation, addressing)?,
                None => system_value(op).ok_or(NO_MEANING)?,
            },
        })
    }

    fn access(&self, instr: &Instr, operation: Operation, addressing: Addressing) -> Decoded {
        let is_image = matches!(addressing, Addressing::Image(_));
        Ok(match operation {
            Operation::Load => Action::Load(self.address(instr, addressing)?),
            Operation::Store => {
                let operand = match addressing {
                    Addressing::Deref => 1,
                    Addressing::Image(_) => 3,
                    _ => 0,
                };
                Action::Store {
                    address: self.address(instr, addressing)?,
                    operand,
                    mask: instr.write_mask() as u16,
                }
            }
            Operation::Atomic => {
                let address = self.address(instr, addressing)?;
                let operand = match &address {
                    Address::Offset(offset) => offset.operand + 1,
                    Address::Image(_) => 3,
                    _ => 1,
                };
                Action::Atomic { address, operand, update: update(instr.indices().atomic_op())? }
            }
            Operation::Size if is_image => {
                Action::ImageSize(ImageGeometry::of(self.shader, instr)?)
            }
            Operation::Samples => Action::ImageSamples,
            _ => return Err(NO_MEANING.into()),
        })
    }

    /// Where a load, store or atomic goes.
    fn address(&self, instr: &Instr, addressing: Addressing) -> Result<Address, String> {
        let number = |index| instr.indices().number(index);
        Ok(match addressing {
            // Every point of a primitive has the same inputs, so an interpolation is a load too.
            Addressing::Deref => {
                let pointee = instr.srcs.first().and_then(|pointer| self.pointee(pointer.value));
                let strided = pointee.filter(|pointee| pointee.ty.explicit_layout().is_some());
                Address::Pointer(
                    strided.map(|Pointee { ty, packing }| self.layout.stride(packing, &ty)),
                )
            }
            Addressing::Image(_) => Address::Image(ImageGeometry::of(self.shader, instr)?),
            Addressing::Offset(storage) => Address::Offset(Offset {
                space: Space::of(storage).ok_or(NO_MEANING)?,
                operand: Access::of(instr).ok_or("it lacks its offset")?.offset.start,
                shift: number(Index::OffsetShift).clamp(0, 15) as u32,
                base: number(Index::Base),
            }),
            Addressing::Variant(_) if instr.intrinsic_op() == Some(IntrinsicOp::LoadUboVec4) => {
                let base = 16 * number(Index::Base) + 4 * number(Index::Component);
                Address::Offset(Offset { space: Space::Ubo, operand: 1, shift: 4, base })
            }
            Addressing::Variant(_) => return Err(NO_MEANING.into()),
            Addressing::Location(_) | Addressing::Vertex(_) => {
                Address::Io(Box::new(self.interface.address(instr).ok_or(NO_MEANING)?))
            }
            Addressing::Register => {
                if [Index::LegacyFabs, Index::LegacyFneg, Index::LegacyFsat]
                    .into_iter()
                    .any(|modifier| number(modifier) != 0)
                {
                    return Err("nirlab has no semantics for its modifier".into());
                }
                let operand = usize::from(!instr.has_value());
                let declaration =
                    &self.shader[instr.srcs.get(operand).ok_or("it lacks its register")?.value];
                Address::Register {
                    operand,
                    base: number(Index::Base) as u64,
                    stride: register_bytes(declaration),
                }
            }
        })
    }

    fn printf(&self, instr: &Instr) -> Decoded {
        let arguments = *instr.srcs.last().ok_or("it lacks its arguments")?;
        let (decl, _) = self.printf_arguments.get(self.shader, arguments)?;
        let pointee = self.pointee(arguments.value);
        let argument = |field: &Field| {
            let Pointee { ty, packing } = pointee.as_ref()?;
            Some((self.layout.offset(*packing, ty, &field.name).ok()?, field.ty.vector()?))
        };
        let arguments = decl
            .fields
            .iter()
            .map(argument)
            .collect::<Option<_>>()
            .ok_or("an argument is no scalar or vector")?;
        let format = instr.indices().stated_number(Index::FmtIdx).filter(|_| instr.srcs.len() == 1);
        Ok(Action::Printf(Box::new(Printf { format: format.map(i32::cast_unsigned), arguments })))
    }
}

fn update(op: Option<AtomicOp>) -> Result<Update, String> {
    let meaning = |op| Meaning::of(op).ok_or(NO_MEANING);
    let alu = match op.ok_or("nirlab has no semantics for its `atomic_op`")? {
        AtomicOp::Xchg => return Ok(Update::Exchange),
        AtomicOp::Cmpxchg => return Ok(Update::CompareExchange(meaning(AluOp::Ieq)?)),
        AtomicOp::Fcmpxchg => return Ok(Update::CompareExchange(meaning(AluOp::Feq)?)),
        AtomicOp::IncWrap => return Ok(Update::IncrementWrap),
        AtomicOp::DecWrap => return Ok(Update::DecrementWrap),
        AtomicOp::Iadd => AluOp::Iadd,
        AtomicOp::Isub => AluOp::Isub,
        AtomicOp::Imin => AluOp::Imin,
        AtomicOp::Umin => AluOp::Umin,
        AtomicOp::Imax => AluOp::Imax,
        AtomicOp::Umax => AluOp::Umax,
        AtomicOp::Iand => AluOp::Iand,
        AtomicOp::Ior => AluOp::Ior,
        AtomicOp::Ixor => AluOp::Ixor,
        AtomicOp::Fadd => AluOp::Fadd,
        AtomicOp::Fmin => AluOp::Fmin,
        AtomicOp::Fmax => AluOp::Fmax,
    };
    Ok(Update::Alu(meaning(alu)?))
}

/// An id is computed. Any other value that the hardware just supplies is an input.
fn system_value(op: IntrinsicOp) -> Option<Action> {
    let supplied = op.system_value().filter(|_| !op.info().is_tied);
    let load = |name| Action::Load(Address::Named(Name::word(Space::System, name)));
    IdKind::of(op).map(Action::Id).or(supplied.map(load))
}

fn register_bytes(declaration: &Instr) -> u64 {
    let [bits, components] = [Index::BitSize, Index::NumComponents]
        .map(|index| declaration.indices().number(index) as u8);
    Shape::new(bits, components).bytes()
}
