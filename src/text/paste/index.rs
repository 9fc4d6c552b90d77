//! Lists the shaders in a paste without parsing them, so that a huge log opens quickly.

use super::{Contents, Entry, Form, Line, Lines};
use crate::ir::{Span, Text};
use crate::limits;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};

/// The shader whose lines are being gathered.
#[derive(Default)]
struct Draft {
    entry: Entry,
    /// Hashes what tells one shader of a log from another.
    identity: FxHasher,
    has_header: bool,
    /// Whether it has more than a header and lines that other languages have too.
    has_substance: bool,
    functions: FxHashSet<Text>,
    /// The open braces; `None` outside an `impl`.
    depth: Option<usize>,
    has_gap: bool,
    follows_declaration: bool,
    /// The entry as it was before the last blank or foreign line, and where the NIR went on.
    last_break: Option<(Span, usize, u32)>,
}

/// Values mostly come in ascending order, and pushing millions of them is far cheaper than hashing.
#[derive(Default)]
struct NumberSet {
    ascending: Vec<u64>,
    others: FxHashSet<u64>,
}

impl NumberSet {
    fn insert(&mut self, number: u64) {
        if self.ascending.last() < Some(&number) {
            self.ascending.push(number);
        } else {
            self.others.insert(number);
        }
    }

    fn contains(&self, number: u64) -> bool {
        self.ascending.last() >= Some(&number)
            && (self.ascending.binary_search(&number).is_ok() || self.others.contains(&number))
    }
}

pub struct Indexer<'a> {
    paste: &'a str,
    lines: Lines<'a>,
    contents: Contents,
    draft: Option<Draft>,
    /// The values that the current function defines.
    values: NumberSet,
    latest_states: FxHashMap<u64, usize>,
    names: FxHashSet<Text>,
    /// Whether the last line that said anything named a pass.
    follows_pass: bool,
    /// Whether a blank or foreign line came since the last line of NIR.
    follows_break: bool,
    /// Whether a foreign one did.
    follows_prose: bool,
}

impl Contents {
    pub fn of(paste: &str) -> Self {
        Indexer::new(paste).run(|_| {})
    }
}

impl<'a> Indexer<'a> {
    pub fn new(paste: &'a str) -> Self {
        let end = if paste.len() > limits::TEXT_BYTES { 0 } else { paste.len() };
        Self {
            paste,
            lines: Lines::new(paste, 0..end, &[]),
            contents: Contents::default(),
            draft: None,
            values: NumberSet::default(),
            latest_states: FxHashMap::default(),
            names: FxHashSet::default(),
            follows_pass: false,
            follows_break: false,
            follows_prose: false,
        }
    }

    /// Reads to the end. Every megabyte or so, `progress` is told the fraction that is done.
    pub fn run(mut self, mut progress: impl FnMut(f64)) -> Contents {
        let mut reported = 0;
        while let Some(line) = self.lines.next() {
            if line.whole.end >> 20 > reported {
                reported = line.whole.end >> 20;
                progress(f64::from(line.whole.end) / self.paste.len() as f64);
            }
            self.take(&line);
            let Some(Draft { entry, .. }) = &mut self.draft else { continue };
            if entry.instructions > limits::INSTRUCTIONS {
                break;
            } else if self.contents.entries.is_empty() {
                entry.bare_lines.extend(line.as_bare());
            }
        }
        self.finish_draft();
        self.contents
    }

    fn take(&mut self, line: &Line) {
        let draft = self.draft.as_ref();
        let in_header = draft.is_some_and(|draft| draft.has_header && !draft.has_substance);
        let is_closed = draft
            .is_none_or(|draft| draft.depth == Some(0) && !draft.has_gap && self.follows_break);
        let starts_shader = match line.form {
            Form::Comment => return self.take_comment(line),
            Form::Blank => return self.follows_break = true,
            Form::Stage => true,
            Form::Field | Form::StructListing if in_header => false,
            Form::Field if draft.is_none() && is_header_field(line.text()) => true,
            Form::Suspect | Form::Close | Form::Gap if !is_closed => false,
            Form::Suspect if draft.is_none() => true,
            Form::Declaration => {
                draft.is_none_or(|draft| draft.has_function(line) || is_closed && is_global(line))
            }
            Form::Impl => draft.is_none_or(|draft| draft.has_function(line)),
            Form::Instr(Some(value)) if !is_closed && self.is_defined_anew(value) => {
                return self.split(line, value);
            }
            Form::Instr(_) | Form::Block | Form::Jump | Form::If | Form::Loop | Form::Else => {
                is_closed
            }
            _ => return self.take_foreign(line),
        };
        if starts_shader {
            self.start_draft(line.whole.start);
        }
        self.extend_draft(line);
    }

    /// In a whole function, a second definition is a mistake. Elsewhere it starts the next shader.
    fn is_defined_anew(&self, value: u64) -> bool {
        let is_fragment =
            |draft: &Draft| draft.depth.is_none_or(|depth| depth == 0) || self.follows_prose;
        self.draft.as_ref().is_some_and(is_fragment) && self.values.contains(value)
    }

    /// Ends the draft at its last break, since the next fragment may open with new values.
    fn split(&mut self, line: &Line, value: u64) {
        let mut resume = line.whole.start;
        // With no words in between, it may as well be a slip in a shader written by hand.
        if let Some(draft) = self.draft.as_mut().filter(|_| !self.follows_prose) {
            draft.entry.redefinition = Some((value, line.span(0..line.text().len())));
        }
        if let Some(draft) = self.draft.as_mut().filter(|_| !self.follows_break)
            && let Some(last_break) = draft.last_break
        {
            (draft.entry.span, draft.entry.instructions, resume) = last_break;
        }
        self.finish_draft();
        self.lines.rewind(resume as usize);
    }

    fn take_comment(&mut self, line: &Line) {
        let is_early = self.draft.is_none()
            && self.contents.entries.is_empty()
            && self.contents.pipeline.is_none();
        let words = line.text().trim_start_matches([' ', '/']);
        if let Some(pipeline) = words.strip_prefix("passes:").filter(|_| is_early) {
            let start = line.text().len() - pipeline.len();
            self.contents.pipeline = Some((pipeline.to_owned(), line.span(start..start).start));
        } else if let Some(label) = words.strip_prefix("dump:") {
            self.finish_draft();
            self.contents.dump_starts.push(self.contents.entries.len());
            self.follows_pass = !label.trim().is_empty();
            self.contents.trailing_passes =
                Vec::from_iter(self.follows_pass.then(|| label.trim().into()));
        }
    }

    fn take_foreign(&mut self, line: &Line) {
        (self.follows_break, self.follows_prose) = (true, true);
        if self.draft.as_ref().is_some_and(|draft| !draft.has_header && !draft.has_substance) {
            self.draft = None;
        }
        let pass = pass_name(line.text());
        self.follows_pass = pass.is_some();
        if let Some(pass) = pass {
            let pass = intern(&mut self.names, pass);
            self.contents.trailing_passes.push(pass);
        }
    }

    fn start_draft(&mut self, start: u32) {
        self.finish_draft();
        let mut idle_passes = std::mem::take(&mut self.contents.trailing_passes);
        let label = idle_passes.pop_if(|_| self.follows_pass);
        let entry =
            Entry { span: Span { start, end: start }, label, idle_passes, ..Entry::default() };
        self.draft = Some(Draft { entry, ..Draft::default() });
        (self.follows_break, self.values) = (false, NumberSet::default());
    }

    fn extend_draft(&mut self, line: &Line) {
        if matches!(line.form, Form::Stage | Form::Field) {
            self.take_field(line.text());
        }
        let Some(draft) = &mut self.draft else { return };
        if self.follows_break && !self.values.ascending.is_empty() {
            draft.last_break = Some((draft.entry.span, draft.entry.instructions, line.whole.start));
        }
        (self.follows_break, self.follows_prose, self.follows_pass) = (false, false, false);
        draft.entry.span.end = line.whole.end;
        draft.follows_declaration = line.form == Form::Declaration;
        match line.form {
            Form::Impl => {
                draft.functions.extend(function_name(line).map(Text::from));
                (draft.depth, draft.has_gap, draft.last_break) = (Some(1), false, None);
                self.values = NumberSet::default();
            }
            Form::If | Form::Loop => draft.depth = draft.depth.map(|depth| depth + 1),
            Form::Close => draft.depth = draft.depth.map(|depth| depth.saturating_sub(1)),
            Form::Gap => draft.has_gap = true,
            Form::Instr(Some(value)) => self.values.insert(value),
            _ => {}
        }

        draft.entry.instructions += usize::from(matches!(line.form, Form::Instr(_) | Form::Jump));
        draft.has_substance |= line.is_unmistakable
            && matches!(
                line.form,
                Form::Impl | Form::Instr(_) | Form::Declaration | Form::Block | Form::If
            );
    }

    fn take_field(&mut self, text: &str) {
        let Some(draft) = &mut self.draft else { return };
        draft.has_header = true;
        let (key, value) =
            text.split_once(':').map_or((text, ""), |(key, value)| (key, value.trim()));
        match key {
            "shader" => draft.entry.stage = Some(intern(&mut self.names, value)),
            "name" if !value.is_empty() => draft.entry.name = Some(intern(&mut self.names, value)),
            _ if key.starts_with("source_") => {}
            _ => return,
        }
        value.hash(&mut draft.identity);
    }

    fn finish_draft(&mut self) {
        let Some(mut draft) = self.draft.take() else { return };
        if draft.has_substance || draft.entry.stage.is_some() {
            let Entry { bare_lines, span, .. } = &mut draft.entry;
            bare_lines.truncate(bare_lines.partition_point(|line| line.whole.start < span.end));
            let index = self.contents.entries.len();
            draft.entry.previous = self.latest_states.insert(draft.identity.finish(), index);
            self.contents.entries.push(draft.entry);
        }
    }
}

/// A log repeats the same few names many thousand times.
fn intern(names: &mut FxHashSet<Text>, name: &str) -> Text {
    let name = names.get(name).cloned().unwrap_or_else(|| name.into());
    names.insert(name.clone());
    name
}

impl Draft {
    /// Whether the line starts a second listing of a function. Under a header, a kernel and its
    /// wrapper can share a name, but then each has its `decl_function`.
    fn has_function(&self, line: &Line) -> bool {
        let is_new_listing =
            !self.has_header || line.form == Form::Impl && !self.follows_declaration;
        is_new_listing && function_name(line).is_some_and(|name| self.functions.contains(name))
    }
}

fn function_name<'a>(line: &'a Line) -> Option<&'a str> {
    let text = line.text();
    text.strip_prefix("impl")
        .or_else(|| text.strip_prefix("decl_function"))?
        .split_whitespace()
        .next()
}

fn is_global(line: &Line) -> bool {
    !line.text().starts_with("decl_function")
}

/// The fields that passes read. They count even without a `shader:` line above them.
fn is_header_field(text: &str) -> bool {
    let key = text.split(':').next().unwrap_or(text).replace('-', "_");
    ["ptr_size", "shared_size", "workgroup_size", "inputs", "outputs", "uniforms"].contains(&&*key)
}

/// `NIR_DEBUG=print` puts the name of each pass on a line of its own, behind any log prefix.
fn pass_name(text: &str) -> Option<&str> {
    let text =
        text.split_once(" (").filter(|_| text.ends_with(')')).map_or(text, |(name, _place)| name);
    let (before, name) = text.rsplit_once([' ', '\t']).unwrap_or(("", text));
    let is_identifier = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_alone = before.trim().is_empty()
        || name.contains("nir_") && !before.trim_end().ends_with(char::is_lowercase);
    (is_identifier && is_alone && name.starts_with(char::is_lowercase) && name.contains('_'))
        .then_some(name)
}
