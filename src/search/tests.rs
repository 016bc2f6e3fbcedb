//! The parts of the search, each tested by what it must never do.

use super::games::SearchPosition;
use super::games::chess::{Chess, Setup, ThreadData};
use super::iterative_deepening::window_centre;
use super::node::{Candidate, NodeArgs, NonPvNode, PvNode};
use super::ordering::{Butterfly, Counter, Failures, MovePicker, PieceTo, PriorMoves, Stage};
use super::pruning::{LmrContext, Pruning, late_move_reduction, lmp_limit, move_pruning};
use super::pruning::{extension_of_rivals, reduced_depth};
use super::searcher::Searcher;
use super::stack::Played;
use super::table::Entry;
use super::threads::{Root, SearchThread};
use super::tunables::trial;
use super::{Limits, Search, SearchMode, SharedSearch, TranspositionTable};
use crate::cpu::Best;
use crate::engine::Engine;
use crate::eval::nnue::Network;
use crate::eval::score::{self, Bound, DRAW, INFINITY, MAX_PLY, Score};
use crate::random::Random;
use crate::rules::chess::tests::sample_positions;
use crate::rules::chess::{Game, Move, Position};

type Node<'p> = super::node::Node<'p, Position>;

/// Gives `test` a searcher in its eighth iteration, whose root is `position`.
fn with_searcher<R>(position: &Position, test: impl FnOnce(&mut Searcher<Chess<Best>>) -> R) -> R {
    let (game, network, table) =
        (Game::new(position.clone()), Network::embedded(), TranspositionTable::new(0).unwrap());
    let shared = SharedSearch::new(Search::new(Limits::default()), Position::default().legal_moves(), &table);
    let setup = Setup { game: &game, network: &network, tablebases: None, mate: None, mode: SearchMode::OBJECTIVE };
    let mut data = ThreadData::new(network.clone()).unwrap();
    let mut searcher = data.searcher(Best::detect(), &setup, SearchThread::helper(&shared));
    searcher.thread.root.depth = 8;
    test(&mut searcher)
}

/// A cut node with a zero window at 0.
fn node(position: &Position, depth: i32, eval: Score) -> Node<'_> {
    Node {
        position,
        is_check: position.is_check(),
        alpha: -1,
        beta: 0,
        depth,
        ply: 1,
        is_cut_node: true,
        prior: PriorMoves::default(),
        excluded: None,
        tt: Entry::NONE,
        was_pv: false,
        eval,
        correction: 0,
        is_improving: false,
    }
}

fn candidate(position: &Position, text: &str, number: i32) -> Candidate<Move> {
    Candidate { mv: position.parse_move(text).unwrap(), number, history: 0, merit: 0, stage: Stage::Quiet }
}

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

#[test]
fn the_only_move_is_never_pruned() {
    // Far behind, with a rook that can only give itself up, and with a king that can only step aside.
    for fen in ["R6k/6pp/8/8/8/8/4r3/QQ5K b - -", "7k/7p/7P/8/8/8/1Q6/3R3K b - -"].map(position) {
        assert_eq!(fen.count_moves(), 1);
        for depth in 1..6 {
            let request = NodeArgs::zero_window(2500, depth, 1, false);
            let mut node = node(&fen, depth, -3000);
            (node.alpha, node.beta) = (request.alpha, request.beta);
            let nodes = with_searcher(&fen, |searcher| {
                searcher.search_moves::<NonPvNode>(&node).map(|_| searcher.thread.nodes)
            });
            assert!(nodes.unwrap() > 0, "{fen}");
        }
    }
}

#[test]
fn futility_never_skips_a_check_or_a_queening() {
    let position = position("6k1/1P3ppp/8/8/8/8/8/R3K3 w - -");
    let verdict = |text| move_pruning(&node(&position, 1, -5000), &candidate(&position, text, 2));
    assert_eq!(["Ra8", "b8=Q", "Ra2"].map(verdict), [Pruning::Search, Pruning::Search, Pruning::SkipQuiets]);
}

#[test]
fn a_reduction_never_drops_a_move_into_quiescence_and_an_extension_is_bounded() {
    assert_eq!([99_999, 0, -99_999].map(|reduction| reduced_depth(9, reduction, true)), [1, 9, 10]);
}

#[test]
fn only_a_double_extension_near_the_leaves_extends_the_other_moves() {
    trial::singular_rivals_depth.set(8);
    let position = Position::default();
    let extension = |(depth, is_pv, plies)| extension_of_rivals(&node(&position, depth, 0), is_pv, plies);
    assert_eq!([(8, false, 2), (9, false, 2), (8, true, 2), (8, false, 1)].map(extension), [1, 0, 0, 0]);
}

#[test]
fn only_a_fail_low_inherits_the_pv() {
    trial::inherited_pv_depth.set(8);
    let position = Position::default();
    with_searcher(&position, |searcher| {
        let mut inherits = |(was_pv, bound)| {
            searcher.stack.at(0).was_pv = was_pv;
            searcher.inherits_pv(&node(&position, 4, 0), bound)
        };
        let cases = [(true, Bound::Upper), (true, Bound::Lower), (false, Bound::Upper)];
        assert_eq!(cases.map(&mut inherits), [true, false, false]);
    });
}

#[test]
fn the_window_never_leans_from_or_towards_a_mate() {
    trial::aspiration_mean_trust.set(32);
    let (mut root, mate) = (Root::new(&['a']), score::mate_in(9));
    let centre = |(mean, last)| {
        root.mean_score = mean;
        window_centre(&root, last)
    };
    assert_eq!([(0, 100), (0, mate), (mate, 100)].map(centre), [50, mate, 100]);
}

#[test]
fn butterfly_history_fades_between_searches_but_keeps_its_sign() {
    let position = Position::default();
    let mv = position.moves()[0];
    for amount in [-4000, 4000] {
        let aged = with_searcher(&position, |searcher| {
            searcher.histories.update_butterfly(position.butterfly(mv), amount);
            searcher.histories.age();
            searcher.histories.quiet(&position, PriorMoves::default(), mv)
        });
        assert!(aged * amount > 0 && aged.abs() < amount.abs());
    }
}

#[test]
fn in_check_the_window_does_not_decide_how_many_evasions_are_tried() {
    let check = position("4k3/8/8/8/8/8/4r3/QQ2K3 w - -");
    let limit = |beta| lmp_limit(&Node { alpha: beta - 1, beta, ..node(&check, 3, 0) });
    assert_eq!(limit(-500), limit(500));
}

#[test]
fn only_the_piece_that_has_just_moved_can_be_recaptured() {
    let parent = position("4k3/8/2p5/3pp3/2P5/5N2/8/4K3 w - -");
    let capture = parent.parse_move("cxd5").unwrap();
    let child = parent.after(capture);
    let recapture = child.parse_move("cxd5").unwrap();
    let others = ["Nxe5", "Kd2"].map(|text| parent.piece_to(parent.parse_move(text).unwrap()));
    assert!(child.is_recapture(recapture, parent.piece_to(capture)));
    assert!(others.into_iter().chain([PieceTo::NONE]).all(|last| !child.is_recapture(recapture, last)));
}

#[test]
fn a_capture_earns_history_only_if_no_answer_was_good_enough() {
    let parent = position("4k3/pp6/8/3q4/4P3/8/PP6/R3K3 w - -");
    let capture = parent.parse_move("exd5").unwrap();
    let history = |is_answered: bool| {
        with_searcher(&parent, |searcher| {
            let mut child = parent.clone();
            searcher.make_move(&parent, capture, 0, &mut child);
            searcher.update_histories(
                &node(&child, 3, 0),
                i32::from(is_answered) - 1,
                is_answered.then(|| child.moves()[0]),
                &Failures::new(),
            );
            searcher.histories.noisy(&parent, capture)
        })
    };
    assert!(history(false) > 0 && history(true) == 0);
}

/// The continuation history that `teach` gives to Black's `e5`, as the move of this `number` in reply to `e4`.
fn reply_history(number: i32, teach: impl FnOnce(&mut Searcher<Chess<Best>>, Node)) -> i32 {
    let mut line = [(); 3].map(|()| Position::default());
    with_searcher(&Position::default(), |searcher| {
        let moves = [(0, "e4"), (1, "e5")].map(|(ply, text)| {
            let (parent, mv) = (line[ply].clone(), line[ply].parse_move(text).unwrap());
            line[ply + 1] = parent.clone();
            searcher.make_move(&parent, mv, ply, &mut line[ply + 1]);
            mv
        });
        searcher.stack.at(1).moves_tried = number;
        teach(searcher, Node { ply: 2, ..node(&line[2], 3, 0) });
        let history = |prior| searcher.histories.quiet(&line[1], prior, moves[1]);
        history(searcher.stack.prior(1)) - history(PriorMoves::default())
    })
}

#[test]
fn only_an_early_move_is_punished_for_being_refuted_and_never_by_a_singular_search() {
    let history = |(number, is_singular): (i32, bool)| {
        reply_history(number, |searcher, node| {
            searcher.punish_refuted_move(&Node { excluded: is_singular.then(|| node.position.moves()[0]), ..node });
        })
    };
    assert_eq!([(1, false), (9, false), (1, true)].map(history).map(i32::signum), [-1, 0, 0]);
}

#[test]
fn the_table_and_the_evaluation_credit_the_move_before_from_its_players_side() {
    let by_table = |score| {
        reply_history(1, |searcher, node| {
            searcher.update_histories_after_tt_cutoff(&Node { tt: Entry { score, ..Entry::NONE }, ..node }, None);
        })
    };
    assert_eq!([50, -50].map(by_table).map(i32::signum), [-1, 1]);
    let by_swing = |gain| reply_history(1, |searcher, node| searcher.update_histories_by_eval_swing(&node, gain));
    assert!(by_swing(-30) < 0 && by_swing(30) > 0 && by_swing(3000) == by_swing(9000));
}

#[test]
fn a_line_of_the_table_is_not_followed_for_ever() {
    let position = Position::default();
    let first = candidate(&position, "e4", 1);
    let follows = |(ply, depth)| {
        let tt = Entry { mv: Some(first.mv), depth, ..Entry::NONE };
        with_searcher(&position, |searcher| {
            searcher.follows_line(&Node { ply, tt, ..node(&position, 1, 0) }, &first, 0)
        })
    };
    assert_eq!([(8, 5), (8, 1), (16, 5)].map(follows), [true, false, false]);
}

#[test]
fn the_last_moves_history_never_sways_a_decided_score() {
    let sway = |fen| {
        let position = position(fen);
        let stand_pat = |history| {
            with_searcher(&position, |searcher| {
                (searcher.stack.at(0).played, searcher.stack.at(0).history) = (Played::Quiet(Butterfly(0)), history);
                searcher.quiescence::<PvNode>(&position, -INFINITY, INFINITY, 1).unwrap()
            })
        };
        stand_pat(Counter::LIMIT) - stand_pat(0)
    };
    assert!(sway("r3k3/pp6/8/8/8/8/PP6/R3K3 w - -") < 0);
    assert_eq!(sway("4k3/pp6/8/8/8/8/PP6/QR2K3 w - -"), 0);
}

/// A tuning may try any of them.
#[test]
fn no_constants_in_their_ranges_break_the_search() {
    let mut random = Random::new(1);
    let (start, mate_in_two) = (Game::default(), Game::new(position("k7/8/2K5/8/8/8/8/7R w - -")));
    for _ in 0..30 {
        trial::set_all(|range| if random.chance(0.5) { *range.start() } else { *range.end() });
        let mut engine = Engine::new();
        assert!(engine.search(&start, Limits::default().nodes(20_000)).depth() >= 5);
        assert_eq!(engine.search(&mate_in_two, Limits::default().depth(8)).mate(), Some(2));
    }
}

#[test]
fn a_move_without_merit_is_skipped_only_near_the_leaves() {
    let position = Position::default();
    let unlikely = Candidate { merit: -40_000, ..candidate(&position, "a3", 2) };
    assert_eq!(
        [1, 8].map(|depth| move_pruning(&node(&position, depth, 0), &unlikely)),
        [Pruning::SkipQuiets, Pruning::Search]
    );
}

#[test]
fn see_pruning_skips_a_hung_queen_only_near_the_leaves() {
    let position = position("4k3/8/2p5/8/8/8/8/3QK3 w - -");
    let verdict = |depth| move_pruning(&node(&position, depth, 0), &candidate(&position, "Qd5", 2));
    assert_eq!([1, 20].map(verdict), [Pruning::Skip, Pruning::Search]);
}

#[test]
fn later_moves_never_get_more_search() {
    trial::lmr_slope_for_cut_node.set(150);
    trial::lmr_slope_for_pv.set(200);
    let position = Position::default();
    let reduction = |depth, number, is_pv| {
        let context =
            LmrContext { is_pv, follows_null_move: false, gives_check: false, child_cutoffs: 0, has_rival: false };
        late_move_reduction(&node(&position, depth, 0), &candidate(&position, "a3", number), context)
    };
    for depth in 2..=MAX_PLY as i32 {
        assert!(lmp_limit(&node(&position, depth, 0)) >= lmp_limit(&node(&position, depth - 1, 0)).max(1));
        for number in 2..218 {
            assert!(reduction(depth, number + 1, false) >= reduction(depth, number, false));
            assert!(reduction(depth, number, true) <= reduction(depth, number, false));
        }
    }
    assert!(reduction(20, 30, false) > reduction(20, 2, false));
}

#[test]
fn no_node_is_pruned_in_check_or_against_a_mate() {
    let (calm, check) = (position("4k3/8/8/8/8/8/8/QQ2K3 w - -"), position("4k3/8/8/8/8/8/4r3/QQ2K3 w - -"));
    let verdict =
        |node: Node| with_searcher(node.position, |searcher| searcher.prune_node::<NonPvNode>(&node).unwrap());
    assert!(verdict(node(&calm, 3, 3000)).is_some());
    assert_eq!(verdict(node(&check, 3, 3000)), None);
    assert_eq!(verdict(Node { beta: score::mated_in(9), alpha: score::mated_in(8), ..node(&calm, 3, 3000) }), None);
}

/// Null move pruning is all that can settle these nodes, since they were on the principal variation.
#[test]
fn a_null_move_proves_no_mate_and_is_not_tried_with_only_pawns() {
    let verdict = |fen| {
        let position = position(fen);
        let mut node = Node { was_pv: true, ..node(&position, 12, 900) };
        node.prior[0] = position.piece_to(position.moves()[0]);
        with_searcher(&position, |searcher| (searcher.prune_node::<NonPvNode>(&node).unwrap(), searcher.thread.nodes))
    };
    assert!(verdict("k7/7p/1K6/8/8/8/8/6R1 w - -").0.is_some_and(|score| !score::is_decisive(score)));
    assert_eq!(verdict("k7/7p/8/8/8/8/PPPP4/K7 w - -"), (None, 0));
}

#[test]
fn verifying_a_null_move_does_not_credit_the_move_before_again() {
    let parent = position("4k3/7p/8/8/8/8/PP6/QR2K3 b - -");
    let mv = parent.parse_move("h6").unwrap();
    with_searcher(&parent, |searcher| {
        let mut child = parent.clone();
        searcher.make_move(&parent, mv, 0, &mut child);
        searcher.stack.at(0).eval = Some(0);
        let node = Node { was_pv: true, prior: searcher.stack.prior(1), ..node(&child, 14, 900) };
        assert!(searcher.prune_node::<NonPvNode>(&node).unwrap().is_some());
        assert!(searcher.stack.at(1).eval.is_some(), "there was no verification");
        assert_eq!(searcher.histories.quiet(&parent, PriorMoves::default(), mv), 0);
    });
}

#[test]
fn quiescence_never_stands_pat_in_check_or_leaves_a_queen_hanging() {
    let score = |fen| {
        let position = position(fen);
        with_searcher(&position, |searcher| searcher.quiescence::<PvNode>(&position, -INFINITY, INFINITY, 1).unwrap())
    };
    assert_eq!(score("R5k1/5ppp/8/8/8/8/8/1K4nn b - -"), score::mated_in(1));
    assert!(score("4k3/pp6/8/3q4/4P3/8/PP6/R3K3 w - -") > 300);
    // The knight's check forks king and queen.
    assert!(score("q3k3/ppN5/8/8/8/8/PP6/R3K3 b - -") < DRAW);
}

#[test]
fn no_mate_is_returned_unproven() {
    fn mates_within(position: &Position, moves: i32) -> bool {
        let holds = |after: Position| match after.moves() {
            replies if replies.is_empty() => after.is_check(),
            replies => moves > 1 && replies.iter().all(|&reply| mates_within(&after.after(reply), moves - 1)),
        };
        position.moves().iter().any(|&mv| holds(position.after(mv)))
    }
    let mut mates = 0;
    for position in sample_positions().iter().step_by(2) {
        let request = NodeArgs { alpha: -INFINITY, beta: INFINITY, depth: 3, ply: 0, is_cut_node: false };
        let score = with_searcher(position, |searcher| searcher.search::<PvNode>(position, request).unwrap());
        if let Some(moves @ 1..=3) = score::moves_to_mate(score) {
            assert!(mates_within(position, moves), "{position}");
            mates += 1;
        }
    }
    assert!(mates > 5);
}

#[test]
fn every_move_comes_once_and_the_tt_move_first() {
    with_searcher(&Position::default(), |searcher| {
        for position in sample_positions() {
            let mut legal = position.legal_moves();
            let mut picker = MovePicker::new(legal.last().copied());
            let next = || picker.next(&mut searcher.game, &position, searcher.histories, PriorMoves::default());
            let mut given: Vec<Move> = std::iter::from_fn(next).collect();
            assert_eq!(given.first(), legal.last());
            given.sort_by_key(|mv| mv.bits());
            legal.sort_by_key(|mv| mv.bits());
            assert_eq!(given, legal, "{position}");
        }
    });
}
