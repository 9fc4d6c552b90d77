//! `allocate_registers`, at every count from too few to plenty.

use super::orders::random;
use super::programs::program;
use super::promises::assert_kept;
use crate::cli::nirlab;
use crate::source::translated;
use crate::support::*;
use nirlab::analysis::{Allocation, peak_live_values};
use nirlab::ir::Shader;
use nirlab::text::print_plain;

fn count(shader: &Shader, op: &str) -> usize {
    ops(shader).into_iter().filter(|own| *own == op).count()
}

#[track_caller]
fn allocated(text: &str, registers: usize) -> Shader {
    let pass = format!("allocate_registers(count={registers})");
    let Lowered { shader, warnings, .. } = lower(&pass, text);
    assert_eq!((&*warnings, count(&shader, "phi")), ("", 0), "{text}");
    assert!(count(&shader, "decl_reg") <= registers, "{text}");
    // Only then does every value go through a register.
    assert_eq!(Allocation::of(&shader).numbers.len(), count(&shader, "decl_reg"), "{text}");
    assert_kept(&pass, text, 6);
    shader
}

#[test]
fn generated_programs_fit_any_count_with_phis_or_without() {
    let mut spills = 0;
    for seed in 0..60 {
        let prepare = ["", ", cleanup", ", cleanup, convert_from_ssa"][seed % 3];
        let passes = format!("lower_var_copies, lower_vars_to_ssa, lower_alu_to_scalar{prepare}");
        let text = lower(&passes, &program(&mut random(seed))).text;
        spills += count(&allocated(&text, 4 + seed % 5), "store_scratch");
        assert_eq!(count(&allocated(&text, 200), "store_scratch"), 0);
    }
    assert!(spills > 100, "{spills}");
}

/// `values` numbers move on by one place in each round, so that their copies form one cycle.
fn rotation(values: usize) -> String {
    let each = |line: &dyn Fn(usize) -> String| (0..values).map(line).collect::<String>();
    let loads = each(&|i| {
        format!("32 %{} = load_const ({})\n32 %{} = @load_ssbo (%0, %{0})\n", 10 + i, 4 * i, 30 + i)
    });
    let phis = each(&|i| format!("32 %{} = phi %{}, %{}\n", 50 + i, 30 + i, 50 + (i + 1) % values));
    let stores = each(&|i| format!("@store_ssbo (%{}, %0, %{}) (wrmask=x)\n", 50 + i, 10 + i));
    let test = "32 %2 = phi %0, %4\n1 %3 = ult %1, %2\nif %3 {\nbreak\n}\n32 %4 = iadd %2, %1";
    let start = "32 %0 = load_const (0)\n32 %1 = load_const (1)";
    shader("", &format!("{start}\n{loads}loop {{\n{phis}{test}\n}}\n{stores}"))
}

#[test]
fn a_cycle_of_copies_is_broken_however_few_registers_are_free() {
    for values in 2..=5 {
        for registers in 1..=values + 2 {
            let has_spills = count(&allocated(&rotation(values), registers), "store_scratch") > 0;
            // The counter and its condition take two more.
            assert_eq!(has_spills, registers < values + 2, "{values} in {registers}");
        }
    }
}

#[test]
fn straight_code_takes_as_many_registers_as_it_has_live_values() {
    let loads: String = (0..9)
        .map(|i| format!("32 %{} = @load_ssbo (%0, %0) (access=volatile)\n", 10 + i))
        .collect();
    let sums: String =
        (0..8).map(|i| format!("32 %{} = iadd %{}, %{}\n", 19 + i, 18 + i, 10 + i)).collect();
    let text = shader(
        "",
        &format!("32 %0 = load_const (0)\n{loads}{sums}@store_ssbo (%26, %0, %0) (wrmask=x)"),
    );
    assert_eq!(peak_live_values(&read(&text)), Some(9));
    assert_eq!(count(&allocated(&text, 64), "decl_reg"), 9);
    for registers in 2..=9 {
        assert_eq!(count(&allocated(&text, registers), "store_scratch"), 9 - registers);
    }
}

#[test]
fn the_plain_form_reads_as_a_machines_code() {
    let text = std::fs::read_to_string(path("tests/passes/allocate_registers/sizes.nir")).unwrap();
    let plain = print_plain(&allocated(&text, 4));
    let lines =
        ["r0:r1 = @load_ssbo (0, 0) : 64", "r0 = u2u16 r0:r1", "r0 = imul r0.lo16, r0.lo16"];
    assert_has(&plain, &lines);
    assert_has(&plain, &["r2 = ult r0, 3", "r0 = bcsel r2, r0, 0", "&list[r0]", ", r1)"]);
    assert!(!plain.contains("_reg"), "{plain}");
}

#[test]
fn a_count_that_is_too_small_is_an_error_that_names_the_least() {
    let code = "32 %0 = load_const (0)\n64x2 %1 = @load_ssbo (%0, %0)\n@store_ssbo (%1, %0, %0) (wrmask=xy)";
    let opt = |registers| {
        let pass = format!("allocate_registers(count={registers})");
        nirlab(&["opt", "-", "-p", &pass], shader("", code))
    };
    for registers in [0, 3] {
        let refusal = opt(registers);
        assert_eq!((refusal.status, &*refusal.out), (2, ""));
        assert_has(&refusal.err, &["is too small", "needs 4 at once", "Set count to 4"]);
    }
    assert_has(&opt(4).err, &["4 registers, 0 copies, no spills"]);
}

#[test]
fn spills_go_after_the_shaders_own_scratch_memory() {
    let code = "32 %0 = load_const (0)\n32 %1 = load_const (4)\n32 %2 = @load_ssbo (%0, %0)
        32 %3 = @load_ssbo (%0, %1)\n@store_scratch (%3, %0) (wrmask=x)\n32 %4 = @load_scratch (%0)
        @store_ssbo (%4, %0, %0) (wrmask=x)\n@store_ssbo (%2, %0, %1) (wrmask=x)";
    assert_eq!(allocated(&shader("scratch: 6", code), 1).header.get("scratch"), Some("12"));
    let unsized_scratch = lower("allocate_registers(count=1)", &shader("", code));
    assert_has(&unsized_scratch.warnings, &["its header must say how much"]);
}

#[test]
fn hoisting_costs_spills_that_sinking_does_not() {
    let source = translated(
        "#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer Data { float x; };
        void main() {
            float a = x, sum = 0.0;
            for (int i = 0; i < 4; i++) sum = (sum * (a * 2.5) + a * 3.5) * (a * 4.5);
            x = sum + a;
        }",
    );
    let spills = |motion| {
        let text = lower(&format!("lower_vars_to_ssa, cleanup, {motion}"), &source).text;
        count(&allocated(&text, 5), "store_scratch")
    };
    assert!(spills("opt_licm") > 0 && spills("opt_sink") == 0);
}
