//! NIR as it arrives from trackers, mail and logs.

use crate::support::*;
use nirlab::text::{self, Contents, Severity};

#[test]
fn every_sample_gives_its_expected_result() {
    for (name, paste) in files("tests/data/pastes", ".txt") {
        let expected = std::fs::read_to_string(name.replace(".txt", ".expected.json")).unwrap();
        let expected: serde_json::Value = serde_json::from_str(&expected).unwrap();
        for paste in [
            format!("\u{feff}{}", paste.replace('\n', "\r\n")),
            paste.replace(' ', "\u{a0}"),
            paste,
        ] {
            if let Some(line) = expected["error_line"].as_u64() {
                assert!(
                    messages(&paste, Severity::Error)[0].starts_with(&format!("{line}:")),
                    "{name}"
                );
                continue;
            }
            assert_eq!(Contents::of(&paste).entries.len(), expected["shaders"], "{name}");
            // The expected ops are spelled as in the paste, so what conversion adds is set aside.
            let shader = read(&paste);
            let is_added = |op: &&str| {
                name.contains("legacy")
                    && (op.ends_with("_reg") || ["fneg", "fabs", "fsat"].contains(op))
            };
            let found: Vec<_> = ops(&shader).into_iter().filter(|op| !is_added(op)).collect();
            let wanted: Vec<_> = expected["ops"]
                .as_array()
                .unwrap()
                .iter()
                .map(|op| op.as_str().unwrap().replace("imov", "mov"))
                .collect();
            assert_eq!(found, wanted, "{name}");
            let printed = text::print(&shader).text;
            // A shortened line is printed in full, so that what is read back is no fragment.
            let whole = if paste.contains("(...)") { reprint(&printed) } else { printed };
            assert_eq!(reprint(&whole), whole, "{name}");
            assert_eq!(ops(&read(&whole)), ops(&shader), "{name}");
        }
    }
}

fn each_line(dump: &str, change: impl Fn(usize, &str) -> String) -> String {
    dump.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

fn wrap_words(line: &str, width: usize) -> String {
    let mut lines = vec![String::new()];
    for word in line.split_inclusive(' ') {
        if lines.last().unwrap().len() + word.trim_end().len() > width {
            lines.push(String::new());
        }
        *lines.last_mut().unwrap() += word;
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

fn cut_at(line: &str, width: usize) -> String {
    line.as_bytes().chunks(width).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n")
}

#[test]
fn other_wrappings_change_nothing() {
    type Wrapping = (&'static str, fn(&str) -> String);
    let wrappings: [Wrapping; 27] = [
        ("boxed", |d| each_line(d, |i, l| format!("│ {i:3} │ {l:150} │"))),
        ("table", |d| each_line(d, |_, l| format!("| `{l}` |"))),
        ("macro", |d| each_line(d, |_, l| format!("{l} \\"))),
        ("line breaks", |d| d.replace('\n', "<br>\n")),
        ("JSON lines", |d| {
            each_line(d, |i, l| serde_json::json!({ "at": i, "msg": l, "pid": 7 }).to_string())
        }),
        ("container log", |d| {
            each_line(d, |_, l| serde_json::json!({ "log": format!("{l}\n") }).to_string())
        }),
        ("threads", |d| each_line(d, |i, l| format!("[{}] {l}", ["main", "gl worker 2"][i % 2]))),
        ("nested quotes", |d| each_line(d, |_, l| format!(">> > {l}"))),
        ("journal", |d| {
            each_line(d, |i, l| format!("Mar 14 09:26:{:02} box game[41{i}]: {l}", i % 60))
        }),
        ("dmesg", |d| each_line(d, |i, l| format!("[{:5}.{i:06}] {l}", i * 7))),
        ("compose", |d| each_line(d, |_, l| format!("renderer-1  | {l}"))),
        ("line numbers", |d| each_line(d, |i, l| format!("{:4}\t{l}", i + 1))),
        ("grep", |d| {
            each_line(d, |i, l| format!("out.log{}{i}{0}{l}", if i % 3 == 0 { ':' } else { '-' }))
        }),
        ("added in a diff", |d| {
            format!("@@ -0,0 +1,9 @@\n{}", each_line(d, |_, l| format!("+{l}")))
        }),
        ("C++ comment", |d| each_line(d, |_, l| format!("  // {l}"))),
        ("shell comment", |d| each_line(d, |_, l| format!("# {l}"))),
        ("C strings", |d| each_line(d, |_, l| format!("   \"{l}\\n\""))),
        ("JSON", |d| serde_json::json!({ "log": d }).to_string()),
        ("HTML", |d| format!("<pre>{}</pre>", d.replace('&', "&amp;").replace('>', "&gt;"))),
        ("printed colours", |d| {
            each_line(d, |_, l| format!("^[[32m{}[0m", l.replace('=', "\x1b[1m=\x1b[m")))
        }),
        ("double spacing", |d| d.replace('\n', "\n\n")),
        ("carriage returns", |d| d.replace('\n', "\r")),
        ("arrows", |d| {
            each_line(d, |_, l| {
                if l.contains("load_const") { format!("{l} <-- see %3") } else { l.into() }
            })
        }),
        ("mail wrap", |d| each_line(d, |_, l| wrap_words(l, 72))),
        ("quoted mail wrap", |d| {
            each_line(&each_line(d, |_, l| wrap_words(l, 64)), |_, l| format!("> {l}"))
        }),
        ("terminal wrap", |d| each_line(d, |_, l| cut_at(l, 80))),
        ("assembly between", |d| {
            each_line(d, |_, l| {
                if l.contains(" = ") {
                    format!("{l}\nmov(8) g2<1>F g3<8,8,1>F {{ align1 1Q }};")
                } else {
                    l.into()
                }
            })
        }),
    ];
    let mut failures = Vec::new();
    for (name, dump) in files("tests/data/dumps", ".nir") {
        // A wrapped comment loses its end, and some names are longer than a line.
        let code = |text: &str| {
            each_line(text, |_, line| line.split("//").next().unwrap().trim_end().into())
        };
        let expected = code(&reprint(&dump));
        for (wrapping, wrap) in wrappings {
            let paste = wrap(&dump);
            let reading = text::read(&paste);
            let found = code(&text::print(&reading.shader).text);
            if reading.has_errors() || found != expected || Contents::of(&paste).entries.len() != 1
            {
                let difference = found.lines().zip(expected.lines()).find(|(a, b)| a != b);
                failures.push(format!(
                    "{wrapping}: {name}: {:?} {difference:?}",
                    reading.diagnostics.first()
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn any_run_of_lines_is_a_fragment_that_passes_work_on() {
    for name in [
        "22.3/own-frexp-vec-registers",
        "23.3/own-printf-loop-ssa",
        "23.3/own-tex-lit-ssa",
        "26.2/collatz.explicit",
    ] {
        let dump = data(&format!("dumps/mesa-{name}.nir"));
        let lines: Vec<_> = dump.lines().collect();
        for fragment in
            [7, 25].iter().flat_map(|&length| lines.windows(length)).map(|lines| lines.join("\n"))
        {
            let definitions = fragment
                .lines()
                .filter(|line| line.contains(" = ") && !line.contains("decl_"))
                .count();
            if definitions > 0 {
                assert!(read(&fragment).instruction_count() >= definitions, "{fragment}");
                let printed = text::print(&lower(ALL_PASSES, &fragment).shader).text;
                assert_eq!(reprint(&printed), printed, "{fragment}");
            }
        }
    }
}

#[test]
fn a_fragment_prints_as_a_fragment() {
    assert_eq!(
        reprint("> 32 %42 = fmul %40.y, %41 (1.000000)"),
        "32    %42 = fmul %40.y, %41 (1.000000)\n"
    );
}

#[test]
fn a_line_that_is_commented_out_stays_out() {
    assert_eq!(
        ops(&read("32 %1 = fneg %0\n// 32 %2 = fabs %1\n32 %3 = fsat %1")),
        ["fneg", "fsat"]
    );
}

#[test]
fn prose_that_quotes_an_instruction_is_prose() {
    let paste = "I think 32 %9 = fneg %1 is wrong, as is @store_ssbo (line 3):\n32 %1 = fabs %0";
    assert_eq!((Contents::of(paste).entries.len(), ops(&read(paste))), (1, vec!["fabs"]));
}

#[test]
fn a_fragment_ends_where_values_are_defined_anew() {
    let paste = "32 %1 = fneg %0\n32 %2 = fneg %1\nbecomes\n32 %5 = undefined\n32 %2 = mov %5";
    let sizes: Vec<_> =
        Contents::of(paste).entries.iter().map(|entry| entry.instructions).collect();
    assert_eq!(sizes, [2, 2]);
}

#[test]
fn errors_and_skipped_text_are_placed_in_the_original() {
    let paste = "log: 32 %1 = fabs %0\nnoise\nlog: \x1b[1m32 %2\x1b[0m = fadd %1,\nlog:   ?";
    assert_has(&messages(paste, Severity::Error).concat(), &["4:8 expected an operand"]);
    let skipped: Vec<_> = text::read(paste)
        .skipped
        .iter()
        .map(|span| &paste[span.start as usize..span.end as usize])
        .collect();
    assert_eq!(skipped, ["log:", "noise", "log:"]);
}

#[test]
fn other_languages_around_a_dump_are_no_shaders() {
    let others = "define void @main(i32 %0) {\n  %1 = add i32 %0, 1\n  call void @llvm.exp(i32 %1)\n}\n\
        fn main() {\n  loop {\n    break\n  }\n}\n\nr0 = add r1, r2\n\n@maintainer\n\n";
    let dump = shader("", "32 %0 = undefined");
    let paste = format!("{others}{dump}\n{others}");
    assert_eq!((Contents::of(&paste).entries.len(), reprint(&paste)), (1, reprint(&dump)));
}

#[test]
fn powershells_report_of_the_first_line_is_no_second_shader() {
    let dump = shader("", "32 %0 = undefined");
    let (first, rest) = dump.split_once('\n').unwrap();
    let paste = format!(
        "app.exe : {first}\nAt line:1 char:1\n+ .\\app.exe\n    \
         + CategoryInfo : NotSpecified: ({first}:String) [], RemoteException\n{rest}"
    );
    assert_eq!((Contents::of(&paste).entries.len(), reprint(&paste)), (1, reprint(&dump)));
}
