//! What the playground in `web/` calls, once this library is built to WebAssembly.
//!
//! The TypeScript types are generated from the ones here. Offsets count UTF-16 units, as JavaScript does.

mod game;
mod offsets;
mod pictures;
mod solving;
mod source;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::bundled;

#[wasm_bindgen(typescript_custom_section)]
const CELL: &str = "export type Cell = [row: number, col: number];";

#[wasm_bindgen(start)]
fn start() {
    // Otherwise a panic reaches the page as "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

#[derive(Serialize, Tsify)]
pub struct Example {
    name: String,
    text: String,
}

/// The bundled games.
#[wasm_bindgen]
pub fn examples() -> Vec<Ts<Example>> {
    bundled::GAMES
        .iter()
        .map(|&(name, text)| to_js(Example { name: name.into(), text: text.into() }))
        .collect()
}

fn to_js<T: Tsify + Serialize>(value: T) -> Ts<T> {
    value.into_ts().expect("counts are far below 2^53")
}
