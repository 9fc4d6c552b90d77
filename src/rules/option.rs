//! A rule's third part: a C expression that says for which drivers it is.

use std::fmt;

#[derive(Debug)]
pub struct RuleOption(String);

const PREFIX: &str = "options->";

impl RuleOption {
    pub fn new(text: &str) -> Self {
        Self(text.replace('\\', " ").split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split(|letter: char| " !&|()=<~".contains(letter)).filter(|word| !word.is_empty())
    }

    /// Whether it only asks what a driver wants, which has no bearing on what the ops compute.
    pub fn is_about_driver(&self) -> bool {
        let is_plain =
            |word: &str| word.starts_with("nir_lower_") || ["true", "false", "0"].contains(&word);
        self.words().all(|word| word.starts_with(PREFIX) || is_plain(word))
    }

    /// Whether it holds for a driver that sets just these options. `None` if it asks anything else.
    pub fn holds(&self, options: &[&str]) -> Option<bool> {
        let squeezed = self.0.replace(' ', "");
        let mut rest = squeezed.as_str();
        either(&mut rest, options, 0).filter(|_| rest.is_empty())
    }
}

fn eat(rest: &mut &str, sign: &str) -> bool {
    rest.strip_prefix(sign).map(|after| *rest = after).is_some()
}

fn either(rest: &mut &str, options: &[&str], depth: usize) -> Option<bool> {
    let (mut any, mut all) = (false, true);
    loop {
        all &= term(rest, options, depth)?;
        if eat(rest, "||") {
            (any, all) = (any || all, true);
        } else if !eat(rest, "&&") {
            return Some(any || all);
        }
    }
}

fn term(rest: &mut &str, options: &[&str], depth: usize) -> Option<bool> {
    if depth > 32 {
        None
    } else if eat(rest, "!") {
        term(rest, options, depth + 1).map(|truth| !truth)
    } else if eat(rest, "(") {
        either(rest, options, depth + 1).filter(|_| eat(rest, ")"))
    } else if eat(rest, PREFIX) {
        let name;
        (name, *rest) = rest.split_at(
            rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len()),
        );
        Some(options.contains(&name))
    } else {
        eat(rest, "true").then_some(true)
    }
}

impl fmt::Display for RuleOption {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.100}", self.0)
    }
}
