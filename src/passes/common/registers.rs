//! What the passes that leave SSA share: the ops for registers, and the order of a parallel copy.

use crate::ir::IntrinsicOp::{DeclReg, LoadReg, StoreReg};
use crate::ir::{Indices, Kind, Shape, mask_letters};

pub fn declaration(Shape { bits, components }: Shape) -> Kind {
    let indices =
        format!("num_components={components}, num_array_elems=0, bit_size={bits}, divergent=1");
    Kind::Intrinsic(DeclReg, Indices::new(indices))
}

pub fn load() -> Kind {
    Kind::Intrinsic(LoadReg, Indices::new("base=0, legacy_fabs=0, legacy_fneg=0"))
}

pub fn store(shape: Shape) -> Kind {
    let mask = mask_letters(u32::MAX, shape.components);
    Kind::Intrinsic(StoreReg, Indices::new(format!("base=0, wrmask={mask}, legacy_fsat=0")))
}

pub const CYCLE: &str =
    "these copies form a cycle, so one value is set aside before it is overwritten";

/// One copy of a parallel copy, when its turn has come.
pub struct Turn {
    pub copy: usize,
    /// Whether what it overwrites must first be set aside. Only one value is aside at a time.
    pub sets_aside: bool,
    pub reads_aside: bool,
}

/// Orders copies that are meant to happen at once. For each, `reads` names the copy whose target is its
/// source, if there is one.
///
/// A target is written only when no copy that is left reads it. If all are still read, the copies form a
/// cycle. The order is from Boissinot and others, "Revisiting Out-of-SSA Translation".
pub fn in_sequence(reads: &[Option<usize>]) -> Vec<Turn> {
    let mut readers = vec![0; reads.len()];
    for &source in reads.iter().flatten() {
        readers[source] += 1;
    }
    let (mut blocked, mut ready): (Vec<_>, Vec<_>) =
        (0..reads.len()).rev().partition(|&copy| readers[copy] > 0);
    let (mut turns, mut is_done) = (Vec::new(), vec![false; reads.len()]);
    while let Some(copy) = ready.pop().or_else(|| blocked.pop()) {
        if std::mem::replace(&mut is_done[copy], true) {
            continue;
        }
        let reads_aside = reads[copy].is_some_and(|source| is_done[source]);
        turns.push(Turn { copy, sets_aside: readers[copy] > 0, reads_aside });
        if let Some(source) = reads[copy] {
            readers[source] -= 1;
            ready.extend((readers[source] == 0).then_some(source));
        }
    }
    turns
}
