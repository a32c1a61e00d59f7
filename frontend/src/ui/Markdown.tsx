import "./markdown.css";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { createElement, Fragment, memo, type ReactNode } from "react";
import { Boundary } from "./Boundary";
import { ExternalLink } from "./ExternalLink";

// Parsing can be quadratic, and a body may be a megabyte that an agent wrote.
const longestParsed = 50_000;

/** Renders untrusted Markdown as React elements. No HTML is ever parsed and no image is loaded. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const verbatim = <p className="verbatim">{text}</p>;
  return (
    <div className="markdown" dir="auto">
      <Boundary key={text} fallback={() => verbatim}>
        {text.length > longestParsed ? verbatim : <Parsed text={text} />}
      </Boundary>
    </div>
  );
});

function Parsed({ text }: { text: string }) {
  return render(Lexer.lex(text));
}

/** Siblings that never reorder, and so need no keys. */
const inOrder = (nodes: ReactNode[]) => createElement(Fragment, null, ...nodes);

const render = (tokens: Token[]): ReactNode => inOrder(tokens.map((token) => node(token as MarkedToken)));

function node(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{render(token.tokens)}</p>;
    case "heading":
      return token.depth <= 2 ? <h3>{render(token.tokens)}</h3> : <h4>{render(token.tokens)}</h4>;
    case "blockquote":
      return <blockquote>{render(token.tokens)}</blockquote>;
    case "list": {
      const items = inOrder(token.items.map(node));
      return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
    }
    case "list_item":
      return <li className={token.task ? "checkable" : undefined}>{render(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token);
    case "code":
      return (
        <pre>
          <code>{token.text}</code>
        </pre>
      );
    case "codespan":
      return <code>{token.text}</code>;
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, render(token.tokens));
    case "br":
    case "hr":
      return createElement(token.type);
    case "link":
      return <ExternalLink to={token.href}>{render(token.tokens)}</ExternalLink>;
    case "image":
      return <ExternalLink to={token.href}>{`Image: ${token.text || token.href}`}</ExternalLink>;
    case "html":
      return token.block ? <p className="verbatim">{token.text}</p> : token.text;
    case "text":
      return token.tokens ? render(token.tokens) : token.text;
    case "escape":
      return token.text;
  }
}

function table({ header, rows }: Tokens.Table) {
  const cell = ({ header, align, tokens }: Tokens.TableCell) =>
    createElement(header ? "th" : "td", { style: { textAlign: align ?? "start" } }, render(tokens));
  const row = (cells: Tokens.TableCell[]) => <tr>{inOrder(cells.map(cell))}</tr>;
  return (
    <table>
      <thead>{row(header)}</thead>
      <tbody>{inOrder(rows.map(row))}</tbody>
    </table>
  );
}
