//! What two runs left in memory, side by side.

use super::Agreement;
use super::numbers::{FloatBits, NumberFormat};
use crate::check::{Inspection, Runs, Verdict, components_agree};
use crate::interp::{Name, Space};
use crate::ir::BaseType;
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MemoryView {
    pub title: String,
    /// Of the whole memory, with the rows that are left out.
    pub agreement: Agreement,
    pub rows: Vec<MemoryRow>,
    /// How many rows are left out. Rows that agree are left out first.
    pub omitted: usize,
    /// The floats that the verdict names, or else the first that differ, before and after.
    pub floats: Option<(FloatBits, FloatBits)>,
}

/// Up to four neighbouring elements.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MemoryRow {
    /// The offset of the first, in bytes.
    pub offset: String,
    pub cells: Vec<MemoryCell>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MemoryCell {
    pub before: String,
    pub after: String,
    /// Whether each side wrote it.
    pub is_written: (bool, bool),
    pub differs: bool,
    /// Whether it is the one that the verdict names.
    pub is_named: bool,
}

/// One element on both sides.
struct ElementPair {
    values: [Option<u64>; 2],
    is_written: (bool, bool),
    differs: bool,
    is_named: bool,
    is_float: bool,
}

const COLUMNS: u64 = 4;
const MAX_ROWS: usize = 32;

pub fn views(
    runs: &Runs,
    format: NumberFormat,
    inspection: Option<&Inspection>,
) -> Vec<MemoryView> {
    let differing = inspection.filter(|it| matches!(it.verdict, Verdict::Differs(_)));
    let told = differing.and_then(|it| it.told.as_ref());
    let told_in = |name: &Name| told.filter(|(own, _)| own == name).map(|&(_, byte)| byte);
    let names = runs
        .before
        .results_with(&runs.after)
        .into_iter()
        .filter(|name| name.space != Space::Printf);
    let values = runs.before.paired_values(&runs.after).into_iter().map(|(number, old, new)| {
        let components: Vec<_> = (0..old.components.len().max(new.components.len()))
            .map(|index| (old.component(index), new.component(index)))
            .collect();
        let agreements = components.iter().map(|&(before, after)| {
            Agreement::of(components_agree(before, after, old.bits), before.known().is_some())
        });
        let agreement = agreements
            .max()
            .unwrap_or(Agreement::Same)
            .judged(&Name::number(Space::Value, number), inspection);
        let is_told = told_in(&Name::number(Space::Value, number)).is_some();
        let element = |&(before, after): &(_, _)| ElementPair {
            differs: !components_agree(before, after, old.bits),
            is_named: is_told && !components_agree(before, after, old.bits),
            values: [before, after].map(crate::semantics::Component::known),
            is_written: (true, true),
            is_float: runs.before.is_float(number),
        };
        let rows = components
            .chunks(COLUMNS as usize)
            .map(|row| (String::new(), row.iter().map(element).collect()));
        MemoryView::new(format!("%{number}"), agreement, rows.collect(), 0, old.bits, format)
    });
    let judged = |name| {
        let view = view(runs, name, told_in(name), format);
        MemoryView { agreement: view.agreement.judged(name, inspection), ..view }
    };
    names.map(judged).chain(values).collect()
}

fn view(runs: &Runs, name: &Name, told: Option<u64>, format: NumberFormat) -> MemoryView {
    let [old, new] = [&runs.before, &runs.after].map(|outcome| outcome.readout(&runs.inputs, name));
    let written = [old.written(), new.written()];
    let writer = if written[0].is_empty() { new } else { old };
    let element = writer.element();
    let row_bytes = COLUMNS * element.bytes();
    let differs = |position: u64| !old.agrees_with(&new, position);

    // The start of each written row, and whether it agrees. `false` sorts first, so `dedup` keeps it.
    let mut starts: Vec<_> = written
        .iter()
        .flatten()
        .map(|&position| (position - position % row_bytes, !differs(position)))
        .collect();
    starts.sort_unstable();
    starts.dedup_by_key(|(start, _)| *start);
    let omitted = starts.len().saturating_sub(MAX_ROWS);
    starts.sort_by_key(|&(start, agrees)| {
        (told.is_none_or(|byte| byte - byte % row_bytes != start), agrees)
    });
    starts.truncate(MAX_ROWS);
    starts.sort_unstable();

    let at = |position: u64| {
        let bytes = position..position.saturating_add(element.bytes());
        let is_written =
            |side: usize| bytes.clone().any(|byte| written[side].binary_search(&byte).is_ok());
        ElementPair {
            values: [old, new].map(|side| side.get(position, element)),
            is_written: (is_written(0), is_written(1)),
            differs: bytes.clone().any(differs),
            is_named: told.is_some_and(|byte| bytes.contains(&byte)),
            is_float: writer.element_at(position).base == BaseType::Float,
        }
    };
    let rows = starts.into_iter().map(|(start, _)| {
        let positions = start..start.saturating_add(row_bytes).min(old.size().max(new.size()));
        (start.to_string(), positions.step_by(element.bytes() as usize).map(at).collect())
    });
    let is_lost_on_one_side = runs.before.is_lost(name) != runs.after.is_lost(name);
    let agreement =
        if is_lost_on_one_side { Agreement::Differs } else { Agreement::of_memory(&old, &new) };
    MemoryView::new(name.to_string(), agreement, rows.collect(), omitted, element.bits, format)
}

impl MemoryView {
    fn new(
        title: String,
        agreement: Agreement,
        rows: Vec<(String, Vec<ElementPair>)>,
        omitted: usize,
        bits: u8,
        format: NumberFormat,
    ) -> Self {
        let differing = rows.iter().flat_map(|(_, row)| row).filter(|element| element.differs);
        let differing = differing.clone().filter(|element| element.is_named).chain(differing);
        let mut floats = differing.filter(|element| format.reads_float(bits, element.is_float));
        let floats = floats.find_map(|element| element.values[0].zip(element.values[1]));
        let cell = |ElementPair { values, is_written, differs, is_named, is_float }| {
            let [before, after] = values.map(|value| format.show(value, bits, is_float));
            MemoryCell { before, after, is_written, differs, is_named }
        };
        Self {
            title,
            agreement,
            omitted,
            floats: floats.map(|(old, new)| (FloatBits::new(old, bits), FloatBits::new(new, bits))),
            rows: rows
                .into_iter()
                .map(|(offset, row)| MemoryRow {
                    offset,
                    cells: row.into_iter().map(cell).collect(),
                })
                .collect(),
        }
    }
}
