//! Hover, definitions and uses, and completion. A `‸` in a text marks the cursor.

use crate::support::*;
use nirlab::ir::{AluOp, IntrinsicOp};
use nirlab::text::assist::Document;

fn at_cursor(text: &str) -> (Document, u32) {
    let position = text.split('‸').next().unwrap().encode_utf16().count();
    (Document::new(text.replace('‸', "")), position as u32)
}

fn hover(text: &str) -> String {
    let (document, position) = at_cursor(text);
    let Some(help) = document.help(position) else { return "nothing".into() };
    let facts: String = help.facts.iter().map(|(name, fact)| format!("; {name}: {fact}")).collect();
    format!("{}: {}{facts}", help.title, help.meaning)
}

fn completions(text: &str, is_asked_for: bool) -> Vec<String> {
    let (document, position) = at_cursor(text);
    let options =
        document.complete(position, is_asked_for).into_iter().flat_map(|found| found.options);
    options.map(|option| option.template).collect()
}

#[test]
fn hover_explains_ops_operands_and_indices() {
    let store = |line: &str| format!("// 💥\n32 %1 = load_const (0xbf800000)\n{line}");
    for (text, expected) in [
        ("32 %2 = u‸min %0, %1".into(), &["umin a, b: The smaller", "a: uint", "result: uint"][..]),
        (
            "32 %2 = f2i3‸2_rtne %0".into(),
            &["a float to a signed integer of 32 bits", "tie to even"],
        ),
        ("32 %2 = ‸fdot3 %0, %1".into(), &["vectors of 3 floats", "a: 3 × float"]),
        ("32 %2 = ‸b32csel %0, %1, %1".into(), &["Picks `then`", "boolean has 32 bits"]),
        ("32 %2 = ‸fadd7 %0, %1".into(), &["does not know this op"]),
        ("32 %2 = ‸@ald_nv (%0, %1)".into(), &["@ald_nv (a, b)", "one driver", "effect: it reads"]),
        (
            "> vec1 32 ssa_2 = intrinsic ssbo_ato‸mic_add (ssa_0, ssa_1, ssa_1) (0)".into(),
            &["@ssbo_atomic (buffer, offset, value)"],
        ),
        ("32x‸4 %2 = undefined".into(), &["4 components of 32 bits"]),
        ("32x4 %2 = (float32)txl %0 (coord), %1 (l‸od)".into(), &["level of detail"]),
        (
            store("@store_ssbo (%1, %0, %‸1) (wrmask=x)"),
            &[
                "load_const",
                "`offset` of `store_ssbo`",
                "in bytes",
                "as float: -1.0",
                "in line 2",
                "2 times",
            ],
        ),
        (store("@store_ssbo (%1, %‸0, %1) (wrmask=x)"), &["`buffer`", "defined: nowhere"]),
        (store("@store_ssbo (%1, %0, %1) (wrm‸ask=x)"), &["components that are written"]),
        (store("@store_ssbo (%1, %0, %1) (access=coherent|re‸strict)"), &["No other variable"]),
        (store("32 %2 = phi b1: %1, b2: ‸%1"), &["comes from `b2`"]),
        (store("32 %2 = fneg %1 // not an f‸add"), &["nothing"]),
        ("decl_var ss‸bo INTERP_MODE_NONE none int x (0, 0, 0)".into(), &["storage buffer"]),
    ] {
        let text: String = text;
        assert_has(&hover(&text), expected);
    }
}

#[test]
fn every_op_in_the_dumps_has_a_sentence_of_its_own() {
    let mut names = std::collections::BTreeSet::new();
    for (_, dump) in
        files("tests/data/dumps", ".nir").into_iter().chain(files("www/examples", ".nir"))
    {
        names.extend(read(&dump).code().map(|(_, instr)| instr.name().to_owned()));
    }
    names.retain(|name| AluOp::named(name).is_some() || IntrinsicOp::named(name).is_some());
    assert!(names.len() > 40);
    names.retain(|name| {
        let help = hover(&format!("32 %1 = ‸{name} %0"));
        ["An ALU op", "An intrinsic", "An op of", "not know"]
            .iter()
            .any(|fallback| help.contains(fallback))
    });
    assert!(names.is_empty(), "{names:?}");
}

#[test]
fn a_name_leads_to_its_definition_and_uses_in_the_same_function() {
    let text = "decl_var uniform INTERP_MODE_NONE none float b1 (0, 0, 0)\n\
        impl a {\nblock b1:\n32 %1 = deref_var &b1 (uniform float)\n32 %10 = fadd %1, %1\n}\n\
        impl b {\n32 %1 = deref_var &b1 (uniform float)\n}";
    let lines = |marked: &str| {
        let (document, position) = at_cursor(&text.replacen(&marked.replace('‸', ""), marked, 1));
        let line = |from: u32| text[..from as usize].matches('\n').count() + 1;
        document
            .occurrences(position)
            .iter()
            .map(|found| (line(found.from), found.is_definition))
            .collect::<Vec<_>>()
    };
    assert_eq!(lines("fadd %1‸"), [(4, true), (5, false), (5, false)]);
    assert_eq!(lines("&b‸1"), [(1, true), (4, false), (8, false)]);
    assert_eq!(lines("block b‸1"), [(3, true)]);
    assert_eq!(lines("fa‸dd"), []);
}

#[test]
fn completion_follows_the_place_in_the_line() {
    let above = "decl_var ssbo INTERP_MODE_NONE none int[4] data (0, 0, 0)\n32 %12 = undefined\n32 %1 = undefined\n";
    for (line, first) in [
        ("32 %3 = frexp_s‸", "frexp_sig %${a}"),
        ("32 %3 = fmul‸", "fmul %${a}, %${b}"),
        (
            "32 %3 = load_ss‸",
            "@load_ssbo (%${buffer}, %${offset}) (access=none, align_mul=4, align_offset=0)",
        ),
        ("32 %3 = fmu‸ %1, %1", "fmul"),
        ("32 %3 = deref_var &‸", "&data (ssbo int[4])"),
        ("32 %3 = fneg %‸", "%1"),
        ("32x2 %‸", "%13 = "),
        (
            "@store_sh‸",
            "@store_shared (%${value}, %${offset}) (base=0, wrmask=${x}, align_mul=4, align_offset=0)",
        ),
        ("lo‸", "loop {\n    ${}\n}"),
        ("@store_ssbo (%1, %1, %1) (wr‸", "wrmask="),
        ("32 %3 = @shared_atomic (%1, %1) (atomic_op=x‸)", "xchg"),
    ] {
        assert_eq!(
            completions(&format!("{above}{line}"), false).first().map(String::as_str),
            Some(first),
            "{line}"
        );
    }
    for line in ["32 %3 = fneg %1‸", "break‸", "// fa‸", "32‸", "32 %3 = ‸"] {
        assert_eq!(completions(&format!("{above}{line}"), false), [""; 0], "{line}");
    }
    assert_eq!(completions("‸", true)[0], "32 %0 = ");
}

#[test]
fn any_position_in_any_paste_can_be_asked_about() {
    let mut answers = 0;
    for (_, text) in files("tests/data/pastes", ".txt") {
        let length = text.encode_utf16().count() as u32;
        let document = Document::new(text);
        document.fixes(0);
        for position in (0..length + 4).step_by(3) {
            let found = document.help(position);
            assert!(found.iter().all(|help| help.from <= position + 1 && position <= help.to));
            answers += found.iter().count() + document.occurrences(position).len();
            answers += document.help_for_line(position).iter().count();
            answers +=
                (position % 30 == 0).then(|| document.complete(position, true)).iter().count();
        }
    }
    assert!(answers > 1000);
}
