//! Makes up inputs at random, and favours the values at which code goes wrong.

use super::clues::Clues;
use crate::interp::inputs::{Role, Supply, Wanted};
use crate::interp::noise::{Random, fraction};
use crate::interp::{ImageExtent, Name};
use crate::ir::{float_bits, float_value, smallest_normal, truncate};

/// The supply for one run.
pub struct EdgeValues<'a> {
    random: Random,
    clues: &'a Clues,
    /// The percentage of values that are ordinary ones. Some runs must be tame all through, or a
    /// shader with many indices would never stay in bounds.
    tameness: u64,
    /// The size of this run's small buffers. It is chosen first, so that offsets can aim at it.
    edge: u64,
    /// An ordinary integer is below this.
    small: u64,
    /// How much an input changes from one pixel to the next, at most.
    slope: f64,
    aliases: bool,
    keeps_initializers: bool,
    /// What ordinary offsets are multiples of. An access that is not aligned as it promises shows nothing.
    alignment: u64,
    /// In some runs all floats lie this close to the shader's own constants, relative to those.
    closeness: Option<f64>,
    /// Whether values of no known use are floats, as a matrix is that the shader only copies to another memory.
    expects_floats: bool,
}

impl<'a> EdgeValues<'a> {
    pub fn new(seed: u64, clues: &'a Clues) -> Self {
        let mut random = Random(seed);
        let tameness = random.pick(match clues.has_rounding {
            true => &[0, 50, 95, 100, 100, 100, 100, 100],
            false => &[0, 0, 50, 50, 80, 95, 100, 100],
        });
        let edge = random.pick(&[16, 16, 20, 32, 48, 64, 100, 256]);
        let small = random.pick(&[2, 4, 8, 8]);
        let slope = libm::exp2(-(random.below(10) as f64));
        let (aliases, keeps_initializers) = (random.chance(20), random.chance(30));
        let alignment = random.pick(&[4, 4, 8, 16, 16]);
        let closeness = random.chance(10).then(|| libm::exp2(-3.0 - random.below(18) as f64));
        Self {
            random,
            clues,
            tameness,
            edge,
            small,
            slope,
            aliases,
            keeps_initializers,
            alignment,
            closeness,
            expects_floats: Random(!seed).chance(25),
        }
    }

    /// Whether all of its values are ordinary ones.
    pub fn is_tame(&self) -> bool {
        self.tameness == 100 && self.closeness.is_none()
    }

    fn is_tight(&mut self) -> bool {
        self.random.chance(if self.clues.minds_bounds {
            (100 - self.tameness).clamp(10, 60)
        } else {
            3
        })
    }

    fn float(&mut self, bits: u8) -> u64 {
        let random = &mut self.random;
        let constant = float_value(random.pick(&self.clues.constants), bits);
        if let Some(closeness) = self.closeness.filter(|_| (1e-9..1e9).contains(&constant.abs())) {
            let sign = if random.chance(25) { -1.0 } else { 1.0 };
            return float_bits(
                sign * constant * (1.0 + closeness * (2.0 * fraction(random.bits()) - 1.0)),
                bits,
            );
        }
        let (infinity, normal) =
            (float_bits(f64::INFINITY, bits), float_bits(smallest_normal(bits), bits));
        let magnitude =
            match if random.chance(self.tameness) { random.below(2) } else { random.below(10) } {
                // A shader's conditions mostly cut through the range from 0 to 1.
                0 if self.small == 2 => float_bits(random.below(65) as f64 / 64.0, bits),
                0 => float_bits(random.below(4096) as f64 / 64.0, bits),
                1 => float_bits(random.bits() as f64 / u64::MAX as f64, bits),
                2 => random.pick(&[0, 0, float_bits(1.0, bits), float_bits(0.5, bits)]),
                3 => random.pick(&[1, normal - 1, normal]),
                4 => random.below(normal),
                5 => random.pick(&[infinity, infinity, infinity - 1]),
                6 => float_bits(f64::NAN, bits),
                7 => {
                    return random.pick(&self.clues.constants).wrapping_add(random.pick(&[
                        0,
                        0,
                        1,
                        u64::MAX,
                    ]));
                }
                _ => random.bits(),
            };
        magnitude ^ if random.chance(35) { float_bits(-0.0, bits) } else { 0 }
    }

    fn integer(&mut self, bits: u8) -> u64 {
        let random = &mut self.random;
        let constant = random.pick(&self.clues.constants);
        let nudge = random.pick(&[0, 0, 0, 1, -1, -2, -3, 4, -4, -8, -12, -16_i64]) as u64;
        // An index is multiplied by a stride before it meets a bound.
        let stride = random.pick(&[1, 1, 4, 8, 16, constant.clamp(1, 4096), 1 << (constant % 8)]);
        let top = truncate(u64::MAX, bits);
        match random.below(12) {
            0 => random.below(4),
            1 => random.below(64),
            2 => top - random.below(4).min(top),
            3 => (1_u64 << random.below(bits.into())).wrapping_add(random.pick(&[0, u64::MAX])),
            4 => constant.wrapping_add(random.pick(&[0, 0, 1, u64::MAX])),
            5 => self.edge.wrapping_add(nudge) / stride,
            6 => {
                truncate(
                    nudge.wrapping_sub(random.pick(&[0, constant])).wrapping_sub(random.below(2)),
                    bits,
                ) / stride
            }
            7 => (top >> 1) + random.below(2),
            8 => random.bits() >> random.below(64),
            _ => random.bits(),
        }
    }
}

impl Supply for EdgeValues<'_> {
    fn size(&mut self, wanted: Wanted, reach: u64) -> u64 {
        const HUGE: u64 = 0xffff_fff0;
        let is_small = self.is_tight();
        let is_huge = self.random.chance(if self.clues.asks_for_sizes { 5 } else { 60 });
        let roomy = reach.min(1 << 22).next_multiple_of(16)
            + if self.clues.asks_for_sizes { 512 } else { 1 << 16 };
        match wanted {
            Wanted::Declared(size) if !is_small => size,
            Wanted::Declared(size) => size.min(self.edge),
            _ if is_small => self.edge,
            Wanted::Any if is_huge => HUGE,
            _ => roomy,
        }
    }

    fn extent(&mut self) -> ImageExtent {
        let is_roomy = !self.is_tight();
        let sides = [0; 3].map(|_| if is_roomy { 64 } else { self.random.below(5) as u32 + 1 });
        let levels = if self.clues.uses_levels { self.random.pick(&[1, 3, 4]) } else { 1 };
        ImageExtent { sides, samples: self.random.pick(&[1, 1, 2, 4]), levels, is_volume: false }
    }

    fn alias(&mut self, name: &Name, others: &[Name]) -> Option<usize> {
        (self.aliases && self.clues.may_share(name) && self.random.chance(50)).then_some(())?;
        let fitting: Vec<_> =
            (0..others.len()).filter(|&at| self.clues.may_share(&others[at])).map(Some).collect();
        self.random.pick(&fitting)
    }

    fn keeps_initializers(&self) -> bool {
        self.keeps_initializers
    }

    fn near(&mut self, first: u64, bits: u8, role: Role, _invocation: u64) -> u64 {
        if role != Role::Float || bits < 16 || self.slope == 1.0 {
            return self.value(bits, role, 0);
        }
        let change = self.slope * (2.0 * fraction(self.random.bits()) - 1.0);
        float_bits(float_value(first, bits) + change, bits)
    }

    fn value(&mut self, bits: u8, role: Role, _index: u64) -> u64 {
        let is_tame = self.random.chance(self.tameness);
        let float_percent = match role {
            Role::Float => 95,
            Role::Unknown if self.expects_floats => 95,
            Role::Unknown => 40,
            Role::Integer if !is_tame => 15,
            _ => 0,
        };
        let value = match role {
            _ if bits == 1 => self.random.below(2),
            Role::Pixel => {
                let side = self.random.pick(&[4, 16, 64, 2048]);
                float_bits(self.random.below(side) as f64 + 0.5, bits)
            }
            Role::Depth => float_bits(1.0 - fraction(self.random.bits()), bits),
            _ if bits >= 16 && self.random.chance(float_percent) => self.float(bits),
            Role::Index if is_tame => self.random.pick(&[0, 0, 1, 1, 2, 3]),
            Role::Offset if is_tame => self.alignment * self.random.below(8),
            Role::Address if is_tame || self.random.chance(70) => 0x10000 * self.random.below(9),
            _ if is_tame && (self.tameness == 100 || self.random.chance(50)) => {
                self.random.below(self.small)
            }
            _ => self.integer(bits),
        };
        truncate(value, bits)
    }
}
