//! What is wrong with a puzzle as a whole, or likely not what its author meant.

use super::findings::Findings;
use super::types::Reached;
use crate::diagnostic::Diagnostic;
use crate::program::{Handler, Program, Solid};
use crate::source::Span;

/// `title` is where to point for what the file lacks.
pub fn check(program: &Program, reached: &Reached, title: Span, findings: &mut Findings) {
    missing_parts(program, reached, title, findings);
    if findings.has_errors() {
        return;
    }
    let warnings = unused_functions(program, reached).chain(idle_handlers(program, reached));
    warnings.chain(bypassed_goal(program, reached)).for_each(|warning| findings.report(warning));
}

fn missing_parts(program: &Program, reached: &Reached, title: Span, findings: &mut Findings) {
    // After an error, a `win` may have gone unseen.
    if program.goals.is_empty() && reached.wins.is_empty() && !findings.has_errors() {
        findings.reject(
            title,
            "nothing says when this puzzle is solved",
            "add `goal COND`, or `win if COND` in a move",
        );
    }
    if program.kinds.iter().all(|kind| kind.is_piece) {
        findings.reject(
            title,
            "this puzzle has no tile",
            "declare the ground first, as in `tile floor \".\"`",
        );
    }
    if let Some(fence) = program.fences.first().filter(|_| !program.fenced) {
        findings.reject(fence.span, "this board has no fences", "add the line `board fenced`");
    }
}

/// Only the file's own: one that it builds on may well offer more than it takes.
fn unused_functions<'a>(program: &'a Program, reached: &'a Reached) -> impl Iterator<Item = Diagnostic> + 'a {
    let unused = program
        .functions
        .iter()
        .enumerate()
        .filter(|(id, f)| f.span.file == 0 && !reached.functions.contains(id));
    unused.map(|(_, function)| {
        let (word, help) = match function.result {
            Some(_) => ("def", "use it, or remove it"),
            None => ("rule", "a rule runs only when a move, `start`, `after` or a handler calls it"),
        };
        let warning = Diagnostic::warning(format!("the {word} `{}` is never used", function.name));
        warning.at(program.sources.place(function.span), "").help(help)
    })
}

fn idle_handlers<'a>(program: &'a Program, reached: &'a Reached) -> impl Iterator<Item = Diagnostic> + 'a {
    let own = program.handlers.iter().enumerate().filter(|(_, handler)| handler.span.file == 0);
    own.filter_map(|(id, handler)| {
        let why = why_idle(program, handler, reached.handlers.contains(&id))?;
        Some(
            Diagnostic::warning("this handler can never run")
                .at(program.sources.place(handler.span), "")
                .help(why),
        )
    })
}

fn why_idle(program: &Program, handler: &Handler, mover_steps: bool) -> Option<String> {
    let (mover, entered) = (&program.kinds[handler.mover], &program.kinds[handler.entered]);
    if !mover_steps {
        return Some(format!(
            "no `{}` ever takes a `step`; only the piece that steps enters, and `p.at = c` runs no handlers",
            mover.name
        ));
    }
    matches!(entered.solid, Solid::Always)
        .then(|| format!("`{}` is solid, so nothing steps onto it", entered.name))
}

fn bypassed_goal(program: &Program, reached: &Reached) -> Option<Diagnostic> {
    let goal = program.goals.iter().find(|goal| goal.span.file == 0)?;
    let win = reached.wins.iter().find(|win| win.file != 0)?;
    Some(
        Diagnostic::warning("an inherited `win` solves the puzzle without this goal")
            .at(program.sources.place(goal.span), "")
            .at(program.sources.place(*win), "this ends the move at once")
            .help("`override` the move or rule that holds the `win`"),
    )
}
