//! Loops as people write them, and the presets that are built on unrolling.

use super::promises::assert_kept;
use crate::source::translated;
use crate::support::*;

const PREPARE: &str =
    "lower_returns, inline_functions, lower_vars_to_ssa, cleanup, lower_vars_to_ssa";

fn kernel(functions: &str, code: &str) -> String {
    translated(format!(
        "#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer Data {{ uint key; float x; uint list[64]; }};
        {functions}
        void main() {{ {code} }}"
    ))
}

#[test]
fn usual_loops_are_unrolled_until_none_is_left() {
    let functions = "
        float hash(vec2 p) { return fract(sin(dot(p, vec2(12.9, 78.2))) * 437.5); }
        float noise(vec2 p) {
            vec2 i = floor(p), f = smoothstep(0.0, 1.0, fract(p));
            return mix(mix(hash(i), hash(i + vec2(1, 0)), f.x), mix(hash(i + vec2(0, 1)), hash(i + 1.0), f.x), f.y);
        }
        uint find() { for (uint i = 0; i < 6; i++) if (list[i] == key) return i; return 99; }";
    for code in [
        "uint at = 0; for (uint step = 32; step > 0; step /= 2) if (list[at + step] <= key) at += step; key = at;",
        "uint low = 0, high = 63; for (int i = 0; i < 6; i++) { uint m = (low + high) / 2; if (list[m] == key) break; if (list[m] < key) low = m + 1; else high = m; } key = low;",
        "float sum = 0.0, gain = 0.5; vec2 p = vec2(x, key); for (int i = 0; i < 4; i++) { sum += gain * noise(p); p *= 2.0; gain *= 0.5; } x = sum;",
        "key = find();",
        "for (int i = 0; i < 4; i++) { if (list[i] < key) continue; if (list[i] == 7) break; list[i]++; }",
        "for (int i = 0; i < 4; i++) for (int j = 0; j < i; j++) list[i] += list[j];",
        "for (float t = 0.0; t < 1.0; t += 0.1) x += t;",
        "int i = 0; do { key *= 3; } while (++i < 5);",
        "for (int i = 0; i < 8 && key > 3; i++) key /= 2;",
        "for (int i = 0; i < 0; i++) key++;",
    ] {
        let prepared = lower(PREPARE, &kernel(functions, code)).text;
        assert!(prepared.contains("loop {"), "{code}");
        let unrolled = lower("opt_loop_unroll", &prepared);
        assert!(!unrolled.text.contains("loop {"), "{code}: {}", unrolled.warnings);
        assert_kept("opt_loop_unroll", &prepared, 100);
    }
}

#[test]
fn a_pointer_that_outlives_an_unrolled_loop_can_still_be_lowered() {
    let code = "uint i = 0; while (true) { if (list[i] == key) break; if (i == 3) break; i++; } list[i] = 0;";
    let text = kernel("", code);
    let passes = format!(
        "{PREPARE}, cleanup, opt_loop_unroll, lower_explicit_io, cleanup, convert_from_ssa"
    );
    let lowered = lower(&passes, &text);
    assert_eq!(lowered.warnings, "");
    assert!(
        !["loop {", "phi", "deref"].iter().any(|word| lowered.text.contains(word)),
        "{}",
        lowered.text
    );
    assert_kept(&passes, &text, 50);
}

#[test]
fn the_trip_count_is_that_of_the_source() {
    for (code, count) in [
        ("for (int i = 3; i <= 9; i += 2) key *= 3;", 4),
        ("int i = 0; do { key *= 3; } while (++i < 5);", 5),
        ("for (uint i = 0xfffffffeu; i != 1; i++) key *= 3;", 3),
    ] {
        let lowered =
            lower(&format!("{PREPARE}, opt_loop_unroll(max_iterations=2)"), &kernel("", code));
        assert_has(&lowered.warnings, &[&format!("it has {count} rounds")]);
    }
}

/// The counts are those of Mesa 26.2.3's llvmpipe, at the end of its linker's loop of optimizations.
#[test]
fn optimize_leaves_at_most_a_tenth_more_than_mesa() {
    for (name, mesas) in [
        ("discard-holes", 21),
        ("gradient", 13),
        ("mandelbrot", 311),
        ("raymarch-sphere", 108),
        ("rings-fwidth", 52),
        ("switch-tiles", 67),
    ] {
        let nir = translated(data(&format!("pictures/{name}.frag")));
        for input in [nir, data(&format!("pictures/{name}.early.nir"))] {
            let ours = lower("optimize", &input).shader.instruction_count();
            assert!(10 * ours <= 11 * mesas, "{name}: {ours} against {mesas}");
        }
    }
}

#[test]
fn to_machine_leaves_scalar_code_without_calls_or_phis() {
    for (name, source) in
        [files("tests/data/pictures", ".frag"), files("tests/data/runs", ".comp")].concat()
    {
        let shader = lower("to_machine", &translated(source)).shader;
        for (_, instr) in shader.code() {
            let op = instr.name();
            let only_moves = op == "mov" || op.starts_with("vec") || op.starts_with("unpack_");
            assert!(
                instr.alu().is_none() || instr.shape().components == 1 || only_moves,
                "{name}: {op}"
            );
            assert!(!["call", "phi", "udiv", "idiv", "umod", "imod"].contains(&op), "{name}: {op}");
        }
    }
}
