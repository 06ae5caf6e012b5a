export { avatar, colorOf } from "./avatar.js";
export { type AvatarOptions, drawAvatars, mountAvatars } from "./stack.js";
