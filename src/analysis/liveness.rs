//! Which instructions matter. Those with an effect do, and so does all that they use. The rest is dead,
//! even a loop's phi and counter that only feed each other.

use crate::ir::{InstrId, Shader, index_of};

pub struct Liveness {
    live: Vec<bool>,
    pub has_dead_code: bool,
}

impl Liveness {
    pub fn of(shader: &Shader) -> Self {
        let mut live = vec![false; shader.instrs.len()];
        let mut passed_over = Vec::new();
        for body in shader.bodies() {
            // Whatever a fragment ends in may be used by the code that is missing.
            for &id in &body.outputs {
                live[index_of(id)] = true;
            }

            // Backwards, a user comes before what it uses.
            for id in body.items.iter().rev().filter_map(|item| item.node()) {
                let instr = &shader[id];
                if live[index_of(id)] || shader.must_keep(instr) {
                    live[index_of(id)] = true;
                    for src in &instr.srcs {
                        live[index_of(src.value)] = true;
                    }
                } else {
                    passed_over.push(id);
                }
            }
        }

        // A loop's phi is the exception: it uses values from further down, which were passed over.
        let mut revived: Vec<_> =
            passed_over.iter().copied().filter(|&id| live[index_of(id)]).collect();
        while let Some(id) = revived.pop() {
            for src in &shader[id].srcs {
                if !std::mem::replace(&mut live[index_of(src.value)], true) {
                    revived.push(src.value);
                }
            }
        }
        Self { has_dead_code: passed_over.into_iter().any(|id| !live[index_of(id)]), live }
    }

    #[inline]
    pub fn is_live(&self, id: InstrId) -> bool {
        self.live[index_of(id)]
    }
}
