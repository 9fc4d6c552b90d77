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
    assert_eq!(offsets.map(guarded("no_wrap=false", load)), [56, 0, 0, 0xffff_fff9, 0xffff_ffff]);
    assert_eq!(offsets.map(guarded("", load)), [56, 0, 0, 0, 0]);
}

#[test]
fn base_and_shift_count_toward_the_address() {
    assert_eq!([44, 45].map(guarded("", "32 %2 = @load_shared (%0) (base=16)")), [44, 0]);
    let shifted = "32 %2 = @load_ssbo (%1, %0) (offset_shift=2)";
    assert_eq!([15, 16, 0x4000_0001].map(guarded("no_wrap", shifted)), [15, 0, 0]);
}
