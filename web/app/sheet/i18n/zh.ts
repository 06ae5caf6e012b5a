import type { SheetStrings } from "./en.js";

export const zh: SheetStrings = {
  labels: {
    workbook: "电子表格",
    editing: (name) => `${name} 正在编辑`,
    otherTab: "你正在另一个标签页中编辑",
  },
  skip: "跳到单元格",
  someone: "有人",
  reader: "你可以查看此表格，但不能修改。",
  exclusive: (name) => `${name} 正在独占编辑。你可以继续查看。`,

  export: {
    xlsx: "导出为 XLSX",
    csv: "将此工作表导出为 CSV",
    working: "正在计算并生成文件…",
    done: (fileName) => `已下载“${fileName}”。`,
    failed: "未导出任何内容。",
    savedOnly: "导出的是已保存的内容，不含你未保存的文字。",
  },

  history: { style: (place) => `${place} 的格式`, layout: "工作表、行或列" },

  unsaved: {
    heading: "未能保存的文字",
    noPlace: "已删除的单元格",
    cells: (place, count) => `${place} · ${count} 个单元格`,
    restore: "放回原处",
    restoreHere: "放到所选位置",
    discard: "丢弃",
  },

  notices: {
    blocked: (name) => `${name} 正在那里编辑，因此未做任何更改。`,
    blockedAt: (name, place) => `${name} 正在编辑 ${place}，因此未做任何更改。`,
    refused: (why) => `你的修改未能保存。${why}`,
    heldBy: (name) => `${name} 正在那里编辑。`,
    interrupted: {
      locked: (name) => `${name} 先开始编辑此单元格。`,
      changed: (name) => `在你输入期间，${name} 修改了此单元格。`,
      removed: () => "你正在编辑的单元格已被删除或合并。",
      "read-only": () => "你已无法再编辑此表格。",
      expired: () => "你对此单元格的锁已过期。",
      forced: (name) => `${name} 解除了你对此单元格的锁。`,
    },
    lockLost: "你已失去此单元格的锁。",
    kept: (what) => `${what}你的文字保留在表格上方。`,
    undoSkipped: "其他人此后修改过的内容保持不变。",
    unsupported: "共享表格无法保存这种内容，因此未做任何更改。",
    storageFailed: "此浏览器无法保留你未保存的文字。请在关闭页面前先复制。",
  },
};
