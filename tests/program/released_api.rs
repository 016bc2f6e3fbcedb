//! A program written against the first release. It must compile and run unchanged for ever.

use scacchia::{Analysis, Engine, FenError, Game, Limits, Move, MoveError, Position};
use std::collections::HashSet;
use std::error::Error;
use std::time::Duration;

fn is_plain_data<T: Clone + std::fmt::Debug + Send + Sync + Unpin + 'static>() {}

#[test]
fn a_program_of_the_first_release_still_runs() -> Result<(), Box<dyn Error>> {
    let _ = [is_plain_data::<Analysis>, is_plain_data::<Game>, is_plain_data::<Limits>, is_plain_data::<Position>];
    let position: Position = "6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1".parse()?;
    let moves: HashSet<Move> = position.legal_moves().into_iter().collect();
    assert_eq!((moves.len() as u64, position.is_check()), (position.perft(1), false));
    assert_eq!(position.to_string().parse::<Position>()?, position);
    let _: FenError = "nonsense".parse::<Position>().unwrap_err();
    let _: MoveError = Position::default().parse_move("Ke2").unwrap_err();

    let limits = Limits::default().depth(5).nodes(100_000).move_time(Duration::from_secs(60));
    assert_ne!(limits, Limits::default());
    let (mut game, mut engine) = (Game::new(position), Engine::default());
    engine.new_game();
    let analysis: Analysis = std::thread::scope(|scope| scope.spawn(|| engine.search(&game, limits)).join().unwrap());
    let line: &[Move] = analysis.line();
    assert_eq!((analysis.best_move(), analysis.mate(), analysis.centipawns()), (Some(line[0]), Some(1), None));
    assert!(Analysis::nodes(&analysis) > 0 && line[0].to_string() == "a1a8");
    game.play(line[0])?;
    assert!(game.is_over() && game.position().is_check());
    assert!(Engine::new().search(&Game::default(), limits).centipawns().is_some());
    Ok(())
}
