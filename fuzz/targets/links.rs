//! Any link opens or is refused, and what opens can be shared again without loss.
#![no_main]

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use flate2::{Compression, read::ZlibEncoder};
use nirlab::playground::{Request, Session, open_link};
use std::io::Read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Hardly any mutation gets past zlib's checksum, so the bytes are tried as the content too.
    let mut packed = Vec::new();
    ZlibEncoder::new(bytes, Compression::none()).read_to_end(&mut packed).unwrap();
    let wrapped = format!("#v1.{}", BASE64_URL_SAFE_NO_PAD.encode(packed));
    for link in [&*String::from_utf8_lossy(bytes), &wrapped] {
        let Ok(opened) = open_link(link) else { continue };
        let work = opened.work;
        let again = open_link(&work.link("").unwrap()).unwrap().work;
        assert_eq!((&again.input, &again.steps, again.view), (&work.input, &work.steps, work.view));

        let mut session = Session::new(|| 0.0);
        session.load(work.input.clone(), |_| {});
        session.answer(&Request {
            steps: work.steps.clone(),
            view: work.view,
            ..Request::default()
        });
        let _ = session.report(&work, None, "");
    }
});
