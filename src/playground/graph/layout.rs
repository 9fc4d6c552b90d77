//! Places the blocks of a function and routes its edges.
//!
//! Structured control flow needs no general algorithm. Code runs straight down, an else arm stands
//! to the right of its then arm, and a loop has a component on each side: back edges go up on the right,
//! and breaks go down on the left. On the page all blocks have one size, so what they hold moves nothing.
//! In a figure each has its own. It then grows to the right and down, and its edges stay in line.

use crate::analysis::Structure;
use crate::ir::{Body, Item, Kind, Shader};

/// Of a block that has no size of its own. None is narrower.
pub const WIDTH: i32 = 236;
const HEIGHT: i32 = 88;
/// Edges turn within the gap between two rows, so they cross no block.
const ROW_GAP: i32 = 36;
const COLUMN_GAP: i32 = 20;
const LANE: i32 = 16;

pub type Point = (i32, i32);
pub type Size = (i32, i32);

/// A function's body, a loop's, or one arm of an `if`.
#[derive(Clone, Copy)]
struct Region {
    parent: usize,
    /// At first from its parent's left edge, and in the end from the picture's.
    x: i32,
    /// How far it reaches to each side of `x`, components included.
    left: i32,
    right: i32,
}

#[derive(Clone, Copy)]
struct Cell {
    row: usize,
    size: Size,
    region: usize,
    /// The innermost loop around it, or else the function.
    components: usize,
    exit: Exit,
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Falls,
    Branches,
    Jumps,
}

/// An `if` or `loop` that is still open.
struct Construct {
    first_row: usize,
    /// That of the block before it, whose edge to an else arm leaves on the right.
    branch_width: i32,
    first_region: usize,
    /// The row below its then arm.
    end_row: usize,
    outer_components: usize,
}

pub struct Layout {
    regions: Vec<Region>,
    /// One for each block, and one for the end.
    cells: Vec<Cell>,
    /// Where each row starts, and where one more would.
    tops: Vec<i32>,
}

pub struct Route {
    pub points: Vec<Point>,
    pub label: Option<&'static str>,
}

impl Layout {
    pub fn of(shader: &Shader, body: &Body, top: i32, sizes: &[(u16, u16)]) -> Self {
        let mut layout = Self { regions: Vec::new(), cells: Vec::new(), tops: Vec::new() };
        let mut next = Cell {
            row: 0,
            size: (WIDTH, HEIGHT),
            region: layout.add_region(0),
            components: 0,
            exit: Exit::Falls,
        };
        let mut open: Vec<Construct> = Vec::new();
        for &item in &body.items {
            match item {
                Item::Block(_) => {
                    let given = sizes.get(layout.cells.len());
                    let size = given.map_or(next.size, |&(width, height)| {
                        (WIDTH.max(width.into()), height.into())
                    });
                    layout.cells.push(Cell { size, ..next });
                    let region = &mut layout.regions[next.region];
                    region.right = region.right.max(size.0);
                    next.row += 1;
                }
                Item::Instr(id) if matches!(shader[id].kind, Kind::Jump(_)) => {
                    layout.set_exit(Exit::Jumps)
                }
                Item::Open(id) => {
                    next.region = layout.add_region(next.region);
                    let (first_row, first_region) = (next.row, next.region);
                    open.push(Construct {
                        first_row,
                        branch_width: layout.cells.last().map_or(WIDTH, |cell| cell.size.0),
                        first_region,
                        end_row: 0,
                        outer_components: next.components,
                    });
                    match shader[id].kind {
                        Kind::If => layout.set_exit(Exit::Branches),
                        _ => next.components = next.region,
                    }
                }
                Item::Else(id) if shader[id].kind == Kind::If => {
                    let Some(construct) = open.last_mut() else { continue };
                    construct.end_row = std::mem::replace(&mut next.row, construct.first_row);
                    next.region = layout.add_region(layout.regions[next.region].parent);
                }
                Item::Close(_) => {
                    let Some(construct) = open.pop() else { continue };
                    next.region = layout.close(&construct, next.region);
                    (next.row, next.components) =
                        (next.row.max(construct.end_row), construct.outer_components);
                }
                _ => {}
            }
        }
        layout.cells.push(next);
        layout.regions[0].left += LANE;
        layout.regions[0].x = layout.regions[0].left + LANE / 2;
        for index in 1..layout.regions.len() {
            layout.regions[index].x += layout.regions[layout.regions[index].parent].x;
        }
        layout.stack_rows(top);
        layout
    }

    /// A row is as high as its highest block.
    fn stack_rows(&mut self, top: i32) {
        let mut heights = vec![0; self.cells.iter().map(|cell| cell.row + 1).max().unwrap_or(0)];
        for cell in &self.cells {
            heights[cell.row] = cell.size.1.max(heights[cell.row]);
        }
        self.tops.push(top);
        for (row, height) in heights.iter().enumerate() {
            self.tops.push(self.tops[row] + height + ROW_GAP);
        }
    }

    fn add_region(&mut self, parent: usize) -> usize {
        self.regions.push(Region { parent, x: 0, left: 0, right: WIDTH });
        self.regions.len() - 1
    }

    fn set_exit(&mut self, exit: Exit) {
        if let Some(cell) = self.cells.last_mut() {
            cell.exit = exit;
        }
    }

    /// Ends a loop, whose two regions are the same, or an `if`. Returns the region around it.
    fn close(&mut self, construct: &Construct, last: usize) -> usize {
        let first = construct.first_region;
        if first == last {
            self.regions[first].left += LANE;
            self.regions[first].right += LANE;
        } else {
            let beside_arm = self.regions[first].right + COLUMN_GAP + self.regions[last].left;
            self.regions[last].x = beside_arm.max(construct.branch_width - WIDTH / 4);
        }
        let (first, last) = (self.regions[first], self.regions[last]);
        let parent = &mut self.regions[first.parent];
        parent.left = parent.left.max(first.left);
        parent.right = parent.right.max(last.x + last.right);
        first.parent
    }

    /// The top left corner of a block.
    pub fn corner(&self, block: usize) -> Point {
        let cell = self.cells[block];
        (self.regions[cell.region].x, self.tops[cell.row])
    }

    pub fn size(&self, block: usize) -> Size {
        self.cells[block].size
    }

    pub fn right_edge(&self) -> i32 {
        self.regions[0].x + self.regions[0].right + LANE
    }

    /// An edge leaves its block at the bottom or, for an else arm, on the right. It arrives on top.
    pub fn route(&self, structure: &Structure, from: usize, to: usize) -> Route {
        let ((x, y), (target_x, target_y)) = (self.corner(from), self.corner(to));
        let (cell, target) = (self.cells[from], self.cells[to]);
        let (width, height) = cell.size;
        let (start, end) = ((x + WIDTH / 2, y + height), (target_x + WIDTH / 2, target_y));
        let (below, above) = (self.tops[cell.row + 1] - ROW_GAP * 3 / 4, end.1 - ROW_GAP / 2);
        let by_component = |component| {
            vec![
                start,
                (start.0, below),
                (component, below),
                (component, above),
                (end.0, above),
                end,
            ]
        };
        let (points, label) = match cell.exit {
            _ if to <= from => {
                let components = self.regions[target.components];
                (by_component(components.x + components.right), None)
            }
            Exit::Branches if to == from + 1 => (vec![start, end], Some("true")),
            Exit::Branches => {
                let middle = y + height / 2;
                (vec![(x + width, middle), (end.0, middle), end], Some("false"))
            }
            Exit::Jumps if target.row > cell.row + 1 => {
                let components =
                    self.regions[if to == structure.blocks.len() { 0 } else { cell.components }];
                (by_component(components.x - components.left), None)
            }
            _ if x == target_x => (vec![start, end], None),
            _ => (vec![start, (start.0, above), (end.0, above), end], None),
        };
        Route { points, label }
    }
}
