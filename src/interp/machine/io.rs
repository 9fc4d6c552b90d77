//! Inputs, outputs and system values, of which each invocation may have its own.

use super::{Invocation, Machine, OrEnd, Start};
use crate::interp::inputs::{Role, Wanted};
use crate::interp::noise::hash_text;
use crate::interp::program::{Address, FixedFunction, Op, Port, interpolation};
use crate::interp::{Data, Element, Key, Name, Space};
use crate::ir::{BaseType, Shape, Text, float_bits, float_value, truncate};
use crate::semantics::{Component, Vector};

/// What the system values about samples default to: a pixel has one sample, at its centre.
const ONE_SAMPLE: [(&str, BaseType, &[u32]); 4] = [
    ("sample_id", BaseType::Uint, &[0]),
    ("sample_mask_in", BaseType::Uint, &[1]),
    ("sample_pos", BaseType::Float, &[0.5_f32.to_bits(); 2]),
    ("sample_pos_or_center", BaseType::Float, &[0.5_f32.to_bits(); 2]),
];

impl Machine<'_, '_> {
    /// The memory of one of the interface's variables, or the view that stands for it.
    pub(super) fn port(&mut self, invocation: &mut Invocation, index: usize) -> usize {
        let memory = &self.program.memory;
        let Some(pieces) = memory.views.ports.get(&index) else {
            return self.port_itself(invocation, index);
        };
        let port = &memory.interface.ports[index];
        let view = self.view_of_port.get(&index).copied();
        let view = view.unwrap_or_else(|| self.view(port.name.clone(), port.bytes, pieces));
        self.view_of_port.insert(index, view);
        view
    }

    pub(super) fn port_itself(&mut self, invocation: &mut Invocation, index: usize) -> usize {
        let port = &self.program.memory.interface.ports[index];
        if port.name.space != Space::Uniform {
            return self.io_region(invocation, &port.name, port.bytes, Some(&port.interpolation));
        }
        self.named.get(&port.name).copied().unwrap_or_else(|| {
            let in_picture =
                self.feed.inputs.launch.pixel.and_then(|[.., side]| port.in_picture(side));
            let usual =
                port.is_y_transform().then(|| Port::y_transform(self.is_flipped())).or(in_picture);
            // Time and the mouse start at zero. They are listed among the inputs, so that they can be moved.
            if port.is_original
                && port.initial.is_none()
                && usual.as_ref().is_some_and(Vec::is_empty)
            {
                let is_float =
                    port.variable.ty.numeric().is_some_and(|it| it.base == BaseType::Float);
                let (size, element) = (port.bytes, Element::new(is_float, 32));
                let zeros = Data { size, listed: size.min(256), element, ..Data::default() };
                self.feed.inputs.data.entry(port.name.clone()).or_insert(zeros);
            }
            let keeps_initializer = !port.is_original || self.feed.keeps_initializers();
            let initial =
                port.initial.as_deref().filter(|_| keeps_initializer).or(usual.as_deref());
            self.variable_region(&port.name, port.bytes, initial)
        })
    }

    /// `declared` is how its variable asks to be interpolated. An input that is not interpolated in the
    /// usual way is read from a piece of its own, which holds values close to the usual ones.
    pub(super) fn io_region(
        &mut self,
        invocation: &mut Invocation,
        name: &Name,
        size: u64,
        declared: Option<&Text>,
    ) -> usize {
        let stage = &self.program.memory.stage;
        if let Some((pixel, [.., side])) = invocation.pixel.zip(self.feed.inputs.launch.pixel)
            && stage.position.as_ref() == Some(name)
            && self.offset_in_pixel != [0.0; 2]
        {
            let position = FixedFunction::position_at(pixel, self.offset_in_pixel, side);
            let region = self.floats_region(name, size, position);
            // It is needed only for this one load.
            self.spare_regions.push(region);
            return region;
        }
        let wanted = self.interpolation.as_ref().or(declared);
        let is_unusual = |wanted: &&Text| {
            ***wanted != *stage.usual_way(name) && !stage.synonyms.contains_key(name)
        };
        let is_interpolated = name.space == Space::Input
            && stage.interpolations.is_some()
            && invocation.pixel.is_none();
        let way = wanted.filter(|_| is_interpolated).filter(is_unusual).cloned();
        let region = self.io_region_as_usual(invocation, name, size);
        let Some(way) = way else { return region };
        // The default way has no words. It needs some here, since the plain name stands for another way.
        let other = name.with(if way.is_empty() { " smooth at the centre" } else { &way });
        self.likened_region(&invocation.own(&other), &invocation.own(name), 0, size)
    }

    fn io_region_as_usual(&mut self, invocation: &mut Invocation, name: &Name, size: u64) -> usize {
        let region = invocation.io_region(name).unwrap_or_else(|| {
            let region = match name.space {
                Space::Output => self.output(invocation, name, size),
                _ => self.input(invocation, name, size),
            };
            invocation.keep_io_region(name, region, self.regions[region].is_private);
            region
        });
        self.regions[region].size = self.regions[region].size.max(size);
        region
    }

    /// Each vertex that a geometry shader emits has outputs of its own.
    fn output(&mut self, invocation: &Invocation, name: &Name, size: u64) -> usize {
        let Some(owner) = invocation.number.filter(|_| !self.is_drawing) else {
            return self.private_region(name.clone(), size);
        };
        let name = match invocation.emitted_vertices {
            _ if self.program.shares_outputs => name.clone(),
            0 => invocation.own(name),
            vertex => invocation.own(&name.with(format_args!(" of vertex {vertex}"))),
        };
        let region = self.named_region(&name, size, Start::Undefined);
        self.regions[region].owner = owner;
        region
    }

    fn input(&mut self, invocation: &Invocation, name: &Name, size: u64) -> usize {
        let stage = &self.program.memory.stage;
        if let Some((pixel, [.., side])) = invocation.pixel.zip(self.feed.inputs.launch.pixel)
            && stage.position.as_ref() == Some(name)
        {
            return self.floats_region(
                name,
                size,
                FixedFunction::position_at(pixel, [0.0; 2], side),
            );
        }
        let synonyms = stage.synonyms.get(name);
        let value = synonyms.and_then(|names| names.first()).unwrap_or(name);
        let given = synonyms
            .and_then(|names| names.iter().find(|name| self.is_given(name)))
            .unwrap_or(value);
        let is = |word: &str| {
            value.space == Space::System && matches!(&value.key, Key::Word(own) if &**own == word)
        };
        if is("frag_coord") {
            return self.frag_coord_region(invocation, given);
        }
        if self.feed.keeps_initializers()
            && let Some((_, base, words)) = ONE_SAMPLE.iter().find(|(name, ..)| is(name))
        {
            let usual = Data::of_words(*base == BaseType::Float, words);
            self.feed.inputs.data.entry(given.clone()).or_insert(usual);
        }
        if is("sample_mask_in") {
            return self.sample_mask_region(invocation, given, size);
        }
        if value.is_dispatch_base()
            && !self.is_given(given)
            && !self.settings.conventions.varies_dispatch_base
        {
            return self.named_region(name, size, Start::Zero);
        }
        let varies = matches!(value.space, Space::Input | Space::Value)
            && stage.usual_way(name) != interpolation::FLAT
            || is("vertex_id")
            || is("point_coord");
        match invocation.seat {
            seat @ 1.. if varies => self.likened_region(&invocation.own(given), given, seat, size),
            _ => self.region(given, Wanted::Exactly(size), 0),
        }
    }

    fn likened_region(&mut self, name: &Name, first: &Name, seat: u64, size: u64) -> usize {
        self.region(first, Wanted::Exactly(size), 0);
        self.feed.liken(name, first, seat);
        self.region(name, Wanted::Exactly(size), 0)
    }

    /// A helper covers no sample, and any other invocation at least one.
    fn sample_mask_region(&mut self, invocation: &Invocation, name: &Name, size: u64) -> usize {
        let given = self.load_named(name, Shape::scalar(32), Role::Integer).component(0).bits;
        let region = self.private_region(name.clone(), size);
        self.put_word(region, 0, if invocation.ids.is_helper { 0 } else { given.max(1) });
        region
    }

    /// The quads of a subgroup lie side by side.
    fn frag_coord_region(&mut self, invocation: &Invocation, name: &Name) -> usize {
        let mut coordinates = match invocation.pixel {
            Some(pixel) => self.program.memory.stage.frag_coord(pixel),
            None => {
                let is_made_up = !self.is_given(name);
                self.region(name, Wanted::Exactly(16), 0);
                self.feed.touch(name, 16, Element::new(true, 32));
                let seat = invocation.seat;
                let shifts = [seat / 4 * 2 + seat % 2, seat / 2 % 2, 0, 0];
                std::array::from_fn(|axis| {
                    let (role, position) =
                        (if axis < 2 { Role::Pixel } else { Role::Depth }, 4 * axis as u64);
                    let mut coordinate =
                        f32::from_bits(self.feed.read(name, position, 32, role) as u32);
                    if is_made_up
                        && role == Role::Pixel
                        && self.program.memory.stage.has_whole_centres
                    {
                        coordinate = coordinate.floor();
                        let data = self.feed.inputs.data.entry(name.clone()).or_default();
                        data.set(position, 4, coordinate.to_bits().into());
                    }
                    coordinate + shifts[axis] as f32
                })
            }
        };
        if self.is_flipped() {
            coordinates[1] = Port::WINDOW_HEIGHT - coordinates[1];
        }
        self.floats_region(name, 16, coordinates)
    }

    fn floats_region(&mut self, name: &Name, size: u64, floats: [f32; 4]) -> usize {
        let region = self.private_region(name.clone(), size);
        for (position, float) in (0..size).step_by(4).zip(floats) {
            self.put(region, position, 32, Component::exact(float.to_bits().into()), true);
        }
        region
    }

    /// The x and y of the pixel that an invocation shades.
    pub(super) fn pixel_of(&mut self, invocation: &mut Invocation) -> [u32; 2] {
        invocation.pixel.unwrap_or_else(|| {
            let name = Name::word(Space::System, "frag_coord");
            let region = self.io_region_as_usual(invocation, &name, 16);
            [0, 4].map(|position| {
                float_value(self.regions[region].stored(position, 32).bits, 32) as u32
            })
        })
    }

    pub(super) fn frag_coord(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        first: usize,
        is_whole: bool,
    ) -> Vector {
        let region =
            self.io_region_as_usual(invocation, &Name::word(Space::System, "frag_coord"), 16);
        let Shape { bits, components } = op.shape;
        let values = (first as u64..4).take(components.into()).map(|axis| {
            let value = float_value(self.regions[region].stored(4 * axis, 32).bits, 32);
            if is_whole { truncate(value as u64, bits) } else { float_bits(value, bits) }
        });
        Vector::exact(bits, values)
    }

    /// Completes words such as ` at offset` with the operands from `first` on.
    fn way_to_interpolate(&self, words: &Text, first: usize) -> Text {
        let signs = [1.0, if self.is_flipped() { -1.0 } else { 1.0 }];
        let numbers = self.operands.iter().skip(first).flat_map(|operand| {
            operand.components.iter().zip(signs).map(move |(it, sign)| {
                match operand.components.len() {
                    1 => format!(" {}", it.bits),
                    _ => format!(" {}", sign * float_value(it.bits, operand.bits) as f32 + 0.0),
                }
            })
        });
        let text = format!("{words}{}", numbers.collect::<String>());
        text.trim_end_matches(" at offset 0 0").into()
    }

    /// An operand as an offset within a pixel. A sample's number has one component, and that sample is at the centre.
    fn offset_in(&self, operand: usize) -> [f32; 2] {
        let offset = self.operands.get(operand).filter(|it| it.components.len() == 2);
        offset.map_or([0.0; 2], |it| {
            [0, 1].map(|axis| float_value(it.component(axis).bits, it.bits) as f32)
        })
    }

    /// Gives a token for a way to interpolate. It is two floats that look like barycentric coordinates.
    /// A picture is flat and has one sample a pixel, so there only the offset counts, and that is the token.
    pub(super) fn barycentric(&mut self, op: &Op, words: &Text) -> Vector {
        if self.feed.inputs.launch.pixel.is_some() {
            return Vector::exact(
                op.shape.bits,
                self.offset_in(0).map(|it| float_bits(it.into(), op.shape.bits)),
            );
        }
        let way = self.way_to_interpolate(words, 0);
        let noise = hash_text(&way);
        let token =
            [noise & 0x7f_ffff, noise >> 32 & 0x7f_ffff].map(|mantissa| 0x3e80_0000 | mantissa);
        let length = way.len();
        if self.interpolations.insert(token[0] | token[1] << 32, way).is_none() {
            self.count_entry(length);
        }
        Vector::exact(op.shape.bits, token.map(|word| truncate(word, op.shape.bits)))
    }

    pub(super) fn interpolate(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Address,
        words: Option<&Text>,
    ) -> OrEnd<Vector> {
        self.interpolation = match words {
            _ if invocation.pixel.is_some() => {
                let is_flat = words.is_some_and(|words| &**words == interpolation::FLAT);
                if !is_flat {
                    self.offset_in_pixel = self.offset_in(usize::from(words.is_some()));
                }
                None
            }
            Some(words) => Some(self.way_to_interpolate(words, 1)),
            None => {
                let token = self.known(0, 0).unwrap_or(0) | self.known(0, 1).unwrap_or(0) << 32;
                let known = self.interpolations.get(&token).cloned();
                Some(known.unwrap_or_else(|| format!(" at barycentrics {token:#x}").into()))
            }
        };
        let value = self.load(invocation, op, address).map(|value| value.vector);
        (self.interpolation, self.offset_in_pixel) = (None, [0.0; 2]);
        value
    }
}
