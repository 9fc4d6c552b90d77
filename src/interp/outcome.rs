//! What a run leaves behind.

use super::doubts::Doubted;
use super::error::StopReason;
use super::memory::{Cell, Region};
use super::{CannotRun, Name, Space};
use crate::ir::{InstrId, Numeric, Text};
use crate::semantics::{Doubt, Vector};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

#[derive(Debug, Default)]
pub struct Outcome {
    pub end: End,
    /// Whether it is stuck at [`crate::limits::RUN_BYTES`].
    pub(crate) is_out_of_memory: bool,
    pub steps: u64,
    pub invocations: u64,
    /// What went wrong on the way, in order. Each instruction appears once for each kind.
    pub incidents: Vec<Incident>,
    /// The first race in each kind of memory, within a workgroup and between two.
    pub races: Vec<Race>,
    /// The invocations that were discarded.
    pub discarded: BTreeSet<u64>,
    /// The ops without a meaning that were run as some function, each with its first instruction.
    pub stand_ins: BTreeMap<Text, StandIn>,
    /// The values that a fragment ends in, by their numbers.
    pub values: Vec<(u64, Vector)>,
    pub(crate) float_values: FxHashSet<u64>,
    /// Each step of the invocation that was followed, as far as there was room.
    pub trace: Vec<Event>,
    /// If an instruction was probed: what it last gave in each lane of the last subgroup that ran it.
    pub(crate) probed: Vec<Option<Vector>>,
    /// The loads whose values depend on a race, each with the word that it read.
    pub(crate) racy_reads: FxHashSet<(InstrId, u64)>,
    /// The words that lanes in lock step race for.
    pub(crate) racy_words: FxHashSet<(Name, u64)>,
    /// Whether an operand that must be uniform was not.
    pub(crate) has_varying_index: bool,
    pub(crate) doubted: Doubted,
    /// For each unknown op that gives a value, a checksum of its calls. It may have effects too.
    pub(crate) call_sums: BTreeMap<Text, u64>,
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
    /// It met a limit, or something that it has no meaning for.
    Stuck {
        instr: Option<InstrId>,
        reason: StopReason,
    },
}

#[derive(Clone, Debug)]
pub struct Incident {
    pub instr: InstrId,
    /// The first invocation that it happened in.
    pub invocation: u64,
    /// The access, if one was out of bounds. Otherwise a promise was broken, or something undefined steered the run.
    pub out_of_bounds: Option<MemoryAccess>,
    pub message: String,
    /// Whether nothing that follows can be relied on. A load out of bounds spoils only its own value.
    pub is_undefined_behaviour: bool,
    pub(crate) doubt: Doubt,
}

#[derive(Clone, Debug)]
pub struct StandIn {
    pub instr: InstrId,
    /// Whether it only fetches something that a driver supplies.
    pub is_driver_input: bool,
    pub(crate) has_effect: bool,
    /// A hash of each call, with its indices and operands.
    pub(crate) calls: FxHashSet<u64>,
}

/// Two invocations reach one place, one of them writes, and nothing orders the two.
#[derive(Clone, Debug)]
pub struct Race {
    /// The later of the two accesses.
    pub instr: InstrId,
    pub invocation: u64,
    pub space: Space,
    pub is_between_workgroups: bool,
    pub has_two_writes: bool,
    pub message: String,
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
    /// The invocation's place in its subgroup.
    pub lane: usize,
}

impl End {
    /// For a reason that is about the whole run, and no one instruction.
    pub(crate) fn because(reason: impl Into<CannotRun>) -> Self {
        Self::Stuck { instr: None, reason: StopReason::Run(reason.into()) }
    }

    pub(crate) fn at(instr: InstrId, op: &str, reason: &CannotRun) -> Self {
        Self::Stuck { instr: Some(instr), reason: StopReason::Op(op.into(), reason.clone()) }
    }
}

impl Outcome {
    /// Adds what has happened in the next part of a picture.
    pub(crate) fn append(&mut self, next: Self) {
        let key =
            |it: &Incident| (it.instr, it.out_of_bounds.as_ref().map(|access| access.is_write));
        let known: FxHashSet<_> = self.incidents.iter().map(key).collect();
        self.incidents.extend(next.incidents.into_iter().filter(|it| !known.contains(&key(it))));
        self.stand_ins.extend(next.stand_ins);
        self.memory.extend(next.memory);
        if self.end == End::Finished {
            self.end = next.end;
        }
    }

    /// Whether it has used up its steps or its memory, as a run that never ends does.
    pub(crate) fn is_endless(&self) -> bool {
        self.end == End::OutOfSteps || self.is_out_of_memory
    }

    /// Whether it came to its end with its behaviour defined.
    pub(crate) fn is_sound(&self) -> bool {
        self.end == End::Finished && self.undefined_behaviour().is_none()
    }

    /// Its races in kinds of memory in which another run has none.
    pub(crate) fn races_beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Race> {
        self.races.iter().filter(|race| other.races.iter().all(|old| old.space != race.space))
    }

    pub fn out_of_bounds(&self) -> impl Iterator<Item = (&Incident, &MemoryAccess)> {
        self.incidents
            .iter()
            .filter_map(|incident| Some((incident, incident.out_of_bounds.as_ref()?)))
    }

    pub fn is_discarded(&self) -> bool {
        !self.discarded.is_empty()
    }

    /// Whether it is an output of an invocation that was discarded.
    pub fn is_lost(&self, name: &Name) -> bool {
        name.space == Space::Output
            && self.memory.get(name).is_some_and(|region| self.discarded.contains(&region.owner))
    }

    /// What went wrong on the way, races included, each with its instruction.
    pub fn warnings(&self) -> impl Iterator<Item = (&str, InstrId)> {
        let races = self.races.iter().map(|race| (&*race.message, race.instr));
        self.incidents.iter().map(|incident| (&*incident.message, incident.instr)).chain(races)
    }

    /// A note on each op whose results were made up.
    pub fn made_up(&self) -> impl Iterator<Item = (String, InstrId)> {
        self.stand_ins.iter().map(|(name, stand_in)| {
            (format!("nirlab has no semantics for `{name:.60}`, so what it gives is made up from its operands"), stand_in.instr)
        })
    }

    /// How it ended, if a made-up op counts as a failure. Its results are good only for a comparison.
    pub fn honest_end(&self) -> End {
        match self.stand_ins.iter().find(|(_, stand_in)| !stand_in.is_driver_input) {
            Some((name, stand_in)) => End::at(stand_in.instr, name, &CannotRun::NoMeaning),
            None => self.end.clone(),
        }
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
            Self::Stuck { reason, .. } => write!(f, "{reason}"),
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
