use nirlab::ir::{InstrId, Shader};
use nirlab::text;
use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/data");

pub fn data(name: &str) -> String {
    std::fs::read_to_string(format!("{DATA}/{name}")).unwrap()
}

#[track_caller]
pub fn read(source: &str) -> Shader {
    let reading = text::read(source);
    assert!(!reading.has_errors(), "{:?} in\n{source}", reading.diagnostics);
    reading.shader
}

/// The instructions with this op, in program order.
pub fn all(shader: &Shader, op: &str) -> Vec<InstrId> {
    shader.code().filter(|(_, instr)| instr.name() == op).map(|(id, _)| id).collect()
}

pub fn first(shader: &Shader, op: &str) -> InstrId {
    all(shader, op)[0]
}

/// The same code, however it is numbered and spaced.
#[track_caller]
pub fn assert_code(shader: &Shader, expected: &str) {
    let [actual, expected] = [shader.clone(), read(expected)].map(|mut shader| {
        text::renumber(&mut shader);
        text::print(&shader).text
    });
    assert!(actual == expected, "expected\n{expected}\nfound\n{actual}");
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

/// Objects may have more fields than are expected. All else must be equal.
#[track_caller]
pub fn assert_json(actual: &Value, expected: Value) {
    fn includes(whole: &Value, part: &Value) -> bool {
        match (whole, part) {
            (Value::Object(whole), Value::Object(part)) => part
                .iter()
                .all(|(key, part)| whole.get(key).is_some_and(|whole| includes(whole, part))),
            (Value::Array(whole), Value::Array(part)) => {
                whole.len() == part.len() && whole.iter().zip(part).all(|(a, b)| includes(a, b))
            }
            _ => whole == part,
        }
    }
    assert!(includes(actual, &expected), "expected\n{expected}\nfound\n{actual}");
}

/// Saves a text, and returns its path.
pub fn saved(text: impl ToString) -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let number = COUNT.fetch_add(1, Ordering::Relaxed);
    let path = format!("{}/released-{}-{number}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    std::fs::write(&path, text.to_string()).unwrap();
    path
}

pub struct Output {
    pub out: String,
    pub err: String,
}

impl Output {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub fn shader(&self) -> Shader {
        read(&self.out)
    }
}

/// Runs the program in the data folder. It must exit with `status`.
#[track_caller]
pub fn nirlab(status: i32, arguments: &[&str]) -> Output {
    piped(status, arguments, "")
}

#[track_caller]
pub fn piped(status: i32, arguments: &[&str], input: &str) -> Output {
    let mut child = Command::new(env!("CARGO_BIN_EXE_nirlab"))
        .args(arguments)
        .current_dir(DATA)
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // It may exit without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{arguments:?}\n{out}\n{err}");
    Output { out, err }
}

/// Those of release 0.1.0, but for the four corrections that are on since 0.3.0.
pub fn passes_and_defaults() -> String {
    let corrections = ["unsigned_check", "exact", "no_wrap", "check_sample"];
    corrections.iter().fold(data("passes.txt"), |passes, name| {
        passes.replace(&format!("{name}=false"), &format!("{name}=true"))
    })
}
