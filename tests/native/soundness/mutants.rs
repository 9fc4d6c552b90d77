//! Changes one token of a real dump at a time. Where that alters what the dump gives on its own inputs, the
//! checker has to find a difference without those inputs. `MUTANTS=N` tries N changes of each dump.

use crate::support::*;
use nirlab::playground::running::Workbench;
use nirlab::run::{Check, Checker};
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// Each token with its kind. Tokens of one kind can stand for each other.
fn tokens(text: &str) -> Vec<(String, Range<usize>)> {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let mut tokens = Vec::new();
    for token in text.split(|letter| !is_letter(letter)).filter(|token| !token.is_empty()) {
        let start = token.as_ptr() as usize - text.as_ptr() as usize;
        let line = &text[text[..start].rfind('\n').map_or(0, |at| at + 1)..start];
        let word_before = line[..line.len().saturating_sub(1)]
            .rsplit(|letter| !is_letter(letter))
            .next()
            .unwrap();
        let kind = match line.chars().last() {
            _ if line.contains("//") => continue,
            // Without its keyword, a line would be skipped as a driver's chatter.
            _ if token.starts_with("decl_") => continue,
            Some('%') => "value".into(),
            Some('.') if token.starts_with(char::is_alphabetic) => {
                format!("swizzle of {}", token.len())
            }
            Some('=') => format!("index {word_before}"),
            Some('@') => "intrinsic".into(),
            Some('&' | '>') => "name".into(),
            _ if token.starts_with("0x") => "constant".into(),
            _ if line.ends_with("= ") && !token.starts_with(char::is_numeric) => {
                format!("op on {}", token.starts_with('f'))
            }
            _ if token.starts_with(char::is_numeric) => "number".into(),
            _ => "word".into(),
        };
        tokens.push((kind, start..start + token.len()));
    }
    tokens
}

fn results(text: &str, inputs: &str) -> Option<Value> {
    let mut workbench = Workbench::new(|| 0.0);
    workbench.load(text.into());
    let (json, _) = workbench.run_to_end(&[], Default::default(), inputs).ok()?;
    serde_json::from_str(&json).ok()
}

/// Whether a defined number has changed by more than its last bits, if it is a float.
fn is_altered(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Null, _) => false,
        (Value::Object(fields), _) => {
            // A result that has a new name is still the same result.
            let twin = |key: &str, at| new.get(key).or_else(|| new.as_object()?.values().nth(at));
            let mut fields = fields.iter().enumerate().filter(|(_, (key, _))| *key != "size");
            fields.any(|(at, (key, old))| {
                twin(key, at).map_or(!is_blank(old), |new| is_altered(old, new))
            })
        }
        (Value::Array(items), _) => {
            items.iter().enumerate().any(|(at, old)| is_altered(old, &new[at]))
        }
        (Value::Number(old), Value::Number(new)) => {
            let [old, new] = [old, new].map(|number| number.as_f64().unwrap());
            let looks_like_a_float = old.fract() != 0.0 || old > 1e7;
            (old - new).abs() > if looks_like_a_float { 1e-5 * old.abs() } else { 0.0 }
        }
        _ => old != new,
    }
}

fn is_blank(value: &Value) -> bool {
    !is_altered(value, &Value::Null)
}

#[test]
fn a_changed_token_that_alters_a_result_is_caught() {
    let count: usize = std::env::var("MUTANTS").map_or(2, |count| count.parse().unwrap());
    let dumps = ["tests/data/runs", "tests/data/pictures", "tests/data/subgroups"]
        .map(|folder| files(folder, ".nir"))
        .concat();
    let dumps: Vec<_> = dumps.into_iter().filter(|(name, _)| !name.contains("mutant")).collect();
    let mut stock: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (_, text) in &dumps {
        tokens(text)
            .into_iter()
            .for_each(|(kind, span)| stock.entry(kind).or_default().push(&text[span]));
    }
    stock.values_mut().for_each(|words| (words.sort_unstable(), words.dedup()).1);

    let (mut state, mut tally, mut missed) = (1_u64, BTreeMap::<&str, u32>::new(), Vec::new());
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for (name, text) in &dumps {
        let stem = name.rsplitn(3, '.').last().unwrap();
        let inputs = std::fs::read_to_string(format!("{stem}.inputs.json"))
            .unwrap_or(r#"{"pixel": [21, 30, 64]}"#.into());
        let (own, before, expected) =
            (tokens(text), Rc::new(read(text)), results(text, &inputs).unwrap());
        let mutants = std::iter::repeat_with(|| {
            let (kind, span) = own[below(own.len())].clone();
            // Half of the time the new token is one that this dump has, which is more often valid there.
            let peers: Vec<_> = own
                .iter()
                .filter(|(other, _)| *other == kind)
                .map(|(_, span)| &text[span.clone()])
                .collect();
            let choices = if below(2) == 0 { &peers } else { &stock[&kind] };
            let new = choices[below(choices.len())];
            (format!("{}{new}{}", &text[..span.start], &text[span.end..]), span)
        });
        let valid = mutants
            .take(200 * count)
            .filter(|(mutant, _)| mutant != text && !nirlab::text::read(mutant).has_errors());
        let altering = valid.filter(|(mutant, _)| {
            results(mutant, &inputs).is_some_and(|it| is_altered(&expected, &it))
        });
        for (mutant, span) in altering.take(count) {
            let found = Checker::of_dumps(
                &before,
                &Rc::new(read(&mutant)),
                &[],
                Check { shrinks: false, ..Check::default() },
            )
            .conclude();
            *tally.entry(super::word(&found)).or_default() += 1;
            if super::word(&found) != "differs" {
                let line =
                    mutant.lines().nth(text[..span.start].matches('\n').count()).unwrap().trim();
                missed.push(format!("{name}: `{}` in `{line}`: {}", &text[span], found.verdict));
            }
        }
    }
    let of = |word| tally.get(word).copied().unwrap_or(0);
    let (total, report) =
        (tally.values().sum::<u32>(), format!("{tally:?}\n{}", missed.join("\n")));
    println!("{report}");
    assert!(total > 200 && of("proved") + of("rounding") == 0, "{report}");
    // A change of a declaration may be a driver's renumbering, and is refused without being called a fault.
    assert!(200 * of("no difference") <= total && 20 * of("cannot tell") <= total, "{report}");
}
