//! Building vectors, matrices, arrays and structs, and taking them apart.

use super::constants::Constant;
use super::module::*;
use super::translator::*;
use crate::ir::AluOp::*;
use crate::ir::*;
use spirv::Op;

impl Translator<'_, '_, '_> {
    /// `None` if it is another kind of instruction.
    pub fn composite(&mut self, it: &Instruction) -> Option<Result<Translated>> {
        Some(match it.op {
            Op::Undef => it.word(0).and_then(|ty| self.constant(ty, &Constant::Undefined)),
            Op::CopyObject | Op::CopyLogical | Op::ExpectKHR => {
                it.word(2).and_then(|id| self.value(id))
            }
            Op::CompositeConstruct => self.construct(it),
            Op::CompositeExtract => self.extract(it),
            Op::CompositeInsert => self.insert(it),
            Op::VectorShuffle => self.shuffle(it).map(Translated::Vector),
            Op::VectorExtractDynamic => self.extract_dynamic(it).map(Translated::Vector),
            Op::VectorInsertDynamic => self.insert_dynamic(it).map(Translated::Vector),
            Op::Select => self.select_op(it),
            _ => return None,
        })
    }

    fn all_channels(&self, vectors: &[Src]) -> Vec<Src> {
        vectors.iter().flat_map(|&vector| self.channels(vector)).collect()
    }

    fn construct(&mut self, it: &Instruction) -> Result<Translated> {
        let ty = it.word(0)?;
        if self.globals.types.shape(ty).is_some() {
            let vectors = self.operands_from(it, 2)?;
            return self.gather(&self.all_channels(&vectors)).map(Translated::Vector);
        }
        // Each part must have its stated type, or values could nest without end.
        let (ids, types) = (it.words_from(2), self.globals.types.parts(ty)?);
        if ids.iter().map(|&id| self.type_of(id)).collect::<Result<Vec<_>>>()? != types {
            return damaged("the parts of a composite do not fit its type");
        }
        Translated::of_parts(ids.iter().map(|&id| self.value(id)))
    }

    pub fn part(&self, whole: &Translated, index: u32) -> Result<Translated> {
        let part = match whole {
            Translated::Vector(src) => {
                self.channels(*src).get(index as usize).copied().map(Translated::Vector)
            }
            _ => whole.parts()?.get(index as usize).cloned(),
        };
        part.map_or_else(|| damaged(format!("a composite has no part {index}")), Ok)
    }

    fn extract(&mut self, it: &Instruction) -> Result<Translated> {
        let whole = self.value(it.word(2)?)?;
        it.words_from(3).iter().try_fold(whole, |value, &index| self.part(&value, index))
    }

    fn insert(&mut self, it: &Instruction) -> Result<Translated> {
        let (part, whole, path) = (it.word(2)?, it.word(3)?, it.words_from(4));
        let step = |ty, &index: &u32| self.part_type(ty, Subscript::Constant(index.into()));
        if path.iter().try_fold(self.type_of(whole)?, step)? != self.type_of(part)? {
            return damaged("a part is inserted where another type belongs");
        }
        let (part, whole) = (self.value(part)?, self.value(whole)?);
        self.replace(&whole, path, part)
    }

    fn replace(
        &mut self,
        whole: &Translated,
        path: &[u32],
        part: Translated,
    ) -> Result<Translated> {
        let Some((&index, rest)) = path.split_first() else { return Ok(part) };
        let part = self.replace(&self.part(whole, index)?, rest, part)?;
        if let &Translated::Vector(vector) = whole {
            let mut channels = self.channels(vector);
            channels[index as usize] = part.vector()?;
            return self.gather(&channels).map(Translated::Vector);
        }
        let mut parts = whole.parts()?.to_vec();
        self.spend(parts.len())?;
        parts[index as usize] = part;
        Ok(Translated::Parts(parts.into()))
    }

    fn shuffle(&mut self, it: &Instruction) -> Result<Src> {
        let vectors = [self.operand(it, 2)?, self.operand(it, 3)?];
        let (channels, bits) = (self.all_channels(&vectors), self.b.shape(vectors[0]).bits);
        let mut pick = |&index: &u32| match channels.get(index as usize) {
            Some(&channel) => channel,
            None => self.b.undef(Shape::scalar(bits)),
        };
        let picked: Vec<_> = it.words_from(4).iter().map(&mut pick).collect();
        self.gather(&picked)
    }

    fn extract_dynamic(&mut self, it: &Instruction) -> Result<Src> {
        let (vector, index) = (self.operand(it, 2)?, self.operand(it, 3)?);
        Ok(self.pick(vector, index))
    }

    /// The component at an index that is not constant.
    pub fn pick(&mut self, vector: Src, index: Src) -> Src {
        let mut picked = vector.channel(0);
        for component in 1..self.b.shape(vector).components {
            let is_picked = self.b.op_imm(Ieq, index, component.into());
            picked = self.b.op(Bcsel, [is_picked, vector.channel(component), picked]);
        }
        picked
    }

    fn insert_dynamic(&mut self, it: &Instruction) -> Result<Src> {
        let (vector, scalar, index) =
            (self.operand(it, 2)?, self.operand(it, 3)?, self.operand(it, 4)?);
        Ok(self.put(vector, index, scalar))
    }

    /// The vector with a scalar put at an index that is not constant.
    pub fn put(&mut self, vector: Src, index: Src, scalar: Src) -> Src {
        let positions: Vec<_> = (0..self.b.shape(vector).components.into()).collect();
        let positions = self.b.constant(self.b.shape(index).bits, &positions);
        let is_picked = self.b.op(Ieq, [index, positions]);
        self.b.op(Bcsel, [is_picked, scalar, vector])
    }

    fn select_op(&mut self, it: &Instruction) -> Result<Translated> {
        let condition = self.operand(it, 2)?;
        let (first, second) = (self.value(it.word(3)?)?, self.value(it.word(4)?)?);
        self.select(condition, &first, &second)
    }

    fn select(
        &mut self,
        condition: Src,
        first: &Translated,
        second: &Translated,
    ) -> Result<Translated> {
        self.check_size()?;
        if let (Translated::Parts(first), Translated::Parts(second)) = (first, second) {
            self.spend(first.len())?;
            let parts = first.iter().zip(second.iter()).map(|(a, b)| self.select(condition, a, b));
            return Translated::of_parts(parts);
        }
        let (first, second) = (self.number(first)?, self.number(second)?);
        Ok(Translated::Vector(self.b.op(Bcsel, [condition, first, second])))
    }
}
