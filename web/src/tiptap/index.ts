export type { DraftStorage } from "../stash.js";
export {
  type Article,
  type ArticleOptions,
  type ArticleSaveStatus,
  type Conflict,
  type CurrentPart,
  mountArticle,
} from "./article.js";
export type { Commands, ImageOptions, ImageSize } from "./editor/commands.js";
export type { PartType, TextType } from "./editor/structure.js";
// Declares the editor's commands `undo` and `redo`.
export type {} from "./editor/surface.js";
export { ENGLISH, type Labels, type NameOf, type Person } from "./labels.js";
export { isImageUrl, isLinkUrl } from "./model/allow-list.js";
export type { ReadOnlyReason } from "./sync/desk.js";
export type { Notice } from "./sync/notices.js";
