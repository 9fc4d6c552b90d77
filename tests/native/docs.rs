use crate::cli::nirlab;
use crate::support::path;

#[test]
fn the_reference_has_each_pass_as_the_registry_describes_it() {
    let reference = std::fs::read_to_string(path("docs/passes.md")).unwrap();
    for entry in nirlab(&["passes", "--markdown"], "").out.split("## ") {
        let entry = entry.split("\n† ").next().unwrap().trim();
        assert!(reference.contains(entry), "docs/passes.md lacks this entry:\n\n## {entry}");
    }
}
