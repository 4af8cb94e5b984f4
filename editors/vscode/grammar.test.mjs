// Runs the grammar in the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm").buffer);
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync("pdl.tmLanguage.json", "utf8")),
});
const grammar = await registry.loadGrammar("source.pdl");

function colour(text) {
  const scopes = new Map();
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    tokens.forEach((token) => scopes.set(line.slice(token.startIndex, token.endIndex), token.scopes.at(-1)));
    state = ruleStack;
  }
  return { scopes, depth: state.depth };
}

test("a rule is coloured, and so is the MLIR in an example", () => {
  const { scopes } = colour(`def Twice : Pat<(arith.muli $x, 2) where is_even($x.type), $x>; // why
    def : Unchanged<[{
      %sum = llvm.add %a, %b : i32
    }]>;`);
  const expected = {
    Twice: "entity.name.function.pdl",
    "arith.muli": "support.function.op.pdl",
    $x: "variable.other.pdl",
    type: "variable.other.property.pdl",
    where: "keyword.control.pdl",
    "// why": "comment.line.double-slash.pdl",
    "%sum": "variable.other.mlir",
    "llvm.add": "support.function.op.mlir",
    i32: "entity.name.type.mlir",
  };
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((text) => [text, scopes.get(text)])), expected);
});

test("no built-in file ends inside a string or an example", () => {
  const names = readdirSync("../../patterns/lowerings/core").filter((name) => name.endsWith(".pdl"));
  assert.ok(names.length > 5);
  for (const name of names) {
    assert.equal(colour(readFileSync(`../../patterns/lowerings/core/${name}`, "utf8")).depth, 1, name);
  }
});
