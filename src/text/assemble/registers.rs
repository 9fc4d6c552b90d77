//! Old dumps' registers become `decl_reg`, `load_reg` and `store_reg`, as they did in Mesa 23.3.

use super::Assembler;
use super::values::Hint;
use crate::ir::IntrinsicOp::{DeclReg, LoadReg, LoadRegIndirect, StoreReg, StoreRegIndirect};
use crate::ir::{AluOp, Indices, Instr, InstrId, IntrinsicOp, Item, Kind, Shape, Src, Swizzle};
use crate::text::syntax::{Operand, OperandName, WrittenOp, parse_swizzle};
use rustc_hash::FxHashMap;

const HANDLE: Shape = Shape::scalar(32);

#[derive(Default)]
pub struct OldRegisters {
    /// Each register's handle and, unless a fragment leaves out its declaration, its shape.
    by_number: FxHashMap<u64, (InstrId, Option<Shape>)>,
    /// The `decl_reg`s. The dump has them above the first block's label, so they are placed at the end.
    declarations: Vec<InstrId>,
}

impl Assembler {
    pub(super) fn declare_register(&mut self, number: u64, shape: Shape, length: u64) {
        let Shape { bits, components } = shape;
        let indices = format!(
            "num_components={components}, num_array_elems={length}, bit_size={bits}, divergent=1"
        );
        let handle = self.unnamed(intrinsic(DeclReg, indices, &[]), HANDLE);
        self.function.registers.by_number.insert(number, (handle, Some(shape)));
        self.function.registers.declarations.push(handle);
    }

    pub(super) fn finish_registers(&mut self) {
        let declarations = self.function.registers.declarations.iter().copied().map(Item::Instr);
        self.function.body.items.splice(1..1, declarations);
    }

    pub(super) fn register_shape(&self, number: u64) -> Option<Shape> {
        self.function.registers.by_number.get(&number)?.1
    }

    /// `guess` is its shape if it is not declared.
    pub(super) fn read_register(&mut self, register: &Operand, guess: Shape) -> InstrId {
        let (op, srcs) = self.address([LoadReg, LoadRegIndirect], register);
        let indices = format!("base={}, legacy_fabs=0, legacy_fneg=0", register.element.0);
        self.place_unnamed(
            intrinsic(op, indices, &srcs),
            self.operand_shape(register).unwrap_or(guess),
        )
    }

    /// The shape of what an instruction computes for a register: only the components written.
    pub(super) fn written_shape(
        &self,
        register: &Operand,
        operation: &WrittenOp,
        operands: &[Operand],
    ) -> Shape {
        let like_operand = operands.iter().rev().find_map(|operand| {
            let (shape, swizzle) = (
                self.pointee_shape(operand).or(self.operand_shape(operand)),
                parse_swizzle(operand.suffix)?,
            );
            if swizzle.is_empty() {
                shape
            } else {
                Some(Shape::new(shape.map_or(32, |s| s.bits), swizzle.len()))
            }
        });
        let declared = self.operand_shape(register);
        let whole = declared.or(like_operand).unwrap_or(HANDLE);
        let result = match operation {
            WrittenOp::Ready(Kind::Alu(op, _)) | WrittenOp::Saturated(Kind::Alu(op, _)) => {
                Some(op.info().result)
            }
            _ => None,
        };
        let bits = result.and_then(|ty| ty.bits).filter(|&bits| bits > 1 && declared.is_none());
        let masked = Some(write_mask(register).len()).filter(|&count| count > 0);
        let components = result.and_then(|ty| ty.components).or(masked);
        Shape::new(bits.unwrap_or(whole.bits), components.unwrap_or(whole.components))
    }

    pub(super) fn write_register(&mut self, register: &Operand, mut instr: Instr, computed: Shape) {
        let mut mask = write_mask(register);
        let reach = mask.iter().max().map_or(computed.components, |last| last + 1);
        let width = self.operand_shape(register).map_or(reach, |shape| shape.components);
        if mask.is_empty() {
            mask = (0..width).collect();
        }

        // A stored value is as wide as its register, with the results in the components that are written.
        let component_source =
            |component| mask.iter().position(|written| written == component).unwrap_or(0) as u8;
        let spread = |src: Src| {
            src.swizzled(
                (0..width)
                    .map(|component| component_source(component).min(computed.components - 1)),
            )
        };
        let is_per_component =
            instr.alu_op().is_some_and(|op| op.info().result.components.is_none());
        let value = if computed.components == width {
            self.place_unnamed(instr, computed).into()
        } else if is_per_component {
            instr.srcs.iter_mut().for_each(|src| *src = spread(*src));
            self.place_unnamed(instr, Shape::new(computed.bits, width)).into()
        } else {
            let value = self.place_unnamed(instr, computed);
            self.apply(AluOp::Mov, spread(value.into()))
        };

        let (op, mut srcs) = self.address([StoreReg, StoreRegIndirect], register);
        srcs.insert(0, value);
        let letters: String = mask.to_letters(width).collect();
        let indices = format!("base={}, wrmask={letters}, legacy_fsat=0", register.element.0);
        self.place(intrinsic(op, indices, &srcs));
    }

    /// The op and operands that reach a register or, with a dynamic index, one of its elements.
    fn address(
        &mut self,
        [direct, indirect]: [IntrinsicOp; 2],
        register: &Operand,
    ) -> (IntrinsicOp, Vec<Src>) {
        let OperandName::Register(number) = register.name else { return (direct, Vec::new()) };
        let handle = self.handle(number);
        let index = match register.element.1 {
            None => return (direct, vec![handle]),
            Some(OperandName::Value(index)) => {
                self.use_value(index, self.span, "", Hint::SCALAR, Swizzle::default())
            }
            Some(name) => self.read_register(
                &Operand { name, element: (0, None), range: 0..0, ..*register },
                HANDLE,
            ),
        };
        (indirect, vec![handle, index.into()])
    }

    fn handle(&mut self, number: u64) -> Src {
        if let Some((handle, _)) = self.function.registers.by_number.get(&number) {
            return (*handle).into();
        }
        let handle = self.unnamed_input(HANDLE);
        self.function.registers.by_number.insert(number, (handle, None));
        handle.into()
    }
}

fn write_mask(register: &Operand) -> Swizzle {
    parse_swizzle(register.suffix).unwrap_or_default()
}

fn intrinsic(op: IntrinsicOp, indices: String, srcs: &[Src]) -> Instr {
    Instr::new(Kind::Intrinsic(op, Indices::new(indices)), srcs)
}
