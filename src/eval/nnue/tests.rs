use super::*;
use crate::cpu::with_best_cpu;
use crate::eval::Uncertainty;
use crate::eval::features::FeatureSet;
use crate::rules::chess::tests::{random_game, sample_positions, seeded};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(32))]

    /// Evaluating only now and then, and taking moves back, exercises the lazy updates and the snapshots.
    #[test]
    fn lazy_accumulators_equal_fresh_ones(seed: u64, stride in 1usize..6) {
        let (game, mut lazy) = (random_game(seed), Evaluator::new(Network::embedded()));
        let fresh = |position| Evaluator::new(Network::embedded()).evaluate_afresh(position);
        with_best_cpu!(|cpu| {
            lazy.start(cpu, &game[0].0);
            for (ply, (position, mv)) in game.iter().enumerate() {
                if ply % stride == 0 {
                    prop_assert_eq!(lazy.evaluate(cpu, position, |_, _| true).0, fresh(position));
                }
                lazy.push(position, *mv);
            }
            for (position, _) in game.iter().rev() {
                lazy.pop();
                prop_assert_eq!(lazy.evaluate(cpu, position, |_, _| true).0, fresh(position));
            }
        });
    }
}

/// Random games are lopsided, so the change is measured against the verdict.
#[test]
fn the_tactical_features_refine_a_rough_verdict() {
    let (mut evaluator, positions) = (Evaluator::new(Network::embedded()), sample_positions());
    let change_and_verdict = |position| {
        let (full, mut shown) = (evaluator.evaluate_afresh(position), None);
        let rough =
            evaluator.evaluate(crate::cpu::Best::detect(), position, |score, _| shown.replace(score).is_some()).0;
        assert_eq!(shown, Some(rough));
        ((full - rough).abs(), full.abs())
    };
    let (changes, verdicts): (Vec<i32>, Vec<i32>) = positions.iter().map(change_and_verdict).unzip();
    let [change, verdict] = [changes, verdicts].map(|mut all| *all.select_nth_unstable(positions.len() / 2).1);
    assert!((5..verdict / 6).contains(&change), "{change} of {verdict}");
}

#[test]
fn the_shipped_features_are_packed() {
    assert!(Network::embedded().packed_features().is_some());
}

#[test]
fn the_colours_are_judged_alike() {
    let mut evaluator = Evaluator::new(Network::embedded());
    for position in sample_positions() {
        let fen = position.to_string();
        let ranks: Vec<&str> = fen.split(' ').next().unwrap().split('/').collect();
        let other_case = |c: char| if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
        let turned: Vec<String> = ranks.iter().rev().map(|rank| rank.chars().map(other_case).collect()).collect();
        let castling: String = fen.split(' ').nth(2).unwrap().chars().map(other_case).collect();
        let turned = format!("{} {} {castling} -", turned.join("/"), position.side().pick('b', 'w')).parse().unwrap();
        assert_eq!(evaluator.evaluate_afresh(&position), evaluator.evaluate_afresh(&turned), "{position}");
    }
}

#[test]
fn a_network_file_reads_back_and_damage_is_named() {
    let bytes = Network::embedded().to_bytes();
    assert!(bytes.len() < 4_000_000 && Network::from_bytes(&bytes).unwrap().to_bytes() == bytes);
    let cause = |bytes: &[u8]| Network::from_bytes(bytes).err().unwrap();
    assert_eq!(cause(&bytes[..bytes.len() - 9]), "the network is truncated or damaged");
    assert_eq!(cause(b"hello, world"), "not a Scacchia network");
    assert_eq!(cause(b"SCACNNUE\x09\0\0\0"), "the network has format version 9, which needs a newer Scacchia");
}

fn fixture(name: &str) -> Network {
    Network::load(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

#[test]
fn every_format_is_rewritten_whole_in_the_newest() {
    for name in ["run-v1/0001.nnue", "network-v4.nnue", "network-v7.nnue"] {
        assert!(fixture(name).to_bytes() == include_bytes!("../../../tests/fixtures/network-v7.nnue"), "{name}");
    }
    let third = fixture("network-v3.nnue");
    let rewritten = Network::from_bytes(&third.to_bytes()).unwrap();
    assert_eq!(rewritten.feature_set, FeatureSet::Sides);
    assert!(
        *rewritten.feature_weights == *third.feature_weights
            && rewritten.uncertainty_weights == third.uncertainty_weights
    );
}

/// The ratings change if a feature of moves does, and then every stored policy would advise wrongly.
#[test]
fn a_stored_policy_keeps_its_opinions_and_an_older_network_borrows_one() {
    let position = "r1b2rk1/pp3ppp/2n5/q2p2N1/1b1P4/2NQ4/PP3PPP/R3KB1R b KQ -".parse().unwrap();
    let ratings = |network| Evaluator::new(network).policy.ratings(&position);
    let stored = ratings(fixture("network-v6.nnue").into());
    assert_eq!(stored[0].0.to_string(), "h7h6");
    assert_eq!(stored.iter().map(|&(_, rating)| rating.abs()).sum::<i32>(), 2482);
    assert_eq!(ratings(fixture("network-v4.nnue").into()), ratings(Network::embedded()));
}

/// The fixtures differ only in the weights of uncertainty, which the second format lacks.
#[test]
fn stored_networks_keep_their_uncertainty() {
    let position = "r1b2rk1/pp3ppp/2n5/q2p2N1/1b1P4/2NQ4/PP3PPP/R3KB1R b KQ -".parse().unwrap();
    let [second, third] = ["network-v2.nnue", "network-v3.nnue"].map(|name| {
        let mut evaluator = Evaluator::new(fixture(name).into());
        evaluator.start(crate::cpu::Best::detect(), &position);
        evaluator.evaluate(crate::cpu::Best::detect(), &position, |_, _| true)
    });
    assert_eq!(second, (third.0, Uncertainty::USUAL));
    assert_eq!(third.1.excess(), 1);
}
