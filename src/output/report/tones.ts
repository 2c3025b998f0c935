/** How many `tone-N` classes the style sheet has. */
const PEER_TONES = 8;

export function toneClass(tone: string | number): string {
  return `tone-${typeof tone === "number" ? tone % PEER_TONES : tone}`;
}
