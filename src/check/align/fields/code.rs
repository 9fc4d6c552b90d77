//! The indices, flags and settings of instructions.

use super::class::{Class, FULL_PRECISION, Setting, class_of_access, first_change};
use crate::diff::Matching;
use crate::interp::Space;
use crate::interp::program::{Action, Leeway, Memories, Op, Program};
use crate::ir::*;
use rustc_hash::FxHashSet;

/// The class of an index of an op that has a meaning, or of one word of its `access` or its `io location`.
pub fn class_of_index(instr: &Instr, name: &str) -> Option<Class> {
    use Index::*;
    let addressing = instr.class().map(|(_, addressing)| addressing);
    let is_io = matches!(addressing, Some(Addressing::Location(_) | Addressing::Vertex(_)));
    let is_image = matches!(addressing, Some(Addressing::Image(_)));
    let Ok(index) = name.parse() else {
        return match name {
            "high_16bits" | "no_validate" => Some(Class::Modelled),
            FULL_PRECISION => Some(Class::Demand),
            "mediump" | "no_signed_zero" => Some(Class::Harmless),
            // Only global memory can fault, so only there does this say anything.
            "speculatable" => {
                (addressing != Some(Addressing::Offset(Storage::Global))).then_some(Class::Harmless)
            }
            _ => class_of_access(name),
        };
    };
    Some(match index {
        Base | Component | OffsetShift | Wrmask | IoLocation | DescSet | Binding | ParamIdx
        | FmtIdx => Class::Modelled,
        AtomicOp | ReductionOp | ClusterSize | InterpMode | StreamId | Column | UcpId => {
            Class::Modelled
        }
        ExecutionScope | MemoryScope | MemSemantics | MemModes => Class::Modelled,
        NumComponents | NumArrayElems | BitSize | LegacyFabs | LegacyFneg | LegacyFsat => {
            Class::Modelled
        }
        RangeBase if is_image || instr.name().starts_with("atomic_counter") => Class::Modelled,
        AlignMul | AlignOffset => Class::Promise,
        Range | RangeBase if !is_io || instr.io_storage() == Some(Storage::Uniform) => {
            Class::Promise
        }
        // A uniform has only bits, and a register is no more than a variable.
        DestType if instr.io_storage() == Some(Storage::Uniform) => Class::Harmless,
        Divergent => Class::Harmless,
        _ => return None,
    })
}

pub fn first_unexplained(
    sides @ [before, after]: [&Program; 2],
    matching: &Matching,
) -> Option<String> {
    let in_twins = after.ops().find_map(|op| {
        let (old, new) = (&before.shader[matching.earlier(op.id)?], &after.shader[op.id]);
        (old.kind != new.kind && old.name() == new.name()).then_some(())?;
        let ([old_settings, new_settings], class) =
            ([old, new].map(settings), |name: &str| class_in(&after.shader, op, name));
        // Then they are two different accesses, which only look alike.
        let place = |settings: &[Setting]| {
            settings
                .iter()
                .filter(|(name, _)| ["io location", "component"].contains(name))
                .map(|it| it.1.to_owned())
                .collect::<Vec<_>>()
        };
        (place(&old_settings) == place(&new_settings)).then_some(())?;
        let change = first_change(&old_settings, &new_settings, class)?;
        let which = if old.has_value() { format!("%{}, a", old.number) } else { "a".into() };
        Some(format!(
            "{which} `{:.60}`{} {change}",
            old.name(),
            if old.has_value() { "," } else { "" }
        ))
    });
    in_twins.or_else(|| lost_exactness(sides)).or_else(|| lost_coherence(sides))
}

fn class_in(shader: &Shader, op: &Op, name: &str) -> Option<Class> {
    let instr = &shader[op.id];
    match (&instr.kind, &op.action) {
        // What nirlab makes up for such an op changes with its indices, and no run holds it to a promise.
        (_, Action::Opaque(_)) => class_of_access(name)
            .filter(|&class| class != Class::Promise)
            .or((name == "base").then_some(Class::Modelled)),
        (Kind::Alu(alu, _), _) => {
            Some(if alu.info().has_floats() { Class::Demand } else { Class::Harmless })
        }
        (Kind::Tex(_), _) => match name {
            "(texture)" | "(sampler)" | "(gather_component)" | "(offsets)" => Some(Class::Modelled),
            "skip_helpers" => Some(Class::Promise),
            "texture non-uniform" | "sampler non-uniform" => Some(Class::Demand),
            _ => None,
        },
        // A cast may lose its alignment, or spell out the one that its type promises anyway.
        (Kind::Deref(deref), _) => match name {
            "align_mul" | "align_offset" => {
                let own = deref.ty.numeric().map_or(0, |numeric| numeric.bits / 8);
                let says =
                    |bytes| deref.settings.contains(&format!("align_mul={bytes}, align_offset=0"));
                (says(0) || says(own)).then_some(Class::Harmless)
            }
            "ptr_stride" | "in bounds" => Some(Class::Modelled),
            _ => None,
        },
        // With a constant offset, these say nothing.
        (_, Action::Load(_) | Action::Store { .. } | Action::Interpolate(..))
            if ["range", "slots"].contains(&name)
                && instr.io_storage().is_some_and(|it| it != Storage::Uniform) =>
        {
            instr
                .srcs
                .last()
                .filter(|offset| shader[offset.value].is_load_const())
                .map(|_| Class::Harmless)
        }
        _ => class_of_index(instr, name),
    }
}

fn settings(instr: &Instr) -> Vec<Setting<'_>> {
    fn split(text: &str) -> Setting<'_> {
        text.trim().split_once('=').unwrap_or((text.trim(), ""))
    }
    let mut settings = Vec::new();
    let flags = AluFlags::EXACTNESS.into_iter().skip(1).chain(AluFlags::PRESERVED);
    settings.extend(instr.flags().contains(AluFlags::EXACT).then_some(("exact", "")));
    settings.extend(
        flags.filter(|(flag, _)| instr.flags().contains(*flag)).map(|(_, name)| (name, "")),
    );
    match &instr.kind {
        Kind::Tex(tex) => {
            settings.push(("type", tex.result_type.as_deref().unwrap_or_default()));
            // The offsets of a gather have commas of their own, and runs see them.
            let (front, back) =
                tex.settings.split_once('{').map_or((&*tex.settings, ""), |(front, rest)| {
                    (front, rest.rsplit('}').next().unwrap_or_default())
                });
            for part in front
                .split(',')
                .chain(back.split(','))
                .map(str::trim)
                .filter(|part| !part.is_empty())
            {
                settings.push(
                    part.rsplit_once(" (")
                        .map_or((part, ""), |(value, _)| (&part[value.len() + 1..], value)),
                );
            }
        }
        Kind::Deref(deref) => {
            let parts = deref.settings.trim_matches([' ', '(', ')']).split(',');
            settings.extend(parts.filter(|part| !part.is_empty()).map(split));
        }
        _ => {}
    }
    for (name, value) in instr.indices().iter().map(split) {
        match name {
            "access" => settings.extend(
                instr.indices().access_text(Index::Access).split('|').map(|flag| (flag, "")),
            ),
            "io location" => {
                let mut words = value.split(' ').filter(|word| !word.starts_with("/*"));
                settings.push((name, words.next().unwrap_or_default()));
                settings.extend(
                    words
                        .map(split)
                        .chain((!value.contains("mediump")).then_some((FULL_PRECISION, ""))),
                );
            }
            "xfb()" | "xfb2()" => {}
            _ => settings.push((name, value.split(" /*").next().unwrap_or_default())),
        }
    }
    settings
}

/// Where a pass has rewritten the code, no twin shows that `exact` is gone.
fn lost_exactness([before, after]: [&Program; 2]) -> Option<String> {
    let is_loose = |op: &Op| matches!(op.action, Action::Alu(_)) && op.leeway == Leeway::LastBits;
    let is_exact = |op: &Op| {
        let instr = &before.shader[op.id];
        let rounds = |op: AluOp| op.info().result.base == BaseType::Float && op.info().has_floats();
        instr.flags().contains(AluFlags::EXACT) && instr.alu_op().is_some_and(rounds)
    };
    let has_leeway = |op: &Op| op.leeway != Leeway::Exact;
    let loose = after
        .ops()
        .find(|op| is_loose(op))
        .filter(|_| before.ops().any(is_exact) && !before.ops().any(has_leeway))?;
    let name = after.shader[loose.id].name();
    Some(format!(
        "all arithmetic of the original is `exact`, and a `{name}` of the result may round otherwise"
    ))
}

/// The same for `coherent`, which may also be on the variable.
fn lost_coherence(sides: [&Program; 2]) -> Option<String> {
    let [old, new] = sides.map(|side| {
        let shader = &side.shader;
        let accesses =
            side.ops().filter(|op| matches!(op.action, Action::Load(_) | Action::Store { .. }));
        let kind_of = |op: &Op| {
            let access = &shader[op.id];
            let variable =
                access.srcs.first().and_then(|pointer| shader.deref_variable(pointer.value));
            let is_coherent = access.indices().has_access("coherent")
                || variable.is_some_and(|id| shader.variables[id].says("coherent"));
            Some((
                Space::reached_by(shader, access)?,
                is_coherent,
                matches!(op.action, Action::Load(_)),
            ))
        };
        accesses.filter_map(kind_of).collect::<FxHashSet<_>>()
    });
    let is_lost = |&&(space, is_coherent, is_load): &&(Space, bool, bool)| {
        let is_shared_widely = Memories::of(space).intersects(Memories::BUFFERS | Memories::IMAGES);
        is_shared_widely
            && !is_coherent
            && !old.contains(&(space, false, is_load))
            && old.contains(&(space, true, is_load))
    };
    new.iter()
        .find(is_lost)
        .map(|_| "an access of the result lacks the `coherent` that the original's have".into())
}
