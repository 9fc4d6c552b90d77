//! Infers whether each value is used as an integer or as a float, to print constants that way.
//!
//! Moves, vectors, selects and phis only pass bits along, so the values that they connect form a
//! class with one usage. A constant takes the usage of each class that it feeds, but joins none, because
//! one `0` often serves as both an integer and a float.

use crate::ir::IntrinsicOp::{
    LoadDeref, LoadInput, LoadPerPrimitiveInput, LoadUniform, StoreDeref, StoreOutput,
};
use crate::ir::{AluOp, BaseType, Index, Instr, InstrId, Kind, Shader, Tex, TexOp, index_of};

const INT: u8 = 1;
const FLOAT: u8 = 2;

/// A union-find forest over the instructions.
pub struct Usage {
    parents: Vec<u32>,
    /// `INT`, `FLOAT` or both; complete for the root of each class.
    flags: Vec<u8>,
}

impl Usage {
    pub fn of(shader: &Shader) -> Self {
        let count = shader.instrs.len();
        let mut usage = Self { parents: (0..count as u32).collect(), flags: vec![0; count] };
        let mut fed_by_constants = Vec::new();
        for (id, instr) in shader.code() {
            let copied = first_copied_operand(instr);
            if copied.is_none() {
                usage.add(id, flag(result_type(shader, instr)));
            }
            for (index, src) in instr.srcs.iter().enumerate() {
                let value = &shader[src.value];
                if copied.is_none_or(|first| index < first) {
                    usage.add(src.value, flag(operand_type(shader, instr, index)));
                } else if value.kind == Kind::Undef || !value.constants().is_empty() {
                    fed_by_constants.push((src.value, id));
                } else {
                    usage.unite(id, src.value);
                }
            }
        }
        for (constant, user) in fed_by_constants {
            let class = usage.root(user);
            usage.add(constant, usage.flags[class]);
        }
        usage
    }

    pub fn is_only_int(&self, constant: InstrId) -> bool {
        self.flags[index_of(constant)] == INT
    }

    pub fn is_only_float(&self, constant: InstrId) -> bool {
        self.flags[index_of(constant)] == FLOAT
    }

    /// The type of a value, if all its uses agree on a float or on an integer.
    pub fn type_of(&self, value: InstrId) -> Option<BaseType> {
        let mut at = index_of(value);
        while self.parents[at] as usize != at {
            at = self.parents[at] as usize;
        }
        match self.flags[at] {
            INT => Some(BaseType::Int),
            FLOAT => Some(BaseType::Float),
            _ => None,
        }
    }

    /// The type in which one use reads its operand. What only passes bits along reads them as its own users do.
    pub fn type_of_use(&self, shader: &Shader, user: InstrId, index: usize) -> Option<BaseType> {
        let instr = &shader[user];
        match first_copied_operand(instr) {
            Some(first) if index >= first => self.type_of(user),
            _ => operand_type(shader, instr, index),
        }
    }

    fn add(&mut self, value: InstrId, flags: u8) {
        let root = self.root(value);
        self.flags[root] |= flags;
    }

    fn unite(&mut self, value: InstrId, other: InstrId) {
        let (joining, root) = (self.root(value), self.root(other));
        self.parents[joining] = root as u32;
        self.flags[root] |= self.flags[joining];
    }

    fn root(&mut self, value: InstrId) -> usize {
        let mut at = index_of(value);
        while self.parents[at] as usize != at {
            self.parents[at] = self.parents[self.parents[at] as usize];
            at = self.parents[at] as usize;
        }
        at
    }
}

fn flag(ty: Option<BaseType>) -> u8 {
    ty.map_or(0, |ty| if ty == BaseType::Float { FLOAT } else { INT })
}

/// For an instruction that only passes bits along, the first of the operands that it passes.
fn first_copied_operand(instr: &Instr) -> Option<usize> {
    match instr.kind {
        Kind::Phi(_) => Some(0),
        Kind::Alu(op, _) if op.info().is_copy => Some(0),
        Kind::Alu(AluOp::Bcsel | AluOp::B32csel, _) => Some(1),
        _ => None,
    }
}

fn pointee_type(shader: &Shader, instr: &Instr) -> Option<BaseType> {
    Some(shader[instr.srcs.first()?.value].deref()?.ty.numeric()?.base)
}

fn result_type(shader: &Shader, instr: &Instr) -> Option<BaseType> {
    match &instr.kind {
        Kind::Alu(op, _) => Some(op.info().result.base),
        Kind::Tex(tex) => tex.base_type(),
        Kind::Intrinsic(LoadDeref, _) => pointee_type(shader, instr),
        Kind::Intrinsic(LoadInput | LoadPerPrimitiveInput | LoadUniform, indices) => {
            indices.base_type(Index::DestType)
        }
        _ => None,
    }
}

/// How an instruction reads one of its operands, where Mesa's printer knows.
pub fn operand_type(shader: &Shader, instr: &Instr, index: usize) -> Option<BaseType> {
    match (&instr.kind, index) {
        (Kind::Alu(op, _), _) => Some(op.info().operands.get(index)?.base),
        (Kind::Tex(tex), _) => Some(texture_operand_type(tex, index)),
        (Kind::Intrinsic(StoreDeref, _), 1) => pointee_type(shader, instr),
        (Kind::Intrinsic(StoreOutput, indices), 0) => indices.base_type(Index::SrcType),
        (Kind::Intrinsic(op, _), _) => {
            (usize::from(op.info().offset?) == index).then_some(BaseType::Int)
        }
        _ => None,
    }
}

fn texture_operand_type(tex: &Tex, index: usize) -> BaseType {
    use crate::ir::TexRole::*;
    let is_fetch = tex.op.is_some_and(TexOp::is_fetch);
    match tex.roles[index] {
        Coord if is_fetch || tex.op == Some(TexOp::SamplesIdentical) => BaseType::Int,
        Lod if is_fetch || tex.op == Some(TexOp::Txs) => BaseType::Int,
        Coord | Lod | Projector | Comparator | Bias | MinLod | Ddx | Ddy => BaseType::Float,
        _ => BaseType::Int,
    }
}
