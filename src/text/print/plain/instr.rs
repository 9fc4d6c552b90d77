//! An instruction in the plain form: its name, op and operands, then its settings, then its size.

use super::PlainPrinter;
use super::literal::{Reading, literal};
use super::machine::bracketed;
use super::piece::{Piece, Role, short_slot};
use crate::ir::*;
use crate::text::print::body::divergence;

fn frame<'a>(gap: &'static str, text: impl Into<String>) -> Piece<'a> {
    Piece::new(Role::Frame, gap, text)
}

impl<'a> PlainPrinter<'a> {
    pub(super) fn instr(&self, id: InstrId) -> Vec<Piece<'a>> {
        if let Some(pieces) = self.copy(id) {
            return pieces;
        }
        let instr = &self.shader[id];
        let mut pieces = Vec::with_capacity(8);
        let mark =
            if let Kind::Loop { divergent } = instr.kind { divergent } else { instr.divergent };
        if let Some(is_divergent) = mark {
            pieces.push(Piece::setting("div", divergence(mark).trim()).quiet_if(!is_divergent));
        }
        if instr.has_value() {
            pieces.push(self.destination(id).unwrap_or_else(|| frame(" ", self.name(id) + " =")));
        }
        let is_intrinsic = instr.intrinsic().is_some();
        let at = if is_intrinsic { "@" } else { "" };
        pieces.push(Piece::new(Role::Op, " ", [at, instr.name()].concat()));
        match &instr.kind {
            _ if is_intrinsic => self.intrinsic(id, &mut pieces),
            Kind::Const(_) | Kind::ConstVector(_) => {
                let reading = self.usage.type_of(id).map_or(Reading::Unknown, Reading::As);
                pieces.push(Piece::setting("value", self.constant(id.into(), reading, false)));
            }
            Kind::Deref(deref) => self.deref(id, deref, &mut pieces),
            Kind::Phi(blocks) => self.labelled(id, |at| self.label(blocks[at]), &mut pieces),
            Kind::Tex(tex) => self.tex(id, tex, &mut pieces),
            Kind::Call(call) => {
                pieces.push(Piece::setting("callee", &*call.callee));
                pieces.extend(call.is_indirect.then(|| Piece::setting("indirect", "indirect")));
                self.operands(id, " ", &mut pieces);
            }
            _ => self.operands(id, " ", &mut pieces),
        }
        pieces.extend(flags(instr.flags()));
        pieces.extend(instr.has_value().then(|| size(instr)));
        pieces.extend((instr.is_if() || instr.is_loop()).then(|| frame(" ", "{")));
        if let Some(comment) = self.shader.comment(instr).filter(|_| instr.deref().is_none()) {
            pieces.push(frame("  ", format!("// {comment}")));
        }
        pieces
    }

    /// Bit patterns that a value turns out to have.
    pub fn literal_for(&self, value: InstrId, components: &[u64]) -> String {
        let reading = self.usage.type_of(value).map_or(Reading::Unknown, Reading::As);
        let bits = self.shader[value].shape.bits;
        bracketed(&Vec::from_iter(components.iter().map(|&it| literal(it, bits, reading))))
    }

    /// An operand with its value's name, even if that is inlined.
    pub fn spelled_out(&self, user: InstrId, position: usize) -> String {
        let src = self.shader[user].srcs[position];
        match self.inlined.contains(&src.value) {
            true => format!("{} ({})", self.name(src.value), self.operand_text(user, position)),
            false => self.operand_text(user, position),
        }
    }

    pub(super) fn operand(&self, user: InstrId, position: usize, gap: &'static str) -> Piece<'a> {
        Piece::new(Role::Operand(position), gap, self.operand_text(user, position))
    }

    fn operand_text(&self, user: InstrId, position: usize) -> String {
        let src = self.shader[user].srcs[position];
        let value = &self.shader[src.value];
        if !self.inlined.contains(&src.value) {
            let mut text = self.read_operand(src.value).unwrap_or_else(|| self.name(src.value));
            if !src.swizzle.is_whole(value.shape.components) {
                text.push('.');
                text.extend(src.swizzle.to_letters(value.shape.components));
            }
            return text;
        }
        if let Some(variable) = value.deref().and(self.shader.deref_variable(src.value)) {
            return format!("&{}", self.shader.variables[variable].name);
        }
        let op = self.shader[user].alu_op();
        let reading = match op {
            Some(AluOp::Iand | AluOp::Ior | AluOp::Ixor) => Reading::Mask,
            _ => (self.usage.type_of_use(self.shader, user, position))
                .map_or(Reading::Unknown, Reading::As),
        };
        // An ALU op takes its size from the other operands, so one number can stand for all.
        self.constant(src, reading, op.is_some() && self.shader[user].srcs.len() > 1)
    }

    pub(super) fn constant(&self, src: Src, reading: Reading, may_be_one_number: bool) -> String {
        let (values, shape) = (self.shader[src.value].constants(), self.shader.shape_of(src));
        let picked = (0..shape.components).map(|component| src.swizzle.get(component));
        let mut picked: Vec<_> = picked.filter_map(|at| values.get(usize::from(at))).collect();
        if may_be_one_number && picked.windows(2).all(|pair| pair[0] == pair[1]) {
            picked.truncate(1);
        }
        let texts: Vec<_> = picked.iter().map(|&&it| literal(it, shape.bits, reading)).collect();
        bracketed(&texts)
    }

    fn operands(&self, id: InstrId, first_gap: &'static str, pieces: &mut Vec<Piece<'a>>) {
        for position in 0..self.shader[id].srcs.len() {
            pieces.push(self.operand(id, position, if position == 0 { first_gap } else { ", " }));
        }
    }

    /// `b0: %4, b4: %22`
    fn labelled(&self, id: InstrId, label: impl Fn(usize) -> String, pieces: &mut Vec<Piece<'a>>) {
        for position in 0..self.shader[id].srcs.len() {
            pieces.push(frame(if position == 0 { " " } else { ", " }, label(position)));
            pieces.push(self.operand(id, position, " "));
        }
    }

    fn intrinsic(&self, id: InstrId, pieces: &mut Vec<Piece<'a>>) {
        let instr = &self.shader[id];
        pieces.extend(instr.indices().get("atomic_op").map(|op| Piece::setting("atomic_op", op)));
        if !instr.srcs.is_empty() {
            pieces.push(frame(" ", "("));
            self.operands(id, "", pieces);
            pieces.push(frame("", ")"));
        }
        for index in instr.indices().iter() {
            match index.split_once('=').unwrap_or((index, "")) {
                ("atomic_op", _) => {}
                ("io location", value) => {
                    let (slot, more) = value.split_once(' ').unwrap_or((value, ""));
                    pieces.push(Piece::setting("io", format!("io={}", short_slot(slot))));
                    for word in more.split_whitespace() {
                        pieces.push(Piece::setting(word, word).quiet_if(word == "slots=1"));
                    }
                }
                (name, value) => pieces.push(
                    Piece::setting(name, index).quiet_if(self.is_default(instr, name, value)),
                ),
            }
        }
    }

    fn is_default(&self, instr: &Instr, index: &str, value: &str) -> bool {
        let stored = usize::from(instr.intrinsic_op() == Some(IntrinsicOp::StoreDeref));
        let accessed = match instr.srcs.get(stored).filter(|_| !instr.has_value()) {
            Some(&src) => self.shader.shape_of(src),
            None => instr.shape,
        };
        match (index, value) {
            // These pick one of several things, of which 0 is only the first.
            ("param_idx" | "fmt_idx" | "binding", _) => false,
            ("base", "0") => instr.indices().get("range").is_none(),
            ("wrmask", _) => u64::from(instr.write_mask()) + 1 == 1 << accessed.components,
            ("align_mul", _) => value == "0" || value.parse() == Ok(accessed.bits / 8),
            ("range", "-1" | "4294967295") | ("dest_type" | "src_type", "float32") => true,
            ("num_components" | "divergent", "1") | ("bit_size", "32") => true,
            ("xfb()" | "xfb2()", _) | (_, "0" | "none" | "false") => true,
            _ => false,
        }
    }

    fn deref(&self, id: InstrId, deref: &'a Deref, pieces: &mut Vec<Piece<'a>>) {
        let shader = self.shader;
        let parent = shader[id].srcs.first().map(|src| src.value);
        let follows_variable = parent.is_some_and(|parent| {
            self.inlined.contains(&parent) && shader[parent].deref().is_some()
        });
        let push_parent = |pieces: &mut Vec<_>| {
            pieces.push(frame(" ", if follows_variable { "" } else { "&" }));
            pieces.push(self.operand(id, 0, ""));
        };
        let step = |gap, text: String| Piece::new(Role::Setting("step"), gap, text);
        match &deref.step {
            DerefStep::Var(variable) => {
                pieces.push(step(" ", format!("&{}", shader.variables[*variable].name)));
            }
            DerefStep::Cast => {
                pieces.push(step(" ", format!("({} *)", deref.ty)));
                pieces.push(self.operand(id, 0, ""));
            }
            DerefStep::Struct(member) => {
                push_parent(pieces);
                pieces.push(step(if follows_variable { "." } else { "->" }, member.to_string()));
            }
            _ => {
                push_parent(pieces);
                pieces.push(match shader.array_index(id) {
                    Some(Ok(literal)) => step("[", literal.to_string()),
                    Some(Err(_)) => self.operand(id, 1, "["),
                    None => step("[", "*".into()),
                });
                pieces.push(frame("", "]"));
            }
        }
        // Only a cast gives a pointer a mode and a type that its parent does not imply.
        let is_cast = deref.step == DerefStep::Cast;
        let has_new_mode = parent
            .is_some_and(|parent| shader[parent].deref().is_none_or(|it| it.modes != deref.modes));
        pieces.push(Piece::setting("modes", deref.modes.to_string()).quiet_if(!has_new_mode));
        pieces.extend(
            (!is_cast).then(|| Piece::setting("type", deref.ty.to_string()).quiet_if(true)),
        );
        for setting in deref.settings.split(", ").filter(|setting| !setting.is_empty()) {
            let is_default = setting.ends_with("=0") || setting == "align_mul=4";
            pieces.push(Piece::setting(setting, setting).quiet_if(is_default));
        }
    }

    fn tex(&self, id: InstrId, tex: &'a Tex, pieces: &mut Vec<Piece<'a>>) {
        for (position, role) in tex.roles.iter().enumerate() {
            pieces.push(Piece::new(Role::Setting("role"), " ", format!("{role}=")));
            pieces.push(self.operand(id, position, ""));
        }
        for setting in tex.settings.split(", ").filter(|setting| !setting.is_empty()) {
            pieces.push(Piece::setting(setting, setting).quiet_if(setting.starts_with("0 (")));
        }
        let ty = tex.result_type.as_deref();
        pieces.extend(ty.map(|ty| Piece::setting("type", ty).quiet_if(ty == "float32")));
    }
}

fn flags<'a>(flags: AluFlags) -> impl Iterator<Item = Piece<'a>> {
    let wraps = [(AluFlags::NO_SIGNED_WRAP, "nsw"), (AluFlags::NO_UNSIGNED_WRAP, "nuw")];
    let is_set = move |&(flag, _): &(AluFlags, &str)| flags.contains(flag);
    let exactness = AluFlags::EXACTNESS.into_iter().find(is_set);
    let words = wraps.into_iter().filter(is_set).chain(exactness);
    let preserved = AluFlags::PRESERVED.into_iter().filter(is_set);
    (words.map(|(_, word)| Piece::setting(word, word)))
        .chain(preserved.map(|(_, word)| Piece::setting(word, format!("preserve:{word}"))))
}

/// Most values take their size from their operands. For the others it is said, unless it is 32 bits.
fn size<'a>(instr: &Instr) -> Piece<'a> {
    let Shape { bits, components } = instr.shape;
    let text = if components == 1 { bits.to_string() } else { format!("{bits}x{components}") };
    let is_implied = instr.alu_op().is_some() || instr.is_phi() || instr.is_handle();
    Piece::new(Role::Setting("size"), " : ", text)
        .quiet_if(is_implied || instr.shape == Shape::scalar(32))
}
