//! Joins parsed lines into a shader. What a fragment leaves out is assumed, with a diagnostic.
//!
//! - A value without a definition is an input. Its size comes from its uses, and its value from a shown
//!   constant such as `%5 (0x10)`. A named input's number follows from its name, so two fragments share it.
//! - A variable without a declaration is as its `deref_var` describes it.
//! - After `...`, the rules about control flow are not checked, and missing braces are added.
//! - Where no block has a label, they count from `b0`, and a new one starts after every brace.
//! - Code after a jump starts a block that is never reached.

mod blocks;
mod derefs;
mod hints;
mod informal;
mod instrs;
mod messages;
mod phis;
mod registers;
mod slips;
mod values;

use super::nameless::MemberCounter;
use super::paste::{Entry, Line};
use super::syntax::{self, Annotated, Code, Form, Statement};
use super::{Cause, Diagnostic, Reading, Severity};
use crate::ir::{
    Body, DebugInfo, FloatControls, Function, Indices, Instr, Kind, Modes, Shader, Span, Storage,
    Text, VarId, Variable,
};
use crate::limits::{self, Exceeded};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
struct Assembler {
    shader: Shader,
    diagnostics: Vec<Diagnostic>,
    skipped: Vec<Span>,
    foreign_lines: Vec<Span>,
    unknown_ops: FxHashSet<Text>,
    /// Each list of indices so far, by its text.
    indices: FxHashMap<Box<str>, Indices>,
    float_controls_line: Option<Span>,
    errors: usize,
    /// How many messages were left out, because there were too many.
    omitted_messages: usize,
    /// Whether an error has ended the reading.
    has_stopped: bool,
    /// What counts toward the limits in `limits.rs`.
    frame_lines: usize,
    operands: usize,
    /// The position of each struct's declaration.
    structs: FxHashMap<Text, usize>,
    globals: FxHashMap<Text, VarId>,
    /// The mode that each variable's derefs should have.
    deref_modes: FxHashMap<VarId, Modes>,
    /// Whether the lines so far have started a function, of which `function` then holds the state.
    is_in_function: bool,
    function: OpenFunction,
    /// The line being assembled.
    span: Span,
    /// What is known about the next instruction to be placed.
    debug_info: DebugInfo,
}

#[derive(Default)]
struct OpenFunction {
    body: Body,
    locals: FxHashMap<Text, VarId>,
    blocks: blocks::OpenBlocks,
    values: values::ValueTable,
    registers: registers::OldRegisters,
    members: MemberCounter,
    has_errors: bool,
}

pub fn assemble(paste: &str, entry: &Entry) -> Reading {
    let mut assembler = Assembler::default();
    assembler.shader.instrs = Shader::room_for(entry.instructions);
    for line in entry.lines(paste) {
        assembler.take(&line);
        assembler.check_size();
        if assembler.has_stopped {
            break;
        }
    }
    assembler.finish_function();
    assembler.finish_messages(entry);
    let Assembler { shader, diagnostics, skipped, .. } = assembler;
    Reading { shader, diagnostics, skipped }
}

impl Assembler {
    fn check_size(&mut self) {
        // Inputs, `if`s and what the old syntax is converted to come on top of the lines that were counted.
        if self.shader.instrs.len() > 2 * limits::INSTRUCTIONS {
            self.stop(Exceeded::Instructions);
        } else if self.frame_lines > limits::FRAME_LINES {
            self.stop(Exceeded::FrameLines);
        } else if self.operands > limits::OPERANDS {
            self.stop(Exceeded::Operands);
        }
    }

    fn take(&mut self, line: &Line) {
        if matches!(line.form, Form::Instr(Some(_)))
            && let Some(instr) = self.usual_alu(line.text())
        {
            self.start_line(line, line.text(), None);
            self.expect_code();
            self.leave_jump();
            self.operands += instr.srcs.len();
            self.place(instr);
        } else {
            self.take_any(line);
        }
    }

    /// `text` is the line without Mesa's annotations.
    #[inline]
    fn start_line(&mut self, line: &Line, text: &str, pass_flags: Option<&str>) {
        if let Some(prefix) = line.prefix_span() {
            self.skipped.push(prefix);
        }
        self.span = line.span(0..text.len());
        self.debug_info.pass_flags = pass_flags.map(Text::from);
    }

    fn take_any(&mut self, line: &Line) {
        let is_in_header = self.shader.variables.is_empty() && self.shader.functions.is_empty();
        let Annotated { code: text, pass_flags, complaint } = Annotated::split(line.text());
        if let Some(complaint) = complaint {
            let span = line.span(line.text().len() - complaint.len()..line.text().len());
            let message = format!("Mesa's validator stopped here, with {complaint:.200}");
            self.report(Severity::Warning, span, message);
            self.skipped.push(span);
        }
        let is_foreign = match line.form {
            Form::Comment if text.starts_with("// 0x") => {
                self.debug_info.source = Some(text.into());
                return self.skipped.extend(line.prefix_span());
            }
            _ if text.is_empty() || line.form == Form::Comment => {
                return self.skipped.extend(line.prefix_span());
            }
            Form::Misspelt => return self.report_misspelt_keyword(line),
            Form::Field => !is_in_header,
            Form::Close => !self.is_in_function,
            Form::Suspect | Form::Informal(_) => {
                self.function.blocks.is_closed && !self.function.body.is_fragment
            }
            Form::StructListing => self.is_in_function,
            form => form == Form::Foreign,
        };
        if is_foreign {
            self.foreign_lines.push(line.whole);
            return self.skipped.push(line.whole);
        }
        self.start_line(line, text, pass_flags);
        let is_instruction = matches!(line.form, Form::Instr(_) | Form::Informal(_) | Form::Jump);
        self.frame_lines += usize::from(!is_instruction);
        if let Err(error) = self.parse_and_take(line, text) {
            self.report(Severity::Error, line.span(error.range), error.message);
            self.recover(line);
        }
    }

    fn parse_and_take(&mut self, line: &Line, text: &str) -> syntax::Result<()> {
        let span_from = |start| line.span(start..text.len());
        if matches!(line.form, Form::Instr(_) | Form::If | Form::Informal(_) | Form::Suspect) {
            let code = &mut Code::default();
            let leftover = syntax::parse_code(text, code)
                .map_err(|error| slips::blame_op(text, code).unwrap_or(error))?;
            if let Some(objection) = code.objection.take().filter(|_| self.function.body.has_braces)
            {
                return Err(objection);
            }
            self.skipped.extend(leftover.map(span_from));
            self.take_code(code, line);
        } else {
            let parsed = match syntax::parse(line.form, text) {
                Err(_) if line.form == Form::Declaration && text.contains("...") => {
                    self.warn("this declaration is shortened, so it is skipped");
                    self.skipped.push(self.span);
                    return Ok(());
                }
                parsed => parsed?,
            };
            self.skipped.extend(parsed.leftover.map(span_from));
            self.take_statement(parsed.statement, line);
        }
        Ok(())
    }

    fn take_statement(&mut self, statement: Statement, line: &Line) {
        let is_code = matches!(
            statement,
            Statement::Register { .. } | Statement::Block { .. } | Statement::Else { .. }
        );
        if is_code {
            self.expect_code();
        }
        match statement {
            Statement::Field { key, value } => {
                self.shader.header.fields.push((key.into(), value.into()));
                if key == FloatControls::FIELD {
                    self.float_controls_line = Some(self.span);
                } else if key == "shader" {
                    self.check_stage(value, line);
                }
            }
            Statement::Struct(decl) => {
                self.operands += decl.fields.len();
                self.structs.entry(decl.name.clone()).or_insert(self.shader.structs.len());
                self.shader.structs.push(decl);
            }
            Statement::Printf(format) => self.shader.printf_formats.push(format),
            Statement::Variable(variable) => {
                self.check_declared_mode(&variable, line);
                self.declare(variable);
            }
            Statement::Function { name, signature } => {
                self.finish_function();
                let function =
                    Function { name: name.into(), signature: Some(signature.into()), body: None };
                self.shader.functions.push(function);
            }
            Statement::Impl(name) => self.start_function(name, true),
            Statement::Preamble(name) => self.function.body.preamble = Some(name.into()),
            Statement::Register { number, shape, length } => {
                self.declare_register(number, shape, length)
            }
            Statement::Block { label, divergent } => self.label_block(label, divergent),
            Statement::Code(mut code) => self.take_code(&mut code, line),
            Statement::Else { is_continue } => self.start_second_part(is_continue),
            Statement::Close => self.close_brace(),
            Statement::Gap => {
                self.warn("lines are left out here, so the passes see only part of the shader");
                self.insert_gap();
            }
        }
    }

    /// Keeps the braces in step after a line that could not be read.
    fn recover(&mut self, line: &Line) {
        if line.form == Form::If || line.form == Form::Suspect && line.text().starts_with("if") {
            self.open_unreadable();
        }
    }

    /// Opens an `if` without a condition, which its `}` can then close.
    fn open_unreadable(&mut self) {
        self.expect_code();
        self.open(Instr::new(Kind::If, &[]));
    }

    fn declare(&mut self, mut variable: Variable) {
        let is_local =
            self.is_in_function && self.function.body.has_braces && !self.function.blocks.is_closed;
        if is_local {
            variable.storage = Storage::FunctionTemp;
        }
        let name = variable.name.clone();
        let id = self.shader.variables.alloc(variable);
        let (list, scope) = match is_local {
            true => (&mut self.function.body.locals, &mut self.function.locals),
            false => (&mut self.shader.globals, &mut self.globals),
        };
        list.push(id);
        scope.insert(name, id);
    }

    fn start_function(&mut self, name: &str, has_braces: bool) {
        self.finish_function();
        let is_declared = |function: &Function| function.body.is_none() && &*function.name == name;
        if !self.shader.functions.last().is_some_and(is_declared) {
            self.shader.functions.push(Function { name: name.into(), signature: None, body: None });
        }
        self.function.body = Body { has_braces, is_fragment: !has_braces, ..Body::default() };
        self.is_in_function = true;
        self.start_block();
    }

    fn finish_function(&mut self) {
        if !self.is_in_function {
            return;
        }
        self.finish_blocks();
        self.finish_registers();
        self.finish_values();
        self.is_in_function = false;
        let finished = std::mem::take(&mut self.function);
        if let Some(function) = self.shader.functions.last_mut() {
            function.body = Some(finished.body);
        }
    }
}
