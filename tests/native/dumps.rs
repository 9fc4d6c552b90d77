//! Real output of Mesa.

use crate::support::*;
use nirlab::text;

#[test]
fn every_dump_reads_whole_and_its_print_is_a_fixed_point() {
    for (name, dump) in files("tests/data/dumps", ".nir") {
        let reading = text::read(&dump);
        let is_note = |diagnostic: &text::Diagnostic| diagnostic.severity == text::Severity::Note;
        assert!(reading.diagnostics.iter().all(is_note), "{name}: {:?}", reading.diagnostics);
        assert!(reading.skipped.is_empty(), "{name}");
        let printed = text::print(&reading.shader).text;
        assert_eq!(reprint(&printed), printed, "{name}");
    }
}

#[test]
fn dumps_of_mesa_26_print_back_byte_for_byte() {
    for (name, dump) in
        files("tests/data/dumps/mesa-26.2", ".nir").into_iter().chain(files("bench", ".nir"))
    {
        assert!(reprint(&dump) == dump, "{name}");
    }
}

#[test]
fn all_passes_leave_every_dump_valid_and_readable() {
    for (name, dump) in files("tests/data/dumps", ".nir") {
        let printed = text::print(&lower(ALL_PASSES, &dump).shader).text;
        assert_eq!(reprint(&printed), printed, "{name}");
    }
}

#[test]
fn rare_syntax_and_unknown_names_pass_through() {
    let dump = "\
shader: MESA_SHADER_FRAGMENT
some_new_field: 1, 2
decl_var centroid shader_in INTERP_MODE_FLAT none highp vec4 packed:a[0],b (VARYING_SLOT_VAR0.xyzw, 0, 0) compact
decl_var ubo INTERP_MODE_NONE none ubo block (~0, 0, 3)
decl_var new_mode INTERP_MODE_NONE none coopmat<float16_t, SCOPE_SUBGROUP, 16, 16, A> matrix
decl_function @preamble (32x2 size, 64)
decl_function main () (entrypoint)

impl main {
    preamble @preamble
    div block b0:   // preds:
    con 1     %0 = @is_it_friday_zzz (mood=good, parts(a=1, b=2))
    div 8x16  %1 = undefined
    div 8x2   %2 = iadd.nuw %1.pa, %1.ef // exact, preserve:nan
    con 64    %3 = brand_new_op %2.y
                   call @preamble size %2, %3
                   // succs: b1
    div loop  // unroll {
        con block b1:  // preds: b0 b5, succs: b2 b3
        if %0  // don't flatten {
            con block b2:// preds: b1
            continue
            // succs: b5
        } else {
            con block b3:// preds: b1
            halt
            // succs: b7
        }
        con block b4:  // preds:, succs: b5
    } continue {
        con block b5:  // preds: b2 b4, succs: b1
    }
    con block b6:  // preds:, succs: b7
    block b7:
}

";
    assert_eq!(reprint(dump), dump.replace("b0:   //", "b0:      //"));
}

#[test]
fn labels_and_else_arms_may_be_left_out() {
    let code = "1 %0 = undefined\nif %0 {\n32 %1 = load_const (1.5)\n} else {\n32 %2 = load_const (-2)\n}\n\
        32 %3 = phi b2: %2, b1: %1\nif %0 {\n}";
    assert_has(
        &squeeze(&reprint(&shader("", code))),
        &[
            "block b1: // preds: b0",
            "(0x3fc00000 = 1.500000",
            "phi b1: %1 (0x3fc00000), b2: %2 (0xfffffffe)",
            "block b5:",
            "block b7:",
        ],
    );
}

#[test]
fn renumbering_follows_program_order() {
    let mut shader = read(&shader("", "32 %9 = undefined\n32 %4000000000 = fneg %9"));
    text::renumber(&mut shader);
    assert_has(&squeeze(&text::print(&shader).text), &["%0 = undefined", "%1 = fneg %0"]);
}

/// Only the first shader is read from the indexer's notes.
#[test]
fn a_dump_reads_the_same_as_the_second_in_a_log() {
    for (name, dump) in files("tests/data/dumps", ".nir") {
        let mut session = nirlab::playground::Session::new(|| 0.0);
        session.load(format!("{dump}\n{dump}"), |_| {});
        let [first, second] = [0, 1].map(|index| text::print(&session.read(index).shader).text);
        assert!(first.contains("impl") && first == second, "{name}");
    }
}
