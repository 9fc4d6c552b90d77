//! A picture runs a shader with its calls and variables resolved, and a run takes it instruction by instruction.
//! The two must agree in every bit.

use crate::cli::{Output, nirlab};
use crate::pictures::pixels;
use crate::running::{run, saved};
use crate::support::*;
use nirlab::check::{Drawing, Pair};
use nirlab::interp::Area;
use nirlab::run::Inputs;
use serde_json::json;
use std::rc::Rc;

/// Not a multiple of a tile, so that some lanes are outside.
const SIZE: u32 = 12;

#[track_caller]
fn assert_draws_what_runs_give(source: &str, passes: &str) {
    let translated = nirlab(&["opt", "-", "-p", passes], source);
    assert_eq!(translated.status, 0, "{}", translated.err);
    let shader = Rc::new(read(&translated.out));
    let drawing = Drawing { is_after: true, area: Area::whole(SIZE), probed: None };
    let painted = Pair::new(&shader, &shader, &[]).paint(&drawing, Inputs::default());
    assert_eq!((painted.failure(), painted.undefined_pixels), (None, 0), "{source}");
    // Only an open loop counts steps, and only a streamlined shader has any other.
    assert!(
        painted.outcome.steps < 1_000 || source.contains("// open"),
        "not streamlined: {source}"
    );

    for [x, y] in [[0, 0], [5, 6], [6, 3], [3, 8], [11, 11]] {
        let (memory, output) = run(&translated.out, "", &json!({ "pixel": [x, y, SIZE] }));
        let outputs = memory["outputs"].as_object().unwrap_or_else(|| panic!("{}", output.err));
        let colour = outputs.values().next().unwrap();
        let ran = colour["f32"].as_array().unwrap().iter().map(|it| it.as_f64().unwrap() as f32);
        let drawn = &painted.channels[4 * (y * SIZE + x) as usize..][..4];
        assert_eq!(drawn, ran.collect::<Vec<_>>(), "at {x}, {y} after `{passes}` of\n{source}");
    }
}

/// `x` and `y` are the pixel, and `ink` starts at zero.
fn fragment(declarations: &str, code: &str) -> String {
    format!(
        "#version 450\nlayout(location = 0) out vec4 colour;\n{declarations}\nvoid main() {{
        int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y); vec4 ink = vec4(0);\n{code}\ncolour = ink; }}"
    )
}

fn draw(source: &str, size: u32) -> (Vec<[u8; 4]>, Output) {
    let file = saved("where a picture goes");
    let output = nirlab(&["draw", "-", "--size", &size.to_string(), "-o", &file], source);
    (if output.status == 0 { pixels(&file) } else { Vec::new() }, output)
}

#[test]
fn each_ray_marcher_of_the_benchmark_draws_what_its_runs_give() {
    for (_, source) in files("bench/marchers", ".glsl") {
        assert_draws_what_runs_give(&source, "");
    }
}

#[test]
fn calls_variables_and_loops_draw_what_their_runs_give() {
    let cases = [
        ("int count = 3;", "for (int i = 0; i < 40 && i < x; i++) for (int j = 0; j < count; j++) for (int k = 0; k < 50; k++) { if (k > y) break; ink[j] += k; }"),
        // Lanes leave at different rounds, and take along what they had then.
        ("", "float last = 0; for (int i = 0; i < 99; i++) { last = sin(i * 0.3 + x); if (i > x + y) break; ink.y += last; } ink.x = last;"),
        ("", "int a = x, b = y, c = 7; for (int i = 0; i < 99; i++) { if (i == x) break; int t = a; a = b; b = c; c = t; } ink.xyz = vec3(a, b, c);"),
        ("", "for (int i = 0; i < 5; i++) { if ((i + x) % 3 == 0) continue; for (int j = 0; j < 40; j++) { if (j > y + i) break; ink.x += j; } ink.y += ink.x; }"),
        ("", "int n = x + 20 * y + 1; // open\n while (n != 1) { n = n % 2 == 0 ? n / 2 : 3 * n + 1; ink.x++; }"),
        ("", "switch (x % 4) { case 0: ink.x = 1; case 1: ink.y = 2; break; case 3: ink.z = y; default: ink.w = 4; }"),
        (
            "float total = 0.5; float find(int from, out int at) { for (at = 0; at < 50; at++) { total += 1; if (at * at > from) return at * 0.5; } return -1; }",
            "int at; ink.x = find(x * y, at) + find(x, at); ink.yz = vec2(at, total);",
        ),
        (
            "struct Cell { vec2 at; int marks[3]; }; void mark(inout Cell cell, int i) { cell.marks[i] += 10; cell.at.yx = cell.at; }",
            "Cell cells[4]; for (int i = 0; i < 4; i++) cells[i] = Cell(vec2(i, y), int[](i, x, 2));
            mark(cells[x % 4], y % 3); cells[y % 4].marks[x % 3] -= 5; ink = vec4(cells[y % 4].at, cells[x % 4].marks[y % 3], cells[1].marks[2]);",
        ),
        ("", "mat3 m = mat3(x, 1, 2, 3, y, 5, 6, 7, 8); m[x % 3][y % 3] = 9; ink.xyz = m * m[y % 3]; ink[x % 4] += 1;"),
        ("", "double d[2] = double[](1e-9, x); d[y % 2] += 1; bool far = x > 5 || y > 5; ink.xy = vec2((d[0] - 1) * 1e9, far ? d[1] : -1);"),
        ("float shade(sampler2D s, vec2 at) { return texture(s, at).x; } uniform sampler2D a, b;", "vec2 at = gl_FragCoord.xy / 7; ink.xyz = vec3(shade(a, at), shade(b, at), dFdx(at.x * at.y));"),
        ("", "float nan = sqrt(-1.0 - x); ink = vec4(min(nan, y), max(x, nan), clamp(nan, 0.0, 1.0), nan < 1.0);"),
    ];
    for (declarations, code) in cases {
        for passes in ["", "from_source", "from_source, optimize"] {
            // The passes move a loop's test, and may leave it open.
            let remark = if passes.is_empty() { "" } else { "// open" };
            assert_draws_what_runs_give(&(fragment(declarations, code) + remark), passes);
        }
    }
}

#[test]
fn a_loop_with_a_fixed_count_may_take_any_number_of_steps() {
    // An op for single lanes counts for so much that this is over the budget of an open loop.
    let rounds = nirlab::limits::OPEN_LOOP_EFFORT / 900;
    let code = format!(
        "for (int i = 0; i < {rounds}; i++) if (x + y == 0) ink.x += bitCount(i | 1) > 0 ? 1 : 0;
        ink = vec4(ink.x == {rounds}, 0, 0, 1);"
    );
    let (drawn, output) = draw(&fragment("", &code), 1);
    assert_eq!(drawn, [[255, 0, 0, 255]], "{}", output.err);
}

#[test]
fn a_loop_that_never_ends_is_named_by_its_line() {
    for head in ["int i = 0; i < 10; i--", "float i = 0; i < 1e9; i++", "uint i = 9u; i >= 0u; i--"]
    {
        let code = format!("for ({head}) if (x + y == 0) ink.x += bitCount(int(i));");
        let (_, output) = draw(&fragment("", &code), 16);
        assert_eq!(output.status, 3, "{code}");
        assert_has(&output.err, &[":6:", "no fixed count"]);
    }
}

#[test]
fn an_undefined_value_is_zero_in_a_picture_and_the_shader_goes_on() {
    let code = "float t; while (t < 0.7) t += 0.2; float a[2] = float[](1, 1); ink = vec4(t, a[x + 1] * 0.4 + 0.2, 0, 1);";
    let (drawn, output) = draw(&fragment("", code), 2);
    assert_eq!(drawn[..2], [[204, 153, 0, 255], [204, 51, 0, 255]]);
    assert_has(
        &output.err,
        &["decides on an undefined value", "outside its array", "4 pixels have an undefined"],
    );

    let unread = "float t; if (x > 0) t = 0.2; ink = vec4(x > 0 ? t : 1.0, 0, 0, 1);";
    let (drawn, output) = draw(&fragment("", unread), 2);
    assert_eq!(drawn[..2], [[255, 0, 0, 255], [51, 0, 0, 255]]);
    assert!(!output.err.contains("undefined"), "{}", output.err);
}

#[test]
fn a_lookup_without_neighbours_is_drawn_from_the_first_level() {
    let picture = |lookup: &str| {
        let code = format!("if (x == y) ink = {lookup};");
        draw(&fragment("uniform sampler2D s;", &code), 2)
    };
    let (drawn, output) = picture("texture(s, gl_FragCoord.xy / 3)");
    assert_eq!(drawn, picture("textureLod(s, gl_FragCoord.xy / 3, 0)").0);
    assert_has(&output.err, &["no derivatives"]);
}

#[test]
fn pixels_that_share_memory_are_drawn_in_turn() {
    let code = "ink = vec4(atomicAdd(count, 1u) / 255.0);";
    let (drawn, _) = draw(&fragment("layout(binding = 0) buffer B { uint count; };", code), 15);
    let counts: std::collections::BTreeSet<_> = drawn.iter().map(|pixel| pixel[0]).collect();
    assert_eq!(counts.len(), 15 * 15);
}
