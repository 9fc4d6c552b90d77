//! `lower_var_copies`, `lower_vars_to_ssa`, `lower_system_values` and `lower_alu_to_scalar`.

use crate::support::*;

fn local(ty: &str, name: &str) -> String {
    format!("decl_var INTERP_MODE_NONE none {ty} {name}\n")
}

fn count(lowered: &Lowered, op: &str) -> usize {
    ops(&lowered.shader).into_iter().filter(|name| *name == op).count()
}

fn copy(declarations: &str, mode: &str, ty: &str) -> Lowered {
    let code = format!(
        "32 %0 = deref_var &a ({mode} {ty})\n32 %1 = deref_var &b (function_temp {ty})\n\
         @copy_deref (%0, %1) (dst_access=1, src_access=0)"
    );
    lower("lower_var_copies", &shader(declarations, &code))
}

#[test]
fn a_copy_becomes_a_store_for_each_vector_and_keeps_its_access() {
    let lowered = copy("decl_struct S { mat3x2 m; float[2] f; }", "ssbo", "S[2]");
    assert_eq!(count(&lowered, "store_deref"), 2 * (3 + 2));
    assert_has(
        &lowered.text,
        &["&b[0].m[0]", "(access=none)", "(wrmask=xy, access=coherent)", "&a[1].f[1]"],
    );
}

#[test]
fn a_copy_that_cannot_be_counted_stays() {
    for (declarations, ty, reason) in [
        ("", "S", "add a line `decl_struct S"),
        ("", "float[]", "has no length"),
        ("", "float[4000000000]", "too large"),
        ("decl_struct S { S s; S t; }", "S", "nested too deeply"),
    ] {
        let lowered = copy(declarations, "ssbo", ty);
        assert_has(&lowered.warnings, &["this copy_deref stays", reason]);
        assert_eq!(lowered.remarks, "");
    }
}

#[test]
fn wildcards_are_matched_up() {
    let code = "32 %0 = deref_var &a (function_temp float[2])\n32 %1 = deref_array &(*%0)[*] (function_temp float)\n\
        32 %2 = deref_var &b (shader_in S[2])\n32 %3 = deref_array &(*%2)[*] (shader_in S)\n\
        32 %4 = deref_struct &%3->x (shader_in float)\n@copy_deref (%1, %4)";
    let text = lower("lower_var_copies, opt_dce", &shader("", code)).text;
    assert_has(&text, &["&a[0]", "&b[0].x", "@store_deref", "&a[1]", "&b[1].x", "@store_deref"]);
}

#[test]
fn an_undeclared_struct_can_be_copied_between_locals() {
    let code = "32 %0 = deref_var &a (function_temp S)\n32 %1 = deref_var &b (function_temp S)\n32 %2 = @source\n\
        32 %3 = deref_struct &%1->x (function_temp float)\n@store_deref (%3, %2) (wrmask=x)\n@copy_deref (%0, %1)\n\
        32 %4 = deref_struct &%0->x (function_temp float)\n32 %5 = @load_deref (%4)\n@sink (%5)";
    let lowered = lower(
        "lower_vars_to_ssa, cleanup",
        &shader("", &(local("S", "a") + &local("S", "b") + code)),
    );
    assert_eq!(ops(&lowered.shader), ["source", "sink"]);
}

#[test]
fn there_is_a_phi_only_where_a_load_needs_one() {
    let code = "32 %0 = @source\n1 %1 = @condition\n32 %2 = deref_var &x (function_temp uint)\n\
        32 %3 = deref_var &y (function_temp uint)\nif %1 {\n@store_deref (%2, %0) (wrmask=x)\n\
        @store_deref (%3, %0) (wrmask=x)\n}\n32 %4 = @load_deref (%2)\n@sink (%4)";
    let lowered =
        lower("lower_vars_to_ssa", &shader("", &(local("uint", "x") + &local("uint", "y") + code)));
    assert_has(&lowered.text, &["%5 = undefined", "%6 = phi b1: %0, b2: %5", "@sink (%6)"]);
    assert_eq!(count(&lowered, "phi"), 1);
}

#[test]
fn a_partial_store_keeps_the_other_components() {
    let code = "32x3 %0 = @source\n32x3 %1 = @source\n32 %2 = deref_var &v (function_temp vec3)\n\
        @store_deref (%2, %0) (wrmask=xyz)\n@store_deref (%2, %1) (wrmask=y)\n\
        32 %3 = deref_array &(*%2)[1] (function_temp float)\n32 %4 = @load_deref (%3)\n\
        32 %5 = deref_array &(*%2)[2] (function_temp float)\n@store_deref (%5, %4) (wrmask=x)\n32x3 %6 = @load_deref (%2)\n@sink (%6)";
    let text = lower("lower_vars_to_ssa, cleanup", &shader("", &(local("vec3", "v") + code))).text;
    assert_has(&text, &["= vec3 %0.x, %1.y, %1.y"]);
}

#[test]
fn memory_keeps_what_can_be_reached_in_other_ways() {
    let stores = |extra: &str| {
        let code = "32 %0 = @source\n32 %1 = deref_var &s (function_temp S)\n\
            32 %2 = deref_struct &%1->list (function_temp uint[2])\n32 %3 = deref_array &(*%2)[1] (function_temp uint)\n\
            32 %4 = deref_struct &%1->n (function_temp uint)\n@store_deref (%3, %0) (wrmask=x)\n@store_deref (%4, %0) (wrmask=x)\n";
        count(
            &lower("lower_vars_to_ssa", &shader("", &(local("S", "s") + code + extra))),
            "store_deref",
        )
    };
    assert_eq!(stores(""), 0);
    assert_eq!(
        stores("32 %5 = deref_array &(*%2)[%0] (function_temp uint)\n32 %6 = @load_deref (%5)"),
        1
    );
    assert_eq!(stores("32 %5 = @load_deref (%4) (access=volatile)"), 1);
    assert_eq!(stores("call other %4"), 2);
    assert_eq!(stores("32 %5 = deref_cast (float *)%3 (function_temp float)"), 2);
}

#[test]
fn a_global_counts_as_local_only_in_a_function_that_runs_once() {
    let function = "decl_var INTERP_MODE_NONE none uint g\nimpl f {\n32 %0 = deref_var &g (shader_temp uint)\n\
        32 %1 = @load_deref (%0)\n32 %2 = ineg %1\n@store_deref (%0, %2) (wrmask=x)\n}\n";
    assert_eq!(count(&lower("lower_vars_to_ssa", function), "load_deref"), 0);
    let called = format!("{function}impl main {{\ncall f\ncall f\n}}");
    assert_eq!(count(&lower("lower_vars_to_ssa", &called), "load_deref"), 1);
}

#[test]
fn a_fragment_keeps_its_variables() {
    let lowered = lower(
        "lower_vars_to_ssa",
        "32 %1 = deref_var &x (function_temp uint)\n@store_deref (%1, %0) (wrmask=x)",
    );
    assert_has(&lowered.warnings, &["`x` stays in memory: part of the function is missing"]);
    assert_eq!(lowered.remarks, "");
}

#[test]
fn system_values_go_by_location_or_else_by_name() {
    let load = |header: &str, ty: &str, name: &str, location: &str, shape: &str| {
        let declarations =
            format!("{header}\ndecl_var system INTERP_MODE_NONE none {ty} {name} {location}");
        let code = format!(
            "32 %0 = deref_var &{name} (system {ty})\n{shape} %1 = @load_deref (%0)\n@sink (%1)"
        );
        lower("lower_system_values", &shader(&declarations, &code))
    };
    assert_has(
        &load("", "int", "n", "(SYSTEM_VALUE_VERTICES_IN)", "32").text,
        &["@load_patch_vertices_in"],
    );
    assert_has(&load("", "uvec3", "gl_NumWorkGroups", "", "32x3").text, &["@load_num_workgroups"]);
    assert_has(
        &load("", "int", "x", "(SYSTEM_VALUE_NEW)", "32").warnings,
        &["no intrinsic is known for `x`"],
    );
    let id =
        |header| load(header, "u64vec3", "id", "(SYSTEM_VALUE_GLOBAL_INVOCATION_ID)", "64x3").text;
    assert_has(
        &id("workgroup_size: 8, 2, 1"),
        &["(0x00000008, 0x00000002, 0x00000001)", "u2u64", "imul", "iadd"],
    );
    assert_has(&id("workgroup-size: 0, 0, 0"), &["@load_workgroup_size"]);
}

#[test]
fn scalars_keep_their_swizzles_and_flags() {
    let code = "32x4 %0 = @source\n32x2 %1 = iadd.nsw %0.wz, %0.xx\n1 %2 = bany_inequal2 %0.xy, %1\n32x2 %3 = new_op %1";
    assert_has(
        &lower("lower_alu_to_scalar", &shader("", code)).text,
        &[
            "%4 = iadd.nsw %0.w, %0.x",
            "%5 = iadd.nsw %0.z, %0.x",
            "%1 = vec2 %4, %5",
            "%6 = ine %0.x, %1.x",
            "%7 = ine %0.y, %1.y",
            "%2 = ior %6, %7",
            "32x2 %3 = new_op %1",
        ],
    );
}
