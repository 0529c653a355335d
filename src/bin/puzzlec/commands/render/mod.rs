//! `puzzlec render`

mod animation;
mod lettering;
mod palette;
mod raster;

use std::path::{Path, PathBuf};
use std::time::Instant;

use puzzlec::scene::{Painter, Scene, SvgOptions};
use puzzlec::{Instance, Outcome, SolveOptions};

use crate::exit::{Exit, Failure};
use crate::input::{Chosen, LevelArgs};
use crate::limits::SearchArgs;
use crate::output;
use crate::report::{self, Fault};
use crate::runner::{self, Task};
use animation::{Film, Spoiled};
use raster::Raster;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    levels: LevelArgs,
    /// The picture to write: .svg or .png for the level, .gif for its solution
    #[arg(short, long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    output: PathBuf,
    /// Pixels to the side of a cell [default: 48, or fewer on a large board]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(1..=1000))]
    cell_size: Option<u16>,
    /// Moves a second in a GIF
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=50))]
    speed: u16,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Svg,
    Png,
    Gif,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let format = format(&args.output)?;
    let (puzzle, chosen) = args.levels.load_one()?;
    puzzlec::scene::warnings(&puzzle).iter().for_each(output::diagnostic);
    let level = chosen.level()?;
    let (instance, painter) = (Instance::new(&puzzle, &level)?, Painter::new(&puzzle, &level));
    let start = painter.scene(&instance.view(instance.start()));
    let cell_pixels = args.cell_size.unwrap_or_else(|| default_cell_pixels(&start));
    if format == Format::Svg {
        let options = SvgOptions { cell_pixels: cell_pixels.into(), ..SvgOptions::default() };
        return write(&args.output, start.to_svg(&options).as_bytes());
    }
    let raster = Raster::new(&start, cell_pixels)?;
    if format == Format::Png {
        return write(&args.output, &raster.png(&start));
    }
    let threads = args.search.limits.threads();
    let film = Film { instance, painter, raster, speed: args.speed, threads };
    Ok(runner::run(&Animate { film, path: &args.output }, &[chosen], threads, &args.search.options()))
}

fn format(path: &Path) -> Result<Format, Failure> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => Ok(Format::Svg),
        Some("png") => Ok(Format::Png),
        Some("gif") => Ok(Format::Gif),
        _ => Err(Failure::new(format!("{} does not end in .svg, .png or .gif", path.display()))),
    }
}

fn default_cell_pixels(scene: &Scene) -> u16 {
    const LONGEST_SIDE: usize = 1200;
    (LONGEST_SIDE / scene.rows.max(scene.cols).max(1) / 4 * 4).clamp(4, 48) as u16
}

fn write(path: &Path, picture: &[u8]) -> Result<Exit, Failure> {
    std::fs::write(path, picture)
        .map_err(|why| Failure::new(format!("cannot write {}: {why}", path.display())))?;
    Ok(Exit::Done)
}

struct Animate<'a> {
    film: Film,
    path: &'a Path,
}

enum Animated {
    /// What the solution costs, and its picture.
    Done(String, Result<Vec<u8>, Failure>),
    Not(Outcome),
}

impl Task for Animate<'_> {
    type Job = Chosen;
    type Result = Animated;

    fn caption(&self, level: &Chosen) -> String {
        level.caption()
    }

    fn work(&self, _: &Chosen, options: &SolveOptions) -> Animated {
        let (instance, budget, started) = (&self.film.instance, &options.budget, Instant::now());
        let solution = match instance.solve(instance.start(), options).outcome {
            Outcome::Solved(solution) => solution,
            other => return Animated::Not(other),
        };
        let cost = report::cost(solution.cost, &solution.steps);
        match self.film.gif(&solution.steps, || budget.check(started)) {
            Ok(gif) => Animated::Done(cost, Ok(gif)),
            Err(Spoiled::Failed(failure)) => Animated::Done(cost, Err(failure)),
            Err(Spoiled::Cut(cutoff)) => Animated::Not(Outcome::Cut { cutoff, at_least: solution.cost }),
        }
    }

    fn report(&self, level: &Chosen, result: Animated) -> Exit {
        let (text, exit) = match result {
            Animated::Done(cost, gif) => match gif.and_then(|gif| write(self.path, &gif)) {
                Ok(exit) => (cost, exit),
                Err(failure) => return failure.report(),
            },
            Animated::Not(Outcome::Error(error)) => {
                return Fault::of_rule(Some(&self.film.instance), *error).report(level, false);
            }
            Animated::Not(Outcome::Cut { cutoff, .. }) => {
                (format!("{}, so nothing was written", report::cutoff(cutoff)), Exit::Limit)
            }
            Animated::Not(_) => ("no solution, so nothing was written".to_owned(), Exit::No),
        };
        output::line(format!("{}: {text}", level.caption()));
        exit
    }
}
