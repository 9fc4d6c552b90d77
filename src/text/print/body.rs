//! Prints blocks and control flow.

use super::{Frame, LineId, Printer};
use crate::analysis::Structure;
use crate::ir::{BlockId, Body, InstrId, Item, Kind, Label};

/// The widths that line up the `=` of a function's instructions.
#[derive(Default)]
pub struct Columns {
    pub digits: usize,
    pub has_divergence: bool,
    /// The indent of an instruction without a result, in the current block.
    pub no_result: usize,
}

pub fn digits(number: u64) -> usize {
    number.checked_ilog10().unwrap_or(0) as usize + 1
}

pub fn divergence(divergent: Option<bool>) -> &'static str {
    divergent.map_or("", |divergent| if divergent { "div " } else { "con " })
}

impl Printer<'_> {
    pub(super) fn body(&mut self, function: usize, body: &Body, mut depth: usize) {
        let shader = self.shader;
        let (mut has_divergence, mut count) = (false, 0);
        for instr in body.instrs().map(|id| &shader[id]).filter(|instr| instr.has_value()) {
            has_divergence |= instr.divergent.is_some();
            count = count.max(instr.number + 1);
        }
        self.columns = Columns { digits: digits(count), has_divergence, no_result: 0 };
        self.number_blocks(body);
        // A fragment's edges are not all known, so it gets no comments about them.
        let structure = (!body.is_fragment).then(|| Structure::of(shader, body));

        let mut block = 0;
        for (index, &item) in body.items.iter().enumerate() {
            let (id, following) = (LineId::Item(item), &body.items[index + 1..]);
            if index == 0 || item.is_brace() {
                self.members.restart();
            }
            match item {
                Item::Block(label) => {
                    if self.block_numbers.get(label).is_none() && self.needs_brace(body, index) {
                        self.line(id, depth, &["}"]);
                    }
                    let edges = structure
                        .as_ref()
                        .map(|it| (&it.predecessors[block], &it.successors[block]));
                    self.block_label(label, depth, following, edges);
                    block += 1;
                }
                Item::Instr(instr) => {
                    self.instr_line(instr, depth);
                    if let Some(structure) = &structure
                        && !matches!(following, [Item::Instr(_), ..])
                    {
                        let last = LineId::Frame(function, Frame::LastSuccessors);
                        let id = following.first().copied().map_or(last, LineId::Successors);
                        self.start_line(id, depth);
                        self.pad(self.columns.no_result);
                        self.edges("// succs:", &structure.successors[block - 1]);
                        self.push("\n");
                    }
                }
                Item::Open(instr) => {
                    self.start_line(id, depth);
                    self.opening(instr);
                    depth += 1;
                }
                Item::Else(instr) if shader[instr].kind == Kind::If => {
                    self.line(id, depth - 1, &["} else {"])
                }
                Item::Else(_) => self.line(id, depth - 1, &["} continue {"]),
                Item::Close(_) => {
                    depth -= 1;
                    self.line(id, depth, &["}"]);
                }
                Item::Gap(_) => self.line(id, depth, &["..."]),
            }
        }
        if structure.is_some() {
            let end = LineId::Frame(function, Frame::EndBlock);
            self.line(end, depth, &["block b", &block.to_string(), ":"]);
        }
    }

    fn instr_line(&mut self, instr: InstrId, depth: usize) {
        let (item, debug_info) = (Item::Instr(instr), self.shader.debug_info.get(&instr));
        if let Some(source) = debug_info.and_then(|info| info.source.as_ref()) {
            self.line(LineId::Source(item), depth, &[source]);
        }
        self.start_line(LineId::Item(item), depth);
        self.instr(instr);
        if let Some(flags) = debug_info.and_then(|info| info.pass_flags.as_ref()) {
            self.write(format_args!(" {flags}"));
        }
        self.push("\n");
    }

    /// A fragment may close a brace that it never opened. That brace is printed only after a jump or
    /// before a phi, where the text would otherwise not read back.
    fn needs_brace(&self, body: &Body, index: usize) -> bool {
        let is_unlabelled =
            |item: &&Item| matches!(item, Item::Block(id) if self.block_numbers.get(*id).is_none());
        let Some(&Item::Instr(previous)) = body.items[..index].last() else { return false };
        let next = body.items[index..].iter().find(|item| !is_unlabelled(item));
        next.and_then(|next| next.node()).is_some_and(|next| {
            matches!(self.shader[previous].kind, Kind::Jump(_)) || self.shader[next].is_phi()
        })
    }

    /// Numbers blocks in program order. In a fragment they keep their labels, which may be
    /// mentioned outside it, and new ones take the next free numbers.
    fn number_blocks(&mut self, body: &Body) {
        let shader = self.shader;
        let mut next = 0;
        if body.is_fragment {
            let phis = body.instrs().filter_map(|id| {
                if let Kind::Phi(arms) = &shader[id].kind { Some(arms.iter()) } else { None }
            });
            next = 1;
            for block in phis.flatten().copied().chain(body.blocks()) {
                if let Label::Written(label) = shader.blocks[block].label {
                    self.block_numbers.insert(block, label);
                    next = next.max(label + 1);
                }
            }
        }
        for block in body
            .blocks()
            .filter(|&id| !body.is_fragment || shader.blocks[id].label == Label::Inserted)
        {
            self.block_numbers.insert(block, next);
            next += 1;
        }
    }

    fn block_label(
        &mut self,
        id: BlockId,
        depth: usize,
        following: &[Item],
        edges: Option<(&[usize], &[usize])>,
    ) {
        let shader = self.shader;
        let mut contents =
            following.iter().take_while(|item| matches!(item, Item::Instr(_) | Item::Gap(_)));
        let has_results = contents.any(|item| item.node().is_some_and(|id| shader[id].has_value()));
        let result_width =
            "32x16 % = ".len() + self.columns.digits + 4 * usize::from(self.columns.has_divergence);
        self.columns.no_result = if has_results { result_width } else { 0 };

        let Some(&number) = self.block_numbers.get(id) else { return };
        self.start_line(LineId::Item(Item::Block(id)), depth);
        self.push(divergence(shader.blocks[id].divergent));
        self.numbered("block b", number);
        self.push(":");
        match (edges, following) {
            (Some((predecessors, _)), [Item::Instr(_), ..]) => {
                self.pad(self.columns.no_result.saturating_sub("block b:".len() + digits(number)));
                self.edges("// preds:", predecessors);
            }
            (Some((predecessors, successors)), _) => {
                self.edges("  // preds:", predecessors);
                self.edges(", succs:", successors);
            }
            (None, _) => {}
        }
        self.push("\n");
    }

    fn edges(&mut self, title: &str, blocks: &[usize]) {
        self.push(title);
        blocks.iter().for_each(|&block| self.numbered(" b", block as u64));
    }

    fn opening(&mut self, id: InstrId) {
        let instr = &self.shader[id];
        if let Kind::Loop { divergent } = instr.kind {
            self.write(format_args!("{}loop", divergence(divergent)));
        } else {
            self.push("if ");
            self.operands(instr);
        }
        if let Some(hint) = self.shader.comment(instr) {
            self.write(format_args!("  // {hint}"));
        }
        self.push(" {\n");
    }
}
