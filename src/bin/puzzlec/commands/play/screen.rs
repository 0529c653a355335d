//! Lays out the screen: a heading, the board and its goal, a notice and the keys.

use puzzlec::play::Prompt;
use puzzlec::printable;
use puzzlec::scene::{Cell, Scene};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::board::{Board, Colors, Window};
use super::game::{Game, Mood, Round};

const GOAL_GAP: u16 = 3;

pub struct Screen {
    colors: Colors,
    /// Where the board was last drawn.
    window: Window,
    /// What was drawn there, to tell what has moved.
    shown: Scene,
    /// The cell that is kept in view.
    focus: Cell,
}

impl Screen {
    pub fn new(colors: Colors) -> Self {
        Self { colors, window: Window::default(), shown: Scene::default(), focus: (0, 0) }
    }

    pub fn cell_at(&self, x: u16, y: u16) -> Option<Cell> {
        self.window.cell_at(x, y)
    }

    pub fn draw(&mut self, frame: &mut Frame, game: &Game) {
        let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(2), Constraint::Length(2)];
        let [heading, middle, notice, keys] = frame.area().layout(&Layout::vertical(rows));
        let score = game.round.as_ref().map_or_default(Round::score);
        let columns = Layout::horizontal([Constraint::Fill(1), Constraint::Length(score.len() as u16)]);
        let [left, right] = heading.layout(&columns.spacing(1));
        frame.render_widget(title(game), left);
        frame.render_widget(score.bold(), right);
        let mut help = vec![Line::default(), key_line(&GENERAL_KEYS)];
        let lines = match &game.round {
            Ok(round) => {
                let (scene, prompt) = (round.scene(), round.session.prompt());
                help[0] = key_line(&move_keys(&prompt));
                let lines = notices(round, &scene, &prompt, game.levels.len() > 1);
                self.draw_boards(frame, middle, scene, &prompt, &round.hinted_cells());
                lines
            }
            Err(error) => vec![Line::from(format!("Error: {error}")).red()],
        };
        frame.render_widget(Paragraph::new(lines).centered().wrap(Wrap { trim: true }), notice);
        frame.render_widget(Paragraph::new(help).centered(), keys);
    }

    fn draw_boards(
        &mut self,
        frame: &mut Frame,
        mut area: Rect,
        scene: Scene,
        prompt: &Prompt,
        hinted: &[Cell],
    ) {
        let goal = scene.goal.as_deref();
        let goal_width = goal.map_or(0, |goal| Window::least_width(goal).min(area.width / 3) + GOAL_GAP);
        area.width = area.width.saturating_sub(goal_width);
        self.follow(&scene, prompt);
        self.window = Window::fit(&scene, area, self.colors).scrolled(&self.window, &scene, self.focus);
        let marks =
            [(hinted, ['*', '*']), (&prompt.picked, ['>', '<']), (prompt.cursor.as_slice(), ['[', ']'])];
        Board { scene: &scene, window: &self.window, colors: self.colors }.draw(frame.buffer_mut(), &marks);
        if let Some(goal) = goal {
            let (x, y) = (self.window.area.right() + GOAL_GAP, self.window.area.y);
            let width = goal_width - GOAL_GAP;
            let room =
                Rect { x, y, width, height: area.bottom().saturating_sub(y) }.intersection(frame.area());
            let window = Window::smallest(goal, room);
            frame.render_widget("goal".dim(), room);
            Board { scene: goal, window: &window, colors: self.colors }.draw(frame.buffer_mut(), &[]);
        }
        self.shown = scene;
    }

    /// Looks at the cursor or the picked piece; else at the piece that has moved nearest to the last focus.
    fn follow(&mut self, scene: &Scene, prompt: &Prompt) {
        let was_on = |id, cell| self.shown.pieces.iter().any(|old| old.id == id && old.cells[0] == cell);
        let rarity = |style| scene.pieces.iter().filter(|other| other.style == style).count();
        let moved = scene.pieces.iter().filter(|piece| !was_on(piece.id, piece.cells[0]));
        let distance = |(row, col): Cell| row.abs_diff(self.focus.0) + col.abs_diff(self.focus.1);
        let mover = moved.min_by_key(|piece| (rarity(piece.style), distance(piece.cells[0])));
        let chosen = prompt.cursor.or(prompt.picked.first().copied());
        self.focus = chosen.or(mover.map(|piece| piece.cells[0])).unwrap_or(self.focus);
    }
}

fn title(game: &Game) -> Line<'static> {
    let mut place = format!("  {}", game.levels[game.index].caption());
    if game.levels.len() > 1 {
        place += &format!("  {}/{}", game.index + 1, game.levels.len());
    }
    Line::from(vec![printable(game.puzzle.title()).into_owned().bold(), place.into()])
}

/// The notice, then the options or else the puzzle's `var`s.
fn notices(round: &Round, scene: &Scene, prompt: &Prompt, has_next: bool) -> Vec<Line<'static>> {
    let (mood, text) = round.notice(has_next);
    let notice = Line::from(printable(&text).into_owned());
    let notice = match mood {
        Mood::Plain => notice,
        Mood::Good => notice.green().bold(),
        Mood::Bad => notice.red().bold(),
    };
    let mut options: Vec<_> =
        round.options().into_iter().map(|(key, _, label)| (key.to_string(), label)).collect();
    if options.len() < prompt.options.len() {
        options.push(("0".into(), "more".into()));
    }
    let vars: Vec<_> = scene.vars.iter().map(|(name, value)| format!("{name} = {}", brief(value))).collect();
    let lines = [notice, key_line(&options), Line::from(printable(&vars.join("   ")).into_owned()).dim()];
    lines.into_iter().filter(|line| line.width() > 0).collect()
}

/// A list of flags is shown as one mark for each.
fn brief(value: &str) -> String {
    let mark = |flag: &str| flag.parse().ok().map(|is_set| if is_set { '●' } else { '·' });
    let marks = value.split(',').map(mark).collect::<Option<String>>();
    marks.filter(|_| value.contains(',')).unwrap_or_else(|| value.to_owned())
}

const GENERAL_KEYS: [(&str, &str); 6] =
    [("u", "undo"), ("y", "redo"), ("r", "restart"), ("h", "hint"), ("n/p", "level"), ("q", "quit")];

fn move_keys(prompt: &Prompt) -> Vec<(&'static str, &'static str)> {
    let has_cursor = prompt.cursor.is_some();
    let keys = [
        (prompt.steers, ("arrows", "move")),
        (has_cursor, (if prompt.steers { "shift+arrows" } else { "arrows" }, "point")),
        (prompt.can_wait, ("space", "wait")),
        (has_cursor, ("enter/click", "pick")),
        (prompt.picks, ("tab", "next")),
        (!prompt.picked.is_empty(), ("esc", "let go")),
    ];
    keys.into_iter().filter_map(|(applies, key)| applies.then_some(key)).collect()
}

fn key_line(keys: &[(impl AsRef<str>, impl AsRef<str>)]) -> Line<'static> {
    let spans = keys.iter().flat_map(|(key, meaning)| {
        [
            Span::from(format!(" {}", key.as_ref())).bold(),
            Span::from(format!(" {} ", printable(meaning.as_ref()))),
        ]
    });
    spans.collect()
}
