export type { DraftStorage } from "../stash.js";
export type { Locale } from "./grid/engine.js";
export { ENGLISH, type Labels } from "./labels.js";
export type { ReadOnlyReason } from "./sync/desk.js";
export type { Notice } from "./sync/notices.js";
export {
  mountWorkbook,
  type Unsaved,
  type Workbook,
  type WorkbookOptions,
  type WorkbookSaveStatus,
} from "./workbook.js";
