//! How a shader's header asks floats to be rounded and flushed.

use super::Header;
use std::fmt;

/// The default keeps denormals and rounds to nearest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatControls {
    /// Each has a bit for halves, floats and doubles, from the lowest.
    flushes_denormals: u32,
    rounds_toward_zero: u32,
}

/// Where a range of releases has each setting's three bits.
struct Numbering {
    releases: &'static str,
    flushes_denormals: u32,
    rounds_toward_zero: u32,
}

const NEWEST: Numbering =
    Numbering { releases: "26.2", flushes_denormals: 3, rounds_toward_zero: 9 };
const MIDDLE: Numbering =
    Numbering { releases: "24.1 to 25", flushes_denormals: 12, rounds_toward_zero: 18 };
const OLDEST: Numbering =
    Numbering { releases: "23.3", flushes_denormals: 3, rounds_toward_zero: 18 };

impl FloatControls {
    pub const FIELD: &str = "float_controls_execution_mode";

    pub fn flushes_denormals(self, bits: u8) -> bool {
        self.flushes_denormals & u32::from(bits / 16) != 0
    }

    pub fn rounds_toward_zero(self, bits: u8) -> bool {
        self.rounds_toward_zero & u32::from(bits / 16) != 0
    }
}

impl Header {
    pub(crate) fn float_controls(&self) -> FloatControls {
        self.stated_float_controls().map(|(controls, _)| controls).unwrap_or_default()
    }

    /// Also gives the releases whose numbering was assumed. A dump does not name its release, so that
    /// is a guess from its other fields.
    pub(crate) fn stated_float_controls(&self) -> Option<(FloatControls, &'static str)> {
        let text = self.get(FloatControls::FIELD)?;
        let mode = text
            .strip_prefix("0x")
            .map_or(text.parse(), |hex| u32::from_str_radix(hex, 16))
            .ok()?;
        let numbering = if self.get("source_sha1").is_some() {
            OLDEST
        } else if self.get("subgroup_size").or(self.get("stage")).is_some() || mode >= 1 << 12 {
            MIDDLE
        } else {
            NEWEST
        };
        let controls = FloatControls {
            flushes_denormals: mode >> numbering.flushes_denormals & 0b111,
            rounds_toward_zero: mode >> numbering.rounds_toward_zero & 0b111,
        };
        Some((controls, numbering.releases))
    }
}

impl fmt::Display for FloatControls {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut rules = Vec::new();
        for bits in [16, 32, 64] {
            if self.flushes_denormals(bits) {
                rules.push(format!("{bits}-bit denormals are flushed"));
            }
            if self.rounds_toward_zero(bits) {
                rules.push(format!("{bits}-bit floats round toward zero"));
            }
        }
        if rules.is_empty() {
            rules.push("denormals are kept, and floats round to nearest".into());
        }
        f.write_str(&rules.join(", "))
    }
}
