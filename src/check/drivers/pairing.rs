//! Lines up the code of a step in which a driver replaces a few values, and leaves all else in its order.

use crate::analysis::OffsetSum;
use crate::interp::Space;
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::fmt;

/// The accesses to resources, the effects and the branches of the two sides, each with its twin.
pub fn anchors(sides: [&Shader; 2]) -> Option<Vec<[InstrId; 2]>> {
    let [old, new] = sides.map(|shader| {
        let nodes = shader.bodies().flat_map(Body::nodes);
        nodes.filter_map(|id| Some((id, purpose(shader, &shader[id])?))).collect::<Vec<_>>()
    });
    let are_alike = old.iter().map(|(_, it)| it).eq(new.iter().map(|(_, it)| it));
    are_alike.then(|| old.iter().zip(&new).map(|(old, new)| [old.0, new.0]).collect())
}

/// An access keeps its purpose when its op changes, as from `image_deref_load` to `bindless_image_load`.
#[derive(PartialEq)]
enum Purpose<'a> {
    Access(Space, Option<Operation>),
    Effect(&'a str),
}

fn purpose<'a>(shader: &Shader, instr: &'a Instr) -> Option<Purpose<'a>> {
    let operation = instr.class().map(|(operation, _)| operation);
    match resource_space(shader, instr) {
        Some(space) => Some(Purpose::Access(space, operation)),
        None if !instr.has_value() || operation == Some(Operation::Atomic) => {
            Some(Purpose::Effect(instr.name()))
        }
        None => None,
    }
}

/// The kind of buffer, image or texture that an instruction needs a descriptor of.
pub fn resource_space(shader: &Shader, instr: &Instr) -> Option<Space> {
    use Space::*;
    match instr.intrinsic_op() {
        Some(IntrinsicOp::GetSsboSize) => Some(Ssbo),
        Some(IntrinsicOp::GetUboSize) => Some(Ubo),
        _ => Space::reached_by(shader, instr).filter(|it| [Ubo, Ssbo, Image, Texture].contains(it)),
    }
}

/// A constant plus a multiple of at most one value.
#[derive(Clone, Copy, Default)]
pub struct Linear {
    pub constant: i64,
    pub term: Option<(Src, i64)>,
}

impl Linear {
    pub fn of(shader: &Shader, src: Src) -> Option<Self> {
        Self::of_sum(OffsetSum::of(shader, src)?)
    }

    fn of_sum(OffsetSum { constant, terms }: OffsetSum) -> Option<Self> {
        (terms.len() <= 1).then(|| Self { constant, term: terms.first().copied() })
    }

    /// Reads an address as one of AMD's pointers, which has its low half in an argument, and an offset.
    pub fn of_address(shader: &Shader, address: Src) -> Option<(String, Self)> {
        let mut sum = OffsetSum::of(shader, address)?;
        let is_pointer = |&(src, factor): &(Src, i64)| {
            factor == 1 && shader[src.value].alu_op() == Some(AluOp::Pack64_2x32Split)
        };
        let (pointer, _) = sum.terms.remove(sum.terms.iter().position(is_pointer)?);
        let [low, high] = shader[pointer.value].srcs[..] else { return None };
        let (low, high) = (&shader[shader.origin(low).value], shader[high.value].constant()?);
        (low.intrinsic_op() == Some(IntrinsicOp::LoadScalarArgAmd)).then_some(())?;
        let pointer = format!("{high:#x}:argument {}", low.indices().number(Index::Base));
        Some((pointer, Self::of_sum(sum)?))
    }

    pub fn build(self, b: &mut Builder) -> Src {
        let Some((value, factor)) = self.term else { return b.int(32, self.constant) };
        let value = b.u2u(value, 32);
        let product = if factor == 1 { value } else { b.op_imm(AluOp::Imul, value, factor) };
        let sum = match self.constant {
            0 => product,
            constant => b.op_imm(AluOp::Iadd, product, constant),
        };
        b.value(sum)
    }
}

impl fmt::Display for Linear {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.term {
            Some((_, factor)) => write!(f, "{} + {factor}i", self.constant),
            None => write!(f, "{}", self.constant),
        }
    }
}

/// Where a driver keeps each thing. No log says that, so it is learnt from the code, which must agree with itself.
#[derive(Default)]
pub struct Places {
    places: BTreeMap<String, String>,
    things: FxHashMap<String, String>,
}

impl Places {
    /// Fails if the thing is elsewhere too, or shares its place.
    pub fn learn(&mut self, thing: String, place: String) -> Option<()> {
        let known_place = self.places.entry(thing.clone()).or_insert_with(|| place.clone());
        let known_thing = self.things.entry(place.clone()).or_insert_with(|| thing.clone());
        (*known_place == place && *known_thing == thing).then_some(())
    }

    pub fn assumption(&self) -> Option<String> {
        const SHOWN: usize = 12;
        let entries = self.places.iter().take(SHOWN);
        let mut list: Vec<_> = entries.map(|(thing, place)| format!("{thing} {place}")).collect();
        if self.places.len() > SHOWN {
            list.push(format!("and {} more", self.places.len() - SHOWN));
        }
        (!list.is_empty()).then(|| format!("the driver is taken to keep {}", list.join(", ")))
    }
}
