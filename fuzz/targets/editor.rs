//! The editor's help answers at any place in any text, and points only within the text.

#![no_main]

use nirlab::text::assist::Document;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let document = Document::new(text.into());
    let length = text.encode_utf16().count() as u32;
    let is_within = |from, to| from <= to && to <= length;
    for position in (0..8).map(|eighth| length - length * eighth / 8) {
        assert!(document.help(position).is_none_or(|help| is_within(help.from, help.to)));
        assert!(document.complete(position, true).is_none_or(|list| list.from <= position));
        assert!(document.occurrences(position).iter().all(|name| is_within(name.from, name.to)));
        document.help_for_line(position);
    }
    for fix in document.fixes(0) {
        assert!(fix.edits.iter().all(|edit| is_within(edit.from, edit.to)));
        assert!(fix.edits.is_sorted_by(|a, b| a.to <= b.from));
    }
});
