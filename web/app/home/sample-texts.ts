import type { Language } from "../i18n/language.js";

const en = {
  title: "Sample article",
  headline: "Write it together, and never lose a word",
  teaser:
    "This article is yours to play with. Open it as a second person, and type in both windows.",
  paragraph:
    "An article is made of parts, like this paragraph. Type in one and it is yours: you see a *pen*, while everyone else sees a *padlock* and your words as you write them.",
  stepsHeading: "Things to try",
  steps: [
    "Change this list, and watch the other window.",
    "Click the padlock there, and *ask for the part*.",
    "Press *Save* or Ctrl+S. Your changes are stored, and your parts are free again.",
    "Type something, and reload the page without saving. It is still there.",
  ],
  alt: "A lighthouse at dawn",
  caption: "An image has an address, a caption and one of three sizes.",
  quote: "The first draft only has to exist. The second has to be on time.",
  factsHeading: "Good to know",
  facts: [
    "*Share* makes links for readers and editors.",
    "*Autosave* stores your text as you go, and keeps your parts yours.",
    "The *menu* has exports, the word count and exclusive editing.",
  ],
};

export type SampleText = typeof en;

const de: SampleText = {
  title: "Beispielartikel",
  headline: "Gemeinsam schreiben, kein Wort verlieren",
  teaser:
    "Dieser Artikel ist zum Ausprobieren da. Öffnen Sie ihn als zweite Person und tippen Sie in beiden Fenstern.",
  paragraph:
    "Ein Artikel besteht aus Abschnitten wie diesem. Sobald Sie in einem tippen, gehört er Ihnen: Sie sehen einen *Stift*, alle anderen ein *Schloss* und Ihre Worte, während Sie schreiben.",
  stepsHeading: "Probieren Sie es aus",
  steps: [
    "Ändern Sie diese Liste und beobachten Sie das andere Fenster.",
    "Klicken Sie dort auf das Schloss und *bitten Sie um den Abschnitt*.",
    "Drücken Sie *Speichern* oder Strg+S. Ihre Änderungen sind gesichert, Ihre Abschnitte wieder frei.",
    "Tippen Sie etwas und laden Sie die Seite neu, ohne zu speichern. Es ist noch da.",
  ],
  alt: "Ein Leuchtturm im Morgengrauen",
  caption: "Ein Bild hat eine Adresse, eine Unterschrift und eine von drei Größen.",
  quote: "Die erste Fassung muss nur da sein. Die zweite muss pünktlich sein.",
  factsHeading: "Gut zu wissen",
  facts: [
    "*Teilen* erstellt Links zum Lesen und zum Bearbeiten.",
    "*Automatisches Speichern* sichert Ihren Text laufend, und Ihre Abschnitte bleiben Ihre.",
    "Im *Menü* finden Sie Exporte, die Wortzahl und das exklusive Bearbeiten.",
  ],
};

const zh: SampleText = {
  title: "示例文章",
  headline: "一起写作，一字不丢",
  teaser: "这篇文章供你随意尝试。以第二个人的身份打开它，然后在两个窗口中输入。",
  paragraph:
    "文章由一个个内容块组成，这一段就是其中之一。在哪一块输入，哪一块就归你：你会看到一支*笔*，其他人则会看到一把*锁*，以及你正在写的文字。",
  stepsHeading: "试一试",
  steps: [
    "修改这个列表，看看另一个窗口。",
    "在那里点击锁，*请求接手这一块*。",
    "点击*保存*或按 Ctrl+S。修改随即存好，你的内容块也会解锁。",
    "输入一些文字，不保存就刷新页面。文字仍然在。",
  ],
  alt: "黎明时的灯塔",
  caption: "图片有地址和说明，还有三种尺寸可选。",
  quote: "初稿只需写出来，二稿必须准时交。",
  factsHeading: "小提示",
  facts: [
    "*共享*可以为读者和编辑者创建链接。",
    "*自动保存*会随写随存，内容块仍归你所有。",
    "*菜单*里有导出、字数统计和独占编辑。",
  ],
};

export const SAMPLE_TEXTS: Record<Language, SampleText> = { en, de, zh };
