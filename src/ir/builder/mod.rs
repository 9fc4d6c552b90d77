//! How passes change code.
//!
//! [`rewrite`] shows a pass each instruction in turn, and what the pass builds goes in front of that
//! instruction. The function's items are copied into a new list as far as the last change. So inserting
//! is a push, splitting a block costs nothing extra, and a pass that changes nothing copies nothing.

mod branch;
mod emit;

use super::*;
use la_arena::ArenaMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::{borrow::Cow, mem};

/// Why a pass leaves an instruction as it is. It becomes a warning.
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

refusal_from!(ImageError, LayoutError, PrintfError);

/// Builds code in front of the current instruction, and stamps it as coming from there.
pub struct Builder<'a> {
    pub shader: &'a mut Shader,
    journal: &'a mut Journal,
    /// The function as rewritten so far.
    body: Body,
    /// Its items as they were, the position of the current one, and how many have been dealt with.
    original: Vec<Item>,
    position: usize,
    settled: usize,
    current: InstrId,
    block: BlockId,
    original_block: BlockId,
    /// Counts the labels, braces and gaps so far.
    stretch: u32,
    /// How many `if`s and loops are around this place.
    depth: usize,
    /// Whether a loop or a jump was built, which the control-flow editor has to repair.
    has_new_paths: bool,
    outputs: FxHashSet<InstrId>,
    /// For each instruction, what its users are to read. It is empty until something is replaced.
    replacements: Vec<InstrId>,
    /// Those so far. Only a phi can refer to what comes after it, so each is mended at the end.
    phis: Vec<InstrId>,
    /// A block that was split hands its successors over to its last piece.
    last_pieces: ArenaMap<BlockId, BlockId>,
}

/// Calls `visit` for each instruction of each function, in program order.
pub fn rewrite(
    shader: &mut Shader,
    journal: &mut Journal,
    mut visit: impl FnMut(&mut Builder) -> Result<(), Refusal>,
) {
    let mut builder = Builder::new(shader, journal);
    for function in 0..builder.shader.functions.len() {
        builder.visit(function, &mut visit);
    }
}

/// The same for one function.
pub fn rewrite_function(
    shader: &mut Shader,
    journal: &mut Journal,
    function: usize,
    mut visit: impl FnMut(&mut Builder) -> Result<(), Refusal>,
) {
    Builder::new(shader, journal).visit(function, &mut visit);
}

/// Builds code that stands nowhere yet, for a function that is being edited.
pub(super) fn build_items(
    shader: &mut Shader,
    journal: &mut Journal,
    body: &mut Body,
    origin: InstrId,
    build: impl FnOnce(&mut Builder),
) -> Vec<Item> {
    let mut builder = Builder::new(shader, journal);
    let block = builder.shader.new_block();
    (builder.current, builder.block, builder.original_block) = (origin, block, block);
    (builder.body.items, builder.body.next_number) = (vec![Item::Block(block)], body.next_number);
    build(&mut builder);
    body.next_number = builder.body.next_number;
    builder.body.items
}

/// Adds a function with the code that `build` makes, as a front end does.
pub fn build_function(
    shader: &mut Shader,
    journal: &mut Journal,
    name: &str,
    build: impl FnOnce(&mut Builder),
) {
    // The builder works in front of an instruction, so the function starts with one that then goes.
    let items = vec![
        Item::Block(shader.new_block()),
        Item::Instr(shader.instrs.alloc(Instr::new(Kind::Undef, &[]))),
    ];
    let body = Some(Body { items, has_braces: true, ..Body::default() });
    shader.functions.push(Function { name: name.into(), signature: Some("()".into()), body });
    let (function, mut builder) = (shader.functions.len() - 1, Builder::new(shader, journal));
    if builder.start(function).is_some() && builder.advance() {
        // A front end may also use a value that is not defined on a path that it knows to have ended.
        builder.has_new_paths = true;
        build(&mut builder);
        builder.remove();
        builder.finish(function);
    }
}

impl<'a> Builder<'a> {
    fn new(shader: &'a mut Shader, journal: &'a mut Journal) -> Self {
        let placeholder = la_arena::RawIdx::from_u32(0);
        Self {
            shader,
            journal,
            body: Body::default(),
            original: Vec::new(),
            position: 0,
            settled: 0,
            current: InstrId::from_raw(placeholder),
            block: BlockId::from_raw(placeholder),
            original_block: BlockId::from_raw(placeholder),
            stretch: 0,
            depth: 0,
            has_new_paths: false,
            outputs: FxHashSet::default(),
            replacements: Vec::new(),
            phis: Vec::new(),
            last_pieces: ArenaMap::default(),
        }
    }

    #[inline]
    fn visit(
        &mut self,
        function: usize,
        visit: &mut impl FnMut(&mut Builder) -> Result<(), Refusal>,
    ) {
        if self.start(function).is_some() {
            while self.advance() {
                visit(self).unwrap_or_else(|reason| self.refuse(&reason));
            }
            self.finish(function);
        }
    }

    fn start(&mut self, function: usize) -> Option<()> {
        self.body = self.shader.functions[function].body.take()?;
        self.original = mem::take(&mut self.body.items);
        self.outputs = self.body.outputs.iter().copied().collect();
        (self.position, self.settled) = (usize::MAX, 0);
        Some(())
    }

    /// Goes to the next instruction, if there is one.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        loop {
            self.position = self.position.wrapping_add(1);
            match self.original.get(self.position) {
                Some(&Item::Instr(id)) => {
                    self.current = id;
                    if self.shader[id].is_phi() {
                        self.phis.push(id);
                    }
                    self.apply_replacements(id);
                    return true;
                }
                Some(&item) => self.pass_over(item),
                None => return false,
            }
        }
    }

    #[inline]
    fn pass_over(&mut self, item: Item) {
        self.stretch += 1;
        match item {
            Item::Block(block) => (self.block, self.original_block) = (block, block),
            Item::Open(id) => {
                self.depth += 1;
                self.apply_replacements(id);
            }
            Item::Close(_) => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    fn finish(&mut self, function: usize) {
        let (mut body, original) = (mem::take(&mut self.body), mem::take(&mut self.original));
        let phis = mem::take(&mut self.phis);
        if !self.replacements.is_empty() || !body.items.is_empty() {
            for phi in phis {
                self.mend_phi(phi);
            }
        }
        if body.items.is_empty() {
            body.items = original;
        } else {
            body.items.extend(&original[self.settled..]);
        }
        for output in &mut body.outputs {
            *output = self.replacements.get(index_of(*output)).copied().unwrap_or(*output);
        }
        self.shader.functions[function].body = Some(body);
        if mem::take(&mut self.has_new_paths) {
            control_flow::edit_function(self.shader, self.journal, function, |editor| {
                editor.note_new_paths()
            });
        }
    }

    fn mend_phi(&mut self, id: InstrId) {
        let last_piece = |&block: &BlockId| self.last_pieces.get(block).copied().unwrap_or(block);
        if let Kind::Phi(blocks) = &self.shader[id].kind
            && blocks.iter().any(|block| last_piece(block) != *block)
        {
            self.shader[id].kind = Kind::phi(blocks.iter().map(last_piece));
        }
        self.apply_replacements(id);
    }

    #[inline(always)]
    fn apply_replacements(&mut self, id: InstrId) {
        let replacements = &self.replacements[..];
        let replacement = |value| replacements.get(index_of(value)).copied().unwrap_or(value);
        let instr = &mut self.shader[id];
        if !replacements.is_empty() && instr.reads_any(|value| replacement(value) != value) {
            for src in &mut instr.srcs {
                src.value = replacement(src.value);
            }
        }
    }

    fn refuse(&mut self, reason: &str) {
        self.warn(format!("this {} stays: {reason}", self.instr().name()));
    }

    /// Adds an item in front of the current instruction.
    fn emit(&mut self, item: Item) {
        self.catch_up();
        self.body.items.push(item);
    }

    fn catch_up(&mut self) {
        if self.settled < self.position {
            if self.body.items.is_empty() {
                self.body.items.reserve(2 * self.original.len());
            }
            self.body.items.extend(&self.original[self.settled..self.position]);
            self.settled = self.position;
        }
    }

    /// For a front end: what is built next comes from this place in the source, and has these flags.
    #[cfg(feature = "source")]
    pub(crate) fn stand_for(&mut self, span: Span, flags: AluFlags) {
        let instr = &mut self.shader[self.current];
        (instr.span, instr.kind) = (span, Kind::Alu(AluOp::Mov, flags));
    }

    /// For a front end that has failed: the function is unfinished, and is not to be repaired.
    #[cfg(feature = "source")]
    pub(crate) fn abandon(&mut self) {
        self.has_new_paths = false;
    }

    /// Adds a variable to this function if it is a local one, and else to the shader.
    #[cfg(feature = "source")]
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

    #[doc(hidden)]
    pub fn block(&self) -> BlockId {
        self.block
    }

    /// Instructions with the same number follow each other with no label, brace or gap between them.
    pub(crate) fn stretch(&self) -> u32 {
        self.stretch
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
        instr.srcs = SmallVec::from_slice(srcs);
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
        self.settled = self.position + 1;
    }

    /// Makes the code after it use `value` instead.
    pub fn redirect_uses(&mut self, value: Src) {
        if self.replacements.is_empty() {
            self.replacements.extend(self.shader.instrs.iter().map(|(id, _)| id));
        }
        self.replacements[index_of(self.current)] = value.value;
    }

    pub fn replace_with(&mut self, value: Src) {
        self.redirect_uses(value);
        self.remove();
    }

    /// Gives the reason for what is built or changed next.
    pub fn remark(&mut self, remark: impl Into<Cow<'static, str>>) {
        self.journal.remark(remark);
    }

    pub fn warn(&mut self, message: String) {
        self.journal.warn(Some(self.shader[self.current].span), message);
    }

    pub fn shape(&self, src: Src) -> Shape {
        self.shader.shape_of(src)
    }

    fn stamp(&mut self, id: InstrId) {
        self.journal.stamp(Subject::Instr(id), Subject::Instr(self.current));
    }
}
