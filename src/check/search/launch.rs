//! Makes up what has to be settled before a run starts: which invocations run, and the seed.

use super::clues::Clues;
use crate::interp::noise::Random;
use crate::interp::{Inputs, Launch};

pub fn pick(random: &mut Random, clues: &Clues) -> Inputs {
    let mut inputs = Inputs::default();
    pick_workgroups(random, clues, &mut inputs.launch);
    pick_invocations(random, clues, &mut inputs.launch);
    if clues.uses_seed {
        inputs.seed = random.below(10_000) as u32;
    }
    if let Some(size) = clues.printf_size.filter(|_| random.chance(50)) {
        let landmark = random.pick(&[size, size, size, 1 << 31, 0]);
        let counter = landmark.wrapping_sub(4 * random.below(16) as u32).wrapping_add(8) & !3;
        inputs.printf_counter = Some(counter).filter(|&counter| counter > 4);
    }
    inputs
}

/// Which workgroups run.
fn pick_workgroups(random: &mut Random, clues: &Clues, launch: &mut Launch) {
    let [_, races_between] = clues.races;
    if clues.has_lost_size {
        return;
    }
    if (clues.has_ids || clues.has_atomics || clues.printf_size.is_some())
        && !races_between
        && random.chance(50)
    {
        for _ in 0..random.pick(&[1, 1, 1, 2]) {
            launch.workgroups[random.pick(&[0, 0, 0, 1, 2])] = random.pick(&[2, 2, 3]);
        }
    }
    if !clues.has_ids || !random.chance(if races_between { 80 } else { 35 }) {
        return;
    }
    let size = clues.workgroup_invocations.unwrap_or(if clues.has_variable_size { 4 } else { 1 });
    let last = clues.last_workgroup.min(u64::from(u32::MAX) / size);
    for (axis, percent) in [80, 50, 40].into_iter().enumerate() {
        let constant = random.pick(&clues.constants);
        let id = match random.below(8) {
            _ if !random.chance(percent) => 0,
            0..3 => random.below(16),
            3 | 4 => constant,
            5 => (constant / size).wrapping_add(random.below(2)),
            6 => 1 << random.below(32),
            _ => last.saturating_sub(random.below(2)),
        };
        launch.first_workgroup[axis] = if id <= last { id } else { id % (last + 1) } as u32;
    }
}

/// How many invocations of each workgroup run, and in what subgroups.
fn pick_invocations(random: &mut Random, clues: &Clues, launch: &mut Launch) {
    const STEPS_FOR_A_WORKGROUP: u64 = 10_000;
    let (lanes, [races_within, _]) = (clues.lanes, clues.races);
    if lanes.see_subgroup {
        let size = random.pick(&[1, 2, 4, 4, 8, 8, 8, 16, 16, 32, 32, 64, 64, 128]);
        let size =
            if clues.hopeful_sizes.is_empty() { size } else { random.pick(&clues.hopeful_sizes) };
        launch.subgroup_size = Some(size.clamp(lanes.smallest, lanes.largest));
    } else if races_within && !lanes.cross() && lanes.usual > 1 {
        launch.subgroup_size = Some(1);
    }
    if clues.has_variable_size && random.chance(80) {
        launch.workgroup_size = Some([0; 3].map(|_| random.pick(&[1, 1, 2, 3, 4])));
        return;
    }
    let Some(all) = clues.workgroup_invocations else {
        let most = launch.subgroup_size.unwrap_or(4);
        let partial = random.below(most.into()) as u32 + 1;
        launch.invocations =
            Some(random.pick(&[1, partial, most])).filter(|&count| lanes.cross() && count > 1);
        return;
    };
    // Without a barrier, a few invocations show what all would. Some runs still get many more.
    let affordable = (STEPS_FOR_A_WORKGROUP / clues.instructions.max(1)).max(2)
        * if random.chance(10) { 16 } else { 1 };
    if races_within && random.chance(50) {
        // The last one to write hides the others.
        launch.invocations =
            Some(random.pick(&[1, all.min(affordable)]).min(random.below(all) + 1) as u32);
    } else if !clues.has_barrier && !lanes.cross() && affordable < all {
        launch.invocations = Some(affordable as u32);
    }
}
