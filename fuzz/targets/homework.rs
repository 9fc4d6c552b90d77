//! Any text is a lesson or a hand-in, or is refused. What is read can be shared again without loss.
#![no_main]

use nirlab::course::homework::{HandIn, Homework, LessonText};

const LESSON: &str = include_str!("../../tests/data/homework/lesson.md");

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(Ok(homework)) = LessonText::find(text).map(LessonText::read) {
        let link = homework.link_with_answers("").unwrap();
        assert_eq!(LessonText::find(&link).unwrap().markdown, homework.markdown);
    }
    for hand_in in HandIn::split(text).into_iter().filter_map(|text| HandIn::read(text).ok()) {
        assert_eq!(HandIn::read(&hand_in.to_link("").unwrap()).unwrap(), hand_in);
        let _ = Homework::read(LESSON).unwrap().grade(&hand_in, &|_| Ok(None));
    }
});
