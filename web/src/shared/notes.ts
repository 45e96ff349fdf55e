import { selectCatalog } from "./i18n";
import { fillTemplate } from "./messages";
import drawNotes from "./notes/draws.json";
import ledgerNotes from "./notes/ledger.json";

/** Maps the English template of a sentence that the server stores to its translation. */
type NoteWordings = Record<string, { zh: string; formerTemplate?: string }>;

/** Returns a pattern that matches template's sentences, with a named group for each placeholder. */
const compileTemplate = (template: string) =>
  new RegExp(`^${template.replace(/[.()?*+]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>.*?)")}$`, "s");

/**
 * Returns a function that words a stored sentence in the page's language, and returns any other text unchanged.
 * Matching the sentence also covers rows of earlier releases. A Go test in web checks the templates.
 */
export function createNoteFormatter(wordings: NoteWordings) {
  const entries = Object.entries(wordings).flatMap(([template, { zh, formerTemplate }]) =>
    (formerTemplate ? [template, formerTemplate] : [template]).map((storedTemplate) => ({
      pattern: compileTemplate(storedTemplate),
      template,
      zh,
    })),
  );
  return (note: string | null | undefined) => {
    for (const { pattern, template, zh } of entries) {
      const match = note && pattern.exec(note);
      if (match) return fillTemplate(selectCatalog(template, zh), (name) => match.groups?.[name]);
    }
    return note;
  };
}

/** Words the reason of a draw or of a lost win. */
export const formatDrawReason = createNoteFormatter(drawNotes);

const formatRewardNote = createNoteFormatter(ledgerNotes);

/** Words a ledger entry's note. The server writes it only for a streak reward. */
export const formatLedgerNote = ({ kind, note }: { kind: string; note: string }) =>
  kind === "STREAK_REWARD" ? formatRewardNote(note) : note;
