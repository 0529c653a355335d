//! A level in play. The player's moves and a solver's are one line of moves, to go back and forth on.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::offsets::TextRange;
use super::pictures::Picture;
use super::solving::Route;
use super::source::Source;
use super::to_js;
use crate::play::{Input, Prompt, Reaction, Session};
use crate::scene::{Motion, Painter, Scene};
use crate::{Attempt, Diagnostic, Event, Instance, Status, Step};

/// Enough to follow a path round its corners.
const KEYFRAMES: usize = 24;
const MOST_EVENTS: usize = 200;
/// How many moves are listed on either side of the current one.
const MOVES_AROUND: usize = 200;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Input(Input),
    /// Goes this many moves along the line, or back.
    Skip(i32),
    /// Goes to the position after this many moves of the line.
    Seek(usize),
    /// Puts these moves in the place of the line, and goes to its start.
    Follow(Route),
}

/// All that there is to show after an action.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    picture: Picture,
    /// How the pieces of the last frame get here.
    glide: Option<Glide>,
    prompt: Prompt,
    vars: Vec<(String, String)>,
    is_won: bool,
    is_lost: bool,
    cost: u64,
    /// How many moves of the line have been made, and how many it has.
    played: usize,
    length: usize,
    /// The moves around the current one, each with its number from 1.
    moves: Vec<(usize, String)>,
    /// What the last move did, or the move that was just refused.
    trace: Option<Trace>,
}

#[derive(Serialize, Tsify)]
pub struct Glide {
    /// In cells.
    distance: f32,
    /// Each piece's id, and its `x`, `y` and `scale` at even times.
    tracks: Vec<(usize, Vec<[f32; 3]>)>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    label: String,
    refusal: Option<String>,
    events: Vec<TraceEvent>,
    /// Events before the listed ones.
    left_out: usize,
}

#[derive(Serialize, Tsify)]
pub struct TraceEvent {
    what: String,
    rules: Vec<String>,
    whereabouts: String,
    range: Option<TextRange>,
}

#[wasm_bindgen]
pub struct Game {
    source: Source,
    session: Session,
    painter: Painter,
    scene: Scene,
    /// The moves made, then those ahead.
    line: Vec<Step>,
}

#[wasm_bindgen]
impl Game {
    /// Throws a message if the level cannot be played.
    #[wasm_bindgen(constructor)]
    pub fn new(source: &Source, level: usize) -> Result<Self, String> {
        Self::open(source, level).map_err(|error| error.to_string())
    }

    /// Throws a message if the rules cannot list the next moves.
    pub fn act(&mut self, action: Ts<Action>) -> Result<Ts<Frame>, String> {
        let action = action.to_rust().map_err(|error| error.to_string())?;
        let played = self.played();
        let reaction = self.react(action).map_err(|error| error.to_string())?;
        Ok(to_js(self.frame(played, reaction)))
    }
}

impl Game {
    fn open(source: &Source, index: usize) -> Result<Self, Diagnostic> {
        let (puzzle, level) = source.drawable_level(index)?;
        let session = Session::new(Instance::new(puzzle, &level)?)?;
        let painter = Painter::new(puzzle, &level);
        let scene = painter.scene(session.view());
        Ok(Self { source: source.clone(), session, painter, scene, line: Vec::new() })
    }

    fn played(&self) -> usize {
        self.session.steps().len()
    }

    fn react(&mut self, action: Action) -> Result<Reaction, Diagnostic> {
        match action {
            Action::Input(input) => {
                let reaction = self.session.input(input)?;
                if let Reaction::Moved(attempt) = &reaction
                    && !self.line.get(self.played() - 1).is_some_and(|step| attempt.makes(step))
                {
                    self.line = self.session.steps().to_vec();
                }
                Ok(reaction)
            }
            Action::Skip(moves) => self.seek(self.played().saturating_add_signed(moves as isize)),
            Action::Seek(moves) => self.seek(moves),
            Action::Follow(route) => {
                self.line = route.steps(self.session.instance())?;
                self.seek(0)
            }
        }
    }

    fn seek(&mut self, moves: usize) -> Result<Reaction, Diagnostic> {
        let (moves, mut reaction) = (moves.min(self.line.len()), Reaction::Nothing);
        if moves < self.played() / 2 {
            self.session.restart()?;
        }
        for _ in moves..self.played() {
            self.session.undo()?;
        }
        for index in self.played()..moves {
            reaction = self.session.play(&self.line[index])?;
        }
        Ok(reaction)
    }

    fn frame(&mut self, played_before: usize, reaction: Reaction) -> Frame {
        let (played, status) = (self.played(), self.session.position().status());
        let before = std::mem::replace(&mut self.scene, self.painter.scene(self.session.view()));
        let attempt = match reaction {
            Reaction::Moved(attempt) | Reaction::Refused(attempt) => Some(attempt),
            Reaction::Nothing => self.last_attempt(),
        };
        let events = attempt.as_ref().filter(|_| played == played_before + 1).map(|made| &made.events[..]);
        let is_near = played.abs_diff(played_before) <= 1 && before != self.scene;
        let labels = (1..).zip(&self.line).map(|(number, step)| (number, step.label.clone()));
        Frame {
            picture: Picture::of(&self.scene),
            glide: is_near.then(|| Glide::new(&before, &self.scene, events.unwrap_or_default())),
            prompt: self.session.prompt(),
            vars: self.scene.vars.clone(),
            is_won: status == Status::Won,
            is_lost: status == Status::Lost,
            cost: self.session.cost(),
            played,
            length: self.line.len(),
            moves: labels.take(played + MOVES_AROUND).skip(played.saturating_sub(MOVES_AROUND)).collect(),
            trace: attempt.map(|attempt| self.trace(attempt)),
        }
    }

    /// Runs the last move again, for its events.
    fn last_attempt(&self) -> Option<Attempt> {
        let (instance, (last, earlier)) = (self.session.instance(), self.session.steps().split_last()?);
        let from = earlier.last().map_or(instance.start(), |step| &step.position);
        instance.attempts(from).ok()?.into_iter().find(|attempt| attempt.makes(last))
    }

    fn trace(&self, Attempt { label, events, result, .. }: Attempt) -> Trace {
        let refusal = match result {
            Ok(Some(_)) => None,
            Ok(None) => Some(events.last().map_or("it is not allowed".into(), |event| event.what.clone())),
            Err(error) => Some(error.to_string()),
        };
        let left_out = events.len().saturating_sub(MOST_EVENTS);
        let listed = events.into_iter().skip(left_out).map(|Event { what, rules, place, .. }| TraceEvent {
            what,
            rules,
            whereabouts: self.source.whereabouts(&place),
            range: self.source.own_range(&place),
        });
        Trace { label, refusal, events: listed.collect(), left_out }
    }
}

impl Glide {
    fn new(before: &Scene, after: &Scene, events: &[Event]) -> Self {
        let motion = Motion::new(before, after, events);
        let scenes: Vec<_> = (0..=KEYFRAMES).map(|time| motion.at(time as f32 / KEYFRAMES as f32)).collect();
        let tracks = before.pieces.iter().enumerate().map(|(index, piece)| {
            let sprites = scenes.iter().map(|scene| &scene.pieces[index]);
            (piece.id, sprites.map(|sprite| [sprite.x, sprite.y, sprite.scale]).collect::<Vec<_>>())
        });
        let moving = tracks.filter(|(_, track)| track.iter().any(|place| *place != track[0]));
        Self { distance: motion.distance(), tracks: moving.collect() }
    }
}
