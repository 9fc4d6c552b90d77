//! Looks up what an instruction does. What cannot be run becomes an action that says so, and stops
//! only a run that gets there.

use super::action::{Action, Address, Alu, IdKind, ImageQuery, IoTarget, Offset, Printf, Update};

use super::conversion::Conversion;
use super::interpolation;
use super::leeway::Leeways;
use super::memory_map::MemoryMap;
use super::{Opaque, Sampling};
use crate::interp::CannotRun::{self, NoMeaning, NoOperand};
use crate::interp::pointer::{Pointer, Target};
use crate::interp::{Name, Space};
use crate::ir::*;
use crate::semantics::{Meaning, Vector, lanes};
use rustc_hash::FxHashMap;

pub struct Decoder<'a> {
    pub(super) shader: &'a Shader,
    pub(super) memory: &'a MemoryMap,
    pub(super) leeways: Leeways<'a>,
    controls: FloatControls,
    printf_arguments: PrintfArguments,
    functions: FxHashMap<&'a str, usize>,
}

type Decoded = Result<Action, CannotRun>;

impl<'a> Decoder<'a> {
    pub fn new(shader: &'a Shader, memory: &'a MemoryMap) -> Self {
        Self {
            shader,
            memory,
            leeways: Leeways::of(shader),
            controls: shader.header.float_controls(),
            printf_arguments: PrintfArguments::of(shader),
            functions: shader.callable_functions(),
        }
    }

    pub fn decode(&self, id: InstrId) -> Action {
        self.try_decode(id).unwrap_or_else(|reason| {
            let opaque = Opaque::of(self.shader, &self.shader[id]).filter(|_| reason == NoMeaning);
            opaque.map_or(Action::Stuck(reason), |opaque| Action::Opaque(Box::new(opaque)))
        })
    }

    fn try_decode(&self, id: InstrId) -> Decoded {
        let instr = &self.shader[id];
        let Shape { bits, components } = instr.shape();
        if let Some(crossing) = Crossing::of(instr) {
            return Ok(Action::Cross(crossing));
        }
        Ok(match &instr.kind {
            Kind::Input(known) if known.len() < components.into() => {
                Action::Load(Address::Named(Name::number(Space::Value, instr.number)))
            }
            Kind::Const(_) | Kind::ConstVector(_) | Kind::Input(_) => {
                Action::Constant(Vector::exact(bits, instr.constants().iter().copied()))
            }
            Kind::Undef => Action::Constant(Vector::undefined(instr.shape())),
            Kind::Alu(op, flags) => Action::Alu(Alu {
                op: *op,
                meaning: Meaning::of(*op).ok_or(NoMeaning)?.under(*flags, self.controls),
                kernel: lanes::kernel(*op).filter(|_| self.fits_kernel(*op, instr)),
                has_plain_floats: self.controls == FloatControls::default(),
            }),
            Kind::Deref(deref) => self.deref(id, deref)?,
            Kind::Intrinsic(IntrinsicOp::LoadConstBufBaseAddrLvp, _) => Action::DescriptorSet,
            Kind::Intrinsic(op, _) if !op.info().belongs_to_driver => self.intrinsic(*op, instr)?,
            Kind::Intrinsic(..) | Kind::Unknown(_) => return Err(NoMeaning),
            Kind::Tex(tex) => {
                let sampling = Sampling::of(self.shader, &self.memory.texture_kinds, instr, tex);
                Action::Texture(Box::new(sampling.ok_or(NoMeaning)?))
            }
            Kind::Jump(Jump::Halt | Jump::Abort) => Action::Halt,
            // A phi gets its value on the way into its block.
            Kind::Jump(_) | Kind::Loop { .. } | Kind::Phi(_) => Action::Nothing,
            Kind::If => Action::Branch,
            Kind::Call(call) if !call.is_plain() => return Err(CannotRun::SpecialCall),
            Kind::Call(call) => {
                let missing = || CannotRun::NoBody(call.callee.clone());
                Action::Call(*self.functions.get(&*call.callee).ok_or_else(missing)?)
            }
        })
    }

    fn fits_kernel(&self, op: AluOp, instr: &Instr) -> bool {
        let Shape { bits, components } = instr.shape();
        let fits = |src: &Src| {
            let shape = self.shader.shape_of(*src);
            shape.components == components
                && (shape.bits == 32 || shape.bits == 1 && lanes::takes_booleans(op))
        };
        let may_not_wrap = AluFlags::NO_SIGNED_WRAP | AluFlags::NO_UNSIGNED_WRAP;
        [1, 32].contains(&bits)
            && (1..=3).contains(&instr.srcs.len())
            && instr.srcs.iter().all(fits)
            && !instr.flags().intersects(may_not_wrap)
            && (self.controls == FloatControls::default() || !op.info().has_floats())
    }

    /// A volatile `gl_HelperInvocation` tells how things stand at the moment of the load.
    fn follows_demotion(&self, load: &Instr) -> bool {
        let variable = load.srcs.first().and_then(|src| self.shader.deref_variable(src.value));
        let value = variable.and_then(|id| self.shader.variables[id].system_value());
        self.shader.is_volatile(load)
            && matches!(value, Some(SystemValue::Loaded(IntrinsicOp::LoadHelperInvocation)))
    }

    fn intrinsic(&self, op: IntrinsicOp, instr: &Instr) -> Decoded {
        use IntrinsicOp::*;
        let indices = instr.indices();
        let side = |operand: usize| self.side(instr.srcs.get(operand).ok_or(NoOperand)?.value);
        let at_base =
            |space| Address::Named(Name::number(space, indices.number(Index::Base) as u32 as u64));
        Ok(match op {
            CopyDeref => Action::Copy(Box::new([side(0)?, side(1)?])),
            MemcpyDeref => Action::CopyBytes,
            GetUboSize => Action::BufferSize(Space::Ubo),
            GetSsboSize => Action::BufferSize(Space::Ssbo),
            DerefBufferArrayLength => {
                let array = side(0)?;
                Action::ArrayLength {
                    stride: self.memory.layout.stride(array.packing, &array.ty).max(1),
                }
            }
            VulkanResourceIndex => {
                let resource =
                    self.memory.resources.get(&ResourceId::of(instr)).ok_or(NoOperand)?;
                let space = Space::of(resource.id.storage).ok_or(NoMeaning)?;
                Action::Descriptor(space, resource.first_index)
            }
            VulkanResourceReindex => Action::Reindex,
            LoadVulkanDescriptor | DerefTextureSrc => Action::Forward,
            DeclReg => {
                let elements = indices.number(Index::NumArrayElems).max(1) as u64;
                Action::Register(register_bytes(instr).saturating_mul(elements))
            }
            LoadParam => Action::Parameter(indices.number(Index::ParamIdx) as usize),
            IntrinsicOp::Printf => self.printf(instr)?,
            LoadPrintfBufferAddress => {
                Action::Point(Pointer::new(Target::Printf, Target::PRINTF_ADDRESS))
            }
            Discard | DiscardIf | Terminate | TerminateIf => Action::Discard { demotes: false },
            Demote | DemoteIf => Action::Discard { demotes: true },
            IsHelperInvocation => Action::IsHelper,
            LoadDeref if self.follows_demotion(instr) => Action::IsHelper,
            EmitVertex | EmitVertexWithCounter => Action::EmitVertex,
            EndPrimitive | EndPrimitiveWithCounter => Action::EndPrimitive,
            SetVertexAndPrimitiveCount => Action::VertexCount,
            Nop | Use => Action::Nothing,

            LoadFragCoord | LoadFragCoordXy => Action::FragCoord { first: 0, is_whole: false },
            LoadPixelCoord => Action::FragCoord { first: 0, is_whole: true },
            LoadFragCoordZ => Action::FragCoord { first: 2, is_whole: false },
            LoadFragCoordW => Action::FragCoord { first: 3, is_whole: false },
            LoadFragCoordZw => Action::FragCoord {
                first: 2 + indices.number(Index::Component) as usize % 2,
                is_whole: false,
            },
            LoadInterpolatedInput => Action::Interpolate(self.own_address(instr)?, None),
            LoadInput if self.are_plain_inputs_flat() => {
                Action::Interpolate(self.own_address(instr)?, Some(interpolation::FLAT.into()))
            }
            InterpDerefAtCentroid | InterpDerefAtOffset | InterpDerefAtSample => {
                match interpolation::of_op(self.shader, instr) {
                    None => Action::Load(self.own_address(instr)?),
                    way => Action::Interpolate(self.own_address(instr)?, way),
                }
            }
            LoadConstant => Action::Load(in_one_piece(Name::only(Space::Constant), instr)),
            LoadKernelInput => {
                Action::Load(in_one_piece(Name::word(Space::Constant, "kernel_input"), instr))
            }
            ShaderClock => Action::Clock,
            UnitTestUniformInput => Action::Load(at_base(Space::Uniform)),
            UnitTestDivergentInput => Action::Load(at_base(Space::Input)),
            UnitTestOutput => {
                Action::Store { address: at_base(Space::Output), operand: 0, mask: u16::MAX }
            }
            UnitTestAssertEq => Action::AssertEqual,
            _ if op.name().starts_with("atomic_counter_") => counter(instr)?,
            _ if op.name().ends_with("_levels") => Action::ImageQuery(ImageQuery::Levels),
            _ => match instr.class() {
                Some((operation, addressing)) => self.access(instr, operation, addressing)?,
                None => super::Barrier::of(instr)
                    .map(Action::Barrier)
                    .or_else(|| interpolation::of_op(self.shader, instr).map(Action::Barycentric))
                    .or_else(|| self.system_value(op, indices))
                    .ok_or(NoMeaning)?,
            },
        })
    }

    /// Some drivers take `load_input` for any input of a fragment shader, and then its variable tells.
    fn are_plain_inputs_flat(&self) -> bool {
        let header = &self.shader.header;
        header.stage() == Some(Stage::Fragment) && header.is_io_lowered()
    }

    /// An id is computed. Any other value that the hardware just supplies is an input, and its indices
    /// tell it from others of its name.
    fn system_value(&self, op: IntrinsicOp, indices: &Indices) -> Option<Action> {
        let supplied = op.system_value().filter(|_| !op.info().is_tied);
        let telling = indices.iter().filter(|index| !index.ends_with("=0"));
        let words =
            supplied.map(|name| [name].into_iter().chain(telling).collect::<Vec<_>>().join(" "));
        let load = |name| Action::Load(Address::Named(Name::word(Space::System, name)));
        IdKind::of(op, self.shader.header.stage()).map(Action::Id).or(words.map(load))
    }

    pub(super) fn conversion(&self, access: &Instr) -> Result<Option<Conversion>, CannotRun> {
        let interface = &self.memory.interface;
        let port_bits = || match interface.address(access)?.target {
            IoTarget::Port { port, .. } => Some(interface.ports[port].variable.ty.numeric()?.bits),
            _ => None,
        };
        Conversion::of(self.shader, access, port_bits)
    }

    fn own_address(&self, instr: &Instr) -> Result<Address, CannotRun> {
        self.address(instr, instr.class().ok_or(NoMeaning)?.1)
    }

    fn access(&self, instr: &Instr, operation: Operation, addressing: Addressing) -> Decoded {
        let is_image = matches!(addressing, Addressing::Image(_));
        self.conversion(instr)?;
        Ok(match operation {
            Operation::Load => Action::Load(self.address(instr, addressing)?),
            Operation::Store => {
                let operand = match addressing {
                    Addressing::Deref => 1,
                    Addressing::Image(_) => 3,
                    _ => 0,
                };
                let address = self.address(instr, addressing)?;
                Action::Store { address, operand, mask: instr.write_mask() as u16 }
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
            Operation::Size if is_image => Action::ImageQuery(ImageQuery::Size),
            Operation::Samples => Action::ImageQuery(ImageQuery::Samples),
            _ => return Err(NoMeaning),
        })
    }

    /// Where a load, store or atomic goes.
    fn address(&self, instr: &Instr, addressing: Addressing) -> Result<Address, CannotRun> {
        let number = |index| instr.indices().number(index);
        Ok(match addressing {
            Addressing::Deref => {
                let pointee = instr.srcs.first().and_then(|pointer| self.pointee(pointer.value));
                let strided = pointee.filter(|pointee| pointee.ty.explicit_layout().is_some());
                Address::Pointer(
                    strided.map(|Pointee { ty, packing }| self.memory.layout.stride(packing, &ty)),
                )
            }
            Addressing::Image(_) => Address::Image(match ImageGeometry::of_attachment(instr) {
                Some(attachment) => attachment,
                None => ImageGeometry::of(self.shader, instr)?,
            }),
            Addressing::Offset(storage) => Address::Offset(Offset {
                space: Space::of(storage).ok_or(NoMeaning)?,
                name: None,
                operand: Access::of(instr).ok_or(NoOperand)?.offset.start,
                shift: number(Index::OffsetShift).clamp(0, 15) as u8,
                base: number(Index::Base),
            }),
            Addressing::Variant(_) if instr.intrinsic_op() == Some(IntrinsicOp::LoadUboVec4) => {
                let base = 16 * number(Index::Base) + 4 * number(Index::Component);
                let space = Space::Ubo;
                Address::Offset(Offset { space, name: None, operand: 1, shift: 4, base })
            }
            Addressing::Variant(_) => return Err(NoMeaning),
            Addressing::Location(_) | Addressing::Vertex(_) => {
                Address::Io(Box::new(self.memory.interface.address(instr).ok_or(NoMeaning)?))
            }
            Addressing::Register => {
                let modifiers = [Index::LegacyFabs, Index::LegacyFneg, Index::LegacyFsat];
                if modifiers.into_iter().any(|modifier| number(modifier) != 0) {
                    return Err(CannotRun::UnknownModifier);
                }
                let operand = usize::from(!instr.has_value());
                let declaration = &self.shader[instr.srcs.get(operand).ok_or(NoOperand)?.value];
                Address::Register {
                    operand,
                    base: number(Index::Base) as u64,
                    stride: register_bytes(declaration),
                }
            }
        })
    }

    fn printf(&self, instr: &Instr) -> Decoded {
        let arguments = *instr.srcs.last().ok_or(NoOperand)?;
        let (decl, _) = self.printf_arguments.get(self.shader, arguments)?;
        let pointee = self.pointee(arguments.value);
        let argument = |field: &Field| {
            let Pointee { ty, packing } = pointee.as_ref()?;
            Some((self.memory.layout.offset(*packing, ty, &field.name).ok()?, field.ty.vector()?))
        };
        let arguments = decl
            .fields
            .iter()
            .map(argument)
            .collect::<Option<_>>()
            .ok_or(CannotRun::PrintsAggregate)?;
        let format = instr.indices().stated_number(Index::FmtIdx).filter(|_| instr.srcs.len() == 1);
        Ok(Action::Printf(Box::new(Printf { format: format.map(i32::cast_unsigned), arguments })))
    }
}

/// The first operand is an offset into this memory.
fn in_one_piece(name: Name, instr: &Instr) -> Address {
    let base = instr.indices().number(Index::Base);
    Address::Offset(Offset { space: name.space, name: Some(name), operand: 0, shift: 0, base })
}

/// Once it is lowered, a counter's `base` is its binding.
fn counter(instr: &Instr) -> Decoded {
    let name = instr.name().trim_start_matches("atomic_counter_");
    let address = match name.ends_with("_deref") {
        true => Address::Pointer(None),
        false => {
            let (space, binding) = (Space::Counter, instr.indices().number(Index::Base) as u32);
            let base = instr.indices().word(Index::RangeBase).and_then(|text| text.parse().ok());
            let (name, base) = (Some(Name::number(space, binding.into())), base.unwrap_or(0));
            Address::Offset(Offset { space, name, operand: 0, shift: 0, base })
        }
    };
    let update = match name.trim_end_matches("_deref") {
        "read" => return Ok(Action::Load(address)),
        "inc" => Update::Count { by: 1, gives_new: false },
        "post_dec" => Update::Count { by: -1, gives_new: false },
        "pre_dec" => Update::Count { by: -1, gives_new: true },
        "exchange" => Update::Exchange,
        "comp_swap" => update(Some(AtomicOp::Cmpxchg))?,
        name @ ("min" | "max") => update(format!("u{name}").parse().ok())?,
        name => update(format!("i{name}").parse().ok())?,
    };
    Ok(Action::Atomic { address, operand: 1, update })
}

fn update(op: Option<AtomicOp>) -> Result<Update, CannotRun> {
    let meaning = |op| Meaning::of(op).ok_or(NoMeaning);
    let alu = match op.ok_or(CannotRun::UnknownAtomic)? {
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

fn register_bytes(declaration: &Instr) -> u64 {
    let [bits, components] = [Index::BitSize, Index::NumComponents]
        .map(|index| declaration.indices().number(index) as u8);
    Shape::new(bits, components).bytes()
}
