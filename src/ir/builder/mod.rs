//! How passes change code.
//!
//! [`rewrite`] copies each function's items into a new list and shows the pass each instruction on
//! the way. What the pass builds goes in front of that instruction. So inserting is a push, and
//! splitting a block costs nothing extra.

mod emit;
mod prepend;

use super::*;
use la_arena::ArenaMap;
use rustc_hash::FxHashSet;
use std::{borrow::Cow, mem};

/// Why a pass leaves an instruction as it is. It becomes a warning.
pub type Refusal = String;

/// Builds code in front of the current instruction, and stamps it as coming from there.
pub struct Builder<'a> {
    pub shader: &'a mut Shader,
    journal: &'a mut Journal,
    /// The function as rewritten so far.
    body: Body,
    block: BlockId,
    /// Counts the labels and gaps so far.
    stretch: u32,
    outputs: FxHashSet<InstrId>,
    current: InstrId,
    /// Whether the current instruction has been placed or removed.
    is_settled: bool,
    replacements: ArenaMap<InstrId, InstrId>,
}

/// Calls `visit` for each instruction of each function, in program order.
pub fn rewrite(
    shader: &mut Shader,
    journal: &mut Journal,
    mut visit: impl FnMut(&mut Builder) -> Result<(), Refusal>,
) {
    let placeholder = la_arena::RawIdx::from_u32(0);
    let mut builder = Builder {
        shader,
        journal,
        body: Body::default(),
        block: BlockId::from_raw(placeholder),
        stretch: 0,
        outputs: FxHashSet::default(),
        current: InstrId::from_raw(placeholder),
        is_settled: false,
        replacements: ArenaMap::default(),
    };
    // A block that was split hands its successors over to its last piece.
    let mut last_pieces = ArenaMap::default();
    for function in 0..builder.shader.functions.len() {
        let Some(body) = builder.shader.functions[function].body.take() else { continue };
        builder.outputs = body.outputs.iter().copied().collect();
        builder.body = body;
        builder.rewrite_body(&mut visit, &mut last_pieces);
        builder.shader.functions[function].body = Some(mem::take(&mut builder.body));
    }
}

impl Builder<'_> {
    fn rewrite_body(
        &mut self,
        visit: &mut dyn FnMut(&mut Builder) -> Result<(), Refusal>,
        last_pieces: &mut ArenaMap<BlockId, BlockId>,
    ) {
        let capacity = self.body.items.len();
        let items = mem::replace(&mut self.body.items, Vec::with_capacity(capacity));
        let mut original_block = self.block;
        let mut phis = Vec::new();
        for item in items {
            if let Some(id) = item.node() {
                self.apply_replacements(id);
            }
            match item {
                Item::Instr(id) => {
                    if self.shader[id].is_phi() {
                        phis.push(id);
                    }
                    self.offer(id, visit);
                    if self.block != original_block {
                        last_pieces.insert(original_block, self.block);
                    }
                }
                Item::Block(block) => {
                    (self.block, original_block) = (block, block);
                    self.stretch += 1;
                    self.body.items.push(item);
                }
                _ => {
                    self.stretch += 1;
                    self.body.items.push(item);
                }
            }
        }

        // Only phis can refer to what comes after them.
        for phi in phis {
            self.apply_replacements(phi);
            if let Kind::Phi(predecessors) = &mut self.shader[phi].kind {
                for block in predecessors {
                    *block = last_pieces.get(*block).copied().unwrap_or(*block);
                }
            }
        }
        for output in &mut self.body.outputs {
            *output = self.replacements.get(*output).copied().unwrap_or(*output);
        }
    }

    fn offer(&mut self, id: InstrId, visit: &mut dyn FnMut(&mut Builder) -> Result<(), Refusal>) {
        (self.current, self.is_settled) = (id, false);
        if let Err(reason) = visit(self) {
            let instr = &self.shader[id];
            self.journal.warn(Some(instr.span), format!("this {} stays: {reason}", instr.name()));
        }
        if !self.is_settled {
            self.body.items.push(Item::Instr(id));
        }
    }

    fn apply_replacements(&mut self, id: InstrId) {
        for src in &mut self.shader.instrs[id].srcs {
            src.value = self.replacements.get(src.value).copied().unwrap_or(src.value);
        }
    }

    // The current instruction.

    pub fn id(&self) -> InstrId {
        self.current
    }

    pub fn instr(&self) -> &Instr {
        &self.shader[self.current]
    }

    pub fn block(&self) -> BlockId {
        self.block
    }

    /// Instructions with the same number follow each other with no label, brace or gap between them.
    pub fn stretch(&self) -> u32 {
        self.stretch
    }

    /// Whether the code that a fragment leaves out may use it, so that it must keep its number.
    pub fn is_output(&self) -> bool {
        self.outputs.contains(&self.current)
    }

    /// Changes it in place. It keeps its value, so its uses stay as they are.
    pub fn edit(&mut self) -> &mut Instr {
        self.stamp(self.current);
        &mut self.shader[self.current]
    }

    /// Makes it another ALU op. Of its flags, only `exact` says something about that one too.
    pub fn turn_into(&mut self, name: &str, srcs: &[Src]) {
        let instr = self.edit();
        let exact = matches!(instr.kind, Kind::Alu(_, flags) if flags.exact);
        instr.kind = Kind::Alu(AluOp::named(name), AluFlags { exact, ..AluFlags::default() });
        instr.srcs = srcs.into();
    }

    /// Makes it a constant.
    pub fn turn_into_constant(&mut self, values: &[u64]) {
        let instr = self.edit();
        (instr.kind, instr.comment) = (Kind::Const(values.into()), None);
        instr.srcs.clear();
    }

    /// Replaces it with what an operand reads: directly if possible, else as a `mov`.
    pub fn forward(&mut self, src: Src) {
        match self.shader.whole_value(src).filter(|_| !self.is_output()) {
            Some(value) => self.replace_with(value.into()),
            None => self.turn_into("mov", &[src]),
        }
    }

    /// Puts it here. What is built next follows it.
    pub fn place(&mut self) -> Src {
        self.stamp(self.current);
        self.body.items.push(Item::Instr(self.current));
        self.is_settled = true;
        self.current.into()
    }

    pub fn remove(&mut self) {
        self.stamp(self.current);
        self.is_settled = true;
    }

    /// Makes the code after it use `value` instead.
    pub fn redirect_uses(&mut self, value: Src) {
        self.replacements.insert(self.current, value.value);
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
