//! Texture ops, after the Vulkan specification's chapter on sampling.

use super::masks::each;
use super::subgroup::Neighbours;
use super::texels::{Sampler, Texel, Texture};
use super::wave::Wave;
use super::{Machine, OrEnd, Pointer, Start, Target};

use crate::interp::noise::hash_text;
use crate::interp::program::{Op, Sampling, TextureKind};
use crate::interp::{Name, Space};
use crate::ir::{BaseType, TexOp, TexRole, float_bits, float_value, sign_extend, truncate};
use crate::semantics::{Certainty, Component, Vector};

type Coordinates = [f64; 3];

/// The texture and the sampler that an op has picked.
struct Binding {
    name: Name,
    region: usize,
    noise: u64,
    sampler: Sampler,
}

/// One lane's lookup. Each `None` on the way makes its result undefined.
struct Lookup<'a> {
    sampling: &'a Sampling,
    operands: &'a [Vector],
    texture: Texture<'a>,
    sampler: Sampler,
}

/// Where a lookup goes: a coordinate from 0 to 1 for each axis, and a layer or a cube's face.
struct SamplePoint {
    at: Coordinates,
    axes: usize,
    layer: u32,
}

impl Machine<'_, '_> {
    pub(super) fn texture(&mut self, wave: &mut Wave, op: &Op, sampling: &Sampling) -> OrEnd {
        let (active, bits) = (wave.frame.active, op.shape.bits);
        let component = |value: &f64| match sampling.is_float && !is_query(sampling.op) {
            true => Component::exact(float_bits(*value, bits)),
            false => Component::exact(truncate(*value as i64 as u64, bits)),
        };
        let first = active.trailing_zeros() as usize;
        let is_bound_alike = sampling.pickers().all(|at| {
            op.operands
                .get(at)
                .is_some_and(|it| wave.frame.registers.is_uniform(it.register, first, active))
        });
        let mut binding = None;
        for own in each(active) {
            self.turn_to(wave, op, own);
            let is_undefined = self.is_drawing && self.take_operands_as_they_are();
            if own == first || !is_bound_alike {
                binding = self.binding(sampling);
            }
            self.loosen_lookup(op, sampling);
            let lanes = Neighbours { registers: &wave.frame.registers, active, own };
            let values = binding.as_ref().and_then(|it| self.look_up(op, sampling, it, lanes));
            // A sparse lookup has a fifth component, which is 0 if the texel is there.
            let components =
                values.iter().flatten().chain(values.map(|_| &0.0)).map(component).collect();
            let mut value = if values.is_some() {
                Vector { bits, components }
            } else {
                Vector::undefined(op.shape)
            };
            if is_undefined {
                value.components.iter_mut().for_each(|it| it.certainty = Certainty::Undefined);
            }
            if let Some(jitter) = self.jitter(op).filter(|_| sampling.filters()) {
                jitter.shake(&mut value, 0);
            }
            if self.settings.doubts.is_some() {
                let neighbours =
                    sampling.has_implicit_level().then(|| Self::doubt_across(wave, op, own, true));
                value.add_doubt(self.doubt.max(neighbours.unwrap_or_default()));
            }
            wave.frame.registers.set(op.result, own, &value.into());
            self.check_memory()?;
        }
        Ok(())
    }

    /// In a picture an undefined value is some value. Tells whether there was one.
    fn take_operands_as_they_are(&mut self) -> bool {
        let components = self.operands.iter_mut().flat_map(|it| &mut it.components);
        let certainties =
            components.map(|it| std::mem::replace(&mut it.certainty, Certainty::Exact));
        certainties.max() == Some(Certainty::Undefined)
    }

    /// A driver may divide by the projector or scale the coordinates itself, and round as it does so.
    fn loosen_lookup(&mut self, op: &Op, sampling: &Sampling) {
        let roles = [
            TexRole::Coord,
            TexRole::Projector,
            TexRole::Comparator,
            TexRole::Lod,
            TexRole::Ddx,
            TexRole::Ddy,
        ];
        let is_loose = self.settings.jitter.is_some() || self.minds_floats();
        for position in roles
            .into_iter()
            .filter(|_| is_loose && sampling.takes_floats())
            .filter_map(|role| sampling.operand(role))
        {
            let mut operand = std::mem::take(&mut self.operands[position]);
            self.loosen(op, &mut operand, BaseType::Float, 1 + position as u64);
            self.doubt = self.doubt.max(operand.doubt());
            self.operands[position] = operand;
        }
    }

    fn binding(&mut self, sampling: &Sampling) -> Option<Binding> {
        let name =
            self.picked(sampling, TexRole::TextureDeref, TexRole::TextureOffset, sampling.texture)?;
        let sampler =
            self.picked(sampling, TexRole::SamplerDeref, TexRole::SamplerOffset, sampling.sampler);
        let region = self.named_region(&name, 0, Start::Zero);
        let noise = |name: &Name| hash_text(&name.key_text());
        let sampler = Sampler::new(sampler.as_ref().map_or(0, noise), self.feed.inputs.seed);
        Some(Binding { noise: noise(&name), name, region, sampler })
    }

    fn look_up(
        &mut self,
        op: &Op,
        sampling: &Sampling,
        binding: &Binding,
        lanes: Neighbours,
    ) -> Option<[f64; 4]> {
        self.rest_on(binding.region);
        let (seed, given) = (self.feed.inputs.seed, self.feed.inputs.data.get(&binding.name));
        let texture = Texture::new(binding.noise, seed, given, sampling.is_volume);
        let lookup =
            Lookup { sampling, operands: &self.operands, texture, sampler: binding.sampler };
        let conventions = self.settings.conventions;
        let gradient = |along_y: bool| match sampling.op {
            TexOp::Txd => {
                let role = if along_y { TexRole::Ddy } else { TexRole::Ddx };
                floats(&self.operands[sampling.operand(role)?])
            }
            // Outside a fragment shader, the level is the first.
            _ if !conventions.lanes.see_quad => Some([0.0; 3]),
            _ => {
                let [from, to] =
                    lanes.pair(along_y, conventions.has_coarse_derivatives).map(|lane| {
                        let operand = |role| {
                            let position = sampling.operand(role)?;
                            let mut value = lanes.value(op.operands[position], lane)?;
                            self.loosen(op, &mut value, BaseType::Float, 1 + position as u64);
                            Some(value)
                        };
                        projected(&operand(TexRole::Coord)?, operand(TexRole::Projector).as_ref())
                    });
                let (mut from, mut to) = (from?, to?);
                // Only a direction counts in a cube, so each neighbour's is given this lane's length.
                if sampling.kind == TextureKind::Cube {
                    let length =
                        |at: Coordinates| Some(at[cube_axes(at).0].abs()).filter(|&it| it > 0.0);
                    let own = length(floats(&self.operands[sampling.operand(TexRole::Coord)?])?)?;
                    for at in [&mut from, &mut to] {
                        let scale = own / length(*at)?;
                        *at = at.map(|coordinate| coordinate * scale);
                    }
                }
                Some(std::array::from_fn(|axis| f64::from((to[axis] - from[axis]) as f32)))
            }
        };
        let gradients = || Some([gradient(false)?, gradient(true)?]);
        if let result @ Some(_) = lookup.result(op, gradients) {
            return result;
        }
        // A GPU picks some level where the neighbours give none, so a picture does too.
        let result = lookup.result(op, || self.is_drawing.then_some([[0.0; 3]; 2]))?;
        let what = "has no derivatives to pick a level by in some pixels, and is drawn with the first level there";
        self.report_once(op.id, what, false);
        Some(result)
    }

    /// The texture or the sampler that a deref, a handle or the instruction's own number picks.
    fn picked(
        &self,
        sampling: &Sampling,
        deref: TexRole,
        number: TexRole,
        first: u64,
    ) -> Option<Name> {
        let by_number = |number| self.program.renamed(Name::number(Space::Texture, number));
        let Some(operand) = sampling.operand(deref) else {
            let added = sampling.operand(number).map_or(Some(0), |operand| self.known(operand, 0));
            return Some(by_number(first.wrapping_add(added?)));
        };
        let Pointer { target, offset, is_past_array } = self.pointer_in(operand)?;
        match target {
            _ if is_past_array => None,
            Target::Texture(variable) => {
                Some(Name::texture(&self.program.shader.variables[variable], offset))
            }
            Target::Member(deref) => {
                Some(Name::member(Space::Texture, &self.program.shader, deref, offset))
            }
            Target::Block(_, number) | Target::Blocks(_, number) => Some(by_number(number)),
            _ => None,
        }
    }
}

fn is_query(op: TexOp) -> bool {
    matches!(op, TexOp::Txs | TexOp::QueryLevels | TexOp::TextureSamples)
}

/// The first three components. Hardware does what it likes with an infinity or a NaN.
fn floats(vector: &Vector) -> Option<Coordinates> {
    let mut floats = [0.0; 3];
    for (float, component) in floats.iter_mut().zip(&vector.components) {
        *float =
            Some(float_value(component.known()?, vector.bits)).filter(|float| float.is_finite())?;
    }
    Some(floats)
}

fn projected(coordinates: &Vector, projector: Option<&Vector>) -> Option<Coordinates> {
    let divisor = projector.map_or(Some(1.0), |projector| Some(floats(projector)?[0]))?;
    Some(floats(coordinates)?.map(|coordinate| f64::from((coordinate / divisor) as f32)))
        .filter(|point| point.iter().all(|coordinate| coordinate.is_finite()))
}

impl Lookup<'_> {
    fn result(
        &self,
        op: &Op,
        gradients: impl Fn() -> Option<[Coordinates; 2]>,
    ) -> Option<[f64; 4]> {
        let extent = self.texture.extent;
        let last_level = f64::from(extent.levels - 1);
        let level = match self.sampling.op {
            TexOp::QueryLevels => return Some([extent.levels.into(); 4]),
            TexOp::TextureSamples => return Some([extent.samples.into(); 4]),
            TexOp::Txs => return self.size(op),
            TexOp::Txf | TexOp::TxfMs => return self.fetch(),
            TexOp::Tg4 => return self.gather(&self.point()?),
            TexOp::Txl => self.float(TexRole::Lod, 0.0)?,
            _ => self.level_of(gradients()?)? + self.float(TexRole::Bias, 0.0)?,
        };
        let level = (level + self.sampler.bias).max(self.float(TexRole::MinLod, f64::MIN)?);
        if self.sampling.op == TexOp::Lod {
            return Some([level.clamp(0.0, last_level), level.max(-32.0), 0.0, 0.0]);
        }
        let level = level.clamp(0.0, last_level);
        let level = if self.is_nearest() { level.round() } else { level };
        let (point, weight) = (self.point()?, level.fract());
        let lower = self.filter(&point, level as u32)?;
        let upper = if weight > 0.0 { self.filter(&point, level as u32 + 1)? } else { lower };
        Some(std::array::from_fn(|channel| {
            lower[channel] + weight * (upper[channel] - lower[channel])
        }))
    }

    fn is_nearest(&self) -> bool {
        self.sampler.is_nearest || !self.sampling.is_float
    }

    fn operand(&self, role: TexRole) -> Option<&Vector> {
        self.operands.get(self.sampling.operand(role)?)
    }

    /// An operand that is left out has a default.
    fn float(&self, role: TexRole, default: f64) -> Option<f64> {
        self.operand(role).map_or(Some(default), |operand| {
            Some(float_value(operand.component(0).known()?, operand.bits))
                .filter(|float| !float.is_nan())
        })
    }

    fn integer(&self, role: TexRole, component: usize) -> Option<i64> {
        let Some(operand) = self.operand(role).filter(|it| component < it.components.len()) else {
            return Some(0);
        };
        Some(sign_extend(operand.component(component).known()?, operand.bits))
    }

    fn below(value: i64, bound: u32) -> Option<u32> {
        u32::try_from(value).ok().filter(|&value| value < bound)
    }

    /// How many of the coordinates are filtered. Any other picks a layer.
    fn axes(&self, coordinates: usize) -> usize {
        if let TextureKind::Axes(axes) = self.sampling.kind { axes.min(coordinates) } else { 2 }
    }

    fn size(&self, op: &Op) -> Option<[f64; 4]> {
        let extent = self.texture.extent;
        let [width, height, depth] =
            extent.sides_at(Self::below(self.integer(TexRole::Lod, 0)?, extent.levels)?);
        let second = match self.sampling.kind {
            TextureKind::Cube => width,
            _ if self.axes(op.shape.components.into()) == 1 => depth,
            _ => height,
        };
        Some([width, second, depth, 0].map(f64::from))
    }

    fn fetch(&self) -> Option<[f64; 4]> {
        let (extent, coordinates) =
            (self.texture.extent, self.operand(TexRole::Coord)?.components.len().min(3));
        let level = Self::below(self.integer(TexRole::Lod, 0)?, extent.levels)?;
        let (mut at, axes) = ([0; 3], self.axes(coordinates));
        for component in 0..coordinates {
            let axis = if component < axes { component } else { 2 };
            let coordinate = self
                .integer(TexRole::Coord, component)?
                .wrapping_add(self.integer(TexRole::Offset, component)?);
            // Outside, a texel is undefined. A made-up texture repeats, so that more runs show something.
            let side = extent.sides_at(level)[axis];
            at[axis] = Self::below(coordinate, side)
                .or_else(|| self.texture.repeated(coordinate, side))?;
        }
        let sample = Self::below(self.integer(TexRole::MsIndex, 0)?, extent.samples)?;
        Some(std::array::from_fn(|channel| {
            self.texture.channel(Texel { level, at, sample }, channel, self.sampling.is_float)
        }))
    }

    fn point(&self) -> Option<SamplePoint> {
        let coordinates = self.operand(TexRole::Coord)?;
        let mut at = projected(coordinates, self.operand(TexRole::Projector))?;
        let (count, [width, height, layers]) =
            (coordinates.components.len(), self.texture.extent.sides);
        let layer = |component: usize| match component < count {
            true => {
                let layer =
                    float_value(coordinates.component(component).known()?, coordinates.bits);
                Some((layer.round_ties_even() as u32).min(layers - 1))
            }
            false => Some(0),
        };
        let axes = self.axes(count);
        let layer = match self.sampling.kind {
            TextureKind::Cube => {
                let (major, [s, t]) = cube_axes(at);
                let (length, face) =
                    (at[major].abs(), 2 * major as u32 + u32::from(at[major] < 0.0));
                (length > 0.0).then_some(())?;
                let [right, down] = FACE_DIRECTIONS[face as usize];
                at = [
                    (right * at[s] / length + 1.0) / 2.0,
                    (down * at[t] / length + 1.0) / 2.0,
                    0.0,
                ];
                layer(3)?.wrapping_mul(6).wrapping_add(face)
            }
            TextureKind::Rectangle => {
                at = [at[0] / f64::from(width), at[1] / f64::from(height), 0.0];
                0
            }
            TextureKind::Axes(_) => layer(axes)?,
        };
        Some(SamplePoint { at, axes, layer })
    }

    /// The level at which neighbouring pixels are one texel apart.
    fn level_of(&self, gradients: [Coordinates; 2]) -> Option<f64> {
        let coordinates = self.operand(TexRole::Coord)?;
        let (at, sides) = (floats(coordinates)?, self.texture.extent.sides.map(f64::from));
        let squared_length = |gradient: Coordinates| -> f64 {
            match self.sampling.kind {
                TextureKind::Rectangle => 0.0,
                TextureKind::Cube => {
                    let (major, others) = cube_axes(at);
                    let on_face = |axis: usize| {
                        (gradient[axis] - at[axis] / at[major] * gradient[major]) / at[major]
                    };
                    others.iter().map(|&axis| (on_face(axis) * sides[0] / 2.0).powi(2)).sum()
                }
                _ => (0..self.axes(coordinates.components.len()))
                    .map(|axis| (gradient[axis] * sides[axis]).powi(2))
                    .sum(),
            }
        };
        let [along_x, along_y] = gradients.map(squared_length);
        Some(libm::log2(along_x.max(along_y)) / 2.0).filter(|level| !level.is_nan())
    }

    /// The texels on both sides of a point, along each axis.
    fn taps(
        &self,
        point: &SamplePoint,
        level: u32,
        sampler: Sampler,
        shift: [i64; 2],
    ) -> Option<[[(u32, f64); 2]; 3]> {
        let sides = self.texture.extent.sides_at(level);
        let mut taps = [[(0, 1.0), (0, 0.0)], [(0, 1.0), (0, 0.0)], [(point.layer, 1.0), (0, 0.0)]];
        for axis in 0..point.axes {
            let offset =
                self.integer(TexRole::Offset, axis)?.wrapping_add(*shift.get(axis).unwrap_or(&0));
            taps[axis] =
                sampler.taps(point.at[axis] * f64::from(sides[axis]) + offset as f64, sides[axis]);
        }
        Some(taps)
    }

    /// A shadow lookup compares each texel before it is filtered.
    fn channel(&self, level: u32, at: [u32; 3], channel: usize) -> Option<f64> {
        let texel = |channel| {
            self.texture.channel(Texel { level, at, sample: 0 }, channel, self.sampling.is_float)
        };
        let Some(reference) = self.operand(TexRole::Comparator) else {
            return Some(texel(channel));
        };
        Some(f64::from(projected(reference, self.operand(TexRole::Projector))?[0] <= texel(0)))
    }

    fn filter(&self, point: &SamplePoint, level: u32) -> Option<[f64; 4]> {
        let [xs, ys, zs] =
            self.taps(point, level, self.sampler.nearest_if(self.is_nearest()), [0; 2])?;
        let mut sums = [0.0; 4];
        for corner in 0..8 {
            let [x, y, z] = [xs[corner & 1], ys[corner >> 1 & 1], zs[corner >> 2]];
            let weight = x.1 * y.1 * z.1;
            for (channel, sum) in sums.iter_mut().enumerate().filter(|_| weight > 0.0) {
                *sum += weight * self.channel(level, [x.0, y.0, z.0], channel)?;
            }
        }
        Some(sums)
    }

    /// One channel of the four texels around a point, or of the last of those at each of four offsets.
    fn gather(&self, point: &SamplePoint) -> Option<[f64; 4]> {
        const CORNERS: [[usize; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];
        let level = (self.float(TexRole::Lod, 0.0)? as u32).min(self.texture.extent.levels - 1);
        let mut values = [0.0; 4];
        for (index, value) in values.iter_mut().enumerate() {
            let offsets = self.sampling.gather_offsets;
            let ([x, y], shift) =
                offsets.map_or((CORNERS[index], [0; 2]), |offsets| (CORNERS[3], offsets[index]));
            let [xs, ys, _] = self.taps(point, level, self.sampler.nearest_if(false), shift)?;
            *value =
                self.channel(level, [xs[x].0, ys[y].0, point.layer], self.sampling.gathered)?;
        }
        Some(values)
    }
}

/// For the faces +X, -X, +Y, -Y, +Z and -Z: whether their rows and columns run with the other two axes, or against them.
const FACE_DIRECTIONS: [[f64; 2]; 6] =
    [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [1.0, -1.0], [1.0, -1.0], [-1.0, -1.0]];

/// The axis that a direction mostly follows, and the other two.
fn cube_axes(direction: Coordinates) -> (usize, [usize; 2]) {
    match direction.map(f64::abs) {
        [x, y, z] if z >= x && z >= y => (2, [0, 1]),
        [x, y, _] if y >= x => (1, [0, 2]),
        _ => (0, [2, 1]),
    }
}
