//! The plain form: the same shader without its boilerplate, for reading.
//!
//! ```text
//! 32 %13 = load_const (0x000ffff0 = 1048560)
//! 1  %14 = ilt %12, %13 (0xffff0)                  %14 = ilt %12, 1048560
//! ```
//! It has a line for each line of Mesa's form, and one that is folded away is empty. So a line's number
//! means the same in both. Nothing reads it back.

mod declaration;
mod instr;
mod literal;
mod machine;
mod piece;

pub use piece::{Piece, Role};

use super::usage::Usage;
use super::{Frame, LineId, Listing, print};
use crate::analysis::{Allocation, variables_of_values};
use crate::ir::{BlockId, DerefStep, InstrId, Item, Shader, Text};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// The width of the plain form as text.
pub const PLAIN_COLUMNS: usize = 80;

/// Each use repeats a name, so a longer one would not help.
const LONGEST_NAME: usize = 24;
const MOST_INLINED_COMPONENTS: usize = 4;
const INDENTED_LEVELS: usize = 16;

/// The lines that are not folded away, wrapped to [`PLAIN_COLUMNS`].
pub fn print_plain(shader: &Shader) -> String {
    let listing = plain_listing(shader, &print(shader));
    let lines = listing.text.lines().filter(|line| !line.is_empty());
    lines.flat_map(|line| wrap(line, PLAIN_COLUMNS)).map(|row| row + "\n").collect()
}

/// `mesa` is the shader in Mesa's form.
pub fn plain_listing(shader: &Shader, mesa: &Listing) -> Listing {
    let (printer, mut listing) = (PlainPrinter::new(shader, mesa), Listing::default());
    for line in 0..mesa.lines.len() {
        let pieces = if printer.is_folded(line) { Vec::new() } else { printer.pieces(line) };
        printer.append(&mut listing, &pieces);
    }
    listing
}

/// Breaks a line at spaces where it can. What does not fit goes on below, a little further in.
pub fn wrap(line: &str, columns: usize) -> Vec<String> {
    let hang = (line.len() - line.trim_start().len() + 4).min(columns / 2);
    let (mut rows, mut rest, mut indent) = (Vec::new(), line, 0);
    while let Some((edge, _)) = rest.char_indices().nth(columns - indent) {
        let end = rest[..edge].rfind(' ').filter(|&space| space > edge / 2).unwrap_or(edge);
        rows.push(" ".repeat(indent) + rest[..end].trim_end());
        (rest, indent) = (rest[end..].trim_start(), hang);
    }
    rows.push(" ".repeat(indent) + rest);
    rows
}

pub struct PlainPrinter<'a> {
    shader: &'a Shader,
    mesa: &'a Listing,
    usage: Usage,
    /// The `sum` of `sum.2`.
    pub names: FxHashMap<InstrId, Text>,
    /// The constants and variables that stand where they are used.
    pub inlined: FxHashSet<InstrId>,
    pub allocation: Allocation,
    /// Whether functions have their braces. A lone one needs none.
    pub frames_functions: bool,
    /// Only a phi refers to a block, so the others need no label.
    named_blocks: FxHashSet<BlockId>,
    /// For each line, how many `if`s and loops are around it, and whether a function's braces are.
    depths: Vec<(usize, bool)>,
}

impl<'a> PlainPrinter<'a> {
    pub fn new(shader: &'a Shader, mesa: &'a Listing) -> Self {
        let mut names = variables_of_values(shader);
        let debug_names = shader.debug_info.iter();
        names.extend(debug_names.filter_map(|(&id, info)| Some((id, info.name.clone()?))));
        let nodes = || shader.bodies().flat_map(|body| body.nodes()).map(|id| &shader[id]);
        let used = nodes().flat_map(|instr| &instr.srcs).map(|src| src.value);
        Self {
            shader,
            mesa,
            usage: Usage::of(shader),
            names,
            inlined: used.filter(|&id| can_be_inlined(shader, id)).collect(),
            allocation: Allocation::of(shader),
            frames_functions: shader.bodies().nth(1).is_some(),
            named_blocks: nodes().flat_map(|it| it.incoming()).map(|(block, _)| block).collect(),
            depths: depths(mesa),
        }
    }

    /// Whether a reader can do without this line.
    pub fn is_folded(&self, line: usize) -> bool {
        match self.mesa.lines[line].0 {
            LineId::Field(_) | LineId::Successors(_) | LineId::Source(_) => true,
            LineId::Struct(_) | LineId::Printf(_) | LineId::Var(_) => false,
            LineId::Frame(function, Frame::Signature) => {
                self.shader.functions[function].body.is_some()
            }
            LineId::Frame(_, Frame::Open | Frame::Close) => !self.frames_functions,
            LineId::Frame(_, frame) => frame != Frame::Preamble,
            LineId::Item(Item::Instr(id)) => {
                self.inlined.contains(&id) || self.allocation.is_glue(id)
            }
            // A fragment's stray brace stands in the line of the block after it.
            LineId::Item(Item::Block(id)) => {
                self.mesa.block_numbers.contains_idx(id) && !self.named_blocks.contains(&id)
            }
            LineId::Item(Item::Else(_)) => matches!(
                self.mesa.lines[line + 1..],
                [(LineId::Item(Item::Block(arm)), _), (LineId::Item(Item::Close(_)), _), ..]
                    if !self.named_blocks.contains(&arm)
            ),
            LineId::Item(_) => false,
        }
    }

    /// All that a line says, folded or not.
    pub fn pieces(&self, line: usize) -> Vec<Piece<'a>> {
        match self.mesa.lines[line].0 {
            LineId::Item(Item::Instr(id) | Item::Open(id)) => self.instr(id),
            LineId::Var(id) => declaration::pieces(&self.shader.variables[id]),
            LineId::Item(Item::Block(id)) if self.mesa.block_numbers.contains_idx(id) => {
                vec![Piece::new(Role::Frame, "", self.label(id))]
            }
            _ => self.verbatim(line),
        }
    }

    /// A line as Mesa prints it, a word a piece.
    pub fn verbatim(&self, line: usize) -> Vec<Piece<'a>> {
        self.mesa.line(line).trim().split(' ').map(|word| Piece::setting(word, word)).collect()
    }

    /// Adds the next line. Returns the bytes within it of each piece that is marked.
    pub fn append(&self, listing: &mut Listing, pieces: &[Piece]) -> Vec<Range<usize>> {
        let (line, start) = (listing.lines.len(), listing.text.len());
        listing.lines.push((self.mesa.lines[line].0, start));
        let (depth, is_in_function) = self.depths[line];
        let depth = depth + usize::from(is_in_function && self.frames_functions);
        let (text, mut marked) = (&mut listing.text, Vec::new());
        for (position, piece) in pieces.iter().filter(|piece| !piece.is_quiet).enumerate() {
            match position {
                0 => text.extend(std::iter::repeat_n("  ", depth.min(INDENTED_LEVELS))),
                _ => text.push_str(piece.gap),
            }
            let column = text.len() - start;
            text.push_str(&piece.text);
            marked.extend(piece.is_marked.then_some(column..column + piece.text.len()));
        }
        text.push('\n');
        marked
    }

    /// `%2`, or `sum.2` if it belongs to a variable.
    fn name(&self, id: InstrId) -> String {
        if let Some(number) = self.allocation.numbers.get(&id) {
            return format!("r{number}");
        }
        let number = self.shader[id].number;
        // Mesa tells equal names apart with `#1` or `@1`, and here the number does that.
        let name = self.names.get(&id).and_then(|name| name.split(['#', '@']).next());
        match name.filter(|name| is_short_identifier(name)) {
            Some(name) => format!("{name}.{number}"),
            None => format!("%{number}"),
        }
    }

    fn label(&self, block: BlockId) -> String {
        format!("b{}:", self.mesa.block_numbers.get(block).unwrap_or(&0))
    }
}

fn is_short_identifier(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn can_be_inlined(shader: &Shader, id: InstrId) -> bool {
    match shader[id].deref().map(|deref| &deref.step) {
        Some(&DerefStep::Var(variable)) => {
            (1..=LONGEST_NAME).contains(&shader.variables[variable].name.len())
        }
        _ => (1..=MOST_INLINED_COMPONENTS).contains(&shader[id].constants().len()),
    }
}

fn depths(mesa: &Listing) -> Vec<(usize, bool)> {
    let (mut depth, mut is_in_function, mut depths) = (0_usize, false, Vec::new());
    for &(id, _) in &mesa.lines {
        if let LineId::Item(Item::Else(_) | Item::Close(_)) = id {
            depth = depth.saturating_sub(1);
        }
        is_in_function &= !matches!(id, LineId::Frame(_, Frame::Close));
        depths.push((depth, is_in_function));
        depth += usize::from(matches!(id, LineId::Item(Item::Open(_) | Item::Else(_))));
        is_in_function |= matches!(id, LineId::Frame(_, Frame::Open));
    }
    depths
}
