import { createElement, type ReactNode, useEffect, useRef } from "react";
import { type AvatarOptions, drawAvatars } from "../avatars/index.js";
import { useSelector } from "./selector.js";

/** The avatar stack. It needs `@collabhub/client/avatars.css`. */
export function Avatars({ max, titleOf, decorate }: AvatarOptions): ReactNode {
  const element = useRef<HTMLElement>(null);
  const crowd = useSelector(({ users, unlisted }) => ({ users, unlisted }), {
    users: [],
    unlisted: 0,
  });
  useEffect(() => {
    if (element.current) drawAvatars(element.current, crowd, { max, titleOf, decorate });
  }, [crowd, max, titleOf, decorate]);
  return createElement("span", { ref: element });
}
