//! What an exercise holds an answer to, and what the students' copy of a lesson keeps from them.

use crate::cli::nirlab;
use crate::running::saved;
use crate::source::glslang::compiled;
use crate::support::{assert_has, data, files, squeeze};
use nirlab::course::homework::{Attempt, HandIn, Homework, LessonText, StepAnswer, counterpart};
use nirlab::course::{Grade, Lesson, Sources};
use nirlab::playground::Work;

const BASE: &str = "https://example.org/";

fn kernel(bits: u8, code: &str) -> String {
    format!(
        "impl main {{\n32 %0 = load_const (0)\n{bits} %1 = @load_ssbo (%0, %0)\n{code}\n@store_ssbo (%9, %0, %0) (wrmask=x)\n}}"
    )
}

/// Asks for a pass that removes `imul`. The hidden shader multiplies by another number.
fn pass_lesson() -> String {
    let product =
        |bits, by| kernel(bits, &format!("{bits} %2 = load_const ({by})\n{bits} %9 = imul %1, %2"));
    format!(
        "# Passes\n## Strength\n```shader\n{}\n```\n```show\npasses: apply_rules, opt_dce\n```
```exercise\nedit: rules\nat most: 0 imul | An `imul` is left.\n```
```test-shader\n{}\n```\n```hidden-shader\n{}\n```\n### Afterwards\nShift it.",
        product(32, 2),
        product(16, 2),
        product(32, 4096)
    )
}

fn with_rules(markdown: &str, rules: &str) -> Work {
    let mut work = Lesson::read(markdown).unwrap().steps[0].scene.work.clone();
    work.steps[0].options.insert("rules".into(), rules.into());
    work
}

fn sources<'a>(texts: impl IntoIterator<Item = &'a str>) -> Sources {
    Sources(texts.into_iter().filter_map(|text| Some((text.into(), compiled(text)?))).collect())
}

fn grade(markdown: &str, attempt: &Work) -> Grade {
    let exercise = Lesson::read(markdown).unwrap().steps.remove(0).exercise.unwrap();
    exercise.grade(attempt, &sources(exercise.shaders().chain([&*attempt.input])))
}

const DOUBLING: &str = "(('imul', a, 2), ('iadd', a, a)),\n";
const SHIFTING: &str = "(('imul@32', a, 4096), ('ishl', a, 12)),\n";

#[test]
fn a_pass_is_graded_on_every_shader_and_its_rules_must_be_proved() {
    let lesson = pass_lesson();
    for (rules, is_solved, says) in [
        (format!("{DOUBLING}{SHIFTING}"), true, "of 3 shaders"),
        ("(('imul@32', a, 2), ('iadd', a, a))".into(), false, "On shader 2: An `imul` is left"),
        (DOUBLING.into(), false, "On shader 3"),
        // These fit no shader of the exercise wrongly.
        (
            format!("{SHIFTING}(('imul', a, '#b'), ('iadd', a, a))"),
            false,
            "rule in line 2 is wrong",
        ),
        (format!("{DOUBLING}{SHIFTING}(('isub', a, b), a)"), false, "rule in line 3 is wrong"),
        (format!("{DOUBLING}{SHIFTING}(('mystery', a), a)"), false, "line 3 is not proved"),
        (
            format!("{SHIFTING}expand %v = imul %a, %b {{\nyield iadd %a, %a\n}}"),
            false,
            "On shader 3",
        ),
        (DOUBLING.repeat(50) + SHIFTING, false, "50 rules at most"),
    ] {
        let grade = grade(&lesson, &with_rules(&lesson, &rules));
        assert!(grade.is_solved == is_solved && grade.message.contains(says), "{rules}: {grade:?}");
    }
    let mut reordered = with_rules(&lesson, &format!("{DOUBLING}{SHIFTING}"));
    reordered.steps.reverse();
    assert_has(&grade(&lesson, &reordered).message, &["Change only the rules"]);
}

#[test]
fn an_exercise_about_the_order_of_passes_proves_its_rules_too() {
    let own = pass_lesson()
        .split("```test-shader")
        .next()
        .unwrap()
        .replace("edit: rules", "edit: passes");
    assert!(grade(&own, &with_rules(&own, DOUBLING)).is_solved);
    let fitted = grade(&own, &with_rules(&own, "(('imul', a, '#b'), ('iadd', a, a))"));
    assert!(!fitted.is_solved && !fitted.is_undecided, "{fitted:?}");
}

#[test]
fn the_students_copy_has_no_answers_and_all_else() {
    for (name, markdown) in
        files("www/lessons", ".md").into_iter().chain([(String::new(), pass_lesson())])
    {
        let homework = Homework::read(&markdown).unwrap();
        let copy = LessonText::find(&homework.link(BASE).unwrap()).unwrap().read().unwrap();
        for secret in ["[x]", "### Afterwards", "### Try", "```change", "(4096)"] {
            assert!(!copy.markdown.contains(secret), "{name} gives away {secret}");
        }
        assert_eq!(copy.lesson.steps.len(), homework.lesson.steps.len());
        for (own, given) in homework.lesson.steps.iter().zip(&copy.lesson.steps) {
            assert_eq!(
                (&own.title, &own.text, &own.hint),
                (&given.title, &given.text, &given.hint)
            );
            assert_eq!(
                (&own.scene.work, &own.scene.lights),
                (&given.scene.work, &given.scene.lights)
            );
            let choices = [own, given].map(|step| step.prediction.as_ref().map(|it| &it.choices));
            assert!(choices[0] == choices[1] && given.afterwards.is_none(), "{name}");
            assert_eq!(own.exercise.is_some(), given.exercise.is_some());
        }
    }
}

#[test]
fn nothing_in_the_link_depends_on_which_choice_is_right() {
    let lesson = data("homework/lesson.md");
    let swapped = lesson.replace("[x]", "[?]").replace("[ ]", "[X]").replace("[?]", "[ ]");
    let [link, other] =
        [lesson, swapped].map(|it| Homework::read(&it).unwrap().link(BASE).unwrap());
    assert_eq!(link, other);
}

/// What a student hands in who got the lesson as a link.
fn handed_in(markdown: &str, step: &str, choice: Option<&str>, work: Option<Work>) -> String {
    let link = Homework::read(markdown).unwrap().link(BASE).unwrap();
    let Homework { lesson, fingerprint, .. } = LessonText::find(&link).unwrap().read().unwrap();
    let attempt =
        work.map(|Work { input, steps, run_inputs, .. }| Attempt { input, steps, run_inputs });
    let answers = vec![StepAnswer { step: step.into(), choice: choice.map(Into::into), attempt }];
    HandIn { name: "Ada".into(), lesson: lesson.title, fingerprint, answers }.to_file().unwrap()
}

#[test]
fn the_teacher_grades_with_the_file_and_what_it_held_back() {
    let lesson = pass_lesson();
    let link = Homework::read(&lesson).unwrap().link(BASE).unwrap();
    let partial = with_rules(&lesson, DOUBLING);
    let seen = grade(&LessonText::find(&link).unwrap().markdown, &partial);
    assert!(seen.is_solved && seen.message.contains("also grades it on what is held back"));

    let hand_in = handed_in(&lesson, "Strength", None, Some(partial));
    let marks = nirlab(&["grade", &saved(&lesson), "-", "--csv"], &hand_in);
    assert_has(&marks.out, &[r#""Ada",0,1,"wrong","<stdin>","""#]);
    let refusal = nirlab(&["grade", &link, "-"], &hand_in);
    assert_eq!((refusal.status, &*refusal.out), (2, ""));
    assert_has(&refusal.err, &["lacks the answers"]);
}

#[test]
fn a_hand_in_outlasts_a_mended_typo() {
    let lesson = data("homework/lesson.md");
    let first = lesson.replace("Unused values", "Unused valeus").replace("Remove it", "Remvoe it");
    let hand_in = handed_in(&first, "Unused valeus", Some("Remvoe it"), None);
    let marks = squeeze(&nirlab(&["grade", &saved(&lesson), "-"], &hand_in).out);
    assert_has(&marks, &["Ada 1 2 right blank", "“Remvoe it” is taken for “Remove it”"]);

    let first = pass_lesson().replacen("impl main {", "impl main { // dubble", 1);
    let work = with_rules(&first, &format!("{DOUBLING}{SHIFTING}"));
    let marks = nirlab(
        &["grade", &saved(&pass_lesson()), "-"],
        handed_in(&first, "Strength", None, Some(work)),
    );
    assert_has(&squeeze(&marks.out), &["Ada 1 1 right"]);
}

#[test]
fn a_typo_is_one_slip_in_six_letters_and_never_a_number() {
    let find = |text, candidates: &[&'static str]| counterpart(text, candidates.iter().copied());
    assert_eq!(find("Dead cdoe", &["Dead code", "Live code"]), Some(0));
    assert_eq!(find("Task B", &["Task A", "Task B"]), Some(1));
    for (text, candidates) in
        [("Week 3", &["Week 4"][..]), ("imul", &["amul"]), ("Task C", &["Task A", "Task B"])]
    {
        assert_eq!(find(text, candidates), None, "{text}");
    }
}

fn ranged(code: &str, range: &str) -> String {
    let shader = kernel(32, code);
    format!(
        "# T\n## One\n```shader\n{shader}\n```\n```exercise\nat most: 0 fabs iabs | No.\n{range}\n```"
    )
}

#[test]
fn an_answer_is_held_to_the_range_of_its_inputs_and_to_all_of_it() {
    for (op, answer, range, is_solved) in [
        ("fabs", "mov %1", "", false),
        ("fabs", "mov %1", "0.0 to 1e9", true),
        ("fabs", "mov %1", "-0.0 to 1e9", false),
        ("fabs", "fneg %1", "-8.0 to -0.5", true),
        ("fabs", "fsat %1", "0.0 to 1.0", true),
        ("fabs", "fsat %1", "0.0 to 1.0000001", false),
        ("iabs", "mov %1", "0 to 2147483647", true),
        ("iabs", "mov %1", "-1 to 2147483647", false),
        ("iabs", "ineg %1", "-70000 to -3", true),
    ] {
        let range =
            if range.is_empty() { String::new() } else { format!("range: ssbo 0 from {range}") };
        let lesson = ranged(&format!("32 %9 = {op} %1"), &range);
        let grade = grade(
            &lesson,
            &Work { input: kernel(32, &format!("32 %9 = {answer}")), ..Work::default() },
        );
        assert!(
            grade.is_solved == is_solved && !grade.is_undecided,
            "{answer}, {range}: {grade:?}"
        );
        assert_eq!(grade.message.contains("every input in range"), is_solved, "{grade:?}");
    }
}

#[test]
fn a_mistake_in_what_an_answer_is_held_to_is_named() {
    let with_range = |range| ranged("32 %9 = fabs %1", range);
    for (lesson, says) in [
        (
            with_range("range: ssbo 1 from 0 to 1"),
            "names no input that the shader uses; it uses `ssbo 0`",
        ),
        (with_range("range: ssbo 0 from 2 to 1"), "is not `PART from LOW to HIGH`"),
        (with_range("range: ssbo 0 from 0.0 to inf"), "is not `PART from LOW to HIGH`"),
        (with_range("edit: rules"), "needs `apply_rules`"),
        (
            with_range("") + "\n```test-shader\n32 %1 = fneg %0\n```",
            "line 15: in “One”, a further shader belongs",
        ),
        (pass_lesson().replace("load_const (4096)", "iadd"), "this further shader has an error"),
    ] {
        assert_has(&Lesson::read(&lesson).unwrap_err().to_string(), &[says]);
    }
}

#[test]
fn source_that_is_broken_or_solved_from_the_start_is_refused() {
    let refusal = |body: &str| {
        let markdown = format!(
            "# T\n## One\n```shader\n#version 450\nlayout(location = 0) in float x;\nlayout(location = 0) out vec4 color;
void main() {{ {body} }}\n// stage: fragment\n```\n```exercise\nat most: 0 if | No.\n```"
        );
        let sources = sources(Lesson::read(&markdown).unwrap().source_texts());
        Lesson::read_with(&markdown, &sources).err().map(|mistake| mistake.to_string())
    };
    assert_eq!(refusal("color = vec4(0.0); if (x > 0.0) color.r = x;"), None);
    assert_has(&refusal("color = vec4(x);").unwrap(), &["solved before the student"]);
    assert_has(&refusal("colour = vec4(x);").unwrap(), &["the shader has an error", "colour"]);
}
