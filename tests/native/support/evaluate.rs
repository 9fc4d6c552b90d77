//! Runs the code that a lowering emits.

use nirlab::check::Pair;
use nirlab::ir::{Kind, Shader};
use std::rc::Rc;

/// The operands of the last instruction, if what is `undefined` is `input` and SSBO 1 has `size` bytes.
pub fn last_operands(shader: &Shader, input: u64, size: u64) -> Vec<u64> {
    let mut shader = shader.clone();
    for (_, instr) in shader.instrs.iter_mut().filter(|(_, instr)| instr.kind == Kind::Undef) {
        instr.kind = Kind::Const(input);
    }
    let shader = Rc::new(shader);
    let inputs = format!(r#"{{"ssbo": {{"1": {{"size": {size}}}}}}}"#).parse().unwrap();
    let trace = Pair::new(&shader, &shader, &[]).run(inputs, 0).after.trace;
    let value = |id| {
        trace.iter().find(|event| event.instr == id).unwrap().value.component(0).known().unwrap()
    };
    shader.code().last().unwrap().1.srcs.iter().map(|src| value(src.value)).collect()
}
