//! Joins parsed lines into a shader. What a fragment leaves out is assumed, with a diagnostic.

mod blocks;
mod derefs;
mod instrs;
mod numbered;
mod phis;
mod registers;
mod values;

use super::nameless::MemberCounter;
use super::paste::{Entry, Line};
use super::syntax::{self, Code, Form, Statement};
use super::{Cause, Diagnostic, Reading, Severity};
use crate::ir::{
    Body, FloatControls, Function, Guess, Indices, Instr, Kind, Mode, Shader, Span, Text, VarId,
    Variable,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Reading stops here, because later errors would only bury the first.
const MAX_ERRORS: usize = 100;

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
    globals: FxHashMap<Text, VarId>,
    /// The mode that each variable's derefs should have.
    deref_modes: FxHashMap<VarId, String>,
    /// Whether the lines so far have started a function, of which `function` then holds the state.
    is_in_function: bool,
    function: OpenFunction,
    /// The line being assembled.
    span: Span,
}

#[derive(Default)]
struct OpenFunction {
    body: Body,
    locals: FxHashMap<Text, VarId>,
    blocks: blocks::Blocks,
    values: values::Values,
    registers: registers::Registers,
    members: MemberCounter,
    has_errors: bool,
}

pub fn assemble(paste: &str, entry: &Entry) -> Reading {
    let mut assembler = Assembler::default();
    assembler.shader.instrs = Shader::room_for(entry.instructions);
    for line in entry.lines(paste) {
        assembler.take(&line);
        if assembler.errors >= MAX_ERRORS {
            break;
        }
    }
    assembler.finish_function();
    assembler.report_float_controls();
    if let [first, rest @ ..] = &assembler.foreign_lines[..] {
        let others = if rest.is_empty() {
            String::new()
        } else {
            format!(", like {} more below", rest.len())
        };
        assembler.report(
            Severity::Warning,
            *first,
            format!("this line is not NIR and is skipped{others}"),
        );
        assembler.set_cause(Cause::ForeignLine);
    }
    if let Some((number, span)) = entry.redefinition {
        let message = format!("%{number} is defined a second time, so another shader starts here");
        assembler.report(Severity::Note, span, message);
        assembler.set_cause(Cause::Redefinition(number));
    }
    let Assembler { shader, diagnostics, skipped, .. } = assembler;
    Reading { shader, diagnostics, skipped }
}

impl Assembler {
    fn take(&mut self, line: &Line) {
        let is_in_header = self.shader.variables.is_empty() && self.shader.functions.is_empty();
        let is_foreign = match line.form {
            Form::Blank | Form::Comment => return self.skipped.extend(line.prefix_span()),
            Form::Field => !is_in_header,
            Form::Close => !self.is_in_function,
            Form::Suspect => self.function.blocks.is_closed && !self.function.body.is_fragment,
            Form::StructListing => self.is_in_function,
            form => form == Form::Foreign,
        };
        if is_foreign {
            self.foreign_lines.push(line.whole);
            return self.skipped.push(line.whole);
        }
        self.skipped.extend(line.prefix_span());
        self.span = line.span(0..line.text().len());
        if let Err(error) = self.parse_and_take(line) {
            self.report(Severity::Error, line.span(error.range), error.message);
            self.recover(line);
        }
    }

    fn parse_and_take(&mut self, line: &Line) -> syntax::Result<()> {
        let text = line.text();
        let span_from = |start| line.span(start..text.len());
        if matches!(line.form, Form::Instr(_) | Form::If) {
            let code = &mut Code::default();
            self.skipped.extend(syntax::parse_code(text, code)?.map(span_from));
            self.take_code(code, line);
        } else {
            let parsed = syntax::parse(line.form, text)?;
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
                }
            }
            Statement::Struct(decl) => self.shader.structs.push(decl),
            Statement::Printf(format) => self.shader.printf_formats.push(format),
            Statement::Variable(variable) => self.declare(variable),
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

    fn report_float_controls(&mut self) {
        let Some(span) = self.float_controls_line else { return };
        let (severity, message) = match self.shader.header.stated_float_controls() {
            Some((controls, releases)) => {
                (Severity::Note, Guess::FloatControls(controls, releases).to_string())
            }
            None => (Severity::Warning, "this is no number, so it is not followed".into()),
        };
        self.report(severity, span, message);
    }

    /// Keeps the braces in step after a line that could not be read.
    fn recover(&mut self, line: &Line) {
        if line.form == Form::If || line.form == Form::Suspect && line.text().starts_with("if") {
            self.expect_code();
            self.open(Instr::new(Kind::If, &[]));
        }
    }

    fn declare(&mut self, mut variable: Variable) {
        let is_local =
            self.is_in_function && self.function.body.has_braces && !self.function.blocks.is_closed;
        if is_local {
            variable.mode = Mode::Local;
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

    fn report(&mut self, severity: Severity, span: Span, message: impl ToString) {
        if severity == Severity::Error {
            self.errors += 1;
            self.function.has_errors = true;
        }
        self.diagnostics.push(Diagnostic::new(severity, span, message));
    }

    /// Names the cause behind the last report, so that an editor can offer a fix.
    fn set_cause(&mut self, cause: Cause) {
        if let Some(diagnostic) = self.diagnostics.last_mut() {
            diagnostic.cause = Some(cause);
        }
    }

    fn error(&mut self, message: impl ToString) {
        self.report(Severity::Error, self.span, message);
    }

    fn warn(&mut self, message: impl ToString) {
        self.report(Severity::Warning, self.span, message);
    }
}
