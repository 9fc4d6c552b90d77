use crate::support::*;

/// A call with these members, each `name type`.
fn call(header: &str, members: &[&str], printf: &str) -> String {
    let member = |(number, member): (u32, &&str)| {
        let (name, ty) = member.split_once(' ').unwrap();
        format!("64 %{number} = deref_struct &%0->{name} (function_temp {ty})\n")
    };
    let members: String = (3..).zip(members).map(member).collect();
    let code = format!(
        "decl_var INTERP_MODE_NONE none printf args\n64 %0 = deref_var &args (function_temp printf)\n32 %1 = load_const (7)\n{members}32 %2 = {printf}"
    );
    shader(header, &code)
}

fn lowered(pipeline: &str, members: &[&str]) -> Lowered {
    lower(pipeline, &call("", members, "@printf (%1, %0)"))
}

#[test]
fn size_zero_means_the_default() {
    assert_has(&lowered("lower_printf(max_buffer_size=0)", &[]).text, &["ilt", "(0xffff8)"]);
}

#[test]
fn the_format_id_may_be_an_index() {
    let text = lower("lower_printf", &call("", &[], "@printf (%0) (fmt_idx=3)")).text;
    assert_has(&text, &["if %", "@store_deref", "(0x3)) (wrmask=x"]);
}

#[test]
fn arguments_go_by_their_names_and_opencl_sizes() {
    let result = lowered("lower_printf", &["arg_3 uint", "arg_1 u8vec3", "arg_2 dvec3"]);
    // 4 for the id, then 4, 32 and 4.
    assert_has(
        &result.text,
        &["@deref_atomic", "(0x2c)", "arg_1", "(0x4)", "arg_2", "(0x8)", "arg_3", "(0x28)"],
    );
    assert_eq!(result.warnings, "");
}

#[test]
fn a_vector_of_doubles_becomes_floats_in_the_same_room() {
    let text =
        lowered("lower_printf(treat_doubles_as_floats)", &["arg_1 dvec2", "arg_2 uint64_t"]).text;
    assert_has(
        &text,
        &["32x2", "f2f32", "deref_cast (vec2 *)", "arg_2", "(0x14)", "deref_cast (uint64_t *)"],
    );
    assert_eq!(text.matches("f2f32").count(), 1);
}

#[test]
fn the_unsigned_check_refuses_everything_in_a_tiny_buffer() {
    let bound = |options| lowered(&format!("lower_printf({options})"), &["arg_1 double"]).text;
    assert_has(&bound("max_buffer_size=64, unsigned_check"), &["= ult", "(0x30)\n"]);
    assert_has(&bound("max_buffer_size=8, unsigned_check"), &["= ult", "(0x0)\n"]);
    assert_has(&bound("max_buffer_size=8"), &["= ilt", "(0xfffffff8)\n"]);
    assert_has(&bound("max_buffer_size=0xffffffff, unsigned_check"), &["u2u64"]);
}

#[test]
fn the_header_decides_the_pointer_size() {
    let text = lower("lower_printf", &call("ptr_size: 32", &[], "@printf (%1, %0)")).text;
    assert_has(&text, &["32 %3 = @load_printf_buffer_address"]);
    assert_has(&lowered("lower_printf", &[]).text, &["64 %3 = @load_printf_buffer_address"]);
}

#[test]
fn a_guessed_order_is_offered_for_correction() {
    let members = ["b float", "a uint"];
    assert_has(
        &lowered("lower_printf", &members).warnings,
        &["decl_struct printf { float b; uint a; }"],
    );
    let corrected = lower(
        "lower_printf",
        &call("decl_struct printf { uint a; float b; }", &members, "@printf (%1, %0)"),
    );
    assert_has(&corrected.text, &["if %", "->a", "->b"]);
    assert_eq!(corrected.warnings, "");
}

#[test]
fn what_cannot_be_laid_out_stays() {
    for (result, reason) in [
        (lowered("lower_printf", &["arg_1 uint", "arg_3 uint"]), "the type of arg_2"),
        (lowered("lower_printf", &["arg_1 float[2]"]), "not a scalar or vector"),
        (lower("lower_printf", &call("", &[], "@printf (%1, %1)")), "not a deref of a struct"),
    ] {
        assert_has(&result.warnings, &["this printf stays", reason]);
        assert!(result.text.contains("@printf") && !result.text.contains("buffer_address"));
    }
}
