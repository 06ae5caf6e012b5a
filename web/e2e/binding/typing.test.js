import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useNewsroom } from "./support/newsroom.js";
import { eventually } from "./support/writer.js";

const MINE = "You are editing";
const ANNS = "Ann is editing";

describe("writing", () => {
  const newsroom = useNewsroom();
  const alone = async (t, ...parts) => {
    const story = await newsroom.story(...parts);
    return { story, ann: await newsroom.open(t, story, "Ann") };
  };

  test("an empty article is written from its headline down, with Markdown shortcuts", async (t) => {
    const { story, ann } = await alone(t);
    const placeholder = () => getComputedStyle(document.querySelector("h1"), "::before").content;
    assert.equal(await ann.run(placeholder), '"Headline"');
    await ann.has("saveStatus", "saved");
    await ann.page.locator("h1").click();
    await ann.type("Flood\n## Damage\n- roads\nbridges");
    await ann.press("Tab");
    await ann.type("\n\n\n1. first\n\n> It rose fast\n# Next");
    await ann.press("Control+s");
    await ann.has("saveStatus", "saved");

    const parts = await story.parts();
    assert.deepEqual(await story.texts(), [
      "Flood",
      "Damage",
      "roads\nbridges",
      "first",
      "It rose fast",
      "Next",
    ]);
    assert.equal(
      parts.map(({ type }) => type).join(" "),
      "headline subheading list list quote headline",
    );
    assert.deepEqual(
      parts[2].content.map(({ attrs }) => attrs.indent),
      [0, 1],
    );
    assert.deepEqual([parts[2].attrs.ordered, parts[3].attrs.ordered], [false, true]);
  });

  test("Backspace takes back a shortcut, leaves a list, and joins lines", async (t) => {
    const { ann } = await alone(t, "one");
    await ann.typeIn(0, "\n- ");
    await ann.press("Backspace");
    await ann.sees("one", "- ");
    await ann.press("Backspace", "Backspace");
    await ann.type("- a\nb\nc");
    await ann.goTo(1, 3);
    await ann.press("Backspace");
    await ann.sees("one", "a", "b", "c");
    assert.deepEqual(await ann.types(), ["paragraph", "list", "paragraph", "list"]);
    await ann.press("Backspace");
    await ann.type("-");
    await ann.press("End", "Delete");
    await ann.sees("one", "a-bc");
  });

  test("a split and a merge lock both parts, and keep the upper key", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "onetwo", "three", "four");
    await ann.goTo(0, 3);
    await ann.press("Enter");
    await ann.goTo(3, 0);
    await ann.press("Backspace");
    await ann.seesLocks(MINE, MINE, MINE);
    await ben.seesLocks(ANNS, ANNS, ANNS, "Ann is deleting this");
    await ben.sees("one", "two", "threefour", "four");

    await ann.save();
    await ben.sees("one", "two", "threefour");
    const keys = (await story.parts()).map(({ key }) => key);
    assert.deepEqual([keys[0], keys[2]], story.keys.slice(0, 2));
  });

  test("the toolbar's commands change types, images, links and the order", async (t) => {
    const { story, ann, ben } = await newsroom.pair(t, "one", "two", "three");
    const src = `${newsroom.servers.site.url}/picture.svg`;
    await ann.goTo(0);
    assert.ok(await ann.command("setType", "teaser"));
    assert.ok(!(await ann.command("insertImage", { src: "javascript:alert(1)" })));
    assert.ok(await ann.command("insertImage", { src }));
    await ann.type("The river\nbelow");
    await ann.page.locator("figure img").click();
    assert.ok(await ann.command("setImage", { alt: "Water", size: "wide" }));
    assert.deepEqual(await ann.run(() => article.current.image), {
      src,
      alt: "Water",
      size: "wide",
    });
    await ann.goTo(3);
    assert.ok(await ann.command("deletePart"));
    await ann.goTo(3);
    assert.ok(await ann.command("move", "up"));
    await ann.press("Shift+Home");
    await eventually(() => ann.run(() => article.editor.state.selection.empty), false);
    assert.ok(!(await ann.command("setLink", "javascript:alert(1)")));
    assert.ok(await ann.command("setLink", "https://example.com/"));
    await ann.press("Control+b");
    assert.equal(await ann.run(() => article.current.link), "https://example.com/");

    await ann.save();
    await ben.sees("one", "The river", "three", "below");
    const [teaser, image, linked] = await story.parts();
    assert.deepEqual([teaser.type, image.attrs], ["teaser", { src, alt: "Water", size: "wide" }]);
    assert.deepEqual(linked.content[0].marks.map(({ type }) => type).sort(), ["bold", "link"]);
  });

  test("everything can be selected and typed over, and that can be undone", async (t) => {
    const { story, ann } = await alone(t, "one", "two");
    await ann.goTo(0);
    await ann.press("Control+a");
    await ann.type("x");
    await ann.sees("x");
    await ann.save();
    assert.deepEqual(await story.texts(), ["x"]);
    await ann.press("Control+z");
    await ann.sees("one", "two");
    await ann.save();
    assert.deepEqual(await story.texts(), ["one", "two"]);
    assert.ok(await ann.run(() => article.editor.chain().focus().redo().run()));
    await ann.sees("x");
  });

  test("undo stops at a locked part, and passes over one that someone else has changed", async (t) => {
    const { ann, ben } = await newsroom.pair(t, "one", "two");
    await ann.goTo(0);
    await ann.paste({ plain: " first" });
    await ann.goTo(1);
    await ann.paste({ plain: " second" });
    await ann.save();
    await ben.seesLocks();
    await ben.sees("one first", "two second");
    await ben.typeIn(1, " Ben");
    await ann.seesLocks("Ben is editing");
    await ann.press("Control+z");
    assert.equal((await ann.told("blocked")).name, "Ben");

    await ben.save();
    await ann.seesLocks();
    await ann.press("Control+z");
    await ann.sees("one", "two second Ben");
  });

  test("the arrow keys pass the symbols, and go through a locked part", async (t) => {
    const { ann, ben } = await newsroom.pair(t, "a", "b", "c");
    await ben.typeIn(1, "!\nnew");
    await ann.typeIn(2, "?");
    await ann.sees("a", "b!", "new", "c?");
    const caret = () => ann.run(() => article.editor.state.selection.$head.parent.textContent);
    await ann.goTo(0);
    for (const [keys, text] of [
      [["ArrowRight"], "b!"],
      [["End", "ArrowRight"], "c?"],
      [["ArrowLeft"], "b!"],
      [["ArrowUp"], "a"],
      [["ArrowDown"], "b!"],
      [["ArrowDown"], "c?"],
      [["ArrowUp"], "b!"],
    ]) {
      await ann.press(...keys);
      await eventually(caret, text);
    }
  });

  test("words that are copied from a caption come without the image", async (t) => {
    const image = { type: "image", content: [{ type: "text", text: "river" }] };
    const { ann } = await alone(t, image);
    await ann.run(() => article.editor.commands.setTextSelection({ from: 1, to: 4 }));
    await ann.run(() => article.editor.view.focus());
    await ann.press("Control+c");
    await ann.click("Add a paragraph below");
    await ann.press("Control+v");
    await ann.sees("river", "riv");
    assert.deepEqual(await ann.types(), ["image", "paragraph"]);
  });

  const PASTES = {
    Word: [
      `<html><head><style>p{color:red}</style></head><body><h1>Title</h1>
       <p class=MsoNormal style='margin:0'>Plain <b>bold</b><o:p></o:p></p>
       <p style='mso-list:l0 level1 lfo1'><![if !supportLists]><span style='mso-list:Ignore'>1.<span>&nbsp; </span></span><![endif]>one</p>
       <p style='mso-list:l0 level2 lfo1'><span style='mso-list:Ignore'>a.&nbsp;</span>deeper</p>
       <p><img src="file:///C:/clip.png" alt="Chart">after</p></body></html>`,
      [
        "headline: Title",
        "paragraph: Plain bold",
        "list: one\ndeeper",
        "image: ",
        "paragraph: after",
      ],
      ["bold"],
    ],
    "Google Docs": [
      `<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1"><h2><span>Sub</span></h2>
       <p><span style="font-weight:700;white-space:pre-wrap">heavy</span><span style="font-weight:400"> light</span></p><br>
       <ul><li aria-level="1"><p>a</p></li><ul><li aria-level="2"><p>b</p></li></ul></ul></b>`,
      ["subheading: Sub", "paragraph: heavy light", "list: a\nb"],
      ["heavy"],
    ],
    "a web page": [
      `<div>loose <a href="javascript:alert(1)">bad</a> <a href="/x">relative</a><script>alert(1)</script></div>
       <blockquote><p>q1</p><p>q2</p></blockquote>
       <ol><li>1<ul><li>2<ul><li>3<ul><li>4<ul><li>5</li></ul></li></ul></li></ul></li></ul></li></ol>
       <table><caption>Votes</caption><tr><th>A</th><td><p>B</p><p>C</p></td></tr><tr><td>D</td> <td>E</td></tr></table>
       <figure><img src="data:image/png;base64,AA"><figcaption>cap</figcaption></figure><pre>x\n  y</pre>`,
      [
        "paragraph: loose bad relative",
        "quote: q1",
        "quote: q2",
        "list: 1\n2\n3\n4\n5",
        "paragraph: Votes",
        "paragraph: A | B\nC",
        "paragraph: D | E",
        "image: cap",
        "paragraph: x\n  y",
      ],
      ["A"],
    ],
  };

  for (const [source, [html, expected, bold]] of Object.entries(PASTES)) {
    test(`a paste from ${source} becomes allowed parts, with all of its text`, async (t) => {
      const { story, ann } = await alone(t, { type: "paragraph" });
      await ann.goTo(0);
      await ann.paste({ html });
      await ann.save();
      const [parts, texts] = [await story.parts(), await story.texts()];
      assert.deepEqual(
        parts.map(({ type }, index) => `${type}: ${texts[index]}`),
        expected,
      );
      assert.deepEqual(await ann.page.locator("strong").allTextContents(), bold);
      assert.equal(await ann.page.locator("a").count(), 0);
    });
  }

  test("parts that are copied and pasted keep their types, under new keys", async (t) => {
    const teaser = { type: "teaser", content: [{ type: "text", text: "two  spaces" }] };
    const { story, ann } = await alone(t, "one", teaser, "three");
    await ann.goTo(0);
    await ann.press("Control+a", "Control+c");
    await ann.typeIn(2, "\n");
    await ann.press("Control+v");
    await ann.sees("one", "two  spaces", "three", "one", "two  spaces", "three");
    await ann.save();
    const parts = await story.parts();
    assert.deepEqual([parts.length, parts[4].type], [6, "teaser"]);
  });

  test("a paste of more parts than one may lock is saved whole", async (t) => {
    const { story, ann } = await alone(t, "start ", "end");
    const lines = Array.from({ length: 1200 }, (_, index) => `line ${index}`);
    await ann.goTo(0);
    await ann.paste({ plain: lines.join("\n") });
    await ann.typeIn(1200, "!");
    await eventually(() => ann.run((key) => doc.lockOf(key).state, story.keys[1]), "mine");
    await ann.save();
    assert.deepEqual(await story.texts(), ["start line 0", ...lines.slice(1), "end!"]);
  });
});
