//! What each key and click means.

use puzzlec::play::Input;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};

use super::game::Action;
use super::screen::Screen;

pub fn action(event: &Event, screen: &Screen) -> Option<Action> {
    match *event {
        Event::Key(key) if key.kind != KeyEventKind::Release => key_action(key),
        Event::Mouse(mouse) => match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => screen
                .cell_at(mouse.column, mouse.row)
                .map(|(row, col)| Action::Input(Input::Click(row, col))),
            MouseEventKind::Down(MouseButton::Right) => Some(Action::Input(Input::Cancel)),
            _ => None,
        },
        _ => None,
    }
}

fn key_action(key: KeyEvent) -> Option<Action> {
    let code = if let KeyCode::Char(letter) = key.code {
        KeyCode::Char(letter.to_ascii_lowercase())
    } else {
        key.code
    };
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return matches!(code, KeyCode::Char('c' | 'd')).then_some(Action::Quit);
    }
    let is_shifted = key.modifiers.contains(KeyModifiers::SHIFT) && !matches!(code, KeyCode::Char(_));
    let arrow =
        |row, col| Action::Input(if is_shifted { Input::Cursor(row, col) } else { Input::Arrow(row, col) });
    Some(match code {
        KeyCode::Up | KeyCode::Char('w') => arrow(-1, 0),
        KeyCode::Down | KeyCode::Char('s') => arrow(1, 0),
        KeyCode::Left | KeyCode::Char('a') => arrow(0, -1),
        KeyCode::Right | KeyCode::Char('d') => arrow(0, 1),
        KeyCode::Char(' ' | '.') => Action::Input(Input::Wait),
        KeyCode::Enter => Action::Input(Input::Confirm),
        KeyCode::Esc => Action::Input(Input::Cancel),
        KeyCode::Tab => Action::Input(Input::Next),
        KeyCode::BackTab => Action::Input(Input::Previous),
        KeyCode::Char(digit @ '0'..='9') => Action::Digit(digit),
        KeyCode::Char('u' | 'z') | KeyCode::Backspace => Action::Undo,
        KeyCode::Char('y') => Action::Redo,
        KeyCode::Char('r') => Action::Restart,
        KeyCode::Char('h' | '?') => Action::Hint,
        KeyCode::Char('n') | KeyCode::PageDown => Action::NextLevel,
        KeyCode::Char('p') | KeyCode::PageUp => Action::PreviousLevel,
        KeyCode::Char('q') => Action::Quit,
        _ => return None,
    })
}
