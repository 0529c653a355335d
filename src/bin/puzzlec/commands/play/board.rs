//! Draws a scene in characters. Each is two pixels, one above the other, or else a letter.

use puzzlec::printable;
use puzzlec::scene::{self, Cell, Fence, Scene, Sprite};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;

/// The columns and lines that a cell may take, largest first.
const SIZES: [(u16, u16); 4] = [(7, 3), (5, 2), (3, 1), (2, 1)];
const ONE_LINE: (u16, u16) = SIZES[2];
const UPPER_HALF: &str = "▀";
const LOWER_HALF: &str = "▄";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colors {
    None,
    Indexed,
    True,
}

impl Colors {
    pub fn of_terminal() -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        match std::env::var("COLORTERM").as_deref() {
            _ if is_set("NO_COLOR") => Self::None,
            Ok("truecolor" | "24bit") => Self::True,
            _ => Self::Indexed,
        }
    }

    fn convert(self, scene::Color([red, green, blue]): scene::Color) -> Color {
        let level = |channel: u8| if channel < 75 { channel / 48 } else { ((channel - 35) / 40).min(5) };
        let is_grey = red.max(green).max(blue) - red.min(green).min(blue) < 28;
        match self {
            Self::None => Color::Reset,
            Self::True => Color::Rgb(red, green, blue),
            Self::Indexed if is_grey && green < 248 => {
                Color::Indexed(232 + (green.saturating_sub(3) / 10).min(23))
            }
            Self::Indexed => Color::Indexed(16 + 36 * level(red) + 6 * level(green) + level(blue)),
        }
    }
}

/// The part of a board that is on screen. Its first line and last column are for the outer fences.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub area: Rect,
    size: (u16, u16),
    first: Cell,
}

impl Window {
    pub fn least_width(scene: &Scene) -> u16 {
        (scene.cols * usize::from(ONE_LINE.0) + 1).clamp(4, u16::MAX.into()) as u16
    }

    pub fn smallest(scene: &Scene, room: Rect) -> Self {
        let size = if Self::least_width(scene) <= room.width { ONE_LINE } else { SIZES[3] };
        Self::sized(scene, room, size)
    }

    /// As large as will fit, in the middle of `room`.
    pub fn fit(scene: &Scene, room: Rect, colors: Colors) -> Self {
        let fits = |&(width, height): &(u16, u16)| {
            let is_tall_enough = height == 1
                || colors != Colors::None && scene.rows * usize::from(height) < room.height.into();
            is_tall_enough && scene.cols * usize::from(width) < room.width.into()
        };
        let mut window = Self::sized(scene, room, SIZES.into_iter().find(fits).unwrap_or(SIZES[3]));
        window.area.x += (room.width - window.area.width) / 2;
        window.area.y += (room.height - window.area.height) / 2;
        window
    }

    fn sized(scene: &Scene, room: Rect, size: (u16, u16)) -> Self {
        let span =
            |cells: usize, each: u16, room: u16| (cells * usize::from(each) + 1).min(room.into()) as u16;
        let area = Rect {
            width: span(scene.cols, size.0, room.width),
            height: span(scene.rows, size.1, room.height),
            ..room
        };
        Self { area, size, first: (0, 0) }
    }

    /// Stays where `earlier` was, unless `focus` is near its edge.
    pub fn scrolled(self, earlier: &Self, scene: &Scene, focus: Cell) -> Self {
        let first = |was: usize, focus: usize, shown: usize, all: usize| {
            let margin = shown / 4;
            was.min(focus.saturating_sub(margin))
                .max((focus + margin + 1).saturating_sub(shown))
                .min(all.saturating_sub(shown))
        };
        let (rows, cols) = self.shown();
        Self {
            first: (
                first(earlier.first.0, focus.0, rows, scene.rows),
                first(earlier.first.1, focus.1, cols, scene.cols),
            ),
            ..self
        }
    }

    /// How many rows and columns.
    fn shown(&self) -> (usize, usize) {
        let count = |span: u16, each: u16| usize::from(span.saturating_sub(1) / each.max(1));
        (count(self.area.height, self.size.1), count(self.area.width, self.size.0))
    }

    pub fn cell_at(&self, x: u16, y: u16) -> Option<Cell> {
        let row = usize::from(y.checked_sub(self.area.y + 1)?.checked_div(self.size.1)?);
        let col = usize::from(x.checked_sub(self.area.x)?.checked_div(self.size.0)?);
        let (rows, cols) = self.shown();
        (row < rows && col < cols).then_some((self.first.0 + row, self.first.1 + col))
    }

    /// Where a cell starts, if it is on screen or, with a `slack` of 1, just beyond the far edges.
    fn corner(&self, (row, col): Cell, slack: usize) -> Option<(u16, u16)> {
        let (row, col, (rows, cols)) =
            (row.checked_sub(self.first.0)?, col.checked_sub(self.first.1)?, self.shown());
        (row < rows + slack && col < cols + slack)
            .then(|| (self.area.x + col as u16 * self.size.0, self.area.y + 1 + row as u16 * self.size.1))
    }
}

pub struct Board<'a> {
    pub scene: &'a Scene,
    pub window: &'a Window,
    pub colors: Colors,
}

impl Board<'_> {
    /// Each mark is a pair of characters to put around some cells.
    pub fn draw(&self, buffer: &mut Buffer, marks: &[(&[Cell], [char; 2])]) {
        let ((top, left), (rows, cols)) = (self.window.first, self.window.shown());
        for row in top..top + rows {
            (left..left + cols).for_each(|col| self.tile(buffer, (row, col)));
        }
        self.scene.pieces.iter().for_each(|piece| self.piece(buffer, piece));
        self.scene.fences.iter().for_each(|fence| self.fence(buffer, fence));
        for &(cells, pair) in marks {
            cells.iter().for_each(|&cell| self.mark(buffer, cell, pair));
        }
    }

    fn tile(&self, buffer: &mut Buffer, cell: Cell) {
        let tile = self.scene.tiles[cell.0 * self.scene.cols + cell.1];
        let Some((style, (x, y))) =
            tile.map(|style| &self.scene.styles[style]).zip(self.window.corner(cell, 0))
        else {
            return;
        };
        let (width, height) = self.window.size;
        buffer.set_style(Rect { x, y, width, height }, Style::new().bg(self.colors.convert(style.color)));
        if let Some(color) = style.emblem {
            return self.block(buffer, &[cell], color, &style.symbol);
        }
        let (symbol, ink) = match style.symbol.as_str() {
            "" if style.is_wall => ("#", style.color.mix(style.color.ink(), 0.1)),
            "" => ("·", style.color.mix(style.color.ink(), 0.25)),
            symbol => (symbol, style.color.ink()),
        };
        self.letter(buffer, (x, y), symbol, ink, style.color);
    }

    fn piece(&self, buffer: &mut Buffer, piece: &Sprite) {
        let (style, (width, height)) = (&self.scene.styles[piece.style], self.window.size);
        self.block(buffer, &piece.cells, style.color, &style.symbol);
        if width <= ONE_LINE.0 {
            piece.cells.iter().for_each(|&cell| self.tile_beneath(buffer, cell));
        }
        let is_crowded = piece.scale < 1.0 && width > 2;
        if let Some((x, y)) = self.window.corner(piece.cells[0], 0).filter(|_| is_crowded) {
            let more = Style::new().fg(self.colors.convert(style.color.ink()));
            buffer.set_string(x + width / 2 + 1, y + (height - 1) / 2, "+", more);
        }
    }

    /// In a cell so small that a piece fills it, the first column tells what the piece stands on.
    fn tile_beneath(&self, buffer: &mut Buffer, cell: Cell) {
        let style =
            self.scene.tiles[cell.0 * self.scene.cols + cell.1].map(|style| &self.scene.styles[style]);
        if let Some((style, (x, y))) =
            style.filter(|style| !style.symbol.is_empty()).zip(self.window.corner(cell, 0))
        {
            let colors =
                Style::new().fg(self.colors.convert(style.color.ink())).bg(self.colors.convert(style.color));
            buffer.set_stringn(x, y, printable(&style.symbol), 1, colors);
        }
    }

    /// It keeps clear of the edges of its cells, except where it goes on, so that the tile shows.
    fn block(&self, buffer: &mut Buffer, cells: &[Cell], color: scene::Color, symbol: &str) {
        let (width, height) = self.window.size;
        let has = |row: usize, col: usize| cells.binary_search(&(row, col)).is_ok();
        for &(row, col) in cells {
            let Some((x, y)) = self.window.corner((row, col), 0) else { continue };
            let inset = |is_wanted: bool, is_joined: bool| u16::from(is_wanted && !is_joined);
            let left = x + inset(width > 3, has(row, col.wrapping_sub(1)));
            let right = x + width - inset(width > 3, has(row, col + 1));
            let top = 2 * y + inset(height > 2, has(row.wrapping_sub(1), col));
            let bottom = 2 * (y + height) - inset(height > 1, has(row + 1, col));
            (top..bottom).for_each(|y| (left..right).for_each(|x| self.pixel(buffer, x, y, color)));
            self.letter(buffer, (x, y), symbol, color.ink(), color);
        }
    }

    fn fence(&self, buffer: &mut Buffer, fence: &Fence) {
        let Some((x, y)) = self.window.corner(fence.cell, 1) else { return };
        let (color, (width, height)) = (self.scene.styles[fence.style].color, self.window.size);
        let strip = if fence.is_above {
            Rect { x, y: y - 1, width, height: 1 }
        } else {
            Rect { x, y, width: 1, height }
        };
        for at in strip.intersection(self.window.area).positions() {
            match (fence.is_above, height) {
                (true, 1) => {
                    let cell = buffer[at].set_style(Modifier::UNDERLINED);
                    if cell.symbol() == " " {
                        cell.set_fg(self.colors.convert(color));
                    }
                }
                (true, _) => self.pixel(buffer, at.x, 2 * at.y + 1, color),
                (false, 1) => _ = buffer[at].set_symbol("▌").set_fg(self.colors.convert(color)),
                (false, _) => (2 * at.y - 1..2 * at.y + 2).for_each(|y| self.pixel(buffer, at.x, y, color)),
            }
        }
    }

    fn mark(&self, buffer: &mut Buffer, cell: Cell, [before, after]: [char; 2]) {
        let Some((x, y)) = self.window.corner(cell, 0) else { return };
        let (width, height) = self.window.size;
        let (middle, y) = (x + width / 2, y + (height - 1) / 2);
        let style = Style::new().fg(Color::Black).bg(Color::LightYellow).add_modifier(Modifier::BOLD);
        buffer[(middle - 1, y)].set_char(before).set_style(style);
        if width > 2 {
            buffer[(middle + 1, y)].set_char(after).set_style(style);
        }
    }

    /// Writes in the middle of the cell that starts at `x` and `y`.
    fn letter(
        &self,
        buffer: &mut Buffer,
        (x, y): (u16, u16),
        text: &str,
        ink: scene::Color,
        paper: scene::Color,
    ) {
        let ((width, height), text) = (self.window.size, printable(text));
        let indent = (width / 2).min(width.saturating_sub(Span::raw(&*text).width() as u16));
        let style = Style::new().fg(self.colors.convert(ink)).bg(self.colors.convert(paper));
        buffer.set_stringn(
            x + indent,
            y + (height - 1) / 2,
            text,
            (width - indent).into(),
            style.add_modifier(Modifier::BOLD),
        );
    }

    /// `y` counts half lines.
    fn pixel(&self, buffer: &mut Buffer, x: u16, y: u16, color: scene::Color) {
        let (cell, color) = (&mut buffer[(x, y / 2)], self.colors.convert(color));
        let mut halves = match cell.symbol() {
            UPPER_HALF => [cell.fg, cell.bg],
            LOWER_HALF => [cell.bg, cell.fg],
            _ => [cell.bg; 2],
        };
        halves[usize::from(y % 2)] = color;
        // The terminal's own background can only be a background.
        match halves {
            [upper, lower] if upper == lower => cell.set_symbol(" ").set_bg(upper),
            [Color::Reset, lower] => cell.set_symbol(LOWER_HALF).set_fg(lower).set_bg(Color::Reset),
            [upper, lower] => cell.set_symbol(UPPER_HALF).set_fg(upper).set_bg(lower),
        };
    }
}
