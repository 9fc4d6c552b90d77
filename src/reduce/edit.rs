//! Cuts pieces out of a shader, and mends the values and phis around them. What comes out need not
//! be valid: the reducer checks that.

use crate::ir::*;
use crate::passes::Pipeline;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Edit {
    /// Removes an instruction, or an `if` or loop with all in it. Its values become zero.
    Remove(InstrId),
    /// Replaces an `if` by one of its arms, or a loop by one pass through its body.
    Unwrap {
        id: InstrId,
        keeps_first: bool,
    },
    /// Makes a value a copy of one of its operands.
    Shortcut {
        id: InstrId,
        operand: usize,
    },
    /// Makes a store write a value, and unwraps all control flow around that value.
    Isolate {
        id: InstrId,
        store: InstrId,
    },
    Passes(&'static str),
    Variable(VarId),
    Field(usize),
    Struct(usize),
    Format(usize),
    Function(usize),
}

/// With `sweeps`, dead code goes too.
pub fn apply(shader: &Shader, edits: &[Edit], sweeps: bool) -> Shader {
    let mut shader = shader.clone();
    let mut set: FxHashSet<_> = edits.iter().copied().collect();
    if let Some(&Edit::Isolate { id, store }) = edits.last() {
        set.extend(unwraps_around(&shader, id));
        let position = stored_position(&shader[store]);
        shader[store].srcs[position] = id.into();
    }
    for index in 0..shader.functions.len() {
        let Some(mut body) = shader.functions[index].body.take() else { continue };
        Surgery {
            shader: &mut shader,
            edits: &set,
            merged: FxHashMap::default(),
            gone: FxHashSet::default(),
        }
        .perform(&mut body);
        body.locals.retain(|&id| !set.contains(&Edit::Variable(id)));
        shader.functions[index].body = Some(body);
    }
    shader.globals.retain(|&id| !set.contains(&Edit::Variable(id)));
    retain(&mut shader.header.fields, &set, Edit::Field);
    retain(&mut shader.structs, &set, Edit::Struct);
    retain(&mut shader.printf_formats, &set, Edit::Format);
    retain(&mut shader.functions, &set, Edit::Function);
    for edit in edits {
        if let &Edit::Shortcut { id, operand } = edit {
            make_copy(&mut shader, id, operand);
        }
    }
    shader.instrs.values_mut().for_each(|instr| instr.comment = CommentId::default());

    let passes = edits
        .iter()
        .filter_map(|edit| if let Edit::Passes(passes) = edit { Some(*passes) } else { None });
    // Passes may count on valid IR.
    if validate(&shader).is_empty() {
        let pipelines = passes
            .chain(sweeps.then_some("opt_dce"))
            .filter_map(|passes| passes.parse::<Pipeline>().ok());
        pipelines.for_each(|pipeline| pipeline.run(&mut shader));
    }
    shader
}

fn retain<T>(list: &mut Vec<T>, edits: &FxHashSet<Edit>, edit: fn(usize) -> Edit) {
    let mut indices = 0..;
    list.retain(|_| indices.next().is_some_and(|index| !edits.contains(&edit(index))));
}

/// Which operand of a store is its value.
pub fn stored_position(store: &Instr) -> usize {
    usize::from(store.intrinsic_op() == Some(IntrinsicOp::StoreDeref))
}

fn unwraps_around(shader: &Shader, id: InstrId) -> Vec<Edit> {
    let mut unwraps = Vec::new();
    for &item in
        shader.bodies().flat_map(|body| &body.items).take_while(|&&item| item != Item::Instr(id))
    {
        if let Item::Else(_) | Item::Close(_) = item {
            unwraps.pop();
        }
        if let Item::Open(id) | Item::Else(id) = item {
            unwraps.push(Edit::Unwrap { id, keeps_first: item == Item::Open(id) });
        }
    }
    unwraps
}

fn make_copy(shader: &mut Shader, id: InstrId, operand: usize) {
    let Some(&source) = shader[id].srcs.get(operand) else { return };
    let last = shader.shape_of(source).components.saturating_sub(1);
    let source =
        source.swizzled((0..shader[id].shape().components).map(|component| component.min(last)));
    let instr = &mut shader[id];
    (instr.kind, instr.srcs) = (Kind::Alu(AluOp::Mov, AluFlags::default()), [source][..].into());
}

/// The `if`s that hold a `break` of the loop around them.
pub fn loop_exits(shader: &Shader) -> FxHashSet<InstrId> {
    let (mut open, mut exits) = (Vec::new(), FxHashSet::default());
    for &item in shader.bodies().flat_map(|body| &body.items) {
        match item {
            Item::Open(id) => open.push(id),
            Item::Close(_) => _ = open.pop(),
            Item::Instr(id) if shader[id].kind == Kind::Jump(Jump::Break) => {
                exits.extend(
                    open.iter().rev().take_while(|&&construct| shader[construct].kind == Kind::If),
                );
            }
            _ => {}
        }
    }
    exits
}

struct Surgery<'a> {
    shader: &'a mut Shader,
    edits: &'a FxHashSet<Edit>,
    /// The blocks that lost the brace in front of them, and those that they are now part of.
    merged: FxHashMap<BlockId, BlockId>,
    /// The values that are no longer defined.
    gone: FxHashSet<InstrId>,
}

/// An `if` or loop that is being walked through.
struct Open {
    id: InstrId,
    has_braces: bool,
    /// Whether what is in each of its two parts stays.
    keeps: [bool; 2],
    part: usize,
    /// Whether the innermost loop is still one.
    is_in_loop: bool,
}

impl Surgery<'_> {
    fn perform(mut self, body: &mut Body) {
        body.items = self.cut(&body.items);
        body.outputs.retain(|id| !self.gone.contains(id));
        let mut zeros = Vec::new();
        self.mend_phis(body, &mut zeros);
        for id in body.nodes().collect::<Vec<_>>() {
            for position in 0..self.shader[id].srcs.len() {
                let old = self.shader[id].srcs[position].value;
                if self.gone.contains(&old) {
                    self.shader[id].srcs[position].value =
                        self.zero(body, &mut zeros, self.shader[old].shape());
                }
            }
        }
        let start = body.items.len().min(1);
        body.items.splice(start..start, zeros.into_iter().map(Item::Instr));
    }

    fn cut(&mut self, items: &[Item]) -> Vec<Item> {
        let (mut kept, mut open) = (Vec::new(), Vec::<Open>::new());
        // The block that the last kept item is in, until a brace ends it.
        let mut block = None;
        let mut is_in_merged_block = false;
        for &item in items {
            let is_alive = open.last().is_none_or(|outer| outer.keeps[outer.part]);
            let is_in_loop = open.last().is_none_or(|outer| outer.is_in_loop);
            let is_kept = match item {
                Item::Open(id) => {
                    let unwraps =
                        |keeps_first| self.edits.contains(&Edit::Unwrap { id, keeps_first });
                    let stays = is_alive && !self.edits.contains(&Edit::Remove(id));
                    let has_braces = stays && !unwraps(true) && !unwraps(false);
                    let keeps = [stays && !unwraps(false), stays && !unwraps(true)];
                    let is_in_loop =
                        if self.shader[id].kind == Kind::If { is_in_loop } else { has_braces };
                    open.push(Open { id, has_braces, keeps, part: 0, is_in_loop });
                    has_braces
                }
                Item::Else(id) => open.last_mut().filter(|own| own.id == id).is_some_and(|own| {
                    own.part = 1;
                    own.has_braces
                }),
                Item::Close(_) => open.pop().is_some_and(|own| own.has_braces),
                Item::Block(id) if is_alive => {
                    is_in_merged_block = block.is_some();
                    self.merged.insert(id, *block.get_or_insert(id));
                    !is_in_merged_block
                }
                Item::Instr(id) => {
                    let is_stranded = !is_in_loop
                        && matches!(self.shader[id].kind, Kind::Jump(Jump::Break | Jump::Continue));
                    let stays = is_alive && !is_stranded && !self.edits.contains(&Edit::Remove(id));
                    let stays = stays && (!is_in_merged_block || self.resolve_phi(id, block));
                    self.gone.extend((!stays).then_some(id));
                    stays
                }
                Item::Block(_) | Item::Gap(_) => is_alive,
            };
            if is_kept && matches!(item, Item::Open(_) | Item::Else(_) | Item::Close(_)) {
                block = None;
            }
            kept.extend(is_kept.then_some(item));
        }
        kept
    }

    /// A phi in the middle of a block becomes a copy of what came from that block, if anything did.
    fn resolve_phi(&mut self, id: InstrId, block: Option<BlockId>) -> bool {
        let Kind::Phi(predecessors) = &self.shader[id].kind else { return true };
        let position = predecessors.iter().position(|from| self.merged.get(from) == block.as_ref());
        position.map(|position| make_copy(self.shader, id, position)).is_some()
    }

    /// Gives each phi an operand for just the predecessors that its block now has.
    fn mend_phis(&mut self, body: &mut Body, zeros: &mut Vec<InstrId>) {
        if body.is_fragment {
            return;
        }
        let (cfg, mut blocks) = (Cfg::of(self.shader, body), 0_usize);
        for item in body.items.clone() {
            blocks += usize::from(matches!(item, Item::Block(_)));
            let Item::Instr(id) = item else { continue };
            let Kind::Phi(old) = self.shader[id].kind.clone() else { continue };
            let old: FxHashMap<_, _> = old
                .iter()
                .zip(self.shader[id].srcs.clone())
                .filter_map(|(from, src)| Some((*self.merged.get(from)?, src)))
                .collect();
            let predecessors = cfg.predecessors[blocks.saturating_sub(1)]
                .iter()
                .map(|&position| cfg.blocks[position]);
            let shape = self.shader[id].shape();
            let srcs = predecessors.clone().map(|from| {
                old.get(&from).copied().unwrap_or_else(|| self.zero(body, zeros, shape).into())
            });
            self.shader[id].srcs = srcs.collect();
            self.shader[id].kind = Kind::phi(predecessors);
        }
    }

    fn zero(&mut self, body: &mut Body, zeros: &mut Vec<InstrId>, shape: Shape) -> InstrId {
        zeros.iter().copied().find(|&zero| self.shader[zero].shape() == shape).unwrap_or_else(
            || {
                let mut zero = Instr::new(Kind::constant(&vec![0; shape.components.into()]), &[]);
                (zero.number, zero.shape) = (body.take_number(), shape);
                zeros.push(self.shader.instrs.alloc(zero));
                zeros[zeros.len() - 1]
            },
        )
    }
}
