//! The control-flow graph and its layout.

use crate::support::*;
use nirlab::playground::{
    Graph, GraphError, GraphNode, Graphs, MAX_BLOCKS, NodeSizes, Request, Session, StepSetting,
};

fn session(pipeline: &str, text: &str) -> Session {
    let mut session = Session::new(|| 0.0);
    session.load(text.into(), |_| {});
    let steps = StepSetting::list(&pipeline.parse().unwrap());
    assert!(session.answer(&Request { steps, ..Request::default() }).comparison.is_some());
    session
}

fn graphs(pipeline: &str, text: &str) -> Result<Graphs, GraphError> {
    session(pipeline, text).graphs()
}

fn edges(graph: &Graph) -> String {
    let name = |node: usize| &graph.nodes[node].name;
    let edges = graph.edges.iter().map(|edge| format!("{}>{}", name(edge.from), name(edge.to)));
    edges.collect::<Vec<_>>().join(", ")
}

fn printf_example() -> String {
    files("www/examples", "printf.nir").remove(0).1
}

#[test]
fn new_blocks_are_marked() {
    let Graphs { before, after } = graphs("lower_printf", &printf_example()).unwrap();
    assert_eq!(edges(&before), "b0>end");
    assert_eq!(edges(&after), "b0>b1, b0>b2, b1>b3, b2>b3, b3>end");
    assert_eq!(after.nodes.iter().map(|node| node.mark).collect::<String>(), "~+++ ");
}

#[test]
fn a_block_that_only_loses_a_line_has_changed_on_both_sides() {
    let Graphs { before, after } = graphs("opt_dce", &shader("", "32 %0 = undefined")).unwrap();
    assert_eq!((before.nodes[0].mark, after.nodes[0].mark), ('~', '~'));
}

#[test]
fn blocks_without_labels_go_by_their_part() {
    let graph = graphs("opt_dce", "loop {\nif %0 {\nbreak\n}\n}").unwrap().before;
    assert_eq!(
        edges(&graph),
        "start>loop, loop>then, loop>else, then>after loop, else>after if, after if>loop, after loop>end"
    );
}

#[test]
fn an_option_moves_no_block() {
    let places = |pipeline| {
        let nodes = graphs(pipeline, &printf_example()).unwrap().after.nodes;
        let counts: Vec<_> = nodes.iter().map(|node| node.instructions).collect();
        (nodes.iter().map(|node| (node.x, node.y, node.height)).collect::<Vec<_>>(), counts)
    };
    let (plain, changed) =
        (places("lower_printf"), places("lower_printf(treat_doubles_as_floats)"));
    assert_ne!(plain.1, changed.1);
    assert_eq!(plain.0, changed.0);
}

#[test]
fn nothing_is_drawn_across_a_block() {
    let jumps = "loop {\nif %0 {\nloop {\nif %0 {\ncontinue\n} else {\nif %0 {\nreturn\n}\nbreak\n}\n}\n\
        } else {\nloop {\nif %0 {\ncontinue\n}\nbreak\n} continue {\n}\nbreak\n}\n}";
    let dumps = files("tests/data/dumps", ".nir").into_iter().map(|(_, text)| text);
    let uneven =
        (0..2 * MAX_BLOCKS as u16).map(|at| (240 + at * 37 % 11 * 90, 30 + at * 13 % 7 * 50));
    let uneven = NodeSizes { after: uneven.collect(), ..NodeSizes::default() };
    let drawings = dumps.chain([jumps.into()]).flat_map(|text| {
        let session = session(ALL_PASSES, &text);
        [session.graphs(), session.graphs_with(&uneven)].map(|it| (it.unwrap().after, text.clone()))
    });
    for (graph, text) in drawings {
        let covers = |node: &GraphNode, (left, top): (i32, i32), (right, bottom): (i32, i32)| {
            left < node.x + node.width
                && node.x < right
                && top < node.y + node.height
                && node.y < bottom
        };
        let count = |from, to| graph.nodes.iter().filter(|node| covers(node, from, to)).count();
        for node in &graph.nodes {
            assert_eq!(
                count((node.x, node.y), (node.x + node.width, node.y + node.height)),
                1,
                "{text}"
            );
        }
        for segment in graph.edges.iter().flat_map(|edge| edge.points.windows(2)) {
            let ((x, y), (u, v)) = (segment[0], segment[1]);
            assert!((x == u || y == v) && (0..graph.width).contains(&u), "{text}");
            assert_eq!(
                count((x.min(u), y.min(v)), (x.max(u), y.max(v))),
                0,
                "{segment:?} in {text}"
            );
        }
    }
}

#[test]
fn a_block_takes_the_size_that_it_is_given_and_names_its_code() {
    let session = session("opt_cse", &shader("", "1 %0 = undefined\nif %0 {\n}"));
    let sizes = NodeSizes { before: vec![(700, 300)], after: Vec::new() };
    let Graphs { before, after } = session.graphs_with(&sizes).unwrap();
    assert_eq!((before.nodes[0].width, before.nodes[0].height), (700, 300));
    assert_eq!(before.nodes[1].y - after.nodes[1].y, 300 - after.nodes[0].height);
    let lines: usize = before.nodes[0].code.iter().map(|(first, last)| last - first + 1).sum();
    assert_eq!(lines, 2);
}

#[test]
fn the_limit_is_named() {
    let ifs = |count| graphs("opt_dce", &"if %0 {\n}\n".repeat(count));
    assert!(ifs((MAX_BLOCKS - 1) / 3).is_ok());
    assert_has(&ifs(1000).unwrap_err().to_string(), &["3001 blocks", "up to 200"]);
}
