//! A lesson's Markdown as the tree that the page draws. Nothing becomes HTML, so tags stay text.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TextMergeWithOffset};
use serde::Serialize;
use std::ops::Range;

/// Anyone can write a lesson, and both reading and drawing recurse. What is nested deeper stays as written.
const MAX_DEPTH: usize = 16;

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Prose {
    pub markdown: String,
    pub content: Vec<Markup>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Markup {
    Text { text: String },
    Nir { text: String },
    Link { address: String, content: Vec<Markup> },
    Element { name: ElementName, content: Vec<Markup> },
}

/// The elements of HTML that prose may have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ElementName {
    P,
    Strong,
    Em,
    Code,
    Pre,
    Ol,
    Ul,
    Li,
    Table,
    Tr,
    Th,
    Td,
}

impl Prose {
    pub fn read(markdown: impl Into<String>) -> Self {
        let markdown = markdown.into();
        let events = Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter();
        let mut reader = Reader { markdown: &markdown, events: TextMergeWithOffset::new(events) };
        let content = reader.content(None, 0);
        Self { markdown, content }
    }
}

struct Reader<'a, Events> {
    markdown: &'a str,
    events: Events,
}

impl<'a, Events: Iterator<Item = (Event<'a>, Range<usize>)>> Reader<'a, Events> {
    /// All up to the end of `parent`.
    fn content(&mut self, parent: Option<&Tag>, depth: usize) -> Vec<Markup> {
        let is_literal = matches!(parent, Some(Tag::Link { .. } | Tag::CodeBlock(_)));
        let mut content = Vec::new();
        while let Some((event, range)) = self.events.next() {
            let written = &self.markdown[range];
            match event {
                Event::End(_) => break,
                Event::Start(_) if depth == MAX_DEPTH => {
                    self.skip_content();
                    content.push(text(written));
                }
                Event::Start(tag) => {
                    let inner = self.content(Some(&tag), depth + 1);
                    content.push(wrap(inner, &tag, parent).unwrap_or_else(|| text(written)));
                }
                Event::Text(words) if is_literal => content.push(text(&words)),
                Event::Text(words) => content.extend(with_links(&words)),
                Event::Code(code) => content.push(element(ElementName::Code, vec![text(&code)])),
                Event::SoftBreak | Event::HardBreak => content.push(text("\n")),
                _ => content.push(text(written)),
            }
        }
        content
    }

    fn skip_content(&mut self) {
        let mut open = 1;
        while open > 0 {
            match self.events.next() {
                Some((Event::Start(_), _)) => open += 1,
                Some((Event::End(_), _)) | None => open -= 1,
                Some(_) => {}
            }
        }
    }
}

/// Gives nothing for what prose may not have, such as an image or a link to a script.
fn wrap(content: Vec<Markup>, tag: &Tag, parent: Option<&Tag>) -> Option<Markup> {
    use ElementName::*;
    Some(match tag {
        Tag::Paragraph => element(P, content),
        Tag::Heading { .. } => element(P, vec![element(Strong, content)]),
        Tag::Strong => element(Strong, content),
        Tag::Emphasis => element(Em, content),
        Tag::List(Some(_)) => element(Ol, content),
        Tag::List(None) => element(Ul, content),
        Tag::Item => element(Li, content),
        Tag::Table(_) => element(Table, content),
        Tag::TableHead | Tag::TableRow => element(Tr, content),
        Tag::TableCell if parent == Some(&Tag::TableHead) => element(Th, content),
        Tag::TableCell => element(Td, content),
        Tag::CodeBlock(kind) => match (kind, &content[..]) {
            (CodeBlockKind::Fenced(language), [Markup::Text { text }]) if &**language == "nir" => {
                element(Pre, vec![Markup::Nir { text: text.trim_end().into() }])
            }
            _ => element(Pre, vec![element(Code, content)]),
        },
        Tag::Link { dest_url, .. } if is_on_the_web(dest_url) => {
            Markup::Link { address: dest_url.to_string(), content }
        }
        _ => return None,
    })
}

/// An address that stands by itself is a link too.
fn with_links(words: &str) -> Vec<Markup> {
    let (mut content, mut plain) = (Vec::new(), String::new());
    for word in words.split_inclusive(char::is_whitespace) {
        let address = word.trim_end().trim_end_matches(['.', ',', ':', ';', '!', '?', ')']);
        if is_on_the_web(address) {
            content.push(text(&plain));
            content.push(Markup::Link { address: address.into(), content: vec![text(address)] });
            plain = word[address.len()..].into();
        } else {
            plain += word;
        }
    }
    content.push(text(&plain));
    content
}

fn is_on_the_web(address: &str) -> bool {
    address.starts_with("http://") || address.starts_with("https://")
}

fn text(text: &str) -> Markup {
    Markup::Text { text: text.into() }
}

fn element(name: ElementName, content: Vec<Markup>) -> Markup {
    Markup::Element { name, content }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sketch(content: &[Markup]) -> String {
        let one = |markup: &Markup| match markup {
            Markup::Text { text } => text.clone(),
            Markup::Nir { text } => format!("Nir[{text}]"),
            Markup::Link { address, content } => format!("{address}[{}]", sketch(content)),
            Markup::Element { name, content } => format!("{name:?}[{}]", sketch(content)),
        };
        content.iter().map(one).collect()
    }

    #[test]
    fn prose_has_only_what_is_safe_to_draw() {
        let unsafe_markup = "a <b>b</b> [c](javascript:void) ![d](https://e.org) <javascript:void>";
        for (markdown, expected) in [
            ("*a* **b** `c`", "P[Em[a] Strong[b] Code[c]]"),
            ("1. a\n   - b", "Ol[Li[aUl[Li[b]]]]"),
            ("| a |\n| - |\n| b |", "Table[Tr[Th[a]]Tr[Td[b]]]"),
            ("```nir\nbreak\n```", "Pre[Nir[break]]"),
            ("[a](http://b.org)", "P[http://b.org[a]]"),
            ("See http://b.org/c_d.", "P[See http://b.org/c_d[http://b.org/c_d].]"),
            (unsafe_markup, &format!("P[{unsafe_markup}]")),
        ] {
            assert_eq!(sketch(&Prose::read(markdown).content), expected);
        }
    }

    #[test]
    fn deep_nesting_stays_as_written() {
        let drawn = sketch(&Prose::read("- ".repeat(50_000) + "a\n\nb").content);
        assert_eq!(drawn.matches('[').count(), MAX_DEPTH + 1);
        assert!(drawn.contains("- - a") && drawn.ends_with("P[b]"));
    }
}
