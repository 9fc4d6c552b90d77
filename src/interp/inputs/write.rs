//! Writes inputs and results as JSON that is pleasant to read and edit: a line for each buffer.

use super::{Data, Element, Inputs, Launch};
use crate::interp::{Name, Space};
use std::fmt;

/// A JSON object in the making.
#[derive(Default)]
pub struct Json {
    fields: Vec<String>,
}

/// Lists of neighbouring elements, each with the position of its first. `None` is undefined.
pub type Lists = Vec<(u64, Vec<Option<u64>>)>;

/// Reads the elements at these positions, which must be in order. The first list starts at 0.
pub fn lists_of(
    element: Element,
    positions: impl Iterator<Item = u64>,
    get: impl Fn(u64) -> Option<u64>,
) -> Lists {
    let mut lists: Lists = vec![(0, Vec::new())];
    for position in positions.map(|position| position - position % element.bytes()) {
        let Some((start, values)) = lists.last_mut() else { continue };
        match position.cmp(&start.saturating_add(values.len() as u64 * element.bytes())) {
            std::cmp::Ordering::Less => {}
            std::cmp::Ordering::Equal => values.push(get(position)),
            std::cmp::Ordering::Greater => lists.push((position, vec![get(position)])),
        }
    }
    lists
}

impl Json {
    pub fn field(&mut self, key: &str, value: impl fmt::Display) {
        self.fields.push(format!("{}: {value}", Self::string(key)));
    }

    pub fn string(text: &str) -> String {
        serde_json::Value::from(text).to_string()
    }

    /// A field for each kind of memory, with a line for each piece.
    pub fn memory(&mut self, pieces: &[(Name, Self)]) {
        for group in pieces.chunk_by(|a, b| a.0.space == b.0.space) {
            let mut object = Self::default();
            group.iter().for_each(|(name, piece)| object.field(&name.key_text(), piece));
            self.field(group[0].0.space.field(), object.in_lines("  "));
        }
    }

    /// One piece of memory. Its size is left out where the list gives it.
    pub fn piece(data: &Data, lists: &Lists) -> Self {
        let mut piece = Self::default();
        if let Some(key) = data.alias.clone() {
            piece.field("alias", Self::string(&Name { space: Space::Ssbo, key }.key_text()));
            return piece;
        }
        let listed =
            lists.first().map_or(0, |(_, values)| values.len() as u64 * data.element.bytes());
        match data.extent {
            Some(extent) => {
                piece.field("extent", format!("{:?}", extent.sides));
                piece.field("samples", extent.samples);
                if extent.levels > 1 {
                    piece.field("levels", extent.levels);
                }
            }
            None if listed != data.size => piece.field("size", data.size),
            None => {}
        }
        let mut rest = Self::default();
        for (index, (start, values)) in lists.iter().enumerate() {
            let items: Vec<_> = values.iter().map(|&value| item(data.element, value)).collect();
            let list = format!("[{}]", items.join(", "));
            match index {
                0 => piece.field(&data.element.to_string(), list),
                _ => rest.field(&start.to_string(), list),
            }
        }
        if !rest.fields.is_empty() {
            piece.field("at", rest);
        }
        piece
    }

    pub fn in_lines(&self, indent: &str) -> String {
        match &self.fields[..] {
            [] => "{}".into(),
            fields => {
                format!("{{\n{indent}  {}\n{indent}}}", fields.join(&format!(",\n{indent}  ")))
            }
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{{{}}}", self.fields.join(", "))
    }
}

/// What JSON has no number for goes in quotes.
fn item(element: Element, value: Option<u64>) -> String {
    match value.map(|bits| element.show(bits)) {
        Some(text) if text.contains(['x', 'n', 'N']) => Json::string(&text),
        Some(text) => text,
        None => "null".into(),
    }
}

impl Data {
    /// The positions worth writing down: the start, and each word further on that is not zero.
    pub fn positions(&self) -> impl Iterator<Item = u64> {
        const ALWAYS_LISTED: u64 = 256;
        let filled =
            || self.words.iter().filter(|(_, word)| **word != 0).map(|(position, _)| position * 4);
        let near = filled().take_while(|&position| position < ALWAYS_LISTED).last();
        let whole = if self.size <= 64 { self.size } else { 0 };
        let listed = self.listed.max(whole).max(near.map_or(0, |position| position + 4));
        let far = filled().flat_map(|position| position..position.saturating_add(4));
        (0..listed)
            .chain(far.filter(move |&position| position >= listed))
            .filter(|&position| position < self.size)
    }
}

impl fmt::Display for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut json = Json::default();
        let Launch {
            workgroups,
            first_workgroup,
            workgroup_size,
            invocations,
            subgroup_size,
            pixel,
        } = self.launch;
        let triples = [
            ("workgroups", Some(workgroups).filter(|counts| *counts != [1; 3])),
            ("first_workgroup", Some(first_workgroup).filter(|first| *first != [0; 3])),
            ("workgroup_size", workgroup_size),
            ("pixel", pixel),
        ];
        for (key, triple) in triples {
            triple.into_iter().for_each(|triple| json.field(key, format!("{triple:?}")));
        }
        let seed = Some(self.seed).filter(|&seed| seed != 0);
        for (key, number) in
            [("invocations", invocations), ("subgroup_size", subgroup_size), ("seed", seed)]
        {
            number.into_iter().for_each(|number| json.field(key, number));
        }

        let piece = |data: &Data| {
            // A tail that fills no element has to be written in bytes.
            let mut data = data.clone();
            if !data.size.is_multiple_of(data.element.bytes()) {
                data.element =
                    Element::new(false, if data.size.is_multiple_of(4) { 32 } else { 8 });
            }
            let get = |position| Some(data.get(position, data.element.bytes()));
            Json::piece(&data, &lists_of(data.element, data.positions(), get))
        };
        let pieces: Vec<_> =
            self.data.iter().map(|(name, data)| (name.clone(), piece(data))).collect();
        json.memory(&pieces);

        let mut printf = Json::default();
        self.printf_counter.into_iter().for_each(|counter| printf.field("counter", counter));
        self.printf_size.into_iter().for_each(|size| printf.field("size", size));
        if !printf.fields.is_empty() {
            json.field("printf", printf);
        }
        f.write_str(&json.in_lines(""))
    }
}
