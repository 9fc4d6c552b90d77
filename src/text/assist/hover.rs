//! Explains the op, operand, index or other word at a position.

use super::document::{Document, units};
use super::glossary::{self, OpHelp, operand_names};
use super::survey::{Mention, ShaderSurvey, SurveyedLine, Symbol};
use super::words::{code_of, is_word_character, op_word, words};
use crate::ir::{AluOp, AluType, Effect, IntrinsicOp, Kind, Shape, Tex, float_value, sign_extend};
use crate::text::Locator;
use crate::text::syntax::{self, Code, Cursor, Dest, Form, WrittenOp, parse_literal};
use serde::Serialize;

/// In all but the title, backticks mark code.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Help {
    /// The part of the text that it is about.
    pub from: u32,
    pub to: u32,
    /// A piece of NIR.
    pub title: String,
    pub meaning: String,
    /// Each has a name and a description.
    pub facts: Vec<(String, String)>,
}

impl Help {
    fn new(title: &str, meaning: impl Into<String>) -> Self {
        let title = title.split_whitespace().take(40).collect::<Vec<_>>().join(" ");
        Self { title: format!("{title:.200}"), meaning: meaning.into(), ..Self::default() }
    }

    fn add(&mut self, name: &str, description: impl Into<String>) {
        self.facts.push((name.into(), description.into()));
    }
}

impl Document {
    pub fn help(&self, position: u32) -> Option<Help> {
        let at = self.offset(position);
        let survey = self.survey_at(at);
        let (range, help) = match survey.mention_at(at) {
            Some(mention) => (mention.range.clone(), self.explain_name(survey, mention)),
            None => {
                let line = survey.line_at(at)?;
                let (start, content) = (line.range.start, &self.text[line.range.clone()]);
                let at = at - start + usize::from(self.text[at..].starts_with('@'));
                let (first, word) =
                    words(content).find(|(first, word)| first + word.len() >= at)?;
                let help = explain_word(line.form, content, first, word).filter(|_| first <= at)?;
                (start + first..start + first + word.len(), help)
            }
        };
        let (from, to) = units(&mut Locator::new(&self.text), &range);
        Some(Help { from, to, ..help })
    }

    /// About the op of the line at a position, or else about the line's first word.
    pub fn help_for_line(&self, position: u32) -> Option<Help> {
        let end = self.line_around(self.offset(position)).end;
        let line = self.survey_at(end).line_before(end)?;
        let content = &self.text[line.range.clone()];
        let (first, word) =
            if line.form.is_code() { op_word(content) } else { words(content).next() }?;
        explain_word(line.form, content, first, word)
            .filter(|_| line.range.end >= self.offset(position))
    }

    fn explain_name(&self, survey: &ShaderSurvey, mention: &Mention) -> Help {
        let definition = survey.namesakes(mention).find(|other| other.is_definition);
        let line = definition.map(|definition| &survey.lines[definition.line]);
        let name = &self.text[mention.range.clone()];
        let title = line.map_or(name, |line| code_of(&self.text[line.range.clone()]));
        let role = self.role(&survey.lines[mention.line], mention);
        let meaning = match (&mention.name, line) {
            (Symbol::Block(_), _) => {
                "A basic block: instructions that run in order, without a branch."
            }
            (Symbol::Variable(_), _) => "A variable: a place in memory, which derefs point at.",
            (Symbol::Register(_), _) => "A register, which can be written many times.",
            (Symbol::Value(_), Some(_)) => "An SSA value: it is defined once, and never changes.",
            (Symbol::Value(_), None) => {
                "Nothing here defines this value, so it is taken as an input."
            }
        };
        let mut help = Help::new(title, role.as_deref().unwrap_or(meaning));
        if let Some(code) = line.and_then(|line| line.code(&self.text)) {
            describe_value(&code, &mut help);
        }
        let defined = line.map_or("nowhere in this text".into(), |line| {
            format!("in line {}", Locator::new(&self.text).locate(line.range.start as u32).line)
        });
        help.add("defined", defined);
        if !matches!(mention.name, Symbol::Block(_)) {
            let is_use = |other: &&Mention| {
                let before = &self.text[survey.lines[other.line].range.start..other.range.start];
                !other.is_definition && !before.contains("//")
            };
            let uses = match survey.namesakes(mention).filter(is_use).count() {
                0 => "never".into(),
                1 => "once".into(),
                count => format!("{count} times"),
            };
            help.add("used", uses);
        }
        help
    }

    /// What an operand is to its instruction.
    fn role(&self, line: &SurveyedLine, mention: &Mention) -> Option<String> {
        let code = line.code(&self.text)?;
        let at = mention.range.start - line.range.start;
        let index = code.operands.iter().position(|operand| operand.range.contains(&at))?;
        let op = syntax::op_name(line.form, &self.text[line.range.clone()])?;
        let name = match &code.operation {
            WrittenOp::Phi(labels) => {
                let block = labels.get(index).map_or_else(
                    || format!("predecessor number {}", index + 1),
                    |label| format!("`b{label}`"),
                );
                return Some(format!("The phi takes this value when control comes from {block}."));
            }
            WrittenOp::Ready(Kind::If) => "condition".into(),
            WrittenOp::Ready(Kind::Tex(tex)) => tex.roles.get(index)?.to_string(),
            _ => operand_names(&op, Some(code.operands.len())).into_iter().nth(index)?,
        };
        let purpose = match (&code.operation, &*name) {
            (WrittenOp::Ready(Kind::Tex(_)), "offset") => Some(TEXEL_OFFSET.into()),
            _ => describe_operand(&op, index, &name),
        };
        let purpose = purpose.map(|purpose| format!(": {purpose}")).unwrap_or_default();
        let swizzle = match code.operands[index].suffix {
            suffix if suffix.is_empty() || AluOp::named(&op).is_none() => String::new(),
            suffix => format!(" The swizzle `{suffix:.20}` picks components, with `x` the first."),
        };
        Some(format!("Operand `{name:.40}` of `{op:.60}`{purpose}.{swizzle}"))
    }
}

/// A texture op's `offset` is not in bytes.
const TEXEL_OFFSET: &str = "whole texels to add to the coordinate";

fn explain_word(form: Form, line: &str, at: usize, word: &str) -> Option<Help> {
    let (before, after) = (&line[..at], &line[at + word.len()..]);
    let lookup = |kind: &str| Some(Help::new(word, glossary::word(kind, word)?));
    if matches!(form, Form::Stage | Form::Field) {
        let key = line.split(':').next()?.replace('-', "_");
        return Some(Help::new(line, glossary::word("field", &key)?));
    } else if before.contains("//") {
        return lookup("word").filter(|_| before.ends_with("// ") || before.ends_with(", "));
    } else if before.contains('"') {
        return None;
    }
    let is_instruction = matches!(form, Form::Instr(_) | Form::Suspect);
    let op = op_word(line).filter(|_| is_instruction);
    if op.is_some_and(|(start, _)| start == at) {
        let name = syntax::op_name(form, line).unwrap_or_else(|| word.into());
        return lookup("statement")
            .filter(|_| !before.ends_with('@'))
            .or_else(|| Some(explain_op(&name)));
    } else if is_instruction
        && !before.contains(['%', '=', '@', '('])
        && word != "con"
        && word != "div"
    {
        let cursor = &mut Cursor::new(line);
        cursor.divergence();
        let shape = syntax::shape(cursor).ok()?;
        let meaning =
            format!("{}. A value has no type: each op says how it reads the bits.", size(shape));
        return Some(Help::new(&shape.to_string(), meaning));
    } else if op.is_some_and(|(_, op)| Tex::is_op(op)) && before.ends_with('(') {
        let purpose =
            if word == "offset" { TEXEL_OFFSET } else { glossary::word("operand", word)? };
        return Some(Help::new(word, format!("The role of the operand before it: {purpose}.")));
    }
    // In `access=coherent|restrict`, a word is one of the index's values.
    let key = before.trim_end_matches(|c| is_word_character(c) || c == '|').strip_suffix('=');
    match key.and_then(|key| words(key).last()) {
        Some((_, key)) => lookup(key.trim_start_matches("src_").trim_start_matches("dst_"))
            .or_else(|| Some(Help::new(key, glossary::word("index", key)?))),
        None if is_instruction && (after.starts_with(['=', '(']) || word == "io") => {
            lookup("index")
        }
        None if form == Form::Declaration => {
            ["statement", "mode", "access", "word"].into_iter().find_map(lookup)
        }
        None => ["statement", "mode", "word"].into_iter().find_map(lookup),
    }
}

/// The op's name and operands, as in `@load_ssbo (buffer, offset)`.
fn signature(op: &str) -> String {
    let operands = operand_names(op, None).join(", ");
    match IntrinsicOp::named(op).map(IntrinsicOp::info) {
        Some(_) if operands.is_empty() => format!("@{op}"),
        Some(_) => format!("@{op} ({operands})"),
        None => format!("{op} {operands}"),
    }
}

pub(super) fn explain_op(op: &str) -> Help {
    let (alu, intrinsic) =
        (AluOp::named(op).map(AluOp::info), IntrinsicOp::named(op).map(IntrinsicOp::info));
    let meaning = OpHelp::of(op).map(|help| help.meaning).unwrap_or_else(|| {
        match (alu, intrinsic) {
            _ if Tex::is_op(op) => "A texture op.",
            (None, None) => "nirlab does not know this op. It is kept, and taken to have side effects.",
            (_, Some(info)) if info.belongs_to_driver => "An op of one driver or GPU, which the end of its name tells.",
            (Some(_), _) => "An ALU op: its result depends only on its operands.",
            (None, Some(_)) => "An intrinsic: an op that reaches beyond its operands, to memory or the GPU's state.",
        }
        .into()
    });
    let mut help = Help::new(&signature(op), meaning);
    for (index, name) in operand_names(op, None).iter().enumerate() {
        if let Some(purpose) = describe_operand(op, index, name) {
            help.add(name, purpose);
        }
    }
    if let Some(info) = alu {
        let each = if info.result.components.is_none() { ", for each component" } else { "" };
        help.add("result", describe_type(info.result) + each);
    } else if let Some(info) = intrinsic {
        let effect = match (info.effect, info.has_result) {
            (Effect::Pure, _) => {
                "none: it may be moved, merged with its like, or dropped if unused"
            }
            (Effect::Reads, _) => {
                "it reads what may change: it may be dropped if unused, but not moved freely"
            }
            (Effect::Writes, true) => "it has one, so it stays even if its result is unused",
            (Effect::Writes, false) => "it gives no value, and stays for what it does",
        };
        help.add("effect", effect);
    }
    help
}

fn describe_operand(op: &str, index: usize, name: &str) -> Option<String> {
    match AluOp::named(op).map(AluOp::info) {
        Some(info) => Some(describe_type(*info.operands.get(index)?)),
        None => glossary::word("operand", name).map(String::from),
    }
}

fn describe_type(AluType { base, bits, components }: AluType) -> String {
    let bits = bits.map(|bits| format!("{bits}-bit ")).unwrap_or_default();
    let count = components.filter(|&count| count > 1).map(|count| format!("{count} × "));
    format!("{}{bits}{}", count.unwrap_or_default(), base.name())
}

fn size(Shape { bits, components }: Shape) -> String {
    match (bits, components) {
        (1, 1) => "1 bit, a boolean".into(),
        (1, _) => format!("{components} booleans of 1 bit"),
        (_, 1) => format!("{bits} bits"),
        _ => format!("{components} components of {bits} bits"),
    }
}

/// Adds a value's size and, for a constant, each way to read its bits.
fn describe_value(code: &Code, help: &mut Help) {
    let Some(Dest::Value { shape: Some(shape), .. }) = code.dest else { return };
    help.add("size", size(shape));
    let WrittenOp::Const(literals) = &code.operation else { return };
    let bits = shape.bits;
    let values: Vec<_> =
        literals.iter().take(16).filter_map(|text| parse_literal(text, bits)).collect();
    let mut add = |name, read: &dyn Fn(u64) -> String| {
        help.add(name, values.iter().map(|&value| read(value)).collect::<Vec<_>>().join(", "));
    };
    if bits > 1 {
        add("as uint", &|value| value.to_string());
    }
    if bits > 1 && values.iter().any(|&value| sign_extend(value, bits) < 0) {
        add("as int", &|value| sign_extend(value, bits).to_string());
    }
    match bits {
        16 | 32 => add("as float", &|value| format!("{:?}", float_value(value, bits) as f32)),
        64 => add("as float", &|value| format!("{:?}", float_value(value, bits))),
        _ => {}
    }
}
