//! Chooses an icon and colours for each kind: from `icon` and `color`, else from its name, else from its role.

use std::collections::HashSet;

use super::color::{Color, SOFT, STRONG, WHITE};
use super::drawn::ground;
use super::icons::{self, Icon};
use crate::diagnostic::{Diagnostic, nearest};
use crate::level::Map;
use crate::program::{Kind, Program, Solid};
use crate::puzzle::Puzzle;

/// A longer `icon` is taken for a name. An emoji can be several characters, so only ASCII ones count.
const LONGEST_TEXT: usize = 3;

#[derive(Debug)]
pub struct Theme {
    pub icon: &'static Icon,
    /// The author's own `icon`, to be written on it.
    pub text: Option<String>,
    /// One for each glyph, used round and round.
    pub colors: Vec<Color>,
    /// Whether its glyphs differ in meaning, and so must be shown.
    pub shows_glyph: bool,
}

impl Theme {
    /// Whether it is a gap in the board, through which the page or the terminal shows.
    pub fn is_void(&self) -> bool {
        self.icon.is(&icons::VOID) && self.colors == [WHITE]
    }
}

pub fn themes(program: &Program, map: &Map) -> Vec<Theme> {
    let ground = ground(program);
    let mut themes: Vec<_> =
        program.kinds.iter().enumerate().map(|(id, kind)| theme(kind, Some(id) == ground)).collect();
    spread_soft_colors(program, map, &mut themes);
    // Pieces choose first, and icons with a colour of their own before those without.
    let mut order: Vec<_> = (0..themes.len()).filter(|&id| themes[id].colors.is_empty()).collect();
    order.sort_by_key(|&id| (themes[id].icon.color.is_none(), !program.kinds[id].is_piece));
    for &id in &order {
        let own = themes[id].icon.color.filter(|&color| is_free(&themes, color));
        themes[id].colors.extend(own);
    }
    for (turn, id) in order.into_iter().enumerate() {
        if themes[id].colors.is_empty() {
            let color = STRONG.into_iter().find(|&color| is_free(&themes, color));
            themes[id].colors.push(color.unwrap_or(SOFT[turn % SOFT.len()]));
        }
    }
    themes
}

fn is_free(themes: &[Theme], color: Color) -> bool {
    !themes.iter().any(|theme| theme.colors == [color])
}

/// Hands out the soft colours to the glyphs on the map first, so that as few as can be are shared.
/// Glyphs at the same place in their kinds' lists, such as a key and its door, get the same colour.
fn spread_soft_colors(program: &Program, map: &Map, themes: &mut [Theme]) {
    let drawn: HashSet<char> = map.cells.iter().flatten().copied().collect();
    let mut soft: Vec<_> =
        program.kinds.iter().zip(themes).filter(|(_, theme)| theme.colors == SOFT).collect();
    let is_drawn = |place: usize| {
        soft.iter().any(|(kind, _)| kind.glyphs.get(place).is_some_and(|glyph| drawn.contains(glyph)))
    };
    let mut places: Vec<_> = (0..soft.iter().map(|(kind, _)| kind.glyphs.len()).max().unwrap_or(0)).collect();
    places.sort_by_key(|&place| !is_drawn(place));
    let mut colors = vec![SOFT[0]; places.len()];
    places.iter().zip(SOFT.iter().cycle()).for_each(|(&place, &color)| colors[place] = color);
    soft.iter_mut().for_each(|(_, theme)| theme.colors.clone_from(&colors));
}

/// Leaves the colours empty if any will do.
fn theme(kind: &Kind, is_ground: bool) -> Theme {
    let shows_glyph = kind.glyphs.len() > 1 && (kind.is_piece || kind.glyph_field.is_some());
    let text = kind.icon.clone().filter(|icon| icons::named(icon).is_none() && is_text(icon));
    let chosen = kind.icon.as_deref().and_then(icons::named);
    let implied = || words(kind).find_map(icons::named).filter(|icon| text.is_none() && suits(icon, kind));
    let icon = chosen.or_else(implied).unwrap_or_else(|| icon_for_role(kind, is_ground, shows_glyph));
    let mut colors = given_colors(kind).filter_map(Color::parse).collect::<Vec<_>>();
    if colors.is_empty() {
        colors.extend(words(kind).find_map(Color::called));
    }
    if colors.is_empty() && shows_glyph && !are_arrows(&kind.glyphs) {
        colors.extend(SOFT);
    }
    Theme { icon, text, colors, shows_glyph }
}

fn icon_for_role(kind: &Kind, is_ground: bool, shows_glyph: bool) -> &'static Icon {
    match kind.solid {
        _ if kind.rigid => &icons::BLOCK,
        _ if kind.is_piece => &icons::DISC,
        Solid::Always => &icons::SOLID,
        Solid::If(_) => &icons::BLOCK,
        Solid::Never if is_ground && shows_glyph => &icons::FILL,
        Solid::Never if is_ground => &icons::GROUND,
        Solid::Never => &icons::MARK,
    }
}

/// A piece that is called `wall` must still be seen.
fn suits(icon: &Icon, kind: &Kind) -> bool {
    !(kind.is_piece && icon.is_terrain)
}

/// `red_key` is a key, and red.
fn words(kind: &Kind) -> impl Iterator<Item = &str> {
    kind.name.rsplit('_')
}

fn are_arrows(glyphs: &[char]) -> bool {
    glyphs.iter().all(|&glyph| "^v<>↑↓←→".contains(glyph))
}

fn is_text(icon: &str) -> bool {
    !icon.is_empty()
        && icon.chars().filter(char::is_ascii).count() <= LONGEST_TEXT
        && icon.chars().count() <= 12
}

/// The parts of `color`, between the commas that are outside brackets.
fn given_colors(kind: &Kind) -> impl Iterator<Item = &str> {
    let mut in_brackets = false;
    let separates = move |c: char| {
        in_brackets = c == '(' || in_brackets && c != ')';
        c == ',' && !in_brackets
    };
    kind.color.iter().flat_map(move |colors| colors.split(separates))
}

/// Each `color` and `icon` that pictures cannot use.
pub fn warnings(puzzle: &Puzzle) -> Vec<Diagnostic> {
    let program = &puzzle.program;
    let mut warnings = Vec::new();
    for kind in &program.kinds {
        let colors = given_colors(kind).filter(|color| Color::parse(color).is_none()).map(unknown_color);
        let icon = kind.icon.as_deref().filter(|icon| icons::named(icon).is_none() && !is_text(icon));
        let place = || program.sources.place(kind.span);
        warnings
            .extend(colors.chain(icon.map(unknown_icon)).map(|warning| warning.at(place(), "in this kind")));
    }
    warnings
}

fn unknown_color(color: &str) -> Diagnostic {
    Diagnostic::warning(format!("`{}` is not a colour", color.trim()))
        .help("write it as in CSS, such as \"crimson\" or \"#dc143c\"")
}

fn unknown_icon(icon: &str) -> Diagnostic {
    let help = match nearest(icon, icons::all().flat_map(|icon| icon.names.iter().copied())) {
        Some(name) => format!("did you mean `{name}`?"),
        None => {
            let names: Vec<_> = icons::all().map(|icon| icon.names[0]).collect();
            format!("use an emoji, up to {LONGEST_TEXT} letters, or one of: {}", names.join(", "))
        }
    };
    Diagnostic::warning(format!("there is no icon `{icon}`")).help(help)
}
