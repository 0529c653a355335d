//! `puzzlec play`

mod adviser;
mod board;
mod game;
mod keys;
mod screen;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::execute;
use signal_hook::consts::TERM_SIGNALS;

use crate::exit::{Exit, Failure};
use crate::input::LevelArgs;
use crate::limits::SearchArgs;
use crate::output;
use board::Colors;
use game::{Action, Game};
use screen::Screen;

/// How often the solver's answers and signals are looked for.
const TICK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let (puzzle, levels) = args.levels.load()?;
    if !io::stdout().is_terminal() {
        return Err(Failure::new("`play` needs a terminal; `replay` takes moves as text"));
    }
    puzzlec::scene::warnings(&puzzle).iter().for_each(output::diagnostic);
    let mut game = Game::new(puzzle, levels, args.search.options())?;
    let played = Console::open().and_then(|mut console| console.play(&mut game));
    played.map_err(|why| Failure::new(format!("cannot use the terminal: {why}")))?;
    game.summary().iter().for_each(output::line);
    Ok(Exit::Done)
}

/// The terminal in raw mode. It is put back on drop, so also after an error, a panic or a signal.
struct Console {
    terminal: DefaultTerminal,
    signalled: Arc<AtomicBool>,
}

impl Console {
    fn open() -> io::Result<Self> {
        let signalled = Arc::new(AtomicBool::new(false));
        for &signal in TERM_SIGNALS {
            signal_hook::flag::register(signal, signalled.clone())?;
        }
        let console = Self { terminal: ratatui::try_init().inspect_err(|_| ratatui::restore())?, signalled };
        execute!(io::stdout(), EnableMouseCapture)?;
        Ok(console)
    }

    fn play(&mut self, game: &mut Game) -> io::Result<()> {
        let mut screen = Screen::new(Colors::of_terminal());
        loop {
            // Keys that are held down come faster than a large board is drawn.
            if !event::poll(Duration::ZERO)? {
                self.terminal.draw(|frame| screen.draw(frame, game))?;
            }
            match self.wait(game, &screen)? {
                Some(Action::Quit) => return Ok(()),
                Some(action) => game.act(action),
                None => {}
            }
        }
    }

    /// Returns once there is something new to draw.
    fn wait(&self, game: &mut Game, screen: &Screen) -> io::Result<Option<Action>> {
        while !self.signalled.load(Ordering::Relaxed) {
            if game.listen() {
                return Ok(None);
            }
            if event::poll(TICK)? {
                return Ok(keys::action(&event::read()?, screen));
            }
        }
        Ok(Some(Action::Quit))
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        // If the terminal is gone, there is nothing to put back.
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = ratatui::try_restore();
    }
}
