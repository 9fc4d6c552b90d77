//! What Mesa adds to the end of a line when it is being debugged.

pub struct Annotated<'a> {
    /// The line without them.
    pub code: &'a str,
    /// `(pass_flags: 0x1)`
    pub pass_flags: Option<&'a str>,
    /// `error: index < count (../nir_validate.c:200)`. Older releases give it a line of its own.
    pub complaint: Option<&'a str>,
}

impl<'a> Annotated<'a> {
    #[inline]
    pub fn split(line: &'a str) -> Self {
        let (line, complaint) = split_off(line, "error: ", "nir_validate.c:");
        let (code, pass_flags) = split_off(line, "(pass_flags", "pass_flags: 0x");
        Self { code, pass_flags, complaint }
    }
}

/// Each annotation ends with a number and a parenthesis, so few lines need a search.
#[inline]
fn split_off<'a>(line: &'a str, start: &str, before_number: &str) -> (&'a str, Option<&'a str>) {
    let Some(inner) = line.strip_suffix(')') else { return (line, None) };
    let digits = inner.bytes().rev().take_while(u8::is_ascii_hexdigit).count();
    let is_annotated = inner[..inner.len() - digits].ends_with(before_number);
    match is_annotated.then(|| line.find(start)).flatten() {
        Some(at) => (line[..at].trim_ascii_end(), Some(&line[at..])),
        None => (line, None),
    }
}
