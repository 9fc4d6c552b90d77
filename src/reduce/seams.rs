//! Finds where two dumps part: the code that only one has, and the values at its edge.
//!
//! The pass between the two may have relied on anything about those values. So a cut there could turn a
//! right change into a wrong one, and the pair would then differ for a cause that the reducer has made.

use crate::analysis::Structure;
use crate::diff::{Changes, Matching};
use crate::interp::Space;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Ids of one side.
type Ids = FxHashSet<InstrId>;

pub struct Seams {
    /// For each instruction of the second dump that has a twin, that twin. The two do the same, in the
    /// same `if`s and loops.
    twins: FxHashMap<InstrId, InstrId>,
    pub sides: [Side; 2],
    /// The kinds of memory to which an access has been added, or from which one has been removed. There a
    /// store may have been forwarded to a load, or may have made another one needless.
    pub unbalanced: FxHashSet<Option<Space>>,
    /// Whether the two part in one place only. Then no other change is there to go wrong.
    pub is_single: bool,
}

/// What one dump has to itself.
#[derive(Default)]
pub struct Side {
    /// The code without a twin.
    pub own: Ids,
    /// The twins that it reads, and that are read otherwise on the other side.
    pub edge: Ids,
    /// What a cut would change on this side alone.
    pub untouchable: Ids,
    /// All that the edge is computed from.
    pub upstream: Ids,
    /// The `if`s and loops with an effect or a phi of its own, and all that lies in an `if` or loop of its own.
    pub entangled: Ids,
    pub sheltered: Ids,
    /// How many of its own loads and other accesses reach each kind of memory.
    accesses: FxHashMap<(Option<Space>, bool), usize>,
}

impl Seams {
    pub fn of(before: &Shader, after: &Shader, matching: &Matching) -> Self {
        let (shaders, changes) = ([before, after], Changes::new(before, after, matching));
        let parents = shaders.map(parents);
        let mut twins = FxHashMap::default();
        for id in nodes(after) {
            let is_alike = |&old: &InstrId| before[old].name() == after[id].name();
            let Some(old) = matching.earlier(id).filter(is_alike) else { continue };
            let parent =
                parents[1].get(&id).map(|&(parent, arm)| (twins.get(&parent).copied(), arm));
            if parent == parents[0].get(&old).map(|&(parent, arm)| (Some(parent), arm)) {
                twins.insert(id, old);
            }
        }
        let twinned: [Ids; 2] =
            [twins.values().copied().collect(), twins.keys().copied().collect()];
        let mut sides: [Side; 2] = Default::default();
        let mut seams = 0;
        for (&new, &old) in &twins {
            let operands =
                before[old].srcs.iter().zip(&after[new].srcs).map(|(a, b)| [a.value, b.value]);
            let is_parted = |[a, b]: &[InstrId; 2]| twins.get(b) != Some(a) && !after[*b].is_free();
            let is_changed = !changes.is_kept(new)
                && before[old].kind != after[new].kind
                && !after[new].is_phi();
            let parted: Vec<_> = operands.filter(|pair| is_changed || is_parted(pair)).collect();
            seams += usize::from(is_changed || !parted.is_empty());
            for [a, b] in parted {
                sides[0].edge.insert(a);
                sides[1].edge.insert(b);
            }
        }
        for ((side, shader), twinned) in sides.iter_mut().zip(shaders).zip(&twinned) {
            side.own = nodes(shader).filter(|id| !twinned.contains(id)).collect();
            side.edge.extend(side.own.iter().flat_map(|&id| &shader[id].srcs).map(|src| src.value));
            for access in side.own.iter().map(|&id| &shader[id]).filter(|it| it.class().is_some()) {
                *side.accesses.entry(access_kind(shader, access)).or_default() += 1;
            }
        }
        // A value that goes through such memory reaches the code that only one side has.
        let unbalanced: FxHashSet<_> = (sides.iter().flat_map(|side| side.accesses.keys()))
            .filter(|kind| sides[0].accesses.get(kind) != sides[1].accesses.get(kind))
            .map(|&(space, _)| space)
            .collect();
        for ((side, shader), twinned) in sides.iter_mut().zip(shaders).zip(&twinned) {
            let accesses = twinned.iter().map(|&id| &shader[id]).filter(|access| {
                access.class().is_some() && unbalanced.contains(&access_kind(shader, access).0)
            });
            side.edge.extend(accesses.flat_map(|access| &access.srcs).map(|src| src.value));
            side.edge.retain(|id| twinned.contains(id));
        }
        seams += sides[1]
            .own
            .iter()
            .filter(|&&id| after.must_keep(&after[id]) && after[id].intrinsic_op().is_some())
            .count();
        for (&new, &old) in &twins {
            // A constant may have been folded into the code that replaces its user.
            let (in_old, in_new) = (sides[0].edge.contains(&old), sides[1].edge.contains(&new));
            if in_old != in_new || in_old && after[new].is_load_const() && !sides[1].own.is_empty()
            {
                sides[0].untouchable.insert(old);
                sides[1].untouchable.insert(new);
            }
        }
        for ((side, shader), parents) in sides.iter_mut().zip(shaders).zip(&parents) {
            side.follow_data(shader);
            side.follow_control(shader, parents);
        }
        Self { twins, sides, unbalanced, is_single: seams <= 1 }
    }

    pub fn twin(&self, new: InstrId) -> Option<InstrId> {
        self.twins.get(&new).copied()
    }
}

impl Side {
    fn follow_data(&mut self, shader: &Shader) {
        let (mut downstream, mut constant) = (Ids::default(), Ids::default());
        for (id, instr) in shader.code() {
            if instr.reads_any(|value| {
                downstream.contains(&value)
                    || self.edge.contains(&value) && !constant.contains(&value)
            }) {
                downstream.insert(id);
            }
            if instr.is_load_const()
                || instr.alu_op().is_some() && !instr.reads_any(|value| !constant.contains(&value))
            {
                constant.insert(id);
            }
        }
        let mut flow = DataFlow::of(shader);
        for &value in &self.edge {
            flow.trace(value, |id| self.upstream.insert(id));
        }
        // A pass may have fused what lies between two values of the edge, and folded the constants there.
        if self.edge.difference(&constant).count() > 1 {
            self.untouchable.extend(self.upstream.intersection(&downstream));
        }
        let mut pending: Vec<_> = self.untouchable.iter().copied().collect();
        while let Some(id) = pending.pop() {
            let operands = shader[id].srcs.iter().map(|src| src.value);
            pending.extend(
                operands.filter(|it| constant.contains(it) && self.untouchable.insert(*it)),
            );
        }
    }

    fn follow_control(&mut self, shader: &Shader, parents: &FxHashMap<InstrId, (InstrId, Arm)>) {
        let mut last_closed = None;
        for item in shader.bodies().flat_map(|body| &body.items) {
            if let Item::Close(id) = item {
                last_closed = Some(*id);
            }
            let (Item::Instr(id) | Item::Open(id)) = *item else { continue };
            let (instr, parent) = (&shader[id], parents.get(&id).map(|&(parent, _)| parent));
            if parent.is_some_and(|parent| {
                self.own.contains(&parent) || self.sheltered.contains(&parent)
            }) {
                self.sheltered.insert(id);
            }
            let is_own = self.own.contains(&id);
            self.entangled.extend(last_closed.filter(|_| is_own && instr.is_phi()));
            if self.untouchable.contains(&id) && !instr.is_load_const()
                || is_own && (instr.is_phi() || shader.must_keep(instr))
            {
                let mut around = parent;
                while let Some(construct) = around.filter(|&it| self.entangled.insert(it)) {
                    around = parents.get(&construct).map(|&(parent, _)| parent);
                }
            }
        }
    }
}

/// The kind of memory that an access reaches, and whether it only loads.
pub fn access_kind(shader: &Shader, access: &Instr) -> (Option<Space>, bool) {
    (Space::reached_by(shader, access), !shader.must_keep(access))
}

fn nodes(shader: &Shader) -> impl Iterator<Item = InstrId> {
    shader.bodies().flat_map(|body| body.nodes())
}

/// The innermost `if` or loop around each instruction, and its arm there.
fn parents(shader: &Shader) -> FxHashMap<InstrId, (InstrId, Arm)> {
    let mut parents = FxHashMap::default();
    for body in shader.bodies() {
        let structure = Structure::of(shader, body);
        for (number, block) in structure.blocks.iter().enumerate() {
            let Some((construct, arm)) = block.within else { continue };
            let opened = structure.opened_after(number).map(|it| structure.constructs[it].id);
            parents.extend(
                block
                    .instrs(body)
                    .chain(opened)
                    .map(|id| (id, (structure.constructs[construct].id, arm))),
            );
        }
    }
    parents
}
