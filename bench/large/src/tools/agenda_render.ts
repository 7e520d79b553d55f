import { compareAsc, format, parseISO } from 'date-fns';
import { marked } from 'marked';
import { parse } from 'yaml';
import { z } from 'zod';

const Meetings = z.array(z.object({ day: z.iso.date().transform((day) => parseISO(day)), topic: z.string() }));

export default async function (args: { meetings: string }): Promise<{ content: { type: 'text'; text: string }[] }> {
  const lines = Meetings.parse(parse(args.meetings))
    .sort((a, b) => compareAsc(a.day, b.day))
    .map((meeting) => `- **${format(meeting.day, 'EEEE d MMMM')}**: ${meeting.topic}`);
  return { content: [{ type: 'text', text: await marked.parse(lines.join('\n')) }] };
}
