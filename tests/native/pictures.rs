//! `nirlab draw`, against the pictures of llvmpipe.

use crate::cli::nirlab;
use crate::passes::promises::exact_passes;
use crate::running::saved;
use crate::support::*;
use std::fs::File;
use std::io::BufReader;

pub fn pixels(path: &str) -> Vec<[u8; 4]> {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

/// `name` is a file in `tests/data/pictures`.
pub fn assert_draws_llvmpipes_picture(name: &str, passes: &str) {
    let drawn = saved(&format!("where {name} goes after {passes}"));
    let output = nirlab(&["draw", name, "-p", passes, "--size", "64", "-o", &drawn], "");
    assert_eq!(output.status, 0, "{}", output.err);
    let stem = name.rsplit('/').next().unwrap().split('.').next().unwrap();
    let expected = pixels(&path(&format!("tests/data/pictures/{stem}.png")));
    let is_close = |(a, b): &([u8; 4], &[u8; 4])| (0..4).all(|at| a[at].abs_diff(b[at]) <= 3);
    let close = pixels(&drawn).into_iter().zip(&expected).filter(is_close).count();
    assert!(100 * close >= 98 * 64 * 64, "{name} after `{passes}`: {close} pixels agree");
}

#[test]
fn pictures_agree_with_llvmpipe_also_after_passes_in_any_order() {
    for (seed, (name, _)) in files("tests/data/pictures", ".nir").into_iter().enumerate() {
        for passes in ["", "cleanup", &exact_passes(seed)] {
            assert_draws_llvmpipes_picture(&name, passes);
        }
    }
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let unused = saved("where no picture goes");
    let draw = |text: String| nirlab(&["draw", "-", "--size", "8", "-o", &unused], text);
    let compute = draw(shader("", "32 %0 = load_const (0)"));
    assert_eq!(compute.status, 2);
    assert_has(&compute.err, &["only a fragment shader"]);

    let text = "shader: MESA_SHADER_FRAGMENT
        decl_var shader_out INTERP_MODE_NONE none vec4 colour (FRAG_RESULT_DATA0.xyzw, 0, 0)
        impl main {\nloop {\n}\n}";
    let endless = draw(text.into());
    assert_eq!(endless.status, 3);
    assert_has(&endless.err, &["step budget"]);
}
