use super::*;
use crate::random::Random;

const STYLES: [Style; 3] = [Style::Modern, Style::Prose, Style::Elizabethan];

fn scribe(fen: &str) -> Scribe {
    Scribe::new(fen.parse().unwrap())
}

#[test]
fn the_scholars_mate_in_three_styles() {
    let mut scribe = Scribe::new(Position::default());
    for (san, texts) in [
        ("e4", ["P-K4", "King's pawn to king's 4", "K.P. to K. 4"]),
        ("e5", ["P-K4", "King's pawn to king's 4", "K.P. to K. 4"]),
        ("Bc4", ["B-B4", "King's bishop to queen's bishop 4", "K.B. to Q.B. 4"]),
        ("Bc5", ["B-B4", "King's bishop to queen's bishop 4", "K.B. to Q.B. 4"]),
        ("Qh5", ["Q-R5", "Queen to king's rook 5", "Q. to contrary K.R. 4"]),
        ("Nf6", ["N-KB3", "King's knight to king's bishop 3", "K.Kn. to K.B. 3"]),
        ("Qxf7", ["QxBP mate", "Queen takes bishop's pawn (mate)", "Q. takes K.B.P. mate"]),
    ] {
        let mv = scribe.position.parse_move(san).unwrap();
        assert_eq!(STYLES.map(|style| scribe.write(mv, style)), texts);
        scribe.follow(scribe.position.after(mv));
    }
}

#[test]
fn every_move_of_random_games_reads_back() {
    let mut random = Random::new(3);
    for fen in [crate::rules::chess::fen::START, "r3k2r/1P4P1/8/2pP4/1N3N2/8/1p4p1/R3K2R w KQkq c6"].repeat(3) {
        let mut scribe = scribe(fen);
        for _ in 0..120 {
            let moves = scribe.position.legal_moves();
            for (&mv, style) in moves.iter().flat_map(|mv| STYLES.map(|style| (mv, style))) {
                let text = scribe.write(mv, style);
                assert_eq!(scribe.read(&text), Some(Ok(mv)), "{text} in {}", scribe.position);
            }
            let Some(mv) = random.pick(&moves) else { break };
            scribe.follow(scribe.position.after(mv));
        }
    }
}

#[test]
fn squares_are_named_where_wings_are_unknown() {
    for (fen, san, text) in [
        ("7k/8/8/3R4/8/8/8/R5K1 w - -", "Rad1", "R/1-Q1"),
        ("7k/8/8/4p3/8/5N2/8/6K1 w - -", "Nxe5", "NxP"),
        ("7k/8/8/4p3/2N5/4p3/8/6K1 w - -", "Nxe5", "NxP/K5"),
        ("7k/4P3/8/8/8/8/8/6K1 w - -", "e8=Q", "P-K8=Q ch"),
        ("7k/8/8/3pP3/8/8/8/6K1 w - d6", "exd6", "PxP e.p."),
    ] {
        let scribe = scribe(fen);
        assert_eq!(scribe.write(scribe.position.parse_move(san).unwrap(), Style::Modern), text);
    }
}

#[test]
fn older_spellings_are_read() {
    let scribe = scribe("3k4/1P6/8/8/8/3N4/8/3QK2R w K -");
    for (text, san) in [
        ("Kt-K5 dis ch", "Ne5+"),
        ("Kn - K Kt 4", ""),
        ("kn-kb4+", "Nf4+"),
        ("K to K B sq", "Kf1"),
        ("Castles", "O-O"),
        ("P-Kt8(Q)", "b8=Q+"),
        ("R.-R.8.ch", "Rh8+"),
    ] {
        assert_eq!(scribe.read(text).unwrap().map_or(String::new(), |mv| scribe.position.san(mv)), san, "{text}");
    }
    assert_eq!(scribe.read("hello"), None);
}

#[test]
fn an_ambiguous_text_lists_its_candidates() {
    let error = Scribe::new(Position::default()).read("N-B3").unwrap().unwrap_err();
    assert_eq!(error.to_string(), "'N-B3' is ambiguous: it could be N-QB3 or N-KB3");
}
