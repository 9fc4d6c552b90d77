use crate::cli::nirlab;
use crate::support::path;
use nirlab::passes::PASSES;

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
    let reference = std::fs::read_to_string(path("docs/passes.md")).unwrap();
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
