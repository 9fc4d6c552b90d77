use crate::support::*;

fn declare(mode: &str, variables: &[&str]) -> String {
    variables
        .iter()
        .map(|variable| format!("decl_var {mode} INTERP_MODE_NONE none {variable} (0, 9, 0)\n"))
        .collect()
}

#[test]
fn sizes_follow_the_unit() {
    let variables =
        ["sampler2D[4] s", "atomic_uint n", "dvec3 d", "mat2x3[2] m", "uimage2D i", "float last"];
    let text = shader(&(declare("uniform", &variables) + &declare("ubo", &["vec4 member"])), "");
    let places = |d, m, last| {
        [
            "s (0, 0,".into(),
            "n (0, 0,".into(),
            format!("d (0, {d},"),
            format!("m (0, {m},"),
            format!("last (0, {last},"),
            "member (0, 9,".into(),
        ]
    };
    for (pipeline, total, places) in [
        ("lower_io", "uniforms: 19", places(0, 6, 18)),
        ("lower_io(unit=vec4)", "uniforms: 7", places(0, 2, 6)),
    ] {
        let text = lower(pipeline, &text).text;
        assert_has(&text, &[total]);
        assert_has(&text, &places.each_ref().map(String::as_str));
    }
}

const LOAD: &str =
    "32 %0 = deref_var &a (shader_in float)\n32 %1 = @load_deref (%0) (access=none)\n";

#[test]
fn a_partly_lowered_mode_keeps_its_locations() {
    let declarations = declare("shader_in", &["float a"]) + &declare("uniform", &["float u"]);
    let result = lower(
        "lower_io",
        &shader(&declarations, &format!("{LOAD}32 %2 = @load_input (%1) (base=0)")),
    );
    assert_has(&result.text, &["a (0, 9, 0)", "u (0, 0, 0)", "%1 = @load_input", "base=9"]);
    assert_has(&result.warnings, &["already lowered some inputs"]);
}

#[test]
fn a_guessed_layout_is_offered_for_correction() {
    let code = "32 %0 = deref_var &p (uniform P)\n32 %1 = deref_struct &%0->w (uniform float)\n\
        32 %2 = deref_struct &%0->pos (uniform vec3)\n32x3 %3 = @load_deref (%2)";
    let variable = declare("uniform", &["P p"]);
    let guessed = lower("lower_io", &shader(&variable, code));
    assert_has(&guessed.warnings, &["decl_struct P { float w; vec3 pos; }"]);
    assert_has(&guessed.text, &["base=1,"]);
    let corrected = lower(
        "lower_io",
        &shader(&format!("decl_struct P {{ vec2 x; float w; vec3 pos; }}\n{variable}"), code),
    );
    assert_has(&corrected.text, &["base=3,"]);
    assert_eq!(corrected.warnings, "");
}

#[test]
fn a_store_keeps_its_mask_and_a_wide_index_is_narrowed() {
    let code = "64 %0 = undefined\n32x4 %1 = undefined\n32 %2 = deref_var &o (shader_out vec4[2])\n\
        32 %3 = deref_array &(*%2)[%0] (shader_out vec4)\n@store_deref (%3, %1) (wrmask=yw, access=none)";
    let text = lower("lower_io", &shader(&declare("shader_out", &["vec4[2] o"]), code)).text;
    assert_has(
        &text,
        &["%5 = i2i32 %0", "%6 = imul %4 (0x4), %5", "@store_output (%1, %6)", "wrmask=yw"],
    );
}

#[test]
fn what_cannot_be_lowered_stays() {
    let element = |ty| {
        format!(
            "32 %0 = deref_var &a (shader_in {ty})\n32 %1 = deref_array &(*%0)[1] (shader_in float)\n32 %2 = @load_deref (%1)"
        )
    };
    for (mode, variable, code, reason) in [
        ("shader_out", "float a", LOAD.replace("shader_in", "shader_out"), "only loads of inputs"),
        ("shader_in", "float[] a", element("float[]"), "unsized array"),
        ("shader_in", "float[4000000000] a", element("float[4000000000]"), "too large"),
        ("shader_in", "vec4 a", element("vec4"), "picks one component"),
    ] {
        let result = lower("lower_io(unit=vec4)", &shader(&declare(mode, &[variable]), &code));
        assert_has(&result.warnings, &["this load_deref stays", reason]);
        assert_has(&result.text, &["@load_deref"]);
    }
}

#[test]
fn a_struct_that_contains_itself_has_no_size() {
    let declarations = "decl_struct A { B b; }\ndecl_struct B { A a; }\n".to_owned()
        + &declare("uniform", &["A a"]);
    assert_has(&lower("lower_io", &shader(&declarations, "")).warnings, &["`A` contains itself"]);
}
