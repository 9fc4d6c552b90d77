//! What Mesa's conditions let a proof assume, and where the pass finds them met.

use crate::rules::{applied, judged};
use crate::support::*;
use nirlab::prove::Standing;

/// Each rule has `?` for a condition. With the first it holds, and with the second, which is near that, it does not.
#[test]
fn a_condition_allows_just_its_own_values() {
    let rows = "
        is_a_number_ge_pos_one is_ge_pos_one (('fsat', 'a(?)'), 1.0)
        is_ge_pos_one is_gt_zero (('flt', 'a(?)', 1.0), False)
        is_le_pos_one is_not_negative (('flt', 1.0, 'a(?)'), False)
        is_gt_0_and_lt_1 is_le_pos_one (('feq', 'a(?)', 1.0), False)
        is_a_number_zero_to_one is_zero_to_one (('fge', 1.0, 'a(?)'), True)
        is_a_number_gt_0_and_lt_1 is_gt_0_and_lt_1 (('ffloor', 'a(?)'), 0.0)
        is_a_number_not_zero is_not_zero (('flt', 0.0, ('fabs', 'a(?)')), True)
        is_not_negative_or_negative_zero is_not_negative (('fabs', 'a(?)'), a)
        is_representable_as_f16 is_finite (('fquantize2f16', 'a@32(?)'), a)
        is_not_const_zero is_not_uint_max (('ieq', '#a(?)', 0), False)
        is_not_uint_zero is_not_const_zero (('ieq', 'a(?)', 0), False)
        is_not_uint_max is_not_uint_zero (('ieq', '#a(?)', -1), False)
        is_unsigned_multiple_of_2 is_odd (('iand', 'a(?)', 1), 0)
        is_unsigned_multiple_of_8 is_unsigned_multiple_of_4 (('iand', 'a(?)', 7), 0)
        is_unsigned_multiple_of_16 is_unsigned_multiple_of_8 (('iand', 'a(?)', 15), 0)
        is_unsigned_multiple_of_64 is_unsigned_multiple_of_32 (('iand', 'a(?)', 63), 0)
        is_ult_0xfffc07fc is_not_uint_max (('ult', '#a@32(?)', 0xfffc07fc), True)
        is_2x_16_bits is_16_bits (('ilt', '#a@32(?)', 0x8000), True)
        is_neg2x_16_bits is_2x_16_bits (('ige', 0x4000, '#a@32(?)'), True)
        is_const_bfm is_bitcount2 (('mov', '#a@32(?)'), ('bfm', ('bit_count', a), ('find_lsb', a)))
        w_is_zero z_is_zero (('fdot4(nsz,nnan)', 'a@16(?)', ('vec4', 0.0, 0.0, 0.0, b)), 0.0)
        is_any_comp_nan x_is_zero (('ball_fequal2', '#a(?)', b), False)
        is_nan is_any_comp_nan (('ball_fequal2', '#a(?)', b), ('feq', 'a.x', 'b.x'))
        no_unsigned_wrap no_signed_wrap (('ult', ('iadd(?)', a, b), a), False)
        no_signed_wrap no_unsigned_wrap (('ilt', ('isub(?)', a, b), 0), ('ilt', a, b))
        no_signed_wrap is_used_once (('idiv', ('imul(?)', 'a@8', 3), 3), a)
        no_unsigned_wrap no_signed_wrap (('ushr', ('ishl(?)', 'a@8', b), b), a)
        only_lower_8_bits_used only_lower_16_bits_used (('iand(?)', 'a@32', 0xff), a)
        only_lower_16_bits_used is_used_once (('u2u32(?)', ('u2u16', 'a@32')), a)
        xz_components_unused is_used_once (('unpack_32_4x8(?)', ('iand', a, 0xff00ff00)), ('unpack_32_4x8', a))
        is_only_used_as_float_nsz is_only_used_as_float (('bcsel(?)', a, -0.0, 0.0), 0.0)
        is_only_used_as_float is_used_once (('ior(?)', 'a@32(is_nan)', 1), a)";
    for row in rows.trim().lines() {
        let [enough, too_weak, rule] = row.trim().splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let verdicts = [enough, too_weak].map(|name| judged(&rule.replace('?', name)).verdict);
        assert_eq!(verdicts, [Standing::Proved, Standing::Wrong], "{row}");
    }
}

#[test]
fn a_condition_that_says_where_a_rule_pays_excuses_nothing() {
    for name in ["is_only_used_by_iand", "is_not_only_used_by_fadd", "is_used_by_non_ldc_nv"] {
        let verdict = |k| judged(&format!("(('iadd({name})', a, {k}), a)")).verdict;
        assert_eq!([verdict(0), verdict(1)], [Standing::Proved, Standing::Wrong]);
    }
}

#[test]
fn a_condition_that_is_unknown_or_out_of_place_skips_the_rule() {
    for (rule, name) in [
        ("(('fabs', 'a(is_a_number_nice)'), a)", "is_a_number_nice"),
        ("(('iadd', 'a(is_unsigned_multiple_of_3)', 0), a)", "multiple_of_3"),
        ("(('iadd', a, 'b(is_undef)'), a)", "is_undef"),
        ("(('fabs', 'a(x_is_zero)'), 0.0)", "x_is_zero"),
        ("(('fdot2', 'a(z_is_zero)', b), 0.0)", "z_is_zero"),
        ("(('fadd', '#a(is_any_comp_nan)', b), NAN)", "is_any_comp_nan"),
        ("(('iand(no_signed_wrap)', a, b), a)", "no_signed_wrap"),
        ("(('iand', ('ior(only_lower_8_bits_used)', a, 256), b), ('iand', a, b))", "only_lower"),
        ("(('bcsel', a, 'b(is_not_positive)', 0), 0)", "is_not_positive"),
    ] {
        assert_has(&judged(rule).to_string(), &["skipped: ", name]);
    }
}

#[test]
fn the_pass_finds_flags_and_what_users_read() {
    let fires = |rule: &str, code: &str| !applied(rule, code).remarks.is_empty();
    let sum = |flag| format!("32 %2 = iadd{flag} %0, %1\n1 %3 = ult %2, %0\n@sink (%3)");
    let no_wrap = "(('ult', ('iadd(no_unsigned_wrap)', a, b), a), False)";
    assert!(fires(no_wrap, &sum(".nuw")) && !fires(no_wrap, &sum(".nsw")));

    let narrowed = |to| format!("32 %2 = iabs %0\n{to} %3 = u2u{to} %2\n@sink (%3)");
    let low_byte = "(('iabs(only_lower_8_bits_used)', a), a)";
    assert!(fires(low_byte, &narrowed(8)) && !fires(low_byte, &narrowed(16)));

    let picked = |letter| format!("8x4 %2 = unpack_32_4x8 %0\n8 %3 = mov %2.{letter}\n@sink (%3)");
    let unused = "(('unpack_32_4x8(xz_components_unused)', a), 0)";
    assert!(fires(unused, &picked('w')) && !fires(unused, &picked('z')));

    let used_by = |op| format!("32 %2 = fabs %0\n32 %3 = {op} %2, %1\n@sink (%3)");
    let as_float = "(('fabs(is_only_used_as_float_nsz)', a), a)";
    assert!(fires(as_float, &used_by("fadd")) && !fires(as_float, &used_by("iadd")));

    let bounded = "(('fmin', 'a(is_a_number_zero_to_one)', b), a)";
    let clamped = used_by("fmin").replace("fabs", "fsat");
    assert!(fires(bounded, &clamped) && !fires(bounded, &used_by("fmin")));
}

#[test]
fn an_op_on_the_right_may_ask_to_preserve_values() {
    let rules = "(('fsub', a, b), ('fadd(preserve_sz)', a, ('fneg', b)))\n\
                 (('fadd(nsz)', a, b), ('fmax', a, b))";
    let code = "32 %2 = fsub %0, %1\n@sink (%2)";
    assert!(!applied(rules, code).text.contains("fmax"));
    assert_has(&applied(&rules.replace("(preserve_sz)", ""), code).text, &["fmax"]);
}
