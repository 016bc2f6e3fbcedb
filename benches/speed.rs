//! Benchmarks of move generation, perft, evaluation and search, with two other libraries beside ours.

use criterion::{Criterion, Throughput};
use scacchia::{Engine, Game, Limits, Position};
use shakmaty::Position as _;
use std::hint::black_box;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const PERFTS: [(&str, u32); 2] = [(START, 6), (KIWIPETE, 5)];
const PERFT_NODES: u64 = 119_060_324 + 193_690_690;

fn ours(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn shakmatys(fen: &str) -> shakmaty::Chess {
    fen.parse::<shakmaty::fen::Fen>().unwrap().into_position(shakmaty::CastlingMode::Standard).unwrap()
}

/// Counts the last ply in bulk, as the other two do.
fn cozy_perft(board: &cozy_chess::Board, depth: u32) -> u64 {
    let mut nodes = 0;
    board.generate_moves(|moves| {
        if depth == 1 {
            nodes += moves.len() as u64;
            return false;
        }
        for mv in moves {
            let mut child = board.clone();
            child.play_unchecked(mv);
            nodes += cozy_perft(&child, depth - 1);
        }
        false
    });
    nodes
}

fn move_generation(criterion: &mut Criterion) {
    let (position, other) = (ours(KIWIPETE), shakmatys(KIWIPETE));
    let mut group = criterion.benchmark_group("move generation");
    group.bench_function("scacchia", |bencher| bencher.iter(|| black_box(&position).legal_moves()));
    group.bench_function("shakmaty", |bencher| bencher.iter(|| black_box(&other).legal_moves()));
}

fn perft(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("perft");
    group.sample_size(10).throughput(Throughput::Elements(PERFT_NODES));
    let mut measure = |name: &str, perft: fn(&str, u32) -> u64| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(PERFTS.iter().map(|&(fen, depth)| perft(fen, depth)).sum::<u64>(), PERFT_NODES));
        });
    };
    measure("scacchia", |fen, depth| ours(fen).perft(depth));
    measure("cozy-chess", |fen, depth| cozy_perft(&fen.parse().unwrap(), depth));
    measure("shakmaty", |fen, depth| shakmaty::perft(&shakmatys(fen), depth));
}

fn evaluation(criterion: &mut Criterion) {
    let (mut evaluate, position) = (scacchia::internals::evaluator_of_moves(), ours(KIWIPETE));
    let mut group = criterion.benchmark_group("evaluation");
    group.throughput(Throughput::Elements(position.legal_moves().len() as u64));
    group.bench_function("after each move", |bencher| bencher.iter(|| evaluate(black_box(&position))));
}

fn search(criterion: &mut Criterion) {
    const NODES: u64 = 200_000;
    let (mut engine, game) = (Engine::new(), Game::new(ours(KIWIPETE)));
    let mut group = criterion.benchmark_group("search");
    group.sample_size(20).throughput(Throughput::Elements(NODES));
    group.bench_function("kiwipete", |bencher| {
        bencher.iter(|| {
            engine.new_game();
            engine.search(&game, Limits::default().nodes(NODES))
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for benchmark in [move_generation, perft, evaluation, search] {
        benchmark(&mut criterion);
    }
    criterion.final_summary();
}
