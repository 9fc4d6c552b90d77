//! One side of the comparison on view as a listing with its live ranges, ready to draw.

use super::Session;
use super::names::Names;
use crate::analysis::{LiveRanges, Stretch, Structure};
use crate::ir::{Body, Item, Shader};
use crate::text::{Listing, plain_listing};
use serde::Serialize;

/// Each is a column of the listing.
const MOST_LANES: usize = 128;
const MOST_INSTRUCTIONS: usize = 20_000;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LiveListing {
    pub rows: Vec<LiveRow>,
    pub bars: Vec<LiveBar>,
    pub lanes: usize,
    /// The most values that are live at once.
    pub peak: usize,
}

/// A line of code, or the head of a block.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LiveRow {
    /// The line, or else the block's live sets.
    pub text: String,
    pub line: Option<usize>,
    pub block: Option<String>,
    /// How many values are live after it. A brace has no count.
    pub live: Option<usize>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LiveBar {
    pub name: String,
    pub lane: usize,
    /// Its first and its last row.
    pub rows: (usize, usize),
    /// Whether the value is made in the first, and whether it dies in the last. If not, it comes from
    /// another block or goes on to one.
    pub is_born: bool,
    pub dies: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum LiveError {
    #[error("there is no result to show")]
    NoResult,
    #[error(
        "they are shown for up to {MOST_INSTRUCTIONS} instructions, with up to {MOST_LANES} values side by side"
    )]
    TooLarge,
}

impl Session {
    pub fn live_listing(&self, is_after: bool) -> Result<LiveListing, LiveError> {
        let (side, shader) = self.shown.as_ref().ok_or(LiveError::NoResult)?.side(is_after);
        if shader.instruction_count() > MOST_INSTRUCTIONS {
            return Err(LiveError::TooLarge);
        }
        // The diff's plain form spells out what has changed, which would only distract here.
        let (mesa, plain) =
            (&side.listing, side.plain.as_ref().map(|_| plain_listing(shader, &side.listing)));
        let names = Names::new(shader, mesa, plain.as_ref());
        let mut lister = Lister { shader, mesa, names: &names, listing: LiveListing::default() };
        for body in shader.bodies() {
            lister.add(body).ok_or(LiveError::TooLarge)?;
        }
        Ok(lister.listing)
    }
}

struct Lister<'a> {
    shader: &'a Shader,
    mesa: &'a Listing,
    names: &'a Names<'a>,
    listing: LiveListing,
}

impl Lister<'_> {
    fn add(&mut self, body: &Body) -> Option<()> {
        let structure = Structure::of(self.shader, body);
        let ranges = LiveRanges::of(self.shader, body, &structure, self.names.allocation())?;
        let counts = ranges.counts(body);
        let peak = counts.iter().copied().max().filter(|&peak| peak <= MOST_LANES)?;
        self.listing.peak = self.listing.peak.max(peak);
        let rows = self.add_rows(body, &structure, &ranges, &counts);

        // A value keeps its lane from its first stretch to its last. A register has its own throughout.
        let mut lives: Vec<_> = ranges.0.chunk_by(|a, b| a.value == b.value).collect();
        lives.sort_by_key(|life| life[0].start);
        let mut lane_ends = Vec::new();
        for life in lives {
            let (first, last) = (life[0], life[life.len() - 1]);
            let lane = self.names.allocation().numbers.get(&first.value).copied();
            let free = || lane_ends.iter().position(|&end| end <= first.start);
            let lane = lane.or_else(free).unwrap_or(lane_ends.len());
            lane_ends.resize(lane_ends.len().max(lane + 1), 0);
            lane_ends[lane] = last.end;
            (lane_ends.len() <= MOST_LANES).then_some(())?;
            self.add_bars(life, lane, &rows, &structure);
        }
        self.listing.lanes = self.listing.lanes.max(lane_ends.len());
        Some(())
    }

    /// Returns the row of each item or, if it has none, of the last before it that has.
    fn add_rows(
        &mut self,
        body: &Body,
        structure: &Structure,
        ranges: &LiveRanges,
        counts: &[usize],
    ) -> Vec<usize> {
        let mut sets = self.names.live_sets(ranges, structure.blocks.len()).into_iter();
        let (mut rows, set) =
            (
                Vec::new(),
                |names: Vec<String>| {
                    if names.is_empty() { "none".into() } else { names.join(", ") }
                },
            );
        for (&item, &count) in body.items.iter().zip(counts) {
            let live = (!item.is_brace()).then_some(count);
            let row = if let Item::Block(id) = item {
                let [live_in, live_out] = sets.next().unwrap_or_default().map(set);
                let name =
                    self.mesa.block_numbers.get(id).map_or("block".into(), |it| format!("b{it}"));
                let text = format!("live in: {live_in} · live out: {live_out}");
                Some(LiveRow { text, line: None, block: Some(name), live })
            } else {
                let line = self.names.lines.get(&item).copied();
                self.text_of(item).map(|text| LiveRow { text, line, block: None, live })
            };
            self.listing.rows.extend(row);
            rows.push(self.listing.rows.len().saturating_sub(1));
        }
        rows
    }

    fn text_of(&self, item: Item) -> Option<String> {
        let text = |item| Some(self.names.shown.line(*self.names.lines.get(&item)?));
        match (item, text(item)?) {
            // Each block has a head here, so an empty else arm needs its brace.
            (Item::Else(id), "") => Some(format!("{} else {{", text(Item::Close(id))?)),
            (_, "") => None,
            (_, text) => Some(text.into()),
        }
    }

    fn add_bars(&mut self, life: &[Stretch], lane: usize, rows: &[usize], structure: &Structure) {
        let mut previous: Option<&Stretch> = None;
        for stretch in life {
            let (last, dies) = (rows[stretch.end.min(rows.len() - 1)], !stretch.is_live_out);
            let goes_on = previous.is_some_and(|it| {
                it.is_live_out
                    && stretch.is_live_in
                    && it.end + 1 == structure.blocks[stretch.block].items.start - 1
            });
            match self.listing.bars.last_mut().filter(|_| goes_on) {
                Some(bar) => (bar.rows.1, bar.dies) = (last, dies),
                None => self.listing.bars.push(LiveBar {
                    name: self.names.of(stretch.value),
                    lane,
                    rows: (rows[stretch.start], last),
                    is_born: !stretch.is_live_in,
                    dies,
                }),
            }
            previous = Some(stretch);
        }
    }
}
