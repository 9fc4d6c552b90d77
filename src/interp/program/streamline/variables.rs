//! Follows what each variable holds, so that a load or a store only names a value.
//!
//! An index that is not a constant leaves several places open. A load then chooses among them, and a store
//! gives each of them either the new value or the old one.

use super::graph::{NodeKind, Value, Values};
use super::tracer::{Argument, Place, Pointee, Tracer};
use crate::interp::program::action::{Action, Address, ArrayStep, CopySide};
use crate::interp::program::routine::Op;
use crate::ir::AluOp::{Bcsel, Iadd, Ieq, Imul, Ult, Umin};
use crate::ir::{InitialScalar, Shape, VarId};
use smallvec::smallvec;

const WORD_BYTES: u64 = 4;

fn in_words(bytes: u64) -> Option<u32> {
    u32::try_from(bytes / WORD_BYTES).ok().filter(|_| bytes.is_multiple_of(WORD_BYTES))
}

impl Tracer<'_> {
    /// Makes room for a variable, and gives it what it starts with.
    pub fn declare(&mut self, variable: VarId) -> Option<()> {
        let (count, first) = (in_words(self.memory.sizes[variable])?, self.words.len());
        self.charge(count as usize)?;
        let initial = self.memory.initial(variable);
        let filler = self.graph.constant(initial.map(|_| 0));
        self.words.resize(first + count as usize, filler);
        for &InitialScalar { offset, bits, value } in initial.unwrap_or_default() {
            [1, 32, 64].contains(&bits).then_some(())?;
            for half in 0..usize::from(bits).div_ceil(32) {
                let word = self.graph.constant(value.map(|value| (value >> (32 * half)) as u32));
                *self.words[first..].get_mut(in_words(offset)? as usize + half)? = word;
            }
        }
        self.variables.insert(variable, first as u32..first as u32 + count);
        Some(())
    }

    pub fn point_at_variable(&mut self, op: &Op, variable: VarId) -> Option<()> {
        let words = self.variables.get(&variable)?;
        self.point_at(op, Place { starts: smallvec![words.start], choice: None, end: words.end });
        Some(())
    }

    fn point_at(&mut self, op: &Op, place: Place) {
        let rows = smallvec![self.word(0); op.result.rows().len()];
        self.write(op.result, Argument { rows, pointee: Some(Pointee::Variable(place)) });
    }

    pub fn place(&self, op: &Op, operand: usize) -> Option<Place> {
        match self.pointee(op.operands.get(operand)?.register)? {
            Pointee::Variable(place) => Some(place.clone()),
            Pointee::Memory(_) => None,
        }
    }

    /// An op whose first operand points at a variable.
    pub fn access(&mut self, op: &Op, place: Place) -> Option<()> {
        match &op.action {
            Action::Cast(_) => self.point_at(op, place),
            Action::Member { offset } => self.point_at(op, place.moved(in_words(*offset)?)?),
            Action::Element(step) => {
                let element = self.element(op, step, place)?;
                self.point_at(op, element);
            }
            Action::Load(address @ Address::Pointer(_)) => {
                let offsets = offsets(address, op.shape)?;
                let rows = offsets.map(|(_, offset)| self.load(op, &place, offset));
                let rows = rows.collect::<Option<Values>>()?;
                self.write(op.result, rows.into());
            }
            Action::Store { address: address @ Address::Pointer(_), operand, mask } => {
                let stored = op.operands.get(*operand)?.register;
                let Argument { rows, pointee: None } = self.read(stored) else { return None };
                for ((component, offset), value) in offsets(address, stored.shape)?.zip(rows) {
                    if mask >> component & 1 == 1 {
                        self.store(op, &place, offset, value)?;
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn element(&mut self, op: &Op, step: &ArrayStep, array: Place) -> Option<Place> {
        let (length, stride) = (u32::try_from(step.length?).ok()?, in_words(step.stride)?);
        let index = match step.literal {
            Some(literal) => self.word(u32::try_from(literal).unwrap_or(u32::MAX)),
            None => {
                self.component(*op.operands.get(1).filter(|it| it.register.shape.bits == 32)?, 0)
            }
        };
        if let Some(index) = self.graph.known(index).filter(|&index| index < length) {
            return array.moved(index.checked_mul(stride)?);
        }
        self.charge(array.starts.len().saturating_mul(length as usize))?;
        let elements = |&start: &u32| {
            (0..length).map(move |index| start.checked_add(index.checked_mul(stride)?))
        };
        let starts = array.starts.iter().flat_map(elements).collect::<Option<_>>()?;
        // Either index may be out of bounds, and then the choice is too.
        let choice = array.choice.map_or(index, |outer| {
            let [count, length, nowhere] =
                [array.starts.len() as u32, length, u32::MAX].map(|word| self.word(word));
            let outer = self.compute(Umin, &[outer, count]);
            let first = self.compute(Imul, &[outer, length]);
            let sum = self.compute(Iadd, &[first, index]);
            let is_inside = self.compute(Ult, &[index, length]);
            self.compute(Bcsel, &[is_inside, sum, nowhere])
        });
        Some(Place { starts, choice: Some(choice), ..array })
    }

    fn load(&mut self, op: &Op, place: &Place, offset: u32) -> Option<Value> {
        self.choose(op, &place.clone().moved(offset)?, false)
    }

    fn choose(&mut self, op: &Op, place: &Place, is_store: bool) -> Option<Value> {
        self.charge(place.starts.len())?;
        let held = |&word: &u32| {
            (word < place.end).then(|| self.graph.resolved(self.words[word as usize]))
        };
        let Some(choice) = place.choice else { return held(place.starts.first()?) };
        let operands = [Some(choice)].into_iter().chain(place.starts.iter().map(held));
        let operands = operands.collect::<Option<Values>>()?;
        Some(self.graph.append(self.block, NodeKind::Choose { access: op.id, is_store }, &operands))
    }

    fn store(&mut self, op: &Op, place: &Place, offset: u32, value: Value) -> Option<()> {
        let place = place.clone().moved(offset)?;
        // Its value is not needed, but it finds an index that is out of bounds.
        self.choose(op, &place, true)?;
        for (position, &word) in (0..).zip(&place.starts) {
            let old = self.words[word as usize];
            self.words[word as usize] = place.choice.map_or(value, |choice| {
                let position = self.word(position);
                let is_chosen = self.compute(Ieq, &[choice, position]);
                self.compute(Bcsel, &[is_chosen, value, old])
            });
        }
        Some(())
    }

    /// Between a variable and other memory, only a scalar or a vector can be copied.
    pub fn copy(&mut self, op: &Op, [to, from]: &[CopySide; 2]) -> Option<()> {
        let places = [0, 1].map(|operand| self.place(op, operand));
        if places.iter().all(Option::is_none) {
            return self.keep(op);
        }
        let is_plain =
            |side: &CopySide| side.wildcards.is_empty() && side.ty.explicit_layout().is_none();
        (is_plain(to) && is_plain(from)).then_some(())?;
        let count = in_words(self.memory.layout.size(to.packing, &to.ty).size)?;
        let shape = || to.ty.vector().map(|it| it.shape()).filter(|it| [1, 32].contains(&it.bits));

        let values: Values = match &places[1] {
            Some(source) => {
                let count = shape().map_or(count, |shape| shape.components.into());
                (0..count).map(|offset| self.load(op, source, offset)).collect::<Option<_>>()?
            }
            None => {
                let pointer = *op.operands.get(1)?;
                let load =
                    Op::new(op.id, Action::Load(Address::Pointer(None)), &[pointer], shape()?);
                let role = to.ty.numeric()?.base.into();
                self.keep_with(Op { role, ..load }, &[self.read(pointer.register)])?.rows
            }
        };
        if let Some(target) = &places[0] {
            return (0..).zip(values).try_for_each(|(at, value)| self.store(op, target, at, value));
        }
        let action = Action::Store { address: Address::Pointer(None), operand: 1, mask: u16::MAX };
        let operands = [*op.operands.first()?, shape()?.into()];
        let store = Op::new(op.id, action, &operands, op.shape);
        self.keep_with(store, &[self.read(operands[0].register), values.into()]).map(drop)
    }
}

impl Place {
    fn moved(mut self, words: u32) -> Option<Self> {
        for start in &mut self.starts {
            *start = start.checked_add(words)?;
        }
        Some(self)
    }
}

/// For each row of a value in memory: its component, and its distance from the start in words.
fn offsets(address: &Address, shape: Shape) -> Option<impl Iterator<Item = (u32, u32)> + use<>> {
    [1, 32, 64].contains(&shape.bits).then_some(())?;
    let (spacing, halves) =
        (in_words(address.spacing(shape.bits))?, u32::from(shape.bits).div_ceil(32));
    let rows = 0..halves * u32::from(shape.components);
    Some(rows.map(move |row| {
        (row / halves, (row / halves).saturating_mul(spacing).saturating_add(row % halves))
    }))
}
