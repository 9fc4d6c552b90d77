//! Makes an expansion of its statements, or finds their first mistake.

use super::expansion::{Action, Expansion, Head, Line, Operand, Size};
use super::find::{Passage, Statement};
use super::flow::{self, Labels};
use super::formula::{Formula, Guard, Measure, Names};
use super::indices::{GivenIndex, WantedIndex, bound_name, name_and_value};
use super::ops::Op;
use super::pieces::*;
use super::written::{Destination, WrittenOp};
use crate::ir::{Jump, Shape, Span, Swizzle, Text};
use crate::limits::{self, Exceeded};
use crate::text::syntax::{Cursor, Result, parse_swizzle, shape, take_flags};
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Default)]
struct Reader<'a> {
    names: Names<'a>,
    /// Each value that has been mentioned. A phi may name one before it is defined.
    values: Vec<Value<'a>>,
    by_name: FxHashMap<&'a str, usize>,
    body: Vec<Line>,
    labels: Labels,
    blocks: usize,
    /// For each open construct, whether it is an `if` in its first arm.
    open: Vec<bool>,
    depth: usize,
    has_yielded: bool,
    /// Those of the statement that is being read.
    reason: Text,
    range: Range<usize>,
}

struct Value<'a> {
    name: &'a str,
    first_mention: Range<usize>,
    is_defined: bool,
}

pub fn read(passage: &Passage) -> Result<Expansion> {
    let (first, mut reader) = (&passage.statements[0], Reader::default());
    let head = reader.head(first)?;
    let mut statements = passage.statements[1..].iter();
    for statement in statements.by_ref() {
        if text_of(statement.code) == "}" && !statement.opens && reader.open.is_empty() {
            break;
        }
        reader.statement(statement)?;
    }
    if let Some(stray) = statements.next() {
        return Err(mistake(stray.code, "the expansion has ended; start a new line"));
    } else if let Some(value) = reader.values.iter().find(|value| !value.is_defined) {
        return Err(mistake_at(&value.first_mention, format!("%{} is not defined", value.name)));
    } else if head.has_value && !reader.has_yielded {
        return Err(mistake(first.code, "this op has a value, so the last line must `yield` one"));
    }
    let Range { start, end } = range_of(first.code);
    let mut expansion = Expansion {
        span: Span::new(start, end),
        line: 0,
        head,
        body: reader.body,
        values: reader.values.iter().map(|value| value.name.into()).collect(),
        comment: passage.comment.as_str().into(),
        depth: reader.depth,
    };
    flow::connect(&mut expansion, &reader.labels)?;
    Ok(expansion)
}

impl<'a> Reader<'a> {
    /// `expand %value = @load_shared (%offset) (base=$base) if bits(%value) == 64`
    fn head(&mut self, statement: &Statement<'a>) -> Result<Head> {
        let mut line = statement.code;
        if !statement.opens {
            return Err(mistake(line, "expected `{` at the end of this line"));
        }
        line.expect("expand")?;
        let (mut pattern, guard) = match take_before(&mut line, " if ") {
            Some(pattern) => (pattern, Some(line)),
            None => (line, None),
        };
        let result = Destination::take(&mut pattern)?;
        let written = WrittenOp::read(pattern)?;
        let op = Op::of(&written, result.is_some())?;
        if let Op::Conversion(sized) = op {
            let message = format!("name the op with its size, as in `{}`", sized.name());
            return Err(mistake_at(&written.range, message));
        }
        self.names.result = result.as_ref().map(|result| result.name);
        for mut operand in written.operands.iter().copied() {
            let (range, name) = (range_of(operand), value_name(&mut operand)?);
            expect_end(operand)?;
            self.define(name, range)?;
            self.names.operands.push(name);
        }
        let mut indices = Vec::new();
        for &index in &written.indices {
            let (index_name, value) = name_and_value(index);
            match value.and_then(bound_name) {
                Some(name) if self.names.indices.iter().any(|(own, _)| *own == name) => {
                    return Err(mistake(index, format!("${name} names another index already")));
                }
                Some(name) => self.names.indices.push((name, index_name)),
                None => indices.push(WantedIndex::read(index)?),
            }
        }
        Ok(Head {
            op,
            name: op.name(written.name).into(),
            flags: written.flags,
            has_value: result.is_some(),
            shape: result.and_then(|result| result.size).map(fixed_size).transpose()?,
            operands: written.operands.len(),
            indices,
            guard: guard.map(|guard| Guard::read(guard, &self.names)).transpose()?,
        })
    }

    fn statement(&mut self, statement: &Statement<'a>) -> Result<()> {
        let (mut line, opens) = (statement.code, statement.opens);
        let aside = statement.aside.map(text_of).filter(|aside| !aside.is_empty());
        self.reason = aside.map_or(statement.heading.clone(), Text::from);
        self.range = range_of(line);
        if self.has_yielded {
            Err(mistake(line, "nothing can follow `yield`"))
        } else if line.eat("}") {
            self.brace(line.eat_word("else"), opens)
        } else if opens {
            self.construct(line)
        } else if line.eat_word("block") {
            let label = line.block_label().ok_or_else(|| line.expected("a label such as `b1`"))?;
            line.expect(":")?;
            if self.labels.blocks.insert(label, self.blocks).is_some() {
                return Err(mistake_at(&self.range, "another block has this label"));
            }
            expect_end(line)
        } else if let Ok(jump @ (Jump::Break | Jump::Continue)) = text_of(line).parse() {
            self.add(Action::Jump(jump), Vec::new());
            Ok(())
        } else if line.eat_word("yield") {
            self.result(line, statement)
        } else if ["if", "loop", "else"].contains(&{ line }.word()) {
            Err(mistake(line, "expected `if %x {`, `} else {` or `loop {`"))
        } else {
            let destination = Destination::take(&mut line)?;
            let size = destination.as_ref().and_then(|it| it.size).map(|size| self.size(size));
            let value = destination.map(|it| self.define(it.name, it.range)).transpose()?;
            self.instruction(line, statement, value, size.transpose()?)
        }
    }

    /// `if %condition {` or `loop {`
    fn construct(&mut self, mut line: Cursor<'a>) -> Result<()> {
        let is_if = line.eat_word("if");
        if is_if {
            let mut after = line;
            let inner = bracketed(&mut after).ok().filter(|_| text_of(after).is_empty());
            let condition = self.operand(inner.unwrap_or(line))?;
            self.add(Action::If, vec![condition]);
        } else if text_of(line) == "loop" {
            self.add(Action::Loop, Vec::new());
        } else {
            return Err(mistake(line, "expected `if %x {`, `} else {` or `loop {`"));
        }
        self.open.push(is_if);
        self.depth = self.depth.max(self.open.len());
        if self.depth > limits::NESTING {
            return Err(mistake_at(&self.range, Exceeded::Nesting));
        }
        Ok(())
    }

    /// `}` or `} else {`
    fn brace(&mut self, is_else: bool, opens: bool) -> Result<()> {
        let is_in_first_arm = self.open.pop() == Some(true);
        if is_else != opens || is_else && !is_in_first_arm {
            return Err(mistake_at(
                &self.range,
                "only the first arm of an `if` ends in `} else {`",
            ));
        } else if is_in_first_arm {
            self.add(Action::Else, Vec::new());
        }
        if is_else {
            self.open.push(false);
        } else {
            self.add(Action::Close, Vec::new());
        }
        Ok(())
    }

    /// What follows `yield`: an operand, or an instruction without its `%x =`.
    fn result(&mut self, mut line: Cursor<'a>, statement: &Statement<'a>) -> Result<()> {
        if !self.open.is_empty() {
            let message = "`yield` must be the last line; a phi can bring a value out of here";
            return Err(mistake_at(&self.range, message));
        }
        self.has_yielded = true;
        let is_op = line.rest().starts_with(|first: char| first == '@' || first.is_alphabetic())
            && { line }.word().parse::<Measure>().is_err()
            && Formula::read(line, &self.names).is_err();
        let operand = match (is_op, self.names.result) {
            (true, None) => return self.instruction(line, statement, None, None),
            (false, None) => return Err(mistake(line, "the op that is replaced has no value")),
            (true, Some(name)) => {
                let (value, range) = (self.mention(name, range_of(line)), range_of(line));
                self.values[value].is_defined = true;
                self.instruction(line, statement, Some(value), None)?;
                Operand::Value { value, swizzle: Swizzle::default(), range }
            }
            (false, Some(_)) => {
                self.check_aside(statement, Some(line))?;
                self.operand(line)?
            }
        };
        self.add(Action::Yield, vec![operand]);
        Ok(())
    }

    fn instruction(
        &mut self,
        line: Cursor<'a>,
        statement: &Statement<'a>,
        value: Option<usize>,
        size: Option<Size>,
    ) -> Result<()> {
        let mut written = WrittenOp::read(line)?;
        let count = written.operands.len();
        let action = match written.name {
            _ if written.is_intrinsic || value.is_none() => self.op(&written, value.is_some())?,
            "phi" => self.phi(&mut written.operands)?,
            "undefined" | "undef" if count == 0 => Action::Undefined,
            "load_const" if (1..=16).contains(&count) => Action::Constant,
            "load_const" => return Err(mistake(line, "a constant has 1 to 16 components")),
            _ => {
                self.check_aside(statement, written.operands.last().copied())?;
                // Mesa prints an op's flags as a comment.
                let aside = statement.aside.map(|it| take_flags(text_of(it), &mut written.flags));
                let aside = aside.filter(|aside| !aside.is_empty());
                self.reason = aside.map_or(statement.heading.clone(), Text::from);
                self.op(&written, true)?
            }
        };
        let read = |&operand| match action {
            Action::Constant => Formula::read(operand, &self.names).map(Operand::Number),
            _ => self.operand(operand),
        };
        let operands = written.operands.iter().map(read).collect::<Result<_>>()?;
        let line = self.add(action, operands);
        (line.value, line.size) = (value, size);
        Ok(())
    }

    fn op(&self, written: &WrittenOp, has_value: bool) -> Result<Action> {
        let op = Op::of(written, has_value)?;
        let indices = written.indices.iter().map(|&index| GivenIndex::read(index, &self.names));
        let (name, flags) = (op.name(written.name).into(), written.flags);
        Ok(Action::Op { op, name, flags, indices: indices.collect::<Result<_>>()? })
    }

    /// Takes the `b1:` off each operand. The blocks are found once all are known.
    fn phi(&mut self, operands: &mut [Cursor]) -> Result<Action> {
        let mut labels = Vec::new();
        for operand in operands {
            if let Some(label) = operand.block_label() {
                operand.expect(":")?;
                labels.push(label);
            }
        }
        self.labels.of_phis.insert(self.body.len(), labels);
        Ok(Action::Phi(Vec::new()))
    }

    /// `bits(%x) // 8` would lose its divisor to a comment.
    fn check_aside(&self, statement: &Statement, last: Option<Cursor>) -> Result<()> {
        let is_number = |part: &Cursor| Formula::read(*part, &self.names).is_ok();
        match statement.aside.filter(|aside| aside.consumed().ends_with("//")) {
            Some(aside) if is_number(&aside) && last.as_ref().is_some_and(is_number) => {
                Err(mistake(aside, "this is a comment; `//` only divides within round brackets"))
            }
            _ => Ok(()),
        }
    }

    fn operand(&mut self, mut cursor: Cursor<'a>) -> Result<Operand> {
        let whole = cursor;
        if !cursor.rest().starts_with('%') {
            return Formula::read(cursor, &self.names).map(Operand::Number);
        }
        let (range, name) = (range_of(cursor), value_name(&mut cursor)?);
        if self.names.result == Some(name) {
            return Err(mistake(whole, format!("%{name} is being replaced, so it cannot be read")));
        }
        // Mesa shows a constant's value beside each use.
        cursor.parenthesized_if(|_| true);
        let swizzle = parse_swizzle(cursor.suffix())
            .ok_or_else(|| mistake(whole, "a swizzle picks components, as in `%v.xy`"))?;
        if !cursor.rest().is_empty() {
            return Err(mistake(
                whole,
                "expected one value here; compute with an op, or add a comma",
            ));
        }
        Ok(Operand::Value { value: self.mention(name, range.clone()), swizzle, range })
    }

    /// `32x4`, where either number may be arithmetic in brackets.
    fn size(&self, mut size: Cursor) -> Result<Size> {
        if !size.rest().contains('(') {
            return fixed_size(size).map(Size::Fixed);
        }
        let (bits, components) = match take_before(&mut size, "x") {
            Some(bits) => (bits, Some(Formula::read(size, &self.names)?)),
            None => (size, None),
        };
        Ok(Size::Computed { bits: Formula::read(bits, &self.names)?, components })
    }

    fn mention(&mut self, name: &'a str, range: Range<usize>) -> usize {
        *self.by_name.entry(name).or_insert_with(|| {
            self.values.push(Value { name, first_mention: range, is_defined: false });
            self.values.len() - 1
        })
    }

    fn define(&mut self, name: &'a str, range: Range<usize>) -> Result<usize> {
        let value = self.mention(name, range.clone());
        if self.names.result == Some(name) {
            let message = format!("%{name} names the value that is replaced; `yield` gives that");
            return Err(mistake_at(&range, message));
        } else if std::mem::replace(&mut self.values[value].is_defined, true) {
            return Err(mistake_at(&range, format!("%{name} is defined twice")));
        }
        Ok(value)
    }

    fn add(&mut self, action: Action, operands: Vec<Operand>) -> &mut Line {
        self.blocks += usize::from(action.starts_block());
        let (reason, range, position) = (self.reason.clone(), self.range.clone(), self.body.len());
        self.body.push(Line { action, value: None, size: None, operands, reason, range });
        &mut self.body[position]
    }
}

fn fixed_size(mut cursor: Cursor) -> Result<Shape> {
    let size = shape(&mut cursor)?;
    expect_end(cursor).map(|()| size)
}
