//! Instructions, and the names of their values: `%5` is `v5`, or `d5` if it is a deref.

use super::functions::{FunctionScope, jump};
use super::{Gap, Helper, Writer, cpp};
use crate::ir::{AluFlags, AluOp, Body, InstrId, Kind, Shape, Src, sign_extend};
use rustc_hash::FxHashSet;

const ABSENT_OPS: &str = include_str!("absent_ops.tsv");

/// Mesa has `no_transform` wherever it has another part of `exact`.
const FLOAT_FLAGS: [(AluFlags, &str); 7] = [
    (AluFlags::EXACT, "nir_fp_exact"),
    (AluFlags::NO_CONTRACT, "nir_fp_no_contract | nir_fp_no_transform"),
    (AluFlags::NO_REASSOC, "nir_fp_no_reassoc | nir_fp_no_transform"),
    (AluFlags::NO_TRANSFORM, "nir_fp_no_transform"),
    (AluFlags::PRESERVE_SIGNED_ZERO, "nir_fp_preserve_signed_zero"),
    (AluFlags::PRESERVE_INF, "nir_fp_preserve_inf"),
    (AluFlags::PRESERVE_NAN, "nir_fp_preserve_nan"),
];
const WRAP_FLAGS: [(AluFlags, &str); 2] = [
    (AluFlags::NO_SIGNED_WRAP, "no_signed_wrap"),
    (AluFlags::NO_UNSIGNED_WRAP, "no_unsigned_wrap"),
];

impl Writer<'_> {
    pub(super) fn name(&self, id: InstrId) -> String {
        let instr = &self.shader[id];
        format!("{}{}", if instr.deref().is_some() { 'd' } else { 'v' }, instr.number)
    }

    /// As a `nir_def *`.
    pub(super) fn value(&self, id: InstrId) -> String {
        let name = self.name(id);
        if self.shader[id].deref().is_some() { format!("&{name}->def") } else { name }
    }

    /// In Mesa only ALU operands have a swizzle, so here one becomes instructions of its own.
    pub(super) fn operand(&self, src: Src) -> String {
        let value = self.value(src.value);
        match self.shader.whole_value(src) {
            Some(_) => value,
            None => {
                let channel = |component| format!("nir_channel(b, {value}, {component})");
                let channels: Vec<_> = src.swizzle.iter().map(channel).collect();
                match &channels[..] {
                    [only] => only.clone(),
                    _ => format!("nir_vec{}(b, {})", channels.len(), channels.join(", ")),
                }
            }
        }
    }

    pub(super) fn operands(&self, id: InstrId) -> Vec<String> {
        self.shader[id].srcs.iter().map(|&src| self.operand(src)).collect()
    }

    /// For messages.
    pub(super) fn title(&self, id: InstrId) -> String {
        let instr = &self.shader[id];
        let op = format!("`{:.60}`", instr.name());
        if instr.has_value() { format!("{op} (%{})", instr.number) } else { op }
    }

    pub(super) fn instr(&mut self, id: InstrId, scope: &FunctionScope) {
        if self.shader[id].divergent.is_some() {
            self.note("the marks `div` and `con` are left to `nir_divergence_analysis`");
        }
        if let Err(cause) = self.build(id, scope) {
            let error = self.gap(&self.title(id), cause);
            self.code.add(error);
            if self.used.contains(&id) {
                self.define(id, "NULL");
            }
        }
    }

    fn build(&mut self, id: InstrId, scope: &FunctionScope) -> Result<(), Gap> {
        let instr = &self.shader[id];
        let Shape { bits, components } = instr.shape();
        let call = match &instr.kind {
            Kind::Alu(op, flags) => return self.alu(id, *op, *flags),
            Kind::Deref(deref) => return self.deref(id, deref, scope),
            Kind::Intrinsic(op, indices) => return self.intrinsic(id, *op, indices),
            Kind::Tex(tex) => return self.texture(id, tex),
            Kind::Const(_) | Kind::ConstVector(_) => self.constant(id),
            Kind::Undef => format!("nir_undef(b, {components}, {bits})"),
            Kind::Phi(_) => {
                self.used.insert(id);
                format!("{}({components}, {bits})", self.helper(Helper::CreatePhi))
            }
            Kind::Jump(kind) => jump(*kind, scope)?,
            Kind::Call(call) => self.call(id, call, scope)?,
            Kind::Unknown(_) | Kind::If | Kind::Loop { .. } | Kind::Input(_) => {
                return Err(Gap::UnknownOp);
            }
        };
        self.define(id, &call);
        Ok(())
    }

    /// Writes the call that builds an instruction, and keeps its result if that is needed.
    pub(super) fn define(&mut self, id: InstrId, call: &str) {
        let ty = if self.shader[id].deref().is_some() { "nir_deref_instr" } else { "nir_def" };
        self.code.add(match self.used.contains(&id) {
            true => format!("{ty} *{} = {call};", self.name(id)),
            false => format!("{call};"),
        });
    }

    /// Defines the values that a fragment takes from code that is missing.
    pub(super) fn stand_ins(&mut self, body: &Body) {
        /// Room for the widest value.
        const STRIDE: usize = 128;
        let (shader, mut seen) = (self.shader, FxHashSet::default());
        let operands = body.nodes().flat_map(|id| &shader[id].srcs).map(|src| src.value);
        for (count, id) in
            operands.filter(|&id| shader[id].is_free() && seen.insert(id)).enumerate()
        {
            let Shape { bits, components } = shader[id].shape();
            let load = |bits| {
                let (offset, base) = ("nir_imm_int(b, 0)", count * STRIDE);
                format!(
                    "nir_load_push_constant(b, {components}, {bits}, {offset}, .base = {base}, .range = {STRIDE})"
                )
            };
            if shader[id].constants().len() == usize::from(components) {
                let call = self.constant(id);
                self.define(id, &call);
                continue;
            }
            self.note(
                "loads of push constants stand in for the values that the fragment does not define",
            );
            self.define(
                id,
                &if bits == 1 { format!("nir_i2b(b, {})", load(32)) } else { load(bits) },
            );
            self.pin(id);
        }
    }

    fn constant(&mut self, id: InstrId) -> String {
        let (values, bits) = (self.shader[id].constants(), self.shader[id].shape().bits);
        let &[value] = values else {
            let values = cpp::hex_list(values.iter().copied());
            return format!("{}({bits}, {values})", self.helper(Helper::ImmVector));
        };
        // NIR does not say what a constant is, so this takes the spelling that reads best.
        let (integer, float) = (sign_extend(value, bits), f32::from_bits(value as u32));
        match bits {
            1 => format!("nir_imm_{}(b)", value != 0),
            32 if integer.abs() < 1 << 20 => format!("nir_imm_int(b, {integer})"),
            32 if (1e-4..1e7).contains(&float.abs()) => format!("nir_imm_float(b, {float:?}f)"),
            _ => format!("nir_imm_intN_t(b, {value:#x}, {bits})"),
        }
    }

    fn alu(&mut self, id: InstrId, op: AluOp, flags: AluFlags) -> Result<(), Gap> {
        let lists_it = |(_, ops): &(&str, &str)| ops.split(' ').any(|name| name == op.name());
        match ABSENT_OPS.lines().filter_map(|row| row.split_once('\t')).find(lists_it) {
            Some(("dropped", _)) => return Err(Gap::DroppedOp),
            Some(_) => self.note(format!("`{}` needs Mesa 26.2", op.name())),
            None => {}
        }
        let control = float_control(flags);
        let wraps: Vec<_> = WRAP_FLAGS.iter().filter(|(flag, _)| flags.contains(*flag)).collect();
        if !wraps.is_empty() {
            self.used.insert(id);
        }
        if let Some(control) = &control {
            self.code.add(format!("b->fp_math_ctrl = {control};"));
        }
        let call = self.alu_call(id, op);
        self.define(id, &call);
        if control.is_some() {
            self.code.add("b->fp_math_ctrl = nir_fp_fast_math;");
        }
        for (_, field) in wraps {
            self.code.add(format!("nir_def_as_alu({})->{field} = true;", self.name(id)));
        }
        Ok(())
    }

    fn alu_call(&mut self, id: InstrId, op: AluOp) -> String {
        let (shader, name) = (self.shader, op.name());
        let (srcs, Shape { bits, components }) = (&shader[id].srcs, shader[id].shape());
        let is_whole = |src: &Src| shader.whole_value(*src).is_some();
        // Mesa's builder skips a conversion to the same size, and has no call for a replicated op.
        let is_skipped = ["f2f", "i2i", "u2u", "b2b"].iter().any(|start| name.starts_with(start))
            && srcs.iter().all(|src| shader[src.value].shape().bits == bits);
        if srcs.iter().all(is_whole) && !is_skipped && !name.contains("replicated") {
            return format!("nir_{name}(b, {})", self.operands(id).join(", "));
        }
        if let (AluOp::Mov, 1, &[src]) = (op, components, &srcs[..]) {
            return self.operand(src);
        }
        let operand = |src: &Src| {
            let swizzle: Vec<_> = src.swizzle.iter().map(|it| it.to_string()).collect();
            match is_whole(src) {
                true => format!("{{{}}}", self.value(src.value)),
                false => format!("{{{}, {{{}}}}}", self.value(src.value), swizzle.join(", ")),
            }
        };
        let (srcs, helper) =
            (srcs.iter().map(operand).collect::<Vec<_>>().join(", "), self.helper(Helper::Alu));
        format!("{helper}(nir_op_{name}, {components}, {bits}, {{{srcs}}})")
    }
}

fn float_control(mut flags: AluFlags) -> Option<String> {
    let mut constants = Vec::new();
    for (flag, constant) in FLOAT_FLAGS {
        if flags.contains(flag) {
            flags.remove(flag);
            constants.push(constant);
        }
    }
    (!constants.is_empty()).then(|| constants.join(" | "))
}
