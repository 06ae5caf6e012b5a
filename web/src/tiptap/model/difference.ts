export interface Piece {
  text: string;
  /** Which of the two texts has it. */
  side: "both" | "current" | "mine";
}

/** Beyond this many comparisons, the differing middle is shown as replaced whole. */
const MOST_COMPARISONS = 4_000_000;

/** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+|./gsu;

/** Compares two texts word by word. */
export function difference(currentText: string, myText: string): Piece[] {
  const current = currentText.match(WORD) ?? ([] as string[]);
  const mine = myText.match(WORD) ?? ([] as string[]);
  const pieces: Piece[] = [];
  const add = (side: Piece["side"], text = "") => {
    const last = pieces.at(-1);
    if (last?.side === side) last.text += text;
    else if (text) pieces.push({ side, text });
  };

  let ending = "";
  while (current.length && current.at(-1) === mine.at(-1)) {
    ending = current.pop() + ending;
    mine.pop();
  }
  let start = 0;
  while (start < current.length && current[start] === mine[start]) add("both", current[start++]);

  const [a, b] = [current.slice(start), mine.slice(start)];
  let [i, j] = [0, 0];
  if (a.length * b.length <= MOST_COMPARISONS) {
    const shared = sharedWords(a, b);
    while (i < a.length && j < b.length) {
      if (a[i] === b[j]) {
        add("both", a[i++]);
        j++;
      } else if (shared(i + 1, j) >= shared(i, j + 1)) add("current", a[i++]);
      else add("mine", b[j++]);
    }
  }
  add("current", a.slice(i).join(""));
  add("mine", b.slice(j).join(""));
  add("both", ending);
  return pieces;
}

/** Tells the length of the longest common subsequence of `a` from `i` and `b` from `j`. */
function sharedWords(a: string[], b: string[]): (i: number, j: number) => number {
  const table = new Uint16Array(a.length * b.length);
  const at = (i: number, j: number) => (j < b.length && table[i * b.length + j]) || 0;
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      table[i * b.length + j] =
        a[i] === b[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  return at;
}
