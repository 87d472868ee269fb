import type { Parser } from "@lezer/common";

/** What memnyx needs to know of a Lezer grammar. The names are those of its nodes. */
export interface Language {
  /** Each grammar is a chunk of its own, which only a file in that language loads. */
  load(): Promise<Parser>;
  /** The nodes that define something, each with the children that may be its name. */
  definitions: Record<string, string[]>;
  /** Those of them that are variables, of which a function's own are left out. */
  variables: string[];
  optionalSemicolons?: boolean;
}

const SCRIPT = {
  definitions: {
    FunctionDeclaration: ["VariableDefinition"],
    ClassDeclaration: ["VariableDefinition"],
    NamespaceDeclaration: ["VariableDefinition"],
    VariableDeclaration: ["VariableDefinition"],
    AssignmentExpression: ["MemberExpression"],
    InterfaceDeclaration: ["TypeDefinition"],
    TypeAliasDeclaration: ["TypeDefinition"],
    EnumDeclaration: ["TypeDefinition"],
    MethodDeclaration: ["PropertyDefinition", "PrivatePropertyDefinition"],
    PropertyDeclaration: ["PropertyDefinition", "PrivatePropertyDefinition"],
    Property: ["PropertyDefinition"],
    PropertyType: ["PropertyDefinition"],
    MethodType: ["PropertyDefinition"],
  },
  variables: ["VariableDeclaration", "AssignmentExpression", "Property", "PropertyType", "MethodType"],
  optionalSemicolons: true,
};

const script = (dialect: string): Language => ({
  ...SCRIPT,
  load: async () => (await import("@lezer/javascript")).parser.configure({ dialect }),
});

const PYTHON: Language = {
  load: async () => (await import("@lezer/python")).parser,
  definitions: {
    FunctionDefinition: ["VariableName"],
    ClassDefinition: ["VariableName"],
    TypeDefinition: ["VariableName"],
    AssignStatement: ["VariableName"],
  },
  variables: ["AssignStatement"],
  optionalSemicolons: true,
};

const GO: Language = {
  load: async () => (await import("@lezer/go")).parser,
  definitions: {
    FunctionDecl: ["DefName"],
    MethodDecl: ["FieldName"],
    TypeSpec: ["DefName"],
    ConstSpec: ["DefName"],
    VarSpec: ["DefName"],
    FieldDecl: ["FieldName"],
    MethodElem: ["FieldName"],
  },
  variables: ["ConstSpec", "VarSpec", "FieldDecl"],
  optionalSemicolons: true,
};

const RUST: Language = {
  load: async () => (await import("@lezer/rust")).parser,
  definitions: {
    FunctionItem: ["BoundIdentifier"],
    ConstItem: ["BoundIdentifier"],
    StaticItem: ["BoundIdentifier"],
    ModItem: ["BoundIdentifier"],
    StructItem: ["TypeIdentifier"],
    UnionItem: ["TypeIdentifier"],
    EnumItem: ["TypeIdentifier"],
    TraitItem: ["TypeIdentifier"],
    TypeItem: ["TypeIdentifier"],
    EnumVariant: ["Identifier"],
    FieldDeclaration: ["FieldIdentifier"],
    MacroDefinition: ["Identifier"],
  },
  variables: [],
};

const JAVA: Language = {
  load: async () => (await import("@lezer/java")).parser,
  definitions: {
    ClassDeclaration: ["Definition"],
    InterfaceDeclaration: ["Definition"],
    EnumDeclaration: ["Definition"],
    RecordDeclaration: ["Definition"],
    AnnotationTypeDeclaration: ["Identifier"],
    MethodDeclaration: ["Definition"],
    ConstructorDeclaration: ["Definition"],
    EnumConstant: ["Definition"],
    FieldDeclaration: ["VariableDeclarator"],
    ConstantDeclaration: ["VariableDeclarator"],
  },
  variables: ["FieldDeclaration", "ConstantDeclaration"],
};

const DECLARATORS = ["Function", "Pointer", "Reference", "Array", "Init", "Parenthesized"].map(
  (kind) => `${kind}Declarator`,
);

const C: Language = {
  load: async () => (await import("@lezer/cpp")).parser,
  definitions: {
    FunctionDefinition: DECLARATORS,
    Declaration: [...DECLARATORS, "Identifier"],
    FieldDeclaration: [...DECLARATORS, "FieldIdentifier"],
    TypeDefinition: [...DECLARATORS, "TypeIdentifier"],
    AliasDeclaration: ["TypeIdentifier"],
    StructSpecifier: ["TypeIdentifier"],
    ClassSpecifier: ["TypeIdentifier"],
    UnionSpecifier: ["TypeIdentifier"],
    EnumSpecifier: ["TypeIdentifier"],
    Enumerator: ["Identifier"],
    NamespaceDefinition: ["Identifier"],
    PreprocDirective: ["Identifier"],
  },
  variables: ["Declaration", "FieldDeclaration", "TypeDefinition"],
};

const BY_EXTENSION: [RegExp, Language][] = [
  [/^[cm]?ts$/, script("ts")],
  [/^tsx$/, script("ts jsx")],
  [/^([cm]?js|jsx)$/, script("jsx")],
  [/^pyi?$/, PYTHON],
  [/^go$/, GO],
  [/^rs$/, RUST],
  [/^java$/, JAVA],
  [/^([ch](pp|xx)?|cc|hh)$/, C],
];

export function extensionOf(path: string): string {
  return /[^/.]*$/.exec(path)?.[0].toLowerCase() ?? "";
}

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.find(([pattern]) => pattern.test(extensionOf(path)))?.[1];
}

/** A document defines nothing: `guide.md#setup` names a heading. */
export function isProse(path: string): boolean {
  return /^(md|mdx|mdc|markdown|txt|rst|adoc|html)$/.test(extensionOf(path));
}
