use crate::cli::nirlab;
use crate::support::path;
use nirlab::passes::PASSES;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::fs::{copy, read_dir, read_to_string};
use std::path::{Path, PathBuf};
use std::process::Command;

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    read_dir(path(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn pages() -> Vec<PathBuf> {
    let docs = files_in("docs").filter(|file| file.extension().is_some_and(|end| end == "md"));
    docs.chain(["README.md", "CONTRIBUTING.md"].map(|name| path(name).into())).collect()
}

/// The text of each element that `is_wanted`.
fn texts(page: &Path, is_wanted: impl Fn(&Tag) -> bool) -> Vec<String> {
    let mut texts = Vec::new();
    let mut open: Option<(TagEnd, String)> = None;
    for event in Parser::new(&read_to_string(page).unwrap()) {
        match (event, &mut open) {
            (Event::Start(tag), None) if is_wanted(&tag) => {
                open = Some((tag.to_end(), String::new()));
            }
            (Event::Text(more) | Event::Code(more), Some((_, text))) => text.push_str(&more),
            (Event::End(end), Some((awaited, _))) if end == *awaited => {
                texts.extend(open.take().map(|(_, text)| text));
            }
            _ => {}
        }
    }
    texts
}

fn code_blocks(page: &Path, language: &str) -> Vec<String> {
    texts(
        page,
        |tag| matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(name)) if **name == *language),
    )
}

/// A shown line `...` stands for any number of lines.
fn is_shown(printed: &[&str], shown: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skip| is_shown(&printed[skip..], rest)),
        [line, rest @ ..] => printed.first() == Some(line) && is_shown(&printed[1..], rest),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn output_of(command: &str, folder: &Path) -> String {
    let output = Command::new("sh")
        .args(["-c", &format!("nirlab() {{ \"$NIRLAB\" \"$@\"; }}; exec 2>&1; {command}")])
        .env("NIRLAB", env!("CARGO_BIN_EXE_nirlab"))
        .current_dir(folder)
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
fn each_command_prints_what_the_manual_shows() {
    let mut count = 0;
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        for example in files_in("docs/examples") {
            copy(&example, folder.path().join(example.file_name().unwrap())).unwrap();
        }
        let transcript = format!("\n{}", code_blocks(&page, "console").concat());
        for exchange in transcript.split("\n$ ").skip(1) {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let printed = output_of(command, folder.path());
            let is_right = is_shown(&lines(&printed), &lines(shown));
            assert!(is_right, "{}: `{command}` prints\n{printed}", page.display());
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} commands were found");
}

#[test]
fn each_other_command_is_one_that_exists() {
    let scripts = read_to_string(path("package.json")).unwrap();
    for page in pages() {
        for line in code_blocks(&page, "sh").concat().lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["npm", "run", script, ..] | ["npm", script, ..] => {
                    assert!(scripts.contains(&format!("\"{script}\": \"node ")), "{line}");
                }
                ["cargo", ..] | [] => {}
                _ => panic!("{}: show `{line}` in a console block, which is run", page.display()),
            }
        }
    }
}

/// The anchor that GitHub and the site give a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}

#[test]
fn each_link_leads_somewhere() {
    for page in pages().into_iter().chain([path("CHANGELOG.md").into()]) {
        for event in Parser::new(&read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            if dest_url.starts_with("https:") {
                continue;
            }
            let (file, wanted) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let headings = || texts(&target, |tag| matches!(tag, Tag::Heading { .. }));
            let is_there = target.exists()
                && (wanted.is_empty() || headings().iter().any(|text| anchor(text) == wanted));
            assert!(is_there, "{} links to {dest_url}", page.display());
        }
    }
}

#[test]
fn the_manual_stays_short() {
    let words_of = |page| read_to_string(page).unwrap().split_whitespace().count();
    let words: usize = pages().into_iter().map(words_of).sum();
    assert!(words <= 14_000, "the manual has {words} words");
}

/// Each `###` heading, and the paragraphs below it.
fn entries(markdown: &str) -> Vec<(&str, Vec<&str>)> {
    let mut entries = Vec::new();
    for entry in markdown.split("### ").skip(1) {
        let (name, text) = entry.split_once("\n\n").unwrap();
        entries.push((name, text.trim_end().split("\n\n").collect()));
    }
    entries
}

#[test]
fn the_reference_has_each_pass_as_the_registry_describes_it() {
    let reference = read_to_string(path("docs/passes.md")).unwrap();
    let output = nirlab(&["passes", "--markdown"], "");
    assert_eq!((output.status, &*output.err), (0, ""));
    let (written, generated) = (entries(&reference), entries(&output.out));

    let written_names: Vec<_> = written.iter().map(|(name, _)| *name).collect();
    let generated_names: Vec<_> = generated.iter().map(|(name, _)| *name).collect();
    assert_eq!(written_names, generated_names, "the entries of docs/passes.md, and the registry's");
    for pass in PASSES {
        assert!(generated_names.contains(&pass.name), "{} has no entry", pass.name);
    }

    for ((name, written), (_, generated)) in written.iter().zip(&generated) {
        assert!(
            written.starts_with(generated),
            "in docs/passes.md, {name} must start so:\n\n{}",
            generated.join("\n\n")
        );
        let prose = &written[generated.len()..];
        assert!(
            !prose.iter().any(|paragraph| paragraph.starts_with("| Option |")
                || paragraph.starts_with("**Promise.**")),
            "docs/passes.md lists options or a promise that {name} does not have"
        );
    }
}
