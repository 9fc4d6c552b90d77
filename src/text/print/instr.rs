//! Prints one instruction.

use super::body::{digits, divergence};
use super::{Printer, usage};
use crate::ir::{AluFlags, Call, Deref, DerefStep, Instr, InstrId, IntrinsicOp, Kind, Tex};
use crate::text::nameless::stated_position;
use crate::text::syntax::is_no_swizzle;

impl Printer<'_> {
    pub(super) fn instr(&mut self, id: InstrId) {
        let instr = &self.shader[id];
        if instr.has_value() {
            self.definition(id);
        } else {
            self.pad(self.columns.no_result);
        }
        match &instr.kind {
            Kind::Alu(..) => return self.alu(instr),
            Kind::Unknown(op) if op.indices.is_none() => return self.alu(instr),
            Kind::Intrinsic(..) | Kind::Unknown(_) => self.intrinsic(instr),
            Kind::Const(_) | Kind::ConstVector(_) => {
                self.push("load_const ");
                self.constant_definition(id);
            }
            Kind::Deref(deref) => self.deref(id, deref),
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
            Kind::Call(call) => self.call(instr, call),
            _ => self.push(instr.name()),
        }
        if let Some(comment) = self.shader.comment(instr) {
            self.push("  // ");
            self.push(comment);
        }
    }

    fn definition(&mut self, id: InstrId) {
        let Instr { number, shape, divergent, .. } = self.shader[id];
        let start = self.listing.text.len();
        if self.columns.has_divergence {
            self.push(if divergent.is_some() { divergence(divergent) } else { "    " });
        }
        self.numbered("", shape.bits.into());
        if shape.components != 1 {
            self.numbered("x", shape.components.into());
        }
        // The block has a result, so `no_result` is the width of the widest definition.
        let end = start + self.columns.no_result - "% = ".len() - digits(number);
        self.pad(end.saturating_sub(self.listing.text.len()));
        self.value(id);
        self.push(" = ");
    }

    #[inline]
    fn value(&mut self, id: InstrId) {
        self.numbered("%", self.shader[id].number);
        // An input has no definition, so a name such as `x` would read back as a swizzle.
        let reads_back = |name: &&str| !self.shader[id].is_free() || is_no_swizzle(name);
        if let Some(name) = self.shader.debug_name(id).filter(reads_back) {
            self.write(format_args!(".{name}"));
        }
    }

    fn call(&mut self, instr: &Instr, call: &Call) {
        self.write(format_args!("{} {} ", call.op, call.callee));
        if call.is_indirect {
            self.push("(indirect ");
            self.operand(instr, 0);
            self.push(") ");
        }
        let first = usize::from(call.is_indirect);
        for index in first..instr.srcs.len() {
            self.push(if index > first { ", " } else { "" });
            if !call.parameters[index].is_empty() {
                self.write(format_args!("{} ", call.parameters[index]));
            }
            self.operand(instr, index);
        }
    }

    fn alu(&mut self, instr: &Instr) {
        let (shader, flags) = (self.shader, instr.flags());
        self.push(instr.name());
        if flags.contains(AluFlags::NO_SIGNED_WRAP) {
            self.push(".nsw");
        }
        if flags.contains(AluFlags::NO_UNSIGNED_WRAP) {
            self.push(".nuw");
        }
        self.push(" ");
        self.operands(instr);
        if flags.is_empty() && shader.comment(instr).is_none() {
            return;
        }

        let mut separator = " // ";
        let mut remark = |text: &str| {
            self.push(std::mem::replace(&mut separator, ", "));
            self.push(text);
        };
        if let Some((_, word)) = AluFlags::EXACTNESS.iter().find(|(flag, _)| flags.contains(*flag))
        {
            remark(word);
        }
        if flags.intersects(AluFlags::PRESERVE) {
            let preserved = AluFlags::PRESERVED.iter().filter(|(flag, _)| flags.contains(*flag));
            let words: Vec<_> = preserved.map(|&(_, word)| word).collect();
            remark(&format!("preserve:{}", words.join(",")));
        }
        if let Some(comment) = shader.comment(instr) {
            remark(comment);
        }
    }

    fn intrinsic(&mut self, instr: &Instr) {
        if instr.intrinsic_op() == Some(IntrinsicOp::Printf) {
            self.members.restart();
        }
        self.push("@");
        self.push(instr.name());
        if !instr.srcs.is_empty() {
            self.push(" (");
            self.operands(instr);
            self.push(")");
        }
        let indices = instr.indices().as_str();
        if !indices.is_empty() {
            self.push(" (");
            self.push(indices);
            self.push(")");
        }
    }

    fn tex(&mut self, instr: &Instr, tex: &Tex) {
        if let Some(ty) = &tex.result_type {
            self.write(format_args!("({ty})"));
        }
        self.write(format_args!("{} ", tex.name));
        self.list(instr, |printer, index| {
            printer.operand(instr, index);
            printer.write(format_args!(" ({})", tex.roles[index]));
        });
        self.push(if tex.settings.is_empty() { "" } else { ", " });
        self.push(&tex.settings);
    }

    fn deref(&mut self, id: InstrId, deref: &Deref) {
        let instr = &self.shader[id];
        if let DerefStep::Struct(member) = &deref.step
            && let Some(position) = stated_position(member)
            && self.members.count(self.shader, instr.srcs[0].value, Some(position)) == position
        {
            self.nameless.insert(id);
        }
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
        if self.shader.comment(instr).is_none() && !self.is_terse() {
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
                self.push(if self.nameless.contains(&id) { "" } else { member });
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
        let shape = value.shape;
        if self.is_terse() && !self.shown_in_full.insert(src.value) {
            self.numbered("%", value.number);
        } else {
            self.value(src.value);
            if !value.constants().is_empty() {
                self.constant_use(src.value, usage::operand_type(self.shader, instr, index));
            }
        }
        if !src.swizzle.is_whole(shape.components) {
            self.push(".");
            self.listing.text.extend(src.swizzle.to_letters(shape.components));
        }
    }
}
