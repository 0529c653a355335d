//! The most that a level may ask of its rules. Each is named in its error and in the manual.

/// Passes of one `while` or `repeat { }` in a move. The language fixes this one.
pub const PASSES: i64 = 1_000_000;
/// Passes of one `repeat N` or `for` over a range.
pub const COUNTED_PASSES: i64 = 10_000_000;
/// Expressions, statements and operations worked out to play one move, or to compile all of them.
pub const WORK: u64 = 30_000_000;
/// Operations in a level's compiled rules.
pub const NODES: usize = 4_000_000;
/// Entries in all their tables.
pub const TABLE_ENTRIES: usize = 160_000_000;
pub const MOVES: usize = 100_000;
/// 64-bit words in a packed state.
pub const STATE_WORDS: usize = 2048;
pub const PIECES: usize = 10_000;
pub const TILE_KINDS: usize = u128::BITS as usize;
/// Elements of an array.
pub const ARRAY: usize = 10_000;
/// Elements of a list.
pub const LIST: usize = 1 << 20;
/// Elements of a list whose order depends on the position.
pub const SORTED_LIST: usize = 1000;
/// Elements of a list, other than of distinct pieces or cells, that grows in a loop whose length
/// depends on the position.
pub const GROWING_LIST: usize = 32;
/// Calls inside one another.
pub const CALL_DEPTH: usize = 256;
/// Bytes in one text.
pub const TEXT: usize = 64 << 20;
