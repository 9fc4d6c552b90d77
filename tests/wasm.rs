//! The bindings. `npm test` runs these in Node, and `npm run test:firefox` in a browser.
#![cfg(target_arch = "wasm32")]
#![allow(clippy::unwrap_used)]

#[path = "native/alu.rs"]
mod alu;

use js_sys::{Function, JSON, Reflect};
use nirlab::check::Pair;
use nirlab::wasm::{Playground, catalog, make_link, open_link};
use std::rc::Rc;
use tsify::Ts;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

const DUMP: &str = include_str!("data/dumps/mesa-23.3/own-printf-double-ssa.nir");

/// Follows a path such as `steps.0.pass`.
fn get(value: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(value.clone(), |value, key| Reflect::get(&value, &key.into()).unwrap())
}

fn text(value: &JsValue, path: &str) -> String {
    get(value, path).as_string().unwrap()
}

fn answer(input: &str, pass: &str, options: &str) -> JsValue {
    let mut playground = Playground::new();
    playground.append(input);
    playground.load(Function::new_no_args("").unchecked_ref(), None).unwrap();
    let request = format!(
        r#"{{ "steps": [{{ "pass": "{pass}", "on": true, "options": {{ {options} }} }}],
              "view": {{ "shader": 0, "unified": false, "unfolded": false }} }}"#
    );
    playground.answer(Ts::new_unchecked(JSON::parse(&request).unwrap())).unwrap().into()
}

#[wasm_bindgen_test]
fn the_catalog_is_plain_data() {
    let catalog = catalog().unwrap().into();
    assert_eq!(text(&catalog, "passes.4.name"), "lower_printf");
    assert_eq!(text(&catalog, "passes.4.options.0.kind"), "number");
    assert_eq!(text(&catalog, "steps.0.options.max_buffer_size"), "1048576");
}

#[wasm_bindgen_test]
fn options_reach_the_pass() {
    let options = r#""max_buffer_size": "64", "treat_doubles_as_floats": "true""#;
    let after = text(&answer(DUMP, "lower_printf", options), "comparison.after.text");
    // 64 - (4 + 8 + 8) - 8
    assert!(after.contains("(0x00000024 = 36)"));
    assert_eq!(after.matches("f2f32").count(), 2);
}

#[wasm_bindgen_test]
fn an_error_has_its_place() {
    let answer = answer("32 %1 = fneg %0\n32 %2 = fadd %1", "opt_dce", "");
    assert_eq!(get(&answer, "problems.0.place.line"), 2);
    assert!(get(&answer, "comparison").is_undefined());
}

#[wasm_bindgen_test]
fn a_link_from_the_native_build_opens() {
    let link = include_str!("data/links/v1.txt").trim();
    let open = |link: &str| JsValue::from(open_link(link).unwrap());
    let work = get(&open(link), "Ok.work");
    assert_eq!(text(&work, "input"), DUMP);
    let again = open(&text(&make_link(Ts::new_unchecked(work), "").unwrap().into(), "Ok.link"));
    assert_eq!(text(&again, "Ok.work.input"), DUMP);
    assert!(text(&open(&link[..100]), "Err").contains("cut off"));
}

#[wasm_bindgen_test]
fn a_run_gives_llvmpipes_memory() {
    let shader = Rc::new(nirlab::text::read(include_str!("data/runs/doubles.early.nir")).shader);
    let given = include_str!("data/runs/doubles.inputs.json").parse().unwrap();
    let (inputs, outcome) = Pair::new(&shader, &shader, &[]).run_after(given);
    let memory = |json: &str| JSON::stringify(&get(&JSON::parse(json).unwrap(), "ssbo.0")).unwrap();
    let expected = include_str!("data/runs/doubles.expected.json");
    assert_eq!(memory(&outcome.to_json(&inputs, None)), memory(expected));
}

#[wasm_bindgen_test]
fn long_chains_and_deep_nesting_fit_the_stack() {
    let chain: String =
        (1..=100_000).map(|n| format!("32 %{n} = amul %{0}, %{0}\n", n - 1)).collect();
    let (open, close) = ("if %0 {\n".repeat(1000), "}\n".repeat(1000));
    let input =
        format!("impl main {{\n{chain}{open}32 %100001 = @load_global (%100000)\n{close}}}");
    assert_eq!(get(&answer(&input, "lower_amul", ""), "comparison.counts.changed"), 100_000);
}
