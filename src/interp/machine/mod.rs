//! Runs a program in lock step. A subgroup runs as one wave: each op is looked at once, and applied to
//! all lanes that are active. `launch` makes the waves, `wave` steers one, and `execute` does an op.
//!
//! Divergence needs no stack: lanes wait at the edges that they take, and the edge of the lowest rank goes
//! first.

mod access;
mod arithmetic;
mod attachment;
mod budget;
mod copy;
mod derefs;
mod doubts;
mod events;
mod execute;
mod ids;
mod image;
mod invocation;
mod io;
mod jitter;
mod lane;
mod launch;
mod masks;
mod open_floats;
mod picture;
mod printf;
mod private;
mod promises;
mod races;
mod regions;
mod registers;
mod rows;
mod site;
mod subgroup;
mod texels;
mod texture;
mod tile;
mod wave;

pub use ids::id_of;
pub use launch::run;
pub use picture::{Area, Pixel, draw};
pub use printf::argument_bytes;

use super::conventions::Conventions;
use super::doubts::DoubtSources;
use super::inputs::Feed;
use super::memory::{Region, Start};
use super::pointer::{Pointer, Target};
use super::program::{Op, Piece, Program, Routine};
use super::{CannotRun, End, Incident, MemoryAccess, Name, Outcome, Space};
use crate::ir::{InstrId, Text};
use crate::semantics::{Doubt, Strictness, Vector};
use invocation::Invocation;
use registers::RegisterFile;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub struct RunSettings<'a> {
    pub conventions: Conventions,
    pub max_steps: u64,
    /// Unless it is lenient, the run stops at its first undefined behaviour.
    pub strictness: Strictness,
    /// Whether global memory that is not among the inputs yet counts as not there.
    pub keeps_to_known_addresses: bool,
    /// The invocation to record, counting through all workgroups.
    pub followed: Option<u64>,
    /// Ends the run once this many steps of that invocation are recorded.
    pub last_step: Option<usize>,
    /// An instruction whose value to record in all lanes.
    pub probed: Option<InstrId>,
    /// A byte of memory whose changes to record.
    pub watched: Option<(&'a Name, u64)>,
    /// A seed, to make inexact arithmetic err at random.
    pub jitter: Option<u64>,
    pub doubts: Option<&'a DoubtSources<'a>>,
    /// The loads that an earlier run has found in a race. They give undefined values.
    pub racy_reads: Option<&'a FxHashSet<(InstrId, u64)>>,
    /// The `amul`s that are undefined beyond 24 bits.
    pub narrow_amuls: Option<&'a FxHashSet<InstrId>>,
}

impl RunSettings<'_> {
    pub fn new(conventions: Conventions, max_steps: u64) -> Self {
        Self {
            conventions,
            max_steps,
            strictness: Strictness::Lenient,
            keeps_to_known_addresses: false,
            followed: None,
            last_step: None,
            probed: None,
            watched: None,
            jitter: None,
            doubts: None,
            racy_reads: None,
            narrow_amuls: None,
        }
    }

    fn is_strict(&self) -> bool {
        self.strictness > Strictness::Lenient
    }
}

struct Machine<'a, 'f> {
    program: &'a Program,
    /// What runs in place of the program's routines, in a picture.
    streamlined: Option<&'a Routine>,
    feed: &'a mut Feed<'f>,
    settings: RunSettings<'a>,
    outcome: Outcome,
    regions: Vec<Region>,
    named: FxHashMap<Name, usize>,
    /// The regions of buffers, by their block indices.
    blocks: FxHashMap<(Space, u64), usize>,
    /// The regions that only pass accesses on.
    views: FxHashMap<usize, &'a [Piece]>,
    view_of_port: FxHashMap<usize, usize>,
    /// The names of the locations without a variable, by the op, the offset and the vertex.
    slot_names: FxHashMap<(InstrId, i64, Option<u64>), Name>,
    /// What each barycentric token stands for.
    interpolations: FxHashMap<u64, Text>,
    races: races::Races,
    promised: promises::PromisedWords,
    /// Private regions and registers whose owners have ended.
    spare_regions: Vec<usize>,
    spare_registers: Vec<RegisterFile>,
    /// The 32-bit values in all registers, spare ones included.
    live_values: u64,
    /// What the run holds, as [`crate::limits::RUN_BYTES`] counts it.
    footprint: u64,
    /// The incidents so far, so that each is reported once. An access has two flags: whether it wrote,
    /// and whether it is larger than its whole memory.
    reported: FxHashSet<(InstrId, Option<(bool, bool)>)>,
    /// The current lane's operands, and its last access.
    operands: Vec<Vector>,
    pointers: Vec<Option<Pointer>>,
    access: Option<MemoryAccess>,
    /// What all that the current lane's op gives or writes rests on.
    doubt: Doubt,
    /// How the current op interpolates, if it says.
    interpolation: Option<Text>,
    /// And in a picture, how far from the centre of the pixel.
    offset_in_pixel: [f32; 2],
    /// The number of the invocation whose lane is being worked on.
    running: u64,
    /// Whether that is the invocation whose steps are recorded.
    is_following: bool,
    is_drawing: bool,
    /// The colours of the tile that is being drawn, if they need no memory.
    colours: Option<tile::Colours>,
    has_undefined_behaviour: bool,
}

#[derive(Clone, Default)]
struct LaneValue {
    vector: Vector,
    pointer: Option<Pointer>,
}

type OrEnd<T = ()> = Result<T, End>;

impl<'a, 'f> Machine<'a, 'f> {
    fn new(program: &'a Program, feed: &'a mut Feed<'f>, settings: RunSettings<'a>) -> Self {
        let (outcome, regions, named, blocks, views, view_of_port, slot_names) = Default::default();
        let (interpolations, races, spare_regions, spare_registers, reported) = Default::default();
        let (operands, pointers, access, interpolation) = Default::default();
        Self {
            program,
            feed,
            settings,
            outcome,
            regions,
            named,
            blocks,
            views,
            view_of_port,
            slot_names,
            interpolations,
            races,
            spare_regions,
            spare_registers,
            reported,
            operands,
            pointers,
            access,
            interpolation,
            streamlined: None,
            offset_in_pixel: [0.0; 2],
            promised: Default::default(),
            doubt: Doubt::NONE,
            live_values: 0,
            footprint: 0,
            running: 0,
            is_following: false,
            is_drawing: false,
            colours: None,
            has_undefined_behaviour: false,
        }
    }

    fn finish(mut self, end: OrEnd) -> Outcome {
        self.settle_promises();
        let Self { mut outcome, regions, named, .. } = self;
        let named: FxHashSet<_> = named.into_values().collect();
        let regions = regions.into_iter().enumerate().filter(|(index, _)| named.contains(index));
        outcome.memory = regions.map(|(_, region)| (region.name.clone(), region)).collect();
        Outcome { end: end.err().unwrap_or_default(), ..outcome }
    }

    fn stuck(&self, op: &Op, reason: &CannotRun) -> End {
        End::at(op.id, self.program.shader[op.id].name(), reason)
    }

    /// Notes that something undefined steers the run: a branch, or where a store goes.
    fn report_undefined(&mut self, op: &Op, what: &str) {
        self.report_once(op.id, what, true);
    }

    fn report_once(&mut self, instr: InstrId, what: &str, is_undefined_behaviour: bool) {
        self.has_undefined_behaviour |= is_undefined_behaviour;
        if self.reported.insert((instr, None)) {
            let message = format!("`{}` {what}", self.program.shader[instr].name());
            self.report(instr, message, None, is_undefined_behaviour);
        }
    }

    fn report(
        &mut self,
        instr: InstrId,
        message: String,
        out_of_bounds: Option<MemoryAccess>,
        is_undefined_behaviour: bool,
    ) {
        self.count_entry(2 * message.len());
        let (invocation, doubt) = (self.running, self.doubt);
        let incident =
            Incident { instr, invocation, out_of_bounds, message, is_undefined_behaviour, doubt };
        self.outcome.incidents.push(incident);
    }

    /// Whether the window is upside down. That is tried where a driver has just added its y transform.
    fn is_flipped(&self) -> bool {
        let inputs = &self.feed.inputs;
        self.program.memory.stage.may_flip && inputs.seed % 2 == 1 && inputs.launch.pixel.is_none()
    }
}

impl From<Vector> for LaneValue {
    fn from(vector: Vector) -> Self {
        Self { vector, pointer: None }
    }
}
