//! What becomes of a value on its way into an image or a `mediump` slot, and out of it. Both hold 32 bits
//! for each component, so a format only narrows what those can be.

use crate::interp::CannotRun;
use crate::ir::*;
use crate::semantics::{Certainty, Component, Vector};

#[derive(Clone, Copy)]
pub struct Conversion {
    base: BaseType,
    format: Option<ImageFormat>,
}

/// Such as `r8g8b8a8_unorm`.
#[derive(Clone, Copy)]
struct ImageFormat {
    /// The bits of red, green, blue and alpha. A channel that it lacks has none.
    channels: [u8; 4],
    encoding: Encoding,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum Encoding {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

impl Conversion {
    /// `None` if the access moves its bits as they are. `port_bits` gives the size of its variable, if it has one.
    pub fn of(
        shader: &Shader,
        access: &Instr,
        port_bits: impl Fn() -> Option<u8>,
    ) -> Result<Option<Self>, CannotRun> {
        let indices = access.indices();
        let stated = indices.base_type(Index::DestType).or(indices.base_type(Index::SrcType));
        let (value, format) = match access.class() {
            Some((Operation::Load, Addressing::Image(_))) => (None, format_of(shader, access)),
            Some((Operation::Store, Addressing::Image(_))) => {
                (access.srcs.get(3), format_of(shader, access))
            }
            _ if !indices.has_io_word("mediump") || indices.has_io_word("high_16bits") => {
                return Ok(None);
            }
            _ if port_bits().is_some_and(|bits| bits != 32) => return Ok(None),
            _ => (access.srcs.first().filter(|_| !access.has_value()), None),
        };
        let bits = value.map_or(access.shape(), |&value| shader.shape_of(value)).bits;
        let format =
            format.map(|name| ImageFormat::named(name).ok_or(CannotRun::NoMeaning)).transpose()?;
        let base = format.map(ImageFormat::base).or(stated).unwrap_or(BaseType::Float);
        Ok((bits == 16 || bits == 32 && format.is_some()).then_some(Self { base, format }))
    }

    /// A bit for each channel that a store writes.
    pub fn mask(self) -> u16 {
        let has = |channel: &usize| self.format.is_none_or(|format| format.channels[*channel] > 0);
        (0..4).filter(has).map(|channel| 1 << channel).sum()
    }

    /// The same value in `bits` bits, as far as the format holds it.
    pub fn apply(self, value: &Vector, bits: u8) -> Vector {
        let convert = |(channel, &component): (usize, &Component)| {
            let width =
                self.format.and_then(|format| Some((format, *format.channels.get(channel)?)));
            let number = match self.base {
                BaseType::Float => float_value(component.bits, value.bits),
                BaseType::Int => sign_extend(component.bits, value.bits) as f64,
                _ => component.bits as f64,
            };
            match width {
                Some((_, 0)) => Component::exact(self.bits_of(f64::from(channel == 3), bits)),
                Some((_, 32..)) | None if value.bits == bits => component,
                _ => {
                    let held =
                        width.map_or(number, |(format, width)| format.nearest(number, width));
                    let certainty = match component.certainty {
                        Certainty::Undefined => Certainty::Undefined,
                        _ if held.is_nan() => Certainty::SomeNan,
                        _ => Certainty::Exact,
                    };
                    Component { bits: self.bits_of(held, bits), certainty, ..component }
                }
            }
        };
        Vector { bits, components: value.components.iter().enumerate().map(convert).collect() }
    }

    fn bits_of(self, number: f64, bits: u8) -> u64 {
        match self.base {
            BaseType::Float => float_bits(number, bits),
            _ => truncate(number as i64 as u64, bits),
        }
    }
}

/// The format that an image access states, or else the one that its variable does.
pub fn format_of<'a>(shader: &'a Shader, access: &'a Instr) -> Option<&'a str> {
    let stated = access.indices().word(Index::Format).and_then(|text| text.split(' ').next());
    let declared = || {
        let variable = &shader.variables[shader.deref_variable(access.srcs.first()?.value)?];
        variable
            .spelling
            .as_ref()?
            .before_type
            .split(' ')
            .find(|word| ImageFormat::named(word).is_some())
    };
    stated.filter(|name| !["none", "0"].contains(name)).or_else(declared)
}

/// How many channels a format has, if they have fewer than 32 bits.
pub fn narrow_channels(format: &str) -> Option<u8> {
    let channels = ImageFormat::named(format)?.channels;
    (channels[0] < 32).then(|| channels.iter().filter(|&&bits| bits > 0).count() as u8)
}

impl ImageFormat {
    fn named(name: &str) -> Option<Self> {
        let (mut sizes, encoding) = name.split_once('_')?;
        let mut channels = [0; 4];
        while let Some(letter) = sizes.chars().next() {
            let channel = "rgba".find(letter)?;
            let digits = sizes[1..].bytes().take_while(u8::is_ascii_digit).count();
            channels[channel] =
                sizes[1..=digits].parse().ok().filter(|bits| (1..=64).contains(bits))?;
            sizes = &sizes[1 + digits..];
        }
        Some(Self { channels, encoding: encoding.parse().ok()? })
    }

    fn base(self) -> BaseType {
        match self.encoding {
            Encoding::Uint => BaseType::Uint,
            Encoding::Sint => BaseType::Int,
            _ => BaseType::Float,
        }
    }

    /// The nearest number that a channel of `width` bits holds.
    fn nearest(self, number: f64, width: u8) -> f64 {
        let (all, half) = (libm::exp2(width.into()), libm::exp2((width - 1).into()));
        let in_steps = |lowest: f64, steps: f64| match number.is_nan() {
            true => 0.0,
            false => (number.clamp(lowest, 1.0) * steps).round_ties_even() / steps.max(1.0) + 0.0,
        };
        match self.encoding {
            Encoding::Unorm => in_steps(0.0, all - 1.0),
            Encoding::Snorm => in_steps(-1.0, half - 1.0),
            Encoding::Uint => number.clamp(0.0, all - 1.0),
            Encoding::Sint => number.clamp(-half, half - 1.0),
            Encoding::Float if width >= 32 || number.is_nan() => number,
            Encoding::Float if width >= 16 => float_value(float_bits(number, 16), 16),
            // The floats of `r11g11b10` are halves without the sign and the lowest bits.
            Encoding::Float => {
                let dropped = 15 - width;
                float_value(float_bits(number.max(0.0).abs(), 16) >> dropped << dropped, 16)
            }
        }
    }
}
