//! Types, as calls of `glsl_types.h`. Those in buffers get the offsets and strides that nirlab uses.

use super::{Cpp, Gap, Helper, Writer, cpp, names};
use crate::ir::{
    BaseType, Guess, MAX_DEREF_DEPTH, Numeric, Packing, Storage, StructDecl, Type, bare_name,
};

/// What the name of a sampler, texture or image type says.
pub struct Handle {
    kind: &'static str,
    base: &'static str,
    /// As a texture instruction prints it.
    pub dimension: &'static str,
    pub is_array: bool,
    is_shadow: bool,
}

impl Handle {
    pub fn named(name: &str) -> Option<Self> {
        const BASES: names::Table = &[
            ("", "FLOAT"),
            ("i", "INT"),
            ("u", "UINT"),
            ("i64", "INT64"),
            ("u64", "UINT64"),
            ("v", "VOID"),
        ];
        const DIMENSIONS: names::Table = &[
            ("1D", "1D"),
            ("2D", "2D"),
            ("3D", "3D"),
            ("Cube", "Cube"),
            ("2DRect", "Rect"),
            ("Buffer", "Buf"),
            ("2DMS", "2D-MSAA"),
            ("ExternalOES", "External"),
            ("SubpassInput", "Subpass"),
            ("SubpassInputMS", "Subpass-MSAA"),
        ];
        let name =
            name.replace("subpassInput", "imageSubpassInput").replace("buffer", "imageBuffer");
        let (kind, (prefix, rest)) = ["sampler", "texture", "image"]
            .into_iter()
            .find_map(|kind| Some((kind, name.split_once(kind)?)))?;
        let dimension = rest.trim_end_matches("Shadow").trim_end_matches("Array");
        Some(Self {
            kind,
            base: names::find(BASES, prefix)?,
            dimension: names::find(DIMENSIONS, dimension)?,
            is_array: rest.contains("Array"),
            is_shadow: rest.ends_with("Shadow"),
        })
    }

    fn call(&self) -> Cpp {
        let Self { kind, base, is_array, .. } = self;
        let dimension = names::constant(names::DIMENSIONS, self.dimension)?;
        let shadow = if *kind == "sampler" { format!("{}, ", self.is_shadow) } else { "".into() };
        Ok(format!("glsl_{kind}_type({dimension}, {shadow}{is_array}, GLSL_TYPE_{base})"))
    }
}

impl Writer<'_> {
    pub(super) fn type_in(&mut self, storage: Storage, ty: &Type) -> Cpp {
        let packing = storage.is_filled_by_host().then(|| self.layout.packing(storage, ty));
        self.packed_type(ty, packing, 0)
    }

    /// The arguments of one printf. Each starts at a multiple of 4 bytes, and a `vec3` takes four components.
    pub(super) fn printf_type(&mut self, arguments: &StructDecl) -> Cpp {
        let (mut members, mut offset) = (Vec::new(), 0);
        for field in &arguments.fields {
            let ty = self.packed_type(&field.ty, None, 0)?;
            members.push(format!("{{{ty}, {}, {offset}}}", cpp::string(&field.name)));
            let vector = field.ty.vector().ok_or(Gap::PrintfArgument)?;
            offset += vector.shape().bytes().next_power_of_two().next_multiple_of(4);
        }
        let (helper, name) = (self.helper(Helper::StructType), cpp::string(&arguments.name));
        Ok(format!("{helper}({name}, {{{}}}, true)", members.join(", ")))
    }

    fn packed_type(&mut self, ty: &Type, packing: Option<Packing>, depth: usize) -> Cpp {
        if depth > MAX_DEREF_DEPTH || ty.lengths.len() > MAX_DEREF_DEPTH {
            return Err(Gap::DeepType(ty.name.clone()));
        }
        let stride = packing.map_or(0, |packing| self.layout.stride(packing, ty));
        if let Some((element, length)) = ty.element().filter(|_| ty.is_array()) {
            let (length, stride) = (fitting(length.unwrap_or(0))?, fitting(stride)?);
            let element = self.packed_type(&element, packing, depth + 1)?;
            return Ok(format!("glsl_array_type({element}, {length}, {stride})"));
        }
        match (ty.numeric(), &*ty.name) {
            (Some(numeric), _) => {
                let plain = numeric_type(numeric).ok_or_else(|| names::unknown(&ty.name))?;
                let (stride, is_row_major) = match ty.explicit_layout() {
                    Some(layout) => (layout.stride.into(), layout.is_row_major),
                    None if numeric.columns > 1 && stride > 0 => (stride, false),
                    None => return Ok(plain),
                };
                Ok(format!("glsl_explicit_matrix_type({plain}, {stride}, {is_row_major})"))
            }
            (_, "atomic_uint") => Ok("glsl_atomic_uint_type()".into()),
            (_, "sampler") => Ok("glsl_bare_sampler_type()".into()),
            (_, "samplerShadow") => Ok("glsl_bare_shadow_sampler_type()".into()),
            (_, name) if ty.is_opaque() => {
                Handle::named(name).ok_or_else(|| names::unknown(name))?.call()
            }
            (_, name) if name.contains('<') => Err(names::unknown(name)),
            _ => self.struct_type(ty, packing, depth),
        }
    }

    fn struct_type(&mut self, ty: &Type, packing: Option<Packing>, depth: usize) -> Cpp {
        let key = (ty.name.clone(), packing);
        if let Some(name) = self.structs.get(&key) {
            return Ok(name.clone());
        }
        let placed = self.layout.members(packing.unwrap_or(Packing::Std430), ty);
        let (fields, offsets): (Vec<_>, Vec<_>) = placed.map(|(it, at)| (it.clone(), at)).unzip();
        let mut members = Vec::new();
        for (field, offset) in fields.iter().zip(offsets) {
            let offset =
                if packing.is_some() { format!(", {}", fitting(offset)?) } else { "".into() };
            let ty = self.packed_type(&field.ty, packing, depth + 1)?;
            members.push(format!("   {{{ty}, {}{offset}}},", cpp::string(&field.name)));
        }

        if fields.is_empty() {
            self.note(format!("the dump shows no member of `{}`, so it has none", ty.name));
        } else if self.layout.is_guess(ty) {
            self.note(Guess::Members(&StructDecl { name: ty.name.clone(), fields }).to_string());
        } else if let Some(packing) =
            packing.filter(|_| fields.iter().any(|it| it.offset.is_none()))
        {
            let rules = format!("{packing:?}").to_lowercase();
            self.note(format!("the members of `{}` are laid out by the {rules} rules", ty.name));
        }
        let (bare, helper) = (bare_name(&ty.name), self.helper(Helper::StructType));
        let name = cpp::name("type", self.structs.len(), bare);
        self.declarations
            .add(format!("const glsl_type *{name} = {helper}({}, {{", cpp::string(bare)));
        members.iter().for_each(|member| self.declarations.add(member));
        self.declarations.add("});");
        self.structs.insert(key, name.clone());
        Ok(name)
    }
}

fn fitting(number: u64) -> Result<i32, Gap> {
    number.try_into().map_err(|_| Gap::LargeType(number))
}

fn numeric_type(numeric: Numeric) -> Option<String> {
    let scalar = Type::from(Numeric { rows: 1, columns: 1, ..numeric }).name;
    let base = format!("GLSL_TYPE_{}", scalar.trim_end_matches("_t").to_ascii_uppercase());
    Some(match (numeric.columns, numeric.rows) {
        (1, 1) => format!("glsl_{scalar}_type()"),
        (1, rows @ (2..=5 | 8 | 16)) => format!("glsl_vector_type({base}, {rows})"),
        (columns @ 2..=4, rows @ 2..=4) if numeric.base == BaseType::Float => {
            format!("glsl_matrix_type({base}, {rows}, {columns})")
        }
        _ => return None,
    })
}
