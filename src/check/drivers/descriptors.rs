//! Follows descriptors to the places that a driver has given them. Each access of the result is paired with
//! the original's, and then picks its resource as that one does.

use super::pairing::{Linear, Places, anchors, resource_space};
use crate::interp::Space;
use crate::interp::program::format_of;
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

/// The instructions by which the original picks a resource, each with its index if it has one.
type Path = Vec<(InstrId, Option<Linear>)>;

/// The original's access, and a path for each of its operands that picks a resource.
struct Twin {
    access: InstrId,
    paths: FxHashMap<usize, Path>,
}

/// `None` if the two do not line up. The result then stays as it is.
pub fn follow(before: &Shader, after: &mut Rc<Shader>, places: &mut Places) -> Option<()> {
    let mut twins = FxHashMap::default();
    for [old, new] in anchors([before, after])? {
        let Some(space) = resource_space(before, &before[old]) else { continue };
        let mut paths = FxHashMap::default();
        for (position, noun) in selectors(&before[old], space) {
            let (name, mut path) = path_to(before, *before[old].srcs.get(position)?)?;
            let (table, place) = place_of(after, &after[new], position, noun)?;
            // What the original multiplies to get an element, the result multiplies to get its place.
            let mut terms = path.iter_mut().filter_map(|(_, index)| index.as_mut()?.term.as_mut());
            match (terms.next(), terms.next(), place.term) {
                (None, _, None) => {}
                (Some((old, _)), None, Some((new, _)))
                    if before[old.value].name() == after[new.value].name() =>
                {
                    *old = new
                }
                _ => return None,
            }
            places.learn(format!("{noun} {name}"), format!("at {table} {place}"))?;
            paths.insert(position, path);
        }
        twins.insert(new, Twin { access: old, paths });
    }
    rewrite(Rc::make_mut(after), &mut Journal::default(), |b| {
        if let Some(twin) = twins.get(&b.id()) {
            pick_as(b, before, twin);
        }
        Ok(())
    });
    Some(())
}

/// The positions of the operands that pick a resource, and what each picks.
fn selectors(access: &Instr, space: Space) -> Vec<(usize, &'static str)> {
    let noun = |role: &TexRole| match role {
        TexRole::TextureDeref => Some("texture"),
        TexRole::SamplerDeref => Some("sampler"),
        _ => None,
    };
    match (&access.kind, space) {
        (Kind::Tex(tex), _) => {
            tex.roles.iter().enumerate().filter_map(|(at, role)| Some((at, noun(role)?))).collect()
        }
        (_, Space::Image) => vec![(0, "image")],
        (_, Space::Ubo) => vec![(0, "UBO")],
        // A store has its value first.
        _ => vec![(usize::from(!access.has_value()), "SSBO")],
    }
}

/// Also names the resource.
fn path_to(shader: &Shader, selector: Src) -> Option<(String, Path)> {
    let last = shader.origin(selector).value;
    if shader[last].intrinsic_op() == Some(IntrinsicOp::LoadVulkanDescriptor) {
        let first = shader.origin(*shader[last].srcs.first()?).value;
        (shader[first].intrinsic_op() == Some(IntrinsicOp::VulkanResourceIndex)).then_some(())?;
        let element = Linear::of(shader, *shader[first].srcs.first()?)?;
        let [set, binding] =
            [Index::DescSet, Index::Binding].map(|index| shader[first].indices().number(index));
        let name = format!("{set}.{binding}[{element}]").replace("[0]", "");
        return Some((name, vec![(first, Some(element)), (last, None)]));
    }
    shader.deref_variable(last)?;
    let (mut name, mut path) = (String::new(), Path::new());
    for (id, deref) in shader.deref_path(last) {
        let mut index = None;
        name += &match &deref.step {
            DerefStep::Var(variable) => format!("`{:.60}`", shader.variables[*variable].name),
            DerefStep::Array(Some(literal)) => format!("[{literal}]"),
            DerefStep::Array(None) => {
                format!("[{}]", index.insert(Linear::of(shader, *shader[id].srcs.get(1)?)?))
            }
            _ => return None,
        };
        path.push((id, index));
    }
    Some((name, path))
}

/// The table in which the result looks for a resource, and where in it.
fn place_of(
    shader: &Shader,
    access: &Instr,
    position: usize,
    noun: &str,
) -> Option<(String, Linear)> {
    let position = match &access.kind {
        Kind::Tex(tex) => {
            let has_role = |role: &TexRole| role.to_string().starts_with(noun);
            match tex.roles.iter().position(has_role) {
                Some(position) if is_handle(&tex.roles[position]) => position,
                Some(_) => return None,
                None => {
                    let constant = tex.number(&format!("({noun})")) as i64;
                    return Some((noun.into(), Linear { constant, term: None }));
                }
            }
        }
        _ => position,
    };
    let selector = *access.srcs.get(position)?;
    let (source, width) = (shader.origin(selector).value, shader.shape_of(selector).components);
    let is_whole =
        (0..width).all(|at| shader.origin(selector.channel(at)) == Src::from(source).channel(at));
    match (shader[source].intrinsic_op(), &shader[source].srcs[..]) {
        (Some(IntrinsicOp::BindlessResourceIr3), &[index]) => {
            let set = shader[source].indices().number(Index::DescSet);
            Some((format!("set {set} index"), Linear::of(shader, index)?))
        }
        (Some(IntrinsicOp::LoadGlobal), &[address]) if is_whole => {
            let (pointer, offset) = Linear::of_address(shader, address)?;
            Some((format!("{pointer} +"), offset))
        }
        _ if width == 1 => Some((noun.into(), Linear::of(shader, selector)?)),
        _ => None,
    }
}

fn is_handle(role: &TexRole) -> bool {
    matches!(role, TexRole::TextureHandle | TexRole::SamplerHandle)
}

/// Gives the current access the twin's way of picking its resource. It keeps all else of its own.
fn pick_as(b: &mut Builder, before: &Shader, Twin { access, paths }: &Twin) {
    let (old, new) = (&before[*access], b.instr().clone());
    let mut selector = |position: usize| {
        let width = before.shape_of(*old.srcs.get(position)?).components;
        let value = build(b, before, paths.get(&position)?)?;
        Some(b.value(value.swizzled(0..width)))
    };
    let (kind, srcs): (_, Vec<_>) = match (&old.kind, &new.kind) {
        (Kind::Tex(old), Kind::Tex(tex)) => {
            let derefs = old.roles.iter().enumerate();
            let derefs = derefs.filter_map(|(at, role)| Some((role.clone(), selector(at)?)));
            let others = tex.roles.iter().cloned().zip(new.srcs.iter().copied());
            let (roles, srcs) = derefs.chain(others.filter(|(role, _)| !is_handle(role))).unzip();
            // Where an op needs no sampler, v3dv puts the number of a default one into the flags.
            let is_number = |setting: &&str| {
                ["(texture)", "(sampler)", "backend_flags"].iter().any(|it| setting.contains(it))
            };
            let settings: Vec<_> = tex.settings.split(", ").filter(|it| !is_number(it)).collect();
            let settings = settings.join(", ").into();
            (Kind::Tex(Arc::new(Tex { roles, settings, ..Tex::clone(tex) })), srcs)
        }
        (&Kind::Intrinsic(op, _), _) => {
            let srcs = new.srcs.iter().enumerate().map(|(at, &src)| selector(at).unwrap_or(src));
            let is_image = matches!(old.class(), Some((_, Addressing::Image(_))));
            let mut indices = new.indices().only(op.info().indices);
            // The driver has copied the variable's format into the access.
            let [unstated, stated] = [old, &new].map(|it| it.indices().word(Index::Format));
            if let Some((unstated, stated)) = unstated.zip(stated)
                && format_of(before, old) == Some(stated)
            {
                indices = Indices::new(indices.as_str().replace(stated, unstated));
            }
            (if is_image { Kind::Intrinsic(op, indices) } else { new.kind.clone() }, srcs.collect())
        }
        _ => return,
    };
    let access = b.edit();
    access.kind = kind;
    access.set_operands(&srcs);
}

/// Copies a path into the result, and with it a variable that the driver has dropped.
fn build(b: &mut Builder, before: &Shader, path: &Path) -> Option<Src> {
    let mut parent = None;
    for &(id, index) in path {
        let mut kind = before[id].kind.clone();
        if let Kind::Deref(deref) = &mut kind
            && let DerefStep::Var(id) = &mut Arc::make_mut(deref).step
        {
            let variable = &before.variables[*id];
            let twin = b.shader.globals.iter().copied().find(|&id| {
                let other = &b.shader.variables[id];
                (&other.name, other.storage) == (&variable.name, variable.storage)
            });
            *id = twin.unwrap_or_else(|| b.declare(variable.clone()));
        }
        let srcs: Vec<_> = parent.into_iter().chain(index.map(|index| index.build(b))).collect();
        parent = Some(b.define(kind, &srcs, before[id].shape()));
    }
    parent
}
