//! A link or a report holds the shader on view, and nothing that stood around it.

use crate::cli::nirlab;
use crate::running::saved;
use crate::support::*;
use nirlab::playground::{Work, open_link};
use nirlab::reproducer::View;
use nirlab::text::{self, Contents, read_entry};

const SHADER: &str = "// the product
shader: MESA_SHADER_COMPUTE
impl main {
    32 %0 = load_const (3)
    // here it goes wrong
    32 %1 = amul %0, %0  // twice
    @store_ssbo (%1, %0, %0) (wrmask=x)
}
";

fn linked(input: &str, view: View) -> Work {
    let link = Work { input: input.into(), view, ..Work::default() }.link("").unwrap();
    open_link(&link).unwrap().work
}

#[test]
fn only_the_shader_and_its_comments_go_out() {
    let prefixed = |prefix: &str| SHADER.lines().map(|line| format!("{prefix}{line}\n")).collect();
    let pastes: [String; 8] = [
        SHADER.into(),
        format!("ada@box:/home/ada$ TOKEN=hunter2 ./app\n{SHADER}ada@box:/home/ada$ \n"),
        format!("$ cat key.c\n// hunter2\n\n{SHADER}\n// hunter2\nint key;\n"),
        format!("{SHADER}\n// another\n{}", SHADER.replace("(3)", "(0xdead)")),
        SHADER.replace("    @store", "connecting with hunter2 to /home/ada\n    @store"),
        format!("Hello,\r\n```\r\n{}```\r\nAda\r\n", SHADER.replace('\n', "\r\n")),
        prefixed("> "),
        prefixed("01-02 10:11:12.131  4242  4242 I com.secret.app: "),
    ];
    for paste in pastes {
        let shared = linked(&paste, View::default()).input;
        // A prefix is learnt from the first line that is surely NIR, so a comment above it is left out.
        let title = "// the product\n";
        let has_title = !paste.contains("com.secret.app");
        assert_eq!(
            shared,
            if has_title { SHADER } else { &SHADER[title.len()..] },
            "from\n{paste}"
        );
    }
}

#[test]
fn each_shader_of_each_paste_and_log_reads_the_same_from_its_link() {
    let inputs = [files("tests/data/pastes", ".txt"), files("tests/data/logs", "")].concat();
    for (name, paste) in inputs {
        let contents = Contents::of(&paste);
        for shader in 0..contents.entries.len().min(4) {
            let work = linked(&paste, View { shader, ..View::default() });
            let (old, new) = (read_entry(&paste, &contents, shader), text::read(&work.input));
            assert_eq!(Contents::of(&work.input).entries.len(), 1, "{name}");
            assert_eq!(old.has_errors(), new.has_errors(), "{name}");
            assert_eq!(text::print(&old.shader).text, text::print(&new.shader).text, "{name}");
        }
    }
}

#[test]
fn a_comparison_holds_its_two_shaders() {
    let with = |number: &str| SHADER.replace("(3)", number);
    let paste = [with("(1)"), with("(2)"), with("(4)")].join("$ TOKEN=hunter2 ./app\n");
    let work = linked(&paste, View { shader: 2, against: Some(0), ..View::default() });
    assert_eq!(work.input, format!("// dump: \n{}\n// dump: \n{}", with("(1)"), with("(4)")));
    assert_eq!((work.view.shader, work.view.against), (1, Some(0)));
}

#[test]
fn a_text_without_a_shader_is_not_shared() {
    let work = Work { input: "$ TOKEN=hunter2 ./app\n".into(), ..Work::default() };
    assert_eq!(work.link("").unwrap_err().to_string(), "the input has no shader to share");
}

#[test]
fn no_command_passes_on_what_stood_around_a_shader() {
    let paste =
        format!("$ TOKEN=hunter2 ./app\n{}", SHADER.replace("    @", "hunter2 again\n    @"));
    let file = &*saved(&paste);
    for arguments in
        [&["link", file][..], &["link", file, file], &["report", file], &["report", file, file]]
    {
        let out = nirlab(arguments, "").out;
        let input = open_link(&out).unwrap().work.input;
        assert!(input.contains("here it goes wrong"), "{arguments:?}");
        assert!(!out.contains("hunter2") && !input.contains("hunter2"), "{arguments:?}");
    }
}

#[test]
fn a_report_keeps_a_long_link_and_fits_a_tracker() {
    // Constants that do not repeat make about 12 characters of link each.
    let report = |count: u32| {
        let line = |n: u32| {
            format!("32 %{n} = load_const ({:#x})\n", n.wrapping_mul(n).wrapping_mul(0x9e37_79b9))
        };
        let input: String = (0..count).map(line).collect();
        let stored = format!("impl main {{\n{input}}}\n");
        nirlab(&["report", "-", "-p", "opt_dce", "--base", "https://example.org/"], stored).out
    };
    let (long, too_long) = (report(5_000), report(8_000));
    let link = long.lines().find(|line| line.contains("#v1.")).unwrap();
    assert!(link.len() > 50_000 && long.len() <= 65_000, "{} of {}", link.len(), long.len());
    assert!(too_long.contains("too long for a tracker") && too_long.len() <= 65_000);
}
