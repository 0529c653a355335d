//! Turns scenes, or parts of them, into pixels.

use puzzlec::scene::{Area, CELL, Scene, SvgOptions};
use resvg::tiny_skia::{IntRect, Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::lettering;
use crate::exit::Failure;

const MOST_PIXELS: u64 = 64_000_000;
/// A picture is drawn in squares of this many cells, which bounds the SVG that is held at once.
const PATCH_CELLS: u32 = 48;

/// The pixels of one level's picture.
pub struct Raster {
    cell_pixels: u16,
    /// All of the picture, in pixels from the corner of the board.
    pub whole: IntRect,
}

impl Raster {
    pub fn new(scene: &Scene, cell_pixels: u16) -> Result<Self, Failure> {
        let whole = covering(scene.area(), cell_pixels);
        let (width, height) = (whole.width(), whole.height());
        if u64::from(width) * u64::from(height) > MOST_PIXELS || width.max(height) > u16::MAX.into() {
            return Err(Failure::new(format!(
                "{width} by {height} pixels is too large; give a smaller --cell-size"
            )));
        }
        Ok(Self { cell_pixels, whole })
    }

    /// The pixels of the picture that cover an area.
    pub fn covering(&self, area: Area) -> IntRect {
        covering(area, self.cell_pixels).intersect(&self.whole).unwrap_or(self.whole)
    }

    pub fn png(&self, scene: &Scene) -> Vec<u8> {
        self.draw(scene, self.whole).encode_png().expect("it is written to memory")
    }

    pub fn draw(&self, scene: &Scene, part: IntRect) -> Pixmap {
        let mut canvas = Canvas::new(part, self.cell_pixels);
        if part.width().max(part.height()) <= PATCH_CELLS * u32::from(self.cell_pixels) {
            canvas.paint(scene, false);
        } else {
            canvas.paint(&Scene { fences: Vec::new(), pieces: Vec::new(), ..scene.clone() }, true);
            canvas.stamp_tiles(scene);
            canvas.paint(&Scene { tiles: vec![None; scene.tiles.len()], goal: None, ..scene.clone() }, true);
        }
        canvas.pixmap
    }
}

/// A part of the picture while it is drawn.
struct Canvas {
    pixmap: Pixmap,
    part: IntRect,
    cell_pixels: u16,
}

impl Canvas {
    fn new(part: IntRect, cell_pixels: u16) -> Self {
        let mut pixmap = Pixmap::new(part.width(), part.height()).expect("the size was checked");
        pixmap.fill(resvg::tiny_skia::Color::WHITE);
        Self { pixmap, part, cell_pixels }
    }

    fn paint(&mut self, scene: &Scene, omits_tiles: bool) {
        let (part, side) = (self.part, PATCH_CELLS * u32::from(self.cell_pixels));
        for top in (part.top()..part.bottom()).step_by(side as usize) {
            for left in (part.left()..part.right()).step_by(side as usize) {
                let patch =
                    IntRect::from_xywh(left, top, side, side).and_then(|patch| patch.intersect(&part));
                self.paint_patch(scene, patch.expect("it starts inside"), omits_tiles);
            }
        }
    }

    fn paint_patch(&mut self, scene: &Scene, patch: IntRect, omits_tiles: bool) {
        let cell_pixels = f32::from(self.cell_pixels);
        let edges = [patch.left(), patch.top(), patch.right(), patch.bottom()];
        let [left, top, right, bottom] = edges.map(|pixels| pixels as f32 * CELL / cell_pixels);
        let (area, lettering) = (Some(Area { left, top, right, bottom }), Some(&lettering::outline as _));
        let options = SvgOptions { cell_pixels, area, background: None, lettering, omits_tiles };
        let tree = Tree::from_str(&scene.to_svg(&options), &Options::default(), &Resolvers::default())
            .expect("a scene is valid SVG");
        let (x, y) = (patch.left() - self.part.left(), patch.top() - self.part.top());
        let pixels = patch.translate_to(x, y).and_then(|place| self.pixmap.clone_rect(place));
        let mut pixels = pixels.expect("the patch is inside");
        resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());
        self.copy(&pixels, patch.left(), patch.top());
    }

    /// Draws each style of tile once and copies it, which on a large board is many times faster.
    fn stamp_tiles(&mut self, scene: &Scene) {
        let (side, mut stamps) = (self.cell_pixels, vec![None; scene.styles.len()]);
        let draw = |style: usize| {
            let styles = vec![scene.styles[style].clone()];
            let mut stamp =
                Self::new(covering(Area { left: 0.0, top: 0.0, right: CELL, bottom: CELL }, side), side);
            stamp.paint(&Scene { rows: 1, cols: 1, styles, tiles: vec![Some(0)], ..Scene::default() }, false);
            stamp.pixmap
        };
        for (cell, style) in
            scene.tiles.iter().enumerate().filter_map(|(cell, style)| Some((cell, (*style)?)))
        {
            let [left, top] =
                [cell % scene.cols, cell / scene.cols].map(|cells| cells as i32 * i32::from(side));
            self.copy(stamps[style].get_or_insert_with(|| draw(style)), left, top);
        }
    }

    /// Puts pixels at a place in the picture, as far as this part of it reaches.
    fn copy(&mut self, from: &Pixmap, left: i32, top: i32) {
        let place = IntRect::from_xywh(left, top, from.width(), from.height());
        let Some(shown) = place.and_then(|place| place.intersect(&self.part)) else { return };
        let (part, width) = (self.part, shown.width() as usize);
        for y in shown.top()..shown.bottom() {
            let start =
                |left: i32, top: i32, width: u32| ((y - top) * width as i32 + shown.left() - left) as usize;
            self.pixmap.pixels_mut()[start(part.left(), part.top(), part.width())..][..width]
                .copy_from_slice(&from.pixels()[start(left, top, from.width())..][..width]);
        }
    }
}

fn covering(area: Area, cell_pixels: u16) -> IntRect {
    let pixels = |units: f32| units * f32::from(cell_pixels) / CELL;
    let [left, top] = [area.left, area.top].map(|units| pixels(units).floor() as i32);
    let [right, bottom] = [area.right, area.bottom].map(|units| pixels(units).ceil() as i32);
    IntRect::from_ltrb(left, top, right, bottom).expect("an area has a margin")
}
