import type { PdkContext } from '@neuralis/package-system/pdk-guest';

export interface Note {
  /** The title as a file name and a path segment: "release-plan" for "Release plan". */
  slug: string;
  title: string;
  markdown: string;
}

/** At four bytes a character, a slug this long still makes a legal file name. */
const maxSlugLength = 60;

export function slugOf(title: string): string {
  const words = title.normalize('NFKC').toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...words.join('-')].slice(0, maxSlugLength).join('');
}

/** The notes, each a markdown file in the package's data directory. */
export class Notebook {
  // ctx acts as whoever is calling now, so one notebook serves every caller.
  constructor(private readonly ctx: PdkContext) {}

  read(title: string): Note | undefined {
    const slug = slugOf(title);
    const file = this.ctx.data.read(`${slug}.md`);
    if (!file.ok) {
      if (file.error === 'not_found') return undefined;
      throw new Error(`cannot read the note ${slug}: ${file.error}`);
    }
    return { slug, title: /^# (.+)/.exec(file.content)?.[1] ?? slug, markdown: file.content };
  }

  all(): Note[] {
    const folder = this.ctx.data.list();
    if (!folder.ok) throw new Error(`cannot list the notes: ${folder.error}`);
    return folder.entries
      .filter((entry) => !entry.isDirectory && entry.name.endsWith('.md'))
      .flatMap((entry) => this.read(entry.name.slice(0, -'.md'.length)) ?? []);
  }

  /** Adds a dated and signed entry to the end of a note. The title must have a slug. */
  add(title: string, text: string): { note: Note; started: boolean } {
    const existing = this.read(title);
    const heading = title.trim().replace(/\s+/g, ' ');
    const note = existing ?? { slug: slugOf(title), title: heading, markdown: `# ${heading}\n` };
    const day = new Date().toISOString().slice(0, 10);
    note.markdown += `\n## ${day}, ${this.ctx.session.userId}\n\n${text.trim()}\n`;
    const written = this.ctx.data.write(`${note.slug}.md`, note.markdown);
    if (!written.ok) throw new Error(`cannot write the note ${note.slug}: ${written.error}`);
    return { note, started: !existing };
  }

  /** The titles of the other notes that hold a [[link]] to this one. */
  linksTo(note: Note): string[] {
    const linksHere = (other: Note): boolean =>
      [...other.markdown.matchAll(/\[\[([^[\]\n]+)\]\]/g)].some((link) => slugOf(link[1] ?? '') === note.slug);
    return this.all()
      .filter((other) => other.slug !== note.slug && linksHere(other))
      .map((other) => other.title);
  }
}
