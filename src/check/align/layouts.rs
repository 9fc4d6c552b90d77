//! Makes two dumps agree on where things lie in memory.
//!
//! A dump does not list a struct's members, so their places are guessed. A lowering replaces each access
//! by one with an offset, and keeps their order. So each pair of accesses gives an equation: the places
//! and strides along the deref's path add up to the offset.

use super::renumbering::twins;
use super::styles::Styles;
use crate::analysis::OffsetSum;
use crate::interp::Space;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Measure {
    /// Of a variable in its block.
    Start(VarId),
    /// Of a struct's member.
    Offset(Text, Text),
    /// Of a struct, as an array's element.
    Size(Text),
}

/// The sum of the unknowns, each with its factor, is `total`. The outermost comes first.
#[derive(Default)]
struct Equation {
    terms: Vec<(Measure, i64)>,
    total: i64,
}

#[derive(Default)]
pub struct Learned {
    /// The layouts that were taken from the lowered dump.
    pub assumptions: Vec<String>,
    /// The kinds of memory with a guess that it could not settle, each with that guess.
    pub open_guesses: Vec<(Space, String)>,
    /// A layout that was taken although it has a gap. That may be an unused member, or a wrong offset.
    pub gap: Option<String>,
}

/// The side that still has derefs, with what its declarations say so far.
struct Learner<'a> {
    shader: &'a Shader,
    layout: Layout,
    placements: Placements,
    /// The variables whose offsets in their buffers are not known.
    open_starts: FxHashSet<VarId>,
    /// What a uniform's offset counts. Other memory has the layout of its block.
    unit: Option<Packing>,
}

const SPACES: [Space; 5] = [Space::Ubo, Space::Ssbo, Space::Counter, Space::Uniform, Space::Global];

pub fn share(before: &mut Rc<Shader>, after: &mut Rc<Shader>, styles: &[Styles; 2]) -> Learned {
    let mut learned = Learned::default();
    for space in SPACES.into_iter().filter(|&space| styles.iter().any(|side| side.reaches(space))) {
        match styles.each_ref().map(|side| side.has_derefs(space)) {
            [true, true] => keep_starts(before, after, space),
            [false, false] if space == Space::Uniform => flatten_uniforms(before, after),
            [false, false] => {}
            [true, false] => learn(before, after, space, &mut learned),
            [false, true] => learn(after, before, space, &mut learned),
        }
    }
    learned
}

/// A member of a block stays where it is when another one is dropped.
fn keep_starts(before: &Shader, after: &mut Rc<Shader>, space: Space) {
    let is_wanted = |variable: &Variable| match space {
        Space::Counter => variable.is_counter(),
        _ => variable.storage.has_blocks() && Space::of(variable.storage) == Some(space),
    };
    let twins = twins(before, after, is_wanted);
    if twins.is_empty() {
        return;
    }
    let states = [before, &**after];
    let [old, new] =
        states.map(|state| Placements::of(state, &Layout::among(state, &states)).variables);
    let starts = twins.into_iter().filter_map(|(first, second)| {
        Some((second, old.get(first)?.offset, new.get(second)?.offset))
    });
    let starts: Vec<_> = starts.collect();
    if starts.iter().any(|(_, old, new)| old != new) {
        for (id, start, _) in starts {
            Rc::make_mut(after).variables[id].offset = Some(start);
        }
    }
}

/// Once no deref reaches a uniform's members, it is just as many locations as its loads say.
fn flatten_uniforms(before: &mut Rc<Shader>, after: &mut Rc<Shader>) {
    let is_struct = |it: &Variable| {
        it.storage == Storage::Uniform && it.ty.numeric().is_none() && !it.ty.is_opaque()
    };
    let mut ranges = FxHashMap::default();
    for (_, load) in before.code().filter(|(_, load)| load.io_storage() == Some(Storage::Uniform)) {
        let widest = ranges.entry(load.indices().number(Index::Base)).or_insert(0);
        *widest = load.indices().number(Index::Range).max(*widest);
    }
    let unit = uniform_unit(before);
    for (old, new) in twins(before, after, is_struct) {
        let start = before.variables[old].location.as_ref().map(|it| it.driver_location.into());
        let Some(&range @ 1..) = start.and_then(|start| ranges.get(&start)) else { continue };
        let flat = filler(unit, range as u64);
        Rc::make_mut(before).variables[old].ty = flat.clone();
        Rc::make_mut(after).variables[new].ty = flat;
    }
}

fn uniform_unit(lowered: &Shader) -> Packing {
    let layout = Layout::of(lowered);
    let uniforms = lowered
        .variables
        .values()
        .filter(|it| it.storage == Storage::Uniform && !it.ty.is_opaque());
    let uniforms: Vec<_> =
        uniforms.map(|variable| IoVariable::of(lowered, &layout, variable)).collect();
    lowered
        .io_unit(Storage::Uniform, &uniforms.iter().collect::<Vec<_>>())
        .unwrap_or(Packing::Slots)
}

/// A type that takes so many locations.
fn filler(unit: Packing, count: u64) -> Type {
    Type::new(if unit == Packing::Slots { "vec4" } else { "float" }, vec![Some(count)])
}

fn learn(shader: &mut Rc<Shader>, lowered: &Shader, space: Space, found: &mut Learned) {
    let is_uniform = accesses(lowered, space).any(|access| access.io_storage().is_some());
    let units = if is_uniform {
        vec![Some(uniform_unit(lowered)), Some(Packing::Components)]
    } else {
        vec![None]
    };
    let learner = Learner::new(shader, None);
    let Some(guess) = learner.first_guess(space) else { return };
    let learned = units.into_iter().find_map(|unit| {
        let learner = Learner::new(shader, unit);
        let solution = solve(&learner.equations(lowered, space)?)?;
        // With nothing left to guess, each equation must now hold.
        let fits = |learned: &Shader| {
            let equations = Learner::new(learned, unit).equations(lowered, space);
            equations.is_some_and(|all| all.iter().all(|it| it.terms.is_empty() && it.total == 0))
        };
        [false, true].into_iter().find_map(|has_gaps| {
            let learned = learner.declare(&solution, has_gaps).filter(fits)?;
            let has_gaps = has_gaps | starts_have_gaps(&learned, &solution)?;
            Some((learned, has_gaps))
        })
    });
    match learned {
        Some((learned, has_gaps)) => {
            if has_gaps {
                found.gap.get_or_insert(format!("the lowered offsets leave a gap, which may be an unused member or a fault, and {guess}"));
            }
            let new = learned.structs[shader.structs.len()..].iter();
            let taken = |decl: &StructDecl| {
                format!("the layout of `{}` is taken from the lowered dump: `{decl}`", decl.name)
            };
            found.assumptions.extend(new.map(taken));
            *shader = Rc::new(learned);
        }
        None => found.open_guesses.push((space, guess)),
    }
}

/// Whether the variables that were solved for leave room between them. `None` if two of them overlap.
fn starts_have_gaps(shader: &Shader, solution: &FxHashMap<Measure, i64>) -> Option<bool> {
    let layout = Layout::of(shader);
    let placed = solution.iter().filter_map(|(measure, &start)| {
        let Measure::Start(id) = measure else { return None };
        let variable = &shader.variables[*id];
        let (size, alignment) = match variable.is_counter() {
            true => (variable.ty.element_count().unwrap_or(1).saturating_mul(4), 4),
            false => {
                (layout.size(layout.packing(variable.storage, &variable.ty), &variable.ty).size, 16)
            }
        };
        Some((variable.binding(), start as u64, size, alignment))
    });
    let mut placed: Vec<_> = placed.collect();
    placed.sort_unstable();
    let mut has_gaps = false;
    for block in placed.chunk_by(|a, b| a.0 == b.0) {
        let mut end = 0_u64;
        for &(_, start, size, alignment) in block {
            (start >= end).then_some(())?;
            has_gaps |= start > end.checked_next_multiple_of(alignment)?;
            end = start.saturating_add(size);
        }
    }
    Some(has_gaps)
}

/// The loads, stores and atomics, in order.
fn accesses(shader: &Shader, space: Space) -> impl Iterator<Item = &Instr> {
    let is_wanted = move |instr: &&Instr| {
        use Operation::{Atomic, Load, Store};
        let is_access = matches!(instr.class(), Some((Load | Store | Atomic, _)));
        Space::reached_by(shader, instr) == Some(space) && (space == Space::Counter || is_access)
    };
    shader.code().map(|(_, instr)| instr).filter(is_wanted)
}

impl<'a> Learner<'a> {
    fn new(shader: &'a Shader, unit: Option<Packing>) -> Self {
        let layout = Layout::of(shader);
        let (placements, open_starts) =
            (Placements::of(shader, &layout), open_starts(shader, &layout));
        Self { shader, layout, placements, open_starts, unit }
    }

    fn first_guess(&self, space: Space) -> Option<String> {
        accesses(self.shader, space).find_map(|access| {
            let path = self.shader.deref_path(access.srcs.first()?.value);
            let (_, root) = path.first()?;
            if let Some(decl) = self.layout.guesses_in(&root.ty, &mut Default::default()).first() {
                return Some(Guess::Members(decl).to_string());
            }
            let DerefStep::Var(id) = root.step else { return None };
            let name = self.shader.variables[id].title();
            self.open_starts
                .contains(&id)
                .then(|| format!("the dump does not say where `{name}` lies in its buffer"))
        })
    }

    /// `None` if the accesses of the two do not pair up.
    fn equations(&self, lowered: &Shader, space: Space) -> Option<Vec<Equation>> {
        let [own, theirs] =
            [self.shader, lowered].map(|shader| accesses(shader, space).collect::<Vec<_>>());
        (own.len() == theirs.len()).then_some(())?;
        let mut equations = Vec::new();
        for (access, twin) in own.into_iter().zip(theirs) {
            let (operand, base) = match Access::of(twin) {
                Some(access) => (access.offset.start, twin.indices().number(Index::Base)),
                None => (0, 0),
            };
            let offset = OffsetSum::of(lowered, *twin.srcs.get(operand)?)?;
            self.add_equations(access.srcs.first()?.value, base, offset, &mut equations)?;
        }
        Some(equations)
    }

    /// One equation for the constant part of an offset, and one for the factor of each variable index.
    fn add_equations(
        &self,
        pointer: InstrId,
        base: i64,
        offset: OffsetSum,
        equations: &mut Vec<Equation>,
    ) -> Option<()> {
        let (shader, layout) = (self.shader, &self.layout);
        let path = shader.deref_path(pointer);
        let mut whole = Equation { terms: Vec::new(), total: offset.constant.wrapping_add(base) };
        let mut factors = offset.terms.into_iter().map(|(_, factor)| factor);
        let mut counts_blocks = false;
        match path.first()?.1.step {
            DerefStep::Var(id) if self.open_starts.contains(&id) => {
                whole.terms.push((Measure::Start(id), 1))
            }
            DerefStep::Var(id) => {
                let placement = self.placements.variables.get(id);
                counts_blocks = placement.is_some_and(|placement| placement.is_array_of_blocks);
                let start = placement.map_or(0, |placement| placement.offset as i64);
                whole.total = whole.total.wrapping_sub(start);
            }
            // An address is one more term of the sum.
            _ if path[0].1.storage() == Storage::Global => _ = factors.next(),
            _ => {}
        }
        for pair in path.windows(2) {
            let [(parent, outer), (id, deref)] = pair else { continue };
            let mut pointee = layout.pointee(shader, *parent)?;
            pointee.packing = self.unit.unwrap_or(pointee.packing);
            let known = layout.step(shader, *id, &pointee).ok()? as i64;
            let known = if &*deref.ty.name == "atomic_uint" {
                4 * deref.ty.element_count()? as i64
            } else {
                known
            };
            counts_blocks &= outer.ty.is_array();
            let (unknown, index) = match (&deref.step, shader.array_index(*id)) {
                _ if counts_blocks => continue,
                (DerefStep::Struct(member), _) => {
                    let unknown = layout
                        .is_guess(&outer.ty)
                        .then(|| (Measure::Offset(outer.ty.name.clone(), member.clone()), 1));
                    (unknown, OffsetSum { constant: 1, terms: Vec::new() })
                }
                (_, index) => {
                    let count = deref.ty.element_count()? as i64;
                    let unknown = layout
                        .is_guess(&deref.ty)
                        .then(|| (Measure::Size(deref.ty.name.clone()), count));
                    let index = index?.map(|constant| OffsetSum { constant, terms: Vec::new() });
                    (unknown, index.map(Some).unwrap_or_else(|src| OffsetSum::of(shader, src))?)
                }
            };
            let add = |equation: &mut Equation, times: i64| match &unknown {
                Some(_) if times == 0 => {}
                Some((unknown, factor)) => {
                    equation.terms.push((unknown.clone(), factor.wrapping_mul(times)))
                }
                None => equation.total = equation.total.wrapping_sub(known.wrapping_mul(times)),
            };
            add(&mut whole, index.constant);
            for (_, times) in index.terms {
                let mut stride = Equation { terms: Vec::new(), total: factors.next()? };
                add(&mut stride, times);
                equations.push(stride);
            }
        }
        equations.push(whole);
        factors.next().is_none().then_some(())
    }

    /// The shader with a `decl_struct` for each struct that has been solved for. Without gaps, only the
    /// order of the members is taken from the solution, and the packing rules place them.
    fn declare(&self, solution: &FxHashMap<Measure, i64>, has_gaps: bool) -> Option<Shader> {
        let mut shader = self.shader.clone();
        let mut names = Vec::new();
        for (unknown, &value) in solution {
            match unknown {
                Measure::Start(id) => shader.variables[*id].offset = Some(value as u64),
                Measure::Offset(name, _) | Measure::Size(name) => names.push(name),
            }
        }
        names.sort();
        names.dedup();
        // Inner structs come first, since the room that they take decides the gaps in the outer ones.
        let depth =
            |name: &Text| self.layout.guesses_in(&Type::named(name), &mut Default::default()).len();
        let mut names: Vec<_> = names.into_iter().map(|name| (depth(name), name)).collect();
        names.sort_by_key(|(depth, _)| *depth);
        for level in names.chunk_by(|a, b| a.0 == b.0) {
            let layout = Layout::of(&shader);
            for &(_, name) in level {
                let solved = |unknown| solution.get(&unknown).map(|&value| value as u64);
                let place = |field: &Field| {
                    Some((
                        solved(Measure::Offset(name.clone(), field.name.clone()))?,
                        field.clone(),
                    ))
                };
                let mut placed: Vec<_> =
                    self.layout.fields(&Type::named(name)).iter().filter_map(place).collect();
                placed.sort_by_key(|(offset, _)| *offset);
                let fields = match has_gaps {
                    true => self.with_gaps(&layout, placed, solved(Measure::Size(name.clone())))?,
                    false => placed.into_iter().map(|(_, field)| field).collect(),
                };
                shader.structs.push(StructDecl { name: name.clone(), fields });
            }
        }
        Some(shader)
    }

    /// Members that no code uses take room too. `None` if two members overlap.
    fn with_gaps(
        &self,
        layout: &Layout,
        placed: Vec<(u64, Field)>,
        size: Option<u64>,
    ) -> Option<Vec<Field>> {
        let unused = |at: u64, ty| Field::new(format!("unused_{at}").into(), ty);
        let (mut fields, mut end) = (Vec::new(), 0);
        for (offset, field) in placed {
            (offset >= end).then_some(())?;
            if let Some(unit) = self.unit.filter(|_| offset > end) {
                fields.push(unused(end, filler(unit, offset - end)));
            }
            end = offset
                .saturating_add(layout.size(self.unit.unwrap_or(Packing::Scalar), &field.ty).size);
            fields.push(Field { offset: self.unit.is_none().then_some(offset), ..field });
        }
        fields.extend(size.filter(|&size| size > end).map(|size| match self.unit {
            Some(unit) => unused(end, filler(unit, size - end)),
            None => Field { offset: Some(size - 1), ..unused(size - 1, Type::named("uint8_t")) },
        }));
        size.is_none_or(|size| size >= end).then_some(fields)
    }
}

/// A counter may be anywhere. So may a member of a block, if the block has a struct of unknown size.
fn open_starts(shader: &Shader, layout: &Layout) -> FxHashSet<VarId> {
    let mut blocks: FxHashMap<_, (usize, bool)> = FxHashMap::default();
    for member in shader.variables.values().filter(|it| it.storage.has_blocks()) {
        let (members, is_uncertain) = blocks.entry((member.storage, member.binding())).or_default();
        *members += 1;
        *is_uncertain |= layout.has_guess(&member.ty) || member.offset.is_some();
    }
    let is_open = |variable: &Variable| {
        let block = blocks.get(&(variable.storage, variable.binding()));
        variable.offset.is_none() && (variable.is_counter() || matches!(block, Some((2.., true))))
    };
    shader.variables.iter().filter(|(_, variable)| is_open(variable)).map(|(id, _)| id).collect()
}

/// Each round solves the equations that have one unknown left. If there is none, it takes the access
/// with the lowest offset to be to the first member of its innermost struct. That moves no access.
fn solve(equations: &[Equation]) -> Option<FxHashMap<Measure, i64>> {
    const MAX_ROUNDS: usize = 1000;
    let mut solution: FxHashMap<Measure, i64> = FxHashMap::default();
    for _ in 0..MAX_ROUNDS {
        let (known, mut lowest) = (solution.len(), None);
        for Equation { terms, total } in equations {
            let (mut open, mut rest) = (Vec::new(), *total);
            for (unknown, factor) in terms {
                match solution.get(unknown) {
                    Some(value) => rest = rest.wrapping_sub(value.wrapping_mul(*factor)),
                    None => open.push((unknown, *factor)),
                }
            }
            if let [(unknown, factor)] = open[..] {
                let value =
                    rest.checked_div(factor).filter(|value| (0..1 << 32).contains(value))?;
                solution.insert(unknown.clone(), value);
            } else if !open.is_empty() && lowest.as_ref().is_none_or(|(least, _)| rest < *least) {
                lowest = Some((rest, open));
            }
        }
        let Some((_, open)) = lowest else { return Some(solution) };
        if solution.len() == known {
            let (member, _) =
                open.into_iter().rfind(|(it, _)| matches!(it, Measure::Offset(..)))?;
            solution.insert(member.clone(), 0);
        }
    }
    None
}
