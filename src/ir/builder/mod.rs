//! How passes change code.
//!
//! [`rewrite`] shows a pass each instruction in turn, and what the pass builds goes in front of that
//! instruction. The function's items are copied into a new list, in runs between the changes. So
//! inserting is a push, splitting a block costs nothing extra, and a pass that changes nothing copies nothing.

mod branch;
mod emit;

use super::*;
use crate::limits::Exceeded;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{borrow::Cow, mem};

/// Why a pass leaves an instruction as it is, in words for a warning.
pub type Refusal = String;

macro_rules! refusal_from {
    ($($error:ty),*) => {$(
        impl From<$error> for Refusal {
            fn from(error: $error) -> Self {
                error.to_string()
            }
        }
    )*};
}

refusal_from!(Exceeded, ImageError, LayoutError, PrintfError);

/// Builds code in front of the current instruction, and stamps it as coming from there.
pub struct Builder<'a> {
    pub shader: &'a mut Shader,
    journal: &'a mut Journal,
    /// The function. Its items are the new list so far.
    body: Body,
    /// The old list. The walk goes on at `next`, and all before `settled` has been copied or dropped.
    original: Vec<Item>,
    next: usize,
    settled: usize,
    current: InstrId,
    around: Nesting,
    /// How many instructions the shader had before.
    first_new: usize,
    outputs: FxHashSet<InstrId>,
    /// For each instruction, what its users are to read. It is empty until something is replaced.
    replacements: Vec<InstrId>,
    /// The phis so far. Only a phi can refer to what comes after it, so each is mended at the end.
    phis: Vec<InstrId>,
    /// A block that was split hands its successors over to its last piece.
    last_pieces: FxHashMap<BlockId, BlockId>,
}

/// What is around the place where the builder is.
struct Nesting {
    /// The block that code goes into. It differs from `original_block` once that has been split.
    block: BlockId,
    original_block: BlockId,
    /// How many `if`s and loops there are.
    depth: usize,
    /// The position in the old list that all this holds for.
    known_up_to: usize,
}

/// Calls `visit` for each instruction of each function, in program order.
pub fn rewrite(
    shader: &mut Shader,
    journal: &mut Journal,
    visit: impl FnMut(&mut Builder) -> Result<(), Refusal>,
) {
    rewrite_where(shader, journal, |_, _| true, visit);
}

/// The same for the instructions that pass a test. The others cost only a few steps each.
pub fn rewrite_where(
    shader: &mut Shader,
    journal: &mut Journal,
    is_wanted: impl Fn(&Shader, InstrId) -> bool,
    mut visit: impl FnMut(&mut Builder) -> Result<(), Refusal>,
) {
    let mut b = Builder::new(shader, journal);
    for function in 0..b.shader.functions.len() {
        let Some(body) = b.shader.functions[function].body.take() else { continue };
        b.start(body);
        while b.advance(&is_wanted) {
            if let Err(reason) = visit(&mut b) {
                b.journal.leave(&b.shader[b.current], reason);
            }
        }
        b.shader.functions[function].body = Some(b.finish());
    }
}

/// Builds code for a function that stands nowhere in it yet.
pub(super) fn build_items<T>(
    shader: &mut Shader,
    journal: &mut Journal,
    body: &mut Body,
    origin: InstrId,
    build: impl FnOnce(&mut Builder) -> T,
) -> (Vec<Item>, T) {
    let mut b = Builder::new(shader, journal);
    let block = b.shader.new_block();
    (b.current, b.around) = (origin, Nesting::at_top(block));
    (b.body.items, b.body.next_number) = (vec![Item::Block(block)], body.next_number);
    let outcome = build(&mut b);
    body.next_number = b.body.next_number;
    body.locals.append(&mut b.body.locals);
    (b.body.items, outcome)
}

impl<'a> Builder<'a> {
    fn new(shader: &'a mut Shader, journal: &'a mut Journal) -> Self {
        let placeholder = la_arena::RawIdx::from_u32(0);
        Self {
            first_new: shader.instrs.len(),
            shader,
            journal,
            body: Body::default(),
            original: Vec::new(),
            next: 0,
            settled: 0,
            current: InstrId::from_raw(placeholder),
            around: Nesting::at_top(BlockId::from_raw(placeholder)),
            outputs: FxHashSet::default(),
            replacements: Vec::new(),
            phis: Vec::new(),
            last_pieces: FxHashMap::default(),
        }
    }

    fn start(&mut self, mut body: Body) {
        self.original = mem::take(&mut body.items);
        self.outputs = body.outputs.iter().copied().collect();
        (self.body, self.next, self.settled) = (body, 0, 0);
        self.around = Nesting::at_top(self.around.block);
    }

    /// Goes to the next instruction that is wanted, if there is one. All that it passes get their
    /// replaced operands on the way.
    #[inline(always)]
    fn advance(&mut self, is_wanted: impl Fn(&Shader, InstrId) -> bool) -> bool {
        loop {
            // A pass spends most of its time in this search. It writes nothing, which keeps it in registers.
            let (shader, replacements) = (&*self.shader, &self.replacements[..]);
            let needs_work = |id| {
                is_wanted(shader, id)
                    || shader[id].is_phi()
                    || reads_replaced(&shader[id], replacements)
            };
            let rest = &self.original[self.next..];
            let Some(skipped) = rest.iter().position(|item| item.node().is_some_and(needs_work))
            else {
                return false;
            };
            let item = rest[skipped];
            self.next += skipped + 1;
            self.current = item.node().unwrap_or(self.current);
            replace_operands(&mut self.shader[self.current], replacements);
            if self.instr().is_phi() {
                self.phis.push(self.current);
            }
            if matches!(item, Item::Instr(_)) && is_wanted(self.shader, self.current) {
                return true;
            }
        }
    }

    fn finish(&mut self) -> Body {
        let (mut body, original) = (mem::take(&mut self.body), mem::take(&mut self.original));
        for phi in self.phis.drain(..) {
            replace_operands(&mut self.shader[phi], &self.replacements);
            follow_splits(&mut self.shader[phi], &self.last_pieces);
        }
        if body.items.is_empty() {
            body.items = original;
        } else {
            body.items.extend(&original[self.settled..]);
        }
        for output in &mut body.outputs {
            *output = self.replacements.get(index_of(*output)).copied().unwrap_or(*output);
        }
        body
    }

    /// Few passes ask, so the labels and braces are only read when one does.
    fn around(&mut self) -> &mut Nesting {
        let around = &mut self.around;
        for &item in &self.original[around.known_up_to..self.next] {
            match item {
                Item::Block(block) => (around.block, around.original_block) = (block, block),
                Item::Open(_) => around.depth += 1,
                Item::Close(_) => around.depth = around.depth.saturating_sub(1),
                _ => {}
            }
        }
        around.known_up_to = self.next;
        around
    }

    /// Adds an item in front of the current instruction.
    #[inline(always)]
    fn emit(&mut self, item: Item) {
        if self.settled + 1 < self.next {
            self.catch_up();
        }
        self.body.items.push(item);
    }

    /// Copies the items in front of the current instruction that have not been copied yet.
    fn catch_up(&mut self) {
        if self.body.items.is_empty() {
            // Room that is never written costs nothing, and to outgrow it would copy all.
            self.body.items.reserve(2 * self.original.len());
            self.journal.stamps.reserve(self.original.len());
        }
        let current = self.next - 1;
        self.body.items.extend(&self.original[self.settled.min(current)..current]);
        self.settled = self.settled.max(current);
    }

    /// For a front end: what is built next comes from this place in the source, and has these flags.
    #[cfg(feature = "source")]
    pub(crate) fn stand_for(&mut self, span: Span, flags: AluFlags) {
        let instr = &mut self.shader[self.current];
        (instr.span, instr.kind) = (span, Kind::Alu(AluOp::Mov, flags));
    }

    /// Adds a variable to this function if it is a local one, and else to the shader.
    pub(crate) fn declare(&mut self, variable: Variable) -> VarId {
        let is_local = variable.storage == Storage::FunctionTemp;
        let id = self.shader.variables.alloc(variable);
        if is_local { &mut self.body.locals } else { &mut self.shader.globals }.push(id);
        id
    }

    // The current instruction.

    pub fn id(&self) -> InstrId {
        self.current
    }

    pub fn instr(&self) -> &Instr {
        &self.shader[self.current]
    }

    pub(crate) fn block(&mut self) -> BlockId {
        self.around().block
    }

    /// How many `if`s and loops are around it.
    pub(crate) fn depth(&mut self) -> usize {
        self.around().depth
    }

    /// Whether the code that a fragment leaves out may use it, so that it must keep its number.
    pub(crate) fn is_output(&self) -> bool {
        self.outputs.contains(&self.current)
    }

    /// Changes it in place. It keeps its value, so its uses stay as they are.
    pub fn edit(&mut self) -> &mut Instr {
        self.stamp(self.current);
        &mut self.shader[self.current]
    }

    /// Makes it another ALU op. It stays exact if it was.
    pub fn turn_into_op(&mut self, op: AluOp, srcs: &[Src]) {
        let instr = self.edit();
        instr.kind = Kind::Alu(op, instr.flags().inherited_by(op));
        instr.set_operands(srcs);
    }

    /// Makes it a constant.
    pub fn turn_into_constant(&mut self, values: &[u64]) {
        let instr = self.edit();
        (instr.kind, instr.comment) = (Kind::constant(values), CommentId::default());
        instr.srcs.clear();
    }

    /// Replaces it with what an operand reads: directly if possible, else as a `mov`.
    pub fn forward(&mut self, src: Src) {
        match self.shader.whole_value(src).filter(|_| !self.is_output()) {
            Some(value) => self.replace_with(value.into()),
            None => self.turn_into_op(AluOp::Mov, &[src]),
        }
    }

    /// Puts it here. What is built next follows it.
    pub fn place(&mut self) -> Src {
        self.remove();
        self.emit(Item::Instr(self.current));
        self.current.into()
    }

    pub fn remove(&mut self) {
        self.stamp(self.current);
        self.catch_up();
        self.settled = self.next;
    }

    /// Makes the code after it use `value` instead. A swizzled one gets a `mov` first, since not every
    /// user can swizzle.
    pub fn redirect_uses(&mut self, value: Src) {
        let value = self.value(value);
        if self.replacements.is_empty() {
            self.replacements.extend(self.shader.instrs.iter().map(|(id, _)| id));
        }
        self.replacements[index_of(self.current)] = value.value;
    }

    /// Removes it, and makes its users read `value`.
    pub fn replace_with(&mut self, value: Src) {
        self.redirect_uses(value);
        self.remove();
    }

    /// Gives the reason for what is built or changed next.
    #[inline]
    pub fn remark(&mut self, remark: impl Into<Cow<'static, str>>) {
        self.journal.remark(remark);
    }

    pub fn warn(&mut self, message: String) {
        self.journal.warn(Some(self.shader[self.current].span), message);
    }

    #[inline]
    pub fn shape(&self, src: Src) -> Shape {
        self.shader.shape_of(src)
    }

    #[inline(always)]
    fn stamp(&mut self, id: InstrId) {
        self.journal.stamp(Entity::Instr(id), Entity::Instr(self.current));
    }
}

impl Nesting {
    fn at_top(block: BlockId) -> Self {
        Self { block, original_block: block, depth: 0, known_up_to: 0 }
    }
}

#[inline(always)]
fn reads_replaced(instr: &Instr, replacements: &[InstrId]) -> bool {
    !replacements.is_empty()
        && instr.reads_any(|value| replacements.get(index_of(value)) != Some(&value))
}

#[inline]
fn replace_operands(instr: &mut Instr, replacements: &[InstrId]) {
    if !replacements.is_empty() {
        for src in &mut instr.srcs {
            src.value = replacements.get(index_of(src.value)).copied().unwrap_or(src.value);
        }
    }
}

/// Makes a phi name the last piece of each of its predecessors.
fn follow_splits(phi: &mut Instr, last_pieces: &FxHashMap<BlockId, BlockId>) {
    if let Kind::Phi(blocks) = &phi.kind
        && !last_pieces.is_empty()
        && blocks.iter().any(|block| last_pieces.contains_key(block))
    {
        phi.kind = Kind::phi(blocks.iter().map(|block| *last_pieces.get(block).unwrap_or(block)));
    }
}
