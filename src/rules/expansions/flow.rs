//! Connects the phis of an expansion to their blocks, and holds its control flow to the validator.
//!
//! Neither depends on sizes, so both are done once, on a function in which all values are alike.

use super::expansion::{Action, Expansion, Line, Operand};
use super::pieces::mistake_at;
use crate::ir::*;
use crate::text::syntax::Result;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Labels {
    /// The block that each `block b1:` stands in.
    pub blocks: FxHashMap<u64, usize>,
    /// By the position of each phi's line.
    pub of_phis: FxHashMap<usize, Vec<u64>>,
}

pub fn connect(expansion: &mut Expansion, labels: &Labels) -> Result<()> {
    let mut shader = Shader::default();
    let (body, instrs) = outline(expansion, &mut shader);
    let (graph, mut block) = (FlowGraph::of(&shader, &body), 0);
    for (position, line) in expansion.body.iter_mut().enumerate() {
        block += usize::from(line.action.starts_block());
        if let Some(written) = labels.of_phis.get(&position) {
            let sources = sources(line, written, labels, &graph.predecessors[block])?;
            shader[instrs[position]].kind = Kind::phi(sources.iter().map(|&it| graph.blocks[it]));
            line.action = Action::Phi(sources);
        }
    }
    shader.functions.push(Function { name: "expansion".into(), signature: None, body: Some(body) });
    match validate(&shader).first() {
        // Its values have names, and no numbers of their own.
        Some(Violation { instr, message, .. }) => {
            Err(mistake_at(&shader[*instr].span.range(), message.replace("%0.", "%")))
        }
        None => Ok(()),
    }
}

/// The block that each operand of a phi arrives from. Without labels, they are in program order.
fn sources(phi: &Line, written: &[u64], labels: &Labels, actual: &[usize]) -> Result<Vec<usize>> {
    let count = actual.len();
    if phi.operands.len() != count || count == 0 {
        let message = format!(
            "a phi needs one operand for each block that leads to it, which here is {count}"
        );
        return Err(mistake_at(&phi.range, message));
    } else if written.is_empty() {
        return Ok(actual.to_vec());
    }
    let block_of = |label: &u64| match labels.blocks.is_empty() {
        true => usize::try_from(*label).ok(),
        false => labels.blocks.get(label).copied(),
    };
    let sources: Vec<_> = written.iter().filter_map(block_of).collect();
    if sources.len() != count || !actual.iter().all(|block| sources.contains(block)) {
        let message =
            "these labels are not those of the blocks that lead here; they may be left out";
        return Err(mistake_at(&phi.range, message));
    }
    Ok(sources)
}

/// A function with the same control flow and the same uses, and the instruction for each line.
fn outline(expansion: &Expansion, shader: &mut Shader) -> (Body, Vec<InstrId>) {
    let mut add = |name: &str| {
        let instr = Instr { shape: Shape::scalar(1), ..Instr::new(Kind::Undef, &[]) };
        let id = shader.instrs.alloc(instr);
        shader.debug_info.entry(id).or_default().name = Some(name.into());
        id
    };
    let values: Vec<_> = expansion.values.iter().map(|name| add(name)).collect();
    let number = add("number");
    let instr_of = |line: &Line| line.value.map_or_else(|| add("line"), |value| values[value]);
    let instrs: Vec<_> = expansion.body.iter().map(instr_of).collect();

    let mut items = vec![Item::Block(shader.new_block()), Item::Instr(number)];
    items.extend(values[..expansion.head.operands].iter().copied().map(Item::Instr));
    let mut open = Vec::new();
    for (line, &id) in expansion.body.iter().zip(&instrs) {
        let src = |operand: &Operand| match operand {
            Operand::Value { value, .. } => Src::from(values[*value]),
            Operand::Number(_) => number.into(),
        };
        shader[id].srcs = line.operands.iter().map(src).collect();
        shader[id].span = Span::new(line.range.start, line.range.end);
        let (kind, item) = match line.action {
            Action::If => (Kind::If, Item::Open(id)),
            Action::Loop => (Kind::Loop { divergent: None }, Item::Open(id)),
            Action::Else => (Kind::Undef, Item::Else(open.last().copied().unwrap_or(id))),
            Action::Close => (Kind::Undef, Item::Close(open.pop().unwrap_or(id))),
            Action::Jump(jump) => (Kind::Jump(jump), Item::Instr(id)),
            _ => (Kind::Undef, Item::Instr(id)),
        };
        shader[id].kind = kind;
        items.push(item);
        if let Item::Open(id) = item {
            open.push(id);
        }
        if item.is_brace() {
            items.push(Item::Block(shader.new_block()));
        }
    }
    (Body { items, ..Body::default() }, instrs)
}
