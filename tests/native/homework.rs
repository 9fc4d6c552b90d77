//! Lessons as links, hand-ins, and `nirlab grade`.

use crate::cli::{Output, nirlab};
use crate::running::saved;
use crate::support::{assert_has, data, path, squeeze};
use nirlab::course::Lesson;
use nirlab::course::homework::{Attempt, HandIn, Homework, LessonText, Mark, StepAnswer};
use nirlab::playground::Work;
use proptest::{collection::vec, prelude::*, sample::Index};
use std::fs;

const BASE: &str = "https://example.org/";
const RIGHT: &str = "iadd %2, %2";

fn lesson() -> String {
    data("homework/lesson.md")
}

/// `product` takes the place of the exercise's `imul`.
fn hand_in(name: &str, choice: &str, product: &str) -> HandIn {
    let Homework { lesson, fingerprint, .. } = Homework::read(&lesson()).unwrap();
    let input = lesson.steps[1].scene.work.input.replace("imul %2, %1", product);
    let attempt = Attempt { input, steps: Vec::new(), run_inputs: String::new() };
    let answers = vec![
        StepAnswer { step: "Unused values".into(), choice: Some(choice.into()), attempt: None },
        StepAnswer { step: "No product".into(), choice: None, attempt: Some(attempt) },
    ];
    HandIn { name: name.into(), lesson: lesson.title, fingerprint, answers }
}

fn good(name: &str) -> HandIn {
    hand_in(name, "Remove it", RIGHT)
}

fn file(hand_in: &HandIn) -> Vec<u8> {
    hand_in.to_file().unwrap().into()
}

/// Grades files with these contents, which the output calls `0`, `1` and so on.
fn grade(flags: &[&str], files: &[Vec<u8>]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let prefix = format!("{}/", folder.path().display());
    let paths: Vec<_> = (0..files.len()).map(|number| format!("{prefix}{number}")).collect();
    paths.iter().zip(files).for_each(|(path, content)| fs::write(path, content).unwrap());
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    let Output { status, out, err } =
        nirlab(&[&["grade", "homework/lesson.md"], flags, &paths].concat(), "");
    Output { status, out: out.replace(&prefix, ""), err: err.replace(&prefix, "") }
}

#[test]
fn a_mistake_is_placed_at_its_line() {
    for (old, new, culprit) in [
        ("off: opt_dce", "off: opt_cse", "off: opt_cse"),
        ("light: = ineg", "lihgt: = ineg", "lihgt"),
        ("light: = ineg", "replace: ineg => iadd\nlight: = ineg", "replace:"),
        ("ineg %0", "iadd %0", "iadd %0"),
        ("## No product", "## New\n```shader\n\n\n32 %9 = fneg\n```\n## Old", "%9 = fneg"),
        ("```shader\n", "```shader\n32 %9 = fneg %0\n", "```shader"),
        ("- [ ] Keep it", "* Keep it", "* Keep it"),
        ("```change\npasses: opt_dce", "```change\ntab: run\npasses: opt_dec", "opt_dec"),
        ("```change\npasses: opt_dce", "```change\ntab: run", "```change"),
        ("### Try", "### Tyr", "### Tyr"),
        ("### Try", "### Hint\nNone.\n### Try", "### Hint"),
        ("0 imul |", "0 imull |", "imull"),
        ("edit: shader", "edit: shadre", "shadre"),
        ("```exercise", "```excercise", "```excercise"),
        ("## No product", "## Unused values ", "## Unused values "),
        ("`imul`.\n```", "`imul`.\n", "```exercise"),
    ] {
        let markdown = lesson().replacen(old, new, 1);
        let line = 1 + markdown.lines().position(|line| line.contains(culprit)).unwrap();
        for text in [markdown.replace('\n', "\r\n"), markdown] {
            let mistake = Lesson::read(&text).unwrap_err();
            assert_eq!(mistake.line, line, "{new}: {mistake}");
        }
    }
}

proptest! {
    #[test]
    fn whatever_is_typed_reads_or_has_a_mistake_on_one_of_its_lines(
        edits in vec((any::<Index>(), any::<Index>(), "[-#>`~ \r\tä:]{0,4}"), 1..5),
    ) {
        let mut lines: Vec<_> = lesson().lines().map(String::from).collect();
        for (to, from, prefix) in edits {
            *to.get_mut(&mut lines) = prefix + from.get::<String>(&lines);
        }
        let markdown = lines.join("\n");
        if let Err(mistake) = Lesson::read(&markdown) {
            prop_assert!((1..=markdown.split(['\n', '\r']).count()).contains(&mistake.line));
        }
    }
}

#[test]
fn a_lesson_past_a_limit_is_refused() {
    let steps: String = (0..49).map(|number| format!("\n## Step {number}\n")).collect();
    let doubling = "replace: %0 => %0%0\n".repeat(60);
    for markdown in [
        lesson() + &"x".repeat(256 << 10),
        lesson() + &steps,
        lesson().replace("off: opt_dce\n", &doubling),
    ] {
        assert_has(
            &Lesson::read(&markdown).unwrap_err().to_string(),
            &["over the limit of 256 KiB"],
        );
    }
}

#[test]
fn a_block_with_too_many_settings_is_refused_at_the_first_that_is_over() {
    let with = |count| {
        format!(
            "# T\n## One\n```shader\n32 %1 = fneg %0\n```\n```show\n{}```",
            "tab: run\n".repeat(count)
        )
    };
    assert!(Lesson::read(&with(200)).is_ok());
    let mistake = Lesson::read(&with(300)).unwrap_err();
    assert_has(&mistake.to_string(), &["line 207", "over the limit of 200 settings"]);
}

#[test]
fn a_lesson_is_the_same_in_a_link_and_after_windows_has_saved_it() {
    let homework = Homework::read(&lesson()).unwrap();
    let link = homework.link_with_answers(BASE).unwrap();
    let mailed = format!("See <{}\n> {}>.", &link[..80], &link[80..]).replace('#', "%23");
    let saved = format!("\u{feff}{}\r\n", lesson().replace('\n', "\r\n"));
    for text in [&link, &mailed, &saved] {
        let again = LessonText::find(text).unwrap().read().unwrap();
        assert_eq!(again.fingerprint, homework.fingerprint);
    }
    let citing = format!("{}\nLast week: {link}", lesson());
    assert_eq!(LessonText::find(&citing).unwrap().markdown, citing);
    assert_ne!(Homework::read(&citing).unwrap().fingerprint, homework.fingerprint);
}

const FREXP_LESSON: &str = "# Holes

## Break it

passes: lower_frexp, in prose.

```shader
impl main {
    32 %0 = load_const (0)
    32 %1 = @load_ubo (%0, %0)
    32 %2 = frexp_sig %1
    @store_ssbo (%2, %0, %0) (wrmask=x)
}
```

```show
passes: lower_frexp
inputs: {\"ubo\": {\"0\": {\"f32\": [12]}}}
```

```exercise
edit: inputs
free: ubo 0
```";

/// All formats pack a lesson alike.
fn link_of_format_1(markdown: &str) -> String {
    Homework::read(markdown)
        .unwrap()
        .link_with_answers(BASE)
        .unwrap()
        .replace("#lesson-v3.", "#lesson-v1.")
}

#[test]
fn a_lesson_of_format_1_keeps_its_passes_as_published() {
    for (old, new) in [
        ("lower_frexp", "lower_frexp(exact=false)"),
        (
            "nir_lower_frexp(keep_nonfinite), opt_dce",
            "lower_frexp(keep_nonfinite=true, exact=false), opt_dce",
        ),
        ("lower_frexp( exact ), robust_vulkan", "lower_frexp( exact ), robust_vulkan"),
        (
            "opencl_kernel",
            "lower_var_copies, lower_printf(unsigned_check=false), lower_vars_to_ssa, lower_system_values, \
             lower_explicit_io, lower_frexp, lower_amul, lower_alu_to_scalar, cleanup",
        ),
    ] {
        let with =
            |passes| FREXP_LESSON.replace("passes: lower_frexp\n", &format!("passes: {passes}\n"));
        assert_eq!(LessonText::find(&link_of_format_1(&with(old))).unwrap().markdown, with(new));
    }
}

#[test]
fn a_hand_in_is_graded_with_the_passes_that_its_student_had() {
    let (old_link, file) = (link_of_format_1(FREXP_LESSON), saved(FREXP_LESSON));
    let grade_with = |lesson: &str, seen: &str| {
        let Homework { lesson: read, fingerprint, .. } =
            LessonText::find(seen).unwrap().read().unwrap();
        let Work { input, steps, .. } = read.steps[0].scene.work.clone();
        let run_inputs = r#"{"ubo": {"0": {"f32": ["inf"]}}}"#.into();
        let attempt = Some(Attempt { input, steps, run_inputs });
        let answers = vec![StepAnswer { step: "Break it".into(), choice: None, attempt }];
        let hand_in = HandIn { name: "Ada".into(), lesson: read.title, fingerprint, answers };
        nirlab(&["grade", lesson, "-", "--csv"], hand_in.to_file().unwrap()).out
    };
    // An infinity breaks the published pass, and not the corrected one.
    assert_has(&grade_with(&old_link, &old_link), &[r#""right","<stdin>","""#]);
    assert_has(&grade_with(&file, &old_link), &[r#""right","<stdin>","""#]);
    assert_has(&grade_with(&file, FREXP_LESSON), &[r#""wrong","<stdin>","""#]);
    assert_has(&grade_with(&old_link, FREXP_LESSON), &["another version"]);
}

#[test]
fn the_first_formats_still_open() {
    let [lesson, link] = ["lesson", "hand-in"].map(|it| data(&format!("homework/{it}-v1.txt")));
    let output = nirlab(&["grade", &lesson, "homework/hand-in-v1.json", &link], "");
    assert_eq!((output.status, &*output.err), (0, ""));
    assert_eq!(
        output.out,
        "\
Name  Right  Of  Step 1  Step 2  Hand-in                   Note
Ada   2      2   right   right   homework/hand-in-v1.json
Ada   2      2   right   right   <link 2>                  the same name is in homework/hand-in-v1.json

Step 1: Unused values (prediction)
Step 2: No product (exercise)
"
    );
}

#[test]
fn answers_are_graded_and_ticks_are_not() {
    let forged = hand_in("Bo", "Keep it", "iadd %2, %1").to_file().unwrap();
    let forged = forged.replace("\"step\"", "\"isDone\": true, \"isSolved\": true, \"step\"");
    let idle = HandIn { answers: Vec::new(), ..good("Cy") };
    let output = grade(&["-v"], &[file(&good("Ada")), forged.into(), file(&idle)]);
    let rows = ["Ada 2 2 right right 0\n", "Bo 0 2 wrong wrong 1\n", "Cy 0 2 blank blank 2\n"];
    assert_has(&squeeze(&output.out), &rows);
    assert_has(&output.err, &["1: note: step 2: It goes wrong on some inputs"]);
    assert_eq!(output.status, 0);
}

#[test]
fn what_cannot_be_judged_is_not_called_wrong() {
    let output = grade(&[], &[file(&hand_in("Ada", "Fold it", "@mystery (%2)"))]);
    assert_has(&squeeze(&output.out), &["Ada 0 2 undecided undecided"]);
    assert_has(&output.err, &["none of the choices", "The checker cannot judge this"]);
    assert_eq!(output.status, 3);

    let mut in_source = good("Ada");
    in_source.answers[1].attempt.as_mut().unwrap().input = "#version 450\nvoid main() {}".into();
    let marks = Homework::read(&lesson()).unwrap().grade(&in_source, &|_| Err("gone".into()));
    assert_eq!(marks.unwrap().marks, [Mark::Right, Mark::Undecided("gone".into())]);
}

#[test]
fn a_hand_in_may_be_saved_on_windows_or_be_one_of_several_links() {
    let windows = |name| format!("\u{feff}{}", good(name).to_file().unwrap().replace('\n', "\r\n"));
    let utf16 = windows("Bo").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let links = ["Cy", "Di"].map(|name| good(name).to_link(BASE).unwrap()).join("\r\n");
    let output = grade(&[], &[windows("Ada").into(), utf16, links.into()]);
    let rows = ["Ada 2", "Bo 2", "Cy 2 2 right right 2, link 1", "Di 2 2 right right 2, link 2"];
    assert_has(&squeeze(&output.out), &rows);
    assert_eq!((output.status, &*output.err), (0, ""));
}

#[test]
fn a_damaged_hand_in_is_named_and_the_rest_are_graded() {
    let (json, link) = (good("Bo").to_file().unwrap(), good("Bo").to_link(BASE).unwrap());
    let cases = [
        (json[..200].into(), "the hand-in is damaged: EOF"),
        (json.replace("\"answers\"", "\"answer\""), "the hand-in is damaged: missing field"),
        (json.replace("HandIn\": 1", "HandIn\": 2"), "the hand-in has format 2"),
        (json.replace("Bo", " "), "the hand-in has no name"),
        (json.replace("Bo", &"o".repeat(101)), "the name is over the limit of 100"),
        (json.replace("No product", "Unused values"), "the hand-in has two answers"),
        (json.replace("Week 3", "Week 4"), "it was made for another lesson, “Week 4”"),
        (json + &" ".repeat(1 << 20), "the hand-in is over the limit of 1 MiB"),
        (link[..link.len() - 40].into(), "the link is cut off"),
        (link.replace("-v1.", "-v2."), "the link has format 2"),
        (data("homework/lesson-v1.txt"), "this is the link of a lesson"),
        (String::new(), "this is no hand-in"),
    ];
    let files = cases.iter().map(|(text, _)| text.clone().into()).chain([file(&good("Ada"))]);
    let output = grade(&["missing.json"], &files.collect::<Vec<_>>());
    for (number, (_, reason)) in cases.iter().enumerate() {
        assert_has(&output.err, &[&format!("\n{number}: error: not graded: {reason}")]);
        assert_has(&squeeze(&output.out), &[&format!("{number} not graded: {reason}")]);
    }
    assert_has(&squeeze(&output.out), &["missing.json not graded", "Ada 2 2 right right"]);
    assert_eq!(output.status, 2);
}

#[test]
fn a_hand_in_for_another_version_is_graded_and_says_so() {
    let revised = lesson().replace("## Unused values", "## Dead values");
    let output = nirlab(&["grade", "-", &good("Ada").to_link(BASE).unwrap()], revised);
    let row = "Ada 1 2 blank right <link 1> it was made for another version of the lesson; \
        the lesson has no task for its answer to “Unused values”";
    assert_has(&squeeze(&output.out), &[row]);
}

#[test]
fn names_stay_text() {
    let names = ["=1+1", " +1", "-1", "@SUM(A1)", "a;\"b\",c", "\x1b[2Jx\r\ny\u{202e}", "李明"];
    let files = names.map(|name| file(&good(name)));
    let csv = grade(&["--csv"], &files).out;
    let records = csv::Reader::from_reader(csv.as_bytes()).into_records();
    let read: Vec<_> = records.map(|record| record.unwrap()[0].to_owned()).collect();
    let spelled = r"\u{1b}[2Jx\r\ny\u{202e}";
    assert_eq!(read, ["'=1+1", "' +1", "'-1", "'@SUM(A1)", "a;\"b\",c", spelled, "李明"]);

    let table = grade(&[], &files).out;
    assert!(!table.contains(['\x1b', '\r', '\u{202e}']), "{table}");
    // Each of these two characters takes two columns.
    let padded = format!("李明{}2 ", " ".repeat(spelled.len() - 4 + 2));
    assert_has(&table, &["\n=1+1 ", &format!("{spelled}  2 "), &padded]);
}

#[test]
fn a_lesson_that_cannot_be_graded_is_refused() {
    let hand_in = path("tests/data/homework/hand-in-v1.json");
    let refusal = |lesson: &str, input: String| {
        let output = nirlab(&["grade", lesson, &hand_in], input);
        assert_eq!((output.status, &*output.out), (2, ""));
        output.err
    };
    let misspelt = lesson().replace("off:", "of:");
    assert_has(
        &refusal("-", misspelt),
        &["<stdin>:20:1: error: in “Unused values”", "of: opt_dce"],
    );
    let reading = lesson().split("### Predict").next().unwrap().into();
    assert_has(&refusal("-", reading), &["no prediction and no exercise"]);
    assert_has(&refusal(&data("homework/hand-in-v1.txt"), String::new()), &["link of a hand-in"]);
    assert_has(&refusal(BASE, String::new()), &["no link to a lesson"]);
}
