//! Reproducers as tests for Mesa. These need no Mesa, so they pin calls that Mesa 26.1.6 has compiled.

use crate::cli::nirlab;
use crate::running::saved;
use crate::support::*;
use nirlab::check::Subject;
use nirlab::export::{MAX_EXPORTED_LINES, MesaTest, TooLongToExport};
use nirlab::passes::PASSES;
use std::rc::Rc;

fn try_export(pipeline: &str, text: &str) -> Result<MesaTest, TooLongToExport> {
    let (before, pipeline) = (read(text), pipeline.parse::<nirlab::passes::Pipeline>().unwrap());
    let mut after = before.clone();
    pipeline.run(&mut after);
    let subject = Subject {
        terms: Default::default(),
        before: Rc::new(before),
        after: Rc::new(after),
        pipeline: Some(pipeline),
    };
    MesaTest::of(&subject, None)
}

/// The code of a test that has no gaps.
#[track_caller]
fn code(pipeline: &str, text: &str) -> String {
    let test = try_export(pipeline, text).unwrap();
    assert_eq!(test.gaps, [""; 0]);
    test.code
}

fn example(name: &str) -> String {
    files("www/examples", name).remove(0).1
}

#[test]
fn alu_ops_keep_their_swizzles_and_flags() {
    let text = "32x2 %0 = load_const (0x3f800000, 0x2)\n32 %1 = load_const (0x3f000000)\n\
        32x2 %2 = fadd! %0.yx, %1.xx\n32 %3 = mov %2.y\n32 %4 = iadd.nsw %3, %3\n\
        32 %5 = u2u32 %4\n64 %6 = undefined";
    assert_has(
        &code("", &shader("", text)),
        &[
            "nir_def *v0 = imm_vector(32, {0x3f800000, 0x2});",
            "nir_imm_float(b, 0.5f)",
            "= nir_fp_exact;\n   nir_def *v2 = alu(nir_op_fadd, 2, 32, {{v0, {1, 0}}, {v1, {0, 0}}});\n   \
             b->fp_math_ctrl = nir_fp_fast_math;",
            "nir_channel(b, v2, 1)",
            "nir_def_as_alu(v4)->no_signed_wrap = true;",
            "   alu(nir_op_u2u32, 1, 32, {{v4}});",
            "   nir_undef(b, 1, 64);",
        ],
    );
}

#[test]
fn buffers_get_their_layout_and_varyings_their_place() {
    let declarations = "decl_struct B { float a; vec3[2] v; }\n\
        decl_var ubo INTERP_MODE_NONE restrict B u (~0, 0, 3)\n\
        decl_var centroid shader_in INTERP_MODE_FLAT none ivec2 k (VARYING_SLOT_VAR1.zw, 0, 0)\n\
        decl_var  INTERP_MODE_NONE none uint[2] t = { { 0x1 }, { 0x2 } }";
    let text = "32 %0 = deref_var &u (ubo B)\n32 %1 = deref_struct &%0->v (ubo vec3[2])\n\
        32 %2 = deref_array &(*%1)[1] (ubo vec3)\n32x3 %3 = @load_deref (%2) (access=volatile|coherent)";
    assert_has(
        &code("", &shader(declarations, text)),
        &[
            "{glsl_array_type(glsl_vector_type(GLSL_TYPE_FLOAT, 3), 2, 16), \"v\", 16},",
            "nir_variable_create(b->shader, nir_var_mem_ubo, type0_B, \"u\")",
            "var0_u->data.binding = 3;",
            "var1_k->data.centroid = true;",
            "var1_k->data.location_frac = 2;",
            "initializer(var2_t->type, {0x1, 0x2})",
            "nir_build_deref_struct(b, d0, 1)",
            "&d2->def, .access = (gl_access_qualifier)(ACCESS_VOLATILE | ACCESS_COHERENT))",
        ],
    );
}

#[test]
fn intrinsics_and_textures_keep_their_settings() {
    assert_has(
        &code("", &data("dumps/mesa-26.2/own-textures-images.nir")),
        &[
            "MESA_SHADER_FRAGMENT",
            "tex33->is_new_style_shadow = true;",
            "tex34->op = nir_texop_tg4;",
            "tex34->component = 1;",
            "tex53->is_array = true;",
            ".image_dim = GLSL_SAMPLER_DIM_MS, .format = PIPE_FORMAT_R8G8B8A8_UNORM",
        ],
    );
    let streams = code("", &data("dumps/mesa-26.2/own-geometry-streams.nir"));
    assert_has(
        &streams,
        &[
            ".io_semantics = {.location = VARYING_SLOT_VAR1, .num_slots = 1, .gs_streams = 0x1}",
            ".io_xfb = {.out = {{1, 1, 0}, {}, {}, {}}}",
        ],
    );
}

#[test]
fn the_back_edges_of_a_loop_meet_in_a_continue_construct() {
    let text = "block b0:\n1 %0 = undefined\nloop {\nblock b1:\n1 %1 = phi b0: %0, b2: %0, b4: %2\n\
        if %1 {\nblock b2:\ncontinue\n} else {\nblock b3:\n}\nblock b4:\n1 %2 = inot %1\n}\nblock b5:";
    assert_has(
        &code("opt_dce", &shader("", text)),
        &[
            "nir_loop_add_continue_construct(nir_push_loop(b));",
            "nir_push_if(b, v1);\n         nir_jump(b, nir_jump_continue);\n      nir_pop_if(b, NULL);",
            "place_phi(v1_next, 5, {{2, v0}, {4, v2}});\n   place_phi(v1, 1, {{0, v0}, {5, v1_next}});",
            "nir_lower_continue_constructs);\n   NIR_PASS(progress, b->shader, nir_opt_dce);",
        ],
    );
}

#[test]
fn passes_get_their_options_or_a_note() {
    let test =
        try_export("lower_printf(max_buffer_size=64, unsigned_check)", &example("1-printf.nir"));
    let MesaTest { code: printf, notes, .. } = test.unwrap();
    assert_has(&printf, &["&d3->def, .fmt_idx = 1)", "pass_options.max_buffer_size = 64;"]);
    assert_has(&notes.join("\n"), &["`lower_printf` runs without `unsigned_check=true`"]);
    assert_has(
        &code("inline_functions", &example("24-inline.nir")),
        &["declare_function(\"square\", {{1, 32}})", "nir_call(b, function1_square, v0);"],
    );
}

#[test]
fn each_pass_is_called_or_named_as_a_gap() {
    for pass in PASSES {
        let MesaTest { code, gaps, .. } = try_export(pass.name, &example("1-printf.nir")).unwrap();
        let is_called = code.contains("NIR_PASS(") || code.contains(&format!("nir_{}(", pass.name));
        let is_named = gaps.concat().contains(pass.name) && code.contains("ADD_FAILURE()");
        assert!(is_called != is_named, "{}:\n{code}", pass.name);
    }
}

#[test]
fn what_cannot_be_built_stops_the_compiler_and_says_why() {
    for (text, gap) in [
        ("32 %1 = fddx %0", "`fddx` (%1): Mesa 26.1 no longer has this op"),
        ("32 %1 = frobnicate %0", "`frobnicate` (%1): nirlab does not know this op"),
        ("@memory_barrier", "`memory_barrier`: Mesa 26.1 has no such intrinsic"),
        ("32 %1 = @load_shared (%0) (base=0, tint=3)", "it has no index `tint`"),
        ("32 %1 = @load_shared (%0) (access=odd)", "what Mesa 26.1 calls `access=odd`"),
        ("64 %1 = @load_vertex_id", "its result has 32 bits"),
        ("32 %1 = @load_deref (%0) (access=none)", "does not show the deref"),
        ("32 %1 = phi b1: %2, b2: %3", "does not show the control flow"),
        ("32 %0 = undefined\nbreak", "does not show its loop"),
    ] {
        let test = try_export("", text).unwrap();
        assert_has(&test.gaps.concat(), &[gap]);
        assert_has(&test.code, &["\n#error \"cannot export "]);
    }
}

#[test]
fn a_fragment_gets_stand_ins_and_says_so() {
    let test = try_export("", "32 %2 = amul %0, %1 (0x10)").unwrap();
    assert_has(&test.code, &["v0 = nir_load_push_constant(b, 1, 32,", "v1 = nir_imm_int(b, 16);"]);
    assert_has(&test.notes.join("\n"), &["names no stage", "stand in for the values"]);
}

#[test]
fn a_store_in_a_fragment_gets_no_name() {
    let text = "32 %1 = deref_var &x (function_temp uint)\n@store_deref (%1, %0) (wrmask=x)";
    assert_has(&code("", text), &["\n   nir_store_deref(b, d1, v0, 0x1);"]);
}

#[test]
fn names_stay_within_strings_and_comments() {
    let text = shader("decl_var uniform INTERP_MODE_NONE none S*/x a\"\\é (0, 0, 0)", "");
    let code = code("", &text);
    assert_has(&code, &["`S* /x`", r#"var0_a = nir_variable_create"#, r#""a\"\\\303\251""#]);
}

#[test]
fn mesas_newest_dumps_export_whole() {
    for (name, text) in files("tests/data/dumps/mesa-26.2", ".nir") {
        assert_eq!(try_export("", &text).unwrap().gaps, [""; 0], "{name}");
    }
    for (name, text) in files("tests/data/dumps", ".nir") {
        let test = try_export("", &text).unwrap();
        assert_eq!(test.gaps.is_empty(), !test.code.contains("#error"), "{name}");
    }
}

#[test]
fn a_shader_past_the_limit_is_refused() {
    let text: String =
        (0..MAX_EXPORTED_LINES).map(|at| format!("32 %{at} = undefined\n")).collect();
    assert_has(
        &try_export("", &text).unwrap_err().to_string(),
        &["20000 lines", "reduce it first"],
    );
}

#[test]
fn the_command_prints_the_test_and_tells_of_gaps_by_its_status() {
    let whole = nirlab(&["export", "-", "-p", "opt_cse"], example("5-buffers.nir"));
    assert_eq!((whole.status, &*whole.err), (0, ""));
    assert_has(&whole.out, &["#include \"nir_test.h\"", "b->shader, nir_opt_cse);"]);

    let partial = nirlab(&["export", "-"], example("25-rules.nir"));
    assert_eq!(partial.status, 3);
    assert_has(&partial.err, &["error: cannot export `apply_rules`"]);
    assert_has(&partial.out, &["ADD_FAILURE()"]);
}

#[test]
fn the_calls_of_the_passes_count_against_the_limit() {
    let buffer = |n| format!("decl_var ubo INTERP_MODE_NONE none uint u{n} (~0, 0, {n})\n");
    let text = shader(&(0..200).map(buffer).collect::<String>(), "");
    assert!(try_export(&"lower_amul,".repeat(10), &text).is_ok());
    assert!(try_export(&"lower_amul,".repeat(200), &text).is_err());
}

#[test]
fn old_functions_take_their_parameters_from_their_first_call() {
    let function = |n| format!("decl_function f{n} (1 params)\nimpl f{n} {{\n}}\n");
    let calls: String = (0..4_000).map(|n| format!("call f{n} %0\n")).collect();
    let text = shader(
        &(0..4_000).map(function).collect::<String>(),
        &format!("16 %0 = undefined\n{calls}"),
    );
    assert_has(&code("", &text), &["declare_function(\"f3999\", {{1, 16}})"]);
}

#[test]
fn a_counterexample_becomes_assertions_or_advice() {
    let frexp = |code: &str| {
        let load = "32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)";
        shader("", &format!("{load}\n{code}\n@store_ssbo (%2, %0, %0)"))
    };
    // The smallest denormal is 0.5 times 2 to the power of -148.
    let inputs = saved(r#"{"ssbo": {"0": {"u32": [1]}}}"#);
    let export =
        |text: &str, passes| nirlab(&["export", "-", "-p", passes, "--inputs", &inputs], text).out;
    let straight = frexp("32 %2 = frexp_exp %1");
    let wanted = format!("expect_in_last(0, 0, {:#x});", -148_i32);
    assert_has(
        &export(&straight, "lower_frexp(exact=false)"),
        &["give(v1, {0x1});", &wanted, "   fold_and_compare();"],
    );
    assert!(!export(&straight, "lower_frexp(exact)").contains("fold_and_compare"));

    let looping = frexp("loop {\nblock b1:\nbreak\n}\nblock b2:\n32 %2 = frexp_exp %1");
    let words = |code: String| code.replace("\n *", "");
    assert_has(
        &words(export(&looping, "lower_frexp(exact=false)")),
        &["has a loop", "assert at the end", r#""u32": [1]"#],
    );
    let real = nirlab(&["export", "-"], example("29-real-fault.log")).out;
    assert_has(&words(real), &["is no wrong value", "out of bounds", "It happens on these inputs"]);
}

#[test]
fn the_assertion_in_mesas_amul_pass_is_foreseen() {
    let gaps = |index: &str| {
        let code = format!(
            "32 %0 = load_const (0)\n{index}\n32 %2 = amul %0, %0\n@store_ssbo (%0, %1, %2)"
        );
        try_export("lower_amul", &shader("", &code)).unwrap().gaps.concat()
    };
    assert_eq!(gaps("32 %1 = load_const (1)"), "");
    assert_has(&gaps("32x2 %1 = load_const (1, 0)"), &["`lower_amul`", "is a vector"]);
}
