import type { Article } from "../../src/tiptap/index.js";
import { updateAll, type View } from "../shell/view.js";
import { iconButton } from "../ui/controls.js";
import { h, moveFocus, whenChanged } from "../ui/dom.js";
import { type IconName, icon } from "../ui/icons.js";
import { menu } from "../ui/popover.js";
import { strings } from "./i18n/strings.js";
import { editImage, insertImage } from "./image-dialog.js";
import { editLink } from "./link-dialog.js";

const MARKS = ["bold", "italic", "underline", "strike", "code"] as const;
const TEXT_TYPES = [
  "paragraph",
  "headline",
  "teaser",
  "subheading",
  "quote",
  "bulletList",
  "orderedList",
] as const;

interface Tool {
  icon: IconName;
  label: string;
  run(): void;
  enabled(): boolean;
  pressed?(): boolean;
}

export function toolbarView(article: Article): View {
  const { toolbar: text, link, image } = strings();
  const { editor, commands } = article;
  const chain = () => editor.chain().focus();
  const inArticle = () => article.readOnly === undefined;
  const inPart = () => article.current?.editable === true;
  const onPart = (name: IconName, label: string, run: () => void) =>
    toolView({ icon: name, label, run, enabled: inPart });

  const marks = MARKS.map((mark) =>
    toolView({
      icon: mark,
      label: text.marks[mark],
      run: () => chain().toggleMark(mark).run(),
      enabled: inPart,
      pressed: () => editor.isActive(mark),
    }),
  );
  const history = (["undo", "redo"] as const).map((step) =>
    toolView({
      icon: step,
      label: text[step],
      run: () => chain()[step]().run(),
      enabled: inArticle,
    }),
  );
  const groups = [
    [typeMenu(article)],
    [...marks, onPart("link", link.heading, () => editLink(article))],
    [
      addMenu(article),
      toolView({
        icon: "image",
        label: image.heading,
        run: () => editImage(article),
        enabled: inArticle,
      }),
    ],
    [
      onPart("up", text.moveUp, () => commands.move("up")),
      onPart("down", text.moveDown, () => commands.move("down")),
      onPart("trash", text.deletePart, () => commands.deletePart()),
    ],
    history,
  ];

  const element = h(
    "div",
    { className: "toolbar", role: "toolbar", ariaLabel: text.name },
    ...groups.map((views) =>
      h("div", { className: "group" }, ...views.map((view) => view.element)),
    ),
  );
  makeOneTabStop(element);
  return { element, update: () => updateAll(groups.flat()) };
}

function toolView({ icon: name, label, run, enabled, pressed }: Tool): View {
  const element = iconButton(name, label, () => enabled() && run());
  const draw = whenChanged((isEnabled: boolean, isPressed?: boolean) => {
    element.ariaDisabled = String(!isEnabled);
    if (isPressed !== undefined) element.ariaPressed = String(isPressed);
  });
  return { element, update: () => draw(enabled(), pressed?.()) };
}

function typeMenu(article: Article): View {
  const { types, partType } = strings().toolbar;
  const name = h("span");
  const opener = h("button", { className: "part-type" }, name, icon("chevron"));
  const element = menu(opener, () => [
    TEXT_TYPES.map((type) => ({
      label: types[type],
      chosen: type === article.current?.type,
      run: () => article.commands.setType(type),
    })),
  ]);
  const draw = whenChanged((type: keyof typeof types, editable: boolean) => {
    name.textContent = types[type];
    opener.ariaLabel = partType(types[type]);
    setEnabled(opener, editable && type !== "image");
  });
  const update = () =>
    draw(article.current?.type ?? "paragraph", article.current?.editable === true);
  return { element, update };
}

function addMenu(article: Article): View {
  const { add, above, below, types } = strings().toolbar;
  const opener = iconButton("plus", add);
  const element = menu(opener, () => [
    [
      { label: above, icon: "up", run: () => article.commands.insertParagraph("above") },
      { label: below, icon: "down", run: () => article.commands.insertParagraph("below") },
      { label: types.image, icon: "image", run: () => insertImage(article) },
    ],
  ]);
  const draw = whenChanged((enabled: boolean) => setEnabled(opener, enabled));
  return { element, update: () => draw(article.readOnly === undefined) };
}

/** A button that is really disabled could not be reached with the arrow keys. */
function setEnabled(opener: HTMLButtonElement, enabled: boolean): void {
  opener.ariaDisabled = String(!enabled);
  opener.popoverTargetAction = enabled ? "toggle" : "hide";
}

/** Tab passes the toolbar in one step, and the arrow keys move within it. */
function makeOneTabStop(toolbar: HTMLElement): void {
  const controls: HTMLElement[] = [...toolbar.querySelectorAll("button")];
  const stopAt = (stop: unknown) => {
    for (const control of controls) control.tabIndex = control === stop ? 0 : -1;
  };
  stopAt(controls[0]);
  for (const control of controls) {
    control.addEventListener("focus", () => stopAt(control));
    // A click leaves the caret and the selection where they are.
    control.addEventListener("mousedown", (event) => event.preventDefault());
  }
  toolbar.addEventListener("keydown", (event) =>
    moveFocus(event, controls, "ArrowLeft", "ArrowRight"),
  );
}
