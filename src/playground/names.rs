//! What one side of the comparison on view calls its values, so that an analysis can speak of them alike.

use crate::analysis::{Allocation, LiveRanges};
use crate::ir::{InstrId, Item, Shader};
use crate::text::{LineId, Listing, PlainPrinter};
use rustc_hash::FxHashMap;

pub struct Names<'a> {
    shader: &'a Shader,
    /// In the form on view.
    pub shown: &'a Listing,
    printer: PlainPrinter<'a>,
    pub lines: FxHashMap<Item, usize>,
}

impl<'a> Names<'a> {
    pub fn new(shader: &'a Shader, mesa: &'a Listing, plain: Option<&'a Listing>) -> Self {
        let items = mesa.lines.iter().enumerate().filter_map(|(line, &(id, _))| {
            if let LineId::Item(item) = id { Some((item, line)) } else { None }
        });
        let (shown, printer) = (plain.unwrap_or(mesa), PlainPrinter::new(shader, mesa));
        Self { shader, shown, printer, lines: items.collect() }
    }

    pub fn allocation(&self) -> &Allocation {
        &self.printer.allocation
    }

    /// The line of an instruction, unless the plain form folds it away.
    pub fn shown_line(&self, id: InstrId) -> Option<usize> {
        self.lines.get(&Item::Instr(id)).copied().filter(|&line| !self.shown.line(line).is_empty())
    }

    pub fn of(&self, value: InstrId) -> String {
        let written = self.shown_line(value).and_then(|line| {
            self.shown.line(line).split_once(" = ")?.0.split_whitespace().next_back()
        });
        match (written, self.allocation().numbers.get(&value)) {
            (Some(name), _) => name.into(),
            (None, Some(register)) => format!("r{register}"),
            (None, None) => format!("%{}", self.shader[value].number),
        }
    }

    /// As the value's users would read these bit patterns.
    pub fn constant(&self, value: InstrId, components: &[u64]) -> String {
        self.printer.literal_for(value, components)
    }

    /// For each of so many blocks, the values that are live into it and those that are live out of it.
    pub fn live_sets(&self, ranges: &LiveRanges, blocks: usize) -> Vec<[Vec<String>; 2]> {
        let mut sets = vec![[Vec::new(), Vec::new()]; blocks];
        for stretch in &ranges.0 {
            for (set, is_live) in
                sets[stretch.block].iter_mut().zip([stretch.is_live_in, stretch.is_live_out])
            {
                set.extend(is_live.then(|| self.of(stretch.value)));
            }
        }
        sets
    }
}
