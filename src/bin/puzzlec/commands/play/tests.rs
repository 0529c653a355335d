use std::time::Duration;

use clap::Parser;
use puzzlec::SolveOptions;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::{Colors, Game, Screen, keys};
use crate::input::LevelArgs;

struct Player {
    game: Game,
    screen: Screen,
}

impl Player {
    fn new(game: &str, pack: &str, colors: Colors) -> Self {
        #[derive(Parser)]
        struct Line {
            #[command(flatten)]
            levels: LevelArgs,
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, pack).unwrap();
        let line = Line::parse_from(["play", game, "--levels", file.path().to_str().unwrap()]);
        let (puzzle, levels) = line.levels.load().unwrap();
        Self {
            game: Game::new(puzzle, levels, SolveOptions::default()).unwrap(),
            screen: Screen::new(colors),
        }
    }

    fn send(&mut self, event: &Event) {
        keys::action(event, &self.screen).into_iter().for_each(|action| self.game.act(action));
        while self.game.is_thinking() {
            self.game.listen();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn types(&mut self, keys: &str) -> &mut Self {
        let code = |key| if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) };
        keys.chars().for_each(|key| self.send(&Event::Key(code(key).into())));
        self
    }

    fn sees(&mut self, width: u16, height: u16) -> String {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| self.screen.draw(frame, &self.game)).unwrap();
        terminal.backend().to_string()
    }
}

#[test]
fn a_game_tells_of_refusals_dead_ends_hints_and_wins() {
    let mut player = Player::new("sokoban", "#######\n#@ $. #\n#   $.#\n#######\n\n@$.", Colors::None);
    let screens = ["w", "ddd", "uh", "hhhhhhhhhh", "\n"].map(|keys| player.types(keys).sees(64, 10));
    insta::assert_snapshot!(screens.join("\n") + &player.game.summary().join("\n"));
}

#[test]
fn a_click_lands_on_the_cell_that_is_drawn_there() {
    let mut player = Player::new("sliding", "12\n3.\n=>\n1.\n32", Colors::True);
    let screen = player.types("r").sees(64, 14);
    let (row, line) = screen.lines().enumerate().skip(1).find(|(_, line)| line.contains('2')).unwrap();
    let column = line.chars().skip(1).position(|c| c == '2').unwrap() as u16;
    let (kind, modifiers) = (MouseEventKind::Down(MouseButton::Left), KeyModifiers::NONE);
    player.send(&Event::Mouse(MouseEvent { kind, column, row: row as u16, modifiers }));
    assert_eq!(player.game.summary(), ["Level 1: 1 move\n2:down"]);
    insta::assert_snapshot!(screen);
}

#[test]
fn a_board_that_does_not_fit_scrolls_with_the_player() {
    let mut player = Player::new("robots", &["S", &".".repeat(60), "G"].concat(), Colors::None);
    for _ in 0..60 {
        assert!(player.types("d").sees(30, 8).lines().nth(2).unwrap().contains('S'));
    }
}

#[test]
fn any_size_of_terminal_will_do() {
    for (game, map) in
        [("theseus", "+-+-+-+\n|T  |X|\n+ +-+ +\n|M    |\n+-+-+-+"), ("klotski", "AA.\nB..\n=>\n.AA\n...")]
    {
        let mut player = Player::new(game, map, Colors::Indexed);
        for (width, height) in (1..40).flat_map(|width| (0..14).map(move |height| (width, height))) {
            assert_eq!(player.sees(width, height).lines().count(), usize::from(height));
        }
    }
}
