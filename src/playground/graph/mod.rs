//! The control-flow graphs of the comparison on view, ready to draw.

mod layout;
mod walk;

pub use walk::Walk;

use super::names::Names;
use super::{Session, TextRange};
use crate::analysis::{BasicBlock, LiveRanges, Structure};
use crate::diff::{Change, DiffSide};
use crate::ir::{Body, Item, Kind, Shader, Span};
use crate::text::Locator;
use layout::{Arrangement, WIDTH};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use walk::Walker;

/// In one shader. Nobody can follow a larger picture, and a page would be slow to draw it.
pub const MAX_BLOCKS: usize = 200;

const MARGIN: i32 = 8;
const TITLE_HEIGHT: i32 = 28;
const END_HEIGHT: i32 = 24;
const MOST_LIVE_STRETCHES: usize = 20_000;
const PREVIEW_LINES: usize = 4;
const PREVIEW_COLUMNS: usize = 33;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Graphs {
    pub before: Graph,
    pub after: Graph,
}

/// The width and the height that each node needs, in the order of [`Graph::nodes`]. Only whoever
/// draws the text can tell. A block without an entry has room for its preview.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NodeSizes {
    pub before: Vec<(u16, u16)>,
    pub after: Vec<(u16, u16)>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Graph {
    pub width: i32,
    pub height: i32,
    /// In program order, with each function's end after its blocks.
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    /// The name of each function and where it goes, if there are several.
    pub titles: Vec<(String, i32, i32)>,
    pub walks: Vec<Walk>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GraphNode {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    /// Its label or, if a fragment has none for it, its part in the control flow.
    pub name: String,
    pub is_end: bool,
    /// As in a pane: `+` for a new block, `-` for a lost one, `~` if its code differs.
    pub mark: char,
    pub instructions: usize,
    /// A few of its lines, cut to fit.
    pub preview: Vec<String>,
    /// Its first and last line in the pane, with the `if` that ends it.
    pub lines: Option<(usize, usize)>,
    /// The runs of code among those lines, without labels and comments: the first and last line of each.
    pub code: Vec<(usize, usize)>,
    /// The part of the input that its code goes back to.
    pub origin: Option<TextRange>,
    /// Positions among the nodes. It is among those that it dominates, unless no path reaches it.
    pub dominates: Vec<usize>,
    pub frontier: Vec<usize>,
    /// The values that are live into it, and out of it. It is missing if they are too many to list.
    pub live: Option<(Vec<String>, Vec<String>)>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GraphEdge {
    /// Positions among the nodes.
    pub from: usize,
    pub to: usize,
    pub points: Vec<(i32, i32)>,
    pub label: Option<&'static str>,
}

#[derive(Debug, thiserror::Error)]
pub enum GraphError {
    #[error("there is no result to draw")]
    NoResult,
    #[error("this shader has {0} blocks, and the graph draws up to {MAX_BLOCKS}")]
    TooManyBlocks(usize),
}

impl Session {
    /// The graphs of the last comparison.
    pub fn graphs(&self) -> Result<Graphs, GraphError> {
        self.graphs_with(&NodeSizes::default())
    }

    pub fn graphs_with(&self, sizes: &NodeSizes) -> Result<Graphs, GraphError> {
        let shown = self.shown.as_ref().ok_or(GraphError::NoResult)?;
        let count = |shader: &Shader| shader.bodies().flat_map(Body::blocks).count();
        let blocks = count(&shown.trail.before).max(count(&shown.trail.after));
        if blocks > MAX_BLOCKS {
            return Err(GraphError::TooManyBlocks(blocks));
        }
        let mut before = GraphBuilder::new(shown.side(false), &self.text).graph(&sizes.before);
        let mut after = GraphBuilder::new(shown.side(true), &self.text).graph(&sizes.after);
        share_changes(&mut before, &mut after, &shown.diff.before);
        Ok(Graphs { before, after })
    }
}

/// A block that only gained lines, or only lost some, has changed on both sides.
fn share_changes(before: &mut Graph, after: &mut Graph, earlier: &DiffSide) {
    let changed = Change::Changed.mark();
    for old in &mut before.nodes {
        let Some(line) = old.lines.and_then(|(first, _)| earlier.partners[first]) else { continue };
        let holds_line = |new: &&mut GraphNode| {
            new.lines.is_some_and(|(first, last)| (first..=last).contains(&line))
        };
        let Some(new) = after.nodes.iter_mut().find(holds_line) else { continue };
        if [(' ', changed), (changed, ' ')].contains(&(old.mark, new.mark)) {
            (old.mark, new.mark) = (changed, changed);
        }
    }
}

struct GraphBuilder<'a> {
    shader: &'a Shader,
    side: &'a DiffSide,
    names: Names<'a>,
    locator: Locator<'a>,
    graph: Graph,
}

impl<'a> GraphBuilder<'a> {
    fn new((side, shader): (&'a DiffSide, &'a Shader), input: &'a str) -> Self {
        let names = Names::new(shader, &side.listing, side.plain.as_ref());
        Self { shader, side, names, locator: Locator::new(input), graph: Graph::default() }
    }

    fn graph(mut self, sizes: &[(u16, u16)]) -> Graph {
        let has_titles = self.shader.bodies().nth(1).is_some();
        for function in &self.shader.functions {
            let Some(body) = &function.body else { continue };
            let top = self.graph.height + MARGIN + if has_titles { TITLE_HEIGHT } else { 0 };
            let sizes = sizes.get(self.graph.nodes.len()..).unwrap_or_default();
            let structure = Structure::of(self.shader, body);
            let arrangement = Arrangement::of(&structure, top, sizes);
            if has_titles {
                self.graph.titles.push((
                    clip(&function.name),
                    arrangement.frame(0)[0],
                    top - MARGIN,
                ));
            }
            self.add_function(body, &structure, &arrangement);
        }
        self.graph
    }

    fn add_function(&mut self, body: &Body, structure: &Structure, arrangement: &Arrangement) {
        let first = self.graph.nodes.len();
        for (number, block) in structure.blocks.iter().enumerate() {
            let node = self.block(&body.items, block, arrangement.frame(number));
            self.graph.nodes.push(node);
        }
        self.add_analyses(body, structure, first);
        let [x, y, ..] = arrangement.frame(structure.blocks.len());
        let end = GraphNode { name: "end".into(), is_end: true, mark: ' ', ..GraphNode::default() };
        let (x, width, height) = (x + WIDTH * 3 / 8, WIDTH / 4, END_HEIGHT);
        self.graph.nodes.push(GraphNode { x, y, width, height, ..end });

        for (from, targets) in structure.successors.iter().enumerate() {
            for &to in targets {
                let (points, label) = arrangement.route(from, to);
                self.graph.edges.push(GraphEdge {
                    from: first + from,
                    to: first + to,
                    points,
                    label,
                });
            }
        }
        self.graph.width = self.graph.width.max(arrangement.right_edge());
        self.graph.height = y + END_HEIGHT + 2 * MARGIN;
    }

    /// The function's blocks are the nodes from `first` on.
    fn add_analyses(&mut self, body: &Body, structure: &Structure, first: usize) {
        let (shader, names, count) = (self.shader, &self.names, structure.blocks.len());
        let ranges = LiveRanges::of(shader, body, structure, names.allocation());
        let ranges = ranges.filter(|ranges| ranges.0.len() <= MOST_LIVE_STRETCHES);
        let mut sets = ranges.iter().flat_map(|ranges| names.live_sets(ranges, count));
        let (tree, nodes) = (structure.dominators(), &mut self.graph.nodes[first..]);
        for (block, node) in nodes.iter_mut().enumerate() {
            let dominated =
                (0..count).filter(|&it| tree.is_reached(it) && tree.dominates(block, it));
            node.dominates = dominated.map(|it| first + it).collect();
            node.frontier = structure.frontier(block).iter().map(|it| first + it).collect();
            node.live = sets.next().map(Into::into);
        }

        let labels = nodes.iter().map(|node| node.name.clone()).collect();
        let walker = Walker { shader, body, structure, names, first_node: first, labels };
        let (walks, steps) = (&mut self.graph.walks, walker.constant_steps());
        match walks.iter_mut().find(|walk| walk.variable.is_none()) {
            Some(earlier) => earlier.steps.extend(steps),
            None => walks.extend((!steps.is_empty()).then_some(Walk { variable: None, steps })),
        }
        walks.extend(walker.variables());
    }

    fn block(&mut self, items: &[Item], block: &BasicBlock, frame: [i32; 4]) -> GraphNode {
        let ([x, y, width, height], Range { start, end }) = (frame, block.items.clone());
        // The line of an `if` is shown with the block that branches there.
        let branches =
            matches!(items.get(end), Some(&Item::Open(id)) if !self.shader[id].is_loop());
        let contents = &items[start..end + usize::from(branches)];
        let code: Vec<_> =
            contents.iter().filter_map(|item| self.names.lines.get(item).copied()).collect();
        let label = self.names.lines.get(&Item::Block(block.id)).copied();

        let change = |line: &usize| self.side.changes[*line];
        let mark = match label.as_ref().map(change) {
            Some(change @ (Change::Added | Change::Removed)) => change,
            _ if code.iter().any(|line| change(line) != Change::Same) => Change::Changed,
            _ => Change::Same,
        };
        let on_view: Vec<_> =
            code.iter().copied().filter(|&line| !self.side.is_folded(line)).collect();
        let name = label.and_then(|line| {
            self.side.listing.line(line).split_once("block ")?.1.split(':').next()
        });
        let spans = contents.iter().filter_map(|item| Some(self.shader[item.node()?].span));
        let span = spans.reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) });
        GraphNode {
            x,
            y,
            width,
            height,
            name: name.unwrap_or_else(|| self.part(&items[..start - 1])).into(),
            is_end: false,
            mark: mark.mark(),
            instructions: contents.iter().filter(|item| matches!(item, Item::Instr(_))).count(),
            preview: self.preview(&on_view),
            lines: label.or(code.first().copied()).zip(code.last().copied().or(label)),
            code: (on_view.chunk_by(|line, next| line + 1 == *next))
                .map(|stretch| (stretch[0], stretch[stretch.len() - 1]))
                .collect(),
            origin: span.map(|span| TextRange::of(&mut self.locator, span)),
            ..GraphNode::default()
        }
    }

    /// What to call a block without a label, from the items before it.
    fn part(&self, before: &[Item]) -> &'static str {
        let pick =
            |id, in_if, in_loop| if self.shader[id].kind == Kind::If { in_if } else { in_loop };
        match before.last() {
            Some(&Item::Open(id)) => pick(id, "then", "loop"),
            Some(&Item::Else(id)) => pick(id, "else", "continue"),
            Some(&Item::Close(id)) => pick(id, "after if", "after loop"),
            Some(_) => "block",
            None => "start",
        }
    }

    fn preview(&self, code: &[usize]) -> Vec<String> {
        let short = |&line: &usize| {
            let text = self.side.line(line).split("//").next().unwrap_or_default();
            // The size before a value would take the room that its op needs.
            let start = text.find(" = ").and_then(|equals| text[..equals].rfind(' ')).unwrap_or(0);
            clip(text[start..].trim_matches([' ', '{']))
        };
        match code {
            [first, second, hidden @ .., last] if code.len() > PREVIEW_LINES => {
                vec![short(first), short(second), format!("// {} more", hidden.len()), short(last)]
            }
            _ => code.iter().map(short).collect(),
        }
    }
}

fn clip(text: &str) -> String {
    // XML has no way to write most control characters.
    let is_writable = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    let mut shown: Vec<_> = text.chars().filter(is_writable).take(PREVIEW_COLUMNS + 1).collect();
    if shown.len() > PREVIEW_COLUMNS {
        shown.splice(PREVIEW_COLUMNS - 1.., ['…']);
    }
    shown.into_iter().collect()
}
