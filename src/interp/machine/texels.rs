//! What textures hold, and how samplers filter them. Unless the inputs give a texture, its size and its
//! texels are noise that depends on its name and the seed. So no two textures, levels or channels agree.

use crate::interp::noise::{fraction, hash};
use crate::interp::{Data, ImageExtent};
use crate::ir::float_value;

pub struct Texture<'a> {
    pub extent: ImageExtent,
    given: Option<&'a Data>,
    noise: u64,
    spread: Spread,
}

/// What made-up texels are like. The seed picks one.
#[derive(Clone, Copy)]
enum Spread {
    /// Floats from 0 to 1, and bytes.
    Narrow,
    /// Floats from -1 to 2, and all integers.
    Wide,
    /// Many are zero, one, very large or very small.
    Edges,
}

/// Under seed 0, all samplers filter linearly and repeat.
#[derive(Clone, Copy, Default)]
pub struct Sampler {
    pub is_nearest: bool,
    is_clamped: bool,
    pub bias: f64,
}

/// A texel's level, its x, y and z or layer, and its sample.
#[derive(Clone, Copy)]
pub struct Texel {
    pub level: u32,
    pub at: [u32; 3],
    pub sample: u32,
}

impl<'a> Texture<'a> {
    pub fn new(name: u64, seed: u32, given: Option<&'a Data>, is_volume: bool) -> Self {
        let noise = hash([name, seed.into()]);
        const SIDES: [u32; 16] = [16, 32, 64, 128, 16, 32, 64, 1, 2, 3, 5, 17, 24, 100, 255, 300];
        let side = |shift: u32| if seed == 0 { 16 } else { SIDES[(noise >> shift & 15) as usize] };
        let sides = [side(8), side(12), side(16).div_ceil(4)];
        let levels = sides[0].max(sides[1]).ilog2() + 1;
        let made_up = ImageExtent { sides, samples: 2 << (noise >> 6 & 1), levels, is_volume };
        Self {
            extent: ImageExtent {
                is_volume,
                ..given.and_then(|data| data.extent).unwrap_or(made_up)
            },
            given,
            noise,
            spread: [Spread::Narrow, Spread::Wide, Spread::Narrow, Spread::Edges]
                [seed as usize % 4],
        }
    }

    pub fn repeated(&self, coordinate: i64, side: u32) -> Option<u32> {
        self.given.is_none().then(|| coordinate.rem_euclid(side.into()) as u32)
    }

    /// A double holds any integer channel exactly.
    pub fn channel(
        &self,
        Texel { level, at: [x, y, z], sample }: Texel,
        channel: usize,
        is_float: bool,
    ) -> f64 {
        let Some(data) = self.given else {
            let at = [level, x, y, z, sample, channel as u32].map(u64::from);
            let noise = hash([
                self.noise,
                at[0] << 32 | at[4] << 8 | at[5],
                at[3] << 40 ^ at[2] << 20 ^ at[1],
            ]);
            let edge = |edges: &[f64]| edges[(noise >> 40) as usize % edges.len()];
            return match (is_float, self.spread) {
                (false, Spread::Narrow) => (noise % 256) as f64,
                (true, Spread::Narrow) => fraction(noise),
                (false, Spread::Wide) => f64::from(noise as u32),
                (true, Spread::Wide) => 3.0 * fraction(noise) - 1.0,
                (false, Spread::Edges) => {
                    edge(&[0.0, 1.0, 255.0, 256.0, 65536.0, 2147483648.0, 4294967295.0])
                }
                (true, Spread::Edges) => edge(&[0.0, 0.0, 1.0, 1.0, 0.5, -1.0, 1e-6, 1000.0, -1e5]),
            };
        };
        let [width, height, _] = self.extent.sides_at(level);
        let steps =
            [(y, height), (x, width), (sample, self.extent.samples), (channel as u32, 4), (0, 4)];
        let offset = steps.into_iter().fold(u64::from(z), |offset, (added, scale)| {
            offset.saturating_mul(scale.into()).saturating_add(added.into())
        });
        let bits = data.get(self.extent.start_of_level(level).saturating_add(offset), 4);
        if is_float { float_value(bits, 32) } else { bits as f64 }
    }
}

impl Sampler {
    pub fn new(name: u64, seed: u32) -> Self {
        let noise = hash([name, seed.into(), 1]);
        let varied = Self {
            is_nearest: noise.is_multiple_of(4),
            is_clamped: noise >> 8 & 1 == 1,
            bias: fraction(noise) - 0.5,
        };
        if seed == 0 { Self::default() } else { varied }
    }

    pub fn nearest_if(self, is_nearest: bool) -> Self {
        Self { is_nearest, ..self }
    }

    /// The two texels around a position that counts texels, each with its weight.
    pub fn taps(self, position: f64, side: u32) -> [(u32, f64); 2] {
        let start = if self.is_nearest { position } else { position - 0.5 };
        let weight = if self.is_nearest { 0.0 } else { start - start.floor() };
        [
            (self.wrapped(start.floor(), side), 1.0 - weight),
            (self.wrapped(start.floor() + 1.0, side), weight),
        ]
    }

    fn wrapped(self, texel: f64, side: u32) -> u32 {
        match texel as i32 {
            _ if self.is_clamped => texel.clamp(0.0, f64::from(side) - 1.0) as u32,
            i32::MIN | i32::MAX => texel.rem_euclid(side.into()) as u32,
            // The same, and far quicker.
            near => i64::from(near).rem_euclid(side.into()) as u32,
        }
    }
}
