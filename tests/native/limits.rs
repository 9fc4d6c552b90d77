//! Small inputs that ask a run or a check for memory without end. Each must stop at a stated limit.

use crate::cli::{Output, nirlab};
use crate::running::{run, saved};
use crate::support::*;
use serde_json::json;

const RUN_LIMIT: &str = "the run is over the limit of 64 MiB";

/// A loop without end, in which `%1` counts in steps of 4,096 and `%0` is zero.
fn endless(bits: u8, declarations: &str, body: &str) -> String {
    let code = format!(
        "32 %0 = load_const (0)\n{bits} %2 = load_const (4096)\n32x4 %4 = load_const (1, 2, 3, 4)
        loop {{\n{bits} %1 = phi %2, %3\n{bits} %3 = iadd %1, %2\n{body}\n}}"
    );
    shader(&format!("workgroup_size: 1, 1, 1\n{declarations}"), &code)
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

#[track_caller]
fn assert_cannot_tell(output: Output, reason: &str) {
    assert_eq!(output.status, 3, "{}{}", output.out, output.err);
    assert_has(&(output.out + &output.err), &["cannot tell", reason]);
}

fn check(before: &str, after: &str) -> Output {
    nirlab(&["check", &saved(before), &saved(after), "--runs", "20"], "")
}

#[test]
fn a_run_stops_at_its_limit_of_memory() {
    let texture = "32x4 %5 = (float32)txf %0 (coord), %1 (texture_offset), 0 (texture), 1D";
    let huge_copy = "32 %0 = deref_var &a (ssbo dvec4[100000000])
        32 %1 = deref_var &b (function_temp dvec4[100000000])\n@copy_deref (%1, %0)";
    for text in [
        endless(64, "", "@store_global (%0, %1) (wrmask=x)"),
        endless(64, "", "32x16 %5 = @load_global (%1)"),
        endless(32, "", "@store_scratch (%4, %1) (wrmask=xyzw)"),
        endless(32, "", "32 %5 = @load_ssbo (%1, %0)"),
        endless(32, "", "@store_output (%4, %1) (base=0, wrmask=xyzw)"),
        endless(32, "", "@frobnicate (%4, %4, %4, %4)"),
        endless(32, "", texture),
        shader("", huge_copy),
    ] {
        let output = nirlab(&["run", "-"], &text);
        // `run` names an unknown op first.
        let reason = if text.contains("frobnicate") { "frobnicate" } else { RUN_LIMIT };
        assert_cannot_tell(output, reason);
    }
}

#[test]
fn a_geometry_shader_cannot_emit_without_end() {
    let text = "#version 450
        layout(points) in;
        layout(points, max_vertices = 4) out;
        layout(location = 0) out vec4 tint;
        void main() { for (;;) { tint = vec4(1); gl_Position = vec4(2); EmitVertex(); } }";
    assert_cannot_tell(nirlab(&["run", "-"], text), RUN_LIMIT);
    assert_cannot_tell(nirlab(&["check", "-", "-p", "cleanup"], text), RUN_LIMIT);
}

#[test]
fn a_result_that_fills_the_memory_hangs() {
    let ends = shader("workgroup_size: 1, 1, 1", "32 %0 = load_const (0)");
    let output = check(&ends, &endless(32, "", "@store_scratch (%4, %1) (wrmask=xyzw)"));
    assert_eq!(output.status, 1);
    assert_has(&output.out, &["the result hangs"]);
}

#[test]
fn memory_that_is_freed_does_not_count() {
    let code = "32 %0 = load_const (0x10000)\n@store_scratch (%0, %0) (wrmask=x)
        @store_shared (%0, %0) (wrmask=x)";
    let text = shader("workgroup_size: 1, 1, 1\nshared_size: 100000", code);
    assert_eq!(run(&text, "", &json!({"workgroups": [700_000]})).1.status, 0);
}

#[test]
fn shared_initializers_are_limited_in_all() {
    let variables =
        lines(3, |n| format!("decl_var shared INTERP_MODE_NONE uint[100000] s{n} = null"));
    let text = shader(&variables, "32 %0 = deref_var &s2 (shared uint[100000])");
    assert_cannot_tell(nirlab(&["run", "-"], text), "over the limit of 1 MiB");
}

#[test]
fn moved_uniforms_are_followed_up_to_a_limit() {
    let uniform =
        |n| format!("decl_var uniform INTERP_MODE_NONE vec4[4096] u{n} (0, {}, 0)", 4096 * n);
    let text = shader(&format!("first_ubo_is_default_ubo: true\n{}", lines(300, uniform)), "");
    assert_cannot_tell(nirlab(&["run", "-"], text), "over the limit of 1 million parts");
}

#[test]
fn printed_text_is_cut_at_its_limit() {
    let declarations =
        format!("decl_printf 1 \"{}\"\nworkgroup_size: 1, 1, 1", "x".repeat(100_000));
    let text = shader(&declarations, "32 %0 = undefined\n32 %1 = @printf (%0) (fmt_idx=1)");
    let (results, output) = run(&text, "", &json!({"workgroups": [100_000]}));
    assert_eq!(output.status, 0, "{}", output.err);
    assert_has(results["printf"]["text"].as_str().unwrap(), &["more records are over the limit"]);
}

#[test]
fn an_input_may_lose_the_way_in_which_it_is_interpolated() {
    let fragment = |qualifier: &str| {
        format!(
            "#version 450\nlayout(location = 0) {qualifier} in float fog;
            layout(location = 0) out vec4 ink;\nvoid main() {{ ink = vec4(fog) + dFdx(fog); }}"
        )
    };
    for qualifier in ["noperspective", "centroid", "noperspective centroid"] {
        let [plain, qualified] = ["", qualifier].map(fragment);
        assert_eq!(check(&qualified, &plain).status, 1, "{qualifier}");
        assert_eq!(check(&plain, &qualified).status, 1, "{qualifier}");
    }
}
