//! What one lane has to itself, apart from its registers.

use super::ids::Ids;
use crate::interp::Name;
use crate::ir::{InstrId, VarId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Default)]
pub struct Invocation {
    /// Counted through all workgroups. A helper that fills up a quad has none.
    pub number: Option<u64>,
    pub ids: Ids,
    /// Invocations that can see each other have inputs and outputs of their own, by this number.
    pub seat: u64,
    /// In a picture, its x and y.
    pub pixel: Option<[u32; 2]>,
    /// Whether it runs only for its neighbours' sake, so that it leaves no trace.
    pub is_helper: bool,
    /// The regions of its first few inputs and outputs. A short list is quicker than a table.
    pub io: SmallVec<[(Name, usize); 3]>,
    /// Its other private regions: those that last until it ends, and those of each call in progress.
    pub private: FxHashMap<Owner, usize>,
    pub locals: Vec<FxHashMap<Owner, usize>>,
    pub emitted_vertices: u64,
    /// A bit for each stream whose next vertex goes on with a primitive.
    pub open_primitives: u8,
    pub events: u64,
    /// The components that it has written to memory which others see, and its unknown ops that may have.
    pub writes: u64,
    pub unknown_stores: u64,
    pub clock_readings: u64,
}

/// What a private region is for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Owner {
    Variable(VarId),
    Register(InstrId),
    Io(Name),
    Scratch,
}

const LISTED_IO: usize = 16;

impl Invocation {
    /// Without a number, it is a helper.
    pub fn new(number: Option<u64>, ids: Ids, seat: u64, pixel: Option<[u32; 2]>) -> Self {
        let is_helper = number.is_none();
        Self { number, ids: Ids { is_helper, ..ids }, seat, pixel, is_helper, ..Self::default() }
    }

    /// The name of its own copy of an input or an output.
    pub fn own(&self, name: &Name) -> Name {
        match self.seat {
            0 => name.clone(),
            seat => name.with(format_args!(" of invocation {seat}")),
        }
    }

    /// The private regions of the current call, or else those that last until it ends.
    pub fn regions(&mut self, is_local: bool) -> &mut FxHashMap<Owner, usize> {
        self.locals.last_mut().filter(|_| is_local).unwrap_or(&mut self.private)
    }

    pub fn io_region(&self, name: &Name) -> Option<usize> {
        let listed = self.io.iter().find(|(own, _)| own == name).map(|&(_, region)| region);
        listed.or_else(|| self.private.get(&Owner::Io(name.clone())).copied())
    }

    /// A region that is not private can be found by its name again, so it need not be kept.
    pub fn keep_io_region(&mut self, name: &Name, region: usize, is_private: bool) {
        if self.io.len() < LISTED_IO {
            self.io.push((name.clone(), region));
        } else if is_private {
            self.private.insert(Owner::Io(name.clone()), region);
        }
    }
}
