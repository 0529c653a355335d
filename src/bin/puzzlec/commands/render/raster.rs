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
        let mut pixmap = Pixmap::new(part.width(), part.height()).expect("the size was checked");
        let side = PATCH_CELLS * u32::from(self.cell_pixels);
        for top in (part.top()..part.bottom()).step_by(side as usize) {
            for left in (part.left()..part.right()).step_by(side as usize) {
                let patch =
                    IntRect::from_xywh(left, top, side, side).and_then(|patch| patch.intersect(&part));
                let patch = patch.expect("it starts inside");
                copy(&self.draw_patch(scene, patch), &mut pixmap, left - part.left(), top - part.top());
            }
        }
        pixmap
    }

    fn draw_patch(&self, scene: &Scene, patch: IntRect) -> Pixmap {
        let cell_pixels = f32::from(self.cell_pixels);
        let edges = [patch.left(), patch.top(), patch.right(), patch.bottom()];
        let [left, top, right, bottom] = edges.map(|pixels| pixels as f32 * CELL / cell_pixels);
        let area = Some(Area { left, top, right, bottom });
        let options =
            SvgOptions { cell_pixels, area, background: None, lettering: Some(&lettering::outline) };
        let tree = Tree::from_str(&scene.to_svg(&options), &Options::default(), &Resolvers::default())
            .expect("a scene is valid SVG");
        let mut pixmap = Pixmap::new(patch.width(), patch.height()).expect("the size was checked");
        pixmap.fill(resvg::tiny_skia::Color::WHITE);
        resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
        pixmap
    }
}

fn covering(area: Area, cell_pixels: u16) -> IntRect {
    let pixels = |units: f32| units * f32::from(cell_pixels) / CELL;
    let [left, top] = [area.left, area.top].map(|units| pixels(units).floor() as i32);
    let [right, bottom] = [area.right, area.bottom].map(|units| pixels(units).ceil() as i32);
    IntRect::from_ltrb(left, top, right, bottom).expect("an area has a margin")
}

fn copy(from: &Pixmap, to: &mut Pixmap, left: i32, top: i32) {
    let width = to.width() as usize;
    let rows = to.pixels_mut().chunks_mut(width).skip(top as usize);
    for (to, from) in rows.zip(from.pixels().chunks(from.width() as usize)) {
        to[left as usize..][..from.len()].copy_from_slice(from);
    }
}
