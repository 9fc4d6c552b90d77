use crate::cli::nirlab;
use crate::support::path;

#[test]
fn the_reference_has_each_pass_as_the_registry_describes_it() {
    let reference = std::fs::read_to_string(path("docs/passes.md")).unwrap();
    for entry in nirlab(&["passes", "--markdown"], "").out.split("### ") {
        assert!(
            reference.contains(entry.trim()),
            "docs/passes.md lacks this entry:\n\n### {entry}"
        );
    }
}
