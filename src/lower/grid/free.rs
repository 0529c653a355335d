//! What blocks a step.

use super::by_offset;
use super::pieces::Member;
use crate::ir::{FALSE, TRUE, Val};
use crate::lower::control::Key;
use crate::lower::state::Fact;
use crate::lower::value::{BySlot, Dir, Items, Value};
use crate::lower::world::{Offset, ShapeId, WAYS};
use crate::lower::{Few, Flow, Lowering};
use crate::program::{Expr, Solid};

/// A step that may go more ways than this counts as going anywhere.
const MOST_DIRECTIONS: usize = 25;

impl<'a> Lowering<'a> {
    pub fn free(&mut self, body: &Items, by: Dir) -> Flow<Val> {
        let members = self.members(body);
        self.members_free(&members, body, by)
    }

    pub(super) fn members_free(&mut self, members: &[Member], body: &Items, by: Dir) -> Flow<Val> {
        let presences: Few<_> = members.iter().map(|member| member.present).collect();
        let (exists, stays) = (self.graph.any(&presences), self.equal_dirs(by, (0, 0).into()));
        let moves = self.graph.not(stays);
        self.must_be_a_way(by)?;
        let unblocked = self.when(moves, |this| {
            let (moving, mut unblocked) = (this.by_slot(&body.all), Few::<_>::new());
            let obstacles = this.occupied_by_others(members);
            for member in members {
                this.expect_steps(member, by);
                let blocked = this.is_blocked(member, by, &moving, obstacles.as_deref())?;
                let blocked =
                    if members.len() > 1 { this.graph.and(member.present, blocked) } else { blocked };
                unblocked.push(this.graph.not(blocked));
            }
            Ok(this.graph.all(&unblocked))
        })?;
        let allowed = self.graph.or(stays, unblocked.unwrap_or(FALSE));
        Ok(self.graph.and(exists, allowed))
    }

    fn must_be_a_way(&mut self, by: Dir) -> Flow<()> {
        if !self.program.fenced {
            return Ok(());
        }
        let ways = WAYS.map(|way| self.equal_dirs(by, way.into()));
        let is_way = self.graph.any(&ways);
        let is_leap = self.graph.not(is_way);
        self.fault(is_leap, |this| {
            format!("on a fenced board a step must be one of `ways`, not {}", this.shown(&Value::Dir(by)))
        })
    }

    /// Tells the layout where a piece may go.
    pub(super) fn expect_steps(&mut self, member: &Member, by: Dir) {
        let Some(group) = self.group(member.owner).filter(|group| !group.roams) else { return };
        if by.constant().is_some_and(|by| group.steps.contains(&by)) {
            return;
        }
        let Some(cases) = self.direction_cases(by).filter(|cases| cases.len() <= MOST_DIRECTIONS) else {
            return self.learn(Fact::Roams(group.example));
        };
        for (_, offset) in cases.into_iter().filter(|(_, by)| *by != (0, 0) && !group.steps.contains(by)) {
            self.learn(Fact::Steps(group.example, offset));
        }
    }

    fn is_blocked(
        &mut self,
        member: &Member,
        by: Dir,
        moving: &BySlot,
        obstacles: Option<&[Val]>,
    ) -> Flow<Val> {
        let blocked = self.meets_barrier(member, by);
        if blocked == TRUE {
            return Ok(TRUE);
        }
        let to = self.shift(member.at, by);
        let by_piece = match obstacles {
            Some(obstacles) => self.hits(obstacles, member.shape, to),
            None => self.meets_solid_piece(member.shape, to, moving),
        };
        // As `not a and not b`, each part can be assumed on its own.
        let (open, vacant) = (self.graph.not(blocked), self.graph.not(by_piece));
        let mut clear = self.graph.and(open, vacant);
        if self.has_conditional_solids() {
            for from in self.shape_cells(member.shape, member.at) {
                let to = self.shift(from, by);
                let asked = self.graph.and(member.present, clear);
                let refused = self.and_then(asked, |this| this.is_refused(member, by, [from, to], moving))?;
                clear = self.graph.and_not(clear, refused);
            }
        }
        Ok(self.graph.not(clear))
    }

    /// Whether the edge, a fence or a solid tile is in the way.
    fn meets_barrier(&mut self, member: &Member, by: Dir) -> Val {
        let (setup, shape) = (self.setup, member.shape);
        if let Some((layout, by)) = self.layout.zip(by.constant())
            && layout.optimises()
            && !layout.ground.walls_change
        {
            let key = ("barrier", (by.0 << 32) + by.1, shape as i64);
            return self
                .graph
                .map(key, member.at, |at| (!layout.ground.may_step(setup, shape, at, by)).into());
        }
        let (tiles, solid, mut blocked) = (self.read(Key::TILES), setup.solid_tiles(), FALSE);
        for from in self.shape_cells(shape, member.at) {
            let (to, fenced) = (self.shift(from, by), self.crosses(from, by, ('|', &['|', '-'])));
            for barrier in [self.graph.eq(to, self.outside()), fenced, self.has_kind(&tiles, to, solid)] {
                blocked = self.graph.or(blocked, barrier);
            }
        }
        blocked
    }

    /// Whether a step crosses a fence with one of some glyphs, which come with a glyph to name them by.
    fn crosses(&mut self, from: Val, by: Dir, (name, glyphs): (char, &[char])) -> Val {
        if !self.program.fenced {
            return FALSE;
        }
        let board = &self.setup.board;
        let crossings = WAYS[..4].iter().zip(0..).map(|(&way, number): (&Offset, i64)| {
            match self.equal_dirs(by, way.into()) {
                FALSE => FALSE,
                goes => {
                    let key = by_offset("fence", (u32::from(name).into(), number));
                    let crosses = self.graph.map(key, from, |from| board.crosses(from, way, glyphs).into());
                    self.graph.and(goes, crosses)
                }
            }
        });
        let crossings: Few<_> = crossings.collect();
        self.graph.any(&crossings)
    }

    /// As [`Self::hits`], for the solid pieces that are not `moving`.
    fn meets_solid_piece(&mut self, shape: ShapeId, at: Val, moving: &BySlot) -> Val {
        let (cells, mut meetings) = (self.shape_cells(shape, at), Few::<_, 8>::new());
        let setup = self.setup;
        let has_solids =
            (0..setup.kinds.len()).any(|kind| self.program.kinds[kind].is_piece && setup.is_solid(kind));
        for slot in 0..if has_solids { self.slots.len() } else { 0 } {
            let moves_too = moving.get(slot);
            if moves_too != TRUE && setup.is_solid(self.slots[slot].kind) {
                let at = self.slot_at(slot);
                let mut covers = FALSE;
                for own in self.shape_cells(self.slots[slot].shape, at) {
                    for &cell in &cells {
                        let same = self.graph.eq(own, cell);
                        covers = self.graph.or(covers, same);
                    }
                }
                meetings.extend((covers != FALSE).then(|| self.graph.and_not(covers, moves_too)));
            }
        }
        self.graph.any(&meetings)
    }

    pub(super) fn has_conditional_solids(&self) -> bool {
        !self.program.fences.is_empty()
            || self.program.kinds.iter().any(|kind| matches!(kind.solid, Solid::If(_)))
    }

    /// Whether a `solid if` blocks the step from one cell to the other.
    fn is_refused(&mut self, member: &Member, by: Dir, [from, to]: [Val; 2], moving: &BySlot) -> Flow<Val> {
        let (program, tiles, mut refusals) = (self.program, self.read(Key::TILES), Vec::new());
        let mut ask = |this: &mut Self, name: &'a str, applies: Val, itself: Value, condition: &Expr| {
            let frame = vec![itself, Value::Piece(member.piece.clone()), Value::Dir(by)];
            refusals.push(
                this.and_then(applies, |this| this.in_frame(name, frame, |this| this.condition(condition)))?,
            );
            Ok(())
        };
        for fence in program.fences.iter().filter(|fence| !fence.glyphs.is_empty()) {
            let crosses = self.crosses(from, by, (fence.glyphs[0], &fence.glyphs));
            ask(self, &fence.name, crosses, Value::Nothing, &fence.blocks_if)?;
        }
        for (id, kind) in program.kinds.iter().enumerate() {
            let Solid::If(condition) = &kind.solid else { continue };
            let is_tile = self.has_kind(&tiles, to, self.setup.kinds[id].bit);
            ask(self, &kind.name, is_tile, Value::Cell(to), condition)?;
            for slot in self.slots_of(Some(id)) {
                let at = self.slot_at(slot);
                let covers = self.shape_covers(self.slots[slot].shape, at, to);
                let applies = self.graph.and_not(covers, moving.get(slot));
                ask(self, &kind.name, applies, self.slots[slot].piece(), condition)?;
            }
        }
        Ok(self.graph.any(&refusals))
    }
}
