//! The games of `tests/games` written out in Rust, with nothing of the language, and their answers compared.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use fastrand::Rng;

use crate::{Instance, Map, NoFiles, Outcome, Puzzle, SolveOptions};

type Cell = (i32, i32);
/// A move's cost, and the state after it unless it wins.
type Moves<S> = Vec<(u64, Option<S>)>;

const DIRS: [Cell; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
const WAYS: [Cell; 5] = [(-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)];

fn add(a: Cell, b: Cell) -> Cell {
    (a.0 + b.0, a.1 + b.1)
}

fn apart(a: Cell, b: Cell) -> i32 {
    (a.0 - b.0).abs() + (a.1 - b.1).abs()
}

/// Off the board is a wall.
fn glyph(map: &Map, (row, col): Cell) -> char {
    let inside = (0..map.rows as i32).contains(&row) && (0..map.cols as i32).contains(&col);
    inside.then(|| map.cells[row as usize * map.cols + col as usize]).flatten().unwrap_or('#')
}

fn find(map: &Map, glyphs: &str) -> Vec<Cell> {
    let cells = (0..map.rows as i32).flat_map(|row| (0..map.cols as i32).map(move |col| (row, col)));
    cells.filter(|&cell| glyphs.contains(glyph(map, cell))).collect()
}

fn least_cost<S: Clone + Hash + Ord>(start: S, moves: impl Fn(&S) -> Moves<S>) -> Option<u64> {
    let (mut queue, mut seen) = (BTreeSet::from([(0, Some(start))]), HashSet::new());
    loop {
        match queue.pop_first()? {
            (cost, None) => return Some(cost),
            (cost, Some(state)) if seen.insert(state.clone()) => {
                queue.extend(moves(&state).into_iter().map(|(more, next)| (cost + more, next)));
            }
            _ => {}
        }
    }
}

fn mummy_maze(map: &Map) -> Option<u64> {
    let is_open = |from: Cell, by: Cell, shut: bool| {
        let (row, col) = ((from.0 + by.0.max(0)) as usize, (from.1 + by.1.max(0)) as usize);
        let fence = match by {
            (0, 0) => ' ',
            (0, _) => map.fences_left[row * (map.cols + 1) + col],
            _ => map.fences_above[row * map.cols + col],
        };
        glyph(map, add(from, by)) != '#' && (fence == ' ' || fence == '=' && !shut)
    };
    let mummies: Vec<_> = find(map, "WR").into_iter().map(|at| (at, glyph(map, at))).collect();
    least_cost((find(map, "@")[0], mummies, true), |(from, mummies, shut)| {
        let play = |by: Cell| {
            let (hero, mut mummies) = (add(*from, by), mummies.clone());
            if !is_open(*from, by, *shut) || glyph(map, hero) == 'T' || mummies.iter().any(|m| m.0 == hero) {
                return None;
            }
            if glyph(map, hero) == 'X' {
                return Some((1, None));
            }
            let mut shut = shut ^ (hero != *from && glyph(map, hero) == 'K');
            for _ in 0..2 {
                let mut waiting = std::mem::take(&mut mummies);
                while !waiting.is_empty() {
                    let (at, colour) = waiting.remove(0);
                    let order = if colour == 'R' { [0, 1, 2, 3] } else { [2, 3, 0, 1] }.map(|way| DIRS[way]);
                    let helps =
                        |&by: &Cell| is_open(at, by, shut) && apart(add(at, by), hero) < apart(at, hero);
                    let to = order.into_iter().find(helps).map_or(at, |by| add(at, by));
                    shut ^= to != at && glyph(map, to) == 'K';
                    waiting.retain(|other| other.0 != to);
                    mummies.retain(|other| other.0 != to);
                    mummies.push((to, colour));
                }
                mummies.sort_unstable();
            }
            mummies.iter().all(|mummy| mummy.0 != hero).then_some((1, Some((hero, mummies, shut))))
        };
        WAYS.into_iter().filter_map(play).collect()
    })
}

fn snakebird(map: &Map) -> Option<u64> {
    let mut snake = find(map, "0123456789");
    snake.sort_by_key(|&part| glyph(map, part));
    least_cost((snake, find(map, "*")), |(snake, fruit)| {
        let play = |by: Cell| {
            let (head, mut snake, mut fruit) = (add(snake[0], by), snake.clone(), fruit.clone());
            if "#^".contains(glyph(map, head)) || snake.contains(&head) {
                return None;
            }
            snake.insert(0, head);
            if fruit.extract_if(.., |one| *one == head).count() == 0 {
                snake.pop();
            }
            if glyph(map, head) == 'O' && fruit.is_empty() {
                return Some((1, None));
            }
            loop {
                let lower: Vec<_> = snake.iter().map(|&part| add(part, (1, 0))).collect();
                let is_off = |at: &Cell| at.0 == map.rows as i32;
                if lower.iter().any(|at| !is_off(at) && glyph(map, *at) == '#' || fruit.contains(at)) {
                    return Some((1, Some((snake, fruit))));
                }
                if lower.iter().any(|at| is_off(at) || glyph(map, *at) == '^') {
                    return None;
                }
                snake = lower;
            }
        };
        DIRS.into_iter().filter_map(play).collect()
    })
}

fn lasers(map: &Map) -> Option<u64> {
    let (laser, sensors) = (find(map, "^v<>")[0], find(map, "o"));
    let is_wall = |at| "#^v<>".contains(glyph(map, at));
    let beam = |mirrors: &[(Cell, bool)]| {
        let (mut by, mut lit) = (DIRS["^v<>".find(glyph(map, laser)).unwrap()], Vec::new());
        let mut at = add(laser, by);
        while !is_wall(at) {
            lit.push(at);
            if let Some(&(_, rises)) = mirrors.iter().find(|mirror| mirror.0 == at) {
                by = if rises { (-by.1, -by.0) } else { (by.1, by.0) };
            }
            at = add(at, by);
        }
        lit
    };
    let is_solved = |lit: &[Cell]| sensors.iter().all(|sensor| lit.contains(sensor));
    let mirrors: Vec<_> = find(map, "/\\").into_iter().map(|at| (at, glyph(map, at) == '/')).collect();
    if is_solved(&beam(&mirrors)) {
        return Some(0);
    }
    least_cost((find(map, "@")[0], mirrors), |(hero, mirrors)| {
        let mut moves = Vec::new();
        for by in DIRS {
            let (mut end, mut pushed) = (add(*hero, by), mirrors.clone());
            while let Some(place) = mirrors.iter().position(|mirror| mirror.0 == end) {
                end = add(end, by);
                pushed[place].0 = end;
            }
            moves.extend((!is_wall(end)).then_some((1, add(*hero, by), pushed)));
            if mirrors.iter().any(|mirror| mirror.0 == add(*hero, by)) {
                let turned = mirrors.iter().map(|&(at, rises)| (at, rises ^ (at == add(*hero, by))));
                moves.push((2, *hero, turned.collect()));
            }
        }
        let survived = moves.into_iter().filter(|(_, hero, mirrors)| !beam(mirrors).contains(hero));
        survived
            .map(|(cost, hero, mirrors)| (cost, (!is_solved(&beam(&mirrors))).then_some((hero, mirrors))))
            .collect()
    })
}

fn die(map: &Map) -> Option<u64> {
    // Top, bottom, north, south, west and east.
    least_cost((find(map, "@")[0], [1, 6, 2, 5, 4, 3]), |&(at, faces)| {
        let turns = [[3, 2, 0, 1, 4, 5], [2, 3, 1, 0, 4, 5], [5, 4, 2, 3, 0, 1], [4, 5, 2, 3, 1, 0]];
        let tipped =
            DIRS.into_iter().zip(turns).map(|(by, turn)| (add(at, by), turn.map(|face| faces[face])));
        let is_borne = |&(at, faces): &(Cell, [u32; 6])| {
            glyph(map, at) != '#' && glyph(map, at).to_digit(10).is_none_or(|pips| pips == faces[0])
        };
        let goes_on = |(at, faces): (Cell, [u32; 6])| (glyph(map, at), faces[0]) != ('G', 1);
        tipped.filter(is_borne).map(|next| (1, goes_on(next).then_some(next))).collect()
    })
}

fn flood_it(map: &Map) -> Option<u64> {
    let grown = |mut region: BTreeSet<Cell>, hue: char| {
        let mut edge: Vec<_> = region.iter().copied().collect();
        while let Some(at) = edge.pop() {
            let around = DIRS.map(|by| add(at, by)).into_iter();
            edge.extend(around.filter(|&next| glyph(map, next) == hue && region.insert(next)));
        }
        region
    };
    least_cost(grown([(0, 0)].into(), glyph(map, (0, 0))), |region| {
        let regions = ('1'..='6').map(|hue| grown(region.clone(), hue));
        regions.map(|region| (1, (region.len() < map.cells.len()).then_some(region))).collect()
    })
}

fn bombs(map: &Map) -> Option<u64> {
    least_cost((find(map, "@")[0], find(map, "%"), Vec::<(Cell, u8)>::new()), |(hero, rubble, bombs)| {
        let has_bomb = |at| bombs.iter().any(|bomb| bomb.0 == at);
        let is_free =
            |&to: &Cell| to == *hero || glyph(map, to) != '#' && !rubble.contains(&to) && !has_bomb(to);
        let walks = WAYS.map(|by| add(*hero, by)).into_iter().filter(is_free).map(|to| (to, bombs.clone()));
        let drop =
            (bombs.len() < 2 && !has_bomb(*hero)).then(|| (*hero, [&bombs[..], &[(*hero, 3)]].concat()));
        let tick = |(hero, bombs): (Cell, Vec<(Cell, u8)>)| {
            let is_hit = |cell| bombs.iter().any(|&(at, fuse)| fuse == 0 && apart(at, cell) <= 1);
            let rubble = rubble.iter().copied().filter(|&cell| !is_hit(cell)).collect();
            let left = bombs.iter().filter_map(|&(at, fuse)| Some((at, fuse.checked_sub(1)?))).collect();
            (!is_hit(hero)).then(|| (1, (glyph(map, hero) != 'G').then_some((hero, rubble, left))))
        };
        walks.chain(drop).filter_map(tick).collect()
    })
}

fn warehouse(map: &Map) -> Option<u64> {
    let [crates, pits] = ["$", "O"].map(|glyphs| BTreeSet::from_iter(find(map, glyphs)));
    least_cost((find(map, "@")[0], crates, pits), |(from, crates, pits)| {
        let play = |by: Cell| {
            let (hero, mut crates, mut pits) = (add(*from, by), crates.clone(), pits.clone());
            let mut end = hero;
            while crates.contains(&end) {
                end = add(end, by);
            }
            if glyph(map, end) == '#' || pits.contains(&hero) {
                return None;
            }
            if crates.remove(&hero) && !pits.remove(&end) {
                crates.insert(end);
            }
            Some((1, (glyph(map, hero) != 'G').then_some((hero, crates, pits))))
        };
        DIRS.into_iter().filter_map(play).collect()
    })
}

fn traffic(map: &Map) -> Option<u64> {
    let (rows, cols) = (map.rows as i32, map.cols as i32);
    let next = |at: Cell, by: Cell| {
        Some(((at.0 + by.0).rem_euclid(rows), (at.1 + by.1).rem_euclid(cols)))
            .filter(|&to| glyph(map, to) != '#')
    };
    let cars = find(map, "<>").into_iter().map(|at| (at, if glyph(map, at) == '<' { -1 } else { 1 }));
    least_cost((find(map, "@")[0], Vec::from_iter(cars)), |(hero, cars)| {
        let moved: Vec<_> = cars.iter().map(|&(at, way)| (next(at, (0, way)).unwrap_or(at), way)).collect();
        let ends = WAYS.into_iter().filter_map(|by| next(*hero, by));
        let safe = ends.filter(|&to| cars.iter().chain(&moved).all(|car| car.0 != to));
        safe.map(|to| (1, (glyph(map, to) != 'G').then(|| (to, moved.clone())))).collect()
    })
}

/// Compares the answers to a game's own levels, and to its first with all but the `fixed` glyphs shuffled.
fn compare(game: &str, naive: fn(&Map) -> Option<u64>, fixed: &str) {
    let puzzle = Puzzle::load(game, &super::read(format!("tests/games/{game}.pz")), &NoFiles).unwrap();
    let mut levels: Vec<_> = puzzle.levels().iter().map(|entry| entry.level().unwrap()).collect();
    let mut rng = Rng::with_seed(1);
    for _ in 0..16 {
        let mut level = levels[0].clone();
        let is_loose = |cell: &Option<char>| cell.is_some_and(|glyph| !fixed.contains(glyph));
        let mut loose: Vec<_> = level.map.cells.iter().copied().filter(is_loose).collect();
        rng.shuffle(&mut loose);
        level
            .map
            .cells
            .iter_mut()
            .filter(|cell| is_loose(cell))
            .zip(loose)
            .for_each(|(cell, new)| *cell = new);
        levels.push(level);
    }
    let mut solved = 0;
    for level in &levels {
        let instance = Instance::new(&puzzle, level).unwrap();
        let cost = match instance.solve(instance.start(), &SolveOptions::default()).outcome {
            Outcome::Solved(solution) => Some(solution.cost),
            Outcome::Unsolvable => None,
            other => panic!("{other:?}\n{}", level.map),
        };
        assert_eq!(cost, naive(&level.map), "\n{}", level.map);
        solved += usize::from(cost.is_some());
    }
    assert!(solved >= 4, "only {solved} levels have a solution");
}

macro_rules! games {
    ($($test:ident: $game:literal, $naive:ident, $fixed:literal;)*) => {$(
        #[test]
        fn $test() {
            compare($game, $naive, $fixed);
        }
    )*};
}

games! {
    gates_and_handlers_in_mummy_maze: "mummy-maze", mummy_maze, "";
    bodies_and_spawning_in_snakebird: "snakebird", snakebird, "#012";
    growing_lists_and_weights_in_lasers: "lasers", lasers, ">#";
    fields_in_the_rolling_die: "die", die, "";
    regions_in_flood_it: "flood-it", flood_it, "";
    spawning_and_removal_in_bombs: "bombs", bombs, "";
    long_pushes_in_the_warehouse: "warehouse", warehouse, "";
    hundreds_of_pieces_in_traffic: "traffic", traffic, "#@G";
}
