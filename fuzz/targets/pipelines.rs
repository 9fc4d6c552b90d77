//! A pipeline that reads means the same when it is spelled out, and an error points into the text.
#![no_main]

use nirlab::passes::Pipeline;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Pipeline>() {
        Ok(pipeline) => assert_eq!(pipeline.to_string().parse().ok(), Some(pipeline)),
        Err(error) => assert!(text.get(error.range).is_some()),
    }
});
