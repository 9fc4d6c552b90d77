//! SPIR-V's types, and the GLSL types that NIR's variables and derefs have for them.

use super::module::*;
use super::names::Names;
use crate::ir::{BaseType, Field, MAX_DEREF_DEPTH, Numeric, Shape, StructDecl, Type};
use rustc_hash::FxHashMap;
use spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Ty {
    Void,
    /// A scalar, or a vector or matrix with the type of its parts.
    Numeric(Numeric, Option<Id>),
    Array(Id, Option<u64>),
    Struct(Rc<[Id]>),
    Pointer(StorageClass, Id),
    Image(Image),
    Sampler,
    SampledImage(Image),
    /// The result and the parameters.
    Function(Id, Rc<[Id]>),
}

#[derive(Clone, Copy, Debug)]
pub struct Image {
    pub texel: Numeric,
    pub dim: Dim,
    pub is_array: bool,
    pub is_multisampled: bool,
    /// Whether it is read through texture ops, and not through image intrinsics.
    pub is_sampled: bool,
    pub format: ImageFormat,
}

struct MeasuredType {
    ty: Ty,
    /// How many scalars, vectors and empty structs a value of it has, and how many levels deep.
    leaves: u64,
    depth: usize,
}

pub struct Types<'m> {
    module: &'m Module<'m>,
    /// A type that cannot be translated is an error only where it is used.
    entries: FxHashMap<Id, Result<MeasuredType>>,
    /// The structs that NIR has so far, with and without their offsets.
    struct_names: FxHashMap<(Id, bool), Type>,
    names: Names,
    pub structs: Vec<StructDecl>,
}

/// Each leaf of a value takes instructions of its own.
const MAX_LEAVES: u64 = 1 << 16;
const ADDRESS: Numeric = scalar(BaseType::Uint, 64);

const fn scalar(base: BaseType, bits: u8) -> Numeric {
    Numeric { base, bits, rows: 1, columns: 1 }
}

impl<'m> Types<'m> {
    pub fn new(module: &'m Module<'m>) -> Self {
        let (entries, struct_names, names, structs) = Default::default();
        Self { module, entries, struct_names, names, structs }
    }

    /// `length` looks up the constant that an array has as its length.
    pub fn define(&mut self, it: &Instruction, length: impl Fn(Id) -> Result<u64>) -> Result<()> {
        let id = it.word(0)?;
        let is_forward =
            |ty| matches!(ty, Ok(&Ty::Pointer(StorageClass::PhysicalStorageBuffer, _)));
        if self.entries.contains_key(&id) && !(it.op == Op::TypePointer && is_forward(self.get(id)))
        {
            return damaged(format!("the type %{id} is defined twice"));
        }
        self.module.budget.spend(it.operands.len())?;
        let entry = self.read(it, length).and_then(|ty| self.measure(ty));
        self.entries.insert(id, entry);
        Ok(())
    }

    fn read(&self, it: &Instruction, length: impl Fn(Id) -> Result<u64>) -> Result<Ty> {
        let sized = |base, sizes: &[u32]| match it.word(1)? {
            bits if sizes.contains(&bits) => Ok(Ty::Numeric(scalar(base, bits as u8), None)),
            bits => unsupported(format!("{} of {bits} bits", it.name())),
        };
        Ok(match it.op {
            Op::TypeVoid => Ty::Void,
            Op::TypeBool => Ty::Numeric(scalar(BaseType::Bool, 1), None),
            Op::TypeInt if it.word(2)? == 0 => sized(BaseType::Uint, &[8, 16, 32, 64])?,
            Op::TypeInt => sized(BaseType::Int, &[8, 16, 32, 64])?,
            Op::TypeFloat if it.operands.len() > 2 => {
                return unsupported("bfloat16 and 8-bit floats");
            }
            Op::TypeFloat => sized(BaseType::Float, &[16, 32, 64])?,
            Op::TypeVector | Op::TypeMatrix => {
                let (part, count) = (self.numeric(it.word(1)?)?, it.word(2)?);
                let numeric = match (it.op, part.rows, part.columns, count) {
                    (Op::TypeVector, 1, 1, 2..=4) => Numeric { rows: count as u8, ..part },
                    (Op::TypeMatrix, 2.., 1, 2..=4) => Numeric { columns: count as u8, ..part },
                    _ => return unsupported(format!("{} with {count} parts", it.name())),
                };
                Ty::Numeric(numeric, Some(it.word(1)?))
            }
            Op::TypeArray => Ty::Array(it.word(1)?, Some(length(it.word(2)?)?)),
            Op::TypeRuntimeArray => Ty::Array(it.word(1)?, None),
            Op::TypeStruct => Ty::Struct(it.words_from(1).into()),
            Op::TypePointer => Ty::Pointer(it.choice(1, StorageClass::from_u32)?, it.word(2)?),
            Op::TypeForwardPointer => Ty::Pointer(StorageClass::PhysicalStorageBuffer, 0),
            Op::TypeImage => Ty::Image(Image {
                texel: self.numeric(it.word(1)?)?,
                dim: it.choice(2, Dim::from_u32)?,
                is_array: it.word(4)? == 1,
                is_multisampled: it.word(5)? == 1,
                is_sampled: it.word(6)? != 2,
                format: it.choice(7, ImageFormat::from_u32)?,
            }),
            Op::TypeSampler => Ty::Sampler,
            Op::TypeSampledImage => Ty::SampledImage(self.image(it.word(1)?)?),
            Op::TypeFunction => Ty::Function(it.word(1)?, it.words_from(2).into()),
            // As in Mesa, these two are plain 64-bit handles.
            Op::TypeAccelerationStructureKHR | Op::TypeRayQueryKHR => Ty::Numeric(ADDRESS, None),
            _ => return unsupported(it.name()),
        })
    }

    fn measure(&self, ty: Ty) -> Result<MeasuredType> {
        let (parts, times) = match &ty {
            Ty::Array(element, length) => {
                (std::slice::from_ref(element), length.unwrap_or(u64::MAX))
            }
            Ty::Struct(members) => (&members[..], 1),
            _ => (&[][..], 1),
        };
        let (mut leaves, mut depth) = (0_u64, 0);
        for &part in parts {
            let part = self.entry(part)?;
            leaves = leaves.saturating_add(part.leaves.saturating_mul(times));
            depth = depth.max(part.depth + 1);
        }
        if depth > MAX_DEREF_DEPTH / 2 {
            return unsupported(format!("types nested over {} levels deep", MAX_DEREF_DEPTH / 2));
        }
        Ok(MeasuredType { ty, leaves: leaves.max(1), depth })
    }

    fn entry(&self, id: Id) -> Result<&MeasuredType> {
        match self.entries.get(&id) {
            Some(entry) => entry.as_ref().map_err(TranslationError::clone),
            None => damaged(format!("%{id} is no type")),
        }
    }

    pub fn get(&self, id: Id) -> Result<&Ty> {
        Ok(&self.entry(id)?.ty)
    }

    /// A buffer reference counts as its address.
    pub fn numeric(&self, id: Id) -> Result<Numeric> {
        match self.get(id)? {
            Ty::Numeric(numeric, _) => Ok(*numeric),
            Ty::Pointer(StorageClass::PhysicalStorageBuffer, _) => Ok(ADDRESS),
            _ => damaged(format!("%{id} is no scalar, vector or matrix type")),
        }
    }

    /// `None` unless it is a scalar or a vector.
    pub fn shape(&self, id: Id) -> Option<Shape> {
        self.numeric(id).ok().filter(|numeric| numeric.columns == 1).map(Numeric::shape)
    }

    pub fn image(&self, id: Id) -> Result<Image> {
        match self.get(id)? {
            Ty::Image(image) | Ty::SampledImage(image) => Ok(*image),
            _ => damaged(format!("%{id} is no image type")),
        }
    }

    pub fn pointer(&self, id: Id) -> Result<(StorageClass, Id)> {
        match self.get(id)? {
            &Ty::Pointer(class, pointee) => Ok((class, pointee)),
            _ => damaged(format!("%{id} is no pointer type")),
        }
    }

    pub fn is_handle(&self, id: Id) -> bool {
        matches!(self.get(id), Ok(Ty::Image(_) | Ty::Sampler | Ty::SampledImage(_)))
    }

    /// The type within all arrays, and their lengths.
    pub fn without_arrays(&self, mut id: Id) -> Result<(Id, Vec<Option<u64>>)> {
        let mut lengths = Vec::new();
        while let &Ty::Array(element, length) = self.get(id)? {
            lengths.push(length);
            id = element;
        }
        Ok((id, lengths))
    }

    /// The type of each column, element or member, for a value that is taken apart.
    pub fn parts(&self, id: Id) -> Result<Vec<Id>> {
        if self.entry(id)?.leaves > MAX_LEAVES {
            return unsupported("a value with over 65,536 scalars and vectors in it");
        }
        let parts = match self.get(id)? {
            &Ty::Numeric(Numeric { columns: count @ 2.., .. }, Some(column)) => {
                vec![column; count.into()]
            }
            &Ty::Array(element, Some(length)) => vec![element; length as usize],
            Ty::Struct(members) => members.to_vec(),
            Ty::Pointer(..) => return unsupported("variable pointers"),
            _ => return damaged(format!("a value of type %{id} has no parts")),
        };
        self.module.budget.spend(parts.len())?;
        Ok(parts)
    }

    /// How many locations an input or output of this type takes.
    pub fn slots(&self, id: Id) -> Result<u64> {
        match self.shape(id) {
            Some(shape) => Ok(shape.bytes().div_ceil(16)),
            None => self.parts(id)?.into_iter().map(|part| self.slots(part)).sum(),
        }
    }

    /// NIR's type for it. This declares the structs within it. Only memory that `has_layout` gets offsets and strides.
    pub fn glsl(&mut self, id: Id, has_layout: bool) -> Result<Type> {
        let (element, lengths) = self.without_arrays(id)?;
        self.module.budget.spend(1 + lengths.len())?;
        let name = match self.get(element)?.clone() {
            Ty::Struct(members) => self.declare(element, &members, has_layout)?.name,
            Ty::Image(image) if image.is_sampled => image.type_name("texture").into(),
            Ty::Image(image) => image.type_name("image").into(),
            Ty::SampledImage(image) => image.type_name("sampler").into(),
            Ty::Sampler => "sampler".into(),
            Ty::Pointer(class, _) if class != StorageClass::PhysicalStorageBuffer => {
                return unsupported("variable pointers");
            }
            _ => Type::from(self.numeric(element)?).name,
        };
        Ok(Type::new(&name, lengths))
    }

    fn declare(&mut self, id: Id, members: &[Id], has_layout: bool) -> Result<Type> {
        if let Some(ty) = self.struct_names.get(&(id, has_layout)) {
            return Ok(ty.clone());
        }
        let (module, mut fields, mut names) = (self.module, Vec::new(), Names::default());
        for (position, &member) in (0..).zip(members) {
            let target = (id, Some(position));
            let name = names.fresh(module.name(target), &format!("field{position}"));
            let mut field = Field::new(name, self.glsl(member, has_layout)?);
            if has_layout {
                field.offset = module.decoration(target, Decoration::Offset).map(u64::from);
                field.ty = with_matrix_layout(module, target, field.ty)
                    .with_array_stride(self.array_stride(member)?);
            }
            fields.push(field);
        }
        let ty = self.add_struct(module.name((id, None)), fields);
        self.struct_names.insert((id, has_layout), ty.clone());
        Ok(ty)
    }

    pub fn add_struct(&mut self, wanted_name: &str, fields: Vec<Field>) -> Type {
        let name = self.names.fresh_type(wanted_name);
        self.structs.push(StructDecl { name: name.clone(), fields });
        Type::named(&name)
    }

    /// The stride of the innermost array. A `decl_struct` states no other, so the outer ones must follow from it.
    fn array_stride(&self, mut id: Id) -> Result<Option<u32>> {
        let mut outer: Option<u32> = None;
        while let &Ty::Array(element, length) = self.get(id)? {
            let stride = self.module.decoration((id, None), Decoration::ArrayStride);
            let size =
                stride.zip(length).and_then(|(stride, length)| length.checked_mul(stride.into()));
            if outer.is_some_and(|outer| Some(outer.into()) != size) {
                return unsupported("an array of arrays with gaps between the inner ones");
            }
            (id, outer) = (element, stride);
        }
        Ok(outer.filter(|&stride| stride > 0))
    }

    /// A member of a struct that has been declared.
    pub fn field(&self, owner: &Type, position: usize) -> Option<&Field> {
        self.structs.get(self.names.position(&owner.name)?)?.fields.get(position)
    }
}

/// NIR has a matrix's stride and order in the name of its type, as in `mat4x16a0BRM`.
fn with_matrix_layout(module: &Module, member: IdOrMember, ty: Type) -> Type {
    let is_matrix = ty.numeric().is_some_and(|numeric| numeric.columns > 1);
    let Some(stride) = module.decoration(member, Decoration::MatrixStride).filter(|_| is_matrix)
    else {
        return ty;
    };
    let order = if module.has(member, Decoration::RowMajor) { "RM" } else { "" };
    Type::new(&format!("{}x{stride}a0B{order}", ty.name), ty.lengths)
}

impl Image {
    fn type_name(self, kind: &str) -> String {
        let prefix = match (self.texel.base, self.texel.bits) {
            (BaseType::Int, 64) => "i64",
            (BaseType::Uint, 64) => "u64",
            (BaseType::Int, _) => "i",
            (BaseType::Uint, _) => "u",
            _ => "",
        };
        let (kind, dim) = match self.dim {
            Dim::DimSubpassData | Dim::DimTileImageDataEXT => ("subpassInput", ""),
            Dim::DimRect => (kind, "2DRect"),
            Dim::DimBuffer => (kind, "Buffer"),
            _ => (kind, Self { is_multisampled: false, ..self }.dim_name()),
        };
        let samples = if self.is_multisampled { "MS" } else { "" };
        format!("{prefix}{kind}{dim}{samples}{}", if self.is_array { "Array" } else { "" })
    }

    /// The dimension, as an instruction spells it.
    pub fn dim_name(self) -> &'static str {
        match (self.dim, self.is_multisampled) {
            (Dim::Dim1D, _) => "1D",
            (Dim::Dim2D, false) => "2D",
            (Dim::Dim2D, true) => "2D-MSAA",
            (Dim::Dim3D, _) => "3D",
            (Dim::DimCube, _) => "Cube",
            (Dim::DimRect, _) => "Rect",
            (Dim::DimBuffer, _) => "Buf",
            (_, false) => "Subpass",
            (_, true) => "Subpass-MSAA",
        }
    }

    /// How many coordinates a texture op takes.
    pub fn coordinates(self) -> u8 {
        let axes = match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        };
        axes + u8::from(self.is_array)
    }

    /// `Rgba8Snorm` is `r8g8b8a8_snorm`.
    pub fn format_name(self) -> String {
        let name = format!("{:?}", self.format).to_lowercase();
        let (channels, rest) = name.split_at(name.find(char::is_numeric).unwrap_or(0));
        let (bits, kind) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
        let kind = match (self.format, kind) {
            (ImageFormat::Unknown, _) => return "none".into(),
            (ImageFormat::R11fG11fB10f, _) => return "r11g11b10_float".into(),
            (ImageFormat::Rgb10A2, _) => return "r10g10b10a2_unorm".into(),
            (ImageFormat::Rgb10a2ui, _) => return "r10g10b10a2_uint".into(),
            (_, "") => "unorm",
            (_, "f") => "float",
            (_, "i") => "sint",
            (_, "ui") => "uint",
            (_, kind) => kind,
        };
        channels.chars().map(|channel| format!("{channel}{bits}")).collect::<String>() + "_" + kind
    }
}
