//! Reducing and reporting.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::check::Subject;
use nirlab::passes::Pipeline;
use nirlab::playground::{Session, Work, open_link};
use nirlab::reduce::{Goal, Reducer};
use nirlab::reproducer::is_local;
use nirlab::run::Check;
use std::rc::Rc;

#[test]
fn a_hole_in_a_thousand_instructions_comes_down_to_a_few() {
    let reduced = nirlab(&["reduce", "1k-frexp-hole.nir"], "");
    assert_eq!(ops(&read(&reduced.out)), ["load_const", "load_const", "frexp_sig", "store_ssbo"]);
    assert_has(&nirlab(&["check", "-"], &reduced.out).out, &["differs after lower_frexp"]);
    assert_has(&reduced.err, &["reduced from 881 to 4 instructions"]);
}

#[test]
fn the_check_goes_on_failing_in_the_same_way() {
    for (file, pass, most) in [
        ("passes/printf-loop.before.nir", "lower_printf", 10),
        ("passes/frexp-vec.before.nir", "lower_frexp", 8),
    ] {
        let reduced = nirlab(&["reduce", file], "").out;
        assert!(read(&reduced).instruction_count() <= most, "{reduced}");
        assert_has(&nirlab(&["check", "-"], &reduced).out, &[&format!("differs after {pass}")]);
    }
}

#[test]
fn no_step_on_the_way_is_invalid_or_undefined() {
    for (name, text) in files("tests/data/runs", ".derefs.nir").into_iter().step_by(5) {
        let shader = Rc::new(read(&text));
        let op = ops(&shader)
            .into_iter()
            .rfind(|op| op.starts_with(['i', 'u', 'f']))
            .unwrap()
            .to_owned();
        let mut reducer = Reducer::new(
            Subject::of_passes(shader, Pipeline::default()),
            Goal::Keeps(op.clone()),
            Check::default(),
        )
        .unwrap();
        let mut steps = vec![reducer.reproducer()];
        while reducer.advance() {
            steps.push(reducer.reproducer());
        }
        steps.dedup();
        for step in &steps {
            let run = nirlab(&["run", "-"], step);
            assert!(
                run.status == 0 && !run.err.contains("warning") && !run.out.contains('?'),
                "{name}: {}{step}",
                run.err
            );
        }
        let last = read(steps.last().unwrap());
        assert!(
            ops(&last).contains(&&*op) && last.instruction_count() <= 12,
            "{name}: {:?}",
            ops(&last)
        );
    }
}

#[test]
fn an_op_or_a_command_can_say_what_to_keep() {
    let dump = "runs/collatz.explicit.nir";
    let kept =
        nirlab(&["reduce", "passes/amul-small-large.before.nir", "--keep", "imul24"], "").out;
    assert_has(&nirlab(&["opt", "-"], &kept).out, &["imul24"]);
    assert!(read(&kept).instruction_count() <= 4, "{kept}");

    let tested = nirlab(&["reduce", dump, "--test", "grep -q 'loop {'"], "").out;
    assert!(tested.contains("break") && read(&tested).instruction_count() < 20, "{tested}");

    let dead = nirlab(
        &["reduce", "-", "--keep", "frobnicate"],
        shader("", "32 %0 = load_const (1)\n32 %1 = fneg %0\n32 %2 = frobnicate %1"),
    );
    assert_eq!(ops(&read(&dead.out)), ["load_const", "frobnicate"]);

    for (flags, message) in [
        (&[][..], "nothing to compare"),
        (&["-p", "opt_dce"], "does not fail"),
        (&["--keep", "fsin"], "no `fsin`"),
        (&["--test", "false"], "does not keep"),
    ] {
        let refused = nirlab(&[&["reduce", dump, "--runs", "5"], flags].concat(), "");
        assert_eq!((refused.status, &*refused.out), (2, ""));
        assert_has(&refused.err, &[message]);
    }
}

#[test]
fn a_report_has_all_that_a_maintainer_needs() {
    let report = nirlab(
        &[
            "report",
            "passes/frexp-f32.before.nir",
            "--base",
            "https://example.org/",
            "--note",
            "On my GPU",
        ],
        "",
    )
    .out;
    let version = format!("nirlab {}", env!("CARGO_PKG_VERSION"));
    let pipeline = "`lower_frexp(keep_nonfinite=false, exact=false)`";
    assert_has(
        &report,
        &[
            "On my GPU",
            "(https://example.org/#v1.",
            &version,
            pipeline,
            "differs",
            "```json",
            "<details>",
            "```diff",
            "\n+",
            "</details>",
        ],
    );
    let work = open_link(report.split_once("](").unwrap().1).unwrap().work;
    assert_eq!(work.note, "On my GPU");
    assert_has(&report, &[&format!("```json\n{}\n```", work.run_inputs)]);
}

#[test]
fn names_and_notes_stay_text() {
    let name = "</details>```<img/src=x>";
    let text = shader(
        &format!(
            "decl_var shader_out INTERP_MODE_NONE none float {name} (VARYING_SLOT_VAR0.x, 0, 0)"
        ),
        &format!(
            "32 %1 = frexp_sig %0\n32 %2 = deref_var &{name} (shader_out float)\n@store_deref (%2, %1)"
        ),
    );
    let report = nirlab(
        &["report", "-", "-p", "lower_frexp(exact=false)", "--note", "<b>`a`\n    /close"],
        text,
    )
    .out;
    assert_has(
        &report,
        &[
            "`` <b>`a` ``  \n`/close`",
            "`differs after lower_frexp: output '</details>'''<img/src=x>' holds",
            "\n````diff\n",
            name,
            "\n````\n",
        ],
    );
}

#[test]
fn no_note_becomes_markup_or_a_mention() {
    use pulldown_cmark::{Event, Options, Parser, Tag};
    let note = "1. Call @printf (twice), e.g. on V3D.\n2) see #12 !3 GH-4 :smile: www.example.org\n\n- *a* _b_ ~~c~~ $d$\n===\n| a | b |\n|---|---|\n> [x](y) <i> &amp; ``` a\\\n# end";
    let report = nirlab(&["report", "passes/frexp-f32.before.nir", "--note", note], "").out;
    let (mut prose, mut all) = (String::new(), String::new());
    for event in Parser::new_ext(
        report.split("[Open this").next().unwrap(),
        Options::all() - Options::ENABLE_SMART_PUNCTUATION,
    ) {
        match event {
            Event::Text(text) => [&mut prose, &mut all].into_iter().for_each(|sum| *sum += &text),
            Event::Code(text) => all += &text,
            Event::HardBreak | Event::End(_) => all += "\n",
            other => assert_eq!(other, Event::Start(Tag::Paragraph)),
        }
    }
    assert_eq!(all.trim(), note.replace("\n\n", "\n"));
    assert_has(&prose, &["1. Call", "(twice), e.g. on V3D.", "2) see"]);
    assert!(!prose.contains(['@', '#', '!', ':', '-']) && !prose.contains("www"), "{prose}");
}

#[test]
fn a_report_with_a_local_link_says_so_and_carries_the_reproducer() {
    let report = nirlab(&["report", "passes/frexp-f32.before.nir"], "");
    assert_has(&report.out, &["(http://localhost:5173/#v1.", "only on the reporter's machine"]);
    assert_has(&report.err, &["--base"]);
    let reproducer = report.out.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert_has(&nirlab(&["check", "-"], reproducer).out, &["differs after lower_frexp"]);

    let local = "HTTP://LocalHost http://127.0.0.1:80/ http://127.1 http://[::1]:5173/ http://0.0.0.0 \
        http://192.168.1.2/a.org http://me@box:8/ https://box.local./ file:///a.org/index.html index.html";
    for base in local.split(' ') {
        assert!(is_local(&format!("{base}#v1.a")), "{base}");
    }
    for base in
        ["https://example.org/localhost/", "https://localhost.example.org:8", "http://203.0.113.7"]
    {
        assert!(!is_local(&format!("{base}#v1.a")), "{base}");
    }
}

#[test]
fn a_link_that_is_too_long_is_left_out() {
    let report =
        nirlab(&["report", "../../bench/10k.nir", "-p", "opt_copy_prop", "--runs", "1"], "");
    assert_has(&report.out, &["too long", "Reduce", "more lines are left out"]);
    assert_has(&report.err, &["too long", "nirlab reduce"]);
    assert!(!report.out.contains("#v1.") && report.out.len() < 65_536);
}

#[test]
fn a_shader_past_the_limit_gets_no_report() {
    let comments = format!("// {}\n", "x".repeat(1 << 20)).repeat(64);
    let text = shader("", &format!("32 %0 = undefined\n{comments}32 %1 = fneg %0"));
    let refusal = Session::of(&text, None).report(&Work::default(), None, "").unwrap_err();
    assert_has(&refusal.to_string(), &["64 MiB"]);
}
