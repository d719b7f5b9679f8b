import { randomBytes } from "node:crypto";
import * as vscode from "vscode";

/** The toolkit adds one empty style element. This is the hash of nothing. */
const EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='";

/** Loads a bundle of dist/webview into a webview that may run and fetch nothing else. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, bundle: string, title: string): void {
  const folder = vscode.Uri.joinPath(extensionUri, "dist", "webview");
  const asset = (extension: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, `${bundle}.${extension}`)).toString();
  const nonce = randomBytes(16).toString("base64");
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource} ${EMPTY_STYLE}; font-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <link rel="stylesheet" href="${asset("css")}">
  </head>
  <body><script type="module" nonce="${nonce}" src="${asset("js")}"></script></body>
</html>`;
}
