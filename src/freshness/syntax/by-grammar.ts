import type { SyntaxNode, Tree } from "@lezer/common";
import { lastPart } from "../../model/entry/citations.js";
import { type DefinedStretch, endByIndentation } from "./by-lines.js";
import type { Language } from "./languages.js";
import type { Stretch } from "./tokens.js";

const STRINGS = /^((Template|Format|Raw)?String|(String|Char|Character)Literal|TextBlock|Char|Rune|AttributeValue)$/;
const FUNCTIONS =
  /^(Function(Declaration|Expression|Definition|Decl|Literal|Item)|ArrowFunction|Method(Declaration|Decl))$/;
/** These belong to the definition inside them: `export`, a decorator, an attribute, a template's parameters. */
const WRAPPERS = /^(ExportDeclaration|AmbientDeclaration|DecoratedStatement|AttributeItem|TemplateDeclaration)$/;
/** Inside any other expression, parentheses may decide the order of operations. */
const WHOLE_EXPRESSION =
  /(Statement|Declaration|Declarator|Decl|Spec)$|^(ArgList|Property|ArrowFunction|Assignment|JSXEscape)/;

export interface Syntax {
  stretches: Stretch[];
  definitions: DefinedStretch[];
  hasErrors: boolean;
}

/** Finds the comments, strings and definitions in a file's syntax tree. */
export function readTree(tree: Tree, text: string, language: Language): Syntax {
  const stretches: Stretch[] = [];
  const definitions: DefinedStretch[] = [];
  const errors: number[] = [];
  const around: { name: string; to: number }[] = [];
  let functionEnd = 0;

  function define(node: SyntaxNode): void {
    const isLocal = node.from < functionEnd && language.variables.includes(node.name) && !holdsFunction(node);
    const names = namesOf(node, text, language).filter((name) => !isLocal || /^[A-Z][A-Z\d_]+$/.test(name));
    while ((around.at(-1)?.to ?? Number.POSITIVE_INFINITY) <= node.from) around.pop();
    const owner = ownerOf(node, text);
    const qualified = (name: string | undefined) => [around.at(-1)?.name, owner, name].filter(Boolean).join(".");
    definitions.push(...names.map((name) => ({ name: qualified(name), ...extentOf(node) })));
    if (names.length > 0 || owner) around.push({ name: qualified(names[0]), to: node.to });
  }

  tree.iterate({
    enter(cursor) {
      const { name, from, to } = cursor;
      if (cursor.type.isError) errors.push(from);
      if (name.endsWith("Comment") || STRINGS.test(name)) {
        stretches.push({ from, to, type: name.endsWith("Comment") || isDocstring(cursor.node) ? "ignored" : "string" });
        return false;
      }
      if (name in language.definitions || name === "ImplItem") define(cursor.node);
      if (name === "EnumBody") definitions.push(...enumMembers(cursor.node, text, around.at(-1)?.name));
      if (FUNCTIONS.test(name)) functionEnd = Math.max(functionEnd, to);
      if ((name === "(" || name === ")") && isOptional(cursor.node.parent))
        stretches.push({ from, to, type: "ignored" });
      return true;
    },
    leave({ name, to }) {
      if (name === "Body") stretches.push({ from: to, to, type: "block-end" });
    },
  });

  // After an error the parser can only guess where a definition ends.
  for (const definition of definitions) {
    const { name, from, to } = definition;
    if (!errors.some((offset) => offset >= from && offset <= to)) continue;
    const named = text.indexOf(lastPart(name), from);
    definition.to = endByIndentation(text, Math.max(from, named));
  }
  return { stretches, definitions, hasErrors: errors.length > 0 };
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

const sourceOf = ({ from, to }: SyntaxNode, text: string) => text.slice(from, to);

function namesOf(node: SyntaxNode, text: string, { definitions, variables }: Language): string[] {
  const children = childrenOf(node);
  // In C, `struct point` without a body refers to a type, and of the directives only `#define` defines.
  if (node.name.endsWith("Specifier") && !children.some(({ name }) => name.endsWith("List"))) return [];
  if (node.name === "PreprocDirective" && !/^#\s*define\b/.test(sourceOf(node, text))) return [];
  const assigned = children.findLast(({ name }) => name === "AssignOp" || name === "Equals");
  const valueFrom = /^Assign/.test(node.name) && assigned ? assigned.from : node.to;
  const named = children.filter(({ name, from }) => definitions[node.name]?.includes(name) && from < valueFrom);
  return named.slice(0, variables.includes(node.name) ? undefined : 1).flatMap((child) => {
    // A declarator has more than the name, as in `*Client::refresh(int tries)`.
    const name = /[~\p{L}_$][\p{L}\p{N}_$]*(?:(?:::|\.)[~\p{L}\p{N}_$]+)*/u.exec(sourceOf(child, text))?.[0];
    return name?.replaceAll("::", ".").replace(/^(module\.)?exports\.|\bprototype\./, "") ?? [];
  });
}

/** The type that a Go method or a Rust `impl` block belongs to. */
function ownerOf(node: SyntaxNode, text: string): string | undefined {
  const receiver = node.name === "MethodDecl" && node.getChild("Parameters");
  const implemented =
    node.name === "ImplItem" && childrenOf(node).findLast(({ name }) => /Type(Identifier)?$/.test(name));
  const type = receiver || implemented;
  return type ? /(\w+)\s*(?:[[<)]|$)/.exec(sourceOf(type, text))?.[1] : undefined;
}

function extentOf(node: SyntaxNode): { from: number; to: number } {
  // A Go constant with no value takes it from its place in the list.
  if (node.name === "ConstSpec" && !node.getChild("=")) return { from: node.parent?.from ?? node.from, to: node.to };
  const { from, to } = node.parent && WRAPPERS.test(node.parent.name) ? node.parent : node;
  return { from, to };
}

function enumMembers(body: SyntaxNode, text: string, owner = ""): DefinedStretch[] {
  const children = childrenOf(body);
  return body.getChildren("PropertyName").map((member) => ({
    name: `${owner}.${sourceOf(member, text)}`,
    from: member.from,
    to: children.find(({ name, from }) => from >= member.to && (name === "," || name === "}"))?.from ?? member.to,
  }));
}

function holdsFunction(node: SyntaxNode): boolean {
  return childrenOf(node).some(({ name }) => FUNCTIONS.test(name) || name === "Block");
}

/** A string that stands alone in a Python block is a comment. */
function isDocstring({ parent }: SyntaxNode): boolean {
  return parent?.name === "ExpressionStatement" && parent.parent?.name === "Body";
}

/** Whether the parentheses of this node are of the kind that formatters add and remove. */
function isOptional(node: SyntaxNode | null): boolean {
  const outer = node?.parent?.name ?? "";
  if (node?.name === "ParamList") return outer === "ArrowFunction";
  return node?.name === "ParenthesizedExpression" && WHOLE_EXPRESSION.test(outer);
}
