//! A robust API promises that reading outside an image gives zero, and writing there does nothing.
//!
//! ```text
//! %texel = @image_load (%image, %coord)
//! ```
//! becomes
//! ```text
//! %size = @image_size (%image, 0)
//! if %coord.x >= %size.x || %coord.y >= %size.y { 0 } else { @image_load (%image, %coord) }
//! %texel = phi …
//! ```
//! The hole: a multisampled image's sample index is not checked.
//!
//! The size is that of level 0. A cube's third coordinate is bounded by 6, and a cube array's by 6 times its
//! layers. Sparse loads and subpass inputs stay.

use super::{Options, Pass, PassOption, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_robust_image_access",
    summary: "Skips image loads, stores and atomics whose coordinates are out of bounds.",
    looks_for: "image load, store or atomic",
    options: &[CHECK_SAMPLE],
    applies: |shader| shader.code().any(|(_, instr)| image_access(instr).is_some()),
    run,
    promise: |_| Promise::GuardsImages,
};

const CHECK_SAMPLE: PassOption =
    PassOption::fix("check_sample", "Also check a multisampled image's sample index.");

const CUBE_FACES: i64 = ImageGeometry::CUBE_FACES as i64;

/// What an access does, and how it names its image.
fn image_access(instr: &Instr) -> Option<(Operation, ImageName)> {
    use Operation::{Atomic, Load, SparseLoad, Store};
    match instr.class()? {
        (operation @ (Load | SparseLoad | Store | Atomic), Addressing::Image(name)) => {
            Some((operation, name))
        }
        _ => None,
    }
}

/// The ops that give the size and the number of samples of an image that is named so.
fn queries(name: ImageName) -> (IntrinsicOp, IntrinsicOp) {
    match name {
        ImageName::Index => (IntrinsicOp::ImageSize, IntrinsicOp::ImageSamples),
        ImageName::Deref => (IntrinsicOp::ImageDerefSize, IntrinsicOp::ImageDerefSamples),
        ImageName::Handle => (IntrinsicOp::BindlessImageSize, IntrinsicOp::BindlessImageSamples),
    }
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let checks_sample = options.is_on(&CHECK_SAMPLE);
    rewrite(shader, journal, |b| {
        let Some((operation, name)) = image_access(b.instr()) else { return Ok(()) };
        if operation == Operation::SparseLoad {
            return Err("zero is no valid residency code".into());
        }
        b.check_nesting()?;
        let is_outside = bounds_test(b, name, checks_sample)?;
        if operation == Operation::Store {
            b.remark("a store that is out of bounds is dropped");
            let is_inside = b.op(Inot, [is_outside]);
            b.if_then(is_inside, Builder::place);
            return Ok(());
        }
        b.remark("out of bounds, the access is not executed and yields zero");
        let result = b.if_else(is_outside, |b| b.splat(b.instr().shape(), 0), Builder::place);
        b.redirect_uses(result);
        Ok(())
    });
}

fn bounds_test(b: &mut Builder, name: ImageName, checks_sample: bool) -> Result<Src, Refusal> {
    let &[image, coordinates, sample, ..] = &b.instr().srcs[..] else {
        return Err("it lacks operands".into());
    };
    let (size_op, samples_op) = queries(name);
    let indices = b.instr().indices().only(IntrinsicOp::ImageSize.info().indices);
    let geometry = ImageGeometry::of(b.shader, b.instr())?;
    let (ImageGeometry { axes, is_array, is_cube, is_multisampled, .. }, count) =
        (geometry, geometry.coordinates());
    if b.shape(coordinates).components < count || b.shape(sample).components != 1 {
        return Err(format!("this image takes {count} coordinates and one sample index"));
    }

    b.remark("the image's size, at mipmap level 0, is only known when the shader runs");
    let level = b.int(32, 0);
    let size_shape = Shape::new(32, axes + u8::from(is_array));
    let size = b.intrinsic_op(size_op, &[image, level], indices.clone(), size_shape);

    let mut is_outside = None;
    let mut check = |b: &mut Builder, value: Src, bound: Src| {
        let value = b.u2u(value, 32);
        let is_past = b.op(Uge, [value, bound]);
        is_outside = Some(is_outside.map_or(is_past, |earlier| b.op(Ior, [earlier, is_past])));
    };
    for axis in 0..count {
        let bound = if !is_cube || axis < axes {
            b.remark("each coordinate must be below the size; as unsigned, a negative one is huge");
            size.channel(axis)
        } else if is_array {
            b.remark("a cube array's third coordinate counts faces: 6 for each layer");
            b.op_imm(Imul, size.channel(axis), CUBE_FACES)
        } else {
            b.remark("a cube's third coordinate picks one of its 6 faces");
            b.int(32, CUBE_FACES)
        };
        check(b, coordinates.channel(axis), bound);
    }
    if checks_sample && is_multisampled {
        b.remark("check_sample: the sample index must be below the number of samples");
        let samples = b.intrinsic_op(samples_op, &[image], indices, Shape::scalar(32));
        check(b, sample, samples);
    }
    is_outside.ok_or_else(|| "it has no coordinates".into())
}
