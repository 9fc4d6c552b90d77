//! What a texture instruction asks for, and which operand holds what.

use super::ranges::Ranges;
use crate::ir::{BaseType, Instr, Shader, Tex, TexOp, TexRole, Variable};
use rustc_hash::FxHashSet;

#[derive(Clone)]
pub struct Sampling {
    pub op: TexOp,
    pub kind: TextureKind,
    /// Whether it is known to have three axes. Without a kind, a third coordinate may be a layer.
    pub is_volume: bool,
    pub is_float: bool,
    /// The numbers that the instruction gives where it has no deref.
    pub texture: u64,
    pub sampler: u64,
    /// The channel that a gather reads, and how far each of its texels is shifted, if it says.
    pub gathered: usize,
    pub gather_offsets: Option<[[i64; 2]; 4]>,
    roles: Vec<TexRole>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureKind {
    /// It has this many axes. One more coordinate picks a layer.
    Axes(usize),
    /// Its coordinates count texels.
    Rectangle,
    Cube,
}

/// The kinds of textures, by their bindings. Older releases print a kind only in a variable's type.
pub struct TextureKinds {
    bindings: Ranges,
    kinds: Vec<Option<TextureKind>>,
}

impl TextureKinds {
    /// If two variables have one binding, the first counts.
    pub fn of<'a>(variables: impl Iterator<Item = &'a Variable>) -> Self {
        let (mut bindings, mut kinds, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for variable in variables.filter(|variable| variable.ty.name.contains("sampler")) {
            let first = u64::from(variable.binding());
            let range = first..first.saturating_add(variable.ty.element_count().unwrap_or(1));
            if seen.insert(range.clone()) {
                bindings.push((range, kinds.len()));
                kinds.push(TextureKind::named_in(&variable.ty.name));
            }
        }
        Self { bindings: Ranges::new(bindings), kinds }
    }
}

impl Sampling {
    /// `None` for a driver's own ops and operands.
    pub fn of(shader: &Shader, declared: &TextureKinds, instr: &Instr, tex: &Tex) -> Option<Self> {
        use TexOp::*;
        let known = [Tex, Txb, Txl, Txd, Txf, TxfMs, Txs, Lod, Tg4, QueryLevels, TextureSamples];
        // A prefetch only starts earlier.
        let op = tex.op.map(|op| if op == TexPrefetch { Tex } else { op });
        let op = op.filter(|op| known.contains(op))?;
        let roles: Vec<_> = tex.roles.iter().map(plain_role).collect::<Option<_>>()?;
        let texture = tex.number("(texture)");
        let by_type = || match roles.iter().position(|role| *role == TexRole::TextureDeref) {
            Some(operand) => {
                TextureKind::named_in(&shader[instr.srcs.get(operand)?.value].deref()?.ty.name)
            }
            None => declared.kinds[declared.bindings.containing(texture).min()?],
        };
        let kind = TextureKind::named_in(&tex.settings).or_else(by_type);
        Some(Self {
            op,
            kind: kind.unwrap_or(TextureKind::Axes(3)),
            is_volume: kind == Some(TextureKind::Axes(3)),
            is_float: tex.base_type().is_none_or(|base| base == BaseType::Float),
            texture,
            sampler: tex.number("(sampler)"),
            gathered: tex.number("(gather_component)") as usize % 4,
            gather_offsets: gather_offsets(&tex.settings),
            roles,
        })
    }

    pub fn operand(&self, role: TexRole) -> Option<usize> {
        self.roles.iter().position(|own| *own == role)
    }

    /// The operands that pick its texture and its sampler.
    pub fn pickers(&self) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(|&at| self.roles[at].picks().is_some())
    }

    pub fn takes_floats(&self) -> bool {
        !self.op.is_fetch()
            && !matches!(self.op, TexOp::Txs | TexOp::QueryLevels | TexOp::TextureSamples)
    }

    /// Whether what it gives is computed from several texels.
    pub fn filters(&self) -> bool {
        self.is_float && self.takes_floats() && self.op != TexOp::Tg4
    }

    /// Whether its level of detail comes from the neighbours in the quad.
    pub fn has_implicit_level(&self) -> bool {
        self.op.takes_derivatives()
    }
}

impl TextureKind {
    fn named_in(text: &str) -> Option<Self> {
        let kinds = [
            ("Rect", Self::Rectangle),
            ("Cube", Self::Cube),
            ("Buf", Self::Axes(1)),
            ("1D", Self::Axes(1)),
            ("2D", Self::Axes(2)),
            ("3D", Self::Axes(3)),
        ];
        kinds.into_iter().find(|(name, _)| text.contains(name)).map(|(_, kind)| kind)
    }
}

/// From `{ (0, 1), (1, 1), (1, 0), (0, 0) } (offsets)`.
fn gather_offsets(settings: &str) -> Option<[[i64; 2]; 4]> {
    let (_, list) = settings.split_once("(offsets)")?.0.rsplit_once('{')?;
    let words = list.split(|letter: char| letter != '-' && !letter.is_ascii_digit());
    let numbers: Vec<i64> = words.filter_map(|word| word.parse().ok()).collect();
    numbers.as_chunks().0.try_into().ok()
}

/// The roles that mean the same to the interpreter count as one. A driver's own has no meaning.
fn plain_role(role: &TexRole) -> Option<TexRole> {
    Some(match role {
        TexRole::TextureDerefIntrinsic => TexRole::TextureDeref,
        TexRole::SamplerDerefIntrinsic => TexRole::SamplerDeref,
        TexRole::TextureHandle => TexRole::TextureOffset,
        TexRole::SamplerHandle => TexRole::SamplerOffset,
        TexRole::Other(_) => return None,
        role => role.clone(),
    })
}
