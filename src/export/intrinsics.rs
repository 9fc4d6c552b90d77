//! Intrinsics, as calls of the builders that Mesa generates for them.

use super::{Cpp, Gap, MESA, Writer, indices};
use crate::ir::{Addressing, Index, Indices, InstrId, IntrinsicOp, Shape};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
struct MesaBuilder {
    /// The components and the bits of its result: a number, or `given` if the caller passes it.
    sizes: [&'static str; 2],
    operands: usize,
    indices: &'static str,
}

static BUILDERS: LazyLock<FxHashMap<&str, MesaBuilder>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let [components, bits, operands, indices, names] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let builder =
            MesaBuilder { sizes: [components, bits], operands: operands.parse().ok()?, indices };
        Some(names.split(' ').map(move |name| (name, builder)))
    };
    include_str!("builders.tsv").lines().filter_map(row).flatten().collect()
});

/// `nir_builder.h` uses the usual names of these for calls with other arguments.
const SHADOWED: &str = "load_deref store_deref copy_deref memcpy_deref load_param load_global \
    load_global_constant store_global load_reg store_reg deref_mode_is";

impl Writer<'_> {
    pub(super) fn intrinsic(
        &mut self,
        id: InstrId,
        op: IntrinsicOp,
        indices: &Indices,
    ) -> Result<(), Gap> {
        let instr = &self.shader[id];
        let follows_deref = matches!(instr.class(), Some((_, Addressing::Deref)));
        if follows_deref && instr.srcs.first().is_some_and(|src| self.shader[src.value].is_free()) {
            return Err(Gap::NotShown("the deref that it follows"));
        }
        if op == IntrinsicOp::DeclReg {
            self.register(id, indices);
            return Ok(());
        }
        let call = match self.plain_access(id, op, indices) {
            Some(call) => call,
            None => self.generated_call(id, op, indices)?,
        };
        self.define(id, &call);
        Ok(())
    }

    /// The short calls that Mesa's tests use for most loads and stores.
    fn plain_access(&self, id: InstrId, op: IntrinsicOp, indices: &Indices) -> Option<String> {
        let (shader, srcs) = (self.shader, &self.shader[id].srcs);
        let pointer = srcs.first()?.value;
        let pointee = shader[pointer].deref()?.ty.vector()?.shape();
        if !indices.iter().all(|index| index == "access=none" || index.starts_with("wrmask=")) {
            return None;
        }
        match (op, &srcs[1..]) {
            (IntrinsicOp::LoadDeref, []) if shader[id].shape() == pointee => {
                Some(format!("nir_load_deref(b, {})", self.name(pointer)))
            }
            (IntrinsicOp::StoreDeref, &[value]) => {
                let (pointer, mask) = (self.name(pointer), indices.write_mask()?);
                Some(format!("nir_store_deref(b, {pointer}, {}, {mask:#x})", self.operand(value)))
            }
            _ => None,
        }
    }

    fn register(&mut self, id: InstrId, indices: &Indices) {
        let [components, bits, elements] =
            [Index::NumComponents, Index::BitSize, Index::NumArrayElems]
                .map(|index| indices.number(index));
        self.used.insert(id);
        self.define(id, &format!("nir_decl_reg(b, {components}, {bits}, {elements})"));
        if indices.get("divergent") == Some("0") {
            let declaration = format!("nir_reg_get_decl({})", self.name(id));
            self.code.add(format!("nir_intrinsic_set_divergent({declaration}, false);"));
        }
    }

    fn generated_call(&mut self, id: InstrId, op: IntrinsicOp, printed: &Indices) -> Cpp {
        let (instr, name) = (&self.shader[id], op.name());
        let builder = BUILDERS.get(name).ok_or(Gap::NoSuchIntrinsic)?;
        let (mut operands, mut settings) = (self.operands(id), indices::settings(printed)?);
        match (op, &instr.srcs[..]) {
            (IntrinsicOp::Printf, [format, _]) => {
                let format = self.shader[format.value].constant().ok_or(Gap::VariableFormat)?;
                operands.remove(0);
                settings.push(("fmt_idx", format.to_string()));
            }
            // Mesa refuses a range of 0. All ones stands for one that is not known.
            (IntrinsicOp::LoadUbo, _) if printed.get("range").is_none() => {
                settings.push(("range", "~0u".into()))
            }
            _ => {}
        }
        if op == IntrinsicOp::Printf {
            self.note("a printf keeps the id of its format, but not the string");
        }
        let location = printed.get("io location").unwrap_or_default();
        if location.starts_with(|c: char| c.is_ascii_digit()) {
            self.note(format!(
                "a location that the dump gives as a number keeps it, whatever {MESA} means by it"
            ));
        }
        if operands.len() != builder.operands {
            return Err(Gap::OperandCount(builder.operands));
        }
        let fields = || builder.indices.split(' ');
        if let Some((field, _)) = settings.iter().find(|(own, _)| !fields().any(|it| it == *own)) {
            return Err(Gap::NoSuchIndex(field.to_string()));
        }

        let Shape { bits, components } = instr.shape();
        let mut arguments = vec!["b".to_owned()];
        for (rule, (size, unit)) in
            builder.sizes.into_iter().zip([(components, "components"), (bits, "bits")])
        {
            if rule == "given" {
                arguments.push(size.to_string());
            } else if let Some(size) = rule.parse().ok().filter(|&fixed| fixed != size) {
                return Err(Gap::ResultSize { size, unit });
            }
        }
        arguments.extend(operands);
        // C++ wants them in the order of their declaration.
        let given = fields().filter_map(|field| settings.iter().find(|(own, _)| *own == field));
        arguments.extend(given.map(|(field, value)| format!(".{field} = {value}")));
        let is_shadowed = SHADOWED.split(' ').any(|own| own == name);
        let prefix = if is_shadowed { "nir_build" } else { "nir" };
        Ok(format!("{prefix}_{name}({})", arguments.join(", ")))
    }
}
