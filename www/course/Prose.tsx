// Draws Markdown from its tokens. Nothing becomes HTML, so tags in a lesson stay text.

import { Lexer, type MarkedToken, type Token } from "marked";
import type { ComponentChildren, JSX } from "preact";
import { Code } from "../code/Code";
import "./prose.css";

export function Prose({ text }: { text: string }): JSX.Element {
  return <div class="prose">{drawOrQuote(text, Lexer.lex)}</div>;
}

/** Markdown within a line. */
export function Phrase({ text }: { text: string }): JSX.Element {
  return <span class="prose">{drawOrQuote(text, Lexer.lexInline)}</span>;
}

/** The lexer recurses, and anyone can write a lesson that nests too deeply for it. */
function drawOrQuote(text: string, lex: (text: string) => Token[]): ComponentChildren {
  try {
    return drawAll(lex(text));
  } catch {
    return text;
  }
}

function drawAll(tokens: Token[]): ComponentChildren {
  return (tokens as MarkedToken[]).map(draw);
}

function draw(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "paragraph":
      return <p>{drawAll(token.tokens)}</p>;
    case "heading":
      return (
        <p>
          <strong>{drawAll(token.tokens)}</strong>
        </p>
      );
    case "text":
      return token.tokens ? drawAll(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "strong":
      return <strong>{drawAll(token.tokens)}</strong>;
    case "em":
      return <em>{drawAll(token.tokens)}</em>;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return (
        <pre>{token.lang === "nir" ? <Code text={token.text} /> : <code>{token.text}</code>}</pre>
      );
    case "link":
      return /^https?:/.test(token.href) ? (
        <a href={token.href} title={token.href} target="_blank" rel="noreferrer">
          {drawAll(token.tokens)}
        </a>
      ) : (
        token.raw
      );
    case "list": {
      const items = token.items.map((item) => <li>{drawAll(item.tokens)}</li>);
      return token.ordered ? <ol>{items}</ol> : <ul>{items}</ul>;
    }
    case "table":
      return (
        <table>
          <tr>
            {token.header.map((cell) => (
              <th scope="col">{drawAll(cell.tokens)}</th>
            ))}
          </tr>
          {token.rows.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>{drawAll(cell.tokens)}</td>
              ))}
            </tr>
          ))}
        </table>
      );
    default:
      return token.raw;
  }
}
