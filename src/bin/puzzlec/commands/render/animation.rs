//! A solution as an animated GIF. Each frame draws and stores only what has changed.

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use puzzlec::scene::{Motion, Painter, Scene};
use puzzlec::{Cutoff, Instance, Position, Step};
use rayon::prelude::*;
use resvg::tiny_skia::IntRect;

use super::palette::{Palette, TRANSPARENT};
use super::raster::Raster;
use crate::exit::Failure;

/// Times are in hundredths of a second.
const FRAME_TIME: u16 = 3;
/// Browsers slow down frames that are any shorter.
const LEAST_TIME: u16 = 2;
const FIRST_PAUSE: u16 = 80;
const LAST_PAUSE: u16 = 160;

/// Longer solutions jump from position to position.
const MOST_SMOOTH_MOVES: usize = 1000;
/// Each move takes a pass over the board, so this bounds the time.
const MOST_CELL_MOVES: usize = 500_000_000;
const PALETTE_SAMPLES: usize = 6;

pub struct Film {
    pub instance: Instance,
    pub painter: Painter,
    pub raster: Raster,
    /// Moves a second.
    pub speed: u16,
    pub threads: usize,
}

/// Why there is no GIF.
pub enum Spoiled {
    Cut(Cutoff),
    Failed(Failure),
}

/// A rectangle of palette indices, and how long to wait after showing it.
struct Patch {
    part: IntRect,
    indices: Vec<u8>,
    time: u16,
}

impl Film {
    /// Between batches of moves, `check` says whether to go on.
    pub fn gif(&self, steps: &[Step], check: impl Fn() -> Result<(), Cutoff>) -> Result<Vec<u8>, Spoiled> {
        let cells = self.instance.view(self.instance.start()).tiles.len();
        if cells.saturating_mul(steps.len()) > MOST_CELL_MOVES {
            let moves = steps.len();
            let message =
                format!("{moves} moves on {cells} cells are too many for a GIF; a .png shows the level");
            return Err(Spoiled::Failed(Failure::new(message)));
        }
        let positions: Vec<_> =
            [self.instance.start()].into_iter().chain(steps.iter().map(|step| &step.position)).collect();
        let palette = self.palette(&positions);
        let mut reel = Reel::new(self.raster.whole, &palette);
        reel.add(self.patch(&self.scene(positions[0]), self.raster.whole, FIRST_PAUSE, &palette));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(64 << 20).build();
        let pool =
            pool.map_err(|error| Spoiled::Failed(Failure::new(format!("cannot start a thread: {error}"))))?;
        let moves: Vec<_> = positions.into_iter().zip(steps).collect();
        for batch in moves.chunks(4 * self.threads) {
            check().map_err(Spoiled::Cut)?;
            let shoot = |&(from, step): &(&Position, &Step)| self.shoot(from, step, steps.len(), &palette);
            let patches: Vec<_> = pool.install(|| batch.par_iter().flat_map_iter(shoot).collect());
            patches.into_iter().for_each(|patch| reel.add(patch));
        }
        Ok(reel.finish())
    }

    fn scene(&self, position: &Position) -> Scene {
        self.painter.scene(&self.instance.view(position))
    }

    fn palette(&self, positions: &[&Position]) -> Palette {
        let spacing = positions.len().div_ceil(PALETTE_SAMPLES);
        let samples: Vec<_> = positions
            .iter()
            .step_by(spacing)
            .chain(positions.last())
            .map(|position| self.scene(position))
            .collect();
        let every_color =
            positions.iter().flat_map(|position| self.scene(position).styles).map(|style| style.color.0);
        let changes = samples
            .windows(2)
            .filter_map(|pair| Some((&pair[1], self.raster.covering(pair[1].change_from(&pair[0])?))));
        let parts = [(&samples[0], self.raster.whole)].into_iter().chain(changes);
        Palette::new(every_color, parts.map(|(scene, part)| self.raster.draw(scene, part)))
    }

    /// The frames of one move, out of `moves`.
    fn shoot(&self, from: &Position, step: &Step, moves: usize, palette: &Palette) -> Vec<Patch> {
        let (before, after, move_time) = (self.scene(from), self.scene(&step.position), 100 / self.speed);
        let mut frames = Vec::new();
        if moves <= MOST_SMOOTH_MOVES {
            let motion = Motion::of_step(&self.instance, from, step, &before, &after);
            // Two thirds of the time for a step, and more, though not in proportion, for a long slide.
            let count =
                (motion.distance().sqrt().min(4.0) * f32::from(move_time * 2 / 3 / FRAME_TIME)) as u16;
            frames
                .extend((1..count).map(|frame| (motion.at(f32::from(frame) / f32::from(count)), FRAME_TIME)));
        }
        let rest = move_time.saturating_sub(frames.len() as u16 * FRAME_TIME).max(move_time / 3);
        frames.push((after, rest.max(LEAST_TIME)));
        let earlier = [&before].into_iter().chain(frames.iter().map(|(scene, _)| scene));
        let patch = |((scene, time), earlier): (&(Scene, u16), &Scene)| {
            let corner = IntRect::from_xywh(0, 0, 1, 1).expect("one pixel");
            let part = scene.change_from(earlier).map_or(corner, |area| self.raster.covering(area));
            self.patch(scene, part, *time, palette)
        };
        frames.iter().zip(earlier).map(patch).collect()
    }

    fn patch(&self, scene: &Scene, part: IntRect, time: u16, palette: &Palette) -> Patch {
        Patch { part, indices: palette.indices(&self.raster.draw(scene, part)), time }
    }
}

/// The GIF so far.
struct Reel {
    encoder: Encoder<Vec<u8>>,
    whole: IntRect,
    shown: Vec<u8>,
    /// Held back, since the last frame lasts longer.
    latest: Option<Frame<'static>>,
}

impl Reel {
    fn new(whole: IntRect, palette: &Palette) -> Self {
        let (width, height) = (whole.width() as u16, whole.height() as u16);
        let mut encoder =
            Encoder::new(Vec::new(), width, height, &palette.bytes()).expect("it is written to memory");
        encoder.set_repeat(Repeat::Infinite).expect("it is written to memory");
        Self {
            encoder,
            whole,
            shown: vec![TRANSPARENT; usize::from(width) * usize::from(height)],
            latest: None,
        }
    }

    fn add(&mut self, Patch { part, mut indices, time }: Patch) {
        let (left, top) = ((part.left() - self.whole.left()) as u16, (part.top() - self.whole.top()) as u16);
        let shown_rows = self.shown.chunks_mut(self.whole.width() as usize).skip(top.into());
        for (row, shown) in indices.chunks_mut(part.width() as usize).zip(shown_rows) {
            for (index, shown) in row.iter_mut().zip(&mut shown[left.into()..]) {
                (*index, *shown) = (if index == shown { TRANSPARENT } else { *index }, *index);
            }
        }
        let frame =
            Frame::from_indexed_pixels(part.width() as u16, part.height() as u16, indices, Some(TRANSPARENT));
        self.write_latest(0);
        self.latest = Some(Frame { left, top, delay: time, dispose: DisposalMethod::Keep, ..frame });
    }

    fn write_latest(&mut self, pause: u16) {
        if let Some(frame) = self.latest.take() {
            self.encoder
                .write_frame(&Frame { delay: frame.delay + pause, ..frame })
                .expect("it is written to memory");
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.write_latest(LAST_PAUSE);
        self.encoder.into_inner().expect("it is written to memory")
    }
}
