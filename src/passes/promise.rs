//! What a pass promises. The checker holds a pipeline to this, not to blind equality.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Promise {
    SameBits,
    Printf { buffer_size: u32, doubles_as_floats: bool },
    Io { counts_slots: bool },
    SameWithoutOverflow,
    GuardsBuffers { ubo: bool, ssbo: bool, shared: bool, vulkan: bool },
    GuardsImages,
    Inexact,
    Convergent,
}

impl fmt::Display for Promise {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::SameBits => "The same bits, any NaN equal to any NaN.",
            Self::Inexact => "The same results, but for rounding, NaN, infinity and the sign of zero.",
            Self::Convergent => {
                "The same bits, also if each lane takes another's copy of every ALU result that is marked con."
            }
            Self::Printf { .. } => {
                "The buffer decodes to the text that the calls print. A call that does not fit \
                 returns -1 and stores nothing. Nothing is written outside the buffer, whatever the \
                 counter holds at the start."
            }
            Self::Io { .. } => {
                "The same outputs from the same inputs, with variables at their driver locations."
            }
            Self::SameWithoutOverflow => {
                "The same results on every run whose accesses are in bounds and whose amuls do not \
                 overflow."
            }
            Self::GuardsBuffers { .. } | Self::GuardsImages => {
                "No guarded access is out of bounds, and a run that had none gives the same results."
            }
        })
    }
}
