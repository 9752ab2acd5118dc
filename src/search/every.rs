//! The turns of `every`: one move in each unfinished game, in the order of an odometer.

use super::Searcher;
use crate::diagnostic::Result;
use crate::game::{Flow, GO_ON, MoveVisitor, STOP};
use crate::value::Position;

/// The first moves of one game. More are fetched only when needed, since it may have 10^100.
#[derive(Default)]
struct Choices {
    fetched: Vec<Position>,
    complete: bool,
    next: usize,
}

impl Searcher<'_> {
    /// `admits` is asked about each game's next position, in order, and prunes every turn that starts that way.
    pub fn every_moves(
        &self,
        games: &[Position],
        admits: &mut dyn FnMut(usize, &Position) -> Result<bool>,
        visit: MoveVisitor,
    ) -> Result<Flow> {
        let mut choices: Vec<Choices> = games.iter().map(|_| Choices::default()).collect();
        let mut unfinished = false;
        for (game, choices) in games.iter().zip(&mut choices) {
            self.fetch(game, choices)?;
            unfinished |= !choices.fetched.is_empty();
            if choices.fetched.is_empty() {
                choices.fetched.push(game.clone());
            }
        }
        let mut turn: Vec<Position> = Vec::new();
        while unfinished {
            self.interpreter.budget.step()?;
            let index = turn.len();
            let Some(choice) = choices.get_mut(index) else {
                if visit(&|| Position::every(turn.clone()))?.is_break() {
                    return STOP;
                }
                turn.pop();
                continue;
            };
            if choice.next == choice.fetched.len() && !choice.complete {
                self.fetch(&games[index], choice)?;
            }
            match choice.fetched.get(choice.next) {
                Some(next) => {
                    choice.next += 1;
                    if admits(index, next)? {
                        turn.push(next.clone());
                    }
                }
                None => {
                    choice.next = 0;
                    unfinished = turn.pop().is_some();
                }
            }
        }
        GO_ON
    }

    fn fetch(&self, game: &Position, choices: &mut Choices) -> Result<()> {
        let wanted = 4 * choices.fetched.len().max(1);
        choices.fetched.clear();
        let flow = self.moves(game, None, &mut |next| {
            choices.fetched.push(next()?);
            if choices.fetched.len() == wanted { STOP } else { GO_ON }
        })?;
        choices.complete = flow.is_continue();
        Ok(())
    }
}
