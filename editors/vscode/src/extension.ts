// Starts `patternc lsp` for rule files.

import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const settings = workspace.getConfiguration("patternc");
  const server = { command: settings.get("path", "patternc"), args: ["lsp"] };
  client = new LanguageClient("patternc", server, {
    documentSelector: [{ language: "pdl" }],
    initializationOptions: { includeFolders: settings.get<string[]>("includeFolders", []) },
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.pdl") },
  });
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
