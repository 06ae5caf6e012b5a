import { SHEET_VIEWPORT_KEY, SheetSkeletonManagerService } from "@univerjs/preset-sheets-core";
import type { Mark } from "../model/marks.js";
import type { Engine } from "./engine.js";

export interface Legend {
  colorOf(user: string): string;
  textOf(mark: Mark): string | undefined;
}

/** How one axis of the sheet lies on the screen, in the sheet's pixels. */
interface Ruler {
  /** Where each line ends, not counting the header. */
  ends: number[];
  header: number;
  frozen: number;
  scroll: number;
}

/** A name is put below its mark if it has less room than this above. */
const NAME_HEIGHT = 18;

/**
 * Draws other people's selections, locks and drafts over the grid. They are elements, so they are
 * text to a screen reader, and Univer does not erase them as it does its own highlights.
 */
export class Overlay {
  readonly #engine: Engine;
  readonly #dom = element("collabhub-marks");
  #drawn: { mark: Mark; dom: HTMLElement }[] = [];
  #signature = "";

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Call it once Univer has put its canvas on the page. */
  attach(): void {
    const { render } = this.#engine;
    render?.engine.getCanvasElement().after(this.#dom);
    render?.scene.afterRender$.subscribe(() => this.#place());
  }

  show(marks: Mark[], { colorOf, textOf }: Legend): void {
    const signature = JSON.stringify(marks.map((mark) => [mark, textOf(mark)]));
    if (signature === this.#signature) return;
    this.#signature = signature;
    this.#drawn = marks.map((mark) => {
      const dom = element(`collabhub-mark collabhub-${mark.type}`);
      const name = textOf(mark);
      dom.style.setProperty("--collabhub-person", colorOf(mark.user));
      if (name !== undefined) dom.append(element("collabhub-name", name));
      if (mark.draft !== undefined) dom.append(element("collabhub-draft", mark.draft));
      return { mark, dom };
    });
    this.#dom.replaceChildren(...this.#drawn.map(({ dom }) => dom));
    this.#place();
  }

  #place(): void {
    const { render, activeSheet } = this.#engine;
    const skeleton =
      this.#drawn.length && render?.with(SheetSkeletonManagerService).getCurrentSkeleton();
    const viewport = render?.scene.getViewport(SHEET_VIEWPORT_KEY.VIEW_MAIN);
    if (!render || !skeleton || !viewport) return;
    const { scaleX: zoom } = render.scene.getAncestorScale();
    const { xSplit, ySplit } = activeSheet.getFreeze();
    const rows: Ruler = {
      ends: skeleton.rowHeightAccumulation,
      header: skeleton.columnHeaderHeightAndMarginTop,
      frozen: ySplit,
      scroll: viewport.viewportScrollY,
    };
    const columns: Ruler = {
      ends: skeleton.columnWidthAccumulation,
      header: skeleton.rowHeaderWidthAndMarginLeft,
      frozen: xSplit,
      scroll: viewport.viewportScrollX,
    };
    this.#dom.style.setProperty("--collabhub-zoom", String(zoom));
    for (const { mark, dom } of this.#drawn) {
      const [top, height] = measure(rows, mark.area[0], mark.area[2]);
      const [left, width] = measure(columns, mark.area[1], mark.area[3]);
      dom.hidden = width <= 0 || height <= 0;
      dom.classList.toggle("collabhub-at-top", (top - rows.header) * zoom < NAME_HEIGHT);
      for (const [side, value] of Object.entries({ top, left, width, height })) {
        dom.style.setProperty(side, `${value * zoom}px`);
      }
    }
  }
}

/** Returns the start and size of what can be seen from one line to another. */
function measure(
  { ends, header, frozen, scroll }: Ruler,
  first: number,
  last: number,
): [number, number] {
  const startOf = (index: number) => ends[Math.min(index, ends.length) - 1] ?? 0;
  const onScreen = (position: number, isFrozen: boolean) =>
    header + (isFrozen ? position : Math.max(position - scroll, startOf(frozen)));
  const start = onScreen(startOf(first), first < frozen);
  return [start, onScreen(startOf(last + 1), last < frozen) - start];
}

function element(className: string, text = ""): HTMLElement {
  return Object.assign(document.createElement("div"), { className, textContent: text });
}
