import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

const RULE = `\n\n${"-".repeat(80)}\n\n`;

/** For a package that names its licence and ships no text, one that has the same terms. */
const TERMS_FROM = {
  "Apache-2.0": "node_modules/@univerjs/core",
  ISC: "node_modules/y18n",
  MIT: "node_modules/react",
};

/** Returns the licences of the packages that `files` belong to. Each text is given once. */
export async function noticesFor(files) {
  const packages = files.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const titlesByLicence = new Map();
  for (const directory of [...new Set(packages)].sort()) {
    const manifest = JSON.parse(await readFile(join(directory, "package.json"), "utf8"));
    const licence = (await licenceIn(directory)) ?? (await licenceNamedBy(manifest));
    const titles = titlesByLicence.get(licence) ?? [];
    titlesByLicence.set(licence, [...titles, `${manifest.name} ${manifest.version}`]);
  }
  const notices = [...titlesByLicence].map(([text, titles]) => `${titles.join("\n")}\n\n${text}`);
  return `${["The application includes these packages.", ...notices].join(RULE)}\n`;
}

async function licenceIn(directory) {
  const names = (await readdir(directory)).filter((name) => /^(licen[cs]e|notice)/i.test(name));
  const texts = await Promise.all(names.sort().map((name) => readFile(join(directory, name))));
  return texts.join("\n\n").trim() || undefined;
}

async function licenceNamedBy({ name, license, author }) {
  if (!TERMS_FROM[license]) throw new Error(`${name} has no licence file to ship`);
  const text = await licenceIn(TERMS_FROM[license]);
  if (license === "Apache-2.0") return text;
  const terms = text.slice(text.indexOf("Permission "));
  return `${license} License\n\nCopyright (c) ${author.name ?? author}\n\n${terms}`;
}
