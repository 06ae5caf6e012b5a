import type { Strings } from "./en.js";

const MAYBE_UNSAVED = "连接已重置。请检查最近的修改，然后重新保存。";

export const zh: Strings = {
  cancel: "取消",
  close: "关闭",
  dismiss: "关闭提示",
  tryAgain: "重试",
  loading: "正在加载…",
  untitled: "未命名",
  title: "标题",
  language: "语言",
  signOut: "退出登录",
  account: (name) => `账户：${name}`,
  guest: (name) => `${name}（访客）`,
  roles: { reader: "读者", editor: "编辑者", owner: "所有者", admin: "管理员" },
  kinds: { article: "文章", plain: "表单" },

  unexpected: "出错了，请重试。",
  errors: {
    unauthorized: "登录已过期。",
    forbidden: "你没有权限执行此操作。",
    locked: "其他人正在编辑此处。",
    conflict: "其他人已先做了修改。",
    invalid: "服务器未接受此操作。",
    too_large: "已超出服务器的限制。",
    rate_limited: "服务器繁忙，请稍后重试。",
    deleted: "文档已被删除。",
    unavailable: "无法连接服务器。请检查网络后重试。",
    session_lost: MAYBE_UNSAVED,
    new_epoch: MAYBE_UNSAVED,
    closed: "文档已关闭。",
  },

  home: {
    heading: "我的文档",
    newArticle: "新建文章",
    create: "创建",
    search: "按标题搜索",
    noMatch: "没有符合搜索条件的标题。",
    empty: "还没有文档。新建一篇文章开始吧。",
    nothingShared: "还没有人与你共享文档。",
    actionsFor: (title) => `“${title}”的操作`,
    rename: "重命名",
    delete: "删除",
    deleteHeading: (title) => `删除“${title}”？`,
    deleteWarning: "所有人都将无法再打开此文档，其邀请也会失效。此操作无法撤销。",
    deleted: (title) => `已删除“${title}”。`,
  },

  secondPerson: {
    hint: "体验一起写作：在第二个窗口中打开示例。",
    open: "以第二个人的身份打开",
    name: "小林",
    blocked: "浏览器拦截了新窗口。",
    follow: "在新标签页中打开",
  },

  share: {
    open: "共享",
    heading: (title) => `共享“${title}”`,
    intro: "在链接过期或被撤回之前，任何持有链接的人都能以访客身份加入。",
    role: "角色",
    lifetime: "有效期",
    lifetimes: { hour: "1 小时", day: "1 天", week: "7 天", month: "30 天", quarter: "90 天" },
    create: "创建链接",
    links: "邀请链接",
    none: "还没有链接。",
    link: (role) => `${role}链接`,
    details: (until, by) => `有效期至 ${until} · 由 ${by} 创建`,
    copy: "复制",
    withdraw: "撤回",
    created: "链接已创建，可以复制了。",
    withdrawn: "链接已撤回，通过它加入的访客已无法访问。",
  },

  clipboard: { copied: "已复制。", refused: "文字已选中，请按 Ctrl+C 或 ⌘C 复制。" },

  join: {
    invites: { reader: (by) => `${by} 邀请你阅读`, editor: (by) => `${by} 邀请你编辑` },
    name: "你的名字",
    nameHint: "其他人会在你编辑的内容旁看到它。",
    nameMissing: "请输入你的名字。",
    submit: "加入",
  },

  shell: {
    menu: "菜单",
    skip: "跳到正文",
    people: "在线成员",
    peopleCount: (count) => `在线成员：${count}`,
    you: "你",
    unlisted: (count) => `另有 ${count} 位读者`,
    connection: { connecting: "正在连接…", online: "在线", reconnecting: "离线" },
    offline: "你已离线。重新连接期间，你的文字会保留在此浏览器中。",
    saveStatus: { saved: "已保存", saving: "正在保存…", unsaved: "未保存", conflict: "有冲突" },
    leaveHeading: "不保存就离开？",
    leaveWarning: "保存之前，你的修改只存在于此浏览器中。",
    leave: "仍然离开",
    saveAndLeave: "保存并离开",
    notSaved: "无法保存你的修改。请点“取消”查看原因。",
  },

  screens: {
    signedOut: { heading: "你尚未登录", text: "请打开登录链接以继续。可向此服务器的管理员索取。" },
    expired: {
      heading: "登录已过期",
      text: "请打开新的登录链接以继续。可向此服务器的管理员索取。",
    },
    forbidden: { heading: "你无权访问此文档", text: "请向文档所有者索取邀请。" },
    deleted: { heading: "此文档已被删除", text: "所有者已将其删除，任何人都无法再打开。" },
    invitationExpired: { heading: "邀请已过期", text: "请向邀请你的人索取新链接。" },
    invitationEnded: {
      heading: "此邀请已失效",
      text: "邀请已过期或被撤回，或者文档已被删除。请索取新链接。",
    },
    unsupported: { heading: "无法在此打开该文档", text: "地址有误，或该文档属于其他应用。" },
    unavailable: { heading: "页面加载失败", text: "请检查网络后重试。" },
  },

  rescue: {
    heading: "你未保存的文字",
    copy: "复制文字",
    download: "下载文字",
    fileName: "未保存的文字.txt",
  },
};
