//! A pass of your own, outside nirlab. Some GPUs cannot subtract, so `fsub a, b` becomes
//! `fadd a, (fneg b)`. The checker then holds the pass to its promise.

use nirlab::ir::AluOp::{Fadd, Fneg, Fsub};
use nirlab::ir::{Journal, Shader, rewrite};
use nirlab::passes::{Options, Pass, Pipeline, Promise, Step};
use nirlab::run::{Check, Checker};
use nirlab::text;
use std::rc::Rc;

static LOWER_FSUB: Pass = Pass {
    name: "lower_fsub",
    summary: "Subtracts by adding the negation.",
    looks_for: "fsub",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| instr.alu_op() == Some(Fsub)),
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    rewrite(shader, journal, |b| {
        if let (Some(Fsub), &[left, right]) = (b.instr().alu_op(), &b.instr().srcs[..]) {
            b.remark("a - b is a + (-b)");
            let negated = b.op(Fneg, [right]);
            let sum = b.op(Fadd, [left, negated]);
            b.replace_with(sum);
        }
        Ok(())
    });
}

fn main() {
    let before = text::read("32 %2 = fsub %0, %1").shader;
    let step = Step::new(&LOWER_FSUB);

    let mut after = before.clone();
    step.run(&mut after);
    print!("{}", text::print(&after).text);

    let checker = Checker::of_passes(Rc::new(before), &Pipeline(vec![step]), Check::default());
    println!("{}", checker.finish());
}
