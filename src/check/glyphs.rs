//! Spells out glyph lists, and sees that no glyph means two things.

use rustc_hash::FxHashMap;

use super::findings::Findings;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::tree::{GlyphRun, Quoted};

/// The glyphs of all cells, or of all fences, in one puzzle.
const MAX_GLYPHS: usize = 4096;

/// The glyphs taken so far, each with where and by what.
#[derive(Default)]
pub struct Glyphs {
    taken: FxHashMap<char, (Span, String)>,
}

impl Glyphs {
    /// The glyphs of `runs`, now taken by `owner`.
    pub fn take_all(&mut self, runs: &[GlyphRun], owner: &str, findings: &mut Findings) -> Vec<char> {
        let mut glyphs = Vec::new();
        for run in runs {
            let span = run.last.as_ref().map_or(run.first.span, |last| run.first.span.to(last.span));
            let spelled = spell_out(run, findings);
            glyphs.extend(spelled.into_iter().take_while(|&glyph| self.take(glyph, span, owner, findings)));
        }
        glyphs
    }

    /// Whether `glyph` was there to be taken.
    pub fn take(&mut self, glyph: char, span: Span, owner: &str, findings: &mut Findings) -> bool {
        let error = if let Some((first, first_owner)) = self.taken.get(&glyph) {
            findings
                .error(span, format!("the glyph `{glyph}` already stands for {first_owner}"))
                .at(findings.place(*first), "taken here")
                .help("each glyph means one thing; for a piece on a tile, write `glyph \"*\" = box + target`")
        } else if glyph.is_control() {
            findings.error(span, format!("the control character U+{:04X} cannot be a glyph", glyph as u32))
        } else if self.taken.len() >= MAX_GLYPHS {
            findings.error(span, format!("this goes past the limit of {MAX_GLYPHS} glyphs"))
        } else {
            self.taken.insert(glyph, (span, owner.into()));
            return true;
        };
        findings.report(error);
        false
    }
}

fn spell_out(run: &GlyphRun, findings: &mut Findings) -> Vec<char> {
    let Some(last) = &run.last else {
        if run.first.text.is_empty() {
            findings.reject(
                run.first.span,
                "there is no glyph here",
                "a space is `\" \"`; a kind that is never drawn needs no quotes",
            );
        }
        warn_of_range_in_quotes(&run.first, findings);
        return run.first.text.chars().collect();
    };
    let (Some(low), Some(high)) = (single(&run.first, findings), single(last, findings)) else {
        return Vec::new();
    };
    if low > high {
        let help = format!("write `\"{high}\"..\"{low}\"`");
        findings.reject(run.first.span.to(last.span), "this range of glyphs runs backwards", help);
    }
    (low..=high).take(MAX_GLYPHS + 1).collect()
}

fn warn_of_range_in_quotes(quoted: &Quoted, findings: &mut Findings) {
    let Some((low, high)) = quoted.text.split_once('-').or(quoted.text.split_once("..")) else { return };
    if [low, high].iter().all(|end| end.parse().is_ok_and(char::is_alphanumeric)) && low < high {
        let warning = Diagnostic::warning("this is not a range: each of its characters is one glyph");
        let help = format!("a range is written `\"{low}\"..\"{high}\"`");
        findings.report(warning.at(findings.place(quoted.span), "").help(help));
    }
}

pub fn single(quoted: &Quoted, findings: &mut Findings) -> Option<char> {
    let glyph = quoted.text.parse().ok();
    if glyph.is_none() {
        let message = format!("expected one glyph, found {}", quoted.text.chars().count());
        findings.report(findings.error(quoted.span, message));
    }
    glyph
}
