//! For what belongs at the start of a block, and is found to be needed only later: phis, and
//! undefined values.

use crate::ir::*;
use rustc_hash::FxHashMap;

impl Shader {
    /// A value without operands that comes from `origin`. It can be used at once, and gets its place
    /// and its number from [`Shader::prepend`].
    pub(crate) fn unplaced(&mut self, kind: Kind, shape: Shape, origin: InstrId) -> InstrId {
        self.instrs.alloc(Instr { shape, span: self[origin].span, ..Instr::new(kind, &[]) })
    }

    pub(crate) fn prepend(&mut self, mut starts: FxHashMap<BlockId, Vec<InstrId>>) {
        for body in self.functions.iter_mut().filter_map(|function| function.body.as_mut()) {
            for item in std::mem::take(&mut body.items) {
                body.items.push(item);
                let Item::Block(block) = item else { continue };
                for id in starts.remove(&block).unwrap_or_default() {
                    body.items.push(Item::Instr(id));
                    self.instrs[id].number = body.take_number();
                }
            }
        }
    }
}
