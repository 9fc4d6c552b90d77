//! The lessons, and the answers in `tests/data/course-answers.json`.

use crate::source::glslang::compiled;
use crate::support::{assert_has, data, files};
use nirlab::course::{Grade, Lesson, Scene, Sources};
use nirlab::playground::running::Agreement;
use nirlab::playground::{Session, StepSetting, Work};
use serde::Deserialize;
use std::{collections::BTreeMap, fs, path::Path};

#[derive(Debug, Deserialize)]
struct Answer {
    #[serde(default)]
    replace: Vec<(String, String)>,
    passes: Option<String>,
    rules: Option<String>,
    inputs: Option<serde_json::Value>,
    #[serde(default)]
    solves: bool,
    /// Part of the feedback.
    says: String,
}

/// By the name in their address.
fn lessons() -> BTreeMap<String, Lesson> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("www/lessons");
    let read = |path: &Path| {
        let name = path.file_stem().unwrap().to_str().unwrap().split_once('-').unwrap().1;
        (name.to_owned(), Lesson::read(&fs::read_to_string(path).unwrap()).unwrap())
    };
    fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

fn session_of(input: &str) -> Session {
    Session::of(input, compiled(input))
}

/// Grades an attempt at the lesson's last step.
fn grade(name: &str, attempt: &Work) -> Grade {
    let (_, markdown) = &files("www/lessons", &format!("-{name}.md"))[0];
    let step = Lesson::read(markdown).unwrap().steps.pop().unwrap();
    let exercise = step.exercise.unwrap();
    let inputs = exercise.shaders().chain([&*attempt.input]);
    let sources = inputs.filter_map(|input| Some((input.into(), compiled(input)?))).collect();
    exercise.grade(attempt, &Sources(sources))
}

fn assert_graded(name: &str, mut scene: Scene, answer: &Answer) {
    let start = nirlab::text::print(&session_of(&scene.work.input).read(0).shader).text;
    for (old, new) in &answer.replace {
        assert!(scene.work.input.contains(old), "{name} has no `{old}`");
        scene.work.input = scene.work.input.replace(old, new);
    }
    if let Some(passes) = &answer.passes {
        scene.set(&format!("passes: {passes}")).unwrap();
    }
    if let Some(inputs) = &answer.inputs {
        scene.work.run_inputs = inputs.to_string();
    }
    if let Some(rules) = &answer.rules {
        let step = scene.work.steps.iter_mut().find(|step| step.pass == "apply_rules").unwrap();
        step.options.insert("rules".into(), rules.clone());
    }
    let grade = grade(name, &scene.work);
    let is_expected = grade.is_solved == answer.solves && grade.message.contains(&answer.says);
    assert!(is_expected, "{name}: {answer:?} got {grade:?}");
    if let Some(work) = &grade.counterexample {
        let run = crate::run_panel::run(work);
        let is_shown = matches!(run.agreement, Agreement::Differs | Agreement::Rounding)
            || !run.after.problems.is_empty();
        assert!(is_shown && run.differing_invocation.is_some(), "{name}: {answer:?} got {run:?}");
        // The reference is right. It is the student's starting point, and no solution, if that is right too.
        assert!(run.before.out_of_bounds.is_empty(), "{name}: {answer:?} shows\n{}", work.input);
        let alone =
            Work { input: start.clone(), run_inputs: work.run_inputs.clone(), ..Work::default() };
        let strays = !crate::run_panel::run(&alone).before.out_of_bounds.is_empty();
        assert_ne!(work.input.contains(start.trim_end()), strays, "{name}: {answer:?}");
    }
}

#[test]
fn every_scene_reads_cleanly_and_runs_its_passes() {
    for (name, lesson) in lessons() {
        for step in &lesson.steps {
            let changed =
                step.prediction.iter().flat_map(|it| &it.trial).map(|trial| &trial.changed);
            for Scene { work, .. } in changed.chain([&step.scene]) {
                let mut session = session_of(&work.input);
                let diagnostics = session.read(0).diagnostics;
                assert!(diagnostics.is_empty(), "{name}, {}: {diagnostics:?}", step.title);
                let result = session.result(0, &StepSetting::pipeline(&work.steps).unwrap());
                assert!(result.is_ok(), "{name}, {}", step.title);
            }
        }
    }
}

#[test]
fn the_editor_takes_every_lesson_with_its_source_compiled() {
    for (name, markdown) in files("www/lessons", ".md") {
        let lesson = Lesson::read(&markdown).unwrap();
        let sources =
            lesson.source_texts().into_iter().map(|it| (it.into(), compiled(it).unwrap()));
        let mistake = Lesson::read_with(&markdown, &Sources(sources.collect())).err();
        assert!(mistake.is_none(), "{name}: {mistake:?}");
    }
}

#[test]
fn every_lesson_has_a_prediction_and_ends_in_an_exercise_that_can_be_passed_and_failed() {
    let answers: BTreeMap<String, Vec<Answer>> =
        serde_json::from_str(&data("course-answers.json")).unwrap();
    let lessons = lessons();
    assert!(lessons.keys().eq(answers.keys()));
    for ((name, lesson), answers) in lessons.iter().zip(answers.values()) {
        assert!(lesson.steps.iter().any(|step| step.prediction.is_some()), "{name}");
        let step = lesson.steps.last().unwrap();
        assert!(step.hint.is_some() && answers.iter().any(|answer| answer.solves), "{name}");
        assert!(!grade(name, &step.scene.work).is_solved, "{name} is solved from the start");
        for answer in answers {
            assert_graded(name, step.scene.clone(), answer);
        }
    }
}

#[test]
fn a_mistake_in_a_lesson_is_named() {
    let opening = "# Title\n## One\n```shader\n32 %1 = fneg %0\n```\n";
    for (rest, expected) in [
        ("```show\npasses: lower_nothing\n```", "in “One”"),
        ("```show\ntab: fourth\n```", "`tab: fourth` is no setting"),
        ("```show\nreplace: fabs => fneg\n```", "no `fabs` to replace"),
        ("```show\nlight: fneg", "never closed"),
        ("```exercise\nat most: fneg | No.\n```", "is not `COUNT OPS | feedback`"),
        ("```exercise\nedit: inputs\n```", "needs a `free` line"),
        ("### Predict\n- [x] Yes", "needs a `change` block"),
        ("### Hints", "is none of"),
        ("```exercise\nat most: 0 fneg load_dref | No.\n```", "did you mean `load_deref`?"),
        ("```exercise\nat least: 1 @load_ssbo | No.\n```", "without the `@`"),
        ("```exercise\nat most: 0 fneg, fabs | No.\n```", "`fneg,` is no op"),
        ("```exercise\nat most: 0 fneg |\n```", "is not `COUNT OPS | feedback`"),
        ("```exercise\nat most: 0 fabs | No.\n```", "solved before the student"),
        ("```exercise\nedit: shader\nedit: passes\n```", "`edit` comes twice"),
        ("```exercise\nedit: passes\n```", "needs a `passes` line"),
        ("```exercise\nfree: ubo 1\n```", "`free` has no effect without"),
        ("```exercise\nedit: inputs\nfree: values 0\n```", "needs a pass"),
        (
            "```show\npasses: opt_dce\n```\n```exercise\nedit: inputs\nfree: ubo 1\n```",
            "names no input",
        ),
        ("```excercise\nedit: shader\n```", "did you mean `exercise`?"),
        ("```shader\n32 %2 = fabs %0\n```", "`shader` comes twice"),
        ("## One", "that of an earlier step"),
        ("##", "has no title"),
        ("# Two", "a second title"),
        ("Some prose\n---", "makes it a heading"),
        ("## Two\n```shader\n32 %1 = iadd %0\n```", "line 8: in “Two”, the shader has an error"),
        ("```show\nreplace: fneg => fadd\n```", "the shader has an error"),
        ("### Hint\nNone.", "belongs in a step with an `exercise`"),
        ("```change\npasses: opt_dce\n```", "belongs in a step with `### Predict`"),
        ("### Predict\n- [x] A\n- [x] B\n```change\npasses: opt_dce\n```", "just one marked"),
        (
            "### Predict\n- [x] A\n- [ ] B\n### Try\nIt.\n```change\ntab: run\n```",
            "changes no shader",
        ),
    ] {
        let error = Lesson::read(&format!("{opening}{rest}")).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn nothing_before_the_first_step_is_dropped() {
    let step = "## One\n```shader\n32 %1 = fneg %0\n```\n";
    for (opening, expected) in [
        ("", "starts with `# Its title`"),
        ("Lost words\n\n# Title\n", "starts with `# Its title`"),
        ("# Title\n```show\ntab: run\n```\n", "`show` belongs in a step"),
    ] {
        assert_has(
            &Lesson::read(&format!("{opening}{step}")).unwrap_err().to_string(),
            &[expected],
        );
    }
}

#[test]
fn a_lesson_saved_on_windows_reads_the_same() {
    let markdown = include_str!("../../www/lessons/6-frexp.md");
    let read = |text: &str| serde_json::to_string(&Lesson::read(text).unwrap()).unwrap();
    assert_eq!(read(&format!("\u{feff}{}", markdown.replace('\n', "\r\n"))), read(markdown));
    let choices = |text: &str| {
        let steps = Lesson::read(text).unwrap().steps.into_iter();
        steps.filter_map(|step| Some(step.prediction?.choices)).collect::<Vec<_>>()
    };
    assert_eq!(choices(&markdown.replace('\n', " \n")), choices(markdown));
}

#[test]
fn a_limit_can_name_control_flow() {
    let code = "1 %1 = ieq %0, %0\nif %1 {\n} else {\n}";
    let exercise = "```exercise\nat most: 0 if | {n} left.\n```";
    let lesson = Lesson::read(&format!("# T\n## One\n~~~shader\n{code}\n~~~\n{exercise}")).unwrap();
    let step = &lesson.steps[0];
    assert_eq!(
        step.exercise.as_ref().unwrap().grade(&step.scene.work, &Sources::default()).message,
        "1 left."
    );
}

#[test]
fn a_prediction_is_tried_however_its_value_is_spelled() {
    let lessons = lessons();
    let mut predictions =
        lessons["frexp"].steps.iter().filter_map(|step| step.prediction.as_ref()?.trial.as_ref());
    let prediction =
        predictions.find(|asked| asked.changed.work.run_inputs.contains("inf")).unwrap();
    for (value, is_tried) in [
        ("inf", true),
        ("Infinity", true),
        ("+INF", true),
        ("0x7f800000", true),
        ("-inf", false),
        ("?", false),
    ] {
        let mut work = prediction.changed.work.clone();
        work.run_inputs = work.run_inputs.replace("inf", value);
        assert_eq!(prediction.is_made(&work), is_tried, "{value}");
    }
}

#[test]
fn other_fenced_blocks_are_prose() {
    let text = "Look:\n```c\n## not a step\n```";
    let lesson = Lesson::read(&format!("# T\n## One\n{text}\n```shader\n32 %1 = fneg %0\n```"));
    assert_eq!(lesson.unwrap().steps[0].text.markdown, text);
}
