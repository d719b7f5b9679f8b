import type { Source } from "./row";

/** Where in its document a passage is, as it would follow the document's name. */
export function placeOf({ page, record, line }: Source): string {
  return page ? ` p. ${page}` : record ? ` record ${record}` : line ? `:${line}` : "";
}
