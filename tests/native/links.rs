use crate::support::*;
use nirlab::playground::{StepSetting, Work, open_link};
use nirlab::reproducer::{LinkError, Reproducer, SelectedLines, View};

const BASE: &str = "https://example.org/nirlab/";

fn work() -> Work {
    let pipeline = "opt_dce, lower_printf(max_buffer_size=64, treat_doubles_as_floats, unsigned_check=false), opt_dce"
        .parse()
        .unwrap();
    let view = View { step: Some(1), unified: true, unfolded: true, ..View::default() };
    Work {
        input: data("dumps/mesa-23.3/own-printf-double-ssa.nir"),
        steps: StepSetting::list(&pipeline),
        view,
        ..Work::default()
    }
}

#[test]
fn a_link_restores_all_of_the_work() {
    let lines = Some(SelectedLines { is_after: true, first: 3, last: 7 });
    let annotated = Work {
        run_inputs: "{\n}".into(),
        note: "two\n\nparagraphs\n".into(),
        lines,
        definitions: "expand @a {\n}\n".into(),
        ..work()
    };
    for work in [work(), annotated, Work { input: "\n\n32 %1 = fadd 💥 <b>\r\n".into(), ..work() }]
    {
        let opened = open_link(&work.link(BASE).unwrap()).unwrap();
        assert_eq!((opened.work, opened.notice), (work, None));
    }
}

#[test]
fn the_frozen_link_of_format_1_opens() {
    let Work { input, steps, view, .. } = open_link(&data("links/v1.txt")).unwrap().work;
    assert_eq!(input, work().input);
    assert_eq!(
        StepSetting::pipeline(&steps).unwrap(),
        StepSetting::pipeline(&work().steps).unwrap()
    );
    assert_eq!((view.step, view.unified, view.unfolded), (Some(6), true, true));
}

#[test]
fn dumps_of_about_fifty_lines_fit_in_850_characters() {
    let dumps = files("tests/data/dumps", ".nir")
        .into_iter()
        .filter(|(_, dump)| (45..=55).contains(&dump.lines().count()));
    let longest = dumps.map(|(_, input)| Work { input, ..work() }.link(BASE).unwrap().len()).max();
    assert!(longest.unwrap() <= 850, "{longest:?}");
}

#[test]
fn a_link_survives_mail() {
    let link = work().link(BASE).unwrap();
    let mangled = format!("<{}\n> {}>.", &link[..70], &link[70..]);
    assert_eq!(open_link(&mangled).unwrap().work, work());
}

#[test]
fn every_cut_and_every_damage_is_noticed() {
    let link = work().link(BASE).unwrap();
    let start = BASE.len() + "#v1.".len();
    for end in start..link.len() {
        assert_eq!(open_link(&link[..end]).unwrap_err(), LinkError::CutOff(end - start));
    }
    for at in start..link.len() - 1 {
        let damaged = format!(
            "{}{}{}",
            &link[..at],
            if &link[at..=at] == "A" { "B" } else { "A" },
            &link[at + 1..]
        );
        // The padding bits of a deflate stream mean nothing.
        assert!(open_link(&damaged).ok().is_none_or(|opened| opened.work == work()), "{at}");
    }
    assert_eq!(open_link("#v2.abc").unwrap_err(), LinkError::TooNew(2));
    assert_eq!(open_link("https://example.org/#top").unwrap_err(), LinkError::NotALink);
}

#[test]
fn another_result_is_pointed_out() {
    let mut reproducer = Reproducer::from_link(&work().link(BASE).unwrap()).unwrap();
    (reproducer.version, reproducer.result) =
        ("0.0.9".into(), reproducer.result.map(|sum| sum ^ 1));
    assert_has(
        &open_link(&reproducer.to_link(BASE).unwrap()).unwrap().notice.unwrap(),
        &["0.0.9", "another result"],
    );
}

#[test]
fn a_link_cannot_inflate_past_the_limit() {
    use base64::Engine;
    use std::io::Write;
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&vec![b' '; 17 << 20]).unwrap();
    let bomb = format!(
        "#v1.{}",
        base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(encoder.finish().unwrap())
    );
    assert_has(&open_link(&bomb).unwrap_err().to_string(), &["16 MiB"]);
}

#[test]
fn a_link_holds_the_longest_pipeline_and_no_endless_one() {
    let steps = StepSetting::list(&"opt_dce,".repeat(1000).parse().unwrap());
    let link = |steps| Work { steps, ..work() }.link(BASE).unwrap();
    assert_eq!(open_link(&link(steps.clone())).unwrap().work.steps, steps);
    let endless = link([steps.clone(), steps].concat());
    assert_has(&open_link(&endless).unwrap_err().to_string(), &["1,000 passes"]);
}
