//! Which dumps of a log are states of one shader, and which passes ran on it.

use crate::cli::nirlab;
use crate::support::*;
use flate2::{Compression, write::GzEncoder};
use nirlab::text::{self, Contents};
use std::io::Write;

fn state(hash: u32) -> String {
    format!("shader: MESA_SHADER_COMPUTE\nsource_sha1: {{{hash:#010x}}}\nimpl main {{\n}}\n\n")
}

/// Each state's previous one, and its passes with the one that made it in brackets.
fn histories(log: &str) -> Vec<(Option<usize>, String)> {
    let history = Contents::of(log).entries.into_iter().map(|entry| {
        let (idle, trailing) = (entry.idle_passes.join(" "), entry.trailing_passes.join(" "));
        let label = entry.label.unwrap_or_default();
        (entry.previous, format!("{idle} [{label}] {trailing}").trim().to_owned())
    });
    history.collect()
}

#[test]
fn a_log_names_its_passes_behind_any_prefix() {
    let log = data("logs/print-23.3-printf-loop.log");
    for log in [log.replace('\n', "\n12:00:01 MESA: info: "), log] {
        let entries = Contents::of(&log).entries;
        assert_eq!(entries.len(), log.matches("shader: MESA").count());
        assert_eq!(
            entries[0].idle_passes.join(" "),
            "nir_lower_variable_initializers nir_lower_returns"
        );
        assert_eq!(entries[0].label.as_deref(), Some("nir_inline_functions"));
        assert_eq!(
            (entries[1].label.as_deref(), entries[1].previous),
            (Some("nir_opt_deref"), Some(0))
        );
    }
}

#[test]
fn interleaved_shaders_each_have_their_own_history() {
    let state = |stage| format!("nir_opt_cse\nshader: MESA_SHADER_{stage}\nimpl main {{\n}}\n");
    let log = ["VERTEX", "FRAGMENT", "VERTEX", "FRAGMENT"].map(state).concat();
    let previous: Vec<_> = Contents::of(&log).entries.iter().map(|entry| entry.previous).collect();
    assert_eq!(previous, [None, None, Some(0), Some(1)]);
}

#[test]
fn every_state_of_every_log_reads() {
    for (name, log) in files("tests/data/logs", ".log") {
        let contents = Contents::of(&log);
        assert_eq!(contents.entries.len(), log.matches("shader: MESA").count(), "{name}");
        for index in 0..contents.entries.len() {
            assert_eq!(text::read_entry(&log, &contents, index).diagnostics, [], "{name}");
        }
    }
}

#[test]
fn a_hash_of_zero_connects_nothing_and_assembly_is_no_pass() {
    let log = (state(0) + "BB0\n\tbuffer_wbinvl1\n\tv_nop\n\ts_endpgm\n\n").repeat(2);
    assert_eq!(histories(&log), [(None, "[]".into()), (None, "[]".into())]);
}

#[test]
fn dumps_with_a_title_are_compared_whatever_their_hashes() {
    for (first, second) in [(0, 0), (1, 2)] {
        let log = format!("// dump: a\n{}// dump: b\n{}", state(first), state(second));
        let output = nirlab(&["diff", "-", "--shader", "2"], log);
        assert_eq!(output.status, i32::from(first != second), "{}", output.err);
    }
}

#[test]
fn idle_passes_stay_with_their_shader() {
    let log = |hash| format!("nir_a\nnir_b\nnir_c\n{0}nir_d\n{0}nir_e\nlower_f\n", state(hash));
    for (first, second) in [(0, 0), (1, 2)] {
        let (start, end) = ("nir_a nir_b [nir_c]", "[nir_d] nir_e lower_f");
        let expected = [(None, start), (Some(0), end), (None, start), (Some(2), end)];
        assert_eq!(histories(&(log(first) + &log(second))), expected.map(|(a, b)| (a, b.into())));
    }
    let (one, two) = (state(1), state(2));
    let linked = histories(&format!("nir_a\n{one}nir_b\nnir_c\n{two}nir_d\n{one}"));
    assert_eq!(linked[1..], [(None, "[nir_c]".into()), (Some(0), "nir_b [nir_d]".into())]);
}

#[test]
fn an_op_is_found_under_its_name_in_mesas_source() {
    let log = "32 %1 = amul %0, %0\n32 %2 = @load_ssbo (%1, %1)";
    let entry = &Contents::of(log).entries[0];
    for name in ["amul", "nir_op_amul", "load_ssbo", "@load_ssbo", "nir_intrinsic_load_ssbo"] {
        assert_eq!(entry.count_op(log, name), 1, "{name}");
    }
    assert_eq!(entry.count_op(log, "nir_op_imul"), 0);
}

#[test]
fn a_gzipped_log_opens_within_the_limit() {
    let gzip = |text: &str| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let list = |bytes: &[u8]| nirlab(&["list", "-"], bytes);
    let joined = [gzip(&state(1)), gzip(&state(2))].concat();
    assert_eq!(list(&joined).out, list((state(1) + &state(2)).as_bytes()).out);
    assert_eq!(list(&joined[..joined.len() - 12]).status, 2);
    assert_has(&list(&gzip(&" ".repeat(1 << 20)).repeat(257)).err, &["256 MiB"]);
}
