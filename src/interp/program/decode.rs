//! Looks up what an instruction does. What has no meaning here becomes an action that says so, and
//! stops only a run that gets there.

use super::{Action, Address, AluKind, IdKind, Interface, Offset, Printf, Side, Update};
use crate::interp::pointer::{Pointer, Target};
use crate::interp::{Name, Space};
use crate::ir::*;
use crate::semantics::{Component, Meaning, Vector};
use rustc_hash::FxHashMap;

pub struct Decoder<'a> {
    pub(super) shader: &'a Shader,
    pub(super) layout: &'a Layout,
    pub(super) interface: &'a Interface,
    pub(super) homes: &'a Homes,
    printf_structs: PrintfStructs,
    functions: FxHashMap<&'a str, usize>,
}

type Decoded = Result<Action, String>;

const NO_MEANING: &str = "nirlab has no semantics for it";

impl<'a> Decoder<'a> {
    pub fn new(
        shader: &'a Shader,
        layout: &'a Layout,
        interface: &'a Interface,
        homes: &'a Homes,
    ) -> Self {
        let defined =
            shader.functions.iter().zip(0..).filter(|(function, _)| function.body.is_some());
        // A kernel's wrapper may have the kernel's name. It comes later, and means the first.
        let mut functions = FxHashMap::default();
        defined.for_each(|(function, index)| _ = functions.entry(&*function.name).or_insert(index));
        Self {
            shader,
            layout,
            interface,
            homes,
            printf_structs: PrintfStructs::of(shader),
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
            Kind::Input(known) if known.len() < components.into() => Action::Load(Address::Named(
                Name::number(Space::Value, instr.def.map_or(0, |def| def.number)),
            )),
            Kind::Const(values) | Kind::Input(values) => {
                Action::Constant(Vector::exact(bits, values.iter().copied()))
            }
            Kind::Undef => Action::Constant(Vector {
                bits,
                components: smallvec::smallvec![Component::UNDEFINED; components.into()],
            }),
            Kind::Alu(op, _) => {
                let kind = match op.name() {
                    "mov" => AluKind::Move,
                    "bcsel" | "b32csel" => AluKind::Select,
                    "amul" => AluKind::Amul,
                    _ => AluKind::Other,
                };
                Action::Alu(Meaning::of(op).ok_or(NO_MEANING)?, kind)
            }
            Kind::Deref(deref) => self.deref(id, deref)?,
            Kind::Intrinsic(op, _) if op.info().is_none() || op.is_vendor_specific() => {
                return Err(NO_MEANING.into());
            }
            Kind::Intrinsic(..) => self.intrinsic(instr)?,
            Kind::Tex(_) => Action::Texture,
            Kind::Phi(predecessors) => Action::Phi(predecessors.clone()),
            Kind::Jump(Jump::Halt | Jump::Abort) => Action::Halt,
            Kind::Jump(_) | Kind::Loop { .. } => Action::Nothing,
            Kind::If => Action::Branch,
            Kind::Call(call) => {
                let missing =
                    || format!("the dump does not have the body of `{:.60}`", call.callee);
                Action::Call(*self.functions.get(&*call.callee).ok_or_else(missing)?)
            }
        })
    }

    fn intrinsic(&self, instr: &Instr) -> Decoded {
        let name = instr.name();
        if let Some((address, first_datum)) = self.address(instr)? {
            return access(instr, address, first_datum);
        }
        let pointer = |operand: usize| {
            instr.srcs.get(operand).map(|src| src.value).ok_or("it lacks an operand")
        };
        Ok(match name {
            "copy_deref" => {
                Action::Copy(Box::new([self.side(pointer(0)?)?, self.side(pointer(1)?)?]))
            }
            "memcpy_deref" => Action::CopyBytes,
            "get_ubo_size" => Action::BufferSize(Space::Ubo),
            "get_ssbo_size" => Action::BufferSize(Space::Ssbo),
            "deref_buffer_array_length" => {
                let array = self.side(pointer(0)?)?;
                Action::ArrayLength { stride: self.layout.stride(array.packing, &array.ty).max(1) }
            }
            "image_size" | "image_deref_size" | "bindless_image_size" => {
                Action::ImageSize(ImageGeometry::of(self.shader, instr)?)
            }
            "image_samples" | "image_deref_samples" | "bindless_image_samples" => {
                Action::ImageSamples
            }
            "vulkan_resource_index" => {
                let kind = instr.index("desc_type").unwrap_or_default();
                Action::Descriptor(
                    if kind.contains("UBO") { Space::Ubo } else { Space::Ssbo },
                    number(instr, "binding") as u64,
                )
            }
            "load_vulkan_descriptor" | "deref_texture_src" => Action::Forward,
            "decl_reg" => Action::Register(
                register_bytes(instr)
                    .saturating_mul(number(instr, "num_array_elems").max(1) as u64),
            ),
            "load_param" => Action::Parameter(number(instr, "param_idx") as usize),
            "printf" => self.printf(instr)?,
            "load_printf_buffer_address" => Action::Point(Pointer {
                target: Target::Printf,
                offset: Target::PRINTF_ADDRESS,
                is_past_array: false,
            }),
            "barrier" | "scoped_barrier" if instr.index("execution_scope") == Some("NONE") => {
                Action::Nothing
            }
            "barrier" | "scoped_barrier" | "control_barrier" => Action::Barrier,
            "discard" | "discard_if" | "terminate" | "terminate_if" | "demote" | "demote_if" => {
                Action::Discard
            }
            "emit_vertex" | "emit_vertex_with_counter" => Action::EmitVertex,
            "end_primitive"
            | "end_primitive_with_counter"
            | "set_vertex_and_primitive_count"
            | "nop" => Action::Nothing,
            // Invocations take turns, so all writes are seen at once.
            _ if name.contains("memory_barrier") => Action::Nothing,
            _ => system_value(instr).ok_or(NO_MEANING)?,
        })
    }

    /// Where a load, store or atomic goes, and its first operand that is data.
    fn address(&self, instr: &Instr) -> Result<Option<(Address, usize)>, String> {
        let name = instr.name();
        let offset = |space, operand, shift: i64, base| {
            let address =
                Address::Offset(Offset { space, operand, shift: shift.clamp(0, 15) as u32, base });
            (address, if name.starts_with("store") { 0 } else { operand + 1 })
        };
        let image_access = ["image_deref_", "image_", "bindless_image_"]
            .iter()
            .find_map(|family| name.strip_prefix(family));
        Ok(Some(match name {
            "load_deref" | "store_deref" | "deref_atomic" | "deref_atomic_swap" => {
                (Address::Pointer, 1)
            }
            // Every point of a primitive has the same inputs.
            _ if name.starts_with("interp_deref_at_") => (Address::Pointer, 1),
            _ if matches!(image_access, Some("load" | "store" | "atomic" | "atomic_swap")) => {
                (Address::Image(ImageGeometry::of(self.shader, instr)?), 3)
            }
            "load_scratch" => offset(Space::Scratch, 0, 0, number(instr, "base")),
            "store_scratch" => offset(Space::Scratch, 1, 0, number(instr, "base")),
            "load_ubo_vec4" => offset(
                Space::Ubo,
                1,
                4,
                16 * number(instr, "base") + 4 * number(instr, "component"),
            ),
            "load_push_constant" => offset(Space::Uniform, 0, 0, number(instr, "base")),
            "load_reg" | "load_reg_indirect" | "store_reg" | "store_reg_indirect" => {
                let operand = usize::from(name.starts_with("store"));
                let declaration =
                    &self.shader[instr.srcs.get(operand).ok_or("it lacks its register")?.value];
                if ["legacy_fabs", "legacy_fneg", "legacy_fsat"]
                    .iter()
                    .any(|modifier| number(instr, modifier) != 0)
                {
                    return Err("nirlab has no semantics for its modifier".into());
                }
                (
                    Address::Register {
                        operand,
                        base: number(instr, "base") as u64,
                        stride: register_bytes(declaration),
                    },
                    0,
                )
            }
            _ => match (self.interface.address(instr), Access::of(instr)) {
                (Some(address), _) => (Address::Io(Box::new(address)), 0),
                (_, Some(access)) if !access.is_variant => offset(
                    access.memory.into(),
                    access.offset.start,
                    number(instr, "offset_shift"),
                    number(instr, "base"),
                ),
                _ => return Ok(None),
            },
        }))
    }

    fn printf(&self, instr: &Instr) -> Decoded {
        let arguments = *instr.srcs.last().ok_or("it lacks its arguments")?;
        let Side { ty, packing, .. } = self.side(arguments.value)?;
        let (fields, _) = self.printf_structs.fields(self.shader, arguments)?;
        let argument = |field: &Field| {
            Some((self.layout.offset(packing, &ty, &field.name)?, field.ty.vector()?))
        };
        let arguments = fields
            .iter()
            .map(argument)
            .collect::<Option<_>>()
            .ok_or("an argument is no scalar or vector")?;
        let format = instr
            .index("fmt_idx")
            .and_then(|index| index.parse().ok())
            .filter(|_| instr.srcs.len() == 1);
        Ok(Action::Printf(Box::new(Printf { format, arguments })))
    }
}

fn access(instr: &Instr, address: Address, operand: usize) -> Decoded {
    let name = instr.name();
    if name.contains("store") {
        return Ok(Action::Store { address, operand, mask: instr.write_mask() as u16 });
    }
    if !name.contains("atomic") {
        return Ok(Action::Load(address));
    }
    let alu = |name| Meaning::of(&AluOp::named(name)).ok_or(NO_MEANING);
    let update = match instr.index("atomic_op").unwrap_or_default() {
        op @ ("iadd" | "isub" | "imin" | "umin" | "imax" | "umax" | "iand" | "ior" | "ixor"
        | "fadd" | "fmin" | "fmax") => Update::Alu(alu(op)?),
        "xchg" => Update::Exchange,
        "cmpxchg" => Update::CompareExchange(alu("ieq")?),
        "fcmpxchg" => Update::CompareExchange(alu("feq")?),
        "inc_wrap" => Update::IncrementWrap,
        "dec_wrap" => Update::DecrementWrap,
        other => return Err(format!("nirlab has no semantics for `atomic_op={other:.40}`")),
    };
    Ok(Action::Atomic { address, operand, update })
}

/// An id is computed. Any other value that the hardware just supplies is an input.
fn system_value(instr: &Instr) -> Option<Action> {
    let Kind::Intrinsic(op, _) = &instr.kind else { return None };
    let name = op.name().strip_prefix("load_").filter(|_| instr.srcs.is_empty())?;
    // These would have to agree with each other, and with the subgroup ops.
    let is_supplied = op.info()?.effect != Effect::Writes
        && !name.contains("subgroup")
        && !name.ends_with("_ptr");
    let supplied =
        || is_supplied.then(|| Action::Load(Address::Named(Name::word(Space::System, name))));
    IdKind::named(name).map(Action::Id).or_else(supplied)
}

/// A numeric index; 0 if it is left out.
fn number(instr: &Instr, name: &str) -> i64 {
    instr.index(name).and_then(|text| text.parse::<i32>().ok()).unwrap_or(0).into()
}

fn register_bytes(declaration: &Instr) -> u64 {
    Shape::new(number(declaration, "bit_size") as u8, number(declaration, "num_components") as u8)
        .bytes()
}

impl From<Memory> for Space {
    fn from(memory: Memory) -> Self {
        match memory {
            Memory::Ubo => Self::Ubo,
            Memory::Ssbo => Self::Ssbo,
            Memory::Shared => Self::Shared,
            Memory::Global => Self::Global,
        }
    }
}
