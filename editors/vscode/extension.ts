import type { ExtensionContext } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const client = new LanguageClient(
    "puzzlec",
    { command: "puzzlec", args: ["lsp"] },
    { documentSelector: [{ language: "puzzlec" }] },
  );
  context.subscriptions.push(client);
  await client.start();
}
