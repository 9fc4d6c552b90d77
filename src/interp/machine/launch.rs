//! Makes the invocations of a run. Workgroups run one after the other, x first. Within one, each wave
//! runs until it ends or reaches a barrier, in order of the local index.

use super::ids::{Ids, grid, in_quads};
use super::{Invocation, Machine, OrEnd, RunSettings};
use crate::interp::Outcome;
use crate::interp::inputs::Feed;
use crate::interp::program::Program;

pub fn run(program: &Program, feed: &mut Feed, settings: RunSettings) -> Outcome {
    let mut machine = Machine::new(program, feed, settings);
    let end = match machine.feed.inputs.launch.pixel {
        Some([x, y, _]) => machine.run_pixel([x, y]),
        None => machine.run_workgroups(),
    };
    machine.finish(end)
}

impl Machine<'_, '_> {
    fn run_workgroups(&mut self) -> OrEnd {
        let (launch, conventions) = (self.feed.inputs.launch, self.settings.conventions);
        let lanes = conventions.lanes;
        // A stage without workgroups runs one invocation, unless its lanes can see each other.
        let row = [launch.invocations.filter(|_| lanes.cross()).unwrap_or(1), 1, 1];
        let stated = self.program.shader.header.workgroup_size().or(conventions.workgroup_size);
        let size = launch.workgroup_size.or(stated).unwrap_or(row);
        let count = size
            .into_iter()
            .fold(1, u32::saturating_mul)
            .min(launch.invocations.unwrap_or(u32::MAX));
        let subgroup_size = launch.subgroup_size.unwrap_or(lanes.usual).max(1);
        self.races.is_on = count > 1 || launch.workgroups != [1; 3];

        let has_quads = self.program.shader.header.get("derivative_group") == Some("1");
        let seated = |at, size| if has_quads { in_quads(at, size) } else { at };

        for workgroup in grid(launch.workgroups) {
            self.start_workgroup();
            let (mut locals, mut waiting) = (grid(size).map(|at| seated(at, size)), Vec::new());
            for first in (0..count).step_by(subgroup_size as usize) {
                let live = subgroup_size.min(count - first);
                let padded = if lanes.have_helpers { live.next_multiple_of(4) } else { live };
                let invocations = (0..padded).map(|lane| {
                    let local =
                        if lane < live { locals.next().unwrap_or_default() } else { [0; 3] };
                    let (ids, subgroup) =
                        (Ids::new(&launch, size, workgroup, local), first / subgroup_size);
                    let ids = Ids { subgroup, lane, subgroup_size, ..ids };
                    let number = (lane < live).then(|| self.outcome.invocations + u64::from(lane));
                    let seat = if lanes.cross() { u64::from(first) + u64::from(lane) } else { 0 };
                    Invocation::new(number, ids, seat, None)
                });
                let invocations = invocations.collect();
                self.outcome.invocations += u64::from(live);
                let wave = self.start_wave(invocations)?;
                waiting.extend(self.resume_to_barrier(wave)?);
            }
            while !waiting.is_empty() {
                self.races.epochs.pass_barrier();
                for wave in std::mem::take(&mut waiting) {
                    waiting.extend(self.resume_to_barrier(wave)?);
                }
            }
        }
        Ok(())
    }

    /// The other three pixels of its quad are helpers.
    fn run_pixel(&mut self, pixel @ [x, y]: [u32; 2]) -> OrEnd {
        let invocations = (0..4).map(|lane| {
            let own = [x & !1 | lane & 1, y & !1 | lane >> 1];
            Invocation::new((own == pixel).then_some(0), Ids::of_pixel(lane, 4), 0, Some(own))
        });
        self.outcome.invocations = 1;
        let mut wave = self.start_wave(invocations.collect())?;
        while self.resume(&mut wave)? {}
        Ok(())
    }
}
