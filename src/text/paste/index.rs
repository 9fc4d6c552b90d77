//! Lists the shaders in a paste without parsing them, so that a huge log opens quickly.

use super::history::{Fingerprint, LogHistory};
use super::{Contents, Entry, Form, Line, Lines};
use crate::ir::{Span, Text};
use crate::limits::{self, Exceeded};
use crate::text::numbered::Numbered;
use crate::text::spelling::nearest_stage;
use rustc_hash::FxHashSet;

/// The shader whose lines are being gathered.
#[derive(Default)]
struct Draft {
    entry: Entry,
    fingerprint: Fingerprint,
    has_header: bool,
    /// Whether it has code or a declaration that can only be NIR.
    has_substance: bool,
    functions: FxHashSet<Text>,
    /// The open braces; `None` outside an `impl`.
    depth: Option<usize>,
    /// The `if`s and loops that are open, in a fragment too.
    open_parts: usize,
    has_gap: bool,
    follows_declaration: bool,
    last_break: Option<Break>,
}

/// A blank or foreign line within a draft. It may turn out to be where the next shader starts.
#[derive(Clone, Copy)]
struct Break {
    /// The entry's span and number of instructions before it.
    span: Span,
    instructions: usize,
    /// Where the first line of NIR after it starts.
    resume: u32,
}

pub struct Indexer<'a> {
    paste: &'a str,
    lines: Lines<'a>,
    contents: Contents,
    draft: Option<Draft>,
    /// The values that the current function defines.
    values: Numbered<()>,
    history: LogHistory,
    /// Whether a blank or foreign line came since the last line of NIR.
    follows_break: bool,
    /// Whether a foreign line came since then.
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
            values: Numbered::default(),
            history: LogHistory::default(),
            follows_break: false,
            follows_prose: false,
        }
    }

    /// Reads to the end. Every megabyte or so, `progress` is told the fraction that is done.
    pub fn run(mut self, mut progress: impl FnMut(f64)) -> Contents {
        let (mut reported, mut count) = (0, 0);
        while let Some(line) = self.lines.next() {
            count += 1;
            if count > limits::LINES || self.contents.entries.len() > limits::SHADERS {
                let oversize =
                    if count > limits::LINES { Exceeded::Lines } else { Exceeded::Shaders };
                return Contents { oversize: Some(oversize), ..Contents::default() };
            }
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
        self.history.finish(&mut self.contents);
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
            Form::Instr(Some(value)) | Form::Informal(value)
                if !is_closed && self.is_defined_anew(value) =>
            {
                return self.split(line, value);
            }
            Form::Close | Form::Else | Form::If | Form::Misspelt
                if self.is_beyond_fragment(line) =>
            {
                return self.take_foreign(line);
            }
            Form::Suspect | Form::Informal(_) | Form::Misspelt | Form::Close | Form::Gap
                if !is_closed =>
            {
                false
            }
            // After a whole shader, such lines are the back end's own IR.
            Form::Suspect | Form::Informal(_) | Form::Misspelt if draft.is_none() => true,
            Form::Declaration => {
                draft.is_none_or(|draft| draft.has_function(line) || is_closed && is_global(line))
            }
            Form::Impl => draft.is_none_or(|draft| draft.has_function(line)),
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

    /// After prose, a brace that closes nothing of a fragment belongs to some other language.
    fn is_beyond_fragment(&self, line: &Line) -> bool {
        let is_complete = |draft: &Draft| draft.depth.is_none() && draft.open_parts == 0;
        self.follows_prose
            && self.draft.as_ref().is_some_and(|draft| draft.has_substance && is_complete(draft))
            && !(line.form == Form::If && line.is_unmistakable)
    }

    /// In a whole function, a second definition is a mistake. Elsewhere it starts the next shader.
    fn is_defined_anew(&self, value: u64) -> bool {
        let is_fragment =
            |draft: &Draft| draft.depth.is_none_or(|depth| depth == 0) || self.follows_prose;
        self.draft.as_ref().is_some_and(is_fragment) && self.values.get(value).is_some()
    }

    /// A value is defined again, so another shader has started. Its first lines may have defined only new
    /// values, so the draft ends at its last break, and the lines after that are read again.
    fn split(&mut self, line: &Line, value: u64) {
        let mut resume = line.whole.start;
        // Without prose in between, this may be a slip in one shader, so the reader will point it out.
        if let Some(draft) = self.draft.as_mut().filter(|_| !self.follows_prose) {
            draft.entry.redefinition = Some((value, line.span(0..line.text().len())));
        }
        if let Some(draft) = self.draft.as_mut().filter(|_| !self.follows_break)
            && let Some(last_break) = draft.last_break
        {
            (draft.entry.span, draft.entry.instructions) =
                (last_break.span, last_break.instructions);
            resume = last_break.resume;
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
            self.history.take_title(label.trim());
        }
    }

    fn take_foreign(&mut self, line: &Line) {
        (self.follows_break, self.follows_prose) = (true, true);
        if self.draft.as_ref().is_some_and(|draft| !draft.has_header && !draft.has_substance) {
            self.draft = None;
        }
        self.history.take_foreign(line.text());
    }

    fn start_draft(&mut self, start: u32) {
        self.finish_draft();
        let mut entry = Entry { span: Span { start, end: start }, ..Entry::default() };
        let fingerprint = self.history.begin(&mut entry);
        self.draft = Some(Draft { entry, fingerprint, ..Draft::default() });
        (self.follows_break, self.values) = (false, Numbered::default());
    }

    fn extend_draft(&mut self, line: &Line) {
        let Some(draft) = &mut self.draft else { return };
        if matches!(line.form, Form::Stage | Form::Field) {
            draft.has_header = true;
            self.history.take_field(line.text(), &mut draft.entry, &mut draft.fingerprint);
        }
        if self.follows_break && !self.values.is_empty() {
            let Entry { span, instructions, .. } = draft.entry;
            draft.last_break = Some(Break { span, instructions, resume: line.whole.start });
        }
        (self.follows_break, self.follows_prose) = (false, false);
        self.history.take_nir();
        draft.entry.span.end = line.whole.end;
        draft.follows_declaration = line.form == Form::Declaration;
        match line.form {
            Form::Impl => {
                draft.functions.extend(function_name(line).map(Text::from));
                (draft.depth, draft.has_gap, draft.last_break) = (Some(1), false, None);
                self.values = Numbered::default();
            }
            Form::If | Form::Loop => {
                draft.depth = draft.depth.map(|depth| depth + 1);
                draft.open_parts += 1;
            }
            Form::Else => draft.open_parts = draft.open_parts.max(1),
            Form::Close => {
                draft.depth = draft.depth.map(|depth| depth.saturating_sub(1));
                draft.open_parts = draft.open_parts.saturating_sub(1);
            }
            Form::Declaration if draft.depth.is_none_or(|depth| depth == 0) => {
                draft.fingerprint.take_declaration(line.text());
            }
            Form::Gap => draft.has_gap = true,
            Form::Instr(Some(value)) | Form::Informal(value) => self.values.insert(value, ()),
            _ => {}
        }

        let is_instruction = matches!(line.form, Form::Instr(_) | Form::Informal(_));
        draft.entry.instructions += usize::from(is_instruction || line.form == Form::Jump);
        draft.has_substance |= line.is_unmistakable
            && (is_instruction
                || matches!(line.form, Form::Impl | Form::Declaration | Form::Block | Form::If));
    }

    fn finish_draft(&mut self) {
        let Some(mut draft) = self.draft.take() else { return };
        if draft.has_substance
            || draft.entry.stage.as_ref().is_some_and(|stage| stage.starts_with("MESA_"))
        {
            let Entry { bare_lines, span, .. } = &mut draft.entry;
            bare_lines.truncate(bare_lines.partition_point(|line| line.whole.start < span.end));
            let is_open = draft.depth.map_or(draft.entry.instructions == 0, |depth| depth > 0);
            draft.entry.is_cut_off = is_open && !draft.has_gap;
            self.history.add(draft.entry, draft.fingerprint, &mut self.contents.entries);
        }
    }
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
    const KEYS: [&str; 6] =
        ["ptr_size", "shared_size", "workgroup_size", "inputs", "outputs", "uniforms"];
    let (key, value) = text.split_once(':').unwrap_or_default();
    KEYS.contains(&&*key.replace('-', "_"))
        || key == "shader" && nearest_stage(value.trim()).is_some()
}
