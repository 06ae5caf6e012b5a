import { CommandType, type ICommandInfo, type IExecutionOptions } from "@univerjs/presets";
import type { Desk } from "../sync/desk.js";
import { type Engine, veto } from "./engine.js";
import { Gesture, type MutationParams } from "./gesture.js";
import { GestureReader } from "./gesture-reader.js";
import type { Painter } from "./painter.js";
import type { Typist } from "./typist.js";

/** Mutations of what each browser has for itself: the cell's editor, results and fitted heights. */
const PRIVATE =
  /^(doc\.|formula\.mutation\.(?!.*(defined-name|super-table))|sheet\.mutation\.(empty|set-worksheet-row-auto-height)$)/;

/**
 * Everything that the user does to the grid passes here. The mutations of one gesture become one
 * write, and whatever does not is put right by drawing it again from the book.
 */
export class Gate {
  readonly #engine: Engine;
  readonly #desk: Desk;
  readonly #painter: Painter;
  readonly #typist: Typist;
  #gesture: Gesture | undefined;

  constructor(engine: Engine, desk: Desk, painter: Painter, typist: Typist) {
    this.#engine = engine;
    this.#desk = desk;
    this.#painter = painter;
    this.#typist = typist;
    engine.commands.beforeCommandExecuted((command, options) => this.#inspect(command, options));
  }

  /** Ends the gesture, which otherwise happens before the next event or message. */
  flush(): void {
    const gesture = this.#gesture;
    if (!gesture) return;
    this.#gesture = undefined;
    if (gesture.unsupported) this.#desk.notify({ type: "unsupported" });
    else if (!this.#desk.readOnly) this.#write(gesture);
    if (gesture.sheets.size) this.#painter.paintStructure();
    this.#painter.paint(gesture.touches.keys());
  }

  #inspect({ id, type, params }: Readonly<ICommandInfo>, options?: IExecutionOptions): void {
    if (type !== CommandType.MUTATION) return;
    const mutation = (params ?? {}) as MutationParams;
    if (this.#engine.isShowing) {
      // Univer blames a mutation on any command that is running, and may then skip the formulas.
      delete mutation.trigger;
      return;
    }
    if (PRIVATE.test(id) || options?.fromFormula) return;
    if (!this.#gesture) {
      this.#gesture = new Gesture(this.#engine, this.#painter.layout);
      queueMicrotask(() => this.flush());
    }
    if (!this.#gesture.admit(id, mutation)) veto();
  }

  #write(gesture: Gesture): void {
    const { touches, rearranges } = gesture;
    const isTyped = this.#typist.isCommitting;
    const ops = new GestureReader(this.#engine, this.#desk.book, gesture).read(isTyped);
    if (isTyped) {
      this.#typist.commit(ops);
      return;
    }
    if (this.#desk.isBlocked((key) => !!touches.get(key)?.content) || !ops.length) return;
    this.#desk.edit(ops, { precious: !rearranges });
  }
}
