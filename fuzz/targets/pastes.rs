//! Any text can be pasted: it is listed, shown, compared, explained, excerpted, shared and drawn.
#![no_main]

use nirlab::playground::{Request, Session};
use nirlab::reproducer::View;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut session = Session::new(|| 0.0);
    session.load(String::from_utf8_lossy(bytes).into(), |_| {});
    let outline = session.outline();
    let last = outline.shaders.len().saturating_sub(1);
    let views = [View::default(), View { shader: last, against: Some(0), ..View::default() }];
    for view in views {
        let steps = outline.steps.clone().unwrap_or_default();
        session.answer(&Request { steps, view, ..Request::default() });
        session.explain(true, bytes.len() % 16);
        session.excerpt(view);
        let _ = session.shared_part(view);
        let _ = session.graphs();
    }
});
