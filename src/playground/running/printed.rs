//! What two runs printed, side by side.

use super::Agreement;
use crate::check::{Pair, Runs};
use crate::interp::{Name, PrintfBuffer, Space};
use rustc_hash::FxHashMap;

const MAX_RECORDS: usize = 200;

/// Each side's buffer, and how the two compare if either was used.
pub fn buffers(pair: &Pair, runs: &Runs) -> ([Option<PrintfBuffer>; 2], Option<Agreement>) {
    let mut buffers = [pair.printed_before(&runs.before), pair.printed_after(&runs.after)];
    let name = Name::only(Space::Printf);
    let [old, new] = [&runs.before, &runs.after].map(|side| side.readout(&runs.inputs, &name));
    let has_other_format = pair.changed_format(&runs.after).is_some();
    let agreement = match &buffers {
        [None, None] => return (buffers, None),
        [Some(_), Some(_)] if !has_other_format => Agreement::of_memory(&old, &new),
        _ => Agreement::Differs,
    };

    let texts = buffers.each_ref().map(|buffer| {
        let records = buffer.iter().flat_map(|buffer| &buffer.records);
        records.map(|record| (record.offset, record.text.clone())).collect::<FxHashMap<_, _>>()
    });
    for (buffer, others) in buffers.iter_mut().zip(texts.iter().rev()) {
        let Some(buffer) = buffer else { continue };
        for record in &mut buffer.records {
            let start = u64::from(record.offset);
            let mut bytes = start..(start + u64::from(record.size)).min(buffer.size.into());
            record.differs = others.get(&record.offset).is_none_or(|text| {
                has_other_format && *text != record.text
                    || bytes.any(|position| !old.agrees_with(&new, position))
            });
        }
        // Records that agree are left out first.
        buffer.omitted += buffer.records.len().saturating_sub(MAX_RECORDS);
        buffer.records.sort_by_key(|record| !record.differs);
        buffer.records.truncate(MAX_RECORDS);
        buffer.records.sort_by_key(|record| record.offset);
    }
    (buffers, Some(agreement))
}
