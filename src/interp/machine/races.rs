//! Finds accesses of two invocations to one place that nothing orders, whatever order this run has.
//!
//! A barrier starts a new epoch for the kinds of memory that it covers. Each word remembers its last
//! writer and two readers, with the epochs in which they came.

use super::Machine;
use crate::interp::program::{Action, Barrier, BarrierScope, Memories, Op};
use crate::interp::{Race, Space};
use crate::ir::InstrId;
use crate::limits;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Races {
    pub is_on: bool,
    now: Time,
    pub epochs: Epochs,
    /// Those of the subgroup that is running.
    subgroup_epochs: Epochs,
    words: FxHashMap<(usize, u64), WordHistory>,
}

/// For each kind of memory, how many barriers have released it, and how many of those releases have been acquired.
#[derive(Clone, Copy, Default)]
pub struct Epochs {
    released: [u32; 4],
    acquired: [u32; 4],
    /// What the fences since the last barrier release and acquire.
    fenced: [Memories; 2],
}

#[derive(Clone, Copy, Default)]
struct Time {
    invocation: u32,
    workgroup: u32,
    subgroup: u32,
    epoch: u32,
    subgroup_epoch: u32,
}

#[derive(Clone, Copy)]
struct Visit {
    instr: InstrId,
    time: Time,
    /// A bit for each byte of the word.
    bytes: u8,
    is_atomic: bool,
}

#[derive(Default)]
struct WordHistory {
    write: Option<Visit>,
    /// Whether several invocations have written the same value. Any of them may then read it.
    is_unanimous: bool,
    /// The last reads of two different invocations. An atomic counts as a read too.
    reads: [Option<Visit>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    Read,
    Write,
    /// It writes what has already been written there.
    Rewrite,
}

impl Races {
    pub fn start_workgroup(&mut self) {
        self.now.workgroup = self.now.workgroup.wrapping_add(1);
    }

    pub fn turn_to(&mut self, invocation: u64, subgroup: u32, epochs: &Epochs) {
        self.now = Time { invocation: invocation as u32, subgroup, ..self.now };
        self.subgroup_epochs = *epochs;
    }
}

impl Epochs {
    /// The barrier counts only if it orders all of `scope`.
    pub fn fence(&mut self, barrier: &Barrier, scope: BarrierScope) {
        if barrier.orders >= scope {
            self.fenced = [self.fenced[0] | barrier.releases, self.fenced[1] | barrier.acquires];
            self.acquire(barrier.acquires);
        }
    }

    /// All have reached a barrier.
    pub fn pass_barrier(&mut self) {
        let [releases, acquires] = std::mem::take(&mut self.fenced);
        releases.iter().for_each(|memory| self.released[memory.position()] += 1);
        self.acquire(acquires);
    }

    fn acquire(&mut self, memories: Memories) {
        for kind in memories.iter().map(Memories::position) {
            self.acquired[kind] = self.released[kind];
        }
    }
}

impl Visit {
    /// `acquired` has the epochs that the later one's workgroup and subgroup have acquired.
    fn races_with(&self, later: &Self, acquired: [u32; 2], space: Space) -> bool {
        let (then, now) = (self.time, later.time);
        let is_unordered = match then.workgroup == now.workgroup {
            // Each workgroup has shared memory and outputs of its own.
            false => !matches!(space, Space::Shared | Space::Output),
            true => {
                then.invocation != now.invocation
                    && then.epoch >= acquired[0]
                    && (then.subgroup != now.subgroup || then.subgroup_epoch >= acquired[1])
            }
        };
        is_unordered && self.bytes & later.bytes != 0 && !(self.is_atomic && later.is_atomic)
    }
}

impl Machine<'_, '_> {
    pub(super) fn watches_races_in(&self, region: usize) -> bool {
        self.races.is_on
            && self.program.written.intersects(Memories::of(self.regions[region].name.space))
    }

    /// Notes an access to one component.
    pub(super) fn visit(
        &mut self,
        op: &Op,
        region: usize,
        position: u64,
        bytes: u64,
        touch: Touch,
    ) {
        let space = self.regions[region].name.space;
        let kind = Memories::of(space).position();
        let scopes = [self.races.epochs, self.races.subgroup_epochs];
        let ([epoch, subgroup_epoch], acquired) =
            (scopes.map(|it| it.released[kind]), scopes.map(|it| it.acquired[kind]));
        let is_atomic = matches!(op.action, Action::Atomic { .. }) || op.is_atomic_access;
        let (word, covered) = (position / 4, ((1_u32 << bytes.min(4)) - 1) << (position % 4));
        let time = Time { epoch, subgroup_epoch, ..self.races.now };
        let visit = Visit { instr: op.id, time, bytes: covered as u8, is_atomic };
        if self.races.words.len() >= limits::WATCHED_WORDS
            && !self.races.words.contains_key(&(region, word))
        {
            return;
        }
        let history = self.races.words.entry((region, word)).or_default();
        let rival = |earlier: Option<Visit>| {
            earlier.filter(|earlier| earlier.races_with(&visit, acquired, space))
        };
        let (writer, readers) = (rival(history.write), history.reads.map(rival));
        let (writer, readers) = match touch {
            Touch::Read => {
                let [last, _] = history.reads;
                let other = last.filter(|last| last.time.invocation != visit.time.invocation);
                history.reads = [Some(visit), other.or(history.reads[1])];
                (writer.filter(|_| !history.is_unanimous), [None; 2])
            }
            Touch::Rewrite => {
                history.is_unanimous |= writer.is_some() && !is_atomic;
                return;
            }
            Touch::Write => {
                (history.write, history.is_unanimous) = (Some(visit), false);
                (writer, readers)
            }
        };
        let later = (visit, touch == Touch::Write);
        let readers = readers.into_iter().flatten().map(|reader| (reader, false));
        for earlier in writer.map(|writer| (writer, true)).into_iter().chain(readers) {
            self.report_race(region, position, [earlier, later]);
        }
    }

    /// Each visit comes with whether it writes.
    fn report_race(&mut self, region: usize, position: u64, visits: [(Visit, bool); 2]) {
        let reads = visits.iter().filter(|(_, writes)| !writes);
        for (read, _) in reads {
            if self.outcome.racy_reads.insert((read.instr, position / 4)) {
                self.count_entry(0);
            }
        }
        let [(earlier, has_written), (later, writes)] = visits;
        let is_in_lock_step = earlier.time.workgroup == later.time.workgroup
            && self.settings.conventions.lanes.cross();
        if is_in_lock_step
            && self.outcome.racy_words.insert((self.regions[region].name.clone(), position / 4))
        {
            self.count_entry(0);
        }
        let name = &self.regions[region].name;
        let kind =
            (name.space, earlier.time.workgroup != later.time.workgroup, has_written && writes);
        let kind_of = |race: &Race| (race.space, race.is_between_workgroups, race.has_two_writes);
        if self.outcome.races.iter().any(|race| kind_of(race) == kind) {
            return;
        }
        let [first, second] = visits.map(|(visit, writes)| {
            let (op, verb) =
                (self.program.shader[visit.instr].name(), if writes { "writes" } else { "reads" });
            format!("invocation {} {verb} it with `{op}`", visit.time.invocation)
        });
        let cause =
            if kind.1 { "they are in different workgroups" } else { "no barrier orders the two" };
        self.outcome.races.push(Race {
            instr: later.instr,
            invocation: self.running,
            space: kind.0,
            is_between_workgroups: kind.1,
            has_two_writes: kind.2,
            message: format!("a race on byte {position} of {name}: {first}, {second}, and {cause}"),
        });
    }
}
