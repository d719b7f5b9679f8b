import type { Editor } from "./editor";

/** Has the editor open folders untrusted from now on, as it does for users. The rig starts it with trust turned off. */
export async function enableWorkspaceTrust({ page }: Editor): Promise<void> {
  await page.addInitScript(() => {
    const { getAttribute } = Element.prototype;
    Element.prototype.getAttribute = function (name) {
      const value = getAttribute.call(this, name);
      return name === "data-settings" && value ? value.replace(/("enableWorkspaceTrust":)false/, "$1true") : value;
    };
  });
}
