//! Texture ops, and the intrinsics of storage images.

use super::module::*;
use super::translator::*;
use super::types::Image;
use crate::ir::IntrinsicOp::*;
use crate::ir::*;
use spirv::{Dim, ImageOperands, Op};
use std::sync::Arc;

/// Operands, each with NIR's name for what it is for.
type Roles = Vec<(&'static str, Src)>;

/// The optional operands, in the order of their bits. One without a role has no bearing on NIR.
const OPTIONAL: [(ImageOperands, &[&str]); 11] = [
    (ImageOperands::BIAS, &["bias"]),
    (ImageOperands::LOD, &["lod"]),
    (ImageOperands::GRAD, &["ddx", "ddy"]),
    (ImageOperands::CONST_OFFSET, &["offset"]),
    (ImageOperands::OFFSET, &["offset"]),
    (ImageOperands::CONST_OFFSETS, &["offsets"]),
    (ImageOperands::SAMPLE, &["ms_index"]),
    (ImageOperands::MIN_LOD, &["min_lod"]),
    (ImageOperands::MAKE_TEXEL_AVAILABLE, &[""]),
    (ImageOperands::MAKE_TEXEL_VISIBLE, &[""]),
    (ImageOperands::OFFSETS, &["offsets"]),
];

fn find(roles: &Roles, wanted: &str) -> Option<Src> {
    roles.iter().find(|(role, _)| *role == wanted).map(|&(_, src)| src)
}

impl Translator<'_, '_, '_> {
    /// `None` if it is another kind of instruction.
    pub fn image_op(&mut self, it: &Instruction) -> Result<Option<Value>> {
        use Op::*;
        Ok(Some(match it.op {
            SampledImage | ImageTexelPointer => {
                let parts = it.words_from(2).iter().map(|&id| self.value(id));
                let parts = parts.collect::<Result<Vec<_>>>()?;
                if parts.iter().any(|part| matches!(part, Value::Parts(_))) {
                    return damaged(format!("an operand of {} is a composite", it.name()));
                }
                Value::Parts(parts.into())
            }
            Image => Value::Pointer(self.handles(it.word(2)?)?.0),
            ImageRead => Value::Vector(self.read_image(it)?),
            ImageSampleImplicitLod
            | ImageSampleExplicitLod
            | ImageSampleDrefImplicitLod
            | ImageSampleDrefExplicitLod
            | ImageSampleProjImplicitLod
            | ImageSampleProjExplicitLod
            | ImageSampleProjDrefImplicitLod
            | ImageSampleProjDrefExplicitLod
            | ImageFetch
            | ImageGather
            | ImageDrefGather
            | ImageQueryLod => Value::Vector(self.sample(it)?),
            ImageQuerySize | ImageQuerySizeLod | ImageQueryLevels | ImageQuerySamples => {
                Value::Vector(self.query(it)?)
            }
            _ => return Ok(None),
        }))
    }

    /// The image and the sampler. They are the same if they are combined in one variable.
    fn handles(&mut self, id: Id) -> Result<(Pointer, Pointer)> {
        match self.value(id)? {
            Value::Pointer(both) => Ok((both.clone(), both)),
            value => match &value.parts()?[..] {
                [Value::Pointer(image), Value::Pointer(sampler)] => {
                    Ok((image.clone(), sampler.clone()))
                }
                _ => damaged(format!("%{id} is no image")),
            },
        }
    }

    fn image_of(&self, handle: &Pointer) -> Result<Image> {
        self.globals.types.image(self.pointee(handle)?)
    }

    /// Returns the offsets of a gather apart, since they are a setting and no operand.
    fn optional_operands(
        &mut self,
        it: &Instruction,
        start: usize,
        roles: &mut Roles,
    ) -> Result<Option<Id>> {
        let mask = ImageOperands::from_bits_retain(it.word(start).unwrap_or(0));
        let present =
            OPTIONAL.iter().filter(|(bit, _)| mask.contains(*bit)).flat_map(|(_, names)| *names);
        let mut offsets = None;
        for (position, &role) in (start + 1..).zip(present) {
            match role {
                "" => {}
                "offsets" => offsets = Some(it.word(position)?),
                _ => roles.push((role, self.operand(it, position)?)),
            }
        }
        Ok(offsets)
    }

    fn sample(&mut self, it: &Instruction) -> Result<Src> {
        use Op::*;
        let is_projected = matches!(
            it.op,
            ImageSampleProjImplicitLod
                | ImageSampleProjExplicitLod
                | ImageSampleProjDrefImplicitLod
                | ImageSampleProjDrefExplicitLod
        );
        let is_compared = matches!(
            it.op,
            ImageSampleDrefImplicitLod
                | ImageSampleDrefExplicitLod
                | ImageSampleProjDrefImplicitLod
                | ImageSampleProjDrefExplicitLod
                | ImageDrefGather
        );
        let (texture, sampler) = self.handles(it.word(2)?)?;
        let (image, position) = (self.image_of(&texture)?, self.operand(it, 3)?);
        let mut roles = vec![("texture_deref", self.place(&texture)?.deref)];
        if it.op != ImageFetch {
            let is_combined = !matches!(self.values.get(&it.word(2)?), Some((_, Value::Parts(_))));
            roles.push((
                "sampler_deref",
                if is_combined { roles[0].1 } else { self.place(&sampler)?.deref },
            ));
        }
        let count = image.coordinates() - u8::from(it.op == ImageQueryLod && image.is_array);
        roles.push(("coord", position.swizzled(0..count)));
        roles.extend(is_projected.then(|| ("projector", position.channel(count))));
        if is_compared {
            roles.push(("comparator", self.operand(it, 4)?));
        }
        let has_fifth = is_compared || it.op == ImageGather;
        let offsets = self.optional_operands(it, 4 + usize::from(has_fifth), &mut roles)?;

        let mut settings = "".to_owned();
        let name = match it.op {
            ImageQueryLod => "lod",
            ImageGather | ImageDrefGather => {
                let component = if is_compared { 0 } else { self.literal(it, 4)? };
                settings = format!("{component} (gather_component), ");
                settings.extend(offsets.map(|id| self.gather_offsets(id)).transpose()?);
                "tg4"
            }
            ImageFetch if image.is_multisampled => "txf_ms",
            ImageFetch => {
                if find(&roles, "lod").is_none() && image.dim != Dim::DimBuffer {
                    roles.push(("lod", self.b.int(32, 0)));
                }
                "txf"
            }
            _ if find(&roles, "ddx").is_some() => "txd",
            _ if find(&roles, "lod").is_some() => "txl",
            _ if find(&roles, "bias").is_some() => "txb",
            _ => "tex",
        };
        self.tex(it, name, &roles, settings + image.dim_name())
    }

    fn gather_offsets(&self, id: Id) -> Result<String> {
        let Some(Ok((_, super::constants::Constant::Parts(parts)))) =
            self.globals.constants.get(id)
        else {
            return unsupported("gather offsets that are not a list of constants");
        };
        let mut offsets = Vec::new();
        for &part in parts.iter() {
            let (bits, values) = self.globals.constants.vector(&self.globals.types, part)?;
            let values: Vec<_> =
                values.iter().map(|&value| sign_extend(value, bits).to_string()).collect();
            offsets.push(format!("({})", values.join(", ")));
        }
        Ok(format!("{{ {} }} (offsets), ", offsets.join(", ")))
    }

    fn tex(
        &mut self,
        it: &Instruction,
        name: &str,
        roles: &Roles,
        settings: String,
    ) -> Result<Src> {
        let result = self.globals.types.numeric(it.word(0)?)?;
        let srcs: Vec<_> = roles.iter().map(|&(_, src)| self.b.value(src)).collect();
        let tex = Tex {
            name: name.into(),
            op: name.parse().ok(),
            result_type: Some(sized_type(result).into()),
            roles: roles.iter().map(|&(role, _)| TexRole::from(role)).collect(),
            settings: settings.into(),
        };
        Ok(self.b.define(Kind::Tex(Arc::new(tex)), &srcs, result.shape()))
    }

    fn query(&mut self, it: &Instruction) -> Result<Src> {
        let (handle, _) = self.handles(it.word(2)?)?;
        let image = self.image_of(&handle)?;
        let (name, op, level) = match it.op {
            Op::ImageQueryLevels => ("query_levels", ImageDerefLevels, None),
            Op::ImageQuerySamples => ("texture_samples", ImageDerefSamples, None),
            Op::ImageQuerySizeLod => ("txs", ImageDerefSize, Some(self.operand(it, 3)?)),
            _ => ("txs", ImageDerefSize, Some(self.b.int(32, 0))),
        };
        if !image.is_sampled {
            let shape = self.result_shape(it)?;
            return self.image_intrinsic(op, &handle, level.as_slice(), (Index::Base, ""), shape);
        }
        let mut roles = vec![("texture_deref", self.place(&handle)?.deref)];
        roles.extend(level.map(|level| ("lod", level)));
        self.tex(it, name, &roles, image.dim_name().into())
    }

    /// `setting` is the index that it has besides those of all image intrinsics.
    fn image_intrinsic(
        &mut self,
        op: IntrinsicOp,
        handle: &Pointer,
        srcs: &[Src],
        (index, setting): (Index, &str),
        shape: Shape,
    ) -> Result<Src> {
        let (image, place) = (self.image_of(handle)?, self.place(handle)?);
        let (srcs, access) = ([&[place.deref], srcs].concat(), self.access(&place, &[]));
        let settings: [(Index, &dyn std::fmt::Display); 5] = [
            (Index::ImageDim, &image.dim_name()),
            (Index::ImageArray, &image.is_array),
            (Index::Format, &image.format_name()),
            (Index::Access, &access),
            (index, &setting),
        ];
        if op.info().has_result {
            return Ok(self.intrinsic(op, &srcs, &settings, shape));
        }
        self.effect(op, &srcs, &settings);
        Ok(place.deref)
    }

    /// Image intrinsics take four components, whatever the image has.
    fn padded(&mut self, vector: Src) -> Result<Src> {
        let mut channels = self.channels(vector);
        if channels.len() < 4 {
            channels.resize(4, self.b.undef(Shape::scalar(self.b.shape(vector).bits)));
        }
        self.gather(&channels)
    }

    /// The coordinates, the sample and the level of a read or write.
    fn texel(&mut self, it: &Instruction, coordinates: usize, optional: usize) -> Result<[Src; 3]> {
        let (position, mut roles) = (self.operand(it, coordinates)?, Roles::new());
        self.optional_operands(it, optional, &mut roles)?;
        let [sample, level] =
            ["ms_index", "lod"].map(|role| find(&roles, role).unwrap_or_else(|| self.b.int(32, 0)));
        Ok([self.padded(position)?, sample, level])
    }

    fn read_image(&mut self, it: &Instruction) -> Result<Src> {
        let ((handle, _), srcs) = (self.handles(it.word(2)?)?, self.texel(it, 3, 4)?);
        let result = self.globals.types.numeric(it.word(0)?)?;
        let setting = (Index::DestType, &*sized_type(result));
        let texel = self.image_intrinsic(
            ImageDerefLoad,
            &handle,
            &srcs,
            setting,
            Shape::new(result.bits, 4),
        )?;
        Ok(texel.swizzled(0..result.rows))
    }

    pub fn write_image(&mut self, it: &Instruction) -> Result<()> {
        let ((handle, _), [position, sample, level]) =
            (self.handles(it.word(0)?)?, self.texel(it, 1, 3)?);
        let (value, ty) =
            (self.operand(it, 2)?, self.globals.types.numeric(self.type_of(it.word(2)?)?)?);
        let srcs = [position, sample, self.padded(value)?, level];
        self.image_intrinsic(
            ImageDerefStore,
            &handle,
            &srcs,
            (Index::SrcType, &sized_type(ty)),
            ty.shape(),
        )?;
        Ok(())
    }

    /// `texel` has the operands of an `OpImageTexelPointer`.
    pub fn image_atomic(
        &mut self,
        texel: &[Value],
        op: &str,
        data: &[Src],
        shape: Shape,
    ) -> Result<Src> {
        let [Value::Pointer(handle), Value::Vector(position), Value::Vector(sample)] = texel else {
            return damaged("an atomic's first operand is no pointer");
        };
        let srcs = [&[self.padded(*position)?, *sample], data].concat();
        let intrinsic = if data.len() == 2 { ImageDerefAtomicSwap } else { ImageDerefAtomic };
        self.image_intrinsic(intrinsic, handle, &srcs, (Index::AtomicOp, op), shape)
    }
}

fn sized_type(numeric: Numeric) -> String {
    format!("{}{}", numeric.base.name(), numeric.bits)
}
