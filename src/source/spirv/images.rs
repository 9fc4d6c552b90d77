//! Texture ops, and the intrinsics of storage images.

use super::module::*;
use super::translator::*;
use super::types::Image;
use crate::ir::IntrinsicOp::*;
use crate::ir::*;
use spirv::{Dim, ImageOperands, Op};
use std::sync::Arc;
use strum::VariantNames;

/// Operands, each with what it is for.
type Roles = Vec<(TexRole, Src)>;

/// What follows an instruction's mask of optional operands.
enum Optional {
    Operand(TexRole),
    /// The four offsets of a gather. NIR has them as a setting.
    Offsets,
    /// A memory scope, which has no bearing on NIR.
    Scope,
}

/// In the order of their bits, which is also the order of the operands.
const OPTIONAL: [(ImageOperands, Optional); 12] = [
    (ImageOperands::BIAS, Optional::Operand(TexRole::Bias)),
    (ImageOperands::LOD, Optional::Operand(TexRole::Lod)),
    (ImageOperands::GRAD, Optional::Operand(TexRole::Ddx)),
    (ImageOperands::GRAD, Optional::Operand(TexRole::Ddy)),
    (ImageOperands::CONST_OFFSET, Optional::Operand(TexRole::Offset)),
    (ImageOperands::OFFSET, Optional::Operand(TexRole::Offset)),
    (ImageOperands::CONST_OFFSETS, Optional::Offsets),
    (ImageOperands::SAMPLE, Optional::Operand(TexRole::MsIndex)),
    (ImageOperands::MIN_LOD, Optional::Operand(TexRole::MinLod)),
    (ImageOperands::MAKE_TEXEL_AVAILABLE, Optional::Scope),
    (ImageOperands::MAKE_TEXEL_VISIBLE, Optional::Scope),
    (ImageOperands::OFFSETS, Optional::Offsets),
];

fn find(roles: &Roles, wanted: TexRole) -> Option<Src> {
    roles.iter().find(|(role, _)| *role == wanted).map(|&(_, src)| src)
}

impl Translator<'_, '_, '_> {
    /// `None` if it is another kind of instruction.
    pub fn image_op(&mut self, it: &Instruction) -> Result<Option<Translated>> {
        use Op::*;
        Ok(Some(match it.op {
            SampledImage | ImageTexelPointer => {
                let parts = it.words_from(2).iter().map(|&id| self.value(id));
                let parts = parts.collect::<Result<Vec<_>>>()?;
                if parts.iter().any(|part| matches!(part, Translated::Parts(_))) {
                    return damaged(format!("an operand of {} is a composite", it.name()));
                }
                Translated::Parts(parts.into())
            }
            Image => Translated::Pointer(self.handles(it.word(2)?)?.0),
            ImageRead => Translated::Vector(self.read_image(it)?),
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
            | ImageQueryLod => Translated::Vector(self.sample(it)?),
            ImageQuerySize | ImageQuerySizeLod | ImageQueryLevels | ImageQuerySamples => {
                Translated::Vector(self.query(it)?)
            }
            _ => return Ok(None),
        }))
    }

    /// The image and the sampler. They are the same if they are combined in one variable.
    fn handles(&mut self, id: Id) -> Result<(PointerPath, PointerPath)> {
        match self.value(id)? {
            Translated::Pointer(both) => Ok((both.clone(), both)),
            value => match &value.parts()?[..] {
                [Translated::Pointer(image), Translated::Pointer(sampler)] => {
                    Ok((image.clone(), sampler.clone()))
                }
                _ => damaged(format!("%{id} is no image")),
            },
        }
    }

    fn image_of(&self, handle: &PointerPath) -> Result<Image> {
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
        let present = OPTIONAL.into_iter().filter(|(bit, _)| mask.contains(*bit));
        let mut offsets = None;
        for (position, (_, optional)) in (start + 1..).zip(present) {
            match optional {
                Optional::Operand(role) => roles.push((role, self.operand(it, position)?)),
                Optional::Offsets => offsets = Some(it.word(position)?),
                Optional::Scope => {}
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
        let mut roles = vec![(TexRole::TextureDeref, self.deref_chain(&texture)?.deref)];
        if it.op != ImageFetch {
            let is_combined =
                !matches!(self.values.get(&it.word(2)?), Some((_, Translated::Parts(_))));
            let deref = if is_combined { roles[0].1 } else { self.deref_chain(&sampler)?.deref };
            roles.push((TexRole::SamplerDeref, deref));
        }
        let count = image.coordinates() - u8::from(it.op == ImageQueryLod && image.is_array);
        roles.push((TexRole::Coord, position.swizzled(0..count)));
        roles.extend(is_projected.then(|| (TexRole::Projector, position.channel(count))));
        if is_compared {
            roles.push((TexRole::Comparator, self.operand(it, 4)?));
        }
        let has_fifth = is_compared || it.op == ImageGather;
        let offsets = self.optional_operands(it, 4 + usize::from(has_fifth), &mut roles)?;

        let mut settings = "".to_owned();
        let op = match it.op {
            ImageQueryLod => TexOp::Lod,
            ImageGather | ImageDrefGather => {
                let component = if is_compared { 0 } else { self.literal(it, 4)? };
                settings = format!("{component} (gather_component), ");
                settings.extend(offsets.map(|id| self.gather_offsets(id)).transpose()?);
                TexOp::Tg4
            }
            ImageFetch if image.is_multisampled => TexOp::TxfMs,
            ImageFetch => {
                if find(&roles, TexRole::Lod).is_none() && image.dim != Dim::DimBuffer {
                    roles.push((TexRole::Lod, self.b.int(32, 0)));
                }
                TexOp::Txf
            }
            _ if find(&roles, TexRole::Ddx).is_some() => TexOp::Txd,
            _ if find(&roles, TexRole::Lod).is_some() => TexOp::Txl,
            _ if find(&roles, TexRole::Bias).is_some() => TexOp::Txb,
            _ => TexOp::Tex,
        };
        self.tex(it, op, &roles, settings + image.dim_name())
    }

    fn gather_offsets(&self, id: Id) -> Result<String> {
        let Some(Ok((_, super::constants::Constant::Parts(parts)))) =
            self.globals.constants.get(id)
        else {
            return unsupported("gather offsets that are not a list of constants");
        };
        if parts.len() > 4 {
            return damaged("a gather has over four offsets");
        }
        let mut offsets = Vec::new();
        for &part in parts.iter() {
            let (bits, values) = self.globals.constants.vector(&self.globals.types, part)?;
            let values: Vec<_> =
                values.iter().map(|&value| sign_extend(value, bits).to_string()).collect();
            offsets.push(format!("({})", values.join(", ")));
        }
        Ok(format!("{{ {} }} (offsets), ", offsets.join(", ")))
    }

    fn tex(&mut self, it: &Instruction, op: TexOp, roles: &Roles, settings: String) -> Result<Src> {
        let result = self.globals.types.numeric(it.word(0)?)?;
        let srcs: Vec<_> = roles.iter().map(|&(_, src)| self.b.value(src)).collect();
        let tex = Tex {
            name: TexOp::VARIANTS[op as usize].into(),
            op: Some(op),
            result_type: Some(sized_type(result).into()),
            roles: roles.iter().map(|(role, _)| role.clone()).collect(),
            settings: settings.into(),
        };
        Ok(self.b.define(Kind::Tex(Arc::new(tex)), &srcs, result.shape()))
    }

    fn query(&mut self, it: &Instruction) -> Result<Src> {
        let (handle, _) = self.handles(it.word(2)?)?;
        let image = self.image_of(&handle)?;
        let (tex_op, op, level) = match it.op {
            Op::ImageQueryLevels => (TexOp::QueryLevels, ImageDerefLevels, None),
            Op::ImageQuerySamples => (TexOp::TextureSamples, ImageDerefSamples, None),
            Op::ImageQuerySizeLod => (TexOp::Txs, ImageDerefSize, Some(self.operand(it, 3)?)),
            _ => (TexOp::Txs, ImageDerefSize, Some(self.b.int(32, 0))),
        };
        if !image.is_sampled {
            let shape = self.result_shape(it)?;
            return self.image_intrinsic(op, &handle, level.as_slice(), (Index::Base, ""), shape);
        }
        let mut roles = vec![(TexRole::TextureDeref, self.deref_chain(&handle)?.deref)];
        roles.extend(level.map(|level| (TexRole::Lod, level)));
        self.tex(it, tex_op, &roles, image.dim_name().into())
    }

    /// `setting` is the index that it has besides those of all image intrinsics.
    fn image_intrinsic(
        &mut self,
        op: IntrinsicOp,
        handle: &PointerPath,
        srcs: &[Src],
        (index, setting): (Index, &str),
        shape: Shape,
    ) -> Result<Src> {
        let (image, chain) = (self.image_of(handle)?, self.deref_chain(handle)?);
        let (srcs, access) = ([&[chain.deref], srcs].concat(), self.access(&chain, &[]));
        let settings: &Settings = &[
            (Index::ImageDim, &image.dim_name()),
            (Index::ImageArray, &image.is_array),
            (Index::Format, &image.format_name()),
            (Index::Access, &access),
            (index, &setting),
        ];
        if op.info().has_result {
            return Ok(self.intrinsic(op, &srcs, settings, shape));
        }
        self.effect(op, &srcs, settings);
        Ok(chain.deref)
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
        let [sample, level] = [TexRole::MsIndex, TexRole::Lod]
            .map(|role| find(&roles, role).unwrap_or_else(|| self.b.int(32, 0)));
        Ok([self.padded(position)?, sample, level])
    }

    fn read_image(&mut self, it: &Instruction) -> Result<Src> {
        let ((handle, _), srcs) = (self.handles(it.word(2)?)?, self.texel(it, 3, 4)?);
        let result = self.globals.types.numeric(it.word(0)?)?;
        let setting = (Index::DestType, &*sized_type(result));
        let shape = Shape::new(result.bits, 4);
        let texel = self.image_intrinsic(ImageDerefLoad, &handle, &srcs, setting, shape)?;
        Ok(texel.swizzled(0..result.rows))
    }

    pub fn write_image(&mut self, it: &Instruction) -> Result<()> {
        let ((handle, _), [position, sample, level]) =
            (self.handles(it.word(0)?)?, self.texel(it, 1, 3)?);
        let (value, ty) =
            (self.operand(it, 2)?, self.globals.types.numeric(self.type_of(it.word(2)?)?)?);
        let srcs = [position, sample, self.padded(value)?, level];
        let setting = (Index::SrcType, &*sized_type(ty));
        self.image_intrinsic(ImageDerefStore, &handle, &srcs, setting, ty.shape())?;
        Ok(())
    }

    /// `texel` has the operands of an `OpImageTexelPointer`.
    pub fn image_atomic(
        &mut self,
        texel: &[Translated],
        op: AtomicOp,
        data: &[Src],
        shape: Shape,
    ) -> Result<Src> {
        let [Translated::Pointer(handle), Translated::Vector(position), Translated::Vector(sample)] =
            texel
        else {
            return damaged("an atomic's first operand is no pointer");
        };
        let srcs = [&[self.padded(*position)?, *sample], data].concat();
        let intrinsic = if data.len() == 2 { ImageDerefAtomicSwap } else { ImageDerefAtomic };
        let setting = (Index::AtomicOp, AtomicOp::VARIANTS[op as usize]);
        self.image_intrinsic(intrinsic, handle, &srcs, setting, shape)
    }
}

fn sized_type(numeric: Numeric) -> String {
    format!("{}{}", numeric.base.name(), numeric.bits)
}
