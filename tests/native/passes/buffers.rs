use crate::support::evaluate::last_operands;
use crate::support::*;

/// The offset that a guarded access uses when it is given `%0`, in 64 bytes of memory.
fn guarded(options: &str, access: &str) -> impl Fn(u64) -> u64 + use<> {
    let text =
        shader("shared_size: 64", &format!("32 %0 = undefined\n32 %1 = load_const (1)\n{access}"));
    let shader =
        lower(&format!("lower_robust_buffer_access(robust_shared_access, {options})"), &text)
            .shader;
    move |offset| *last_operands(&shader, offset, 64).last().unwrap()
}

#[test]
fn no_wrap_closes_the_hole() {
    let load = "32x2 %2 = @load_ssbo (%1, %0)";
    let offsets = [56, 57, 0xffff_fff8, 0xffff_fff9, 0xffff_ffff];
    assert_eq!(offsets.map(guarded("", load)), [56, 0, 0, 0xffff_fff9, 0xffff_ffff]);
    assert_eq!(offsets.map(guarded("no_wrap", load)), [56, 0, 0, 0, 0]);
}

#[test]
fn base_and_shift_count_toward_the_address() {
    assert_eq!([44, 45].map(guarded("", "32 %2 = @load_shared (%0) (base=16)")), [44, 0]);
    let shifted = "32 %2 = @load_ssbo (%1, %0) (offset_shift=2)";
    assert_eq!([15, 16, 0x4000_0001].map(guarded("no_wrap", shifted)), [15, 0, 0]);
}

#[test]
fn a_base_that_is_itself_outside_is_cancelled() {
    assert_eq!(guarded("", "32 %2 = @load_shared (%0) (base=64)")(0) + 64, 1 << 32);
}

#[test]
fn an_atomic_has_the_size_of_its_value() {
    let text =
        lower("lower_robust_buffer_access", "64 %3 = @ssbo_atomic (%0, %1, %2) (atomic_op=iadd)")
            .text;
    assert_has(&text, &["iadd %1, %5 (0x7)"]);
}

#[test]
fn vulkan_skips_push_constants_and_shifts_the_index() {
    let lowered = |block| {
        lower(
            "lower_robust_buffer_access(environment=vulkan)",
            &format!("32 %2 = @load_ubo ({block}, %1)"),
        )
        .text
    };
    assert_eq!(lowered("%0 (0x0)"), "32 %2 = @load_ubo (%0 (0x0), %1)\n");
    assert_has(
        &lowered("%0"),
        &["%4 = iadd %0, %3 (0xffffffff)", "@get_ubo_size (%4)", "@load_ubo (%0,"],
    );
}

#[test]
fn what_cannot_be_guarded_stays() {
    for (access, reason) in [
        ("32 %2 = @load_shared (%0) (base=0)", "no size for shared memory"),
        ("32 %2 = @load_ubo_vec4 (%0, %1)", "plain forms"),
    ] {
        let result = lower("lower_robust_buffer_access(robust_shared_access)", access);
        assert_has(&result.warnings, &[reason]);
        assert_eq!(result.text.trim(), access);
    }
}
