use crate::support::*;

/// What `%2 = amul` becomes. `%0` is dynamic, and `%1` is the constant 1.
fn lowered(declarations: &str, code: &str) -> Lowered {
    let start =
        "32 %0 = @load_local_invocation_index\n32 %1 = load_const (1)\n32 %2 = amul %0, %0\n";
    lower("lower_amul", &shader(declarations, &format!("{start}{code}")))
}

fn is_wide(declarations: &str, code: &str) -> bool {
    let text = lowered(declarations, code).text;
    assert!(!text.contains("amul"));
    text.contains("%2 = imul ")
}

fn block(mode: &str, members: &str, arrays: &str, binding: u32) -> String {
    format!(
        "decl_struct B{binding} {{ {members} }}\ndecl_var {mode} INTERP_MODE_NONE none B{binding}{arrays} b{binding} (~0, 0, {binding})\n"
    )
}

const SSBO_1: &str = "32 %3 = @load_ssbo (%1, %2)";

#[test]
fn a_ubo_is_std140_and_an_ssbo_std430() {
    assert!(is_wide(&block("ubo", "float[524288] x;", "", 1), "32 %3 = @load_ubo (%1, %2)"));
    assert!(!is_wide(&block("ubo", "float[524287] x;", "", 1), "32 %3 = @load_ubo (%1, %2)"));
    assert!(!is_wide(&block("ssbo", "float[2097151] x;", "", 1), SSBO_1));
    assert!(is_wide(&block("ssbo", "float first; vec3[524287] x;", "", 1), SSBO_1));
}

#[test]
fn a_size_that_the_dump_does_not_give_is_large() {
    for declaration in [
        "",
        "decl_var ssbo INTERP_MODE_NONE none Unlisted b (~0, 0, 1)",
        "decl_var ssbo INTERP_MODE_NONE none uint member (~0, 0, 1)",
    ] {
        assert!(is_wide(declaration, SSBO_1), "{declaration}");
    }
}

#[test]
fn an_array_of_blocks_covers_consecutive_bindings_and_is_not_summed() {
    assert!(!is_wide(&block("ssbo", "float[2000000] x;", "[2]", 0), SSBO_1));
    assert!(is_wide(&block("ssbo", "float x;", "[1]", 0), SSBO_1));
}

#[test]
fn a_dynamic_index_is_large_if_it_can_reach_a_large_buffer_of_its_kind() {
    let (small, dynamic) = (block("ssbo", "float x;", "[2]", 0), "32 %3 = @load_ssbo (%0, %2)");
    let with_large = |mode| small.clone() + &block(mode, "float[] x;", "", 2);
    assert!(is_wide(&with_large("ssbo"), dynamic));
    assert!(!is_wide(&with_large("ubo"), dynamic));
    assert!(!is_wide(&with_large("ssbo"), "32 %3 = iand %0, %1\n32 %4 = @load_ssbo (%3, %2)"));
}

#[test]
fn the_walk_goes_on_past_visited_values_and_round_loops() {
    assert!(is_wide(
        "",
        "32 %3 = @load_global (%0)\n32 %4 = iadd %0, %2\n32 %5 = @global_atomic (%4, %1)"
    ));
    assert!(is_wide(
        "",
        "loop {\n32 %3 = phi b0: %1, b1: %5\n32 %4 = @load_global (%3)\n32 %5 = iadd %3, %2\n}"
    ));
}

#[test]
fn a_stored_value_is_no_offset() {
    assert!(!is_wide("", "@store_global (%2, %0) (wrmask=x)"));
}

#[test]
fn an_amul_of_64_bits_stays_wide() {
    assert_has(
        &lowered("", "64 %3 = undefined\n64 %4 = amul %3, %3").text,
        &["%2 = imul24", "%4 = imul "],
    );
}

#[test]
fn the_remark_names_the_buffer_and_its_size() {
    assert_has(
        &lowered(&block("ssbo", "vec4[4] x;", "", 1), SSBO_1).remarks,
        &["imul24", "SSBO `b1`", "64 bytes"],
    );
}
