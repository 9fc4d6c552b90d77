//! A text in quotes, as JSON writes it.
//!
//! `serde_json` could read it, but would bring its reader of numbers into the module that a link waits for.

/// The text in the quotes that `source` starts with, and how many bytes it takes there.
pub(super) fn read(source: &str) -> Option<(String, usize)> {
    let mut rest = source.strip_prefix('"')?.chars();
    // An escape may be one half of a character.
    let mut units = Vec::new();
    loop {
        match rest.next()? {
            '"' => break,
            '\\' => units.push(escaped(&mut rest)?),
            ..' ' => return None,
            other => units.extend_from_slice(other.encode_utf16(&mut [0; 2])),
        }
    }
    Some((String::from_utf16(&units).ok()?, source.len() - rest.as_str().len()))
}

fn escaped(rest: &mut std::str::Chars) -> Option<u16> {
    Some(match rest.next()? {
        itself @ ('"' | '\\' | '/') => itself as u16,
        'b' => 0x8,
        't' => 0x9,
        'n' => 0xa,
        'f' => 0xc,
        'r' => 0xd,
        'u' => (0..4).try_fold(0, |unit, _| Some(unit << 4 | rest.next()?.to_digit(16)? as u16))?,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_reads_what_serde_json_reads() {
        let pieces = [
            "",
            "a",
            "é😀",
            "\n",
            "\"",
            "\\",
            r#"\"\\\/"#,
            r"\b\t\n\f\r",
            r"\x",
            r"\u00E9",
            r"\ud83d",
            r"\ude00",
            r"\u12",
            r"\u+123",
        ];
        for (first, second) in pieces.iter().flat_map(|a| pieces.iter().map(move |b| (a, b))) {
            let source = format!("\"{first}{second}\", rest");
            let mut texts = serde_json::Deserializer::from_str(&source).into_iter::<String>();
            let expected = texts.next().and_then(Result::ok).map(|it| (it, texts.byte_offset()));
            assert_eq!(super::read(&source), expected, "{source}");
        }
    }
}
