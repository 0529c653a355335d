// Loads a puzzle, steps through a level by hand, and then solves it.

use puzzlec::{Instance, NoFiles, Outcome, Puzzle, SolveOptions};

const GAME: &str = r##"
puzzle "Maze"
tile floor "."
tile wall "#" solid
tile exit "G"
piece hero "@"
move go(d in dirs) { walk(hero, d) }
goal hero on exit

level """
  @.#G
  ....
  """
"##;

fn main() -> Result<(), puzzlec::Diagnostic> {
    let puzzle = Puzzle::load("maze.pz", GAME, &NoFiles).map_err(|mut errors| errors.remove(0))?;
    let instance = Instance::new(&puzzle, &puzzle.levels()[0].level()?)?;

    for step in instance.moves(instance.start())? {
        println!("{} leads to\n{}", step.label, instance.view(&step.position).map);
    }
    match instance.solve(instance.start(), &SolveOptions::default()).outcome {
        Outcome::Solved(solution) => println!("solved in {} moves", solution.cost),
        Outcome::Unsolvable => println!("unsolvable"),
        Outcome::Cut { at_least, .. } => println!("cut off; a solution costs at least {at_least}"),
        Outcome::Error(error) => return Err(error.diagnostic),
    }
    Ok(())
}
