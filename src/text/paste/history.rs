//! Tells which dumps of a log are states of one shader, and which passes ran on it.

use super::{Contents, Entry};
use crate::ir::Text;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};

#[derive(Default)]
pub struct LogHistory {
    /// The passes named since the last dump began.
    passes: Vec<Text>,
    /// What the last line was, blank lines and comments aside.
    heading: Heading,
    /// The first two passes of the log. Where they come again, the driver starts on another shader.
    opening: Vec<Text>,
    latest_states: FxHashMap<u64, usize>,
    /// Of each entry.
    fingerprints: Vec<Fingerprint>,
    /// The first state that a pass has left with some declarations and some number of instructions.
    landmarks: FxHashMap<(Text, u64, usize), usize>,
    names: FxHashSet<Text>,
    pass_names: FxHashSet<Text>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Heading {
    #[default]
    None,
    Pass,
    /// `// dump: NAME`, by which the user asks for a comparison.
    Title,
}

/// What tells one shader of a log from another.
#[derive(Default)]
pub struct Fingerprint {
    fields: FxHasher,
    /// Of its whole header and its global variables.
    preamble: FxHasher,
    /// Whether it has a field such as `flrp_lowered`. Only `io_lowered` is ever taken back.
    is_lowered: bool,
    has_entry_point: bool,
    /// Some drivers leave the source's hash at zero for all shaders.
    has_blank_hash: bool,
    heading: Heading,
}

impl Fingerprint {
    /// Takes a declaration from outside the functions.
    pub fn take_declaration(&mut self, text: &str) {
        text.hash(&mut self.preamble);
        self.has_entry_point |= text.ends_with("(entrypoint)");
    }
}

impl LogHistory {
    /// Takes a line that is no NIR.
    pub fn take_foreign(&mut self, text: &str) {
        let Some(pass) = pass_name(text) else {
            // Amid other output, a lone word is more likely assembly than a driver's own pass.
            while self.heading == Heading::Pass
                && self.passes.pop_if(|name| !name.contains("nir")).is_some()
            {}
            return self.heading = Heading::None;
        };
        let pass = self.intern(pass);
        self.pass_names.insert(pass.clone());
        if self.opening.len() < 2 {
            self.opening.push(pass.clone());
        }
        self.passes.push(pass);
        self.heading = Heading::Pass;
    }

    pub fn take_title(&mut self, title: &str) {
        self.passes = Vec::from_iter((!title.is_empty()).then(|| title.into()));
        self.heading = Heading::Title;
    }

    pub fn take_nir(&mut self) {
        self.heading = Heading::None;
    }

    /// Gives a new entry the passes that stand before it.
    pub fn begin(&mut self, entry: &mut Entry) -> Fingerprint {
        entry.idle_passes = std::mem::take(&mut self.passes);
        entry.label = entry.idle_passes.pop_if(|_| self.heading != Heading::None);
        Fingerprint { heading: self.heading, ..Fingerprint::default() }
    }

    pub fn take_field(&mut self, text: &str, entry: &mut Entry, fingerprint: &mut Fingerprint) {
        let (key, value) =
            text.split_once(':').map_or((text, ""), |(key, value)| (key, value.trim()));
        text.hash(&mut fingerprint.preamble);
        fingerprint.is_lowered |=
            key.ends_with("_lowered") && key != "io_lowered" && value == "true";
        match key {
            "shader" => entry.stage = Some(self.intern(value)),
            "name" if !value.is_empty() => entry.name = Some(self.intern(value)),
            _ if key.starts_with("source_") => {
                fingerprint.has_blank_hash = value.bytes().all(|byte| b"{0x, }".contains(&byte));
            }
            _ => return,
        }
        value.hash(&mut fingerprint.fields);
    }

    /// Adds an entry, as the next state of its shader.
    pub fn add(&mut self, mut entry: Entry, fingerprint: Fingerprint, entries: &mut Vec<Entry>) {
        let (index, fresh_start) = (entries.len(), self.fresh_start(&entry));
        let alike = self.latest_states.insert(fingerprint.fields.finish(), index);
        entry.previous = match fingerprint.heading {
            Heading::Title => alike,
            _ if !fingerprint.has_blank_hash || entry.name.is_some() => alike,
            // Without a hash or a name, only a pass between two dumps connects them.
            Heading::Pass => alike.filter(|_| fresh_start.is_none()),
            Heading::None => None,
        };
        match (entry.previous, fingerprint.heading) {
            (Some(latest), Heading::Pass) => self.follow(latest, &mut entry, &fingerprint, entries),
            _ => entry.is_cut_off = false,
        }
        if let Some(landmark) = landmark(&entry, &fingerprint) {
            self.landmarks.entry(landmark).or_insert(index);
        }
        self.fingerprints.push(fingerprint);
        // A log does not say on which shader an idle pass ran. It is taken as the last one printed.
        if let Some(last) = entries.last_mut().filter(|_| entry.previous != Some(index - 1)) {
            let own = entry.idle_passes.split_off(fresh_start.unwrap_or(entry.idle_passes.len()));
            last.trailing_passes = std::mem::replace(&mut entry.idle_passes, own);
        }
        if let Some(previous) = entry.previous {
            entry.idle_passes.splice(..0, std::mem::take(&mut entries[previous].trailing_passes));
        }
        entries.push(entry);
    }

    /// A driver may compile a shader twice, or make two variants from one state. Then a state does not come
    /// from the latest one.
    fn follow(&self, latest: usize, entry: &mut Entry, own: &Fingerprint, entries: &[Entry]) {
        let earlier = &self.fingerprints[latest];
        entry.is_cut_off |= earlier.has_entry_point && !own.has_entry_point;
        let repeated = landmark(entry, own)
            .filter(|_| own.preamble.finish() != earlier.preamble.finish())
            .and_then(|landmark| self.landmarks.get(&landmark));
        entry.previous = match repeated {
            Some(&first) => entries[first].previous,
            None if entry.is_cut_off => Some(latest),
            None => Some(latest)
                .filter(|_| (own.is_lowered || !earlier.is_lowered) && !entries[latest].is_cut_off),
        };
    }

    pub fn finish(self, contents: &mut Contents) {
        if let Some(last) = contents.entries.last_mut().filter(|_| self.heading != Heading::Title) {
            last.trailing_passes = self.passes;
        }
        contents.passes = self.pass_names.into_iter().collect();
    }

    /// Where the log's first two passes come again among an entry's idle passes.
    fn fresh_start(&self, entry: &Entry) -> Option<usize> {
        let [first, second] = &self.opening[..] else { return None };
        // The passes of the optimization loop repeat within one shader, so they show no fresh start.
        if first.starts_with("nir_opt_") || first.contains("copy_prop") {
            return None;
        }
        let passes: Vec<_> = entry.idle_passes.iter().chain(&entry.label).collect();
        passes.windows(2).rposition(|pair| pair == [first, second])
    }

    /// A log repeats the same few names many thousand times.
    fn intern(&mut self, name: &str) -> Text {
        let name = self.names.get(name).cloned().unwrap_or_else(|| name.into());
        self.names.insert(name.clone());
        name
    }
}

fn landmark(entry: &Entry, fingerprint: &Fingerprint) -> Option<(Text, u64, usize)> {
    Some((entry.label.clone()?, fingerprint.preamble.finish(), entry.instructions))
}

/// `NIR_DEBUG=print` puts the name of each pass on a line of its own, behind any log prefix.
fn pass_name(text: &str) -> Option<&str> {
    let text =
        text.split_once(" (").filter(|_| text.ends_with(')')).map_or(text, |(name, _place)| name);
    let (before, name) = text.rsplit_once([' ', '\t']).unwrap_or(("", text));
    let is_identifier = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_alone = before.trim().is_empty()
        || name.contains("nir_") && !before.trim_end().ends_with(|c: char| c.is_ascii_lowercase());
    // AMD's assembly starts its ops with one letter: `s_endpgm`.
    let starts_with_word =
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.find('_') > Some(1);
    (is_identifier && is_alone && starts_with_word).then_some(name)
}
