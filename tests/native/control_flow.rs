//! The control-flow editor, through small inliners, unrollers and a front end that are built on it.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::ir::*;
use nirlab::run::{Check, Checker};
use std::rc::Rc;

const STORE: &str = "(wrmask=x, access=none, align_mul=4, align_offset=0)";
const LOAD: &str = "(access=none, align_mul=4, align_offset=0)";

/// The result must be valid, read back, and do what `text` does.
#[track_caller]
fn assert_same_meaning(text: &str, edited: &Shader) {
    let printed = nirlab::text::print(edited).text;
    assert!(validate(edited).is_empty(), "{:?} in\n{printed}", validate(edited));
    let [before, after] = [text, &printed].map(|text| Rc::new(read(text)));
    let verdict = Checker::of_dumps(&before, &after, &[], Check::default()).finish().to_string();
    assert!(verdict.contains("no difference in"), "{verdict} for\n{printed}");
}

fn count(shader: &Shader, op: &str) -> usize {
    let main = shader.bodies().last().unwrap();
    main.nodes().filter(|&id| shader[id].name() == op).count()
}

fn find(editor: &Editor, op: &str) -> Vec<InstrId> {
    editor.body().nodes().filter(|&id| editor.shader[id].name() == op).collect()
}

/// Inlines the first function. Its `return`s become `break`s out of a loop that runs once.
fn inline_calls(editor: &mut Editor) {
    for call in find(editor, "call") {
        let callee = editor.shader.bodies().next().unwrap().clone();
        let mut substitutions = Substitutions::default();
        for id in callee.instrs() {
            if let Kind::Intrinsic(IntrinsicOp::LoadParam, indices) = &editor.shader[id].kind {
                let parameter: usize = indices.get("param_idx").unwrap().parse().unwrap();
                substitutions.values.insert(id, editor.shader[call].srcs[parameter]);
            }
        }
        for &local in &callee.locals {
            let mut copy = editor.shader.variables[local].clone();
            copy.name = format!("{}_{}", copy.name, editor.body().locals.len()).into();
            substitutions.variables.insert(local, editor.add_local(copy));
        }
        let (snippet, _) = editor.clone_snippet(&Snippet::of(&callee), &substitutions);
        for id in snippet.nodes() {
            if editor.shader[id].kind == Kind::Jump(Jump::Return) {
                editor.shader[id].kind = Kind::Jump(Jump::Break);
            }
        }
        let (snippet, _) = editor.wrap_in_loop(snippet, call);
        editor.insert_before(call, snippet);
        editor.remove(call, "inlined");
    }
}

#[test]
fn a_function_with_a_local_and_an_early_return_is_inlined_at_each_call() {
    let text = format!(
        "shader: MESA_SHADER_COMPUTE
        decl_function put (32 value, 32 offset)
        impl put {{
            decl_var INTERP_MODE_NONE none uint twice
            32 %0 = @load_param (param_idx=0)
            32 %1 = @load_param (param_idx=1)
            32 %2 = load_const (1)
            32 %3 = deref_var &twice (function_temp uint)
            32 %4 = iadd %0, %0
            @store_deref (%3, %4) (wrmask=x, access=none)
            1 %5 = ult %0, %1
            if %5 {{
                return
            }}
            32 %6 = @load_deref (%3) (access=none)
            @store_ssbo (%6, %2, %1) {STORE}
        }}
        decl_function main () (entrypoint)
        impl main {{
            block b0:
            32 %0 = load_const (0)
            32 %1 = load_const (4)
            32 %2 = load_const (8)
            32 %3 = @load_ssbo (%0, %0) {LOAD}
            1 %4 = ult %3, %2
            if %4 {{
                block b1:
                call put %3, %1
                32 %5 = iadd %3, %1
            }} else {{
                block b2:
                call put %3, %2
            }}
            block b3:
            32 %6 = phi b1: %5, b2: %3
            call put %6, %0
        }}"
    );
    let mut shader = read(&text);
    edit_control_flow(&mut shader, &mut Journal::default(), inline_calls);
    assert_eq!(["call", "loop", "store_ssbo"].map(|op| count(&shader, op)), [0, 3, 3]);
    assert_same_meaning(&text, &shader);
}

/// Three rounds, in which two phis swap their values. `%12` is used after the loop without a phi.
fn counted_loop() -> String {
    let code = format!(
        "block b0:
        32 %0 = load_const (0)
        32 %1 = load_const (1)
        32 %2 = load_const (4)
        32 %3 = load_const (3)
        32 %4 = @load_ssbo (%0, %0) {LOAD}
        32 %5 = @load_ssbo (%0, %2) {LOAD}
        loop {{
            block b1:
            32 %6 = phi b0: %0, b4: %11
            32 %7 = phi b0: %4, b4: %8
            32 %8 = phi b0: %5, b4: %7
            32 %12 = isub %7, %8
            1 %9 = uge %6, %3
            if %9 {{
                block b2:
                break
            }} else {{
                block b3:
            }}
            block b4:
            32 %10 = imul %6, %2
            @store_ssbo (%12, %1, %10) {STORE}
            32 %11 = iadd %6, %1
            continue
        }}
        block b5:
        32 %13 = phi b2: %8
        @store_ssbo (%12, %0, %0) {STORE}
        @store_ssbo (%13, %0, %2) {STORE}"
    );
    shader("", &code)
}

#[test]
fn a_counted_loop_is_unrolled_until_no_control_flow_is_left() {
    let mut shader = read(&counted_loop());
    edit_control_flow(&mut shader, &mut Journal::default(), |editor| {
        let (the_loop, exit) = (find(editor, "loop")[0], find(editor, "if")[0]);
        let (body, phis) = (editor.arm(the_loop, Arm::First), &find(editor, "phi")[..3]);
        let back_edge = find(editor, "continue")[0];
        for _ in 0..3 {
            let values = phis.iter().map(|&phi| (phi, editor.shader[phi].srcs[0])).collect();
            let substitutions = Substitutions { values, ..Substitutions::default() };
            let (round, clones) = editor.clone_snippet(&body, &substitutions);
            editor.insert_before(the_loop, round);
            editor.inline(clones[&exit], Arm::Second, "the loop goes on");
            editor.remove(clones[&back_edge], "the next round follows");
            for &phi in phis {
                editor.shader[phi].srcs[0].value = clones[&editor.shader[phi].srcs[1].value];
            }
        }
        editor.inline(exit, Arm::First, "the loop ends");
        editor.inline(the_loop, Arm::First, "unrolled");
    });
    assert_eq!(["loop", "if", "phi", "store_ssbo"].map(|op| count(&shader, op)), [0, 0, 0, 5]);
    assert_same_meaning(&counted_loop(), &shader);
}

#[test]
fn a_loop_is_unrolled_twice_and_keeps_both_exits() {
    let mut shader = read(&counted_loop());
    edit_control_flow(&mut shader, &mut Journal::default(), |editor| {
        let body = editor.arm(find(editor, "loop")[0], Arm::First);
        let phis = find(editor, "phi").into_iter().take(3);
        let values = phis.map(|phi| (phi, editor.shader[phi].srcs[1])).collect();
        let substitutions = Substitutions { values, ..Substitutions::default() };
        let (round, _) = editor.clone_snippet(&body, &substitutions);
        editor.insert_before(find(editor, "continue")[0], round);
    });
    assert_eq!(["loop", "break", "store_ssbo"].map(|op| count(&shader, op)), [1, 2, 4]);
    assert_same_meaning(&counted_loop(), &shader);
}

#[test]
fn a_front_end_builds_a_loop_with_a_continue_construct() {
    let expected = format!(
        "32 %0 = load_const (0)
        32 %1 = @load_ssbo (%0, %0) {LOAD}
        32 %2 = load_const (7)
        32 %3 = iand %1, %2
        @store_ssbo (%3, %0, %0) {STORE}"
    );
    let mut built = nirlab::text::read("shader: MESA_SHADER_COMPUTE\n").shader;
    // Subtracts 8 for as long as it can, from at most 31.
    build_function(&mut built, &mut Journal::default(), "main", |b| {
        let zero = b.int(32, 0);
        let indices = |text: &str| Indices::new(text.trim_matches(['(', ')']));
        let load = |b: &mut Builder| {
            b.intrinsic_op(IntrinsicOp::LoadSsbo, &[zero, zero], indices(LOAD), Shape::scalar(32))
        };
        let store = |b: &mut Builder, op, value, operand| {
            let value = b.op_imm(op, value, operand);
            b.effect_op(IntrinsicOp::StoreSsbo, &[value, zero, zero], indices(STORE));
        };
        let first = load(b);
        store(b, AluOp::Iand, first, 31);
        let the_loop = b.open_loop();
        let rest = load(b);
        let is_done = b.op_imm(AluOp::Ult, rest, 8);
        b.if_then(is_done, |b| {
            b.jump(Jump::Break);
            store(b, AluOp::Iadd, rest, 1000);
        });
        b.open_second_arm(the_loop);
        store(b, AluOp::Iadd, rest, -8);
        b.close(the_loop);
        Ok::<_, ()>(())
    })
    .unwrap();
    assert_eq!(count(&built, "store_ssbo"), 2, "what follows the break is gone");
    assert_same_meaning(&shader("", &expected), &built);
}

#[test]
fn a_pass_refuses_to_nest_deeper_than_can_be_read_back() {
    let nested = |depth| {
        let access = "32x4 %3 = @image_load (%0, %2, %0, %0) (image_dim=2D, image_array=false)\n";
        let start = "32 %0 = load_const (0)\n1 %1 = undefined\n32x4 %2 = undefined\n";
        shader("", &format!("{start}{}{access}{}", "if %1 {\n".repeat(depth), "}\n".repeat(depth)))
    };
    let lower = |depth| nirlab(&["opt", "-", "-p", "lower_robust_image_access"], nested(depth));
    assert_eq!(count(&read(&lower(999).out), "if"), 1000);
    let refused = lower(1000);
    assert_eq!((refused.status, &*refused.out), (2, ""));
    assert_has(&refused.err, &["lower_robust_image_access", "1,000 levels of nesting"]);
}

#[test]
fn the_builder_keeps_a_swizzle_where_only_a_whole_value_can_stand() {
    let with = |code: &str| {
        let start = "32 %0 = load_const (0)\n32x2 %1 = @load_ssbo (%0, %0)\n1x2 %2 = ult %1, %1.yx";
        shader("", &format!("{start}\n{code}\n@store_ssbo (%3, %0, %0) {STORE}"))
    };
    type Build = fn(&mut Builder, Src, Src) -> Src;
    let cases: [(&str, Build); 3] = [
        ("32 %3 = mov %1.y", |_, pair, _| pair.channel(1)),
        (
            "1 %4 = mov %2.y\n32 %5 = mov %1.y\n32 %6 = mov %1.x\nif %4 {\n}\n32 %3 = phi %5, %6",
            |b, pair, tests| b.if_else(tests.channel(1), |_| pair.channel(1), |_| pair.channel(0)),
        ),
        ("32 %4 = mov %1.y\n32 %3 = @load_ubo (%0, %4)", |b, pair, _| {
            let srcs = [b.int(32, 0), pair.channel(1)];
            b.intrinsic_op(IntrinsicOp::LoadUbo, &srcs, Indices::default(), Shape::scalar(32))
        }),
    ];
    for (meant, build) in cases {
        let mut edited = read(&with("32 %3 = isub %0, %0"));
        let ids: Vec<_> = edited.code().map(|(id, _)| id).collect();
        rewrite(&mut edited, &mut Journal::default(), |b| {
            if b.id() == ids[3] {
                let value = build(b, ids[1].into(), ids[2].into());
                b.replace_with(value);
            }
            Ok(())
        });
        assert_same_meaning(&with(meant), &edited);
    }
}

#[test]
fn a_structure_has_the_constructs_edges_and_dominators() {
    let code =
        "1 %0 = undefined\nloop {\nif %0 {\nbreak\n}\n}\nif %0 {\nreturn\n} else {\nreturn\n}";
    let shader = read(&shader("", code));
    let structure = nirlab::analysis::Structure::of(&shader, shader.bodies().next().unwrap());
    let constructs = structure
        .constructs
        .iter()
        .map(|it| (it.is_loop, it.blocks.clone(), it.second_arm, it.depth));
    assert!(constructs.eq([
        (true, 1..5, None, 1),
        (false, 2..4, Some(3), 2),
        (false, 6..8, Some(7), 1)
    ]));
    assert_eq!(structure.inner_first, [1, 0, 2]);
    let (exit, after) = (&structure.blocks[2], &structure.blocks[5]);
    assert_eq!(
        (exit.jump, exit.within, exit.innermost_loop),
        (Some(Jump::Break), Some((1, Arm::First)), Some(0))
    );
    assert!(
        structure.arms_around(exit).eq([2..3, 1..5])
            && structure.loops_around(after).next().is_none()
    );
    assert_eq!(
        (structure.closed_before(5), structure.opened_after(5), structure.opened_after(2)),
        (Some(0), Some(2), None)
    );
    assert_eq!((&structure.predecessors[1], &structure.successors[2]), (&[0, 4][..], &[5][..]));
    let parents = [0, 0, 1, 1, 3, 2, 5, 5].map(Some).into_iter().chain([None]);
    assert!(structure.dominators().parents.iter().copied().eq(parents));
}

#[test]
fn a_long_chain_of_constant_ifs_is_cleaned_up_to_the_end() {
    // Each condition is known only once the `if` before it is.
    let mut code = "block b0:\n32 %0 = load_const (0)\n32 %1 = load_const (1)\n".to_owned();
    let mut last = 0;
    for link in 1..=500 {
        let [a, b, c] = [0, 1, 2].map(|offset| 3 * link + offset);
        code += &format!(
            "1 %{a} = ige %{last}, %0\nif %{a} {{\nblock b{a}:\n32 %{b} = iadd %{last}, %1\n}} else {{\n\
             block b{b}:\n}}\nblock b{c}:\n32 %{c} = phi b{a}: %{b}, b{b}: %0\n"
        );
        last = c;
    }
    let cleaned = lower("cleanup", &shader("", &format!("{code}@store_ssbo (%{last}, %0, %0)")));
    assert_eq!(
        (ops(&cleaned.shader), &*cleaned.warnings),
        (vec!["load_const", "load_const", "store_ssbo"], "")
    );
    assert_has(&cleaned.text, &["0x000001f4"]);
}
