//! Runs a program in lock step. A subgroup runs as one wave: each op is looked at once, and applied to
//! all lanes that are active. `launch` makes the waves, `wave` steers one, and `execute` does an op.

mod access;
mod arithmetic;
mod copy;
mod derefs;
mod events;
mod execute;
mod ids;
mod image;
mod io;
mod lane;
mod launch;
mod picture;
mod place;
mod printf;
mod private;
mod races;
mod regions;
mod registers;
mod subgroup;
mod texels;
mod texture;
mod tile;
mod wave;

pub use launch::run;
pub use picture::{Area, Pixel, draw};
pub use printf::argument_bytes;

use super::conventions::Conventions;
use super::inputs::Feed;
use super::memory::{Region, Start};
use super::pointer::{Pointer, Target};
use super::program::{Op, Piece, Program};
use super::{End, Incident, MemoryAccess, Name, Outcome, Space};
use crate::ir::{InstrId, Text};
use crate::semantics::{Certainty, Vector};
use ids::Ids;
use registers::Registers;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct Settings<'a> {
    pub conventions: Conventions,
    pub max_steps: u64,
    /// The certainty of a result that NIR leaves open. Undefined, for a run that another is held to.
    pub unpromised: Certainty,
    /// The invocation to record, counting through all workgroups.
    pub followed: Option<u64>,
    /// Ends the run once so many of its steps are recorded.
    pub last_step: Option<usize>,
    /// An instruction whose value to record in all lanes.
    pub probed: Option<InstrId>,
    /// A byte of memory whose changes to record.
    pub watched: Option<(&'a Name, u64)>,
    /// A seed, to make inexact arithmetic err at random.
    pub jitter: Option<u64>,
    /// The loads that an earlier run has found in a race. They give undefined values.
    pub racy_reads: Option<&'a FxHashSet<(InstrId, u64)>>,
}

struct Machine<'a, 'f> {
    program: &'a Program,
    feed: &'a mut Feed<'f>,
    settings: Settings<'a>,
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
    /// Private regions and registers whose owners have ended.
    spare_regions: Vec<usize>,
    spare_registers: Vec<Registers>,
    live_values: usize,
    /// The incidents so far. For an access: whether it wrote, and whether it could fit at all.
    reported: FxHashSet<(InstrId, Option<(bool, bool)>)>,
    /// The current lane's operands and its last access, which are kept to save allocating them.
    operands: Vec<Vector>,
    pointers: Vec<Option<Pointer>>,
    access: Option<MemoryAccess>,
    /// How the current op interpolates, if it says.
    interpolation: Option<Text>,
    /// The number of the invocation whose lane is being worked on.
    running: u64,
    is_following: bool,
    is_drawing: bool,
    /// The colours of the tile that is being drawn, if they need no memory.
    colours: Option<tile::Colours>,
    has_undefined_behaviour: bool,
}

#[derive(Clone, Default)]
struct Value {
    vector: Vector,
    pointer: Option<Pointer>,
}

/// What one lane has to itself, apart from its registers.
struct Invocation {
    /// A helper that fills up a quad has none.
    number: Option<u64>,
    ids: Ids,
    /// Invocations that can see each other have inputs and outputs of their own, by this number.
    seat: u64,
    /// In a picture, its x and y.
    pixel: Option<[u32; 2]>,
    /// Whether it runs only for its neighbours' sake, so that it leaves no trace.
    is_helper: bool,
    /// The regions of its inputs and outputs so far.
    io: SmallVec<[(Name, usize); 3]>,
    /// The regions of its other variables, each with the depth of the call that it belongs to.
    private: FxHashMap<(usize, private::Owner), usize>,
    depth: usize,
    emitted_vertices: u64,
    has_ended_primitive: bool,
    events: u64,
    clock_readings: u64,
}

type Step<T = ()> = Result<T, End>;

impl<'a, 'f> Machine<'a, 'f> {
    fn new(program: &'a Program, feed: &'a mut Feed<'f>, settings: Settings<'a>) -> Self {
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
            live_values: 0,
            running: 0,
            is_following: false,
            is_drawing: false,
            colours: None,
            has_undefined_behaviour: false,
        }
    }

    fn finish(self, end: Step) -> Outcome {
        let Self { mut outcome, regions, named, .. } = self;
        let named: FxHashSet<_> = named.into_values().collect();
        let regions = regions.into_iter().enumerate().filter(|(index, _)| named.contains(index));
        outcome.memory = regions.map(|(_, region)| (region.name.clone(), region)).collect();
        Outcome { end: end.err().unwrap_or_default(), ..outcome }
    }

    fn charge(&mut self, steps: u64) -> Step {
        self.outcome.steps = self.outcome.steps.saturating_add(steps);
        if self.outcome.steps > self.settings.max_steps { Err(End::OutOfSteps) } else { Ok(()) }
    }

    fn stuck(&self, op: &Op, reason: &str) -> End {
        let name = self.program.shader[op.id].name();
        End::Stuck { instr: Some(op.id), reason: format!("`{name:.60}` cannot be run: {reason}") }
    }

    /// Notes that something undefined steers the run: a branch, or where a store goes.
    fn report_undefined(&mut self, op: &Op, what: &str) {
        self.has_undefined_behaviour = true;
        if self.reported.insert((op.id, None)) {
            let message = format!("`{}` {what}", self.program.shader[op.id].name());
            self.outcome.incidents.push(Incident {
                instr: op.id,
                invocation: self.running,
                out_of_bounds: None,
                message,
                is_undefined_behaviour: true,
            });
        }
    }
}

impl Invocation {
    /// Without a number, it is a helper.
    fn new(number: Option<u64>, ids: Ids, seat: u64, pixel: Option<[u32; 2]>) -> Self {
        Self {
            number,
            ids: Ids { is_helper: number.is_none(), ..ids },
            seat,
            pixel,
            is_helper: number.is_none(),
            io: SmallVec::new(),
            private: FxHashMap::default(),
            depth: 0,
            emitted_vertices: 0,
            has_ended_primitive: false,
            events: 0,
            clock_readings: 0,
        }
    }

    /// The name of something of which it has its own.
    fn own(&self, name: &Name) -> Name {
        if self.seat == 0 {
            name.clone()
        } else {
            name.with(format_args!(" of invocation {}", self.seat))
        }
    }
}

impl From<Vector> for Value {
    fn from(vector: Vector) -> Self {
        Self { vector, pointer: None }
    }
}
