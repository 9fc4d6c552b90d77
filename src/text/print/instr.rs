//! Prints one instruction.

use super::body::{digits, divergence};
use super::{Printer, usage};
use crate::ir::{AluFlags, Def, Deref, DerefStep, Instr, InstrId, Kind, Tex};

impl Printer<'_> {
    pub(super) fn instr(&mut self, id: InstrId) {
        let instr = &self.shader[id];
        match instr.def {
            Some(def) => self.definition(def),
            None => self.pad(self.columns.no_result),
        }
        let mut comment_mark = "  // ";
        match &instr.kind {
            Kind::Alu(_, flags) => {
                self.alu(instr, *flags);
                comment_mark = if flags.exact { ", " } else { " // " };
            }
            Kind::Const(_) => {
                self.push("load_const ");
                self.constant_definition(id);
            }
            Kind::Deref(deref) => self.deref(id, deref),
            Kind::Intrinsic(op, indices) => {
                self.push("@");
                self.push(op.name());
                if !instr.srcs.is_empty() {
                    self.push(" (");
                    self.operands(instr);
                    self.push(")");
                }
                if !indices.as_str().is_empty() {
                    [" (", indices.as_str(), ")"].into_iter().for_each(|text| self.push(text));
                }
            }
            Kind::Tex(tex) => self.tex(instr, tex),
            Kind::Phi(blocks) => {
                self.push("phi ");
                self.list(instr, |printer, index| {
                    let number = printer.block_numbers.get(blocks[index]).copied().unwrap_or(0);
                    printer.numbered("b", number);
                    printer.push(": ");
                    printer.operand(instr, index);
                });
            }
            Kind::Call(call) => {
                self.write(format_args!("call {} ", call.callee));
                self.list(instr, |printer, index| {
                    if !call.parameters[index].is_empty() {
                        printer.write(format_args!("{} ", call.parameters[index]));
                    }
                    printer.operand(instr, index);
                });
            }
            _ => self.push(instr.name()),
        }
        if let Some(comment) = &instr.comment {
            self.push(comment_mark);
            self.push(comment);
        }
        self.push("\n");
    }

    fn definition(&mut self, Def { number, shape, divergent }: Def) {
        let start = self.listing.text.len();
        if self.columns.has_divergence {
            self.push(if divergent.is_some() { divergence(divergent) } else { "    " });
        }
        self.numbered("", shape.bits.into());
        if shape.components != 1 {
            self.numbered("x", shape.components.into());
        }
        let end = start + self.columns.no_result - "% = ".len() - digits(number);
        self.pad(end.saturating_sub(self.listing.text.len()));
        self.numbered("%", number);
        self.push(" = ");
    }

    fn alu(&mut self, instr: &Instr, flags: AluFlags) {
        self.push(instr.name());
        if flags.no_signed_wrap {
            self.push(".nsw");
        }
        if flags.no_unsigned_wrap {
            self.push(".nuw");
        }
        self.push(" ");
        self.operands(instr);
        if flags.exact {
            self.push(" // exact");
        }
    }

    fn tex(&mut self, instr: &Instr, tex: &Tex) {
        if let Some(ty) = &tex.result_type {
            self.write(format_args!("({ty})"));
        }
        self.write(format_args!("{} ", tex.op));
        self.list(instr, |printer, index| {
            printer.operand(instr, index);
            printer.write(format_args!(" ({})", tex.roles[index]));
        });
        self.push(if tex.settings.is_empty() { "" } else { ", " });
        self.push(&tex.settings);
    }

    fn deref(&mut self, id: InstrId, deref: &Deref) {
        let instr = &self.shader[id];
        self.push(instr.name());
        self.push(if deref.step == DerefStep::Cast { " " } else { " &" });
        match &deref.step {
            DerefStep::Var(_) | DerefStep::Cast => {}
            DerefStep::Struct(_) => self.operand(instr, 0),
            _ => {
                self.push("(*");
                self.operand(instr, 0);
                self.push(")");
            }
        }
        self.step(id, deref, true);
        self.write(format_args!(" ({} {})", deref.modes, deref.ty));
        if !deref.settings.is_empty() {
            self.write(format_args!("  ({})", deref.settings));
        }
        if instr.comment.is_none() {
            self.path_comment(id);
        }
    }

    /// `// &((Block *)%2)->rows[%7].x`, if the dump shows the whole path.
    fn path_comment(&mut self, id: InstrId) {
        let path = self.shader.deref_path(id);
        let [(root, root_deref), (first, first_deref), rest @ ..] = &path[..] else { return };
        let brackets = match (&root_deref.step, &first_deref.step) {
            (DerefStep::Var(_), _) => ["", ""],
            (DerefStep::Cast, DerefStep::Struct(_)) => ["(", ")"],
            (DerefStep::Cast, _) => ["(*", ")"],
            _ => return,
        };
        self.push("  // &");
        self.push(brackets[0]);
        self.step(*root, root_deref, false);
        self.push(brackets[1]);
        self.step(*first, first_deref, root_deref.step == DerefStep::Cast);
        rest.iter().for_each(|&(id, deref)| self.step(id, deref, false));
    }

    /// What one deref adds to its parent.
    fn step(&mut self, id: InstrId, deref: &Deref, follows_pointer: bool) {
        let shader = self.shader;
        match &deref.step {
            DerefStep::Var(variable) => self.push(&shader.variables[*variable].name),
            DerefStep::Cast => {
                self.write(format_args!("({} *)", deref.ty));
                self.operand(&shader[id], 0);
            }
            DerefStep::Struct(member) => {
                self.push(if follows_pointer { "->" } else { "." });
                self.push(member);
            }
            _ => {
                self.push("[");
                match shader.array_index(id) {
                    Some(Ok(literal)) => self.write(format_args!("{literal}")),
                    Some(Err(_)) => self.operand(&shader[id], 1),
                    None => self.push("*"),
                }
                self.push("]");
            }
        }
    }

    pub(super) fn operands(&mut self, instr: &Instr) {
        self.list(instr, |printer, index| printer.operand(instr, index));
    }

    fn list(&mut self, instr: &Instr, print: impl Fn(&mut Self, usize)) {
        for index in 0..instr.srcs.len() {
            if index > 0 {
                self.push(", ");
            }
            print(self, index);
        }
    }

    fn operand(&mut self, instr: &Instr, index: usize) {
        let src = instr.srcs[index];
        let value = &self.shader[src.value];
        let Some(Def { number, shape, .. }) = value.def else { return };
        self.numbered("%", number);
        if !value.constants().is_empty() {
            self.constant_use(src.value, usage::operand_type(self.shader, instr, index));
        }
        if !src.swizzle.is_whole(shape.components) {
            self.push(".");
            self.listing.text.extend(src.swizzle.to_letters(shape.components));
        }
    }
}
