/** Whether to take the larger samples that CI has no time for. docs/contributing.md lists them. */
export const IS_LONG = Boolean(process.env.GOLDEN_GOOSE_LONG);
