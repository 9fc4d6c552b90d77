//! What a run leaves behind.

use super::memory::{Cell, Region};
use super::{Name, Space};
use crate::ir::{InstrId, Numeric};
use crate::semantics::Vector;
use rustc_hash::FxHashSet;
use std::{collections::BTreeMap, fmt};

#[derive(Debug, Default)]
pub struct Outcome {
    pub end: End,
    pub steps: u64,
    pub invocations: u64,
    /// What went wrong on the way, in order. Each instruction appears once for each kind.
    pub incidents: Vec<Incident>,
    pub is_discarded: bool,
    /// The values that a fragment ends in, by their numbers.
    pub values: Vec<(u64, Vector)>,
    pub(crate) float_values: FxHashSet<u64>,
    /// Each step of the invocation that was followed, as far as there was room.
    pub trace: Vec<Event>,
    /// All memory that has a name in the inputs or results.
    pub(crate) memory: BTreeMap<Name, Region>,
    pub(crate) printf: PrintfLog,
    /// If a byte was watched: each invocation that changed it, and what it left there.
    pub(crate) changes: Vec<(u64, Cell)>,
    /// The `amul`s that 24 bits were not enough for.
    pub(crate) wide_amuls: FxHashSet<InstrId>,
    pub(crate) has_amul_overflow: bool,
    /// Whether a load had an undefined address.
    pub(crate) has_blind_load: bool,
    /// The accesses whose offsets needed more than 24 bits.
    pub(crate) far_accesses: FxHashSet<InstrId>,
}

/// What was done to the printf buffer. It tells the records apart even where a dump has no formats.
#[derive(Debug, Default)]
pub struct PrintfLog {
    /// Each call's advance of the counter: from where, and by how many bytes.
    pub calls: Vec<(u32, u32)>,
    /// The position and type of each scalar that was stored behind the counter.
    pub scalars: Vec<(u64, Numeric)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum End {
    #[default]
    Finished,
    OutOfSteps,
    /// It met something that it has no meaning for.
    Stuck {
        instr: Option<InstrId>,
        reason: String,
    },
}

#[derive(Clone, Debug)]
pub struct Incident {
    pub instr: InstrId,
    /// The first invocation that it happened in.
    pub invocation: u64,
    /// The access, if one was out of bounds. Otherwise something undefined steered the run.
    pub out_of_bounds: Option<MemoryAccess>,
    pub message: String,
    /// Whether nothing that follows can be relied on. A stray load spoils only its own value.
    pub is_undefined_behaviour: bool,
}

/// An access, and the memory that it was meant for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryAccess {
    pub name: Name,
    pub offset: i128,
    pub bytes: u64,
    pub size: u64,
    pub is_write: bool,
    pub is_outside: bool,
    /// Whether an index of a deref was outside its array.
    pub is_past_array: bool,
    /// For an image: the coordinates and the extent, in words.
    pub texel: Option<String>,
}

/// One executed instruction.
#[derive(Clone, Debug)]
pub struct Event {
    pub instr: InstrId,
    /// What it defined or stored, or an `if`'s condition.
    pub value: Vector,
    /// A bit for each component, set if it is a float.
    pub float_components: u16,
    /// For a pointer, what it points at.
    pub target: Option<String>,
    pub access: Option<MemoryAccess>,
}

impl Outcome {
    pub fn out_of_bounds(&self) -> impl Iterator<Item = (&Incident, &MemoryAccess)> {
        self.incidents
            .iter()
            .filter_map(|incident| Some((incident, incident.out_of_bounds.as_ref()?)))
    }

    /// Whether the fragment's value with this number is a float.
    pub fn is_float(&self, number: u64) -> bool {
        self.float_values.contains(&number)
    }

    /// The first thing that made the whole result undefined.
    pub fn undefined_behaviour(&self) -> Option<&Incident> {
        self.incidents.iter().find(|incident| incident.is_undefined_behaviour)
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Finished => f.write_str("the run finished"),
            Self::OutOfSteps => f.write_str("the step budget ran out"),
            Self::Stuck { reason, .. } => f.write_str(reason),
        }
    }
}

impl fmt::Display for MemoryAccess {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, offset, bytes, size, .. } = self;
        let verb = if self.is_write { "writes" } else { "reads" };

        match &self.texel {
            Some(texel) if !self.is_past_array => write!(f, "{verb} {name} at {texel}"),
            None if name.space == Space::Global && *size == 0 => {
                write!(f, "{verb} {name}, where there is none")
            }
            _ if self.is_past_array => {
                write!(f, "{verb} {name} at offset {offset}, with an index outside its array")
            }
            _ => write!(f, "{verb} {bytes} bytes at offset {offset} of {name}, which has {size}"),
        }
    }
}
