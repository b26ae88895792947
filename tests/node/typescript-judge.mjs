// Reads lines of JSON, each [file name, [text, ...]], and answers each with a list: a hash of every text's syntax tree,
// or null for one that is refused. The tree is TypeScript's. Plain JavaScript must also compile in V8, which knows the
// rules that TypeScript leaves to its type checker.
import { hash } from "node:crypto";
import { createInterface } from "node:readline";
import { compileFunction, SourceTextModule } from "node:vm";
import { NodeFlags, SyntaxKind } from "typescript/ast";
import { createFileSystem } from "typescript/fs";
import { API, JsxEmit } from "typescript/sync";

const api = new API({ cwd: "/" });
const compilerOptions = { allowJs: true, jsx: JsxEmit.Preserve, noLib: true, noResolve: true, types: [] };
const ASSOCIATIVE = [SyntaxKind.AmpersandAmpersandToken, SyntaxKind.BarBarToken, SyntaxKind.QuestionQuestionToken];
const GROUPS = [SyntaxKind.ParenthesizedExpression, SyntaxKind.ParenthesizedType];
const MAY_BE_TYPE_ONLY = [SyntaxKind.ImportSpecifier, SyntaxKind.ExportSpecifier, SyntaxKind.ExportDeclaration];
const LISTS = [SyntaxKind.UnionType, SyntaxKind.IntersectionType];
const BLOCKS = [SyntaxKind.SourceFile, SyntaxKind.Block, SyntaxKind.ModuleBlock, SyntaxKind.CaseClause, SyntaxKind.DefaultClause];

function unwrapped(node) {
  while (GROUPS.includes(node.kind)) node = node.expression ?? node.type;
  return node;
}

// What joins the operands of a node whose grouping means nothing.
function joint(node) {
  if (LISTS.includes(node.kind)) return node.kind;
  return node.kind === SyntaxKind.BinaryExpression && ASSOCIATIVE.includes(node.operatorToken.kind) && node.operatorToken.kind;
}

function jsxText(text) {
  const lines = text.split(/[ \t]*\n[ \t]*/);
  return lines.filter(Boolean).join(" ");
}

function describe(written, parent, out) {
  const node = unwrapped(written);
  // In JavaScript, TypeScript makes such nodes of doc comments.
  if (node.flags & NodeFlags.Reparsed) return;
  if (node.kind === SyntaxKind.SemicolonClassElement) return;
  if (node.kind === SyntaxKind.EmptyStatement && BLOCKS.includes(parent.kind)) return;
  if (node.kind === SyntaxKind.JsxText) return void out.push(jsxText(node.text));
  const isFlat = joint(node) && joint(node) === joint(parent);
  const flags = node.flags & (NodeFlags.BlockScoped | NodeFlags.OptionalChain);
  const facts = [node.kind, flags, node.operator, node.phaseModifier, node.keyword, node.token];
  // Other nodes keep in the same bit whether they span lines.
  if (MAY_BE_TYPE_ONLY.includes(node.kind)) facts.push(node.isTypeOnly);
  if (node.kind !== SyntaxKind.SourceFile) facts.push(node.text);
  // In parentheses, "use strict" is no directive.
  if (node.kind === SyntaxKind.StringLiteral && parent.kind === SyntaxKind.ExpressionStatement) facts.push(node === written);
  if (!isFlat) out.push(`(${facts}`);
  node.forEachChild((child) => void describe(child, node, out));
  if (!isFlat) out.push(")");
}

function compiles(text) {
  for (const compile of [() => new SourceTextModule(text), () => compileFunction(text)]) {
    try {
      return Boolean(compile());
    } catch {}
  }
  return false;
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, texts] = JSON.parse(line);
  const files = texts.map((text, index) => [`/${index}/${name}`, text]);
  const rootFiles = files.map(([path]) => path);
  using snapshot = api.createSnapshot({ fileSystem: createFileSystem(files), createPrograms: [{ rootFiles, compilerOptions }] });
  const [program] = snapshot.operation.createdPrograms;
  const meanings = files.map(([path, text]) => {
    if (program.getSyntacticDiagnostics(path).length) return null;
    const out = [name.endsWith(".js") && compiles(text)];
    describe(program.getSourceFile(path), {}, out);
    return hash("sha1", out.join(""));
  });
  api.clearSourceFileCache();
  console.log(JSON.stringify(meanings));
}
api.close();
