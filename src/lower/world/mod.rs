//! What is fixed for a level, and what a position holds: plain data that the lowering reads.

mod board;
mod position;
mod setup;
mod terrain;

pub use board::{Board, Offset, WAYS};
pub use position::{Piece, Position, Status};
pub use setup::{Attribute, Codec, Drawing, Glyph, KindInfo, Setup, Shape, ShapeId, Tile, UNIT, VarInfo};
pub use terrain::{Changes, KindSet, NO_TILE, Terrain, TileId};
