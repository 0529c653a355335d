export function level(heading: string, ...rows: string[]): string {
  return `level ${heading} """\n${rows.map((row) => `  ${row}\n`).join("")}  """\n`;
}

export const RULES = `puzzle "Crates"
tile floor "."
tile wall "#" solid
tile pit "O"
tile exit "G"
piece hero "@"
piece crate "$" solid

// Pushes whatever is in the way.
rule advance(d) { push(hero, d, crate) }

move go(d in dirs) {
  advance(d)
  lose if hero on pit
}
goal hero on exit
`;

export const CORNER = level('"Corner"', "#####", "#@..#", "#O#G#", "#####");
export const WALLED = level('"Walled"', "#####", "#@#G#", "#####");
export const CRATES = RULES + CORNER + WALLED;

/** A 24-puzzle, far beyond any search. The level after it is one move from solved. */
export const HARD =
  'puzzle "Hard" extends "sliding"\n' +
  level(
    '"Huge"',
    "OMKIG",
    "ECA97",
    "531NL",
    "JHFDB",
    "8642.",
    "=>",
    "12345",
    "6789A",
    "BCDEF",
    "GHIJK",
    "LMNO.",
  ) +
  level('"Tiny"', "1.", "=>", ".1");
