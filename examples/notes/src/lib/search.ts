import type { Note } from './notebook.js';

export interface Hit {
  slug: string;
  title: string;
  /** The first line of an entry that holds a word of the query. */
  excerpt: string;
}

const titleWeight = 10;
const excerptLength = 160;

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

/** Gives the notes that hold every word of the query, best first. */
export function search(notes: Note[], query: string): Hit[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return notes
    .map((note) => ({ note, scores: words.map((word) => score(note, word)) }))
    .filter(({ scores }) => !scores.includes(0))
    .map(({ note, scores }) => ({ note, total: scores.reduce((sum, each) => sum + each, 0) }))
    .sort((a, b) => b.total - a.total)
    .map(({ note }) => ({ slug: note.slug, title: note.title, excerpt: excerpt(note, words) }));
}

function score(note: Note, word: string): number {
  const times = fold(note.markdown).split(word).length - 1;
  return fold(note.title).includes(word) ? times + titleWeight : times;
}

function excerpt(note: Note, words: string[]): string {
  const lines = note.markdown.split(/\r?\n/).filter((line) => line.trim() !== '' && !line.startsWith('#'));
  const line = lines.find((each) => words.some((word) => fold(each).includes(word))) ?? lines[0] ?? '';
  return [...line].slice(0, excerptLength).join('');
}
