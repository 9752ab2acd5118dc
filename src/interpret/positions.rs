//! Names positions, and runs a game's body to list their moves.

use std::rc::Rc;

use super::{Exit, Frame, Interpreter, Sink};
use crate::builtins::Host;
use crate::check::Game;
use crate::check::tree::Expr;
use crate::diagnostic::{Diagnostic, Result, SourceId, Span};
use crate::game::{Flow, GO_ON, STOP};
use crate::value::{Arguments, Atom, GameId, Position, Shape, Value};

impl Interpreter<'_> {
    #[inline(never)]
    pub(super) fn named_position(
        &self,
        id: GameId,
        arguments: &[Expr],
        span: Span,
        frame: &mut Frame,
    ) -> Result<Value> {
        let game = self.program.game(id);
        let arguments = self.values(arguments, frame)?;
        // The built-in rules pass on only what has been checked.
        let unchecked =
            game.is_classic() && (span.source != SourceId::CLASSICS || !frame.moving || !arguments[0].is_integer());
        let position =
            if unchecked { self.classic_position(game, arguments)? } else { self.position(game, arguments)? };
        Ok(if frame.moving { position } else { position.existing()? }.into())
    }

    /// Where a built-in game takes a heap `n`, a list of heaps means their sum.
    fn classic_position(&self, game: &Game, mut arguments: Arguments) -> Result<Position> {
        let spreads = &*game.signature.parameters[0] == "n"
            && matches!(arguments[0], Value::List(_) | Value::Tuple(_) | Value::Set(_) | Value::Range(_));
        let heaps =
            if spreads { Some(self.items(&std::mem::replace(&mut arguments[0], Value::Int(0)))?) } else { None };
        self.check_classic_arguments(game, &mut arguments)?;
        let Some(heaps) = heaps else { return self.position(game, arguments) };
        heaps.iter().try_fold(Position::zero(), |total, heap| {
            self.budget.poll()?;
            heap.integer()?;
            arguments[0] = heap;
            total.plus(&self.position(game, arguments.clone())?)
        })
    }

    /// The position, which is a missing one if `where` rules it out.
    pub fn position(&self, game: &Game, arguments: Arguments) -> Result<Position> {
        for argument in &arguments {
            if let Value::Position(inner) = argument
                && inner.is_missing()
            {
                return Ok(inner.clone());
            }
        }
        let exists = match &game.condition {
            Some(condition) => {
                self.budget.check_stack()?;
                self.condition(condition, &mut Frame::new(game.slots, &arguments))?
            }
            None => true,
        };
        let atom = Atom { game: Rc::clone(&game.signature), arguments };
        Ok(Position::new(if exists { Shape::Atom(atom) } else { Shape::Missing(atom) }))
    }

    /// The position that the rule's `same` gives for this one.
    pub fn claimed(&self, atom: &Atom) -> Result<Option<Position>> {
        let game = self.program.game(atom.game.id);
        let Some(claim) = game.claim.as_ref().filter(|_| !game.retired) else { return Ok(None) };
        let mut frame = Frame::new(game.slots, &atom.arguments);
        self.budget.check_stack()?;
        let claimed = self.block(claim, &mut frame, &mut super::no_sink).and_then(|_| match &frame.returned {
            Value::None => Ok(None),
            Value::Position(position) if position.is_misere() => {
                Err(frame.returned.is_not("a position in normal play"))
            }
            other => other.position().map(Some),
        });
        let name = || crate::value::brief(&Position::of(&atom.game, atom.arguments.iter().cloned()));
        claimed.map_err(|error| error.at(game.claim_span()).note(format!("in the `same` of {}", name())))
    }

    /// Runs the rule, giving the sink each move as written, repeats too.
    pub fn run_rule(&self, atom: &Atom, sink: Sink) -> Result<Flow> {
        self.budget.step()?;
        self.budget.check_stack()?;
        let game = self.program.game(atom.game.id);
        if game.retired {
            return Err(Diagnostic::error(format!(
                "this position belongs to an earlier definition of `{}`",
                atom.game.name
            ))
            .help("write the position again, to get it under the present rule"));
        }
        let mut flow = Flow::Continue(());
        let _: Exit =
            self.block(&game.body, &mut Frame::new(game.slots, &atom.arguments), &mut |next, label, frame| {
                flow = sink(next, label, frame)?;
                Ok(flow)
            })?;
        if flow.is_break() { STOP } else { GO_ON }
    }
}
