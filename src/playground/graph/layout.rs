//! Places the blocks of a function and routes its edges.
//!
//! Structured control flow needs no general algorithm. Code runs straight down, an else arm stands
//! to the right of its then arm, and a loop has a lane on each side: back edges go up on the right,
//! and breaks go down on the left. On the page all blocks have one size, so what they hold moves nothing.
//! In a figure each has its own. It then grows to the right and down, and its edges stay in line.

use crate::analysis::{Construct, Structure};
use crate::ir::Arm;

/// Of a block that has no size of its own. None is narrower.
pub const WIDTH: i32 = 236;
const HEIGHT: i32 = 88;
/// Edges turn within the gap between two rows, so they cross no block.
const ROW_GAP: i32 = 36;
const COLUMN_GAP: i32 = 20;
const LANE: i32 = 16;

/// The room for a function's body, a loop's, or one arm of an `if`. The function's comes first.
#[derive(Clone, Copy)]
struct Column {
    parent: usize,
    /// At first from its parent's left edge, and in the end from the picture's.
    x: i32,
    /// How far it reaches to each side of `x`, lanes included.
    left: i32,
    right: i32,
}

#[derive(Clone, Copy)]
struct PlacedBlock {
    row: usize,
    column: usize,
    width: i32,
    height: i32,
}

pub struct Arrangement<'a> {
    structure: &'a Structure,
    columns: Vec<Column>,
    /// One for each block, and one for the end.
    blocks: Vec<PlacedBlock>,
    /// Where each row starts, and where one more would.
    tops: Vec<i32>,
}

impl<'a> Arrangement<'a> {
    pub fn of(structure: &'a Structure, top: i32, sizes: &[(u16, u16)]) -> Self {
        let mut this =
            Self { structure, columns: Vec::new(), blocks: Vec::new(), tops: Vec::new() };
        this.add_column(0);
        for block in 0..structure.blocks.len() {
            let (row, column) = this.find_room(block);
            let (width, height) = match sizes.get(block) {
                Some(&(width, height)) => (WIDTH.max(width.into()), height.into()),
                None => (WIDTH, HEIGHT),
            };
            this.blocks.push(PlacedBlock { row, column, width, height });
            this.columns[column].right = this.columns[column].right.max(width);
        }
        let row = this.blocks.last().map_or(0, |last| last.row + 1);
        this.blocks.push(PlacedBlock { row, column: 0, width: WIDTH, height: HEIGHT });

        this.columns[0].left += LANE;
        this.columns[0].x = this.columns[0].left + LANE / 2;
        for index in 1..this.columns.len() {
            debug_assert!(this.columns[index].parent < index);
            this.columns[index].x += this.columns[this.columns[index].parent].x;
        }
        this.stack_rows(top);
        this
    }

    /// The row and the column of a block. All before it have theirs.
    fn find_room(&mut self, block: usize) -> (usize, usize) {
        let Some(&previous) = self.blocks.last() else { return (0, 0) };
        if let Some(ended) = self.around(block - 1).filter(|it| it.blocks.end == block) {
            let end_of_first_arm = self.blocks[ended.arm(Arm::First).end - 1];
            return (previous.row.max(end_of_first_arm.row) + 1, self.close(ended));
        }
        match self.around(block) {
            Some(construct)
                if construct.blocks.start == block
                    || !construct.is_loop && construct.second_arm == Some(block) =>
            {
                let before = self.blocks[construct.blocks.start - 1];
                (before.row + 1, self.add_column(before.column))
            }
            _ => (previous.row + 1, previous.column),
        }
    }

    /// The innermost `if` or loop around a block.
    fn around(&self, block: usize) -> Option<&'a Construct> {
        let (construct, _) = self.structure.blocks.get(block)?.within?;
        Some(&self.structure.constructs[construct])
    }

    /// A row is as high as its highest block.
    fn stack_rows(&mut self, top: i32) {
        let mut heights = vec![0; self.blocks.iter().map(|it| it.row + 1).max().unwrap_or(0)];
        for block in &self.blocks {
            heights[block.row] = block.height.max(heights[block.row]);
        }
        self.tops.push(top);
        for (row, height) in heights.iter().enumerate() {
            self.tops.push(self.tops[row] + height + ROW_GAP);
        }
    }

    fn add_column(&mut self, parent: usize) -> usize {
        self.columns.push(Column { parent, x: 0, left: 0, right: WIDTH });
        self.columns.len() - 1
    }

    /// Widens the column around a construct to hold it, and returns that column.
    fn close(&mut self, construct: &Construct) -> usize {
        let before = self.blocks[construct.blocks.start - 1];
        let [first, last] =
            [construct.blocks.start, construct.blocks.end - 1].map(|it| self.blocks[it].column);
        if first == last {
            self.columns[first].left += LANE;
            self.columns[first].right += LANE;
        } else {
            // The edge to an else arm leaves its block on the right, so the arm must reach past that.
            let beside_arm = self.columns[first].right + COLUMN_GAP + self.columns[last].left;
            self.columns[last].x = beside_arm.max(before.width - WIDTH / 4);
        }
        let (first, last) = (self.columns[first], self.columns[last]);
        let parent = &mut self.columns[before.column];
        parent.left = parent.left.max(first.left);
        parent.right = parent.right.max(last.x + last.right);
        before.column
    }

    /// The left, the top, the width and the height of a block.
    pub fn frame(&self, block: usize) -> [i32; 4] {
        let PlacedBlock { row, column, width, height } = self.blocks[block];
        [self.columns[column].x, self.tops[row], width, height]
    }

    pub fn right_edge(&self) -> i32 {
        self.columns[0].x + self.columns[0].right + LANE
    }

    /// The column of the innermost loop around a block, or else of the function.
    fn loop_column(&self, block: usize) -> Column {
        let innermost = self.structure.blocks.get(block).and_then(|it| it.innermost_loop);
        let first_block = innermost.map_or(0, |it| self.structure.constructs[it].blocks.start);
        self.columns[self.blocks[first_block].column]
    }

    /// The corners and the label of an edge. It leaves its block at the bottom or, for an else arm, on
    /// the right. It arrives on top.
    pub fn route(&self, from: usize, to: usize) -> (Vec<(i32, i32)>, Option<&'static str>) {
        let ([x, y, width, height], [target_x, target_y, ..]) = (self.frame(from), self.frame(to));
        let (row, target_row) = (self.blocks[from].row, self.blocks[to].row);
        let (start, end) = ((x + WIDTH / 2, y + height), (target_x + WIDTH / 2, target_y));
        let (below, above) = (self.tops[row + 1] - ROW_GAP * 3 / 4, end.1 - ROW_GAP / 2);
        let by_lane =
            |lane| vec![start, (start.0, below), (lane, below), (lane, above), (end.0, above), end];
        let branches =
            self.around(from + 1).is_some_and(|it| !it.is_loop && it.blocks.start == from + 1);
        if to <= from {
            let column = self.loop_column(to);
            (by_lane(column.x + column.right), None)
        } else if branches && to == from + 1 {
            (vec![start, end], Some("true"))
        } else if branches {
            let middle = y + height / 2;
            (vec![(x + width, middle), (end.0, middle), end], Some("false"))
        } else if self.structure.blocks[from].jump.is_some() && target_row > row + 1 {
            let leaves_function = to == self.structure.blocks.len();
            let column = if leaves_function { self.columns[0] } else { self.loop_column(from) };
            (by_lane(column.x - column.left), None)
        } else if x == target_x {
            (vec![start, end], None)
        } else {
            (vec![start, (start.0, above), (end.0, above), end], None)
        }
    }
}
