//! Random puzzles: rules written from the grammar in `puzzles.txt`, and one level for them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;

use crate::{Level, NoFiles, Puzzle};

/// Once a declaration has this many forms, only those that soon end are added.
const SIZES: [usize; 4] = [8, 14, 20, 30];

struct Form {
    weight: u32,
    nests: bool,
    text: String,
}

static GRAMMAR: LazyLock<BTreeMap<String, Vec<Form>>> = LazyLock::new(|| {
    let (text, mut grammar) = (super::read("src/engine/tests/puzzles.txt"), BTreeMap::new());
    for section in text.split("\n\n[").skip(1) {
        let (symbol, lines) = section.split_once("]\n").unwrap();
        let lines = lines.lines().take_while(|line| !line.is_empty()).map(|line| {
            let (weight, text) = line.split_once(' ').unwrap_or((line, ""));
            let (nests, weight) = (weight.ends_with('*'), weight.trim_end_matches('*').parse().unwrap());
            Form { weight, nests, text: text.to_owned() }
        });
        grammar.insert(symbol.to_owned(), lines.collect());
    }
    grammar
});

/// A puzzle that the checker accepts, and its level. Its rules may still go wrong in play.
pub fn puzzle(seed: u64) -> (Puzzle, Level) {
    let text = source(seed);
    let puzzle = Puzzle::load("random.pz", &text, &NoFiles)
        .unwrap_or_else(|errors| panic!("seed {seed}\n{text}\n{}", errors[0].render(false)));
    let level = puzzle.levels()[0].level().unwrap();
    (puzzle, level)
}

/// The text of that puzzle's file.
pub fn source(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let (present, absent): (Vec<_>, Vec<_>) =
        GRAMMAR["optional"].iter().partition(|word| rng.u32(..100) < word.weight);
    let mut writer = Writer {
        locals: present.iter().map(|word| (word.text.as_str(), String::new())).collect(),
        absent: absent.iter().map(|word| word.text.as_str()).collect(),
        size: 0,
        names: 0,
        rng,
    };
    if ["box", "slab", "bug", "spark"].iter().all(|kind| writer.absent.contains(kind)) {
        writer.absent.retain(|word| *word != "box");
    }
    let mut text = String::new();
    for form in &GRAMMAR["puzzle"] {
        if writer.allows(form) && writer.rng.u32(..100) < form.weight {
            writer.size = writer.names + writer.rng.choice(SIZES).unwrap();
            text += &(writer.write(form) + "\n");
        }
    }
    let text = text.replace("; ", "\n").replace("{ ", "{\n").replace(" }", "\n}");
    format!("{text}level \"\"\"\n{}\"\"\"\n", writer.maps())
}

struct Writer {
    rng: Rng,
    /// The optional words that this puzzle does without.
    absent: Vec<&'static str>,
    /// The sort and name of each local in scope.
    locals: Vec<(&'static str, String)>,
    /// How many forms have been written, and how many there may be before they stop nesting.
    names: usize,
    size: usize,
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Splits off the word that `text` starts with.
fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_in_word(c)).unwrap_or(text.len()))
}

impl Writer {
    fn allows(&self, form: &'static Form) -> bool {
        let mut needs = form.text.split(['#', '?']).skip(1).map(|rest| word(rest).0);
        needs.all(|sort| self.locals.iter().any(|local| local.0 == sort))
            && !form.text.split(|c| !is_in_word(c) && c != '@').any(|word| self.absent.contains(&word))
    }

    fn expand(&mut self, symbol: &str) -> String {
        let forms = GRAMMAR[symbol].iter().filter(|form| self.names < self.size || !form.nests);
        let forms: Vec<_> = forms.filter(|form| self.allows(form)).collect();
        let mut lot = self.rng.u32(..forms.iter().map(|form| form.weight).sum::<u32>());
        let form =
            forms.into_iter().find(|form| lot.checked_sub(form.weight).map(|rest| lot = rest).is_none());
        self.write(form.unwrap())
    }

    fn write(&mut self, form: &'static Form) -> String {
        self.names += 1;
        let (name, scope) = (format!("v{}", self.names), self.locals.len());
        let (mut text, mut rest) = (String::new(), form.text.as_str());
        while let Some(at) = rest.find(['@', '$', '^', '#', '?']) {
            text += &rest[..at];
            let (mark, (named, after)) = (&rest[at..=at], word(&rest[at + 1..]));
            match mark {
                "@" => text += &self.expand(named),
                "$" => text += &format!("{name}{named}"),
                "^" => self.locals.push((named, name.clone())),
                "#" => {
                    let locals: Vec<_> = self.locals.iter().filter(|local| local.0 == named).collect();
                    text += &self.rng.choice(locals).unwrap().1;
                }
                _ => {}
            }
            rest = after;
        }
        self.locals.truncate(scope);
        text + rest
    }

    /// The level's map, and a goal map that differs a little.
    fn maps(&mut self) -> String {
        // A large board needs several words for a set of cells.
        let sides = if self.rng.u32(..12) == 0 { 8..=16 } else { 3..=5 };
        let (rows, cols) = (self.rng.usize(sides.clone()), self.rng.usize(sides));
        let mut cells = vec!['.'; rows * cols];
        let mut places: Vec<_> = (0..cells.len()).collect();
        self.rng.shuffle(&mut places);
        let scenery = cells.len() / 6;
        for (kind, glyphs, counts) in [
            ("hero", "H", 1..=1),
            ("exit", "G", 1..=2),
            ("box", "xy", 1..=4),
            ("slab", "AB", 1..=2),
            ("bug", "nsew", 1..=2),
            ("spark", "*", 1..=1),
            ("mud", "~:", 1..=scenery),
            ("belt", "udlr", 1..=scenery),
            ("door", "12", 1..=2),
            ("wall", "W", 0..=scenery),
        ] {
            let count = if self.absent.contains(&kind) { 0 } else { self.rng.usize(counts) };
            for at in places.split_off(places.len().saturating_sub(count)) {
                cells[at] = self.rng.choice(glyphs.as_bytes()).map_or('.', |&glyph| glyph.into());
                let beside = [at + 1, at + cols].into_iter().filter(|_| kind == "slab" && self.rng.bool());
                for next in beside {
                    places.extract_if(.., |place| *place == next).for_each(|next| cells[next] = cells[at]);
                }
            }
        }
        let is_ragged =
            self.absent.contains(&"fenced") && cells.last() == Some(&'.') && self.rng.u32(..4) == 0;
        let map = self.drawn(&cells[..cells.len() - usize::from(is_ragged)], cols);
        for at in 0..cells.len() {
            let other = at + self.rng.choice([1, cols]).unwrap();
            if "Hxy*".contains(cells[at]) && cells.get(other) == Some(&'.') && self.rng.bool() {
                cells.swap(at, other);
            }
        }
        format!("{map}=>\n{}", self.drawn(&cells, cols))
    }

    fn drawn(&mut self, cells: &[char], cols: usize) -> String {
        if self.absent.contains(&"fenced") {
            return cells.chunks(cols).map(|row| String::from_iter(row) + "\n").collect();
        }
        let mut fence = |solid| self.rng.choice([solid, '=', ' ', ' ', ' ', ' ', ' ', ' ']).unwrap();
        let mut text = format!("{}+\n", "+ ".repeat(cols));
        for row in cells.chunks(cols) {
            text.extend(row.iter().flat_map(|&cell| [fence('|'), cell]));
            text += "|\n";
            text.extend(row.iter().flat_map(|_| ['+', fence('-')]));
            text += "+\n";
        }
        text
    }
}
