//! Writing a game as PGN.

use crate::chess::Color;
use crate::family::{Kind, Playable, Spelling};

const LINE_WIDTH: usize = 79;

/// Moves are in SAN for chess, and in coordinates for the other games.
pub(super) fn write<G: Playable>(kind: Kind, start: &G, moves: &[G::Move], players: [&str; 2], result: &str) -> String {
    let (date, fen, is_chess) =
        (chrono::Local::now().format("%Y.%m.%d").to_string(), start.fen(), matches!(kind, Kind::Chess));
    let mut tags = vec![("Event", "Casual game"), ("Site", "?"), ("Date", &date), ("Round", "-")];
    tags.extend([("White", players[0]), ("Black", players[1]), ("Result", result)]);
    if !is_chess {
        tags.push(("Variant", kind.name()));
    } else if start.as_chess().is_some_and(|position| position.needs_chess960()) {
        tags.push(("Variant", "Chess960"));
    }
    if fen != kind.start_fen() {
        tags.extend([("SetUp", "1"), ("FEN", &fen)]);
    }
    let mut text: String = tags.iter().map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();

    let (mut game, mut words, mut last_side) = (start.clone(), Vec::new(), None);
    for &mv in moves {
        match (last_side.replace(game.side()), game.side()) {
            (None, Color::Black) => words.push(format!("{}...", game.move_number())),
            (None | Some(Color::Black), Color::White) => words.push(format!("{}.", game.move_number())),
            _ => {}
        }
        words.push(if is_chess { game.san(mv) } else { game.coordinates(mv, Spelling::USUAL) });
        game.push(mv);
    }
    words.push(result.into());
    text += "\n";
    text + &crate::text::wrap(&words, " ", LINE_WIDTH) + "\n"
}
