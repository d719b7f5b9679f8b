import type { Editor } from "./editor";

/** Has the editor open folders untrusted from now on, as it does for users. The rig starts it with trust turned off. */
export async function enableWorkspaceTrust({ page, authority }: Editor): Promise<void> {
  await page.route(`http://${authority}/?*`, async (route) => {
    const response = await route.fetch();
    const body = (await response.text()).replace(/(enableWorkspaceTrust&quot;:)false/, "$1true");
    await route.fulfill({ response, body });
  });
}
